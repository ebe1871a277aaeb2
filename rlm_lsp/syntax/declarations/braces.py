"""Protocol Buffers and style sheets, whose outlines need only their braces and semicolons."""

import re
from dataclasses import dataclass

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.doc_text import doc_text
from rlm_lsp.syntax.outline import Kind, Outline
from rlm_lsp.syntax.parts import MAX_DEPTH, Parts

MAX_RULES = 2000

_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)|(?<![:(\w])//.*+(?:\n[ \t]*+//.*+)*+"
_OPAQUE = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|url\([^()"'\n]*+\)|[#@]\{[^{}\n]*+\}|\[[^\[\]]*+\]|\\."""
_TOKEN = re.compile(rb"(?P<comment>%s)|(?P<mark>[{};])|%s|[\w-]+(?<!url)|\S" % (_COMMENT, _OPAQUE))

_PROTO_BLOCK = re.compile(rb"(message|enum|service|extend|oneof|rpc)\s+([\w.]+)")
_PROTO_FIELD = re.compile(rb"(?!option\b)[^=]*?\b(\w+)\s*=\s*-?\d")
_PROTO_KINDS: dict[bytes, Kind] = {
    b"message": "struct",
    b"enum": "enum",
    b"service": "interface",
    b"extend": "impl",
    b"oneof": "field",
    b"rpc": "method",
}
_STYLE_DEFINITION = re.compile(rb"@(?:mixin|function|(?:-\w+-)?keyframes)\s+([\w-]+)")
_STYLE_VARIABLE = re.compile(rb"((?:--|[$@])[\w-]+)\s*:")
_STYLE_IMPORT = re.compile(rb"@(?:import|use|forward)\b")


@dataclass(slots=True)
class _Statement:
    start: int
    head_end: int
    """Before its brace or semicolon."""
    end: int
    comment: Span | None
    body: list["_Statement"] | None = None


def protobuf_outline(language: str, text: str) -> Outline:
    parts = Parts(text)
    top, problem = _statements(parts)
    waiting = [(statement, "", b"", 1) for statement in top]
    for statement, prefix, holder, depth in waiting:
        head = parts.source, statement.start, statement.head_end
        if block := _PROTO_BLOCK.match(*head):
            qualified = _add(parts, _PROTO_KINDS[block[1]], statement, block.span(2), prefix)
            if block[1] != b"rpc" and depth < MAX_DEPTH:
                inner = prefix if block[1] == b"oneof" else f"{qualified}."
                waiting += [(member, inner, block[1], depth + 1) for member in statement.body or ()]
        elif holder and (member := _PROTO_FIELD.match(*head)):
            _add(parts, "constant" if holder == b"enum" else "field", statement, member.span(1), prefix)
    imports = [parts.text(each.start, each.head_end) for each in top if parts.source.startswith(b"import", each.start)]
    return Outline(parts.symbols(), imports=tuple(imports), problem=problem)


def style_outline(language: str, text: str) -> Outline:
    """CSS, SCSS and Less. A nested rule keeps its selector as written."""
    parts = Parts(text)
    if parts.is_minified:
        return Outline()
    top, problem = _statements(parts)
    waiting = [(statement, 1) for statement in top]
    for statement, depth in waiting:
        head = parts.source, statement.start, statement.head_end
        if len(parts) == MAX_RULES:
            problem = f"only {MAX_RULES:,} rules are outlined"
            break
        if definition := _STYLE_DEFINITION.match(*head):
            _add(parts, "rule", statement, definition.span(1))
        elif variable := _STYLE_VARIABLE.match(*head):
            _add(parts, "key", statement, variable.span(1))
        elif statement.body is not None and statement.head_end > statement.start:
            _add(parts, "rule", statement, (statement.start, statement.head_end))
            waiting += [(inner, depth + 1) for inner in statement.body if depth < MAX_DEPTH]
    imports = [parts.text(each.start, each.head_end) for each in top if _STYLE_IMPORT.match(parts.source, each.start)]
    return Outline(parts.symbols(), imports=tuple(imports), problem=problem)


def _add(parts: Parts, kind: Kind, statement: _Statement, name: Span, prefix: str = "") -> str:
    comment = statement.comment
    return parts.add(
        kind,
        parts.text(*name),
        (statement.start, statement.end),
        name,
        signature=parts.text(statement.start, statement.head_end),
        prefix=prefix,
        doc=doc_text(parts.source, *comment) if comment else "",
    )


def _statements(parts: Parts) -> tuple[list[_Statement], str]:
    """The top level, and the first brace that has no partner."""
    source = parts.source
    top: list[_Statement] = []
    unclosed: list[tuple[_Statement, list[_Statement]]] = []
    body, current, comment, code_end, stray = top, None, None, 0, None
    for token in _TOKEN.finditer(source):
        start, end = token.span()
        if token["comment"]:
            starts_line = not code_end or source.find(b"\n", code_end, start) >= 0
            comment = (start, end) if starts_line else None
            continue
        mark = token["mark"]
        if current is None and mark in (None, b"{"):
            is_above = comment and source.count(b"\n", comment[1], start) <= 1
            current = _Statement(start, start, end, comment if is_above else None)
            body.append(current)
        if mark == b"}" and unclosed:
            closed, body = unclosed.pop()
            closed.end = end
        elif mark == b"}":
            stray = stray or start
        elif current and mark == b"{":
            unclosed.append((current, body))
            body = current.body = []
            current.end = len(source)
        elif current:
            current.head_end, current.end = current.head_end if mark else end, end
        current, comment, code_end = None if mark else current, None, end
    fault = unclosed[0][0].start if unclosed else stray
    return top, "" if fault is None else f"not fully parsed at L{parts.line(fault)}"
