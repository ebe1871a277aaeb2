"""Claude Code, which gets the plugin's parts: the server, hooks, skill and sub-agents."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from rlm_lsp.install import NAME, plugin
from rlm_lsp.install.files.json_file import JsonFile
from rlm_lsp.install.files.markdown_files import SignedFile
from rlm_lsp.install.files.text_file import TextFile
from rlm_lsp.install.hook_entries import HookEntries
from rlm_lsp.install.installation import Installation
from rlm_lsp.install.programs import is_program
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.access import claude_settings

_ALLOWED_TOOLS = [f"mcp__{NAME}__{tool}" for tool in plugin.READ_ONLY_TOOLS]
_STALE_LOCK_SECONDS = 10


class ClaudeCode(Installation):
    agent, title, project_folder = "claude", "Claude Code", ".claude"

    def user_folder(self) -> Path:
        return claude_settings.user_folder()

    @cached_property
    def _settings(self) -> JsonFile:
        return JsonFile(self.folder / "settings.json")

    @cached_property
    def _servers(self) -> JsonFile:
        return JsonFile(self.project / ".mcp.json" if self.project else claude_settings.user_state_file())

    @cached_property
    def _lsp(self) -> JsonFile:
        return JsonFile(self.folder / plugin.LSP_MANIFEST)

    @cached_property
    def _instructions(self) -> dict[SignedFile, str]:
        return {SignedFile(self.folder / name): body for name, body in plugin.instructions().items()}

    def files(self) -> Sequence[TextFile]:
        return [self._servers, self._settings, *self._instructions, self._lsp]

    def is_present(self) -> bool:
        return bool(self.programs()) or any(it.original and not it.is_foreign for it in self._instructions)

    def programs(self) -> set[str]:
        hooks = HookEntries(self._settings).ours()
        commands = filter(None, map(plugin.our_command, [*hooks, self._settings.data.get("statusLine")]))
        return {*(command.program for command in commands), str(self._server().get("command", ""))} - {""}

    def add(self) -> None:
        """Opt-in parts are refreshed too."""
        self._add_server()
        for event, group in plugin.hook_groups():
            HookEntries(self._settings).add(event, group)
        self._settings.add_items("permissions", "allow", items=_ALLOWED_TOOLS)
        if self.project:
            self._settings.add_items("enabledMcpjsonServers", items=[NAME])
        for file, body in self._instructions.items():
            file.fill(body)
        if plugin.our_command(self._settings.data.get("statusLine")):
            self.add_status_line()
        if extensions := self._lsp.peek("lspServers", NAME, "extensionToLanguage", empty={}):
            self.add_language_server(list(dict.fromkeys(extensions.values())))

    def add_status_line(self) -> None:
        current = self._settings.peek("statusLine", empty={})
        if current and not plugin.our_command(current):
            raise RlmError(
                f"{self._settings.path} already has a status line. Nothing was changed: "
                "leave out --statusline, and call rlm-lsp statusline from your own."
            )
        self._settings.put("statusLine", value=current | plugin.status_line())

    def add_language_server(self, languages: Sequence[str]) -> None:
        self._lsp.data = plugin.language_server(languages)

    def remove(self) -> None:
        self._servers.remove("mcpServers", NAME)
        HookEntries(self._settings).remove()
        self._settings.remove_items("permissions", "allow", items=_ALLOWED_TOOLS)
        self._settings.remove_items("enabledMcpjsonServers", items=[NAME])
        if plugin.our_command(self._settings.data.get("statusLine")):
            self._settings.remove("statusLine")
        for file in self._instructions:
            file.remove()
        self._lsp.data.clear()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """A running Claude Code often rewrites the user's state file, and holds a folder beside it as the lock."""
        lock = Path(f"{claude_settings.user_state_file()}.lock")
        is_held = not self.project and _acquire(lock)
        try:
            yield
        finally:
            if is_held:
                with contextlib.suppress(OSError):
                    lock.rmdir()

    def _server(self) -> dict[str, Any]:
        return self._servers.peek("mcpServers", NAME, empty={})

    def _add_server(self) -> None:
        """Of an entry that exists, only the program's path is ours: the user may have added options or a launcher."""
        current, fresh = self._server(), plugin.server()
        if not current or is_program(current.get("command"), NAME):
            self._servers.put("mcpServers", NAME, value=(current or fresh) | {"command": fresh["command"]})


def _acquire(lock: Path) -> bool:
    """False if it can't be made, or was left behind. Saving still checks that the file is as it was read."""
    deadline = time.monotonic() + _STALE_LOCK_SECONDS
    with contextlib.suppress(OSError):
        while time.monotonic() < deadline:
            with contextlib.suppress(FileExistsError):
                lock.mkdir()
                return True
            time.sleep(0.02)
    return False
