"""The folder tree: the whole top level, and below it as many folders as the budget allows."""

import heapq
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from rlm_lsp.protocol import RlmError, TreeParams
from rlm_lsp.syntax.categories import category_of
from rlm_lsp.syntax.formats import family_of, language_of
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.overview import is_served, overview
from rlm_lsp.tools.phrasing import byte_size, join_lines, page_of_lines, plural
from rlm_lsp.workspace.workspace import Workspace

DEFAULT_CHARS = 4000
DEFAULT_LEVELS = 5
"""A chain of folders counts as one."""
FILES_WORTH_AN_OVERVIEW = 10
FILES_WORTH_PACKING = 100
MANY_FOLDERS = 40
"""So many side by side are of one kind, as the languages of a `locale` are, and would only crowd out the rest."""
NAMES_PER_LINE = 12
SHORTEST_LINE = len("a 0B\n")


@dataclass(frozen=True)
class Entry:
    path: str
    depth: int
    label: str
    """Its name; several, for a chain of folders that hold nothing else."""
    files: int | None = None
    """For a folder, how many are in it at any depth."""
    size: int | None = None
    language: str | None = None
    left_out: str = ""


@dataclass(frozen=True)
class FolderTree:
    path: str
    files: int
    entries: list[Entry]


@dataclass
class _Folder:
    count: int = 0
    code_count: int = 0
    folders: dict[str, "_Folder"] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """Why each is left out of the index, or ""."""


def build_tree(workspace: Workspace, path: str, max_depth: int | None, budget: int, is_packed: bool) -> FolderTree:
    """`is_packed` counts on the files of a folder sharing lines."""
    if max_depth is not None and max_depth < 1:
        raise RlmError("max_depth must be 1 or more.")
    scope = workspace.resolve_scope(path)
    base = scope if os.path.isdir(workspace.root / scope) else scope.rpartition("/")[0]
    files, left_out = workspace.listed(scope)
    paths = dict.fromkeys(files, "") | left_out
    top = _nest(paths, len(base) + 1 if base else 0)

    def length(children: _Children) -> int:
        return sum(len(line) + 1 for line in _lines([entry for entry, _ in children], is_packed))

    order = _most_code_first if is_packed else _opening_order
    opened = {base: _list_folder(workspace, base, top, 0, max_depth)}
    room = budget - len(_header(scope, top.count)) - length(opened[base]) - 1
    closed = sorted((order(entry, folder), entry, folder) for entry, folder in opened[base] if folder)
    while closed:
        (tier, *_), entry, folder = heapq.heappop(closed)
        depth_left = None if max_depth is None else max_depth - (_depth_of(entry.path) - _depth_of(base))
        is_too_deep = entry.depth + 1 >= DEFAULT_LEVELS if depth_left is None else depth_left < 1
        is_bulk = is_packed and ((tier > 0 and _width(folder) > NAMES_PER_LINE) or len(folder.folders) > MANY_FOLDERS)
        if is_too_deep or is_bulk or _width(folder) * SHORTEST_LINE > room:
            continue
        children = _list_folder(workspace, entry.path, folder, entry.depth + 1, depth_left)
        if length(children) <= room:
            opened[entry.path] = children
            room -= length(children)
            for child, inner in children:
                if inner:
                    heapq.heappush(closed, (order(child, inner), child, inner))
    return FolderTree(scope, top.count, _in_order(opened, base))


def render_tree(tree: FolderTree, budget: int, offset: int, is_packed: bool) -> str:
    header = _header(tree.path, tree.files)
    if not tree.entries:
        return f"{header}: it is empty or ignored."
    return join_lines(header, page_of_lines(list(_lines(tree.entries, is_packed)), offset, budget - len(header)))


_Children = list[tuple[Entry, _Folder | None]]


def _nest(paths: dict[str, str], prefix_length: int) -> _Folder:
    top = _Folder()
    for path, why in paths.items():
        *parents, name = path[prefix_length:].rstrip("/").split("/")
        folder = top
        folder.count += not why
        is_code = family_of(language_of(name)) == "code"
        for parent in parents:
            folder = folder.folders.get(parent) or folder.folders.setdefault(parent, _Folder())
            folder.count += not why
            folder.code_count += is_code
        folder.files[name] = why
    return top


