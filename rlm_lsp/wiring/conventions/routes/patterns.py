"""One spelling for every framework's paths, and how well a URL fits one.

`/crates/:id`, `/crates/{id:int}` and `/crates/<int:id>` are all the *pattern* `/crates/<id>`. `<id?>` is optional,
and `<rest*>` takes any number of segments. A pattern or a URL starts with HOLE if its beginning is not known, so the
two are compared from the right.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rlm_lsp.wiring.frames import HOLE

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_PARAMETER = re.compile(
    r"\{(?P<braced>(?:[^{}]|\{[^{}]*\})*)\}|<(?P<angled>[^<>]*)>"
    r"|(?<![\w}>:]):(?P<colon>[A-Za-z_]\w*(?:\([^()]*\)|\{[^{}]*\}|<[^<>]*>)?[?*+]*)|(?P<star>\*+\w*)"
)
_TAKES_REST = re.compile(r"^\*|^path:|:path$|\.\.$|\.[*+]|[*+]\??$(?<![\]d)w][*+])")
_GENERIC = re.compile(r"(?i)_?api|rest|v\d[\d.]*|v?<\w*(?:version|locale|lang)\w*\??>|v\0")
_ORIGIN = re.compile(r"(?:[\w\0]+:)?//([^/]*)")
_OWN_HOST = re.compile(r"(?:[^.]*|127\.0\.0\.1|0\.0\.0\.0|(?:.*\.)?(?:example\.\w+|test|local(?:host)?))(?::.*)?")
_FORMAT_SUFFIX = re.compile(r"\.(?:json|xml|html|js|csv|rss|atom)$")
_UNKNOWN_PART = re.compile(r"<[^<>]*>|\0")


class Fit(NamedTuple):
    score: float
    """The higher one wins."""
    doubt: float
    literals: int
    """How many segments, other than those like `api` and `v1`, both sides spell."""


def joined(*pieces: str) -> str:
    return "/".join(piece for piece in pieces if piece)


def pattern_of(path: str) -> str:
    path = _PARAMETER.sub(_parameter, re.sub(r"\?<.*|\{\$\}", "", path))
    segments = [segment for segment in path.split("/") if segment]
    is_open = bool(segments) and segments[0] == HOLE
    while segments and segments[0] == HOLE:
        del segments[0]
    return HOLE * is_open + "/" + "/".join(segments)


def _parameter(found: re.Match[str]) -> str:
    written = found[found.lastgroup or 0]
    names = re.findall(r"\w+", written) or ["rest"]
    name = names[-1] if found.lastgroup == "angled" else names[0]
    is_rest = _TAKES_REST.search(written) or re.fullmatch(r"\w+[*+]\??", written)
    return f"<{name}{'*' if is_rest else '?' * written.endswith('?')}>"


def path_of_regex(regex: str) -> str:
    """`^crates/(?P<pk>\\d+)/?$` is `crates/{pk}/`."""
    group = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
    path = re.sub(rf"\(\?P?<(\w+)>({group})", lambda it: f"{{{'*' * (it[2][0] == '.')}{it[1]}}}", regex)
    path = re.sub(rf"\({group}\??|(?:\[[^\]]*\]|\\[dw])[+*]?", "{_}", path)
    return re.sub(r"[\^$?]|\\Z|\\", "", re.sub(r"\.[*+]", "{*rest}", path))


def shown(pattern: str) -> str:
    return pattern.lstrip(HOLE).replace(HOLE, "<…>")


def url_of(text: str, is_any_host: bool = False) -> str | None:
    """The path that a text requests, with HOLE for each unknown part. None if it is no URL of this application."""
    if origin := _ORIGIN.match(text):
        if not (is_any_host or (_OWN_HOST.fullmatch(origin[1]) and text[origin.end() :])):
            return None
        text = HOLE * (HOLE in origin[1]) + (text[origin.end() :] or "/")
    path = re.split(r"[?#]", re.sub(r"\$?\{[^{}]*\}|<[^<>]*>|(?<=/):[A-Za-z_]\w*", HOLE, text), maxsplit=1)[0]
    if not path or re.search(r"\s|^\w+:", path):
        return None
    segments = [segment for segment in path.lstrip(HOLE).split("/") if segment not in ("", ".", "..")]
    return HOLE * (path[0] != "/") + "/" + "/".join(segments)


@lru_cache(maxsize=8192)
def segments_of(path: str) -> tuple[str, ...]:
    return tuple(segment for segment in path.lstrip(HOLE).lower().split("/") if segment)


@lru_cache(maxsize=8192)
def words_of(path: str) -> tuple[str, ...]:
    """The longest word of each segment that tells one route from another, in lower case."""
    telling = (_FORMAT_SUFFIX.sub("", segment) for segment in segments_of(path) if not _GENERIC.fullmatch(segment))
    words = (re.findall(r"[^\W\d]\w*", _UNKNOWN_PART.sub(" ", segment)) for segment in telling)
    return tuple(max(found, key=len) for found in words if found)


def fit(url: str, pattern: str) -> Fit | None:
    given = segments_of(url)
    ways = (_aligned(given, wanted, url[0] == HOLE, pattern[0] == HOLE) for wanted in _forms(pattern, len(given)))
    return max(filter(None, ways), default=None)


def _forms(pattern: str, longest: int) -> Iterator[tuple[str, ...]]:
    """With and without its optional segments, and with each length of a segment that takes the rest."""
    segments = segments_of(pattern)
    yield segments
    for at, segment in enumerate(segments):
        if segment.startswith("<") and segment.endswith(("?>", "*>")):
            counts = range(longest + 1) if segment.endswith("*>") else (0,)
            yield from ((*segments[:at], *[segment] * count, *segments[at + 1 :]) for count in counts)
            yield from [segments[:at]] if segments[-1].endswith("?>") else []


def _aligned(given: tuple[str, ...], wanted: tuple[str, ...], is_url_open: bool, is_pattern_open: bool) -> Fit | None:
    score, doubt, literals = 0.0, 0.0, 0
    for segment, expected in zip(reversed(given), reversed(wanted), strict=False):
        if expected[0] in ("<", HOLE) and not _UNKNOWN_PART.sub("", expected).strip(".-_"):
            score += 0 if expected.endswith("*>") else 1 if segment == HOLE else 0.3
        elif segment == HOLE:
            score, doubt = score - 1, doubt + (0.1 if _GENERIC.fullmatch(expected) else 1)
        elif _spells(segment, expected):
            score, literals = score + 3, literals + (not _GENERIC.fullmatch(expected))
        else:
            return None
    shared = min(len(given), len(wanted))
    extra, is_explained = (given, is_pattern_open) if len(given) > shared else (wanted, is_url_open)
    for segment in extra[: len(extra) - shared]:
        is_usual = _GENERIC.fullmatch(segment) or segment == HOLE
        if not (literals and (is_usual or is_explained)):
            return None
        score, doubt = (score - 0.1 * (not is_explained), doubt + 0.05) if is_usual else (score - 1.2, doubt + 0.6)
    # With a part missing, a pattern that starts with a parameter would take any word for its value.
    if len(given) > shared and wanted[0].startswith("<") and HOLE not in given[-shared]:
        score, doubt = score - 1, doubt + 0.6
    return Fit(round(score, 2), doubt, literals)


def _spells(segment: str, expected: str) -> bool:
    if expected in (segment, _FORMAT_SUFFIX.sub("", segment), segment.strip(HOLE)):
        return True
    if not _UNKNOWN_PART.search(expected):
        return False
    return re.fullmatch(".*".join(map(re.escape, _UNKNOWN_PART.split(expected))), segment) is not None
