"""Extracts the text of a PDF, with a section for each bookmark or, without bookmarks, for each page."""

import re
from collections.abc import Sequence
from contextlib import closing

import pypdfium2 as pdfium

from rlm_lsp.syntax.documents.sections import MAX_DEPTH, Heading, sections
from rlm_lsp.syntax.outline import Outline

_ENCRYPTED = "the PDF is encrypted; save a copy without its password"
_DAMAGED = "the PDF is damaged, or is not a PDF"
_SCANNED = "the PDF has no text, as when its pages are scanned images; run OCR on it first"

_LINE_END = re.compile(r"\r\n?|\n")
# PDFium joins a word that is hyphenated across lines, and leaves one of these marks in it.
_HYPHEN_MARKS = re.compile("[\x02\ufffe]")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_MAX_TITLE_LINES = 3


def read_pdf(data: bytes) -> tuple[str, Outline]:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            return _read(document)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        return "", Outline(problem=_ENCRYPTED if locked else _DAMAGED)


def _read(document: pdfium.PdfDocument) -> tuple[str, Outline]:
    lines: list[str] = []
    pages: list[range] = []
    damaged: list[int] = []
    for number in range(len(document)):
        try:
            page_lines = _page_lines(document, number)
        except pdfium.PdfiumError:
            page_lines = [""]
            damaged.append(number + 1)
        pages.append(range(len(lines), len(lines) + len(page_lines)))
        lines += page_lines
    if not any(lines):
        return "", Outline(problem=_DAMAGED if damaged else _SCANNED)
    headings = _bookmark_headings(document, pages, lines) or [
        Heading(1, f"Page {number}", page.start, page.start, page.start) for number, page in enumerate(pages, 1)
    ]
    outline = Outline(
        sections(headings, lines),
        page_starts=tuple(page.start + 1 for page in pages),
        problem=f"{len(damaged)} of the PDF's pages are damaged, from page {damaged[0]}" if damaged else "",
    )
    return "\n".join(lines) + "\n", outline


def _page_lines(document: pdfium.PdfDocument, number: int, above: float | None = None) -> list[str]:
    with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
        text = text_page.get_text_range() if above is None else text_page.get_text_bounded(bottom=above)
    return [line.rstrip() for line in _LINE_END.split(_HYPHEN_MARKS.sub("", text).strip())]


def _bookmark_headings(document: pdfium.PdfDocument, pages: Sequence[range], lines: Sequence[str]) -> list[Heading]:
    headings: list[Heading] = []
    groups: list[tuple[int, str]] = []
    """Bookmarks that point nowhere, and start where their first child does."""
    for bookmark in document.get_toc(max_depth=MAX_DEPTH):
        title = _title_of(bookmark)
        groups = [(level, name) for level, name in groups if level < bookmark.level]
        destination = bookmark.get_dest()
        number = destination.get_index() if destination else None
        if number is None or number >= len(pages):
            groups.append((bookmark.level, title))
            continue
        page = pages[number]
        previous = headings[-1].body_line if headings and headings[-1].body_line in page else page.start
        found = title_lines(title, lines, range(previous, page.stop)) or title_lines(title, lines, page)
        if not found:
            start = min(page.start + _lines_above(document, number, destination), page[-1])
            found = range(start, start)
        headings += [Heading(level, name, found.start, found.start, found.start) for level, name in groups]
        headings.append(Heading(bookmark.level, title, found.start, found.start, found.stop))
        groups = []
    return sorted((heading for heading in headings if heading.title), key=lambda heading: heading.first_line)


def _title_of(bookmark: pdfium.PdfBookmark) -> str:
    try:
        return " ".join(bookmark.get_title().split())
    except UnicodeDecodeError:
        return "(unreadable title)"


def title_lines(title: str, lines: Sequence[str], within: range) -> range | None:
    """Where a title is printed: as it stands, or else with other numbering, spacing or line breaks."""
    for index in within:
        if lines[index].strip() == title:
            return range(index, index + 1)
    if wanted := _letters(title):
        letters = [_letters(lines[index]) for index in within]
        for count in range(1, _MAX_TITLE_LINES + 1):
            for offset in range(len(letters) - count + 1):
                if "".join(letters[offset : offset + count]) == wanted:
                    return within[offset : offset + count]
    return None


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()


def _lines_above(document: pdfium.PdfDocument, number: int, destination: pdfium.PdfDest) -> int:
    """How many lines of its page come before the point that a bookmark scrolls to."""
    mode, position = destination.get_view()
    top_index = {pdfium.raw.PDFDEST_VIEW_XYZ: 1, pdfium.raw.PDFDEST_VIEW_FITH: 0}.get(mode)
    if top_index is None or top_index >= len(position) or not position[top_index]:
        return 0
    return sum(map(bool, _page_lines(document, number, above=position[top_index])))
