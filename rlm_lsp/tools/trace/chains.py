"""Chains of calls as text: each definition with its calling line and that line's condition, and no bodies."""

from collections.abc import Sequence

from rlm_lsp.analysis.calls import Call
from rlm_lsp.analysis.chains import Chain
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.statements import code_of, condition_over
from rlm_lsp.base.text import shorten
from rlm_lsp.tools.phrasing import join_lines, name_of, span_of

CODE_WIDTHS = (140, 70, 40)
CONDITION_CHARS = 90
SHORT_PATH_CHARS = 20
WIRE_CHARS = 100


def render_chains(program: Program, chains: Sequence[Chain], budget: int, ending: str = "") -> str:
    """The first with its code and `ending`. Of each other, only the steps where it leaves those before it."""
    for width in CODE_WIDTHS:
        lines = [*chain_lines(program, chains[0], width), ending]
        if len(join_lines(*lines)) <= budget:
            break
    shown = {(edge.caller.id, edge.call.callee.id) for edge in chains[0]}
    named = [{edge.call.callee.symbol.name for edge in chains[0]}]
    for chain in chains[1:]:
        steps = [(edge.caller.id, edge.call.callee.id) for edge in chain]
        # A step from one overload to another is no other way.
        new = [at for at, step in enumerate(steps) if step not in shown and step[0] != step[1]]
        detour = chain[new[0] : new[-1] + 1] if new else ()
        # Nor is one that only passes another override or namesake of a step that was shown.
        names = {edge.call.callee.symbol.name for edge in chain}
        # Nor one that only leaps over the functions that pass a message on.
        is_leap = len(detour) == 1 and names <= named[0] and detour[0].call.link not in ("call", "override")
        is_new = detour and names not in named and not is_leap
        named.append(names)
        more = [_detour_line(detour)] if is_new else []
        if len(join_lines(*lines, *more)) <= budget:
            lines += more
            shown.update((edge.caller.id, edge.call.callee.id) for edge in detour)
    return join_lines(*lines)


def chain_lines(program: Program, chain: Chain, width: int = CODE_WIDTHS[0]) -> list[str]:
    lines = [heading(chain[0].caller)]
    for caller, call in chain:
        file = program.file(caller.path) if width == CODE_WIDTHS[0] else None
        code = calling_code(program, caller, call.line, call.column, width)
        condition = condition_over(file, call.line, caller.symbol.name_line) if file else None
        if condition and not code.startswith(condition.text[: width // 2]):
            lines.append(f"  {condition.line}: {shorten(condition.text, CONDITION_CHARS)}")
        lines.append(f"  {call.line}: {code}")
        lines.append(heading(call.callee, caller) + (f" ({mark})" if (mark := mark_of(call, program)) else ""))
    return lines


def _detour_line(detour: Chain) -> str:
    """Each function with the line of its next call."""
    steps, marks = [], ["", *(f" ({mark})" if (mark := mark_of(call)) else "" for _, call in detour)]
    for at, (caller, call) in enumerate(detour):
        is_beside = at and caller.path == detour[at - 1].caller.path
        steps.append(f"{name_of(caller.symbol)}{'' if is_beside else ' ' + caller.path} L{call.line}{marks[at]}")
    return f"Or: {' -> '.join(steps)} -> {name_of(detour[-1].call.callee.symbol)}{marks[-1]}"


def heading(definition: Definition, before: Definition | None = None) -> str:
    """A long path is not repeated."""
    is_repeat = before and before.path == definition.path and len(definition.path) > SHORT_PATH_CHARS
    return f"{name_of(definition.symbol)}{'' if is_repeat else ' ' + definition.path} {span_of(definition.symbol)}"


def mark_of(call: Call, program: Program | None = None) -> str:
    """Empty for a plain call. With a program, it has the line that wires the step, if that is written elsewhere."""
    if call.link in ("call", "override", "name"):
        return {"override": f"via {call.label}", "name": "possible: by name"}.get(call.link, "")
    details, callee, wire = [call.label], call.callee, call.wire
    is_own = wire and wire.path == callee.path and callee.symbol.start_line <= wire.line <= callee.symbol.end_line
    if program and wire and not is_own and (file := program.file(wire.path)):
        code = shorten(code_of(file, wire.line, wire.column)[0], WIRE_CHARS)
        place = f"{'' if wire.path == callee.path else wire.path + ' '}L{wire.line} {code}"
        details = [place] if call.label in code or (call.link == "route" and not call.label) else [call.label, place]
    detail = ", ".join(filter(None, details))
    return "possible " * call.is_doubtful + call.link + (f": {detail}" if detail else "")


def calling_code(program: Program, caller: Definition, line: int, column: int, width: int) -> str:
    return code_at(program, caller.path, line, column, width)


def code_at(program: Program, path: str, line: int, column: int, width: int = CODE_WIDTHS[0]) -> str:
    file = program.file(path)
    return shorten(code_of(file, line, column)[0], width) if file else ""
