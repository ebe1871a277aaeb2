"""Searches the lines of a text in bounded memory, with a time limit on the pattern."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import regex

from rlm_lsp.protocol import RlmError

_SECONDS_PER_LINE = 2
_SECONDS_PER_RUN = 0.05
_RUN_CHARS = 2000
_MAX_SHOWN = 300
_LONGEST_HELD = 4_000_000
_OVERLAP = 10_000
"""A line too long to hold is searched in parts, which share this many characters."""
# What could match a line by itself, yet fail among its neighbours: anchors of the text, most groups that start
# with "(?", verbs, and possessive repeats.
_SEES_LINE_ENDS = re.compile(r"\\[AGZz]|\(\?(?![:=]|P<|i\))|\(\*|[*+?}]\+")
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
        self._in_many_lines: Any = None if _SEES_LINE_ENDS.search(pattern) else regex.compile(pattern, flags | regex.M)

    def matches(self, blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
        """The number and the text of each matching line. Of a long line, the part around the match."""
        last_found = 0
        for first_line, text in _runs_of_lines(blocks):
            if not self._may_match(text):
                continue
            for number, line in enumerate(text.split("\n"), first_line):
                if number != last_found and (match := self._search(line)):
                    last_found = number
                    yield number, _around(line, match.start())

    def _may_match(self, lines: str) -> bool:
        """One search of many lines costs far less than a search of each."""
        try:
            return not self._in_many_lines or bool(self._in_many_lines.search(lines, timeout=_SECONDS_PER_RUN))
        except TimeoutError:
            self._in_many_lines = None
            return True

    def _search(self, line: str) -> Any:
        try:
            return self._pattern.search(line, timeout=_SECONDS_PER_LINE)
        except TimeoutError:
            raise RlmError(
                f"The pattern took over {_SECONDS_PER_LINE} s on one line. Avoid nested repeats such as (a+)+."
            ) from None


def _runs_of_lines(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of lines without their last line end, each with the number of its first line."""
    number, unfinished = 1, ""
    for block in blocks:
        text, start = unfinished + block, 0
        while (end := max(text.find("\n", start + _RUN_CHARS), text.rfind("\n", start, start + _RUN_CHARS))) >= 0:
            yield number, text[start:end]
            number, start = number + text.count("\n", start, end) + 1, end + 1
        unfinished = text[start:]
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
