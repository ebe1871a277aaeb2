"""The files that a fix may have to change along with the likeliest ones, though the issue's words don't lead there."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from rlm_lsp.analysis.callers import callers_of
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.uses import implementations_of, source_holders
from rlm_lsp.ranking import RankedFile
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS

LEADING_FILES, LEADING_SYMBOLS = 3, 4
LIKELY = 0.05
MOST_CALLER_BYTES = 400_000
"""Of the source that spells a name. Each file is parsed the first time that it is asked about."""

# The share of a leader's probability that goes to each kind of companion.
_HEADER, _CALLER, _IMPLEMENTATION = 0.05, 0.1, 0.3
_HEADERS, _BODIES = ("h", "hh", "hpp", "hxx"), ("c", "cc", "cpp", "cxx")


def with_companions(program: Program, files: list[RankedFile], symbols: Mapping[Definition, float]) -> list[RankedFile]:
    """Best first, as both arguments are. None overtakes the best file."""
    gains: dict[str, float] = defaultdict(float)
    for file in files[:LEADING_FILES]:
        twins = _headers_or_bodies(program, file.path)
        for path in twins:
            gains[path] += _HEADER * file.probability / len(twins)
    for symbol, probability in islice(symbols.items(), LEADING_SYMBOLS):
        for share, linked in _links(program, symbol) if probability >= LIKELY else ():
            paths = {it.path for it in linked if it.path != symbol.path and is_source(it.path)}
            for path in sorted(paths):
                gains[path] += share * probability / len(paths) ** 0.5
    others = {path: RankedFile(path, 0, "linked to a likely place", {}) for path in gains} | {
        it.path: it for it in files
    }
    best = others.pop(files[0].path)
    lifted = [
        dataclasses.replace(it, probability=min(it.probability + gains[it.path], best.probability))
        for it in others.values()
    ]
    return [best, *sorted(lifted, key=lambda it: -it.probability)]


def are_worth_reading(program: Program, holders: list[str]) -> bool:
    return sum(program.catalog.files[path].size for path in holders) <= MOST_CALLER_BYTES


def _links(program: Program, definition: Definition) -> Iterator[tuple[float, list[Definition]]]:
    if definition.symbol.kind in CALLABLE_KINDS | TYPE_KINDS and are_worth_reading(
        program, source_holders(program, definition)
    ):
        yield _CALLER, [caller for caller, _ in callers_of(program, definition)]
        yield _IMPLEMENTATION, implementations_of(program, [definition], is_source)


def _headers_or_bodies(program: Program, path: str) -> list[str]:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    wanted = _BODIES if extension in _HEADERS else _HEADERS if extension in _BODIES else ()
    return [it for other in wanted for it in program.paths_named(f"{stem}.{other}") if is_source(it)]
