"""Google's Gemini CLI. With no terminal it hides each tool that is not approved, and `trust` would approve all."""

import os
from pathlib import Path

from rlm_lsp.install import NAME
from rlm_lsp.install.files.json_file import CommentedJsonFile
from rlm_lsp.install.files.toml_file import TomlFile
from rlm_lsp.install.hook_entries import HookEntries, edit_hook_group
from rlm_lsp.install.plugin import READ_ONLY_TOOLS
from rlm_lsp.install.server_installation import ServerInstallation, names_us

_ALLOWED = [f"mcp_{NAME}_{tool}" for tool in READ_ONLY_TOOLS]


class Gemini(ServerInstallation):
    agent, title, project_folder = "gemini", "Gemini CLI", ".gemini"

    def user_folder(self) -> Path:
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"

    def config_path(self) -> Path:
        return self.folder / "settings.json"

    def advice_paths(self) -> list[Path]:
        """It reads each file that context.fileName lists, as well as GEMINI.md."""
        return [(self.project or self.folder) / "GEMINI.md"]

    def add_settings(self) -> None:
        # Policies replace tools.allowed, but Gemini CLI does not read a project's policies yet.
        if not self.project:
            rule = {"mcpName": NAME, "toolName": READ_ONLY_TOOLS, "decision": "allow", "priority": 100}
            self._open_policy().data["rule"] = [rule]
        elif "allowed" in self.config.peek("tools", empty={}) or not self._user_allows_tools():
            self.config.add_items("tools", "allowed", items=_ALLOWED)

    def remove_settings(self) -> None:
        self.config.remove_items("tools", "allowed", items=_ALLOWED)
        if not self.project:
            self._open_policy().data.clear()

    def add_edit_hook(self) -> None:
        hooks, milliseconds = HookEntries(self.config), 15_000
        hooks.add("SessionStart", edit_hook_group(milliseconds))
        hooks.add("AfterTool", edit_hook_group(milliseconds, "^(write_file|replace|run_shell_command|mcp_.*)$"))

    def remove_edit_hook(self) -> None:
        if names_us(self.config_path(), "rlm-hook"):
            HookEntries(self.config).remove()

    def switched_off(self) -> list[str]:
        problems = []
        for path in dict.fromkeys([self.config_path(), self.user_folder() / "settings.json"]):
            settings = CommentedJsonFile(path)
            if NAME in settings.peek("mcp", "excluded", empty=[]):
                problems.append(f"{path} turns the server off. Remove {NAME} from its mcp.excluded.")
            if (allowed := settings.peek("mcp", "allowed", empty=[])) and NAME not in allowed:
                problems.append(f"{path} turns the server off. Add {NAME} to its mcp.allowed.")
        enablement = CommentedJsonFile(self.user_folder() / "mcp-server-enablement.json")
        if enablement.peek(NAME, empty={}).get("enabled") is False:
            problems.append(f"{enablement.path} turns the server off. Run gemini mcp enable {NAME}.")
        return problems

    def next_steps(self) -> str:
        return "Start Gemini CLI afresh in this folder, and trust it." if self.project else super().next_steps()

    def _user_allows_tools(self) -> bool:
        """A project's list would hide the user's."""
        return bool(CommentedJsonFile(self.user_folder() / "settings.json").peek("tools", "allowed", empty=[]))

    def _open_policy(self) -> TomlFile:
        self._opened.append(file := TomlFile(self.folder / f"policies/{NAME}.toml"))
        return file
