"""The tree search, on a ranking written out by hand and with roles that follow a script."""

import os
import threading

import pytest

from rlm_lsp.analysis.program import Program
from rlm_lsp.base.settings import load_settings
from rlm_lsp.navigate.search.leads import Leads, Verdict
from rlm_lsp.navigate.search.offline_roles import offline_roles
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.navigate.search.roles import Decision, Proposal, ProposedNode
from rlm_lsp.navigate.search.search import Limits, Search
from rlm_lsp.navigate.search.session import Session
from rlm_lsp.navigate.search.tree import SearchTree
from rlm_lsp.navigate.sessions import IDLE_MINUTES, MOST_SESSIONS, Sessions
from rlm_lsp.protocol import RlmError
from rlm_lsp.ranking import RankedFile, RankedUnit, Ranking
from rlm_lsp.workspace.workspace import Workspace
from tests.support.shop import BEST, CARRIERS, SHOP

SHIPS = [f"shop/carriers/{name}.py::ship_parcel_by_{name}" for name in CARRIERS]
TRACKS = [ship.replace("::ship", "::track") for ship in SHIPS]
SPREAD = {ship: (20 - place) / 174 for place, ship in enumerate(SHIPS)}
REJECTED = Verdict(False, 0.8, "no")


class Script:
    """All three roles. With no proposals or decisions left, it leaves the choice to selection and goes on."""

    def __init__(self, verdicts=(), proposals=(), decisions=()):
        self.verdicts, self.proposals, self.decisions = dict(verdicts), list(proposals), list(decisions)
        self.read, self.outlooks = [], []

    def propose(self, session, view):
        self.outlooks.append(view)
        action, *nodes = self.proposals.pop(0) if self.proposals else ["drill"]
        return Proposal(action, [ProposedNode(node, 1, "a hunch") for node in nodes])

    def validate(self, session, definitions):
        read = [f"{it.file.path}::{it.symbol.qualified}" for it in definitions]
        self.read += read
        return [self.verdicts.get(node, REJECTED) for node in read]

    def decide(self, session, view):
        return self.decisions.pop(0) if self.decisions else Decision("continue", view.limit)


@pytest.fixture(scope="module")
def workspace(shared_product):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", shared_product.env)
        settings = load_settings()
    with Workspace(shared_product.project(SHOP), settings) as workspace:
        yield workspace


@pytest.fixture
def start(workspace):
    def start(priors, scope=""):
        units, files = [], {}
        for node, prior in priors.items():
            path, _, name = node.partition("::")
            symbol = next(it for it in workspace.read(path).outline.symbols if it.qualified == name)
            units.append(RankedUnit(path, symbol, symbol.start_line, symbol.end_line, prior, "ranked", {}))
            files[path] = files.get(path, 0) + prior
        ranking = Ranking(tuple(RankedFile(path, p, "", {}) for path, p in files.items()), tuple(units), 1)
        return Search(
            Session("s"), Leads(ranking), Reader(workspace.read, Program(workspace, workspace.catalog()), scope)
        )

    return start


def run(search, script, validations, **limits):
    roles = offline_roles({})._replace(explorer=script, validator=script, orchestrator=script)
    search.run(roles, Limits(validations, **limits))
    return [lead.id for lead in search.leads.beliefs()]


def test_verdicts_reorder_symbols_and_files(start):
    search = start(SPREAD)
    assert run(search, Script({SHIPS[5]: Verdict(True, 0.8, "yes")}), 8)[0] == SHIPS[5]
    assert search.leads.files()[0].path == "shop/carriers/horse.py"
    assert search.tree.root.visits == len(search.session.visits) == 8


def test_one_verdict_does_not_bury_a_clear_favourite(start):
    assert run(start({SHIPS[0]: 0.99, SHIPS[1]: 0.01}), Script({SHIPS[0]: Verdict(False, 1, "no")}), 1)[0] == SHIPS[0]


@pytest.mark.parametrize(("reward", "chosen"), [(0.0, SHIPS[1]), (0.9, TRACKS[0])])
def test_selection_returns_to_a_file_only_if_it_paid(start, reward, chosen):
    first, *others = start({SHIPS[0]: 0.5, TRACKS[0]: 0.3, SHIPS[1]: 0.2}).leads
    tree = SearchTree([first, *others])
    tree.back_up(tree.reach(first), reward)
    assert [node.id for node in tree.select(others, 1)] == [chosen]


