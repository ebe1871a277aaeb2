"""What the call graph adds to a reply: the chain that a question asks for, or the best symbol's callers and callees."""

import heapq
import math
import threading
from collections.abc import Callable, Mapping

from rlm_lsp.analysis.callers import callers_of
from rlm_lsp.analysis.calls import calls_of
from rlm_lsp.analysis.chains import ROUNDS, find_chains
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.uses import source_holders
from rlm_lsp.navigate.questions import ends_of_flow
from rlm_lsp.navigate.reply.companions import are_worth_reading
from rlm_lsp.navigate.reply.findings import Finding
from rlm_lsp.ranking import Ranking
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.tools.phrasing import join_lines, plural
from rlm_lsp.tools.trace.chains import render_chains
from rlm_lsp.tools.trace.tree import call_tree, is_hub, render_tree

FLOW_CHARS = 1800
LONGEST_CHAIN, MOST_CHAINS = 12, 2
MOST_ENDS, SHARE_OF_BEST = 3, 0.15
LIKELY = 0.25
"""The neighbours of a symbol that is less likely than this are not worth their lines."""
MOST_NEIGHBOURS = 4

_UNRANKED = 0.001


def flow(
    program: Program, question: str, rank: Callable[[str], Ranking], budget: int, cancelled: threading.Event
) -> str:
    """The calls that a question about a flow asks for. It is "" for any other, and where none are found."""
    question, budget = " ".join(question.split()).rstrip("?."), min(budget, FLOW_CHARS)
    if len(parts := ends_of_flow(question)) == 2:
        starts, ends = (_likeliest(rank(part), rank(question)) for part in parts)
        for count in (1, MOST_ENDS):
            goals = [it for it in ends[:count] if it not in starts[:count]]
            if goals and (
                chains := find_chains(program, starts[:count], goals, LONGEST_CHAIN, cancelled, (), ROUNDS[:2]).chains
            ):
                return render_chains(program, chains[:MOST_CHAINS], budget)
    elif parts and (starts := _likeliest(rank(parts[0]), rank(question))):
        tree = call_tree(program, starts[:1], depth=2)
        return render_tree(program, tree, budget) if tree[0].calls.known else ""
    return ""


def neighbours(program: Program, found: Finding, terms: Mapping[str, float]) -> str:
    """A line of callers and one of callees. A line that would be empty is left out, and so claims nothing."""
    if found.definition.symbol.kind not in CALLABLE_KINDS or found.score < LIKELY:
        return ""
    definition = Definition(found.path, found.definition.symbol)
    return join_lines(_callers(program, definition), _callees(program, definition, terms))


def _likeliest(part: Ranking, whole: Ranking) -> list[Definition]:
    """For one end of a flow. The rest of the question tells apart what fits that end alike."""
    overall = {(unit.path, unit.symbol): unit.probability for unit in whole.units}
    odds = {
        Definition(it.path, it.symbol): it.probability * math.sqrt(overall.get((it.path, it.symbol), 0) + _UNRANKED)
        for it in part.units
        if it.symbol and it.symbol.kind in CALLABLE_KINDS | TYPE_KINDS
    }
    best = heapq.nlargest(MOST_ENDS, odds, key=odds.__getitem__)
    return [it for it in best if odds[it] >= SHARE_OF_BEST * odds[best[0]]]


def _callers(program: Program, callee: Definition) -> str:
    holders = source_holders(program, callee)
    if not are_worth_reading(program, holders):
        return f"Callers: ask refs; its name is in {plural(len(holders), 'source file')}."
    callers = [(it, use) for it, use in callers_of(program, callee) if it.id != callee.id]
    entries = [
        _entry(it, use.line, callee) + (" (possible)" if use.certainty == "possible" else "") for it, use in callers
    ]
    return _line("Called by", entries)


def _callees(program: Program, caller: Definition, terms: Mapping[str, float]) -> str:
    """Those with the query's words come first."""
    calls = [
        it
        for it in calls_of(program, caller, is_wired=False).known
        if it.link == "call" and not (it.is_read or is_hub(it))
    ]
    callees = {it.callee.id: it.callee for it in calls if it.callee.id != caller.id}.values()
    best_first = sorted(callees, key=lambda it: -sum(terms.get(term, 0) for term in terms_of(it.symbol.name)))
    return _line("Calls", [_entry(it, it.symbol.name_line, caller) for it in best_first])


def _entry(definition: Definition, line: int, beside: Definition) -> str:
    """Without the file if it is the same, and without the folder if that is."""
    folder, _, name = definition.path.rpartition("/")
    path = name if folder == beside.path.rpartition("/")[0] else definition.path
    return f"{definition.symbol.qualified}{'' if definition.path == beside.path else f' {path}'} L{line}"


def _line(title: str, entries: list[str]) -> str:
    more = f"; {len(entries) - MOST_NEIGHBOURS} more" if entries[MOST_NEIGHBOURS:] else ""
    return f"{title}: {'; '.join(entries[:MOST_NEIGHBOURS])}{more}" if entries else ""
