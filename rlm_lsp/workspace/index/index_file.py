"""The index's SQLite file. It is a cache: when damaged it is made anew, and when unwritable it moves to memory."""

import contextlib
import functools
import hashlib
import logging
import os
import sqlite3
import sys
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from rlm_lsp.base.settings import Settings
from rlm_lsp.base.user_data import connect_shared, workspace_folder
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.formats import LANGUAGE_NAMES, is_installed
from rlm_lsp.workspace.index.eviction import note_use
from rlm_lsp.workspace.scan.git import other_work_trees

SCHEMA_VERSION = 1
UNUSED_SECONDS = 7 * 24 * 3600

_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_LOCKED = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED}
_UNWRITABLE = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN}

_READING_CODE = (
    *("syntax/**/*.py", "syntax/**/*.scm", "base/text.py", "workspace/contents.py", "workspace/parsing/jobs.py"),
    *("workspace/index/name_list.py", "workspace/index/updates.py"),
)
_READING_LIBRARIES = ("tree_sitter", "pystemmer", "snowballstemmer", "beautifulsoup4", "pypdfium2")

log = logging.getLogger(__name__)


class IndexReplacedError(RlmError):
    """The index was swapped for an empty one in the middle of a request, which can now be tried again."""


class IndexLockedError(RlmError):
    """Another process has kept the index to itself for longer than we wait."""


class IndexFile:
    def __init__(self, root: Path, settings: Settings, schema: str, part: str = "") -> None:
        """`part` is the folder or file that it covers, if that is no part of the workspace."""
        self._root, self._cache_dir, self._schema = root, settings.cache_dir, schema
        self._name = f"index-{SCHEMA_VERSION}-{_fingerprint(schema, settings, part)}.sqlite3"
        self.path = self._path_for(root)
        self.lock = threading.RLock()
        self.generation = 0
        """Rises when the database is replaced, which makes every content id void."""
        self.problem = ""
        """Why the index is in memory, if it is."""
        self._connection: sqlite3.Connection | None = None

    @contextlib.contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with self.lock:
            try:
                self._connection = self._connection or self._open()
                yield self._connection
            except (sqlite3.Error, zlib.error) as error:
                if _code(error) in _LOCKED:
                    advice = "Try again, or end the program that has it open."
                    raise IndexLockedError(f"Another process has locked the index {self.path}. {advice}") from error
                if not self._replace(error):
                    raise
                raise IndexReplacedError(f"The index had to be replaced ({error}). Try again.") from error

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _path_for(self, root: Path) -> Path:
        return workspace_folder(self._cache_dir, root) / self._name

    def _open(self) -> sqlite3.Connection:
        if not self.problem:
            try:
                return self._open_on_disk()
            except (sqlite3.Error, OSError) as error:
                if not self._replace(error):
                    raise
                if not self.problem:
                    return self._open_on_disk()
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        connection.executescript(self._schema)
        return connection

    def _open_on_disk(self) -> sqlite3.Connection:
        is_new = not self.path.exists()
        with contextlib.ExitStack() as on_failure:
            connection = on_failure.enter_context(contextlib.closing(connect_shared(self.path)))
            if not connection.execute("PRAGMA user_version").fetchone()[0]:
                connection.executescript(
                    f"BEGIN IMMEDIATE; {self._schema}; PRAGMA user_version = {SCHEMA_VERSION}; COMMIT"
                )
            on_failure.pop_all()
        if is_new:
            self._remove_unused_versions()
        note_use(self.path.parent, self._root)
        return connection

    def copy_from_other_work_tree(self) -> None:
        """Starts an index that does not exist yet as a copy of a sibling's, whose parses are mostly the same."""
        if self.path.exists():
            return
        siblings = [path for path in map(self._path_for, other_work_trees(self._root)) if path.exists()]
        if not siblings:
            return
        copy = self.path.with_name(f"index-copy-{time.time_ns()}")
        with contextlib.suppress(sqlite3.Error, OSError), contextlib.closing(connect_shared(siblings[0])) as source:
            with contextlib.closing(connect_shared(copy)) as target:
                source.backup(target)
                target.execute("DELETE FROM listing")
            self.path.hardlink_to(copy)  # Unlike a rename, this fails if another process was first.
        with contextlib.suppress(OSError):
            copy.unlink()

    def _replace(self, error: Exception) -> bool:
        code = _code(error)
        is_damaged = code in _DAMAGED or isinstance(error, zlib.error)
        if not (is_damaged or code in _UNWRITABLE or isinstance(error, OSError)):
            return False
        log.warning("Replacing the index %s: %s", self.path, error)
        self.close()
        self.generation += 1
        try:
            if not is_damaged:
                raise error
            for suffix in ("-wal", "-shm", ""):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        except (sqlite3.Error, OSError) as cause:
            self.problem = f"{self.path.parent} can't be written ({cause}), so the index is kept in memory"
        return True

    def _remove_unused_versions(self) -> None:
        with contextlib.suppress(OSError):
            for path in self.path.parent.glob("index-*"):
                if time.time() - path.stat().st_mtime > UNUSED_SECONDS:
                    path.unlink()


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _fingerprint(schema: str, settings: Settings, part: str) -> str:
    """Everything that decides what a parse gives, so that an upgrade never reads outlines made by other code."""
    chosen = (sorted(settings.extensions.items()), settings.encoding, part)
    languages = sorted(filter(is_installed, LANGUAGE_NAMES))
    facts = (schema, sys.version_info[:2], chosen, languages, _code_checksum(), _library_versions())
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


@functools.cache
def _code_checksum() -> int:
    package = Path(__file__).parents[2]
    sources = [path for pattern in _READING_CODE for path in package.glob(pattern)]
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(sources)))


@functools.cache
def _library_versions() -> list[str]:
    """From the names of their metadata folders, since importlib.metadata would cost a hook a tenth of its time."""
    names = set[str]()
    for folder in filter(os.path.isabs, sys.path):
        with contextlib.suppress(OSError):
            names.update(name.lower() for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info")))
    return sorted(name for name in names if name.startswith(_READING_LIBRARIES))
