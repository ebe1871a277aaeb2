"""A trace's data as a Mermaid flowchart, in a fence that Markdown on GitHub and GitLab draws.

    flowchart TD
      subgraph file0["shop.py"]
        step0["pay"]
        step1["send_receipt"]
      end
      step0 -.->|"event#58; paid"| step1

Nothing from the code is part of the syntax: ids are numbers, and each label is escaped.
"""

import re
from collections.abc import Iterator
from typing import Any

from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.phrasing import plural

MOST_ARROWS = 100
LABEL_CHARS = 60

_MARKUP = re.compile(
    r"""[^\w ./,()-]
    | (?<![^\W_])_ | _(?![^\W_])  # Emphasis. An underscore within a word is none.
    | ^[\d -]                     # A list.
    | (?<=www)\.                  # A link.
    | (?<=direction)[ ]           # Mermaid finds "direction LR" even within quotes.
    """,
    re.VERBOSE | re.IGNORECASE,
)


def render_mermaid(trace: dict[str, Any]) -> str:
    """`trace` is the result of rlm/trace. If it has no call to draw, its text is raised as an error."""
    arrows = _arrows(trace)
    if not arrows:
        raise RlmError(f"There is no call to draw.\n{trace['text']}")
    drawn = arrows[:MOST_ARROWS]
    ids = dict.fromkeys(call[end] for call in drawn for end in ("caller", "callee"))
    nodes = {step: f"step{number}" for number, step in enumerate(ids)}
    lines = [*_files(nodes, trace["definitions"])]
    for call in drawn:
        label = call.get("label") or ("" if call["certainty"] == "resolved" else call["certainty"])
        arrow = f"-.->|{_quoted(shorten(label, LABEL_CHARS))}|" if label else "-->"
        lines.append(f"{nodes[call['caller']]} {arrow} {nodes[call['callee']]}")
    if notes := " ".join([*trace["notes"], *_left_out(trace, arrows)]):
        lines += [f"notes[{_quoted(notes)}]", "style notes fill:none,stroke:none"]
    heading = f"flowchart {'TD' if trace['paths'] else 'LR'}"
    return "\n".join(["```mermaid", heading, *(f"  {line}" for line in lines), "```"])


def _arrows(trace: dict[str, Any]) -> list[dict[str, Any]]:
    """The first call between each two steps, without the minor ones and what only those reach."""
    reached, arrows = set(trace["starts"]), dict[tuple[str, str], dict[str, Any]]()
    for call in trace["calls"]:
        if call["caller"] in reached and not call.get("isMinor"):
            reached.add(call["callee"])
            arrows.setdefault((call["caller"], call["callee"]), call)
    return list(arrows.values())


def _files(nodes: dict[str, str], definitions: dict[str, Any]) -> Iterator[str]:
    by_path: dict[str, list[str]] = {}
    for step, node in nodes.items():
        by_path.setdefault(definitions[step]["path"], []).append(f"  {node}[{_quoted(definitions[step]['name'])}]")
    for number, (path, steps) in enumerate(by_path.items()):
        yield from (f"subgraph file{number}[{_quoted(path)}]", *steps, "end")


def _left_out(trace: dict[str, Any], arrows: list[dict[str, Any]]) -> Iterator[str]:
    if "depth" in trace:
        yield f"Calls are followed {plural(trace['depth'], 'level')} deep."
    if len(arrows) > MOST_ARROWS:
        yield f"The first {MOST_ARROWS} of {len(arrows):,} arrows are drawn."
    if minor := {call["callee"] for call in trace["calls"]} - {call["callee"] for call in arrows}:
        yield f"It leaves out {plural(len(minor), 'minor function')}, such as logging and accessors."
    if unknown := trace.get("unknownCalls"):
        yield f"The target of {plural(len(unknown), 'call')} is not known."


def _quoted(text: str) -> str:
    return '"' + _MARKUP.sub(lambda found: f"#{ord(found[0])};", text) + '"'
