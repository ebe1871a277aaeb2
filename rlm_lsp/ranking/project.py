"""What ranking knows of a workspace beside its index: its name, and what recent commits say of each file."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rlm_lsp.base.drafts import replacing
from rlm_lsp.base.user_data import workspace_folder
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.workspace.scan.git import GitError, git_text

_MOST_COMMITS = 1000
_MOST_FILES = 30
"""A commit that changes more is a sweep, and says nothing of any one file."""
_GIT_SECONDS = 3
_LONGEST_SUBJECT = 200
_HALF_WEIGHT_AGE = 300
"""In commits."""
_SATURATION, _TYPICAL_COMMITS = 2, 30
_FORMAT = 1

Commit = tuple[str, list[str]]
"""The terms of its subject, joined by spaces, and the paths that it changed."""


class History:
    """People describe a fault in the words that described the last change to that code."""

    def __init__(self, commits: list[Commit]) -> None:
        """Newest first."""
        self._changes: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for age, (terms, paths) in enumerate(commits):
            change = (1 / (1 + age / _HALF_WEIGHT_AGE), terms)
            for path in paths:
                self._changes[path].append(change)

    def bm25(self, path: str, weights: Mapping[str, float]) -> float:
        """With the subjects of a file's commits as its text. Newer ones count for more."""
        changes = self._changes.get(path, ())
        counts: dict[str, float] = defaultdict(float)
        for recency, terms in changes:
            for term in filter(weights.__contains__, terms.split()):
                counts[term] += recency
        damping = _SATURATION + sum(recency for recency, _ in changes) / _TYPICAL_COMMITS
        return sum(weights[term] * count / (count + damping) for term, count in counts.items())


class Project(NamedTuple):
    name: str
    history: History


UNKNOWN_PROJECT = Project("", History([]))


def project_at(root: Path, cache_dir: Path) -> Project:
    """With the history of the commit that is checked out, which is empty where git can't tell, or not in time."""
    try:
        head = git_text(root, "rev-parse", "--verify", "HEAD", seconds=_GIT_SECONDS).strip()
    except GitError:
        return Project(root.name, History([]))
    return Project(root.name, _history_at(root, head, workspace_folder(cache_dir, root) / f"history-{_FORMAT}.json"))


@lru_cache(maxsize=4)
def _history_at(root: Path, head: str, kept: Path) -> History:
    """It is kept on the disk too, since the prompt hook is a new process each time."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        return History(json.loads(kept.read_bytes())[head])
    commits = _read_commits(root, head)
    with contextlib.suppress(OSError), replacing(kept) as draft:
        draft.write_text(json.dumps({head: commits}), encoding="ascii")
    return History(commits)


def _read_commits(root: Path, head: str) -> list[Commit]:
    # A commit with no parent, as at the edge of a shallow clone, seems to add every file.
    which = (f"--max-count={_MOST_COMMITS}", "--min-parents=1", "--max-parents=1")
    shape = ("--format=%x00%x00%s", "--encoding=UTF-8", "--name-only", "--no-renames", "--relative", "-z")
    try:
        log = git_text(root, "log", *which, *shape, head, "--", seconds=_GIT_SECONDS)
    except GitError:
        return []
    commits = []
    for entry in log.split("\0\0\0"):
        subject, _, paths = entry.strip("\0").partition("\0\n")
        if paths and paths.count("\0") < _MOST_FILES:
            commits.append((" ".join(dict.fromkeys(terms_of(subject[:_LONGEST_SUBJECT]))), paths.split("\0")))
    return commits
