"""rlm/cursor: the ids that an editor needs to ask about the name under its cursor."""

from rlm_lsp.analysis.cursor import meant_at
from rlm_lsp.analysis.program import Definition, program_of
from rlm_lsp.protocol import CursorParams, RlmError
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.phrasing import join_lines


def handle(call: Call, params: CursorParams) -> Reply:
    source = call.workspace.read(params.path)
    if params.line > len(source.lines) + 1:
        raise RlmError(f"{source.path} has no line {params.line}.")
    with program_of(call.workspace) as program:
        is_in_text = params.line <= len(source.lines)
        meant = meant_at(program, source, params.line, params.column).definitions if is_in_text else []
    ids = list(dict.fromkeys(definition.id for definition in meant))
    around = source.outline.enclosing(params.line)
    enclosing = Definition(source.path, around[-1]).id if around else None
    return Reply(join_lines(*ids) or "No definition is named there.", lambda: {"ids": ids, "enclosing": enclosing})
