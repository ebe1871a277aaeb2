"""Turning a user's path into one that is known to lie inside the root, or an extra root."""

import os
import stat
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.workspace.access.secrets import is_secret


class MissingFileError(RlmError):
    def __init__(self, path: str) -> None:
        super().__init__(f"No such file: {path}.", Advice("To list the files", "rlm/tree"))
        self.path = path


def relative_path(root: Path, given: str, extra_roots: Sequence[Path] = ()) -> str:
    """The path from the root, with links resolved and forward slashes. The root itself is "".

    A path in one of `extra_roots` stays absolute.
    """
    if not given:
        return ""
    try:
        literal = root / given
        spelt = literal if os.path.lexists(literal) else root / given.strip().replace("\\", "/")
        resolved = os.path.realpath(spelt if given.isascii() else _as_on_the_disk(spelt))
    except (OSError, ValueError) as error:
        raise RlmError(f"{given!r} is not a usable path: {error}") from error
    if resolved.startswith(inside := os.path.join(root, "")):  # The usual case, for which pathlib is slow.
        path = resolved.removeprefix(inside).replace(os.sep, "/")
    elif (place := Path(resolved)).is_relative_to(root):
        path = "" if place == root else place.relative_to(root).as_posix()
    elif any(map(place.is_relative_to, extra_roots)):
        path = place.as_posix()
    else:
        advice = "Use a ranged Read instead, or add its folder to RLM_EXTRA_ROOTS."
        raise RlmError(f"{given} is outside the workspace {root}, or links out of it. {advice}")
    if (is_secret(path) or is_secret(spelt.name)) and not os.path.isdir(resolved):
        raise RlmError(f"{given} may hold secrets, so it is never shown.")
    return path


def _as_on_the_disk(path: Path) -> Path:
    """An accent is one character or two, and nobody can see which."""
    found = Path()
    for name in path.parts:
        entries = os.listdir(found) if not name.isascii() and os.access(found, os.R_OK) and found.is_dir() else []
        composed = unicodedata.normalize("NFC", name)
        same = (entry for entry in entries if unicodedata.normalize("NFC", entry) == composed)
        found /= name if name in entries else next(same, name)
    return found


def regular_file_size(root: Path, path: str) -> int:
    """Refuses anything else before it is opened, since opening a pipe would hang."""
    try:
        status = os.stat(os.path.join(root, path))
    except (FileNotFoundError, NotADirectoryError):
        raise MissingFileError(path) from None
    except OSError as error:
        raise RlmError(f"Can't read {path}: {error.strerror}.") from error
    if stat.S_ISDIR(status.st_mode):
        raise RlmError(f"{path or '.'} is a folder.", Advice("To list it", "rlm/tree", {"path": path}))
    if not stat.S_ISREG(status.st_mode):
        raise RlmError(f"{path} is not a regular file.")
    return status.st_size


def is_within(path: str, scope: str) -> bool:
    """Whether `path` is the file or lies in the folder that `scope` names."""
    return not scope or path == scope or path.startswith(scope + "/")
