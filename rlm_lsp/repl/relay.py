"""The server's half of the REPL's helpers: whatever needs the workspace's rules, its index, or the API key."""

from dataclasses import replace
from typing import Any

from rlm_lsp.base.limits import collecting
from rlm_lsp.contexts.sub_queries import Asker, ask_prompts
from rlm_lsp.protocol import REQUESTS, RlmError
from rlm_lsp.syntax.formats import is_extracted
from rlm_lsp.tools.advice import advice_text, distinct_notes
from rlm_lsp.tools.call import Call
from rlm_lsp.tools.chunks.long_text import is_binary_file
from rlm_lsp.tools.chunks.pages import open_text
from rlm_lsp.tools.dispatch.answer import run_handler
from rlm_lsp.tools.dispatch.arguments import parse_params
from rlm_lsp.tools.dispatch.wire import to_json
from rlm_lsp.tools.phrasing import join_lines, plural

# For each helper, its request and the lists in that request's data. Most return their items as one list.
_REQUESTS = {
    "outline": ("rlm/map", ["symbols"]),
    "drill": ("rlm/drill", ["symbols"]),
    "search": ("rlm/search", ["symbols"]),
    "refs": ("rlm/references", ["uses", "callers"]),
    "trace": ("rlm/trace", ["calls", "paths"]),
    "changes": ("rlm/changes", ["changed", "callers", "tests"]),
    "navigate": ("rlm/navigate", ["files", "symbols"]),
}
_RETURN_ALL_DATA = ("trace", "changes", "navigate")
_UNBOUNDED = ("refs", "trace", "changes")
_ROOM_FOR_USES = 1_000_000
# Leaves the user's code time to keep the answers that did arrive.
_SPARE_SECONDS = 2


class _RoomyCall(Call):
    """Data for a variable is not bound by the budget of a reply."""

    def size(self, default: int | None = None) -> int:
        return _ROOM_FOR_USES


def run_helper(call: Call, helper: str, arguments: dict[str, Any], seconds: float) -> object:
    try:
        return _run(call, helper, arguments, seconds)
    except RlmError as error:  # Only its message crosses to the child.
        advice = (advice_text(step, call.conversation.client) for step in error.advice)
        raise RlmError(join_lines(str(error), *advice)) from None


def _run(call: Call, helper: str, arguments: dict[str, Any], seconds: float) -> object:
    match helper:
        case "file":
            return _file(call, arguments["path"])
        case "files_under":
            scope = call.workspace.resolve_scope(arguments["path"])
            return call.workspace.files(scope) if (call.workspace.root / scope).is_dir() else None
        case "llm":
            asker = Asker(call.workspace, call.conversation, call.cancelled, call.progress)
            return to_json(ask_prompts(asker, arguments["prompts"], max(seconds - _SPARE_SECONDS, seconds / 2)))
        case _:
            return _request_data(call, helper, arguments)


def _file(call: Call, given: str) -> tuple[str, str | None]:
    """The checked path, and the text if it is a PDF or a notebook. The child reads any other file itself."""
    path = call.workspace.resolve_file(given)
    if is_extracted(call.workspace.language_of(path)):
        _, text = open_text(call.workspace, path)
        return path, text.read(range(text.chars))
    if is_binary_file(call.workspace.root / path):
        raise RlmError(f"{path} is a binary file. Read it with open(path, 'rb').")
    return path, None


def _request_data(call: Call, helper: str, arguments: dict[str, Any]) -> dict[str, Any]:
    method, lists = _REQUESTS[helper]
    call = _RoomyCall(call.workspace, call.conversation) if helper in _UNBOUNDED else replace(call, max_chars=None)
    params = parse_params(REQUESTS[method], arguments | {"useModel": False})
    with collecting(pass_up=False) as cuts:
        reply = run_handler(call, method, params)
        data = to_json(reply.data())
    items = [item for name in lists for item in data[name] if isinstance(item, dict)]
    paths = {item["path"] for item in [*items, data] if "path" in item}
    is_of_one_file = helper in ("outline", "drill") and bool(arguments["path"])
    note = join_lines(
        data.get("problem", ""),
        f"the best {len(items)} of {data['total']:,}" if data.get("total", 0) > len(items) else "",
        f"{plural(data['unreadFiles'], 'more file')} not read; give a path" if data.get("unreadFiles") else "",
        *distinct_notes([*reply.notes, *cuts, "" if is_of_one_file else call.workspace.quick_catalog().progress_note]),
    )
    return {"data": data if helper in _RETURN_ALL_DATA else items, "paths": sorted(paths), "note": note}
