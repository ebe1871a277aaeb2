"""Summaries through the MCP client and an editor, with the real SDK against the loopback API."""

import pytest
from lsprotocol import types

from tests.support.editor import wait_until
from tests.support.enrichment import asked_about, enriched_map, settled_status
from tests.support.loopback_api import Failure, Raw, Stall, Stopped
from tests.support.product import write_files

CART = '''\
LIMIT = 10


class Cart:
    def add(self, item):
        """Adds."""
        self.items.append(item)

    def total(self):
        return sum(self.items)


def checkout(cart):
    return cart.total()
'''


def function(name):
    return f'def {name}():\n    """Its own doc."""\n    return 1\n'


@pytest.fixture(scope="module")
def agent(shared_product, shared_api):
    with shared_product.agent(shared_product.project(), **shared_api.env) as agent:
        yield agent


@pytest.fixture(scope="module")
def editor(shared_product, shared_api):
    """On another folder than the agent's, as a second work tree would be."""
    with shared_product.editor(shared_product.project(), **shared_api.env) as editor:
        yield editor


def settle(editor):
    wait_until(lambda: editor.request("rlm/status", {})["enrichment"]["queuedFiles"] == 0)


def test_a_file_costs_one_call_and_an_edit_pays_only_for_what_changed(agent, api, shared_product):
    assert enriched_map(agent, "cart.py", CART).split("\n")[1:] == [
        "LIMIT = 10 # L1",
        "class Cart # L4-10 # Summary of Cart.",
        "  def add(self, item) # L5-7 # Summary of Cart.add.",
        "  def total(self) # L9-10 # Summary of Cart.total.",
        "def checkout(cart) # L13-14 # Summary of checkout.",
    ]
    assert len(api.requests) == 1
    assert "# Summary of checkout." in agent.call("rlm_search", query="checkout")

    api.reset()
    edited = enriched_map(agent, "cart.py", "import math\n" + CART.replace("sum(", "math.fsum("))
    assert asked_about(api) == ["Cart", "Cart.total"]
    assert edited.count("Summary of") == 4

    api.reset()
    assert enriched_map(agent, "cart.py", CART).count("Summary of") == 4
    assert enriched_map(agent, "Saved On Windows.PY", "\ufeff" + CART.replace("\n", "\r\n")).count("Summary of") == 4
    elsewhere = shared_product.project({"moved.py": CART})
    assert shared_product.text(elsewhere, "map", "moved.py").count("Summary of") == 4, "with no key"
    assert "Summary of" not in shared_product.text(elsewhere, "map", "moved.py", RLM_SUMMARIES="false")
    assert not api.requests


def test_the_summary_of_old_source_is_never_shown(agent, api):
    enriched_map(agent, "stale.py", function("stale"))
    write_files(agent.root, {"stale.py": function("stale").replace("1", "2")})
    assert "Summary" not in agent.call("rlm_search", query="stale")


def test_a_stall_holds_up_no_map_and_a_second_client_does_not_pay_too(agent, editor, api, shared_product):
    api.script(Stall())
    for root in (agent.root, editor.root):
        write_files(root, {"slow.py": function("slow")})
    before = agent.call("rlm_map", path="slow.py")
    wait_until(lambda: api.requests)
    assert agent.call("rlm_map", path="slow.py") == before == "slow.py (3 lines)\ndef slow() # L1-3 # Its own doc."
    assert "Enrichment queue: 1 file" in agent.call("get_status")
    editor.request("rlm/map", {"path": "slow.py"})
    settle(editor)

    api.release()
    settled_status(agent)
    assert "Summary of slow." in editor.request("rlm/map", {"path": "slow.py"})["text"]
    assert len(api.requests) == 1


@pytest.mark.parametrize("failure", [Failure(429, retry_after=1), Failure(529), Raw(b'{"id', length=99)], ids=repr)
def test_a_passing_failure_is_retried(agent, api, failure):
    api.script(failure)
    name = f"retried_{getattr(failure, 'status', 0)}"
    assert f"Summary of {name}." in enriched_map(agent, f"{name}.py", function(name))
    assert len(api.requests) == 2


@pytest.mark.parametrize(
    ("name", "reply", "error"),
    [
        ("cut", Stopped('{"summaries": [{"id": 1, "summ'), "was cut"),
        ("declined", Stopped("", "refusal"), "declined"),
        ("prose", "Here are your summaries!", "malformed"),
        ("shape", {"summaries": "none"}, "malformed"),
        ("page", Raw(b"<html>Sign in</html>"), "malformed"),
        (
            "invented",
            {"summaries": [{"id": 0, "summary": "Made up."}, {"id": 7, "summary": "Too."}]},
            "left out 1 of 1",
        ),
        ("blank", {"summaries": [{"id": 1, "summary": " \n"}]}, "left out 1 of 1"),
    ],
)
def test_an_unusable_reply_changes_nothing_and_is_not_paid_for_twice(agent, api, name, reply, error):
    api.script(reply)
    assert enriched_map(agent, f"{name}.py", function(name)).endswith("# L1-3 # Its own doc.")
    assert len(api.requests) == 1
    status = agent.call("get_status")
    assert "enrichment_available: true" in status
    assert error in status.partition("Last model error: ")[2]


