"""LSP's prepareRename and rename. The editor applies the edits, and is told of the lines that were left."""

from itertools import groupby

from lsprotocol import types

from rlm_lsp.analysis.program import program_of
from rlm_lsp.analysis.rename.plan import DOUBTFUL, Plan, RefusalError
from rlm_lsp.analysis.rename.planning import plan_rename
from rlm_lsp.analysis.rename.subject import subject_at
from rlm_lsp.server.core import Server
from rlm_lsp.server.cursor import catalog_for, cursor_of
from rlm_lsp.server.documents import read_document
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.workspace.workspace import Workspace


def set_up(server: Server) -> None:
    def prepare(params: types.PrepareRenameParams) -> types.Range | None:
        if not (cursor := cursor_of(server, params)):
            return None
        workspace, source, line, column = cursor
        with program_of(workspace, catalog_for(workspace)) as program:
            found = subject_at(program, source, line, column)
        return server.positions(source).on_line(line, found.column, found.end_column)

    def plan(params: types.RenameParams) -> tuple[types.WorkspaceEdit, str] | None:
        if not (cursor := cursor_of(server, params)):
            return None
        workspace, source, line, column = cursor
        with program_of(workspace, catalog_for(workspace)) as program:
            subject = subject_at(program, source, line, column).subject
            planned = plan_rename(workspace, program, subject, params.new_name)
        return _workspace_edit(server, workspace, planned, {source.path: params.text_document.uri}), _warning(planned)

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        return await server.off_loop(prepare, params)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        edit, warning = await server.off_loop(plan, params) or (None, "")
        if warning:
            server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, warning))
        return edit


def _workspace_edit(server: Server, workspace: Workspace, plan: Plan, uris: dict[str, str]) -> types.WorkspaceEdit:
    changes = {}
    for path, edits in groupby(plan.edits, lambda edit: edit.path):
        uri = uris.get(path) or (workspace.root / path).as_uri()
        if not (opened := read_document(server, uri)):
            raise RefusalError("unwritable", f"{path} can't be opened.")
        positions = server.positions(opened[1])
        changes[uri] = [
            types.TextEdit(positions.on_line(edit.line, edit.column, edit.end_column), edit.new_text) for edit in edits
        ]
    return types.WorkspaceEdit(changes)


def _warning(plan: Plan) -> str:
    places = [f"{left.path}:{left.line}" for left in plan.left if left.reason in DOUBTFUL]
    sentences = [f"{plural(len(places), 'line')} may still mean {plan.old_name}: {some_of(places)}."] if places else []
    sentences += (f"Rename {move.path} to {move.to} too." for move in plan.moves if move.is_required)
    return " ".join(sentences)
