"""Which symbols get a summary, and the hash under which it is stored."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from rlm_lsp.syntax.formats import family_of
from rlm_lsp.syntax.outline import VALUE_KINDS, Symbol
from rlm_lsp.syntax.secret_values.masking import mask_literals
from rlm_lsp.workspace.source_file import SourceFile

MINIFIED_WIDTH = 1000


class Subject(NamedTuple):
    digest: bytes
    symbol: Symbol
    position: int
    """In the outline's symbols."""


def gets_summaries(language: str | None) -> bool:
    """Data and configuration explain themselves, and may hold what should not be sent."""
    return family_of(language) in {"code", "schema", "document"}


def subjects_of(source: SourceFile) -> list[Subject]:
    return [
        Subject(digest, symbol, position)
        for position, symbol in enumerate(source.outline.symbols)
        if (digest := digest_of(source, symbol))
    ]


def digest_of(source: SourceFile, symbol: Symbol) -> bytes | None:
    """None for what gets no summary. This is a stored format: changing it loses every summary."""
    if not gets_summaries(source.language) or symbol.kind in VALUE_KINDS or symbol.start_line > len(source.lines):
        return None
    if len(source.lines[symbol.start_line - 1]) > MINIFIED_WIDTH:
        return None
    # The name tells apart symbols that share their lines.
    named_source = f"{symbol.name}\n{source.excerpt(symbol.start_line, symbol.end_line).strip()}"
    return hashlib.sha256(named_source.encode(errors="replace")).digest()[:16]


def outermost(subjects: Iterable[Subject], limit: int) -> list[Subject]:
    """Up to `limit`, still in source order. The most deeply nested are the first to be left out."""
    kept = sorted(subjects, key=lambda subject: subject.symbol.depth)[:limit]
    return sorted(kept, key=lambda subject: subject.position)


def clipped(text: str, limit: int) -> str:
    """The start and the end of a long text. It is masked first, since the cut may part a secret from its name."""
    text, tail = mask_literals(text), limit // 4
    return text if len(text) <= limit else f"{text[: limit - tail]}\n[…]\n{text[-tail:]}"
