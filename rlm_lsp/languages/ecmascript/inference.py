"""The types and values that follow rules of TypeScript's own: utility types, signatures, overloads and `bind`."""

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.languages.ecmascript.components import defined_props
from rlm_lsp.languages.ecmascript.guards import guards_over, narrowed
from rlm_lsp.languages.ecmascript.lower_types import CALL, CONSTRUCT
from rlm_lsp.resolve.generics import bounded, substitute
from rlm_lsp.resolve.hierarchy import upper_bounds
from rlm_lsp.resolve.infer.protocols import part_of, take
from rlm_lsp.resolve.infer.types import instance_of
from rlm_lsp.resolve.infer.variables import read
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import builtin, inherited_member, member_of
from rlm_lsp.resolve.overloads import fill, takes
from rlm_lsp.resolve.unification import signature_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    MAX_ALTERNATIVES,
    Class,
    External,
    ExternalResult,
    Function,
    Instance,
    Tuple,
    Value,
    Values,
    candidates_for,
    candidates_in,
    doubted,
    union,
)

MAX_SIGNATURES = 32

_PRIMITIVES = ("String", "Number", "Boolean")
_UTILITIES = ("Awaited", "ReturnType", "InstanceType", "Parameters")


def special_type(resolver: Resolver, node: Node) -> Values | None:
    children = node.children
    if node.kind == "index" and len(children) == 2:
        return _property_type(resolver, resolver.instances_of(children[0]), children[1])
    name = children[0].text if node.kind == "generic" and len(children) == 2 else ""
    if name in _UTILITIES and resolver.resolve(children[0]) == (External(name),):
        return _utility(resolver, node, name, resolver.instances_of(children[1])) or ANYTHING
    if node.kind == "call":
        return union(map(_made_by, resolver.infer(node)))  # A base such as `Mixin(Base)`.
    if node.kind == "take":
        return take(resolver, node.file, "each", resolver.instances_of(children[0]))
    return resolver.infer(node) if node.kind == "is" else None


def _made_by(value: Value) -> Values:
    return doubted(value.inputs) + ANYTHING if isinstance(value, ExternalResult) else instance_of(value)


def _property_type(resolver: Resolver, holders: Values, key: Node) -> Values:
    if key.kind == "string":
        return resolver.values_of(member_of(resolver, holders, Lookup(key.text, key.file, "value")))
    if key.source.isdecimal():
        return part_of(resolver, key.file, holders, int(key.source[:4]))
    return take(resolver, key.file, "index", holders)


def _utility(resolver: Resolver, node: Node, name: str, given: Values) -> Values:
    if name == "Awaited":
        return _awaited(resolver, node, given)
    if name == "Parameters":
        signatures = (signature_of(resolver, value) for value in given)
        return tuple(Tuple(signature.parameters) for signature in signatures if signature)
    return resolver.call(given) if name == "ReturnType" else union(map(instance_of, given))


def _awaited(resolver: Resolver, node: Node, values: Values) -> Values:
    """A promise of a promise is one promise."""
    return take(resolver, node.file, "await", take(resolver, node.file, "await", values))


def special_value(resolver: Resolver, node: Node) -> Values | None:
    match node.kind:
        case "name" | "member" if (call := node.call) and call.kind == "call":
            return _fitting(resolver, union(_signatures(resolver, value, CALL) for value in read(resolver, node)), call)
        case "member" if node.text == "prototype":
            return union(map(instance_of, resolver.infer(node.children[0])))
        case "name" | "member" if guards := guards_over(resolver, node):
            return narrowed(resolver, read(resolver, node), guards)
        case "import" if node.parent and node.parent.text == "then" and node.source.startswith("import"):
            return builtin(resolver, node.file, "future", resolver.values_of(resolver.resolve(node)))
        case "call":
            return _special_call(resolver, node, node.callee)
        case "new" if node.children[0].kind != "generic":
            return _constructed(resolver, node, resolver.infer(node.children[0]))
        case "take" if node.text == "await":
            return _awaited(resolver, node, resolver.infer(node.children[0]))
        case "index" | "part":
            return _element(resolver, node, node.children[0])
        case "cast" if node.text == "satisfies":
            return resolver.infer(node.children[0])
        case "self":
            return _written_this(resolver, node)
    return None


def _constructed(resolver: Resolver, node: Node, makers: Values) -> Values | None:
    """What `new` gives for a value whose type has a construct signature."""
    if not makers or not all(isinstance(value, Instance) for value in makers):
        return None
    signatures = union(_signatures(resolver, value, CONSTRUCT) for value in makers)
    return resolver.call(signatures, node) if signatures != makers else ANYTHING


def _element(resolver: Resolver, node: Node, whole: Node) -> Values | None:
    if node.kind == "index":
        return _entries(resolver, whole) or None
    is_written = _is_fixed_list(whole) and int(node.text) < len(whole.children)
    return resolver.infer(whole.children[int(node.text)]) if is_written else None


