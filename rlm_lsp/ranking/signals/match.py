"""What shows that a query is about this workspace at all, given the best unit that ranking found for it."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from rlm_lsp.ranking.candidates import ShortlistedUnit
from rlm_lsp.ranking.evidence import Evidence
from rlm_lsp.ranking.query import STOP_TERMS
from rlm_lsp.ranking.signals import Signals
from rlm_lsp.syntax.words import terms_of


class Best(NamedTuple):
    candidate: ShortlistedUnit
    file_probability: float
    """That of the likeliest file."""


MATCH_SIGNALS = Signals[Best]()
signal = MATCH_SIGNALS.add

_POINTING_WORDS = re.compile(r"\b(this|that|these|those|it|here|you|your|my|me|again|same)\b", re.IGNORECASE)
_NAMES_OF_NO_PROJECT = frozenset(
    terms_of("""
    api app backend client cmd code com core frontend include internal java lib main master net org packages pkg project
    repo repository server source src test tmp tools web work workspace
    """)
)


@signal(prior=True)
def baseline(evidence: Evidence, best: Best) -> float:
    return 1


@signal(prior=True)
def workspace_size(evidence: Evidence, best: Best) -> float:
    """A big workspace holds any few words by chance."""
    return math.log(min(max(len(evidence.corpus.lengths), 20), 5000) / 300) / 3


@signal(prior=True)
def few_terms(evidence: Evidence, best: Best) -> float:
    """One or two words are easily all found."""
    return 1 / max(len(evidence.query.title_terms), 1)


@signal(prior=True)
def about_the_conversation(evidence: Evidence, best: Best) -> float:
    """Such as "rename this variable", whose subject only the earlier messages know."""
    return not evidence.query.is_issue and _POINTING_WORDS.search(evidence.query.title) is not None


@signal()
def title_in_best_file(evidence: Evidence, best: Best) -> float:
    return _share_of_title(evidence, set(best.candidate.file.spread))


@signal()
def title_in_best_unit(evidence: Evidence, best: Best) -> float:
    candidate = best.candidate
    return _share_of_title(evidence, {*candidate.matched, *candidate.unit.owner_terms, *candidate.file.module_terms})


@signal()
def title_in_best_name(evidence: Evidence, best: Best) -> float:
    unit, file = best.candidate.unit, best.candidate.file
    return _share_of_title(evidence, {*unit.name_terms, *unit.owner_terms, *file.module_terms, *file.folder_terms})


@signal()
def title_pair_found(evidence: Evidence, best: Best) -> float:
    pairs = [[a, b] for a, b in pairwise(evidence.query.title_sequence) if STOP_TERMS.isdisjoint((a, b))]
    return any(leader.says(pair) for leader in (best.candidate, *evidence.leading_units) for pair in pairs)


@signal()
def title_quoted(evidence: Evidence, best: Best) -> float:
    """A message that is pasted alone reads like chat, but the best unit has it word for word."""
    return any(map(best.candidate.says, evidence.quotations[best.candidate.file]))


@signal()
def identifiers_in_best_file(evidence: Evidence, best: Best) -> float:
    return math.log1p(len(evidence.wanted.identifiers & best.candidate.file.spread.keys()))


@signal(prior=True)
def identifiers_unknown(evidence: Evidence, best: Best) -> float:
    return math.log1p(len(evidence.wanted.identifiers - evidence.wanted.statistics.keys()))


@signal()
def names_the_project(evidence: Evidence, best: Best) -> float:
    """By the name of its root, or of the folder that holds most of its code."""
    terms = set(terms_of(f"{evidence.project.name} {evidence.corpus.main_folder}")) - _NAMES_OF_NO_PROJECT
    return any(len(term) > 2 and not term.isdigit() for term in terms & evidence.query.terms.keys())


@signal()
def points_here(evidence: Evidence, best: Best) -> float:
    """Any issue may speak of a `package.json`, so a bare file name counts only in a question."""
    return bool(evidence.frames or evidence.named_paths or (evidence.named_files and not evidence.query.is_issue))


@signal()
def one_file_stands_out(evidence: Evidence, best: Best) -> float:
    return best.file_probability


def _share_of_title(evidence: Evidence, terms: set[str]) -> float:
    title = evidence.query.title_terms
    return len(title.keys() & terms) / max(len(title), 1)
