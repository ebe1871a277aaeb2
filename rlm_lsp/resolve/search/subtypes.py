"""What implements a definition: a type's subtypes, and a method's overrides."""

from collections.abc import Callable

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, MEMBER_HOLDERS
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import bases, derives, is_member, may_reach, methods, overrides, owners
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of
from rlm_lsp.resolve.values import Candidate, Instance
from rlm_lsp.syntax.categories import is_source

TYPES = Limit(500, "The search for subtypes stopped after {most} types.")
BYTES = Limit(6_000_000, "The search for subtypes stopped after {most:,} bytes of source.")
FOLDERS = Limit(0, "Subtypes of a test's types were looked for only in its own folder.")
STRUCTURAL_NAMESAKES = Limit(200, "Only {most} of the files that define {name} were compared with its interfaces.")


def subtypes_of(
    resolver: Resolver,
    base: Declaration,
    *,
    directly: bool = False,
    with_embedders: bool = False,
    is_wanted: Callable[[str], bool] = lambda path: True,
) -> list[Declaration]:
    """Nearest first, and among those source first. An embedder gains a type's members but overrides none."""
    known, read, size = {base: None}, set[str](), 0
    level = [base]
    while level:
        paths = []
        holders = {path for type_ in level for path in _holders(resolver, type_, type_ is base, is_wanted)}
        for path in sorted(holders, key=lambda path: (not is_source(path), path)):
            size += 0 if path in read else resolver.size_of(path)
            paths += [path] if path in read or BYTES.allows(size) else []
        read.update(paths)
        names = {type_.name for type_ in level}
        files = resolver.files(path for path in paths if resolver.language(base.file).may_derive(path, names))
        heirs = [heir for file in files for heir in _heirs_in(resolver, file, level, with_embedders)]
        if level == [base] and resolver.language(base.file).is_structural(base):
            heirs += _implementers(resolver, base, is_wanted)
        level = [heir for heir in dict.fromkeys(heirs) if heir not in known]
        known |= dict.fromkeys(level)
        if directly or not TYPES.allows(len(known)):
            break
    return list(known)[1:]


def _holders(resolver: Resolver, type_: Declaration, is_first: bool, is_wanted: Callable[[str], bool]) -> list[str]:
    if not type_.name:
        return []
    family = resolver.family_at(type_.file.path)
    paths = [
        path for path in resolver.paths_holding(type_.name) if is_wanted(path) and resolver.family_at(path) == family
    ]
    if is_first or is_source(type_.file.path):
        return paths
    # Tests reuse short names, and seldom derive from each other's types across folders.
    near = [path for path in paths if folder_of(path) == folder_of(type_.file.path)]
    FOLDERS.allows(len(paths) - len(near))
    return near


def _heirs_in(resolver: Resolver, file: File, wanted: list[Declaration], with_embedders: bool) -> list[Declaration]:
    names = {type_.name for type_ in wanted}
    aliases = file.declarations(*ALIAS_KINDS, "alias")  # type: ignore[arg-type]
    names |= {
        alias.name for alias in aliases if (named := alias.value or alias.type) and named.text in {*names, "default"}
    }
    found: list[Declaration] = []
    for holder in file.declarations(*MEMBER_HOLDERS):  # type: ignore[arg-type]
        parent = holder.node.parent
        if holder.node.kind == "map":
            is_typed = parent and (variable := parent.declaration) and variable.type
            parents = resolver.expected(holder.node) if is_typed else ()
        elif any(word.text in names for base in holder.bases for word in file.words_in((base.start, base.end))):
            parents = bases(resolver, holder)
        else:
            continue
        language = resolver.language(file)
        direct = (base.type for base in parents if isinstance(base, Instance) and base.type in wanted)
        if any(with_embedders or not language.is_only_embedded(base) for base in direct):
            found += (owners(resolver, holder) or [holder]) if holder.kind == "extension" else [holder]
    return found


def _implementers(resolver: Resolver, interface: Declaration, is_wanted: Callable[[str], bool]) -> list[Declaration]:
    """Any of its methods leads to them all, so the rarest is taken."""
    if not (wanted := methods(resolver, interface)):
        return []
    rarest = min(wanted, key=lambda method: len(resolver.paths_defining(method.name)))
    holders = (owner for member in namesakes_of(resolver, rarest, is_wanted) for owner in owners(resolver, member))
    return [holder for holder in holders if holder is not interface and derives(resolver, holder, interface)]


def namesakes_of(resolver: Resolver, member: Declaration, is_wanted: Callable[[str], bool]) -> list[Declaration]:
    """The other members that have its name, in its family of languages."""
    family = resolver.family_at(member.file.path) if not member.file.is_library else ""
    paths = [
        path
        for path, symbol in resolver.definitions_named(member.name)
        if (symbol.depth or symbol.owner) and is_wanted(path) and family in ("", resolver.family_at(path))
    ]
    return [
        found for found in declarations_named(resolver, member.name, paths) if found is not member and is_member(found)
    ]


def overrides_of(
    resolver: Resolver, member: Candidate, is_wanted: Callable[[str], bool] = lambda path: True
) -> list[Declaration]:
    """With a receiver, only those that a use through it can reach."""
    if not is_member(member.declaration) or member.declaration.kind == "constructor":
        return []
    return [
        other
        for other in namesakes_of(resolver, member.declaration, is_wanted)
        if (may_reach(resolver, member, other) if member.receiver else overrides(resolver, other, member.declaration))
        or is_mixed_over(resolver, member, other)
    ]


def is_mixed_over(resolver: Resolver, candidate: Candidate, member: Declaration) -> bool:
    """Whether a mixin's member takes a namesake's place in some class that the receiver may be."""
    mixin, receiver, language = member.parent, candidate.receiver, resolver.language(member.file)
    base = receiver.type if receiver else candidate.declaration.parent
    if not (mixin and base and language.is_mixin(mixin)) or (receiver and not candidate.is_virtual):
        return False
    if derives(resolver, base, mixin) or not language.can_override(member, candidate.declaration.parent or base):
        return False
    return any(derives(resolver, user, base) for user in _users_of(resolver, mixin))


@memoized
def _users_of(resolver: Resolver, mixin: Declaration) -> list[Declaration]:
    return subtypes_of(resolver, mixin)


def supertypes_of(resolver: Resolver, type_: Declaration) -> list[Declaration]:
    """Those that it names as its bases, and the structural interfaces that it satisfies."""
    found = [base.type for base in bases(resolver, type_) if isinstance(base, Instance)]
    family = resolver.family_at(type_.file.path)
    language = resolver.language(type_.file)
    for name in _method_names(resolver, type_):
        paths = [path for path in resolver.paths_defining(name) if resolver.family_at(path) == family]
        holders = (m.parent for m in declarations_named(resolver, name, STRUCTURAL_NAMESAKES.take(paths, name=name)))
        interfaces = (holder for holder in holders if holder and holder is not type_ and language.is_structural(holder))
        found += (interface for interface in interfaces if derives(resolver, type_, interface))
    return [base for base in dict.fromkeys(found) if not base.file.is_library]


def _method_names(resolver: Resolver, type_: Declaration) -> list[str]:
    """From the outlines of its folder, since its methods may be declared beside it."""
    symbols = (
        symbol for path in resolver.paths_in(folder_of(type_.file.path)) for symbol in resolver.outline(path).symbols
    )
    return sorted({symbol.name for symbol in symbols if symbol.kind == "method" and symbol.owner == type_.name})
