"""Which files differ between two states of a repository, and what they held in a commit."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from rlm_lsp.tools.changes.repositories import Comparison
from rlm_lsp.workspace.scan.git import filtered_paths, git_bytes, git_text

LFS_POINTER_BYTES = 1024
_PATHS_FOR_ONE_CALL = 100
"""Windows limits the length of a command."""
_LFS_POINTER = re.compile(rb"version https://git-lfs.*?\noid sha256:(\w+)\nsize (\d+)", re.DOTALL)


class FileChange(NamedTuple):
    old: str
    """Its path in the older state, or "" for a new file."""
    new: str
    """Its path in the newer state, or "" for one that is gone."""
    comparison: Comparison
    state: Literal["", "conflicted", "untracked", "filtered"] = ""
    """An `untracked` file has left git but not the disk. A `filtered` one may differ only by a filter of git's."""

    @property
    def path(self) -> str:
        return self.new or self.old

    @property
    def label(self) -> str:
        return "added" if not self.old else "edited" if self.new else "deleted"

    @property
    def is_moved(self) -> bool:
        return bool(self.old and self.new) and self.old != self.new


def changed_files(root: Path, comparison: Comparison) -> list[FileChange]:
    """For a work tree, staged, unstaged and untracked alike. Paths count from the workspace's root."""
    top = root / comparison.folder
    changes = {change.path: change for change in _tracked_changes(top, comparison)}
    if not comparison.new:
        _add_work_tree(top, comparison, changes)

    def from_root(path: str) -> str:
        return path and posixpath.join(comparison.folder, path)

    return [change._replace(old=from_root(change.old), new=from_root(change.new)) for change in changes.values()]


def contents_at(root: Path, folder: str, commit: str, paths: list[str], largest: int) -> dict[str, bytes]:
    """What files held in a commit of the repository in `folder`, without those that are too large or are no files."""
    blobs: dict[str, tuple[str, int]] = {}
    for start in range(0, len(paths), _PATHS_FOR_ONE_CALL):
        inner = (path.removeprefix(folder).lstrip("/") for path in paths[start : start + _PATHS_FOR_ONE_CALL])
        for row in _listed(root / folder, "ls-tree", "-l", commit, "--", *inner):
            facts, _, path = row.partition("\t")
            mode, _, name, size = facts.split()
            if mode.startswith("100") and size.isdigit() and int(size) <= largest:
                blobs[posixpath.join(folder, path)] = (name, int(size))
    names = "".join(f"{name}\n" for name, _ in blobs.values()).encode()
    output = git_bytes(root / folder, "cat-file", "--batch", stdin=names) if blobs else b""
    found, start = {}, 0
    for path, (_, length) in blobs.items():
        start = output.index(b"\n", start) + 1
        found[path] = output[start : start + length]
        start += length + 1
    return found


def _tracked_changes(top: Path, comparison: Comparison) -> Iterator[FileChange]:
    if not comparison.old:
        return
    ends = filter(None, (comparison.old, comparison.new))
    fields = iter(_listed(top, "diff", "--name-status", "-M", "--relative", *ends, "--"))
    for status in fields:
        path = next(fields)
        new = next(fields) if status[0] in "RC" else path
        yield FileChange("" if status[0] in "AC" else path, "" if status == "D" else new, comparison)


def _add_work_tree(top: Path, comparison: Comparison, changes: dict[str, FileChange]) -> None:
    """Adds what `git diff` leaves out, and corrects what it gets wrong with its filters switched off."""
    edited = [path for path, change in changes.items() if change.old == change.new]
    filtered = filtered_paths(top, edited)
    pointers = contents_at(top, "", comparison.old, filtered, LFS_POINTER_BYTES)
    for path in filtered:
        if not (pointer := _LFS_POINTER.match(pointers.get(path, b""))):
            changes[path] = changes[path]._replace(state="filtered")
        elif _has_digest(top / path, pointer[1].decode(), int(pointer[2])):
            del changes[path]
    for path, change in changes.items():
        if not change.new and os.path.isfile(top / path):
            changes[path] = FileChange(path, path, comparison, "untracked")
    for path in _listed(top, "ls-files", "--others", "--exclude-standard", *(() if comparison.old else ("--cached",))):
        changes.setdefault(path, FileChange("", path, comparison))
    for row in _listed(top, "ls-files", "--unmerged"):
        path = row.partition("\t")[2]
        changes[path] = changes.get(path, FileChange(path, path, comparison))._replace(state="conflicted")


def _has_digest(file: Path, sha256: str, size: int) -> bool:
    if file.is_symlink() or not file.is_file() or file.stat().st_size != size or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == sha256


def _listed(top: Path, command: str, *arguments: str) -> list[str]:
    return git_text(top, command, "-z", *arguments).split("\0")[:-1]
