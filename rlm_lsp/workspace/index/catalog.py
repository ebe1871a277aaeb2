"""The whole workspace at one moment, as the index knows it."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar, cast

from rlm_lsp.syntax.outline import Outline, Symbol
from rlm_lsp.workspace.index.name_list import might_hold, whole_name
from rlm_lsp.workspace.index.store import IndexedFile, Store

NAME_LISTS_AT_ONCE = 32

T = TypeVar("T")


class Catalog:
    def __init__(
        self,
        store: Store,
        files: Mapping[str, IndexedFile],
        *,
        pending_files: Collection[str],
        binary_files: Sequence[str],
        left_out: Mapping[str, str],
        ignored: Sequence[str],
    ) -> None:
        self._store = store
        self._derived: dict[Callable[[Catalog], Any], Any] = {}
        self.files = files
        """Every text file, PDFs too, with unsaved buffers in place of what is on the disk."""
        self.pending_files = pending_files
        self.pending = len(pending_files)
        """How many more files are still to be indexed."""
        self.binary_files = binary_files
        self.left_out = left_out
        """What is on the disk and not listed, though not ignored, with the reason."""
        self.ignored = ignored

    @property
    def progress_note(self) -> str:
        """What an answer must say while the index is unfinished, else ""."""
        if not self.pending:
            return ""
        return (
            f"Indexed {len(self.files):,} of {len(self.files) + self.pending:,} files so far; ask again for the rest."
        )

    def paths_of(self, content_id: int) -> list[str]:
        return self._paths.get(content_id, [])

    def outline(self, content_id: int | None) -> Outline:
        return Outline() if content_id is None else self._store.outline(content_id)

    def symbol(self, content_id: int, index: int) -> Symbol | None:
        return self._store.symbol(content_id, index)

    @cached_property
    def vocabularies(self) -> Mapping[int, bytes]:
        """By content, for those that have names. See `name_list`."""
        return {key: words for key, words in self._store.vocabularies(self._paths).items() if words != b"__"}

    def names(self, content_ids: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        """Yields each content's name list, loading a few at a time. See `name_list`."""
        remaining = iter(content_ids)
        while batch := list(islice(remaining, NAME_LISTS_AT_ONCE)):
            yield from self._store.names(batch).items()

    def paths_defining(self, name: str) -> list[str]:
        """The files with a symbol of this bare name, in any letter case."""
        needle = whole_name(name)
        contents = (key for key, names in self.names(might_hold(self.vocabularies, needle)) if needle in names)
        return sorted(path for content_id in contents for path in self._paths[content_id])

    def definitions(self, name: str) -> list[tuple[str, Symbol]]:
        """The symbols with exactly this bare name."""
        return [
            (path, symbol)
            for path in self.paths_defining(name)
            for symbol in self.outline(self.files[path].content_id).symbols
            if symbol.name == name
        ]

    def stored_ir(self, content_ids: Iterable[int]) -> dict[int, bytes]:
        """What `store_ir` was given, by any process, for those of the contents that have any."""
        return self._store.ir(content_ids)

    def store_ir(self, packed: Mapping[int, bytes]) -> None:
        """Keeps bytes with each content, for as long as the content itself is kept."""
        self._store.save_ir(packed)

    def derived(self, builder: Callable[["Catalog"], T]) -> T:
        """`builder(self)`, computed once."""
        if builder not in self._derived:
            self._derived[builder] = builder(self)
        return cast(T, self._derived[builder])

    def connection(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._store.file.connection()

    @cached_property
    def _paths(self) -> dict[int, list[str]]:
        paths = defaultdict(list)
        for path, file in self.files.items():
            if file.content_id is not None:
                paths[file.content_id].append(path)
        for copies in paths.values():
            copies.sort()
        return dict(paths)
