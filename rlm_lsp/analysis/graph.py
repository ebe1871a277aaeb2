"""Walks over calls: up to callers, and down along chains. Each is bounded, and says when it stopped short."""

import heapq
import threading
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from rlm_lsp.analysis.calls import Call, Calls, ColdCall, calls_of
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.uses import Use, find_uses, implementations_of
from rlm_lsp.base.limits import Limit
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from rlm_lsp.syntax.words import terms_of

MAX_CHAINS = 3
MAX_FUNCTIONS = 2500
MAX_BYTES = 5_000_000
"""Of the files that a search enters."""
WORTH_A_DETOUR = 2
CALLERS_PER_NODE = 12
CALLER_NODES = Limit(60, "The callers of the first {most} callers were looked up, and the rest not followed.")
GUESSES_FOLLOWED = 3

_COSTS = {"call": 1.0, "override": 1.3, "passed": 2.5, "table": 2.5, "queue": 3.0, "name": 4.0}


class Edge(NamedTuple):
    caller: Definition
    call: Call


Chain = tuple[Edge, ...]


@dataclass
class ChainSearch:
    chains: list[Chain] = field(default_factory=list)
    """The surest and shortest first."""
    reached: int = 0
    is_complete: bool = True
    cold: list[tuple[Definition, ColdCall]] = field(default_factory=list)
    """Nearest first."""


class Caller(NamedTuple):
    level: int
    definition: Definition
    use: Use
    unshown: int = 0
    """How many of its own callers are left out."""


@memoized
def callers_of(program: Program, callee: Definition) -> list[tuple[Definition, Use]]:
    """In source only, the surest first, with the first use in each."""
    uses = find_uses(program, callee.symbol.name, [callee], is_source).found
    return _callers_in(uses)


def caller_tree(program: Program, uses: list[Use], roots: set[str], depth: int) -> list[Caller]:
    """The callers among these uses, each followed by its own callers to `depth`. The nearest are opened first."""
    tops = _callers_in([use for use in uses if is_source(use.path)]) if depth else []
    opened: dict[str, list[tuple[Definition, Use]]] = {}
    level = tops
    for _ in range(depth):
        fresh = [it for it, _ in level if it.id not in opened and it.id not in roots]
        fresh = fresh if CALLER_NODES.allows(len(opened) + len(fresh)) else fresh[: CALLER_NODES.most - len(opened)]
        opened |= {it.id: callers_of(program, it) for it in fresh}
        level = [caller for it in fresh for caller in opened[it.id][:CALLERS_PER_NODE]]
    found: list[Caller] = []
    pending = [Caller(0, *it) for it in reversed(tops) if opened.get(it[0].id)]
    while pending:
        node = pending.pop()
        callers = opened.pop(node.definition.id, []) if node.level < depth else []
        found.append(node._replace(unshown=max(len(callers) - CALLERS_PER_NODE, 0)))
        pending += [Caller(node.level + 1, *it) for it in reversed(callers[:CALLERS_PER_NODE])]
    return found


def steps_from(program: Program, definition: Definition, is_start: bool = False) -> Calls:
    """A class leads to its methods, and a method that is asked for by name also to its overrides."""
    calls, symbol = calls_of(program, definition), definition.symbol
    file = program.file(definition.path) if is_start else None
    if not file:
        return calls
    place = (symbol.name_line, symbol.name_column, symbol.name_end_column)
    if symbol.kind in TYPE_KINDS:
        prefix = symbol.qualified + "."
        own = [it for it in file.outline.symbols if it.kind in CALLABLE_KINDS and it.qualified == prefix + it.name]
        more = [
            Call(Definition(file.path, it), it.name_line, it.name_column, it.name_end_column, "resolved", "call")
            for it in own
        ]
    else:
        overrides = [] if calls.known else implementations_of(program, [definition], is_source)
        more = [Call(it, *place, "indirect", "override", symbol.qualified) for it in overrides]
    return Calls([*calls.known, *more], calls.cold)


