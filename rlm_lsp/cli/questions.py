"""The commands that print a request's reply."""

import dataclasses
import json
import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from rlm_lsp.base.text import decode
from rlm_lsp.cli.opening import open_workspace, todays_conversation
from rlm_lsp.protocol import REQUESTS, Params, camel_case
from rlm_lsp.tools.call import Call
from rlm_lsp.tools.dispatch.answer import answer
from rlm_lsp.tools.dispatch.arguments import parse_params, place_named
from rlm_lsp.tools.dispatch.wire import to_json
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.tools.trace.mermaid import render_mermaid


def ask(arguments: Namespace) -> None:
    given = {camel_case(name): value for name, value in vars(arguments).items() if name != "root"}
    if given.get("query") == "-":
        given["query"] = decode(sys.stdin.buffer.read())
    request = REQUESTS[arguments.method]
    as_diagram = given.pop("mermaid", False)
    params = parse_params(request, given | {"textOnly": not (arguments.json or as_diagram)})
    with open_workspace(arguments, place_named(params)) as workspace:
        if given.get("path"):
            path: dict[str, Any] = {"path": from_current_folder(workspace.root, given["path"])}
            params = dataclasses.replace(params, **path)
        result = answer(Call(workspace, todays_conversation()), request.method, params)
        show({"text": render_mermaid(result)} if as_diagram else result, arguments.json)


def status(arguments: Namespace) -> None:
    from rlm_lsp.install.health import check_integration, check_other_agents

    with open_workspace(arguments) as workspace:
        result = answer(Call(workspace, todays_conversation()), "rlm/status", Params())
        claude_code = check_integration(workspace.root, workspace.settings)
        others = check_other_agents(workspace.root)
    text = join_lines(
        result["text"],
        "To finish the index now, run rlm-lsp index." if result["pendingFiles"] else "",
        claude_code.summary,
        *(f"Problem: {it}" for it in claude_code.problems),
        *(line for agent in others for line in agent.lines),
    )
    show(result | {"text": text, "claudeCode": to_json(claude_code), "otherAgents": to_json(others)}, arguments.json)


def show(result: dict[str, Any], as_json: bool) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False) if as_json else result["text"])


def from_current_folder(root: Path, path: str) -> str:
    """Paths count from the root, but in a subfolder the shell completes them from there."""
    is_local = path != "/" and Path.cwd().resolve().is_relative_to(root) and os.path.lexists(path)
    return os.path.abspath(path) if is_local and (path.startswith(".") or not os.path.lexists(root / path)) else path
