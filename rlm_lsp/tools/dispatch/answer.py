"""Answers an rlm/* request, for both the server and the command line."""

import dataclasses
import pkgutil
from collections.abc import Sequence
from typing import Any

from rlm_lsp.base.limits import collecting, replay
from rlm_lsp.protocol import REQUESTS, Advice, Params, RlmError
from rlm_lsp.tools.advice import advice_json, distinct_notes, ending
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.arguments import with_plain_path
from rlm_lsp.tools.dispatch.near_paths import near_paths, with_whole_paths
from rlm_lsp.tools.dispatch.wire import to_json
from rlm_lsp.tools.dispatch.wording import error_text
from rlm_lsp.tools.phrasing import cap, join_lines
from rlm_lsp.usage.record import Usage
from rlm_lsp.workspace.access.paths import MissingFileError
from rlm_lsp.workspace.index.index_file import IndexReplacedError


def answer(call: Call, method: str, params: Params, note: str = "") -> dict[str, Any]:
    """The result of a request, counted in the statistics. `note` follows its text. Raises RlmError."""
    ignored = f"Ignored (no such parameter): {', '.join(params.ignored_arguments)}" if params.ignored_arguments else ""
    with collecting() as cuts:
        replay(filter(None, [note, ignored]))
        call = dataclasses.replace(call, max_chars=params.max_chars, notes=cuts)
        try:
            reply = run_handler(call, method, params)
        except RlmError as error:
            _complete(call, error)
            raise
        data = {} if params.text_only else to_json(reply.data())
    notes = distinct_notes([*reply.notes, *cuts])
    text = _within_size(call, reply.text, notes, reply.advice)
    if REQUESTS[method].counted and not call.cancelled.is_set():
        tool = method.removeprefix("rlm/").replace("/", "_")
        call.workspace.service(Usage).record_call(call.conversation, tool, len(text), reply.files, reply.excerpts)
    return {"text": text} | (
        {} if params.text_only else data | {"notes": notes, "advice": [*map(advice_json, reply.advice)]}
    )


def run_handler(call: Call, method: str, params: Params) -> Reply:
    handler = pkgutil.resolve_name(REQUESTS[method].handler)
    params = with_whole_paths(call.workspace, with_plain_path(call.workspace.root, params))
    if REQUESTS[method].scoped:
        call = dataclasses.replace(call, workspace=call.workspace.covering(getattr(params, "path", "")))
    try:
        reply: Reply = handler(call, params)
    except IndexReplacedError:
        reply = handler(call, params)
    return reply


def _within_size(call: Call, text: str, notes: Sequence[str], advice: Sequence[Advice]) -> str:
    """Notes may take half of the size from the text, and advice only what is left."""
    said, size, client = {line.strip() for line in text.split("\n")}, call.size(), call.conversation.client
    notes, spare = [note for note in notes if note not in said], size - len(text)
    after = ending(notes, advice, client, spare) if spare > size // 2 else ending(notes, advice, client, size // 2)
    if len(after) >= spare:
        after = ending(notes, (), client, size // 2)
    return join_lines(cap(text, size - len(after) - bool(after)), after)


def _complete(call: Call, error: RlmError) -> None:
    """Adds the near paths and the notes to an error, and keeps its advice only if that fits."""
    message = str(error)
    if isinstance(error, MissingFileError) and (near := near_paths(call.workspace, error.path)):
        message, error.advice = f"{message} Near: {', '.join(near)}", ()
    error.args = (_within_size(call, message, distinct_notes(call.notes), ()),)
    if len(error_text(error, call.conversation.client)) > call.size():
        error.advice = ()
