"""What gets installed: the plugin's files, with commands that resolve on this machine."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import rlm_lsp
from mcp_facade.tools import TOOLS
from rlm_lsp.install import NAME
from rlm_lsp.install.programs import is_program, locate, shell_word
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.formats import CODE_LANGUAGES, FORMATS

READ_ONLY_TOOLS = [name for name, tool in TOOLS.items() if tool.read_only]
OTHER_TOOLS = [name for name in TOOLS if name not in READ_ONLY_TOOLS]
# Claude Code takes a language server only from a plugin, and loads one that it finds among the skills.
LSP_MANIFEST = "skills/rlm-language-server/.claude-plugin/plugin.json"

_PROGRAM_BY_ACTION = dict.fromkeys(("prompt", "read", "edit", "worktree"), "rlm-hook") | {"statusline": "rlm-lsp"}


class Command(NamedTuple):
    program: str
    action: str


def plugin_folder() -> Path:
    """A wheel carries it inside the package; a checkout has it beside the package."""
    package = Path(rlm_lsp.__file__).parent
    return package / "claude_plugin" if (package / "claude_plugin").is_dir() else package.parent / "hooks"


def instructions() -> dict[str, str]:
    """The skill and the sub-agents, by their paths within a .claude folder."""
    folder = plugin_folder()
    files = sorted([*folder.glob("skills/*/SKILL.md"), *folder.glob("agents/*.md")])
    return {file.relative_to(folder).as_posix(): file.read_text(encoding="utf-8") for file in files}


def server() -> dict[str, Any]:
    entry: dict[str, Any] = _load(".mcp.json")["mcpServers"][NAME]
    return entry | {"command": locate(entry["command"])}


def hook_groups() -> list[tuple[str, dict[str, Any]]]:
    """Groups of one hook, each with its event."""
    groups = [(event, group) for event, groups in _load("hooks/hooks.json")["hooks"].items() for group in groups]
    for _, group in groups:
        (hook,) = group["hooks"]
        hook["command"] = shell_command(*hook["command"].split())
    return groups


def status_line() -> dict[str, str]:
    return {"type": "command", "command": shell_command("rlm-lsp", "statusline")}


def language_server(languages: Sequence[str]) -> dict[str, Any]:
    served = {
        name: row
        for name, row in FORMATS.items()
        if name in CODE_LANGUAGES or (row.family in ("code", "schema") and not row.is_extracted)
    }
    if unknown := [language for language in languages if language not in served]:
        raise RlmError(f"Unknown language {unknown[0]}. Choose from: {', '.join(sorted(served))}.")
    extensions = {
        file: language
        for language in languages or served
        for file in served[language].files.split()
        if file.startswith(".")
    }
    entry = {"command": locate("rlm-lsp"), "args": ["serve", "--stdio"], "extensionToLanguage": extensions}
    return {"name": "rlm-language-server", "lspServers": {NAME: entry}}


def our_command(entry: Any) -> Command | None:
    """What a hook or a status line runs, if that is one of our programs and nothing more."""
    try:
        command = Command(*shlex.split(entry["command"] or ""))
    except (KeyError, TypeError, AttributeError, ValueError):
        return None
    program = _PROGRAM_BY_ACTION.get(command.action)
    return command if program and is_program(command.program, program) else None


def shell_command(program: str, action: str) -> str:
    return f"{shell_word(locate(program))} {action}"


def _load(name: str) -> Any:
    return json.loads((plugin_folder() / name).read_bytes())
