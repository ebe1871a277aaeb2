"""The questions that most conventions ask of a call, a decorator or a type."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import TYPE_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import ancestors, owners, parts, upper_bounds
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.search.subtypes import subtypes_of
from rlm_lsp.resolve.values import Class, ExternalInstance, Instance, Maybe, candidates_in
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.frames import Built, Frame, Type
from rlm_lsp.wiring.stores import source_holding, uses_of
from rlm_lsp.wiring.texts import label_of
from rlm_lsp.wiring.tokens import enter, method_of, tokens_of

FILES = Limit(150, "`{word}` is spelt in over {most} files, of which the rest were not searched for wiring.")
MAX_CALL_DEPTH = 6


def head_of(node: Node) -> str:
    """`Depends` for each of `Depends`, `Depends(f)` and `fastapi.Depends(f)`."""
    is_applied = node.kind in ("call", "new", "generic", "index") and node.children
    return head_of(node.children[0]) if is_applied else node.text


def marks_of(declaration: Declaration, *names: str) -> list[Node]:
    """Its decorators that have one of these names."""
    return [mark for mark in declaration.decorators if head_of(mark) in names]


def positional(call: Node) -> list[Node]:
    return [given for given in call.arguments if given.kind != "labeled"] if call.kind in ("call", "new") else []


def option(holder: Node, *names: str) -> Node | None:
    """A call's named argument, or a map's entry."""
    for entry in holder.children:
        if label_of(entry) in names and entry.children:
            return entry.children[-1]
    return None


def argument(call: Node, position: int, *names: str) -> Node | None:
    """The one that is given under a name, or else at a position."""
    return option(call, *names) or next(iter(positional(call)[position:]), None)


def elements(node: Node | None) -> list[Node]:
    """Those of a list that is written in place, or else the one value."""
    if node and node.kind in ("list", "tuple", "spread"):
        return [element for child in node.children for element in elements(child)]
    return [node] if node else []


def receiver_of(call: Node) -> Node | None:
    return call.callee.children[0] if call.kind == "call" and call.callee.kind == "member" else None


def function_in(declared: Declaration) -> Declaration:
    """The function that a variable or an object's entry is given. Anything else stands for itself."""
    return (declared.value and declared.kind in VARIABLE_KINDS and declared.value.declaration) or declared


def origin_of(resolver: Resolver, node: Node, only_local: bool = False) -> Node:
    """What a variable was first given, without the `await` or `?` around it. Any other expression is its own origin."""
    is_word = node.kind == "name" or (node.kind == "member" and not only_local)
    held = [it.declaration for it in candidates_in(resolver.resolve(node))] if is_word else []
    if only_local:
        held = [it for it in held if it.kind == "variable" and it.scope.function]
    node = next((it.value for it in held if it.value and it.kind in ("variable", "field")), node)
    while node.kind in ("take", "operation") and len(node.children) == 1:
        node = node.children[0]
    return node


def links_in_chain(node: Node | None) -> Iterator[Node]:
    """`a.b(1).c` and then `a.b(1)`, `a.b` and `a`."""
    while node:
        yield node
        node = node.children[0] if node.kind in ("call", "member", "take", "index", "generic", "part", "cast") else None


def calls_around(resolver: Resolver, node: Node) -> Iterator[Node]:
    """The calls that a word is part of, also by way of a local variable that it gives a value to."""
    near = list(takewhile(lambda holder: holder.kind != "block", islice(node.ancestors(), MAX_CALL_DEPTH)))
    yield from (holder for holder in near if holder.kind in ("call", "new"))
    for variable in filter(None, (holder.declaration for holder in near)):
        if variable.kind in ("variable", "parameter") and variable.scope.function:
            for use in uses_of(resolver, variable):
                yield from (holder for holder in islice(use.ancestors(), 3) if holder.kind == "call")


