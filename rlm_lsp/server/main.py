"""The language server on stdio. It ends when its client closes the pipe or dies."""

import ctypes
import gc
import logging
import os
import sys
from pathlib import Path
from typing import BinaryIO, NoReturn, cast

from rlm_lsp.server import (
    cursor,
    documents,
    extensions,
    hierarchies,
    lifecycle,
    notices,
    progress,
    rename,
    stats_feed,
    symbols,
)
from rlm_lsp.server.core import Server
from rlm_lsp.server.framing import AnsweringProtocol

STANDARD_FEATURES = {
    "documentSymbol": symbols.set_up_document_symbols,
    "workspaceSymbol": symbols.set_up_workspace_symbols,
    "foldingRange": symbols.set_up_folding,
    "hover": cursor.set_up_hover,
    "definition": cursor.set_up_definition,
    "references": cursor.set_up_references,
    "implementation": cursor.set_up_implementation,
    "callHierarchy": hierarchies.set_up_calls,
    "typeHierarchy": hierarchies.set_up_types,
    "rename": rename.set_up,
}

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
# Facts are many small tuples with no cycles, which the collector would scan for nothing.
_ALLOCATIONS_PER_COLLECTION = 30_000
_BIG_BUFFER_BYTES = 256 * 1024


def serve(named_root: Path | None) -> NoReturn:
    # pygls logs a traceback for every refused request. Real faults reach the log through the server.
    logging.getLogger("pygls.protocol.json_rpc").disabled = True
    _keep_memory_compact()
    server = Server(named_root)
    for feature in (documents, extensions, progress, stats_feed):
        feature.set_up(server)
    lifecycle.set_up(server, STANDARD_FEATURES)
    notices.set_up(server, STANDARD_FEATURES)
    try:
        server.start_io(*_take_stdio())
    finally:
        for workspace in server.folders:
            workspace.close()
    # Threads that still wait on a request or on stdin would keep a normal exit waiting too.
    os._exit(cast(AnsweringProtocol, server.protocol).exit_status)


def _keep_memory_compact() -> None:
    """glibc would give each thread a heap of its own, and keep the big buffers that it frees."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _BIG_BUFFER_BYTES)


def _take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol to descriptors of its own, out of reach of a stray print or a child process."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams
