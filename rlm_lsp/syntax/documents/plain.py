"""Finds headings in plain text, which follows a convention or none."""

import re
from collections.abc import Sequence

from rlm_lsp.syntax.documents.markdown import markdown_headings
from rlm_lsp.syntax.documents.rst import rst_headings
from rlm_lsp.syntax.documents.sections import Heading

_MAX_LENGTH = 80
_NUMBERED = re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2})*)\.?\s+(?P<initial>[^\W\d_])")
_DIVISION = re.compile(
    r"(?:chapter|part|appendix|section)\s+(?:\d+|[ivxlc]+|[a-z])\b(?:$|[.:]|\s+[-–—]|\s+(?-i:[A-Z]))", re.I
)
_CAPITALS = re.compile(r"[^\W\d_]{3}[\w ,&'/-]*:?")


def plain_headings(lines: Sequence[str]) -> list[Heading]:
    """Uses one convention for the whole file: Markdown's, underlines, or titles that stand alone."""
    return _hash_headings(lines) or rst_headings(lines) or _standalone_headings(lines)


def _hash_headings(lines: Sequence[str]) -> list[Heading]:
    """In requirements.txt or CMakeLists.txt a `#` starts a comment, which sits on what it explains."""
    if not any(line.startswith("## ") and _stands_alone(lines, index) for index, line in enumerate(lines)):
        return []
    headings = markdown_headings(lines)
    alone = [
        heading
        for heading in headings
        if lines[heading.title_line].startswith("#") and _stands_alone(lines, heading.title_line)
    ]
    return headings if len(alone) >= 2 and 2 * len(alone) > len(headings) else []


def _standalone_headings(lines: Sequence[str]) -> list[Heading]:
    headings = []
    for index, line in enumerate(lines):
        if not 0 < len(line) <= _MAX_LENGTH or not _is_blank(lines, index - 1):
            continue
        title = " ".join(line.split())
        level = _standalone_level(title, indented=line[0].isspace())
        # In a manual page the text follows its heading directly, indented.
        if level and (_is_blank(lines, index + 1) or (title.isupper() and lines[index + 1][0].isspace())):
            headings.append(Heading(level, title.rstrip(":"), index, index, index + 1, len(line) - len(line.lstrip())))
    return headings if len(headings) >= 2 else []


def _standalone_level(title: str, indented: bool) -> int:
    """0 for a line that is no heading."""
    if _DIVISION.match(title) and not title.endswith((",", ";")):
        return 1 if title.lower().startswith("part") else 2
    if indented or title.endswith((".", ",", ";")):
        return 0
    if (numbered := _NUMBERED.match(title)) and not numbered["initial"].islower():
        return 3 + numbered["number"].count(".")
    return 3 if title.isupper() and _CAPITALS.fullmatch(title) else 0


def _stands_alone(lines: Sequence[str], index: int) -> bool:
    return _is_blank(lines, index - 1) and _is_blank(lines, index + 1)


def _is_blank(lines: Sequence[str], index: int) -> bool:
    return not (0 <= index < len(lines) and lines[index].strip())
