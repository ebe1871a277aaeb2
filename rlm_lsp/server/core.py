"""The server object: what its handlers share, and how they leave the event loop."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from rlm_lsp import __version__
from rlm_lsp.protocol import REQUEST_FAILED, RlmError
from rlm_lsp.server.folders import Folders
from rlm_lsp.server.framing import AnsweringProtocol
from rlm_lsp.server.positions import Positions
from rlm_lsp.tools.advice import advice_json
from rlm_lsp.tools.dispatch.arguments import InvalidParamsError
from rlm_lsp.tools.dispatch.wording import error_text
from rlm_lsp.usage.record import Conversation
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

# Many, so that requests which wait for the index or the REPL never hold up those about one file.
REQUEST_THREADS = 64
IDLE_SECONDS = 1

T = TypeVar("T")

log = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self, named_root: Path | None) -> None:
        # pygls applies incremental edits to the wrong line in a file with a form feed.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("rlm-lsp", __version__, text_document_sync_kind=sync, protocol_cls=AnsweringProtocol)
        self.on_workspace_open: list[Callable[[Workspace], None]] = []
        self.folders = Folders(named_root, self._opened)
        self.conversation = Conversation(uuid.uuid4().hex, "editor")
        self.client_name = ""
        self.threads = ThreadPoolExecutor(REQUEST_THREADS)
        self._requests = 0
        self._last_reply = time.monotonic()

    def is_idle(self) -> bool:
        return not self._requests and time.monotonic() - self._last_reply >= IDLE_SECONDS

    async def off_loop(self, work: Callable[..., T], *arguments: Any) -> T:
        """Runs blocking work in a thread, and turns its failure into an LSP error."""
        self._requests += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self.threads, work, *arguments)
        except RlmError as error:
            code = JsonRpcInvalidParams.CODE if isinstance(error, InvalidParamsError) else REQUEST_FAILED
            data = {"advice": [*map(advice_json, error.advice)]} if error.advice else None
            raise JsonRpcException(error_text(error, self.conversation.client), code=code, data=data) from None
        finally:
            self._last_reply = time.monotonic()
            self._requests -= 1

    def positions(self, source: SourceFile) -> Positions:
        cr_ends_line = self.client_name != "Neovim"  # LSP ends a line at a lone CR, but Neovim doesn't.
        return Positions(source, self.workspace.position_encoding or "utf-16", cr_ends_line=cr_ends_line)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """The request's own reply carries the error, so the user needs no pop-up as well."""
        if getattr(error, "code", None) not in (REQUEST_FAILED, JsonRpcInvalidParams.CODE):
            log.error("%s: %s %s", source.__name__, error, getattr(error, "data", ""))

    def _opened(self, workspace: Workspace) -> None:
        for listener in self.on_workspace_open:
            listener(workspace)
