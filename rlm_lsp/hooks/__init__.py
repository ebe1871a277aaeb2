"""The `rlm-hook` command. It runs at every prompt, Read and tool call, so it starts with no library but json."""

import json
import sys
import time

from rlm_lsp.hooks.triage import needs_attention

USAGE = "Usage: rlm-hook prompt|read|edit|worktree\nAn agent runs this, with JSON on stdin. rlm-lsp install sets it up."


def main() -> int:
    """Always 0: Claude Code takes an exit code of 2 as an order to block the prompt or the Read."""
    started = time.monotonic()
    hook = sys.argv[1] if len(sys.argv) > 1 else ""
    if hook not in ("prompt", "read", "edit", "worktree"):
        print(USAGE, file=sys.stderr)
        return 0
    try:
        event = json.loads(sys.stdin.buffer.read())
        if hook == "worktree":
            from rlm_lsp.hooks.worktree import pass_on_folder

            pass_on_folder(event)
            return 0
        if hook == "edit":
            from rlm_lsp.hooks.edit_triage import as_claude_codes

            event = as_claude_codes(event)
        if needs_attention(hook, event):
            from rlm_lsp.hooks.runner import run

            run(hook, event, started)
    except Exception:
        _log_failure(hook)
    return 0


def _log_failure(hook: str) -> None:
    import contextlib
    import logging

    error = sys.exception()
    with contextlib.suppress(Exception):
        from rlm_lsp.base.logs import start_logging
        from rlm_lsp.base.settings import load_settings

        start_logging(load_settings())
        logging.getLogger(__name__).warning("The %s hook failed: %s: %s", hook, type(error).__name__, error)
