"""The real Claude Code, driven by a scripted model. The assertions are on what the model was sent."""

import json
import os
from pathlib import Path

import pytest

from mcp_facade.tools import INSTRUCTIONS
from rlm_lsp.workspace.access.secrets import is_secret
from tests.support.claude_code import ClaudeCode, Transcript, needs_claude_code, script, text_of, tool_results, use
from tests.support.hooks import BREAKING_EDIT, FARM, LARGE_CODE, QUESTION, SHOP, indexed, log, metrics
from tests.support.repositories import repository

pytestmark = needs_claude_code

REPOSITORY = Path(__file__).parents[2]
FILES = SHOP | {"steps.py": LARGE_CODE}
PLUGIN_TOOLS = "mcp__plugin_rlm-lsp_rlm-lsp__"
INSTALLED_TOOLS = "mcp__rlm-lsp__"
# Claude Code otherwise starts without a server that takes a busy machine a few seconds to load.
WAIT_FOR_SERVERS = {"MCP_CONNECTION_NONBLOCKING": "0", "MCP_CONNECT_TIMEOUT_MS": "60000"}


@pytest.fixture
def claude(product):
    return ClaudeCode(product)


def set_up(product, claude, root, way):
    """Returns the tools' prefix, and Claude Code's options and variables."""
    claude.trust(root)
    if way == "plugin":
        claude.command(root, "plugin", "marketplace", "add", REPOSITORY)
        claude.command(root, "plugin", "install", "rlm-lsp@rlm-lsp")
        tools = [PLUGIN_TOOLS + name for name in ("rlm_navigate", "rlm_map", "rlm_drill", "rlm_chunk")]
        return PLUGIN_TOOLS, ["--allowedTools", ",".join(tools)], WAIT_FOR_SERVERS
    product.text(root, "install", *["--user"] * (way == "user"), PATH=os.defpath)
    return INSTALLED_TOOLS, [], WAIT_FOR_SERVERS | {"PATH": os.defpath}


@pytest.mark.parametrize("way", ["project", "user", "plugin"])
def test_a_whole_conversation(product, claude, way):
    root, outside = indexed(product, FILES), product.project({"other.py": LARGE_CODE}) / "other.py"
    prefix, options, env = set_up(product, claude, root, way)
    navigate = use(f"{prefix}rlm_navigate", query=QUESTION)
    first_map, next_map = (use(f"{prefix}rlm_map", path="shop/cart.py") for _ in range(2))
    drill = use(f"{prefix}rlm_drill", symbol="apply_discount")
    read, read_outside = use("Read", file_path=str(root / "steps.py")), use("Read", file_path=str(outside))
    repl = use(f"{prefix}rlm_repl_exec", code="open('made', 'w')")
    skill = use("Skill", skill=("rlm-lsp:" if way == "plugin" else "") + "rlm-navigation")

    def edit(request):
        source = text_of(tool_results(request)[drill["id"]]).partition("\n")[2].partition("\n\n")[0]
        added = "\n\n    def clear(self):\n        self.lines = []"
        return use("Edit", file_path=str(root / "shop/cart.py"), old_string=source, new_string=source + added)

    model = script([navigate, first_map, drill], edit, next_map, [read, read_outside, repl], skill)
    transcript = claude.converse(root, QUESTION, model, "--permission-mode", "acceptEdits", *options, **env)

    opening, everything = text_of(transcript.requests[0]), text_of(transcript.requests[-1])
    assert "<rlm_preresearch>" in opening and "Cart.apply_discount L8-12" in opening
    assert 'raise ValueError("expired coupon")' in transcript.result(navigate)
    assert "def apply_discount(self, coupon) # L8-12" in transcript.result(first_map)
    assert "def clear(self) # L14-15" in transcript.result(next_map)
    assert 'rlm_map(path="steps.py")' in everything and "step_499" in transcript.result(read)
    assert "outside the workspace" in everything
    assert transcript.refused == {read_outside["id"], repl["id"]}
    assert "step_" not in transcript.result(read_outside) and not (root / "made").exists()
    assert "chunk, delegate, synthesise" in everything and INSTRUCTIONS in everything
    report = product.data(root, "status", **env)["claudeCode"]
    assert (report["scopes"], report["problems"]) == ([way], [])


