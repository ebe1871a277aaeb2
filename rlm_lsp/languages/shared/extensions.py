"""Which extension functions, of Kotlin or C#, a receiver can be given to."""

from collections.abc import Sequence

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.languages.shared.nominal import is_foreign, stub_name, suitable
from rlm_lsp.resolve.generics import substitute
from rlm_lsp.resolve.hierarchy import is_subtype, lineage, upper_bounds
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.overloads import CLASHES, EXACT, UNSURE, arguments_of, fill, fit
from rlm_lsp.resolve.unification import bound_to
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    ExternalInstance,
    Function,
    Instance,
    Resolution,
    TypeVariable,
    Value,
    Values,
    candidates_in,
    doubted,
)

_ROOTS = ("Any", "Object")
_MAX_DEPTH = 2


def extended_type(declaration: Declaration) -> Node | None:
    parent = declaration.parent
    return declaration.owner or (parent.owner if parent and parent.kind == "extension" else None)


def with_extensions(
    resolver: Resolver, receiver: Value, lookup: Lookup, members: Resolution, extensions: Sequence[Declaration]
) -> Resolution:
    """A member that suits the call comes first, then an extension that is proved to apply, and then those that may."""
    if not extensions:
        return members
    member_fit = max((_fit_of(resolver, member, lookup) for member in suitable(members, lookup)), default=CLASHES)
    is_stub = all(member.declaration.file.is_library for member in candidates_in(members))
    if member_fit > UNSURE and not (is_stub and lookup.node and lookup.node.call and lookup.node.call.arguments):
        return members
    proved, possible = list[Candidate](), list[Candidate]()
    for extension in extensions:
        if (applies := _applies(resolver, _extended(resolver, extension), receiver)) is not False:
            candidate = bound_to(resolver, extension, receiver)
            candidate = Candidate(extension, candidate.bindings)
            (proved if applies else possible).append(candidate)
    # The prelude leaves overloads out, so its stubs answer whatever the arguments are.
    stubs = [candidate for candidate in proved if candidate.declaration.file.is_library]
    fitting = [found for found in suitable(tuple(proved), lookup) if _fit_of(resolver, found, lookup) > CLASHES]
    guesses = [found for found in suitable(tuple(possible), lookup) if not found.declaration.file.is_library]
    ours = _most_specific(resolver, [found for found in fitting if not found.declaration.file.is_library])
    if member_fit > CLASHES:
        is_better = any(_fit_of(resolver, found, lookup) > member_fit for found in candidates_in(ours))
        return (*ours, *doubted(members)) if is_better else (*members, *doubted(ours))
    if ours:
        return ours
    if not guesses and not candidates_in(members):
        return _most_specific(resolver, fitting or stubs) or members
    return (*members, *_most_specific(resolver, fitting), *doubted(guesses))


def _fit_of(resolver: Resolver, candidate: Candidate, lookup: Lookup) -> int:
    """How well the worst of a call's arguments fits."""
    call, function = lookup.node and lookup.node.call, candidate.declaration
    if not call or function.kind != "function":
        return EXACT
    scores = (
        fit(
            resolver,
            call,
            substitute(resolver.instances_of(parameter.type), candidate.bindings),
            resolver.infer(argument),
        )
        for argument, parameter in fill(function, arguments_of(call))
        if parameter and parameter.type and "rest" not in parameter.flags
    )
    return min(scores, default=EXACT)


def _extended(resolver: Resolver, extension: Declaration) -> Values:
    written = extended_type(extension)
    return resolver.instances_of(written) if written else ANYTHING


def _most_specific(resolver: Resolver, candidates: Sequence[Candidate]) -> Resolution:
    owners = {found: upper_bounds(resolver, _extended(resolver, found.declaration))[:1] for found in candidates}

    def is_narrower(one: Values, other: Values) -> bool:
        if not one or not other or not isinstance(one[0], Instance | ExternalInstance) or stub_name(one[0]) in _ROOTS:
            return False
        is_any = other == ANYTHING or stub_name(other[0]) in _ROOTS
        return is_any or (is_subtype(resolver, one[0], other[0]) and not is_subtype(resolver, other[0], one[0]))

    distinct = set(owners.values())
    return tuple(found for found in candidates if not any(is_narrower(other, owners[found]) for other in distinct))


def _applies(resolver: Resolver, wanted: Values, receiver: Value, depth: int = 0) -> bool | None:
    """None if it can't be told."""
    if len(wanted) != 1:
        return None
    if isinstance(owner := wanted[0], TypeVariable):
        bound = owner.declaration.type
        return (
            _applies(resolver, resolver.instances_of(bound), receiver, depth + 1)
            if bound and depth < _MAX_DEPTH
            else True
        )
    if stub_name(owner) in _ROOTS:
        return True
    if isinstance(owner, Function) or isinstance(receiver, Function):
        return (
            True
            if type(owner) is type(receiver)
            else False
            if isinstance(owner, Instance) or isinstance(receiver, Instance)
            else None
        )
    views = [view for bound in upper_bounds(resolver, (receiver,)) for view in lineage(resolver, bound)]
    for view in views:
        if isinstance(owner, Instance) and isinstance(view, Instance) and view.type is owner.type:
            return depth >= _MAX_DEPTH or _arguments_fit(resolver, owner, view, depth + 1)
        if (
            isinstance(owner, ExternalInstance)
            and isinstance(view, ExternalInstance)
            and _simple(view) == _simple(owner)
        ):
            return True
    if not isinstance(owner, Instance | ExternalInstance):
        return None
    if not is_foreign(owner):
        return False if all(isinstance(view, Instance | ExternalInstance) for view in views) else None
    is_closed = all(
        isinstance(view, Instance) and (isinstance(owner, Instance) or not is_foreign(view)) for view in views
    )
    return False if is_closed else None


def _arguments_fit(resolver: Resolver, owner: Instance, view: Instance, depth: int) -> bool:
    """`List<Cart>.weigh()` is no extension of a `List<Shed>`."""
    given = dict(view.bindings)
    return not any(
        variable
        and (values := given.get(variable))
        and all(_clashes(resolver, wanted, value, depth) for value in values)
        for variable, wanted in owner.bindings
    )


def _clashes(resolver: Resolver, wanted: Values, given: Value, depth: int) -> bool:
    """An argument may vary either way."""
    if _applies(resolver, wanted, given, depth) is not False:
        return False
    return not any(_applies(resolver, (given,), bound, depth) for bound in upper_bounds(resolver, wanted))


def _simple(value: ExternalInstance) -> str:
    return value.path.rpartition(".")[2]
