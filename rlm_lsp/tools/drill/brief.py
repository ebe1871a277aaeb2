"""A brief drill: the logic alone, as numbered statements."""

from collections.abc import Iterator

from rlm_lsp.analysis.program import File, catalog_at_hand, program_of
from rlm_lsp.analysis.statements import MAX_STATEMENT_CHARS, Statement, indent_at, is_logging, statements_in
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.drill.find import Drill, Extract
from rlm_lsp.tools.drill.sharing import SMALLEST_SHARE, leading_part, share_of
from rlm_lsp.tools.drill.text import DrillText
from rlm_lsp.tools.phrasing import page_of_lines
from rlm_lsp.workspace.workspace import Workspace


def render_brief(workspace: Workspace, drill: Drill, budget: int, offset: int) -> DrillText:
    """What is not code stays as it is. `offset` counts the reply's lines."""
    with program_of(workspace, catalog_at_hand(workspace)) as program:
        parts = [(definition, _rows(program.file_of(definition.file), definition)) for definition in drill.definitions]
    wholes = [[definition.place, *(text for _, text in rows)] for definition, rows in parts]
    sizes = [sum(len(line) + 1 for line in whole) for whole in wholes]
    share = share_of(sizes, budget)
    if parts[1:] and share >= SMALLEST_SHARE and not offset:
        wholes = [
            whole if size <= share else leading_part(*part, share)[0]
            for part, whole, size in zip(parts, wholes, sizes, strict=True)
        ]
    return DrillText(page_of_lines([line for whole in wholes for line in whole], offset, budget), [])


def _rows(file: File | None, definition: Extract) -> list[tuple[int, str]]:
    statements = list(_numbered(file, definition.symbol)) if file else []
    return statements or list(enumerate(definition.text.split("\n"), definition.symbol.start_line))


def _numbered(file: File, symbol: Symbol) -> Iterator[tuple[int, str]]:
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
    for it in _with_entries_joined(file, statements):
        yield (
            it.line,
            f"{it.line}:{' ' * levels.index(indent_at(file, it.line))}{shorten(it.text, MAX_STATEMENT_CHARS)}",
        )


def _with_entries_joined(file: File, statements: list[Statement]) -> list[Statement]:
    """The entries of a list or a table share a line, since each would cost a number and an indent."""
    joined: list[Statement] = []
    for it in statements:
        last = joined[-1] if joined else None
        is_next_entry = last and last.text.endswith(",") and indent_at(file, last.line) == indent_at(file, it.line)
        if last and is_next_entry and not it.text.endswith("{") and len(last.text + it.text) < MAX_STATEMENT_CHARS:
            joined[-1] = Statement(f"{last.text} {it.text}", last.line, it.last_line)
        else:
            joined.append(it)
    return joined
