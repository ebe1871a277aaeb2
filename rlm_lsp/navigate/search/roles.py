"""The three roles in a search: Explorer (policy), Validator (value) and Orchestrator (control)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from rlm_lsp.navigate.search.leads import Lead, Verdict
from rlm_lsp.navigate.search.session import Session
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.workspace.source_file import SourceFile

MOST_PROPOSED = 3


class Skeleton(NamedTuple):
    file: SourceFile
    leads: Sequence[Lead]
    """Those of its leads that are still open, best first."""


@dataclass(frozen=True)
class ExplorerView:
    """What the Explorer sees."""

    skeletons: Sequence[Skeleton]
    """The files that selection has come to, and those that the Explorer asked to map."""
    elsewhere: Sequence[Lead]
    """The best open lead in each of the other files, best first."""
    beliefs: Mapping[Lead, float]


@dataclass(frozen=True)
class ProposedNode:
    id: str
    score: float
    """From 0 to 1."""
    reason: str


@dataclass(frozen=True)
class Proposal:
    action: Literal["drill", "map", "pivot", "answer"]
    """Evaluate these symbols; show these files next; search only these files or folders; nothing is left to try."""
    nodes: Sequence[ProposedNode] = ()


@dataclass(frozen=True)
class OrchestratorView:
    """What the Orchestrator sees."""

    evaluated: Sequence[Lead]
    """In the round that has just ended."""
    beliefs: Mapping[Lead, float]
    """Best first."""
    limit: str
    """The limit that has been reached, or "". The search then ends whatever is decided."""


@dataclass(frozen=True)
class Decision:
    action: Literal["continue", "backtrack", "answer"]
    """After "backtrack", the next round stays out of this round's files."""
    reason: str
    gather: Sequence[str] = ()
    blacklist: Sequence[str] = ()


class Explorer(Protocol):
    def propose(self, session: Session, view: ExplorerView) -> Proposal: ...


class Validator(Protocol):
    def validate(self, session: Session, definitions: Sequence[Extract]) -> Sequence[Verdict | None]:
        """A verdict on each, or None where there is none to be had."""


class Orchestrator(Protocol):
    def decide(self, session: Session, view: OrchestratorView) -> Decision: ...


class Roles(NamedTuple):
    explorer: Explorer
    validator: Validator
    orchestrator: Orchestrator
