"""A query's terms and names, weighed against a corpus."""

import math
from collections.abc import Iterable

from rlm_lsp.base.limits import Limit
from rlm_lsp.ranking.corpus import Corpus
from rlm_lsp.ranking.query import Query
from rlm_lsp.syntax.words import terms_of

Weights = dict[str, float]

_LONG_QUERY = "The query is long, so only a part of its words was ranked."
_TERMS, _NAMES = Limit(200, _LONG_QUERY), Limit(80, _LONG_QUERY)
_UNKNOWN_SHARE = 0.5
_TITLE_BOOST, _PROSE_BOOST = 2.3, 1.3


class QueryTerms:
    """Several views of one query, each a weight for those of its terms that the corpus has."""

    def __init__(self, query: Query, corpus: Corpus) -> None:
        asked = dict.fromkeys([*query.title_terms, *(term for term, _ in _TERMS.take(query.terms.most_common()))])
        self.statistics = corpus.statistics([*asked, *query.variants], weightiest=query.title_terms)
        known = {term: self.statistics[term] for term in asked if term in self.statistics}
        first_seen = {term: at for at, term in reversed(list(enumerate(query.sequence)))}
        stress = {term: _stress(query, term) for term in known}

        self.for_files: Weights = {
            term: stress[term] * (found.idf * found.source_idf) ** 0.45 * (1 + first_seen[term] / 10) ** -0.15
            for term, found in known.items()
            if term in first_seen
        }
        self.for_units: Weights = {term: stress[term] * found.idf / found.burst**0.5 for term, found in known.items()}
        weightiest = max(self.for_files.values(), default=0)
        self.for_history = {term: self.for_files.get(term, _UNKNOWN_SHARE * weightiest) for term in asked}
        """Commits may have words that the code lacks."""
        spelt = (terms for word in query.words if len(terms := terms_of(word)) > 1)
        self.identifiers = {terms[-1] for terms in spelt} & asked.keys()
        """The terms that stand for its words of several parts, such as `maxSize`."""
        self.prose = {term: weight for term, weight in self.for_files.items() if term in query.prose_terms}
        holders = {term: known[term].bands for term in self.identifiers & known.keys() & query.prose_terms.keys()}
        counts = {
            term: sum(len(corpus.sources.intersection(band)) for band in bands) for term, bands in holders.items()
        }
        self.rare_identifiers: Weights = {term: 1 / count for term, count in counts.items() if count}
        """The identifiers in its prose, each shared out among the source files that hold it."""
        self.title = self._by_idf(query.title_terms)
        in_names = {term for term, found in self.statistics.items() if found.named_in}
        self.variants = self._by_idf(term for term in query.variants if term in in_names)
        names = [*sorted(query.title_names), *(name for name, _ in _NAMES.take(query.names.most_common()))]
        self.names: Weights = {name: corpus.specificity(name) for name in names if corpus.definers(name)}
        """The names written as code that have a definition."""

    def _by_idf(self, terms: Iterable[str]) -> Weights:
        return {term: (found.idf + found.source_idf) / 2 for term in terms if (found := self.statistics.get(term))}


def _stress(query: Query, term: str) -> float:
    boost = (_TITLE_BOOST if term in query.title_terms else 1) * (_PROSE_BOOST if term in query.prose_terms else 1)
    return float(boost * query.terms[term] ** 0.25)


def overlap(weights: Weights, terms: Iterable[str]) -> float:
    """The weight of those distinct terms. `fsum` gives the same result in whatever order a set holds them."""
    return math.fsum(map(weights.__getitem__, weights.keys() & terms))