@pytest.mark.parametrize("way", ["project", "plugin"])
def test_the_sub_agents_run_on_haiku_with_tools_that_only_read(product, claude, way):
    root = indexed(product, FILES)
    prefix, options, env = set_up(product, claude, root, way)
    agents = [("rlm-lsp:" if way == "plugin" else "") + name for name in ("rlm-subcall", "rlm-enricher")]
    chunk, drill = use(f"{prefix}rlm_chunk", path="steps.py", chunk=1), use(f"{prefix}rlm_drill", symbol="reserve")
    start = [use("Agent", subagent_type=it, description="Look", prompt="Go.", run_in_background=False) for it in agents]

    def model(request):
        turn = (chunk if "too large" in text_of(request["system"]) else drill) if is_haiku(request) else start
        return script(turn)(request)

    transcript = claude.converse(root, "ok", model, *options, **env)
    assert "def step_50(" in transcript.result(chunk) and "item.available" in transcript.result(drill)
    offered = {name.removeprefix(prefix) for name in tools_offered(filter(is_haiku, transcript.requests))}
    assert offered == {"Read", "rlm_chunk", "rlm_inspect_context", "rlm_drill", "rlm_map"}


def committed(product):
    root = product.project(SHOP)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        product.git(root, *arguments)
    return root


@pytest.mark.parametrize("way", ["project", "plugin"])
def test_the_tools_follow_the_agent_into_a_work_tree_and_out(product, claude, way):
    root = committed(product)
    prefix, options, env = set_up(product, claude, root, way)
    file = str(root / ".claude/worktrees/fix/shop/stock.py")
    inside, outside = (use(f"{prefix}rlm_drill", symbol="reserve") for _ in range(2))
    by_path = use(f"{prefix}rlm_drill", path=file, symbol="reserve")
    repl = use(f"{prefix}rlm_repl_exec", code="open('made', 'w')")
    model = script(
        use("ToolSearch", query="select:EnterWorktree,ExitWorktree"),
        use("EnterWorktree", name="fix"),
        use("Edit", file_path=file, old_string="item.available", new_string="item.on_hand"),
        [inside, repl],
        use("ExitWorktree", action="keep"),
        [outside, by_path],
    )
    transcript = claude.converse(root, "ok", model, "--permission-mode", "acceptEdits", *options, **env)
    assert "item.on_hand" in transcript.result(inside) and "item.on_hand" in transcript.result(by_path)
    assert "item.available" in transcript.result(outside)
    assert transcript.refused == {repl["id"]}


def test_a_sub_agent_is_answered_from_its_own_work_tree(product, claude):
    root = committed(product)
    prefix, _, env = set_up(product, claude, root, "project")
    (root / "shop/stock.py").write_text("def reserve(item):\n    return item.not_committed\n")
    theirs, ours = (use(f"{prefix}rlm_drill", symbol="reserve") for _ in range(2))
    start = use("Agent", description="Look", prompt="Go.", model="haiku", isolation="worktree", run_in_background=False)
    transcript = claude.converse(
        root, "ok", lambda it: (script(theirs) if is_haiku(it) else script(start, ours))(it), **env
    )
    assert "item.available" in transcript.result(theirs)
    assert "item.not_committed" in transcript.result(ours)


def test_shorten_sends_the_outline_only_after_a_read_that_was_allowed(product, claude):
    root, outside = indexed(product, FILES), product.project({"other.py": LARGE_CODE.replace("step_", "far_")})
    _, _, env = set_up(product, claude, root, "project")
    read, read_outside = use("Read", file_path=str(root / "steps.py")), use("Read", file_path=str(outside / "other.py"))
    transcript = claude.converse(root, "ok", script([read, read_outside]), RLM_READ_MODE="shorten", **env)
    everything = text_of(transcript.requests[-1])
    assert "def step_10(" in everything and "def step_11(" not in everything
    assert "step_100 # L501-503" in everything
    assert transcript.refused == {read_outside["id"]} and "far_1" not in everything


def test_a_resumed_conversation_gets_no_second_copy_of_a_block(product, claude):
    root = indexed(product)
    set_up(product, claude, root, "project")
    claude.converse(root, QUESTION, script(), "--strict-mcp-config")
    transcript = claude.converse(root, f"Once more: {QUESTION}", script(), "--strict-mcp-config", "--continue")
    assert text_of(transcript.requests[-1]["messages"]).count("</rlm_preresearch>") == 1
    assert [row["outcome"] for row in metrics(product) if row["hook"] == "prompt"] == ["injected", "repeated"]


