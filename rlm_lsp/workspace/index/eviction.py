"""Deleting what the cache holds for workspaces that are gone or long unused."""

import contextlib
import os
import shutil
import time
from pathlib import Path

DAY_SECONDS = 24 * 3600
UNUSED_SECONDS = 30 * DAY_SECONDS

_ROOT_FILE = "root-1"
"""It holds the workspace's path, and was written within a day of the last use."""
_CACHED = ("index-*", "history-*", "research", "chunks", _ROOT_FILE)
"""Only these go, because the cache and the user's data may be set to one folder."""


def note_use(folder: Path, root: Path) -> None:
    """Marks a workspace's cache folder as used. Its first use in a day also evicts the others."""
    marker = folder / _ROOT_FILE
    with contextlib.suppress(OSError):
        if not marker.exists() or time.time() - marker.stat().st_mtime > DAY_SECONDS:
            marker.write_bytes(os.fsencode(root))
            evict_others(folder)


def evict_others(own_folder: Path) -> None:
    for folder in own_folder.parent.glob("*-" + "[0-9a-f]" * 16):
        with contextlib.suppress(OSError):
            if folder != own_folder and not folder.is_symlink():
                _evict_if_abandoned(folder)


def _evict_if_abandoned(folder: Path) -> None:
    cached = [path for pattern in _CACHED for path in folder.glob(pattern)]
    if not cached:
        return
    marker = folder / _ROOT_FILE
    root = marker.read_bytes() if marker in cached else b""
    is_gone = root and not os.path.isdir(root)
    if is_gone or time.time() - max(path.lstat().st_mtime for path in cached) > UNUSED_SECONDS:
        for path in cached:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        folder.rmdir()
