"""One folder tree: the only way in which the layers above reach its files and its index."""

import contextlib
import dataclasses
import math
import os
import threading
import time
from collections.abc import Callable, Collection, Hashable
from pathlib import Path
from typing import Protocol, Self, TypeVar, cast

from rlm_lsp.base.settings import Settings
from rlm_lsp.base.text import decode_as, with_lf
from rlm_lsp.base.user_data import workspace_folder
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.formats import language_of
from rlm_lsp.syntax.secret_values.masking import dialect_of, mask_secrets
from rlm_lsp.workspace.access.paths import MissingFileError, is_within, regular_file_size, relative_path
from rlm_lsp.workspace.access.read_rules import IsDenied, ReadRules
from rlm_lsp.workspace.contents import BINARY, Contents, buffer_contents, read_file
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.index.indexer import Indexer, IndexState
from rlm_lsp.workspace.index.store import IndexedFile, Store
from rlm_lsp.workspace.index.updates import updates_for
from rlm_lsp.workspace.parsing.workers import WorkerPool
from rlm_lsp.workspace.scan.scanner import Scanner
from rlm_lsp.workspace.scan.stamps import UNSETTLED, stamp_at
from rlm_lsp.workspace.source_file import SourceFile, SourceFiles


class Service(Protocol):
    def close(self) -> None: ...


PARTS_KEPT = 8
WORKERS_KEPT = 2

S = TypeVar("S", bound=Service)


