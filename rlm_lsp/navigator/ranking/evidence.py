"""All that is known for one query: its candidates, and the facts that several signals share."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from rlm_lsp.navigator.ranking.candidates import Candidate, File, choose_candidates
from rlm_lsp.navigator.ranking.corpus import Corpus
from rlm_lsp.navigator.ranking.pointers import named_paths, traced_places
from rlm_lsp.navigator.ranking.query import STOP_TERMS, Query
from rlm_lsp.navigator.ranking.shortlist import shortlist, text_scores
from rlm_lsp.navigator.ranking.wanted import Wanted

PHRASE_LENGTH = 5
_LEADERS = 5


class Evidence:
    def __init__(self, corpus: Corpus, query: Query, scope: str = "") -> None:
        self.corpus, self.query = corpus, query
        self.wanted = Wanted(query, corpus)
        self.named_paths = named_paths(corpus, query)
        self.frames = traced_places(corpus, query)
        pointed_at = {*self.named_paths, *(frame.path for frame in self.frames)}
        listed = shortlist(corpus, query, self.wanted, pointed_at, scope)
        self.files = [self._read(path, rough) for path, rough in listed.items()]
        self.candidates = choose_candidates(self.files, self.wanted)

    def _read(self, path: str, rough: float) -> File:
        content, role = self.corpus.content_of[path], self.corpus.role_of(path)
        sidelined = role != "source" and role not in self.query.roles and not self._singled_out(path, content)
        return File(path, content, role, sidelined, self.corpus.contents(content), rough)

    def _singled_out(self, path: str, content: int) -> bool:
        """Whether a question names the file, or something that it defines and no source file does."""
        if self.query.length > 0.5:
            return False
        definers = (self.corpus.definers(name) for name in self.query.title_names if self.query.is_identifier(name))
        return path in self.named_paths or any(
            content in found and not found & self.corpus.sources for found in definers
        )

    @cached_property
    def title_scores(self) -> dict[int, float]:
        return text_scores(self.corpus, self.wanted, self.wanted.title)

    @cached_property
    def leading_files(self) -> list[File]:
        return [file for file in self.files if not file.sidelined][:_LEADERS]

    @cached_property
    def leading_units(self) -> list[Candidate]:
        among = (candidate for file in self.leading_files for candidate in file.candidates)
        return heapq.nlargest(_LEADERS, among, key=lambda candidate: candidate.rough)

    @cached_property
    def used_by_leaders(self) -> dict[str, float]:
        """The terms in the leading units, which include the names of what they call."""
        used: dict[str, float] = defaultdict(float)
        for place, leader in enumerate(self.leading_units, 1):
            for term in leader.unit.counts.keys() - leader.unit.name_terms[-1:]:
                used[term] += 1 / place
        return used

    @cached_property
    def pairs(self) -> dict[tuple[str, ...], float]:
        return self._weigh(pair for pair in runs(self.query.sequence, 2) if STOP_TERMS.isdisjoint(pair))

    @cached_property
    def phrases(self) -> dict[tuple[str, ...], float]:
        return self._weigh(runs(self.query.sequence, PHRASE_LENGTH))

    def _weigh(self, phrases: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], float]:
        rarity = {term: found.rarity for term, found in self.wanted.statistics.items()}
        return {phrase: sum([rarity.get(term, 0) for term in phrase]) for phrase in phrases}


def runs(terms: Sequence[str], length: int) -> Iterable[tuple[str, ...]]:
    return zip(*(terms[start:] for start in range(length)), strict=False)
