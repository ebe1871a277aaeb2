"""rlm/search and rlm/references."""

from typing import Any

from rlm_lsp.features import references_text, search
from rlm_lsp.features.enrichment import stored_summary
from rlm_lsp.features.references import References, find_references
from rlm_lsp.protocol import ReferencesParams, SearchParams
from rlm_lsp.requests.call import Call, Reply
from rlm_lsp.requests.wire import symbol_json


def search_names(call: Call, params: SearchParams) -> Reply:
    budget = call.budget(search.DEFAULT_CHARS)
    limit = budget // search.CHARS_PER_HIT
    result = search.search(call.workspace, params.query, params.path, limit, brief=params.max_chars is None)
    summaries = (stored_summary(call.workspace, hit.path, hit.symbol) for hit in result.hits)

    def data() -> dict[str, Any]:
        symbols = [symbol_json(hit.path, hit.symbol) | {"match": hit.match} for hit in result.hits]
        return {"symbols": symbols, "total": result.total}

    return Reply(search.render_search(result, summaries, budget), data)


def references(call: Call, params: ReferencesParams) -> Reply:
    budget = call.budget(references_text.DEFAULT_CHARS)
    found = find_references(call.workspace, params.symbol, params.path, budget // references_text.CHARS_PER_USE)
    return Reply(references_text.render_references(found, budget), lambda: _references_data(found))


def _references_data(found: References) -> dict[str, Any]:
    uses = [
        {
            "path": file.file.path,
            "line": use.occurrence.line,
            "role": use.occurrence.role,
            "enclosing": use.enclosing.qualified if use.enclosing else None,
            "code": file.file.lines[use.occurrence.line - 1].strip()[: references_text.CODE_WIDTHS[0] * 2],
        }
        for file in found.files
        for use in file.uses
    ]
    definitions = [symbol_json(path, symbol) for path, symbol in found.definitions]
    return {"definitions": definitions, "uses": uses, "unreadFiles": found.unread_files}
