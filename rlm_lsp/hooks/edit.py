"""The edit hook: after a tool has written, a few lines on what that broke.

Each look is compared with the one before, so a thing is said once, and what was broken at the start is never said.
"""

from collections.abc import Iterator
from contextlib import suppress

from rlm_lsp.analysis.broken.model import Breakage
from rlm_lsp.base.limits import collecting
from rlm_lsp.base.text import shorten
from rlm_lsp.hooks.baseline import Baseline, baseline_of
from rlm_lsp.hooks.edit_triage import is_start
from rlm_lsp.hooks.job import Job, Result
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.secret_values.masking import mask_literals
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

MAX_FILES = 150
"""More than this at once is a checkout or a generator's work, and is taken as it is."""
MAX_BYTES = 3_000_000
MAX_PENDING = 2000
INDEXING_SECONDS = 5
THINGS_SHOWN = 5
LINES_SHOWN = 10
CODE_CHARS = 100


def respond(job: Job) -> Result:
    if not job.root.indexable:
        return Result("no index")
    workspace = Workspace(job.root.path, job.settings, wait_seconds=0, for_claude_code=True)
    with workspace, baseline_of(workspace, job.event) as baseline:
        if is_start(job.event) or not baseline.exists or len(touched := baseline.touched()) > MAX_FILES:
            baseline.start()
            return Result("left alone")
        lines = _look(workspace, baseline, touched)
    if not lines:
        return Result("no index" if lines is None else "left alone")
    return Result("reported", "\n".join(lines), details={"path": touched[0]})


def _look(workspace: Workspace, baseline: Baseline, touched: list[str]) -> list[str] | None:
    """None if the index is not ready. The same edits are then looked at after the next tool."""
    olds, catalog = baseline.sources(touched), baseline.catalog
    if olds and 0 < catalog.pending <= MAX_PENDING:
        catalog = workspace.catalog(INDEXING_SECONDS)
    if olds and catalog.pending:
        return None
    lines, failing, edited = [], set(), []
    for old in olds:
        new = _now(workspace, old.path)
        problem = new.outline.problem if new and not old.outline.problem else ""
        if baseline.is_news(old.path, bool(problem)):
            lines.append(f"rlm-lsp: {old.path} no longer parses ({problem}).")
        if problem:
            failing.add(old.path)
        elif not new or new.text != old.text:
            edited.append(old)
    # A file that fails keeps its last good version, to be compared once it is mended.
    baseline.advance(path for path in touched if path not in failing)
    lines = lines[:THINGS_SHOWN]
    if edited:
        # Imported here because a start, and a file that was only touched, need no resolver.
        from rlm_lsp.analysis.broken.find import find_broken
        from rlm_lsp.analysis.program import program_of

        with program_of(workspace, catalog) as program, collecting() as cuts:
            breakages = find_broken(program, edited, set(touched), MAX_BYTES)
        if told := list(_told(breakages, failing)):
            lines += told + cuts[:1]
    return lines


def _now(workspace: Workspace, path: str) -> SourceFile | None:
    with suppress(RlmError):
        return workspace.read(path)
    return None


def _told(breakages: list[Breakage], failing: set[str]) -> Iterator[str]:
    """Doubts about a call's arguments are left to `changes`, since nobody asked."""
    from rlm_lsp.tools.changes.breakages import what_happened

    facts = []
    for breakage in breakages:
        for uses, verb in ((breakage.broken, "breaks"), (breakage.suspects, "may break")):
            by_line = {(use.path, use.line): use for use in uses if use.path not in failing}
            if by_line and (verb == "breaks" or breakage.cause != "signature"):
                facts.append((breakage, verb, list(by_line.values())))
    share = LINES_SHOWN // max(len(facts[:THINGS_SHOWN]), 1)
    for breakage, verb, lines in facts[:THINGS_SHOWN]:
        happened = what_happened(breakage._replace(now=mask_literals(breakage.now)))
        yield f"rlm-lsp: {happened}, which {verb} {plural(len(lines), 'line')}:"
        yield from (
            f"  {use.path} L{use.line}: {shorten(mask_literals(use.code), CODE_CHARS)}" for use in lines[:share]
        )
        if rest := lines[share:]:
            yield f"  and {len(rest):,} more in {plural(len({use.path for use in rest}), 'file')}"
    if others := facts[THINGS_SHOWN:]:
        names = ", ".join(dict.fromkeys(breakage.name for breakage, _, _ in others))
        yield f"rlm-lsp: uses of {shorten(names, 200)} are affected too."
    if others or any(lines[share:] for _, _, lines in facts):
        yield "rlm_changes has the whole list."
