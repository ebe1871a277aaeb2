"""PHP's rules of lookup. Variables, properties, functions, constants and classes each have names of their own."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS, Protocol
from rlm_lsp.languages.php.modules import autoloaded_paths, declared_as
from rlm_lsp.resolve.hierarchy import is_member, lineage
from rlm_lsp.resolve.infer.declarations import held_by
from rlm_lsp.resolve.infer.protocols import take
from rlm_lsp.resolve.infer.types import class_of, instance_of
from rlm_lsp.resolve.interface import Language, Lookup
from rlm_lsp.resolve.members import external, inherited_member
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    ExternalMember,
    ExternalResult,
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

_FACTORIES = re.compile(r"app|resolve|make|makeWith|get|create\w*(?:Mock|Stub)|getMockForAbstractClass|mock|spy")
"""A library's function of such a name gives an instance of the class that it is asked for."""
_SAME_ELEMENTS = re.compile(r"array_(?:filter|values|reverse|slice|unique)|iterator_to_array")
_ONE_ELEMENT = re.compile(r"array_pop|array_shift|current|end|reset|next")


class Php(Language):
    builtins: ClassVar[Mapping[str, str]] = {"list": "__List", "tuple": "__List", "map": "__Map"}
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {"index": ("offsetGet",), "call": ("__invoke",)}

    # Namespaces

    def resolve_import(self, node: Node) -> Resolution:
        return (Module(node.text),)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        if found := self._declared(module.key, lookup):
            return found
        full_name = f"{module.key}\\{lookup.name}".lstrip("\\")
        if any(path in self.resolver.paths for path in autoloaded_paths(self.resolver, full_name)):
            return ANYTHING  # The file is there, but its outline lacks the class.
        return external(self.resolver, lookup.file, full_name.replace("\\", "."))

    def _declared(self, namespace: str, lookup: Lookup) -> Resolution:
        declared = declared_as(self.resolver, namespace, lookup.name, lookup.file)
        return candidates_for(found for found in declared if self.admits(found, lookup))

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        namespace, _, name = path.rpartition(".")
        return [
            found
            for holder in prelude.top.named(namespace.replace(".", "\\") or "Standard")
            for found in holder.members(name)
        ]

    def resolve_global(self, lookup: Lookup) -> Resolution:
        """A function or a constant that its namespace lacks is the global one. A class is not."""
        if not lookup.node or _is_variable(lookup.node):
            return ()
        enclosing = (holder.name for holder in lookup.node.scope.enclosing() if holder.kind == "namespace")
        namespace = next(enclosing, "")
        if lookup.role == "type":
            found = self.module_member(Module(namespace), lookup)
            # A comment may name a type alias, or a class that the file never imports.
            is_loose = not candidates_in(found) and lookup.file.comment_around(lookup.node.start)
            return ANYTHING if is_loose else found
        return self._declared(namespace, lookup) or self._declared("", lookup) or (External(lookup.name),)

    # Names

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        node, kind = lookup.node, declaration.kind
        if not node or node.kind not in ("name", "member", "labeled"):
            return True
        if node.kind == "labeled":
            return kind in ("parameter", "field")
        if kind in ("variable", "parameter") or (node.kind == "name" and _is_variable(node)):
            return kind in ("variable", "parameter") and node.kind == "name" and _is_variable(node)
        if kind == "import":
            return is_member(declaration) or ("type" in node.flags) == (
                "type" in getattr(declaration.value, "flags", ())
            )
        if "type" in node.flags:
            return kind in TYPE_KINDS or kind == "type_parameter"
        if lookup.role == "any":
            return kind in FUNCTION_KINDS or kind == "field"
        return kind in FUNCTION_KINDS if _is_function(node) else kind == "field"

    # Members

    def inherits_constructors(self, type_: Declaration) -> bool:
        return True

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        """A property and a method may share a name."""
        namesakes = [] if member.kind in TYPE_KINDS else base_type.members(member.name)
        is_open = any(found.kind == member.kind and "private" not in found.flags for found in namesakes)
        return member.kind != "constructor" and (is_open or not namesakes or _is_trait(base_type))

    def is_mixin(self, type_: Declaration) -> bool:
        return _is_trait(type_)

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        if isinstance(receiver, ExternalMember | ExternalResult):
            return merged([found, ANYTHING])  # Containers, facades and models hand out any of our objects.
        if isinstance(receiver, Instance) and receiver.type.name == "Builder" and not candidates_in(found):
            return merged([found, ANYTHING * receiver.type.file.is_library])  # It passes calls on to its model.
        if isinstance(receiver, Instance) and lookup.role == "value" and found and not candidates_in(found):
            # A library's `__get` may read a method of the same name, as a model's does for a relation.
            methods = candidates_in(inherited_member(self.resolver, receiver, Lookup(lookup.name, lookup.file)))
            return merged([doubted(methods), found, ANYTHING * bool(methods)])
        return found

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        if node.kind == "member" and (node.children[0].kind == "import") == is_member(declaration):
            return False
        if "private" in declaration.flags and (owner := declaration.parent) and not _is_trait(owner):
            return node.file is declaration.file
        return True

    def may_be_ours(self, external: Value, declaration: Declaration) -> bool:
        """A facade passes its static calls on, and a trait may be used by any subclass."""
        if isinstance(external, External):
            return is_member(declaration) and ".Facades." in external.path and "static" not in declaration.flags
        receiver = external.receiver if isinstance(external, ExternalMember) else None
        if isinstance(receiver, Class):
            bases = lineage(self.resolver, Instance(receiver.type))
            return any(getattr(base, "path", "").endswith(".Facade") for base in bases)
        owner = declaration.parent
        return isinstance(receiver, Instance) and (_is_trait(receiver.type) or bool(owner and _is_trait(owner)))

    # Inference

    def is_narrowed(self, test: Node) -> bool:
        return True

    def after_assignment(self, declared: Values, assigned: Values) -> Values:
        return assigned

    def special_type(self, node: Node) -> Values | None:
        if node.kind == "other" and node.text == "class-string" and node.children:
            return class_of(self.resolver.instances_of(node.children[0]))
        return None

    def special_value(self, node: Node) -> Values | None:
        resolver = self.resolver
        if node.kind == "other" and node.text == "class":
            return resolver.infer(node.children[0])
        if node.kind == "index" and node.text == "member":
            return ANYTHING
        if node.kind != "call" or not node.arguments:
            return None
        name, first = node.callee.text, node.arguments[0]
        is_asked_for = first.kind == "other" and first.text == "class" and _FACTORIES.fullmatch(name)
        if is_asked_for and not candidates_in(resolver.resolve(node.callee)):
            return union(map(instance_of, resolver.infer(first)))
        if node.callee.kind == "name" and _SAME_ELEMENTS.fullmatch(name):
            return resolver.infer(first)
        if node.callee.kind == "name" and _ONE_ELEMENT.fullmatch(name):
            return take(resolver, node.file, "each", resolver.infer(first))
        return None

    def declared_value(self, candidate: Candidate) -> Values | None:
        """Other files may fill a property that is not private."""
        field = candidate.declaration
        if field.kind == "field" and not field.type and not {"private", "static"}.intersection(field.flags):
            return union([held_by(self.resolver, field), ANYTHING])
        return None


def _is_variable(node: Node) -> bool:
    return node.file.source.startswith(b"$", node.start)


def _is_function(node: Node) -> bool:
    """`($this->handler)()` calls a property."""
    call = node.call
    return "symbol" in node.flags or (call is not None and call.kind == "call" and call.start == node.start)


def _is_trait(type_: Declaration) -> bool:
    word = type_.node.word
    return word is not None and type_.file.source[type_.node.start : word[0]].rstrip().endswith(b"trait")
