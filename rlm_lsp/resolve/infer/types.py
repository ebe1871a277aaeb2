"""Written types: from `List<Cart>` to an instance of List whose element is an instance of Cart."""

from collections.abc import Sequence

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS
from rlm_lsp.resolve.generics import bind, bounded, substitute
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.members import builtin
from rlm_lsp.resolve.names import receiver_at
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    Function,
    Instance,
    Maybe,
    SelfType,
    Tuple,
    TypeVariable,
    Value,
    Values,
    doubted,
    union,
)


def instances_of(resolver: Resolver, node: Node) -> Values:
    if (special := resolver.language(node.file).special_type(node)) is not None:
        return special
    children = node.children
    match node.kind:
        case "name" | "member" | "import":
            return named_type(resolver, node, ())
        case "generic" | "index" if children:
            arguments = [resolver.instances_of(argument) or ANYTHING for argument in children[1:]]
            is_named = children[0].kind in ("name", "member")
            return named_type(resolver, children[0], arguments) if is_named else ANYTHING
        case "self_type" | "self":
            return (SelfType(receiver_at(resolver, node.scope)),)
        case "operation":
            members = [part for child in children for part in (child.children if child.kind == "tuple" else (child,))]
            return union(map(resolver.instances_of, members))
        case "define" | "map" if node.declaration:
            return declared_type(resolver, Candidate(node.declaration), ())
        case "type_of" | "string" | "literal" | "template":
            return resolver.infer(children[0] if node.kind == "type_of" and children else node)
        case "list" | "map" | "tuple":
            return _collection_type(resolver, node)
    return ANYTHING


def _collection_type(resolver: Resolver, node: Node) -> Values:
    parts = [part for child in node.children for part in (child.children if child.kind == "pair" else (child,))]
    arguments = [resolver.instances_of(part) or ANYTHING for part in parts]
    if node.kind == "tuple":
        return (Tuple(tuple(map(bounded, arguments))),)
    return builtin(resolver, node.file, node.kind, *arguments)


def named_type(resolver: Resolver, node: Node, arguments: Sequence[Values]) -> Values:
    found = []
    for answer in resolver.resolve(node):
        if isinstance(answer, Candidate):
            values = declared_type(resolver, answer, arguments)
            found.append(values if answer.is_certain else doubted(values))
        else:
            found.append(instance_of(answer, arguments))
    return union(found)


def declared_type(resolver: Resolver, candidate: Candidate, arguments: Sequence[Values]) -> Values:
    declaration = candidate.declaration
    variables = resolver.language(declaration.file).type_variables
    if declaration.kind in TYPE_KINDS:
        return (Instance(declaration, bind(variables(declaration), arguments)),)
    if declaration.kind == "type_parameter":
        return (TypeVariable(declaration),)
    if declaration.kind in FUNCTION_KINDS and (not declaration.name or "abstract" in declaration.flags):
        return (Function(declaration, bind(declaration.type_parameters, arguments)),)
    if aliased := _aliased(declaration):
        bindings = bind(variables(declaration), arguments) + candidate.bindings
        return substitute(resolver.instances_of(aliased), bindings)
    return union(instance_of(value, arguments) for value in resolver.values_of((candidate,)))


def _aliased(declaration: Declaration) -> Node | None:
    """A variable whose value is written as a type is an alias too."""
    if declaration.kind == "alias":
        return declaration.type
    value = declaration.value if declaration.kind == "variable" else None
    return value if value and value.kind in ("index", "generic", "operation") else None


def instance_of(value: Value, arguments: Sequence[Values] = ()) -> Values:
    """What a value makes, if it is a type."""
    match value:
        case Class(type_, bindings):
            return dict(bindings).get(None) or (Instance(type_, bind(type_.type_parameters, arguments) or bindings),)
        case External(path):
            return (ExternalInstance(path, tuple(map(bounded, arguments))),)
        case ExternalMember(_, name):
            return (ExternalInstance(name, tuple(map(bounded, arguments))),)
        case Maybe(inner):
            return doubted(instance_of(inner, arguments))
    return ANYTHING


def class_of(values: Values) -> Values:
    """The types of some instances. Each may be a subtype, which its binding for None says."""
    found: list[Values] = []
    for value in values:
        bounds = value.bound if isinstance(value, SelfType) else (value,)
        for bound in bounds:
            if isinstance(bound, Instance):
                found.append((Class(bound.type, (*(pair for pair in bound.bindings if pair[0]), (None, (value,)))),))
            else:
                found.append((External(bound.path),) if isinstance(bound, ExternalInstance) else ANYTHING)
    return union(found)
