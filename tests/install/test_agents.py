"""`--agent`, through the command line."""

import json
import subprocess
import time
import tomllib

import pytest

from tests.support.product import RLM_LSP, write_files

OTHERS = ["codex", "gemini", "opencode", "cursor", "copilot"]
THEIRS = {
    ".codex/config.toml": '# mine\n[mcp_servers.theirs]\ncommand = "theirs"\nenv = { TOKEN = "hunter2" }\n',
    ".gemini/settings.json": '{"mcpServers": {"theirs": {"command": "theirs"}}, "tools": {"allowed": ["ls"]}}\n',
    "opencode.jsonc": '{\n  // mine\n  "mcp": {"theirs": {}},\n  "permission": {"bash": "ask",},\n}\n',
    ".cursor/mcp.json": '{"mcpServers": {"theirs": {"command": "theirs"}}}',
    ".vscode/mcp.json": '{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"theirs": {}\r\n\t}\r\n}\r\n',
    "AGENTS.md": "# Rules\n\nBe kind.\n",
}


def files(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def other_agents(product, root):
    return {it.pop("agent"): it for it in product.data(root, "status")["otherAgents"]}


def test_each_gets_the_server_and_one_block_of_advice_and_uninstall_gives_back_every_byte(product):
    root = product.project(THEIRS)
    before = files(root)
    shown = product.text(root, "install", "--dry-run", "--agent", *OTHERS)
    assert shown.count("Would update AGENTS.md") == 1 and "hunter2" not in shown
    assert files(root) == before

    product.text(root, "install", "--agent", *OTHERS)
    installed = files(root)
    hook_files = (".codex/hooks.json", ".cursor/hooks.json", ".opencode/plugins/rlm-lsp.js")
    assert installed.keys() - before.keys() == {"GEMINI.md", *hook_files}
    assert all((b"rlm-hook" if name in hook_files else b"rlm-lsp") in data for name, data in installed.items())
    assert installed["AGENTS.md"].count(b"rlm-lsp:start") == 1
    assert json.loads(installed[".cursor/mcp.json"])["mcpServers"]["rlm-lsp"]["args"][1] == "--root"
    assert "up to date" in product.text(root, "update")
    assert other_agents(product, root) == {agent: {"scopes": ["project"], "problems": []} for agent in OTHERS}

    product.text(root, "uninstall", "--agent", "codex", "--agent", "gemini")
    assert files(root)["AGENTS.md"] == installed["AGENTS.md"]
    assert list(other_agents(product, root)) == ["opencode", "cursor", "copilot"]
    product.text(root, "uninstall")
    assert files(root) == before


@pytest.mark.parametrize("scope", [[], ["--user"]], ids=["project", "user"])
def test_uninstall_leaves_no_file_where_there_was_none(product, scope):
    root = product.project()
    product.text(root, "install", *scope, "--agent", *OTHERS, "claude")
    assert bool(files(root)) != bool(scope) and bool(files(product.home)) == bool(scope)
    product.text(root, "uninstall", *scope)
    assert not files(product.home) and not list(root.iterdir())


def test_a_file_that_cannot_be_parsed_is_named_and_holds_up_only_its_agent(product):
    broken = {".codex/config.toml": b"model = \n", "GEMINI.md": b"<!-- rlm-lsp:start -->\nMine now.\n"}
    root = product.project(broken)
    done = product.run(root, "install", "--agent", "codex", "gemini", "cursor")
    assert done.returncode == 1
    assert "config.toml: it is not valid TOML" in done.stderr and "GEMINI.md: its rlm-lsp:start" in done.stderr
    assert files(root).keys() - broken.keys() == {".cursor/mcp.json", ".cursor/hooks.json", "AGENTS.md"}
    assert "config.toml" not in product.run(root, "uninstall").stderr
    assert files(root) == broken


def test_status_names_each_fault_and_update_mends_it_keeping_the_users_options(product):
    entry = '[mcp_servers.rlm-lsp]\ncommand = "/gone/rlm-lsp"\nargs = ["mcp", "--root", "src"] # mine\n'
    opencode = {"mcp": {"rlm-lsp": {"type": "local", "command": ["rlm-lsp", "mcp"], "enabled": False}}}
    root = product.project({".codex/config.toml": entry, "opencode.json": json.dumps(opencode)})
    shown = product.text(root, "status")
    for cause in ("Codex is set to run /gone/rlm-lsp", "opencode.json turns the server off", "out of date"):
        assert cause in shown
    assert "--agent gemini" in product.run(root, "update", "--agent", "gemini").stderr
    product.text(root, "update")
    assert other_agents(product, root)["codex"]["problems"] == []
    updated = (root / ".codex/config.toml").read_text()
    assert "# mine" in updated and tomllib.loads(updated)["mcp_servers"]["rlm-lsp"]["args"] == ["mcp", "--root", "src"]
    assert not (root / ".mcp.json").exists()


def test_no_file_or_list_of_the_users_is_hidden_by_a_new_one(product):
    root = product.project({"CLAUDE.md": "Be kind.\n"})
    write_files(product.home, {".gemini/settings.json": '{"tools": {"allowed": ["ls"]}}'})
    product.text(root, "install", "--agent", "opencode", "gemini")
    assert "rlm-lsp:start" in (root / "CLAUDE.md").read_text() and not (root / "AGENTS.md").exists()
    assert "tools" not in json.loads((root / ".gemini/settings.json").read_text())


def test_with_no_agent_named_it_sets_up_claude_code_and_names_the_others_it_sees(product):
    root = product.project()
    write_files(product.home, {".codex/config.toml": "", ".cursor/mcp.json": "{}"})
    assert "run rlm-lsp install --agent codex cursor" in product.text(root, "install")
    assert {name.partition("/")[0] for name in files(root)} == {".mcp.json", ".claude"}


def test_a_desktop_app_gets_an_entry_that_depends_on_no_path_or_folder(product):
    root = product.project()
    entry = json.loads(product.text(root, "install", "--print-entry"))["mcpServers"]["rlm-lsp"]
    assert entry == {"command": RLM_LSP, "args": ["mcp", "--root", str(root)]}
    assert not files(root)
    assert "--root" in product.run(product.home, "install", "--print-entry").stderr


def test_a_user_install_waits_for_claude_codes_lock_and_keeps_what_it_wrote(product):
    state, lock = product.home / ".claude.json", product.home / ".claude.json.lock"
    state.write_text('{"numStartups": 1}')
    lock.mkdir()
    with subprocess.Popen([RLM_LSP, "install", "--user"], env=product.env, stdout=subprocess.PIPE) as install:
        time.sleep(2)
        state.write_text('{"numStartups": 2}')
        lock.rmdir()
        install.communicate()
    saved = json.loads(state.read_text())
    assert (saved["numStartups"], list(saved["mcpServers"]), lock.exists()) == (2, ["rlm-lsp"], False)
