"""Searches the lines of a text in bounded memory, with a time limit on the pattern."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import regex

from rlm_lsp.protocol import RlmError

_SECONDS_PER_LINE = 2
_MAX_SHOWN = 300
_LONGEST_HELD = 4_000_000
_OVERLAP = 10_000
"""A line too long to hold is searched in parts, which share this many characters."""
_SHARED_FLAGS = ("IGNORECASE", "MULTILINE", "DOTALL", "VERBOSE", "ASCII")


class LineSearch:
    def __init__(self, pattern: str | re.Pattern[str]) -> None:
        flags = 0
        if isinstance(pattern, re.Pattern):
            flags = sum(getattr(regex, name) for name in _SHARED_FLAGS if pattern.flags & getattr(re, name))
            pattern = pattern.pattern
        try:
            self._pattern: Any = regex.compile(pattern, flags)
        except regex.error as error:
            raise RlmError(f"Bad pattern: {error}. For literal text, pass it through re.escape.") from None
        self._literal = pattern if not flags and regex.escape(pattern, literal_spaces=True) == pattern else ""

    def matches(self, blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
        """The number and the text of each matching line. Of a long line, the part around the match."""
        last_found = 0
        for first_line, text in _whole_lines(blocks):
            if self._literal not in text:
                continue
            for number, line in enumerate(text.split("\n"), first_line):
                if self._literal in line and number != last_found and (match := self._search(line)):
                    last_found = number
                    yield number, _around(line, match.start())

    def _search(self, line: str) -> Any:
        try:
            return self._pattern.search(line, timeout=_SECONDS_PER_LINE)
        except TimeoutError:
            raise RlmError(
                f"The pattern took over {_SECONDS_PER_LINE} s on one line. Avoid nested repeats such as (a+)+."
            ) from None


def _whole_lines(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of lines without their last line end, each with the number of its first line."""
    number, unfinished = 1, ""
    for block in blocks:
        lines, line_end, unfinished = (unfinished + block).rpartition("\n")
        if line_end:
            yield number, lines
            number += lines.count("\n") + 1
        if len(unfinished) > _LONGEST_HELD:
            yield number, unfinished
            unfinished = unfinished[-_OVERLAP:]
    if unfinished:
        yield number, unfinished


def _around(line: str, position: int) -> str:
    if len(line) <= _MAX_SHOWN:
        return line
    start = max(position - _MAX_SHOWN // 3, 0)
    end = start + _MAX_SHOWN
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
