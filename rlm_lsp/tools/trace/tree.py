"""What a function calls, and what those call: each function once, cut down to its calling lines."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.calls import BUILT_IN_METHODS, Call, Calls, ColdCall, steps_from
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.statements import code_of
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import TYPE_KINDS
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, name_of, plural, span_of
from rlm_lsp.tools.trace.chains import heading, mark_of

FUNCTIONS = Limit(60, "Only the nearest {most} functions were opened. Trace a deeper one by its name.")
CALLEES_PER_LINE = 4
HUB_CALLERS = 3
HUBS_NAMED = 5
FEW_CALLS = 12
ACCESSOR_LINES = 3

_ACCESSOR = re.compile(rb"(?:\breturn\s|[\w.]\s=\s)\s*[\w.&*]+;?\s*\}?\s*\Z")
_HUB = re.compile(
    r"(?i)(?:^|\.)(?:\w*log(?:ger|ging)?\.\w+|_?(?:log|debug|warn|warning|info|trace)(?:f|ln|_?print\w*|_\w+)?"
    r"|[nup]?gettext\w*|_|\w*(?:error|exception|warning)(?:\.(?:__init__|constructor|\w+(?:error|exception)))?)$"
)


class Node(NamedTuple):
    definition: Definition
    level: int
    calls: Calls


class _Detail(NamedTuple):
    width: int
    has_places: bool


_DETAILS = (_Detail(110, True), _Detail(70, True), _Detail(70, False))


def call_tree(program: Program, starts: list[Definition], depth: int) -> list[Node]:
    """By level, and within one in the order of the calls. Hubs and guesses are not entered, nor properties and
    constructors where there is anything else.
    """
    nodes = [Node(start, 0, steps_from(program, start, is_start=True)) for start in starts]
    seen = set(starts)
    for level in range(1, depth):
        calls = [call for node in nodes if node.level == level - 1 for call in node.calls.known]
        calls = [it for it in calls if it.link != "name" and not is_hub(it) and it.callee.symbol.kind not in TYPE_KINDS]
        doing = [it for it in calls if not it.is_read or it.link in ("callback", "table")]
        doing = [it for it in doing if it.callee.symbol.kind != "constructor"] or calls
        entered = list(dict.fromkeys(it.callee for it in doing if it.callee not in seen))
        entered = entered if FUNCTIONS.allows(len(nodes) + len(entered)) else entered[: FUNCTIONS.most - len(nodes)]
        program.files(dict.fromkeys(it.path for it in entered))
        nodes += [Node(it, level, steps_from(program, it)) for it in entered]
        seen.update(entered)
    return nodes


def render_tree(program: Program, nodes: list[Node], budget: int) -> str:
    hubs = _hubs(program, nodes)
    shown = [it for it in nodes if not it.level or _telling(it, hubs) or any(cold.is_value for cold in it.calls.cold)]
    names = list(dict.fromkeys(hubs.values()))
    more = f" and {len(names) - HUBS_NAMED} more" if len(names) > HUBS_NAMED else ""
    aside = (
        f"Left out, as logging, errors, accessors or common helpers: {', '.join(names[:HUBS_NAMED])}{more}"
        if names
        else ""
    )
    # The deepest and then the shortest are closed first.
    by_worth = sorted(shown, key=lambda it: (it.level, it.definition.symbol.name_line - it.definition.symbol.end_line))
    for count in range(len(shown), 0, -1):
        opened = {it.definition for it in by_worth[:count]}
        left = (
            f"{plural(len(shown) - count, 'more function')} not opened: trace one by its name." if shown[count:] else ""
        )
        for detail in _DETAILS if count == len(shown) or count == 1 else _DETAILS[1:2]:
            lines = list(_lines(program, [it for it in shown if it.definition in opened], hubs, detail))
            if len(text := join_lines(*lines, aside, left)) <= budget:
                return text
    kept = lines_that_fit(lines, budget - 80)
    return join_lines(*kept, f"{len(lines) - len(kept):,} more calling lines: drill it, or give `to`.")


def telling_edges(program: Program, nodes: list[Node]) -> set[tuple[str, str]]:
    """The ids of the caller and the callee of each call that the text would show."""
    hubs = _hubs(program, nodes)
    return {(node.definition.id, call.callee.id) for node in nodes for call in _telling(node, hubs)}


def is_hub(call: Call) -> bool:
    return _HUB.search(call.callee.symbol.qualified) is not None


def _hubs(program: Program, nodes: list[Node]) -> dict[str, str]:
    """By id, their names. Being called throughout makes no hub of what the start itself calls."""
    calls = [call for node in nodes for call in node.calls.known]
    counts = Counter(it for node in nodes for it in {call.callee.id for call in node.calls.known})
    direct = {call.callee.id for node in nodes if not node.level for call in node.calls.known}
    overridden = {it.label for it in calls if it.link == "override"}
    hubs = {}
    for call in calls:
        callee = call.callee
        is_minor = len(calls) > FEW_CALLS and call.link == "call" and callee.symbol.qualified not in overridden
        is_common = counts[callee.id] > HUB_CALLERS and callee.id not in direct
        if is_hub(call) or is_common or (is_minor and _is_accessor(program, callee)):
            hubs[callee.id] = callee.symbol.owner if callee.symbol.kind == "constructor" else callee.symbol.name
    return hubs


def _is_accessor(program: Program, definition: Definition) -> bool:
    """A method that only gives or sets a field."""
    symbol, file = definition.symbol, program.file(definition.path)
    if not file or symbol.kind != "method" or symbol.end_line - symbol.name_line > ACCESSOR_LINES:
        return False
    return _ACCESSOR.search(file.code, file.name_span(symbol)[1], file.whole_span(symbol)[1]) is not None


def _short_name(definition: Definition) -> str:
    return definition.symbol.owner if definition.symbol.kind == "constructor" else name_of(definition.symbol)


def _telling(node: Node, hubs: dict[str, str]) -> list[Call]:
    """Without hubs, reads of properties below the start, and guesses at what is more likely a list's or a string's."""
    return [
        call
        for call in node.calls.known
        if call.callee.id not in hubs
        and not (node.level and call.is_read and call.link in ("call", "override"))
        and not (call.link == "name" and call.callee.symbol.name in BUILT_IN_METHODS)
    ]


def _lines(program: Program, nodes: list[Node], hubs: dict[str, str], detail: _Detail) -> Iterator[str]:
    placed = {node.definition.id for node in nodes}
    for node in nodes:
        definition, file = node.definition, program.file(node.definition.path)
        is_beside = node.level and definition.path == nodes[0].definition.path
        yield f"{name_of(definition.symbol)} {span_of(definition.symbol)}" if is_beside else heading(definition)
        cold = [it for it in node.calls.cold if it.is_value]
        pending: list[Call | ColdCall] = sorted([*_telling(node, hubs), *cold], key=lambda it: (it.line, it.column))
        if not (file and pending):
            yield "  calls nothing else in this workspace"
        said = set[str]()
        while file and pending:
            line, (code, last) = pending[0].line, code_of(file, pending[0].line, pending[0].column)
            here, pending = [it for it in pending if it.line <= last], [it for it in pending if it.line > last]
            calls = list({it.callee.id: it for it in here if isinstance(it, Call)}.values())
            if calls and said.issuperset(it.callee.id for it in calls) and (node.level or code in said):
                continue
            said.add(code)
            said.update(it.callee.id for it in calls)
            code = shorten(code, detail.width)
            notes = _notes(definition, calls, code, placed if detail.has_places else None)
            notes += [f"{it.name}: not known" for it in here if isinstance(it, ColdCall)][:1]
            yield f"  {line}: {code}" + (f" -> {'; '.join(notes)}" if notes else "")


def _notes(caller: Definition, calls: list[Call], code: str, placed: set[str] | None) -> list[str]:
    """What the line itself does not tell, with the doubtful callees together under their mark."""
    by_mark: dict[str, list[str]] = {}
    for call in calls:
        callee, name = call.callee, _short_name(call.callee)
        is_near = callee.path == caller.path
        is_own = is_near and callee.symbol.owner in (caller.symbol.owner, caller.symbol.name)
        is_evident = name in code or (is_own and callee.symbol.name in code)
        needs_place = placed is not None and callee.id not in placed and not is_near and not call.is_read
        if placed is not None and needs_place:
            placed.add(callee.id)
            by_mark.setdefault(mark_of(call), []).append(f"{name} {callee.path} L{callee.symbol.name_line}")
        elif mark_of(call) or not (is_evident or call.is_read):
            by_mark.setdefault(mark_of(call), []).append(callee.symbol.name if is_evident else name)
    return [_some(names) + (f" ({mark})" if mark else "") for mark, names in by_mark.items()]


def _some(names: list[str]) -> str:
    more = len(names) - CALLEES_PER_LINE
    return ", ".join(names[:CALLEES_PER_LINE]) + (f" and {more} more" if more > 0 else "")
