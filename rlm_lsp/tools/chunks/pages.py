"""Any text file as numbered chunks of lines, and long text as pages that fit a reply."""

from dataclasses import dataclass

from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.chunks.long_text import LongText, file_text, held_text
from rlm_lsp.tools.chunks.ranges import ChunkRanges, check_chunk_number
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.workspace.contents import TOO_LARGE
from rlm_lsp.workspace.source_file import encoding_note
from rlm_lsp.workspace.workspace import Workspace


@dataclass(frozen=True)
class Chunks:
    path: str
    lines: int
    chars: int
    count: int
    size: int
    overlap: int

    def render(self) -> str:
        if not self.count:
            return f"{self.path} is empty: 0 chunks."
        return (
            f"{self.path}: {self.lines} lines, {self.chars:,} characters, {plural(self.count, 'chunk')} of "
            f"{self.size} lines with an overlap of {self.overlap}."
        )


@dataclass(frozen=True)
class Page:
    text: str
    next_offset: int | None


@dataclass(frozen=True)
class Chunk:
    path: str
    count: int
    start_line: int
    end_line: int
    file_chars: int
    page: Page


def chunks_of(workspace: Workspace, given: str) -> Chunks:
    path, text = open_text(workspace, given)
    ranges = ChunkRanges(text.lines)
    return Chunks(path, text.lines, text.chars, len(ranges), ranges.size, ranges.overlap)


def chunk_of(workspace: Workspace, given: str, number: int, offset: int, max_chars: int) -> Chunk:
    path, text = open_text(workspace, given)
    ranges = ChunkRanges(text.lines)
    check_chunk_number(path, number, len(ranges))
    first, last = ranges[number]
    note = f" [{encoding_note(text.fallback_encoding)}]" if text.fallback_encoding else ""
    page = page_of(f"{path} chunk {number} L{first}-{last}{note}", text, text.span(first, last), offset, max_chars)
    return Chunk(path, len(ranges), first, last, text.chars, page)


def open_text(workspace: Workspace, given: str) -> tuple[str, LongText]:
    """A file of any size, verbatim, or the text of a PDF or a notebook."""
    source = workspace.read(given, verbatim=True)
    if not source.refusal:
        return source.path, held_text(source.text, source.fallback_encoding)
    if source.refusal != TOO_LARGE:
        raise RlmError(f"Can't read {source.path} as text: {source.refusal}.")
    return source.path, file_text(workspace.root / source.path, workspace.settings.encoding)


def page_of(header: str, text: LongText, span: range, offset: int, max_chars: int, first_line: int = 1) -> Page:
    """As much of `span` from `offset` as fits. `first_line` is the number of the first line of `text`."""
    if not 0 <= offset < max(len(span), 1):
        raise RlmError(f"offset must be from 0 to {max(len(span) - 1, 0)}.")
    span = span[offset:]
    line = first_line - 1 + text.line_at(span.start) if span else first_line
    header = header[-(max_chars // 3) :] + (f", continued in L{line}\n" if offset else "\n")
    body = text.read(span[:max_chars])
    if len(header) + len(span) <= max_chars:
        return Page(header + body.removesuffix("\n"), None)
    note = "\n[Cut; {:,} more characters: offset={}]"
    room = max_chars - len(header) - len(note.format(len(span), offset + max_chars))
    # A line is split only if stopping before it would waste most of the reply.
    shown = body.rfind("\n", room // 4, room) + 1 or room
    return Page(
        header + body[:shown].removesuffix("\n") + note.format(len(span) - shown, offset + shown), offset + shown
    )
