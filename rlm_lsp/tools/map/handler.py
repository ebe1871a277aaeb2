"""rlm/map."""

import os
from typing import Any

from rlm_lsp.protocol import MapParams
from rlm_lsp.syntax.formats import DOCUMENT_LANGUAGES
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.enrichment import EnrichedFile, enrich
from rlm_lsp.tools.map.document_nodes import document_tree
from rlm_lsp.tools.map.skeleton import advice_on_refusal, map_notes, render_map


def handle(call: Call, params: MapParams) -> Reply:
    if os.path.isdir(call.workspace.root / (path := call.workspace.resolve(params.path))):
        # Imported here because a file's map is often a process's first request, and needs no resolver.
        from rlm_lsp.tools.map.folder import map_folder

        return map_folder(call, path, params.offset)
    # A command would end before the answer came, and drop a call that was paid for.
    file = enrich(call.workspace, call.workspace.read(params.path), ask_for_more=call.conversation.client != "cli")
    text = render_map(file, call.budget(), params.offset)
    is_mapped = bool(file.source.outline.symbols)
    saved = {file.source.path: len(file.source.text)} if is_mapped else {}
    notes, advice = map_notes(file.source), advice_on_refusal(file.source)
    return Reply(text, lambda: _map_data(file), saved, notes=notes, advice=advice)


def _map_data(file: EnrichedFile) -> dict[str, Any]:
    source = file.source
    symbols = [
        symbol_json(source.path, it) | {"depth": it.depth, "doc": it.doc, "summary": file.summaries.get(it, "")}
        for it in source.outline.symbols
    ]
    return {
        "path": source.path,
        "language": source.language,
        "lines": len(source.lines),
        "problem": source.refusal or source.outline.problem,
        "symbols": symbols,
    } | ({"document": document_tree(file)} if source.language in DOCUMENT_LANGUAGES else {})
