import json
import os
import shlex
import sys
from pathlib import Path

import pytest

import rlm_lsp
from tests.support.product import SCRIPTS, write_files

SETTINGS = ".claude/settings.json"
SKILL = ".claude/skills/rlm-navigation/SKILL.md"
AGENT = ".claude/agents/rlm-subcall.md"
THEIR_HOOK = {"type": "command", "command": "rlm-hook read | tee log"}
THEIRS = {
    SETTINGS: {
        "model": "opus",
        "permissions": {"allow": ["Bash(ls)", "mcp__rlm-lsp__rlm_repl_exec"], "deny": ["Read(.env)"]},
        "hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [THEIR_HOOK]}], "Stop": []},
        "statusLine": {"type": "command", "command": "echo größe"},
    },
    ".mcp.json": {"mcpServers": {"theirs": {"command": "theirs", "env": {"TOKEN": "hunter2"}}}},
}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")


def contents(root):
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in root.rglob("*")}


def load(file):
    return json.loads(file.read_bytes())


def change(file, edit):
    data = load(file)
    edit(data)
    file.write_text(json.dumps(data))


def problems(product, root, **env):
    return product.data(root, "status", **env)["claudeCode"]["problems"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: json.dumps(data, indent=2, ensure_ascii=False) + "\n",
        lambda data: "\ufeff" + (json.dumps(data, indent="\t", ensure_ascii=False) + "\n").replace("\n", "\r\n"),
    ],
    ids=["plain", "BOM, tabs and CRLF"],
)
def test_install_keeps_what_is_there_and_uninstall_restores_it(product, saved):
    root = product.project({name: saved(data) for name, data in THEIRS.items()})
    before = contents(root)
    product.text(root, "install")
    installed, settings = contents(root), load(root / SETTINGS)
    assert [group["hooks"][0] == THEIR_HOOK for group in settings["hooks"]["PreToolUse"]] == [True, False, False]
    assert list(load(root / ".mcp.json")["mcpServers"]) == ["theirs", "rlm-lsp"]
    assert {SKILL, AGENT, ".claude/agents/rlm-enricher.md"} <= set(installed)
    assert "up to date" in product.text(root, "install")
    assert contents(root) == installed
    product.text(root, "uninstall")
    assert contents(root) == before


def test_uninstall_leaves_nothing_in_a_project_that_had_nothing(product):
    root = product.project()
    product.text(root, "install", "--statusline", "--lsp")
    product.text(root, "uninstall")
    assert contents(root) == {}
    assert "Nothing" in product.text(root, "uninstall")


def test_only_read_only_tools_are_approved_and_extras_are_opt_in(product):
    root = product.project()
    product.text(root, "install")
    settings = load(root / SETTINGS)
    allowed = {rule.removeprefix("mcp__rlm-lsp__") for rule in settings["permissions"]["allow"]}
    assert {"rlm_navigate", "rlm_map", "rlm_drill", "rlm_chunk", "get_status"} <= allowed
    assert not allowed & {"mcp__rlm-lsp", "rlm_repl_exec", "rlm_repl_init", "rlm_repl_reset", "rlm_sub_query_batch"}
    assert "statusLine" not in settings
    assert not list(root.rglob("plugin.json"))


def test_dry_run_shows_the_changes_and_makes_none(product):
    root = product.project({name: json.dumps(data) for name, data in THEIRS.items()})
    before = contents(root)
    shown = product.text(root, "install", "--dry-run")
    assert "Would update .mcp.json" in shown and "rlm-hook prompt" in shown
    assert "hunter2" not in shown
    assert contents(root) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"hooks": {},}', "not valid JSON"),
        ("[]", "JSON object"),
        ('{"hooks": []}', "hooks is not an object"),
        ('{"permissions": {"allow": "Bash"}}', "permissions.allow is not a list"),
    ],
)
def test_settings_that_cannot_be_merged_stop_every_change(product, text, cause):
    root = product.project({SETTINGS: text})
    before = contents(root)
    done = product.run(root, "install")
    assert done.returncode == 1 and cause in done.stderr and "settings.json" in done.stderr
    assert contents(root) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["install", "--statusline"], "already has a status line"),
        (["install", "--lsp", "cobol"], "Unknown language cobol"),
        (["update"], "Run rlm-lsp install"),
    ],
)
def test_refusals_change_nothing(product, arguments, cause):
    root = product.project({name: json.dumps(data) for name, data in THEIRS.items()})
    before = contents(root)
    done = product.run(root, *arguments)
    assert done.returncode == 1 and cause in done.stderr
    assert contents(root) == before


def test_the_home_folder_is_not_a_project(product):
    assert "--user" in product.run(product.home, "install").stderr
    assert contents(product.home) == {}


