"""Which parameter each argument fills, and which overloads a call's arguments fit."""

from collections.abc import Sequence

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.hierarchy import is_subtype, lineage, parts, upper_bounds
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.unification import signature_of
from rlm_lsp.resolve.values import (
    Candidate,
    Class,
    ExternalInstance,
    Function,
    Instance,
    Resolution,
    TypeVariable,
    Value,
    Values,
    candidates_in,
)

EXACT, CONVERTS, UNSURE, CLASHES = 3, 2, 1, 0
"""How well an argument fits a parameter."""


def arguments_of(call: Node) -> list[Node]:
    """Without the entries that set fields, and the body of an anonymous class."""
    return [
        argument
        for argument in call.arguments
        if "field" not in argument.flags
        and not (call.kind == "new" and (declared := argument.declaration) and declared.kind == "class")
    ]


def fill(function: Declaration, arguments: Sequence[Node]) -> list[tuple[Node, Declaration | None]]:
    """Each argument's value with its parameter, or with None if it has none."""
    parameters = function.parameters
    positional = [p for p in parameters if "keyword_only" not in p.flags and "keyword_rest" not in p.flags]
    rest = next((parameter for parameter in positional if "rest" in parameter.flags), None)
    filled: list[tuple[Node, Declaration | None]] = []
    for position, argument in enumerate(arguments):
        if argument.kind == "labeled" and argument.children:
            named = [parameter for parameter in parameters if parameter.name == argument.text]
            named = named or [parameter for parameter in parameters if "keyword_rest" in parameter.flags]
            filled.append((argument.children[0], named[0] if named else None))
        elif "trailing" in argument.flags and parameters:
            filled.append((argument, parameters[-1]))
        elif rest and position >= positional.index(rest):
            filled.append((argument, rest))
        else:
            filled.append((argument, positional[position] if position < len(positional) else None))
    return filled


def takes(function: Declaration, arguments: Sequence[Node]) -> bool:
    """Whether the number and the labels of some arguments suit a function."""
    if any(argument.kind == "spread" for argument in arguments):
        return True
    filled = {parameter for _, parameter in fill(function, arguments)}
    return None not in filled and filled.issuperset(_required(function))


def lacks_arguments(function: Declaration, arguments: Sequence[Node]) -> bool:
    """Looser than `takes`, for languages that gather or drop the arguments that are left over."""
    return len(arguments) < len(_required(function)) and all(argument.kind != "spread" for argument in arguments)


def _required(function: Declaration) -> list[Declaration]:
    return [p for p in function.parameters if not {"optional", "rest", "keyword_rest"}.intersection(p.flags)]


def choose(resolver: Resolver, found: Resolution, call: Node) -> Resolution:
    """Drops the overloads that the arguments rule out, and then those that another one fits better in every place."""
    overloads = [
        it for it in candidates_in(found) if resolver.language(it.declaration.file).has_overloads(it.declaration)
    ]
    if len(overloads) < 2:
        return found
    arguments = arguments_of(call)
    kept = [overload for overload in overloads if takes(overload.declaration, arguments)] or overloads
    if len(kept) > 1:
        scores = {overload: _scores(resolver, overload, call, arguments) for overload in kept}
        kept = [overload for overload in kept if CLASHES not in scores[overload]] or kept
        kept = [one for one in kept if not any(_beats(scores[other], scores[one]) for other in kept)]
        kept = [one for one in kept if not _needs_rest(one, arguments)] or kept
    return tuple(answer for answer in found if answer in kept or answer not in overloads)


def _needs_rest(overload: Candidate, arguments: list[Node]) -> bool:
    parameters = overload.declaration.parameters
    return len(parameters) != len(arguments) and any("rest" in parameter.flags for parameter in parameters)


def _beats(better: list[int], worse: list[int]) -> bool:
    """An argument whose type is unknown is unsure for both, and so decides nothing."""
    return better != worse and all(one >= other for one, other in zip(better, worse, strict=True)) and EXACT in better


def _scores(resolver: Resolver, overload: Candidate, call: Node, arguments: list[Node]) -> list[int]:
    scores = []
    for argument, parameter in fill(overload.declaration, arguments):
        wanted = resolver.instances_of(parameter.type) if parameter and parameter.type else ()
        wanted, given = substitute(wanted, overload.bindings), resolver.infer(argument)
        if parameter and "rest" in parameter.flags and len(arguments) == len(overload.declaration.parameters):
            scores.append(min(max(fit(resolver, call, wanted, given), UNSURE), CONVERTS))  # It may be the array itself.
        else:
            scores.append(fit(resolver, call, wanted, given))
    return scores


