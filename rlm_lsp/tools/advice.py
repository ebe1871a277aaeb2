"""What follows a reply's text: its notes, and its advice in the words of whoever reads it.

`Advice("To list its symbols", "rlm/map", {"path": "a.py"})` reads `To list its symbols: rlm_map(path="a.py")` for an
agent, and `To list its symbols: rlm-lsp map a.py` in a terminal. An editor gets it as data alone.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import fields

from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import REQUESTS, Advice, camel_case
from rlm_lsp.tools.phrasing import lines_that_fit


def distinct_notes(notes: Iterable[str]) -> list[str]:
    """Returns each line of the notes once."""
    return list(dict.fromkeys(line.strip() for note in notes for line in note.split("\n") if line.strip()))


def ending(notes: Iterable[str], advice: Iterable[Advice], client: str, room: int) -> str:
    """Returns the notes and then the advice, within `room` characters.

    The longest notes are shortened first, so that each is seen. Advice is whole or left out.
    """
    lines = distinct_notes(notes)
    spare, width = room, room
    for left, size in zip(range(len(lines), 0, -1), sorted(len(line) + 1 for line in lines), strict=True):
        if size * left > spare:
            width = max(spare // left - 1, 40)
            break
        spare -= size
    worded = distinct_notes(advice_text(step, client) for step in advice)
    return "\n".join(lines_that_fit([*(shorten(line, min(width, room - 1)) for line in lines), *worded], room))


def advice_text(advice: Advice, client: str) -> str:
    """`client` is "mcp", "cli" or "editor". The result is "" for a reader who has no way to make the request."""
    call = _tool_call(advice) if client == "mcp" else _command_line(advice) if client == "cli" else ""
    return f"{advice.why}: {call}" if call else ""


def advice_json(advice: Advice) -> dict[str, object]:
    params = {camel_case(name): value for name, value in _given(advice).items()}
    return {"why": advice.why, "method": advice.method, "params": params}


def _given(advice: Advice) -> dict[str, object]:
    return {name: value for name, value in (advice.arguments or {}).items() if value not in ("", None)}


def _tool_call(advice: Advice) -> str:
    tool = REQUESTS[advice.method].tools[0].name
    arguments = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in _given(advice).items())
    return f"{tool}({arguments})" if arguments else tool


def _command_line(advice: Advice) -> str:
    request, given = REQUESTS[advice.method], _given(advice)
    if not request.command:
        return ""
    options: list[str] = []
    positionals: list[str] = []
    for field in fields(request.params):
        if field.name not in given or not (argument := field.metadata.get("cli")):
            continue
        value, (flag, _, placeholder) = given[field.name], argument.usage.partition(" ")
        values = [str(item) for item in (value if isinstance(value, list) else [value])]
        if not flag.startswith("--"):
            positionals += values
        elif placeholder:
            options += [f"{flag}={item}" for item in values]
        elif value != field.default:
            options.append(flag)
    looks_like_option = any(word.startswith("-") for word in positionals)
    words = [*options, "--", *positionals] if looks_like_option else [*positionals, *options]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["rlm-lsp", request.command.name, *words])
