"""Fits the ranking weights to files of labelled queries, and cross-validates them by package."""

import argparse
import json
import pickle
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.ranking.examples import TITLES, Example, measure_examples, titles_of
from benchmarks.ranking.model import SIGNALS, Batch, fit
from benchmarks.ranking.rows import SCORES, Answer, Row, by_set, print_table, read_rows, scores
from rlm_lsp.ranking.model import WEIGHTS_FILE
from rlm_lsp.ranking.signals import Signal
from rlm_lsp.ranking.signals.match import MATCH_SIGNALS

GROUPS = {
    "the file's text": "file_text file_title file_prose file_variants title_covered file_names best_unit "
    "holds_identifiers",
    "paths": "path_title module_variants path_covered module_named folder_leads folders_unasked",
    "imports and uses": "imported_by_shortlist imported_by_leaders used_by_leaders",
    "git history": "commit_subjects",
    "the kind of file": "sidelined category_asked_for declarations_only not_code file_size no_functions",
    "the unit's text": "text stands_out_in_file vocabulary_covered title_present close_together",
    "names": "name_covered name_in_title name_variants owner_in_title exact_name owner_named named_in_full "
    "named_with_owner",
    "pointers": "file_named file_traced traced line_named quoted",
    "the kind of unit": "branches mostly_comment function type_body length member special_method",
}


def folds(rows: Sequence[Row]) -> Iterator[set[str]]:
    """Packages to hold out together: the first of each set of rows, then the second of each, and so on."""
    sources = {row.source for row in rows}
    packages = [sorted({row.package for row in rows if row.source == source}) for source in sources]
    held: set[str] = set()
    for place in range(max(map(len, packages))):
        if fold := {package for of_source in packages for package in of_source[place : place + 1]} - held:
            held |= fold
            yield fold


def cross_validate(examples: Sequence[Example], without: Collection[str] = ()) -> list[Answer]:
    answers = []
    for held_out in folds([example.row for example in examples]):
        training = Batch([example for example in examples if example.row.package not in held_out])
        test = Batch([example for example in examples if example.row.package in held_out])
        answers += test.answers(fit(training.loss, SIGNALS, without))
    return answers


def write_weights(signals: Sequence[Signal], weights: np.ndarray) -> None:
    """Keeps the weights of the other signals that still exist."""
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    table = {signal.name: stored.get(signal.name, [0, 0]) for signal in [*SIGNALS, *MATCH_SIGNALS]}
    table |= {signal.name: pair for signal, pair in zip(signals, weights.T.round(2).tolist(), strict=True)}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(pair)}" for name, pair in table.items())
    WEIGHTS_FILE.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8", newline="\n")


def _lines(label: str, answers: Sequence[Answer]) -> list[list[str]]:
    return [[label, name, str(len(of_set)), *scores(of_set)] for name, of_set in by_set(answers).items()]


def _print_ablation(examples: Sequence[Example]) -> None:
    sources = sorted({example.row.source for example in examples} - {TITLES})

    def cells(without: Collection[str]) -> list[str]:
        sets = by_set(cross_validate(examples, without))
        return [" / ".join(score for score in scores(sets[source]) if score != "-") for source in sources]

    lines = [["nothing", *cells(())], *([group, *cells(names.split())] for group, names in GROUPS.items())]
    print_table(["Refitted without", *sources], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the unpacked corpora")
    parser.add_argument("rows", type=Path, nargs="+", help="JSON Lines files, covering at least two packages")
    parser.add_argument("--cache", type=Path, help="keeps the measured signals; delete it when a signal changes")
    parser.add_argument("--ablate", action="store_true", help="also cross-validate without each group of signals")
    parser.add_argument("--write", action="store_true", help=f"update {WEIGHTS_FILE.name}")
    arguments = parser.parse_args()

    if arguments.cache and arguments.cache.exists():
        examples = pickle.loads(arguments.cache.read_bytes())
    else:
        rows = [row for rows_file in arguments.rows for row in read_rows(rows_file)]
        examples = measure_examples([*rows, *titles_of(rows)], arguments.corpora)
        if arguments.cache:
            arguments.cache.write_bytes(pickle.dumps(examples))

    batch = Batch(examples)
    weights = fit(batch.loss, SIGNALS)
    lines = _lines("cross-validated", cross_validate(examples)) + _lines("fitted", batch.answers(weights))
    print_table(["Weights", "Set", "Rows", *SCORES], lines)
    if arguments.ablate:
        _print_ablation(examples)
    if arguments.write:
        write_weights(SIGNALS, weights)


if __name__ == "__main__":
    main()
