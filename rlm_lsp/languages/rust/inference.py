"""The values of Rust's own constructs: variants, patterns, overloaded operators and the standard macros."""

import re

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import TYPE_KINDS
from rlm_lsp.languages.rust.impls import head_of
from rlm_lsp.languages.rust.lower_expressions import PATTERN, QUALIFIED
from rlm_lsp.resolve.flow import exits
from rlm_lsp.resolve.generics import bind, nested, substitute
from rlm_lsp.resolve.infer.protocols import part_of, take
from rlm_lsp.resolve.infer.types import class_of
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import builtin, member_of
from rlm_lsp.resolve.names import local_declarations, receiver_at, receiver_of
from rlm_lsp.resolve.overloads import fit
from rlm_lsp.resolve.unification import Unifier
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    ExternalInstance,
    ExternalResult,
    Foreign,
    Function,
    Instance,
    Tuple,
    Value,
    Values,
    candidates_in,
    union,
)

MAX_BRANCHES = 12

_WRAPPER = re.compile(r"(?:\b(?:Json|Form|Query|Path|State|Data|Extension|Res|ResMut|Ref|RefMut)|Guard)$")
_POINTERS = ("Box", "Arc", "Rc")
_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "|": "bitor", "&": "bitand", "^": "bitxor"}
_STRING_MACROS = frozenset({"format", "concat", "stringify", "env", "include_str", "file", "module_path"})
_PLAIN_MACROS = frozenset({"matches", "cfg", "line", "format_args", "json", "write", "writeln", "include_bytes"})
"""Their results hold nothing of ours."""


def is_variant(declaration: Declaration) -> bool:
    return declaration.kind == "field" and declaration.inner is not None


def variants_named(resolver: Resolver, written: Node) -> list[Declaration]:
    head = head_of(written)
    named = candidates_in(resolver.resolve(head)) if head.kind in ("name", "member") else []
    return [found.declaration for found in named if is_variant(found.declaration)]


def variant_value(candidate: Candidate) -> Values:
    variant = candidate.declaration
    if variant.parameters:
        return (Function(variant, candidate.bindings),)
    return (Instance(variant.parent),) if variant.parent else ANYTHING


def special_type(resolver: Resolver, node: Node) -> Values | None:
    if node.kind == "self_type":
        holder = next((found for found in node.scope.enclosing() if found.owner or found.kind in TYPE_KINDS), None)
        return receiver_at(resolver, node.scope) if holder and holder.kind != "interface" else None
    if node.kind == "name" and (bound := _function_bound(resolver, node)):
        return resolver.instances_of(bound)
    if node.kind == "generic" and node.children[0].text in _POINTERS and (bound := _function_in(node.children[-1])):
        return resolver.instances_of(bound)
    if node.parent and node.parent.kind in ("new", "is", "cast") and (variants := variants_named(resolver, node)):
        return union((Instance(variant.parent),) for variant in variants if variant.parent)
    return None


def _function_bound(resolver: Resolver, name: Node) -> Node | None:
    """In `fn each<F: Fn(Cart)>(visit: F)`, F is that function type."""
    for variable in local_declarations(resolver.language(name.file), name):
        bounds = filter(None, (variable.type, *variable.bases)) if variable.kind == "type_parameter" else ()
        if bound := next(filter(None, map(_function_in, bounds)), None):
            return bound
    return None


def _function_in(bounds: Node) -> Node | None:
    """The `Fn(Cart)` of `Fn(Cart) + Send`."""
    if bounds.kind == "operation":
        return next(filter(None, map(_function_in, bounds.children)), None)
    return bounds if bounds.declaration and bounds.declaration.kind == "function" else None


def special_value(resolver: Resolver, node: Node) -> Values | None:
    match node.kind:
        case "cast" if node.text == PATTERN:
            return _seen_as(resolver, node)
        case "part" if node.children[0].kind == "cast" and node.children[0].text == PATTERN:
            return _positional_field(resolver, node.children[0], node.text)
        case "other" if node.text == QUALIFIED and len(node.children) == 2:
            own, trait = map(resolver.instances_of, node.children)
            return class_of(own if all(isinstance(value, Instance) for value in own) else trait)
        case "operation" if node.text == "..":
            return builtin(resolver, node.file, "Iter", union(map(resolver.infer, node.children[:1])))
        case "operation" if node.text in _OPERATORS:
            return _operator_result(resolver, node)
        case "if" | "switch":
            return _of_branches(resolver, node)
        case "call" if node.callee.kind == "member" and node.callee.text == "into_inner":
            return wrapped_by(resolver.infer(node.callee.children[0])) or None
        case "call" if node.callee.text == "collect" and node.children[0].kind == "generic":
            return collected(resolver, node.children[0].children[-1], node)
        case "list":
            return builtin(resolver, node.file, "list", resolver.infer(node.children[0]) if node.children else ())
        case "call" if "macro" in node.callee.flags:
            return _macro_result(resolver, node)
    return None


