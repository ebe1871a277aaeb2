"""The commands that print a request's reply."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from rlm_lsp.base.text import decode
from rlm_lsp.cli.opening import open_workspace, todays_conversation
from rlm_lsp.cli.readings import Reading, from_current_folder, readings_of
from rlm_lsp.protocol import REQUESTS, Params, RlmError, camel_case
from rlm_lsp.tools.call import Call
from rlm_lsp.tools.dispatch.answer import answer
from rlm_lsp.tools.dispatch.arguments import parse_params, place_named
from rlm_lsp.tools.dispatch.wire import to_json
from rlm_lsp.tools.dispatch.wording import error_text
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.tools.trace.mermaid import render_mermaid


def ask(arguments: Namespace) -> int:
    """Of several requests, one that fails does not cost the others."""
    if getattr(arguments, "query", "") == "-":
        arguments.query = decode(sys.stdin.buffer.read())
    as_diagram = getattr(arguments, "mermaid", False)
    request, failures = REQUESTS[arguments.method], 0

    def params_of(reading: Reading) -> Params:
        given = vars(arguments) | reading | {"root": None, "text_only": not (arguments.json or as_diagram)}
        return parse_params(request, {camel_case(name): value for name, value in given.items()})

    with open_workspace(arguments, place_named(params_of(readings_of(arguments, Path.cwd())[0]))) as workspace:
        for reading in readings_of(arguments, workspace.root):
            if path := reading.get("path", getattr(arguments, "path", "")):
                reading["path"] = from_current_folder(workspace.root, path)
            try:
                result = answer(Call(workspace, todays_conversation()), request.method, params_of(reading))
            except RlmError as error:
                print(f"rlm-lsp: {error_text(error, 'cli')}", file=sys.stderr)
                failures += 1
            else:
                show({"text": render_mermaid(result)} if as_diagram else result, arguments.json)
    return int(failures > 0)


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
