"""The repositories of a workspace, and which two states of each one a `base` names."""

import os
from pathlib import Path
from typing import NamedTuple

from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.scan.git import GitError, git_text

_FOUND_OR_NOT = (0, 1, 128)


class Comparison(NamedTuple):
    """Two states of one repository."""

    folder: str
    """The workspace's root is "", which may itself be a folder of its repository."""
    old: str
    """A commit, or "" if there is none yet."""
    new: str = ""
    """A commit, or "" for the work tree."""
    is_tip_to_tip: bool = False
    """Whether the ends of a range have no commit in common."""


def is_range(base: str) -> bool:
    return ".." in base or base.endswith("^!")


def comparisons_in(root: Path, catalog: Catalog, scope: str, base: str) -> tuple[list[Comparison], dict[str, str]]:
    """Those of the repositories that a scope touches, outermost first, and the cause for each that has none."""
    if base.startswith("-") or "..-" in base:
        raise RlmError(f"base is a commit or a branch, such as main or HEAD~2, and not an option: {shorten(base, 60)}")
    folders = [
        folder
        for folder in catalog.derived(_folders)
        if (is_within(folder, scope) or is_within(scope, folder)) and os.path.lexists(root / folder / ".git")
    ]
    try:
        git_text(root, "rev-parse", "--show-toplevel")
        folders.insert(0, "")
    except GitError as error:
        if not (folders and error.found_no_repository):
            cause = f"{root / scope} is not in a git repository" if error.found_no_repository else str(error)
            raise RlmError(f"Changes are found with git, but {cause}.") from error
    found: list[Comparison] = []
    failures: dict[str, str] = {}
    for folder in folders:
        parent = next((outer for outer in reversed(found) if is_within(folder, outer.folder)), None)
        try:
            if folder:  # It may be damaged, or belong to another user.
                git_text(root / folder, "rev-parse", "--show-toplevel")
            found.append((parent and _of_submodule(root, folder, parent)) or _of_repository(root, folder, base))
        except RlmError as error:
            failures[folder] = str(error)
    if not found:
        raise RlmError(next(iter(failures.values())))
    return found, failures


def _folders(catalog: Catalog) -> list[str]:
    found = set[str]()
    for path in (*catalog.files, *catalog.pending_files):
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return sorted(found)


def _of_submodule(root: Path, folder: str, parent: Comparison) -> Comparison | None:
    """A submodule's states are the commits that its parent records."""
    ends = []
    for commit in filter(None, (parent.old, parent.new)):
        inner = folder.removeprefix(parent.folder).lstrip("/")
        entry = git_text(root / parent.folder, "ls-tree", commit, "--", inner).split()
        if entry[1:2] != ["commit"]:
            return None
        if not _commit(root / folder, entry[2]):
            raise RlmError(f"It has not fetched commit {entry[2][:10]}.")
        ends.append(entry[2])
    return Comparison(folder, ends[0], ends[1] if parent.new else "") if parent.old else None


def _of_repository(root: Path, folder: str, base: str) -> Comparison:
    """`main` is the work tree since its branch left main, and `A..B` is what the commits of `git log A..B` did."""
    top = root / folder
    if base in ("", "HEAD"):
        return Comparison(folder, _commit(top, "HEAD"))
    if base.endswith("^!"):
        base = f"{base[:-2]}^..{base[:-2]}"
    first, dots, last = base.partition("..." if "..." in base else "..")
    start, end = (_named_commit(top, name or "HEAD") for name in (first, last))
    fork = git_text(top, "merge-base", start, end, statuses=(0, 1)).strip()
    if dots == "..":
        # A range that runs backwards holds no commit, but its two ends still differ.
        return Comparison(folder, fork if fork and fork != end else start, end, is_tip_to_tip=not fork)
    if not fork:
        cause = " This clone is shallow, so fetch the rest with git fetch --unshallow." if _is_shallow(top) else ""
        ends = shorten(first or "HEAD", 60), shorten(last or "HEAD", 60)
        raise RlmError(
            f"{' and '.join(ends)} have no merge base.{cause} The range {'..'.join(ends)} compares the tips."
        )
    return Comparison(folder, fork, end if dots else "")


def _named_commit(top: Path, name: str) -> str:
    if commit := _commit(top, name):
        return commit
    branches = git_text(top, "for-each-ref", "--count=6", "--sort=-committerdate", "--format=%(refname:short)")
    shallow = " This clone is shallow, and may not have fetched it." if _is_shallow(top) else ""
    known = f" Recent ones: {', '.join(branches.split())}" if branches else ""
    raise RlmError(f"No commit or branch {shorten(name, 60)!r}.{shallow}{known}")


def _commit(top: Path, name: str) -> str:
    found = git_text(top, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}", statuses=_FOUND_OR_NOT).strip()
    return found if found.isalnum() else ""


def _is_shallow(top: Path) -> bool:
    return git_text(top, "rev-parse", "--is-shallow-repository").strip() == "true"
