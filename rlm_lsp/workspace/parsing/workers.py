"""Restartable worker processes, so that no file can crash or hang the server."""

import contextlib
import pickle
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, cast

from rlm_lsp.base.processes import start_python
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.parsing.jobs import PARSE_SECONDS, PDF_SECONDS

Job = tuple[Any, ...]
"""A module-level function, then its arguments."""

_KILLED = (1,) if sys.platform == "win32" else (-signal.SIGKILL, -signal.SIGTERM)

TRIES = 2
TRIES_WHEN_KILLED = 6
"""A kill comes from outside, and is the file's fault only if it fills the memory every time."""


@dataclass(frozen=True)
class Failure:
    reason: str


class _Worker:
    def __init__(self, background: bool) -> None:
        options = ["--background"] if background else []
        self.process = start_python("-m", "rlm_lsp.workspace.parsing.worker_main", *options, detached=False)
        self._jobs, self._answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.has_started = False
        self._job_began = time.monotonic()

    def run(self, jobs: Sequence[Job]) -> Iterator[Any]:
        """The answers in order, which stop early if the process dies."""
        with contextlib.suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.has_started = self.has_started or bool(pickle.load(self._answers))
            pickle.dump(jobs, self._jobs)
            self._jobs.flush()
            for _ in jobs:
                self._job_began = time.monotonic()
                answer = pickle.load(self._answers)
                yield Failure(f"the parser failed with {answer}") if isinstance(answer, RuntimeError) else answer

    def ran_out_of_time(self, status: int) -> bool:
        """On Windows the time limit exits with 1, as a kill and an uncaught exception do."""
        if sys.platform == "win32":
            return self.has_started and status == 1 and time.monotonic() - self._job_began > PARSE_SECONDS - 1
        return self.has_started and status == -signal.SIGPROF

    def stop(self) -> int:
        self.process.kill()
        for pipe in (self._jobs, self._answers):
            with contextlib.suppress(OSError):
                pipe.close()
        return self.process.wait()


class WorkerPool:
    """Each caller gets a worker to itself, so a slow file holds up no other."""

    def __init__(self, keep: int, background: bool = False) -> None:
        self.keep, self._background = keep, background
        self._lent = 0
        """How many more are kept for as long as some work is being shared."""
        self._lock = threading.Lock()
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._closed = False

    def warm_up(self) -> None:
        self._release(self._acquire())

    def run(self, jobs: Sequence[Job]) -> list[Any]:
        """Each job's result, or a Failure for one that runs out of time or keeps killing its worker."""
        results: list[Any] = []
        deaths = Counter[int]()
        while len(results) < len(jobs):
            worker = self._acquire()
            results.extend(worker.run(jobs[len(results) :]))
            if len(results) == len(jobs):
                self._release(worker)
                break
            status = self._discard(worker)
            self._check_open()
            deaths[len(results)] += 1
            if worker.ran_out_of_time(status):
                results.append(Failure(f"over the limit of {PARSE_SECONDS} s for parsing ({PDF_SECONDS} s for a PDF)"))
            elif deaths[len(results)] < (TRIES_WHEN_KILLED if status in _KILLED else TRIES):
                continue
            elif worker.has_started:
                results.append(Failure("it crashes the parser"))
            else:
                raise RlmError(f"A parse worker could not start (exit status {status}). Reinstall rlm-lsp.")
        return results

    def share(self, portions: Sequence[Sequence[Job]], lanes: int) -> list[list[Any]]:
        """Runs each portion on whichever of `lanes` workers is free first."""
        if (lanes := min(lanes, len(portions))) <= 1:
            return list(map(self.run, portions))
        from concurrent.futures import ThreadPoolExecutor

        with self._keeping(lanes), ThreadPoolExecutor(lanes) as threads:
            return list(threads.map(self.run, portions))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            busy, idle = self._all - set(self._idle), self._idle
        for worker in busy:
            worker.process.kill()  # Its caller holds the pipes, and closes them.
            worker.process.wait()
        for worker in idle:
            worker.stop()

    @contextlib.contextmanager
    def _keeping(self, more: int) -> Iterator[None]:
        with self._lock:
            self._lent += more
        try:
            yield
        finally:
            with self._lock:
                self._lent -= more
                kept = self.keep + self._lent
                self._idle, spare = self._idle[:kept], [] if self._closed else self._idle[kept:]
            for worker in spare:
                self._discard(worker)

    def _check_open(self) -> None:
        if self._closed:
            raise RlmError("The workspace is closing.")

    def _acquire(self) -> _Worker:
        with self._lock:
            self._check_open()
            if self._idle:
                return self._idle.pop()
            worker = _Worker(self._background)
            self._all.add(worker)
            return worker

    def _release(self, worker: _Worker) -> None:
        with self._lock:
            if len(self._idle) < self.keep + self._lent and not self._closed:
                self._idle.append(worker)
                return
        self._discard(worker)

    def _discard(self, worker: _Worker) -> int:
        with self._lock:
            self._all.discard(worker)
        return worker.stop()
