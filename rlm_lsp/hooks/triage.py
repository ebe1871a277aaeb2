"""Telling which events need no work, without loading the settings or any other module."""

from __future__ import annotations

import os
import sys

from rlm_lsp.hooks.prompt_filter import is_worth_research

TYPE_CHECKING = False  # Importing typing would take longer than all the rest.
if TYPE_CHECKING:
    from typing import Any

CHILD_MARK = "RLM_RESEARCH_CHILD"
"""Set for the `claude` that agentic research starts, so that it can never start another."""

SHORTENED_LINES = 53
"""An unusual limit, by which the hook after a Read knows that the hook before it shortened it."""

DEFAULTS = {"RLM_MIN_LENGTH": 20, "RLM_SIZE_THRESHOLD": 25_600, "RLM_TOKEN_THRESHOLD": 10_000}
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".ico", ".tif", ".tiff", ".avif", ".heic")


def needs_attention(hook: str, event: dict[str, Any]) -> bool:
    if os.environ.get(CHILD_MARK):
        return False
    if hook == "prompt":
        prompt = event["prompt"].strip()
        return is_worth_research(prompt) and len(prompt) >= _setting("RLM_MIN_LENGTH")
    if hook == "edit":
        from rlm_lsp.hooks.edit_triage import may_have_written

        return may_have_written(event)
    if event.get("tool_name", "Read") != "Read":
        return False
    request = event["tool_input"]
    limit = SHORTENED_LINES if is_after_read(event) else None
    if request.get("limit") != limit or request.get("offset") is not None or request.get("pages"):
        return False
    file = file_of(event)
    return not file.lower().endswith(_IMAGES) and os.path.isfile(file) and _is_large(os.path.getsize(file))


def is_after_read(event: dict[str, Any]) -> bool:
    return event.get("hook_event_name") == "PostToolUse"


def file_of(event: dict[str, Any]) -> str:
    return os.path.abspath(os.path.join(event.get("cwd") or "", os.path.expanduser(event["tool_input"]["file_path"])))


def _is_large(size: int) -> bool:
    return size > _setting("RLM_SIZE_THRESHOLD") or size / 4 > _setting("RLM_TOKEN_THRESHOLD")


def _setting(variable: str) -> int:
    if os.environ.get(variable, "").isdecimal():
        return int(os.environ[variable])
    if not _may_be_in_env_file(variable):
        return DEFAULTS[variable]
    from rlm_lsp.base.settings import load_settings

    return int(getattr(load_settings(), variable.removeprefix("RLM_").lower()))


def _may_be_in_env_file(variable: str) -> bool:
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.config"
    for folder in filter(None, (usual, os.environ.get("XDG_CONFIG_HOME"), os.environ.get("LOCALAPPDATA"))):
        file = os.path.join(os.path.expanduser(folder), "rlm-lsp", ".env")
        if os.path.isfile(file):
            with open(file, "rb") as stream:
                if variable.encode() in stream.read().replace(b"\0", b""):  # NULs pad ASCII in UTF-16.
                    return True
    return False
