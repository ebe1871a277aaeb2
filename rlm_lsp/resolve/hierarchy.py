"""Types and their bases, and which members take each other's place."""

from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    ExternalInstance,
    Instance,
    Maybe,
    SelfType,
    TypeVariable,
    Value,
    Values,
    doubted,
    union,
)

MAX_LINEAGE = 100


@recursive(())
def parts(resolver: Resolver, type_: Declaration) -> tuple[Declaration, ...]:
    """The declarations that make up a type, its own first."""
    return (type_, *(part for part in resolver.language(type_.file).parts_of(type_) if part is not type_))


@recursive(ANYTHING)
def bases(resolver: Resolver, type_: Declaration) -> Values:
    found = [base for part in parts(resolver, type_) or (type_,) for base in _written_bases(resolver, part)]
    found += resolver.language(type_.file).implicit_bases(type_)
    return tuple(base for base in dict.fromkeys(found) if not (isinstance(base, Instance) and base.type is type_))


def _written_bases(resolver: Resolver, part: Declaration) -> Values:
    """In `impl<U> Iterator<U> for Shelf<U>`, U is whatever Shelf calls its own variable."""
    found = tuple(value for base in part.bases for value in resolver.instances_of(base))
    extended = resolver.instances_of(part.owner) if found and part.owner and part.type_parameters else ()
    renamed = tuple(
        (value.declaration, (TypeVariable(own),))
        for type_ in extended
        if isinstance(type_, Instance)
        for own, given in type_.bindings
        for value in given
        if own and isinstance(value, TypeVariable)
    )
    return substitute(found, renamed)


@recursive(ANYTHING)
def ancestors(resolver: Resolver, type_: Declaration) -> Values:
    """Its bases and theirs, in the order of lookup: a shared base comes after all who derive from it."""
    found: list[Value] = []
    for base in bases(resolver, type_):
        found += lineage(resolver, base)
    by_type = {(base.type if isinstance(base, Instance) else base): base for base in reversed(found)}
    by_type.pop(type_, None)
    ordered = tuple(reversed(by_type.values()))
    return ordered if len(ordered) <= MAX_LINEAGE else ordered[:MAX_LINEAGE] + ANYTHING


def lineage(resolver: Resolver, value: Value) -> Values:
    """A value, and then itself as an instance of each ancestor."""
    if isinstance(value, Maybe):
        return doubted(lineage(resolver, value.value))
    if not isinstance(value, Instance):
        return (value,)
    inherited = ancestors(resolver, value.type)
    if not value.bindings:
        return (value, *inherited)
    return (value, *(found for base in inherited for found in substitute((base,), value.bindings)))


def upper_bounds(resolver: Resolver, values: Values) -> Values:
    """With each type variable and `Self` replaced by what is known of it."""
    if not any(isinstance(value, TypeVariable | SelfType) for value in values):
        return values
    return union(
        _bounds(resolver, value.declaration)
        if isinstance(value, TypeVariable)
        else upper_bounds(resolver, value.bound)
        if isinstance(value, SelfType)
        else (value,)
        for value in values
    )


@recursive(ANYTHING)
def _bounds(resolver: Resolver, variable: Declaration) -> Values:
    written = filter(None, (variable.type, *variable.bases))
    return upper_bounds(resolver, union(map(resolver.instances_of, written))) or ANYTHING


def derives(resolver: Resolver, type_: Declaration, base: Declaration) -> bool:
    """Whether a type is the base, names it among its ancestors, or has the methods of a structural one."""
    same = parts(resolver, base) if "partial" in base.flags else (base,)
    if type_ in same or any(isinstance(it, Instance) and it.type in same for it in ancestors(resolver, type_)):
        return True
    return resolver.language(base.file).is_structural(base) and _conforms(resolver, type_, base)


def is_subtype(resolver: Resolver, value: Value, base: Value) -> bool:
    if isinstance(base, Instance):
        return isinstance(value, Instance) and derives(resolver, value.type, base.type)
    paths = (ancestor.path for ancestor in lineage(resolver, value) if isinstance(ancestor, ExternalInstance))
    return isinstance(base, ExternalInstance) and base.path in paths


@recursive(False)
def _conforms(resolver: Resolver, type_: Declaration, interface: Declaration) -> bool:
    wanted = methods(resolver, interface)
    holders = [base.type for base in lineage(resolver, Instance(type_)) if isinstance(base, Instance)]
    fields = interface.inner.of_kind("field") if interface.inner else []
    required = [member for member in (*wanted, *fields) if "optional" not in member.flags]
    return bool(wanted and required) and all(
        any(
            member.kind not in FUNCTION_KINDS or _fills(member, method)
            for holder in holders
            for member in own_members(resolver, holder, method.name)
        )
        for method in required
    )


