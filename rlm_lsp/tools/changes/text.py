"""The reply for changes: what changed, what may break, and what to run."""

from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.text import shorten
from rlm_lsp.tools.changes.breakages import breakage_lines
from rlm_lsp.tools.changes.files import Differences
from rlm_lsp.tools.changes.find import Changes
from rlm_lsp.tools.changes.repositories import is_range
from rlm_lsp.tools.changes.symbols import Change, outermost
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, name_of, plural
from rlm_lsp.tools.references.find import is_aside
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.tools.use_lines import COUNT, FILES, NAMES, use_rows

DEFAULT_CHARS = 3000
MOVES_SHOWN = 5
RENDERERS_SHOWN = 4

_KINDS = ("signature", "removed", "body", "added")
_NAMES_FOR_A_KIND = (1000, 80, 40, 12, 3, 1)
_HEADINGS = {"signature": "callers of", "body": "untouched callers of"}


class _Detail(NamedTuple):
    breaking: int
    """For the callers of what has a new signature."""
    others: int


_DETAILS = (
    _Detail(100, NAMES),
    _Detail(60, FILES),
    _Detail(NAMES, FILES),
    _Detail(NAMES, COUNT),
    _Detail(FILES, COUNT),
)


def render_changes(found: Changes, base: str, runs: list[str], files_run: int, budget: int) -> str:
    """`runs` are the commands for the first `files_run` test files, and the paths of those that have none."""
    differences = found.differences
    period = f"{'in' if is_range(base) else 'since'} {shorten(base, 90) or 'HEAD'}"
    if not any(comparison.old for comparison in found.comparisons):
        period = "with no commit yet"
    count = len(differences.files) + differences.hidden_files
    if not count:
        is_sure = not (differences.maybe_touched or found.not_compared)
        return f"No changes {period}." if is_sure else f"Nothing is known to have changed {period}."
    header = join_lines(f"{plural(count, 'file')} changed {period}", *_warnings(differences))
    footer = join_lines(_tests_heading(found, files_run), *runs)
    header = join_lines(header, _broken_text(found, (budget - len(header) - len(footer)) * 2 // 3))
    room = budget - len(header) - len(footer) - 2
    changed_room = max(room - len(join_lines(*_caller_lines(found, _DETAILS[2]))), room // 2)
    for most in _NAMES_FOR_A_KIND:
        if len(join_lines(*(lines := list(_changed_lines(differences, most))))) <= changed_room:
            break
    changed = _within(lines, changed_room)
    for detail in _DETAILS:
        if len(join_lines(changed, *(callers := list(_caller_lines(found, detail))))) <= room:
            break
    return join_lines(header, changed, _within(callers, room - len(changed) - 1), footer)


def notes_on(found: Changes) -> Iterator[str]:
    """What qualifies the whole reply."""
    folders_by_cause: dict[str, list[str]] = {}
    for folder, cause in found.not_compared.items():
        folders_by_cause.setdefault(cause, []).append(folder or ".")
    for cause, folders in folders_by_cause.items():
        yield f"The repository in {some_of(folders)} was not compared. {cause}"
    if paths := found.differences.maybe_touched:
        yield f"Git's filters are never run, so {some_of(paths)} may have been edited or only touched."
    if any(comparison.is_tip_to_tip for comparison in found.comparisons):
        yield "The ends have no merge base, so what only the first one added is shown as removed."
    if found.differences.changed and any(comparison.new for comparison in found.comparisons):
        yield "Callers and tests are those of the work tree."


def notes_within_text(found: Changes) -> list[str]:
    """The notes that the text has in places of their own, so that they take no more of its size."""
    return [*_warnings(found.differences), "" if found.tests.files else _tests_heading(found, 0)]


def _warnings(differences: Differences) -> Iterator[str]:
    conflicted = [file.path for file in differences.files if file.state == "conflicted"]
    if conflicted:
        yield f"unresolved conflict: {some_of(conflicted)}"
    if problems := [f"{path} ({why})" for path, why in differences.problems.items() if path not in conflicted]:
        yield f"no longer parses: {some_of(problems)}"


def _broken_text(found: Changes, room: int) -> str:
    for detail in (100, 60, NAMES, FILES):
        if len(join_lines(*(lines := list(breakage_lines(found.breakages, detail))))) <= room:
            break
    return join_lines(_within(lines, room), "== changed") if lines else ""


def _tests_heading(found: Changes, files_run: int) -> str:
    if not found.tests.files:
        return "No test was found that reaches it." if found.differences.changed and not found.tests.is_cut else ""
    more = found.tests.total - files_run
    return "== tests to try first, a lead and no proof" + (f" ({plural(more, 'file')} left out)" if more else "")


def _within(lines: list[str], room: int) -> str:
    if len(join_lines(*lines)) <= room:
        return join_lines(*lines)
    kept = lines_that_fit((shorten(line, max(room // 2, 40)) for line in lines), room - 40)
    return join_lines(*kept, f"{len(lines) - len(kept):,} more lines: give a path." if lines[len(kept) :] else "")


def _changed_lines(differences: Differences, most_names: int) -> Iterator[str]:
    by_file: dict[str, list[Change]] = {}
    for change in outermost(differences.changed):
        by_file.setdefault(change.definition.path, []).append(change)
    for path, changes in by_file.items():
        by_kind = {kind: [change for change in changes if change.kind == kind] for kind in _KINDS}
        yield f"{path}: {'; '.join(_names(kind, some, most_names) for kind, some in by_kind.items() if some)}"
        for change in by_kind["signature"][:most_names]:
            if change.old and change.old.symbol.signature != change.definition.symbol.signature:
                yield "  " + " => ".join(
                    shorten(side.symbol.signature, 120) for side in (change.old, change.definition)
                )
    yield from (f"moved: {file.old} => {file.new}" for file in differences.moved[:MOVES_SHOWN])
    if differences.moved[MOVES_SHOWN:]:
        yield f"moved: {len(differences.moved) - MOVES_SHOWN:,} more"
    others: dict[str, list[str]] = {}
    for file in differences.other_files:
        others.setdefault("no longer tracked" if file.state == "untracked" else file.label, []).append(file.path)
    yield from (f"also {label}: {some_of(paths)}" for label, paths in others.items())
    if differences.hidden_files:
        yield f"also {plural(differences.hidden_files, 'file')} that may not be read"


def _names(kind: str, changes: list[Change], most: int) -> str:
    most = min(most, 12) if kind == "added" else most
    names = (
        (symbol.qualified + (f" L{symbol.name_line}" if kind != "removed" else "")) if symbol.name else "(top level)"
        for symbol in (change.definition.symbol for change in changes[:most])
    )
    return f"{kind} {', '.join(names)}" + (f" and {len(changes) - most:,} more" if changes[most:] else "")


def _caller_lines(found: Changes, detail: _Detail) -> Iterator[str]:
    for change, uses in found.callers.items():
        is_breaking = change.kind != "body"
        source, tests = [use for use in uses if not is_aside(use)], [use for use in uses if is_aside(use)]
        if source or is_breaking:
            yield f"== {_HEADINGS[change.kind]} {change.definition.symbol.qualified}"
            yield from _by_certainty(source, detail.breaking if is_breaking else detail.others)
        if is_breaking:
            yield from (row.text for row in use_rows(tests, min(detail.others, FILES if len(tests) > 5 else NAMES)))
    yield from _renderer_lines(found)


def _renderer_lines(found: Changes) -> Iterator[str]:
    for template, views in found.renderers.items():
        yield f"== renders {template}"
        for path, symbol in views[:RENDERERS_SHOWN]:
            yield f"{path} {name_of(symbol)} L{symbol.name_line}" if symbol.name else f"{path} (top level)"
        if views[RENDERERS_SHOWN:]:
            yield f"and {len(views) - RENDERERS_SHOWN:,} more"


def _by_certainty(uses: list[Use], detail: int) -> Iterator[str]:
    for certainty in ("resolved", "indirect", "possible"):
        if rows := [row.text for row in use_rows([use for use in uses if use.certainty == certainty], detail)]:
            yield from rows if certainty == "resolved" else [f"{certainty}:", *rows]
