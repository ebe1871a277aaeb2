"""The one place where our lines (from 1) and byte columns become LSP positions, and back."""

from lsprotocol import types

from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.workspace.source_file import SourceFile

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, source: SourceFile, encoding: str) -> None:
        self._lines = source.lines
        self._ends_with_newline = source.text.endswith("\n")
        self._codec, self._unit = _CODECS[encoding]

    def to_lsp(self, line: int, column: int) -> types.Position:
        text = self._text(line)
        if not text.isascii():
            column = len(text.encode()[:column].decode(errors="ignore").encode(self._codec)) // self._unit
        return types.Position(line - 1, column)

    def from_lsp(self, position: types.Position) -> tuple[int, int]:
        before = self._text(position.line + 1).encode(self._codec)[: position.character * self._unit]
        return position.line + 1, len(before.decode(self._codec, errors="ignore").encode())

    def on_line(self, line: int, column: int, end_column: int) -> types.Range:
        return types.Range(self.to_lsp(line, column), self.to_lsp(line, end_column))

    def name_of(self, symbol: Symbol) -> types.Range:
        return self.on_line(symbol.name_line, symbol.name_column, symbol.name_end_column)

    def whole(self, symbol: Symbol) -> types.Range:
        start = self.to_lsp(symbol.start_line, symbol.start_column)
        # An end is exclusive, so a range that closes with an empty line runs to the start of the next.
        if not symbol.end_column and (symbol.end_line < len(self._lines) or self._ends_with_newline):
            return types.Range(start, types.Position(symbol.end_line, 0))
        return types.Range(start, self.to_lsp(symbol.end_line, symbol.end_column))

    def _text(self, line: int) -> str:
        return self._lines[line - 1] if line <= len(self._lines) else ""
