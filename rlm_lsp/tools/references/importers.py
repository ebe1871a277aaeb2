"""The references of a source file or a folder, which are its importers."""

import os

from rlm_lsp.analysis.importers import importers_of
from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.uses import Use
from rlm_lsp.analysis.wired import is_template
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import ReferencesParams, RlmError
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import family_of, holds_code
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.grep.find import category_in, lines_holding
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, plural
from rlm_lsp.tools.references.text import DEFAULT_CHARS, FEW_CALLERS
from rlm_lsp.tools.selectors import MAX_SELECTOR_CHARS, unquoted
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.tools.use_lines import COUNT, use_json, use_rows
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.workspace import Workspace

CODE_WIDTHS = (110, 60, 0)


def module_named(workspace: Workspace, program: Program, given: str) -> str:
    """Returns the source file or the folder of code that a text names, or "". A lone word may also be a symbol."""
    text = unquoted(given)
    is_path = "/" in text or "\\" in text or holds_code(workspace.language_of(text))
    if not text.strip("./\\") or len(text) > MAX_SELECTOR_CHARS or (not is_path and program.paths_defining(text)):
        return ""
    try:
        path = workspace.resolve(text) if os.path.exists(workspace.root / text) else ""
    except RlmError:
        return ""
    if is_path and not path and "." in text:
        ending = [other for other in program.paths_named(text.rpartition("/")[2]) if other.endswith(f"/{text}")]
        path = ending[0] if len(ending) == 1 else ""
    files = program.catalog.files
    return (
        path
        if path and not is_template(path) and any(is_within(p, path) and holds_code(files[p].language) for p in files)
        else ""
    )


def importers_reply(call: Call, program: Program, module: str, params: ReferencesParams) -> Reply:
    scope, catalog = call.workspace.resolve_scope(params.path), program.catalog
    uses = importers_of(program, module, lambda path: is_within(path, scope) and category_in(catalog, path) != "asset")
    by_file: dict[str, list[Use]] = {}
    for use in uses:
        by_file.setdefault(use.path, []).append(use)
    source = [path for path in by_file if is_source(path)] or list(by_file)
    aside = sorted(by_file.keys() - source)
    notes = [_named_in_text(call.workspace, program, module, scope), catalog.progress_note]
    counts = plural(len(by_file), "file") + (f", {len(aside):,} of them tests or the like" if aside else "")
    header = (
        f"{module}: used by {counts}" if uses else f"{module}: no import of it was found. It may be loaded by name."
    )
    if len(aside) <= FEW_CALLERS:
        tests = [_row(path, by_file[path], 0) for path in aside]
    else:
        tests = [row.text for row in use_rows([by_file[path][0] for path in aside], COUNT)]
    room = call.budget(DEFAULT_CHARS, notes) - len(join_lines(header, *tests)) - 1
    forms = (*([_row(path, by_file[path], width) for path in source] for width in CODE_WIDTHS), _by_folder(source))
    rows = next((rows for rows in forms if lines_that_fit(rows, room) == rows), None)
    if rows is None:
        rows = lines_that_fit(forms[-1], room - 50)
        rows.append(f"{plural(len(forms[-1]) - len(rows), 'more folder')}. Narrow with path.")
    data = {"definitions": [], "implementations": [], "callers": [], "valueFlow": [], "ruledOut": 0, "unreadFiles": 0}
    return Reply(join_lines(header, *rows, *tests), lambda: data | {"uses": list(map(use_json, uses))}, notes=notes)


def _row(path: str, uses: list[Use], width: int) -> str:
    lines = " ".join(f"L{line}" for line in sorted({use.line for use in uses})[:4])
    doubt = " (possible)" if all(use.certainty == "possible" for use in uses) else ""
    code = "; ".join(dict.fromkeys(use.code.rstrip(";") for use in uses))
    return f"{path} {lines}{doubt}" + (f": {shorten(code, width)}" if width else "")


def _by_folder(paths: list[str]) -> list[str]:
    folders: dict[str, list[str]] = {}
    for path in paths:
        folder, slash, name = path.rpartition("/")
        folders.setdefault(folder + slash, []).append(name)
    return [f"{folder}{' ' * bool(folder and names[1:])}{', '.join(names)}" for folder, names in folders.items()]


def _named_in_text(workspace: Workspace, program: Program, module: str, scope: str) -> str:
    """A build file, a page or a service's configuration may run a file that nothing imports."""
    files = program.catalog.files

    def is_configuration(path: str) -> bool:
        return path in files and family_of(files[path].language) not in ("code", "document") and is_source(path)

    name = module.rpartition("/")[2]
    text = name if len(program.paths_named(name)) == 1 else module
    found = (
        lines_holding(workspace, text, scope, whole_word=True, limit=0, only=is_configuration)
        if module in files
        else None
    )
    paths = [file.path for file in found.files if file.path != module] if found else []
    return f"Its name is also in {some_of(paths)}." if paths else ""