def _fills(member: Declaration, method: Declaration) -> bool:
    required = sum(not {"optional", "rest", "keyword_rest"} & {*given.flags} for given in member.parameters)
    is_open = any("rest" in given.flags for given in member.parameters)
    return required <= len(method.parameters) and (is_open or len(method.parameters) <= len(member.parameters))


def methods(resolver: Resolver, type_: Declaration) -> list[Declaration]:
    """Those that its own body and its ancestors' declare, but for a library's."""
    holders = (base.type for base in lineage(resolver, Instance(type_)) if isinstance(base, Instance))
    scopes = (holder.inner for holder in holders if holder is type_ or holder.kind == "interface")
    return [method for scope in filter(None, scopes) for method in scope.of_kind("function") if method.name]


@recursive(())
def own_members(resolver: Resolver, type_: Declaration, name: str) -> tuple[Declaration, ...]:
    """Without the inherited ones. Of the assignments that declare a field, the first stands for all."""
    found = [member for part in parts(resolver, type_) or (type_,) for member in part.members(name)]
    found = [m for m in found if m.kind != "type_parameter" and (m.kind != "parameter" or "exported" in m.flags)]
    found += resolver.language(type_.file).detached_members(type_, name)
    found = [member for member in found if member.kind != "constructor" or member.name != type_.name]
    return tuple(dict.fromkeys([member for member in found if "assigned" not in member.flags] or found[:1]))


@recursive(())
def owners(resolver: Resolver, member: Declaration) -> tuple[Declaration, ...]:
    """The types that it is a member of."""
    parent = member.parent
    if written := member.owner or (parent.owner if parent and parent.kind == "extension" else None):
        values = resolver.instances_of(written)
        return tuple(value.type for value in values if isinstance(value, Instance | Class))
    return (parent,) if parent and parent.kind in TYPE_KINDS else ()


def is_member(declaration: Declaration) -> bool:
    parent = declaration.parent
    return bool(declaration.owner or (parent and (parent.kind in TYPE_KINDS or parent.kind == "extension")))


def overrides(resolver: Resolver, member: Declaration, base_member: Declaration) -> bool:
    """Whether a member takes the place of a namesake that one of its type's bases has."""
    if member is base_member or not have_one_signature(resolver, member, base_member):
        return False
    language = resolver.language(member.file)
    return any(
        owner is not base and derives(resolver, owner, base) and language.can_override(member, base)
        for base in owners(resolver, base_member)
        for owner in _heirs(resolver, member)
    )


def _heirs(resolver: Resolver, member: Declaration) -> tuple[Declaration, ...]:
    """An `impl Trait for T` block derives from the trait even if `T` is no type of ours."""
    parent = member.parent
    return (*owners(resolver, member), *([parent] if parent and parent.kind == "extension" else []))


def may_reach(resolver: Resolver, candidate: Candidate, override: Declaration) -> bool:
    """Whether a use that refers to a base's member can run this one."""
    receiver = candidate.receiver
    if not receiver or (isinstance(receiver, Instance) and receiver.is_exact):
        return False
    if isinstance(receiver, Class) and receiver.type.kind != "interface" and not receiver.bindings:
        return False
    if not overrides(resolver, override, candidate.declaration):
        return False
    # A receiver that is an interface may also be a class that inherits the member from elsewhere.
    return receiver.type.kind == "interface" or any(
        derives(resolver, owner, receiver.type) for owner in _heirs(resolver, override)
    )


def have_one_signature(resolver: Resolver, first: Declaration, second: Declaration) -> bool:
    """True unless they are overloads whose parameters are known to differ."""
    language = resolver.language(first.file)
    if not (language.has_overloads(first) and language.has_overloads(second)):
        return True
    if len(first.parameters) != len(second.parameters):
        return False
    pairs = list(zip(first.parameters, second.parameters, strict=True))
    if language.overrides_exactly and not any("override" in one.flags for one in (first, second)):
        if any(_is_variable(resolver, one) and _type_names(resolver, other) for one, other in pairs):
            return False
    elif not any(len(one.scope.named(one.name)) > 1 for one in (first, second)):
        return True
    return not any(_differ(_type_names(resolver, one), _type_names(resolver, other)) for one, other in pairs)


def _type_names(resolver: Resolver, parameter: Declaration) -> set[object]:
    """Empty if it could be anything."""
    values = resolver.instances_of(parameter.type) if parameter.type else ()
    if not all(isinstance(value, Instance | ExternalInstance) for value in values):
        return set()
    return {value.type if isinstance(value, Instance) else value.path.rpartition(".")[2] for value in values}  # type: ignore[union-attr]


def _is_variable(resolver: Resolver, parameter: Declaration) -> bool:
    values = resolver.instances_of(parameter.type) if parameter.type else ()
    return any(isinstance(value, TypeVariable) for value in values)


def _differ(first: set[object], second: set[object]) -> bool:
    return bool(first and second and first.isdisjoint(second))
