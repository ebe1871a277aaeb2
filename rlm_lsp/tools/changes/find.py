"""What changed since a commit or in a range of commits, and what that reaches."""

from dataclasses import dataclass

from rlm_lsp.analysis.broken.find import find_broken
from rlm_lsp.analysis.broken.model import Breakage
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.settings.spelling import words_in
from rlm_lsp.analysis.uses import Use, find_uses
from rlm_lsp.analysis.wired import renderers_of
from rlm_lsp.base.limits import Limit, collecting
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import LABEL_KINDS
from rlm_lsp.tools.changes.files import FILES, Differences, find_differences
from rlm_lsp.tools.changes.recognition import is_test_code
from rlm_lsp.tools.changes.repositories import Comparison, comparisons_in
from rlm_lsp.tools.changes.symbols import Change, outermost
from rlm_lsp.tools.changes.tests import LikelyTests, likely_tests
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.workspace.workspace import Workspace

FOLLOWED = Limit(
    40, "Only {most} of {count:,} symbols were followed to their callers; a narrower path covers the rest."
)
CALLER_BYTES = Limit(10_000_000, "The callers of {names} were not looked for, since too many files spell the name.")
CALLERS = Limit(200, "Not all the callers of {names} are listed, since there are so many.")
GUESSES = Limit(8, "Doubtful callers of {names} are left out, since the name is so common.")
VIEWS = Limit(4, "Other views may render the templates too.")

_FOLLOWED_KINDS = ("signature", "body")
"""The likeliest to break a caller come first."""


@dataclass
class Changes:
    comparisons: list[Comparison]
    not_compared: dict[str, str]
    """The cause for each repository that could not be compared."""
    differences: Differences
    breakages: list[Breakage]
    callers: dict[Change, list[Use]]
    """Without those that are broken."""
    renderers: dict[str, list[Definition]]
    """For each edited template."""
    tests: LikelyTests


def find_changes(workspace: Workspace, program: Program, base: str, path: str) -> Changes:
    scope = workspace.resolve(path)
    comparisons, not_compared = comparisons_in(workspace.root, program.catalog, scope, base)
    found = find_differences(workspace, program.catalog, comparisons, scope)
    if scope and not found.files:
        workspace.resolve_scope(path)
    present = {
        change: definition
        for change in found.changed
        if change.kind != "removed" and _is_code(workspace, change) and (definition := _as_it_is_now(program, change))
    }
    paths = [file.new for file in found.files if file.new in program.catalog.files]
    moves = {file.old: file.new for file in found.moved}
    breakages = [
        breakage._replace(cause="moved", now=moves[breakage.name]) if breakage.name in moves else breakage
        for breakage in find_broken(program, found.olds, set(paths))
    ]
    broken = [use for breakage in breakages for use in (*breakage.broken, *breakage.suspects)]
    callers = _callers(workspace, program, found, present, broken)
    added = {definition for change, definition in present.items() if change.kind == "added"}
    compared = paths[: FILES.most]
    with collecting(pass_up=False) as cuts:
        renderers = {path: _nearest_first(path, views) for path in compared if (views := renderers_of(program, path))}
    if cuts:
        VIEWS.report()
    reached = [*present.values(), *(view for views in renderers.values() for view in views[: VIEWS.most])]
    tests = likely_tests(program, paths, reached, added, broken)
    return Changes(comparisons, not_compared, found, breakages, callers, renderers, tests)


def _nearest_first(template: str, views: list[Definition]) -> list[Definition]:
    """A part of a layout has many views, and those whose path has its words are the likeliest to be about it."""
    words = set(words_in(template.rpartition(".")[0]))
    return sorted(views, key=lambda view: -len(words.intersection(words_in(view.id))))


def _is_code(workspace: Workspace, change: Change) -> bool:
    return (
        holds_code(workspace.language_of(change.definition.path)) and change.definition.symbol.kind not in LABEL_KINDS
    )


def _as_it_is_now(program: Program, change: Change) -> Definition | None:
    """After the end of a range, a symbol may have moved in its file or gone."""
    path, symbol = change.definition
    if path not in program.catalog.files:
        return None
    namesakes = program.symbols_by_qualified_name(path).get(symbol.qualified, [])
    if symbol in namesakes or not symbol.name:
        return change.definition
    return Definition(path, namesakes[-1]) if namesakes else None


def _callers(
    workspace: Workspace, program: Program, found: Differences, present: dict[Change, Definition], broken: list[Use]
) -> dict[Change, list[Use]]:
    touched = {change.definition.id for change in found.changed}
    listed = {(use.path, use.line, use.column) for use in broken}
    wanted = [
        change
        for change in outermost(found.changed)
        if change.kind in _FOLLOWED_KINDS and change.definition.symbol.name and _is_code(workspace, change)
    ]
    wanted.sort(key=lambda change: (is_test_code(change.definition), _FOLLOWED_KINDS.index(change.kind)))
    callers, read = dict[Change, list[Use]](), set[str]()
    skipped, unfinished, guessed = [], [], []
    for change in FOLLOWED.take(wanted):
        symbol = change.definition.symbol
        holders = read.union(program.paths_holding(symbol.name))
        if read and sum(program.catalog.files[holder].size for holder in holders) > CALLER_BYTES.most:
            skipped.append(symbol.qualified)
            continue
        read, uses = holders, []
        if change in present:
            search = find_uses(program, symbol.name, [present[change]], enough=CALLERS.most)
            uses = [use for use in search.found if use.role != "import" and use.certainty != "text"]
            uses = [use for use in uses if (use.path, use.line, use.column) not in listed]
            sure = [use for use in uses if use.certainty != "possible"]
            if change.kind == "body" and len(uses) - len(sure) > GUESSES.most:
                uses = sure  # A new body breaks no call, so a crowd of namesakes tells nothing.
                guessed.append(symbol.qualified)
            elif search.unread:
                unfinished.append(symbol.qualified)
        if change.kind == "body":
            # An edited caller is listed as a change already. After a new signature, its call may still be broken.
            uses = [use for use in uses if not use.enclosing or Definition(use.path, use.enclosing).id not in touched]
        if uses:
            callers[change] = uses
    for limit, names in ((CALLER_BYTES, skipped), (CALLERS, unfinished), (GUESSES, guessed)):
        if names:
            limit.report(names=some_of(names))
    return callers
