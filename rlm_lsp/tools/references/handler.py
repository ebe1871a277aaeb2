"""rlm/references."""

from typing import Any

from rlm_lsp.analysis.program import program_of
from rlm_lsp.analysis.uses import MAX_USES
from rlm_lsp.base.limits import Limit
from rlm_lsp.protocol import Advice, ReferencesParams
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.references.find import References, find_references
from rlm_lsp.tools.references.importers import importers_reply, module_named
from rlm_lsp.tools.references.text import (
    CHARS_PER_USE,
    DEFAULT_CHARS,
    references_notes,
    render_references,
    uses_not_shown,
)
from rlm_lsp.tools.use_lines import use_json

USES_IN_DATA = Limit(MAX_USES, "The data holds the first {most:,} of {count:,} uses.")


def handle(call: Call, params: ReferencesParams) -> Reply:
    workspace, ceiling = call.workspace, call.workspace.settings.max_response
    enough = call.budget(DEFAULT_CHARS) // CHARS_PER_USE if params.text_only else MAX_USES
    with program_of(workspace) as program:
        if module := module_named(workspace, program, params.symbol):
            return importers_reply(call, program, module, params)
        found = find_references(workspace, program, params.symbol, params.path, params.depth or 1, enough)
    notes, asked = references_notes(found), {"symbol": params.symbol, "path": params.path, "depth": params.depth}
    advice = (
        [Advice("For the docs", "rlm/grep", {"pattern": found.name, "path": params.path})] if found.documents else []
    )
    longer = (
        [Advice("For more", "rlm/references", asked | {"max_chars": ceiling})]
        if call.size(DEFAULT_CHARS) < ceiling
        else []
    )
    budget = call.budget(DEFAULT_CHARS, notes, [*advice, *longer])
    text, not_shown = render_references(found, budget, params.max_chars is not None)
    # An editor lists the data, which holds the uses that the text has no room for.
    unlisted = uses_not_shown(found, 0) if call.conversation.client == "editor" else not_shown
    return Reply(text, lambda: _data(found), notes=[*unlisted, *notes], advice=advice + (longer if not_shown else []))


def _data(found: References) -> dict[str, Any]:
    handlers = [handler for named in found.wired for handler in named.handlers]
    callers = [use_json(it.use) | {"depth": it.level + 1} for it in found.callers if it.level]
    flow = [place.use for place in found.setting.places] if found.setting else []
    direct = {(use.path, use.line) for use in found.uses.found}
    return {
        "definitions": [symbol_json(*it) for it in (*found.definitions, *handlers)],
        "uses": [use_json(it) for it in USES_IN_DATA.take(found.uses.found)],
        "implementations": [symbol_json(*it) for it in found.implementations],
        "callers": callers,
        "valueFlow": [use_json(use) for use in flow if (use.path, use.line) not in direct],
        "ruledOut": found.uses.ruled_out,
        "unreadFiles": len(found.uses.unread),
    }
