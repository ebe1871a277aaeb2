"""A command that runs tests, and the place of a file among its project's manifests."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.program import Program


class Command(NamedTuple):
    """Commands that differ only in `targets` and `names` are merged into one."""

    folder: str
    """Where it must run, with a slash at the end. The root is ""."""
    start: tuple[str, ...]
    targets: tuple[tuple[str, ...], ...]
    """The arguments that select each file or package."""
    options: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """The tests for Go's `-run`. With none, all the tests of the targets run."""

    @property
    def rows(self) -> list[tuple[str, ...]]:
        *others, last = self.targets
        only = ("-run", f"^({'|'.join(self.names)})$") if self.names else ()
        return [self.start, *others, (*last, *self.options, *only)]

    @property
    def text(self) -> str:
        """For a POSIX shell in the root, with each target on a line of its own."""
        text = " \\\n".join(map(shlex.join, self.rows))
        return f"(cd {shlex.quote('./' + self.folder.rstrip('/'))} && {text})" if self.folder else text


def folders_above(path: str) -> Iterator[str]:
    """For `a/b/c.py` these are `a/b/`, `a/` and ""."""
    while "/" in path:
        path = path.rpartition("/")[0]
        yield path + "/"
    yield ""


def nearest_folder(program: Program, path: str, *names: str) -> str | None:
    """The nearest folder above a path that holds a file with one of the names."""
    files = program.catalog.files
    return next((folder for folder in folders_above(path) if any(folder + name in files for name in names)), None)


def path_argument(path: str, folder: str) -> str:
    """A path from a folder, spelt so that no runner takes it for an option or a file of arguments."""
    inner = path.removeprefix(folder)
    return f"./{inner}" if inner.startswith(("-", "@")) else inner
