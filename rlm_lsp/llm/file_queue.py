"""Files that wait for background work. One that keeps changing, as under auto-save, waits longer each time."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

THREADS = 3
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 60.0
FORGET_AFTER = 120.0
CLOSING_SECONDS = 1.0

log = logging.getLogger(__name__)


class _Pace(NamedTuple):
    last_paid: float
    pause: float


class FileQueue:
    def __init__(self, work: Callable[[str], bool]) -> None:
        """`work` takes a path, and returns whether it called a model."""
        self._work = work
        self._changed = threading.Condition()
        self._due: dict[str, float] = {}
        self._running: set[str] = set()
        self._paces: dict[str, _Pace] = {}
        self._threads: list[threading.Thread] = []
        self._closed = False

    def __len__(self) -> int:
        with self._changed:
            return len(self._running | self._due.keys())

    def add(self, path: str) -> None:
        with self._changed:
            pace = self._paces.get(path)
            self._due.setdefault(path, pace.last_paid + pace.pause if pace else 0)
            if len(self._threads) < min(THREADS, len(self)) and not self._closed:
                self._threads.append(threading.Thread(target=self._serve, name="enrichment", daemon=True))
                self._threads[-1].start()
            self._changed.notify_all()

    def close(self, interrupt: Callable[[], None]) -> None:
        """`interrupt` makes the work in hand end."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        interrupt()
        for thread in self._threads:
            thread.join(CLOSING_SECONDS)

    def _serve(self) -> None:
        while (path := self._take()) is not None:
            try:
                paid = self._work(path)
            except Exception:
                log.exception("Enriching %s failed", path)
                paid = True
            self._finish(path, paid)

    def _take(self) -> str | None:
        with self._changed:
            while not self._closed:
                path = min((it for it in self._due if it not in self._running), key=self._due.__getitem__, default=None)
                if path is None:
                    self._changed.wait()
                elif (wait := self._due[path] - time.monotonic()) > 0:
                    self._changed.wait(wait)
                else:
                    del self._due[path]
                    self._running.add(path)
                    return path
            return None

    def _finish(self, path: str, paid: bool) -> None:
        with self._changed:
            self._running.remove(path)
            if paid:
                now = time.monotonic()
                self._paces = {it: pace for it, pace in self._paces.items() if now - pace.last_paid < FORGET_AFTER}
                pause = min(2 * self._paces[path].pause, LONGEST_PAUSE) if path in self._paces else FIRST_PAUSE
                self._paces[path] = _Pace(now, pause)
                if path in self._due:
                    self._due[path] = now + pause
            self._changed.notify_all()
