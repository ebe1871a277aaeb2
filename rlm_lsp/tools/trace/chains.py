"""Chains of calls as text: each definition with its calling line and that line's condition, and no bodies."""

from collections.abc import Sequence

from rlm_lsp.analysis.calls import Call
from rlm_lsp.analysis.graph import Chain, ChainSearch, callers_of
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.statements import code_of, condition_over
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, name_of, plural, span_of

CODE_WIDTHS = (140, 70, 40)
CONDITION_CHARS = 90
SHORT_PATH_CHARS = 20
COLD_CALLS_SHOWN = 4
CALLERS_SHOWN = 5
ENDS_ASKED = Limit(3, "Users were looked up for only {most} of the {count} definitions of the end.")

_MARKS = {
    "override": "via {}",
    "passed": "possible: as a value",
    "table": "possible: in {}",
    "queue": "possible: shares {}",
    "name": "possible: by name",
}


def render_chains(program: Program, chains: Sequence[Chain], budget: int, ending: str = "") -> str:
    """The first with its code and `ending`. Of each other, only the steps where it leaves those before it."""
    for width in CODE_WIDTHS:
        lines = [*chain_lines(program, chains[0], width), ending]
        if len(join_lines(*lines)) <= budget:
            break
    shown = {(edge.caller.id, edge.call.callee.id) for edge in chains[0]}
    for chain in chains[1:]:
        steps = [(edge.caller.id, edge.call.callee.id) for edge in chain]
        # A step from one overload to another is no other way.
        new = [at for at, step in enumerate(steps) if step not in shown and step[0] != step[1]]
        detour = chain[new[0] : new[-1] + 1] if new else ()
        more = [_detour_line(detour)] if detour else []
        if len(join_lines(*lines, *more)) <= budget:
            lines += more
            shown.update((edge.caller.id, edge.call.callee.id) for edge in detour)
    return join_lines(*lines)


def chain_lines(program: Program, chain: Chain, width: int = CODE_WIDTHS[0]) -> list[str]:
    lines = [heading(chain[0].caller)]
    for caller, call in chain:
        file = program.file(caller.path) if width == CODE_WIDTHS[0] else None
        if file and (condition := condition_over(file, call.line, caller.symbol.name_line)):
            lines.append(f"  {condition.line}: {shorten(condition.text, CONDITION_CHARS)}")
        lines.append(f"  {call.line}: {calling_code(program, caller, call.line, call.column, width)}")
        lines.append(heading(call.callee, caller) + (f" ({mark})" if (mark := doubt(call)) else ""))
    return lines


def _detour_line(detour: Chain) -> str:
    """Each function with the line of its next call."""
    steps, marks = [], ["", *(f" ({mark})" if (mark := doubt(call)) else "" for _, call in detour)]
    for at, (caller, call) in enumerate(detour):
        is_beside = at and caller.path == detour[at - 1].caller.path
        steps.append(f"{name_of(caller.symbol)}{'' if is_beside else ' ' + caller.path} L{call.line}{marks[at]}")
    return f"Or: {' -> '.join(steps)} -> {name_of(detour[-1].call.callee.symbol)}{marks[-1]}"


def render_no_chain(
    program: Program,
    starts: list[Definition],
    ends: list[Definition],
    search: ChainSearch,
    back: ChainSearch,
    budget: int,
) -> str:
    start, end = starts[0].symbol.qualified, ends[0].symbol.qualified
    reach = plural(search.reached, "function")
    verdict = (
        f"among the {reach} that it reaches"
        if search.is_complete
        else f"in the nearest {reach}, where the search stops"
    )
    lines = [f"No call chain from {start} to {end} {verdict}."]
    if back.chains:
        return join_lines(*lines, "One runs the other way:", render_chains(program, back.chains[:1], budget - 200))
    callers = list(
        {it.id: (it, use) for target in ENDS_ASKED.take(ends) for it, use in callers_of(program, target)}.values()
    )
    names = {it.symbol.name for it in (*ends, *(caller for caller, _ in callers))}
    cold = sorted(search.cold, key=lambda it: it[1].name not in names)[:COLD_CALLS_SHOWN]
    others = f" and {len(search.cold) - len(cold):,} more" if len(search.cold) > len(cold) else ""
    reverse = (
        "None runs the other way." if back.is_complete else "None was found the other way before that search stopped."
    )
    lines.append(f"{reverse} The trail goes cold at these calls{others}:" if cold else reverse)
    for caller, call in cold:
        lines += [heading(caller), f"  {call.line}: {calling_code(program, caller, call.line, call.column, 100)}"]
    places = [
        f"{name_of(it.symbol)} {it.path} L{use.line}" + ("" if use.certainty == "resolved" else f" ({use.certainty})")
        for it, use in callers[:CALLERS_SHOWN]
    ]
    more = f"; {len(callers) - CALLERS_SHOWN:,} more" if len(callers) > CALLERS_SHOWN else ""
    lines.append(f"{end} is used by: {'; '.join(places)}{more}" if callers else f"No source uses {end}.")
    kept = (
        lines
        if len(join_lines(*lines)) <= budget
        else [*lines_that_fit(lines, budget - 40), "More needs a longer reply."]
    )
    return join_lines(*kept)


def heading(definition: Definition, before: Definition | None = None) -> str:
    """A long path is not repeated."""
    is_repeat = before and before.path == definition.path and len(definition.path) > SHORT_PATH_CHARS
    return f"{name_of(definition.symbol)}{'' if is_repeat else ' ' + definition.path} {span_of(definition.symbol)}"


def doubt(call: Call) -> str:
    """Empty for a call that is sure."""
    return _MARKS.get(call.how, "").format(call.via)


def calling_code(program: Program, caller: Definition, line: int, column: int, width: int) -> str:
    file = program.file(caller.path)
    return shorten(code_of(file, line, column)[0], width) if file else ""
