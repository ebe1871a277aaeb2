"""The work that a parse worker does. Everything here may crash or hang on a hostile file."""

import dataclasses
import faulthandler
import marshal
import signal
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple

from rlm_lsp.syntax.formats import family_of, read_format
from rlm_lsp.syntax.outline import Fold, Outline, Symbol
from rlm_lsp.syntax.secret_values.outlines import masked_outline
from rlm_lsp.workspace.index.name_list import pack_names, vocabulary_of

if TYPE_CHECKING:
    from rlm_lsp.syntax.terms import FileTerms

PARSE_SECONDS = 5
PDF_SECONDS = 60
_PLAIN_MARSHAL = 2
"""Later versions look for shared objects, which takes longer than writing them twice."""

Purpose = Literal["outline", "words", "source", "other"]
"""An outline alone, the words alone, or all that the index keeps of a source file or of any other."""

_PLAIN_FIELDS = [field.name for field in dataclasses.fields(Outline)][2:]


class PackedParse(NamedTuple):
    """A content's parse, in the form that the index stores."""

    outline: bytes
    problem: str = ""
    extracted_text: str = ""
    """The text of a PDF or a notebook."""
    names: bytes = b""
    vocabulary: bytes = b""
    """See `name_list` for both."""
    terms: "FileTerms | None" = None
    traits: int = 0


def parse(language: str | None, content: str | bytes, title: str, purpose: Purpose, problem: str) -> PackedParse:
    """`content` is bytes if the text must be extracted. A `problem` is a reason to make no outline."""
    text, outline = content if isinstance(content, str) else "", Outline(problem=problem)
    if language and purpose != "words" and not problem:
        with time_limit(PARSE_SECONDS if isinstance(content, str) else PDF_SECONDS):
            text, outline = read_format(language, content, title)
            # Configuration was masked as it was read, unless it was asked for verbatim.
            outline = outline if family_of(language) == "data" else masked_outline(outline)
    parsed = PackedParse(pack_outline(outline), outline.problem, text if isinstance(content, bytes) else "")
    if purpose == "outline":
        return parsed
    from rlm_lsp.syntax.terms import file_terms, words_alone

    if purpose == "words":
        return parsed._replace(terms=words_alone(language, text))
    names = pack_names(outline.symbols)
    return parsed._replace(
        names=names, vocabulary=vocabulary_of(names), terms=file_terms(language, text, outline, purpose == "source")
    )


def unparsed(problem: str) -> PackedParse:
    return PackedParse(pack_outline(Outline(problem=problem)), problem)


def pack_outline(outline: Outline) -> bytes:
    symbols, folds = list(map(tuple, outline.symbols)), list(map(tuple, outline.folds))
    rest = [getattr(outline, name) for name in _PLAIN_FIELDS]
    return zlib.compress(marshal.dumps((symbols, folds, *rest), _PLAIN_MARSHAL), 1)


def unpack_outline(packed: bytes) -> Outline:
    symbols, folds, *rest = marshal.loads(zlib.decompress(packed))
    return Outline(tuple(map(Symbol._make, symbols)), tuple(map(Fold._make, folds)), *rest)


def unpack_symbol(packed: bytes, index: int) -> Symbol:
    return Symbol._make(marshal.loads(zlib.decompress(packed))[0][index])


@contextmanager
def time_limit(seconds: int) -> Iterator[None]:
    """Ends the process, since nothing gentler stops native code. CPU time is fair on a busy machine."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        if sys.platform == "win32":
            faulthandler.cancel_dump_traceback_later()
        else:
            signal.setitimer(signal.ITIMER_PROF, 0)
