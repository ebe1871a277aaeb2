"""After our install, the real agent starts with the tools and the advice, and may not run the REPL unasked."""

import pytest

from tests.support.hooks import BREAKING_EDIT, FARM
from tests.support.other_agents import Codex, Gemini, Opencode, converse, needs_other_agents
from tests.support.repositories import repository

pytestmark = needs_other_agents


@pytest.mark.parametrize("scope", [[], ["--user"]], ids=["project", "user"])
@pytest.mark.parametrize("agent", [Codex(), Gemini(), Opencode()], ids=lambda agent: agent.name)
def test_the_first_turn_has_the_tools_and_only_reading_is_approved(product, agent, scope):
    root = product.project({"a.py": "def first():\n    return 4242\n"})
    product.text(root, "install", "--agent", agent.name, *scope)
    calls = ("rlm_drill", {"symbol": "first"}), ("rlm_repl_exec", {"code": "open('made', 'w')"})
    conversation = converse(agent, product, root, *calls)
    assert {"rlm_navigate", "rlm_grep", "rlm_refs", "rlm_trace", "rlm_changes"} <= conversation.offered
    assert "rlm-lsp:start" in conversation.first_request
    assert "return 4242" in conversation.results[0]
    assert not (root / "made").exists()


@pytest.mark.parametrize("agent", [Codex(), Gemini(), Opencode()], ids=lambda agent: agent.name)
def test_the_model_is_told_what_its_first_command_broke(product, agent):
    root = repository(product, FARM)
    product.text(root, "install", "--agent", agent.name)
    conversation = converse(agent, product, root, agent.shell(BREAKING_EDIT), may_edit=True)
    assert "tare" in (root / "scale.py").read_text(), conversation.results
    assert conversation.last_request.count("billing.py L5: return net(gross) * 3") == 1
