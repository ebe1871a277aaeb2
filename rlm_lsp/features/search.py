"""Symbols and sections by name: exact, then by prefix, substring and spelling."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from rlm_lsp.features.phrasing import join_lines, lines_that_fit, shorten, span_of
from rlm_lsp.features.selectors import dotted
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.outline import VALUE_KINDS, Symbol
from rlm_lsp.syntax.roles import role_of
from rlm_lsp.workspace.catalog import Catalog
from rlm_lsp.workspace.name_list import NameMatch, find_names, name_part, name_start, symbol_index, whole_name
from rlm_lsp.workspace.paths import is_within
from rlm_lsp.workspace.workspace import Workspace

Match = Literal["exact", "prefix", "substring", "fuzzy"]
MATCHES: tuple[Match, ...] = ("exact", "prefix", "substring", "fuzzy")

DEFAULT_CHARS = 2000
CHARS_PER_HIT = 70
INEXACT_BESIDE_EXACT = 5
FEW_HITS = 4
"""With fewer hits than this, near spellings are added."""
LEAST_SIMILARITY = 75
LEAST_SIMILARITY_BESIDE_HITS = 80
INEXACT_NAMESAKES = 3
MAX_CANDIDATES = 10_000
LONGEST_NAME = 300
_DECLARATION_FILES = (".d.ts", ".d.cts", ".d.mts", ".pyi")


@dataclass(frozen=True)
class Hit:
    path: str
    symbol: Symbol
    match: Match


@dataclass(frozen=True)
class SearchResult:
    hits: list[Hit]
    total: int
    is_total_exact: bool
    progress_note: str


class _Candidate(NamedTuple):
    """In ranking order."""

    tier: int
    misspelling: float
    is_secondary: bool
    obscurity: int
    length: int
    path: str
    content_id: int
    entry: NameMatch


_Grade = Callable[[bytes], tuple[Match, float] | None]


def search(workspace: Workspace, query: str, path: str, limit: int) -> SearchResult:
    if not query.strip():
        raise RlmError("Give a name, or part of one, to search for.")
    scope = workspace.resolve_scope(path)
    catalog = workspace.quick_catalog()
    result = find_symbols(catalog, query, scope, limit)
    are_current = [workspace.is_current(catalog, path) for path in {hit.path for hit in result.hits}]
    if result.hits and result.hits[0].match == "exact" and all(are_current):
        return result
    swept = workspace.catalog()
    return result if swept is catalog else find_symbols(swept, query, scope, limit)


def is_secondary(path: str) -> bool:
    """Tests, docs, copies of all kinds, and files that only declare what another implements."""
    return role_of(path) != "source" or path.endswith(_DECLARATION_FILES)


def find_symbols(catalog: Catalog, query: str, scope: str, limit: int) -> SearchResult:
    query = query.strip()
    if not name_part(query) or len(query) > LONGEST_NAME:
        return SearchResult([], 0, True, catalog.progress_note)
    scan = _Scan(catalog, scope)
    candidates = scan.containing(query)
    qualifier, _, name = dotted(query).rpartition(".")
    if name and name != query and " " not in name and not any(candidate.tier == 0 for candidate in candidates):
        candidates = scan.qualified(qualifier, name) or candidates
    candidates = candidates or scan.with_all_words(query)
    if len(candidates) < FEW_HITS:
        seen = {(candidate.path, candidate.entry) for candidate in candidates}
        near = scan.spelt_like(name or query, LEAST_SIMILARITY_BESIDE_HITS if seen else LEAST_SIMILARITY)
        candidates += [candidate for candidate in near if (candidate.path, candidate.entry) not in seen]
    hits = [hit for candidate in heapq.nsmallest(limit, candidates) if (hit := scan.hit(candidate))]
    # The scan ignores letter case, which now decides among the exact matches in the same kind of file.
    hits.sort(
        key=lambda hit: (
            (False, is_secondary(hit.path), hit.symbol.name not in (query, name)) if hit.match == "exact" else (True,)
        )
    )
    return SearchResult(hits, len(candidates), scan.is_complete, catalog.progress_note)


class _Scan:
    def __init__(self, catalog: Catalog, scope: str) -> None:
        self._catalog, self._scope = catalog, scope
        self._names: Mapping[int, bytes] = catalog.names
        if scope:
            inside = {file.content_id for path, file in catalog.files.items() if is_within(path, scope)}
            self._names = {content_id: names for content_id, names in self._names.items() if content_id in inside}
        self.is_complete = True

    def containing(self, text: str) -> list[_Candidate]:
        """Where a short text matches too much, only the better kinds of match are gathered."""
        part = name_part(text)

        def grade(name: bytes) -> tuple[Match, float]:
            return "exact" if name == part else "prefix" if name.startswith(part) else "substring", 0

        holders = self._holding(part, self._names)
        candidates = self._gather(holders, part, grade)
        for needle in () if len(candidates) < MAX_CANDIDATES else (name_start(text), whole_name(text)):
            candidates = list({*candidates, *self._gather(holders, needle, grade)})
        return candidates

    def qualified(self, qualifier: str, name: str) -> list[_Candidate]:
        wanted = f".{qualifier.lower()}."
        near_owner = self._holding(name_part(qualifier.rpartition(".")[2]), self._names)
        candidates = (it for it in self.containing(name) if it.tier == 0 or it.content_id in near_owner)
        return [
            candidate
            for candidate in candidates
            if (hit := self.hit(candidate))
            and wanted in f".{hit.path.rpartition('.')[0].replace('/', '.')}.{hit.symbol.qualified}".lower()
        ]

    def with_all_words(self, query: str) -> list[_Candidate]:
        words = sorted({name_part(word) for word in re.findall(r"[^\W_]+", query)}, key=len)
        if len(words) < 2:
            return []
        holders = self._holding(words[-1], self._names)
        return self._gather(
            holders, words[-1], lambda name: ("substring", 0) if all(w in name for w in words) else None
        )

    def spelt_like(self, text: str, least_similarity: int) -> list[_Candidate]:
        """One slip leaves the start or the end of a name whole, so only names holding either are compared."""
        from rapidfuzz.fuzz import ratio

        part = name_part(text)
        middle = len(part) // 2

        def grade(name: bytes) -> tuple[Match, float] | None:
            similarity = ratio(part, name, score_cutoff=least_similarity)
            return ("fuzzy", -similarity) if similarity else None

        needles = (b"\n" + part[:middle], part[middle + 1 :] + b"\t") if middle >= 2 else ()
        found = {it for needle in needles for it in self._gather(self._holding(needle, self._names), needle, grade)}
        return heapq.nsmallest(FEW_HITS + 1, found)

    def hit(self, candidate: _Candidate) -> Hit | None:
        symbols = self._catalog.outline(candidate.content_id).symbols
        index = symbol_index(self._names[candidate.content_id], candidate.entry)
        return Hit(candidate.path, symbols[index], MATCHES[candidate.tier]) if symbols else None

    @staticmethod
    def _holding(needle: bytes, contents: Mapping[int, bytes]) -> dict[int, bytes]:
        return {content_id: names for content_id, names in contents.items() if needle in names}

    def _gather(self, holders: Mapping[int, bytes], needle: bytes, grade: _Grade) -> list[_Candidate]:
        candidates = list(islice(self._graded(holders, needle, grade), MAX_CANDIDATES))
        self.is_complete &= len(candidates) < MAX_CANDIDATES
        return candidates

    def _graded(self, holders: Mapping[int, bytes], needle: bytes, grade: _Grade) -> Iterator[_Candidate]:
        for content_id, names in holders.items():
            graded = [(entry, found) for entry in find_names(names, needle) if (found := grade(entry.name))]
            for path in self._catalog.paths_of(content_id) if graded else ():
                if is_within(path, self._scope):
                    secondary = is_secondary(path)
                    for entry, (match, distance) in graded:
                        rank = (MATCHES.index(match), distance, secondary, entry.obscurity, len(entry.name))
                        yield _Candidate(*rank, path, content_id, entry)


def worth_showing(hits: list[Hit]) -> list[Hit]:
    """An exact match is most likely what was wanted, so few others are shown beside it, and few of one name."""
    exact = [hit for hit in hits if hit.match == "exact"]
    seen = Counter[str]()
    others = []
    for hit in hits[len(exact) :]:
        seen[hit.symbol.qualified] += 1
        if seen[hit.symbol.qualified] <= INEXACT_NAMESAKES:
            others.append(hit)
    return exact + others[: INEXACT_BESIDE_EXACT if exact else None]


def render_search(result: SearchResult, hits: Iterable[tuple[Hit, str]], budget: int) -> str:
    """`hits` are those to show, each with its summary."""
    if not result.hits:
        advice = "No symbol or section has such a name. For words in code or prose, use rlm_navigate."
        return join_lines(advice, result.progress_note)

    def more(shown: int) -> str:
        count = f"{'' if result.is_total_exact else 'Over '}{result.total - shown:,}"
        return f"{count} more; narrow the query or path." if result.total > shown else ""

    room = budget - len(more(0)) - len(result.progress_note) - 2
    lines = lines_that_fit((_line(hit, summary) for hit, summary in hits), room)
    return join_lines(*lines, more(len(lines)), result.progress_note)


def _line(hit: Hit, summary: str) -> str:
    remarks = [hit.symbol.kind] * (hit.symbol.kind in VALUE_KINDS) + ["near spelling"] * (hit.match == "fuzzy")
    return (
        f"{hit.path} {hit.symbol.qualified} {span_of(hit.symbol)}"
        + (f" ({', '.join(remarks)})" if remarks else "")
        + (f" # {shorten(summary, 100)}" if summary else "")
    )
