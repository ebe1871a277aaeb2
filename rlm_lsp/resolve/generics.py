"""Puts values in the place of type variables."""

from collections.abc import Iterable, Iterator, Sequence

from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.resolve.values import (
    ANYTHING,
    Bindings,
    Class,
    ExternalInstance,
    ExternalMember,
    ExternalResult,
    Function,
    Instance,
    Maybe,
    SelfType,
    Signature,
    Tuple,
    TypeVariable,
    Value,
    Values,
    doubted,
    union,
)

MAX_NESTED_VALUES = 60


def bind(variables: Iterable[Declaration], arguments: Sequence[Values]) -> Bindings:
    return tuple((variable, bounded(given)) for variable, given in zip(variables, arguments, strict=False) if given)


def substitute(values: Values, bindings: Bindings) -> Values:
    return union([_substitute(value, bindings) for value in values]) if bindings else values


def _substitute(value: Value, bindings: Bindings) -> Values:
    match value:
        case TypeVariable() | SelfType():
            wanted = value.declaration if isinstance(value, TypeVariable) else None
            return next((given for variable, given in bindings if variable is wanted), (value,))
        case Instance(type_, own, is_exact):
            return (Instance(type_, _rebind(own, bindings, type_), is_exact),)
        case Function(declaration, own, is_unbound):
            return (Function(declaration, _rebind(own, bindings, declaration), is_unbound),)
        case Class(type_, own):
            return (Class(type_, _rebind(own, bindings, type_)),)
        case ExternalInstance(path, arguments) if arguments:
            return (ExternalInstance(path, _each(arguments, bindings)),)
        case ExternalResult(inputs) if inputs:
            return (ExternalResult(bounded(substitute(inputs, bindings))),)
        case Tuple(parts):
            return (Tuple(_each(parts, bindings)),)
        case Signature(parameters, result):
            return (Signature(_each(parameters, bindings), substitute(result, bindings)),)
        case Maybe(inner):
            return doubted(_substitute(inner, bindings))
    return (value,)


def _rebind(own: Bindings, outer: Bindings, declaration: Declaration) -> Bindings:
    rebound = tuple((variable, bounded(substitute(given, outer))) for variable, given in own)
    if declaration.name:
        return rebound
    # What has no name is written inside another declaration, and sees that one's variables.
    known = {variable for variable, _ in own}
    return rebound + tuple(binding for binding in outer if binding[0] not in known)


def _each(groups: tuple[Values, ...], bindings: Bindings) -> tuple[Values, ...]:
    return tuple(bounded(substitute(group, bindings)) for group in groups)


def bounded(values: Values) -> Values:
    """Type arguments can double at each link of a builder's chain, so what nests too many values is forgotten."""
    count = sum(1 for _ in zip(range(MAX_NESTED_VALUES), nested(values), strict=False))
    return values if count < MAX_NESTED_VALUES else ANYTHING


def nested(values: Values) -> Iterator[Value]:
    """The values, and all that they are made of."""
    pending = list(values)
    while pending:
        yield (value := pending.pop())
        match value:
            case Instance() | Class() | Function():
                for _, given in value.bindings:
                    pending += given
            case ExternalInstance(_, groups) | Tuple(groups):
                pending += (part for group in groups for part in group)
            case Signature(parameters, result):
                pending += (part for group in (*parameters, result) for part in group)
            case ExternalResult(inputs):
                pending += inputs
            case Maybe(inner) | ExternalMember(inner):
                pending.append(inner)


def is_generic(values: Values) -> bool:
    """Whether substituting could change them."""
    return any(
        isinstance(value, TypeVariable)
        or (isinstance(value, Function) and not value.declaration.name)
        or (isinstance(value, Instance) and not value.type.name)
        for value in nested(values)
    )