def files_spelling(resolver: Resolver, words: Iterable[str], beside: Declaration | None = None) -> list[File]:
    """The source files that spell all of some words."""
    first, *others = words
    paths = set(source_holding(resolver, first, beside)).intersection(*map(resolver.paths_holding, others))
    return resolver.files(FILES.take(sorted(paths), word=first))


def calls_named(files: Iterable[File], names: Collection[str]) -> list[Node]:
    return [node.call for file in files for name in names for node in file.nodes_with_text(name) if node.call]


def types_named(resolver: Resolver, name: str, beside: File) -> list[Declaration]:
    family = resolver.family_at(beside.path)
    paths = (path for path in resolver.paths_defining(name) if is_source(path) and resolver.family_at(path) == family)
    return [found for found in declarations_named(resolver, name, paths) if found.kind in TYPE_KINDS]


def types_of(resolver: Resolver, node: Node | None, frame: Frame | None = None) -> list[Declaration]:
    """The types of ours that an expression names, or holds an instance of."""
    if not node:
        return []
    tokens = (token for token in tokens_of(resolver, node, frame) if isinstance(token, Type | Built))
    found = [type_ for token in tokens if (type_ := token.declaration if isinstance(token, Type) else token.type)]
    if not found:
        values = (value.value if isinstance(value, Maybe) else value for value in resolver.infer(node))
        found = [value.type for value in upper_bounds(resolver, tuple(values)) if isinstance(value, Instance | Class)]
    return [type_ for type_ in dict.fromkeys(found) if not type_.file.is_library]


def type_around(resolver: Resolver, node: Node, frame: Frame | None = None) -> list[Declaration]:
    """The type of `this` at a node."""
    if frame and frame.receiver:
        return [frame.receiver]
    for holder in node.scope.enclosing():
        if found := [holder] if holder.kind in TYPE_KINDS else list(owners(resolver, holder)):
            return found
    return []


@memoized
def lineage_of(resolver: Resolver, type_: Declaration) -> list[Declaration]:
    """The declarations of a type and of its ancestors in the workspace, its own first."""
    inherited = (base.type for base in ancestors(resolver, type_) if isinstance(base, Instance))
    ours = (holder for holder in (type_, *inherited) if not holder.file.is_library)
    return list(dict.fromkeys(part for holder in ours for part in parts(resolver, holder) or (holder,)))


@memoized
def base_names(resolver: Resolver, type_: Declaration) -> frozenset[str]:
    """The last words of all its ancestors' names, a library's among them."""
    external = (base.path for base in ancestors(resolver, type_) if isinstance(base, ExternalInstance))
    written = (head_of(base) for holder in lineage_of(resolver, type_) for base in holder.bases)
    return frozenset([*written, *(path.rpartition(".")[2] for path in external)])


@memoized
def heirs_of(resolver: Resolver, member: Declaration) -> list[Declaration]:
    """The types that have a member, or the function that it is written in: its owners and their subtypes.

    A type stands for itself.
    """
    holders = [member] if member.kind in TYPE_KINDS else owners(resolver, member) or type_around(resolver, member.node)
    return [heir for owner in holders for heir in (owner, *subtypes_of(resolver, owner, is_wanted=is_source))]


def field_value(resolver: Resolver, type_: Declaration, name: str) -> Node | None:
    """What a type or its nearest ancestor sets a field to in its body."""
    fields = (field for holder in lineage_of(resolver, type_) for field in holder.members(name))
    return next((field.value for field in fields if field.kind in ("field", "variable") and field.value), None)


def frames_of(
    resolver: Resolver, type_: Declaration, name: str, arguments: Iterable[Node] = (), caller: Frame | None = None
) -> list[Frame]:
    """Those in which a type's own or inherited method runs."""
    return [enter(resolver, method, arguments, caller) for method in method_of(resolver, type_, name)]


def type_arguments(node: Node) -> tuple[Node, ...]:
    """Of a call or of a written type."""
    applied = node.children[0] if node.kind in ("call", "new") else node
    return applied.children[1:] if applied.kind == "generic" else ()
