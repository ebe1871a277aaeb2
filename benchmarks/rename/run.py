"""Renames seeded symbols of one project, and lets its own compiler or tests judge the result.

python -m benchmarks.rename.run ROOT --source FOLDER --suffix .go -- go vet ./...

Each rename is planned on the unchanged project. Several are then checked together, and a group that fails is halved
until each failure stands alone. ROOT is copied and not changed. The command runs the project's code, so choose a
project that you trust.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.support.markdown_table import markdown_table
from benchmarks.support.scratch_home import ScratchHome
from rlm_lsp.analysis.program import Definition, program_of
from rlm_lsp.analysis.rename.plan import DOUBTFUL, Plan, RefusalError, edited
from rlm_lsp.analysis.rename.planning import plan_rename
from rlm_lsp.analysis.rename.subject import subject_of
from rlm_lsp.base.settings import Settings
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from rlm_lsp.workspace.workspace import Workspace

KINDS = (CALLABLE_KINDS | TYPE_KINDS | VALUE_KINDS) - {"constructor", "impl"}
OUTCOMES = ("refused", "sure, passes", "sure, fails", "doubts, passes", "doubts, fails")
LINES_OF_A_FAILURE = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("--source", default="", help="the folder whose symbols are drawn")
    parser.add_argument("--suffix", required=True, help="how the names of its files end")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--group", type=int, default=25, help="how many renames are checked together")
    parser.add_argument("check", nargs="+", help="the command that must succeed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch, "project"), ScratchHome(Path(scratch))
        shutil.copytree(arguments.root, root, ignore=shutil.ignore_patterns(".git"), symlinks=True)
        state = home.state_dir
        with Workspace(root, Settings(home.cache_dir, state, state / "log", state / "metrics")) as workspace:
            symbols = symbols_of(workspace, arguments.source, arguments.suffix)
            drawn = random.Random(arguments.seed).sample(symbols, min(arguments.count, len(symbols)))
            plans = list(plans_for(workspace, drawn))
        if failure := failure_of([], root, arguments.check):
            raise SystemExit(f"The check fails before any rename:\n{failure}")
        counts = Counter(refused=len(drawn) - len(plans))
        for group in groups_of(plans, arguments.group):
            counts.update(outcomes(group, root, arguments.check))
    print(markdown_table(["Project", *OUTCOMES], [[arguments.root.name, *(str(counts[name]) for name in OUTCOMES)]]))


def symbols_of(workspace: Workspace, source: str, suffix: str) -> list[list[Definition]]:
    """Every type, function, method, field and constant in the outlines, but for Python's special methods."""
    by_id: dict[str, list[Definition]] = {}
    workspace.catalog()
    for path in (path for path in workspace.files(source) if path.endswith(suffix) and is_source(path)):
        for symbol in workspace.read(path).outline.symbols:
            if symbol.kind in KINDS and symbol.name.isidentifier() and not symbol.name.endswith("__"):
                by_id.setdefault(Definition(path, symbol).id, []).append(Definition(path, symbol))
    return [by_id[key] for key in sorted(by_id)]


def plans_for(workspace: Workspace, symbols: list[list[Definition]]) -> Iterator[Plan]:
    with program_of(workspace) as program:
        for definitions in symbols:
            try:
                yield plan_rename(
                    workspace, program, subject_of(program, definitions), f"{definitions[0].symbol.name}Zq"
                )
            except RefusalError as error:
                print(f"refused: {definitions[0].id}: {error}", flush=True)


def doubts_of(plan: Plan) -> Counter[str]:
    return Counter(left.reason for left in plan.left if left.reason in DOUBTFUL)


def groups_of(plans: list[Plan], size: int) -> list[list[Plan]]:
    """Renames of one name are kept apart, since one could make up for what another missed."""
    groups: list[list[Plan]] = []
    for plan in plans:
        alike = (group for group in groups if len(group) < size and bool(doubts_of(group[0])) == bool(doubts_of(plan)))
        if group := next((group for group in alike if all(other.old_name != plan.old_name for other in group)), None):
            group.append(plan)
        else:
            groups.append([plan])
    return groups


def outcomes(group: list[Plan], root: Path, check: list[str]) -> Iterator[str]:
    failure = failure_of(group, root, check)
    if failure and len(group) > 1:
        for half in (group[: len(group) // 2], group[len(group) // 2 :]):
            yield from outcomes(half, root, check)
        return
    for plan in group:
        outcome = f"{'doubts' if doubts_of(plan) else 'sure'}, {'fails' if failure else 'passes'}"
        print(
            f"{outcome}: {plan.symbol}: {len(plan.edits)} edits {dict(doubts_of(plan))}\n{failure}".strip(), flush=True
        )
        yield outcome


def failure_of(plans: list[Plan], root: Path, check: list[str]) -> str:
    """The end of the check's output with these renames made, or nothing if it passes. They are then taken back."""
    edits = [edit for plan in plans for edit in plan.edits]
    moves = [(root / move.path, root / move.to) for plan in plans for move in plan.moves if move.is_required]
    saved = {path: (root / path).read_bytes() for path in {edit.path for edit in edits}}
    for path, data in saved.items():
        (root / path).write_bytes(edited(data.decode(), [edit for edit in edits if edit.path == path]).encode())
    for old, new in moves:
        old.rename(new)
    done = subprocess.run(check, cwd=root, capture_output=True, encoding="utf-8", errors="replace")
    for old, new in moves:
        new.rename(old)
    for path, data in saved.items():
        (root / path).write_bytes(data)
    lines = (done.stdout + done.stderr).splitlines()[-LINES_OF_A_FAILURE:] or [f"status {done.returncode}"]
    return "\n".join(f"    {line[:200]}" for line in lines) if done.returncode else ""


if __name__ == "__main__":
    main()
