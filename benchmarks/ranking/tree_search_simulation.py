"""A simulation: what validations would be worth if the Validator were right 90% of the time.

The simulated Validator looks at the labels and errs at random, each symbol by itself. A model's errors go together,
so this shows that the search can use verdicts, and says nothing of how good any model is.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from benchmarks.ranking.rows import Answer, Row, print_table
from rlm_lsp.navigate.search.leads import Leads, Verdict
from rlm_lsp.navigate.search.offline_roles import OfflineValidator, offline_roles
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.navigate.search.search import Limits, Search
from rlm_lsp.navigate.search.session import Session
from rlm_lsp.ranking import Ranking
from rlm_lsp.tools.drill.find import Extract

ACCURACY = 0.9
BUDGETS = (0, 4, 12, 24)
SEEDS = range(10)

Result = tuple[list[str], int]
"""Functions, best first, and how many validations were spent."""


class SimulatedValidator:
    """Every method gets the same errors. Dependencies come from the offline Validator, never from the labels."""

    def __init__(self, row: Row, seed: int, ranking: Ranking) -> None:
        self._row, self._seed = row, seed
        self._offline = OfflineValidator(ranking.terms)

    def verdict(self, node_id: str, dependencies: tuple[str, ...] = ()) -> Verdict:
        is_right = random.Random(f"{self._seed} {node_id} {self._row.query}").random() < ACCURACY
        return Verdict((node_id in self._row.gold_functions) == is_right, 2 * ACCURACY - 1, "simulated", dependencies)

    def validate(self, session: Session, definitions: Sequence[Extract]) -> list[Verdict]:
        offline = self._offline.validate(session, definitions)
        return [
            self.verdict(f"{it.file.path}::{it.symbol.qualified}", verdict.dependencies)
            for it, verdict in zip(definitions, offline, strict=True)
        ]


def first_accepted(ranking: Ranking, validator: SimulatedValidator, budget: int) -> Result:
    functions = _functions(Leads(ranking))
    for spent, function in enumerate(functions[:budget], 1):
        if validator.verdict(function).valid:
            return [function], spent
    return functions, len(functions[:budget])


def reweighed(ranking: Ranking, validator: SimulatedValidator, budget: int) -> Result:
    """The top of the flat list, with the same use of Bayes' rule as in the tree."""
    leads = Leads(ranking)
    checked = [lead for lead in leads.beliefs() if lead.name][:budget]
    for lead in checked:
        lead.judge(validator.verdict(lead.id))
    return _functions(leads), len(checked)


def searched(ranking: Ranking, validator: SimulatedValidator, budget: int, reader: Reader) -> Result:
    search = Search(Session("simulation"), Leads(ranking), reader)
    search.run(offline_roles(ranking.terms)._replace(validator=validator), Limits(budget))
    return _functions(search.leads), len(search.session.visits)


class Simulation:
    def __init__(self) -> None:
        self._results: dict[str, dict[int, list[tuple[Answer, int]]]] = defaultdict(lambda: defaultdict(list))

    def add(self, row: Row, ranking: Ranking, reader: Reader) -> None:
        for seed in SEEDS if row.gold_functions else ():
            validator = SimulatedValidator(row, seed, ranking)
            for budget in BUDGETS:
                results = {
                    "Flat list, first accepted": first_accepted(ranking, validator, budget),
                    "Flat list, reweighed": reweighed(ranking, validator, budget),
                    "Tree search": searched(ranking, validator, budget, reader),
                }
                for method, (functions, spent) in results.items():
                    self._results[method][budget].append((Answer(row, [], functions[:1]), spent))

    def report(self) -> None:
        if self._results:
            print(f"Simulation, {ACCURACY:.0%} right, {len(SEEDS)} seeds: function Acc@1 (validations spent)\n")
            lines = [[method, *map(_cell, by_budget.values())] for method, by_budget in self._results.items()]
            print_table(["Validations allowed", *map(str, BUDGETS)], lines)


def function_accuracy(answers: Sequence[Answer]) -> str:
    """Acc@1. As with every Acc@k, a row with several gold functions needs them all, so here it always misses."""
    hits = [it.row.gold_functions <= set(it.functions[:1]) for it in answers if it.row.gold_functions]
    return f"{100 * fmean(hits):.1f}" if hits else "-"


def _cell(results: list[tuple[Answer, int]]) -> str:
    return f"{function_accuracy([answer for answer, _ in results])} ({fmean(spent for _, spent in results):.1f})"


def _functions(leads: Leads) -> list[str]:
    return [lead.id for lead in leads.beliefs() if lead.name]
