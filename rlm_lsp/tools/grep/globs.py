"""A grep's `path` as a glob, which chooses the files that `rg --glob` would."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rlm_lsp.protocol import RlmError


@dataclass
class Glob:
    folder: str
    """The folders that come before the first wildcard, as they were written."""
    rest: str
    note: str = ""
    """Set by `choose` if the glob had to be read another way."""

    def choose(self, root: Path, scope: str, paths: list[str]) -> list[str]:
        """Returns those of `paths` that match. `scope` is the resolved folder, which holds them all."""
        if chosen := _matching(root, scope, self.rest, paths):
            return chosen
        for reading in self._other_readings():
            if _is_well_formed(reading) and (chosen := _matching(root, scope, reading, paths)):
                self.note = f"The glob matches no file, so it was read as {self.folder}{reading}"
                return chosen
        return []

    def _other_readings(self) -> Iterator[str]:
        """Yields it with the separators of Windows, and as the name of folders."""
        if "\\" in self.rest:
            yield self.rest.replace("\\", "/")
        if not self.rest.startswith("!"):
            folders = self.rest.rstrip("/")
            yield f"{folders}/**" if "/" in folders else f"**/{folders}/**"


def glob_of(root: Path, given: str) -> Glob | None:
    """Returns None for a plain path. A file or folder that exists, such as `app/[id]`, is never a glob."""
    if not re.search(r"[*?\[{]|^!", given) or os.path.lexists(root / given):
        return None
    if not _is_well_formed(given):
        raise RlmError(f"{given} is no file or folder, and as a glob it has a bad bracket, brace, range or backslash.")
    if given.startswith("#"):  # The library would take it for a comment.
        return Glob("", f"\\{given}")
    if given.startswith("!"):
        return Glob("", re.sub(r"^!\./", "!/", given))
    folder = ""
    for separator in re.finditer(r"(?<=.)(?:/|\\(?![][{}]))", given):
        if not os.path.isdir(root / (start := given[: separator.start()].replace("\\", "/"))):
            break
        folder = start
    # In `/lib/*.py` the slash is an anchor, although the machine has a /lib.
    is_anchor = folder.startswith("/") and os.path.isdir(root / folder[1:]) and not (root / folder).is_relative_to(root)
    if is_anchor or not folder:
        return Glob("", given)
    return Glob(folder, "/" + given[len(folder) + 1 :])


def _matching(root: Path, scope: str, glob: str, paths: list[str]) -> list[str]:
    """The library matches only as it walks, so it is kept to the folders of these paths."""
    by_file = {os.path.normpath(os.path.join(root, path)): path for path in paths}
    known = set(by_file)
    for file in by_file:
        while (file := os.path.dirname(file)) not in known:
            known.add(file)
    entries = _walk(root / scope, glob, lambda entry: str(entry) not in known) if paths else []
    return [by_file[str(entry)] for entry in entries if str(entry) in by_file]


def _is_well_formed(glob: str) -> bool:
    """The library drops a malformed glob in silence, and then lets through a file that the glob could not match."""
    here = Path(__file__)
    return here not in _walk(here.parent, f"/no such folder/{glob}", lambda entry: entry != here)


def _walk(folder: Path, glob: str, is_excluded: Callable[[Path], bool]) -> Iterable[Path]:
    """rignore is rg's own walker. The index has applied the ignore rules already."""
    import rignore

    return rignore.walk(
        folder,
        overrides=[glob],
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=False,
        read_git_ignore=False,
        read_global_git_ignore=False,
        read_git_exclude=False,
        should_exclude_entry=is_excluded,
    )
