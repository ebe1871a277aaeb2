"""For "where is X checked?" or "what creates X?": weighs the leading functions by what they do with X."""

from typing import NamedTuple

from rlm_lsp.analysis.actions import creations_in, tests_in
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.navigate.questions import Action
from rlm_lsp.syntax.outline import CALLABLE_KINDS
from rlm_lsp.syntax.words import terms_of

MOST_LINES = 3
_FOR_NOTHING, _FOR_ALL = 0.4, 4.0
"""What a function's odds are multiplied by, from one that does it to none of the subject to one that does it to all."""
_BY_NAME = 2.0
_NAME_TERMS: dict[Action, frozenset[str]] = {
    "tests": frozenset(terms_of("check validate verify authenticate authorize enforce ensure require assert guard")),
    "creates": frozenset(terms_of("create new make build generate issue init")),
}
_OTHER_VERBS = frozenset(terms_of("delete remove dump save write copy migrate clear"))


class Fit(NamedTuple):
    odds: float
    lines: tuple[int, ...]
    """Those that do it, best first."""


def fit_of(program: Program, definition: Definition, action: Action, subject: set[str]) -> Fit:
    """`subject` has the terms of what is tested or created."""
    if definition.symbol.kind not in CALLABLE_KINDS:
        return Fit(_FOR_NOTHING, ())
    in_name = set(terms_of(definition.symbol.qualified))
    shares: dict[int, float] = {}
    for line, words, refuses in (tests_in if action == "tests" else creations_in)(program, definition):
        # What a function refuses is about whatever its name says.
        terms = set(terms_of(words)) | (in_name if refuses else set())
        shares[line] = max(shares.get(line, 0), len(subject & terms) / len(subject))
    lines = sorted((line for line in shares if shares[line]), key=lambda line: -shares[line])[:MOST_LINES]
    own, others = set(terms_of(definition.symbol.name)), _OTHER_VERBS.union(*_NAME_TERMS.values())
    by_name = _BY_NAME if own & _NAME_TERMS[action] else 1 / _BY_NAME if own & others else 1
    share = max(shares.values(), default=0)
    if action == "tests" and not share:
        is_creator = any(subject <= set(terms_of(found.words)) for found in creations_in(program, definition))
        by_name = 1 / _BY_NAME if is_creator else by_name
    return Fit((_FOR_NOTHING + (_FOR_ALL - _FOR_NOTHING) * share**2) * by_name, tuple(lines))
