"""What a language's `installed.py` can ask, to find the library that an import names."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from rlm_lsp.resolve.interface import Resolver


class Shelf(Resolver):
    """A resolver whose `paths` also has the files of the libraries that have been opened."""

    extra_roots: Sequence[Path]

    @abstractmethod
    def folders_matching(self, folder: str, pattern: str) -> list[str]:
        """The folders that a glob finds below one in the workspace, be they ignored or not."""

    @abstractmethod
    def open_library(self, folder: str) -> str | None:
        """Its path with links resolved, or None unless it is in the workspace or an extra root."""

    @abstractmethod
    def open_cached(self, cache: Path, package: str) -> str | None:
        """The same for a package in a toolchain's cache. The caller must have found its name in a manifest."""
