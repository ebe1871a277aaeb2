"""Rust's tree of modules, and the crates that Cargo.toml puts in view.

A module's key is its file. That of an inline module adds `#` and the number of its scope.
"""

import re
import tomllib
from typing import Any

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Scope
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above, joined
from rlm_lsp.resolve.values import External, Module

STANDARD_CRATES = ("std", "core", "alloc", "proc_macro", "test")
DECLARING_FILES = Limit(30, "Only {most} of the files that may declare the module {path} were read.")

_ROOTS = ("lib.rs", "main.rs", "build.rs")
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_PATH = re.compile(r'\bpath\s*=\s*"([^"]+)"')


def module_around(scope: Scope) -> Scope:
    return list(scope.outward())[-1]


def module_of(scope: Scope) -> Module:
    return Module(f"{scope.file.path}#{scope.number}" if scope.number else scope.file.path)


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo

    def scope_of(self, module: Module) -> Scope | None:
        is_file = module.key in self.resolver.paths or "#" not in module.key
        path, _, number = (module.key, "", "0") if is_file else module.key.rpartition("#")
        file = self.resolver.file(path)
        return file.scope(int(number)) if file else None

    @memoized
    def files_of(self, declared: Declaration) -> list[str]:
        """The files of `mod name;`. Each `cfg_attr(…, path = …)` adds one."""
        path, inline, holder = declared.file.path, list[str](), module_around(declared.scope).declaration
        while holder:
            inline[:0] = _written_paths(holder)[:1] or [holder.name]
            holder = module_around(holder.scope).declaration
        beside, below = (joined(folder, "/".join(inline)) for folder in (folder_of(path), path.removesuffix(".rs")))
        folders = [beside] if path.rpartition("/")[2] in (*_ROOTS, "mod.rs") else [below, beside]
        name = declared.name.removeprefix("r#")
        usual = [joined(folder, name + ending) for folder in folders for ending in (".rs", "/mod.rs")]
        written = [joined(folder, given) for given in _written_paths(declared) for folder in (beside, below)]
        is_replaced = any(node.kind == "call" and node.callee.text == "path" for node in declared.decorators)
        usual = [] if is_replaced else [found for found in usual if found in self.resolver.paths][:1]
        return [*(found for found in written if found in self.resolver.paths), *usual]

    def parents(self, module: Scope) -> list[Scope]:
        inline = module.declaration
        return [module_around(inline.scope)] if inline else self._declaring(module.file.path)

    @memoized
    def roots(self, module: Scope) -> list[Scope]:
        """A file that several crates include has several."""
        found, seen = [], [module]
        for current in seen:
            parents = self.parents(current)
            found += [] if parents else [current]
            seen += (parent for parent in parents if parent not in seen)
        return found

    @memoized
    def is_within(self, module: Scope, outer: Scope) -> bool:
        seen = [module]
        for current in seen:
            seen += (parent for parent in self.parents(current) if parent not in seen)
        return outer in seen

    @memoized
    def _declaring(self, path: str) -> list[Scope]:
        resolver, home = self.resolver, self._package_folder(path)
        if path.rpartition("/")[2] in _ROOTS or path == self._library(home or ""):
            return []
        folder, _, stem = path.removesuffix(".rs").removesuffix("/mod").rpartition("/")
        usual = [f"{folder}.rs", *(joined(folder, name) for name in ("mod.rs", "lib.rs", "main.rs"))]
        usual = [found for found in usual if found in resolver.paths and found != path]
        if found := self._declared_in(usual, path):
            return found
        mention = re.compile(rf'\bmod {re.escape(stem)};|\b{re.escape(stem)}(?:/mod)?\.rs"')
        near = (
            found for found in resolver.paths_holding(stem) if found.endswith(".rs") and found.startswith(home or "")
        )
        others = DECLARING_FILES.take((found for found in near if mention.search(resolver.text(found))), path=path)
        if found := self._declared_in(others, path):
            return found
        # A macro may have written the `mod`.
        return [] if folder.rpartition("/")[2] in _TARGET_FOLDERS else [file.top for file in resolver.files(usual[:1])]

    def _declared_in(self, paths: list[str], path: str) -> list[Scope]:
        declared = (found for file in self.resolver.files(paths) for found in file.declarations("namespace"))
        files = (found for found in declared if "abstract" in found.flags and path in self.files_of(found))
        return list(dict.fromkeys(module_around(found.scope) for found in files))

    # Crates

    def crate(self, path: str, name: str) -> Module | External | None:
        """The crate that a file knows by a name."""
        if name in STANDARD_CRATES:
            return External(name)
        home = self._package_folder(path)
        return None if home is None else self._crates(home).get(name)

    @memoized
    def _crates(self, home: str) -> dict[str, Module | External]:
        manifest = self._manifest(home)
        above = folders_above(joined(home, "Cargo.toml"))
        workspace = next((folder for folder in above if "workspace" in self._manifest(folder)), home)
        shared = _table(self._manifest(workspace), "workspace", "dependencies")
        holders = [manifest, *_table(manifest, "target").values()]
        found: dict[str, Module | External] = {}
        for name, entry in (
            item for holder in holders for kind in _DEPENDENCIES for item in _table(holder, kind).items()
        ):
            is_shared = bool(_table(entry).get("workspace"))
            entry = _table(shared, name) if is_shared else _table(entry)
            folder = self._packages().get(str(entry.get("package", name)))
            folder = joined(workspace if is_shared else home, str(entry["path"])) if "path" in entry else folder
            spelt = name.replace("-", "_")
            if folder is not None and (library := self._library(folder)) in self.resolver.paths:
                found[spelt if "package" in entry else self._library_name(folder) or spelt] = Module(library)
            else:
                found[spelt] = External(spelt)
        if (library := self._library(home)) in self.resolver.paths:
            found.setdefault(self._library_name(home), Module(library))
        return found

    @memoized
    def _packages(self) -> dict[str, str]:
        """A package that requires another of the same repository is taken to mean the one at hand."""
        folders = map(folder_of, sorted(self.resolver.paths_named("Cargo.toml"), key=len, reverse=True))
        return {str(_table(self._manifest(folder), "package").get("name", "")): folder for folder in folders}

    def _package_folder(self, path: str) -> str | None:
        return next(
            (found for found in folders_above(path) if joined(found, "Cargo.toml") in self.resolver.paths), None
        )

    def _library(self, home: str) -> str:
        return joined(home, str(_table(self._manifest(home), "lib").get("path", "src/lib.rs")))

    def _library_name(self, home: str) -> str:
        library, package = (_table(self._manifest(home), section) for section in ("lib", "package"))
        return str(library.get("name", package.get("name", ""))).replace("-", "_")

    @memoized
    def _manifest(self, folder: str) -> dict[str, Any]:
        try:
            return tomllib.loads(self.resolver.text(joined(folder, "Cargo.toml")))
        except (tomllib.TOMLDecodeError, RecursionError):
            return {}


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _written_paths(module: Declaration) -> list[str]:
    return [path for attribute in module.decorators for path in _PATH.findall(attribute.source)]
