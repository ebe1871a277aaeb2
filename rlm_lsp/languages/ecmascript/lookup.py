"""The rules of lookup in JavaScript and TypeScript."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import Protocol
from rlm_lsp.languages.ecmascript import inference
from rlm_lsp.languages.ecmascript.components import option_value, options_named
from rlm_lsp.languages.ecmascript.exports import (
    COMPONENT_SUFFIXES,
    ambient_members,
    augmentations,
    described_modules,
    exported,
    globals_named,
    whole_module,
)
from rlm_lsp.languages.ecmascript.lower_assignments import GLOBAL_OBJECTS, WHOLE_MODULE
from rlm_lsp.languages.ecmascript.lower_types import CALL, INDEX
from rlm_lsp.languages.ecmascript.modules import Modules
from rlm_lsp.resolve.hierarchy import is_member, lineage
from rlm_lsp.resolve.interface import Language, Lookup, Resolver
from rlm_lsp.resolve.members import follow_aliases, inherited_member, member_of
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import (
    Candidate,
    Class,
    External,
    ExternalInstance,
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

_ONLY_TYPES = ("interface", "alias", "type_parameter")
_TYPES = (*_ONLY_TYPES, "class", "namespace", "import", "export")
_MERGING = ("class", "interface", "namespace")


class TypeScript(Language):
    builtins: ClassVar[Mapping[str, str]] = {
        "string": "String",
        "float": "Number",
        "bool": "Boolean",
        "regex": "RegExp",
        "list": "Array",
        "tuple": "Array",
        "future": "Promise",
    }
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {"call": (CALL,)}

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._modules = Modules(resolver)

    # Modules

    def resolve_import(self, node: Node) -> Resolution:
        module = self._modules.find(node.file.path, node.text)
        is_taken_apart = (node.parent and node.parent.kind == "member") or "exported" in node.flags
        file = self.resolver.file(module.key) if isinstance(module, Module) and not is_taken_apart else None
        whole = whole_module(self.resolver, file) if file else ()
        # The entries of an object that is the whole module are exports of their own.
        is_table = any(
            found.declaration.value and found.declaration.value.kind == "map" for found in candidates_in(whole)
        )
        return (module,) if is_table else (*whole, module)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        if not (file := self.resolver.file(module.key)):
            return (External(module.key),)
        return exported(
            self.resolver, file, Lookup(lookup.name, file, "value" if lookup.role == "call" else lookup.role)
        )

    def importing_words(self, declaration: Declaration) -> list[str]:
        file = declaration.file
        defaults = [*file.top.named("default"), *file.top.named(WHOLE_MODULE)]
        values = [default.value for default in defaults if default.value]
        if declaration not in (*defaults, file.whole) and not any(
            value is declaration.node or value.text == declaration.name for value in values
        ):
            return []
        return self._modules.words_for(file.path)

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        package, _, name = path.replace(".default.", ".").rpartition(".")
        if not package or package in GLOBAL_OBJECTS:
            return [found for found in prelude.top.named(name) if found.kind != "namespace"]
        return [member for holder in prelude.top.named(f'"{package}"') for member in holder.members(name)]

    # Names

    def sees(self, scope: Scope, node: Node) -> bool:
        return super().sees(scope, node) or (scope.declaration is not None and "enum" in scope.declaration.flags)

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        is_bare = declaration.file is lookup.file and lookup.node and lookup.node.kind == "name"
        if is_bare and declaration.kind == "field" and "exported" in declaration.flags:
            return False
        if lookup.role == "type":
            return declaration.kind in _TYPES or (declaration.kind == "field" and "static" in declaration.flags)
        return lookup.role == "any" or declaration.kind not in _ONLY_TYPES

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        """The other blocks of a namespace, and a file's own `declare global`."""
        holder = scope.declaration
        blocks = holder.scope.named(holder.name) if holder and holder.kind == "namespace" else []
        members = (member for block in blocks if block.kind == "namespace" for member in block.members(lookup.name))
        return candidates_for(member for member in members if member.kind != "export" and self.admits(member, lookup))

    def resolve_global(self, lookup: Lookup) -> Resolution:
        if lookup.name == "exports":
            return (Module(lookup.file.path),)
        if options := options_named(self.resolver, lookup):
            return options
        prelude = self.resolver.prelude(lookup.file)
        if lookup.file.is_library or (prelude and prelude.top.named(lookup.name)):
            return (External(lookup.name),)
        if found := [
            declared for declared in globals_named(self.resolver, lookup.name) if self.admits(declared, lookup)
        ]:
            # Which scripts are loaded together is not known.
            is_alone = len({declared.file for declared in found}) == 1 or lookup.role == "type"
            return candidates_for(found) if is_alone else doubted(candidates_for(found))
        if lookup.file.path.endswith(COMPONENT_SUFFIXES) or self._modules.imports_automatically(lookup.file.path):
            return member_of(self.resolver, (External("", is_placed=False),), lookup)
        return (External(lookup.name),)

    # Members

    def parts_of(self, type_: Declaration) -> list[Declaration]:
        if not type_.name or type_.file.is_library:
            return []
        found = [part for part in type_.scope.named(type_.name) if part.kind in _MERGING]
        if "exported" in type_.flags:
            found += augmentations(self.resolver, type_.name)
        return found

    def implicit_bases(self, type_: Declaration) -> Values:
        """An object has the members of what is spread into it."""
        spreads = [entry for entry in type_.node.children if entry.kind == "spread"] if type_.kind == "object" else []
        return union(self.resolver.infer(spread.children[0]) for spread in reversed(spreads))

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        if members := candidates_in(found):
            is_static = isinstance(receiver, Class)
            fitting = [member for member in members if ("static" in member.declaration.flags) == is_static]
            return tuple(fitting) if len(members) > 1 and fitting and isinstance(receiver, Class | Instance) else found
        is_on_this = lookup.node and lookup.node.kind == "member" and lookup.node.children[0].kind == "self"
        if is_on_this and (options := options_named(self.resolver, lookup)):
            return options
        if isinstance(receiver, External):
            if receiver.path == "module" and lookup.name == "exports":
                return (Module(lookup.file.path),)
            blocks = described_modules(self.resolver, receiver.path.removesuffix(".default"))
            if described := [
                member for block in blocks for member in block.members(lookup.name) if self.admits(member, lookup)
            ]:
                return follow_aliases(self.resolver, candidates_for(described), lookup)
            is_global = receiver.path in GLOBAL_OBJECTS
            if is_global and (declared := globals_named(self.resolver, lookup.name)):
                return candidates_for(declared)
        if (
            found
            and isinstance(found[-1], External | ExternalMember)
            and (added := ambient_members(self.resolver, lookup.name))
        ):
            return self._added_to_library(receiver, added, found)
        if isinstance(receiver, Function | Class | Instance) and (given := self._given_to(receiver, lookup)):
            return given
        if not isinstance(receiver, Instance) or receiver.type.name in ("Array", "String"):
            return found
        indexed = candidates_in(inherited_member(self.resolver, receiver, Lookup(INDEX, lookup.file)))
        return self.resolver.values_of(tuple(indexed)) or found

    def _added_to_library(self, receiver: Value, added: list[Declaration], found: Resolution) -> Resolution:
        """Which of a library's interfaces a value has is known only if its type is written."""
        path = receiver.path if isinstance(receiver, External | ExternalInstance) else ""
        name = "Window" if path == "window" else path.rpartition(".")[2]
        named = candidates_for(member for member in added if member.parent and member.parent.name == name)
        return named or merged([doubted(candidates_for(added)), found])

    def _given_to(self, receiver: Function | Class | Instance, lookup: Lookup) -> Resolution:
        """What `receiver.name = …` or a namespace of the same name adds to a function, a class or an object."""
        holder = receiver.declaration if isinstance(receiver, Function) else receiver.type
        if holder.file.is_library:
            return ()
        blocks = holder.scope.named(holder.name) if isinstance(receiver, Function) else []
        found = [member for block in blocks if block.kind == "namespace" for member in block.members(lookup.name)]
        holders = {holder, *(view.type for view in lineage(self.resolver, receiver) if isinstance(view, Instance))}
        for field in self._assigned_fields(lookup.name):
            owners = self.resolver.infer(field.owner) if field.owner else ()
            if any(
                (owner.declaration if isinstance(owner, Function) else getattr(owner, "type", None)) in holders
                for owner in owners
            ):
                found.append(field)
        return candidates_for(found)

    @memoized
    def _assigned_fields(self, name: str) -> list[Declaration]:
        resolver = self.resolver
        paths = (path for path in resolver.paths_defining(name) if resolver.family_at(path) == "ecmascript")
        files = resolver.files(
            path for path in paths if f".{name} =" in resolver.text(path) or f".{name}=" in resolver.text(path)
        )
        return [field for file in files for field in file.declarations_named(name) if field.owner]

    def inherits_constructors(self, type_: Declaration) -> bool:
        return True

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        return member.kind != "constructor" and not member.name.startswith("#")

    def is_structural(self, type_: Declaration) -> bool:
        """A class need not say `implements`. One shared member is taken for chance, and a tag tells types apart."""
        if type_.kind != "interface" or not type_.name or type_.file.is_library or not type_.inner:
            return False
        fields = type_.inner.of_kind("field")
        is_tagged = any(field.type and field.type.source.startswith(("'", '"')) for field in fields)
        return not is_tagged and len(fields) + len(type_.inner.of_kind("function")) > 1

    def twins_of(self, declaration: Declaration) -> list[Declaration]:
        """Overloads, a getter and its setter, and the declarations that merge into one type."""
        kinds = _MERGING if declaration.kind in _MERGING else (declaration.kind,)
        is_static = "static" in declaration.flags
        namesakes = (
            declaration.scope.named(declaration.name)
            if declaration.kind in ("function", "property", "constructor", *_MERGING)
            else []
        )
        return [
            twin
            for twin in namesakes
            if twin is not declaration and twin.kind in kinds and ("static" in twin.flags) == is_static
        ]

    # Inference

    def special_type(self, node: Node) -> Values | None:
        return inference.special_type(self.resolver, node)

    def special_value(self, node: Node) -> Values | None:
        return inference.special_value(self.resolver, node)

    def declared_value(self, candidate: Candidate) -> Values | None:
        declared = candidate.declaration
        return option_value(self.resolver, declared) if declared.file.path.endswith(".vue") else None

    def is_narrowed(self, test: Node) -> bool:
        return True

    def lambda_receiver(self, function: Declaration) -> Values:
        return inference.given_this(self.resolver, function) if "own_this" in function.flags else ()

    # Uses

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        return declaration.file is node.file or not declaration.name.startswith("#")

    def may_be_ours(self, external: Value, declaration: Declaration) -> bool:
        """A library can hand back what it was given elsewhere, as an emitter or a container does.

        Libraries have members of most one-word names themselves, so only a longer name is suspected.
        """
        if declaration.owner and isinstance(external, ExternalMember):
            return True  # It was added to an object that may be the library's.
        is_handed = isinstance(external, ExternalMember) and isinstance(external.receiver, ExternalResult)
        return (
            is_handed and is_member(declaration) and not declaration.name.islower() and declaration.name != "toString"
        )


class JavaScript(TypeScript):
    prelude_language = "typescript"
