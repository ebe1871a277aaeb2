"""Running a hook within its time limit, printing its answer, and recording how it went."""

import gc
import json
import logging
import os
import pkgutil
import sys
import threading
import time
from pathlib import Path
from typing import Any, NoReturn

from rlm_lsp.base.logs import start_logging
from rlm_lsp.base.settings import load_settings
from rlm_lsp.hooks.job import Job, Result
from rlm_lsp.hooks.metrics import Metric, record
from rlm_lsp.hooks.modes import choose_mode
from rlm_lsp.hooks.triage import is_after_read
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.access.root import Root, choose_root, enclosing_work_tree, root_around

TOOL_SECONDS = 10
"""Under the 15 that hooks.json allows."""

log = logging.getLogger(__name__)


def run(hook: str, event: dict[str, Any], started: float) -> NoReturn:
    gc.disable()  # The process is too short-lived to gain by it.
    job = _prepare(hook, event, started)
    mode: str = "check" if hook == "edit" else job.settings.read_mode
    if hook == "prompt":
        mode = choose_mode(job.settings, job.root.path).name
    result = _within_deadline(hook, job)
    if result.context:
        _answer(hook, event, result)
    milliseconds = round((time.monotonic() - started) * 1000)
    facts = (time.time(), str(job.root.path), hook, mode, result.outcome, milliseconds, len(result.context))
    record(job.settings, Metric(*facts, **result.details))
    os._exit(0)  # Leaves behind any work that ran out of time.


def _prepare(hook: str, event: dict[str, Any], started: float) -> Job:
    folder = os.environ.get("CLAUDE_PROJECT_DIR") or enclosing_work_tree(Path(event.get("cwd") or ".").absolute())
    settings = load_settings()
    root = choose_root(None, settings, Path(folder))
    root = Root(root_around(root.path, Path(event.get("cwd") or root.path).resolve()), root.indexable)
    if settings.project_env:
        settings = load_settings(root.path)
    start_logging(settings)
    return Job(event, root, settings, started + (settings.timeout / 1000 if hook == "prompt" else TOOL_SECONDS))


def _within_deadline(hook: str, job: Job) -> Result:
    results = []

    def work() -> None:
        try:
            results.append(pkgutil.resolve_name(f"rlm_lsp.hooks.{hook}:respond")(job))
        except Exception as error:
            log.warning("The %s hook failed: %s", hook, error, exc_info=not isinstance(error, RlmError))
            results.append(Result("failed"))

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(min(job.seconds_left, threading.TIMEOUT_MAX))
    if not results:
        log.warning("The %s hook timed out", hook)
    return results[0] if results else Result("timed out")


def _answer(hook: str, event: dict[str, Any], result: Result) -> None:
    name = "UserPromptSubmit" if hook == "prompt" else "PostToolUse" if is_after_read(event) else "PreToolUse"
    if hook == "edit":
        name = event.get("hook_event_name") or "PostToolUse"
    output: dict[str, Any] = {"hookEventName": name, "additionalContext": result.context}
    if result.updated_input:
        output["updatedInput"] = result.updated_input
    is_cursors = name.startswith("postToolUse")
    print(json.dumps({"additional_context": result.context} if is_cursors else {"hookSpecificOutput": output}))
    sys.stdout.flush()
