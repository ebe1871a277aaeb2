"""Cursor. It may start a server in the home folder, so the entry names the root."""

from pathlib import Path
from typing import Any

from rlm_lsp.install.files.json_file import JsonFile
from rlm_lsp.install.plugin import our_command, shell_command
from rlm_lsp.install.server_installation import ServerInstallation, names_us

_EVENTS = ("sessionStart", "postToolUse")


class Cursor(ServerInstallation):
    agent, title, project_folder = "cursor", "Cursor", ".cursor"

    def user_folder(self) -> Path:
        return Path.home() / ".cursor"

    def config_path(self) -> Path:
        return self.folder / "mcp.json"

    def advice_paths(self) -> list[Path]:
        """A user's own rules are kept in Cursor's settings, not in a file."""
        return [self.project / "AGENTS.md"] if self.project else []

    def new_entry(self, program: str) -> dict[str, Any]:
        return {"command": program, "args": ["mcp", "--root", "${workspaceFolder}"]}

    def add_edit_hook(self) -> None:
        """Cursor lists an event's hooks with no groups around them."""
        file, command = self._open_hooks(), shell_command("rlm-hook", "edit")
        file.data.setdefault("version", 1)
        for event in _EVENTS:
            hooks = file.peek("hooks", event, empty=[])
            hooks = [hook | {"command": command} if our_command(hook) else hook for hook in hooks]
            file.put("hooks", event, value=hooks if any(map(our_command, hooks)) else [*hooks, {"command": command}])

    def remove_edit_hook(self) -> None:
        if names_us(self.folder / "hooks.json", "rlm-hook"):
            file = self._open_hooks()
            for event in _EVENTS:
                file.put(
                    "hooks", event, value=[it for it in file.peek("hooks", event, empty=[]) if not our_command(it)]
                )
            if list(file.data) == ["version"]:
                file.data.clear()

    def next_steps(self) -> str:
        return "Start Cursor afresh, and enable rlm-lsp in its MCP settings."

    def _open_hooks(self) -> JsonFile:
        self._opened.append(file := JsonFile(self.folder / "hooks.json"))
        return file
