"""The comments and attributes around definitions, which decide their ranges and docs."""

import re
from bisect import bisect_left

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.captures import Captures
from rlm_lsp.syntax.code.masks.blanking import text_end

_SPACE = re.compile(rb"\s*")
_TO_TRAILING_COMMENT = re.compile(rb"[,; \t]*")
_BLOCK_COMMENT_ENDS = (b"*/", b"]]", b"-}", b'"""', b"=end")


class Trivia:
    def __init__(self, source: bytes, found: Captures) -> None:
        self._source = source
        comments = sorted((start, text_end(self._source, end)) for start, end in found.comments)
        self._all = sorted([*comments, *found.attributes])
        self._starts = [*(start for start, _ in self._all), len(source) + 1]
        self._comment_ends = dict(comments)
        self._comment_starts = {end: start for start, end in comments if start < end}
        self.comment_blocks = self._blocks(comments)
        """The comments that have their lines to themselves, with consecutive line comments joined."""
        self._block_starts = {start for start, _ in self.comment_blocks}
        self._attributes = found.attributes
        self._ordered_attributes = sorted(found.attributes)
        # Each aside by the offset of what follows it. A block takes the place of its last comment.
        asides = (*comments, *self.comment_blocks, *found.attributes)
        self._before = {_skip(_SPACE, source, aside[1]): aside for aside in asides}

    def lead(self, start: int) -> tuple[int, Span | None]:
        """Where a definition starts once its attributes are counted, and the comment directly above it."""
        if start not in self._before:
            return start, None
        position, comment, adjacent = start, None, True
        while (aside := self._before.get(position)) and aside[0] < position:
            adjacent = adjacent and self._source.count(b"\n", aside[1], position) < 2
            if aside in self._attributes:
                start = aside[0]
            elif adjacent and not comment and aside[0] in self._block_starts:
                comment = aside
            position = aside[0]
        return start, comment

    def attributes_in(self, start: int, end: int) -> list[Span]:
        ordered = self._ordered_attributes
        return ordered[bisect_left(ordered, (start,)) : bisect_left(ordered, (end,))] if ordered else ordered

    def trailing_comment(self, end: int) -> Span | None:
        start = _skip(_TO_TRAILING_COMMENT, self._source, end)
        return (start, self._comment_ends[start]) if start in self._comment_ends else None

    def code_end(self, end: int) -> int:
        """The end of a node, less the comments and line ends that some grammars count into it."""
        end = text_end(self._source, end)
        while end in self._comment_starts:
            end = text_end(self._source, self._comment_starts[end])
        return end

    def code(self, start: int, end: int) -> str:
        """The text of a span without its comments and attributes."""
        index = bisect_left(self._starts, start)
        if self._starts[index] >= end:
            return self._source[start:end].decode(errors="replace")
        parts = []
        while self._starts[index] < end:
            aside_start, aside_end = self._all[index]
            parts.append(self._source[start:aside_start])
            start = max(start, aside_end)
            index += 1
        parts.append(self._source[start:end])
        return b"\n".join(parts).decode(errors="replace")

    def _blocks(self, comments: list[Span]) -> list[Span]:
        source = self._source
        blocks: list[Span] = []
        for start, end in comments:
            previous = text_end(self._source, start)
            line_ends = source.count(b"\n", previous, start)
            if previous and not line_ends:
                continue
            continues = blocks and blocks[-1][1] == previous and line_ends == 1
            if continues and not any(source.endswith(_BLOCK_COMMENT_ENDS, 0, at) for at in (previous, end)):
                blocks[-1] = (blocks[-1][0], end)
            else:
                blocks.append((start, end))
        return blocks


def _skip(pattern: re.Pattern[bytes], source: bytes, position: int) -> int:
    match = pattern.match(source, position)
    return match.end() if match else position
