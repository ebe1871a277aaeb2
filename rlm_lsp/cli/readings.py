"""What a command's words ask for. A refusal costs an agent a call, so words that have one plain meaning are taken.

`refs add src` has a scope, `refs add remove` is two requests, and `trace add save` has both ends of a chain.
"""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rlm_lsp.cli.rg_flags import pattern_meant
from rlm_lsp.protocol import RlmError

Reading = dict[str, Any]
"""The parameters of one request that differ from those that were parsed."""

WHOLE_FILE = "L1-999999"

_HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


def readings_of(arguments: Namespace, root: Path) -> list[Reading]:
    if read := _READERS.get(arguments.method):
        return read(arguments, root)
    return [{}]


def from_current_folder(root: Path, path: str) -> str:
    """Paths count from the root, but in a subfolder the shell completes them from there."""
    is_local = path != "/" and Path.cwd().resolve().is_relative_to(root) and os.path.lexists(path)
    return os.path.abspath(path) if is_local and (path.startswith(".") or not os.path.lexists(root / path)) else path


def _exists(root: Path, word: str) -> bool:
    return word not in ("", "/") and os.path.lexists(root / from_current_folder(root, word))


def _with_whole_urls(words: list[str]) -> list[str]:
    """Joins the halves of a `POST /orders` that had no quotes."""
    joined: list[str] = []
    for word in words:
        joined.append(f"{joined.pop()} {word}" if joined and joined[-1] in _HTTP_METHODS and "/" in word else word)
    return joined


def _query(arguments: Namespace, root: Path) -> list[Reading]:
    """In a question with no quotes, a last word such as "config" is no folder."""
    words = [arguments.query, *arguments.more]
    if words[1:] and not arguments.path:
        if _exists(root, words[-1]) and (len(words) == 2 or "/" in words[-1]):
            return [{"query": " ".join(words[:-1]), "path": words[-1]}]
        if _exists(root, words[0]) and len(words) == 2 and " " in words[1]:
            return [{"query": words[1], "path": words[0]}]
    return [{"query": " ".join(words)}]


def _grep(arguments: Namespace, root: Path) -> list[Reading]:
    words = [word for word in (arguments.pattern, *arguments.more) if word is not None]
    is_reversed = len(words) == 2 and _exists(root, words[0]) and "/" in words[0] and "/" not in words[1]
    if is_reversed and not (arguments.regexp or _exists(root, words[1]) or words[1].startswith(("*", "!"))):
        words.reverse()
    patterns, paths = (arguments.regexp, words) if arguments.regexp else (words[:1], words[1:])
    paths = [from_current_folder(root, path) for path in (arguments.path, *paths) if path]
    places = {"path": "", "paths": paths} if paths[1:] else {"path": "".join(paths)}
    return [{"pattern": pattern_meant(arguments, patterns), **places}]


def _references(arguments: Namespace, root: Path) -> list[Reading]:
    words = _with_whole_urls([arguments.symbol, *arguments.more])
    # A first word such as `config` is the symbol, even if a folder has that name too.
    paths = [it for at, it in enumerate(words) if _exists(root, it) and (at or "/" in it or "." in it)]
    symbols = [word for word in words if word not in paths]
    if arguments.path or not (paths and symbols):
        return [{"symbol": word} for word in words]
    return [{"symbol": symbol, "path": path} for symbol in symbols for path in paths]


def _trace(arguments: Namespace, root: Path) -> list[Reading]:
    start, *steps = _with_whole_urls([arguments.symbol, *arguments.more])
    end = arguments.to or (steps.pop() if steps else "")
    return [{"symbol": start, "to": end, "via": [*steps, *(arguments.via or ())] or None}]


def _drill(arguments: Namespace, root: Path) -> list[Reading]:
    """Each file goes with the names after it, or with those before it if the words end with a file."""
    words = [word for word in (arguments.path, *arguments.symbol) if word is not None]

    def is_path(word: str) -> bool:
        return ("/" in word or "." in word) and _exists(root, word)

    if len(words) == 1 and is_path(words[0]) and os.path.isfile(root / from_current_folder(root, words[0])):
        return [{"path": words[0], "symbol": [WHOLE_FILE]}]
    is_reversed = is_path(words[-1]) and not _exists(root, words[0])
    groups: list[list[str]] = []
    for word in reversed(words) if is_reversed else words:
        if not groups or (is_path(word) and groups[-1][1:]):
            groups.append([])
        groups[-1].append(word)
    if not all(group[1:] for group in groups):
        return [{}]
    order = -1 if is_reversed else 1
    return [{"path": path, "symbol": names[::order]} for path, *names in groups[::order]]


def _each_path(arguments: Namespace, root: Path) -> list[Reading]:
    return [{"path": path} for path in (arguments.path, *arguments.more)]


def _changes(arguments: Namespace, root: Path) -> list[Reading]:
    reading = {"base": arguments.base, "path": arguments.path}
    for word in arguments.more:
        name = "path" if _exists(root, word) and not reading["path"] else "base"
        if reading[name]:
            raise RlmError(f"Give one commit or range, and one path. {word} is one too many.")
        reading[name] = word
    return [reading]


_READERS: dict[str, Callable[[Namespace, Path], list[Reading]]] = {
    "rlm/navigate": _query,
    "rlm/search": _query,
    "rlm/grep": _grep,
    "rlm/references": _references,
    "rlm/trace": _trace,
    "rlm/drill": _drill,
    "rlm/map": _each_path,
    "rlm/tree": _each_path,
    "rlm/changes": _changes,
}
