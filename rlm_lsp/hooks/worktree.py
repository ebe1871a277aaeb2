"""The hook before each call of our tools. It passes on the agent's folder, which Claude Code tells only to hooks."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False  # Importing typing would take longer than all the rest.
if TYPE_CHECKING:
    from typing import Any


def pass_on_folder(event: dict[str, Any]) -> None:
    """Silent while the agent is in the server's own work tree, because auto mode may refuse a rewritten call.

    It makes no permission decision.
    """
    served = os.environ.get("RLM_PROJECT_ROOT") or os.environ.get("CLAUDE_PROJECT_DIR")
    if linked_work_tree(event["cwd"]) != (linked_work_tree(served) if served else ""):
        arguments = event["tool_input"] | {"cwd": event["cwd"]}
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": arguments}}))


def linked_work_tree(folder: str) -> str:
    """The top of the one around a folder, or "" in a main checkout."""
    folder = os.path.realpath(folder)
    while not _is_linked(folder):
        if folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)
    return folder


def _is_linked(folder: str) -> bool:
    """A submodule has a .git file too, but its git folder shares nothing with another."""
    marker = os.path.join(folder, ".git")
    if not os.path.isfile(marker):
        return False
    with open(marker, "rb") as file:
        git_folder = os.fsdecode(file.readline().removeprefix(b"gitdir:").strip())
    return os.path.exists(os.path.join(folder, git_folder, "commondir"))
