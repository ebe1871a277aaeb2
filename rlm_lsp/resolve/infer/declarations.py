"""What a declaration holds, wherever it is read."""

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import VARIABLE_KINDS
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.resolve.infer.calls import result_of
from rlm_lsp.resolve.infer.expectations import lambda_parameter
from rlm_lsp.resolve.infer.types import class_of
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.members import builtin
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.names import local_declarations, receiver_at
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    Function,
    Instance,
    SelfType,
    TypeVariable,
    Values,
    candidates_in,
    doubted,
    union,
)

MAX_ASSIGNMENTS = 24


def value_of(resolver: Resolver, candidate: Candidate) -> Values:
    found = resolver.language(candidate.declaration.file).declared_value(candidate)
    found = _value_of(resolver, candidate) if found is None else found
    return found if candidate.is_certain else doubted(found)


def _value_of(resolver: Resolver, candidate: Candidate) -> Values:
    declaration, bindings = candidate.declaration, candidate.bindings
    match declaration.kind:
        case "class" | "interface" | "namespace":
            return (Class(declaration),)
        case "object":
            return (Instance(declaration),)
        case "type_parameter":
            return (TypeVariable(declaration),)
        case "alias":
            return class_of(resolver.instances_of(declaration.type)) if declaration.type else ANYTHING
        case "property":
            return () if "setter" in declaration.flags else substitute(result_of(resolver, declaration), bindings)
        case "function" | "constructor" | "macro":
            return (Function(declaration, bindings, _is_unbound(candidate)),)
    return substitute(held_by(resolver, declaration), bindings)


def _is_unbound(candidate: Candidate) -> bool:
    method = candidate.declaration
    if not isinstance(candidate.receiver, Class) or "class_method" in method.flags or not method.inner:
        return False
    return any("receiver" in parameter.flags for parameter in method.inner.of_kind("parameter")[:1])


@recursive(ANYTHING)
def held_by(resolver: Resolver, variable: Declaration) -> Values:
    """Its written type, or else all that its file assigns to it."""
    if found := written_type(resolver, variable):
        return found
    targets = assignments_to(resolver, variable)
    assigned = [resolver.infer(target.parent.children[1]) for target in targets[:MAX_ASSIGNMENTS] if target.parent]
    found = union([initial_value(resolver, variable), *assigned, ANYTHING * (len(targets) > MAX_ASSIGNMENTS)])
    return found or ANYTHING


def written_type(resolver: Resolver, variable: Declaration) -> Values:
    """Of any of the declarations that its scope has for its name."""
    twins = [variable] if "ordered" in variable.flags else [variable, *variable.scope.named(variable.name)[:8]]
    written = next((twin.type for twin in twins if twin.type and twin.kind in VARIABLE_KINDS), None)
    found = resolver.instances_of(written) if written else ()
    if "keyword_rest" in variable.flags:
        return builtin(resolver, variable.file, "map", builtin(resolver, variable.file, "string"), found)
    return builtin(resolver, variable.file, "list", found) if "rest" in variable.flags else found


def initial_value(resolver: Resolver, variable: Declaration) -> Values:
    """Of one with no written type."""
    given = resolver.infer(variable.value) if variable.value else ()
    function = variable.parent
    if variable.kind == "field" and not variable.value and function and "enum" in function.flags:
        return (Instance(function),)
    if variable.kind != "parameter" or not function:
        return given
    if "receiver" in variable.flags:
        own = receiver_at(resolver, variable.scope)
        return class_of((SelfType(own),)) if "class_method" in function.flags else own
    return union([given, lambda_parameter(resolver, variable, function) or ANYTHING])


def assignments_to(resolver: Resolver, variable: Declaration) -> list[Node]:
    """The targets in its own file that are given a new value."""
    if variable.kind != "field" and not owners(resolver, variable):
        return _by_variable(resolver, variable.file, variable.name).get(variable, [])
    return _by_field(resolver, variable.file, variable.name).get(variable, [])


@recursive({})
def _by_variable(resolver: Resolver, file: File, name: str) -> dict[Declaration, list[Node]]:
    language, found = resolver.language(file), dict[Declaration, list[Node]]()
    for target in file.derived(assigned_names).get(name, ()):
        for declaration in local_declarations(language, target) if target.kind == "name" else ():
            found.setdefault(declaration, []).append(target)
    return found


@recursive({})
def _by_field(resolver: Resolver, file: File, name: str) -> dict[Declaration, list[Node]]:
    found: dict[Declaration, list[Node]] = {}
    for target in file.derived(assigned_names).get(name, ()):
        if target.kind == "name" or target.children[0].kind in ("self", "name", "self_type"):
            for candidate in candidates_in(resolver.resolve(target)):
                found.setdefault(candidate.declaration, []).append(target)
    return found


def assigned_names(file: File) -> dict[str, list[Node]]:
    """The names and members that plain assignments write, by their text. `x ||= y` is one too."""
    found: dict[str, list[Node]] = {}
    for node in file.nodes_of_kind("assign"):
        is_plain = len(node.children) == 2 and node.text in ("", "=", "||=", "??=")
        if is_plain and (target := node.children[0]).kind in ("name", "member") and target.is_assigned:
            found.setdefault(target.text, []).append(target)
    return found
