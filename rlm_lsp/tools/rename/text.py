"""A plan as a reply: what it does and how to apply it, and then what is left to check."""

import os
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rlm_lsp.analysis.rename.plan import DOUBTFUL, Left, Plan
from rlm_lsp.base.text import shorten
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, plural

RELATED_NAMED = 6
WIDTHS = (120, 60, 0)
"""Of a line's code. With 0, a file's lines are only numbered."""


def render_plan(plan: Plan, patch: Path | None, budget: int) -> tuple[str, bool]:
    """With whether every line that was left is shown."""
    head = _head(plan, patch)
    doubtful = [left for left in plan.left if left.reason in DOUBTFUL]
    prose = [left for left in plan.left if left.reason not in DOUBTFUL]
    for doubtful_width, prose_width in ((WIDTHS[0], WIDTHS[0]), *((width, 0) for width in WIDTHS)):
        rows = [
            *_section("== left, check these", doubtful, doubtful_width),
            *_section("== left, and harmless to the program", prose, prose_width),
        ]
        if len(text := join_lines(head, *rows)) <= budget:
            return text, True
    counts = ", ".join(f"{count:,} {reason}" for reason, count in Counter(left.reason for left in plan.left).items())
    summary = f"Not all are shown. Left in all: {counts}."
    return join_lines(head, *lines_that_fit(rows, budget - len(head) - len(summary) - 2), summary), False


def _head(plan: Plan, patch: Path | None) -> str:
    files = len({edit.path for edit in plan.edits})
    done = f"{plan.symbol} -> {plan.new_name}: {plural(len(plan.edits), 'edit')} in {plural(files, 'file')}"
    if plan.related:
        done += f", with {plural(len(plan.related), 'override')}"
    names = list(dict.fromkeys(related.partition("::")[2] for related in plan.related))
    more = f" and {len(names) - RELATED_NAMED} more" if len(names) > RELATED_NAMED else ""
    return join_lines(
        f"{done}. Apply: {_command('git', 'apply', str(patch))}" if patch else f"{done}.",
        f"Renamed with it: {', '.join(names[:RELATED_NAMED])}{more}" if names else "",
        *(
            f"Then rename its file: {_command('git', 'mv', '--', move.path, move.to)}"
            if move.is_required
            else f"Its file is named after it, and could become {move.to}, with the lines that import it."
            for move in plan.moves
        ),
        "" if plan.left else "Nothing is left to check.",
    )


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _section(title: str, lines: list[Left], width: int) -> Iterator[str]:
    by_file: dict[str, list[Left]] = {}
    for left in lines:
        by_file.setdefault(left.path, []).append(left)
    if lines:
        yield title
    for path, its_lines in by_file.items():
        if width:
            yield path
            for left in sorted(its_lines):
                place = f"{left.enclosing} L{left.line}".strip()
                yield f"  {place}: {shorten(left.code, width)} ({left.reason})"
            continue
        reasons = dict.fromkeys(left.reason for left in its_lines)
        numbers = (" ".join(f"L{left.line}" for left in its_lines if left.reason == reason) for reason in reasons)
        yield f"{path} " + "; ".join(f"{some} ({reason})" for some, reason in zip(numbers, reasons, strict=True))
