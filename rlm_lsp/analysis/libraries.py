"""Follows an import into what is installed. Only the files along the import are read, and nothing is indexed or run.

Only drill, hover and go to definition ask this, and only when the workspace has no answer.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Node
from rlm_lsp.languages.loading import installed_finder
from rlm_lsp.protocol import RlmError
from rlm_lsp.resolve.definitions import definition_of
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import member_of
from rlm_lsp.resolve.paths import folder_of, joined
from rlm_lsp.resolve.shelf import Shelf
from rlm_lsp.resolve.values import External, Resolution, candidates_in, merged
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import LABEL_KINDS, Outline
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.workspace import Workspace

IMPORTERS = Limit(12, "Only {most} of the {count} files that spell `{name}` were read for an import of a library.")
PLACES_TRIED = 3
"""Of one file's words, since they nearly always mean the same."""

_SHARE_A_FOLDER = (".go", ".rs")
"""Their files use what the others in their folder declare, with no import that names the file."""


class _Paths(Collection[str]):
    """The workspace's files, and whatever the disk has in an open library."""

    def __init__(self, root: Path, listed: Mapping[str, object], libraries: set[str]) -> None:
        self._root, self._listed, self._libraries = root, listed, libraries

    def __contains__(self, path: object) -> bool:
        return path in self._listed or (self.is_in_library(str(path)) and os.path.isfile(self._root / str(path)))

    def is_in_library(self, path: str) -> bool:
        return any(is_within(path, library) for library in self._libraries)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


class ProgramWithLibraries(Program, Shelf):
    """It serves one request, so nothing that it reads can go stale or enter another answer."""

    def __init__(self, workspace: Workspace, program: Program) -> None:
        super().__init__(workspace, program.catalog)
        self.extra_roots = workspace.settings.extra_roots
        self._libraries: set[str] = set()
        self.paths = self._paths = _Paths(workspace.root, program.catalog.files, self._libraries)
        self._folders: set[str] = set()

    def folders_matching(self, folder: str, pattern: str) -> list[str]:
        root = self.workspace.root
        return sorted(found.relative_to(root).as_posix() for found in (root / folder).glob(pattern))

    def open_library(self, folder: str) -> str | None:
        try:
            path = self.workspace.resolve(folder)
        except RlmError:
            return None
        if not path or not os.path.exists(self.workspace.root / path):
            return None
        self._libraries.add(path)
        return path

    def open_cached(self, cache: Path, package: str) -> str | None:
        allowed = self.workspace.allow_package(cache, package)
        return self.open_library(allowed.as_posix()) if allowed else None

    def _resolve(self, node: Node) -> Resolution:
        found, find = super()._resolve(node), installed_finder(node.file.language)
        if not find or node.file.is_library:
            return found
        return merged((isinstance(it, External) and find(self, node, it.path)) or (it,) for it in found)

    def paths_in(self, folder: str) -> list[str]:
        place = self.workspace.root / folder
        if not self._paths.is_in_library(folder) or not place.is_dir():
            return super().paths_in(folder)
        self._folders.add(folder)
        return sorted(joined(folder, entry.name) for entry in place.iterdir() if entry.is_file())

    def _neighbours_spelling(self, word: str) -> list[str]:
        folders = self._folders | {folder_of(path) for path in self._files if path not in self.catalog.files}
        paths = (path for folder in sorted(folders) for path in self.paths_in(folder) if path.endswith(_SHARE_A_FOLDER))
        return [path for path in paths if path not in self.catalog.files and word in self.text(path)]

    def paths_holding(self, word: str) -> list[str]:
        return [*super().paths_holding(word), *self._neighbours_spelling(word)]

    def paths_defining(self, name: str) -> list[str]:
        return list(dict.fromkeys(definition.path for definition in self.definitions_named(name)))

    def definitions_named(self, name: str) -> list[Definition]:
        paths = [*super().paths_defining(name), *self._neighbours_spelling(name)]
        symbols = ((path, symbol) for path in paths for symbol in self.outline(path).symbols)
        return [Definition(path, it) for path, it in symbols if it.name == name and it.kind not in LABEL_KINDS]

    def outline(self, path: str) -> Outline:
        try:
            return super().outline(path) if path in self.catalog.files else self.workspace.read(path).outline
        except RlmError:
            return Outline()


def defined_in_libraries(workspace: Workspace, program: Program, name: str) -> list[Definition]:
    """For a dotted name that starts with what our code spells: `bleach.clean`, or `CrateForm.is_valid`."""
    first, *rest = name.split(".")
    holders = sorted(program.paths_holding(first), key=lambda path: not is_source(path)) if first.isidentifier() else []
    importers = (
        sorted(holders, key=lambda path: not any(first in line for line in program.outline(path).imports))
        if holders
        else []
    )
    shelf = ProgramWithLibraries(workspace, program)
    for path in importers[: IMPORTERS.most]:
        file = shelf.file(path)
        words = [node for node in file.nodes_with_text(first) if node.kind != "string"] if file else []
        for word in words[:PLACES_TRIED]:
            found = shelf.resolve(word)
            for part in rest:
                found = member_of(shelf, shelf.values_of(found), Lookup(part, word.file))
            if definitions := _outside(program, found):
                return definitions
    IMPORTERS.allows(len(importers), name=first)
    return []


def library_definitions_at(workspace: Workspace, program: Program, path: str, offset: int) -> list[Definition]:
    shelf = ProgramWithLibraries(workspace, program)
    file = shelf.file(path)
    return _outside(program, merged(map(shelf.resolve, file.words_at(offset)))) if file else []


def _outside(program: Program, resolution: Resolution) -> list[Definition]:
    found = (definition_of(candidate.declaration) for candidate in candidates_in(resolution) if candidate.is_certain)
    return list(
        dict.fromkeys(definition for definition in found if definition and definition.path not in program.paths)
    )
