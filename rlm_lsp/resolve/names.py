"""From a bare name to what it refers to, through the scopes around it."""

from bisect import bisect_left

from rlm_lsp.ir.nodes import Declaration, Node, Scope
from rlm_lsp.ir.vocabulary import MEMBER_HOLDERS, TYPE_KINDS
from rlm_lsp.resolve.generics import bind
from rlm_lsp.resolve.hierarchy import bases
from rlm_lsp.resolve.interface import Language, Lookup, Resolver
from rlm_lsp.resolve.members import follow_aliases, member_of
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    Instance,
    Module,
    Resolution,
    TypeVariable,
    Values,
    candidates_for,
    merged,
    union,
)


def resolve_name(resolver: Resolver, lookup: Lookup, start: Scope) -> Resolution:
    language = resolver.language(lookup.file)
    return language.refine_name(lookup, _resolve(resolver, language, lookup, start))


def _resolve(resolver: Resolver, language: Language, lookup: Lookup, start: Scope) -> Resolution:
    """An answer that is only a guess, such as a member of a library's base, yields to one that is found further out."""
    guesses: list[Resolution] = []
    for scope in start.outward():
        declared = visible_in(language, scope, lookup)
        if declared and (found := follow_aliases(resolver, _as_seen_from_within(resolver, declared), lookup)):
            return found
        if not _is_in_header(scope, lookup.node) and (found := language.in_scope(scope, lookup)):
            if is_found(found):
                return found
            guesses.append(found)
        if found := from_wildcards(resolver, scope, lookup):
            if is_found(found):
                return tuple(answer for answer in found if is_found((answer,)))
            guesses.append(found)
    if is_found(found := language.resolve_global(lookup)):
        return found
    prelude = resolver.prelude(lookup.file)
    built_in = [d for d in prelude.top.named(lookup.name) if language.admits(d, lookup)] if prelude else []
    return candidates_for(built_in) or merged([*guesses, found]) or ANYTHING


def is_found(resolution: Resolution) -> bool:
    """Whether it has more than guesses and names from outside."""
    return any(
        answer.is_certain if isinstance(answer, Candidate) else isinstance(answer, Module | Class | Instance)
        for answer in resolution
    )


def visible_in(language: Language, scope: Scope, lookup: Lookup) -> list[Declaration]:
    """Those of a scope's own declarations that a name can mean."""
    if not (declared := scope.named(lookup.name)):
        return declared
    node = lookup.node
    if node and (not language.sees(scope, node) or _is_in_header(scope, node)):
        return [found for found in declared if found.kind == "type_parameter"]
    if node and "ordered" in declared[-1].flags:
        before = bisect_left(declared, node.number, key=lambda found: found.node.number)
        if before and "ordered" in declared[before - 1].flags and language.admits(declared[before - 1], lookup):
            return declared[before - 1 : before]
    return [
        found
        for found in declared
        if found.kind not in ("export", "constructor", "extension")
        and ("ordered" not in found.flags or not node or found.node.number < node.number)
        and language.admits(found, lookup)
    ]


def local_declarations(language: Language, node: Node) -> list[Declaration]:
    """What a bare name means by its own file's scopes alone."""
    lookup = Lookup.of(node)
    return next(filter(None, (visible_in(language, scope, lookup) for scope in node.scope.outward())), [])


def _as_seen_from_within(resolver: Resolver, declared: list[Declaration]) -> Resolution:
    holder = declared[0].parent
    receiver = Instance(holder) if holder and holder.kind in TYPE_KINDS else None
    return tuple(Candidate(found, receiver=receiver) for found in declared)


def _is_in_header(scope: Scope, node: Node | None) -> bool:
    """A type's bases and owner are looked up without its members."""
    holder = scope.declaration
    if not (node and holder and holder.file is node.file and (holder.kind in MEMBER_HOLDERS or holder.owner)):
        return False
    return any(written.start <= node.start < written.end for written in filter(None, (holder.owner, *holder.bases)))


def from_wildcards(resolver: Resolver, scope: Scope, lookup: Lookup, *, exported_only: bool = False) -> Resolution:
    """What a scope's wildcard imports have under a name."""
    if not (wildcards := scope.wildcards):
        return ()
    path = lookup.node
    while path and path.parent and path.parent.kind == "member":
        path = path.parent
    if path in wildcards:
        wildcards = wildcards[: wildcards.index(path)]
    wanted = (wildcard for wildcard in wildcards if "exported" in wildcard.flags or not exported_only)
    return merged(_imported(resolver, wildcard, lookup._replace(file=scope.file, node=None)) for wildcard in wanted)


@recursive(())
def _imported(resolver: Resolver, wildcard: Node, lookup: Lookup) -> Resolution:
    language, found = resolver.language(wildcard.file), list[Resolution]()
    for holder in resolver.infer(wildcard):
        if isinstance(holder, Module):
            found.append(language.module_member(holder, lookup))
        elif (members := member_of(resolver, (holder,), lookup)) != ANYTHING or not isinstance(
            holder, Class | Instance
        ):
            found.append(members)
    return merged(found)


def top_level(resolver: Resolver, scope: Scope, lookup: Lookup) -> Resolution:
    """What a file or a namespace offers to others under a name: its own declarations, else its exported wildcards'."""
    language = resolver.language(scope.file)
    declared = [found for found in scope.named(lookup.name) if language.admits(found, lookup)]
    declared = [found for found in declared if found.kind == "export"] or declared
    if found := follow_aliases(resolver, candidates_for(d for d in declared if d.kind != "extension"), lookup):
        return found
    found = from_wildcards(resolver, scope, lookup, exported_only=True)
    return tuple(answer for answer in found if is_found((answer,))) or found


def receiver_at(resolver: Resolver, scope: Scope) -> Values:
    """What `this` is in a scope."""
    for holder in scope.enclosing():
        if found := receiver_of(resolver, holder):
            return found
        parent = holder.parent
        if "own_this" in holder.flags and not (parent and parent.kind in MEMBER_HOLDERS):
            break
    return ANYTHING


def receiver_of(resolver: Resolver, holder: Declaration) -> Values:
    """The `this` that a type, an extension or a lambda gives to the code within it. Empty if it gives none."""
    if holder.owner:
        return resolver.instances_of(holder.owner)
    language = resolver.language(holder.file)
    if holder.kind in TYPE_KINDS:
        variables = language.type_variables(holder)
        return (Instance(holder, bind(variables, [(TypeVariable(variable),) for variable in variables])),)
    return language.lambda_receiver(holder) if holder.kind == "function" and not holder.name else ()


def parent_at(resolver: Resolver, scope: Scope) -> Values:
    """What `super` is in a scope: the type's bases, in order."""
    own = [value.type for value in receiver_at(resolver, scope) if isinstance(value, Instance)]
    found = union(bases(resolver, type_) for type_ in own)
    return (
        tuple(Instance(b.type, b.bindings, is_exact=True) if isinstance(b, Instance) else b for b in found) or ANYTHING
    )
