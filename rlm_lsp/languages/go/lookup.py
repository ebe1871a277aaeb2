"""Go's rules of lookup."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.languages.go.modules import Modules, is_standard, usual_name
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.hierarchy import lineage
from rlm_lsp.resolve.interface import Language, Lookup, Resolver
from rlm_lsp.resolve.members import inputs_of
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.names import resolve_name
from rlm_lsp.resolve.paths import folder_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    External,
    ExternalMember,
    ExternalResult,
    Function,
    Instance,
    Module,
    Resolution,
    Value,
    Values,
    candidates_for,
    candidates_in,
    doubted,
    merged,
    union,
)

_PREDECLARED = """any append byte clear close comparable complex complex64 complex128 copy delete float32 imag int8
    int16 int32 int64 make new panic print println real recover rune uint uint8 uint16 uint32 uint64 uintptr _"""
_GENERIC_PACKAGES = ("cmp", "iter", "maps", "reflect", "slices", "sync", "unique", "weak")
_BUILT_IN = frozenset(_PREDECLARED.split())


def _is_plain_library_function(callee: Value) -> bool:
    """Whether its result's type can't depend on its arguments'. A method has no type parameters of its own."""
    if isinstance(callee, External):
        package = callee.path.rpartition(".")[0]
        return callee.is_placed and is_standard(package) and package not in _GENERIC_PACKAGES
    return isinstance(callee, ExternalMember)


