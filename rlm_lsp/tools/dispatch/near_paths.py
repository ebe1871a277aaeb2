"""The files that a user may have meant by a path that does not exist."""

import dataclasses
import os
import re
from collections.abc import Sequence
from typing import Any

from rlm_lsp.protocol import DrillParams, MapParams, Params, RlmError
from rlm_lsp.syntax.formats import language_of
from rlm_lsp.tools.selectors import named_in, parse_selector
from rlm_lsp.workspace.workspace import Workspace

NEAR_PATHS = 3
LEAST_SIMILARITY = 80
FILES_COMPARED = 200

_ABSOLUTE = re.compile(r"(?:\w+:)?/")
_LIBRARY = re.compile(r".*/(?:site-packages|dist-packages|node_modules|gems|vendor|pkg/mod|lib/python[\d.]*)/")


def near_paths(workspace: Workspace, missing: str) -> list[str]:
    """Files with nearly the same name, in any folder. The whole path decides among them."""
    from rapidfuzz.fuzz import ratio

    name = missing.rpartition("/")[2].lower()
    paths = workspace.files() if workspace.indexable else []
    scores = {path: ratio(name, path.rpartition("/")[2].lower(), score_cutoff=LEAST_SIMILARITY) for path in paths}
    return sorted(filter(scores.get, paths), key=lambda path: (-scores[path], -ratio(missing, path)))[:NEAR_PATHS]


def with_whole_paths(workspace: Workspace, params: Params) -> Params:
    """Completes the end of a path, as in `shop.py:12`, and takes another machine's folders off the front of one."""

    def completed(text: str) -> str:
        place = parse_selector(text)
        whole = _file_meant(workspace, place.path, [place.name]) if place.path else ""
        is_whole_path = whole and parse_selector(text, workspace.read).path == place.path
        return text.replace(place.path, whole, 1) if is_whole_path else text

    changes: dict[str, Any] = {}
    for name in ("symbol", "to", "via"):
        given = getattr(params, name, "")
        if (whole := completed(given) if isinstance(given, str) else list(map(completed, given))) != given:
            changes[name] = whole
    path, symbol = getattr(params, "path", ""), getattr(params, "symbol", "")
    if isinstance(params, DrillParams | MapParams) and language_of(path):
        changes["path"] = _file_meant(workspace, path, [symbol] if isinstance(symbol, str) else symbol) or path
    return dataclasses.replace(params, **changes) if changes else params


def _file_meant(workspace: Workspace, given: str, names: Sequence[str]) -> str:
    """Of several files that end so, it is the only one that defines the names."""
    if os.path.lexists(workspace.root / given) or not workspace.indexable:
        return ""
    given, paths = given.replace("\\", "/"), workspace.files()
    files = [path for path in paths if path.endswith(f"/{given}")]
    if not files and _ABSOLUTE.match(given) and not given.startswith(f"{workspace.root.as_posix()}/"):
        files = _sharing_longest_end(paths, given)
    if len(files) > 1 and any(names) and len(files) <= FILES_COMPARED:
        files = [path for path in files if _defines(workspace, path, names)]
    return files[0] if len(files) == 1 else ""


def _sharing_longest_end(paths: list[str], foreign: str) -> list[str]:
    """A file's name alone is enough only for a file at the root, and never for a frame in an installed library."""
    parts = foreign.split("/")
    namesakes = [path for path in paths if f"/{path}".endswith(f"/{parts[-1]}")]
    library = _LIBRARY.match(foreign)
    for start in range(1, foreign.count("/", 0, library.end()) + 1 if library else len(parts)):
        end = "/".join(parts[start:])
        if end in namesakes and not (library and "/" not in end):
            return [end]
        if "/" in end and (found := [path for path in namesakes if path.endswith(f"/{end}")]):
            return found
    return []


def _defines(workspace: Workspace, path: str, names: Sequence[str]) -> bool:
    try:
        source = workspace.read(path)
    except RlmError:
        return False
    return any(named_in(source, name) for name in names if name)