def test_edited_and_foreign_files_are_kept_but_new_line_ends_are_no_edit(product):
    root = product.project({AGENT: "Another tool's agent.\n"})
    assert "Kept" in product.text(root, "install")
    edited = (root / SKILL).read_text(encoding="utf-8").replace("\n# ", "\n# Ours: ", 1)
    enricher = root / ".claude/agents/rlm-enricher.md"
    write_files(root, {SKILL: edited, enricher: enricher.read_bytes().replace(b"\n", b"\r\n")})
    product.text(root, "update")
    product.text(root, "uninstall")
    files = {name: data for name, data in contents(root).items() if data}
    assert files == {AGENT: b"Another tool's agent.\n", SKILL: edited.encode()}


def test_status_names_each_fault_and_update_mends_it_keeping_the_users_options(product):
    root = product.project({"a.py": "x = 1\n"})
    assert "rlm-lsp install" in product.text(root, "status")
    product.text(root, "install", "--statusline", "--lsp", "go")
    assert product.data(root, "status")["claudeCode"]["scopes"] == ["project"]
    assert problems(product, root) == []

    (root / AGENT).unlink()
    (missing,) = problems(product, root)
    assert "rlm-subcall.md" in missing and "rlm-lsp update" in missing

    options = {"args": ["mcp", "--root", "src"], "env": {"RLM_DEBUG": "1"}}
    change(root / ".mcp.json", lambda data: data["mcpServers"]["rlm-lsp"].update(options, command="/gone/rlm-lsp"))
    moved = {"command": "'/gone away/rlm-hook' prompt", "timeout": 7}
    change(root / SETTINGS, lambda data: data["hooks"]["UserPromptSubmit"][0]["hooks"][0].update(moved))
    (lost,) = problems(product, root)
    assert "/gone away/rlm-hook" in lost and "/gone/rlm-lsp" in lost

    product.text(root, "update")
    assert problems(product, root) == []
    assert options.items() <= load(root / ".mcp.json")["mcpServers"]["rlm-lsp"].items()
    assert [group["hooks"][0]["timeout"] for group in load(root / SETTINGS)["hooks"]["UserPromptSubmit"]] == [7]
    assert load(next(root.rglob("plugin.json")))["lspServers"]["rlm-lsp"]["extensionToLanguage"] == {".go": "go"}


def test_status_notices_what_switches_the_integration_off(product):
    root = product.project()
    product.text(root, "install")
    local = {"disableAllHooks": True, "disabledMcpjsonServers": ["rlm-lsp"], "enabledPlugins": {"rlm-lsp@any": True}}
    write_files(root, {".claude/settings.local.json": json.dumps(local)})
    found = "\n".join(problems(product, root, RLM_FAST_MODE="true"))
    for cause in ("disableAllHooks", "disabledMcpjsonServers", "Disable the plugin", "needs ANTHROPIC_API_KEY"):
        assert cause in found


@posix_only
def test_commands_are_bare_only_if_they_resolve_outside_the_environment(product):
    root, tools = product.project(), product.scratch / "bin"
    tools.mkdir()

    def hook_program():
        return shlex.split(load(root / SETTINGS)["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"])[0]

    assert "full paths" in product.text(root, "install", PATH=str(tools))
    assert hook_program() == str(SCRIPTS / "rlm-hook")
    for name in ("rlm-lsp", "rlm-hook"):
        (tools / name).symlink_to(SCRIPTS / name)
    product.text(root, "update", PATH=f"{tools}{os.pathsep}{SCRIPTS}")
    assert (hook_program(), load(root / ".mcp.json")["mcpServers"]["rlm-lsp"]["command"]) == ("rlm-hook", "rlm-lsp")


@posix_only
def test_a_user_install_keeps_links_modes_and_the_rest_of_the_state_file(product):
    root, config = product.project(), product.home / "config"
    state = {"userID": "u1", "tip": "\ud83d", "projects": {"/x": {}}}
    write_files(product.home, {"config/.claude.json": json.dumps(state), "dotfiles/settings.json": "{}"})
    (config / ".claude.json").chmod(0o600)
    (config / "settings.json").symlink_to(product.home / "dotfiles/settings.json")
    product.text(root, "install", "--user", CLAUDE_CONFIG_DIR=str(config))
    assert contents(root) == {}
    assert "hooks" in load(product.home / "dotfiles/settings.json")
    assert "rlm-lsp" in load(config / ".claude.json")["mcpServers"]
    assert (config / ".claude.json").stat().st_mode & 0o777 == 0o600
    product.text(root, "uninstall", "--user", CLAUDE_CONFIG_DIR=str(config))
    assert (load(config / ".claude.json"), load(config / "settings.json")) == (state, {})


@posix_only
def test_a_project_cannot_link_the_install_into_other_files(product):
    root, elsewhere = product.project(), product.project({"settings.json": "{}"})
    (root / ".claude").symlink_to(elsewhere)
    assert "links out of the project" in product.run(root, "install").stderr
    assert contents(elsewhere) == {"settings.json": b"{}"}
    assert not (root / ".mcp.json").exists()


def test_the_plugin_has_the_packages_version():
    for manifest in ("hooks/.claude-plugin/plugin.json", "editors/vscode/package.json"):
        assert load(Path(__file__).parents[2] / manifest)["version"] == rlm_lsp.__version__
