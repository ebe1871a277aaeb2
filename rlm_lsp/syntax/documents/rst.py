"""Finds the section titles of reStructuredText."""

import re
import string
import unicodedata
from collections.abc import Sequence

from rlm_lsp.syntax.documents.inline import plain_text
from rlm_lsp.syntax.documents.sections import Heading

_PUNCTUATION = frozenset(string.punctuation)
# An adornment of this length counts even when it is shorter than its title.
_LONG_ENOUGH = 4
_EXPLICIT_MARKUP = re.compile(r"(?:\.\.|__)(?:\s|$)")
_NOT_A_PARAGRAPH = re.compile(r"(?:[-+*•‣⁃|]|\.\.|__|>>>|:[^:\s][^:]*:)(?:\s|$)|\+-[-+]+-\+\s*$|=+(?: +=+)+\s*$")


def rst_headings(lines: Sequence[str]) -> list[Heading]:
    """Each style of adornment takes the next level when it is first seen."""
    headings: list[Heading] = []
    levels: dict[tuple[str, bool], int] = {}
    body_line = 0
    for underline in [index for index, line in enumerate(lines) if line[:1] in _PUNCTUATION and _is_adornment(line)]:
        first_line = _title_start(lines, underline, body_line)
        if first_line is None:
            continue
        title = lines[underline - 1]
        overlined = first_line < underline - 1
        level = levels.setdefault((lines[underline][0], overlined), len(levels) + 1)
        body_line = underline + 1
        inset = len(title) - len(title.lstrip())
        headings.append(Heading(level, plain_text(title), first_line, underline - 1, body_line, inset))
    return headings


def _is_adornment(line: str) -> bool:
    return not line.rstrip().strip(line[0])


def _title_start(lines: Sequence[str], underline: int, body_line: int) -> int | None:
    """The first line of the title that ends at `underline`, if one does. Lines before `body_line` are taken."""
    if underline <= body_line:
        return None
    adornment, title = lines[underline].rstrip(), lines[underline - 1].rstrip()
    if not title or (len(adornment) < _LONG_ENOUGH and len(adornment) < _width(title)):
        return None
    if len(title) >= _LONG_ENOUGH and title[0] in _PUNCTUATION and _is_adornment(title):
        return None
    overline = underline - 2
    if overline >= body_line and lines[overline].rstrip() == adornment and _starts_block(lines, overline, body_line):
        return overline
    if title[0].isspace() or _NOT_A_PARAGRAPH.match(title):
        return None
    return underline - 1 if _starts_block(lines, underline - 1, body_line) else None


def _starts_block(lines: Sequence[str], index: int, body_line: int) -> bool:
    """Whether an unindented line begins something, rather than continuing a paragraph."""
    if index == body_line:
        return True
    previous = lines[index - 1]
    return not previous or previous[0].isspace() or bool(_EXPLICIT_MARKUP.match(previous))


def _width(title: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 0 if unicodedata.combining(character) else 1
        for character in title[: 4 * _LONG_ENOUGH]
    )
