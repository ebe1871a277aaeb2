"""Named texts that stay outside the conversation. All of a workspace's conversations share them."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rlm_lsp.base.user_data import DamagedDatabaseError, UserDatabase
from rlm_lsp.contexts.splitting import Segment
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.tools.chunks.ranges import check_chunk_number

MAX_CONTEXT_BYTES = 100 * 2**20
_NAMES_LISTED = 10

_MIGRATIONS = [
    [
        """CREATE TABLE contexts (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, path TEXT NOT NULL, version TEXT NOT NULL,
            chars INTEGER NOT NULL, lines INTEGER NOT NULL, strategy TEXT NOT NULL, size INTEGER NOT NULL,
            chunks INTEGER NOT NULL)""",
        "CREATE TABLE texts (context INTEGER PRIMARY KEY, utf8 BLOB NOT NULL)",
        """CREATE TABLE chunks (
            context INTEGER NOT NULL, number INTEGER NOT NULL, start_byte INTEGER NOT NULL, end_byte INTEGER NOT NULL,
            start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, chars INTEGER NOT NULL, label TEXT NOT NULL,
            PRIMARY KEY (context, number)) WITHOUT ROWID""",
    ]
]


T = TypeVar("T")


class ContextsLostError(RlmError):
    """The database was damaged, and has been set aside."""


def despite_damage(action: Callable[[], T]) -> tuple[T, str]:
    """For what can go on with no contexts. Gives its result, and where a damaged database went."""
    try:
        return action(), ""
    except ContextsLostError as error:
        return action(), str(error)


@dataclass(frozen=True)
class Context:
    id: int
    """Loading a name again gives it a new id, so two texts are never mixed."""
    name: str
    path: str
    """The file that it was loaded from, or ""."""
    version: str
    """Of that file, as in `sources`."""
    chars: int
    lines: int
    strategy: str
    size: int
    chunks: int


class Contexts:
    def __init__(self, folder: Path) -> None:
        self._database = UserDatabase(folder / "contexts.sqlite3", _MIGRATIONS)

    def close(self) -> None:
        self._database.close()

    def all(self) -> list[Context]:
        """The latest first."""
        with self._connection() as connection:
            return [Context(*row) for row in connection.execute("SELECT * FROM contexts ORDER BY id DESC")]

    def get(self, name: str) -> Context:
        contexts = self.all()
        if found := next((context for context in contexts if context.name == name), None):
            return found
        names = ", ".join(context.name for context in contexts[:_NAMES_LISTED]) or "none"
        load = Advice("To load it", "rlm/context/load")
        raise RlmError(f"No context is named {name!r}. Latest contexts: {names}.", load)

    def store(
        self, name: str, text: str, path: str, version: str, strategy: str, size: int, chunks: Sequence[Segment]
    ) -> Context:
        """Replaces any context of that name."""
        with self._connection(writing=True) as connection:
            replaced = _delete(connection, name)
            lines = chunks[-1].end_line if chunks else 0
            context_id = connection.execute(
                "INSERT INTO contexts VALUES (NULL, ?, ?, ?, ?, ?, '', 0, 0)",
                [name, path, version, len(text), lines],
            ).lastrowid
            connection.execute("INSERT INTO texts VALUES (?, ?)", [context_id, text.encode()])
            context = _set_chunks(connection, context_id or 0, strategy, size, chunks)
        if replaced:
            self._database.shrink()
        return context

    def set_chunks(self, context: Context, strategy: str, size: int, chunks: Sequence[Segment]) -> Context:
        with self._connection(writing=True) as connection:
            _check_current(connection, context)
            return _set_chunks(connection, context.id, strategy, size, chunks)

    def delete(self, name: str) -> None:
        with self._connection(writing=True) as connection:
            _delete(connection, name)
        self._database.shrink()

    def chunk(self, context: Context, number: int) -> Segment:
        check_chunk_number(context.name, number, context.chunks)
        query = """SELECT start_byte, end_byte, start_line, end_line, chars, label FROM chunks
                   WHERE context = ? AND number = ?"""
        with self._snapshot(context) as connection:
            return Segment(*connection.execute(query, [context.id, number]).fetchone())

    def text(self, context: Context, start_byte: int = 0, end_byte: int | None = None) -> str:
        with (
            self._snapshot(context) as connection,
            connection.blobopen("texts", "utf8", context.id, readonly=True) as blob,
        ):
            blob.seek(start_byte)
            return blob.read(-1 if end_byte is None else end_byte - start_byte).decode(errors="ignore")

    @contextmanager
    def _connection(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._database.writing() if writing else self._database.reading() as connection:
                yield connection
        except DamagedDatabaseError as error:
            raise ContextsLostError(f"{self._database.set_aside()} Earlier contexts must be loaded again.") from error

    @contextmanager
    def _snapshot(self, context: Context) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, connection:
            connection.execute("BEGIN")
            _check_current(connection, context)
            yield connection


def _check_current(connection: sqlite3.Connection, context: Context) -> None:
    query = "SELECT 1 FROM contexts WHERE id = ? AND strategy = ? AND size = ?"
    if not connection.execute(query, [context.id, context.strategy, context.size]).fetchone():
        raise RlmError(f"Another call has just changed the context {context.name}. Try again.")


def _set_chunks(
    connection: sqlite3.Connection, context_id: int, strategy: str, size: int, chunks: Sequence[Segment]
) -> Context:
    connection.execute("DELETE FROM chunks WHERE context = ?", [context_id])
    rows = ([context_id, number, *chunk] for number, chunk in enumerate(chunks))
    connection.executemany("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    query = "UPDATE contexts SET strategy = ?, size = ?, chunks = ? WHERE id = ?"
    connection.execute(query, [strategy, size, len(chunks), context_id])
    return Context(*connection.execute("SELECT * FROM contexts WHERE id = ?", [context_id]).fetchone())


def _delete(connection: sqlite3.Connection, name: str) -> bool:
    connection.execute("DELETE FROM chunks WHERE context IN (SELECT id FROM contexts WHERE name = ?)", [name])
    connection.execute("DELETE FROM texts WHERE context IN (SELECT id FROM contexts WHERE name = ?)", [name])
    return connection.execute("DELETE FROM contexts WHERE name = ?", [name]).rowcount > 0
