"""The terms of wiring.

    def clear(crates):
        each_crate(crates, discard)

A *frame* is a piece of code that runs, with what is known of its parameters. The call above is a *link* from the frame
of `clear` to a frame of `each_crate` in which `step` is bound to a *token* for `discard`. So the helper's call of
`step` leads to `discard`, and not to what other callers pass. A *mention* is the reverse of a link: a place that may
lead to a declaration.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.search.verdicts import Certainty

HOLE = "\0"
"""Stands in a text for a part that is not known."""


@dataclass(frozen=True, slots=True)
class Frame:
    region: Node
    """A function's `define` node, one arm of a switch, or any other code that runs as a whole."""
    bindings: "Bindings" = ()
    receiver: Declaration | None = None
    """The type of `this`, where the way here tells more than the method's own class does."""

    def bound(self, parameter: Declaration) -> "Tokens | None":
        return next((tokens for name, tokens in self.bindings if name is parameter), None)

    def at(self, region: Node) -> "Frame":
        """The frame of a closure or an arm that is written in this one."""
        return Frame(region, self.bindings, self.receiver)


@dataclass(frozen=True, slots=True)
class Callback:
    """A function as a value. `frame` is where a closure was made, or carries a bound method's receiver."""

    function: Declaration
    frame: Frame | None = None


@dataclass(frozen=True, slots=True)
class Text:
    value: str


@dataclass(frozen=True, slots=True)
class Constant:
    """An enum's member, or a variable that all code shares, taken for its identity."""

    declaration: Declaration


@dataclass(frozen=True, slots=True)
class Type:
    declaration: Declaration


@dataclass(frozen=True, slots=True)
class Built:
    """An object, a table or a list, with the expression that makes it."""

    frame: Frame
    """Its region is that expression."""
    type: Declaration | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """One thing that is put into a container after it was built."""

    keys: "Tokens"
    frame: Frame
    """Its region is the value."""


@dataclass(frozen=True, slots=True)
class Deferred:
    """An argument that only a search of the workspace can tell more of."""

    node: Node


Token = Callback | Text | Constant | Type | Built | Item | Deferred
Tokens = tuple[Token, ...]
Bindings = tuple[tuple[Declaration, Tokens], ...]

LinkKind = Literal[
    "call", "override", "name", "callback", "table", "queue", "event", "message", "string",
    "route", "job", "hook", "dependency", "middleware", "template", "query",
]  # fmt: skip
"""`name` is a guess by the method's name, `string` a function's name in a string, and `hook` a lifecycle callback."""


class Link(NamedTuple):
    kind: LinkKind
    site: Node
    """Where it leaves the frame that it is from."""
    target: Frame
    certainty: Certainty = "possible"
    label: str = ""
    """What joins the two, such as `POST /crates/<id>` or the name of a base method."""
    wire: Node | None = None
    """The registration, if that is written in a third place."""
    doubt: float = 0.5
    """How likely it is to be wrong: 0 for proof, 1 for a choice among four, and 3 for a mere guess."""
    detour: float = 0.0
    """How many plain calls a chain should rather take than this link, though it is real."""


class Mention(NamedTuple):
    """A place that leads to a declaration without spelling a use of it. It may be in a file that holds no code."""

    kind: LinkKind
    path: str
    line: int
    column: int
    end_column: int
    certainty: Certainty = "possible"
    label: str = ""
    node: Node | None = None

    @classmethod
    def at(cls, kind: LinkKind, node: Node, certainty: Certainty = "possible", label: str = "") -> "Mention":
        named = node.callee if node.kind in ("call", "new") else node
        start, end = named.word or (node.start, node.end)
        lines = node.file.lines
        line, column = lines.position(start)
        width = min(end, lines.offset(line + 1) - 1) - start
        return cls(kind, node.file.path, line, column, column + width, certainty, label, node)
