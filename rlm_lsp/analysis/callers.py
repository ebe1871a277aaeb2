"""The callers of a definition, and theirs."""

from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.uses import Use, find_uses
from rlm_lsp.analysis.wired import wired_uses
from rlm_lsp.base.limits import Limit
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source

CALLERS_PER_NODE = 12
CALLER_NODES = Limit(60, "The callers of the first {most} callers were looked up, and the rest not followed.")
GUESSES_FOLLOWED = 3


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
    # A handler's own annotation wires it, and is no caller.
    wired = [use for use in wired_uses(program, [callee], is_source) if (use.path, use.enclosing) != callee]
    return _callers_in([*uses, *wired])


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


def _callers_in(uses: list[Use]) -> list[tuple[Definition, Use]]:
    """Guesses count only where they are few."""
    calls = [it for it in uses if it.enclosing and it.role != "import" and not it.enclosing.is_test]
    guesses = [it for it in calls if it.certainty == "possible" and not it.link]
    kept = [it for it in calls if it.certainty in ("resolved", "indirect") or it.link]
    found: dict[str, tuple[Definition, Use]] = {}
    for use in kept + (guesses if len(guesses) <= GUESSES_FOLLOWED else []):
        if use.enclosing:
            found.setdefault(f"{use.path}::{use.enclosing.qualified}", (Definition(use.path, use.enclosing), use))
    return list(found.values())
