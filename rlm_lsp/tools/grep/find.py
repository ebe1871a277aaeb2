"""Choosing the files that a pattern could match, and gathering its lines in the order in which they matter."""

import os
import re
import threading
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.categories import Category, category_of
from rlm_lsp.syntax.formats import holds_code, is_extracted, language_of
from rlm_lsp.syntax.outline import Outline, Symbol
from rlm_lsp.tools.grep.pattern import Pattern, exact
from rlm_lsp.tools.grep.scan import TOO_SLOW, FileHits, Target, scan_files
from rlm_lsp.tools.unsearched import unsearched_text_note
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.contents import BINARY, TOO_LARGE, Trait
from rlm_lsp.workspace.index import fulltext
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.parsing.workers import Failure
from rlm_lsp.workspace.workspace import Workspace

SECONDS = 20
LARGEST_UNNAMED = 100 * 1024 * 1024
ORDER: tuple[Category, ...] = ("source", "test", "example", "docs", "vendored", "generated", "asset")

_FILES_PER_JOB = 400
_FEW_FILES = 50
"""Reading these costs less than asking the index which of them to read."""
_NOT_PLAIN = (Trait.MASKED | Trait.NOT_UTF8).value
_MOST_SLOW_FILES = 3


class Match(NamedTuple):
    path: str
    line: int
    code: str
    enclosing: Symbol | None


@dataclass
class Found:
    workspace: Workspace
    catalog: Catalog
    scope: str
    files: list[FileHits] = field(default_factory=list)
    """Source first."""
    unread: dict[str, str] = field(default_factory=dict)
    """The files that could not be searched, with the reason."""
    searched_files: int = 0

    @property
    def total(self) -> int:
        return sum(file.total for file in self.files)

    @property
    def unsearched_note(self) -> str:
        """For when nothing was found."""
        return unsearched_text_note(self.catalog, self.scope, self.unread)

    def matches(self, offset: int = 0) -> Iterator[Match]:
        """Those that were kept. A file's outline is loaded only when its turn comes."""
        for file in self.files:
            if lines := file.lines[offset:]:
                yield from _under_symbols(file, lines, self._outline(file.path))
            offset = max(offset - file.total, 0)

    def _outline(self, path: str) -> Outline:
        if path in self.catalog.files and self.workspace.is_current(self.catalog, path):
            return self.catalog.outline(self.catalog.files[path].content_id)
        try:
            return Outline() if category_of(path) == "asset" else self.workspace.read(path).outline
        except RlmError:
            return Outline()


def lines_holding(
    workspace: Workspace,
    text: str,
    scope: str = "",
    *,
    whole_word: bool = False,
    limit: int = 2000,
    only: Callable[[str], bool] | None = None,
) -> Found:
    """The lines with this exact text, in a resolved scope. `only` chooses among the paths."""
    return find_lines(workspace, exact(text, whole_word), scope, limit, only=only)


def find_lines(
    workspace: Workspace,
    pattern: Pattern,
    scope: str,
    limit: int,
    *,
    context: int = 0,
    only: Callable[[str], bool] | None = None,
    choose: Callable[[list[str]], list[str]] = list,
    cancelled: threading.Event | None = None,
) -> Found:
    """Every file is counted, and the first `limit` lines are kept. This never waits for the index."""
    catalog = workspace.catalog(wait_seconds=0)
    found, deadline = Found(workspace, catalog, scope), time.monotonic() + SECONDS
    paths = [it for it in (*catalog.files, *catalog.pending_files) if is_within(it, scope) and (not only or only(it))]
    paths = choose(paths)
    found.searched_files = len(paths)
    paths = _in_order(catalog, _that_could_match(catalog, paths, pattern), pattern)
    done = 0
    while done < len(paths) and (seconds := deadline - time.monotonic()) > 0 and not (cancelled and cancelled.is_set()):
        batch = paths[done : done + _FILES_PER_JOB]
        targets = [_target(found, path) for path in batch]
        job = (scan_files, workspace.root, workspace.settings, pattern, targets, limit, context, min(seconds, 1))
        (scanned,) = workspace.workers.run([job])
        if isinstance(scanned, Failure):
            raise RlmError(f"This pattern can't be searched for ({scanned.reason}). Try a simpler one.")
        found.files += scanned.hits
        found.unread |= scanned.unread
        limit -= sum(len(file.lines) for file in scanned.hits)
        done += scanned.done
        if list(found.unread.values()).count(TOO_SLOW) >= _MOST_SLOW_FILES:
            break
    found.unread |= dict.fromkeys(paths[done:], "out of time; give a path or a simpler pattern")
    return found


