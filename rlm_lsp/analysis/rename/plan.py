"""What a rename would change, what it leaves, and why one is refused."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.nodes import File
from rlm_lsp.protocol import RlmError

Cause = Literal[
    "no symbol", "ambiguous", "invalid name", "keyword", "clash", "capture", "library", "unwritable", "unread"
]

Reason = Literal[
    "possible", "shared", "library", "unread", "derived", "string", "template", "kept", "comment", "document"
]
"""Why a line was left, the most urgent first. docs/rename.md explains each."""

DOUBTFUL: frozenset[Reason] = frozenset({"possible", "shared", "library", "unread", "derived", "string", "template"})
"""Those that may break the program, as opposed to making its prose stale."""


class RefusalError(RlmError):
    def __init__(self, cause: Cause, explanation: str) -> None:
        super().__init__(f"Not renamed ({cause}): {explanation}")
        self.cause = cause


class Edit(NamedTuple):
    """It lies within one line. Columns count bytes of UTF-8."""

    path: str
    line: int
    column: int
    end_column: int
    old_text: str
    new_text: str

    @classmethod
    def at(cls, file: File, span: Span, new_text: str) -> "Edit":
        line, column = file.lines.position(span[0])
        return cls(file.path, line, column, column + span[1] - span[0], file.text(span), new_text)


class Left(NamedTuple):
    path: str
    line: int
    column: int
    reason: Reason
    code: str
    enclosing: str = ""


class Move(NamedTuple):
    """A file that is named after the symbol."""

    path: str
    to: str
    is_required: bool


@dataclass(frozen=True)
class Plan:
    symbol: str
    old_name: str
    new_name: str
    edits: list[Edit]
    left: list[Left]
    related: list[str]
    """The ids of the bases and overrides that are renamed with it."""
    moves: list[Move]


def edited(text: str, edits: list[Edit]) -> str:
    """A file's text, as the workspace reads it, after its edits."""
    lines = text.encode(errors="replace").split(b"\n")
    for edit in sorted(edits, reverse=True):
        line = lines[edit.line - 1]
        lines[edit.line - 1] = line[: edit.column] + edit.new_text.encode() + line[edit.end_column :]
    return b"\n".join(lines).decode()
