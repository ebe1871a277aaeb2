"""The packages of Java and Kotlin. A file is in the package that it declares, wherever it lies."""

import re

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.languages.shared.nominal import NominalLanguage, leads_to, nearest, qualified
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import external
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import ANYTHING, External, Module, Resolution, Value, candidates_for

_PACKAGE = re.compile(r"\bpackage\s+([\w.`]+)")


class JvmLanguage(NominalLanguage):
    def resolve_import(self, node: Node) -> Resolution:
        return self.module_member(Module(""), Lookup(node.text, node.file, "any", node))

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        if found := self.package_member(module.key, lookup):
            return found
        if not lookup.node:
            return ()
        path = qualified(module.key, lookup.name)
        if leads_to(path, lookup.node, self._has):
            return (Module(path),)
        return external(self.resolver, lookup.file, path)

    def package_member(self, package: str, lookup: Lookup) -> Resolution:
        declared = [
            found
            for found in self.declared_in(package, lookup.name)
            if self.admits(found, lookup) and ("private" not in found.flags or found.file is lookup.file)
        ]
        if not declared and self._is_unparsed(package, lookup.name):
            return ANYTHING
        is_overloaded = any(found.kind == "function" or found.owner for found in declared)
        return candidates_for(declared if is_overloaded else nearest(declared, lookup.file.path, _project_of))

    def resolve_global(self, lookup: Lookup) -> Resolution:
        return (Module(lookup.name),) if leads_to(lookup.name, lookup.node, self._has) else (External(lookup.name),)

    def _has(self, package: str, name: str) -> bool:
        return bool(self.declared_in(package, name)) or self.is_file_class(package, name)

    def is_file_class(self, package: str, name: str) -> bool:
        """To Java, `CartKt` holds the top-level functions of Cart.kt."""
        paths = self.resolver.paths_named(f"{name[:-2]}.kt") if name.endswith("Kt") else []
        return any(package in self._packages_spelt(path) or not package for path in paths)

    @memoized
    def declared_in(self, package: str, name: str) -> list[Declaration]:
        paths = [path for path in self._paths_declaring(name) if not package or package in self._packages_spelt(path)]
        files = (file for file in self.resolver.files(paths) if file.package == package)
        return [found for file in files for found in file.top.named(name) if found.kind != "import"]

    @memoized
    def _is_unparsed(self, package: str, name: str) -> bool:
        """Whether only the outline has it, which recovers more from broken code."""
        paths = [path for path in self._paths_declaring(name) if package in self._packages_spelt(path)]
        return any(not (file := self.resolver.file(path)) or not file.top.named(name) for path in paths)

    @memoized
    def _paths_declaring(self, name: str) -> list[str]:
        paths = {path for path, symbol in self.resolver.definitions_named(name) if not symbol.depth}
        return sorted(path for path in paths if self.resolver.family_at(path) == "jvm")

    @memoized
    def _packages_spelt(self, path: str) -> set[str]:
        """It spares the lowering of a namesake in another package."""
        return {package.replace("`", "") for package in _PACKAGE.findall(self.resolver.text(path))}

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        """Only the other language has another spelling for a property."""
        is_spelt = node.text == declaration.name or declaration.name in ("invoke", "constructor")
        return (is_spelt or node.file.language != declaration.file.language) and super().may_mean(declaration, node)

    def may_be_ours(self, external: Value, declaration: Declaration) -> bool:
        """Java reaches a Kotlin file's functions through a class that the file may name as it likes."""
        if declaration.file.language != "kotlin" or declaration.scope.parent or not isinstance(external, External):
            return False
        holder = external.path.rpartition(".")[0].rpartition(".")[2]
        return bool(holder) and f'JvmName("{holder}")'.encode() in declaration.file.source


def _project_of(path: str) -> str:
    return f"/{path}".partition("/src/")[0]


def accessor_names(name: str) -> list[str]:
    """The getter and the setter that Java sees for a property."""
    if name.startswith("is") and name[2:3].isupper():
        return [name, f"set{name[2:]}"]
    return [prefix + name[:1].upper() + name[1:] for prefix in ("get", "set")]


def property_names(accessor: str) -> list[str]:
    """The properties that Kotlin may see for a getter or a setter."""
    if not accessor.startswith(("get", "set")) or not (stem := accessor[3:])[:1].isupper():
        return []
    lowered = re.sub(r"^[A-Z](?:[A-Z]*(?![a-z]))?", lambda capitals: capitals[0].lower(), stem)
    return [*dict.fromkeys([lowered, stem[0].lower() + stem[1:], stem]), *([f"is{stem}"] if accessor[0] == "s" else [])]
