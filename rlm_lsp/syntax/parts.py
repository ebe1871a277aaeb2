"""Turns the byte ranges that a format's reader finds into nested symbols."""

from collections.abc import Iterable

from rlm_lsp.base.lines import LineTable, Span
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import Kind, Symbol

MAX_NAME = 200
MAX_SIGNATURE = 120
MAX_DOC = 200
MAX_DEPTH = 16
_MAX_COMMENT_LINES = 20
_MINIFIED_LINE = 1000


class Parts:
    """One file's symbols, added in any order."""

    def __init__(self, text: str) -> None:
        self.source = text.encode(errors="replace")
        self._lines = LineTable(self.source)
        self._symbols: list[Symbol] = []

    def __len__(self) -> int:
        return len(self._symbols)

    @property
    def is_minified(self) -> bool:
        return len(self.source) > _MINIFIED_LINE * len(self._lines.starts)

    def line(self, offset: int) -> int:
        return max(min(self._lines.line_of(offset), len(self._lines.starts) - 1), 1)

    def text(self, start: int, end: int) -> str:
        """On one line, and no more than a name or a signature can use."""
        return " ".join(self.source[start : min(end, start + 8 * MAX_NAME)].decode(errors="ignore").split())

    def trimmed(self, start: int, end: int) -> Span:
        """Without the white space at its end."""
        while end > start and self.source[end - 1] in b" \t\r\n":
            end -= 1
        return start, end

    def add(
        self,
        kind: Kind,
        name: str,
        span: Span,
        name_span: Span,
        *,
        signature: str = "",
        prefix: str = "",
        doc: str = "",
        comment_marks: tuple[bytes, ...] = (),
    ) -> str:
        """Returns the qualified name, which is `prefix` and the name.

        The lines just above that start with one of `comment_marks` are its doc.
        """
        name = shorten(" ".join(name.split()), MAX_NAME) or '""'
        start, end = self.trimmed(*span)
        name_start = min(name_span[0], end)
        if comment_marks:
            doc = self._comment_above(start, comment_marks)
        start_line, name_line, end_line = self.line(start), self.line(name_start), self.line(max(end - 1, start))
        starts = self._lines.starts
        name_line_end = self.source.find(b"\n", name_start, end)
        name_end = min(name_span[1], end if name_line_end < 0 else name_line_end)
        self._symbols.append(
            Symbol(
                name=name,
                qualified=prefix + name,
                kind=kind,
                depth=0,
                start_line=start_line,
                start_column=start - starts[start_line - 1],
                end_line=end_line,
                end_column=end - starts[end_line - 1],
                name_line=name_line,
                name_column=name_start - starts[name_line - 1],
                name_end_column=name_end - starts[name_line - 1],
                signature=shorten(" ".join(signature.split()), max(MAX_SIGNATURE, len(name))) or name,
                doc=shorten(" ".join(doc.split()), MAX_DOC),
            )
        )
        return prefix + name

    def symbols(self, embedded: Iterable[Symbol] = ()) -> tuple[Symbol, ...]:
        """In source order and nested by their ranges, together with those of the code that the file embeds."""
        nested: list[Symbol] = []
        holders: list[Symbol] = []
        for symbol in sorted([*self._symbols, *map(self._as_written, embedded)], key=_outer_first):
            while holders and not _holds(holders[-1], symbol):
                holders.pop()
            nested.append(symbol._replace(depth=len(holders)))
            holders.append(symbol)
        return tuple(nested)

    def _as_written(self, symbol: Symbol) -> Symbol:
        """In embedded code, a 0 stands for a template's tag or a notebook's magic."""
        if not symbol.signature.endswith("= 0"):
            return symbol
        start = self._lines.starts[symbol.name_line - 1] + symbol.name_end_column
        value = self.text(start, self._lines.starts[symbol.name_line]).partition("=")[2].strip().partition(";")[0]
        return symbol._replace(signature=shorten(symbol.signature[:-1] + value, MAX_SIGNATURE))

    def _comment_above(self, start: int, marks: tuple[bytes, ...]) -> str:
        starts, line = self._lines.starts, self.line(start)
        indent = self.source[starts[line - 1] : start]
        if indent and not indent.isspace():
            return ""
        comments: list[bytes] = []
        for above in range(line - 1, max(line - 1 - _MAX_COMMENT_LINES, 0), -1):
            if not self.source.startswith(tuple(indent + mark for mark in marks), starts[above - 1]):
                break
            comment = self.source[starts[above - 1] + len(indent) : starts[above]]
            comments.insert(0, comment.lstrip(b"".join(marks)).strip(b"-=#* \t\n"))
        return b" ".join(comments).decode(errors="replace")


def _outer_first(symbol: Symbol) -> tuple[int, int, int, int]:
    return symbol.start_line, symbol.start_column, -symbol.end_line, -symbol.end_column


def _holds(outer: Symbol, inner: Symbol) -> bool:
    """Names that are declared together share one range, and neither holds the other."""
    is_declared_with = _outer_first(outer) == _outer_first(inner) and outer.kind not in ("key", "component", "section")
    return (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column) and not is_declared_with