def _list_folder(workspace: Workspace, path: str, folder: _Folder, depth: int, depth_left: int | None) -> _Children:
    prefix = f"{path}/" if path else ""
    children: _Children = []
    for label, inner in sorted(folder.folders.items()):
        while not inner.files and len(inner.folders) == 1 and _depth_of(label) != depth_left:
            [(name, inner)] = inner.folders.items()
            label += f"/{name}"
        children.append((Entry(prefix + label, depth, label, files=inner.count), inner))
    for name, why in sorted(folder.files.items()):
        size, language = (None, None) if why else (_size(workspace, prefix + name), workspace.language_of(name))
        children.append((Entry(prefix + name, depth, name, size=size, language=language, left_out=why), None))
    return children


def _size(workspace: Workspace, path: str) -> int:
    try:
        return os.lstat(workspace.root / path).st_size
    except OSError:
        return 0


def _depth_of(path: str) -> int:
    return path.count("/") + 1 if path else 0


def _width(folder: _Folder) -> int:
    return len(folder.folders) + len(folder.files)


def _opening_order(entry: Entry, folder: _Folder) -> tuple[int, int, float, str]:
    """Source at any depth, then the rest, then hidden folders. In a level, those that explain most in fewest lines."""
    is_source = folder.code_count > 0 and category_of(entry.path + "/_") == "source" and not is_served(entry.path)
    tier = 2 if "/." in f"/{entry.path}" else 0 if is_source else 1
    return tier, entry.depth, _width(folder) / max(folder.code_count or folder.count, 1) ** 0.5, entry.path


def _most_code_first(entry: Entry, folder: _Folder) -> tuple[int, int, float, str]:
    return _opening_order(entry, folder)[0], -folder.code_count, entry.depth, entry.path


def _in_order(opened: dict[str, _Children], path: str) -> list[Entry]:
    entries = []
    for entry, folder in opened[path]:
        entries += [entry, *(_in_order(opened, entry.path) if folder and entry.path in opened else ())]
    return entries


def _lines(entries: list[Entry], is_packed: bool) -> Iterator[str]:
    """Packed, the files of a folder are only named, several to a line."""
    for (is_named, depth), group in groupby(entries, lambda entry: (is_packed and entry.size is not None, entry.depth)):
        if not is_named:
            yield from map(_line, group)
            continue
        names = [entry.label for entry in group]
        yield from (
            "  " * depth + ", ".join(names[at : at + NAMES_PER_LINE]) for at in range(0, len(names), NAMES_PER_LINE)
        )


def _header(path: str, files: int) -> str:
    return f"{path or '.'} ({plural(files, 'file')})"


def _line(entry: Entry) -> str:
    start = "  " * entry.depth + entry.label
    if entry.files is not None:
        return f"{start}/ ({entry.files})"
    if entry.left_out:
        return f"{start} (not indexed: {entry.left_out})"
    is_telling = family_of(entry.language) in ("code", "document") and not start.endswith(f".{entry.language}")
    return f"{start} {byte_size(entry.size or 0)} {entry.language if is_telling else ''}".rstrip()


def handle(call: Call, params: TreeParams) -> Reply:
    workspace, budget = call.workspace, call.budget(DEFAULT_CHARS)
    is_root = not workspace.resolve_scope(params.path) and params.max_depth is None
    files = workspace.files() if is_root else []
    count = len(files) if any("/" in path for path in files) else 0
    summary = overview(workspace, count, budget // 4) if count >= FILES_WORTH_AN_OVERVIEW and not params.offset else ""
    notes = ["The index is unfinished; ask again for the entry points."] if summary is None else []
    summary, budget = summary or "", call.budget(DEFAULT_CHARS, notes)
    taken, is_packed = len(summary) + bool(summary), count >= FILES_WORTH_PACKING
    found = build_tree(workspace, params.path, params.max_depth, budget - taken, is_packed)
    # The top level is always whole, so it alone may go past the default.
    text = render_tree(found, call.budget(notes=notes) - taken, params.offset, is_packed)
    return Reply(join_lines(text, summary), lambda: found, notes=notes)
