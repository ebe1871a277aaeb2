"""What makes a unit likely to be the one wanted."""

import math

from rlm_lsp.ranking.candidates import ShortlistedUnit
from rlm_lsp.ranking.corpus import module_name
from rlm_lsp.ranking.evidence import Evidence
from rlm_lsp.ranking.query_terms import Weights, overlap
from rlm_lsp.ranking.signals import Signals
from rlm_lsp.syntax.outline import CALLABLE_KINDS, LABEL_KINDS, TYPE_KINDS
from rlm_lsp.syntax.words import terms_of

UNIT_SIGNALS = Signals[ShortlistedUnit]()
signal = UNIT_SIGNALS.add

_STRETCH = 32
_MOST_IN_MARKUP = 6
"""A template is one unit however long it is, so its branches would outnumber any function's."""
_PROSE_TERMS = frozenset(terms_of("the an of to that be are will should which can by was but"))
_BRANCH_TERMS = frozenset(terms_of("if elif elsif else for while try except catch rescue switch match case return"))


@signal(relative=True)
def text(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return candidate.bm25


@signal(relative=True)
def stands_out_in_file(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    weights = evidence.local_weights[candidate.file]
    return sum([weights[term] * share for term, share in candidate.matched.items()])


@signal(relative=True)
def vocabulary_covered(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    """The share of its distinct terms that the query has too."""
    return len(candidate.matched) / (len(set(candidate.terms)) + 10)


@signal(relative=True)
def title_present(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return overlap(evidence.wanted.title, candidate.matched)


@signal(relative=True)
def close_together(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    """The most that any short stretch of it has of the query."""
    terms, weights = candidate.terms, evidence.wanted.for_units
    starts = range(0, max(len(terms) - _STRETCH // 2, 1), _STRETCH // 2)
    return max(overlap(weights, terms[start : start + _STRETCH]) for start in starts)


@signal("name matches")
def name_covered(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return _share_wanted(evidence.wanted.for_units, candidate.unit.name_terms)


@signal("name matches")
def name_in_title(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return _share_wanted(evidence.wanted.title, candidate.unit.name_terms)


@signal(relative=True)
def name_variants(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return overlap(evidence.wanted.variants, candidate.unit.name_terms + candidate.unit.owner_terms)


@signal()
def owner_in_title(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return _share_wanted(evidence.wanted.title, candidate.unit.owner_terms)


@signal("exact name")
def exact_name(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    symbol = candidate.unit.symbol
    return symbol is not None and evidence.query.text.removesuffix("()") in (symbol.name, symbol.qualified)


@signal("its type is named")
def owner_named(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    owner = candidate.unit.owner
    return evidence.wanted.names.get(owner, 0) * (1 if owner in evidence.query.title_names else 0.4)


@signal("named in the query")
def named_in_full(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    owner = candidate.unit.owner or module_name(candidate.file.path)
    return (owner.lower(), candidate.unit.name) in evidence.query.members


@signal()
def named_with_owner(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return candidate.unit.name in evidence.query.words and candidate.unit.owner in evidence.query.words


@signal("in the traceback")
def traced(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    place = candidate.file.path, candidate.unit.name or "<module>"
    return next(
        (1 / depth for depth, frame in enumerate(evidence.frames, 1) if (frame.path, frame.function) == place), 0
    )


@signal("holds a line that the query points at")
def line_named(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return any(frame.path == candidate.file.path and candidate.unit.holds(frame.line) for frame in evidence.frames)


@signal("quoted in the query")
def quoted(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return math.log1p(sum(map(candidate.says, evidence.quotations[candidate.file])))


@signal(relative=True)
def used_by_leaders(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    name = "".join(candidate.unit.name_terms[-1:])
    uses = evidence.used_by_leaders.get(name, 0)
    return uses and math.sqrt(uses) * evidence.corpus.idf(name)


@signal(prior=True)
def length(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return math.log((len(candidate.terms) + 5) / 100) / 3


@signal(prior=True)
def branches(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    if candidate.unit.kind == "section":
        return 0
    count = len([*filter(_BRANCH_TERMS.__contains__, candidate.terms)])
    return math.log1p(min(count, _MOST_IN_MARKUP) if candidate.unit.kind in LABEL_KINDS else count) / 2


@signal(prior=True)
def mostly_comment(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    """A long docstring matches many words and holds no behaviour."""
    if candidate.unit.kind in LABEL_KINDS:
        return 0
    return 5 * len([*filter(_PROSE_TERMS.__contains__, candidate.terms)]) / (len(candidate.terms) + 10)


@signal(prior=True)
def function(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return candidate.unit.kind in CALLABLE_KINDS or candidate.unit.kind in LABEL_KINDS


@signal(prior=True)
def type_body(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return candidate.unit.kind in TYPE_KINDS


@signal(prior=True)
def member(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    return bool(candidate.unit.owner)


@signal(prior=True)
def special_method(evidence: Evidence, candidate: ShortlistedUnit) -> float:
    """A constructor or an operator is used without being named."""
    return candidate.unit.kind == "constructor" or candidate.unit.name.endswith("__")


def _share_wanted(weights: Weights, name_terms: list[str]) -> float:
    """The share of a name's parts that the query has."""
    *parts, whole = name_terms or [""]
    return whole in weights or sum(part in weights for part in parts) / max(len(parts), 1)
