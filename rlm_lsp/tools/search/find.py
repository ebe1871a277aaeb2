"""Symbols and sections by name: exact, then by prefix, substring and spelling."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import zip_longest

from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.outline import VALUE_KINDS, Symbol
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, span_of
from rlm_lsp.tools.search.name_scan import MATCHES, GradedName, Hit, NameScan, is_secondary
from rlm_lsp.tools.selectors import MAX_SELECTOR_CHARS, dotted, parse_selector, unquoted
from rlm_lsp.tools.unsearched import some_of, unsearched_note
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.index.name_list import name_part
from rlm_lsp.workspace.workspace import Workspace

DEFAULT_CHARS = 2000
CHARS_PER_HIT = 70
INEXACT_BESIDE_EXACT = 5
FEW_HITS = 4
"""With fewer hits than this, near spellings are added."""
MANY_FILES = 10_000
"""With more files than this, near spellings cost too much to add to an exact hit."""
FILES_COUNTED_WHOLE = 1000
"""With more files than this, matches that a brief reply has no room for are not all counted."""
LEAST_SIMILARITY = 75
LEAST_SIMILARITY_BESIDE_HITS = 80
INEXACT_NAMESAKES = 3
LABELS_BESIDE_CODE = 3
NAME_CHARS = Limit(300, "A name of over {most} characters is not searched for.")
QUERY_CHARS = Limit(MAX_SELECTOR_CHARS, "A query of over {most:,} characters is not searched for.")

_FUZZY = MATCHES.index("fuzzy")


@dataclass(frozen=True)
class SearchResult:
    hits: list[Hit]
    total: int
    is_total_exact: bool
    note: str
    """How far the index is, and where the name itself was not found, what was not searched."""
    unmatched: tuple[str, ...] = ()
    """Those of several alternatives that found nothing."""

    @property
    def notes(self) -> list[str]:
        return [f"Nothing for {', '.join(self.unmatched)}." if self.unmatched and self.hits else "", self.note]


def search(workspace: Workspace, query: str, path: str, limit: int, brief: bool = False) -> SearchResult:
    """`brief` stays well under `limit` where the best hits make the rest unlikely to matter."""
    if not query.strip():
        raise RlmError("Give a name, or part of one, to search for.")
    if (place := parse_selector(query, workspace.read)).path and place.name:
        workspace, query, path = workspace.covering(place.path), place.name, place.path
    scope = workspace.resolve_scope(path)
    is_swept = workspace.scanner.is_cheap
    catalog = workspace.catalog() if is_swept else workspace.quick_catalog()
    result = find_symbols(catalog, query, scope, limit, brief)
    unproved = set() if is_swept else {hit.path for hit in result.hits}
    are_current = [workspace.is_current(catalog, path) for path in unproved]
    if result.hits and result.hits[0].match == "exact" and all(are_current) and "|" not in query:
        return result
    swept = workspace.catalog()
    result = result if swept is catalog else find_symbols(swept, query, scope, limit, brief)
    if not result.unmatched and any(hit.match != "fuzzy" for hit in result.hits):
        return result
    files = [it for it in swept.files if f"/{it}".endswith(f"/{query.strip()}") and is_within(it, scope)]
    note = f"Files of that name: {some_of(sorted(files))}" if files else unsearched_note(swept, scope)
    return replace(result, note=note)


def find_symbols(catalog: Catalog, query: str, scope: str, limit: int, brief: bool = False) -> SearchResult:
    """Takes `a|b`, stars, quotes and call syntax, unless a symbol really has such a name."""
    query = query.strip()
    if not QUERY_CHARS.allows(len(query)):
        return SearchResult([], 0, True, catalog.progress_note)
    alternatives = re.sub(r"^\^?\((?:\?:)?(.*\|.*)\)\$?$", r"\1", unquoted(query))
    names = [name for part in re.split(r"\\?\|", alternatives) if (name := _plain_name(part))]
    if names in ([], [query]) or any(is_within(path, scope) for path in catalog.paths_defining(query)):
        return _find_one(catalog, query, scope, limit, brief)
    results = [_find_one(catalog, name, scope, limit, brief) for name in names]
    in_turn = [hit for rank in zip_longest(*(result.hits for result in results)) for hit in rank if hit]
    hits: dict[tuple[str, Symbol], Hit] = {}
    for hit in sorted(in_turn, key=lambda hit: hit.match != "exact"):
        hits.setdefault((hit.path, hit.symbol), hit)
    return SearchResult(
        list(hits.values())[:limit],
        sum(result.total for result in results) - len(in_turn) + len(hits),
        all(result.is_total_exact for result in results),
        catalog.progress_note,
        tuple(name for name, result in zip(names, results, strict=True) if not result.hits),
    )


def _plain_name(text: str) -> str:
    """Without the marks of code or of a regular expression. `.*` becomes a star."""
    text = re.sub(r"^\^|\$$|\\b", "", text.strip())
    return parse_selector(re.sub(r"(?:\\w|\.)[*+]", "*", text)).name if text else ""


def _find_one(catalog: Catalog, query: str, scope: str, limit: int, brief: bool) -> SearchResult:
    if not name_part(query) or not NAME_CHARS.allows(len(query)):
        return SearchResult([], 0, True, catalog.progress_note)
    scan = NameScan(catalog, scope)
    is_costly = brief and len(catalog.files) > FILES_COUNTED_WHOLE
    candidates = scan.containing(query, is_enough=lambda found: is_costly and _fill_a_brief_reply(found))
    is_pattern = "*" in query and not candidates
    if is_pattern:
        candidates = scan.matching(query.split("*"))
        query = query.strip("*")
    if query and not (is_pattern and candidates):
        candidates = _widened(scan, query, scan.containing(query) if is_pattern else candidates, len(catalog.files))
    code = sorted(it for it in candidates if not it.is_label and it.tier < _FUZZY)
    labels = sorted(it for it in candidates if it.is_label and it.tier < _FUZZY)
    near = sorted(it for it in candidates if it.tier == _FUZZY)
    if brief:
        if code and code[0].tier == 0:
            labels = [it for it in labels if it.tier == 0]
        labels = _worth_showing(labels)[: LABELS_BESIDE_CODE if code else None]
        code = (code if is_pattern else _worth_showing(code))[: max(limit - len(labels), 1)]
    hits = [hit for it in (code + labels + near)[:limit] if (hit := scan.hit(it))]
    # The scan ignores letter case, which now decides among the exact matches in the same kind of file.
    exact = sum(it.tier == 0 for it in code)
    spellings = (query, dotted(query).rpartition(".")[2])
    hits[:exact] = sorted(hits[:exact], key=lambda hit: (is_secondary(hit.path), hit.symbol.name not in spellings))
    return SearchResult(hits, len(candidates), scan.is_complete, catalog.progress_note)


def _widened(scan: NameScan, query: str, candidates: list[GradedName], file_count: int) -> list[GradedName]:
    """Where few names hold the query: those that it qualifies, those with all its words, and near spellings."""
    qualifier, _, name = dotted(query).rpartition(".")
    if name and name != query and " " not in name and not any(candidate.tier == 0 for candidate in candidates):
        candidates = scan.qualified(qualifier, name) or candidates
    candidates = candidates or scan.with_all_words(query)
    has_exact = any(candidate.tier == 0 for candidate in candidates)
    if len(candidates) < FEW_HITS and not (has_exact and file_count > MANY_FILES):
        seen = {(candidate.path, candidate.offset) for candidate in candidates}
        near = scan.spelt_like(name or query, LEAST_SIMILARITY_BESIDE_HITS if seen else LEAST_SIMILARITY)
        candidates += [candidate for candidate in near if (candidate.path, candidate.offset) not in seen]
    return candidates


def _fill_a_brief_reply(candidates: list[GradedName]) -> bool:
    code = [candidate for candidate in candidates if not candidate.is_label]
    others = Counter(candidate.name for candidate in code if candidate.tier)
    shown = sum(min(count, INEXACT_NAMESAKES) for count in others.values())
    return others.total() < len(code) and shown > INEXACT_BESIDE_EXACT


def _worth_showing(candidates: list[GradedName]) -> list[GradedName]:
    """An exact match is most likely what was wanted, so few others are shown beside it, and few of one name."""
    exact = [candidate for candidate in candidates if candidate.tier == 0]
    seen = Counter[bytes]()
    others = []
    for candidate in candidates[len(exact) :]:
        seen[candidate.name] += 1
        if seen[candidate.name] <= INEXACT_NAMESAKES:
            others.append(candidate)
    return exact + others[: INEXACT_BESIDE_EXACT if exact else None]


def render_search(result: SearchResult, summaries: Iterable[str], budget: int) -> str:
    """`summaries` has one for each hit."""
    if not result.hits:
        return "No symbol or section has such a name."

    def more(shown: int) -> str:
        count = f"{'' if result.is_total_exact else 'At least '}{result.total - shown:,}"
        return f"{count} more; narrow the query or path." if result.total > shown else ""

    room = budget - len(more(0)) - 1
    lines = lines_that_fit(map(_line, result.hits, summaries), room)
    return join_lines(*lines, more(len(lines)))


def _line(hit: Hit, summary: str) -> str:
    remarks: list[str] = [hit.symbol.kind] if hit.symbol.kind in VALUE_KINDS else []
    if hit.match == "fuzzy":
        remarks.append("near spelling")
    return (
        f"{hit.path} {hit.symbol.qualified} {span_of(hit.symbol)}"
        + (f" ({', '.join(remarks)})" if remarks else "")
        + (f" # {shorten(summary, 100)}" if summary else "")
    )
