"""rlm/tree, rlm/map and rlm/drill."""

from typing import Any

from rlm_lsp.features.document_nodes import document_tree
from rlm_lsp.features.drill import drill
from rlm_lsp.features.drill_text import render_drill
from rlm_lsp.features.enrichment import EnrichedFile, enrich
from rlm_lsp.features.skeleton import render_map
from rlm_lsp.features.tree import DEFAULT_CHARS, DEFAULT_DEPTH, build_tree, render_tree
from rlm_lsp.protocol import DrillParams, MapParams, TreeParams
from rlm_lsp.requests.call import Call, Reply
from rlm_lsp.requests.wire import symbol_json
from rlm_lsp.syntax.languages import DOCUMENT_LANGUAGES


def tree(call: Call, params: TreeParams) -> Reply:
    depth = DEFAULT_DEPTH if params.max_depth is None else params.max_depth
    found = build_tree(call.workspace, params.path, depth, call.budget(DEFAULT_CHARS))
    # The top level is always whole, so it alone may go past the default.
    return Reply(render_tree(found, call.budget(), params.offset), lambda: found)


def map_file(call: Call, params: MapParams) -> Reply:
    # A command would end before the answer came, and drop a call that was paid for.
    file = enrich(call.workspace, call.workspace.read(params.path), ask_for_more=call.conversation.client != "cli")
    text = render_map(file, call.budget(), params.offset)
    is_mapped = bool(file.source.outline.symbols)
    return Reply(text, lambda: _map_data(file), {file.source.path: len(file.source.text)} if is_mapped else {})


def drill_symbols(call: Call, params: DrillParams) -> Reply:
    found = drill(call.workspace, params.path, params.symbol or params.section)
    shown = render_drill(found, call.budget(), params.offset)
    sizes = {it.file.path: len(it.file.text) for it in found.definitions}
    served = sizes if len(sizes) == 1 else {excerpt.path: sizes[excerpt.path] for excerpt in shown.excerpts}

    def data() -> dict[str, Any]:
        return {"symbols": [symbol_json(it.file.path, it.symbol) | {"source": it.source} for it in found.definitions]}

    return Reply(shown.text, data, served, shown.excerpts)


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
