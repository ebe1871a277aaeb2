"""What the other agents get: an entry for the MCP server, a block of advice, and the edit hook if they can run it."""

import os
from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any, ClassVar

from rlm_lsp.install import NAME
from rlm_lsp.install.files.config_file import ConfigFile
from rlm_lsp.install.files.json_file import CommentedJsonFile
from rlm_lsp.install.files.markdown_files import MarkedFile
from rlm_lsp.install.files.text_file import TextFile
from rlm_lsp.install.installation import Installation
from rlm_lsp.install.programs import is_program, locate


class ServerInstallation(Installation):
    servers_key: ClassVar[str] = "mcpServers"
    config_syntax: ClassVar[type[ConfigFile]] = CommentedJsonFile
    advice_preamble = ""

    def __init__(self, project: Path | None) -> None:
        super().__init__(project)
        self._opened: list[TextFile] = []
        self.shared_advice: Collection[Path] = ()
        """Files, with links resolved, whose block another agent still needs."""

    @abstractmethod
    def config_path(self) -> Path: ...

    @abstractmethod
    def advice_paths(self) -> Sequence[Path]:
        """The agent reads the first that exists. The last is the one to make."""

    def new_entry(self, program: str) -> dict[str, Any]:
        return {"command": program, "args": ["mcp"]}

    def add_settings(self) -> None:
        """What the agent needs besides the entry."""

    def remove_settings(self) -> None:
        pass

    def add_edit_hook(self) -> None:
        pass

    def remove_edit_hook(self) -> None:
        pass

    @cached_property
    def config(self) -> ConfigFile:
        self._opened.append(file := self.config_syntax(self.config_path()))
        return file

    def entry(self) -> dict[str, Any]:
        return self.config.peek(self.servers_key, NAME, empty={})

    def advice_path(self) -> Path | None:
        paths = self.advice_paths()
        return next(filter(os.path.isfile, paths), paths[-1]) if paths else None

    def files(self) -> Sequence[TextFile]:
        return self._opened

    def is_present(self) -> bool:
        return names_us(self.config_path()) and bool(self.entry())

    def programs(self) -> set[str]:
        command = self.entry().get("command")
        return {str(command[0] if isinstance(command, list) else command)} if command else set()

    def switched_off(self) -> list[str]:
        is_off = self.entry().get("enabled") is False
        return [f"{self.config.path} turns the server off. Remove enabled from its entry."] if is_off else []

    def add(self) -> None:
        """Of an entry that exists, only the program's path is ours: the user may have added options or a launcher."""
        entry, program = self.entry(), locate(NAME)
        if any(is_program(present, NAME) for present in self.programs()):
            entry["command"] = [program, *entry["command"][1:]] if isinstance(entry["command"], list) else program
        self.config.put(self.servers_key, NAME, value=entry or self.new_entry(program))
        self.add_settings()
        self.add_edit_hook()
        if path := self.advice_path():
            self._open_advice(path).fill(resources.files(__package__).joinpath("advice.md").read_text(encoding="utf-8"))

    def remove(self) -> None:
        if names_us(self.config_path()):
            self.config.remove(self.servers_key, NAME)
            self.remove_settings()
        self.remove_edit_hook()
        for target, path in {path.resolve(): path for path in self.advice_paths() if names_us(path)}.items():
            if target not in self.shared_advice:
                self._open_advice(path).remove()

    def _open_advice(self, path: Path) -> MarkedFile:
        self._opened.append(file := MarkedFile(path, self.advice_preamble))
        return file


def names_us(path: Path, name: str = NAME) -> bool:
    """A file that does not is none of our business, however broken it is."""
    try:
        return name.encode() in path.read_bytes().replace(b"\0", b"")  # UTF-16 too.
    except OSError:
        return False
