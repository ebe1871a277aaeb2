"""rlm/rename."""

import contextlib
from pathlib import Path
from typing import Any

from rlm_lsp.analysis.program import Definition, Program, program_of
from rlm_lsp.analysis.rename.plan import DOUBTFUL, Plan, RefusalError
from rlm_lsp.analysis.rename.planning import plan_rename, require_whole_index
from rlm_lsp.analysis.rename.subject import Subject, local_subject, subject_at, subject_of
from rlm_lsp.base.limits import collecting
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RenameParams, RlmError
from rlm_lsp.syntax.outline import CALLABLE_KINDS
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.definitions import definitions_named, near_definitions
from rlm_lsp.tools.dispatch.wire import to_json
from rlm_lsp.tools.rename.patch import write_patch
from rlm_lsp.tools.rename.text import render_plan
from rlm_lsp.tools.selectors import dotted, parse_selector
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.workspace.workspace import Workspace

DEFAULT_CHARS = 5000


def handle(call: Call, params: RenameParams) -> Reply:
    workspace, ceiling = call.workspace, call.workspace.settings.max_response
    with program_of(workspace) as program:
        plan = plan_rename(workspace, program, _subject(workspace, program, params), params.to)
    unsaved = sorted({edit.path for edit in plan.edits}.intersection(workspace.unsaved_files))
    patch = None if unsaved else write_patch(workspace, plan.edits)
    # An editor that sends its cursor applies the edits itself, and misses no patch.
    is_missed = unsaved and params.symbol
    notes = [f"There is no patch, because {some_of(unsaved)} must be saved first."] if is_missed else []
    asked = {"symbol": params.symbol, "to": params.to, "max_chars": ceiling}
    longer = [Advice("For more", "rlm/rename", asked)] if params.symbol and call.size(DEFAULT_CHARS) < ceiling else []
    text, is_whole = render_plan(plan, patch, call.budget(DEFAULT_CHARS, notes, longer))
    return Reply(text, lambda: _data(workspace, plan, patch), notes=notes, advice=[] if is_whole else longer)


def _subject(workspace: Workspace, program: Program, params: RenameParams) -> Subject:
    if params.path and params.line:
        return subject_at(program, workspace.read(params.path), params.line, params.column).subject
    if not (given := params.symbol.strip()):
        raise RefusalError("no symbol", "Give a symbol such as Class.method or function.parameter.")
    require_whole_index(program)
    given = f"{params.path}::{given}" if params.path and "::" not in given else given
    head, _, last = given.rpartition(".")
    functions = []
    with contextlib.suppress(RlmError):  # The whole name gets the error, if it is no local's.
        functions = _named_exactly(workspace, program, head) if head and last.lstrip("$").isidentifier() else []
    functions = [function for function in functions if function.symbol.kind in CALLABLE_KINDS]
    if functions and (local := local_subject(program, functions, last)):
        return local
    if not (definitions := _named_exactly(workspace, program, given)):
        raise RefusalError(
            "no symbol", f"The project defines no {shorten(given, 80)!r}.{near_definitions(program, given)}"
        )
    return subject_of(program, definitions)


def _named_exactly(workspace: Workspace, program: Program, given: str) -> list[Definition]:
    """A likely guess will do for reading, but not for an edit."""
    name = dotted(parse_selector(given, workspace.read).name).rpartition(".")[2]
    with collecting(pass_up=False):
        found = definitions_named(workspace, program, given)
    return [match for match in found if not name or match.symbol.name.lstrip("@#$") == name.lstrip("@#$")]


def _data(workspace: Workspace, plan: Plan, patch: Path | None) -> dict[str, Any]:
    lines = {path: workspace.read(path).lines for path in {edit.path for edit in plan.edits}}
    return {
        "symbol": plan.symbol,
        "oldName": plan.old_name,
        "newName": plan.new_name,
        "patch": str(patch) if patch else None,
        "edits": [to_json(edit) | {"lineText": lines[edit.path][edit.line - 1]} for edit in plan.edits],
        "left": [to_json(left) | {"isDoubtful": left.reason in DOUBTFUL} for left in plan.left],
        "related": plan.related,
        "moves": to_json(plan.moves),
    }
