"""Makes the common uses of macros into valid C, with every byte at its offset."""

import re
from bisect import bisect_right
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.masks.blanking import blank, blanked
from rlm_lsp.syntax.code.masks.c_masks import mask
from rlm_lsp.syntax.code.masks.conditionals import COMMENT_OR_STRING, DIRECTIVE, directive_span

_ARGUMENTS = rb"\((?:[^(){};]++|\((?:[^(){};]++|\([^(){};]*+\))*+\))*+\)"
_LOOP = re.compile(rb"\n[ \t]++\w*?(?i:for_?each)\w*+ ?" + _ARGUMENTS + rb"(?=\s++[\w{(*+])")
_AS_TYPE = re.compile(
    rb"\n[ \t]*+(?:(?:static|extern|typedef) )?[A-Z][A-Z0-9_]++ ?(\([\w\s,*]*+\))(?=[ \t]*+\n?[ \t*]*+\w++ ?[;=\[,])"
)
_TAG_AS_ARGUMENT = re.compile(
    rb"\b(?:container_of\w*|\w+_entry\w*|va_arg|[A-Z][A-Z0-9_]++)\((?:(?:[^(){};]|\([^(){};]*+\)){0,200}?,)?"
    rb"\s*+(struct|union|enum)\s++(\w++)([ *]*+)(?=[,)])"
)
_ANNOTATION = re.compile(
    rb"[(,]\s*+(__[a-z_]++)(?=\s++\w++[\s*]++\w)|\b(__(?:user|iomem|rcu|percpu|force|maybe_unused|restrict))\b"
)
_KEYWORD = re.compile(rb"[;{}]\s*+([A-Z][A-Z0-9]*+_[A-Z0-9_]++)(?=\s*+\{(?:\s|[A-Za-z]+\b[ (]))")
_STATEMENT = re.compile(rb"[;{}]\s++(?<=[ \t])[A-Z][A-Z0-9_]{2,}+ ?" + _ARGUMENTS + rb"(?=\r?\n\s*+[\w}])")
_DEFINITION = re.compile(rb"[ \t]*+(\w++)(\([^)]*+\))?")
_WORD = re.compile(rb"\b[A-Za-z_]\w*")


class Macro(NamedTuple):
    whole: Span
    name: Span
    parameters: list[Span] | None
    body: Span


class Prepared(NamedTuple):
    code: bytes
    """For the parser. It has no directives but `#include`."""
    with_macros: bytes
    """For parsing the bodies of macros."""
    is_cpp: bool
    macros: list[Macro]
    tested: list[Span]
    """The words of `#if` and `#undef`, and the macros that stand where no name may."""
    type_arguments: list[Span]
    """The words of a macro that stands for a type, as in `LIST_ENTRY(cart) next;`."""
    tags: set[int]
    """Where the names start that have lost their `struct`."""
    comments: list[Span]
    strings: list[Span]


def prepare(source: bytes) -> Prepared:
    masked = mask(source, keeps_bodies=True)
    code, plain, comments, strings = bytearray(masked.for_parser), bytearray(source), [], []
    for found in COMMENT_OR_STRING.finditer(source):
        if found[0].startswith(b"/"):
            comments.append(found.span())
            plain[found.start() : found.end()] = b" " * len(found[0])
            blank(code, *found.span())
        elif len(found[0]) > 2:
            strings.append((found.start() + 1, found.end() - 1))
    macros, tested, included = list[Macro](), list[Span](), list[Span]()
    for directive in DIRECTIVE.finditer(b"\n" + plain):
        start, end = directive_span(directive)
        rest = directive.start(2) - 1
        if directive[1] == b"include":
            included.append((rest, end))
        else:
            blank(code, start, end)
        if directive[1] == b"define" and (head := _DEFINITION.match(plain, rest, end)):
            parameters = words_in(plain, head.span(2)) if head[2] else None
            macros.append(Macro((start, end), head.span(1), parameters, (head.end(), end)))
        elif directive[1].startswith((b"if", b"elif", b"undef")) and b"include" not in directive[2]:
            tested += (word for word in words_in(plain, (rest, end)) if plain[slice(*word)] != b"defined")
    tested += (words[0] for span in masked.leading_macros if (words := words_in(plain, span)))
    tags = _untag(code) | _untag(plain)
    type_arguments = []
    for use in _AS_TYPE.finditer(bytes(code)):
        blank(code, *use.span(1))
        type_arguments += words_in(plain, use.span(1))
    comments, strings = _with_includes(comments, strings, included)
    _end_statements(code)
    _end_statements(plain)
    return Prepared(bytes(code), bytes(plain), masked.is_cpp, macros, tested, type_arguments, tags, comments, strings)


def _end_statements(code: bytearray) -> None:
    """Removes annotations and a macro such as `TRY` before a block, and gives a macro that loops its semicolon."""
    text = bytes(code)
    for found in (*_ANNOTATION.finditer(text), *_KEYWORD.finditer(text)):
        blank(code, *found.span(found.lastindex or 0))
    for statement in (*_STATEMENT.finditer(text), *_LOOP.finditer(text)):
        code[statement.end()] = ord(";")


def _with_includes(comments: list[Span], strings: list[Span], included: list[Span]) -> tuple[list[Span], list[Span]]:
    """The path of an `#include` names nothing in the code, so it counts as a comment."""
    ends = [end for span in included for end in span]
    comments, strings = (
        [span for span in spans if not bisect_right(ends, span[0]) % 2] for spans in (comments, strings)
    )
    return comments + included, strings


def _untag(code: bytearray) -> set[int]:
    """`container_of(link, struct cart, next)` becomes an ordinary call."""
    uses = list(_TAG_AS_ARGUMENT.finditer(bytes(code)))
    for use in uses:
        blank(code, *use.span(1))
        blank(code, *use.span(3))
    return {use.start(2) for use in uses}


def words_in(code: bytes | bytearray, span: Span) -> list[Span]:
    text = COMMENT_OR_STRING.sub(lambda found: blanked(found[0]), bytes(code[span[0] : span[1]]))
    return [(span[0] + word.start(), span[0] + word.end()) for word in _WORD.finditer(text)]
