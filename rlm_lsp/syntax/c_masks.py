"""Blanks what would derail a C or C++ grammar, which knows no preprocessor. Every byte keeps its offset."""

import re
from dataclasses import dataclass, field

from rlm_lsp.syntax.blanking import blank, blanked

_COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}'""", re.S
)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w*)((?:[^\n\\]+|\\.?)*)", re.M | re.S)
_CPP_ONLY = re.compile(
    rb"^[ \t]*(?:(?:class|namespace|using) +\w|namespace *\{|template *<|(?:public|private|protected) *:)|\w::[a-zA-Z_~]",
    re.M,
)

_MACRO = rb"(?:_*[A-Z][A-Z0-9]*_[A-Z0-9_]*|_*[A-Z][A-Z0-9]{2,}|__[a-z_]+)\b"
_ARGUMENTS = rb"(?:[ \t]*\((?:[^();{}]|\((?:[^();{}]|\([^();{}]*\))*\))*\))"
_USE = _MACRO + _ARGUMENTS + rb"?"
_TYPE_WORD = (
    rb"(?:void|int|char|bool|long|short|unsigned|signed|float|double|struct|class|enum|union"
    rb"|static|inline|extern|virtual|explicit|constexpr|template|typedef|namespace|friend)\b"
)
# Group 1 of each is a macro that stands where the grammar allows no name.
_STRAY_MACROS = [
    re.compile(pattern, re.M)
    for pattern in (
        # class EXPORT Name {
        rb"\b(?:class|struct|union|enum)\s+((?:" + _USE + rb"\s+)+)(?!final\b)(?=[\w:]+(?:\s+final)?\s*(?:\{|:[^:]|<))",
        # namespace name VISIBILITY(default) {
        rb"\bnamespace +\w+ +(" + _USE + rb")\s*\{",
        # void f() const NOEXCEPT LOCKS(mutex);
        rb"\)(?:\s*(?:const|override|noexcept)\b)*((?:\s+" + _USE + rb")+)\s*(?:[;{]|= *(?:0|de)|:\s|override|const\b)",
        # int count GUARDED_BY(mutex);
        rb"[\w>*&] +[*&]*[a-z_]\w*(?<!const)(?<!operator)(?<!return) +(" + _USE + rb")\s*[;=](?<=\);)",
    )
]
# EXPORT int f(...), int WINAPI f(...), and a macro that has a line to itself.
_BEFORE_DECLARATION = re.compile(
    rb"\b("
    + _USE
    + rb")(?=\s+(?:"
    + _TYPE_WORD
    + rb"|const +\w+[\w:<> ]*[ *&]+\w|[\w:]+(?:<[^;{}()]*>)?[\s*&]+~?\w+[\w:]*\s*[(;=\[]))"
)
_BEFORE_NAME = re.compile(rb"\b(\w+)[ *&]+(" + _MACRO + rb")(?=\s+\w+\s*\()")
_NO_TYPES = frozenset(b"static inline extern const virtual explicit constexpr friend struct enum union typedef".split())
_OWN_LINE = re.compile(rb"^[ \t]*(" + _USE + rb")[ \t]*$(?=\s*(\}|\Z|[\w\[~][^\n]*))", re.M)
_BARE_FUNCTION = re.compile(rb"[\w:]+\s*\(")


@dataclass
class _Conditional:
    arms: list[tuple[int, int]] = field(default_factory=list)
    start: int = 0
    disabled: bool = False


def mask(source: bytes) -> tuple[bytes, bool]:
    """The source to parse, and whether it uses C++."""
    masked = bytearray(source)
    code = bytearray(_COMMENT_OR_STRING.sub(_blank_but_quotes, source))
    directives = list(_DIRECTIVE.finditer(bytes(code)))
    for directive in directives:
        blank(code, *directive.span())
        if directive[1] == b"define":
            _flatten_macro(masked, directive)
        elif directive[1] != b"include":
            blank(masked, *directive.span())
    for start, end in _unusable_arms(code, directives):
        blank(code, start, end)
        blank(masked, start, end)
    for start, end in _stray_macros(code):
        blank(masked, start, end)
    return bytes(masked), _CPP_ONLY.search(code) is not None


def _blank_but_quotes(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return blanked(text) if text.startswith(b"/") else b'"' + blanked(text[1:-1]) + b'"'


def _flatten_macro(masked: bytearray, directive: re.Match[bytes]) -> None:
    """The grammar ends a macro at the first comment inside it, so those go."""
    body = directive[0].rstrip()
    start = directive.start()
    if masked.find(b"/*", start, start + len(body)) >= 0:
        masked[start : start + len(body)] = re.sub(rb"(?<=[^\\])[^\n\\]\n", lambda end: end[0][:0] + b"\\\n", body)


def _unusable_arms(code: bytearray, directives: list[re.Match[bytes]]) -> list[tuple[int, int]]:
    """`#if 0`, and all arms but one of a conditional whose arms cannot follow one another."""
    unusable: list[tuple[int, int]] = []
    opened: list[_Conditional] = []
    for directive in directives:
        word = directive[1]
        if word.startswith(b"if"):
            opened.append(_Conditional(start=directive.end(), disabled=directive[2].strip() == b"0"))
        elif opened and (word.startswith(b"el") or word == b"endif"):
            conditional = opened[-1]
            conditional.arms.append((conditional.start, directive.start()))
            conditional.start = directive.end()
            if word == b"endif":
                arms = opened.pop().arms
                dropped = [arms.pop(0)] if conditional.disabled else []
                if len(arms) > 1 and not all(_is_whole(code[start:end]) for start, end in arms):
                    dropped += arms[1:]
                for arm in dropped:
                    blank(code, *arm)
                unusable += dropped
    return unusable


def _is_whole(arm: bytearray) -> bool:
    balanced = arm.count(b"{") == arm.count(b"}") and arm.count(b"(") == arm.count(b")")
    return balanced and arm.rstrip()[-1:] in (b"", b";", b"}", b":")


def _stray_macros(code: bytearray) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []

    def drop(found: list[tuple[int, int]]) -> None:
        for span in found:
            blank(code, *span)
        spans.extend(found)

    for pattern in _STRAY_MACROS:
        drop([match.span(1) for match in pattern.finditer(code)])
    drop([match.span(1) for match in _OWN_LINE.finditer(code) if _stands_alone(code, match)])
    drop([match.span(1) for match in _BEFORE_DECLARATION.finditer(code)])
    drop([match.span(2) for match in _BEFORE_NAME.finditer(code) if bytes(match[1]) not in _NO_TYPES])
    return spans


def _stands_alone(code: bytearray, match: re.Match[bytes]) -> bool:
    """Whether a macro on its own line is a whole statement: no return type, list item or operand."""
    before = code[max(match.start() - 2000, 0) : match.start()].rstrip()
    is_return_type = _BARE_FUNCTION.match(match[2]) and not re.match(_MACRO, match[2])
    return before[-1:] not in (b",", b"(", b"=") and not is_return_type
