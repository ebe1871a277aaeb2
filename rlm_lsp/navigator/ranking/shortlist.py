"""The first stage: from every file to the few dozen that are worth reading, by posting lists and paths alone."""

import heapq
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from rlm_lsp.navigator.ranking.corpus import Corpus, module_parts
from rlm_lsp.navigator.ranking.query import Query
from rlm_lsp.navigator.ranking.wanted import Wanted, Weights, overlap
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.workspace.paths import is_within

_POOL = 300
_MAIN_FILES = 30
_FILES_PER_SIDE_ROLE = 3

# BM25 with fields: a term counts up to 1 in the text, and this much more in a name or in the path.
_SATURATION = 3
_IN_A_NAME, _IN_FOLDER, _IN_MODULE = 0.43, 0.8, 1.0
_SIZE_EXPONENT = 0.04
_FOR_DEFINING, _FOR_POINTED_AT = 0.15, 0.3


def text_scores(corpus: Corpus, wanted: Wanted, weights: Weights) -> dict[int, float]:
    """For each content that holds one of the terms."""
    scores: dict[int, float] = defaultdict(float)
    lengths, slope = corpus.lengths, _SATURATION / corpus.mean_length
    for term, weight in weights.items():
        found = wanted.statistics[term]
        for content, count in found.counts.items():
            scores[content] += weight * count / (count + slope * lengths[content])
        for content in found.named_in:
            scores[content] += weight * _IN_A_NAME
    return scores


def path_score(weights: Weights, path: str) -> float:
    folders, module = path_terms(path)
    return _IN_FOLDER * overlap(weights, folders) + _IN_MODULE * overlap(weights, module)


@lru_cache(maxsize=8192)
def path_terms(path: str) -> tuple[list[str], list[str]]:
    """Those of its folders, and those of its own name."""
    *folders, module = module_parts(path)
    return terms_of(" ".join(folders)), terms_of(module)


def shortlist(
    corpus: Corpus, query: Query, wanted: Wanted, pointed_at: Collection[str], scope: str
) -> dict[str, float]:
    """Paths with a rough score, best first. Each role has places of its own, so that tests never crowd out source."""
    weights = wanted.variants | wanted.for_files
    by_text = text_scores(corpus, wanted, weights)
    scores = {path: score for content, score in by_text.items() for path in corpus.paths_of(content)}
    best = max((by_text[content] for content in by_text.keys() & corpus.sources), default=0) or 1
    bonuses = _bonuses(corpus, query, wanted, pointed_at)
    by_role = defaultdict(list)
    for path in scores.keys() | bonuses.keys():
        if is_within(path, scope):
            by_role[corpus.role_of(path)].append((-scores.get(path, 0) - best * bonuses.get(path, 0), path))
    spare = max(_FILES_PER_SIDE_ROLE, (_MAIN_FILES - len(by_role["source"])) // 3)
    chosen = []
    for role, rough in by_role.items():
        places = _MAIN_FILES if role == "source" else max(spare, _MAIN_FILES // 2 * (role in query.roles))
        refined = [
            (
                (score - path_score(weights, path)) * (corpus.lengths[corpus.content_of[path]] + 1) ** _SIZE_EXPONENT,
                path,
            )
            for score, path in heapq.nsmallest(_POOL * places // _MAIN_FILES, rough)
        ]
        chosen += heapq.nsmallest(places, refined)
    return {path: -score for score, path in sorted(chosen)}


def _bonuses(corpus: Corpus, query: Query, wanted: Wanted, pointed_at: Collection[str]) -> dict[str, float]:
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
