"""The first stage: from every file to the few dozen that are worth reading, by posting lists and paths alone."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.ranking.corpus import HUGE_FILE, Corpus, module_parts
from rlm_lsp.ranking.query import Query
from rlm_lsp.ranking.query_terms import QueryTerms, Weights, overlap
from rlm_lsp.syntax.words import terms_of, whole_term
from rlm_lsp.workspace.access.paths import is_within

_MAIN_FILES, _SIDE_FILES = 24, 4
_POOL_PER_PLACE = 10
_PLACES_FOR_HUGE = 5
_HUGE_FILES = Limit(1, "{path} may match, but only {most} huge file is ranked. Give it as the path.")
_ALWAYS_READ, _TERMS_PER_QUERY, _SMALL_FILE = 10, 120_000, 2000
_SUPPORTING_SHARE = 0.6

# BM25 with fields: a term counts up to 1 in the text, and this much more in a name or in the path.
_SATURATION = 3
_IN_A_NAME, _IN_FOLDER, _IN_MODULE = 0.43, 0.8, 1.0
_SIZE_EXPONENT = 0.04
_FOR_DEFINING, _FOR_POINTED_AT = 0.15, 0.3

_score_of = attrgetter("score")


class Listed(NamedTuple):
    path: str
    score: float
    by_variants: float
    """The part of its score that it owes to other forms of the title's words."""
    sidelined: bool
    """A test, document or the like that the query does not ask for."""


def _text_scores(
    corpus: Corpus, wanted: QueryTerms, weights: Weights, among: set[int] | None = None
) -> dict[int, float]:
    """For every content that holds one of the terms, or only for those `among` some."""
    scores: dict[int, float] = defaultdict(float)
    lengths, slope = corpus.lengths, _SATURATION / corpus.mean_length
    for term, weight in weights.items():
        found = wanted.statistics[term]
        for band, contents in enumerate(found.bands):
            half_length = (1.5 * 2**band - 0.5) / slope  # At this length, the band's typical count earns half.
            most = weight * half_length
            for content in among.intersection(contents) if among else contents:
                scores[content] += most / (half_length + lengths[content])
        for content in among & found.named_in if among else found.named_in:
            scores[content] += weight * _IN_A_NAME
    return scores


def file_scores(corpus: Corpus, wanted: QueryTerms, weights: Weights, paths: Collection[str]) -> dict[str, float]:
    """Scores some files as the shortlist does, by another view of the query."""
    scores = _text_scores(corpus, wanted, weights, {corpus.content_of[path] for path in paths})
    return {path: scores[corpus.content_of[path]] + _path_score(weights, path) for path in paths}


def _path_score(weights: Weights, path: str) -> float:
    folders, module = path_terms(path)
    return _IN_FOLDER * overlap(weights, folders) + _IN_MODULE * overlap(weights, module)


@lru_cache(maxsize=8192)
def path_terms(path: str) -> tuple[list[str], list[str]]:
    """Those of its folders, and those of its own name."""
    *folders, module = module_parts(path)
    return terms_of(" ".join(folders)), terms_of(module)


def shortlist(
    corpus: Corpus, query: Query, wanted: QueryTerms, scope: str, *, pointed_at: Collection[str], named: Collection[str]
) -> list[Listed]:
    """Code first, and best first. Other files have a few places of their own, so that they never crowd it out."""
    weights = wanted.variants | wanted.for_files
    by_variants = _text_scores(corpus, wanted, wanted.variants)
    scores = _text_scores(corpus, wanted, wanted.for_files)
    for content, score in by_variants.items():
        scores[content] += score
    best = max(map(scores.__getitem__, scores.keys() & corpus.sources), default=1)
    bonuses = {path: share * best for path, share in _bonuses(corpus, query, wanted, pointed_at).items()}
    singled_out = _singled_out(corpus, query, wanted, pointed_at)

    def listed(path: str, sidelined: bool) -> Listed:
        content = corpus.content_of[path]
        score = (scores.get(content, 0) + bonuses.get(path, 0) + _path_score(weights, path)) * _size_prior(corpus, path)
        return Listed(path, score, by_variants.get(content, 0) + _path_score(wanted.variants, path), sidelined)

    main, supporting, side = list[str](), list[str](), list[str]()
    for path in _best_first(corpus, scores, bonuses):
        if not is_within(path, scope) or path in named:
            continue
        category = corpus.category_of(path)
        if category in query.categories or path in singled_out or corpus.is_source_code(path):
            main.append(path)
        else:
            (supporting if category == "source" else side).append(path)
        if len(main) == _POOL_PER_PLACE * _MAIN_FILES:
            break

    def best_of(pool: list[str], places: int, sidelined: bool = False) -> list[Listed]:
        refined = (listed(path, sidelined) for path in pool[: _POOL_PER_PLACE * places])
        return heapq.nlargest(places, refined, key=_score_of)

    asked_for = [listed(path, sidelined=False) for path in named if is_within(path, scope)][:_MAIN_FILES]
    chosen = sorted(asked_for + best_of(main, _MAIN_FILES - len(asked_for)), key=_score_of, reverse=True)
    # One of these that is not near the best code has no chance.
    to_beat = chosen[0].score if len(chosen) > _SIDE_FILES else 0
    places = max(_SIDE_FILES, _MAIN_FILES - len(chosen))
    chosen += [it for it in best_of(supporting, places + _SIDE_FILES) if it.score >= to_beat * _SUPPORTING_SHARE]
    chosen += [it for it in best_of(side, places, sidelined=True) if it.score >= to_beat * (0.8 + query.length)]
    return _affordable(corpus, chosen, [*asked_for, *sorted(chosen, key=_score_of, reverse=True)[:_ALWAYS_READ]])


