"""What a module in `conventions/` implements: one way in which code is run with no call that names it."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Definition, Resolver
from rlm_lsp.wiring.frames import Frame, Link, Mention


class Named(NamedTuple):
    """What a user's text means by a convention, such as a URL, a template's path or a model's column."""

    label: str
    places: list[Mention]
    """Where it is defined: a route's registration, a column's line in the schema."""
    frames: list[Frame]
    """The code that runs for it."""
    mentions: list[Mention]
    """Its users."""


class Convention:
    families: ClassVar[frozenset[str]] = frozenset()
    """The families of languages whose code it is asked about. Empty for all."""
    words: ClassVar[tuple[str, ...]] = ()
    """It is used only in a workspace whose code spells one of these. Empty for any."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo

    def links_of_call(self, call: Node, frame: Frame) -> Iterable[Link]:
        """Where a `call` or a `new` leads. It is asked about every one, so test the callee's text first."""
        return ()

    def links_around(self, function: Declaration, frame: Frame) -> Iterable[Link]:
        """What runs with a function though its body does not say so: guards, middleware, injected dependencies."""
        return ()

    def mentions_of(self, declaration: Declaration) -> Iterable[Mention]:
        """The reverse of both. References list them, and the search for a chain climbs by them."""
        return ()

    def mentions_outside_source(self, declaration: Declaration) -> Iterable[Mention]:
        """Those that no chain passes, as in tests, documents and queries. Only references ask for them."""
        return ()

    def mentions_around(self, node: Node) -> Iterable[Mention]:
        """What leads to the arm or the lambda that a node is in."""
        return ()

    def named(self, text: str) -> Iterable[Named]:
        """For a text that names no definition of the code, or names a file."""
        return ()

    def explains_text(self, definition: Definition, path: str, line: str) -> bool:
        """Whether a line of text that spells a definition's name is known to mean something else."""
        return False
