"""The source of one symbol within an allowance: all of it, or the lines that best fit the query, each numbered."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from rlm_lsp.base.text import shorten
from rlm_lsp.navigate.parts import members_of
from rlm_lsp.syntax.outline import CALLABLE_KINDS
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.usage.record import Excerpt

_LONGEST_LINE = 200
_SMALLEST_PART = 120
_DEEPEST = 6
_FADING = 0.3
"""The share of a line's worth that passes to the next one, so that spare room goes to context."""
_PROSE_WORTH = 0.3
"""Of a line in a function that has no code's punctuation. A comment repeats the query more easily than code does."""


@dataclass(frozen=True)
class Passage:
    text: str
    """With its header."""
    excerpts: list[Excerpt]


def whole_passage(definition: Extract) -> Passage:
    file, symbol = definition.file, definition.symbol
    text = f"{definition.place}\n{definition.source.rstrip()}"
    return Passage(text, [Excerpt(file.path, file.digest, symbol.start_line, symbol.end_line)])


def passage(
    definition: Extract, terms: Mapping[str, float], allowance: int, deciding: Sequence[int] = ()
) -> Passage | None:
    """`terms` weighs the query's terms, and the `deciding` lines come before all others. None if too little fits to be
    of use.
    """
    whole = whole_passage(definition)
    if len(whole.text) <= allowance:
        return whole
    # A list of its members says more of a big type or section than the source of the first few.
    names = dict.fromkeys(it.name for it in members_of(definition) if it.depth == definition.symbol.depth + 1)
    listed = shorten(f"… holds {', '.join(names)}", allowance // 3) if names else ""
    part = _part(definition, terms, allowance - len(listed) - 1, deciding)
    return part and Passage(join_lines(part.text, listed), part.excerpts)


def best_line(definition: Extract, terms: Mapping[str, float], width: int) -> str:
    """The line that has most of the query beyond what the symbol's name has, with its number, or ""."""
    lines, named = definition.source.split("\n"), terms_of(definition.symbol.qualified)
    worths = _line_worths(definition, lines, {term: weight for term, weight in terms.items() if term not in named})
    if definition.symbol.kind in CALLABLE_KINDS and len(lines) > 1:
        worths[definition.symbol.name_line - definition.symbol.start_line] = 0
    best = max(range(len(lines)), key=worths.__getitem__)
    return shorten(f"{definition.symbol.start_line + best}: {lines[best].strip()}", width) if worths[best] else ""


def _part(definition: Extract, terms: Mapping[str, float], allowance: int, deciding: Sequence[int]) -> Passage | None:
    file, symbol = definition.file, definition.symbol
    title = f"{definition.place} (in part; drill it for the rest)"
    room = allowance - len(title)
    if room < _SMALLEST_PART:
        return None
    lines = _barely_indented(definition.source.split("\n"))
    worths = _line_worths(definition, lines, terms)
    for at in (line - symbol.start_line for line in deciding if symbol.start_line <= line <= symbol.end_line):
        worths[at] += 4 * sum(terms.values())
    worths = _with_context(worths)
    width = min(_LONGEST_LINE, room - 1)
    written = {at: shorten(f"{symbol.start_line + at}: {line}", width) for at, line in enumerate(lines) if line.strip()}
    name_line = symbol.name_line - symbol.start_line if symbol.name else None
    best_first = sorted(written, key=lambda at: (at != name_line, -worths[at]))
    sizes = accumulate(len(written[at]) + 1 for at in best_first)
    chosen = sorted(at for at, size in zip(best_first, sizes, strict=True) if size <= room)
    runs = ([at for _, at in run] for _, run in groupby(enumerate(chosen), key=lambda pair: pair[1] - pair[0]))
    excerpts = [Excerpt(file.path, file.digest, symbol.start_line + it[0], symbol.start_line + it[-1]) for it in runs]
    return Passage(join_lines(title, *map(written.__getitem__, chosen)), excerpts)


def _barely_indented(lines: list[str]) -> list[str]:
    """A space for each level."""
    widths = [len(line) - len(line.lstrip()) for line in lines]
    levels = sorted({width for width, line in zip(widths, lines, strict=True) if line.strip()})
    return [
        " " * min(bisect_left(levels, width), _DEEPEST) + line.strip()
        for width, line in zip(widths, lines, strict=True)
    ]


def _line_worths(definition: Extract, lines: list[str], terms: Mapping[str, float]) -> list[float]:
    """A term that is all over the symbol says little about which part is meant."""
    held = [sorted(terms.keys() & terms_of(line)) for line in lines]
    first = definition.symbol.start_line
    # A type or a section ranks by its own lines: its members are leads of their own.
    for member in members_of(definition):
        for index in range(member.start_line - first, min(member.end_line - first + 1, len(held))):
            held[index] = []
    counts = Counter(term for of_line in held for term in of_line)
    worths = [sum(terms[term] / math.sqrt(counts[term]) for term in of_line) for of_line in held]
    if definition.symbol.kind not in CALLABLE_KINDS:
        return worths
    return [worth if _is_code(line) else _PROSE_WORTH * worth for worth, line in zip(worths, lines, strict=True)]


def _is_code(line: str) -> bool:
    text = line.strip()
    has_syntax = any(mark in text for mark in "=({[;") or text.endswith(":") or text.startswith("return ")
    return has_syntax and not text.startswith(("# ", "//", "/*", "* ", ">>>", '"""'))


def _with_context(worths: list[float]) -> list[float]:
    def fade(nearer: float, own: float) -> float:
        return max(own, _FADING * nearer)

    from_below = reversed(list(accumulate(reversed(worths), fade)))
    return list(map(max, accumulate(worths, fade), from_below))
