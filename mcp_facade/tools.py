"""The table from MCP tool to LSP request. Every character here is paid for in each conversation."""

from dataclasses import dataclass
from typing import Any

INSTRUCTIONS = (
    "Find code without reading whole files. For a question, bug or task, call rlm_navigate first. "
    "If you know a name, rlm_drill it (path optional); for an unfamiliar file, rlm_map then rlm_drill; "
    "for callers, rlm_refs. Drilled text is verbatim and current: edit from it, or Read just that range. "
    "For a literal string, plain grep is cheaper. For huge logs or data: rlm_load_context, rlm_chunk_context, "
    "then delegate the chunks and synthesise."
)

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}
NAMES = {"anyOf": [TEXT, {"type": "array", "items": TEXT}]}
EVENTS = [
    *("chunking_start", "chunking_complete", "chunk_dispatch", "chunk_complete"),
    *("synthesis_start", "synthesis_complete", "answer_found", "queries_suggested"),
]


@dataclass(frozen=True)
class Tool:
    method: str
    description: str
    parameters: dict[str, dict[str, Any]]
    """By name, which ends in ? if it is optional."""
    read_only: bool = True
    always_load: bool = False

    @property
    def schema(self) -> dict[str, Any]:
        required = [name for name in self.parameters if not name.endswith("?")]
        properties = {name.rstrip("?"): schema for name, schema in self.parameters.items()}
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})


TOOLS = {
    "rlm_navigate": Tool(
        "rlm/navigate",
        "Start here. Give a question or a whole issue, tracebacks and all; get the ranked files and symbols, "
        "with the source of the best. path limits the search.",
        {"query": TEXT, "path?": TEXT, "session_id?": TEXT},
        always_load=True,
    ),
    "rlm_map": Tool(
        "rlm/map",
        "Outline a file: each symbol's signature, line range and doc line.",
        {"path": TEXT, "offset?": NUMBER},
        always_load=True,
    ),
    "rlm_drill": Tool(
        "rlm/drill",
        "Exact source of a symbol: name, Class.method, a line (L120), a range (L10-40) or a list of these. "
        "Without path it is found anywhere.",
        {"path?": TEXT, "symbol": NAMES, "offset?": NUMBER},
        always_load=True,
    ),
    "rlm_search": Tool(
        "rlm/search",
        "Find symbols and doc sections by name or part of one.",
        {"query": TEXT, "path?": TEXT},
        always_load=True,
    ),
    "rlm_refs": Tool(
        "rlm/references",
        "Uses of a symbol, grouped by caller. Matched by name; no comments or strings. path limits where to look.",
        {"symbol": TEXT, "path?": TEXT, "max_chars?": NUMBER},
        always_load=True,
    ),
    "rlm_tree": Tool(
        "rlm/tree",
        "Folders with file counts; files with size and language.",
        {"path?": TEXT, "max_depth?": NUMBER, "offset?": NUMBER},
    ),
    "rlm_doc_map": Tool(
        "rlm/map", "Section tree of a Markdown, RST, text or PDF file.", {"path": TEXT, "offset?": NUMBER}
    ),
    "rlm_doc_drill": Tool(
        "rlm/drill",
        "One section with its subsections, by title or 'Parent > Child'.",
        {"path": TEXT, "section": TEXT, "offset?": NUMBER},
    ),
    "rlm_assess": Tool(
        "rlm/assess",
        "Have you read enough for the query? Names relevant symbols not yet seen.",
        {"query": TEXT, "context_summary": TEXT},
    ),
    "rlm_chunks": Tool("rlm/chunks", "How a text file of any size splits into chunks.", {"path": TEXT}),
    "rlm_chunk": Tool("rlm/chunk", "One chunk of a file, from 0.", {"path": TEXT, "chunk": NUMBER, "offset?": NUMBER}),
    "rlm_repl_init": Tool("rlm/repl/init", "Start or resume the Python REPL.", {}, read_only=False),
    "rlm_repl_exec": Tool(
        "rlm/repl/exec",
        "Run Python with lasting variables; timeout in seconds. Helpers: peek(path,start,end), "
        "grep(pattern,path), chunk_indices, write_chunks, add_buffer(key,text), outline, drill, search, refs, "
        "navigate, context(name), llm_query, llm_query_batch.",
        {"code": TEXT, "timeout?": {"type": "number"}},
        read_only=False,
    ),
    "rlm_repl_status": Tool("rlm/repl/status", "REPL variables, buffers and what is stale.", {}),
    "rlm_repl_reset": Tool("rlm/repl/reset", "Clear the REPL's state.", {}, read_only=False),
    "rlm_repl_export": Tool("rlm/repl/export", "The REPL's buffers.", {"offset?": NUMBER}),
    "rlm_load_context": Tool(
        "rlm/context/load",
        "Keep large text outside the conversation under a name. Prefer path to content.",
        {"name": TEXT, "content?": TEXT, "path?": TEXT},
        read_only=False,
    ),
    "rlm_inspect_context": Tool(
        "rlm/context/inspect",
        "A context's size and preview, or one chunk.",
        {"name": TEXT, "chunk?": NUMBER, "offset?": NUMBER},
    ),
    "rlm_chunk_context": Tool(
        "rlm/context/chunk",
        "Split a context into chunks.",
        {"name": TEXT, "strategy?": {**TEXT, "enum": ["lines", "chars", "paragraphs", "symbols"]}, "size?": NUMBER},
        read_only=False,
    ),
    "rlm_sub_query_batch": Tool(
        "rlm/context/query",
        "Ask Haiku one question of each chunk of a context. Needs an API key and costs money.",
        {"query": TEXT, "context_name": TEXT, "chunk_indices?": {"type": "array", "items": NUMBER}},
        read_only=False,
    ),
    "rlm_progress": Tool(
        "rlm/progress",
        "Report a step of a delegated analysis. details: file, agent, query, summary, chunk, total_chunks, count.",
        {"event": {**TEXT, "enum": EVENTS}, "details?": {"type": "object"}},
    ),
    "get_status": Tool("rlm/status", "Index progress, skipped files, model availability and token figures.", {}),
}
