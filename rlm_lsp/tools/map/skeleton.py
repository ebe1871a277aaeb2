"""A file's map: one line for each symbol. Over budget, it loses detail before it loses symbols."""

import bisect
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.outline import LABEL_KINDS, VALUE_KINDS, Outline, Symbol
from rlm_lsp.syntax.secret_values.masking import MASK, mask_literals
from rlm_lsp.tools.enrichment import EnrichedFile
from rlm_lsp.tools.map.entries import entries_of
from rlm_lsp.tools.phrasing import byte_size, join_lines, lines_that_fit, page_of_lines, plural, span_of
from rlm_lsp.workspace.contents import TOO_LARGE
from rlm_lsp.workspace.source_file import SourceFile

PREVIEW_LINES = 20
PREVIEW_WIDTH = 200
# What a map may take however high the ceiling is.
CHARS_PER_DEFINITION = 130
CHARS_PER_VALUE = 50
CHARS_PER_SUMMARY = 60
CHARS_PER_KEY = 12
"""A map of every key would be longer than its file."""
SMALLEST_TARGET = 1500


class _Detail(NamedTuple):
    doc_width: int
    has_parameters: bool = True
    has_signatures: bool = True
    details_tests: bool = True
    note: str = ""


_FULL, _SHORT_DOCS, _NO_DOCS = _Detail(120), _Detail(60), _Detail(0, note="docs left out")
_NAMES = _Detail(0, has_parameters=False, has_signatures=False, note="names only")
_LESSER = (_SHORT_DOCS, _NO_DOCS, _Detail(0, has_parameters=False, note="docs and parameters left out"), _NAMES)
_COLLAPSED_NOTE = "drill a name for its (+N) members"
_MASKED_NOTE = "Secrets are masked. Drilling this file gives them."
_SENTENCE_END = re.compile(r"(?<=[a-z)`]{2}\.)\s+(?=[A-Z])")


def render_map(file: EnrichedFile, budget: int, offset: int = 0) -> str:
    source = file.source
    if source.refusal:
        return explain_refusal(source)
    pages = len(source.outline.page_starts)
    facts = [plural(pages, "page") if pages else plural(len(source.lines), "line"), source.outline.problem]
    notes = join_lines(*map_notes(source))
    budget -= len(notes) + 1 if notes else 0
    if not source.outline.symbols:
        return join_lines(_preview(source, facts, budget), notes)
    return join_lines(render_skeleton(source.path, facts, source.outline, file.summaries, budget, offset), notes)


def map_notes(source: SourceFile) -> list[str]:
    is_masked = source.is_masked or any(MASK in symbol.signature for symbol in source.outline.symbols)
    return [source.encoding_note, _MASKED_NOTE if is_masked else ""]


def explain_refusal(source: SourceFile) -> str:
    return f"{source.path} ({byte_size(source.size)}): {source.refusal}."


def advice_on_refusal(source: SourceFile) -> list[Advice]:
    file = {"path": source.path}
    ways = [Advice("To search it", "rlm/grep", file), Advice("To read it in parts", "rlm/chunks", file)]
    return ways if source.refusal == TOO_LARGE else []


def render_skeleton(
    title: str, facts: list[str], outline: Outline, summaries: Mapping[Symbol, str], budget: int, offset: int
) -> str:
    """A header, then the outline's symbols in the most detail that fits."""
    symbols, left_out = entries_of(outline.symbols)
    outline, facts = replace(outline, symbols=symbols), [*facts, left_out]
    if offset >= len(symbols):
        raise RlmError(f"offset {offset} is past the end: there are {plural(len(symbols), 'symbol')}.")
    target = min(budget, max(sum(map(_allowance, symbols)), SMALLEST_TARGET))
    is_data = all(symbol.kind == "key" for symbol in symbols)
    with_summaries = min(budget, target + CHARS_PER_SUMMARY * len(summaries))
    # Summaries that don't fit give way to doc lines, so a map is never poorer for having them.
    attempts = [(_FULL, summaries, target), (_SHORT_DOCS, summaries, with_summaries)] if summaries else []
    details = (_FULL, _NO_DOCS) if is_data else _details(symbols)
    attempts += [(detail, {}, target if detail.doc_width or is_data else budget) for detail in details]
    # No detail fits when even the shortest lines can't, which spares building them for a huge file.
    for detail, shown, room in attempts if len(symbols) * len(" # L1\n") < budget else ():
        header = _header(title, [*facts, detail.note])
        rows = [_row(symbol, outline, detail, shown.get(symbol, "")) for symbol in symbols]
        if len(header) + _length(rows) <= room:
            return join_lines(header, *dict.fromkeys(rows[offset:]))
    # Tests fold before the source loses detail, and keys before their values go.
    folds = [(detail, budget, True) for detail in details if not detail.details_tests]
    folds += [(_NO_DOCS, target, False), (_NAMES, target, False)] if is_data else [(_NAMES, budget, False)]
    for detail, aim, only_tests in folds:
        facts_now = [*facts, "" if is_data and detail is _NO_DOCS else detail.note]
        room = budget - len(_header(title, [*facts_now, _COLLAPSED_NOTE])) - 1
        rows = [_row(symbol, outline, detail, "") for symbol in symbols]
        rows = _collapse(symbols, rows, min(aim, room), only_tests)
        if _length(rows) <= room:
            break
    header = _header(title, [*facts_now, _COLLAPSED_NOTE if len(rows) < len(symbols) else ""])
    return join_lines(header, page_of_lines(rows, offset, room))


