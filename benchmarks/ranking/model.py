"""The model of `rlm_lsp.ranking.model` over many queries at once, with the gradient that fits it.

Weights are an array of two rows, for questions and for issues, with a column for each signal.
"""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy.optimize import minimize

from benchmarks.ranking.examples import TITLES, Example
from benchmarks.ranking.rows import Answer
from rlm_lsp.ranking.model import UNITS_SHARE, WITHIN_FILE_ONLY
from rlm_lsp.ranking.signals import Signal
from rlm_lsp.ranking.signals.files import FILE_SIGNALS
from rlm_lsp.ranking.signals.units import UNIT_SIGNALS

SIGNALS = [*FILE_SIGNALS, *UNIT_SIGNALS]
IS_POOLED = np.array([signal.name not in WITHIN_FILE_ONLY for signal in UNIT_SIGNALS])

# Set by judgement, because the labels can't teach them: no test, template, type or constant is ever gold,
# and no short query is a message, a frame, a file or a line number. None is fitted.
FIXED = {
    "sidelined": (-5, -8),
    "category_asked_for": (3, 0),
    "exact_name": (8, 8),
    "quoted": (8, None),
    "traced": (3, 3),
    "line_named": (10, None),
    "file_named": (10, None),
    "not_code": (-1.5, -4),
    "declarations_only": (-1.5, -2.5),
    "points_here": (5, 5),
    "title_quoted": (2, 0),
    "function": (0.5, None),
    "type_body": (0, None),
}
TITLE_WEIGHT = 0.5
SECONDARY_WEIGHT = 0.5
PULL_TO_ZERO, PULL_TOGETHER = 2, 10
FILE_NOISE, UNIT_NOISE = 0.01, 0.005
"""Added to a gold item's probability. A fix also touches code that no query could point to, which must not teach."""


class Groups:
    """Consecutive runs of a flat array, such as the units of each file."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.of = np.repeat(np.arange(len(sizes)), sizes)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def log_softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        best = np.maximum.reduceat(scores, self.starts)
        pooled = best + np.log(self.sum(np.exp(scores - best[self.of])))
        return scores - pooled[self.of], pooled


class Batch:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.unanswered = [example for example in examples if not example.files]
        self.examples = examples = [example for example in examples if example.files]
        self.files = Groups([len(example.files) for example in examples])
        self.units = Groups([count for example in examples for count in example.units_per_file])
        self.file_values = np.concatenate([example.file_values for example in examples])
        self.unit_values = np.concatenate([example.unit_values for example in examples])
        self.file_blend = np.array([(1 - example.length, example.length) for example in examples])[self.files.of]
        self.unit_blend = self.file_blend[self.units.of]
        file_targets, unit_targets = zip(*map(_targets, examples), strict=True)
        self.file_targets, self.unit_targets = np.concatenate(file_targets), np.concatenate(unit_targets)

    def log_probabilities(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each file, of each unit within its file, and each unit's share of its file's pooled score."""
        of_files, of_units = np.split(weights.T, [len(FILE_SIGNALS)])
        (units, _), (shares, pooled) = (
            self.units.log_softmax(np.einsum("ij,ij->i", self.unit_values @ it, self.unit_blend))
            for it in (of_units, of_units * IS_POOLED[:, None])
        )
        file_scores = np.einsum("ij,ij->i", self.file_values @ of_files, self.file_blend) + UNITS_SHARE * pooled
        return self.files.log_softmax(file_scores)[0], units, shares

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Cross-entropy, and its gradient."""
        files, units, shares = self.log_probabilities(weights)
        of_files, of_units = np.exp(files), np.exp(units)
        file_pulls = self.file_targets * of_files / (of_files + FILE_NOISE)
        unit_pulls = self.unit_targets * of_units / (of_units + UNIT_NOISE)
        file_errors = of_files * self.files.sum(file_pulls)[self.files.of] - file_pulls
        unit_errors = of_units * self.units.sum(unit_pulls)[self.units.of] - unit_pulls
        pooled_errors = np.exp(shares) * UNITS_SHARE * file_errors[self.units.of]
        gradient = [
            (self.file_blend.T * file_errors) @ self.file_values,
            (self.unit_blend.T * unit_errors) @ self.unit_values
            + (self.unit_blend.T * pooled_errors) @ self.unit_values * IS_POOLED,
        ]
        fits = self.file_targets @ np.log(of_files + FILE_NOISE) + self.unit_targets @ np.log(of_units + UNIT_NOISE)
        return -fits, np.hstack(gradient)

    def answers(self, weights: np.ndarray) -> list[Answer]:
        files, units, _ = self.log_probabilities(weights)
        cuts = self.files.starts[1:]
        by_example = np.split(files, cuts), np.split(files[self.units.of] + units, self.units.starts[cuts])
        return [
            Answer(example.row, _best_first(example.files, of_files), _best_first(example.units, of_units))
            for example, of_files, of_units in zip(self.examples, *by_example, strict=True)
        ] + [Answer(example.row, [], []) for example in self.unanswered]


def fit(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]], signals: Sequence[Signal], without: Collection[str] = ()
) -> np.ndarray:
    """Pulls every weight towards zero, and each signal's two weights towards each other."""

    def penalised(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(2, -1)
        value, gradient = loss(weights)
        mean, gap = weights.mean(axis=0), (weights[0] - weights[1]) * fitted
        value += (PULL_TO_ZERO * mean @ mean + PULL_TOGETHER * gap @ gap) / 2
        return value, (gradient + PULL_TO_ZERO * mean / 2 + PULL_TOGETHER * np.array([gap, -gap])).ravel()

    def bounds(signal: Signal, kind: int) -> tuple[float | None, float | None]:
        fixed = 0 if signal.name in without else FIXED.get(signal.name, (None, None))[kind]
        return (None if signal.prior else 0, None) if fixed is None else (fixed, fixed)

    fitted = np.array([signal.name not in FIXED for signal in signals])
    limits = [bounds(signal, kind) for kind in (0, 1) for signal in signals]
    found = minimize(penalised, np.zeros(len(limits)), jac=True, method="L-BFGS-B", bounds=limits, tol=1e-6)
    return found.x.reshape(2, -1)


def _targets(example: Example) -> tuple[np.ndarray, np.ndarray]:
    row = example.row
    files = np.array(
        [(path in row.gold_files) or SECONDARY_WEIGHT * (path in row.secondary_files) for path in example.files]
    )
    units = np.array([name in row.gold_functions for name in example.units])
    weight = TITLE_WEIGHT if row.source == TITLES else 1
    return weight * files / max(files.sum(), 1), weight * units / max(units.sum(), 1)


def _best_first(names: list[str], scores: np.ndarray) -> list[str]:
    return [names[at] for at in np.argsort(-scores, kind="stable") if names[at]]
