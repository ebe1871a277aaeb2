"""The ways in which a search looks through every name in the index. Outlines are loaded only for the hits."""

import fnmatch
import glob
import heapq
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Literal, NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.index.name_list import (
    LABEL_RANK,
    find_names,
    might_hold,
    name_part,
    name_start,
    symbol_index,
    whole_name,
)

Match = Literal["exact", "prefix", "substring", "fuzzy"]
MATCHES: tuple[Match, ...] = ("exact", "prefix", "substring", "fuzzy")

MAX_CANDIDATES = 1000
"""Where more names match, the better kinds of match are gathered first and the rest are left."""
SPELLINGS_COMPARED = Limit(10_000, "Only {most:,} names were compared for near spellings.")
NEAR_SPELLINGS = 5
_DECLARATION_FILES = (".d.ts", ".d.cts", ".d.mts", ".pyi")


@dataclass(frozen=True)
class Hit:
    path: str
    symbol: Symbol
    match: Match


class GradedName(NamedTuple):
    """The fields are in ranking order."""

    tier: int
    misspelling: float
    is_secondary: bool
    name_rank: int
    length: int
    path: str
    offset: int
    content_id: int
    name: bytes

    @property
    def is_label(self) -> bool:
        """A key of some configuration, a style rule or the like."""
        return self.name_rank >= LABEL_RANK


_IsEnough = Callable[[list[GradedName]], bool]
_Grade = Callable[[bytes], tuple[Match, float] | None]
"""How well a name matches, or None to drop it."""


def is_secondary(path: str) -> bool:
    """Tests, docs, copies of all kinds, and files that only declare what another implements."""
    return not is_source(path) or path.endswith(_DECLARATION_FILES)


class NameScan:
    def __init__(self, catalog: Catalog, scope: str) -> None:
        self._catalog, self._scope = catalog, scope
        self._names: dict[int, bytes] = {}
        """The lists that hold a candidate."""
        self._contents = catalog.vocabularies
        if scope:
            inside = {file.content_id for path, file in catalog.files.items() if is_within(path, scope)}
            self._contents = {key: vocabulary for key, vocabulary in self._contents.items() if key in inside}
        self.is_complete = True

    def containing(
        self, text: str, among: Mapping[int, bytes] | None = None, is_enough: _IsEnough = lambda found: False
    ) -> list[GradedName]:
        """Names that only hold the text within them are left out if `is_enough` holds for the better matches."""
        part = name_part(text)
        holders = might_hold(self._contents if among is None else among, part)
        exact = self._graded(holders, whole_name(text), lambda name: ("exact", 0))
        by_start = self._graded(holders, name_start(text), lambda name: ("prefix", 0) if name != part else None)
        better = self._up_to_limit(chain(exact, by_start))
        if is_enough(better):
            self.is_complete = False
            return better
        within = self._graded(holders, part, lambda name: None if name.startswith(part) else ("substring", 0))
        return self._up_to_limit(chain(better, within))

    def qualified(self, qualifier: str, name: str) -> list[GradedName]:
        """The qualifier is a symbol in the same file, or else the module or a type that is defined elsewhere."""
        wanted = f".{qualifier.lower()}."

        def is_qualified(candidate: GradedName) -> bool:
            hit, module = self.hit(candidate), candidate.path.rpartition(".")[0].replace("/", ".")
            return hit is not None and wanted in f".{module}.{hit.symbol.qualified}".lower()

        near_owner = might_hold(self._contents, whole_name(qualifier.rpartition(".")[2]))
        exact = self._graded(self._contents, whole_name(name), lambda name: ("exact", 0))
        return list(filter(is_qualified, self.containing(name, near_owner))) or list(
            filter(is_qualified, self._up_to_limit(exact))
        )

    def matching(self, pieces: list[str]) -> list[GradedName]:
        """The names that are these pieces with anything between them, as in a pattern split at its stars."""
        parts = [name_part(piece) for piece in pieces]
        pattern = re.compile(fnmatch.translate("*".join(glob.escape(part.decode()) for part in parts)))

        def grade(name: bytes) -> tuple[Match, float] | None:
            return ("prefix" if parts[0] else "substring", 0) if pattern.match(name.decode()) else None

        needle = max(parts, key=len)
        return self._up_to_limit(self._graded(self._contents, needle, grade)) if needle else []

    def with_all_words(self, query: str) -> list[GradedName]:
        words = sorted({name_part(word) for word in re.findall(r"[^\W_]+", query)}, key=len)
        if len(words) < 2:
            return []

        def grade(name: bytes) -> tuple[Match, float] | None:
            return ("substring", 0) if all(word in name for word in words) else None

        return self._up_to_limit(self._graded(reduce(might_hold, reversed(words), self._contents), words[-1], grade))

    def spelt_like(self, text: str, least_similarity: int) -> list[GradedName]:
        """One slip leaves the start or the end of a name whole, so only names holding either are compared."""
        from rapidfuzz.fuzz import ratio

        part = name_part(text)
        middle = len(part) // 2

        def grade(name: bytes) -> tuple[Match, float] | None:
            similarity = ratio(part, name, score_cutoff=least_similarity)
            return ("fuzzy", -similarity) if similarity else None

        needles = (b"\n" + part[:middle], part[middle + 1 :] + b"\t") if middle >= 2 else ()
        found = {it for needle in needles for it in self._graded(self._contents, needle, grade, SPELLINGS_COMPARED)}
        return heapq.nsmallest(NEAR_SPELLINGS, found)

    def hit(self, candidate: GradedName) -> Hit | None:
        index = symbol_index(self._names[candidate.content_id], candidate.offset)
        symbol = self._catalog.symbol(candidate.content_id, index)
        return Hit(candidate.path, symbol, MATCHES[candidate.tier]) if symbol else None

    def _up_to_limit(self, candidates: Iterator[GradedName]) -> list[GradedName]:
        """Labels have a limit of their own, so that they never crowd out definitions."""
        definitions: list[GradedName] = []
        labels: list[GradedName] = []
        for candidate in candidates:
            kept = labels if candidate.is_label else definitions
            if len(kept) < MAX_CANDIDATES:
                kept.append(candidate)
            else:
                self.is_complete = False
                if kept is definitions:
                    break
        return definitions + labels

    def _graded(
        self, contents: Mapping[int, bytes], needle: bytes, grade: _Grade, limit: Limit | None = None
    ) -> Iterator[GradedName]:
        lists = self._catalog.names(might_hold(contents, needle))
        entries = ((key, names, entry) for key, names in lists for entry in find_names(names, needle))
        for content_id, names, (name, name_rank, offset) in limit.take(entries) if limit else entries:
            if found := grade(name):
                self._names[content_id], tier = names, MATCHES.index(found[0])
                for path in self._catalog.paths_of(content_id):
                    if not self._scope or is_within(path, self._scope):
                        yield GradedName(
                            tier, found[1], is_secondary(path), name_rank, len(name), path, offset, content_id, name
                        )
