"""From a receiver and a name to the member."""

from rlm_lsp.ir.nodes import Declaration, File
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, TYPE_KINDS
from rlm_lsp.resolve.generics import bind, bounded, nested
from rlm_lsp.resolve.hierarchy import have_one_signature, lineage, own_members, parts, upper_bounds
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.unification import bound_to
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    ExternalResult,
    Foreign,
    Function,
    Instance,
    Maybe,
    Module,
    Resolution,
    SelfType,
    Tuple,
    TypeVariable,
    Value,
    Values,
    candidates_for,
    candidates_in,
    doubted,
    merged,
    union,
)

MAX_STAND_INS = 8
"""An import that can't be placed may mean so many of our namesakes. With more, it is simply unknown."""
MAX_DEREFERENCES = 4


def member_of(resolver: Resolver, receivers: Values, lookup: Lookup) -> Resolution:
    """With several receivers, one that lacks the member is taken to be not the one that is meant."""
    answers = [_member(resolver, receiver, lookup, 0) for receiver in receivers]
    if not (found := merged(answers)):
        language = resolver.language(lookup.file)
        known = [receiver for receiver in receivers if isinstance(receiver, Instance | Class)]
        return merged(language.absent_member(receiver, lookup) for receiver in known) if known else ANYTHING
    return found


def _member(resolver: Resolver, receiver: Value, lookup: Lookup, depth: int) -> Resolution:
    language = resolver.language(lookup.file)
    found: Resolution
    match receiver:
        case Instance() | Class():
            found = inherited_member(resolver, receiver, lookup)
            if not candidates_in(found) and depth < MAX_DEREFERENCES and isinstance(receiver, Instance):
                behind = merged(_member(resolver, it, lookup, depth + 1) for it in _targets(resolver, receiver))
                found = behind if candidates_in(behind) else merged([found, behind])
        case Maybe(inner):
            return doubted(_member(resolver, inner, lookup, depth))
        case TypeVariable() | SelfType():
            bounds = [_reached_as(bound, receiver) for bound in upper_bounds(resolver, (receiver,))]
            found = merged(_member(resolver, bound, lookup, depth) for bound in bounds)
            found = found if candidates_in(found) or isinstance(receiver, SelfType) else merged([found, ANYTHING])
        case Module():
            found = language.module_member(receiver, lookup)
        case External():
            found = _external_member(resolver, receiver, lookup)
        case Tuple(elements) if lookup.name.isdigit():
            found = elements[int(lookup.name)] if int(lookup.name) < len(elements) else ANYTHING
        case Tuple(elements):
            found = member_of(resolver, builtin(resolver, lookup.file, "tuple", union(elements)), lookup)
        case ExternalInstance():
            found = (ExternalMember(receiver, lookup.name),)
        case ExternalMember() | ExternalResult():
            found = _result_member(resolver, receiver, lookup)
        case _:
            found = ANYTHING
    return language.refine_member(receiver, lookup, found)


def _reached_as(bound: Value, placeholder: TypeVariable | SelfType) -> Value:
    """So that a method that returns its own receiver's type gives the placeholder back."""
    if not isinstance(bound, Instance):
        return bound
    return Instance(bound.type, (*(pair for pair in bound.bindings if pair[0]), (None, (placeholder,))))


def inherited_member(resolver: Resolver, receiver: Instance | Class, lookup: Lookup) -> Resolution:
    """What a type declares or inherits under a name. It ends with an ExternalMember if a library's base may have it."""
    language = resolver.language(lookup.file)
    found: list[Candidate] = []
    doubts: list[Candidate | Value] = []
    for view in lineage(resolver, Instance(receiver.type, receiver.bindings)):
        if not isinstance(view, Instance):
            # The lineage lists a doubtful base's own bases too. Searching them from it could go round in a circle.
            base = view.value if isinstance(view, Maybe) else None
            own = own_members(resolver, base.type, lookup.name) if isinstance(base, Instance) else []
            if isinstance(base, Instance) and not own and not base.type.file.is_library:
                continue
            guessed = (
                doubted(tuple(_candidate(resolver, it, base, receiver) for it in own))
                if isinstance(base, Instance)
                else ()
            )
            doubts += guessed or [ExternalMember(receiver, lookup.name) if isinstance(view, Foreign) else UNKNOWN]
            continue
        members = [m for m in own_members(resolver, view.type, lookup.name) if language.admits(m, lookup)]
        hiding = [candidate.declaration for candidate in found if "assigned" not in candidate.declaration.flags]
        members = [m for m in members if not any(have_one_signature(resolver, other, m) for other in hiding)]
        found += (_candidate(resolver, member, view, receiver) for member in members)
        if found and not any(_sees_further(resolver, candidate.declaration) for candidate in found):
            break
        if view.type.file.is_library:
            doubts.append(ExternalMember(receiver, lookup.name))
    if not found and isinstance(receiver, Class):
        companions = [c for part in parts(resolver, receiver.type) if part.inner for c in part.inner.of_kind("object")]
        for companion in (declared for declared in companions if "companion" in declared.flags):
            found += candidates_in(inherited_member(resolver, Instance(companion), lookup))
    return follow_aliases(resolver, tuple(found), lookup) if found else merged([doubts])


