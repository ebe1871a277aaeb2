"""All that is known for one query: its candidates, and the facts that several signals share."""

import heapq
import math
from collections import defaultdict
from functools import cached_property

from rlm_lsp.ranking.candidates import ShortlistedFile, ShortlistedUnit, choose_candidates
from rlm_lsp.ranking.corpus import Corpus
from rlm_lsp.ranking.pointers import named_files, named_paths, traced_places
from rlm_lsp.ranking.project import UNKNOWN_PROJECT, Project
from rlm_lsp.ranking.query import Query
from rlm_lsp.ranking.query_terms import QueryTerms, Weights
from rlm_lsp.ranking.shortlist import Listed, file_scores, shortlist

_LEADERS = 5


class Evidence:
    def __init__(self, corpus: Corpus, query: Query, scope: str = "", project: Project = UNKNOWN_PROJECT) -> None:
        self.corpus, self.query, self.project = corpus, query, project
        self.wanted = QueryTerms(query, corpus)
        self.named_paths = named_paths(corpus, query)
        self.named_files = named_files(corpus, query)
        self.frames = traced_places(corpus, query)
        named = [path for path in self.named_files if path in corpus.content_of]
        pointed_at = {*named, *self.named_paths, *(frame.path for frame in self.frames)}
        listed = shortlist(corpus, query, self.wanted, scope, pointed_at=pointed_at, named=named)
        self.files = list(map(self._read, listed))
        self.candidates = choose_candidates(self.files, self.wanted, self.frames)

    def _read(self, listed: Listed) -> ShortlistedFile:
        content, category = self.corpus.content_of[listed.path], self.corpus.category_of(listed.path)
        return ShortlistedFile(
            listed.path,
            content,
            category,
            listed.sidelined,
            self.corpus.contents(content),
            listed.score,
            listed.by_variants,
        )

    @cached_property
    def quotations(self) -> dict[ShortlistedFile, list[list[str]]]:
        """For each file, the query's quotations that it has all the known terms of."""
        known = [(terms, self.wanted.for_units.keys() & terms) for terms in self.query.quotations]
        return {file: [terms for terms, held in known if file.spread.keys() >= held] for file in self.files}

    @cached_property
    def local_weights(self) -> dict[ShortlistedFile, Weights]:
        """For each file, the query's terms weighed also by how few of that file's units have them."""
        return {file: _local_weights(file, self.wanted.for_units) for file in self.files}

    @cached_property
    def leading_files(self) -> list[ShortlistedFile]:
        return [file for file in self.files if not file.sidelined][:_LEADERS]

    @cached_property
    def leading_units(self) -> list[ShortlistedUnit]:
        among = (candidate for file in self.leading_files for candidate in file.candidates)
        return heapq.nlargest(_LEADERS, among, key=lambda candidate: candidate.bm25)

    @cached_property
    def used_by_leaders(self) -> Weights:
        """The terms in the leading units, which include the names of what they call."""
        used: Weights = defaultdict(float)
        for place, leader in enumerate(self.leading_units, 1):
            for term in set(leader.terms).difference(leader.unit.name_terms[-1:]):
                used[term] += 1 / place
        return used

    @cached_property
    def by_title(self) -> dict[str, float]:
        return file_scores(self.corpus, self.wanted, self.wanted.title, [file.path for file in self.files])

    @cached_property
    def by_prose(self) -> dict[str, float]:
        return file_scores(self.corpus, self.wanted, self.wanted.prose, [file.path for file in self.files])


def _local_weights(file: ShortlistedFile, weights: Weights) -> Weights:
    units = len(file.contents.units) + 5
    return {
        term: weights[term] * math.log(1 + units / (having + 0.5), units + 1) for term, having in file.spread.items()
    }
