"""Finds what a grammar could not follow, and whether it matters.

After an unclosed bracket a grammar may swallow the rest of the file, but the indentation still shows what was meant.
So each indented block is parsed alone, under the lines that enclose it, to find the smallest blocks that fail.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node, Parser

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.grammars import grammar_of

_MAX_SOURCE = 400_000
_MAX_DEPTH = 4
_LINE = re.compile(rb"^([ \t]*)\S.*\n?", re.M)
_CONTINUATION = re.compile(
    rb"[)\]{>|&.:?]|\w+(?: slots)?:$"
    rb"|(?:else|elif|elsif|elseif|except|finally|catch|rescue|ensure|when|where|end|fi|done|esac)\b"
)
_FINISHED = re.compile(rb"[;}] *(?:/[/*].*)?\Z|\Aend\Z|\A[\w.]+ = |\A(?:namespace\b|extern \").*\{\Z|\A<\?php")
_TEXT = re.compile(r"comment|string|heredoc")
# What opens or closes a block whose contents are not indented.
_SCAFFOLD = re.compile(rb'\s*(?:(?:inline +)?namespace\b|extern "|<\?php|\};?\s*(?:/[/*]|#|\Z))')

_STRUCTURE = re.compile(
    rb"""["'`{}\n]|\b(?:def|fn|func?|function|class|struct|import|use|do|done|end|if|fi|then|case|esac)\b"""
)
_NAME = re.compile(r"identifier|name|word|constant")
_FUNCTION = re.compile(r"function|method|lambda|closure|constructor|func_literal|init_decl")
# In C and C++, where unknown macros abound, the lists that hold no definition.
_C_LISTS = frozenset({"parameter_list", "template_parameter_list", "argument_list", "initializer_list"})


@dataclass
class _Block:
    indent: int
    lines: list[Span] = field(default_factory=list)
    """Its own lines: the first, and those at the same indentation that continue it."""
    children: list["_Block"] = field(default_factory=list)
    end: int = 0
    last_code: bytes = b""
    """The last of its own lines that is no comment, unless a child has come since."""


def errors_in(root: Node) -> Iterator[Node]:
    """The outermost nodes that the grammar rejected or made up, in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        if inner:
            pending += reversed(inner)
        elif node.has_error:
            yield node


def is_harmless(language: str, error: Node) -> bool:
    """Whether an error can have cost no definition, no range and no use of a name."""
    is_c = language in ("c", "cpp")
    if error.is_missing:
        return error.type in ("!", ";", ",") or (error.is_named and (_is_in_list if is_c else _is_in_body)(error))
    text = error.text or b""
    is_balanced = text.count(b"(") == text.count(b")") and text.count(b"[") == text.count(b"]")
    if not error.is_error or not is_balanced or _STRUCTURE.search(text):
        return False
    return _is_in_list(error) if is_c else not _NAME.search(str(error)) and _is_in_body(error)


def _is_in_list(error: Node) -> bool:
    return any(node.type in _C_LISTS for node in _ancestors(error))


def _is_in_body(error: Node) -> bool:
    for node in _ancestors(error):
        if _FUNCTION.search(node.type) and "call" not in node.type:
            body = node.child_by_field_name("body") or node.children[-1]
            if body.start_byte < error.start_byte and error.end_byte < body.end_byte:
                return True
    return False


def _ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def faulty_spans(language: str, source: bytes, root: Node | None) -> list[Span]:
    """The runs of whole lines to blank so that the rest parses. The tree, if trusted, tells where strings are."""
    if len(source) > _MAX_SOURCE:
        return []
    search = _Search(Parser(grammar_of(language)), source)
    return search.faults(_blocks(source, root), [], 1)


class _Search:
    def __init__(self, parser: Parser, source: bytes) -> None:
        self._parser = parser
        self._source = source
        self._preamble = b"<?php\n" if source.startswith(b"<?php") else b""
        self._budget = 3 * len(source) + 100_000

    def faults(self, blocks: list[_Block], context: list[Span], depth: int) -> list[Span]:
        faults = []
        for block in blocks:
            span = block.lines[0][0], block.end
            is_scaffold = not block.children and _SCAFFOLD.match(self._source, *span)
            if is_scaffold or self._parses([*context, span]):
                continue
            frame = context + block.lines
            can_narrow = block.children and depth < _MAX_DEPTH and self._parses(frame)
            inner = self.faults(block.children, frame, depth + 1) if can_narrow else []
            # Blocks that fail only together still leave the lines around them.
            faults += inner or ([(child.lines[0][0], child.end) for child in block.children] if can_narrow else [span])
        return faults

    def _parses(self, spans: list[Span]) -> bool:
        if self._budget < 0:
            return True
        text = self._preamble + b"".join(self._source[start:end] for start, end in sorted(spans))
        self._budget -= len(text)
        return not self._parser.parse(text).root_node.has_error


def _blocks(source: bytes, root: Node | None) -> list[_Block]:
    top = _Block(-1)
    stack = [top]
    for line in _LINE.finditer(source):
        # A line of text goes with the line before, wherever it starts.
        if len(stack) == 1 or not _is_text(source, root, line):
            indent = len(line[1])
            while stack[-1].indent > indent:
                stack.pop()
            if stack[-1].indent == indent and not _continues(stack[-1], line):
                stack.pop()
            if stack[-1].indent < indent:
                stack.append(_add_child(stack[-1], indent))
            stack[-1].last_code = line[0].strip()
        stack[-1].lines.append(line.span())
        for block in stack:
            block.end = line.end()
    return top.children


def _add_child(parent: _Block, indent: int) -> _Block:
    if parent.lines and parent.children and parent.children[0].indent > indent:
        # Those deeper lines were the rest of a long header.
        parent.lines += [(child.lines[0][0], child.end) for child in parent.children]
        parent.children.clear()
    parent.last_code = b""
    parent.children.append(_Block(indent))
    return parent.children[-1]


def _is_text(source: bytes, root: Node | None, line: re.Match[bytes]) -> bool:
    """Whether the line carries on a string, comment or macro, or is a comment or directive at the margin."""
    start = line.end(1)
    if not line[1] and source.startswith((b"#def", b"#include", b"# ", b"//", b"/*"), start):
        return True
    if source.endswith(b"\\\n", 0, line.start()):
        return True
    node = root and root.descendant_for_byte_range(line.start() - 1, line.start())
    if not (node and node.parent and _TEXT.search(node.type)):
        return False
    is_unclosed_quote = node.type == "string_fragment" and node.parent.type != "template_string"
    return not is_unclosed_quote and ("comment" not in node.type or node.end_byte > start)


def _continues(block: _Block, line: re.Match[bytes]) -> bool:
    is_finished = _FINISHED.search(block.last_code)
    if line[0].lstrip().startswith(b"}"):
        return not is_finished
    # Besides an `else` or a closer, what directly follows a decorator, a `template` line or a return type.
    is_directly_below = block.last_code and block.lines[-1][1] == line.start()
    return bool(_CONTINUATION.match(line[0].strip()) or (is_directly_below and not is_finished))
