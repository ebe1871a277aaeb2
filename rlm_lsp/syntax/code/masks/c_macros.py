"""Finds the macros that stand where C and C++ allow no name, such as EXPORT in `class EXPORT Window {`."""

import re

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.masks.blanking import blank

_NAME = rb"(?:[A-Z][A-Z0-9_]{2,}|_[A-Z][A-Z0-9_]+|__[a-z_]+|[A-Z]{2}\w*_API)\b"
_USE = _NAME + rb"(?:[ \t]*\((?:[^();{}]++|\((?:[^();{}]++|\([^();{}]*+\))*+\))*+\))?"
_CALLING_CONVENTION = rb"\s*\(" + _NAME + rb" ?\* ?\w+\)"
_NUMBERED_ATTRIBUTE = rb"[a-z_]+\(\d+, ?\d+\)(?=\s+\w+\()"  # printflike(1, 2)
_CAMEL_QUALIFIER = rb"[a-z]++[A-Z]\w*+(?= (?:int|long|char|unsigned|\w+_t) \w)"  # redisAtomic int
_MACRO_USE = re.compile(
    rb"\b(?<!:)(?:"
    + _NAME
    + rb"(?="
    + _CALLING_CONVENTION
    + rb")|"
    + _USE
    + rb"|"
    + _NUMBERED_ATTRIBUTE
    + rb"|"
    + _CAMEL_QUALIFIER
    + rb")"
)
_MAX_HEAD = 400

_QUALIFIERS = (
    rb"static|inline|extern|virtual|explicit|constexpr|friend|typedef|mutable|const|volatile|struct|enum|union|class"
)
_BUILT_IN = rb"void|int|char|bool|long|short|unsigned|signed|float|double|auto"
_WORD = rb"(?!(?:operator|template|typename|using|" + _QUALIFIERS + rb")\b)[\w:]++(?:<[^;{}]{0,200}?>(?:::\w+)*)?"
_TYPE_THEN_GAP = rb"(?:" + _WORD + rb"[\s*&]++(?:const\b[\s*&]*+)?)"
_AFTER_TYPE = rb"(?<![\w:])" + _WORD + rb"(?<!:)[\s*&]*"


def _rule(head: bytes, rest: bytes) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    return re.compile(head + rb"\Z", re.S), re.compile(rb"\s*+(?:" + rest + rb")")


# A macro is stray if its statement so far ends with the first pattern, and the second follows.
_RULES = [
    # class EXPORT Window {
    _rule(
        rb"\b(?:class|struct|union|enum)", rb"(?:" + _USE + rb"\s+){0,4}(?!final\b)[\w:]++(?:\s+\w+)?\s*(?:[{<]|:\s)"
    ),
    # class Window FINAL : Base {
    _rule(rb"\b(?:class|struct)\s+\w+", rb"\{|:\s"),
    # namespace std VISIBILITY(default) {
    _rule(rb"\bnamespace\s+\w+", rb"\{"),
    # void lock() const EXCLUDES(mutex);
    _rule(rb"\)(?:\s*(?:const|override|final|noexcept))*", rb"[;{=,]|:\s|->|(?:const|override|noexcept)\b|" + _NAME),
    # int count GUARDED_BY(mutex);
    _rule(rb"(?<![\w:])" + _TYPE_THEN_GAP + rb"(?!" + _BUILT_IN + rb")" + _WORD + rb"(?<!:)(?:\[[^\]]*\])*", rb"[;={]"),
    # void (WINAPI *callback)(void);
    _rule(rb"\(", rb"\*\s*\w+\s*\)\s*\("),
    # int WINAPI main(void)
    _rule(_AFTER_TYPE, rb"(?:" + _USE + rb"\s+){0,4}[*&]*(?!" + _NAME + rb")[\w:]+(?:<[\w, ]+>::\w+)?\s*\("),
    # char __user *buffer;
    _rule(_AFTER_TYPE, rb"[*&]*(?!(?:const|[A-Z0-9_]+)\b)\w+\s*[;=,)\[]"),
    # EXPORT int count(void); and a statement that lacks its semicolon, such as Q_OBJECT.
    _rule(
        rb"(?:\A|>|\]\]|\"|\b(?:" + _QUALIFIERS + rb"))",
        rb"(?:"
        + _QUALIFIERS
        + b"|"
        + _BUILT_IN
        + rb"|operator|template|namespace|using|public|private|protected)\b(?!\s*[*&])"
        rb"|(?:"
        + _BUILT_IN
        + rb")\b|(?![A-Z]*(?:API|CALL|CALLTYPE|CALLBACK)\s)"
        + _TYPE_THEN_GAP
        + rb"(?:[a-zA-Z_]|\(\s*[*\w]+\)\s*\()"
        rb"|(?:\w+::)*(\w+)(?:<[^;{}()]{0,80}>)?::~?\1\(|~\w+\("
        rb"|\w+\((?:[^(){};]++|\([^(){};]*\))*+\)\s*(?:noexcept\s*)?(?::\s|= *default)",
    ),
    _rule(rb"\A", rb"\Z|\}(?<=\s\})|" + _NAME + rb"\s*\(.*[^;\s]\s*\n"),
]
_MICROSOFT = re.compile(rb"__(?:declspec|stdcall|cdecl|fastcall|forceinline)\b")
_TEMPLATE_HEAD = re.compile(rb"\btemplate ?<(?:[^<>]|<[^<>]*>)*,\Z|\btemplate ?<\Z")
_LABEL = re.compile(rb"\A(?:\s*\w+(?: \w+)?\s*:(?!:))+")
_INITIALIZER = re.compile(rb"(?<![=!<>+\-*/|&^r])=(?!=)[^)>]*\Z|\A[^(]*\s=\s[^>]*\Z|\Areturn\b")


def stray_macros(code: bytearray, is_cpp: bool) -> list[tuple[Span, bool]]:
    """Blanks them in `code`, which has no comments, strings or directives.

    Returns the span of each, and whether it begins its statement.
    """
    strays = []
    for use in _MACRO_USE.finditer(bytes(code)):
        if is_cpp and use[0].startswith(b"__") and use[0][2:3].islower() and not _MICROSOFT.match(use[0]):
            continue  # An ordinary name in the C++ library.
        head = None
        if is_cpp and b"(" in use[0] and code[use.end() : use.end() + 1] == b">":
            head = _statement_before(code, use.start())
            if _TEMPLATE_HEAD.search(head):  # In `template <class T, ENABLE_IF(...)>`, the name can stay.
                arguments = use.start() + use[0].index(b"("), use.end()
                blank(code, *arguments)
                strays.append((arguments, False))
                continue
        for before, after in _RULES:
            if after.match(code, use.end()):
                head = _statement_before(code, use.start()) if head is None else head
                if before.search(head) and not _INITIALIZER.search(head):
                    blank(code, *use.span())
                    strays.append((use.span(), not head))
                    break
    return strays


def _statement_before(code: bytearray, position: int) -> bytes:
    text = bytes(code[max(position - _MAX_HEAD, 0) : position])
    start = max(text.rfind(b";"), text.rfind(b"{"), text.rfind(b"}")) + 1
    return _LABEL.sub(b"", b" ".join(text[start:].split())).lstrip()
