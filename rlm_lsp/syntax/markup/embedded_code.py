"""Leaves of a markup file only its code, with everything where it was, so that a script grammar can read it."""

import re

from tree_sitter import Parser

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.grammars import grammar_of
from rlm_lsp.syntax.code.masks.blanking import blanked
from rlm_lsp.syntax.formats import Code
from rlm_lsp.syntax.markup.scanner import Markup, scan

_GRAMMARS = {b"ts": "typescript", b"typescript": "typescript", b"tsx": "tsx"}
_TEMPLATE_TAG = re.compile(rb"(\{\{.*?\}\})|\{%.*?%\}|\{#.*?#\}")
_NAMES = re.compile(
    rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(?<![\w$/])([A-Za-z_$][\w$]*+(?:\.[A-Za-z_$][\w$]*+)*+)"""
)
_STORE = re.compile(rb"(?<![\w$.])\$(?!(?:state|derived|effect|props|bindable|inspect|host)\b)(?=([A-Za-z_]\w*))")
_DECLARATION = re.compile(rb"\s*(?:\{|function\b|class\b)")
_HOW_FAR_BACK = 200


def scripts_of(dialect: str, source: bytes, markup: Markup) -> tuple[str, bytearray]:
    """The grammar that they need, and the file with all else blanked."""
    code = bytearray(blanked(source))
    for script in markup.scripts:
        body = source[slice(*script.body)]
        code[slice(*script.body)] = _TEMPLATE_TAG.sub(_placeholder, body) if dialect == "html" else body
    named = (_GRAMMARS.get(script.attributes.get(b"lang", b"")) for script in markup.scripts)
    return "tsx" if dialect == "astro" else next(filter(None, named), "javascript"), code


def markup_code(language: str, text: str) -> Code | None:
    """The scripts, and as statements of their own the markup's expressions and the names in component tags."""
    source = text.encode(errors="replace")
    markup = scan(language, source)
    if language == "html" and not markup.scripts and not markup.expressions:
        return None
    grammar, code = scripts_of(language, source, markup)
    writer = _Statements(grammar, source, code)
    pieces = [(script.body, writer.end_script) for script in markup.scripts]
    pieces += [(span, writer.expression) for span in markup.expressions]
    pieces += [(span, writer.tag) for span in markup.component_tags]
    for span, write in sorted(pieces, key=lambda piece: piece[0]):
        write(span)
    return Code(grammar, (_with_plain_stores(bytes(code)) if language == "svelte" else code).decode())


def _placeholder(tag: re.Match[bytes]) -> bytes:
    return (b"0" if tag[1] else b" ").ljust(len(tag[0]))


def _with_plain_stores(code: bytes) -> bytes:
    """In Svelte, `$count` is a use of the store `count`."""
    plain = set(re.findall(rb"(?<![\w$])[A-Za-z_]\w*", code))
    return _STORE.sub(lambda store: b" " if store[1] in plain else b"$", code)


class _Statements:
    """Writes pieces in source order. The semicolons and parentheses that they need go in the blanks around them."""

    def __init__(self, grammar: str, source: bytes, code: bytearray) -> None:
        self._parser, self._source, self._code = Parser(grammar_of(grammar)), source, code
        self._free_from = 0

    def end_script(self, span: Span) -> None:
        self._code[span[1] : span[1] + 1] = self._code[span[1] : span[1] + 1].replace(b" ", b";")
        self._free_from = span[1] + 1

    def tag(self, span: Span) -> None:
        words = self._source[slice(*span)].split(b"-")
        name = b"".join(word[:1].upper() + word[1:] for word in words) if len(words) > 1 else words[0]
        self._write(span[0], b";", name.ljust(span[1] - span[0]), b"")

    def expression(self, span: Span) -> None:
        """Of one that the grammar rejects, such as a Vue filter or a Svelte snippet's head, the names are kept."""
        text = self._source[slice(*span)]
        if not text.strip() or (not _DECLARATION.match(text) and self._write(span[0], b";", text, b"")):
            return
        if not self._write(span[0], b";(", text, b")"):
            for name in _NAMES.finditer(self._source, *span):
                if name[1]:
                    self._write(name.start(), b";", name[1], b"")

    def _write(self, start: int, opening: bytes, text: bytes, closing: bytes) -> bool:
        code, end = self._code, start + len(text)
        nearby = range(start - 1, max(self._free_from, start - _HOW_FAR_BACK) - 1, -1)
        blanks = [at for _, at in zip(opening, (at for at in nearby if code[at] == ord(" ")), strict=False)]
        if len(blanks) < len(opening) or code[end : end + len(closing)] != b" " * len(closing):
            return False
        # The `;0` shows whether something can follow on the line.
        root = self._parser.parse(opening + text + closing + b";0").root_node
        if root.has_error or root.children[-1].is_extra:
            return False
        for at, byte in zip(reversed(blanks), opening, strict=True):
            code[at] = byte
        code[start : end + len(closing)] = text + closing
        self._free_from = end + len(closing)
        return True
