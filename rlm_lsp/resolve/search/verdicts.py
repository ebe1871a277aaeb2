"""Whether one word in the code is a use of a definition, and how sure that is."""

from functools import cached_property
from typing import Literal, NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.definitions import declarations_of, definition_of, symbol_for
from rlm_lsp.resolve.hierarchy import (
    derives,
    have_one_signature,
    is_member,
    lineage,
    may_reach,
    overrides,
    own_members,
    owners,
)
from rlm_lsp.resolve.interface import Definition, Lookup, Resolver
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.overloads import arguments_of, takes
from rlm_lsp.resolve.search.subtypes import is_mixed_over, subtypes_of
from rlm_lsp.resolve.values import (
    UNKNOWN,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    Foreign,
    Instance,
    Maybe,
    Module,
    Resolution,
    Value,
    candidates_in,
)

Certainty = Literal["resolved", "indirect", "possible", "text"]

MAX_KEYS_COMPARED = 100
MAX_SHORTHANDS = 4


class Verdict(NamedTuple):
    certainty: Certainty
    via: str = ""
    """For an indirect use, the id of what it names, or the qualified name of a library's member."""


RESOLVED, POSSIBLE, TEXT = Verdict("resolved"), Verdict("possible"), Verdict("text")


class Target:
    """Definitions of one id whose uses are wanted, such as overloads, or a property's getter and setter."""

    def __init__(
        self, resolver: Resolver, definitions: list[Definition], declared: list[Declaration] | None = None
    ) -> None:
        self._resolver, self._declared = resolver, declared
        self.definitions = definitions
        self.path, self.symbol = definitions[0]
        self.id = definitions[0].id
        self.family = resolver.family_at(self.path)

    @cached_property
    def declarations(self) -> list[Declaration]:
        """With their twins. It is empty if lowering missed the definition, so that nothing can be resolved to it."""
        resolver = self._resolver
        own = self._declared or [found for it in self.definitions for found in declarations_of(resolver, it)]
        twins = (twin for declaration in own for twin in resolver.language(declaration.file).twins_of(declaration))
        return list(dict.fromkeys([*own, *twins]))

    @cached_property
    def owners(self) -> list[Declaration]:
        found = (owner for declaration in self.declarations for owner in owners(self._resolver, declaration))
        return list(dict.fromkeys(found))

    def judge(self, node: Node, resolution: Resolution) -> Verdict | None:
        """None only on proof that the word means something else."""
        found = [self._relation(node, answer) for answer in resolution]
        if RESOLVED in found:
            return verdict_on_own(node, resolution)
        if verdict := min(filter(None, found), key=lambda it: it == POSSIBLE, default=None):
            return verdict
        return POSSIBLE if self._may_be_given(node) else None

    def _relation(self, node: Node, answer: Candidate | Value, depth: int = 0) -> Verdict | None:
        if isinstance(answer, Maybe):
            return POSSIBLE if self._relation(node, answer.value) else None
        if isinstance(answer, Candidate):
            verdict = self._declared_relation(node, answer, depth)
            return POSSIBLE if verdict and not answer.is_certain else verdict
        if self._resolver.family_at(node.file.path) != self.family:
            return None
        if isinstance(answer, ExternalMember) and (verdict := self._through_library(node, answer)):
            return verdict
        if isinstance(answer, Module):
            return POSSIBLE if self.symbol.kind == "module" else None  # Many files declare a namespace.
        is_open = answer == UNKNOWN or (isinstance(answer, Foreign) and not self.declarations)
        is_open = is_open or (isinstance(answer, External) and not answer.is_placed and not self.symbol.owner)
        if not is_open and isinstance(answer, Foreign):
            language = self._resolver.language(node.file)
            is_open = any(language.may_be_ours(answer, declaration) for declaration in self.declarations)
        return POSSIBLE if is_open and self.could_be(node) else None

    def _declared_relation(self, node: Node, candidate: Candidate, depth: int) -> Verdict | None:
        resolver, found = self._resolver, candidate.declaration
        if found in self.declarations:
            return RESOLVED
        if "shorthand" in found.flags and found.value and self._is_passed_by_name and depth < MAX_SHORTHANDS:
            relations = (self._relation(node, answer, depth + 1) for answer in resolver.resolve(found.value))
            return next(filter(None, relations), None)
        if "embedded" in found.flags and found.value and found.parent and depth < MAX_SHORTHANDS:
            is_ours = any(self._relation(node, answer, depth + 1) for answer in resolver.resolve(found.value))
            return Verdict("indirect", f"{found.parent.name}.{found.name}") if is_ours else None
        if not is_member(found):
            return None
        for own in self._members:
            if own.name != found.name:
                continue
            is_related = may_reach(resolver, candidate, own) or overrides(resolver, found, own)
            if is_related or self.serves(own, found) or is_mixed_over(resolver, candidate, own):
                via, holder = definition_of(found), found.parent
                return Verdict("indirect", via.id if via else f"{holder.name if holder else ''}.{found.name}")
        return None

    def serves(self, own: Declaration, wanted: Declaration) -> bool:
        """Whether ours fills an interface's member though its own type does not implement the interface.

        An object literal's entry does so, and so does a method that an implementer inherits or embeds.
        """
        resolver, interface = self._resolver, wanted.parent
        if own.node.kind == "labeled":
            return any(found.declaration is wanted for found in candidates_in(resolver.resolve(own.node)))
        if not interface or interface.kind != "interface" or not have_one_signature(resolver, own, wanted):
            return False
        return any(derives(resolver, heir, interface) for heir in self._inheritors)

    @cached_property
    def _inheritors(self) -> list[Declaration]:
        """The subtypes that have no such member of their own."""
        heirs = (
            heir
            for owner in self.owners
            if owner.kind == "class"
            for heir in subtypes_of(self._resolver, owner, with_embedders=True)
        )
        return [heir for heir in heirs if not own_members(self._resolver, heir, self.symbol.name)]

    @cached_property
    def _members(self) -> list[Declaration]:
        return [found for found in self.declarations if is_member(found) and found.kind != "constructor"]

    @cached_property
    def _is_passed_by_name(self) -> bool:
        """`{check}` and `const {check} = …` hand a function or a type on, but only copy a field's value."""
        return all(found.kind != "field" or not found.type for found in self.declarations)

    def _through_library(self, node: Node, member: ExternalMember) -> Verdict | None:
        """A library's member that ours may override."""
        receiver, resolver = member.receiver, self._resolver
        for owner in self.owners if self._members and self.could_be(node) else ():
            if isinstance(receiver, Instance) and not receiver.is_exact and derives(resolver, owner, receiver.type):
                is_sure = any("override" in own.flags for own in self._members) or receiver.type.file.is_library
                return Verdict("indirect", f"{receiver.type.name}.{member.name}") if is_sure else POSSIBLE
            if isinstance(receiver, ExternalInstance):
                bases = (base.path for base in lineage(resolver, Instance(owner)) if isinstance(base, ExternalInstance))
                if any(_may_be_one_type(base, receiver.path) for base in bases):
                    return Verdict("indirect", f"{receiver.path.rpartition('.')[2]}.{member.name}")
        return None

    def could_be(self, node: Node) -> bool:
        """For a word that could not be resolved: whether it stands as a use of this would."""
        if not self.declarations or node.file.is_faulty(node.start):
            return True
        return any(self._suits(declaration, node) for declaration in self.declarations)

    def _suits(self, declaration: Declaration, node: Node) -> bool:
        language = self._resolver.language(node.file)
        if "doubtful" in node.flags:
            return language.may_mean(declaration, node)
        if not language.admits(declaration, Lookup.of(node)) or not language.may_mean(declaration, node):
            return False
        call = node.call
        is_counted = call and declaration.kind == "function" and language.has_overloads(declaration)
        # An override leaves its base's default values unsaid.
        if call and is_counted and "override" not in declaration.flags and not _may_take(declaration, call):
            return False
        if node.kind == "labeled":
            is_entry = node.parent is not None and node.parent.kind == "map"
            return declaration.kind in ("field", "property", "parameter") or (is_entry and is_member(declaration))
        if is_member(declaration):
            return node.kind != "name" or language.is_bare_member(node) or declaration.kind in TYPE_KINDS
        if declaration.scope.function:
            # A function's own name can get out as a member of what it returns.
            is_near = node.kind == "name" and node.file is declaration.file
            return is_near or (declaration.kind not in VARIABLE_KINDS and node.kind == "member")
        return True

    def _may_be_given(self, node: Node) -> bool:
        """An entry of an object literal of no stated type, most of whose keys are members of this one's interface."""
        literal = node.parent
        if node.kind != "labeled" or not node.declaration or not literal or not self._members:
            return False
        if any(isinstance(value, Instance | Class) for value in self._resolver.expected(literal)):
            return False
        keys = {entry.text for entry in literal.children if entry.text}
        for shape in (owner for owner in self.owners if owner.kind == "interface" and len(keys) <= MAX_KEYS_COMPARED):
            found = (inherited_member(self._resolver, Instance(shape), Lookup(key, node.file)) for key in keys)
            if (shared := sum(bool(candidates_in(members)) for members in found)) > 1 and shared * 2 > len(keys):
                return True
        return False


