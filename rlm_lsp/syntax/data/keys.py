"""What all data formats share: which keys of a tree become symbols, and how they are named."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.syntax.parts import Parts

MAX_CHARS = 1_000_000
MAX_KEYS = 1000
MAX_KEY_DEPTH = 10
MAX_ITEMS = 100
"""A longer list holds records, not settings."""
MAX_UNNAMED_ITEMS = 10
MAX_VALUE = 60

LABEL_KEYS = ("name", "id", "key", "title", "label", "uses", "repo", "path")
"""The first of these that an item of a list has gives it its name."""


class Key(NamedTuple):
    name: str
    """In brackets for an item that has only its position."""
    span: Span
    name_span: Span
    signature: str
    members: Callable[[], Sequence["Key"]] = tuple
    """Called only if there may be room for them."""
    is_item: bool = False


def is_bulk(text: str) -> bool:
    """Whether it is big or minified, and so was written by a program for a program."""
    return len(text) > min(MAX_CHARS, 1000 * (text.count("\n") + 2))


def assignment(name: str, separator: str, value: str) -> str:
    return f"{name}{separator}{shorten(value, MAX_VALUE)}".rstrip()


def key_outline(parts: Parts, top: Sequence[Key], comment_marks: tuple[bytes, ...] = (), problem: str = "") -> Outline:
    """Level by level, while there is room. A key gets all its members, or none and an ellipsis."""
    if len(top) > MAX_KEYS:
        top, problem = top[:MAX_KEYS], f"only the first {MAX_KEYS:,} keys are outlined"
    room = MAX_KEYS - len(top)
    waiting = deque((key, "", 1) for key in top)
    while waiting:
        key, parent, depth = waiting.popleft()
        members = key.members()
        fits = len(members) <= room and depth < MAX_KEY_DEPTH
        qualified = parts.add(
            "key",
            key.name,
            key.span,
            key.name_span,
            signature=key.signature if fits or not members else f"{key.signature} …",
            prefix=f"{parent}." if parent and not (key.is_item and key.name.startswith("[")) else parent,
            comment_marks=comment_marks,
        )
        if fits:
            room -= len(members)
            waiting.extend((member, qualified, depth + 1) for member in members)
    return Outline(parts.symbols(), problem=problem)
