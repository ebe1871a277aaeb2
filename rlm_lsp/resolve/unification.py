"""Learns type variables by laying what is given beside what is declared: `List<T>` and `List<Cart>` give T = Cart."""

from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.generics import bounded, is_generic, nested, substitute
from rlm_lsp.resolve.hierarchy import lineage, methods, upper_bounds
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Bindings,
    Candidate,
    Class,
    ExternalInstance,
    ExternalMember,
    ExternalResult,
    Function,
    Instance,
    Maybe,
    Signature,
    Tuple,
    TypeVariable,
    Value,
    Values,
    doubted,
    union,
)

MAX_DEPTH = 5


class Unifier:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._found: dict[Declaration, Values] = {}

    @property
    def bindings(self) -> Bindings:
        return tuple((variable, bounded(given)) for variable, given in self._found.items())

    def match(self, declared: Values, given: Values, depth: int = 0) -> None:
        if depth >= MAX_DEPTH or not given:
            return
        # In `T | list[T]`, a list is meant for the second.
        shaped = [value for value in declared if not isinstance(value, TypeVariable)]
        left = tuple(one for one in given if not sum(self._match(value, one, depth + 1) for value in shaped))
        for variable in (value.declaration for value in declared if isinstance(value, TypeVariable)):
            if left:
                self._found[variable] = union([self._found.get(variable, ()), left])

    def _match(self, declared: Value, given: Value, depth: int) -> bool:
        resolver = self._resolver
        if not is_generic((declared,)):
            return False
        if given == UNKNOWN or isinstance(given, Maybe | ExternalResult | ExternalMember):
            self._fill(declared, (given,) if isinstance(given, ExternalResult) else ANYTHING)
            return False
        if isinstance(given, Function | Signature | Class) and (wanted := signature_of(resolver, declared)):
            if is_generic(wanted.result):
                self.match(wanted.result, resolver.call((given,)), depth)
            return True
        views = [view for bound in upper_bounds(resolver, (given,)) for view in lineage(resolver, bound)]
        return any(self._match_shape(declared, view, depth) for view in views)

    def _match_shape(self, declared: Value, given: Value, depth: int) -> bool:
        pairs: list[tuple[Values, Values]]
        match declared, given:
            case Instance(type_, wanted), Instance(other, known) if type_ is other:
                pairs = [(values, dict(known).get(variable, ANYTHING)) for variable, values in wanted]
            case Instance(shape), Instance(made) if (
                shape.kind == "interface" and made.kind == "object" and not made.name
            ):
                pairs = self._entries(declared, given)
            case ExternalInstance(path, expected), ExternalInstance(other_path, arguments) if path == other_path:
                pairs = list(zip(expected, arguments, strict=False))
            case Tuple(expected), Tuple(arguments):
                pairs = list(zip(expected, arguments, strict=False))
            case Instance(type_, ((_, element),)), Tuple(arguments) if type_.file.is_library:
                pairs = [(element, union(arguments))]
            case Instance(type_, ((_, element),)), Class(made) if type_.file.is_library:
                pairs = [(element, (Instance(made),))]  # As `Class<T>` and `type[T]` take a type.
            case _:
                return False
        for wanted_values, given_values in pairs:
            self.match(wanted_values, given_values, depth)
        return True

    def _entries(self, shape: Instance, literal: Instance) -> list[tuple[Values, Values]]:
        """An object literal's entries beside the fields that they fill. A function is left out, since its parameters
        wait for what is learnt here, unless it has none.
        """
        pairs = []
        for entry in literal.type.inner.of_kind("field") if literal.type.inner else ():
            function = entry.value and entry.value.declaration
            for field in () if function and function.parameters else shape.type.members(entry.name):
                wanted = self._resolver.values_of((Candidate(field, shape.bindings),))
                pairs += (
                    [(wanted, self._resolver.values_of((Candidate(entry, literal.bindings),)))]
                    if is_generic(wanted)
                    else []
                )
        return pairs

    def _fill(self, declared: Value, doubt: Values) -> None:
        for value in nested((declared,)):
            if isinstance(value, TypeVariable):
                self._found[value.declaration] = union([self._found.get(value.declaration, ()), doubt])


def signature_of(resolver: Resolver, value: Value) -> Signature | None:
    """What a function must take and give to be such a value. An interface with one abstract method counts."""
    if isinstance(value, Instance) and value.type.kind == "interface":
        value = _only_method(resolver, value)
    if isinstance(value, Maybe) and (inner := signature_of(resolver, value.value)):
        return Signature(tuple(map(doubted, inner.parameters)), doubted(inner.result))
    if not isinstance(value, Function):
        return value if isinstance(value, Signature) else None
    types = [parameter.type for parameter in value.declaration.parameters] + [value.declaration.type]
    *parameters, result = (
        substitute(resolver.instances_of(written), value.bindings) if written else ANYTHING for written in types
    )
    return Signature(tuple(parameters), result)


def _only_method(resolver: Resolver, interface: Instance) -> Value:
    calls = resolver.language(interface.type.file).protocols.get("call", ())
    declared = methods(resolver, interface.type)
    found = [method for method in declared if method.name in calls]
    found = found[:1] or [m for m in declared if "abstract" in m.flags and "static" not in m.flags]
    if len({method.name for method in found}) != 1:
        return interface
    view = next(
        (v for v in lineage(resolver, interface) if isinstance(v, Instance) and v.type is found[0].parent), None
    )
    return Function(found[0], view.bindings if view else ())


def bound_to(resolver: Resolver, member: Declaration, receiver: Value) -> Candidate:
    """A member that is declared outside its type, such as an extension function, as one receiver sees it."""
    parent = member.parent
    unifier = Unifier(resolver)
    if written := member.owner or (parent.owner if parent and parent.kind not in FUNCTION_KINDS else None):
        unifier.match(resolver.instances_of(written), (receiver,))
    reached = receiver if isinstance(receiver, Instance | Class) else None
    return Candidate(member, (*unifier.bindings, (None, (receiver,))), reached)