def _is_fixed_list(node: Node) -> bool:
    return node.kind == "list" and all(element.kind != "spread" for element in node.children)


def _entries(resolver: Resolver, table: Node) -> Values:
    """What an object literal holds under any key. More may be put in it later."""
    match resolver.infer(table):
        case (Instance(made),) if made.kind == "object" and made.inner:
            fields = made.inner.of_kind("field")[:MAX_ALTERNATIVES]
            return union([resolver.values_of(candidates_for(fields)), ANYTHING])
    return ()


def given_this(resolver: Resolver, function: Declaration) -> Values:
    """A function's place may ask for a `this`. One that is assigned to a property is called on what holds it."""
    place = function.node.parent
    if place and place.kind == "assign" and place.children[0].kind == "member":
        return resolver.infer(place.children[0].children[0])
    signatures = (value for value in resolver.expected(function.node) if isinstance(value, Function))
    return union(
        substitute(resolver.instances_of(parameter.type), signature.bindings)
        for signature in signatures
        for parameter in signature.declaration.members("this")
        if parameter.type
    )


def _written_this(resolver: Resolver, node: Node) -> Values | None:
    function = next((holder for holder in node.scope.enclosing() if "own_this" in holder.flags), None)
    written = next((parameter.type for parameter in function.members("this")), None) if function else None
    return resolver.instances_of(written) if written else None


def _special_call(resolver: Resolver, call: Node, callee: Node) -> Values | None:
    if callee.kind == "name" and callee.text == "withDefaults" and call.arguments:
        return resolver.infer(call.arguments[0])
    if callee.kind != "member":
        return defined_props(resolver, call) if callee.text == "defineProps" else None
    receiver = callee.children[0]
    if callee.text == "assign" and receiver.text == "Object":
        return union(map(resolver.infer, call.arguments))
    given = call.arguments[0] if call.arguments else None
    if given and (receiver.text, callee.text) == ("Promise", "all") and _is_fixed_list(given):
        settled = Tuple(tuple(bounded(_awaited(resolver, call, resolver.infer(promise))) for promise in given.children))
        return builtin(resolver, call.file, "future", (settled,))
    if given and (receiver.text, callee.text) == ("Object", "values") and (entries := _entries(resolver, given)):
        return builtin(resolver, call.file, "list", entries)
    if callee.text in ("bind", "call", "apply"):
        functions = resolver.infer(receiver)
        if any(isinstance(value, Function) for value in functions):
            return functions if callee.text == "bind" else resolver.call(functions)
    return None


def _signatures(resolver: Resolver, value: Value, name: str) -> Values:
    """An object type that can be called stands for its signatures."""
    if not isinstance(value, Instance) or value.type.file.is_library:
        return (value,)
    found = candidates_in(inherited_member(resolver, value, Lookup(name, value.type.file)))
    return tuple(Function(signature.declaration, signature.bindings) for signature in found[:MAX_SIGNATURES]) or (
        value,
    )


def _fitting(resolver: Resolver, callees: Values, call: Node) -> Values:
    """Callers see an overloaded function's signatures, and not its body."""
    functions = [value for value in callees if isinstance(value, Function) and value.declaration.name]
    overloads = [
        function for function in functions if len(function.declaration.scope.named(function.declaration.name)) > 1
    ]
    signatures = [function for function in overloads if "abstract" in function.declaration.flags]
    if not signatures:
        return callees
    fitting = [signature for signature in signatures if takes(signature.declaration, call.arguments)] or signatures
    fitting = [signature for signature in fitting if not _clashes(resolver, signature, call)] or fitting
    # Signatures that differ only in their type arguments can be dozens, and each leads to the same members.
    distinct = {_outline_of(signature, call): signature for signature in reversed(fitting)}.values()
    return tuple(value for value in callees if value in distinct or value not in overloads)


def _outline_of(signature: Function, call: Node) -> tuple[object, ...]:
    function = signature.declaration
    written = [function.type, *(parameter and parameter.type for _, parameter in fill(function, call.arguments))]
    return function.scope, *(node and (node.children[0] if node.kind == "generic" else node).source for node in written)


def _clashes(resolver: Resolver, signature: Function, call: Node) -> bool:
    """Whether a string, a function or an object is written where only another of these will do."""
    for argument, parameter in fill(signature.declaration, call.arguments):
        given = {"string": "primitive", "template": "primitive", "define": "function", "map": "object"}.get(
            argument.kind
        )
        if given and parameter and parameter.type:
            shapes = set(map(_shape, upper_bounds(resolver, resolver.instances_of(parameter.type))))
            if shapes and not shapes & {given, ""}:
                return True
    return False


def _shape(value: Value) -> str:
    if isinstance(value, Instance) and value.type.file.is_library:
        return "primitive" if value.type.name in _PRIMITIVES else ""
    if isinstance(value, Instance):
        return "" if value.type.members(CALL) or value.type.bases else "object"
    return "function" if isinstance(value, Function | Class) else ""
