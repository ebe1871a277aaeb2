"""The three roles, played by a model. What it writes is untrusted: one bounded line, numbers kept in range."""

import dataclasses
from collections.abc import Mapping, Sequence

from rlm_lsp.llm.calls import one_line
from rlm_lsp.navigate.model_roles.briefs import SummariesOf, explorer_brief, orchestrator_brief, validator_brief
from rlm_lsp.navigate.model_roles.consultation import Consultation
from rlm_lsp.navigate.search.leads import Verdict
from rlm_lsp.navigate.search.offline_roles import OfflineExplorer, OfflineOrchestrator
from rlm_lsp.navigate.search.roles import Decision, ExplorerView, OrchestratorView, Proposal, ProposedNode, Roles
from rlm_lsp.navigate.search.session import Session
from rlm_lsp.tools.drill.find import Extract

_REMARK_CHARS = 120


@dataclasses.dataclass(frozen=True)
class Judgement:
    """The critique comes first, so that the verdict can follow from it."""

    critique: str
    valid: bool
    confidence: float
    dependencies: list[str]


def model_roles(summaries_of: SummariesOf, consultation: Consultation, terms: Mapping[str, float]) -> Roles:
    explorer = ModelExplorer(summaries_of, consultation)
    return Roles(explorer, ModelValidator(consultation, terms), ModelOrchestrator(consultation))


class ModelExplorer:
    def __init__(self, summaries_of: SummariesOf, consultation: Consultation) -> None:
        self._summaries_of, self._consultation = summaries_of, consultation

    def propose(self, session: Session, view: ExplorerView) -> Proposal:
        (reply,) = self._consultation.ask("explorer", [explorer_brief(self._summaries_of, session, view)], Proposal)
        if reply is None:
            return OfflineExplorer().propose(session, view)
        nodes = [ProposedNode(it.id.strip(), _fraction(it.score), _remark(it.reason)) for it in reply.nodes]
        return Proposal(reply.action, nodes)


class ModelValidator:
    def __init__(self, consultation: Consultation, terms: Mapping[str, float]) -> None:
        self._consultation, self._terms = consultation, terms

    def validate(self, session: Session, definitions: Sequence[Extract]) -> list[Verdict | None]:
        briefs = [validator_brief(session, definition, self._terms) for definition in definitions]
        return [
            Verdict(it.valid, _fraction(it.confidence), _remark(it.critique), tuple(it.dependencies)) if it else None
            for it in self._consultation.ask("validator", briefs, Judgement)
        ]


class ModelOrchestrator:
    """Spends no call where the offline rules already say to answer."""

    def __init__(self, consultation: Consultation) -> None:
        self._consultation = consultation

    def decide(self, session: Session, view: OrchestratorView) -> Decision:
        by_rule = OfflineOrchestrator().decide(session, view)
        if self._consultation.is_over or not view.evaluated:
            return dataclasses.replace(by_rule, action="answer", reason="the model stopped answering")
        if by_rule.action == "answer":
            return by_rule
        (reply,) = self._consultation.ask("orchestrator", [orchestrator_brief(session, view)], Decision)
        return dataclasses.replace(reply, reason=_remark(reply.reason)) if reply else by_rule


def _fraction(number: float) -> float:
    return min(number, 1.0) if number > 0 else 0.0


def _remark(text: str) -> str:
    return one_line(text, _REMARK_CHARS)