class Go(Language):
    builtins: ClassVar[Mapping[str, str]] = {"float": "float64", "list": "__slice__", "map": "__map__"}

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._modules = Modules(resolver)

    # Packages

    def resolve_import(self, node: Node) -> Resolution:
        return (self._modules.find(folder_of(node.file.path), node.text),)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        declared = self._declared_in(module.key, self._modules.package_in(module.key), lookup.name)
        return candidates_for(found for found in declared if not found.owner)

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        is_known = "." not in path or is_standard(path.rpartition(".")[0])
        return prelude.top.named(path.rpartition("/")[2].replace(".", "_")) if is_known else []

    @memoized
    def _declared_in(self, folder: str, package: str, name: str) -> list[Declaration]:
        """With the methods of that name."""
        files = self.resolver.files(self._definers(name).get(folder, ()))
        declared = (found for file in files if file.package == package for found in file.top.named(name))
        return [found for found in declared if found.kind != "import"]

    @memoized
    def _definers(self, name: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.resolver.paths_defining(name):
            if path.endswith(".go"):
                found.setdefault(folder_of(path), []).append(path)
        return found

    @memoized
    def _imports(self, file: File) -> dict[str, Module | External]:
        """Those with no written name, by the names of their packages."""
        paths = (found.value.text for found in file.declarations("import") if not found.name and found.value)
        modules = (self._modules.find(folder_of(file.path), path) for path in paths)
        return {
            self._modules.package_in(module.key) if isinstance(module, Module) else usual_name(module.path): module
            for module in modules
        }

    # Names

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        is_bare = lookup.node is not None and lookup.node.kind == "name"
        return not (is_bare and declaration.owner)

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        file = scope.file
        if scope.parent or file.is_library:
            return ()
        if module := self._imports(file).get(lookup.name):
            return (module,) if isinstance(module, Module) else ()
        declared = self._declared_in(folder_of(file.path), file.package, lookup.name)
        return candidates_for(found for found in declared if not found.owner)

    def resolve_global(self, lookup: Lookup) -> Resolution:
        if lookup.name in _BUILT_IN or lookup.file.is_library:
            return (External(lookup.name),)
        imports = self._imports(lookup.file)
        if module := imports.get(lookup.name):
            return (module,)
        # A library's package need not be named as its path suggests.
        parent = lookup.node and lookup.node.parent
        libraries = [module for module in imports.values() if isinstance(module, External)]
        if parent and parent.kind == "member" and libraries:
            return (External(lookup.name, all(library.is_placed for library in libraries)),)
        return ()

    # Members

    def detached_members(self, type_: Declaration, name: str) -> list[Declaration]:
        if type_.file.is_library or type_.kind != "class" or type_.scope.parent:
            return []
        return self._methods(folder_of(type_.file.path), type_.file.package, name).get(type_.name, [])

    @memoized
    def _methods(self, folder: str, package: str, name: str) -> dict[str, list[Declaration]]:
        found: dict[str, list[Declaration]] = {}
        for method in self._declared_in(folder, package, name):
            if owner := method.owner:
                found.setdefault((owner.children[0] if owner.kind == "generic" else owner).text, []).append(method)
        return found

    def implicit_bases(self, type_: Declaration) -> Values:
        """A defined type has the fields and the elements of its underlying type."""
        underlying = self.resolver.instances_of(type_.type) if type_.type else ()
        return tuple(value for value in underlying if not isinstance(value, Function))

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        """In `Table{key: 1}`, the key is a field only if Table is a struct."""
        if not (node := lookup.node) or node.kind != "labeled" or candidates_in(found):
            return found
        named = candidates_in(resolve_name(self.resolver, lookup, node.scope))
        values = tuple(
            key for key in named if key.declaration.kind in ("variable", "parameter") and not key.declaration.owner
        )
        is_table = any(
            isinstance(view, Instance) and view.type.file.is_library for view in lineage(self.resolver, receiver)
        )
        return (values or found) if is_table else merged([found, doubted(values)])

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        """A method hides that of an embedded struct, but no call of that one ever runs it."""
        return base_type.kind == "interface"

    def is_only_embedded(self, base_type: Declaration) -> bool:
        return base_type.kind != "interface"

    def is_structural(self, type_: Declaration) -> bool:
        return type_.kind == "interface"

    def twins_of(self, declaration: Declaration) -> list[Declaration]:
        """The versions for other platforms."""
        file, owner = declaration.file, declaration.owner
        if file.is_library or declaration.scope.parent or declaration.name in ("init", "main"):
            return []
        namesakes = self._declared_in(folder_of(file.path), file.package, declaration.name)
        return [
            twin
            for twin in namesakes
            if twin.file is not file and (twin.owner and twin.owner.source) == (owner and owner.source)
        ]

    # Inference

    def special_type(self, node: Node) -> Values | None:
        declared = node.declaration
        is_empty = declared and declared.kind == "interface" and not node.children
        return ANYTHING if is_empty or (node.kind == "name" and node.text == "any") else None

    def special_value(self, node: Node) -> Values | None:
        if node.kind != "call":
            return None
        callee, resolver = node.children[0], self.resolver
        if callee.text in ("make", "new", "append", "any", "recover") and resolver.resolve(callee) == (
            External(callee.text),
        ):
            if not node.arguments or callee.text == "any":
                return ANYTHING
            return (resolver.infer if callee.text == "append" else resolver.instances_of)(node.arguments[0])
        callees = resolver.infer(callee)
        if callee.kind == "index" and (
            generic := tuple(value for value in resolver.infer(callee.children[0]) if isinstance(value, Function))
        ):
            return resolver.call(generic, node)
        if callees and all(map(_is_plain_library_function, callees)):
            return (ExternalResult(inputs_of(resolver, callees)),)
        if callees and all(isinstance(value, Instance) and value.type.type for value in callees):
            return resolver.call(union(map(self._underlying, callees)), node)
        return None

    def _underlying(self, value: Value) -> Values:
        """The function type behind a type such as `type Handler func(*Context) error`."""
        views = [view for view in lineage(self.resolver, value) if isinstance(view, Instance) and view.type.type]
        found = union(
            substitute(self.resolver.instances_of(view.type.type), view.bindings)
            for view in views[-1:]
            if view.type.type
        )
        return found or ANYTHING

    # Uses

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        return declaration.name[:1].isupper() or folder_of(declaration.file.path) == folder_of(node.file.path)
