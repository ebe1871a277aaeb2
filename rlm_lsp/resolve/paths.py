"""Paths from the workspace's root, as imports and manifests give them."""

import posixpath


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def joined(folder: str, relative: str) -> str:
    """One that leaves the workspace starts with `..`, and so names no file."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def folders_above(path: str) -> list[str]:
    """Nearest first, down to the root."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:end]) for end in range(len(parts), -1, -1)]
