"""From a message in a log to the strings that may have written it.

`unable to weigh crate #42: reset` fits `"unable to weigh crate #%d: %v"`, because it has each of that string's fixed
parts, in order. A message that wraps another fits several strings, each in its own stretch.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from rlm_lsp.syntax.categories import is_source
from rlm_lsp.tools.grep.find import Match, find_lines
from rlm_lsp.tools.grep.pattern import exact, pattern_of
from rlm_lsp.workspace.workspace import Workspace

NOTE = "No line has that text. These have its fixed parts."
LINES_COMPARED = 5000
MOST_PAIRS = 30
LONGEST_MESSAGE = 1000
LONGEST_GAP = 3
FEWEST_CHARS = 10
LEAST_SHARE = 0.7
"""Of a string's fixed text, since a message may have been cut short."""

_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_STRING = re.compile(r"""(["'`])((?:\\.|#\{[^}]*\}|(?!\1)[^\\])*)(?:\1|$)""")
_PLACEHOLDER = re.compile(
    r"%(?:\(\w+\)|\d+\$|\[\d+\])?[-+#0]*[\d*]*(?:\.[\d*]+)?(?:hh?|ll?|z)?[a-zA-Z@]|[$#%]?\{+[^{}]*\}+"
    r"|\$[\w>-]+|\\\([^)]*\)|\\[nrt]|(?<!\S):[a-z]\w+"
)


class _Fit(NamedTuple):
    covered: frozenset[int]
    """The offsets in the message that the line's strings account for."""
    match: Match


def writers_of(workspace: Workspace, message: str, scope: str) -> list[Match]:
    """Returns the lines whose strings account for the most of a message, in source if any there do."""
    words = _WORD.finditer(message[:LONGEST_MESSAGE])
    pairs = [message[a.start() : b.end()] for a, b in pairwise(words) if b.start() - a.end() <= LONGEST_GAP]
    pairs = sorted((pair for pair in dict.fromkeys(pairs) if " " in pair and "\n" not in pair), key=len, reverse=True)
    if not pairs:
        return []
    pattern = pattern_of("|".join(exact(pair).expression for pair in pairs[:MOST_PAIRS]))
    matches = find_lines(workspace, pattern, scope, LINES_COMPARED).matches()
    fits = [_Fit(covered, match) for match in matches if len(covered := _covered(message, match.code)) >= FEWEST_CHARS]
    fits = [fit for fit in fits if is_source(fit.match.path)] or fits
    chosen: list[_Fit] = []
    for fit in sorted(fits, key=lambda fit: -len(fit.covered)):
        if all(
            fit.covered == other.covered or len(fit.covered & other.covered) < FEWEST_CHARS // 2 for other in chosen
        ):
            chosen.append(fit)
    return [fit.match for fit in chosen]


def _covered(message: str, code: str) -> frozenset[int]:
    """A line with no quotes may be a translation's entry, or lie within a long string."""
    strings = [found[2] for found in _STRING.finditer(code)] or [re.sub(r"^\s*[\w.-]+\s*[:=]", "", code)]
    return frozenset(offset for string in strings for offset in _fitted(message, string))


def _fitted(message: str, string: str) -> list[int]:
    parts = [text for part in _PLACEHOLDER.split(string) if (text := re.sub(r"\\(\W)|%(%)", r"\1\2", part).strip())]
    offsets: list[int] = []
    for part in parts:
        if (start := message.find(part, offsets[-1] + 1 if offsets else 0)) >= 0:
            offsets += range(start, start + len(part))
    return offsets if len(offsets) >= LEAST_SHARE * sum(map(len, parts)) and any(" " in part for part in parts) else []
