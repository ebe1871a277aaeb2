"""The roles with no model. They are deterministic, and know little that the ranking does not, so they tread lightly."""

import heapq
import re
from collections.abc import Mapping, Sequence

from rlm_lsp.navigate.parts import opening_of
from rlm_lsp.navigate.search.leads import NEGLIGIBLE, Lead, Verdict
from rlm_lsp.navigate.search.roles import (
    MOST_PROPOSED,
    Decision,
    ExplorerView,
    OrchestratorView,
    Proposal,
    ProposedNode,
    Roles,
)
from rlm_lsp.navigate.search.session import Session
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.tools.drill.find import Extract

UNLIKELY = 0.05
"""A rejected symbol less likely than this is blacklisted."""
SURE = 0.9
"""A validated symbol this likely is the answer."""

_KEY_TERMS = 12
_ENOUGH_COVERED = 0.25
_WORD_MATCH_CONFIDENCE = 0.02
"""Enough to break a tie. The ranking has already weighed the same words, and more."""
_MOST_DEPENDENCIES = 2
_CALLED = re.compile(r"(?<!\w)([^\W\d]\w*)!?\(")


def offline_roles(terms: Mapping[str, float]) -> Roles:
    return Roles(OfflineExplorer(), OfflineValidator(terms), OfflineOrchestrator())


class OfflineExplorer:
    def propose(self, session: Session, view: ExplorerView) -> Proposal:
        belief = view.beliefs.__getitem__
        here = heapq.nlargest(MOST_PROPOSED, (it for each in view.skeletons for it in each.leads), key=belief)
        best_here = belief(here[0]) if here else 0
        better = [lead for lead in view.elsewhere[:MOST_PROPOSED] if belief(lead) > max(2 * best_here, NEGLIGIBLE)]
        if better:
            return Proposal("pivot", [ProposedNode(it.path, belief(it), f"holds {it.name}") for it in better])
        if best_here < NEGLIGIBLE:
            return Proposal("answer")
        rivals = [lead for lead in here if belief(lead) >= best_here / 2]
        return Proposal("drill", [ProposedNode(lead.id, belief(lead), lead.reason) for lead in rivals])


class OfflineValidator:
    """Looks for the query's weightiest terms in the source, and in the names of what it calls."""

    def __init__(self, terms: Mapping[str, float]) -> None:
        self._terms = {term: terms[term] for term in heapq.nlargest(_KEY_TERMS, terms, key=terms.__getitem__)}

    def validate(self, session: Session, definitions: Sequence[Extract]) -> list[Verdict]:
        return [self._verdict(opening_of(definition)) for definition in definitions]

    def _verdict(self, definition: Extract) -> Verdict:
        covered = self._coverage(f"{definition.file.path} {definition.symbol.qualified} {definition.source}")
        called = (name for name in dict.fromkeys(_CALLED.findall(definition.source)) if name != definition.symbol.name)
        calls = {name: share for name in called if (share := self._coverage(name))}
        dependencies = tuple(heapq.nlargest(_MOST_DEPENDENCIES, calls, key=calls.__getitem__))
        critique = f"has {covered:.0%} of the query's key words, by weight"
        return Verdict(covered >= _ENOUGH_COVERED, _WORD_MATCH_CONFIDENCE, critique, dependencies)

    def _coverage(self, text: str) -> float:
        held = set(terms_of(text))
        return sum(weight for term, weight in self._terms.items() if term in held) / (sum(self._terms.values()) or 1)


class OfflineOrchestrator:
    def decide(self, session: Session, view: OrchestratorView) -> Decision:
        gather = [lead.id for lead in view.evaluated if lead.verdict and lead.verdict.valid]
        rejected = [lead for lead in view.evaluated if _is_dead(lead, view.beliefs)]
        blacklist = [lead.id for lead in rejected] + _spent_files(rejected, view.beliefs)
        best, belief = next(iter(view.beliefs.items()))
        if best.verdict and best.verdict.valid and belief >= SURE:
            return Decision("answer", f"{best.id} is a clear answer", gather, blacklist)
        if view.limit:
            return Decision("answer", view.limit, gather, blacklist)
        if rejected and rejected == view.evaluated and all(lead.path in blacklist for lead in rejected):
            return Decision("backtrack", "these files are a dead end", gather, blacklist)
        return Decision("continue", "other leads may be better", gather, blacklist)


def _is_dead(lead: Lead, beliefs: Mapping[Lead, float]) -> bool:
    return lead.verdict is not None and not lead.verdict.valid and beliefs[lead] < UNLIKELY


def _spent_files(rejected: Sequence[Lead], beliefs: Mapping[Lead, float]) -> list[str]:
    """Those in which nothing is left that is worth a look."""
    alive = {lead.path for lead, belief in beliefs.items() if belief >= NEGLIGIBLE and not _is_dead(lead, beliefs)}
    return sorted({lead.path for lead in rejected} - alive)