def _may_take(function: Declaration, call: Node) -> bool:
    """A method that is named through its type takes its receiver as an argument."""
    arguments = arguments_of(call)
    is_unbound = "path" in call.callee.flags or function.owner is not None
    return (
        function.kind not in FUNCTION_KINDS
        or takes(function, arguments)
        or (is_unbound and takes(function, arguments[1:]))
    )


def _may_be_one_type(first: str, second: str) -> bool:
    """A wildcard import leaves a type's package unsaid."""
    return first == second or first.endswith(f".{second}") or second.endswith(f".{first}")


def target_for(resolver: Resolver, declaration: Declaration) -> Target:
    """Also for a declaration that no outline has."""
    definition = definition_of(declaration) or Definition(declaration.file.path, symbol_for(declaration))
    return Target(resolver, [definition], [declaration])


def targets_of(resolver: Resolver, definitions: list[Definition]) -> list[Target]:
    """One for each thing. A prototype and its body are one, under the id of the body."""
    by_id: dict[str, list[Definition]] = {}
    for definition in definitions:
        by_id.setdefault(definition.id, []).append(definition)
    targets = [Target(resolver, same) for same in by_id.values()]
    if len(targets) == 1:
        return targets
    resolver.files(target.path for target in targets)
    kept: dict[Declaration, Target] = {}
    for target in sorted(targets, key=lambda it: all("abstract" in d.flags for d in it.declarations[:1])):
        # Two programs' bodies may share a prototype, so only its own declaration joins a target to another.
        if twin := next((kept[found] for found in target.declarations[:1] if found in kept), None):
            twin.definitions += target.definitions
            target.definitions = []
        else:
            kept |= dict.fromkeys(target.declarations, target)
    return [target for target in targets if target.definitions]


def verdict_on_own(node: Node, resolution: Resolution) -> Verdict:
    """For a word that resolves to the target. On a `Crate | number`, `toString()` is a method that every member has,
    and only sometimes the crate's.
    """
    for other in candidates_in(resolution) if node.kind == "member" and node.call else ():
        holder = other.declaration.parent
        if other.is_certain and holder and holder.file.is_library:
            return Verdict("indirect", f"{holder.name}.{node.text}")
    return RESOLVED