def category_in(catalog: Catalog, path: str) -> Category:
    """Minified and big files are assets wherever they are."""
    file = catalog.files.get(path)
    return (
        "asset" if file and (file.traits & Trait.WORDS_ONLY.value or file.problem == TOO_LARGE) else category_of(path)
    )


def _that_could_match(catalog: Catalog, paths: list[str], pattern: Pattern) -> list[str]:
    if not pattern.fragments or len(paths) <= _FEW_FILES:
        return paths
    files = catalog.files
    among = {content for it in paths if it in files and (content := files[it].content_id) is not None}
    with catalog.connection() as connection:
        holders = fulltext.contents_with_fragments(connection, pattern.fragments, pattern.ignores_case, among)
    return [it for it in paths if it not in files or files[it].content_id in holders or files[it].content_id is None]


def _in_order(catalog: Catalog, paths: list[str], pattern: Pattern) -> list[str]:
    name = pattern.expression.replace(r"\b", "")
    definers: Collection[str] = {*catalog.paths_defining(name)} if re.fullmatch(r"\w+", name) else ()

    def place(path: str) -> tuple[int, bool, bool, str]:
        file = catalog.files.get(path)
        is_code = holds_code(file.language if file else language_of(path))
        return ORDER.index(category_in(catalog, path)), not is_code, path not in definers, path

    return sorted(paths, key=place)


def _target(found: Found, path: str) -> Target:
    workspace, file = found.workspace, found.catalog.files.get(path)
    if path in workspace.unsaved_files or is_extracted(file.language if file else workspace.language_of(path)):
        try:
            source = workspace.read(path)
            text, refusal = source.text, source.refusal
        except RlmError as error:
            text, refusal = "", str(error)
        if refusal and refusal != BINARY:
            found.unread[path] = refusal
        return Target(path, False, text)
    if file and file.content_id is not None:
        return Target(path, not file.traits & _NOT_PLAIN)
    if path != found.scope and (file.size if file else _size(workspace, path)) > LARGEST_UNNAMED:
        found.unread[path] = "over 100 MB; give one as path"
        return Target(path, False, "")
    return Target(path, False)


def _size(workspace: Workspace, path: str) -> int:
    try:
        return os.lstat(workspace.root / path).st_size
    except OSError:
        return 0


def _under_symbols(file: FileHits, lines: list[int], outline: Outline) -> Iterator[Match]:
    """One pass over the outline, which is in source order. Of several symbols on a line, none is the line's."""
    symbols, holders = iter(outline.symbols), list[Symbol]()
    upcoming = next(symbols, None)
    for line in lines:
        while upcoming and upcoming.start_line <= line:
            if upcoming.end_line >= line:
                holders.append(upcoming)
            upcoming = next(symbols, None)
        holders = [symbol for symbol in holders if symbol.end_line >= line]
        depths = [symbol.depth for symbol in holders]
        shared = min((depth for depth in depths if depths.count(depth) > 1), default=None) if len(depths) < 50 else 0
        sole = [symbol for symbol in holders if shared is None or symbol.depth < shared]
        yield Match(file.path, line, file.code[line], sole[-1] if sole else None)
