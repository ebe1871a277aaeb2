"""Lowers a text with its language's class. A parse worker runs this, and loads nothing of the resolver."""

import hashlib
import pkgutil
from functools import cache
from pathlib import Path

from rlm_lsp.languages import front_end_of
from rlm_lsp.syntax.formats import code_in
from rlm_lsp.workspace.parsing.jobs import PARSE_SECONDS, time_limit

_HERE = Path(__file__).parent


def lowering_job(format_name: str, text: str) -> bytes:
    with time_limit(3 * PARSE_SECONDS):
        return lower(format_name, text)


def lower(format_name: str, text: str) -> bytes:
    """The packed IR of the code in a file, or nothing if it holds none. A hostile text may crash the parser."""
    if not (code := code_in(format_name, text)):
        return b""
    front_end = front_end_of(code.language)
    lowering = pkgutil.resolve_name(f"{__package__}.{front_end.folder}.{front_end.lowering}")
    lowerer = lowering(code.language, as_bytes(code.text))
    lowerer.format_name = format_name
    packed: bytes = lowerer.run()
    return packed


def as_bytes(code: str) -> bytes:
    """UTF-8 with a final line end, without which Kotlin's scanner never returns from a closing annotation."""
    return code.encode(errors="replace").removesuffix(b"\n") + b"\n"


@cache
def version_of(language: str) -> bytes:
    """A hash of the code that lowers a language. Stored IR that bears another is made anew."""
    paths = [*_HERE.with_name("ir").glob("*.py"), *_HERE.glob(f"{front_end_of(language).folder}/*.py")]
    sources = (path.read_bytes() for path in sorted([*paths, *_HERE.glob("shared/*.py")]))
    return hashlib.blake2b(b"".join(sources), digest_size=8).digest()
