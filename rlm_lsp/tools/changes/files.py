"""The changed files of a workspace, and the symbols that differ in them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import decode
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.categories import category_of, is_source
from rlm_lsp.syntax.formats import holds_code, is_extracted
from rlm_lsp.tools.changes.repositories import Comparison
from rlm_lsp.tools.changes.symbols import Change, Versions, compare, similarity, versions_in
from rlm_lsp.tools.changes.versions import FileChange, changed_files, contents_at
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.contents import SAMPLE_BYTES, looks_binary
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

FILES = Limit(150, "Symbols were compared in only {most} of {count:,} files; a narrower path covers the rest.")
FILE_BYTES = Limit(5_000_000, "The symbols of {paths} were not compared: a version is too large or can't be read.")
LEAST_SIMILARITY = 0.5


@dataclass
class Differences:
    files: list[FileChange] = field(default_factory=list)
    """All that changed and may be named."""
    hidden_files: int = 0
    changed: list[Change] = field(default_factory=list)
    moved: list[FileChange] = field(default_factory=list)
    olds: list[SourceFile] = field(default_factory=list)
    """The older versions of the files that were compared, unless the newer one no longer parses."""
    other_files: list[FileChange] = field(default_factory=list)
    """Those in which no symbol differs, or whose symbols were not compared."""
    maybe_touched: list[str] = field(default_factory=list)
    """Files that may differ only because git's filter was not run."""
    problems: dict[str, str] = field(default_factory=dict)
    """Why a file that used to parse no longer does."""


def find_differences(workspace: Workspace, catalog: Catalog, comparisons: list[Comparison], scope: str) -> Differences:
    found, readable = Differences(), []
    unindexed = {*catalog.pending_files, *catalog.binary_files, *(path for path in catalog.left_out if path[-1] != "/")}
    for change in _files_in(workspace, comparisons, scope):
        if not (change.old or change.comparison.new or change.new in catalog.files or change.new in unindexed):
            continue  # No listing holds it, as with the files of a virtual environment.
        if _may_read(workspace, change):
            readable.append(change)
        elif change.path in catalog.left_out and not change.is_moved:
            found.other_files.append(change)
        else:
            found.hidden_files += 1
    readable.sort(key=lambda file: (not holds_code(workspace.language_of(file.path)), not is_source(file.path), file))
    found.files = readable + found.other_files
    _compare_files(workspace, found, FILES.take(readable))
    found.other_files += readable[FILES.most :]
    unsure = {file for file in found.other_files if file.state == "filtered"}
    found.maybe_touched = sorted(file.path for file in unsure)
    found.files, found.other_files = (
        [file for file in files if file not in unsure] for files in (found.files, found.other_files)
    )
    return found


def _files_in(workspace: Workspace, comparisons: list[Comparison], scope: str) -> list[FileChange]:
    by_path = {change.path: change for each in comparisons for change in changed_files(workspace.root, each)}
    for path in workspace.unsaved_files:
        home = next((each for each in reversed(comparisons) if is_within(path, each.folder)), None)
        if home and home.old and not home.new:
            by_path.setdefault(path, FileChange(path, path, home))
    # A submodule that is compared file by file needs no entry of its own.
    compared = {each.folder for each in comparisons}
    return [
        change
        for path, change in by_path.items()
        if (is_within(change.new, scope) or is_within(change.old, scope)) and path.rstrip("/") not in compared
    ]


def _may_read(workspace: Workspace, change: FileChange) -> bool:
    """A secret file, a denied one and a link that leads out of the workspace may not be read."""
    try:
        for path in filter(None, (change.old, change.new)):
            workspace.resolve(path)
    except RlmError:
        return False
    return True


def _compare_files(workspace: Workspace, found: Differences, files: list[FileChange]) -> None:
    sources = _both_sources(workspace, [file for file in files if _has_symbols(workspace, file)])
    pairs: dict[FileChange, tuple[Versions, Versions]] = {}
    for file in files:
        old, new = sources.get(file, (None, None))
        if new and new.outline.problem and not (old and old.outline.problem):
            found.problems[file.new] = new.outline.problem
        elif old and file.state != "conflicted":
            found.olds.append(old)
        if not any(source and source.refusal for source in (old, new)):
            before, now = (versions_in(source) if source else {} for source in (old, new))
            if new:
                before = _without_unparsed(before, now, new)
            if max(len(before), len(now)) > 1 and (file.old != file.new or compare(before, now)):
                pairs[file] = before, now
                continue
        (found.moved if file.is_moved else found.other_files).append(file)
    _pair_moves(pairs)
    for file, (before, now) in pairs.items():
        found.changed += compare(before, now)
        if file.is_moved:
            found.moved.append(file)


def _has_symbols(workspace: Workspace, file: FileChange) -> bool:
    language, category = workspace.language_of(file.path), category_of(file.path)
    if category in ("asset", "generated") or os.path.islink(workspace.root / file.path):
        return False
    return holds_code(language) or not (category == "docs" or is_extracted(language))


def _both_sources(
    workspace: Workspace, files: list[FileChange]
) -> dict[FileChange, tuple[SourceFile | None, SourceFile | None]]:
    """Each file's older and newer version, with None for the side on which it does not exist."""
    found: dict[FileChange, tuple[SourceFile | None, SourceFile | None]] = {}
    unread = []
    for comparison, group in groupby(sorted(files, key=lambda file: file.comparison), lambda file: file.comparison):
        together = list(group)
        olds = _committed(workspace, comparison.folder, comparison.old, [file.old for file in together if file.old])
        paths = [file.new for file in together if file.new]
        news = (
            _committed(workspace, comparison.folder, comparison.new, paths)
            if comparison.new
            else _saved(workspace, paths)
        )
        for file in together:
            if (not file.old or file.old in olds) and (not file.new or file.new in news):
                found[file] = olds.get(file.old), news.get(file.new)
            elif holds_code(workspace.language_of(file.path)) and not file.state:
                unread.append(file.path)
    if unread:
        FILE_BYTES.report(paths=some_of(unread))
    return found


def _committed(workspace: Workspace, folder: str, commit: str, paths: list[str]) -> dict[str, SourceFile]:
    contents = contents_at(workspace.root, folder, commit, paths, FILE_BYTES.most)
    return {
        path: workspace.read_buffer(path, decode(data, workspace.settings.encoding))
        for path, data in contents.items()
        if not looks_binary(data[:SAMPLE_BYTES])
    }


def _saved(workspace: Workspace, paths: list[str]) -> dict[str, SourceFile]:
    found = {}
    for path in paths:
        with suppress(RlmError):
            source = workspace.read(path)
            if not source.refusal or source.outline.problem:
                found[path] = source
    return found


def _without_unparsed(before: Versions, now: Versions, source: SourceFile) -> Versions:
    """A symbol that a syntax error or a conflict's markers hide from the outline has not been removed."""
    words = {word for stretch in source.outline.unparsed for word in re.findall(r"\w+", source.excerpt(*stretch))}
    return {name: old for name, old in before.items() if name in now or old.definition.symbol.name not in words}


def _pair_moves(pairs: dict[FileChange, tuple[Versions, Versions]]) -> None:
    """Git sees a move only once it is staged."""
    for gone in [file for file in pairs if not file.new]:
        scores = {file: similarity(pairs[gone][0], new) for file, (_, new) in pairs.items() if not file.old}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= LEAST_SIMILARITY:
            pairs[best._replace(old=gone.old)] = (pairs.pop(gone)[0], pairs.pop(best)[1])
