"""Our hooks among the user's own, in the layout that Claude Code, Codex and Gemini CLI share."""

from typing import Any

from rlm_lsp.install import plugin
from rlm_lsp.install.files.config_file import ConfigFile


class HookEntries:
    """Under `hooks`, each event has a list of groups, and each group has a list of hooks."""

    def __init__(self, file: ConfigFile) -> None:
        self._file = file

    def ours(self) -> list[dict[str, Any]]:
        return [hook for event in self._file.peek("hooks", empty={}) for hook in self._ours_at(event)]

    def add(self, event: str, group: dict[str, Any]) -> None:
        """Of a hook that exists, only the command is ours."""
        command = group["hooks"][0]["command"]
        present = [hook for hook in self._ours_at(event) if hook["command"].split()[-1] == command.split()[-1]]
        for hook in present:
            hook["command"] = command
        if not present:
            self._file.put("hooks", event, value=[*self._groups(event), group])

    def remove(self) -> None:
        for event in list(self._file.peek("hooks", empty={})):
            if ours := self._ours_at(event):
                kept = []
                for group in self._groups(event):
                    others = [hook for hook in _hooks_in(group) if hook not in ours]
                    if others == _hooks_in(group):
                        kept.append(group)
                    elif others:
                        kept.append(group | {"hooks": others})
                self._file.put("hooks", event, value=kept)

    def _groups(self, event: str) -> list[Any]:
        return self._file.peek("hooks", event, empty=[])

    def _ours_at(self, event: str) -> list[dict[str, Any]]:
        groups = self._file.peek("hooks", empty={}).get(event)
        listed = groups if isinstance(groups, list) else []
        return [hook for group in listed for hook in _hooks_in(group) if plugin.our_command(hook)]


def edit_hook_group(timeout: int, matcher: str = "") -> dict[str, Any]:
    hook = {"type": "command", "command": plugin.shell_command("rlm-hook", "edit"), "timeout": timeout}
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}


def _hooks_in(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []
