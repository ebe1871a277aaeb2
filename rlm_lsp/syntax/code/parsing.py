"""From text to a syntax tree and what the language's query finds in it."""

from typing import NamedTuple

from tree_sitter import Node, Parser

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.captures import Captures, capture
from rlm_lsp.syntax.code.grammars import grammar_of
from rlm_lsp.syntax.code.masks.python_bodies import SMALLEST_WORTH_SKIMMING, skim
from rlm_lsp.syntax.code.masks.rust_macros import without_item_macros
from rlm_lsp.syntax.code.recovery import recover
from rlm_lsp.syntax.code.repairs.reading import read


class SyntaxTree(NamedTuple):
    language: str
    """That of the grammar used: a C header may turn out to be C++."""
    source: bytes
    """The text as UTF-8. In some languages, parts that no outline needs are blanked."""
    root: Node
    found: Captures
    unparsed: list[Span]
    """What the grammar could not follow, if that may have cost a definition or a use."""


def encode(text: str) -> bytes:
    """UTF-8 with a final line end, without which Kotlin's scanner never returns from a closing annotation."""
    return text.encode(errors="replace").removesuffix(b"\n") + b"\n"


def parse(language: str, text: str) -> SyntaxTree:
    source = encode(text)
    if language in ("c", "cpp"):
        return _parse_c(language, source)
    return _parse(language, without_item_macros(source) if language == "rust" else source)


def parse_for_outline(language: str, text: str) -> SyntaxTree:
    """Like `parse`, but the tree may lack what no outline needs."""
    if language == "python" and len(text) >= SMALLEST_WORTH_SKIMMING:
        source = encode(text)
        skimmed = skim(source)
        root = Parser(grammar_of(language)).parse(skimmed).root_node
        if not root.has_error:
            return SyntaxTree(language, source, root, capture(language, skimmed, root), [])
    return parse(language, text)


def full_tree(language: str, text: str) -> tuple[str, Node]:
    """The language of the grammar used, and a tree that holds every use of a name at its offset in `encode(text)`."""
    source = encode(text)
    if language == "c":
        from rlm_lsp.syntax.code.masks.c_masks import is_cpp

        language = "cpp" if is_cpp(source) else language
    elif language == "rust":
        source = without_item_macros(source)
    return language, read(language, source).root


def _parse_c(language: str, source: bytes) -> SyntaxTree:
    from rlm_lsp.syntax.code.masks.c_masks import mask  # Its patterns take a while to compile.

    masked = mask(source)
    parsed = _parse("cpp" if masked.is_cpp else language, masked.for_parser)
    parsed.found.attributes.update(masked.leading_macros)
    return parsed._replace(source=masked.with_macros)


def _parse(language: str, source: bytes) -> SyntaxTree:
    root, repaired = read(language, source)
    if language in ("csharp", "swift") and b"#if" in source and (root.has_error or repaired != source):
        from rlm_lsp.syntax.code.masks.conditionals import without_conditionals

        source = without_conditionals(language, source)
        root, repaired = read(language, source)
    found = capture(language, repaired, root)
    if not root.has_error:
        return SyntaxTree(language, source, root, found, [])
    return SyntaxTree(language, source, root, *recover(language, repaired, root, found))
