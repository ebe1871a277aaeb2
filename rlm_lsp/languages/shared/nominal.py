"""The rules of lookup that Java, Kotlin and C# share: overloads, an implicit `this`, and qualified names."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import TYPE_KINDS
from rlm_lsp.resolve.generics import bind
from rlm_lsp.resolve.hierarchy import is_subtype, lineage, parts
from rlm_lsp.resolve.interface import Language, Lookup
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.names import receiver_of
from rlm_lsp.resolve.overloads import arguments_of, takes
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    Instance,
    Resolution,
    Value,
    Values,
    candidates_for,
    candidates_in,
    merged,
)

NAMED_TYPES = TYPE_KINDS | {"alias", "type_parameter"}


class NominalLanguage(Language):
    overrides_exactly = True
    root_type: ClassVar[str] = "Object"
    """The prelude's type from which all others derive."""
    widenings: ClassVar[Mapping[str, str]] = {}
    """For each of the prelude's types that nothing can extend, the others that it converts to, separated by spaces."""
    standard_roots: ClassVar[tuple[str, ...]] = ()
    """How the paths of the standard library start."""

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        is_standard = "." not in path or path.startswith(self.standard_roots)
        return prelude.top.named(path.rpartition(".")[2]) if is_standard else []

    def stub(self, name: str, file: File) -> Resolution:
        prelude = self.resolver.prelude(file)
        return candidates_for(prelude.top.named(name)) if prelude else ()

    def resolve_global(self, lookup: Lookup) -> Resolution:
        """A name that is none of ours is a library's, since ours could only be in view by rules that we know."""
        return (External(lookup.name),)

    # Members

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        holder = scope.declaration
        if not holder or holder.kind not in TYPE_KINDS:
            return ()
        receivers = [value for value in receiver_of(self.resolver, holder) if isinstance(value, Instance)]
        found = merged(self.implicit_member(receiver, lookup) for receiver in receivers)
        return tuple(candidates_in(found)) if lookup.role == "type" else found

    def implicit_member(self, receiver: Instance, lookup: Lookup) -> Resolution:
        return self.unless_inherited(receiver, lookup, inherited_member(self.resolver, receiver, lookup))

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        return self.unless_inherited(receiver, lookup, found)

    def unless_inherited(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        """Drops a base's private members. A call that suits none of the rest is of a library's base."""
        if node := lookup.node:
            found = tuple(a for a in found if not isinstance(a, Candidate) or self._is_accessible(a.declaration, node))
        ours = [candidate for candidate in candidates_in(found) if not candidate.declaration.file.is_library]
        if not isinstance(receiver, Instance) or not ours or suitable(found, lookup):
            return found
        is_open = any(is_foreign(view) for view in lineage(self.resolver, receiver))
        is_open = is_open or bool(candidates_in(self.absent_member(receiver, lookup)))
        return (ExternalMember(receiver, lookup.name),) if is_open else found

    def absent_member(self, receiver: Instance | Class, lookup: Lookup) -> Resolution:
        roots = (Instance(root.declaration) for root in candidates_in(self.stub(self.root_type, lookup.file)))
        found = [member for root in roots for member in candidates_in(inherited_member(self.resolver, root, lookup))]
        return tuple(Candidate(member.declaration, receiver=receiver) for member in found) or ANYTHING

    def implicit_bases(self, type_: Declaration) -> Values:
        stubs = candidates_in(self.stub("Enum", type_.file)) if "enum" in type_.flags else []
        own = [(Instance(type_),)]
        return tuple(Instance(stub.declaration, bind(stub.declaration.type_parameters, own)) for stub in stubs)

    def has_overloads(self, declaration: Declaration) -> bool:
        return declaration.kind in ("function", "constructor")

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        is_fixed = member.owner or "static" in member.flags or "private" in member.flags
        return member.kind in ("function", "property", "field") and not is_fixed

    def accepts(self, parameter: Value, argument: Value) -> bool | None:
        wanted, given = stub_name(parameter), stub_name(argument)
        if wanted == self.root_type:
            return True
        if given in self.widenings and wanted in self.widenings[given].split():
            return True
        if wanted in self.widenings and isinstance(argument, Instance | ExternalInstance):
            return False
        if is_foreign(parameter) or not isinstance(argument, Instance):
            return None
        is_known = all(isinstance(view, Instance | ExternalInstance) for view in lineage(self.resolver, argument))
        return is_subtype(self.resolver, argument, parameter) if is_known else None

    # Uses

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        return node.text != declaration.name or self._is_accessible(declaration, node)

    def _is_accessible(self, declaration: Declaration, node: Node) -> bool:
        if "private" not in declaration.flags or node.file is declaration.file or declaration.file.is_library:
            return True
        holder = declaration.parent
        return holder is not None and any(part.file is node.file for part in parts(self.resolver, holder))

    def is_bare_member(self, node: Node) -> bool:
        return True


def stub_name(value: Value) -> str:
    return value.type.name if isinstance(value, Instance) and value.type.file.is_library else ""


def is_foreign(value: Value) -> bool:
    return not isinstance(value, Instance) or value.type.file.is_library


def suitable(found: Resolution, lookup: Lookup) -> list[Candidate]:
    """The candidates, without the functions that can't take the arguments of this call."""
    if not (call := lookup.node and lookup.node.call):
        return candidates_in(found)
    arguments = arguments_of(call)
    return [c for c in candidates_in(found) if c.declaration.kind != "function" or takes(c.declaration, arguments)]


def path_above(node: Node) -> Iterator[Node]:
    """For `a` in `a.b.c`, the members `b` and `c`."""
    while (parent := node.parent) and parent.kind == "member":
        yield (node := parent)


def is_qualifier(node: Node | None) -> bool:
    parent = node and node.parent
    return bool(parent and (parent.kind == "member" or (parent.kind == "generic" and is_qualifier(parent))))


def leads_to(prefix: str, node: Node | None, declares: Callable[[str, str], object]) -> bool:
    """Whether a word is a package, since its path goes on to something that one declares or ends in a wildcard."""
    if not node:
        return False
    for member in path_above(node):
        if declares(prefix, member.text):
            return True
        prefix, node = qualified(prefix, member.text), member
    return node in node.scope.wildcards


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package and name else package or name


def nearest(declarations: Sequence[Declaration], path: str, project_of: Callable[[str], str]) -> list[Declaration]:
    """Where several projects declare one qualified name, a file means its own project's."""
    if len({declaration.file for declaration in declarations}) < 2:
        return list(declarations)
    own = project_of(path)
    return [found for found in declarations if project_of(found.file.path) == own] or list(declarations)
