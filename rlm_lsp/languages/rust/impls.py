"""Finds the `impl` blocks of a type or a trait, and the one whose member a receiver gets."""

import re
from typing import NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.hierarchy import derives, upper_bounds
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.names import resolve_name
from rlm_lsp.resolve.unification import bound_to
from rlm_lsp.resolve.values import (
    UNKNOWN,
    Candidate,
    Class,
    External,
    ExternalInstance,
    Instance,
    Resolution,
    TypeVariable,
    Value,
    candidates_in,
    doubted,
)

IMPL_FILES = Limit(200, "Only {most} of the files with an impl block for {name} were read.")
_IMPL_HEADER = re.compile(r"\bimpl\b[^{;]{0,400}")
_TYPE_ALIAS = re.compile(r"\btype (\w+)[^=;]{0,80}=\s*(?:\w*::)*(\w+)")
_RENAMING = re.compile(r"\b([A-Z]\w*) as ([A-Z]\w*)")
_ASSOCIATED_TYPES = frozenset({"Output", "Item", "Error", "Err", "Target", "Value", "IntoIter", "Future"})


@recursive(())
def blocks_for(resolver: Resolver, type_: Declaration) -> tuple[Declaration, ...]:
    function = type_.scope.function
    is_shared = not type_.file.is_library and (not function or function.kind == "macro")
    found: list[Declaration] = []
    for name in [type_.name, *(_aliases(resolver, type_.name) if is_shared else ())]:
        files = dict.fromkeys([type_.file, *resolver.files(_paths_with_impl(resolver, name) if is_shared else ())])
        found += (block for file in files for block in file.derived(_by_name).get(name, ()))
    return tuple(block for block in dict.fromkeys(found) if block.owner and _names(resolver, block.owner, type_))


@recursive(())
def blocks_of_trait(resolver: Resolver, trait: Declaration) -> tuple[Declaration, ...]:
    names = [trait.name, *_aliases(resolver, trait.name)]
    files = resolver.files([trait.file.path, *(path for name in names for path in _paths_with_impl(resolver, name))])
    named = (block for file in files for name in names for block in file.derived(_by_name).get(name, ()))
    return tuple(block for block in named if block.bases and _names(resolver, block.bases[0], trait))


def _names(resolver: Resolver, written: Node, type_: Declaration) -> bool:
    return any(isinstance(value, Instance) and value.type is type_ for value in resolver.instances_of(head_of(written)))


def head_of(written: Node) -> Node:
    return written.children[0] if written.kind == "generic" else written


def _by_name(file: File) -> dict[str, list[Declaration]]:
    """Under the names of their type and their trait."""
    found: dict[str, list[Declaration]] = {}
    for block in file.declarations("extension"):
        for name in {head_of(written).text for written in (block.owner, *block.bases) if written}:
            found.setdefault(name, []).append(block)
    return found


class _Spelt(NamedTuple):
    in_impls: frozenset[str]
    aliases: list[tuple[str, str]]
    """Each name, with another that `type` or `as` gives it."""


@memoized
def _spelt_in(resolver: Resolver, path: str) -> _Spelt:
    """A scan of the text, so that a file with no block for a type need not be lowered."""
    text = resolver.text(path) if path.endswith(".rs") else ""
    words = frozenset(word for header in _IMPL_HEADER.findall(text) for word in re.findall(r"\w+", header))
    return _Spelt(words, [*((name, alias) for alias, name in _TYPE_ALIAS.findall(text)), *_RENAMING.findall(text)])


@memoized
def _paths_with_impl(resolver: Resolver, name: str) -> list[str]:
    paths = resolver.paths_holding(name)
    return IMPL_FILES.take((path for path in paths if name in _spelt_in(resolver, path).in_impls), name=name)


@memoized
def _aliases(resolver: Resolver, name: str) -> list[str]:
    """The other names under which an `impl` may be written."""
    pairs = (pair for path in resolver.paths_holding(name) for pair in _spelt_in(resolver, path).aliases)
    return sorted({alias for original, alias in pairs if original == name} - _ASSOCIATED_TYPES - {name})


@memoized
def _trait_members(resolver: Resolver, name: str) -> list[Declaration]:
    found = []
    for path, symbol in resolver.definitions_named(name):
        symbols = resolver.outline(path).symbols if symbol.owner and path.endswith(".rs") else ()
        is_in_trait = any(other.kind == "interface" and other.name == symbol.owner for other in symbols)
        if is_in_trait and (file := resolver.file(path)):
            found += file.declarations_of(symbol)
    return [member for member in found if member.parent and member.parent.kind == "interface"]


