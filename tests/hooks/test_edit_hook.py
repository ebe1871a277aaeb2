import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hooks import BREAKING_EDIT, FARM, RLM_HOOK, metrics, run_hook
from tests.support.product import write_files
from tests.support.repositories import commit, repository

WITH_TARE = {"scale.py": FARM["scale.py"].replace("(gross)", "(gross, tare)")}


def told(product, root, name="PostToolUse", session="one", command=BREAKING_EDIT, **env):
    event = {"hook_event_name": name, "session_id": session, "tool_name": "Bash", "tool_input": {"command": command}}
    output = run_hook(product, root, "edit", event, **env)
    assert output == {} or (output.keys(), output["hookEventName"]) == ({"hookEventName", "additionalContext"}, name)
    return output.get("additionalContext", "")


@pytest.fixture
def root(product):
    root = repository(product, FARM)
    assert told(product, root, "SessionStart") == ""
    return root


def test_it_is_said_once_though_tools_run_together_or_the_edit_is_committed(product, root):
    commit(product, root, WITH_TARE)
    with ThreadPoolExecutor() as threads:
        answers = list(threads.map(lambda _: told(product, root, "PostToolUseFailure"), range(2)))
    assert sorted(answers) == [
        "",
        "rlm-lsp: net is now def net(gross, tare), which breaks 1 line:\n  billing.py L5: return net(gross) * 3",
    ]
    runs = len(metrics(product))
    assert told(product, root) == ""
    assert len(metrics(product)) == runs, "With nothing written, it ends before it loads anything."


@pytest.mark.parametrize("first_event", ["SessionStart", "PostToolUse"])
def test_what_was_broken_before_the_conversation_is_not_said(product, first_event):
    root = repository(product, FARM | {"torn.py": "x = 1\n"})
    write_files(root, WITH_TARE | {"torn.py": "def (:\n"})
    assert told(product, root, first_event) == ""
    write_files(root, {"scale.py": WITH_TARE["scale.py"].replace("- 1", "- 2"), "torn.py": "def ((:\n"})
    assert told(product, root) == ""


def test_a_file_that_fails_to_parse_is_named_once_and_compared_when_mended(product, root):
    write_files(root, {"scale.py": "def net(gross, tare:\n"})
    assert told(product, root).startswith("rlm-lsp: scale.py no longer parses (")
    write_files(root, {"scale.py": "def net(gross, tare: int\n"})
    assert told(product, root) == ""
    write_files(root, WITH_TARE)
    assert "billing.py L5" in told(product, root)


def test_a_file_that_the_conversation_made_and_a_folder_with_no_git(product):
    root = product.project(FARM)
    told(product, root, "SessionStart")
    write_files(root, {"yard/gate.py": "def swing(): ...\n", "visit.py": "from yard.gate import swing\n"})
    assert told(product, root) == ""
    (root / "yard/gate.py").unlink()
    write_files(root, WITH_TARE)
    assert told(product, root, command="grep -n 'a>b' scale.py | head") == ""
    text = told(product, root)
    assert "yard/gate.py is deleted, which breaks 1 line:\n  visit.py L1" in text and "billing.py L5" in text


def test_it_obeys_deny_rules_masks_secrets_and_stays_short(product):
    rules = json.dumps({"permissions": {"deny": ["Read(./vault/**)"]}})
    caller = 'from scale import net\nnet(1); password = "plum-tree-4711"\n' + "net(2)\n" * 50
    vault = {"vault/use.py": "from scale import net\nnet(1)\n", "vault/lock.py": "def turn(): ...\n"}
    files = {".claude/settings.json": rules, "a.py": caller, "door.py": "from vault.lock import turn\n"}
    root = repository(product, FARM | vault | files)
    told(product, root, "SessionStart")
    write_files(root, WITH_TARE | {"vault/lock.py": "def twist(): ...\n"})
    text = told(product, root)
    assert "a.py L2: net(1); password" in text and "and 42 more in 2 files" in text
    assert not any(word in text for word in ("plum-tree", "vault", "twist")) and len(text) < 700


def test_cursor_is_answered_in_its_own_form(product):
    root = repository(product, FARM)

    def run(name):
        event = {"hook_event_name": name, "conversation_id": "../c", "workspace_roots": [str(root)]}
        return subprocess.check_output([RLM_HOOK, "edit"], input=json.dumps(event), text=True, env=product.env)

    assert run("sessionStart") == ""
    write_files(root, WITH_TARE)
    assert "billing.py L5" in json.loads(run("postToolUse"))["additional_context"]
