"""The research blocks that the conversation still holds."""

import json
import os
from collections.abc import Iterator
from typing import Any

from rlm_lsp.hooks.block import TAG

TAIL_BYTES = 4_000_000
_COMPACTED = "compact_boundary"


def recent_blocks(transcript: str, count: int) -> list[str]:
    """Newest first. Those before a compaction are no longer in the model's context."""
    blocks: list[str] = []
    for entry in _telling_entries(transcript) if count and os.path.isfile(transcript) else ():
        if entry.get("subtype") == _COMPACTED or len(blocks) >= count:
            break
        attachment = entry.get("attachment") or {}
        if attachment.get("type") == "hook_additional_context" and not entry.get("isSidechain"):
            blocks += [text for text in attachment.get("content", []) if str(text).startswith(f"<{TAG}>")]
    return blocks


def _telling_entries(transcript: str) -> Iterator[dict[str, Any]]:
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - TAIL_BYTES))
        lines = stream.read().split(b"\n")
    for line in reversed(lines):
        if TAG.encode() in line or _COMPACTED.encode() in line:
            try:
                entry = json.loads(line)
            except ValueError:
                continue  # The first line may be cut, and the last half written.
            if isinstance(entry, dict):
                yield entry
