"""What a call gives, and what its parameters ask of its arguments."""

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.generics import bind, is_generic, nested, substitute
from rlm_lsp.resolve.hierarchy import upper_bounds
from rlm_lsp.resolve.infer.types import instance_of
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import builtin, inherited_member, inputs_of
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.overloads import choose, constructors_of, filled_by, functions_called
from rlm_lsp.resolve.unification import Unifier, signature_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Bindings,
    Class,
    ExternalResult,
    Foreign,
    Function,
    Instance,
    Maybe,
    SelfType,
    Signature,
    TypeVariable,
    Value,
    Values,
    candidates_in,
    doubted,
    union,
)

MAX_RETURNS = 24


def call_result(resolver: Resolver, callees: Values, call: Node | None) -> Values:
    results = [_result(resolver, callee, call) for callee in upper_bounds(resolver, callees)]
    functions = [callee.declaration for callee in callees if isinstance(callee, Function)]
    is_overloaded = len(functions) > 1 and len({function.scope for function in functions}) == 1
    if is_overloaded and len(set(results)) > 1 and resolver.language(functions[0].file).has_overloads(functions[0]):
        return doubted(union(results))  # The arguments did not tell which one runs.
    return union(results)


def _result(resolver: Resolver, callee: Value, call: Node | None) -> Values:
    match callee:
        case Function():
            result = result_of(resolver, callee.declaration)
            learnt = learn_variables(resolver, callee, call) if call and is_generic(result) else ()
            return substitute(result, callee.bindings + learnt)
        case Class():
            return constructed(resolver, instance_of(callee), call)
        case Signature():
            return callee.result
        case Maybe(inner):
            return doubted(_result(resolver, inner, call))
        case Instance():
            return _result_of_object(resolver, callee, call)
    if isinstance(callee, Foreign):
        return (library_result(resolver, callee, call),)
    return ANYTHING


def _result_of_object(resolver: Resolver, callee: Instance, call: Node | None) -> Values:
    file = callee.type.file
    for name in resolver.language(file).protocols.get("call", ()):
        if found := candidates_in(inherited_member(resolver, callee, Lookup(name, file))):
            methods = tuple(value for value in resolver.values_of(tuple(found)) if not isinstance(value, Instance))
            return resolver.call(methods, call)
    signature = signature_of(resolver, callee)
    return signature.result if signature else ANYTHING


def library_result(resolver: Resolver, callee: Value, call: Node | None, but: Node | None = None) -> ExternalResult:
    """`but` is an argument to leave out, with the functions after it."""
    given = [callee]
    if call and call.children[0].kind == "generic":
        given += union(map(resolver.instances_of, call.children[0].children[1:]))
    for argument in call.arguments if call else ():
        if but and argument.end >= but.end and (argument.start <= but.start or argument.declaration):
            continue
        values = union(map(resolver.infer, _with_entries(argument)))
        given += values + union(resolver.call((value,)) for value in values if isinstance(value, Function))
    return ExternalResult(inputs_of(resolver, tuple(given)))


def _with_entries(argument: Node) -> list[Node]:
    """A library can also hand back what an object literal holds, as a query's result is that of its function."""
    entries = argument.children if argument.kind == "map" and argument.declaration else ()
    return [
        argument,
        *(
            entry
            for entry in entries
            if entry.kind == "labeled" and entry.children[0].kind not in ("literal", "string")
        ),
    ]


def constructed(resolver: Resolver, made: Values, call: Node | None) -> Values:
    """A generic type learns its arguments from its constructor's."""
    found: list[Value] = []
    for value in made:
        is_open = isinstance(value, Instance) and not value.bindings
        variables = resolver.language(value.type.file).type_variables(value.type) if is_open else []  # type: ignore[union-attr]
        if call and variables and isinstance(value, Instance):
            constructors = candidates_in(choose(resolver, constructors_of(resolver, value), call))
            learnt = (
                dict(learn_variables(resolver, Function(constructors[0].declaration), call)) if constructors else {}
            )
            value = Instance(value.type, bind(variables, [learnt.get(variable, ANYTHING) for variable in variables]))
        found.append(value)
    return tuple(found)


