"""What a loop, a subscript, `await` or a pattern takes out of a value."""

from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.ir.vocabulary import Protocol
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.hierarchy import upper_bounds
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import inherited_member, inputs_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    ExternalInstance,
    ExternalMember,
    ExternalResult,
    Instance,
    Maybe,
    Tuple,
    Value,
    Values,
    candidates_in,
    doubted,
    union,
)

_WRAPPERS = ("await", "unwrap", "enter", "deref")
"""A value that does not serve one of these stands for itself."""
MAX_ITERATORS = 3


def take(resolver: Resolver, file: File, protocol: Protocol, values: Values, depth: int = 0) -> Values:
    return union(_take(resolver, file, protocol, value, depth) for value in values)


def _take(resolver: Resolver, file: File, protocol: Protocol, value: Value, depth: int) -> Values:
    if isinstance(value, Maybe):
        return doubted(_take(resolver, file, protocol, value.value, depth))
    bounds = upper_bounds(resolver, (value,))
    served = union(_served(resolver, file, protocol, it, depth) for it in bounds if isinstance(it, Instance))
    if served:
        return served
    if isinstance(value, ExternalInstance | ExternalMember | ExternalResult):
        inputs = inputs_of(resolver, (value,))
        return (value,) if protocol in _WRAPPERS and not inputs else (ExternalResult(inputs),)
    if protocol in _WRAPPERS:
        return (value,)
    return union(value.parts) if isinstance(value, Tuple) and protocol != "key" else ANYTHING


def _served(resolver: Resolver, file: File, protocol: Protocol, value: Instance, depth: int) -> Values:
    def members(name: str) -> list[Candidate]:
        return candidates_in(inherited_member(resolver, value, Lookup(name, file)))

    for name in resolver.language(file).protocols.get(protocol, ()):
        found = [method for method in members(name) if method.declaration.kind != "field"]
        if found and depth < MAX_ITERATORS and not (protocol == "each" and depth and members("__each__")):
            result = resolver.call(resolver.values_of(tuple(found)))
            return take(resolver, file, protocol, result, depth + 1) if protocol == "each" else result
    if fields := [field for field in members(f"__{protocol}__") if field.declaration.kind in ("field", "property")]:
        return resolver.values_of(tuple(fields))
    if protocol in ("each", "key", "index") and depth < MAX_ITERATORS and (pointers := members("__deref__")):
        return take(resolver, file, protocol, resolver.values_of(tuple(pointers)), depth + 1)
    return ()


def part_of(resolver: Resolver, file: File, values: Values, position: int) -> Values:
    return union(_part(resolver, file, value, position) for value in values)


def _part(resolver: Resolver, file: File, value: Value, position: int) -> Values:
    if isinstance(value, Maybe):
        return doubted(_part(resolver, file, value.value, position))
    if isinstance(value, Tuple):
        return value.parts[position] if position < len(value.parts) else ANYTHING
    elements = take(resolver, file, "each", (value,))
    if (
        not isinstance(value, Instance)
        or UNKNOWN not in elements
        or not value.type.inner
        or value.type.members("__each__")
    ):
        return elements
    fields = [f for f in value.type.inner.of_kind("field") if "static" not in f.flags and not f.name.startswith("__")]
    if position >= len(fields) or not (written := fields[position].type):
        return ANYTHING
    return substitute(resolver.instances_of(written), value.bindings)


def subscript(resolver: Resolver, node: Node, values: Values) -> Values:
    key = node.children[1] if len(node.children) == 2 else None
    if node.text == "slice":
        return values
    if key and key.kind == "literal" and key.source.isdigit() and any(isinstance(value, Tuple) for value in values):
        return part_of(resolver, node.file, values, int(key.source[:4]))
    return take(resolver, node.file, "index", values)
