"""Agentic research by a `claude` child that can only read the project, and runs no hook, plugin or MCP server."""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rlm_lsp.base.settings import Settings
from rlm_lsp.hooks.briefing import SYSTEM, Briefing
from rlm_lsp.hooks.modes import find_claude
from rlm_lsp.hooks.triage import CHILD_MARK
from rlm_lsp.llm.calls import ModelError, one_line
from rlm_lsp.llm.client import client_of
from rlm_lsp.llm.spending import Ledger
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.secret_values.masking import dialect_of, mask_literals
from rlm_lsp.workspace.access.secrets import secret_globs
from rlm_lsp.workspace.contents import TOO_LARGE, Trait, text_of
from rlm_lsp.workspace.workspace import Workspace

MAX_DOLLARS = 0.25
_MOST_PATHS_DENIED = 100
"""Past this, configuration is denied by extension, because the child puts its rules on ripgrep's command line."""
_CHECKING_SHARE = 0.4
"""Of the time allowed, for finding the source files that hold a secret."""
_BRIEFING = TypeAdapter(Briefing)


def explore(workspace: Workspace, request: str, *, purpose: str, seconds: float) -> Briefing:
    """Raises ModelError."""
    settings, ledger = workspace.settings, client_of(workspace).ledger
    turns = min(settings.max_turns, ledger.calls_left())
    deadline = time.monotonic() + seconds
    denied = denied_globs(workspace, seconds * _CHECKING_SHARE)
    ledger.count_call(purpose, settings.model)
    try:
        with _settings_file(denied) as settings_file:
            done = subprocess.run(
                [find_claude(workspace.root) or "", *_options(settings, turns, settings_file)],
                input=mask_literals(request).encode(errors="replace"),
                cwd=workspace.root,
                env=os.environ | {CHILD_MARK: "1", "CLAUDE_CODE_EFFORT_LEVEL": "low"},
                capture_output=True,
                timeout=deadline - time.monotonic(),
            )
    except subprocess.TimeoutExpired as error:
        _record_spending(ledger, purpose, settings.model, _events(error.stdout or b""))
        raise ModelError(f"claude gave no answer within {seconds:.0f} s.") from error
    except OSError as error:
        raise ModelError(f"Can't start claude: {error}.") from error
    events = _events(done.stdout)
    _record_spending(ledger, purpose, settings.model, events)
    result = _result(events)
    try:
        # The answer can be missing even from a run that reports success.
        return _BRIEFING.validate_python(result.get("structured_output"))
    except ValidationError as error:
        said = one_line(str(result.get("result") or result.get("subtype") or done.stderr.decode(errors="replace")), 300)
        raise ModelError(f"claude gave no briefing (exit code {done.returncode}): {said}") from error


def denied_globs(workspace: Workspace, seconds: float) -> list[str]:
    """The child's own tools mask nothing, so it gets no file that holds a secret or was never checked for one."""
    catalog = workspace.catalog(wait_seconds=0)
    unchecked = [*catalog.pending_files, *(path for path, file in catalog.files.items() if file.content_id is None)]
    paths = [path for path, file in catalog.files.items() if file.traits & Trait.MASKED.value]
    paths += [path for path in unchecked if dialect_of(path, workspace.language_of(path))]
    paths += [path for path in catalog.ignored if path.endswith("/") or dialect_of(path, workspace.language_of(path))]
    readable = [*workspace.files(), *(path for path in catalog.ignored if not path.endswith("/"))]
    in_source = [f"./{_as_glob(path)}" for path in _sources_with_secrets(workspace, readable, seconds)]
    globs = list(map(_as_glob, paths))
    if len(globs) <= _MOST_PATHS_DENIED:
        return [*secret_globs(), *in_source, *(f"./{glob}**" if glob.endswith("/") else f"./{glob}" for glob in globs)]
    names = (glob.rstrip("/").rpartition("/")[2] for glob in globs)
    return [*secret_globs(), *in_source, *sorted({re.sub(r"^.+(?=\.)", "*", name) for name in names})]


def _sources_with_secrets(workspace: Workspace, paths: list[str], seconds: float) -> Iterator[str]:
    deadline = time.monotonic() + seconds
    for path in paths:
        if time.monotonic() > deadline:
            raise ModelError(f"The project could not be checked for secrets in {seconds:.0f} s, so claude was not run.")
        with contextlib.suppress(RlmError):  # What we can't read, the child can't either.
            contents = workspace.saved_contents(path)
            text = "" if contents.dialect or contents.language == "pdf" else text_of(contents).text
            if contents.refusal == TOO_LARGE or mask_literals(text) != text:
                yield path


def _as_glob(path: str) -> str:
    return re.sub(r"[][*?\\()!#]", "?", path)


@contextlib.contextmanager
def _settings_file(denied: list[str]) -> Iterator[str]:
    """The rules may be too many for a command line."""
    overrides = {"disableAllHooks": True, "permissions": {"deny": [f"Read({glob})" for glob in denied]}}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "settings.json")
        path.write_text(json.dumps(overrides), encoding="utf-8")
        yield str(path)


def _options(settings: Settings, turns: int, settings_file: str) -> list[str]:
    """There is no --allowedTools: it grants and never restricts, and would let the child read outside the project."""
    return [
        *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
        *("--safe-mode", "--strict-mcp-config", "--settings", settings_file),
        *("--tools", "Read,Glob,Grep", "--permission-mode", "dontAsk"),
        # The alias also works through Bedrock and Vertex, whose models have other names.
        *("--model", "haiku" if settings.model == Settings.model else settings.model),
        *("--max-turns", str(turns), "--max-budget-usd", str(MAX_DOLLARS)),
        *("--system-prompt", f"{SYSTEM} Explore with your tools, and answer within {turns} turns."),
        *("--json-schema", json.dumps(_BRIEFING.json_schema())),
    ]


def _events(printed: bytes) -> list[dict[str, Any]]:
    events = []
    for line in printed.split(b"\n"):
        with contextlib.suppress(ValueError):
            events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict)]


def _result(events: list[dict[str, Any]]) -> dict[str, Any]:
    return next((event for event in events if event.get("type") == "result"), {})


def _record_spending(ledger: Ledger, purpose: str, model: str, events: list[dict[str, Any]]) -> None:
    """Calls are counted by their messages, since the result's `num_turns` also counts each use of a tool."""
    messages = {event["message"]["id"] for event in events if event.get("type") == "assistant"}
    with contextlib.suppress(ModelError):  # The cap was reached meanwhile.
        for _ in range(len(messages) - 1):
            ledger.count_call(purpose, model)
    for billed_model, usage in _result(events).get("modelUsage", {}).items():
        tokens_in = sum(usage.get(f"{kind}Tokens", 0) for kind in ("input", "cacheReadInput", "cacheCreationInput"))
        ledger.add_tokens(purpose, billed_model, tokens_in, usage.get("outputTokens", 0), max(len(messages), 1))
