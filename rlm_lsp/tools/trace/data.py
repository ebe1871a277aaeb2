"""A trace as data, for editors, pictures and programs."""

from collections.abc import Iterable, Sequence
from typing import Any

from rlm_lsp.analysis.chains import Chain, Edge
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.trace.chains import CODE_WIDTHS, calling_code, code_at, mark_of
from rlm_lsp.tools.trace.ends import End
from rlm_lsp.tools.trace.gaps import Gap
from rlm_lsp.tools.trace.tree import Node, telling_edges


def chains_data(program: Program, chains: Sequence[Chain]) -> dict[str, Any]:
    paths = [[chain[0].caller.id, *(edge.call.callee.id for edge in chain)] for chain in chains]
    edges = [edge for chain in chains for edge in chain]
    return flow_data(program, [chain[0].caller for chain in chains], edges) | {"paths": paths}


def tree_data(program: Program, tree: list[Node], depth: int) -> dict[str, Any]:
    edges = [Edge(node.definition, step) for node in tree for step in node.calls.known]
    data = flow_data(program, [node.definition for node in tree if not node.level], edges)
    telling = telling_edges(program, tree)
    for row in data["calls"]:
        if (row["caller"], row["callee"]) not in telling:
            row["isMinor"] = True
    unknown = [
        {"caller": caller.id, "path": caller.path, "line": cold.line}
        | {"code": calling_code(program, caller, cold.line, cold.column, CODE_WIDTHS[0])}
        for caller, _, calls in tree
        for cold in calls.cold
        if cold.is_value
    ]
    return data | {"depth": depth, "opened": [node.definition.id for node in tree], "unknownCalls": unknown}


def gap_data(program: Program, start: Definition, end: Definition, gap: Gap, back: Sequence[Chain]) -> dict[str, Any]:
    return flow_data(program, [start], []) | {
        "definitions": {found.id: symbol_json(*found) for found in (start, end)},
        "verdict": gap.verdict,
        "gap": gap.rows,
        "reverse": chains_data(program, back) if back else None,
    }


def with_spelt_ends(data: dict[str, Any], **ends: End) -> dict[str, Any]:
    """Adds the lines that tie a route or a library's function to the definitions that stand for it."""
    spelt = [
        {"side": side, "definition": definition.id, "path": line.path, "line": line.line, "code": line.code}
        for side, end in ends.items()
        for definition, line in end.lines.items()
        if definition.id in data["definitions"]
    ]
    return data | {"spelt": spelt}


def flow_data(program: Program, starts: Sequence[Definition], edges: Iterable[Edge]) -> dict[str, Any]:
    rows, definitions = {}, {start.id: symbol_json(*start) for start in starts}
    for caller, call in edges:
        row = {"caller": caller.id, "callee": call.callee.id, "path": caller.path, "line": call.line}
        row |= {"code": calling_code(program, caller, call.line, call.column, CODE_WIDTHS[0])}
        wire = call.wire and {"path": call.wire.path, "line": call.wire.line, "code": code_at(program, *call.wire)}
        link = call.link if call.link != "call" else ""
        extras = {"link": link, "label": mark_of(call), "mark": mark_of(call, program), "wire": wire}
        row |= {"certainty": call.certainty} | {key: value for key, value in extras.items() if value}
        rows[caller.id, call.callee.id, call.line] = row
        definitions |= {found.id: symbol_json(*found) for found in (caller, call.callee)}
    ids = list(dict.fromkeys(start.id for start in starts))
    return {"starts": ids, "calls": list(rows.values()), "paths": [], "definitions": definitions}
