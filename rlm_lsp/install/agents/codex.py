"""OpenAI's Codex. It runs tools that are marked read-only without asking, and asks about the others."""

import os
from pathlib import Path
from typing import Any

from rlm_lsp.install.files.json_file import JsonFile
from rlm_lsp.install.files.toml_file import TomlFile
from rlm_lsp.install.hook_entries import HookEntries, edit_hook_group
from rlm_lsp.install.server_installation import ServerInstallation, names_us

# Codex waits a second for a server, and then takes its first turn without the tools. Marking the server `required`
# would cure that too, but stop Codex for anyone who lacks rlm-lsp. The odd value tells ours from the user's.
_WAIT, _WAIT_MILLISECONDS = "mcp_optional_startup_grace_ms", 29999
# Codex empties a server's environment. Without these, the server and the command line would keep separate data.
_FOLDER_VARIABLES = ["RLM_CACHE_DIR", "RLM_STATE_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]


class Codex(ServerInstallation):
    agent, title, project_folder = "codex", "Codex", ".codex"
    servers_key, config_syntax = "mcp_servers", TomlFile

    def user_folder(self) -> Path:
        return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")

    def config_path(self) -> Path:
        return self.folder / "config.toml"

    def advice_paths(self) -> list[Path]:
        return [(self.project or self.folder) / name for name in ("AGENTS.override.md", "AGENTS.md")]

    def new_entry(self, program: str) -> dict[str, Any]:
        return super().new_entry(program) | {"startup_timeout_sec": 30, "env_vars": _FOLDER_VARIABLES}

    def add_settings(self) -> None:
        self.config.data.setdefault(_WAIT, _WAIT_MILLISECONDS)

    def remove_settings(self) -> None:
        if self.config.data.get(_WAIT) == _WAIT_MILLISECONDS:
            self.config.remove(_WAIT)

    def add_edit_hook(self) -> None:
        hooks = self._open_hooks()
        for event in ("SessionStart", "PostToolUse"):
            hooks.add(event, edit_hook_group(timeout=15))

    def remove_edit_hook(self) -> None:
        if names_us(self.folder / "hooks.json", "rlm-hook"):
            self._open_hooks().remove()

    def next_steps(self) -> str:
        trusted = "this folder when it asks, and " * bool(self.project)
        return f"Start Codex afresh, and trust {trusted}the two rlm-hook entries under /hooks."

    def _open_hooks(self) -> HookEntries:
        self._opened.append(file := JsonFile(self.folder / "hooks.json"))
        return HookEntries(file)
