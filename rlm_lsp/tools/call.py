"""What a request's handler is given, and what it gives back."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rlm_lsp.protocol import Advice
from rlm_lsp.tools.advice import ending
from rlm_lsp.usage.record import Conversation, Excerpt
from rlm_lsp.workspace.workspace import Workspace

Progress = Callable[[str, int, int], None]
"""Takes a message, how much is done, and out of how much."""


@dataclass(frozen=True)
class Call:
    workspace: Workspace
    conversation: Conversation
    max_chars: int | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    progress: Progress = lambda message, done, total: None
    notes: Sequence[str] = ()
    """Those that the dispatcher will add. The list grows as limits report their cuts."""

    def size(self, default: int | None = None) -> int:
        """The characters a reply may take: what the client asked for, else `default`, and never over the ceiling."""
        ceiling = self.workspace.settings.max_response
        return min(self.max_chars or default or ceiling, ceiling)

    def budget(self, default: int | None = None, notes: Iterable[str] = (), advice: Iterable[Advice] = ()) -> int:
        """The characters left for a reply's text beside these notes, this advice and the cuts reported so far.

        Ask for it after the search and before the wording, so that it counts every cut.
        """
        size = self.size(default)
        after = ending([*notes, *self.notes], advice, self.conversation.client, size // 2)
        return size - len(after) - bool(after)


@dataclass(frozen=True)
class Reply:
    text: str
    data: Callable[[], object] = dict
    """Builds a dict or dataclass to go beside the text. It is not called for a client that wants only text."""
    files: Mapping[str, int] = field(default_factory=dict)
    """The characters in each file that this reply saves reading whole."""
    excerpts: Sequence[Excerpt] = ()
    notes: Sequence[str] = ()
    """Sentences on what was cut, skipped or doubtful. Each follows the text, unless the text has it as a line."""
    advice: Sequence[Advice] = ()
    """The requests to make next. They follow the notes if there is room. Neither text nor notes name a tool."""
