"""A project in a few lines: what starts it, and which of its main folders use which."""

import posixpath
import re
from collections import Counter
from pathlib import PurePosixPath

from rlm_lsp.analysis.entry_points import EntryPoint, entry_points
from rlm_lsp.analysis.importers import folders_used
from rlm_lsp.analysis.program import Program, program_of
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.secret_values.masking import mask_literals
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.grep.find import category_in
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, name_of, span_of
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.workspace import Workspace

STARTS_IN_TREE = 5
STARTS_CHARS = 2000
MAIN_FOLDERS = 8
USED_NAMED = 5
LONGEST_REPEATED = 15
LARGEST_SHARE = 0.3
"""A folder with more of the source than this is described by the folders in it."""
INDEX_SECONDS = 2
FILES_WORTH_WAITING_FOR = 5000

_FILLER = "where|what|which|are|is|the|its|this|of|for|in|to|all|main|list|show|me|find|does|do|how"
_PROGRAM = "program|app|application|project|repo|repository|codebase|code|service|execution|it"
_ASKS_FOR_STARTS = re.compile(
    rf"(?:(?:{_FILLER}|{_PROGRAM}|s) )*(?:entry ?points?|starts?(?: up)?)(?: (?:{_FILLER}|{_PROGRAM}))*"
)


def overview(workspace: Workspace, file_count: int, room: int) -> str | None:
    """It is None while the index is unfinished, since a tree must not wait long."""
    catalog = workspace.catalog(INDEX_SECONDS if file_count <= FILES_WORTH_WAITING_FOR else 0)
    if catalog.pending:
        return None
    with program_of(workspace, catalog) as program:
        entries, used = entry_points(program), folders_used(program, _main_folders(program))
    starts = lines_that_fit((f"  {_line(entry)}" for entry in entries[:STARTS_IN_TREE]), room // 2 - 40)
    more = f" ({len(starts)} of {len(entries)})" if len(starts) < len(entries) else ""
    text = join_lines(f"Entry points{more}:", *starts) if starts else ""
    return join_lines(text, *_import_lines(used, room - len(text)))


def _import_lines(used: dict[str, list[str]], room: int) -> list[str]:
    """A long start that several folders share, as a Java package's is, is written once."""
    starts = Counter(str(above) for folder in used for above in PurePosixPath(folder, "_").parents)
    shared = max(starts, key=lambda start: (starts[start] - 1) * len(start), default="")
    is_long = len(shared) > LONGEST_REPEATED

    def name(folder: str) -> str:
        return f"…{folder.removeprefix(shared)}" if is_long and is_within(folder, shared) else folder or "."

    heading = f"Main imports, in a sample of files{f' (… is {shared})' * is_long}:"
    rows = [
        f"  {name(folder)} -> {', '.join(map(name, others[:USED_NAMED]))}" for folder, others in used.items() if others
    ]
    rows = lines_that_fit(rows, room - len(heading) - 2)
    return [heading, *rows] if rows else []


def is_served(path: str) -> bool:
    """Tells whether it lies among a site's static files, whose scripts are mostly built or copied."""
    return not {"static", "wwwroot"}.isdisjoint(path.split("/"))


def asks_for_entry_points(query: str) -> bool:
    """Tells whether a question is about nothing else, as "where does the program start?" is."""
    words = " ".join(re.findall(r"\w+", query.lower()))
    return len(words) < 100 and words not in ("start", "starts") and _ASKS_FOR_STARTS.fullmatch(words) is not None


def entry_points_reply(call: Call, path: str) -> Reply | None:
    """It is None where nothing declares one, as in a library."""
    scope = call.workspace.resolve_scope(path)
    with program_of(call.workspace) as program:
        entries = [entry for entry in entry_points(program) if is_within(entry.path, scope)]
        notes = [program.catalog.progress_note]
    if not entries:
        return None
    lines = lines_that_fit(map(_line, entries), call.budget(STARTS_CHARS, notes) - 80)
    more = f"{len(entries) - len(lines)} more. Narrow with path." if len(lines) < len(entries) else ""
    data = {
        "files": [{"path": path, "score": 1} for path in dict.fromkeys(entry.path for entry in entries)],
        "symbols": [symbol_json(e.path, e.symbol) | {"score": 1, "reason": "entry point"} for e in entries if e.symbol],
        "matchesWell": True,
        "judge": "offline",
        "session": None,
    }
    return Reply(join_lines("The main entry points:", *lines, more), lambda: data, notes=notes)


def _line(entry: EntryPoint) -> str:
    symbol, what = entry.symbol, shorten(mask_literals(entry.what), 100)
    place = f" {name_of(symbol)} {span_of(symbol)}" if symbol else f" L{entry.line}" if entry.line > 1 else ""
    return f"{entry.path}{place}" + (f": {what}" if what else "")


def _main_folders(program: Program) -> dict[str, list[str]]:
    """Returns the biggest, each with its source files. One that was split keeps the files directly in it."""
    catalog = program.catalog
    source = [
        path
        for path, file in catalog.files.items()
        if holds_code(file.language) and category_in(catalog, path) == "source"
    ]
    folders: dict[str, list[str]] = {}
    pending = {"": sorted(path for path in source if "/." not in f"/{path}" and not is_served(path))}
    while pending:
        folder, paths = pending.popitem()
        for path in paths:
            name, slash, _ = path[len(folder) + bool(folder) :].partition("/")
            folders.setdefault(posixpath.join(folder, name) if slash else folder, []).append(path)
        inner = [child for child in folders if child != folder and posixpath.dirname(child) == folder]
        pending |= {child: folders.pop(child) for child in inner if len(folders[child]) > LARGEST_SHARE * len(source)}
    sizes = {folder: sum(min(program.size_of(path), 20_000) for path in paths) for folder, paths in folders.items()}
    return {folder: folders[folder] for folder in sorted(folders, key=lambda name: -sizes[name])[:MAIN_FOLDERS]}
