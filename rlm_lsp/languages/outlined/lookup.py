"""Rules of lookup for languages whose top-level names any file may see."""

import re

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import MEMBER_HOLDERS, TYPE_KINDS
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.interface import Definition, Language, Lookup
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.names import local_declarations, receiver_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    Class,
    Instance,
    Resolution,
    Value,
    candidates_for,
    candidates_in,
    merged,
)
from rlm_lsp.syntax import outline

MAX_FILES = 100
"""A name that more files define is unknown, and none of them is read."""

_PRIVATE = re.compile(r"(?:\w+ )*?(?:local|fileprivate|defp)\b")
_LOADED = re.compile(r"""(?:require|@import)\s*\(?\s*["'](?:[^"']*?[./])??([\w-]+)(?:\.zig)?["']""")


class Outlined(Language):
    # Names

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        """A type's overloads may be spread over its extensions."""
        if not (holder := scope.declaration) or holder.kind not in MEMBER_HOLDERS:
            return ()
        own = (value for value in receiver_of(self.resolver, holder) if isinstance(value, Instance))
        members = candidates_in(merged(inherited_member(self.resolver, value, lookup) for value in own))
        return tuple(members) or candidates_for(
            found for found in scope.named(lookup.name) if found.kind != "constructor"
        )

    def resolve_global(self, lookup: Lookup) -> Resolution:
        """A namesake that is a member may be meant too, through a base or an import that is not followed."""
        file, path = lookup.file, lookup.node.source if lookup.node and lookup.node.word else lookup.name
        named = self._namesakes(file, lookup.name)
        if "." in path and path[0].isupper():
            ends = [*self._namesakes(file, path), *self._namesakes(file, path.rpartition(".")[2])]
            named = [found for found in dict.fromkeys(ends) if f".{found.symbol.qualified}".endswith(f".{path}")]
        shared = [found for found in named if found.path == file.path or not _PRIVATE.match(found.symbol.signature)]
        visible = [found for found in shared if _is_global(found.symbol)]
        has_rivals = len(shared) > len(visible) and file.language not in ("lua", "bash")
        return merged([self._only(self._nearest(file, visible)), ANYTHING * has_rivals])

    def _nearest(self, file: File, definitions: list[Definition]) -> list[Definition]:
        """Those in the file itself, or else in the files that its imports mention."""
        mentioned = set(re.findall(r"[\w-]+", " ".join(file.outline.imports)))
        own = [found for found in definitions if found.path == file.path]
        return own or [found for found in definitions if _stem(found.path) in mentioned] or definitions

    def _only(self, definitions: list[Definition]) -> Resolution:
        if len({definition.id for definition in definitions}) != 1:
            return ANYTHING
        return candidates_for(d for found in definitions for d in declarations_of(self.resolver, found)) or ANYTHING

    def _namesakes(self, file: File, name: str) -> list[Definition]:
        return self._in_family(self.resolver.family_at(file.path), name)

    @memoized
    def _in_family(self, family: str, name: str) -> list[Definition]:
        resolver = self.resolver
        named = resolver.definitions_named(name) if len(resolver.paths_defining(name)) <= MAX_FILES else []
        return [found for found in named if resolver.family_at(found.path) == family and found.symbol.kind != "impl"]

    def is_bare_member(self, node: Node) -> bool:
        return node.file.language not in ("lua", "bash")

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        """In a shell, `-v` and `v` are different words."""
        return node.file.language != "bash" or node.text == declaration.name

    # Members

    @memoized
    def parts_of(self, type_: Declaration) -> list[Declaration]:
        """Swift's extensions, if only one type has the name. A Scala class and its companion stay apart."""
        resolver = self.resolver
        if len({found.id for found in self._namesakes(type_.file, type_.name)}) > 1:
            return []
        named = resolver.definitions_named(type_.name)
        files = resolver.files({path for path, symbol in named if symbol.kind == "impl"})
        extensions = (
            found for file in files if file.language == type_.file.language for found in file.declarations("extension")
        )
        return sorted((e for e in extensions if e.owner and e.owner.text == type_.name), key=lambda e: e.file.path)

    def inherits_constructors(self, type_: Declaration) -> bool:
        return type_.file.language == "swift"

    def refine_name(self, lookup: Lookup, found: Resolution) -> Resolution:
        """Of a class and its companion object, a call or a type means the class, and a receiver means the object."""
        declared, node = candidates_in(found), lookup.node
        if node and node.file.language == "elixir" and _is_variable(node):
            return tuple(one for one in declared if one.declaration.kind != "function") or ANYTHING
        kinds = {candidate.declaration.kind for candidate in declared}
        if "object" not in kinds or len(kinds) < 2 or not kinds <= TYPE_KINDS or not lookup.node:
            return found
        is_receiver = lookup.node.parent is not None and lookup.node.parent.kind == "member"
        return tuple(one for one in declared if (one.declaration.kind == "object") == is_receiver)

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        """Any type may be extended from elsewhere, so that a member that is not found is unknown."""
        if candidates_in(found) and isinstance(receiver, Instance | Class):
            return found
        node = lookup.node
        return self._qualified(node.children[0], lookup) if node and node.kind == "member" else ANYTHING

    def _qualified(self, qualifier: Node, lookup: Lookup) -> Resolution:
        """The qualifier is the definition's owner, or holds the file that was loaded into it."""
        if qualifier.kind not in ("name", "member"):
            return ANYTHING
        file, named = lookup.file, self._namesakes(lookup.file, lookup.name)
        declared = local_declarations(self, qualifier) if qualifier.kind == "name" else []
        lines = (file.line_text(found.node.line) for found in declared)
        if loaded := [load[1] for line in lines if (load := _LOADED.search(line))]:
            return self._only(
                [one for one in named if _stem(one.path) in loaded and one.symbol.qualified.count(".") < 2]
            )
        owner = qualifier.text
        if owner == "self":
            methods = (holder.owner.text for holder in qualifier.scope.enclosing() if holder.owner)
            owner = next(methods, "")
        elif any(found.scope.parent for found in declared):
            return ANYTHING
        is_near = bool(declared) or qualifier.text == "self" or not owner[:1].isupper()
        return self._only(
            [one for one in named if one.symbol.owner == owner != "" and (one.path == file.path or not is_near)]
        )


def _is_variable(node: Node) -> bool:
    """In Elixir, a function with no parentheses is piped into or captured."""
    return not node.call and not node.file.source[max(node.start - 4, 0) : node.start].rstrip().endswith((b"|>", b"&"))


def _is_global(symbol: outline.Symbol) -> bool:
    return not symbol.owner or symbol.kind in outline.TYPE_KINDS or symbol.kind in ("module", "macro")


def _stem(path: str) -> str:
    *folders, name = path.split("/")
    return folders[-1] if folders and name == "init.lua" else name.partition(".")[0]
