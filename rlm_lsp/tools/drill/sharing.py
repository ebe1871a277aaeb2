"""Several definitions in too little room: the small ones stay whole, and the big ones share the rest."""

from collections.abc import Sequence

from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import CALLABLE_KINDS, Symbol
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.phrasing import lines_that_fit, span

SMALLEST_SHARE = 700
"""Less than this of a definition is not worth showing."""
FOOTER_CHARS = 200


def share_of(sizes: Sequence[int], room: int) -> int:
    """Returns the most that each may take, so that all of them together fit."""
    for left, size in zip(range(len(sizes), 0, -1), sorted(sizes), strict=True):
        if size * left > room:
            return room // left
        room -= size
    return max(sizes)


def leading_part(definition: Extract, rows: Sequence[tuple[int, str]], room: int) -> tuple[list[str], int]:
    """Returns the header and the rows that fit, and the last line shown. Each row comes with its line.

    A class ends between two of its members if that loses little, and a footer names those that are left.
    """
    texts = [text for _, text in rows]
    count = len(lines_that_fit(texts, room - len(definition.place) - FOOTER_CHARS - 2))
    stop, members = rows[min(count, len(rows) - 1)][0], members_of(definition)
    torn = next((member.start_line for member in members if member.start_line < stop <= member.end_line), stop)
    stop = torn if sum(line < torn for line, _ in rows) > count * 2 // 3 else stop
    names = ", ".join(dict.fromkeys(member.name for member in members if member.end_line >= stop))
    footer = f"Not shown: {span(stop, definition.symbol.end_line)}" + (f", with {names}" if names else "")
    return [definition.place, *(text for line, text in rows if line < stop), shorten(footer, FOOTER_CHARS)], stop - 1


def members_of(definition: Extract) -> list[Symbol]:
    symbol, outline = definition.symbol, definition.file.outline
    if not symbol.name or symbol.kind in CALLABLE_KINDS:
        return []
    return [member for member in outline.inside(outline.symbols.index(symbol)) if member.depth == symbol.depth + 1]
