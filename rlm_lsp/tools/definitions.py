"""The one way from a user's `symbol` to the definitions that it means."""

from collections.abc import Callable
from pathlib import PurePosixPath

from rlm_lsp.analysis.cursor import imported_as, members_named, unlisted_functions
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.base.limits import Limit, replay
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.outline import LABEL_KINDS
from rlm_lsp.tools.near_names import clearly_meant, listed, near_names
from rlm_lsp.tools.search.name_scan import is_secondary
from rlm_lsp.tools.selectors import Selector, bare_names, chosen, dotted, named, parse_selector, under_package
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.index.name_list import name_rank
from rlm_lsp.workspace.workspace import Workspace

PACKAGES_TRIED = Limit(50, "The qualifier was compared with the packages of only {most} of {count} namesakes.")


def definitions_named(workspace: Workspace, program: Program, given: str) -> list[Definition]:
    """Returns those of code, source first. It is empty if nothing has the name, but an id must name something."""
    selector = parse_selector(given, workspace.read)
    if selector.path:
        return _in_file(workspace, program, selector, given)
    found = [match for match in find_anywhere(workspace, program, selector) if match.symbol.kind != "impl"]
    # A constructor that bears its class's name is meant only by `Name.Name`.
    constructors = {
        match for match in found if match.symbol.kind == "constructor" and match.symbol.owner == match.symbol.name
    }
    is_repeated = len(words := dotted(selector.name).split(".")) > 1 and words[-1] == words[-2]
    return [match for match in found if (match in constructors) == is_repeated] or found


def find_anywhere(
    workspace: Workspace, program: Program, selector: Selector, scope: str = "", with_labels: bool = False
) -> list[Definition]:
    """Returns the likeliest first. Each way of reading the name is tried only if those before it find nothing.

    `Cart.add` may be spelt so in an outline, be a member that `Cart` inherits, follow its package, be an import's
    alias, be too deep for an outline, or be a slip for a name that exists.
    """
    name = selector.name
    ways: tuple[Callable[[], list[Definition]], ...] = (
        lambda: in_outlines(program, name, scope, with_labels),
        lambda: members_named(program, dotted(name)),
        lambda: _under_packages(workspace, program, dotted(name)),
        lambda: imported_as(program, name),
        lambda: unlisted_functions(program, name),
        lambda: _guessed(program, name, scope),
    )
    in_scope = ([match for match in way() if is_within(match.path, scope)] for way in ways)
    found = next(filter(None, in_scope), [])
    found = [match for match in found if match.symbol.start_line == selector.line] or found
    return sorted(found, key=lambda match: (is_secondary(match.path), name_rank(match.symbol), match.path))


def in_outlines(program: Program, name: str, scope: str, with_labels: bool) -> list[Definition]:
    """Titles and keys count only in a workspace where no code has the name, since they often repeat it."""
    names = bare_names(name)
    paths_defining = program.catalog.paths_defining if with_labels else program.paths_defining
    found: list[Definition] = []
    for path in sorted({path for bare in names for path in paths_defining(bare) if is_within(path, scope)}):
        symbols = program.outline(path).symbols
        if not with_labels:
            symbols = tuple(symbol for symbol in symbols if symbol.name in names and symbol.kind not in LABEL_KINDS)
        found += (Definition(path, symbol) for symbol in named(symbols, name, path))
    in_code = {path for path, symbol in found if symbol.kind not in LABEL_KINDS}
    return [match for match in found if match.path in in_code] or found


def near_definitions(program: Program, given: str) -> str:
    """Returns the end of a message about a name that names nothing.

    For a name that the code does spell, such as a library's, only the namesakes of its last part are offered.
    """
    name = dotted(parse_selector(given).name)
    last = name.rpartition(".")[2]
    namesakes = sorted(program.definitions_named(last), key=lambda namesake: is_secondary(namesake.path))
    is_a_guess = last.isidentifier() and not program.paths_holding(last)
    return listed(near_names(program, name) if is_a_guess else namesakes)


def _in_file(workspace: Workspace, program: Program, selector: Selector, given: str) -> list[Definition]:
    source = workspace.read(selector.path)
    symbols = chosen(source, selector) or chosen(source, selector._replace(exact=False))
    found = [Definition(source.path, symbol) for symbol in symbols if symbol.name and symbol.kind != "impl"]
    if selector.name and not found:
        found = find_anywhere(workspace, program, selector, source.path)
    if not found:
        near = listed(near_names(program, selector.name)) if selector.name else ""
        listing = Advice("To list those of the file", "rlm/map", {"path": source.path})
        raise RlmError(f"No definition {shorten(given, 80)!r}.{near}", listing)
    return found


def _under_packages(workspace: Workspace, program: Program, name: str) -> list[Definition]:
    namesakes = program.definitions_named(name.rpartition(".")[2]) if "." in name else []
    tails = PACKAGES_TRIED.take([match for match in namesakes if name.endswith("." + match.symbol.qualified)])
    found = [match for match in tails if match.symbol in under_package(workspace.read(match.path), name)]
    # A file's name also stands for the function or the class that wraps its definitions.
    return found or [match for match in namesakes if PurePosixPath(match.path).stem == name.rpartition(".")[0]]


def _guessed(program: Program, name: str, scope: str) -> list[Definition]:
    """A word that some file spells is no slip, even if nothing defines it."""
    last = dotted(name).rpartition(".")[2]
    if not last.isidentifier() or program.catalog.pending or program.paths_spelling(last):
        return []
    if found := clearly_meant(name, near_names(program, name, scope)):
        replay([f"No file spells {shorten(last, 80)!r}, so this is about {found[0].symbol.qualified}."])
    return found
