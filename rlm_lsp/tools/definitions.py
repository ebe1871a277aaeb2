"""The definitions that a user's `symbol` means."""

from rlm_lsp.analysis.cursor import imported_as, members_named
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.tools.selectors import bare_names, chosen, dotted, named, parse_selector, under_package
from rlm_lsp.workspace.index.name_list import name_rank
from rlm_lsp.workspace.workspace import Workspace

PACKAGES_TRIED = Limit(50, "The qualifier was compared with the packages of only {most} of {count} namesakes.")
NEAR_NAMES = 5


def definitions_named(workspace: Workspace, program: Program, given: str) -> list[Definition]:
    """Source first. Empty if nothing has the name, but an id or a place must name something."""
    selector = parse_selector(given, workspace.read)
    if selector.path:
        source = workspace.read(selector.path)
        symbols = chosen(source, selector) or chosen(source, selector._replace(exact=False))
        found = [Definition(source.path, it) for it in symbols if it.name and it.kind != "impl"]
        found = found or [it for it in members_named(program, dotted(selector.name)) if it.path == source.path]
        if not found:
            listing = Advice("To list those of the file", "rlm/map", {"path": source.path})
            raise RlmError(f"No definition {shorten(given, 80)!r}.", listing)
        return found
    namesakes = [it for name in bare_names(selector.name) for it in program.definitions_named(name)]
    namesakes = [it for it in namesakes if it.symbol.kind != "impl"]
    found = [it for it in namesakes if named([it.symbol], selector.name, it.path)]
    found = found or members_named(program, dotted(selector.name))
    for it in () if found else PACKAGES_TRIED.take(namesakes):
        found += [it] if it.symbol in under_package(workspace.read(it.path), selector.name) else []
    found = found or imported_as(program, selector.name)
    found = [it for it in found if it.symbol.start_line == selector.line] or found
    # A constructor that bears its class's name is meant only by `Name.Name`.
    constructors = [it for it in found if it.symbol.kind == "constructor" and it.symbol.owner == it.symbol.name]
    is_repeated = len(words := dotted(selector.name).split(".")) > 1 and words[-1] == words[-2]
    found = (constructors if is_repeated else [it for it in found if it not in constructors]) or found
    return sorted(found, key=lambda it: (not is_source(it.path), name_rank(it.symbol), it.path))


def near_definitions(program: Program, given: str) -> str:
    """For a qualified name that names nothing: the definitions of its last part."""
    namesakes = program.definitions_named(dotted(parse_selector(given).name).rpartition(".")[2])
    ids = dict.fromkeys(it.id for it in sorted(namesakes, key=lambda it: not is_source(it.path)))
    return f" Near: {', '.join(list(ids)[:NEAR_NAMES])}" if ids else ""
