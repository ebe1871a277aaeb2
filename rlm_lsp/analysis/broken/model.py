"""What the search for broken uses gives."""

from typing import Literal, NamedTuple

from rlm_lsp.analysis.uses import Use

Cause = Literal["removed", "renamed", "moved", "signature", "route"]


class Breakage(NamedTuple):
    """One thing that an edit took away or changed, with what still relies on it."""

    cause: Cause
    name: str
    """A qualified name, a file's path, or a route."""
    path: str
    """Where it was."""
    now: str = ""
    """Its new name, file or signature, if that is known."""
    broken: tuple[Use, ...] = ()
    """These can't work as they stand."""
    suspects: tuple[Use, ...] = ()
    """These still spell it, and may mean it: strings, templates, and members of receivers whose types are unknown."""
