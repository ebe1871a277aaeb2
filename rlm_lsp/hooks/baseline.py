"""What a workspace's code was when the edit hook last looked, for one conversation.

A file's text is in a commit, unless it differed from that. Only then is a copy kept. The stamps of the files and of
their folders are in a file of their own, which `edit_triage` reads.
"""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from rlm_lsp.base.drafts import replacing
from rlm_lsp.base.text import decode
from rlm_lsp.base.user_data import connect_shared
from rlm_lsp.hooks.edit_triage import stamps_file
from rlm_lsp.hooks.worktree import linked_work_tree
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.formats import family_of, holds_code
from rlm_lsp.tools.changes.repositories import comparisons_in
from rlm_lsp.tools.changes.versions import changed_files, contents_at
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.contents import MAX_PARSED_BYTES
from rlm_lsp.workspace.scan.stamps import MISSING, UNSETTLED, stamp_at
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

COPIED_BYTES = 20_000_000
"""At a conversation's start. The first edit to a file that was not copied goes unchecked."""
KEPT_SECONDS = 7 * 24 * 3600

_TABLES = (
    "commits (folder TEXT PRIMARY KEY, name TEXT NOT NULL)",
    "copies (path BLOB PRIMARY KEY, content BLOB)",  # With no content, the file was absent or is not known.
    "failing (path BLOB PRIMARY KEY)",
)


class Baseline:
    def __init__(self, workspace: Workspace, event: dict[str, Any], db: Connection, stamps_path: Path) -> None:
        self._workspace, self._event, self._db, self._stamps_path = workspace, event, db, stamps_path
        self._before: dict[str, int] = {}
        with suppress(OSError, ValueError):
            saved = json.loads(stamps_path.read_bytes())
            if saved["root"] == str(workspace.root):
                self._before = dict(zip(saved["paths"], saved["stamps"], strict=True))
        self.catalog = workspace.catalog(wait_seconds=0)
        self._files = set(filter(self._is_watched, (*self.catalog.files, *self.catalog.pending_files)))
        folders = {""}
        for path in self._files:
            while (path := path.rpartition("/")[0]) and f"{path}/" not in folders:
                folders.add(f"{path}/")
        prefix, now = os.path.join(workspace.root, ""), time.time_ns()
        self._stamps = {path: stamp_at(prefix + path, now) for path in (*self._files, *folders)}

    @property
    def exists(self) -> bool:
        return bool(self._before)

    def touched(self) -> list[str]:
        """The files that were written, made or deleted since the last look."""
        paths = (path for path in {*self._before, *self._files} if path and not path.endswith("/"))
        return sorted(path for path in paths if not self._before.get(path) == self._stamps.get(path) != UNSETTLED)

    def start(self) -> None:
        """Takes the workspace as it is, with whatever is broken in it."""
        root = self._workspace.root
        try:
            repositories = comparisons_in(root, self.catalog, "", "")[0]
            differing = {file.path for each in repositories for file in changed_files(root, each)} & self._files
        except RlmError:
            repositories, differing = [], set()
        differing |= {path for path in self._files if not any(is_within(path, it.folder) for it in repositories)}
        for table in _TABLES:
            self._db.execute(f"DELETE FROM {table.split()[0]}")
        self._db.executemany(
            "INSERT INTO commits VALUES (?, ?)", [(it.folder, it.old) for it in repositories if it.old]
        )
        self.advance(sorted(differing))
        _remove_old_conversations(self._stamps_path.parent)

    def sources(self, paths: Iterable[str]) -> list[SourceFile]:
        """The older versions of those that had one and may be read."""
        contents, committed = dict[str, bytes | None](), dict[tuple[str, str], list[str]]()
        commits = self._db.execute("SELECT folder, name FROM commits ORDER BY length(folder) DESC").fetchall()
        for path in filter(self._may_read, (path for path in paths if path in self._before)):
            if row := self._db.execute("SELECT content FROM copies WHERE path = ?", (os.fsencode(path),)).fetchone():
                contents[path] = row[0]
            elif home := next((row for row in commits if is_within(path, row[0])), None):
                committed.setdefault(home, []).append(path)
        for (folder, commit), inside in committed.items():
            with suppress(RlmError):
                contents |= contents_at(self._workspace.root, folder, commit, inside, MAX_PARSED_BYTES)
        encoding = self._workspace.settings.encoding
        return [
            self._workspace.read_buffer(path, decode(content, encoding))
            for path, content in contents.items()
            if content is not None
        ]

    def advance(self, paths: Iterable[str]) -> None:
        """Takes all stamps anew, and these files' texts."""
        left = COPIED_BYTES
        for path in paths:
            content = None
            with suppress(RlmError):
                if left > 0 and self._stamps.get(path, MISSING) != MISSING:
                    contents = self._workspace.saved_contents(self._workspace.resolve(path))
                    content = None if contents.refusal else contents.data
            left -= len(content or b"")
            self._db.execute("REPLACE INTO copies VALUES (?, ?)", (os.fsencode(path), content))
        places = {"root": str(self._workspace.root), "workTree": linked_work_tree(self._event["cwd"])}
        with replacing(self._stamps_path) as draft:
            draft.write_text(json.dumps(places | {"paths": list(self._stamps), "stamps": list(self._stamps.values())}))

    def is_news(self, path: str, has_failed: bool) -> bool:
        """Notes whether a file fails to parse, and tells whether it has only just begun to."""
        change = "INSERT OR IGNORE INTO failing VALUES (?)" if has_failed else "DELETE FROM failing WHERE path = ?"
        return self._db.execute(change, (os.fsencode(path),)).rowcount > 0 and has_failed

    def _is_watched(self, path: str) -> bool:
        indexed = self.catalog.files.get(path)
        language = indexed.language if indexed else self._workspace.language_of(path)
        return holds_code(language) or family_of(language) == "template"

    def _may_read(self, path: str) -> bool:
        try:
            return self._workspace.resolve(path) == path
        except RlmError:
            return False


@contextmanager
def baseline_of(workspace: Workspace, event: dict[str, Any]) -> Iterator[Baseline]:
    """The hooks of tools that ran together take turns here, so that only one of them reports an edit."""
    stamps_path = Path(stamps_file(str(workspace.settings.cache_dir), event))
    database = stamps_path.with_suffix(".sqlite3")
    if not database.exists():
        stamps_path.unlink(missing_ok=True)
    with closing(connect_shared(database)) as db:
        db.execute("BEGIN IMMEDIATE")
        for table in _TABLES:
            db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        yield Baseline(workspace, event, db, stamps_path)
        db.execute("COMMIT")


def _remove_old_conversations(folder: Path) -> None:
    for stamps_path in folder.glob("of-*.json"):
        with suppress(OSError):
            if time.time() - stamps_path.stat().st_mtime > KEPT_SECONDS:
                for file in folder.glob(f"{stamps_path.stem}.*"):
                    file.unlink()
