"""The declarations that must keep one name: twins, constructors, bases and overrides, and their parameters."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.rename.names import word_of
from rlm_lsp.analysis.rename.plan import RefusalError
from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, FUNCTION_KINDS, TYPE_KINDS
from rlm_lsp.resolve.hierarchy import derives, is_member, lineage, overrides, own_members, owners, parts
from rlm_lsp.resolve.search.subtypes import is_mixed_over, namesakes_of
from rlm_lsp.resolve.search.verdicts import target_for
from rlm_lsp.resolve.values import Candidate, ExternalInstance, ExternalMember, Foreign, Instance

_WITH_NAMED_ARGUMENTS = ("python", "ruby", "kotlin", "csharp", "php")
_ROOT_TYPES = frozenset({"object", "Object", "ABC", "Generic", "Protocol", "NamedTuple", "TypedDict", "Serializable"})


class Family:
    def __init__(self, program: Program, files: list[File]) -> None:
        """`files` are those that spell the name."""
        self._program, self._files = program, files
        self.declarations: dict[Declaration, None] = {}
        self._target_for = cache(partial(target_for, program))

    def __contains__(self, declaration: object) -> bool:
        return declaration in self.declarations

    def add(self, declarations: Iterable[Declaration]) -> None:
        """With all that must follow them."""
        pending = list(declarations)
        while pending:
            if (declaration := pending.pop(0)) in self.declarations:
                continue
            if declaration.file.is_library:
                holder = f"{declaration.parent.name}." if declaration.parent else ""
                raise RefusalError("library", f"It takes the place of the library's {holder}{declaration.name}.")
            self.declarations[declaration] = None
            pending += self._relatives(declaration)

    def _relatives(self, declaration: Declaration) -> Iterator[Declaration]:
        program, file, word = self._program, declaration.file, word_of(declaration.name)
        language = program.language(file)
        yield from (twin for twin in language.twins_of(declaration) if word_of(twin.name) == word)
        yield from (
            other for other in declaration.scope.named(declaration.name) if self._is_rebound(declaration, other)
        )
        for node in file.words_at(declaration.node.word[0]) if declaration.node.word else ():
            # One word can declare a parameter and a field, or a field and its accessors.
            other = node.declaration
            if other and word_of(other.name) == word and other.kind not in (*ALIAS_KINDS, "extension"):
                yield other
        namesakes = [other for spelling in self._files for other in spelling.declarations_named(declaration.name)]
        if declaration.kind in TYPE_KINDS:
            yield from self._constructors(declaration, namesakes)
        if declaration.kind == "parameter":
            yield from language.bound_by_name(declaration)
            yield from self._parameters_of_overrides(declaration)
        elif is_member(declaration) and declaration.kind not in TYPE_KINDS | {"constructor", "type_parameter"}:
            yield from (other for other in namesakes if other not in self and self._is_one_member(declaration, other))
        if declaration.kind == "function" and declaration.decorators:
            parameters = (other for other in namesakes if other.kind == "parameter")
            yield from (
                other for other in parameters if declaration in program.language(other.file).bound_by_name(other)
            )

    def _is_rebound(self, declaration: Declaration, other: Declaration) -> bool:
        """Two arms of an `if` may define one name, and a property has a getter and a setter."""
        language, both = self._program.language(other.file), (declaration, other)
        if other.kind in (*ALIAS_KINDS, "extension") or any(language.has_overloads(found) for found in both):
            return False
        if owners(self._program, declaration) != owners(self._program, other):
            return False  # Methods that are written outside their types share the file's scope.
        if other.file.language == "python":
            return True
        is_same_side = ("static" in declaration.flags) == ("static" in other.flags)
        return other.kind == declaration.kind and is_same_side and "ordered" not in other.flags

    def _constructors(self, type_: Declaration, namesakes: list[Declaration]) -> Iterator[Declaration]:
        """Those that bear their type's name, and its destructor."""
        for part in parts(self._program, type_) or (type_,):
            yield from part.members(f"~{type_.name}")
        for other in namesakes:
            if other.kind == "constructor" and type_ in owners(self._program, other):
                yield other

    def _is_one_member(self, member: Declaration, other: Declaration) -> bool:
        program = self._program
        if not is_member(other) or other.kind in TYPE_KINDS | {"constructor", "type_parameter", *ALIAS_KINDS}:
            return False
        if program.family_at(other.file.path) != program.family_at(member.file.path):
            return False
        for first, second in ((member, other), (other, member)):
            if overrides(program, first, second) or is_mixed_over(program, Candidate(second), first):
                return True
            if "assigned" in first.flags and self._inherits(first, second):
                return True
            is_promised = second.parent and second.parent.kind == "interface" and first.node.word
            if is_promised and self._target_for(first).serves(first, second):
                return True
        return False

    def _inherits(self, member: Declaration, other: Declaration) -> bool:
        program = self._program
        return any(derives(program, heir, base) for heir in owners(program, member) for base in owners(program, other))

    def _parameters_of_overrides(self, parameter: Declaration) -> Iterator[Declaration]:
        """A named argument that is given to a base's method may reach any override."""
        program, function = self._program, parameter.parent
        if not function or parameter.file.language not in _WITH_NAMED_ARGUMENTS or "receiver" in parameter.flags:
            return
        related = [other for other in function.scope.named(function.name) if self._is_rebound(function, other)]
        if function.name and is_member(function) and function.kind != "constructor":
            spelling = {file.path for file in self._files}
            namesakes = namesakes_of(program, function, spelling.__contains__)
            related += (other for other in namesakes if self._is_one_member(function, other))
        yield from (own for other in related if function.name for own in other.parameters if own.name == parameter.name)

    def library_bases(self) -> list[tuple[Declaration, str]]:
        """The members that an unread base may own, each with that base. One that surely does refuses the rename."""
        program, found = self._program, []
        members = [m for m in self.declarations if is_member(m) and m.kind not in TYPE_KINDS | {"constructor"}]
        for member in members:
            is_root = not any(overrides(program, member, other) for other in members)
            bases = [base for owner in owners(program, member) for base in lineage(program, Instance(owner))]
            for stub in (base.type for base in bases if isinstance(base, Instance) and base.type.file.is_library):
                self.add(own for own in own_members(program, stub, member.name) if overrides(program, member, own))
            if is_root and self._says_it_overrides(member):
                place = f"{member.file.path} L{member.node.line}"
                raise RefusalError("library", f"{member.name} at {place} overrides a member from outside the project.")
            unread = [name for base in bases if (name := _unread_base(base)) and name not in _ROOT_TYPES]
            is_hidden = "private" in member.flags or ("static" in member.flags and member.kind in FUNCTION_KINDS)
            if unread and not is_hidden and member.file.language not in ("rust", "kotlin", "go"):
                found.append((member, unread[0]))
        return found

    def _says_it_overrides(self, member: Declaration) -> bool:
        parent = member.parent
        if "override" in member.flags or any(mark.text.lower() == "override" for mark in member.decorators):
            return True
        if parent and parent.kind == "extension" and parent.bases and member.file.language == "rust":
            return True
        calls = (node for node in member.node.walk() if node.kind == "member" and node.text == member.name)
        upward = (node for node in calls if node.children and node.children[0].kind == "super")
        return any(all(isinstance(answer, ExternalMember) for answer in self._program.resolve(n)) for n in upward)


def _unread_base(base: object) -> str:
    if isinstance(base, ExternalInstance):
        return base.path.rpartition(".")[2]
    return "a library's type" if isinstance(base, Foreign) else ""