def _sees_further(resolver: Resolver, member: Declaration) -> bool:
    """A base may have more overloads, or may be where an assigned field is really declared."""
    return "assigned" in member.flags or resolver.language(member.file).has_overloads(member)


def _candidate(resolver: Resolver, member: Declaration, view: Instance, receiver: Instance | Class) -> Candidate:
    own = dict(receiver.bindings).get(None) or (Instance(receiver.type, receiver.bindings),)
    bindings = tuple(pair for pair in view.bindings if pair[0])
    if (parent := member.parent) is not view.type and bindings:
        if parent and parent.kind in TYPE_KINDS:
            bindings += bind(parent.type_parameters, [given for _, given in bindings])
        else:
            bindings += bound_to(resolver, member, view).bindings[:-1]
    return Candidate(member, (*bindings, (None, bounded(own))), receiver)


def follow_aliases(resolver: Resolver, found: Resolution, lookup: Lookup) -> Resolution:
    """Replaces each import and export with what it names."""
    if not any(isinstance(answer, Candidate) and answer.declaration.kind in ALIAS_KINDS for answer in found):
        return found
    language, followed = resolver.language(lookup.file), list[Resolution]()
    for answer in found:
        declaration = answer.declaration if isinstance(answer, Candidate) else None
        value = declaration.value if declaration and declaration.kind in ALIAS_KINDS else None
        if not value or value.kind not in ("name", "member", "import"):
            followed.append((answer,))
            continue
        named = resolver.resolve(value)
        followed.append(
            tuple(it for it in named if not isinstance(it, Candidate) or language.admits(it.declaration, lookup))
        )
    return merged(followed)


def _targets(resolver: Resolver, pointer: Instance) -> Values:
    """What a smart pointer stands for."""
    language = resolver.language(pointer.type.file)
    for name in ("__deref__", *language.protocols.get("deref", ())):
        if found := candidates_in(inherited_member(resolver, pointer, Lookup(name, pointer.type.file))):
            values = resolver.values_of(tuple(found))
            return resolver.call(values) if all(isinstance(value, Function) for value in values) else values
    return ()


def _external_member(resolver: Resolver, holder: External, lookup: Lookup) -> Resolution:
    found = external(resolver, lookup.file, f"{holder.path}.{lookup.name}" if holder.path else lookup.name)
    if holder.is_placed:
        return found
    stand_ins = _stand_ins(resolver, lookup.name, resolver.family_at(lookup.file.path))
    return merged([stand_ins, (External(it.path, False) if isinstance(it, External) else it for it in found)])


def external(resolver: Resolver, file: File, path: str) -> Resolution:
    """The prelude's stub for a library's name, or else that name."""
    prelude = resolver.prelude(file)
    return (prelude and candidates_for(resolver.language(file).library_stub(path, prelude))) or (External(path),)


@recursive(ANYTHING)
def _stand_ins(resolver: Resolver, name: str, family: str) -> Resolution:
    paths = [path for path in resolver.paths_defining(name) if resolver.family_at(path) == family]
    if len(paths) > 4 * MAX_STAND_INS:
        return ANYTHING
    named = [found for found in resolver.definitions_named(name) if found.path in paths and not found.symbol.owner]
    if len(named) > MAX_STAND_INS:
        return ANYTHING
    files = {file.path: file for file in resolver.files(found.path for found in named)}
    declared = (d for path, symbol in named if path in files for d in files[path].declarations_of(symbol))
    return doubted(candidates_for(declared))


def _result_member(resolver: Resolver, holder: ExternalMember | ExternalResult, lookup: Lookup) -> Resolution:
    inputs = inputs_of(resolver, (holder,))
    guesses = merged(_member(resolver, given, lookup, 0) for given in inputs)
    kept = tuple(guess for guess in guesses if guess == UNKNOWN or isinstance(guess, Candidate))
    return (*doubted(kept), ExternalMember(ExternalResult(inputs), lookup.name))


def inputs_of(resolver: Resolver, values: Values) -> Values:
    """Whatever of ours a library could get from some values, and so could hand back."""
    found: list[Value] = []
    for value in nested(values):
        if isinstance(value, Instance | Class) and not value.type.file.is_library:
            own = Instance(value.type)
            found += [own, *_arguments_of_bases(resolver, own)]
        elif value == UNKNOWN or isinstance(value, TypeVariable | SelfType):
            found.append(value)
    return union([found])


def _arguments_of_bases(resolver: Resolver, instance: Instance) -> list[Value]:
    inherited = lineage(resolver, instance)[1:]
    foreign = tuple(base for base in inherited if not isinstance(base, Instance) or base.type.file.is_library)
    ours = (it for it in nested(foreign) if isinstance(it, Instance) and not it.type.file.is_library)
    return [Instance(argument.type) for argument in ours]


def builtin(resolver: Resolver, file: File, kind: str, *arguments: Values) -> Values:
    """An instance of the language's own type for a kind of literal, such as "list"."""
    language = resolver.language(file)
    path = language.builtins.get(kind, kind)
    given = tuple(bounded(argument or ANYTHING) for argument in arguments)
    for found in candidates_in(external(resolver, file, path)):
        if found.declaration.kind in TYPE_KINDS:
            return (Instance(found.declaration, bind(language.type_variables(found.declaration), given)),)
    return (ExternalInstance(path, given),)
