"""Shares the lowering of some files among the parse workers."""

import logging
import os
from collections.abc import Sequence

from rlm_lsp.languages.job import lowering_job
from rlm_lsp.workspace.parsing.workers import Failure, WorkerPool
from rlm_lsp.workspace.source_file import SourceFile

BYTES_WORTH_A_WORKER = 200_000
MAX_WORKERS = 4
PORTION_BYTES = 30_000
"""A worker takes about this much at a time, so that all finish together."""

log = logging.getLogger(__name__)


class Lowerer:
    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._bytes = 0

    def lower(self, sources: Sequence[SourceFile]) -> list[bytes]:
        """Empty for a file that the parser fails on, so that it is not tried again."""
        size = sum(len(source.text) for source in sources)
        self._bytes += size
        # A worker that the pool keeps pays for its start over many calls.
        kept = min(1 + self._bytes // BYTES_WORTH_A_WORKER, self._workers.keep)
        lanes = min(max(size // BYTES_WORTH_A_WORKER, kept), os.cpu_count() or 1, MAX_WORKERS)
        portions = _portions(sources, min(PORTION_BYTES, size // lanes))
        jobs = [[(lowering_job, sources[at].language, sources[at].text) for at in portion] for portion in portions]
        packed = [b""] * len(sources)
        for portion, results in zip(portions, self._workers.share(jobs, lanes), strict=True):
            for at, result in zip(portion, results, strict=True):
                if isinstance(result, Failure):
                    log.warning("%s was not lowered: %s", sources[at].path, result.reason)
                else:
                    packed[at] = result
        return packed


def _portions(sources: Sequence[SourceFile], enough_bytes: int) -> list[list[int]]:
    """The positions of the sources, largest first."""
    portions: list[list[int]] = []
    size = enough_bytes
    for at in sorted(range(len(sources)), key=lambda at: -len(sources[at].text)):
        if size >= enough_bytes:
            portions.append([])
            size = 0
        portions[-1].append(at)
        size += len(sources[at].text)
    return portions
