"""What a namespace holds under a name, as one file sees it. A namespace's key is its names joined by dots."""

import re

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.languages.cpp.modules import Includes, is_header
from rlm_lsp.resolve.interface import Definition, Lookup, Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import Resolution, candidates_for, doubted
from rlm_lsp.syntax.outline import Symbol

MAX_DEFINING_FILES = 100
"""A name that more files define is looked up only in those that are included."""
NAMESAKES = Limit(24, "Only {most} of the files that declare {name} were read.")

_NESTED_KINDS = ("constant", "macro", "struct", "enum")
"""What an outline may put within a type or a namespace, though it is in view outside."""


def key_of(scope: Scope) -> str:
    return ".".join(reversed([holder.name for holder in scope.enclosing() if holder.kind == "namespace"]))


def within(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def is_namespace(scope: Scope) -> bool:
    return scope.declaration.kind == "namespace" if scope.declaration else not scope.parent


def is_tag(node: Node | None) -> bool:
    """Whether it follows `struct`, `union` or `enum`."""
    return node is not None and node.kind == "name" and "path" in node.flags


def declared_in(file: File, name: str) -> dict[str, list[Declaration]]:
    """By the key of the namespace in which each is in view."""
    found: dict[str, list[Declaration]] = {}
    for declared in file.declarations_named(name):
        scope = declared.scope
        while (holder := scope.declaration) and holder.kind == "class":
            is_flat = file.language == "c" and declared.kind == "class"
            if not (is_flat or "exported" in holder.flags or (scope is not declared.scope and file.language == "c")):
                break
            scope = holder.scope
        if is_namespace(scope) and not declared.owner and declared.kind != "type_parameter":
            found.setdefault(key_of(scope), []).append(declared)
    return found


class Namespaces:
    def __init__(self, resolver: Resolver, includes: Includes) -> None:
        self.resolver, self.memo, self._includes = resolver, resolver.memo, includes

    @memoized
    def definitions(self, name: str, path: str = "") -> list[Definition]:
        """From outlines. `path` is the file that asks, which matters only for a name that many define."""
        if not self.is_common(name):
            return self.definitions(name) if path else self._listed(name, self._defining(name))
        included = self._includes.closure(path) if path else frozenset[str]()
        return self._listed(name, [found for found in self._defining(name) if found in included])

    def is_common(self, name: str) -> bool:
        return len(self._defining(name)) > MAX_DEFINING_FILES

    @memoized
    def _defining(self, name: str) -> list[str]:
        return [path for path in self.resolver.paths_defining(name) if self.resolver.family_at(path) == "c"]

    def _listed(self, name: str, paths: list[str]) -> list[Definition]:
        symbols = ((path, symbol) for path in paths for symbol in self.resolver.outline(path).symbols)
        return [Definition(path, symbol) for path, symbol in symbols if symbol.name == name]

    def has_namespace(self, key: str, lookup: Lookup) -> bool:
        if any(found.kind == "namespace" for found in lookup.file.derived(declared_in, lookup.name).get(key, ())):
            return True
        symbols = (found.symbol for found in self.definitions(lookup.name, lookup.file.path))
        return any(symbol.kind == "module" and symbol.qualified == within(key, lookup.name) for symbol in symbols)

    def member(self, key: str, lookup: Lookup) -> Resolution:
        file = lookup.file
        own = self._admitted([file], key, lookup)
        if file.language == "c" and any("abstract" not in found.flags for found in own):
            return candidates_for(own)
        listed = self.definitions(lookup.name, file.path)
        paths = list(dict.fromkeys(p for p, symbol in listed if p != file.path and _may_be_in(symbol, key, lookup)))
        headers = list(filter(is_header, paths))
        if len(headers) == 1 and not own and not file.is_library:
            included = headers  # No other could be meant, so the includes need not be followed.
        else:
            included = [path for path in paths if path in self._includes.closure(file.path)]
        if found := own + self._admitted(self._files(included, lookup), key, lookup):
            return candidates_for(found)
        return self._not_included(key, lookup, [path for path in paths if path not in included])

    def _not_included(self, key: str, lookup: Lookup, paths: list[str]) -> Resolution:
        """A header may count on what its includer has, a struct may be opaque, and a prototype may be missing."""
        is_inserted = is_header(lookup.file.path)
        found = [
            declared
            for declared in self._admitted(self._files(paths, lookup), key, lookup)
            if is_header(declared.file.path)
            or _has_linkage(declared, lookup)
            or (is_inserted and "private" in declared.flags and _is_in_macro(lookup.node))
            or lookup.file.path in self._includes.closure(declared.file.path)
        ]
        whole = [declared for declared in found if "abstract" not in declared.flags] or found
        return candidates_for(whole) if len({one.file for one in whole}) == 1 else doubted(candidates_for(whole))

    def anywhere(self, lookup: Lookup) -> Resolution:
        """By a `using` in a header, an inline namespace, or the namespace of an argument."""
        listed = self.definitions(lookup.name, lookup.file.path)
        included = self._includes.closure(lookup.file.path) if listed else frozenset[str]()
        paths = [path for path, symbol in listed if path in included and symbol.kind not in ("method", "field")]
        files = self._files(list(dict.fromkeys(paths)), lookup)
        keys = list(dict.fromkeys(key for file in files for key in file.derived(declared_in, lookup.name)))
        found = candidates_for(declared for key in keys for declared in self._admitted(files, key, lookup))
        return found if len(keys) == 1 else doubted(found)

    def unlisted_constant(self, lookup: Lookup) -> Resolution:
        """An outline leaves out the constants of an enum that is written on one line."""
        paths = self.resolver.paths_holding(lookup.name)
        included = self._includes.closure(lookup.file.path)
        headers = (path for path in paths if path in included and self._has_short_enum(path, lookup.name))
        keys = [key_of(scope) for scope in lookup.node.scope.outward()] if lookup.node else [""]
        files = self._files(list(headers), lookup)
        return candidates_for(found for key in dict.fromkeys(keys) for found in self._admitted(files, key, lookup))

    @memoized
    def _has_short_enum(self, path: str, name: str) -> bool:
        return bool(re.search(rf"\benum\b[^\n;]*\b{re.escape(name)}\b[^\n]*}}", self.resolver.text(path)))

    def _files(self, paths: list[str], lookup: Lookup) -> list[File]:
        return self.resolver.files(NAMESAKES.take(paths, name=lookup.name))

    def _admitted(self, files: list[File], key: str, lookup: Lookup) -> list[Declaration]:
        language = self.resolver.language(lookup.file)
        named = (found for file in files for found in file.derived(declared_in, lookup.name).get(key, ()))
        return [found for found in named if found.kind != "namespace" and language.admits(found, lookup)]


def _may_be_in(symbol: Symbol, key: str, lookup: Lookup) -> bool:
    if symbol.kind == "module" or (is_tag(lookup.node) and symbol.kind in ("function", "variable", "macro")):
        return False
    is_nested = symbol.kind in _NESTED_KINDS and symbol.qualified.startswith(key)
    return is_nested or symbol.qualified == within(key, symbol.name)


def _has_linkage(declared: Declaration, lookup: Lookup) -> bool:
    if declared.kind == "class":
        return "private" not in declared.flags
    is_shared = declared.kind == "function" or (declared.kind == "variable" and is_header(lookup.file.path))
    return is_shared and not {"private", "abstract"}.intersection(declared.flags)


def _is_in_macro(node: Node | None) -> bool:
    return node is not None and any(holder.kind == "macro" for holder in node.scope.enclosing())
