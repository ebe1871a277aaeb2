"""The value of each kind of node."""

from collections.abc import Callable
from typing import cast

from rlm_lsp.ir.nodes import Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS, NodeKind, Protocol
from rlm_lsp.resolve.flow import exits
from rlm_lsp.resolve.generics import bind, bounded
from rlm_lsp.resolve.infer.calls import constructed
from rlm_lsp.resolve.infer.protocols import part_of, subscript, take
from rlm_lsp.resolve.infer.types import class_of, instance_of
from rlm_lsp.resolve.infer.variables import read
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.members import builtin
from rlm_lsp.resolve.names import parent_at, receiver_at
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    Class,
    ExternalInstance,
    Function,
    Instance,
    Tuple,
    Values,
    union,
)

MAX_ELEMENTS = 12
_COMPARISONS = frozenset({"not", "==", "!=", "<", ">", "<=", ">=", "in", "not in"})


def infer_expression(resolver: Resolver, node: Node) -> Values:
    if (special := resolver.language(node.file).special_value(node)) is not None:
        return special
    rule = _RULES.get(node.kind)
    return rule(resolver, node) if rule and (node.children or node.kind not in _NEED_CHILDREN) else ANYTHING


def _literal(resolver: Resolver, node: Node) -> Values:
    kind = node.text if node.kind == "literal" else "bool" if node.kind == "is" else "string"
    return () if kind == "null" else builtin(resolver, node.file, kind)


def _new(resolver: Resolver, node: Node) -> Values:
    for argument in node.arguments:
        if (declared := argument.declaration) and declared.kind == "class" and not declared.name:
            return (Instance(declared),)
    written = node.children[0]
    if written.kind == "other" and not written.children:
        return resolver.expected(node) or ANYTHING  # As in C#'s `new()`.
    if written.kind in ("name", "member") and "type" not in written.flags:
        made = union(map(instance_of, resolver.infer(written)))
    else:
        made = resolver.instances_of(written)
    # A library's generic type holds whatever it is given later.
    made = tuple(
        ExternalInstance(it.path, _held(resolver, node, it)) if isinstance(it, ExternalInstance) else it for it in made
    )
    return constructed(resolver, made, node)


def _held(resolver: Resolver, node: Node, made: ExternalInstance) -> tuple[Values, ...]:
    if made.arguments or node.children[0].kind != "generic":
        return made.arguments
    return (ANYTHING,)


def _generic(resolver: Resolver, node: Node) -> Values:
    found = []
    for value in resolver.infer(node.children[0]):
        if isinstance(value, Class):
            variables = resolver.language(value.type.file).type_variables(value.type)
            value = Class(value.type, bind(variables, list(map(resolver.instances_of, node.children[1:]))))
        found.append(value)
    return tuple(found)


def _index(resolver: Resolver, node: Node) -> Values:
    values = resolver.infer(node.children[0])
    is_generic = values and all(isinstance(value, Class) and "enum" not in value.type.flags for value in values)
    return _generic(resolver, node) if is_generic else subscript(resolver, node, values)


def _elements(resolver: Resolver, nodes: list[Node]) -> Values:
    """Anything may be added later, so they prove nothing of what is taken out."""
    return union([*map(resolver.infer, nodes[:MAX_ELEMENTS]), ANYTHING])


def _list(resolver: Resolver, node: Node) -> Values:
    return builtin(resolver, node.file, "list", _elements(resolver, list(node.children[:MAX_ELEMENTS])))


def _map(resolver: Resolver, node: Node) -> Values:
    if node.declaration:
        return (Instance(node.declaration),)
    entries = [entry.children[-1] for entry in node.children[:MAX_ELEMENTS] if entry.kind in ("pair", "labeled")]
    return builtin(resolver, node.file, "map", ANYTHING, _elements(resolver, entries))


def _tuple(resolver: Resolver, node: Node) -> Values:
    if len(node.children) > MAX_ELEMENTS or any(child.kind == "spread" for child in node.children):
        return _list(resolver, node)
    return (Tuple(tuple(bounded(resolver.infer(child) or ANYTHING) for child in node.children)),)


def _operation(resolver: Resolver, node: Node) -> Values:
    if node.text in ("or", "and"):
        return union(map(resolver.infer, node.children if node.text == "or" else node.children[-1:]))
    if node.text in _COMPARISONS:
        return builtin(resolver, node.file, "bool")
    # An operator of one of our own types may give anything.
    operands = union(map(resolver.infer, node.children))
    is_plain = all(
        isinstance(value, ExternalInstance) or (isinstance(value, Instance) and value.type.file.is_library)
        for value in operands
    )
    strings = builtin(resolver, node.file, "string")
    return strings if operands[:1] == strings else operands if is_plain and operands else ANYTHING


def _define(resolver: Resolver, node: Node) -> Values:
    if not (declared := node.declaration):
        return ANYTHING
    if declared.kind in VARIABLE_KINDS and declared.value and not declared.type:
        return resolver.infer(declared.value)
    return (Function(declared),) if declared.kind in FUNCTION_KINDS else resolver.values_of((Candidate(declared),))


def _branches(resolver: Resolver, node: Node) -> Values:
    children = node.children
    if node.kind == "if":
        bodies = [*children[1::2], *children[len(children) // 2 * 2 :]]
    else:
        bodies = [child for child in children if child.kind == "arm" or (node.kind == "try" and child is children[0])]
    found = union(resolver.infer(body) for body in bodies[: 2 * MAX_ELEMENTS] if not exits(body))
    return found if len(bodies) <= 2 * MAX_ELEMENTS else union([found, (UNKNOWN,)])


def _last(resolver: Resolver, node: Node) -> Values:
    return resolver.infer(node.children[-1])


def _super(resolver: Resolver, node: Node) -> Values:
    if not node.children:
        return parent_at(resolver, node.scope)
    named = resolver.instances_of(node.children[0])
    return tuple(Instance(it.type, it.bindings, is_exact=True) if isinstance(it, Instance) else it for it in named)


_RULES: dict[NodeKind, Callable[[Resolver, Node], Values]] = {
    "name": read,
    "member": read,
    "import": lambda resolver, node: resolver.values_of(resolver.resolve(node)),
    "self": lambda resolver, node: receiver_at(resolver, node.scope),
    "self_type": lambda resolver, node: class_of(receiver_at(resolver, node.scope)),
    "super": _super,
    "call": lambda resolver, node: resolver.call(resolver.infer(node.children[0]), node),
    "new": _new,
    "generic": _generic,
    "index": _index,
    "cast": lambda resolver, node: resolver.instances_of(node.children[-1]),
    "take": lambda resolver, node: take(resolver, node.file, cast(Protocol, node.text), _last(resolver, node)),
    "part": lambda resolver, node: part_of(resolver, node.file, _last(resolver, node), int(node.text)),
    "spread": lambda resolver, node: take(resolver, node.file, "each", _last(resolver, node)),
    "list": _list,
    "map": _map,
    "tuple": _tuple,
    "operation": _operation,
    "define": _define,
    **dict.fromkeys(("literal", "string", "template", "is"), _literal),
    **dict.fromkeys(("if", "switch", "try"), _branches),
    **dict.fromkeys(("block", "arm", "assign", "labeled"), _last),
    **dict.fromkeys(("return", "throw", "jump"), lambda resolver, node: ()),
}
_NEED_CHILDREN = frozenset(
    {"member", "call", "new", "generic", "index", "cast", "take", "part", "spread", "block", "arm", "assign", "labeled"}
)
