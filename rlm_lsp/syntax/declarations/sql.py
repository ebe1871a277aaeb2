"""What SQL creates and alters. Dialects agree on little more than how those statements begin, so only that is read."""

import re

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.masks.blanking import blanked
from rlm_lsp.syntax.outline import Kind, Outline
from rlm_lsp.syntax.parts import Parts

_KINDS: dict[bytes, Kind] = {
    b"table": "struct",
    b"view": "struct",
    b"type": "type",
    b"domain": "type",
    b"function": "function",
    b"procedure": "function",
    b"proc": "function",
    b"trigger": "function",
    b"index": "variable",
    b"sequence": "variable",
    b"policy": "variable",
    b"schema": "module",
}
_COMMENT_MARKS = (b"--",)

# A backslash escapes a quote in MySQL alone, so it does unless the string could end there.
_NOT_CODE = re.compile(
    rb"--.*+|/\*(?s:.*?)\*/|(?P<string>'(?:[^'\\]++|\\\\|\\'(?![\s,;)])|\\)*+')"
    rb"|(?i:\bas|\bdo)\s++(?P<body>(?P<quote>\$\w*+\$)(?s:.*?)(?P=quote))"
)
_NAME = rb'(?:"[^"\n]++"|`[^`\n]++`|\[[^\]\n]++\]|[\w$#\x80-\xff]++)'
_DEFINITION = re.compile(
    rb"(?:^|;)[ \t]*+(?P<verb>create|alter)\s++(?:(?!on\b)[^\s;(]++\s++){0,8}?(?P<kind>%s)\s++"
    rb"(?:(?:if|not|exists|only|concurrently)\s++)*+(?!on\b)(?P<owners>(?:%s\.)*+)(?P<name>%s)"
    % (b"|".join(_KINDS), _NAME, _NAME),
    re.I | re.M,
)
_BOUNDARY = rb"^(?:go\b|/[ \t]*$|(?:create|alter|grant|delimiter)\s)|\Z"
_STATEMENT_END = re.compile(rb";|" + _BOUNDARY, re.I | re.M)
_ROUTINE_MARK = re.compile(
    rb"\b(?:(?P<opens>begin(?!\s++tran)|case)|end\s++(?:if|loop|while|repeat)"
    rb"|(?P<closes>end)\b(?:\s++case)?)\b|(?P<boundary>%s)" % _BOUNDARY,
    re.I | re.M,
)
_END_LABEL = re.compile(rb"[ \t]*+\w*+\s*+;|")
_HEAD_END = re.compile(rb"\s(?:as|is|begin)\b|;|\Z", re.I)
_COLUMNS_START = re.compile(rb"\s*+\(")
_COLUMN = re.compile(
    rb"\s*+(?!(?:constraint|primary|foreign|unique|check|like|exclude|fulltext|spatial)\b"
    rb"|(?:key|index)\s*+(?:(?!varchar|char)%s\s*+)?\()(%s)" % (_NAME, _NAME),
    re.I,
)
_OWNERSHIP = re.compile(rb"\s++owner\s++to\b", re.I)


def sql_outline(language: str, text: str) -> Outline:
    parts = Parts(text)
    code = _NOT_CODE.sub(_hidden, parts.source)
    position = 0
    while found := _DEFINITION.search(code, position):
        kind, start = _KINDS[found["kind"].lower()], found.start("verb")
        end = _routine_end(code, found.end()) if kind == "function" else _statement_end(code, found.end())
        position = max(end - 1, found.end())
        if found["verb"].lower() == b"alter" and kind != "function":
            kind = "impl"
        if _OWNERSHIP.search(code, found.end(), end):
            continue
        columns = _COLUMNS_START.match(code, found.end(), end) if kind == "struct" else None
        head_end = _HEAD_END.search(code, found.end(), end) if kind in ("struct", "function") else None
        qualified = parts.add(
            kind,
            _unquoted(found["name"]),
            (start, end),
            found.span("name"),
            signature=parts.text(start, found.end() if columns else head_end.start() if head_end else end).rstrip(";"),
            prefix=_unquoted(found["owners"]),
            comment_marks=_COMMENT_MARKS,
        )
        for span in _items(code, columns.end(), end) if columns else ():
            if column := _COLUMN.match(code, *span):
                span = column.start(1), column.start() + len(code[slice(*span)].rstrip())
                name, signature = _unquoted(column[1]), parts.text(*span)
                parts.add("field", name, span, column.span(1), signature=signature, prefix=f"{qualified}.")
    return Outline(parts.symbols())


def _hidden(found: re.Match[bytes]) -> bytes:
    """Comments become blanks, and strings and routines' quoted bodies empty strings."""
    if not found["string"] and not found["body"]:
        return blanked(found[0])
    quoted = found["string"] or found["body"]
    return found[0][: -len(quoted)] + b"'" + blanked(quoted[1:-1]) + b"'"


def _unquoted(name: bytes) -> str:
    return name.translate(None, b'"`[]').decode(errors="replace")


def _statement_end(code: bytes, position: int) -> int:
    end = _STATEMENT_END.search(code, position)
    assert end
    return end.end() if end[0] == b";" else position + len(code[position : end.start()].rstrip())


def _routine_end(code: bytes, position: int) -> int:
    """After the END of its BEGIN, if one comes before the next definition. Semicolons end only its inner statements."""
    depth, has_begun = 0, False
    for mark in _ROUTINE_MARK.finditer(code, position):
        if mark["boundary"] is not None and (not depth or not mark[0]):
            break
        has_begun = has_begun or mark[0].lower() == b"begin"
        depth += bool(mark["opens"]) - bool(mark["closes"])
        if has_begun and depth <= 0 and (label := _END_LABEL.match(code, mark.end())):
            return label.end()
    return _statement_end(code, position)


def _items(code: bytes, start: int, end: int) -> list[Span]:
    """Of the list in parentheses that starts here."""
    items, depth = [], 0
    for mark in re.compile(rb"[(),]").finditer(code, start, end):
        depth += (mark[0] == b"(") - (mark[0] == b")")
        if depth < 0 or (not depth and mark[0] == b","):
            items.append((start, mark.start()))
            start = mark.end()
        if depth < 0:
            break
    return items
