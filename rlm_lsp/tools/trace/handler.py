"""rlm/trace."""

from functools import partial

from rlm_lsp.analysis.chains import ROUNDS, Chain, ChainSearch, find_chains
from rlm_lsp.analysis.program import Definition, Program, program_of
from rlm_lsp.protocol import RlmError, TraceParams
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit
from rlm_lsp.tools.trace.chains import heading, render_chains
from rlm_lsp.tools.trace.data import chains_data, flow_data, gap_data, tree_data, with_spelt_ends
from rlm_lsp.tools.trace.ends import End, end_named, start_named
from rlm_lsp.tools.trace.gaps import Gap
from rlm_lsp.tools.trace.tree import call_tree, render_tree
from rlm_lsp.tools.unsearched import some_of

DEFAULT_CHARS = 3000
DEFAULT_DEPTH = 2
LONGEST_CHAIN = 20
LONGEST_WRAPPING = 2
MAX_STARTS = 6
MAX_VIA = 8
CUTS_SHOWN = 2


def handle(call: Call, params: TraceParams) -> Reply:
    via = [name for name in ([params.via] if isinstance(params.via, str) else params.via) if name.strip()]
    if (params.depth or 0) > LONGEST_CHAIN or len(via) > MAX_VIA:
        raise RlmError(f"The limit for depth is {LONGEST_CHAIN}, and for via {MAX_VIA} symbols.")
    if via and not params.to.strip():
        raise RlmError("Give `to` as well, since `via` chooses among the chains that reach it.")
    with program_of(call.workspace) as program:
        start = start_named(call.workspace, program, params.symbol)
        return _chains(call, program, params, start, via) if params.to.strip() else _tree(call, program, params, start)


def _tree(call: Call, program: Program, params: TraceParams, start: End) -> Reply:
    starts, notes = start.definitions[:MAX_STARTS], [program.catalog.progress_note]
    if others := list(dict.fromkeys(found.id for found in start.definitions[MAX_STARTS:])):
        notes.insert(0, f"Also so named, and not traced: {some_of(others)}.")
    depth = params.depth or DEFAULT_DEPTH
    tree = call_tree(program, starts, depth)
    first = join_lines(*dict.fromkeys(start.text_for(found) for found in starts))
    text = join_lines(first, render_tree(program, tree, call.budget(DEFAULT_CHARS, notes) - len(first)))
    return Reply(text, lambda: with_spelt_ends(tree_data(program, tree, depth), start=start), notes=notes)


def _chains(call: Call, program: Program, params: TraceParams, start: End, via: list[str]) -> Reply:
    end, notes = end_named(call.workspace, program, params.to), [program.catalog.progress_note]
    stops = [start_named(call.workspace, program, name).definitions for name in via]
    between = partial(find_chains, program, longest=params.depth or LONGEST_CHAIN, cancelled=call.cancelled)
    # `run` means the function of just that name before any `Task.run`, which may be a later step of its chain.
    exact = [found for found in start.definitions if found.symbol.qualified == params.symbol.strip()]
    search = between(exact or start.definitions, end.definitions, via=stops)
    if not search.chains and exact and exact != start.definitions:
        search = between(start.definitions, end.definitions, via=stops)
    if chains := search.chains if end.lines else _on_to_a_namesake(program, search.chains, end.definitions):
        notes += _choices(chains[0], (params.symbol, start), (params.to, end))
        first, last = start.text_for(chains[0][0].caller), end.text_for(chains[0][-1].call.callee)
        text = join_lines(first, render_chains(program, chains, call.budget(DEFAULT_CHARS, notes) - len(first), last))
        return Reply(text, lambda: with_spelt_ends(chains_data(program, chains), start=start, end=end), notes=notes)
    if own := [found for found in start.definitions if found in end.lines]:
        text = join_lines(start.text_for(own[0]), heading(own[0]), end.text_for(own[0]))
        return Reply(text, lambda: with_spelt_ends(flow_data(program, own[:1], []), start=start, end=end), notes=notes)
    back = between(end.definitions, start.definitions, rounds=ROUNDS[:1])
    return _no_chain(call, program, start, end, search, back, notes)


def _no_chain(
    call: Call, program: Program, start: End, end: End, search: ChainSearch, back: ChainSearch, notes: list[str]
) -> Reply:
    gap = Gap(call.workspace, program, start.definitions[0], end.definitions[0], search)
    more = len(search.cuts) - CUTS_SHOWN
    notes += [*search.cuts[:CUTS_SHOWN], f"The search met {more} more such limits." if more > 0 else ""]
    budget = call.budget(DEFAULT_CHARS, notes)
    lines = [gap.verdict, *gap.lines]
    if back.chains:
        lines = [
            gap.verdict,
            "One runs the other way:",
            *render_chains(program, back.chains[:1], budget // 2).split("\n"),
            *gap.lines,
        ]
    kept = (
        lines
        if len(join_lines(*lines)) <= budget
        else [*lines_that_fit(lines, budget - 40), "More needs a longer reply."]
    )
    data = partial(gap_data, program, start.definitions[0], end.definitions[0], gap, back.chains[:1])
    return Reply(join_lines(*kept), data, notes=notes)


def _choices(chain: Chain, *ends: tuple[str, End]) -> list[str]:
    """Says so where a name has several definitions, of which the chain took one."""
    on_chain = {chain[0].caller.id, *(edge.call.callee.id for edge in chain)}
    counts = ((given.strip(), {found.id for found in end.definitions}) for given, end in ends if not end.lines)
    return [
        f"Of the {len(ids)} definitions of {name}, this is the nearest that connects."
        for name, ids in counts
        if len(ids) > 1 and ids - on_chain
    ]


def _on_to_a_namesake(program: Program, chains: list[Chain], ends: list[Definition]) -> list[Chain]:
    """The end that was reached first may only wrap the one that does the work."""
    if not chains:
        return chains
    reached = chains[0][-1].call.callee
    passed = {reached.id, *(edge.caller.id for edge in chains[0])}
    others = [end for end in ends if end.id not in passed]
    onward = find_chains(program, [reached], others, LONGEST_WRAPPING, rounds=ROUNDS[:1]).chains if others else []
    is_sure = onward and all(edge.call.link == "call" for edge in onward[0])
    return [(*chains[0], *onward[0]), *chains[1:]] if is_sure else chains
