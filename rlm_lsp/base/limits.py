"""The one way to stop work at a limit, so that the reply always says what was cut.

    CALLERS = Limit(60, "Only the first {most} of {count} callers were followed.")

    with collecting() as cuts:
        followed = CALLERS.take(callers)

With 70 callers, `followed` has 60 of them and `cuts` has the sentence. The dispatcher collects around every handler,
so other code only declares a limit and uses it. A report outside any collector is dropped. A new thread starts with
no collector, unless it runs in `contextvars.copy_context()`.
"""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

_cuts: ContextVar[list[str] | None] = ContextVar("cuts", default=None)


@dataclass(frozen=True)
class Limit:
    most: int
    message: str
    """A whole sentence that names no tool. It may use `{most}`, `{count}`, and the details that a caller passes.

    A limit that one request can meet many times should leave `{count}` out, so that its reports are one note.
    """

    def take(self, items: Iterable[Item], **details: object) -> list[Item]:
        """Returns the first items, and reports if there are more. It reads an iterator only one item past the limit."""
        taken = list(islice(items, self.most + 1))
        if len(taken) > self.most:
            self.report(count=len(items) if isinstance(items, Sized) else "many", **details)
        return taken[: self.most]

    def allows(self, count: int, **details: object) -> bool:
        """Tells whether `count` is at most the limit, and reports if it is not."""
        if count > self.most:
            self.report(count=count, **details)
        return count <= self.most

    def report(self, **details: object) -> None:
        """Says that the limit cut something."""
        replay([self.message.format(most=self.most, **details)])


@contextmanager
def collecting(*, pass_up: bool = True) -> Iterator[list[str]]:
    """Gathers the distinct reports of a block, which then reach the enclosing collector too.

    Turn `pass_up` off around work whose cuts don't bear on the reply.
    """
    cuts: list[str] = []
    token = _cuts.set(cuts)
    try:
        yield cuts
    finally:
        _cuts.reset(token)
        if pass_up:
            replay(cuts)


def replay(cuts: Iterable[str]) -> None:
    """Reports cuts that were collected earlier, such as those stored with a cached answer."""
    collected = _cuts.get()
    if collected is not None:
        collected.extend(cut for cut in cuts if cut not in collected)
