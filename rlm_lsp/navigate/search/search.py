"""Monte Carlo tree search, in rounds: select leaves, expand, evaluate, back up, decide."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from rlm_lsp.navigate.search.leads import NEGLIGIBLE, Lead, Leads, Verdict
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.navigate.search.roles import (
    MOST_PROPOSED,
    Decision,
    ExplorerView,
    OrchestratorView,
    Proposal,
    Roles,
    Skeleton,
)
from rlm_lsp.navigate.search.session import Session, Visit
from rlm_lsp.navigate.search.tree import MAX_DEPTH, Node, SearchTree
from rlm_lsp.tools.drill.find import Extract

WIDTH = 4
"""How many leaves a round evaluates at once."""
CALLEE_SHARE = 0.1
"""A callee that the Validator points to is at least this much as likely as its caller, times the confidence."""
PROPOSAL_SHARE = 0.05
"""A symbol that the Explorer proposes is at least this likely, times its score."""
MOST_DEPENDENCIES = 3


@dataclass(frozen=True)
class Limits:
    validations: int
    deadline: float = math.inf
    """On the monotonic clock."""
    cancelled: threading.Event = field(default_factory=threading.Event)


class Round(NamedTuple):
    proposal: Proposal
    evaluated: list[Lead]
    decision: Decision


class Search:
    """One request's part of a session. Whatever a role names is checked here, so no role can invent a node."""

    def __init__(self, session: Session, leads: Leads, reader: Reader) -> None:
        self.session, self.leads, self._reader = session, leads, reader
        self.tree = SearchTree(leads)
        self.rounds: list[Round] = []
        self._mapped: list[str] = []
        self._tried: set[Lead] = set()
        self._replay()

    def run(self, roles: Roles, limits: Limits, report: Callable[[str, int, int], None] = lambda *_: None) -> None:
        limit = self._limit(limits, [])
        while not limit:
            report("Choosing what to read", len(self._tried), limits.validations)
            count = min(WIDTH, limits.validations - len(self._tried))
            candidates = self._candidates()
            leaves = self.tree.select(candidates, count)
            proposal = self._checked(roles.explorer.propose(self.session, self._explorer_view(candidates, leaves)))
            # The Explorer sees no source, so it can't end a search in which nothing has been read.
            if proposal.action == "answer" and self.session.visits:
                self.rounds.append(Round(proposal, [], Decision("answer", "nothing else is worth reading")))
                return
            leaves = self._expand(proposal, candidates, leaves)[:count]
            report(f"Reading {', '.join(_name(leaf) for leaf in leaves)}", len(self._tried), limits.validations)
            evaluated = self._evaluate(roles, leaves)
            limit = self._limit(limits, leaves)
            decision = roles.orchestrator.decide(self.session, OrchestratorView(evaluated, self.leads.beliefs(), limit))
            self._apply(decision)
            self.rounds.append(Round(proposal, evaluated, decision))
            if decision.action == "answer" or not any(map(self._is_open, self.leads)):
                return

    def _replay(self) -> None:
        """Brings the session's earlier verdicts into this tree, but for those on files that have changed."""
        for visit in list(self.session.visits.values()):
            definition = self._reader.definition(visit.lead)
            if definition and definition.file.digest == visit.digest:
                lead = self.leads.add(visit.lead.unranked())
                lead.suggest(visit.lead.suggested, visit.lead.reason)
                self._back_up(self.tree.reach(lead), lead, definition, visit.verdict)
            else:
                self.session.forget(visit.lead)

    def _is_open(self, lead: Lead) -> bool:
        return lead not in self._tried and not self.session.rules_out(lead)

    def _candidates(self) -> set[Lead]:
        """The open leads; after a backtrack, those in other files than the last round's, if there are any."""
        candidates = set(filter(self._is_open, self.leads))
        if self.rounds and self.rounds[-1].decision.action == "backtrack":
            left = {lead.path for lead in self.rounds[-1].evaluated}
            return {lead for lead in candidates if lead.path not in left} or candidates
        return candidates

    def _limit(self, limits: Limits, leaves: list[Node]) -> str:
        reached = {
            "cancelled": limits.cancelled.is_set(),
            "out of time": time.monotonic() >= limits.deadline,
            f"the depth limit ({MAX_DEPTH})": any(leaf.depth >= MAX_DEPTH for leaf in leaves),
            f"the budget of {limits.validations} validations": len(self._tried) >= limits.validations,
            "no branch is left": not any(map(self._is_open, self.leads)),
        }
        return next((limit for limit, is_reached in reached.items() if is_reached), "")

    def _explorer_view(self, candidates: set[Lead], leaves: list[Node]) -> ExplorerView:
        beliefs = self.leads.beliefs()
        by_path = defaultdict(list)
        for lead in filter(candidates.__contains__, beliefs):
            by_path[lead.path].append(lead)
        paths = dict.fromkeys([*self._mapped, *(leaf.lead.path for leaf in leaves if leaf.lead)])
        skeletons = [Skeleton(file, by_path.pop(path, [])) for path in paths if (file := self._reader.file(path))]
        return ExplorerView(skeletons, [leads[0] for leads in by_path.values()], beliefs)

    def _checked(self, proposal: Proposal) -> Proposal:
        """Without the nodes that don't exist, lie outside the scope, or are visited or blacklisted."""

        def is_allowed(node_id: str) -> bool:
            if "::" in node_id:
                lead = self._lead_named(node_id)
                return lead is not None and self._is_open(lead)
            if node_id.endswith("/"):
                return any(lead.path.startswith(node_id) and self._is_open(lead) for lead in self.leads)
            return self._reader.is_searched(node_id) and node_id not in self.session.blacklist

        return Proposal(proposal.action, [node for node in proposal.nodes if is_allowed(node.id)][:MOST_PROPOSED])

    def _lead_named(self, node_id: str) -> Lead | None:
        found = self.leads.get(node_id) or self._reader.lead(node_id)
        return found and (self.leads.get(found.id) or found)

    def _expand(self, proposal: Proposal, candidates: set[Lead], selected: list[Node]) -> list[Node]:
        """The leaves to evaluate: what the Explorer proposed, then what selection came to."""
        places = [node.id for node in proposal.nodes if "::" not in node.id]
        self._mapped = [place for place in places if not place.endswith("/")]
        if proposal.action == "pivot":
            prefixes = tuple(place if place.endswith("/") else f"{place}::" for place in places)
            within = {lead for lead in candidates if lead.id.startswith(prefixes)}
            selected = self.tree.select(within, len(selected)) or selected
        leaves = {}
        for node in proposal.nodes:
            if "::" in node.id and (found := self._lead_named(node.id)):
                lead = self.leads.add(found)
                lead.suggest(PROPOSAL_SHARE * node.score, node.reason)
                leaves[lead] = self.tree.reach(lead)
        return list((leaves | {leaf.lead: leaf for leaf in selected}).values())

    def _evaluate(self, roles: Roles, leaves: list[Node]) -> list[Lead]:
        places = {leaf.lead: leaf for leaf in leaves if leaf.lead}
        self._tried.update(places)
        definitions = {lead: found for lead in places if (found := self._reader.definition(lead))}
        verdicts = roles.validator.validate(self.session, list(definitions.values()))
        for (lead, definition), verdict in zip(definitions.items(), verdicts, strict=True):
            if verdict:
                self._back_up(places[lead], lead, definition, verdict)
        return [lead for lead in definitions if lead.verdict]

    def _back_up(self, leaf: Node, lead: Lead, definition: Extract, verdict: Verdict) -> None:
        lead.judge(verdict)
        self.session.visits[lead.id] = Visit(lead, verdict, definition.file.digest)
        self.session.depth = max(self.session.depth, leaf.depth)
        self.tree.back_up(leaf, max(verdict.value, 0))
        likelihood = CALLEE_SHARE * abs(verdict.value) * lead.prior
        # Resolving a call parses files, which is not worth it for a callee that would never be read.
        is_worth_following = leaf.depth < MAX_DEPTH and likelihood >= NEGLIGIBLE
        for name in verdict.dependencies[:MOST_DEPENDENCIES] if is_worth_following else ():
            if found := self._reader.callee(definition, name):
                callee = self.leads.add(found)
                callee.suggest(likelihood, f"called by {definition.symbol.name}")
                self.tree.link(leaf, callee)

    def _apply(self, decision: Decision) -> None:
        """Only what has been read can be gathered or blacklisted, and no file with a valid symbol is."""
        visits = self.session.visits
        valid = {node_id: visit for node_id, visit in visits.items() if visit.verdict.valid}
        self.session.context |= {it: valid[it].verdict.critique for it in decision.gather if it in valid}
        dead_files = {it.lead.path for it in visits.values()} - {it.lead.path for it in valid.values()}
        self.session.blacklist |= (dead_files | (visits.keys() - valid.keys())) & set(decision.blacklist)


def _name(leaf: Node) -> str:
    return leaf.id.partition("::")[2]