def test_calls_are_followed_beyond_the_ranking_as_far_as_the_depth_limit(start):
    chain = [BEST, *(f"shop/crypto/rounds.py::{name}" for name in ("stretch", "mix", "spin"))]
    callees = ["stretch", "self.mix()", "spin", "twist"]
    verdicts = {node: Verdict(True, 0.8, "", ("sha256", "Cart", it)) for node, it in zip(chain, callees, strict=True)}
    search, script = start({BEST: 1}), Script(verdicts)
    assert set(run(search, script, 12)) == set(chain[:3])
    assert script.read == chain[:3]
    assert search.session.depth == 5
    assert search.rounds[-1].decision.reason == "the depth limit (5)"


def test_nothing_is_read_twice_and_the_search_ends_with_its_branches(start):
    search, script = start(SPREAD), Script(proposals=[["drill", SHIPS[0], SHIPS[0]]] * 9)
    run(search, script, 99)
    assert sorted(script.read) == SHIPS
    assert not search.rounds[1].proposal.nodes
    assert search.rounds[-1].decision.reason == "no branch is left"


@pytest.mark.parametrize(
    "node",
    [
        "shop/carriers/air.py::invented",
        "shop/carriers/none.py",
        "none/",
        "",
        ".env",
        "../x.py::f",
        BEST,
        "shop/cart.py",
    ],
)
def test_a_proposal_must_be_real_and_within_the_scope(start, node):
    search = start(SPREAD, scope="shop/carriers")
    run(search, Script(proposals=[["drill", node, TRACKS[3]]]), 4)
    assert [it.id for it in search.rounds[0].proposal.nodes] == [TRACKS[3]]
    assert TRACKS[3] in search.session.visits


def test_map_shows_a_file_next_round(start):
    script = Script(proposals=[["map", "shop/cart.py"]])
    run(start(SPREAD), script, 8)
    assert ["shop/cart.py" in [it.file.path for it in seen.skeletons] for seen in script.outlooks] == [False, True]


def test_pivot_moves_the_round(start):
    script = Script(proposals=[["pivot", "shop/auth/"]])
    run(start(SPREAD | {BEST: 0.0001}), script, 1)
    assert script.read == [BEST]


def test_the_explorer_can_end_a_search_only_once_something_is_read(start):
    script = Script(proposals=[["answer"], ["answer"]])
    run(start(SPREAD), script, 12)
    assert script.read == SHIPS[:4]


@pytest.mark.parametrize(
    "decision", [Decision("backtrack", ""), Decision("continue", "", blacklist=[it.split("::")[0] for it in SHIPS])]
)
def test_backtracking_and_blacklisting_leave_a_file(start, decision):
    script = Script(decisions=[decision])
    run(start(SPREAD | dict.fromkeys(TRACKS[:4], 0.0925)), script, 8)
    assert script.read == SHIPS[:8]


def test_only_what_was_read_is_gathered_or_blacklisted(start):
    everything = [*SHIPS, "shop/carriers/air.py", "invented"]
    search = start(SPREAD)
    run(search, Script({SHIPS[0]: Verdict(True, 1, "yes")}, [], [Decision("answer", "", everything, everything)]), 12)
    assert search.session.context == {SHIPS[0]: "yes"}
    assert search.session.blacklist == set(SHIPS[1:4])


def test_the_offline_orchestrator_stops_at_a_clear_answer(start):
    search = start({BEST: 0.95} | {ship: prior / 20 for ship, prior in SPREAD.items()})
    search.run(offline_roles({"password": 1, "salt": 1}), Limits(12))
    assert [it.decision.action for it in search.rounds] == ["answer"]
    assert list(search.session.context) == [BEST]
    assert SHIPS[0] in search.session.blacklist


def test_cancelling_or_a_deadline_stops_the_search(start):
    cancelled = threading.Event()
    search = start(SPREAD)
    search.run(offline_roles({"parcel": 1}), Limits(12, cancelled=cancelled), lambda *_: cancelled.set())
    assert [it.decision.reason for it in search.rounds] == ["cancelled"]
    late = Script()
    run(start(SPREAD), late, 12, deadline=0)
    assert not late.read


def test_sessions_expire_when_idle_or_crowded_out():
    minutes = 0
    sessions = Sessions(clock=lambda: minutes * 60)
    idle, used = sessions.start("a", ""), sessions.start("b", "")
    minutes += IDLE_MINUTES - 1
    sessions.resume(used.id)
    minutes += 2
    assert sessions.resume(used.id) is used
    with pytest.raises(RlmError, match="No session"):
        sessions.resume(idle.id)
    for number in range(MOST_SESSIONS):
        sessions.start(str(number), "")
    with pytest.raises(RlmError, match="No session"):
        sessions.resume(used.id)