class Workspace:
    def __init__(
        self,
        root: Path,
        settings: Settings,
        *,
        wait_seconds: float = math.inf,
        indexable: bool = True,
        for_claude_code: bool = False,
        part: str = "",
        workers: WorkerPool | None = None,
    ) -> None:
        """`wait_seconds` is how long a workspace-wide answer gives bulk indexing. With 0, none is started.

        `part` and `workers` are for `covering`.
        """
        self.root = root.resolve()
        self.settings = settings
        self.state_folder = workspace_folder(settings.state_dir, self.root)
        self.indexable = indexable
        self.workers = workers or WorkerPool(keep=WORKERS_KEPT)
        self.store = Store(self.root, settings, part)
        self.scanner = Scanner(self.root, settings, self.store, part)
        self.indexer = Indexer(self.root, settings, self.store, self.scanner, self.workers)
        self._wait_seconds = wait_seconds
        self._read_rules = ReadRules(self.root) if for_claude_code else None
        self._sources = SourceFiles(self.store, self.workers)
        self._unsaved: dict[str, Contents] = {}
        self._saved_texts: dict[str, tuple[int, int]] = {}
        """For each open buffer, the stamp of its file and the hash of that file's text."""
        self._packages: frozenset[Path] = frozenset()
        self._part = part
        self._parts: dict[str, Workspace] = {}
        self._catalog: tuple[tuple[object, ...], Catalog] | None = None
        self._services: dict[Hashable, Service] = {}
        self._services_lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        own: list[Service] = [self.store.file, self.scanner, self.indexer]
        own += [*(() if self._part else (self.workers,)), *self._services.values()]
        with contextlib.ExitStack() as last_first:
            for closable in (*own, *self._parts.values()):
                last_first.callback(closable.close)

    def service(self, factory: Callable[..., S], *arguments: Hashable) -> S:
        """`factory(self, *arguments)`, made once and closed with the workspace."""
        with self._services_lock:
            key = (factory, *arguments)
            if key not in self._services:
                self._services[key] = factory(self, *arguments)
            return cast(S, self._services[key])

    def covering(self, given: str) -> "Workspace":
        """This workspace, unless the path is ignored or in an extra root. Then, one that holds that path alone.

        Paths are spelt as they are here, and nothing in it enters this workspace's answers.
        """
        try:
            scope = self.resolve_scope(given)
        except RlmError:
            return self  # The request itself says what is wrong with its path.
        if not scope or self._part or (not os.path.isabs(scope) and self._lists(scope)):
            return self
        with self._services_lock:
            covering = self._parts.pop(scope, None) or Workspace(
                self.root,
                dataclasses.replace(self.settings, summaries=False),
                wait_seconds=self._wait_seconds,
                for_claude_code=self._read_rules is not None,
                part=scope,
                workers=self.workers,
            )
            self._parts[scope] = covering
            if len(self._parts) > PARTS_KEPT:
                self._parts.pop(next(iter(self._parts))).close()
            return covering

    def resolve(self, given: str) -> str:
        """A user's path as a path from the root. Refuses what lies outside, holds secrets or is denied."""
        path = relative_path(self.root, given, (*self.settings.extra_roots, *self._packages))
        if path and (is_denied := self._is_denied()) and is_denied(path):
            raise RlmError(f"{given} is denied to Read in your Claude Code settings.")
        return path

    def allow_package(self, cache: Path, package: str) -> Path | None:
        """Lets one package of a toolchain's cache be read. A project chooses its name, so it must not lead out."""
        top = Path(os.path.realpath(cache))
        folder = Path(os.path.realpath(top / package))
        if folder != top / package or not folder.is_relative_to(top) or folder == top or not folder.exists():
            return None
        self._packages |= {folder}
        return folder

    def resolve_file(self, given: str) -> str:
        """The same, for a regular file of any size."""
        path = self.resolve(given)
        regular_file_size(self.root, path)
        return path

    def resolve_scope(self, given: str) -> str:
        """The same, for a file or folder that limits a request."""
        path = self.resolve(given)
        if not os.path.exists(self.root / path):
            raise RlmError(f"No such file or folder: {given}.", Advice("To list what there is", "rlm/tree"))
        return path

    def read(self, given: str, verbatim: bool = False) -> SourceFile:
        """A file as it is now, or its unsaved buffer. This never waits for the index.

        `verbatim` unmasks its secrets, and is only for a drill or a chunk that names the file.
        """
        path = self.resolve(given)
        return self._sources.get(path, self._unsaved.get(path) or self.saved_contents(path), verbatim)

    def text(self, given: str) -> str:
        """The text that `read` gives, without the cost of an outline."""
        path = self.resolve(given)
        return self._sources.text(path, self._unsaved.get(path) or self.saved_contents(path))

    def saved_contents(self, path: str) -> Contents:
        """What the disk holds at a resolved path. Its digest is a SourceFile's if that was read from it."""
        regular_file_size(self.root, path)
        try:
            contents = read_file(self.root, path, self.settings)
        except FileNotFoundError:
            raise MissingFileError(path) from None
        except OSError as error:
            raise RlmError(f"Can't read {path}: {error.strerror}.") from error
        return contents.changed(contents.dialect, is_words_only=False)

    def read_buffer(self, name: str, text: str) -> SourceFile:
        """A text that is not on the disk, read as a file of that name would be."""
        return self._sources.get(name, buffer_contents(name, text, self.settings))

    def set_buffer(self, path: str, text: str | None) -> None:
        """Makes an editor's text win over the disk for as long as they differ. None hands back to the disk."""
        unsaved = {other: contents for other, contents in self._unsaved.items() if other != path}
        if text is None:
            self._saved_texts.pop(path, None)
        elif hash(with_lf(text).removeprefix("\ufeff")) != self._hash_of_saved_text(path):
            unsaved[path] = buffer_contents(path, text, self.settings)
        if unsaved != self._unsaved:
            self._unsaved = unsaved

    @property
    def unsaved_files(self) -> Collection[str]:
        return self._unsaved.keys()

    def masked(self, path: str, text: str) -> str:
        """For the text of a file that did not come from `read`, such as one over its limit."""
        dialect = dialect_of(path, self.language_of(path))
        return mask_secrets(text, dialect) if dialect else text

    def language_of(self, path: str) -> str | None:
        return language_of(path, self.settings.extensions)

    def listed(self, scope: str = "") -> tuple[list[str], dict[str, str]]:
        """Every listed file in a resolved scope, sorted, and what is left out there though not ignored, with why.

        This never waits for the index.
        """
        self._check_indexable()
        is_denied = self._is_denied() or _denies_nothing
        listing, _ = self.scanner.scan()
        files = [path for path in listing.files if is_within(path, scope) and not is_denied(path)]
        return files, {
            path: why for path, why in listing.left_out.items() if is_within(path, scope) and not is_denied(path)
        }

    def files(self, scope: str = "") -> list[str]:
        return self.listed(scope)[0]

    def catalog(self, wait_seconds: float | None = None) -> Catalog:
        """Every write that finished before this call is in the result, unless its `pending` says otherwise."""
        self._check_indexable()
        return self._catalog_of(self.indexer.refresh(self._wait_seconds if wait_seconds is None else wait_seconds))

    def quick_catalog(self, wait_seconds: float | None = None) -> Catalog:
        """Skips a costly sweep, so a file may be missing or out of date. Check each hit with `is_current`."""
        state = self.indexer.last_state
        if self.scanner.is_cheap or state is None or state.pending:
            return self.catalog(wait_seconds)
        return self._catalog_of(state)

    def is_current(self, catalog: Catalog, path: str) -> bool:
        """Whether the catalog's view of one file matches the disk. If not, the next `catalog` call will."""
        stamp = catalog.files[path].stamp
        if path in self._unsaved or UNSETTLED != stamp == stamp_at(os.path.join(self.root, path), time.time_ns()):
            return True
        self.scanner.suspect(path)
        return False

    def _catalog_of(self, state: IndexState) -> Catalog:
        unsaved, is_denied, cached = self._unsaved, self._is_denied(), self._catalog
        inputs = (state, unsaved, is_denied)
        if cached and all(old is new for old, new in zip(cached[0], inputs, strict=True)):
            held = (cached[1].files[path].content_id for path in unsaved if path in cached[1].files)
            if all(content_id is None or self.store.has_content(content_id) for content_id in held):
                return cached[1]
        files: dict[str, IndexedFile | None] = dict(state.files)
        buffers = {path: contents for path, contents in unsaved.items() if self._belongs_in_catalog(path, state)}
        for path, update in updates_for(buffers, self.store, self.workers).items():
            files[path] = self.store.add_unsaved(update)
        is_hidden = is_denied or _denies_nothing
        visible = {path: file for path, file in files.items() if file and not is_hidden(path)}
        binary_files = [path for path, file in visible.items() if file.problem == BINARY and not file.language]
        for path in binary_files:
            del visible[path]
        catalog = Catalog(
            self.store,
            visible,
            pending_files=[path for path in state.pending if not is_hidden(path)],
            binary_files=binary_files,
            left_out={path: why for path, why in state.listing.left_out.items() if not is_hidden(path)},
            ignored=[path for path in state.listing.ignored if not is_hidden(path)],
        )
        self._catalog = (inputs, catalog)
        return catalog

    def _belongs_in_catalog(self, path: str, state: IndexState) -> bool:
        """A buffer counts if its file is listed, or is yet to be saved for the first time."""
        return path in state.files or not (os.path.isabs(path) or (self.root / path).exists())

    def _lists(self, scope: str) -> bool:
        """Scans only if the last listing lacks it, which may be because it is new."""
        last = self.indexer.last_state
        return not self.indexable or bool(last and last.listing.covers(scope)) or self.scanner.scan()[0].covers(scope)

    def _hash_of_saved_text(self, path: str) -> int | None:
        stamp = stamp_at(os.path.join(self.root, path), time.time_ns())
        if stamp == UNSETTLED or self._saved_texts.get(path, (UNSETTLED,))[0] != stamp:
            try:
                saved = read_file(self.root, path, self.settings)
            except OSError:
                return None
            self._saved_texts[path] = (saved.stamp, hash(decode_as(saved.data, saved.encodings).text))
        return self._saved_texts[path][1]

    def _is_denied(self) -> IsDenied | None:
        return self._read_rules.current() if self._read_rules else None

    def _check_indexable(self) -> None:
        if not self.indexable:
            raise RlmError(f"{self.root} is not indexed unasked. Start in a project, or name it with --root.")


def _denies_nothing(_path: str) -> bool:
    return False