def _of_branches(resolver: Resolver, node: Node) -> Values | None:
    """They all have one type, so the first that is fully known says what it is."""
    children, best = node.children, None
    for body in children[1:][:MAX_BRANCHES]:
        values = () if exits(body) else resolver.infer(body)
        if values and all(isinstance(value, Instance | ExternalInstance | Tuple) for value in values):
            is_bare = any(isinstance(it, Instance) and it.type.type_parameters and not it.bindings for it in values)
            if not is_bare and UNKNOWN not in nested(values):
                return values
            best = values if best is None or not is_bare else best
    return best


def collected(resolver: Resolver, written: Node | None, call: Node | None) -> Values | None:
    """Fills the `_` of `Vec<_>` with what the iterator before `.collect()` gives. None for anything else."""
    if not (
        written and call and call.kind == "call" and call.callee.kind == "member" and call.callee.text == "collect"
    ):
        return None
    elements = take(resolver, call.file, "each", resolver.infer(call.callee.children[0]))
    return tuple(_filled(resolver, call, value, elements) for value in resolver.instances_of(written))


def _filled(resolver: Resolver, call: Node, collection: Value, elements: Values) -> Value:
    if not isinstance(collection, Instance) or not collection.type.file.is_library or not collection.bindings:
        return collection
    given = [elements or ANYTHING, ANYTHING]
    if collection.type.name in ("Result", "Option"):
        inner = take(resolver, call.file, "unwrap", elements)
        given[0] = tuple(_filled(resolver, call, value, inner) for value in collection.bindings[0][1])
    elif len(collection.bindings) == 2:
        given = [part_of(resolver, call.file, elements, position) or ANYTHING for position in (0, 1)]
    pairs = zip(collection.bindings, given, strict=False)
    return Instance(
        collection.type, tuple((name, new if UNKNOWN in nested(old) else old) for (name, old), new in pairs)
    )


def wrapped_by(values: Values) -> Values:
    """What the extractors and guards of common frameworks hold, such as `Json<Order>` and `State<App>`."""
    wrappers = (value for value in values if isinstance(value, ExternalInstance) and _WRAPPER.search(value.path))
    return union(wrapper.arguments[0] for wrapper in wrappers if wrapper.arguments)


def _seen_as(resolver: Resolver, cast: Node) -> Values:
    """The type that a pattern names, with the subject's type arguments."""
    subject, found = resolver.infer(cast.children[0]), list[Values]()
    for value in resolver.instances_of(cast.children[1]):
        if isinstance(value, Instance) and (variables := value.type.type_parameters):
            unifier = Unifier(resolver)
            unifier.match(receiver_of(resolver, value.type), subject)
            learnt = dict(unifier.bindings)
            value = Instance(value.type, bind(variables, [learnt.get(variable, ANYTHING) for variable in variables]))
        found.append((value,))
    return union(found)


def _positional_field(resolver: Resolver, cast: Node, position: str) -> Values:
    wholes, variants = resolver.infer(cast), variants_named(resolver, cast.children[1])
    found: list[Values] = []
    for whole in wholes:
        if isinstance(whole, Instance):
            fields = (field for holder in variants or [whole.type] for field in holder.members(position))
            found += (substitute(resolver.instances_of(field.type), whole.bindings) for field in fields if field.type)
        elif isinstance(whole, Foreign):
            subject = resolver.infer(cast.children[0])
            is_known = all(isinstance(value, Foreign) for value in subject)
            found.append(wrapped_by(subject) or (take(resolver, cast.file, "index", subject) if is_known else ANYTHING))
    return union(found) or ANYTHING


def _operator_result(resolver: Resolver, node: Node) -> Values | None:
    """`date + days` is a call of the `add` whose parameter fits."""
    left = resolver.infer(node.children[0])
    if not any(isinstance(value, Instance) and not value.type.file.is_library for value in left):
        return left if left and all(isinstance(value, ExternalInstance) for value in left) else None
    name = _OPERATORS[node.text] if len(node.children) == 2 else "neg"
    methods = candidates_in(member_of(resolver, left, Lookup(name, node.file, "call")))
    if len(methods) > 1:
        right = resolver.infer(node.children[-1])
        written = {one: [p.type for p in one.declaration.parameters if p.type] for one in methods}
        scores = {one: fit(resolver, node, union(map(resolver.instances_of, written[one])), right) for one in methods}
        methods = [one for one in methods if scores[one] == max(scores.values())]
    return resolver.call(resolver.values_of(tuple(methods))) if methods else ANYTHING


def _macro_result(resolver: Resolver, call: Node) -> Values:
    name = call.callee.text
    if name in _STRING_MACROS:
        return builtin(resolver, call.file, "string")
    if name in _PLAIN_MACROS:
        return (ExternalResult(),)
    if name in ("vec", "dbg") and call.arguments:
        return resolver.infer(call.arguments[0])
    if (name.startswith("try") or name == "ready") and call.arguments:
        return take(resolver, call.file, "unwrap", resolver.infer(call.arguments[0]))
    return ANYTHING
