"""Between the definitions that users see, and the regions of code that frames run."""

from rlm_lsp.analysis.program import Definition, File, Program
from rlm_lsp.base.text import shorten
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.definitions import definition_of
from rlm_lsp.syntax.outline import CALLABLE_KINDS, Symbol

TOP_LEVEL = "(top level)"
KEY_CHARS = 60


def definition_of_region(region: Node) -> Definition:
    """A handler with no name of its own is called after its registration, such as `on("sealed")`."""
    return region.file.derived(_definition_of_region, region)


def _definition_of_region(file: File, region: Node) -> Definition:
    declared = region.declaration
    if declared and (own := definition_of(declared)):
        return own
    around = file.symbol_around(region.end - 1)
    handler = next(filter(_is_registered, (region, *region.ancestors())), None)
    if around and around.kind not in CALLABLE_KINDS and (entry := _entry_holding(region)):
        return Definition(file.path, _made_up(entry.children[-1].arguments[-1], entry.text, around))
    if around and not (handler and file.whole_span(around)[0] < (handler.parent or handler).start):
        return Definition(file.path, around)
    statement = handler or next((node for node in (region, *region.ancestors()) if _is_lambda(node)), None)
    return Definition(file.path, _made_up(statement or region, _title(statement) if statement else TOP_LEVEL, around))


def _entry_holding(region: Node) -> Node | None:
    """`seal` in `router({seal: procedure.mutation(() => …)})`."""
    for node in filter(_is_lambda, (region, *region.ancestors())):
        call = node.parent
        entry = call.parent if call and call.kind == "call" and node in call.arguments[-1:] else None
        if entry and entry.kind == "labeled" and entry.text:
            return entry
    return None


def _is_lambda(node: Node) -> bool:
    return (
        node.kind == "define" and not node.text and node.declaration is not None and node.declaration.kind == "function"
    )


def _is_registered(node: Node) -> bool:
    call = node.parent
    if not (_is_lambda(node) and call and call.kind == "call" and call.arguments[:1] != (node,)):
        return False
    return call.arguments[0].kind == "string" if call.arguments else False


def _title(handler: Node) -> str:
    call = handler.parent
    if not call or call.kind not in ("call", "new"):
        return TOP_LEVEL
    key = call.arguments[0].source if call.arguments and call.arguments[0] is not handler else "…"
    return f"{call.callee.text}({shorten(' '.join(key.split()), KEY_CHARS)})"


def _made_up(node: Node, name: str, around: Symbol | None) -> Symbol:
    lines = node.file.lines
    (line, column), end = lines.position(node.start), lines.position(max(node.end - 1, node.start))
    place = (line, column, end[0], end[1] + 1, line, column, column)
    qualified, depth = (f"{around.qualified}.{name}", around.depth + 1) if around else (name, 0)
    return Symbol(name, qualified, "function", depth, *place, name, "", is_test=bool(around and around.is_test))


def definition_running(node: Node) -> Definition:
    """The function, the handler or the value that a word is part of."""
    for holder in (node, *node.ancestors()):
        declared = holder.declaration if holder.kind == "define" else None
        if declared and (declared.kind in FUNCTION_KINDS or declared.symbol):
            return definition_of_region(holder)
    return definition_of_region(node.file.root)


def handler_at(program: Program, path: str, line: int) -> Definition | None:
    """The registered lambda that a line opens or is in, if no named function is nearer."""
    file = program.file(path)
    if not file or any(symbol.name_line == line for symbol in file.outline.symbols):
        return None
    words = file.words_in(file.lines.span(line))
    opened = [given for word in words if word.call for given in word.call.arguments if _is_lambda(given)]
    opened = [handler for handler in opened if handler.line == line]
    found = definition_of_region(opened[0]) if opened else definition_running(words[0]) if words else None
    if not found or found.symbol in file.outline.symbols:
        return None
    return None if found.symbol.name == TOP_LEVEL and file.outline.enclosing(line) else found


def regions_of(program: Program, definition: Definition) -> list[Node]:
    """A prototype stands for its body. Where overloads are not told apart, all that share the name count."""
    if not (file := program.file(definition.path)):
        return []
    language, found = program.language(file), list[Node]()
    is_made_up = definition.symbol.name_column == definition.symbol.name_end_column
    for declared in () if is_made_up else file.declarations_of(definition.symbol):
        is_alone = language.has_overloads(declared) and "abstract" not in declared.flags
        same = [declared] if is_alone or declared.owner else declared.scope.named(declared.name) or [declared]
        same = [declared] if language.has_overloads(declared) and declared.parent else same
        bodies = [it for it in (*same, *language.twins_of(declared)) if "abstract" not in it.flags]
        found += map(_code_of, bodies or [declared])
    return list(dict.fromkeys(found)) or _nodes_within(file, definition.symbol)


def _code_of(declared: Declaration) -> Node:
    """In `Crate.seal = function () {…}` the declaration is only the left side."""
    value = declared.value
    return value if declared.node.kind == "member" and value and value.kind in ("define", "call") else declared.node


def _nodes_within(file: File, symbol: Symbol) -> list[Node]:
    start, end = file.whole_span(symbol)
    if symbol.kind == "component" or (symbol.name == TOP_LEVEL and file.lines.line_of(start) == 1):
        return [file.root]
    found = []
    for word in file.words_in((start, end)):
        within = [node for node in (word, *word.ancestors()) if start <= node.start and node.end <= end]
        found += within[-1:]
    return list(dict.fromkeys(found))
