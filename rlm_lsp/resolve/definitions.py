"""Between declarations, which the resolver knows, and definitions, which outlines and users know."""

from collections.abc import Iterable

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, MEMBER_HOLDERS
from rlm_lsp.resolve.interface import Definition, Resolver
from rlm_lsp.syntax.outline import Kind, Symbol

MAX_SIGNATURE_CHARS = 200


def declarations_of(resolver: Resolver, definition: Definition) -> list[Declaration]:
    file = resolver.file(definition.path)
    return file.declarations_of(definition.symbol) if file else []


def declarations_named(resolver: Resolver, name: str, paths: Iterable[str]) -> list[Declaration]:
    """Those in some files that the outlines list under a bare name."""
    wanted = set(paths)
    named = [definition for definition in resolver.definitions_named(name) if definition.path in wanted]
    resolver.files(definition.path for definition in named)
    return [declaration for definition in named for declaration in declarations_of(resolver, definition)]


def definition_of(declaration: Declaration) -> Definition | None:
    """None for a local or a stub. One is made up for a member or a global that outlines leave out."""
    file, word = declaration.file, declaration.node.word
    if "whole_file" in declaration.flags and declaration.symbol:
        return Definition(file.path, declaration.symbol)
    if file.is_library or not word or declaration.kind in ("parameter", "type_parameter"):
        return None
    if symbol := declaration.symbol:
        return Definition(file.path, symbol)
    parent = declaration.parent
    holder = parent.symbol if parent and parent.kind in MEMBER_HOLDERS | {"namespace"} else None
    if declaration.scope.parent and not holder:
        return None
    is_function = declaration.kind in FUNCTION_KINDS
    kind: Kind = ("method" if is_function else "field") if holder else ("function" if is_function else "variable")
    return Definition(file.path, symbol_for(declaration, kind, holder))


def symbol_for(declaration: Declaration, kind: Kind = "variable", holder: Symbol | None = None) -> Symbol:
    """An entry that covers only its name."""
    file, name = declaration.file, declaration.name
    start, end = declaration.node.word or (declaration.node.start, declaration.node.start)
    line, column = file.lines.position(start)
    place = (line, column, line, column + end - start, line, column, column + end - start)
    qualified, depth = (f"{holder.qualified}.{name}", holder.depth + 1) if holder else (name, 0)
    return Symbol(name, qualified, kind, depth, *place, file.line_text(line).strip()[:MAX_SIGNATURE_CHARS], "")


def definition_around(node: Node) -> Definition | None:
    """The definition that a node is, or else the one that holds it. It is None at the top level of a file."""
    if node.file.is_library:
        return None
    symbol = (node.declaration and node.declaration.symbol) or node.file.symbol_around((node.word or (node.start,))[0])
    return Definition(node.file.path, symbol) if symbol else None
