"""Finds constants by their full names, such as `Shop.Cart`, in whichever files declare them.

All files share one space of constants, whether they are required or autoloaded.
"""

from rlm_lsp.base.inflection import underscored
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.hierarchy import lineage
from rlm_lsp.resolve.interface import Definition, Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import Instance
from rlm_lsp.syntax.categories import is_source

_CONSTANT_KINDS = ("class", "module", "constant")


def full_name(constant: Declaration) -> str:
    return symbol.qualified if (symbol := constant.symbol) else constant.name


@memoized
def _by_full_name(resolver: Resolver, name: str) -> dict[str, list[Definition]]:
    """The file that the autoloader would read comes first, and tests come last."""
    found: dict[str, list[Definition]] = {}
    named = resolver.definitions_named(name)
    file_name = f"/{underscored(name)}.rb"
    for definition in sorted(named, key=lambda one: (not is_source(one.path), not f"/{one.path}".endswith(file_name))):
        if definition.symbol.kind in _CONSTANT_KINDS and resolver.family_at(definition.path) == "ruby":
            found.setdefault(definition.symbol.qualified, []).append(definition)
    return found


def _definitions(resolver: Resolver, path: str) -> list[Definition]:
    return _by_full_name(resolver, path.rpartition(".")[2]).get(path, [])


def constant_named(resolver: Resolver, path: str) -> Declaration | None:
    """Of a class's several bodies, always the same one."""
    return next((found for one in _definitions(resolver, path) for found in declarations_of(resolver, one)), None)


@memoized
def bodies_named(resolver: Resolver, path: str) -> list[Declaration]:
    """The bodies of a class. Those that only wrap other classes add nothing to it, and are not lowered."""
    named = _definitions(resolver, path)
    wanted = [*named[:1], *(other for other in named[1:] if not _only_wraps(resolver, other))]
    resolver.files(definition.path for definition in wanted)
    return [found for one in wanted for found in declarations_of(resolver, one) if found.kind == "class"]


def _only_wraps(resolver: Resolver, definition: Definition) -> bool:
    outline, symbol = resolver.outline(definition.path), definition.symbol
    own_lines = set(range(symbol.start_line + 1, symbol.end_line))
    if symbol.start_line == symbol.end_line or "<" in symbol.signature:
        return False
    for inner in outline.inside(outline.symbols.index(symbol)):
        if inner.depth == symbol.depth + 1 and inner.kind in _CONSTANT_KINDS:
            own_lines -= set(range(inner.start_line, inner.end_line + 1))
    lines = resolver.text(definition.path).split("\n")
    return all(lines[line - 1].strip()[:1] in ("", "#") for line in own_lines if line <= len(lines))


def constant_in(resolver: Resolver, holder: Declaration, name: str) -> Declaration | None:
    """One that a class or an ancestor of it declares."""
    if found := _own_constant(resolver, holder, name):
        return found
    if not resolver.paths_defining(name):
        return None
    ancestors = (base.type for base in lineage(resolver, Instance(holder))[1:] if isinstance(base, Instance))
    return next(filter(None, (_own_constant(resolver, ancestor, name) for ancestor in ancestors)), None)


def _own_constant(resolver: Resolver, holder: Declaration, name: str) -> Declaration | None:
    found = None if holder.file.is_library else constant_named(resolver, f"{full_name(holder)}.{name}")
    return found or next((member for member in holder.members(name) if member.kind in ("class", "field")), None)


def constant_at(resolver: Resolver, node: Node) -> Declaration | None:
    """It is looked for in the classes around it, then in the ancestors of the innermost, and then at the top."""
    nesting = [holder for holder in node.scope.enclosing() if holder.kind == "class"]
    parent = node.parent.declaration if node.parent else None
    for holder in nesting:
        found = _own_constant(resolver, holder, node.text)
        # In `class Cart < Cart`, the base is one from further out.
        if found and not (parent and node in parent.bases and full_name(found) == full_name(parent)):
            return found
    path = node
    while path.parent and path.parent.kind == "member":
        path = path.parent
    if nesting and path not in nesting[0].bases and (found := constant_in(resolver, nesting[0], node.text)):
        return found
    return constant_named(resolver, node.text)