def test_the_language_server_loads_when_asked_for(product, claude):
    root = indexed(product)
    claude.trust(root)
    product.text(root, "install", "--lsp", "python")
    symbols = use("LSP", operation="documentSymbol", filePath="shop/cart.py", line=1, character=1)
    transcript = claude.converse(root, "ok", script(use("ToolSearch", query="select:LSP"), symbols))
    assert "apply_discount (Method)" in transcript.result(symbols)


def test_the_manifests_are_valid(product, claude):
    for folder in (REPOSITORY, REPOSITORY / "hooks"):
        assert "passed" in claude.command(product.home, "plugin", "validate", "--strict", folder)


def test_agentic_research_can_neither_write_nor_recurse(product, claude):
    secrets = [".env.local", "deploy/id_rsa", "tls/server.key", "secrets.yaml", "credentials.json", ".kube/config"]
    assert all(map(is_secret, secrets))
    # However much the project allows the main agent, the child gets none of it.
    permissions = {"allow": ["Bash", "Edit", "Write"], "deny": ["Read(private/**)"], "defaultMode": "acceptEdits"}
    settings = {".claude/settings.json": json.dumps({"permissions": permissions})}
    secrets.append("local_settings.py")
    root = indexed(product, FILES | settings | dict.fromkeys([*secrets, "private/a.py"], "PASSWORD = 'hunter2'"))
    outside = product.project({"a.py": "hunter2"})
    _, _, env = set_up(product, claude, root, "project")
    read, grep = use("Read", file_path=str(root / "steps.py")), use("Grep", pattern="hunter", output_mode="content")
    forbidden = [
        use("Write", file_path=str(root / "made"), content=""),
        use("Bash", command="touch made"),
        use("Agent", description="Recurse", prompt=QUESTION),
        use(f"{INSTALLED_TOOLS}rlm_repl_exec", code="open('made', 'w')"),
        *(use("Read", file_path=str(root / file)) for file in [*secrets, "private/a.py", outside / "a.py"]),
    ]
    cited = [{"path": str(root / "shop/cart.py"), "symbol": "Cart.apply_discount", "why": "found by exploring"}]
    empty = dict.fromkeys(("intent", "summary", "suggested_approach"), "")
    answer = use("StructuredOutput", relevant=cited, existing_patterns=[], tasks=[], warnings=[], **empty)
    child = script([read, grep, *forbidden], answer)

    modes = {"RLM_AGENTIC_MODE": "true", "RLM_DAILY_MODEL_CALLS": "50", "RLM_TIMEOUT": "100000"}
    transcript = claude.converse(root, QUESTION, lambda it: (child if is_haiku(it) else script())(it), **modes, **env)

    explored = Transcript(list(filter(is_haiku, transcript.requests)), [])
    assert "Cart.apply_discount L8-12 # found by exploring" in text_of(transcript.requests[-1]), log(product)
    assert tools_offered(explored.requests) == {"Read", "Glob", "Grep", "StructuredOutput"}
    assert "step_499" in explored.result(read) and all(map(explored.failed, forbidden))
    assert not (root / "made").exists() and "hunter2" not in text_of(transcript.requests)
    assert len(explored.requests) == 2
    assert "Model calls today: 2 of 500, 2,200 tokens" in product.text(root, "status")
    assert [row["mode"] for row in metrics(product) if row["hook"] == "prompt"] == ["agentic"]


def is_haiku(request):
    return "haiku" in request["model"]


def tools_offered(requests):
    return {tool["name"] for request in requests for tool in request["tools"]} - {"DeferredToolPlaceholder"}


@pytest.mark.parametrize("way", ["project", "plugin"])
def test_the_edit_hook_speaks_after_a_first_command_that_fails_and_after_an_edit(product, claude, way):
    root = repository(product, FARM)
    _, _, env = set_up(product, claude, root, way)
    shell = use("Bash", command=f"{BREAKING_EDIT} && false")
    read = use("Read", file_path=str(root / "scale.py"))
    edit = use("Edit", file_path=str(root / "scale.py"), old_string="def net", new_string="def lean")
    options = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash")
    transcript = claude.converse(root, "Go on.", script(shell, read, edit), *options, **env)
    assert transcript.failed(shell) and "billing.py L5: return net(gross) * 3" in text_of(transcript.requests[1])
    everything = text_of(transcript.requests[-1])
    assert everything.count("net is now def net(gross, tare)") == 1 and "net was renamed to lean" in everything
