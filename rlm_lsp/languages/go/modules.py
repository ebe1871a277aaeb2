"""Finds the folder that an import path names, through go.mod and go.work. A module's key is that folder."""

import re
from typing import NamedTuple

from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above, joined
from rlm_lsp.resolve.values import External, Module

_PACKAGE_CLAUSE = re.compile(r"(?:\s|//.*|/\*(?s:.*?)\*/)*+package\s+(\w+)")
_USUAL_NAME = re.compile(r"(?:^|/)(?:go-)?(\w+)[\w.-]*?(?:/v\d+)?$")
_STANDARD = """archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar
    flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort
    strconv strings structs sync syscall testing text time unicode unique unsafe weak C"""
_STANDARD_ROOTS = frozenset(_STANDARD.split())


class Manifest(NamedTuple):
    """A go.mod or a go.work."""

    module: str
    folders: dict[str, str]
    """The modules that `replace` sends to a folder."""
    used: list[str]


def is_standard(import_path: str) -> bool:
    return import_path.partition("/")[0] in _STANDARD_ROOTS


def usual_name(import_path: str) -> str:
    """`yaml` for gopkg.in/yaml.v3, and `echo` for github.com/labstack/echo/v4."""
    found = _USUAL_NAME.search(import_path)
    return found[1] if found else ""


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo

    def sources_in(self, folder: str) -> list[str]:
        return [path for path in self.resolver.paths_in(folder) if path.endswith(".go")]

    @memoized
    def package_of(self, path: str) -> str:
        """Without lowering the file."""
        found = _PACKAGE_CLAUSE.match(self.resolver.text(path))
        return found[1] if found else ""

    @memoized
    def package_in(self, folder: str) -> str:
        """A generator or a test beside a package can belong to another."""
        names = (self.package_of(path) for path in self.sources_in(folder) if not path.endswith("_test.go"))
        return next((name for name in names if name not in ("", "main")), "main")

    @memoized
    def find(self, folder: str, import_path: str) -> Module | External:
        above = folders_above(joined(folder, "_"))
        home = next((parent for parent in above if joined(parent, "go.mod") in self.resolver.paths), None)
        own = self._manifest(joined(home or "", "go.mod"))
        known = self._all_modules() | self._modules_in_view(above) | own.folders | self._replaced_by_workspace(above)
        known |= {own.module: home or ""} if own.module else {}
        holders = sorted((name for name in known if f"{import_path}/".startswith(f"{name}/")), key=len, reverse=True)
        folders = [joined(known[name], "." + import_path[len(name) :]) for name in holders]
        folders += [joined(home or "", f"vendor/{import_path}")]
        folders += [joined(folder, import_path)] if import_path.startswith(".") else []
        if (found := next((candidate for candidate in folders if self.sources_in(candidate)), None)) is not None:
            return Module(found)
        return External(
            import_path, is_standard(import_path) or (bool(own.module) and not holders and self._are_all_named())
        )

    def _modules_in_view(self, above: list[str]) -> dict[str, str]:
        return {self._manifest(joined(used, "go.mod")).module: used for used in self._workspace(above).used}

    def _replaced_by_workspace(self, above: list[str]) -> dict[str, str]:
        return self._workspace(above).folders

    def _workspace(self, above: list[str]) -> Manifest:
        paths = (joined(folder, "go.work") for folder in above)
        return self._manifest(next((path for path in paths if path in self.resolver.paths), ""))

    @memoized
    def _all_modules(self) -> dict[str, str]:
        """A module that requires another of the same repository is taken to mean the one at hand."""
        paths = sorted(self.resolver.paths_named("go.mod"), key=lambda path: (len(path), path), reverse=True)
        return {name: folder_of(path) for path in paths if (name := self._manifest(path).module)}

    @memoized
    def _are_all_named(self) -> bool:
        return all(self._manifest(path).module for path in self.resolver.paths_named("go.mod"))

    @memoized
    def _manifest(self, path: str) -> Manifest:
        module, folders, used, block = "", {}, [], ""
        for line in self.resolver.text(path).splitlines():
            words = [word.strip('"`') for word in line.partition("//")[0].replace("(", " ( ").split()]
            match [block, *words] if block else words:
                case [directive, "("]:
                    block = directive
                case [_, ")"]:
                    block = ""
                case ["module", name]:
                    module = name
                case ["use", target]:
                    used.append(joined(folder_of(path), target))
                case ["replace", name, *_, "=>", target] if target.startswith("."):
                    folders[name] = joined(folder_of(path), target.replace("\\", "/"))
        return Manifest(module, folders, used)
