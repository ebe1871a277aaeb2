"""rlm/search."""

from typing import Any

from rlm_lsp.protocol import Advice, SearchParams
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.enrichment import stored_summary
from rlm_lsp.tools.search import find as search


def handle(call: Call, params: SearchParams) -> Reply:
    limit = call.budget(search.DEFAULT_CHARS) // search.CHARS_PER_HIT
    result = search.search(call.workspace, params.query, params.path, limit, brief=params.max_chars is None)
    summaries = (stored_summary(call.workspace, hit.path, hit.symbol) for hit in result.hits)

    def data() -> dict[str, Any]:
        symbols = [symbol_json(hit.path, hit.symbol) | {"match": hit.match} for hit in result.hits]
        return {"symbols": symbols, "total": result.total}

    text = search.render_search(result, summaries, call.budget(search.DEFAULT_CHARS, result.notes))
    advice = [] if result.hits else [Advice("For text", "rlm/grep"), Advice("For a question", "rlm/navigate")]
    return Reply(text, data, notes=result.notes, advice=advice)
