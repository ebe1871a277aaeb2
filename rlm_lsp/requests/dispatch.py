"""The table of rlm/* requests behind both the server and the command line."""

import dataclasses
import pkgutil
from typing import Any

from rlm_lsp.features.near_paths import near_paths
from rlm_lsp.features.phrasing import cap
from rlm_lsp.features.usage import Usage
from rlm_lsp.protocol import Params, RlmError
from rlm_lsp.requests.call import Call, Reply
from rlm_lsp.requests.wire import to_json
from rlm_lsp.workspace.index_file import IndexReplacedError
from rlm_lsp.workspace.paths import MissingFileError

# Named rather than imported, so that a process loads only the features it is asked for.
HANDLERS = {
    "rlm/status": "reports:status",
    "rlm/stats": "reports:stats",
    "rlm/progress": "reports:progress",
    "rlm/tree": "outlines:tree",
    "rlm/map": "outlines:map_file",
    "rlm/drill": "outlines:drill_symbols",
    "rlm/search": "names:search_names",
    "rlm/references": "names:references",
    "rlm/navigate": "navigation:navigate",
    "rlm/assess": "navigation:assess",
    "rlm/chunks": "chunks:chunks",
    "rlm/chunk": "chunks:chunk",
    "rlm/repl/init": "repl:init",
    "rlm/repl/exec": "repl:execute",
    "rlm/repl/status": "repl:status",
    "rlm/repl/reset": "repl:reset",
    "rlm/repl/export": "repl:export",
    "rlm/context/load": "contexts:load",
    "rlm/context/inspect": "contexts:inspect",
    "rlm/context/chunk": "contexts:chunk",
    "rlm/context/query": "contexts:query",
}
_UNCOUNTED = {"rlm/status", "rlm/stats"}


def answer(call: Call, method: str, params: Params) -> dict[str, Any]:
    """The result of a request, counted in the statistics. Raises RlmError."""
    call = dataclasses.replace(call, max_chars=params.max_chars)
    try:
        reply = run_handler(call, method, params)
    except RlmError as error:
        near = near_paths(call.workspace, error.path) if isinstance(error, MissingFileError) else []
        error.args = (cap(f"{error} Near: {', '.join(near)}" if near else str(error), call.budget()),)
        raise
    text = cap(reply.text, call.budget())
    if method not in _UNCOUNTED and not call.cancelled.is_set():
        tool = method.removeprefix("rlm/").replace("/", "_")
        call.workspace.service(Usage).record_call(call.conversation, tool, len(text), reply.files, reply.excerpts)
    return {"text": text} | ({} if params.text_only else to_json(reply.data()))


def run_handler(call: Call, method: str, params: Params) -> Reply:
    handler = pkgutil.resolve_name(f"rlm_lsp.requests.{HANDLERS[method]}")
    try:
        reply: Reply = handler(call, params)
    except IndexReplacedError:
        reply = handler(call, params)
    return reply
