"""The rlm/context/* requests."""

from typing import Any

from rlm_lsp.contexts.actions import ContextView, context_chunk, describe_context, load_context, split_context
from rlm_lsp.contexts.sub_queries import Asker, ask_chunks, render_answers
from rlm_lsp.protocol import ChunkContextParams, InspectContextParams, LoadContextParams, RlmError, SubQueryParams
from rlm_lsp.tools.call import Call, Reply


def load(call: Call, params: LoadContextParams) -> Reply:
    return _reply(call, load_context(call.workspace, params.name, params.content, params.path))


def inspect(call: Call, params: InspectContextParams) -> Reply:
    if params.chunk is None:
        return _reply(call, describe_context(call.workspace, params.name))
    found, page = context_chunk(call.workspace, params.name, params.chunk, params.offset, call.budget())
    data = {"startLine": found.start_line, "endLine": found.end_line, "nextOffset": page.next_offset}
    return Reply(page.text, lambda: data)


def chunk(call: Call, params: ChunkContextParams) -> Reply:
    return _reply(call, split_context(call.workspace, params.name, params.strategy, params.size))


def query(call: Call, params: SubQueryParams) -> Reply:
    asker = Asker(call.workspace, call.conversation, call.cancelled, call.progress)
    answers = ask_chunks(asker, params.query, params.context_name, params.chunk_indices)
    text = render_answers(call.workspace, params.context_name, answers, call.budget())
    if all(each.error for each in answers):
        raise RlmError(text)
    return Reply(text, lambda: {"answers": answers})


def _reply(call: Call, view: ContextView) -> Reply:
    def data() -> dict[str, Any]:
        fields = ("name", "path", "chars", "lines", "strategy", "size", "chunks")
        return {name: getattr(view.context, name) for name in fields} | {"warning": view.warning}

    return Reply(view.render(call.budget()), data, notes=[view.warning])
