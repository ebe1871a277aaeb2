"""Blanks what would derail a C or C++ grammar, which knows no preprocessor. Every byte keeps its offset."""

import re
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.masks.blanking import blank, blanked
from rlm_lsp.syntax.code.masks.c_macros import stray_macros
from rlm_lsp.syntax.code.masks.conditionals import COMMENT_OR_STRING, DIRECTIVE, directive_span, unusable_arms

_CPP_ONLY = re.compile(
    rb"\n[ \t]*+(?:(?:class|namespace|using) +\w|namespace *\{|template *<|(?:public|private|protected) *:)"
)
_SCOPED_NAME = re.compile(rb"::\w")
_BRACE = re.compile(rb"[{}]")
_FUNCTION_HEAD = re.compile(rb"\)(?:\s+(?:const|override|final|noexcept))*\Z")
_TYPE_HEAD = re.compile(rb"\b(?:namespace|class|struct|union|enum)\s+(?:\w+\s*:[^:]|\w*\s*\b(?:__\w+|[A-Z_]+)\s*\()")
_LOCAL_TYPE = re.compile(rb"(?:struct|class|union|enum)\s+\w+\s*[{:]|typedef\s|using\s+\w+\s*=")
_DIRECTLY_BEFORE = re.compile(rb"[ \t]*+\n?[ \t]*+\w")
_MAX_HEAD = 300


class Masked(NamedTuple):
    for_parser: bytes
    with_macros: bytes
    """The same with its stray macros, for signatures."""
    leading_macros: list[Span]
    """Those that belong to the declaration after them, as attributes do."""
    is_cpp: bool


def mask(source: bytes, *, keeps_bodies: bool = False) -> Masked:
    # `code` is what remains without comments, strings and directives.
    masked, code = bytearray(source), bytearray(source)
    comments = []
    for match in COMMENT_OR_STRING.finditer(source):
        start, end = match.span()
        if match[0].startswith(b"/"):
            comments.append((start, end))
            blank(code, start, end)
        else:
            code[start:end] = b'"' + blanked(source[start + 1 : end - 1]) + b'"'
    directives = _directives(code, comments)
    for directive in directives:
        blank(code, *directive_span(directive))
    dropped = unusable_arms("c", code, directives)
    in_cpp = _is_cpp(code)
    for span in _function_bodies(code):
        blank(code, *span)
        if not keeps_bodies:
            blank(masked, *span)
    for start, end in comments:
        masked[start:end] = source[start:end]
    for span in dropped:
        blank(masked, *span)
    _rewrite_directives(masked, source, directives)
    with_macros = bytes(masked)
    strays = stray_macros(code, in_cpp)
    for span, _ in strays:
        blank(masked, *span)
    leading = [span for span, is_first in strays if is_first and _DIRECTLY_BEFORE.match(source, span[1])]
    return Masked(bytes(masked), with_macros, leading, in_cpp)


def is_cpp(source: bytes) -> bool:
    """Whether a file with C's extension, such as a header, is C++."""
    return _is_cpp(COMMENT_OR_STRING.sub(b" ", source))


def _is_cpp(code: bytes | bytearray) -> bool:
    return bool(_SCOPED_NAME.search(code) or _CPP_ONLY.search(b"\n" + code))


def _directives(code: bytearray, comments: list[Span]) -> list[re.Match[bytes]]:
    continued = code.copy()
    for start, end in comments:  # A directive goes on through a comment of several lines.
        continued[start:end] = code[start:end].replace(b" \n", b"\\\n")
    return list(DIRECTIVE.finditer(b"\n" + continued))


def _rewrite_directives(masked: bytearray, source: bytes, directives: list[re.Match[bytes]]) -> None:
    """Keeps macros and includes, in whichever arm they stand, and blanks the other directives."""
    for directive in directives:
        start, end = directive_span(directive)
        if directive[1] == b"include":
            masked[start:end] = source[start:end]
        elif directive[1] != b"define":
            blank(masked, start, end)
        else:
            # The grammar ends a macro at the first comment inside it, or at a string that looks like one.
            text = directive[0][1:].rstrip(b" \t\n\\")
            end = start + len(text)
            masked[start:end] = text if source.find(b"/*", start, end) >= 0 else source[start:end]


def _function_bodies(code: bytearray) -> list[Span]:
    """The insides of functions that define no type. They are most of the work, and of the macros that mislead."""
    if code.count(b"{") != code.count(b"}"):
        return []
    bodies = []
    previous, start, depth = 0, 0, 0
    for brace in _BRACE.finditer(code):
        position = brace.start()
        if depth:
            depth += 1 if brace[0] == b"{" else -1
            if not depth and not _LOCAL_TYPE.search(code, start, position):
                bodies.append((start, position))
        elif brace[0] == b"{":
            head = code[max(previous, position - _MAX_HEAD) : position].rpartition(b";")[2].rstrip()
            if _FUNCTION_HEAD.search(head) and not _TYPE_HEAD.search(head):
                start, depth = position + 1, 1
        previous = position
    return bodies
