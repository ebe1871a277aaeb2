"""What makes a unit likely to be the one wanted."""

import math

from rlm_lsp.navigator.ranking.candidates import Candidate
from rlm_lsp.navigator.ranking.corpus import module_name
from rlm_lsp.navigator.ranking.evidence import PHRASE_LENGTH, Evidence, runs
from rlm_lsp.navigator.ranking.signals import Signals
from rlm_lsp.navigator.ranking.wanted import Weights, overlap
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from rlm_lsp.syntax.words import terms_of

UNIT_SIGNALS = Signals[Candidate]()
signal = UNIT_SIGNALS.add

_BRANCH_TERMS = terms_of("if elif elsif else for while try except catch rescue switch match case return")


@signal(relative=True)
def text(evidence: Evidence, candidate: Candidate) -> float:
    return candidate.rough


@signal(relative=True)
def terms_present(evidence: Evidence, candidate: Candidate) -> float:
    return overlap(evidence.wanted.for_units, candidate.matched)


@signal(relative=True)
def title_present(evidence: Evidence, candidate: Candidate) -> float:
    return overlap(evidence.wanted.title, candidate.matched)


@signal()
def name_covered(evidence: Evidence, candidate: Candidate) -> float:
    return _share_wanted(evidence.wanted.for_units, candidate.unit.name_terms)


@signal("name matches")
def name_in_title(evidence: Evidence, candidate: Candidate) -> float:
    return _share_wanted(evidence.wanted.title, candidate.unit.name_terms)


@signal(relative=True)
def name_variants(evidence: Evidence, candidate: Candidate) -> float:
    return overlap(evidence.wanted.variants, candidate.unit.name_terms + candidate.unit.owner_terms)


@signal()
def owner_in_title(evidence: Evidence, candidate: Candidate) -> float:
    return _share_wanted(evidence.wanted.title, candidate.unit.owner_terms)


@signal("exact name")
def exact_name(evidence: Evidence, candidate: Candidate) -> float:
    symbol = candidate.unit.symbol
    return symbol is not None and evidence.query.text.removesuffix("()") in (symbol.name, symbol.qualified)


@signal("named in the query")
def named(evidence: Evidence, candidate: Candidate) -> float:
    name = candidate.unit.name
    return evidence.wanted.names.get(name, 0) * (1 if name in evidence.query.title_names else 0.4)


@signal("its type is named")
def owner_named(evidence: Evidence, candidate: Candidate) -> float:
    owner = candidate.unit.owner
    return evidence.wanted.names.get(owner, 0) * (1 if owner in evidence.query.title_names else 0.4)


@signal("named in the query")
def named_in_full(evidence: Evidence, candidate: Candidate) -> float:
    owner = candidate.unit.owner or module_name(candidate.file.path)
    return (owner.lower(), candidate.unit.name) in evidence.query.members


@signal()
def named_with_owner(evidence: Evidence, candidate: Candidate) -> float:
    return candidate.unit.name in evidence.query.words and candidate.unit.owner in evidence.query.words


@signal("in the traceback")
def traced(evidence: Evidence, candidate: Candidate) -> float:
    place = candidate.file.path, candidate.unit.name or "<module>"
    return next(
        (1 / depth for depth, frame in enumerate(evidence.frames, 1) if (frame.path, frame.function) == place), 0
    )


@signal("holds a line that the query points at")
def line_named(evidence: Evidence, candidate: Candidate) -> float:
    lines = [frame.line - 1 for frame in evidence.frames if frame.path == candidate.file.path]
    return any(line in span for line in lines for span in candidate.unit.spans)


@signal(relative=True)
def word_pairs(evidence: Evidence, candidate: Candidate) -> float:
    shared = evidence.pairs.keys() & runs(candidate.unit.text.split(), 2)
    return math.sqrt(math.fsum(evidence.pairs[pair] for pair in shared))


@signal("quoted in the query")
def phrases(evidence: Evidence, candidate: Candidate) -> float:
    shared = evidence.phrases.keys() & runs(candidate.unit.text.split(), PHRASE_LENGTH)
    return math.log1p(math.fsum(evidence.phrases[phrase] for phrase in shared) / 10) / 2


@signal("used by a good match", relative=True)
def used_by_leaders(evidence: Evidence, candidate: Candidate) -> float:
    uses = sum(evidence.used_by_leaders.get(term, 0) for term in candidate.unit.name_terms[-1:])
    return uses and math.sqrt(uses) * evidence.corpus.term(candidate.unit.name_terms[-1]).source_rarity


@signal(prior=True)
def length(evidence: Evidence, candidate: Candidate) -> float:
    return math.log((candidate.unit.length + 5) / 100) / 3


@signal(prior=True)
def branches(evidence: Evidence, candidate: Candidate) -> float:
    if candidate.unit.kind == "section":
        return 0
    return math.log1p(sum([candidate.unit.counts.get(term, 0) for term in _BRANCH_TERMS])) / 2


@signal(prior=True)
def function(evidence: Evidence, candidate: Candidate) -> float:
    return candidate.unit.kind in CALLABLE_KINDS or candidate.unit.kind == "section"


@signal(prior=True)
def type_body(evidence: Evidence, candidate: Candidate) -> float:
    return candidate.unit.kind in TYPE_KINDS


@signal(prior=True)
def member(evidence: Evidence, candidate: Candidate) -> float:
    return bool(candidate.unit.owner)


def _share_wanted(weights: Weights, name_terms: list[str]) -> float:
    """The share of a name's parts that the query has."""
    *parts, whole = name_terms or [""]
    return whole in weights or sum(part in weights for part in parts) / max(len(parts), 1)
