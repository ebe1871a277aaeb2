"""C#'s namespaces, and the usings that hold for a whole project."""

import re

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.languages.shared.nominal import NominalLanguage, leads_to, nearest, qualified
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.interface import Definition, Lookup
from rlm_lsp.resolve.members import external
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above
from rlm_lsp.resolve.values import ANYTHING, External, Module, Resolution, candidates_for, merged
from rlm_lsp.syntax.outline import TYPE_KINDS

_GLOBAL_USING = re.compile(r"\bglobal\s+using\b")
_USING_ITEM = re.compile(r"""<Using\s[^>]*?\bInclude\s*=\s*["']([\w.]+)["'](?![^>]*\bAlias\b)""")
_PROJECT_FILES = (".csproj", "Directory.Build.props", "Directory.Build.targets")


class Namespaces(NominalLanguage):
    def resolve_import(self, node: Node) -> Resolution:
        """The first word of a using is relative to each namespace around it. `global::` has no text."""
        if not node.text:
            return (Module(""),)
        lookup = Lookup(node.text, node.file, "any", node)
        found = merged(self.namespace_member(namespace, lookup) for namespace in namespaces_around(node.scope))
        return found or (External(node.text),)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        found = self.namespace_member(module.key, lookup)
        return (
            found
            if found or not lookup.node
            else external(self.resolver, lookup.file, qualified(module.key, lookup.name))
        )

    def namespace_member(self, namespace: str, lookup: Lookup) -> Resolution:
        node = lookup.node
        names = [f"{lookup.name}Attribute", lookup.name] if node and "decorator" in node.flags else [lookup.name]
        for name in names:
            declared = [found for found in self.types_in(namespace, name) if self.admits(found, lookup)]
            if declared := nearest(declared, lookup.file.path, self.project_of):
                return candidates_for(found for found in declared if self._is_first_part(found, declared))
        path = qualified(namespace, lookup.name)
        if path in self.types_named(lookup.name) and not self.types_in(namespace, lookup.name):
            return ANYTHING  # The outline recovered it from code that does not parse.
        return (Module(path),) if lookup.role != "call" and leads_to(path, node, self._declares) else ()

    def _is_first_part(self, type_: Declaration, namesakes: list[Declaration]) -> bool:
        parts = self.parts_of(type_)
        return not parts or next(found for found in namesakes if found in parts) is type_

    def _declares(self, namespace: str, name: str) -> bool:
        return any(qualified(namespace, word) in self.types_named(word) for word in (name, f"{name}Attribute"))

    @memoized
    def types_named(self, name: str) -> dict[str, list[Definition]]:
        """By their qualified names."""
        found: dict[str, list[Definition]] = {}
        for definition in self.resolver.definitions_named(name):
            if definition.symbol.kind in TYPE_KINDS and self.resolver.family_at(definition.path) == "csharp":
                found.setdefault(definition.symbol.qualified, []).append(definition)
        return found

    def types_in(self, namespace: str, name: str) -> list[Declaration]:
        definitions = self.types_named(name).get(qualified(namespace, name), ())
        return [found for definition in definitions for found in declarations_of(self.resolver, definition)]

    @memoized
    def parts_of(self, type_: Declaration) -> list[Declaration]:
        if "partial" not in type_.flags or not (symbol := type_.symbol):
            return []
        namesakes = self.types_in(symbol.qualified.rpartition(".")[0], type_.name)
        arity = len(type_.type_parameters)
        parts = [found for found in namesakes if "partial" in found.flags and len(found.type_parameters) == arity]
        return nearest(parts, type_.file.path, self.project_of)

    # Projects

    @memoized
    def _project_files(self) -> dict[str, list[str]]:
        """By their folders."""
        found: dict[str, list[str]] = {}
        for path in self.resolver.paths:
            if path.endswith(_PROJECT_FILES):
                found.setdefault(folder_of(path), []).append(path)
        return found

    def project_of(self, path: str) -> str:
        """The folder of the nearest project file, or else the root."""
        files = self._project_files()
        return next((f for f in folders_above(path) if any(p.endswith(".csproj") for p in files.get(f, ()))), "")

    @memoized
    def _global_usings(self) -> list[str]:
        paths = (path for path in self.resolver.paths_holding("global") if self.resolver.family_at(path) == "csharp")
        return [path for path in paths if _GLOBAL_USING.search(self.resolver.text(path))]

    @memoized
    def files_with_global_usings(self, project: str | None) -> list[File]:
        """Those of one project and those that lie in none, or with None, all."""
        paths = self._global_usings()
        return self.resolver.files(path for path in paths if project is None or self.project_of(path) in ("", project))

    @memoized
    def project_usings(self, project: str) -> list[str]:
        paths = (path for folder in folders_above(f"{project}/_") for path in self._project_files().get(folder, ()))
        return [namespace for path in paths for namespace in _USING_ITEM.findall(self.resolver.text(path))]


def namespace_of(scope: Scope) -> str:
    return ".".join(reversed([holder.name for holder in scope.enclosing() if holder.kind == "namespace"]))


def namespaces_around(scope: Scope) -> list[str]:
    """Innermost first, down to the global one."""
    words = name.split(".") if (name := namespace_of(scope)) else []
    return [".".join(words[:count]) for count in range(len(words), -1, -1)]
