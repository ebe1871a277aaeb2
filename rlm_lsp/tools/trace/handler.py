"""rlm/trace."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rlm_lsp.analysis.cursor import has_overloads
from rlm_lsp.analysis.graph import Chain, Edge, find_chains
from rlm_lsp.analysis.program import Definition, Program, program_of
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError, TraceParams
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.definitions import definitions_named, near_definitions
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.tools.selectors import MAX_SELECTOR_CHARS, unquoted
from rlm_lsp.tools.trace.chains import heading, render_chains, render_no_chain
from rlm_lsp.tools.trace.spelt_ends import SpeltEnd, callers_of_outside, handlers_of
from rlm_lsp.tools.trace.tree import call_tree, render_tree
from rlm_lsp.tools.unsearched import some_of

DEFAULT_CHARS = 3000
DEFAULT_DEPTH = 2
LONGEST_CHAIN = 16
LONGEST_WRAPPING = 2
MAX_STARTS = 6


def handle(call: Call, params: TraceParams) -> Reply:
    if (params.depth or 0) > LONGEST_CHAIN:
        raise RlmError(f"The limit for depth is {LONGEST_CHAIN}.")
    with program_of(call.workspace) as program:
        starts, above = _functions(call, program, params.symbol, partial(handlers_of, call.workspace))
        notes = [program.catalog.progress_note]
        if params.to.strip():
            ends, below = _functions(call, program, params.to, callers_of_outside)
            between = partial(find_chains, program, longest=params.depth or LONGEST_CHAIN, cancelled=call.cancelled)
            # `run` means the function of just that name before any `Task.run`, which may be a later step of its chain.
            exact = [it for it in starts if it.symbol.qualified == params.symbol.strip()] or starts
            search = between(exact, ends)
            if not search.chains and exact != starts:
                search = between(starts, ends)
            paths = search.chains if below else _on_to_a_namesake(program, search.chains, ends)
            edges = [edge for chain in paths for edge in chain]
            budget = partial(call.budget, DEFAULT_CHARS, notes)
            if paths:
                first, last = above.get(paths[0][0].caller, ""), below.get(paths[0][-1].call.callee, "")
                text = join_lines(first, render_chains(program, paths, budget() - len(first), last))
            elif own := [it for it in starts if it in below]:
                text = join_lines(above.get(own[0], ""), heading(own[0]), below[own[0]])
            else:
                text = render_no_chain(program, starts, ends, search, between(ends, starts), budget())
        else:
            if others := list(dict.fromkeys(it.id for it in starts[MAX_STARTS:])):
                notes.insert(0, f"Also so named, and not traced: {some_of(others)}.")
            tree, paths = call_tree(program, starts[:MAX_STARTS], params.depth or DEFAULT_DEPTH), []
            edges = [Edge(node.definition, call) for node in tree for call in node.calls.known]
            first = join_lines(*dict.fromkeys(above.get(it, "") for it in starts[:MAX_STARTS]))
            text = join_lines(first, render_tree(program, tree, call.budget(DEFAULT_CHARS, notes) - len(first)))
    ids = [[chain[0].caller.id, *(edge.call.callee.id for edge in chain)] for chain in paths]
    return Reply(text, lambda: {"calls": _calls_json(edges), "paths": ids}, notes=notes)


def _on_to_a_namesake(program: Program, chains: list[Chain], ends: list[Definition]) -> list[Chain]:
    """The end that was reached first may only wrap the one that does the work."""
    if not chains:
        return chains
    reached = chains[0][-1].call.callee
    passed = {reached.id, *(edge.caller.id for edge in chains[0])}
    others = [it for it in ends if it.id not in passed]
    onward = find_chains(program, [reached], others, LONGEST_WRAPPING).chains if others else []
    is_sure = onward and all(edge.call.how == "call" for edge in onward[0])
    return [(*chains[0], *onward[0]), *chains[1:]] if is_sure else chains


def _functions(
    call: Call, program: Program, given: str, spelt: Callable[[Program, str], list[SpeltEnd]]
) -> tuple[list[Definition], dict[Definition, str]]:
    """Those that it names, or else those that only spell it, each with its line."""
    found = definitions_named(call.workspace, program, given) if given.strip() else []
    if found := [it for it in found if it.path in program.catalog.files]:
        return _one_for_each_body(program, found), {}
    near = near_definitions(program, given)
    if ends := spelt(program, given) if unquoted(given) and len(given) <= MAX_SELECTOR_CHARS and not near else []:
        return list(dict.fromkeys(it.function for it in ends)), dict(reversed(ends))
    advice = [] if near else [Advice("To find it", "rlm/search")]
    raise RlmError(f"No function or class {shorten(given, 80)!r} is defined in this workspace.{near}", *advice)


def _one_for_each_body(program: Program, found: list[Definition]) -> list[Definition]:
    """Tests count only where no source has the name, and values where nothing else has."""
    found = [it for it in found if is_source(it.path)] or found
    found = [it for it in found if it.symbol.kind in CALLABLE_KINDS | TYPE_KINDS] or found
    with_overloads = {it for it in found if has_overloads(program, it)}
    return list({it if it in with_overloads else it.id: it for it in found}.values())


def _calls_json(edges: Iterable[Edge]) -> list[dict[str, Any]]:
    rows = {
        (caller.id, call.callee.id, call.line): {
            "caller": caller.id,
            "callee": call.callee.id,
            "path": caller.path,
            "line": call.line,
            "certainty": call.certainty,
        }
        for caller, call in edges
    }
    return list(rows.values())
