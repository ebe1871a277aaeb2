"""The rules of lookup in C and C++."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import Protocol
from rlm_lsp.languages.cpp import members
from rlm_lsp.languages.cpp.linkage import Linker
from rlm_lsp.languages.cpp.modules import Includes, is_header
from rlm_lsp.languages.cpp.namespaces import NAMESAKES, Namespaces, is_namespace, is_tag, key_of, within
from rlm_lsp.resolve.hierarchy import derives, is_member, lineage, owners
from rlm_lsp.resolve.interface import Language, Lookup, Resolver
from rlm_lsp.resolve.members import external, follow_aliases, inherited_member, member_of
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.names import is_found, receiver_of, resolve_name
from rlm_lsp.resolve.overloads import choose
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    ExternalInstance,
    Instance,
    Module,
    Resolution,
    Value,
    Values,
    candidates_in,
    merged,
)

_TYPES = ("class", "alias", "type_parameter", "namespace")
_NUMBERS = frozenset({"int", "double", "float", "char", "bool", "size_t", "ssize_t", "long", "short"})
_GLOBAL = Module("")
_VIRTUAL = re.compile(rb"\bvirtual\b")


class Cpp(Language):
    prelude_language = "cpp"
    builtins: ClassVar[Mapping[str, str]] = {"string": "char", "list": "std.__array"}
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {
        "deref": ("operator->", "operator*"),
        "index": ("operator[]",),
        "call": ("operator()",),
    }

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._includes = Includes(resolver)
        self._namespaces = Namespaces(resolver, self._includes)
        self._linker = Linker(resolver, self._includes, self._namespaces)

    # Namespaces

    def resolve_import(self, node: Node) -> Resolution:
        if node.text == "::":
            return (_GLOBAL,)
        found = self._includes.find(node.file.path, node.text)
        return tuple(map(Module, found)) or (External(node.text[1:-1], is_placed=node.text.startswith("<")),)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        found = self._in_namespace(module.key, lookup)
        if found or not lookup.node:
            return found
        if module == _GLOBAL:
            return external(self.resolver, lookup.file, lookup.name)
        return self._namespaces.anywhere(lookup) or ANYTHING

    @recursive(())
    def _in_namespace(self, key: str, lookup: Lookup) -> Resolution:
        if lookup.role in ("type", "any") and lookup.file.language != "c" and not is_tag(lookup.node):
            if (key, lookup.name) == ("", "std"):
                return (External("std"),)
            if not lookup.file.is_library and self._namespaces.has_namespace(key, lookup):
                return (Module(within(key, lookup.name)),)
        if lookup.file.is_library:
            return tuple(map(Candidate, lookup.file.top.named(lookup.name)))
        return follow_aliases(self.resolver, self._namespaces.member(key, lookup), lookup)

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        return super().library_stub(path, prelude) if path.startswith(("std.", "boost.", "absl.")) else []

    # Names

    def sees(self, scope: Scope, node: Node) -> bool:
        """Other files may add to a namespace, and bases to a class, so `in_scope` answers for those."""
        return super().sees(scope, node) and not is_namespace(scope)

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        kind, node, is_c = declaration.kind, lookup.node, lookup.file.language == "c"
        if declaration.file.is_library and is_c and not lookup.name.startswith("__"):
            return False
        if node and "macro" in node.flags:
            return kind == "macro"
        if is_tag(node):
            return kind == "class"
        if lookup.role == "any" or kind in ("import", "macro") or (node and "doubtful" in node.flags):
            return True
        if lookup.role == "type":
            return kind in _TYPES or (kind != "function" and _may_be_value(node))
        return True

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        if is_namespace(scope):
            return self._in_namespace(key_of(scope), lookup)
        holder = scope.declaration
        if not holder or (holder.kind != "class" and not holder.owner):
            constants = (
                members.flattened(enum, lookup.name) + enum.members(lookup.name)
                for enum in scope.of_kind("class")
                if "exported" in enum.flags
            )
            return tuple(Candidate(constant) for found in constants for constant in found)
        if lookup.file.language == "c" and "enum" not in holder.flags:
            return ()
        if holder.owner and (keys := [it.key for it in self.resolver.infer(holder.owner) if isinstance(it, Module)]):
            return self._in_namespace(keys[0], lookup)
        return merged(
            self._around(receiver, lookup, bool(holder.owner)) for receiver in receiver_of(self.resolver, holder)
        )

    def _around(self, receiver: Value, lookup: Lookup, is_detached: bool) -> Resolution:
        """A member that is defined elsewhere also sees what its class is written in."""
        if not isinstance(receiver, Instance):
            return ANYTHING
        if receiver.type.name == lookup.name:
            return (Candidate(receiver.type),)
        found = inherited_member(self.resolver, receiver, lookup)
        for scope in receiver.type.scope.outward() if is_detached else ():
            if is_found(found) or not scope.parent:
                break
            found = merged([found, self.in_scope(scope, lookup)])
        return tuple(answer for answer in found if is_found((answer,))) or found

    def resolve_global(self, lookup: Lookup) -> Resolution:
        if lookup.file.is_library:
            return (External(lookup.name),)
        if lookup.file.language != "c" and (found := self._namespaces.anywhere(lookup)):
            return found
        if self._namespaces.is_common(lookup.name) and lookup.name not in _NUMBERS:
            return ANYTHING
        listed = self._namespaces.definitions(lookup.name)
        if lookup.role == "value" and (found := self._namespaces.unlisted_constant(lookup)):
            return found
        is_foreign = lookup.role == "type" and not any(it.symbol.kind in ("class", "struct", "type") for it in listed)
        return (External(lookup.name),) if is_foreign else ()

    def refine_name(self, lookup: Lookup, found: Resolution) -> Resolution:
        if len(named := candidates_in(found)) > 1:
            # `stat(…)` is the function, and in C `cart` is the typedef, where a struct has the same name.
            is_type = lookup.role == "type" and lookup.file.language != "c"
            others = [one for one in named if one.declaration.kind != "class"]
            found = tuple(others) if others and not is_type else found
        if lookup.node and (fields := members.given_to_macro(self.resolver, lookup.node, found)) is not None:
            return fields
        return self._finished(found, lookup)

    def _finished(self, found: Resolution, lookup: Lookup) -> Resolution:
        """Overloads are chosen by their prototypes, which have the default arguments."""
        if len(found) > 1 and lookup.node and (call := lookup.node.call):
            prototypes = [one.declaration for one in candidates_in(found) if "abstract" in one.declaration.flags]
            bodies = {body for prototype in prototypes for body in self._linker.bodies_of(prototype)}
            found = tuple(one for one in found if not isinstance(one, Candidate) or one.declaration not in bodies)
            found = choose(self.resolver, found, call)
        return self._linker.linked(found, lookup.file)

    # Members

    def detached_members(self, type_: Declaration, name: str) -> list[Declaration]:
        found = members.flattened(type_, name)
        if type_.file.language == "c" or type_.file.is_library or not type_.inner:
            return found
        if name == type_.name:
            return [
                body
                for made in type_.members(name)
                if "abstract" in made.flags
                for body in self._linker.bodies_of(made)
            ]
        if found or type_.members(name) or not any(map(is_tag, type_.file.nodes_with_text(name))):
            return found
        # `struct Cart::Wheel {…}` follows a `struct Wheel;` within Cart.
        listed = self._namespaces.definitions(name)
        paths = [path for path, symbol in listed if symbol.owner == type_.name and symbol.kind in ("class", "struct")]
        files = self.resolver.files(NAMESAKES.take(paths, name=name))
        nested = (declared for file in files for declared in file.declarations_named(name) if declared.kind == "class")
        return [declared for declared in nested if type_ in owners(self.resolver, declared)]

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        resolver, node = self.resolver, lookup.node
        if not node:
            return found
        if isinstance(receiver, Instance) and lookup.name.isdigit():
            return members.at_position(resolver, receiver, lookup)
        if members.is_arrow(node) and (targets := members.pointee(resolver, receiver, node)):
            behind = member_of(resolver, targets, lookup._replace(node=None))
            is_pointer = isinstance(receiver, Instance) and receiver.type.file.is_library
            found = behind if is_pointer or candidates_in(behind) else found
        if isinstance(receiver, Instance) and not candidates_in(found) and not receiver.type.file.is_library:
            # It is a base that a constructor initialises, or a macro that stands for a field.
            named = candidates_in(resolve_name(resolver, lookup._replace(node=None), node.scope))
            found = (
                tuple(
                    one
                    for one in named
                    if one.declaration.kind == ("macro" if node.children and node.children[0].end else "class")
                )
                or found
            )
        if isinstance(receiver, Class) and node.call:
            exact = Instance(receiver.type, receiver.bindings, is_exact=True)  # `Base::run()` is not virtual.
            found = (
                tuple(Candidate(one.declaration, one.bindings, exact, one.is_certain) for one in candidates_in(found))
                or found
            )
        return self._finished(found, lookup)

    def has_overloads(self, declaration: Declaration) -> bool:
        return declaration.file.language != "c" and declaration.kind in ("function", "constructor")

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        return member.kind == "function" and self._is_virtual(base_type, member.name)

    @recursive(False)
    def _is_virtual(self, type_: Declaration, name: str) -> bool:
        views = lineage(self.resolver, Instance(type_))
        methods = (found for view in views if isinstance(view, Instance) for found in view.type.members(name))
        is_said = any(
            "override" in found.flags
            or _VIRTUAL.search(found.file.code, found.node.start, (found.node.word or (0,))[0])
            for found in methods
        )
        return is_said or not all(isinstance(view, Instance) for view in views)

    def twins_of(self, declaration: Declaration) -> list[Declaration]:
        return [twin for twin in self._linker.twins_of(declaration) if twin is not declaration]

    # Inference

    def special_value(self, node: Node) -> Values | None:
        match node.kind:
            case "index":
                return members.element_of(self.resolver, node)
            case "map":
                return self.resolver.expected(node) or ANYTHING
            case "operation" if node.text in ("+", "-", "++", "--") and node.children:
                left = self.resolver.infer(node.children[0])
                has_operator = any(isinstance(it, Instance) and it.type.members(f"operator{node.text}") for it in left)
                return ANYTHING if has_operator else left
            case "call" if node.arguments[1:] and is_tag(node.arguments[1]):
                return self.resolver.instances_of(node.arguments[1])  # As `container_of` and `va_arg` give.
        return None

    def declared_value(self, candidate: Candidate) -> Values | None:
        declared = candidate.declaration
        if declared.kind == "macro" and "static" in declared.flags:
            return self.resolver.infer(declared.value) if declared.value else ANYTHING
        return None

    def accepts(self, parameter: Value, argument: Value) -> bool | None:
        """A constructor with one parameter converts."""
        if isinstance(parameter, Instance) and parameter.type.inner:
            is_derived = isinstance(argument, Instance) and derives(self.resolver, argument.type, parameter.type)
            constructors = parameter.type.inner.of_kind("constructor")
            converts = any(_converts(constructor) for constructor in constructors) or parameter.type.file.is_library
            return True if is_derived or converts else None
        if isinstance(parameter, ExternalInstance) and _is_number(parameter) and isinstance(argument, Instance):
            return "enum" in argument.type.flags or (False if "operator " not in argument.type.node.source else None)
        return True if _is_number(parameter) and _is_number(argument) else None

    # Uses

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        path, function = declaration.file.path, node.scope.function
        if function and function.kind == "macro" and function.members(node.text):
            return False
        if node.kind == "member" and "path" not in node.flags:
            return is_member(declaration) or declaration.kind == "macro"
        is_own = ("private" in declaration.flags or declaration.kind == "macro") and not is_header(path)
        is_inserted = is_header(node.file.path) and function is not None and function.kind == "macro"
        return not is_own or is_inserted or path in self._includes.closure(node.file.path)

    def is_bare_member(self, node: Node) -> bool:
        """A macro may make anything of a lone name."""
        parent, function = node.parent, node.scope.function
        if parent and parent.kind == "call" and parent.callee is not node:
            named = candidates_in(self.resolver.resolve(parent.callee))
            if parent.callee.text.isupper() or any(one.declaration.kind == "macro" for one in named):
                return True
        is_in_macro = function is not None and function.kind == "macro"
        return node.file.language != "c" and (is_in_macro or any(map(is_member, node.scope.enclosing())))


def _may_be_value(node: Node | None) -> bool:
    """The grammar takes a lone name for a type in `sizeof(x)` and among template arguments."""
    parent = node.parent if node else None
    return parent is not None and (parent.kind == "other" or (parent.kind == "generic" and node in parent.children[1:]))


def _is_number(value: Value) -> bool:
    return isinstance(value, ExternalInstance) and (value.path in _NUMBERS or "int" in value.path)


def _converts(constructor: Declaration) -> bool:
    required = [parameter for parameter in constructor.parameters if "optional" not in parameter.flags]
    return len(required) == 1 and not constructor.node.source.startswith("explicit")
