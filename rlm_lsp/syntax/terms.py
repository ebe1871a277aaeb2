"""What the full-text index keeps of one file."""

import zlib
from collections import Counter
from typing import NamedTuple

from rlm_lsp.syntax.languages import DOCUMENT_LANGUAGES
from rlm_lsp.syntax.outline import VALUE_KINDS, Outline
from rlm_lsp.syntax.words import terms_by_line, terms_of

BANDS = 7
"""A term's count in a file is kept only as its band: 1, 2-3, 4-7 and so on up to 64 or more."""
_TOP_BAND_COUNT = 1 << (BANDS - 1)


class FileTerms(NamedTuple):
    length: int
    """How many terms the file has."""
    lines: bytes
    """The terms of each line in order, compressed. `read_lines` gives them back."""
    identifiers: str
    """The distinct words of a code file as they are spelt, with a space before and after each."""
    names: str
    """The distinct terms in the names of its definitions and sections, and the `definition_term` of each."""
    bands: tuple[str, ...]
    """Its distinct terms, by band."""


def file_terms(language: str, text: str, outline: Outline) -> FileTerms:
    lines, words = terms_by_line(text)
    counts = Counter(lines.split())
    bands: list[list[str]] = [[] for _ in range(BANDS)]
    for term, count in counts.items():
        bands[count.bit_length() - 1 if count < _TOP_BAND_COUNT else -1].append(term)
    names = {symbol.name for symbol in outline.symbols if symbol.depth == 0 or symbol.kind not in VALUE_KINDS}
    defined = {definition_term(symbol.name) for symbol in outline.symbols if symbol.name.isidentifier()}
    return FileTerms(
        length=counts.total(),
        lines=zlib.compress(lines.encode(), 1),
        identifiers="" if language in DOCUMENT_LANGUAGES else f" {words} ",
        names=" ".join(defined.union(terms_of(" ".join(names)))),
        bands=tuple(map(" ".join, bands)),
    )


def definition_term(name: str) -> str:
    """The term that only a file defining this very name has. No other term holds an underscore."""
    return f"_{name.lower()}"


def read_lines(lines: bytes) -> list[str]:
    return zlib.decompress(lines).decode().split("\n")
