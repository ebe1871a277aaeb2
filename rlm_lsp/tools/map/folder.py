"""A folder's map: a line for each file, with its main definitions. Over budget, it names fewer of them."""

from collections import Counter
from typing import NamedTuple

from rlm_lsp.analysis.importers import top_level_symbols
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import family_of, holds_code
from rlm_lsp.syntax.outline import CALLABLE_KINDS, VALUE_KINDS, Outline, Symbol
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.phrasing import join_lines, page_of_lines, plural
from rlm_lsp.workspace.workspace import Workspace

DEFAULT_CHARS = 4000
CHARS_PER_NESTED_FILE = 90
"""The folders within are opened only if each file can then have this much."""
NAMES_PER_FILE = (16, 10, 6, 4, 3, 2)
SHORTEST_ROW = 12


class _File(NamedTuple):
    name: str
    holder: str = ""
    """The one type or component that the file is, whose members are listed."""
    symbols: tuple[Symbol, ...] = ()
    """The most important first."""


def map_folder(call: Call, folder: str, offset: int) -> Reply:
    workspace, budget = call.workspace.covering(folder), call.budget(DEFAULT_CHARS)
    prefix = f"{folder}/" if folder else ""
    names = [path.removeprefix(prefix) for path in workspace.files(folder)]
    header = f"{folder or '.'} ({plural(len(names), 'file')})"
    code = [name for name in names if holds_code(workspace.language_of(name))]
    main = [name for name in code if is_source(prefix + name)] or code or names
    is_opened = len(main) * CHARS_PER_NESTED_FILE <= budget
    listed = sorted((name for name in main if is_opened or "/" not in name), key=lambda name: ("/" in name, name))
    rest = sorted(set(names).difference(listed))
    inner = Counter(name.partition("/")[0] for name in rest if "/" in name)
    others = [f"{name}/ ({count})" for name, count in inner.items()] + [name for name in rest if "/" not in name]
    if offset and offset >= len(listed) + bool(others):
        raise RlmError(f"offset {offset} is past the end: {plural(len(listed), 'file')} are listed.")
    ending = [_also(others, budget // 4 if listed else budget - len(header) - 40)] if others else []
    # Only the files that a page can hold are read.
    page = range(offset, offset + budget // SHORTEST_ROW)
    files = [_read(workspace, prefix, name) if at in page else _File(name) for at, name in enumerate(listed)]
    for most in NAMES_PER_FILE:
        rows = [*(_row(file, most) for file in files), *ending]
        if len(header) + sum(len(row) + 1 for row in rows) < budget:
            break
    text = join_lines(header, page_of_lines(rows, offset, call.budget() - len(header) - 1))

    def data() -> dict[str, object]:
        symbols = [symbol_json(prefix + file.name, symbol) for file in files for symbol in file.symbols]
        return {"path": folder, "files": [prefix + name for name in listed], "symbols": symbols}

    return Reply(text, data)


def _read(workspace: Workspace, prefix: str, name: str) -> _File:
    try:
        source = workspace.read(prefix + name)
    except RlmError:
        return _File(name)
    if family_of(source.language) == "document":
        return _File(name, "", tuple(symbol for symbol in source.outline.symbols if not symbol.depth))
    return _File(name, *_main_definitions(source.outline))


def _main_definitions(outline: Outline) -> tuple[str, tuple[Symbol, ...]]:
    found, holder = top_level_symbols(outline), ""
    found = [symbol for symbol in found if symbol.kind not in VALUE_KINDS or _length(symbol) > 3] or found
    if len(found) == 1:
        inside = outline.inside(outline.symbols.index(found[0]))
        members = [symbol for symbol in inside if symbol.depth == found[0].depth + 1 and symbol.kind in CALLABLE_KINDS]
        if members := [symbol for symbol in members if symbol.kind != "constructor"]:
            found, holder = members, found[0].name
    ranked = sorted(found, key=lambda symbol: (_is_private(symbol), symbol.kind in VALUE_KINDS, -_length(symbol)))
    return holder, tuple({symbol.name: symbol for symbol in ranked}.values())


def _length(symbol: Symbol) -> int:
    return symbol.end_line - symbol.start_line


def _is_private(symbol: Symbol) -> bool:
    return symbol.name.startswith(("_", "#")) or symbol.signature.startswith(("private ", "protected "))


def _row(file: _File, most: int) -> str:
    shown = sorted(file.symbols[:most], key=lambda symbol: symbol.start_line)
    more = f" +{len(file.symbols) - most}" if len(file.symbols) > most else ""
    names = ", ".join(symbol.name for symbol in shown) + more
    if file.holder:
        is_evident = file.holder == file.name.rpartition("/")[2].partition(".")[0]
        names = f"{'' if is_evident else file.holder}({names})"
    return f"{file.name}: {names}" if names else file.name


def _also(entries: list[str], room: int) -> str:
    kept = []
    for entry in entries:
        if (room := room - len(entry) - 2) < 0:
            break
        kept.append(entry)
    more = [f"{len(entries) - len(kept):,} more"] if len(kept) < len(entries) else []
    return f"Also: {', '.join(kept + more)}"