def fit(resolver: Resolver, place: Node, wanted: Values, given: Values) -> int:
    if not wanted or not given:
        return UNSURE
    given = upper_bounds(resolver, given)
    scores = [max(_fit(resolver, place, parameter, argument) for parameter in wanted) for argument in given]
    return min(scores) if len(set(scores)) == 1 else UNSURE


def _fit(resolver: Resolver, place: Node, parameter: Value, argument: Value) -> int:
    if isinstance(parameter, TypeVariable):
        return CONVERTS if isinstance(argument, Instance | ExternalInstance) else UNSURE
    if (name := _name_of(parameter)) and name == _name_of(argument):
        return EXACT
    if (accepted := resolver.language(place.file).accepts(parameter, argument)) is not None:
        return CONVERTS if accepted else CLASHES
    if isinstance(argument, Function):
        return _fit_function(resolver, parameter, argument)
    if is_subtype(resolver, argument, parameter):
        return CONVERTS
    if not isinstance(parameter, Instance) or not isinstance(argument, Instance | ExternalInstance):
        return UNSURE
    if parameter.type.kind != "class":
        return UNSURE
    if parameter.type.file.is_library:
        # A stub may leave out a base, and any type may derive from a library's root.
        is_plain = parameter.type.name in resolver.language(place.file).builtins.values()
        return CLASHES if is_plain and isinstance(argument, Instance) else UNSURE
    is_known = all(isinstance(view, Instance | ExternalInstance) for view in lineage(resolver, argument))
    return CLASHES if is_known else UNSURE


def _fit_function(resolver: Resolver, parameter: Value, argument: Function) -> int:
    if signature := signature_of(resolver, parameter):
        return EXACT if len(signature.parameters) == len(argument.declaration.parameters) else UNSURE
    is_plain = isinstance(parameter, Instance) and parameter.type.kind == "class" and not parameter.type.file.is_library
    return CLASHES if is_plain else UNSURE


def _name_of(value: Value) -> object:
    if isinstance(value, Instance):
        return value.type
    return value.path.rpartition(".")[2] if isinstance(value, ExternalInstance) else None


def constructors_of(resolver: Resolver, made: Class | Instance) -> Resolution:
    """Its own, or where they are inherited, the nearest base's."""
    language = resolver.language(made.type.file)
    for view in lineage(resolver, Instance(made.type, made.bindings)):
        if not isinstance(view, Instance):
            continue
        found = [c for part in parts(resolver, view.type) if part.inner for c in part.inner.of_kind("constructor")]
        found += (c for c in language.detached_members(view.type, view.type.name) if c.kind == "constructor")
        if found or not language.inherits_constructors(made.type):
            return tuple(Candidate(constructor, view.bindings) for constructor in dict.fromkeys(found))
    return ()


def constructors_called(resolver: Resolver, call: Node) -> list[Candidate]:
    """Those that a `new`, a call of a type, or a call of `this` or `super` runs."""
    callee = call.children[0]
    if callee.kind in ("self", "super"):
        made = [value for value in resolver.infer(callee) if isinstance(value, Instance)]
        is_call = callee.kind == "self" and not _is_in_constructor(call)
        types: Sequence[Instance | Class] = [] if is_call else made[:1]
    elif call.kind == "new":
        types = [it for it in upper_bounds(resolver, resolver.instances_of(callee)) if isinstance(it, Instance)]
    else:
        types = [value for value in resolver.infer(callee) if isinstance(value, Class)]
    return [
        found for type_ in types for found in candidates_in(choose(resolver, constructors_of(resolver, type_), call))
    ]


def _is_in_constructor(node: Node) -> bool:
    return (function := node.scope.function) is not None and function.kind == "constructor"


def functions_called(resolver: Resolver, call: Node) -> list[Function]:
    """The functions and constructors whose parameters a call fills."""
    found = [Function(made.declaration, made.bindings) for made in constructors_called(resolver, call)]
    if found or call.kind == "new":
        return found
    return [value for value in resolver.infer(call.children[0]) if isinstance(value, Function)]


def filled_by(function: Function, call: Node) -> list[tuple[Node, Declaration | None]]:
    return fill(function.declaration, arguments_of(call)[function.is_unbound :])
