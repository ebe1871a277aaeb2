"""Prepares for a workspace's first question about code, while the server has no request."""

import logging
import threading
from collections.abc import Callable

from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.parsing.workers import WorkerPool
from rlm_lsp.workspace.workspace import Workspace

POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


class IdleWork:
    """It runs once, after indexing, with one worker of low priority. No request waits for it."""

    def __init__(self, workspace: Workspace, is_idle: Callable[[], bool]) -> None:
        self._workspace, self._is_idle = workspace, is_idle
        self._workers = WorkerPool(keep=1, background=True)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="idle work", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._workers.close()
        self._thread.join()

    def _run(self) -> None:
        try:
            if self._wait_for_turn():
                from rlm_lsp.analysis.ahead import lower_ahead  # The first outline must not wait for the resolver.

                lower_ahead(self._workspace, self._workers, self._wait_for_turn)
        except RlmError as error:
            log.debug("Lowering ahead stopped: %s", error)
        except Exception:
            log.exception("Lowering %s ahead failed", self._workspace.root)
        finally:
            self._workers.close()

    def _wait_for_turn(self) -> bool:
        """False once the workspace closes."""
        indexer = self._workspace.indexer
        while not (self._is_idle() and (state := indexer.last_state) and not state.pending):
            if self._closing.wait(POLL_SECONDS):
                break
        return not self._closing.is_set()
