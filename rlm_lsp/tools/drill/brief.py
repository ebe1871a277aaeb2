"""A brief drill: the logic alone, as numbered statements."""

from collections.abc import Iterator

from rlm_lsp.analysis.program import File, catalog_at_hand, program_of
from rlm_lsp.analysis.statements import MAX_STATEMENT_CHARS, indent_at, is_logging, statements_in
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.drill.find import Drill
from rlm_lsp.tools.drill.text import DrillText
from rlm_lsp.tools.phrasing import page_of_lines
from rlm_lsp.workspace.workspace import Workspace


def render_brief(workspace: Workspace, drill: Drill, budget: int, offset: int) -> DrillText:
    """What is not code stays as it is. `offset` counts the reply's lines."""
    lines = []
    with program_of(workspace, catalog_at_hand(workspace)) as program:
        for definition in drill.definitions:
            file = program.file_of(definition.file)
            statements = list(_numbered(file, definition.symbol)) if file else []
            lines += [definition.place, *(statements or definition.source.split("\n"))]
    return DrillText(page_of_lines(lines, offset, budget), [])


def _numbered(file: File, symbol: Symbol) -> Iterator[str]:
    """With one space for each level, which stands in for the closing brackets."""
    statements = list(statements_in(file, symbol.start_line, symbol.end_line))
    indents = [-1, *(indent_at(file, it.line) for it in statements), -1]
    # Logging stays only where its block would otherwise seem empty.
    statements = [
        it
        for at, it in enumerate(statements, 1)
        if not is_logging(it.text) or indents[at - 1] < indents[at] > indents[at + 1]
    ]
    levels = sorted({indent_at(file, it.line) for it in statements})
    for it in statements:
        yield f"{it.line}:{' ' * levels.index(indent_at(file, it.line))}{shorten(it.text, MAX_STATEMENT_CHARS)}"
