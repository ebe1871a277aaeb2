"""Scores `navigate` against flat ranking, on files of labelled queries. See rows.py for their shape.

Only what a reply's text names is scored. `--model` adds the model's roles: it needs ANTHROPIC_API_KEY, sends source to
the model and costs about 17 calls a row, so raise RLM_DAILY_MODEL_CALLS or pass `--rows`.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from benchmarks.ranking.rows import SCORES, Answer, Row, print_table, project_in, read_rows, scores, with_workspaces
from benchmarks.ranking.score import answer_of
from benchmarks.ranking.tree_search_simulation import Simulation, function_accuracy
from rlm_lsp.analysis.program import Program
from rlm_lsp.navigate.navigate import OFFLINE, navigate
from rlm_lsp.navigate.parts import overlaps
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.ranking import Ranking, rank
from rlm_lsp.workspace.workspace import Workspace

BUDGET = 8000
COLUMNS = (*SCORES, "Function Acc@1", "Gold source shown", "Median characters")


@dataclass(frozen=True)
class Trial:
    answer: Answer
    seconds: float
    chars: int | None = None
    shows_gold: bool | None = None
    """Whether the reply holds source of a gold function."""
    judge: str = OFFLINE


def flat_trial(workspace: Workspace, row: Row) -> tuple[Trial, Ranking]:
    start = time.process_time()
    ranking = rank(workspace.catalog(), row.query, project=project_in(workspace))
    seconds = time.process_time() - start
    return Trial(answer_of(row, ranking), seconds), ranking


def search_trial(workspace: Workspace, row: Row, use_model: bool) -> Trial:
    start = time.process_time()
    found = navigate(workspace, row.query, budget=BUDGET, use_model=use_model)
    seconds, reply = time.process_time() - start, found.answer
    functions = {f"{it.path}::{it.name}": it.definition for it in reply.findings if it.name}
    shown = {name for name, definition in functions.items() if overlaps(definition, reply.excerpts)}
    answer = Answer(row, [file.path for file in reply.files], list(functions))
    shows_gold = bool(shown & row.gold_functions) if row.gold_functions else None
    return Trial(answer, seconds, len(reply.text), shows_gold, found.judge)


def summary(trials: list[Trial]) -> list[str]:
    answers = [trial.answer for trial in trials]
    sizes = [trial.chars for trial in trials if trial.chars is not None]
    shown = [trial.shows_gold for trial in trials if trial.shows_gold is not None]
    return [
        *scores(answers),
        function_accuracy(answers),
        f"{100 * fmean(shown):.1f}" if shown else "-",
        f"{median(sizes):,.0f}" if sizes else "-",
    ]


def measure(rows: list[Row], corpora: Path, use_model: bool) -> None:
    trials: dict[str, list[Trial]] = defaultdict(list)
    seconds: list[tuple[float, float, float]] = []
    simulation = Simulation()
    for workspace, group in with_workspaces(rows, corpora):
        workspace.scanner.watch(lambda: None)  # As in a server, where a request need not look at every file.
        workspace.catalog()
        for row in group:
            searched = search_trial(workspace, row, use_model=False)
            # The first request has warmed the caches, so only a repeat can be compared with the ranking alone.
            flat, ranking = flat_trial(workspace, row)
            seconds.append((searched.seconds, search_trial(workspace, row, use_model=False).seconds, flat.seconds))
            trials["Flat ranking"].append(flat)
            trials["Tree search, offline"].append(searched)
            simulation.add(row, ranking, Reader(workspace.read, Program(workspace, workspace.catalog())))
            if use_model:
                trials["Tree search, model"].append(search_trial(workspace, row, use_model=True))
    head = [f"{rows[0].source} ({len(rows)})", *COLUMNS]
    print_table(head, [[method, *summary(of_method)] for method, of_method in trials.items()])
    first, repeated, ranked = (1000 * median(column) for column in zip(*seconds, strict=True))
    print(f"Median CPU ms: navigate {first:.0f}; repeated {repeated:.0f}, against {ranked:.0f} for ranking alone.\n")
    if use_model:
        offline = sum(trial.judge == OFFLINE for trial in trials["Tree search, model"])
        print(f"{offline} of the model's {len(rows)} rows were answered offline.\n")
    simulation.report()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the unpacked corpora")
    parser.add_argument("files", type=Path, nargs="+", help="JSON Lines files")
    parser.add_argument("--model", action="store_true", help="also run the model's roles, which costs money")
    parser.add_argument("--rows", type=int, metavar="N", help="only N rows of each file, evenly spread")
    arguments = parser.parse_args()
    for rows in filter(None, map(read_rows, arguments.files)):
        step = max(1, len(rows) // (arguments.rows or len(rows)))
        measure(rows[::step][: arguments.rows], arguments.corpora, arguments.model)


if __name__ == "__main__":
    main()