def first_doc_line(symbol: Symbol) -> str:
    return _SENTENCE_END.split(" ".join(symbol.doc.split("\n\n")[0].split()), maxsplit=1)[0]


def pages_of(symbol: Symbol, outline: Outline) -> tuple[int, int]:
    starts = outline.page_starts
    return bisect.bisect_right(starts, symbol.start_line), bisect.bisect_right(starts, symbol.end_line)


def _allowance(symbol: Symbol) -> int:
    if symbol.kind == "key":
        return CHARS_PER_KEY
    is_brief = symbol.kind in VALUE_KINDS or symbol.is_test
    return len(symbol.route) + (CHARS_PER_VALUE if is_brief else CHARS_PER_DEFINITION)


def _details(symbols: Sequence[Symbol]) -> Sequence[_Detail]:
    """From the most to the least. Tests that stand among source lose all of theirs before the source loses any."""
    if len({symbol.is_test for symbol in symbols}) == 1:
        return _FULL, *_LESSER
    return _FULL, *(detail._replace(details_tests=False) for detail in (_FULL, *_LESSER))


def _header(title: str, facts: list[str]) -> str:
    return f"{title} ({'; '.join(filter(None, facts))})"


def _length(rows: Sequence[str]) -> int:
    return sum(map(len, rows)) + len(rows)


def _row(symbol: Symbol, outline: Outline, detail: _Detail, summary: str) -> str:
    if symbol.is_test and not detail.details_tests:
        detail = _NAMES
    if outline.page_starts:
        place = "p{}-{}".format(*pages_of(symbol, outline))
    else:
        is_one_line = symbol.start_line == symbol.end_line and symbol.kind in ("key", "rule", "block")
        place = f"L{symbol.start_line}" if is_one_line else span_of(symbol)
    indent = "  " * (symbol.depth - outline.symbols[0].depth)
    doc = shorten(summary or first_doc_line(symbol), detail.doc_width) if detail.doc_width else ""
    return f"{indent}{_routed_label(symbol, detail)} # {place}" + (f" # {doc}" if doc else "")


def _routed_label(symbol: Symbol, detail: _Detail) -> str:
    """A handler's route says more than its name, so it outlasts every other detail."""
    if not symbol.route:
        return _label(symbol, detail)
    if symbol.route == symbol.signature:
        return symbol.signature if detail.has_signatures else symbol.name
    return f"{symbol.route} {_label(symbol, detail)}"


def _label(symbol: Symbol, detail: _Detail) -> str:
    if detail.has_parameters:
        return symbol.signature or symbol.name
    # Nesting does not show the type of a method that is defined outside it.
    name = symbol.name if symbol.depth or symbol.kind == "section" else symbol.qualified
    if not detail.has_signatures or symbol.kind in VALUE_KINDS | LABEL_KINDS:
        return name
    whole_word = re.search(rf"(?<!\w){re.escape(symbol.name)}(?!\w)", symbol.signature)
    if not whole_word:
        return name
    rest = symbol.signature[whole_word.end() :]
    return symbol.signature[: whole_word.end()] + ("()" if "()" in rest[:2] else "(…)" if "(" in rest else "")


def _collapse(symbols: Sequence[Symbol], rows: list[str], room: int, only_tests: bool) -> list[str]:
    """Folds members into a count on their parent's line: tests first, then the deepest level, and in it the biggest."""
    children: dict[int, list[int]] = {}
    open_parents: list[int] = []
    for index, symbol in enumerate(symbols):
        del open_parents[symbol.depth - symbols[0].depth :]
        if open_parents:
            children.setdefault(open_parents[-1], []).append(index)
        open_parents.append(index)
    shown, hidden, length = dict(enumerate(rows)), Counter[int](), _length(rows)
    # A component or an XML root is the whole file, and its members say what it is.
    if symbols[0].kind in ("component", "key") and all(symbol.depth > symbols[0].depth for symbol in symbols[1:]):
        children.pop(0, None)
    for parent in sorted(children, key=lambda at: (not symbols[at].is_test, -symbols[at].depth, -len(children[at]))):
        if length <= room or (only_tests and not symbols[parent].is_test):
            break
        hidden[parent] = sum(1 + hidden[child] for child in children[parent])
        count = f" (+{hidden[parent]})"
        shown[parent] += count
        length += len(count) - _length([shown.pop(child) for child in children[parent]])
    return list(shown.values())


def _preview(source: SourceFile, facts: list[str], budget: int) -> str:
    start = "\n".join(line[: 10 * PREVIEW_WIDTH] for line in source.lines[:PREVIEW_LINES])
    lines = [shorten(line, PREVIEW_WIDTH) for line in mask_literals(start).split("\n")] if source.lines else []
    header = _header(source.path, [*facts, "no outline"])
    advice = f"For more, drill L{PREVIEW_LINES + 1}-{len(source.lines)}."
    kept = lines_that_fit(lines, budget - len(header) - len(advice) - 2)
    advice = advice.replace(f"L{PREVIEW_LINES + 1}-", f"L{len(kept) + 1}-")
    return "\n".join([header, *kept, advice] if len(kept) < len(source.lines) else [header, *kept])
