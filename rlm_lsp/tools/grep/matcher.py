"""Matching a pattern against one text."""

import functools
import re
import time
from collections.abc import Callable, Iterator

import regex
from pydantic_core import SchemaError, SchemaValidator, core_schema

from rlm_lsp.base.text import split_lines
from rlm_lsp.tools.grep.pattern import Pattern

LINE_WIDTH = 160
FILE_SECONDS = 2

# Rust reads a possessive repeat as a repeat of a repeat, and its flag for ASCII is another.
_RUST_DIFFERS = re.compile(r"[*+?}]\+|\(\?[a-z-]*[au]")


class Matcher:
    """`regex` finds where a match is. Rust's engine, which is rg's, tells in linear time whether there is one."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self._regex = regex.compile(f"(?{'i' * pattern.ignores_case}-f:{pattern.expression})", regex.M | regex.V1)
        self._is_in = _rust_test(pattern)
        self._is_simple = pattern.is_simple

    def may_be_in(self, text: str | bytes) -> bool:
        return self._is_in is None or self._is_in(text)

    def lines_in(self, text: str) -> Iterator[int]:
        """Counted from 0."""
        if self._is_in and not self._is_simple:
            yield from (number for number, is_hit in enumerate(map(self._is_in, split_lines(text))) if is_hit)
            return
        deadline, search = time.monotonic() + FILE_SECONDS, self._regex.search
        number = at = 0
        while at < len(text) and (found := search(text, at, timeout=max(deadline - time.monotonic(), 0.001))):
            start = text.rfind("\n", 0, found.start()) + 1
            end = text.find("\n", found.start()) % (len(text) + 1)
            number += text.count("\n", at, start)
            if start < len(text) and (found.end() <= end or search(text[start:end], timeout=FILE_SECONDS)):
                yield number
            number, at = number + 1, end + 1

    def around_hit(self, line: str) -> str:
        line = line.strip()
        if len(line) <= LINE_WIDTH:
            return line
        try:
            found = self._regex.search(line, timeout=0.05)
        except TimeoutError:
            found = None
        start = 0
        if found and found.end() > LINE_WIDTH - 20:
            start = max(min(found.start() - LINE_WIDTH // 3, len(line) - LINE_WIDTH), 0)
        end = start + LINE_WIDTH
        return f"{'…' if start else ''}{line[start:end]}{'…' if end < len(line) else ''}"


matcher_of = functools.lru_cache(1)(Matcher)


def _rust_test(pattern: Pattern) -> Callable[[str | bytes], bool] | None:
    """pydantic carries that engine. None for what it lacks, such as a look-ahead."""
    if _RUST_DIFFERS.search(re.sub(r"\\.", "_", pattern.rust_expression)):
        return None
    flags = "(?mRi)" if pattern.ignores_case else "(?mR)"
    try:
        return SchemaValidator(core_schema.str_schema(pattern=flags + pattern.rust_expression)).isinstance_python
    except SchemaError:
        return None
