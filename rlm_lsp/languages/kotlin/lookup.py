"""Kotlin's rules of lookup. A bare name is a local, else a member or an extension of an implicit receiver, innermost
first, else what the file imports or its package declares.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import TYPE_KINDS, Protocol
from rlm_lsp.languages.java.modules import JvmLanguage, accessor_names, property_names
from rlm_lsp.languages.kotlin import invocation
from rlm_lsp.languages.kotlin.receivers import implicit_receivers, written_this
from rlm_lsp.languages.shared.extensions import with_extensions
from rlm_lsp.languages.shared.nominal import NAMED_TYPES, stub_name, suitable
from rlm_lsp.resolve.generics import bind, substitute
from rlm_lsp.resolve.hierarchy import lineage, upper_bounds
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import builtin, follow_aliases, inherited_member, member_of
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.names import from_wildcards, is_found, receiver_of, visible_in
from rlm_lsp.resolve.unification import signature_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    Class,
    ExternalResult,
    Foreign,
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

_MUTABLE = ("List", "Set", "Map", "Collection", "Iterable")


class Kotlin(JvmLanguage):
    builtins: ClassVar[Mapping[str, str]] = {
        "string": "String",
        "list": "Array",
        "bool": "Boolean",
        "char": "Char",
        "int": "Int",
        "long": "Long",
        "single": "Float",
        "float": "Double",
    }
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {"call": ("invoke",), "index": ("get",)}
    root_type = "Any"
    standard_roots = ("kotlin.", "kotlinx.coroutines.", "java.util.", "java.lang.", "org.springframework.data.domain.")
    widenings: ClassVar[Mapping[str, str]] = {
        "String": "CharSequence Comparable",
        "Int": "Number Comparable Long",
        **dict.fromkeys(("Long", "Float", "Double"), "Number Comparable"),
        **dict.fromkeys(("Boolean", "Char"), "Comparable"),
    }

    # Names

    def sees(self, scope: Scope, node: Node) -> bool:
        """The file's own declarations are looked up with its package's, since they overload each other."""
        if scope.parent:
            return super().sees(scope, node)
        imports = [found for found in scope.named(node.text) if found.kind == "import"]
        return bool(imports) and (node.text[0].isupper() or not self.declared_in(node.file.package, node.text))

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        role, node = lookup.role, lookup.node
        if role == "any" or declaration.kind == "import":
            return True
        if role == "type" or declaration.kind == "type_parameter":
            return declaration.kind in NAMED_TYPES
        if declaration.kind == "function":
            return role == "call" or not node or "path" in node.flags or lookup.name in property_names(declaration.name)
        if declaration.name == "it" and "generated" in declaration.flags and declaration.parent:
            return self._takes_argument(declaration.parent)
        return (
            role != "call"
            or declaration.kind in NAMED_TYPES
            or invocation.is_callable(self.resolver, declaration, node)
        )

    def _takes_argument(self, function: Declaration) -> bool:
        signatures = [signature_of(self.resolver, value) for value in self.resolver.expected(function.node)]
        return not signatures or any(not signature or signature.parameters for signature in signatures)

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        if not scope.parent:
            levels = list(self._top_level(scope.file, lookup))
            plain = ([c for c in suitable(level, lookup) if not c.declaration.owner] for level in levels)
            return tuple(next(filter(None, plain), ())) or next(filter(None, levels), ())
        if not (holder := scope.declaration) or not lookup.node:
            return ()
        if lookup.role == "type":
            return self._nested_type(holder, lookup)
        if self._is_local(scope.parent, lookup):
            return ()
        if holder.kind in TYPE_KINDS and (parameters := self._constructor_parameters(holder, lookup)):
            return candidates_for(parameters)
        found = merged(
            self._of_receiver(receiver, lookup) for receiver in implicit_receivers(self.resolver, holder, lookup.node)
        )
        if not is_found(found) and holder.kind in TYPE_KINDS:
            return merged([found, self._of_companions(holder, lookup)])
        return found

    def _top_level(self, file: File, lookup: Lookup) -> Iterator[Resolution]:
        """What is imported by name, what the package declares, and what wildcards import."""
        own = [found for found in file.top.named(lookup.name) if self.admits(found, lookup)]
        yield follow_aliases(self.resolver, candidates_for(d for d in own if d.kind == "import"), lookup)
        package = () if file.is_library else self.package_member(file.package, lookup)
        yield merged([candidates_for(d for d in own if d.kind != "import"), package])
        yield tuple(candidates_in(from_wildcards(self.resolver, file.top, lookup)))

    def _nested_type(self, holder: Declaration, lookup: Lookup) -> Resolution:
        is_type = holder.kind in TYPE_KINDS
        return tuple(candidates_in(inherited_member(self.resolver, Class(holder), lookup))) if is_type else ()

    def _is_local(self, scope: Scope, lookup: Lookup) -> bool:
        """A local hides the members of every receiver, even of one that is nearer."""
        for outer in scope.outward():
            holder = outer.declaration
            if (outer.parent and visible_in(self, outer, lookup)) or (
                holder and self._constructor_parameters(holder, lookup)
            ):
                return True
        return False

    def _constructor_parameters(self, holder: Declaration, lookup: Lookup) -> list[Declaration]:
        """Those of the primary constructor are in view in initialisers."""
        if holder.kind != "class" or not lookup.node:
            return []
        primary = (found for found in holder.members("constructor")[:1] if not found.node.word)
        named = [p for found in primary for p in found.members(lookup.name) if "generated" not in p.flags]
        for inner in lookup.node.scope.enclosing() if named else ():
            if inner.parent is holder and inner.name and inner.kind != "property":
                return []
        return [parameter for parameter in named if self.admits(parameter, lookup)]

    def _of_receiver(self, receiver: Value, lookup: Lookup) -> Resolution:
        if isinstance(receiver, ExternalResult) or receiver == UNKNOWN:
            may_be_ours = any(symbol.depth for _, symbol in self.resolver.definitions_named(lookup.name))
            return doubted(member_of(self.resolver, (receiver,), lookup)) if may_be_ours else ()
        if isinstance(receiver, Instance):
            members = inherited_member(self.resolver, receiver, lookup)
            found = self._with_accessors(receiver, lookup, members)
            found = self._with_extensions(receiver, lookup, found)
        else:
            found = tuple(answer for answer in member_of(self.resolver, (receiver,), lookup) if answer != UNKNOWN)
        return found if suitable(found, lookup) else doubted(found)

    def _of_companions(self, holder: Declaration, lookup: Lookup) -> Resolution:
        views = lineage(self.resolver, Instance(holder))
        companions = (c for view in views if isinstance(view, Instance) for c in invocation.companions_of(view.type))
        return next(filter(is_found, (self._of_receiver(companion, lookup) for companion in companions)), ())

    def refine_name(self, lookup: Lookup, found: Resolution) -> Resolution:
        return invocation.with_invoke(self.resolver, lookup, found)

    # Members

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        if lookup.role in ("type", "any") or isinstance(receiver, Module):
            return found
        if isinstance(receiver, Function) and lookup.name == "invoke":
            return (receiver,)
        if isinstance(receiver, Instance) and (mapped := self._as_kotlin(receiver, lookup.file)):
            return member_of(self.resolver, mapped, lookup)
        # A member that extends another type is not called on the object that declares it.
        is_plain = not any(candidate.declaration.owner for candidate in candidates_in(found))
        if lookup.node and lookup.node.kind == "member" and not is_plain and candidates_in(found)[0].receiver:
            found = tuple(c for c in candidates_in(found) if not c.declaration.owner)
        if isinstance(receiver, Instance | Class):
            found = self._with_accessors(receiver, lookup, found)
        if isinstance(receiver, Class):
            is_reference = lookup.node and "path" in lookup.node.flags
            receiver = next(
                iter(() if is_reference else invocation.companions_of(receiver.type)), Instance(receiver.type)
            )
        found = self._with_extensions(receiver, lookup, found)
        return invocation.with_invoke(self.resolver, lookup, self.unless_inherited(receiver, lookup, found))

    def _as_kotlin(self, stub: Instance, file: File) -> Values:
        """Kotlin sees Java's collections as its own."""
        if not stub.type.file.is_library or stub.type.file.language != "java":
            return ()
        name = {"$Array": "Array", "Object": "Any"}.get(stub.type.name, stub.type.name)
        stubs = candidates_in(self.stub(f"Mutable{name}" if name in _MUTABLE else name, file))
        arguments = [values for variable, values in stub.bindings if variable]
        classes = (found.declaration for found in stubs if found.declaration.kind in TYPE_KINDS)
        return tuple(Instance(type_, bind(type_.type_parameters, arguments)) for type_ in classes)

    def _with_accessors(self, receiver: Instance | Class, lookup: Lookup, found: Resolution) -> Resolution:
        """`cart.wheel` calls Java's `getWheel`, or where it is assigned, `setWheel`."""
        visible = (
            c
            for c in candidates_in(found)
            if c.declaration.file.language != "java" or "private" not in c.declaration.flags
        )
        if lookup.role != "value" or not lookup.node or any(visible):
            return found
        is_written = lookup.node.is_assigned
        name = accessor_names(lookup.name)[is_written]
        for spelling in (name, name[:3] + name[3:].upper()):
            members = candidates_in(inherited_member(self.resolver, receiver, Lookup(spelling, lookup.file, "call")))
            methods = [
                m for m in members if m.declaration.kind == "function" and len(m.declaration.parameters) == is_written
            ]
            if methods:
                return tuple(methods)
        return found

    def _with_extensions(self, receiver: Value, lookup: Lookup, members: Resolution) -> Resolution:
        """On a library's value, the only extension that the file imports by name or declares itself is meant."""
        if not lookup.node or lookup.node.text != lookup.name:
            return members
        found = with_extensions(self.resolver, receiver, lookup, members, self._extensions_at(lookup.node))
        guesses = candidates_in(found)
        if not guesses and stub_name(receiver) == self.root_type:
            return ANYTHING  # A contract that we can't see has narrowed it.
        if len(guesses) != 1 or guesses[0].is_certain or lookup.node.kind != "member" or candidates_in(members):
            return found
        extension = guesses[0].declaration
        is_named = extension.file is lookup.file or lookup.file.top.named(lookup.name)
        return (Candidate(extension, guesses[0].bindings),) if is_named and isinstance(receiver, Foreign) else found

    @recursive([])
    def _extensions_at(self, node: Node) -> list[Declaration]:
        lookup, found = Lookup.of(node), list[Declaration]()
        for scope in node.scope.outward():
            found += visible_in(self, scope, lookup)
            if scope.declaration and self._may_be_member_extension(node.text):
                receivers = upper_bounds(self.resolver, receiver_of(self.resolver, scope.declaration))
                own = [value for value in receivers if isinstance(value, Instance)]
                for receiver in (*own, *(c for value in own for c in invocation.companions_of(value.type))):
                    found += (c.declaration for c in candidates_in(inherited_member(self.resolver, receiver, lookup)))
        levels = (*self._top_level(node.file, lookup), self.stub(node.text, node.file))
        found += (candidate.declaration for level in levels for candidate in candidates_in(level))
        extensions = (d for d in dict.fromkeys(found) if d.owner or invocation.has_receiver_type(d))
        return [extension for extension in extensions if self.admits(extension, lookup)]

    @memoized
    def _may_be_member_extension(self, name: str) -> bool:
        members = (symbol for _, symbol in self.resolver.definitions_named(name) if symbol.depth)
        return any(f".{name}" in symbol.signature for symbol in members)

    def parts_of(self, type_: Declaration) -> list[Declaration]:
        return self.twins_of(type_)

    def twins_of(self, declaration: Declaration) -> list[Declaration]:
        """An `expect` declaration and its `actual` ones."""
        if "partial" not in declaration.flags or declaration.scope.parent:
            return []
        namesakes = self.declared_in(declaration.file.package, declaration.name)
        arity = len(declaration.parameters)
        return [d for d in namesakes if d is not declaration and "partial" in d.flags and len(d.parameters) == arity]

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        return "override" in member.flags

    # Inference

    def is_narrowed(self, test: Node) -> bool:
        return True

    def lambda_receiver(self, function: Declaration) -> Values:
        expected = (value for value in self.resolver.expected(function.node) if isinstance(value, Function))
        return union(
            substitute(self.resolver.instances_of(owner), value.bindings)
            for value in expected
            if (owner := value.declaration.owner)
        )

    def special_value(self, node: Node) -> Values | None:
        resolver = self.resolver
        match node.kind:
            case "self":
                return written_this(resolver, node)
            case "other" if node.text == "class" and node.children:
                values = resolver.infer(node.children[0]) if "type" not in node.children[0].flags else ANYTHING
                return builtin(resolver, node.file, "KClass", union(map(_instance_for, values)))
            case "block" | "assign" | "loop" if node.kind != "block" or not node.children:
                return builtin(resolver, node.file, "Unit")
            case "operation" if node.text == "..":
                return builtin(resolver, node.file, "Iterable", resolver.infer(node.children[0]))
            case "operation" if node.text == "??":
                return union(map(resolver.infer, node.children))
            case "operation" if node.text in ("+", "-") and len(node.children) == 2:
                left = resolver.infer(node.children[0])
                return left if left and all(_is_stub(value) for value in left) else None
            case "name" | "member" if not node.call and "path" not in node.flags and "type" not in node.flags:
                getters = [c for c in candidates_in(resolver.resolve(node)) if c.declaration.kind == "function"]
                return resolver.call(resolver.values_of(tuple(getters))) if getters else None
        return None

    # Uses

    def spellings(self, declaration: Declaration) -> list[str]:
        if declaration.name == "invoke":
            return invocation.words_calling(self.resolver, declaration)
        is_property = declaration.kind in ("field", "property") or (
            declaration.kind == "variable" and not declaration.scope.parent
        )
        return accessor_names(declaration.name) if is_property and "private" not in declaration.flags else []


def _instance_for(value: Value) -> Values:
    return (Instance(value.type),) if isinstance(value, Class) else (value,)


def _is_stub(value: Value) -> bool:
    return isinstance(value, Instance) and value.type.file.is_library