@recursive(ANYTHING)
def result_of(resolver: Resolver, function: Declaration) -> Values:
    """Its written result type, or else what it returns or yields."""
    if function.type:
        return resolver.instances_of(function.type)
    returned, yielded = (function.file.derived(_by_function, kind).get(function, []) for kind in ("return", "yield"))
    if yielded:
        return builtin(resolver, function.file, "list", union(map(resolver.infer, yielded[:MAX_RETURNS])))
    returned = [*returned, *filter(None, [function.value])]
    found = union(_returned(resolver, node) for node in returned[:MAX_RETURNS])
    found = union([found, ANYTHING]) if len(returned) > MAX_RETURNS or not found else found
    is_wrapped = "async" in function.flags and "future" in resolver.language(function.file).builtins
    return builtin(resolver, function.file, "future", found) if is_wrapped else found


def returned_by(function: Declaration) -> list[Node]:
    """The expressions whose value it returns."""
    return [*function.file.derived(_by_function, "return").get(function, []), *filter(None, [function.value])]


def _returned(resolver: Resolver, node: Node) -> Values:
    named = candidates_in(resolver.resolve(node)) if node.kind == "name" else []
    is_receiver = node.kind == "self" or any("receiver" in found.declaration.flags for found in named)
    values = resolver.infer(node)
    return (SelfType(values),) if is_receiver and all(isinstance(value, Instance) for value in values) else values


def _by_function(file: File, kind: str) -> dict[Declaration | None, list[Node]]:
    found: dict[Declaration | None, list[Node]] = {}
    for node in file.nodes_of_kind(kind):  # type: ignore[arg-type]
        found.setdefault(node.scope.function, []).extend(node.children[:1])
    return found


def learn_variables(resolver: Resolver, function: Function, call: Node, but: Node | None = None) -> Bindings:
    """A function's type variables, from its written type arguments and then from its arguments before `but`."""
    callee = call.children[0]
    written = [resolver.instances_of(argument) for argument in callee.children[1:]] if callee.kind == "generic" else []
    unifier = Unifier(resolver)
    for argument, parameter in filled_by(function, call):
        if argument is but:
            break
        wanted = resolver.instances_of(parameter.type) if parameter and parameter.type else ()
        if argument.kind != "spread" and is_generic(wanted := substitute(wanted, function.bindings)):
            unifier.match(wanted, resolver.infer(argument))
    return bind(function.declaration.type_parameters, written) + unifier.bindings


def expected_argument(resolver: Resolver, call: Node, argument: Node) -> Values:
    """`argument` is a value, without its label."""
    found: list[Values] = []
    for function in functions_called(resolver, call):
        parameter = next((filled for given, filled in filled_by(function, call) if given is argument), None)
        wanted = resolver.instances_of(parameter.type) if parameter and parameter.type else ()
        if is_generic(wanted := substitute(wanted, function.bindings)):
            wanted = substitute(wanted, learn_variables(resolver, function, call, but=argument))
            wanted = substitute(wanted, _learn_from_place(resolver, function, call))
        found.append(wanted)
    if found or call.kind == "new":
        return union(found)
    callees = resolver.infer(call.children[0])
    found += [(library_result(resolver, it, call, but=argument),) for it in callees if isinstance(it, Foreign)]
    return union([*found, ANYTHING if any(it == UNKNOWN or isinstance(it, Maybe) for it in callees) else ()])


def _learn_from_place(resolver: Resolver, function: Function, call: Node) -> Bindings:
    """In `forEach(guarded(x -> …))`, the place of `guarded(…)` says what its own variable is."""
    written = function.declaration.type
    result = resolver.instances_of(written) if written else ()
    own = set(function.declaration.type_parameters)
    if not any(isinstance(value, TypeVariable) and value.declaration in own for value in nested(result)):
        return ()
    unifier = Unifier(resolver)
    unifier.match(result, tuple(value for value in resolver.expected(call) if isinstance(value, Instance)))
    return unifier.bindings
