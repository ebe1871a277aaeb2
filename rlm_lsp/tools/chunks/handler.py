"""rlm/chunks and rlm/chunk."""

from typing import Any

from rlm_lsp.protocol import Advice, ChunkParams, ChunksParams
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.chunks.pages import chunk_of, chunks_of
from rlm_lsp.workspace.contents import MAX_PARSED_BYTES


def chunks(call: Call, params: ChunksParams) -> Reply:
    found = chunks_of(call.workspace, params.path)
    advice = [Advice(f"To read chunk 0 to {found.count - 1}", "rlm/chunk")] if found.count else []
    return Reply(found.render(), lambda: found, advice=advice)


def chunk(call: Call, params: ChunkParams) -> Reply:
    found = chunk_of(call.workspace, params.path, params.chunk, params.offset, call.budget())

    def data() -> dict[str, Any]:
        place = {"path": found.path, "startLine": found.start_line, "endLine": found.end_line}
        return place | {"chunk": params.chunk, "count": found.count, "nextOffset": found.page.next_offset}

    # Nobody would have read a huge log whole, and counting one would drown every other figure in the statistics.
    saved = {found.path: found.file_chars} if found.file_chars <= MAX_PARSED_BYTES else {}
    return Reply(found.page.text, data, saved)
