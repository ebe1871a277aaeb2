"""Telling that a tool wrote no code, with no settings loaded and no process started."""

from __future__ import annotations

import json
import os
import re
import sys
import time

from rlm_lsp.hooks.worktree import linked_work_tree
from rlm_lsp.workspace.scan.stamps import UNSETTLED, stamp_at

TYPE_CHECKING = False  # Importing typing would take longer than all the rest.
if TYPE_CHECKING:
    from typing import Any

FOLDER = "conversations-1"
"""In the cache folder. Its number is the version of both files that it holds for each conversation."""

_READERS = {"cat", "cd", "echo", "grep", "head", "ls", "nl", "pwd", "rg", "tail", "wc"}
_READERS |= {"git diff", "git grep", "git log", "git show", "git status", "sed -n"}


def as_claude_codes(event: dict[str, Any]) -> dict[str, Any]:
    """Cursor has other names for the conversation and its folder."""
    folder = event.get("cwd") or next(iter(event.get("workspace_roots") or ()), os.getcwd())
    return event | {"cwd": folder, "session_id": event.get("session_id") or event.get("conversation_id") or ""}


def is_start(event: dict[str, Any]) -> bool:
    return str(event.get("hook_event_name")).lower() == "sessionstart"


def stamps_file(cache_dir: str, event: dict[str, Any]) -> str:
    name = "".join(char if char.isalnum() else "_" for char in str(event["session_id"])[-80:])
    return os.path.join(cache_dir, FOLDER, f"of-{name}.json")


def may_have_written(event: dict[str, Any]) -> bool:
    """It is also true while there are no stamps to compare, so that they are taken."""
    file = stamps_file(_likely_cache_dir(), event)
    if is_start(event) or not os.path.exists(file):
        return True
    if _only_reads(event.get("tool_input")):
        return False
    with open(file, "rb") as stream:
        try:
            saved = json.load(stream)
        except ValueError:
            return True
    prefix, now = os.path.join(saved["root"], ""), time.time_ns()
    stamps = [stamp_at(prefix + path, now) for path in saved["paths"]]
    return stamps != saved["stamps"] or UNSETTLED in stamps or saved["workTree"] != linked_work_tree(event["cwd"])


def _only_reads(arguments: object) -> bool:
    """A wrong yes only puts the check off until the next tool."""
    command = arguments.get("command") if isinstance(arguments, dict) else None
    if not isinstance(command, str):
        return False
    bare = re.sub(r"""'[^']*'|"[^"`$]*"|2>&1|2>/dev/null""", "", command)
    if any(mark in bare for mark in (">", "`", "$(", "<<")) or ("sed " in bare and " -i" in bare):
        return False
    steps = (step.split() for step in bare.replace("|", ";").replace("&", ";").replace("\n", ";").split(";"))
    return all(words[0] in _READERS or " ".join(words[:2]) in _READERS for words in steps if words)


def _likely_cache_dir() -> str:
    """If the settings say otherwise, no stamps are found here and the hook takes its slower way."""
    if given := os.environ.get("RLM_CACHE_DIR"):
        return os.path.expanduser(given)
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA", ""), "rlm-lsp", "Cache")
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual), "rlm-lsp")
