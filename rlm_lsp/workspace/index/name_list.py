"""A content's symbol names as one string of bytes, which a search scans at the speed of memory.

Each symbol, in outline order, is a line end, its name in lower case, a tab, and one control character for its
name_rank. A name can therefore be matched whole, by its start or anywhere with a plain `find`.

A content's *vocabulary* is the distinct pieces of that string between underscores. In generated headers it is a
hundredth of the size, so it stays in memory and tells which lists are worth loading.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rlm_lsp.syntax.outline import VALUE_KINDS, Symbol

_LOWEST_MARK = 0x10
_GROUPS = (
    dict.fromkeys(("section", "impl", "target"), 1)
    | dict.fromkeys(VALUE_KINDS, 2)
    | dict.fromkeys(("key", "rule", "block", "cell"), 3)
)
_DEEPEST = 3
LABEL_RANK = 3 * (_DEEPEST + 1)
"""From this rank on, a name is a key, a rule or the like, and no definition."""
_MARK = re.compile(rb"(?<=\t).")


class NameMatch(NamedTuple):
    name: bytes
    name_rank: int
    offset: int


def name_rank(symbol: Symbol) -> int:
    """Lower for what a search more likely wants: definitions, sections, values, keys; then the less nested."""
    return _GROUPS.get(symbol.kind, 0) * (_DEEPEST + 1) + min(symbol.depth, _DEEPEST)


def pack_names(symbols: Iterable[Symbol]) -> bytes:
    entries = [f"\n{' '.join(symbol.name.split())}\t{chr(_LOWEST_MARK + name_rank(symbol))}" for symbol in symbols]
    return "".join(entries).lower().encode()


def vocabulary_of(names: bytes) -> bytes:
    return b"_%s_" % b"_".join(set(_MARK.sub(b"_", names).split(b"_")))


def might_hold(vocabularies: Mapping[int, bytes], needle: bytes) -> Mapping[int, bytes]:
    """Those of the vocabularies whose names may hold the needle."""
    # Each piece keeps the underscores beside it, which makes it rarer.
    pieces = [piece for piece in needle.replace(b"_", b"_\0_").split(b"\0") if piece.strip(b"_")]
    for piece in sorted(pieces, key=len, reverse=True):
        # For bytes, `in` first tries its operand as a number, which costs more than the search.
        vocabularies = {key: vocabulary for key, vocabulary in vocabularies.items() if vocabulary.find(piece) >= 0}
    return vocabularies


def name_part(text: str) -> bytes:
    return "".join(char for char in " ".join(text.split()) if char >= " ").lower().encode(errors="replace")


def name_start(text: str) -> bytes:
    return b"\n" + name_part(text)


def whole_name(text: str) -> bytes:
    return name_start(text) + b"\t"


def find_names(names: bytes, needle: bytes) -> Iterator[NameMatch]:
    """The entries that hold a needle made by one of the three functions above."""
    position = names.find(needle)
    while position >= 0:
        start, end = names.rfind(b"\n", 0, position + 1), names.find(b"\t", position)
        yield NameMatch(names[start + 1 : end], names[end + 1] - _LOWEST_MARK, start)
        position = names.find(needle, end + 2)


def symbol_index(names: bytes, offset: int) -> int:
    return names.count(b"\n", 0, offset)
