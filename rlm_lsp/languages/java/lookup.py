"""Java's rules of lookup. Types, methods and variables have names of their own."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, Node, Scope
from rlm_lsp.languages.java.modules import JvmLanguage, accessor_names, property_names
from rlm_lsp.languages.shared.nominal import NAMED_TYPES, is_qualifier, stub_name
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import builtin, inherited_member, member_of
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.names import is_found
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    Instance,
    Module,
    Resolution,
    Value,
    Values,
    candidates_in,
    merged,
    union,
)

_PRIMITIVES = frozenset({"boolean", "byte", "char", "short", "int", "long", "float", "double", "void"})
_KOTLIN_PROPERTIES = ("field", "property", "variable")


class Java(JvmLanguage):
    builtins: ClassVar[Mapping[str, str]] = {
        "string": "String",
        "list": "$Array",
        "bool": "$boolean",
        "char": "$char",
        "int": "$int",
        "long": "$long",
        "single": "$float",
        "float": "$double",
    }
    standard_roots = (
        "java.",
        "javax.inject.",
        "jakarta.inject.",
        "org.springframework.data.",
        "org.springframework.http.",
        "com.google.common.collect.",
    )
    widenings: ClassVar[Mapping[str, str]] = {
        "String": "CharSequence Comparable",
        "$boolean": "Boolean",
        "$char": "Character $int $long $float $double",
        "$byte": "Byte Number $short $int $long $float $double",
        "$short": "Short Number $int $long $float $double",
        "$int": "Integer Number $long $float $double",
        "$long": "Long Number $float $double",
        "$float": "Float Number $double",
        "$double": "Double Number",
        "Boolean": "$boolean",
        "Character": "$char $int",
        "Byte": "Number $byte $short $int $long $float $double",
        "Short": "Number $short $int $long $float $double",
        "Integer": "Number $int $long $float $double",
        "Long": "Number $long $float $double",
        "Float": "Number $float $double",
        "Double": "Number $double",
    }

    # Names

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        role, node = lookup.role, lookup.node
        if declaration.kind == "import":
            return "static" in declaration.flags or role != "call"
        if role == "any" or (node and node.kind == "labeled"):
            return True
        if declaration.kind in NAMED_TYPES:
            return role == "type" or (role == "value" and (not node or is_qualifier(node) or _is_imported(node)))
        if role == "call" and declaration.file.language == "kotlin" and declaration.kind in _KOTLIN_PROPERTIES:
            return lookup.name in accessor_names(declaration.name)
        is_method = role == "call" or bool(node and "path" in node.flags)
        return role != "type" and (declaration.kind == "function") == is_method

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        if scope.parent:
            return super().in_scope(scope, lookup)
        if lookup.name in _PRIMITIVES:
            return self.stub(f"${lookup.name}", lookup.file)
        if lookup.file.is_library or lookup.role == "call":
            return ()
        return self.module_member(Module(lookup.file.package), lookup._replace(node=None))

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        """The class of a Kotlin file stands for its package."""
        if self.is_file_class(module.key, lookup.name) and not self.declared_in(module.key, lookup.name):
            return (module,)
        for name in property_names(lookup.name) if lookup.role == "call" else ():
            if properties := _kotlin_properties(self.package_member(module.key, Lookup(name, lookup.file))):
                return properties
        return super().module_member(module, lookup)

    def refine_name(self, lookup: Lookup, found: Resolution) -> Resolution:
        """`case RED` names a constant of the subject's enum."""
        arm = lookup.node and lookup.node.parent
        arm = arm.parent if arm and arm.kind == "block" and arm.children[-1] is not lookup.node else arm
        if not arm or arm.kind != "arm" or not arm.parent or arm.parent.kind != "switch" or lookup.role != "value":
            return found
        subjects = self.resolver.infer(arm.parent.children[0])
        enums = [value for value in subjects if isinstance(value, Instance) and "enum" in value.type.flags]
        if constants := merged(candidates_in(inherited_member(self.resolver, enum, lookup)) for enum in enums):
            return constants
        return found if is_found(found) else member_of(self.resolver, subjects or ANYTHING, lookup)

    # Members

    def implicit_member(self, receiver: Instance, lookup: Lookup) -> Resolution:
        return self.refine_member(receiver, lookup, inherited_member(self.resolver, receiver, lookup))

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        if isinstance(receiver, Instance | Class) and not candidates_in(found):
            if lookup.name == "INSTANCE" and receiver.type.kind == "object":
                return (receiver,)
            for name in (*property_names(lookup.name), lookup.name) if lookup.role != "type" else ():
                if properties := _kotlin_properties(
                    inherited_member(self.resolver, receiver, Lookup(name, lookup.file))
                ):
                    return properties
        return super().refine_member(receiver, lookup, found)

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        return member.kind == "function" and super().can_override(member, base_type)

    # Inference

    def special_value(self, node: Node) -> Values | None:
        if node.kind == "other" and node.text == "class" and node.children:
            return builtin(self.resolver, node.file, "Class", self.resolver.instances_of(node.children[0]))
        is_getter = node.kind == "call" and node.callee.text.startswith(("get", "is"))
        if is_getter and (properties := _kotlin_properties(self.resolver.resolve(node.callee))):
            return self.resolver.values_of(properties)
        if node.kind == "call" and node.callee.text == "collect":
            return self._collected(node)
        if node.kind == "operation" and node.text == "+":
            return self._sum(node)
        return None

    def _collected(self, call: Node) -> Values | None:
        """A collector such as `toList()` learns its element from the stream that it is given to."""
        if len(call.arguments) != 1 or call.arguments[0].kind != "call" or not call.callee.children:
            return None
        streams = self.resolver.infer(call.callee.children[0])
        elements = union(
            s.bindings[0][1] for s in streams if isinstance(s, Instance) and stub_name(s) == "Stream" and s.bindings
        )
        makers = (found.declaration for found in candidates_in(self.resolver.resolve(call.arguments[0].callee)))
        variables = [variable for maker in makers if maker.file.is_library for variable in maker.type_parameters[:1]]
        result = self.resolver.call(self.resolver.infer(call.children[0]), call)
        return substitute(result, tuple((variable, elements or ANYTHING) for variable in variables))

    def _sum(self, node: Node) -> Values | None:
        strings = builtin(self.resolver, node.file, "string")
        return strings if any(self.resolver.infer(operand) == strings for operand in reversed(node.children)) else None

    # Uses

    def spellings(self, declaration: Declaration) -> list[str]:
        is_accessor = declaration.kind == "function" and len(declaration.parameters) == declaration.name.startswith(
            "set"
        )
        return property_names(declaration.name)[:1] if is_accessor and self._has_kotlin() else []

    @memoized
    def _has_kotlin(self) -> bool:
        return any(path.endswith((".kt", ".kts")) for path in self.resolver.paths)


def _is_imported(node: Node) -> bool:
    return node in node.scope.wildcards


def _kotlin_properties(found: Resolution) -> tuple[Candidate, ...]:
    declared = candidates_in(found)
    return tuple(
        c for c in declared if c.declaration.file.language == "kotlin" and c.declaration.kind in _KOTLIN_PROPERTIES
    )
