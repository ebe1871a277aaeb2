"""The full-text tables of the index: which contents hold a term, and the terms of each content.

FTS5 serves only as a compact store of posting lists. Ranking uses neither its query language nor its scoring, so
nothing in a query can be taken for an operator.
"""

import sqlite3
from collections.abc import Collection, Sequence

from rlm_lsp.syntax.terms import BANDS, FileTerms, read_lines
from rlm_lsp.syntax.words import whole_term, words_of

_BAND_COLUMNS = tuple(f"band{band}" for band in range(BANDS))
_NAMES_COLUMN = "names"
_MOST_LISTED = 30_000
_SHORT_FRAGMENT = 5

_COLUMNS = ", ".join((_NAMES_COLUMN, *_BAND_COLUMNS))
_VALUES = ", ".join("?" * (1 + BANDS))
_OPTIONS = """content='', columnsize=0, tokenize="ascii tokenchars '_'" """

SCHEMA = f"""
CREATE VIRTUAL TABLE IF NOT EXISTS term_index USING fts5({_COLUMNS}, detail=column, {_OPTIONS});
CREATE VIRTUAL TABLE IF NOT EXISTS term_postings USING fts5vocab(term_index, instance);
CREATE VIRTUAL TABLE IF NOT EXISTS term_totals USING fts5vocab(term_index, row);
CREATE TABLE IF NOT EXISTS term_lengths (content_id INTEGER PRIMARY KEY, length INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS term_lines (content_id INTEGER PRIMARY KEY, lines BLOB NOT NULL, indexed TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS words (
    content_id INTEGER PRIMARY KEY, holds_code INTEGER NOT NULL, has_terms INTEGER NOT NULL, words TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS code_without_terms ON words (content_id) WHERE holds_code AND NOT has_terms;
"""


def add(connection: sqlite3.Connection, content_id: int, terms: FileTerms) -> None:
    words = (content_id, terms.holds_code, bool(terms.bands), terms.words)
    connection.execute("INSERT INTO words VALUES (?, ?, ?, ?)", words)
    if not terms.bands:
        return
    columns = (terms.names, *terms.bands)
    # A contentless table forgets a row only when given the values that it was indexed with.
    connection.execute("INSERT INTO term_lines VALUES (?, ?, ?)", (content_id, terms.lines, "\n".join(columns)))
    connection.execute("INSERT INTO term_lengths VALUES (?, ?)", (content_id, terms.length))
    connection.execute(f"INSERT INTO term_index (rowid, {_COLUMNS}) VALUES (?, {_VALUES})", (content_id, *columns))


def remove(connection: sqlite3.Connection, content_id: int) -> None:
    connection.execute("DELETE FROM words WHERE content_id = ?", (content_id,))
    row = connection.execute("SELECT indexed FROM term_lines WHERE content_id = ?", (content_id,)).fetchone()
    if row is None:
        return
    connection.execute(
        f"INSERT INTO term_index (term_index, rowid, {_COLUMNS}) VALUES ('delete', ?, {_VALUES})",
        (content_id, *row[0].split("\n")),
    )
    for table in ("term_lines", "term_lengths"):
        connection.execute(f"DELETE FROM {table} WHERE content_id = ?", (content_id,))


def contents_with_identifier(connection: sqlite3.Connection, name: str) -> set[int]:
    """The code contents that hold the name's longest word, even in a comment. For an operator, every content."""
    word = max(words_of(name), key=len, default="")
    holders = "SELECT content_id FROM words WHERE holds_code AND instr(words, :word)"
    if term := whole_term(word):
        ranked = "content_id IN (SELECT rowid FROM term_index WHERE term_index MATCH :term)"
        holders = f"{holders} AND {ranked} UNION ALL {holders} AND NOT has_terms"
    values = {"word": f" {word} " if word else " ", "term": f'"{term}"'}
    return {content_id for (content_id,) in connection.execute(holders, values)}


def texts_with_word(connection: sqlite3.Connection, name: str) -> set[int]:
    """The same for the contents that hold no code, such as templates and configuration."""
    word = max(words_of(name), key=len, default="")
    holders = "SELECT content_id FROM words WHERE NOT holds_code AND instr(words, ?)"
    return {content_id for (content_id,) in connection.execute(holders, (f" {word} ",))} if word else set()


def contents_with_fragments(
    connection: sqlite3.Connection, alternatives: Sequence[Sequence[str]], ignore_case: bool, among: Collection[int]
) -> set[int]:
    """The contents whose words hold every fragment of some alternative. Those not in `among` may be left out.

    A fragment is a run of ASCII word characters, with a space on each side where a word must start or end.
    """
    test, anything = ("words LIKE ?", "%") if ignore_case else ("words GLOB ?", "*")
    condition = " OR ".join(" AND ".join([test] * len(fragments)) for fragments in alternatives)
    chosen = f"content_id IN ({','.join(map(str, among))})" if len(among) <= _MOST_LISTED else "1"
    # SQLite skips ahead to a pattern's first character, and a space is everywhere.
    starts = (it.lstrip(" _") if len(it) > _SHORT_FRAGMENT else it for fragments in alternatives for it in fragments)
    rows = connection.execute(
        f"SELECT content_id FROM words WHERE {chosen} AND ({condition})",
        [anything + start + anything for start in starts],
    )
    return {content_id for (content_id,) in rows}


def lengths(connection: sqlite3.Connection) -> dict[int, int]:
    """How many terms each content has."""
    return dict(connection.execute("SELECT content_id, length FROM term_lengths"))


def lines(connection: sqlite3.Connection, content_id: int) -> list[str]:
    """The terms of each line of a content, or nothing if it has been removed."""
    row = connection.execute("SELECT lines FROM term_lines WHERE content_id = ?", (content_id,)).fetchone()
    return read_lines(row[0]) if row else []


def total(connection: sqlite3.Connection, term: str) -> int:
    """How many contents hold a term. Several times cheaper than its postings."""
    row = connection.execute("SELECT doc FROM term_totals WHERE term = ?", (term,)).fetchone()
    return row[0] if row else 0


def postings(connection: sqlite3.Connection, term: str) -> tuple[list[list[int]], list[int]]:
    """The contents that hold a term, by band, and those that hold it in a name."""
    rows = connection.execute("SELECT col, group_concat(doc) FROM term_postings WHERE term = ? GROUP BY col", (term,))
    found = {column: list(map(int, contents.split(","))) for column, contents in rows}
    return [found.get(column, []) for column in _BAND_COLUMNS], found.get(_NAMES_COLUMN, [])
