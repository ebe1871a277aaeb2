"""From text to a syntax tree and what the language's query finds in it."""

from typing import NamedTuple

from tree_sitter import Node, Parser

from rlm_lsp.syntax.captures import Captures, capture
from rlm_lsp.syntax.grammars import grammar_of


class Parsed(NamedTuple):
    source: bytes
    """What was parsed: the text as UTF-8, perhaps with parts blanked."""
    root: Node
    found: Captures


def parse(language: str, text: str) -> Parsed:
    source = text.encode(errors="replace")
    if language in ("c", "cpp"):
        from rlm_lsp.syntax.c_masks import mask  # Its patterns take a while to compile.

        source, is_cpp = mask(source)
        language = "cpp" if is_cpp else language
    root = Parser(grammar_of(language)).parse(source).root_node
    return Parsed(source, root, capture(language, source, root))


def first_error(root: Node) -> int | None:
    """The offset of the first thing that the grammar rejects."""
    if not root.has_error:
        return None
    node = root
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node.start_byte