def through_traits(resolver: Resolver, receiver: Value, lookup: Lookup) -> Resolution:
    """What our traits give to a receiver that lacks a member, by a blanket `impl` or one for a library's type."""
    found: list[Candidate] = []
    for member in _trait_members(resolver, lookup.name):
        if not (trait := member.parent) or not resolver.language(lookup.file).admits(member, lookup):
            continue
        fits = {block: _applies(resolver, block, receiver) for block in blocks_of_trait(resolver, trait)}
        sure = [block for block, fit in fits.items() if fit]
        unsure = [block for block, fit in fits.items() if fit is None]
        chosen = [
            bound_to(resolver, next(iter(block.members(member.name)), member), receiver) for block in sure or unsure
        ]
        if sure:
            found += chosen
        elif unsure and _is_in_view(resolver, trait, lookup) and (receiver != UNKNOWN or _is_only_of(resolver, member)):
            is_one = len({one.declaration for one in chosen}) == 1
            found += chosen[:1] if is_one else [Candidate(member, ((None, (receiver,)),), Instance(trait))]
        elif (unsure and receiver != UNKNOWN) or isinstance(receiver, Instance | Class):
            # A macro may have written the `impl`.
            found += doubted([*chosen, Candidate(member, ((None, (receiver,)),))])
    return tuple(dict.fromkeys(found))


def _is_only_of(resolver: Resolver, member: Declaration) -> bool:
    """Whether all that bears its name implements it."""
    blocks = blocks_of_trait(resolver, member.parent) if member.parent else ()
    return len(resolver.definitions_named(member.name)) <= 1 + sum(bool(it.members(member.name)) for it in blocks)


def _is_in_view(resolver: Resolver, trait: Declaration, lookup: Lookup) -> bool:
    """And the name is none that the standard library's types are known to have."""
    prelude = resolver.prelude(lookup.file)
    if not lookup.node or (prelude and prelude.declarations_named(lookup.name)):
        return False
    found = resolve_name(resolver, Lookup(trait.name, lookup.file, "type"), lookup.node.scope)
    return any(candidate.declaration is trait for candidate in candidates_in(found))


def _applies(resolver: Resolver, block: Declaration, receiver: Value) -> bool | None:
    receiver = Instance(receiver.type, receiver.bindings) if isinstance(receiver, Class) else receiver
    for owner in resolver.instances_of(block.owner) if block.owner else ():
        if isinstance(owner, TypeVariable):
            return _meets_bounds(resolver, owner, receiver)
        if isinstance(owner, Instance) and isinstance(receiver, Instance):
            return owner.type is receiver.type and not clashes(resolver, block, receiver)
        if isinstance(owner, ExternalInstance) and isinstance(receiver, ExternalInstance | External):
            names = {value.path.rpartition(".")[2] for value in (owner, receiver)}
            return len(names) == 1 or (None if names & {"int", "float"} else False)
        is_ours = isinstance(owner, Instance) and not owner.type.file.is_library
        if is_ours or (owner != UNKNOWN and isinstance(receiver, Instance | ExternalInstance)):
            return False
    return None


def _meets_bounds(resolver: Resolver, variable: TypeVariable, receiver: Value) -> bool | None:
    """A type of ours that lacks the member can have it from nowhere else."""
    if not isinstance(receiver, Instance):
        return None
    traits = [bound.type for bound in upper_bounds(resolver, (variable,)) if isinstance(bound, Instance)]
    if traits and all(derives(resolver, receiver.type, trait) for trait in traits):
        return True
    return None if receiver.type.file.is_library or traits else True


def clashes(resolver: Resolver, block: Declaration, receiver: Instance | Class) -> bool:
    """Whether a block is for other type arguments, as `impl Date<Utc>` is for a `Date<Local>`."""
    given = dict(receiver.bindings)
    owners = resolver.instances_of(block.owner) if block.owner else ()
    pairs = (
        (wanted[0], given[variable][0])
        for owner in owners
        if isinstance(owner, Instance)
        for variable, wanted in owner.bindings
        if variable and len(wanted) == len(given.get(variable, ())) == 1
    )
    return any(
        isinstance(one, Instance) and isinstance(other, Instance) and one.type is not other.type for one, other in pairs
    )


def preferred(resolver: Resolver, receiver: Instance | Class, found: list[Candidate], node: Node | None) -> Resolution:
    """An inherent member comes before a trait's. Between two traits' members, the call may mean either."""
    blocks = {candidate: block for candidate in found if (block := candidate.declaration.parent)}
    if node and node.children and node.children[0].kind == "self_type":
        around = list(node.scope.enclosing())
        if own := [one for one, block in blocks.items() if block in around and one.declaration.kind == "alias"]:
            return tuple(own)
    kept = [one for one, block in blocks.items() if not clashes(resolver, block, receiver)] or found
    kept = [one for one in kept if "override" not in one.declaration.flags] or kept
    traits = {head_of(blocks[one].bases[0]).text for one in kept if "override" in one.declaration.flags}
    return doubted(kept) if len(traits) > 1 else tuple(kept)