def _best_first(corpus: Corpus, scores: dict[int, float], bonuses: dict[str, float]) -> Iterator[str]:
    lifted = scores.copy()
    for path, bonus in bonuses.items():
        content = corpus.content_of[path]
        lifted[content] = max(lifted.get(content, 0), scores.get(content, 0) + bonus)
    # Equal scores go by path, since the contents' ids depend on the order in which they were indexed.
    for _, contents in groupby(sorted(lifted, key=lifted.__getitem__, reverse=True), key=lifted.__getitem__):
        yield from sorted(path for content in contents for path in corpus.paths_of(content))


def _affordable(corpus: Corpus, chosen: list[Listed], best_chances: list[Listed]) -> list[Listed]:
    """Reading is the costly part. A long shot must fit in what is left, and only one huge file is ever read."""
    kept, room, has_huge = [], _TERMS_PER_QUERY, False
    for place, listed in enumerate(chosen):
        length = corpus.lengths[corpus.content_of[listed.path]]
        if length > HUGE_FILE and (has_huge or place >= _PLACES_FOR_HUGE):
            if place < _PLACES_FOR_HUGE:
                _HUGE_FILES.report(path=listed.path)
            continue
        if length <= max(room, _SMALL_FILE) or listed in best_chances:
            kept.append(listed)
            room, has_huge = room - length, has_huge or length > HUGE_FILE
    return kept


def _size_prior(corpus: Corpus, path: str) -> float:
    """Bigger files are wanted a little more often, but a huge one is a generated table that has every word."""
    length = corpus.lengths[corpus.content_of[path]] + 1
    return math.pow(length, _SIZE_EXPONENT) * min(1, math.sqrt(HUGE_FILE / length))


def _singled_out(corpus: Corpus, query: Query, wanted: QueryTerms, pointed_at: Collection[str]) -> set[str]:
    """The files that a question points at, or that define a name of it which no source file does."""
    if query.is_issue:
        return set()
    definers = [corpus.definers(name) for name in query.title_names if query.is_identifier(name)]
    paths = {*pointed_at, *(path for found in definers for path in _if_not_in_source(corpus, found))}
    if query.words.total() == 1 and (word := wanted.statistics.get(whole_term(query.text))):
        # The names of tests are sentences, which hold any word.
        paths.update(path for path in _if_not_in_source(corpus, word.named_in) if corpus.category_of(path) != "test")
    return paths


def _if_not_in_source(corpus: Corpus, contents: set[int]) -> list[str]:
    return [] if contents & corpus.sources else [path for content in contents for path in corpus.paths_of(content)]


def _bonuses(corpus: Corpus, query: Query, wanted: QueryTerms, pointed_at: Collection[str]) -> dict[str, float]:
    """Shares of the best score, for the files that the query singles out."""
    bonuses = defaultdict(float, dict.fromkeys(pointed_at, _FOR_POINTED_AT))
    for name, specificity in wanted.names.items():
        for content in corpus.definers(name):
            for path in corpus.paths_of(content):
                bonuses[path] += _FOR_DEFINING * specificity**2 * (2 if name in query.title_names else 0.5)
    for word in query.title_words:
        for path in corpus.paths_by_module.get(word, ()):
            bonuses[path] += 0  # Enough to bring in a file whose text never says its own name.
    return bonuses
