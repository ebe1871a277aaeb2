"""The extension methods that a C# file has in view, through its namespaces and usings."""

import re

from rlm_lsp.ir.nodes import Declaration, Scope
from rlm_lsp.languages.csharp.modules import Namespaces, namespaces_around
from rlm_lsp.languages.shared.extensions import extended_type
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.interface import Definition, Lookup, Resolver
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.values import (
    Class,
    Module,
    candidates_in,
)


class ExtensionMethods(Namespaces):
    def extensions_in_view(self, lookup: Lookup) -> list[Declaration]:
        found = [
            method
            for holder in (candidates_in(self.stub("Extensions", lookup.file)))
            for method in holder.declaration.members(lookup.name)
        ]
        if lookup.node and (definitions := self._extensions_named(lookup.name)):
            scope = next(
                s
                for s in lookup.node.scope.outward()
                if not s.parent or (s.declaration and s.declaration.kind == "namespace")
            )
            in_view = self._holders_in_view(scope)
            for definition in definitions:
                holder = _holder_of(self.resolver, definition)
                if holder in in_view or holder.rpartition(".")[0] in in_view or not self.project_of(lookup.file.path):
                    found += filter(extended_type, declarations_of(self.resolver, definition))
        return [extension for extension in found if self.admits(extension, lookup)]

    @memoized
    def _extensions_named(self, name: str) -> list[Definition]:
        """The text is searched, so that no file is lowered for a plain method."""
        header = re.compile(rf"\b{re.escape(name)}\s*(?:<[^()]*>)?\s*\([^()]*?\bthis\b|\bextension\s*[<(]")
        named = [found for found in self.resolver.definitions_named(name) if found.path.endswith(".cs")]
        named = [found for found in named if "static" in found.symbol.signature or _is_in_block(self.resolver, found)]
        paths = {path for path in {found.path for found in named} if header.search(self.resolver.text(path))}
        return [found for found in named if found.path in paths]

    @recursive(frozenset())
    def _holders_in_view(self, scope: Scope) -> frozenset[str]:
        """The namespaces, and the classes of static usings, whose extension methods can be called."""
        project = self.project_of(scope.file.path)
        usings = [using for outer in scope.outward() for using in outer.wildcards]
        for file in self.files_with_global_usings(project):
            usings += (using for using in file.top.wildcards if "exported" in using.flags)
        names = {*namespaces_around(scope), *self.project_usings(project)}
        for value in (value for using in usings for value in self.resolver.infer(using)):
            if isinstance(value, Module):
                names.add(value.key)
            elif isinstance(value, Class) and (symbol := value.type.symbol):
                names.add(symbol.qualified)
        return frozenset(names)


def _is_in_block(resolver: Resolver, member: Definition) -> bool:
    return any(symbol.kind == "impl" for symbol in resolver.outline(member.path).symbols)


def _holder_of(resolver: Resolver, member: Definition) -> str:
    """The qualified name of the static class, also from within an `extension` block."""
    around = resolver.outline(member.path).enclosing(member.symbol.name_line)
    return next((symbol.qualified for symbol in around if symbol.kind == "class"), "")
