"""A drill's reply: source verbatim under a one-line header. What is too big becomes a list, an outline or pages."""

from collections import defaultdict
from dataclasses import dataclass

from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.outline import CALLABLE_KINDS, Outline, Symbol
from rlm_lsp.tools.drill.find import Drill, Extract
from rlm_lsp.tools.drill.sharing import SMALLEST_SHARE, leading_part, members_of, share_of
from rlm_lsp.tools.map.skeleton import render_skeleton
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, page_of_lines, plural, span
from rlm_lsp.usage.record import Excerpt

MAX_SHOWN_AMONG_LISTED = 10
"""With more definitions than this over budget, a list to choose from is worth more than the first few."""
SUBSECTIONS_CHARS = 400


@dataclass(frozen=True)
class DrillText:
    text: str
    excerpts: list[Excerpt]


def render_drill(drill: Drill, budget: int, offset: int = 0) -> DrillText:
    first, *others = drill.definitions
    return _render_several(drill.definitions, budget, offset) if others else _render_one(first, budget, offset)


def _block(*copies: Extract) -> str:
    """Definitions with the very same text share it, under a header for each."""
    return join_lines(*(copy.place for copy in copies), copies[0].text.rstrip())


def _excerpt(definition: Extract, first_line: int = 0, last_line: int = 0) -> Excerpt:
    file, symbol = definition.file, definition.symbol
    return Excerpt(file.path, file.digest, first_line or symbol.start_line, last_line or symbol.end_line)


def _render_several(definitions: list[Extract], room: int, offset: int) -> DrillText:
    copies = defaultdict(list)
    for definition in definitions:
        copies[definition.text].append(definition)
    blocks = lines_that_fit((_block(*group) + "\n" for group in copies.values()), room + 2)
    if len(blocks) == len(copies):
        return DrillText("\n".join(blocks).rstrip("\n"), list(map(_excerpt, definitions)))
    are_namesakes = len({definition.symbol.name for definition in definitions}) == 1
    share = share_of([len(_block(definition)) + 2 for definition in definitions], room)
    if share >= SMALLEST_SHARE and not offset and not (are_namesakes and definitions[0].symbol.name):
        parts = [_render_part(definition, share - 2) for definition in definitions]
        return DrillText("\n\n".join(part.text for part in parts), [it for part in parts for it in part.excerpts])
    advice = "Over the budget; drill one by its path and first line (L120):"
    spare = room - len(advice) - sum(len(definition.place) + 1 for definition in definitions)
    shown: list[Extract] = []
    listed: list[Extract] = []
    for definition in definitions:
        size = spare + 1 if are_namesakes and len(definitions) > MAX_SHOWN_AMONG_LISTED else len(definition.text) + 2
        # A lesser namesake must not stand in for a better one that did not fit.
        if size <= spare and not (are_namesakes and listed):
            spare -= size
            shown.append(definition)
        else:
            listed.append(definition)
    text = "".join(_block(definition) + "\n\n" for definition in shown) + advice
    listing = page_of_lines([definition.place for definition in listed], offset, room - len(text))
    return DrillText(join_lines(text, listing), list(map(_excerpt, shown)))


def _render_part(definition: Extract, room: int) -> DrillText:
    """A class of which less than half would fit gives its outline."""
    size, symbol = len(_block(definition)), definition.symbol
    if size <= room or (size > 2 * room and symbol.kind != "section" and members_of(definition)):
        return _render_one(definition, room, 0)
    lines, last = leading_part(definition, list(enumerate(definition.text.split("\n"), symbol.start_line)), room)
    return DrillText("\n".join(lines), [_excerpt(definition, last_line=last)] if last >= symbol.start_line else [])


def _render_one(definition: Extract, room: int, offset: int) -> DrillText:
    block = _block(definition)
    if len(block) <= room and not offset:
        return DrillText(block, [_excerpt(definition)])
    symbol, outline = definition.symbol, definition.file.outline
    members = outline.inside(outline.symbols.index(symbol)) if symbol.name else ()
    if members and symbol.kind not in CALLABLE_KINDS and symbol.kind != "section":
        advice = f"too big, so here is its outline; drill members, or page {span(symbol.start_line, symbol.end_line)}"
        title = join_lines(definition.place, symbol.signature)
        return DrillText(render_skeleton(title, [advice], Outline(members), {}, room, offset), [])
    return _render_page(definition, members if symbol.kind == "section" and not offset else (), room, offset)


def _render_page(definition: Extract, subsections: tuple[Symbol, ...], room: int, offset: int) -> DrillText:
    """`offset` counts characters, so that even one endless line can be read in full."""
    source, symbol = definition.text, definition.symbol
    if offset >= len(source):
        raise RlmError(f"offset {offset} is past the end: {definition.place} has {plural(len(source), 'character')}.")
    titles = "; ".join(section.name for section in subsections if section.depth == symbol.depth + 1)
    choices = shorten(f" Or drill a subsection: {titles}", min(SUBSECTIONS_CHARS, room // 4)) if titles else ""

    def frame(first_line: int, last_line: int, page: str, next_offset: int) -> str:
        footer = f"\nContinues: offset={next_offset}.{choices}" if next_offset else ""
        return f"{definition.place} (showing {span(first_line, last_line)})\n{page}{footer}"

    size = max(room - len(frame(symbol.end_line, symbol.end_line, "", len(source))), 1)
    end = offset + size
    if end < len(source):
        end = source.rfind("\n", offset, end) + 1 or end
    page = source[offset:end].removesuffix("\n")
    first_line = symbol.start_line + source.count("\n", 0, offset)
    last_line = first_line + page.count("\n")
    text = frame(first_line, last_line, page, end if end < len(source) else 0)
    return DrillText(text, [_excerpt(definition, first_line, last_line)])