def find_chains(
    program: Program,
    starts: list[Definition],
    ends: list[Definition],
    longest: int,
    cancelled: threading.Event | None = None,
) -> ChainSearch:
    """Through a queue only where no calls lead there."""
    search = _search(program, starts, ends, longest, cancelled, through_queues=False)
    if search.chains or not search.is_complete:
        return search
    handed_over = _search(program, starts, ends, longest, cancelled, through_queues=True)
    return handed_over if handed_over.chains else search


def _search(
    program: Program,
    starts: list[Definition],
    ends: list[Definition],
    longest: int,
    cancelled: threading.Event | None,
    through_queues: bool,
) -> ChainSearch:
    """Cheapest first, where a doubtful step costs several sure ones. A function is entered once for each chain."""
    search, order = ChainSearch(), count()
    goals = {it.id for it in ends}
    owners = tuple(it.id + "." for it in ends if it.symbol.kind in TYPE_KINDS)
    queue: list[tuple[float, int, Definition, Chain]] = [(0.0, next(order), it, ()) for it in starts]
    hints = set(terms_of(" ".join(it.symbol.qualified for it in (*starts, *ends))))
    visits, paths, limit, size = Counter[Definition](), set[str](), float("inf"), 0
    while queue and len(search.chains) < MAX_CHAINS:
        cost, _, definition, chain = heapq.heappop(queue)
        if cost > limit:
            break
        if chain and (definition.id in goals or definition.id.startswith(owners)):
            search.chains.append(chain)
            limit = min(limit, cost + WORTH_A_DETOUR)
            continue
        visits[definition] += 1
        is_spent = len(visits) > MAX_FUNCTIONS or size > MAX_BYTES or bool(cancelled and cancelled.is_set())
        if is_spent or len(chain) >= longest:
            search.is_complete &= visits[definition] > 1
            continue
        if visits[definition] > MAX_CHAINS or cost + 1 > limit:
            continue
        size += 0 if definition.path in paths else program.catalog.files[definition.path].size
        paths.add(definition.path)
        calls = steps_from(program, definition, is_start=not chain)
        search.cold += [(definition, it) for it in calls.cold] if visits[definition] == 1 else []
        behind = {definition, *(edge.caller for edge in chain)}
        for call in _cheapest_calls(calls, ends):
            if call.callee not in behind or call.callee.id in goals:
                heapq.heappush(
                    queue, (cost + _cost(call, hints), next(order), call.callee, (*chain, Edge(definition, call)))
                )
    search.reached = min(len(visits), MAX_FUNCTIONS)
    return search


def _cost(call: Call, hints: set[str]) -> float:
    """Of many overrides, one that shares a word with either end is likelier meant."""
    shared = len(hints.intersection(terms_of(call.callee.symbol.owner))) if call.how == "override" else 0
    return _COSTS[call.how] - 0.01 * shared


def _cheapest_calls(calls: Calls, ends: list[Definition]) -> list[Call]:
    """One for each callee. A call with too many namesakes to follow may still be of the very one that is wanted."""
    guesses = [
        Call(end, it.line, it.column, it.column + len(it.name), "possible", "name")
        for it in calls.cold
        for end in ends
        if it.name == end.symbol.name and not it.is_value
    ]
    cheapest: dict[Definition, Call] = {}
    for call in sorted([*calls.known, *guesses], key=lambda it: _COSTS[it.how]):
        cheapest.setdefault(call.callee, call)
    return list(cheapest.values())


def _callers_in(uses: list[Use]) -> list[tuple[Definition, Use]]:
    """Guesses count only where they are few."""
    calls = [it for it in uses if it.enclosing and it.role != "import" and not it.enclosing.is_test]
    guesses = [it for it in calls if it.certainty == "possible"]
    kept = [it for it in calls if it.certainty in ("resolved", "indirect")]
    found: dict[str, tuple[Definition, Use]] = {}
    for use in kept + (guesses if len(guesses) <= GUESSES_FOLLOWED else []):
        if use.enclosing:
            found.setdefault(f"{use.path}::{use.enclosing.qualified}", (Definition(use.path, use.enclosing), use))
    return list(found.values())
