"""opencode. It runs a server's tools without asking, so those that do more than read are set to ask."""

import json
import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from importlib import resources
from pathlib import Path
from typing import Any

from rlm_lsp.install import NAME
from rlm_lsp.install.files.json_file import CommentedJsonFile
from rlm_lsp.install.files.markdown_files import SignedFile
from rlm_lsp.install.plugin import OTHER_TOOLS
from rlm_lsp.install.programs import locate
from rlm_lsp.install.server_installation import ServerInstallation, names_us

_GUARDED = [f"{NAME}_{tool}" for tool in OTHER_TOOLS]
_FILE_NAMES = ("opencode.json", "opencode.jsonc")

Rule = tuple[str, object]
"""A pattern for the names of tools, and what to do with them."""


class Opencode(ServerInstallation):
    agent, title, project_folder = "opencode", "opencode", ".opencode"
    servers_key = "mcp"

    def user_folder(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"

    def config_path(self) -> Path:
        paths = [(self.project or self.folder) / name for name in _FILE_NAMES]
        return min(paths, key=lambda path: (not names_us(path), not os.path.isfile(path)))

    def advice_paths(self) -> list[Path]:
        """Without an AGENTS.md it reads Claude Code's file, which a new AGENTS.md would hide from it."""
        own = (self.project or self.folder) / "AGENTS.md"
        return [own, (self.project or Path.home() / ".claude") / "CLAUDE.md", own]

    def new_entry(self, program: str) -> dict[str, Any]:
        return {"type": "local", "command": [program, "mcp"]}

    def add_settings(self) -> None:
        """The last rule that matches wins, so an `ask` of ours must never follow a rule that denies the tool."""
        rules = self.config.data.get("permission", {})
        if not isinstance(rules, dict):
            return  # One word in place of the rules is the user's own decision on all tools.
        earlier, own = list(self._earlier_rules()), list(_rules_in(self.config.data))
        for tool in _GUARDED:
            theirs = [rule for rule in own if rule != (tool, "ask")]
            if _action(earlier + theirs, tool) == "deny":
                if rules.get(tool) == "ask":
                    self.config.remove("permission", tool)
            elif not _action(own, tool):
                self.config.put("permission", value=self.config.data.get("permission", {}) | {tool: "ask"})

    def remove_settings(self) -> None:
        rules = self.config.data.get("permission")
        for tool in _GUARDED:
            if isinstance(rules, dict) and rules.get(tool) == "ask":
                self.config.remove("permission", tool)

    def add_edit_hook(self) -> None:
        script = resources.files(__package__).joinpath("opencode_plugin.js").read_text(encoding="utf-8")
        self._open_plugin().fill(script.replace('"rlm-hook"', json.dumps(locate("rlm-hook"))))

    def remove_edit_hook(self) -> None:
        self._open_plugin().remove()

    def _open_plugin(self) -> SignedFile:
        self._opened.append(file := SignedFile(self.folder / f"plugins/{NAME}.js"))
        return file

    def _earlier_rules(self) -> Iterator[Rule]:
        """Those of the other files that opencode merges, the user's first."""
        paths = [self.user_folder() / name for name in ("config.json", *_FILE_NAMES)]
        if self.project:
            paths += map(Path, filter(None, [os.environ.get("OPENCODE_CONFIG")]))
            paths += [self.project / name for name in _FILE_NAMES]
        for path in paths:
            if path != self.config.path:
                yield from _rules_in(CommentedJsonFile(path).data)


def _rules_in(config: dict[str, Any]) -> Iterator[Rule]:
    """opencode reads the switches under `tools` as rules too."""
    switches, rules = config.get("tools"), config.get("permission", {})
    if isinstance(switches, dict):
        yield from ((pattern, "allow" if is_on else "deny") for pattern, is_on in switches.items())
    for pattern, action in rules.items() if isinstance(rules, dict) else [("*", rules)]:
        yield pattern, action.get("*") if isinstance(action, dict) else action


def _action(rules: list[Rule], tool: str) -> object:
    return next((action for pattern, action in reversed(rules) if action and fnmatchcase(tool, pattern)), None)