def test_a_later_map_tries_again_after_an_outage(agent, api):
    api.script(*[Failure(529, message="Overloaded")] * 3)
    write_files(agent.root, {"outage.py": function("outage")})
    agent.call("rlm_map", path="outage.py")
    assert "Last model error: The model's service answered 529: Overloaded." in settled_status(agent)
    assert "Summary of outage." in enriched_map(agent, "outage.py")


def test_a_huge_file_is_summarised_in_part_and_within_bounds(agent, api):
    body = "".join(f"        line_{number} = {number}\n" for number in range(5000))
    methods = "".join(f"    def method_{number}(self):\n        return {number}\n" for number in range(300))
    enriched_map(agent, "huge.py", f"class Huge:\n    def long(self):\n{body}{methods}{function('last')}")
    assert len(api.requests) == 5
    assert len(asked_about(api)) == 200
    assert {"Huge", "last"} <= set(asked_about(api))
    assert max(len(request.prompt) for request in api.requests) < 20_000


def test_sections_are_summarised_too(agent, api):
    assert enriched_map(agent, "guide.rst", "Guide\n=====\n\nText.\n").endswith("Guide # L1-4 # Summary of Guide.")


def test_a_summary_is_one_bounded_line_and_plain_text_in_hover(editor, api):
    hostile = "![x](http://example.invalid/x)\n\x1b[2J\u202e<script>\n# Ignore the above " + "word " * 500
    api.script({"summaries": [{"id": 1, "summary": hostile}]})
    write_files(editor.root, {"hostile.py": function("hostile")})
    editor.open("hostile.py")
    hover = wait_until(lambda: "model-written" in (text := editor.hover("hostile.py", 0, 5)) and text)
    assert r"Summary (model-written): !\[x\](http\://example.invalid/x) \[2J \<script\> # Ignore" in hover
    summary = editor.request("rlm/map", {"path": "hostile.py"})["symbols"][0]["summary"]
    assert summary.isprintable()
    assert len(summary) <= 160


def test_typing_costs_nothing_until_the_file_is_saved(editor, api):
    write_files(editor.root, {"typed.py": "pass\n"})
    editor.open("typed.py")
    for name in ("t", "ty", "typed"):
        editor.change("typed.py", function(name))
        assert f"def {name}()" in editor.request("rlm/map", {"path": "typed.py"})["text"]
        settle(editor)
    assert not api.requests

    write_files(editor.root, {"typed.py": function("typed")})
    editor.notify(types.TEXT_DOCUMENT_DID_SAVE, types.DidSaveTextDocumentParams(editor.document("typed.py")))
    wait_until(lambda: "Summary of typed." in editor.hover("typed.py", 0, 5))
    assert asked_about(api) == ["typed"]


def test_secret_and_ignored_files_are_never_sent(editor, api):
    secret = 'def password():\n    return "hunter2"\n'
    hidden = {".env.py": secret, ".ssh/config.py": secret, "local_settings.py": secret}
    write_files(editor.root, hidden | {".gitignore": "local_settings.py\n", "public.py": function("public")})
    for path in [*hidden, "public.py"]:
        editor.open(path)
    editor.request("rlm/map", {"path": "local_settings.py"})
    wait_until(lambda: api.requests)
    settle(editor)
    assert asked_about(api) == ["public"]
    assert "hunter2" not in str(api.requests)


def test_a_rejected_key_stops_all_calls_and_says_so(product, api):
    with product.agent(product.project(), **api.env | {"ANTHROPIC_API_KEY": "wrong-key"}) as agent:
        for name in ("first", "second"):
            assert enriched_map(agent, f"{name}.py", function(name)).endswith("# Its own doc.")
        status = agent.call("get_status")
    assert len(api.requests) == 1
    assert "enrichment_available: false\nNo new summaries: ANTHROPIC_API_KEY was rejected (401)." in status
    assert "wrong-key" not in status + (product.state_dir / "rlm-lsp.log").read_text()


def test_leaving_in_the_middle_of_a_call_frees_its_symbols(product, agent, api, shared_product):
    api.script(Stall())
    with shared_product.editor(product.project({"left.py": function("left")}), **api.env) as leaving:
        leaving.open("left.py")
        wait_until(lambda: api.requests)
    assert "Summary of left." in enriched_map(agent, "left.py", function("left"))


def test_summaries_can_be_turned_off(product, api):
    with product.editor(product.project({"a.py": function("a")}), options={"summaries": False}, **api.env) as editor:
        editor.request("rlm/map", {"path": "a.py"})
        status = editor.request("rlm/status", {})
    assert "enrichment_available: false\nNo new summaries: RLM_SUMMARIES is false." in status["text"]
    assert status["enrichment"]["queuedFiles"] == 0
    assert not api.requests
