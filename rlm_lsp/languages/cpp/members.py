"""The members of a class that its own body does not list by name, and what `->` and `[]` reach."""

import re

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.infer.protocols import take
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    ExternalInstance,
    Instance,
    Resolution,
    TypeVariable,
    Value,
    Values,
    candidates_in,
    merged,
    union,
)

_LIST_MACROS = re.compile(r"^(?:S?TAILQ|S?LIST|SIMPLEQ|CIRCLEQ|RB|SPLAY)_|container_of|^h?list_\w*entry|^rb_entry")


def flattened(type_: Declaration, name: str) -> list[Declaration]:
    """The constants of its plain enums, and the fields of its unions that have no name."""
    found = []
    for declared in type_.file.declarations_named(name):
        holder = declared.parent
        while holder and holder is not type_ and holder.kind == "class" and _is_transparent(holder):
            holder = holder.parent
        found += [declared] if holder is type_ and declared.parent is not type_ else []
    return found


def _is_transparent(nested: Declaration) -> bool:
    user = nested.node.parent
    return "exported" in nested.flags or not (nested.name or (user and user.declaration not in (None, nested.parent)))


def at_position(resolver: Resolver, receiver: Instance, lookup: Lookup) -> Resolution:
    """The field that an entry of an initialiser sets."""
    if receiver.type.file.is_library:
        return inherited_member(resolver, receiver, lookup._replace(name="__each__", node=None))
    inner = receiver.type.inner
    if (
        not inner
        or inner.of_kind("constructor")
        or any(not nested.name and _is_transparent(nested) for nested in inner.of_kind("class"))
    ):
        return ()
    fields = [field for field in inner.of_kind("field") if "static" not in field.flags]
    return tuple(Candidate(field, receiver.bindings, receiver) for field in fields[int(lookup.name) :][:1])


def is_arrow(node: Node | None) -> bool:
    if not node or node.kind != "member" or not node.word or node.children[0].kind == "self":
        return False
    return node.file.source[max(node.word[0] - 40, 0) : node.word[0]].rstrip().endswith(b"->")


def pointee(resolver: Resolver, pointer: Value, node: Node) -> Values:
    """Empty for a plain pointer. A library's template is taken to point to its first argument."""
    if isinstance(pointer, ExternalInstance):
        return tuple(value for given in pointer.arguments[:1] for value in given if isinstance(value, Instance))
    found = take(resolver, node.file, "deref", (pointer,)) if isinstance(pointer, Instance) else ()
    return () if found == (pointer,) else found


def element_of(resolver: Resolver, node: Node) -> Values:
    """`carts[1]` is a cart if `carts` is a plain pointer."""
    found = []
    for value in resolver.infer(node.children[0]):
        operators = (Lookup(name, node.file) for name in ("__index__", "operator[]"))
        is_plain = isinstance(value, Instance) and not any(
            candidates_in(inherited_member(resolver, value, lookup)) for lookup in operators
        )
        is_plain = (
            is_plain or isinstance(value, TypeVariable) or (isinstance(value, ExternalInstance) and not value.arguments)
        )
        found.append((value,) if is_plain else take(resolver, node.file, "index", (value,)))
    return union(found) or ANYTHING


def given_to_macro(resolver: Resolver, name: Node, found: Resolution) -> Resolution | None:
    """In `TAILQ_REMOVE(&carts, cart, entry)`, `entry` is a field of another argument. None for any other name."""
    call = name.parent
    if not call or call.kind != "call" or name not in call.arguments[1:] or not _takes_field(resolver, call, name):
        return None
    if any(one.declaration.scope.function for one in candidates_in(found)) and name is not call.arguments[-1]:
        return None
    others = (argument for argument in call.arguments if argument.number < name.number)
    values = (value for other in others for value in resolver.infer(other) if isinstance(value, Instance | Class))
    wholes = [Instance(value.type) for value in values]
    lookup = Lookup(name.text, name.file, "value")
    fields = merged(candidates_in(inherited_member(resolver, whole, lookup)) for whole in wholes)
    variables = [one for one in candidates_in(found) if one.declaration.scope.function]
    return (*fields, *variables) if fields else None


def _takes_field(resolver: Resolver, call: Node, argument: Node) -> bool:
    if _LIST_MACROS.search(call.callee.text):
        return True
    position = call.arguments.index(argument)
    named = candidates_in(resolver.resolve(call.callee)) if call.callee.text.isupper() else []
    return any(
        re.search(rf"(?:->|\.)\s*{re.escape(parameter.name)}\b", found.declaration.node.source)
        for found in named
        for parameter in found.declaration.parameters[position : position + 1]
    )
