"""A progress bar on stderr, drawn only on a terminal."""

import sys

WIDTH = 30


class ProgressBar:
    def __init__(self, label: str) -> None:
        self._label = label
        self._drawn = 0

    def show(self, done: int, total: int) -> None:
        """The bar is wiped when `done` reaches `total`."""
        if not sys.stderr.isatty():
            return
        filled = WIDTH * done // max(total, 1)
        line = f"{self._label} [{'#' * filled:<{WIDTH}}] {done:,}/{total:,}" if done < total else ""
        print(f"\r{line:<{self._drawn}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = len(line)
