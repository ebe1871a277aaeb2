"""The tables of the index: each file's stamp, and each distinct content's parse."""

import dataclasses
import functools
import marshal
import sqlite3
import sys
import time
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rlm_lsp.base.settings import Settings
from rlm_lsp.syntax.outline import Outline, Symbol
from rlm_lsp.workspace.index import fulltext
from rlm_lsp.workspace.index.index_file import IndexFile, IndexLockedError, IndexReplacedError
from rlm_lsp.workspace.parsing.jobs import PackedParse, unpack_outline, unpack_symbol
from rlm_lsp.workspace.scan.listing import Listing

SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, language TEXT NOT NULL, size INTEGER NOT NULL, content_id INTEGER,
    stamp INTEGER NOT NULL, problem TEXT NOT NULL, traits INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, problem TEXT NOT NULL, traits INTEGER NOT NULL,
    vocabulary BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS name_lists (id INTEGER PRIMARY KEY, names BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS outlines (id INTEGER PRIMARY KEY, outline BLOB NOT NULL, extracted_text TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS ir (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS unused (id INTEGER PRIMARY KEY, since REAL NOT NULL);
CREATE TABLE IF NOT EXISTS listing (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);
{fulltext.SCHEMA}
"""

UNUSED_SECONDS = 600
OUTLINES_KEPT = 128
LARGE_OUTLINES_KEPT = 2
LARGE_OUTLINE = 30_000
"""In packed bytes. Few are kept, since generated headers would fill the memory."""
BRIEF_WAIT_SECONDS = 0.02


class IndexedFile(NamedTuple):
    language: str
    """Empty for text in no format that we know."""
    size: int
    content_id: int | None
    """None for a file that was not read, and `problem` then says why."""
    stamp: int
    problem: str
    traits: int = 0
    """A sum of `Trait`s."""


class Update(NamedTuple):
    """What became known about one file."""

    language: str
    size: int
    stamp: int
    digest: bytes = b""
    parsed: PackedParse | None = None
    """None when the index already has this digest."""
    refusal: str = ""


class Store:
    def __init__(self, root: Path, settings: Settings, part: str = "") -> None:
        self.file = IndexFile(root, settings, SCHEMA, part)
        self._files: dict[str, IndexedFile] = {}
        self._files_version: tuple[int, int] | None = None
        self._vocabularies: dict[int, bytes] = {}
        self._vocabularies_generation = 0
        self.contents_added = 0

    def files(self) -> Mapping[str, IndexedFile]:
        """The same object for as long as no process changes the index. It is never changed in place."""
        with self.file.connection() as db:
            version = (self.file.generation, db.execute("PRAGMA data_version").fetchone()[0])
            if version != self._files_version:
                rows = db.execute("SELECT path, language, size, content_id, stamp, problem, traits FROM files")
                files = {
                    path: IndexedFile(sys.intern(language), size, content_id, stamp, sys.intern(problem), traits)
                    for path, language, size, content_id, stamp, problem, traits in rows
                }
                self._files, self._files_version = self._files if files == self._files else files, version
            return self._files

    def write(self, updates: Mapping[str, Update], gone: Collection[str] = ()) -> dict[str, IndexedFile]:
        """Returns the rows written. One is missing if another process removed the content that it relied on."""
        if not updates and not gone:
            return {}
        with self._transaction() as db:
            rows = {path: row for path, update in updates.items() if (row := _add_content(db, update))}
            db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", [(path, *r) for path, r in rows.items()])
            db.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in gone])
            self.contents_added += len({update.digest for update in updates.values() if update.parsed})
            self._files = self._files | rows
            for path in gone:
                self._files.pop(path, None)
            return rows

    def add_unsaved(self, update: Update) -> IndexedFile | None:
        """Stores an editor buffer's content under no path, so that only its own server finds it."""
        with self._transaction() as db:
            return _add_content(db, update)

    def remove_unused_contents(self) -> None:
        """A content outlives its last file for a while, because a request in any process may still be reading it.

        That also makes an undo or a switch back to a branch free. An unsaved buffer's server adds it again if need be.
        """
        now = time.time()
        with self._transaction() as db:
            unused = db.execute("SELECT id FROM contents EXCEPT SELECT content_id FROM files").fetchall()
            known = dict(db.execute("SELECT id, since FROM unused"))
            db.execute("DELETE FROM unused")
            for (content_id,) in unused:
                since = known.get(content_id, now)
                if now - since < UNUSED_SECONDS:
                    db.execute("INSERT INTO unused VALUES (?, ?)", (content_id, since))
                else:
                    for table in ("contents", "outlines", "name_lists", "ir"):
                        db.execute(f"DELETE FROM {table} WHERE id = ?", (content_id,))
                    fulltext.remove(db, content_id)

    def file_count(self) -> int:
        with self.file.connection() as db:
            return int(db.execute("SELECT count(*) FROM files").fetchone()[0])

    def has_content(self, content_id: int) -> bool:
        with self.file.connection() as db:
            return db.execute("SELECT 1 FROM contents WHERE id = ?", (content_id,)).fetchone() is not None

    def content_id(self, digest: bytes) -> int | None:
        with self.file.connection() as db:
            row = db.execute("SELECT id FROM contents WHERE digest = ?", (digest,)).fetchone()
            return row[0] if row else None

    def outline(self, content_id: int) -> Outline:
        """Empty if the content has been removed."""
        with self.file.connection() as db:
            row = db.execute("SELECT outline FROM outlines WHERE id = ?", (content_id,)).fetchone()
            return _unpack(row[0]) if row else Outline()

    def symbol(self, content_id: int, index: int) -> Symbol | None:
        """Half the cost of its whole outline."""
        with self.file.connection() as db:
            row = db.execute("SELECT outline FROM outlines WHERE id = ?", (content_id,)).fetchone()
            return unpack_symbol(row[0], index) if row else None

    def parse_if_at_hand(self, digest: bytes) -> tuple[Outline, str] | None:
        """A content's outline and extracted text, unless that would mean waiting for the indexer."""
        if not self.file.path.exists() or not self.file.lock.acquire(timeout=BRIEF_WAIT_SECONDS):
            return None
        try:
            with self.file.connection() as db:
                query = "SELECT outline, extracted_text FROM contents JOIN outlines USING (id) WHERE digest = ?"
                row = db.execute(query, (digest,)).fetchone()
                return (_unpack(row[0]), row[1]) if row else None
        except (IndexReplacedError, IndexLockedError):
            return None
        finally:
            self.file.lock.release()

    def names(self, content_ids: Iterable[int]) -> dict[int, bytes]:
        with self.file.connection() as db:
            return dict(db.execute(f"SELECT id, names FROM name_lists WHERE id IN ({','.join(map(str, content_ids))})"))

    def vocabularies(self, content_ids: Collection[int]) -> dict[int, bytes]:
        """An id never changes its meaning, so only new ones are loaded."""
        with self.file.connection() as db:
            known = self._vocabularies if self._vocabularies_generation == self.file.generation else {}
            if missing := [content_id for content_id in content_ids if content_id not in known]:
                known = known | dict(db.execute("SELECT id, vocabulary FROM contents WHERE id >= ?", (min(missing),)))
            self._vocabularies = {key: vocabulary for key, vocabulary in known.items() if key in content_ids}
            self._vocabularies_generation = self.file.generation
            return self._vocabularies

    def ir(self, content_ids: Iterable[int]) -> dict[int, bytes]:
        with self.file.connection() as db:
            return dict(db.execute(f"SELECT id, packed FROM ir WHERE id IN ({','.join(map(str, content_ids))})"))

    def save_ir(self, lowered: Mapping[int, bytes]) -> None:
        if lowered:
            with suppress(IndexLockedError), self._transaction() as db:
                rows = [(packed, content_id) for content_id, packed in lowered.items()]
                db.executemany("REPLACE INTO ir SELECT id, ? FROM contents WHERE id = ?", rows)

    def saved_listing(self) -> Listing:
        with self.file.connection() as db:
            row = db.execute("SELECT packed FROM listing").fetchone()
            return Listing(*marshal.loads(zlib.decompress(row[0]))) if row else Listing()

    def save_listing(self, listing: Listing) -> None:
        """Spares the next process the walk, which is most of what a hook or a command would cost."""
        packed = marshal.dumps([getattr(listing, field.name) for field in dataclasses.fields(listing)])
        with suppress(IndexLockedError), self._transaction() as db:
            db.execute("REPLACE INTO listing VALUES (1, ?)", (zlib.compress(packed, 1),))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self.file.connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db


def _add_content(db: sqlite3.Connection, update: Update) -> IndexedFile | None:
    if update.refusal:
        return IndexedFile(update.language, update.size, None, update.stamp, update.refusal)
    if row := db.execute("SELECT id, problem, traits FROM contents WHERE digest = ?", (update.digest,)).fetchone():
        return IndexedFile(update.language, update.size, row[0], update.stamp, *row[1:])
    if (parsed := update.parsed) is None:
        return None
    content = (update.digest, parsed.problem, parsed.traits, parsed.vocabulary)
    content_id = db.execute("INSERT INTO contents VALUES (NULL, ?, ?, ?, ?)", content).lastrowid or 0
    db.execute("INSERT INTO name_lists VALUES (?, ?)", (content_id, parsed.names))
    db.execute("INSERT INTO outlines VALUES (?, ?, ?)", (content_id, parsed.outline, parsed.extracted_text))
    if parsed.terms:
        fulltext.add(db, content_id, parsed.terms)
    return IndexedFile(update.language, update.size, content_id, update.stamp, parsed.problem, parsed.traits)


_unpack_and_keep = functools.lru_cache(OUTLINES_KEPT)(unpack_outline)
_unpack_and_keep_large = functools.lru_cache(LARGE_OUTLINES_KEPT)(unpack_outline)


def _unpack(packed: bytes) -> Outline:
    return (_unpack_and_keep if len(packed) <= LARGE_OUTLINE else _unpack_and_keep_large)(packed)
