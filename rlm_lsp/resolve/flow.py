"""Which assignments can reach each read of a variable, and which type tests hold there.

    thing = Cart()                        1
    if is_small: thing = Barrow()         2
    if isinstance(thing, Cart): return
    thing.roll()                          is reached by 1 and by 2, each narrowed to what is no Cart

One variable is followed at a time, through only those statements that mention it, so the cost is linear. Each branch
starts from the state before it, and their ends are merged. A loop or a handler starts from every assignment that may
have run.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS

MAX_REACHING = 12
MAX_TESTS = 6


class Reaching(NamedTuple):
    assignment: Node | None
    """A `define` node or an assignment's target. None stands for any of the variable's assignments."""
    tests: tuple[tuple[Node, bool], ...] = ()
    """Each `is` node that has been passed since, and whether it held."""


State = tuple[Reaching, ...]
"""It is empty where no assignment has run, or nothing runs at all."""

ANY_ASSIGNMENT: State = (Reaching(None),)


def use_def_map(
    reads: Sequence[Node], assignments: Sequence[Node], tests: Sequence[Node], home: Declaration | None, initial: State
) -> dict[Node, State]:
    """The state at each read. `home` is the function whose variable it is."""
    walk = _Walk(reads, assignments, tests, home)
    walk.visit(reads[0].file.root, initial)
    # A closure's assignment may run at any time.
    elsewhere = tuple(Reaching(node) for node in assignments if node.scope.function is not home)
    return {read: _merge([walk.states.get(read) or ANY_ASSIGNMENT, elsewhere]) for read in reads}


def _merge(states: Iterable[State]) -> State:
    """Where both outcomes of a test meet again, the test says nothing any more."""
    found: dict[Reaching, None] = {}
    for assignment, tests in chain.from_iterable(states):
        while tests and (opposite := Reaching(assignment, (*tests[:-1], (tests[-1][0], not tests[-1][1])))) in found:
            del found[opposite]
            tests = tests[:-1]
        found[Reaching(assignment, tests)] = None
    kept = tuple(one for one in found if not one.tests or Reaching(one.assignment, one.tests[:-1]) not in found)
    return kept if len(kept) <= MAX_REACHING else ANY_ASSIGNMENT


class _Walk:
    def __init__(
        self, reads: Sequence[Node], assignments: Sequence[Node], tests: Sequence[Node], home: Declaration | None
    ) -> None:
        self.states: dict[Node, State] = {}
        self._reads, self._tests, self._home = set(reads), set(tests), home
        self._assignments = sorted(assignments, key=lambda node: node.start)
        # An assignment takes effect at its statement, after its value has been read.
        self._effects = {(node.parent if node.is_assigned else node): node for node in assignments}
        self._below: dict[Node, list[Node]] = {}
        for seed in (*reads, *assignments, *tests):
            node, is_new = seed, seed not in self._below
            self._below.setdefault(node, [])
            while is_new and (parent := node.parent):
                is_new = parent not in self._below
                self._below.setdefault(parent, []).append(node)
                node = parent

    def visit(self, node: Node, state: State) -> State:
        if node in self._below:
            state = self._enter(node, state)
            if node in self._reads:
                self.states[node] = state
            if node in self._effects:
                state = (Reaching(self._effects[node]),)
        return () if node.file.derived(_exits, node) else state

    def _enter(self, node: Node, state: State) -> State:
        match node.kind:
            case "if":
                return self._branches(node, state)
            case "loop":
                return self._loop(node, state)
            case "switch":
                return self._switch(node, state)
            case "try":
                return self._try(node, state)
            case "operation" if node.text in ("and", "or"):
                return _merge(self._condition(node, state))
            case "define" if (declared := node.declaration) and declared.kind in FUNCTION_KINDS:
                is_settled = declared is self._home or (len(self._assignments) <= 1 and state)
                self._in_order(node, state if is_settled else ANY_ASSIGNMENT)
                return state
        return self._in_order(node, state)

    def _in_order(self, node: Node, state: State) -> State:
        for child in sorted(self._below[node], key=lambda below: below.number):
            state = self.visit(child, state)
        return state

    def _condition(self, node: Node, state: State) -> tuple[State, State]:
        """The states where it holds, and where it does not."""
        if node.kind == "operation" and node in self._below and node.children:
            if node.text == "not":
                holds, fails = self._condition(node.children[0], state)
                return fails, holds
            if node.text in ("and", "or"):
                return self._short_circuit(node, state)
        state = self.visit(node, state)
        if node not in self._tests:
            return state, state
        return _narrow(state, node, True), _narrow(state, node, False)

    def _short_circuit(self, node: Node, state: State) -> tuple[State, State]:
        decided = []
        for operand in node.children:
            holds, fails = self._condition(operand, state)
            state, done = (holds, fails) if node.text == "and" else (fails, holds)
            decided.append(done)
        return (state, _merge(decided)) if node.text == "and" else (_merge(decided), state)

    def _branches(self, node: Node, state: State) -> State:
        children, ends = node.children, []
        for condition, body in zip(children[::2], children[1::2], strict=False):
            holds, state = self._condition(condition, state)
            ends.append(self.visit(body, holds))
        return _merge([*ends, self.visit(children[-1], state) if len(children) % 2 else state])

    def _loop(self, node: Node, state: State) -> State:
        state = inside = _merge([state, self._assigned_in(node.start, node.end)])
        for child in node.children:
            inside = self._condition(child, inside)[0]
        return state

    def _switch(self, node: Node, state: State) -> State:
        for child in node.children:
            if child.kind != "arm" or not child.children:
                state = self.visit(child, state)
                continue
            *tests, body = child.children
            entries = [] if tests else [state]
            for test in tests:
                holds, fails = self._condition(test, state)
                entries.append(holds)
                state = fails if test.kind == "is" and body.kind != "if" else state
            if "falls_through" in node.flags:
                entries.append(self._assigned_in(node.start, child.start))
            self.visit(body, _merge(entries))
        unnarrowed = tuple(Reaching(reaching.assignment) for reaching in state)
        return _merge([unnarrowed, self._assigned_in(node.start, node.end)])

    def _try(self, node: Node, state: State) -> State:
        body, *others = node.children
        ends, interrupted = [self.visit(body, state)], _merge([state, self._assigned_in(body.start, body.end)])
        for child in others:
            if child.kind == "arm":
                ends.append(self.visit(child, interrupted))
                continue
            final = self.visit(child, _merge([state, self._assigned_in(node.start, child.start)]))
            ends = [final] if self._assigned_in(child.start, child.end) else ends
        return _merge(ends)

    def _assigned_in(self, start: int, end: int) -> State:
        first = bisect_left(self._assignments, start, key=lambda node: node.start)
        last = bisect_right(self._assignments, end - 1, key=lambda node: node.start)
        return tuple(map(Reaching, self._assignments[first:last])) if last - first <= MAX_REACHING else ANY_ASSIGNMENT


def _narrow(state: State, test: Node, holds: bool) -> State:
    return tuple(Reaching(node, (*tests, (test, holds))[-MAX_TESTS:]) for node, tests in state or ANY_ASSIGNMENT)


def exits(node: Node) -> bool:
    """Whether the code after a statement never runs."""
    return node.file.derived(_exits, node)


def _exits(file: File, node: Node) -> bool:
    children = node.children if node.kind in ("block", "arm", "if", "try") else ()
    match node.kind:
        case "block" | "arm":
            return bool(children) and exits(children[-1])
        case "if":
            return len(children) % 2 == 1 and all(map(exits, (*children[1::2], children[-1])))
        case "try":
            return bool(children) and all(
                exits(child) for child in children if child is children[0] or child.kind == "arm"
            )
    return node.kind in ("return", "throw", "jump")
