"""From a dotted name to a module. A module's key is its path without the ending.

`import farm.scale` is looked for in this order: in the folders above the importer that are no packages themselves, each
with its `src` and `lib`; where a manifest maps `farm`; in the source folders of the workspace's other projects; in any
other folder that is no package. A regular package hides the folders without `__init__.py` (PEP 420), and those add up
to one namespace.
"""

import configparser
import re
import sys
import tomllib
from typing import Any

from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above, joined
from rlm_lsp.resolve.values import External, Module, Values
from rlm_lsp.syntax.categories import is_source

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SOURCE_FOLDERS = ("", "src", "lib")
_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_PACKAGE_DIR = re.compile(r"package_dir\s*=\s*\{([^}]*)\}")
_ENTRY = re.compile(r"""["']([\w.]*)["']\s*:\s*["']([^"']+)["']""")
_REQUIREMENT = re.compile(r"""(?m)(?:^\s*|["'])([A-Za-z][\w.-]*)\s*(?:[<>=~!\[;@"']|$)""")


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self.memo = resolver, resolver.memo

    def path_of(self, key: str) -> str:
        """Empty for a namespace package."""
        paths = ((key + ending).lstrip("/") for ending in _ENDINGS)
        return next((path for path in paths if path in self._resolver.paths), "")

    def at(self, key: str) -> Values:
        return (Module(key),) if self.path_of(key) or key in self._folders() else ()

    @memoized
    def named(self, folder: str, module: str) -> Values:
        """As a file in `folder` imports it."""
        dotted = module.lstrip(".")
        if dots := len(module) - len(dotted):
            key = joined(folder, "../" * (dots - 1) + dotted.replace(".", "/"))
            return self.at(key) or ((External(dotted, is_placed=False),) if dotted else (Module(key),))
        first, *rest = module.split(".")
        if first in sys.stdlib_module_names and not (
            self.path_of(joined(folder, first)) and not self._is_package(folder)
        ):
            return (External(module),)
        keys = self._mapped(module) or [joined(top, "/".join(rest)) for top in self._tops(folder, first)]
        found = [key for key in keys if self.path_of(key)] or [key for key in keys if self.at(key)]
        return tuple(map(Module, found)) or (External(module, is_placed=not keys and self.is_required(first)),)

    def _mapped(self, module: str) -> list[str]:
        return [
            joined(target, module.removeprefix(package).lstrip(".").replace(".", "/"))
            for package, target in self._package_folders()
            if package and f"{module}.".startswith(f"{package}.")
        ]

    @memoized
    def _tops(self, folder: str, name: str) -> list[str]:
        near = [above for above in folders_above(joined(folder, "_")) if not self._is_package(above)]
        roots = [joined(above, inner) for above in near for inner in _SOURCE_FOLDERS]
        if found := next((key for root in roots if self.path_of(key := joined(root, name))), None):
            return [found]
        projects = [target for package, target in self._package_folders() if not package]
        keys = list(dict.fromkeys(joined(root, name) for root in (*roots, *projects)))
        if found_elsewhere := [key for key in keys if self.path_of(key)]:
            return found_elsewhere
        portions = [key for key in keys if key in self._folders()]
        if self.is_required(name):
            return portions
        if self._is_package("") and name == self._resolver.root_name:
            return [""]
        return self._anywhere(name) or portions

    def _anywhere(self, name: str) -> list[str]:
        """A script may put any folder on the path, so the only module of its name is taken."""
        keys = [path.removesuffix(".py") for path in self._resolver.paths_named(f"{name}.py")]
        packages = map(folder_of, self._resolver.paths_named("__init__.py"))
        keys += [package for package in packages if package.rpartition("/")[2] == name]
        rooted = [key for key in keys if not folder_of(key) or not self._is_package(folder_of(key))]
        rooted = [key for key in rooted if is_source(f"{key}.py")] or rooted
        return rooted if len(rooted) == 1 else []

    def _is_package(self, folder: str) -> bool:
        return joined(folder, "__init__.py") in self._resolver.paths

    def is_required(self, name: str) -> bool:
        return name.lower() in self._requirements()

    @memoized
    def _folders(self) -> frozenset[str]:
        """Any folder with Python below it can be a namespace package."""
        holders = {folder_of(path) for path in self._resolver.paths if path.endswith(".py")}
        return frozenset(folder for holder in holders for folder in folders_above(f"{holder}/_"))

    @memoized
    def _package_folders(self) -> list[tuple[str, str]]:
        """Each package that a manifest maps, with its folder. The package "" is a folder that holds packages."""
        found = []
        for name in _MANIFESTS:
            for path in self._resolver.paths_named(name):
                text = self._resolver.text(path)
                mapped = _from_pyproject(text) if name.endswith(".toml") else _from_setup(name, text)
                mapped += [("", inner) for inner in _SOURCE_FOLDERS]
                found += [(package, joined(folder_of(path), target)) for package, target in mapped]
        return list(dict.fromkeys(found))

    @memoized
    def _requirements(self) -> frozenset[str]:
        """The distributions that the manifests ask for and none of them builds, as their usual import names."""
        required, built = set[str](), set[str]()
        for path in self._resolver.paths_named("pyproject.toml"):
            manifest = _toml(self._resolver.text(path))
            built.add(str(_at(manifest, "project.name") or _at(manifest, "tool.poetry.name")))
            places = ("project.dependencies", "project.optional-dependencies", "dependency-groups", "tool.poetry")
            required.update(_REQUIREMENT.findall(repr([_at(manifest, place) for place in places])))
        for name in ("requirements.txt", "requirements.in"):
            for path in self._resolver.paths_named(name):
                required.update(_REQUIREMENT.findall(self._resolver.text(path)))
        return frozenset(map(_import_name, required)) - frozenset(map(_import_name, built))


def _import_name(distribution: str) -> str:
    return re.sub(r"[-.]", "_", distribution.lower())


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return {}


def _at(table: Any, keys: str) -> Any:
    for key in keys.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _from_pyproject(text: str) -> list[tuple[str, str]]:
    manifest = _toml(text)
    mapped = _at(manifest, "tool.setuptools.package-dir")
    found = [(package, str(target)) for package, target in mapped.items()] if isinstance(mapped, dict) else []
    places = ("setuptools.packages.find.where", "pytest.ini_options.pythonpath", "maturin.python-source")
    for roots in (_at(manifest, f"tool.{place}") for place in (*places, "pdm.build.package-dir")):
        found += [("", str(root)) for root in (roots if isinstance(roots, list) else filter(None, [roots]))]
    poetry, hatch = (_at(manifest, f"tool.{place}.packages") for place in ("poetry", "hatch.build.targets.wheel"))
    found += [("", str(_at(package, "from") or "")) for package in (poetry if isinstance(poetry, list) else ())]
    return found + [("", folder_of(str(package))) for package in (hatch if isinstance(hatch, list) else ())]


def _from_setup(name: str, text: str) -> list[tuple[str, str]]:
    if name == "setup.py":
        return [entry for table in _PACKAGE_DIR.findall(text) for entry in _ENTRY.findall(table)]
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text)
    except configparser.Error:
        return []
    entries = (line.partition("=") for line in parser.get("options", "package_dir", fallback="").splitlines())
    return [(package.strip(), target.strip()) for package, _, target in entries if target]
