"""rlm/drill."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

from rlm_lsp.protocol import DrillParams, RlmError
from rlm_lsp.syntax.formats import language_of
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.drill.brief import render_brief
from rlm_lsp.tools.drill.find import drill
from rlm_lsp.tools.drill.imports import with_imports
from rlm_lsp.tools.drill.text import render_drill
from rlm_lsp.workspace.workspace import Workspace


def handle(call: Call, params: DrillParams) -> Reply:
    if call.conversation.client == "cli" and params.path and _is_a_name(call.workspace, params.path):
        found = drill(call.workspace, "", [params.path, *params.symbol])
    else:
        found = drill(call.workspace, params.path, params.symbol or params.section)
    render = partial(render_brief, call.workspace) if params.brief else render_drill
    extracts = with_imports(call.workspace, found.definitions) if params.imports else found.definitions
    wanted = replace(found, definitions=[replace(extract, is_numbered=params.numbers) for extract in extracts])
    shown = render(wanted, call.budget(None, found.notes, found.advice), params.offset)
    sizes = {it.file.path: len(it.file.text) for it in found.definitions}
    served = sizes if len(sizes) == 1 else {excerpt.path: sizes[excerpt.path] for excerpt in shown.excerpts}

    def data() -> dict[str, Any]:
        return {"symbols": [symbol_json(it.file.path, it.symbol) | {"source": it.source} for it in found.definitions]}

    return Reply(shown.text, data, served, shown.excerpts, found.notes, found.advice)


def _is_a_name(workspace: Workspace, word: str) -> bool:
    """On the command line the file is optional, so the first of several words may be one more name."""
    if os.path.lexists(workspace.root / word):
        return False
    if "/" not in word and "\\" not in word and not ("." in word and language_of(word)):
        return True
    try:
        return bool(drill(workspace, "", word).definitions)
    except RlmError:
        return False
