"""`rlm-lsp index --summaries`: the summaries of a whole folder, after an estimate of their cost."""

import contextlib
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from rlm_lsp.cli.progress_bar import ProgressBar
from rlm_lsp.cli.questions import show
from rlm_lsp.cli.readings import from_current_folder
from rlm_lsp.llm.calls import ModelError, UnusableReplyError
from rlm_lsp.llm.client import ModelClient, client_of
from rlm_lsp.llm.enricher import Enricher
from rlm_lsp.llm.models import in_tokens_of
from rlm_lsp.llm.prices import estimate_dollars, format_dollars
from rlm_lsp.llm.summaries.batches import Batch, batches_of, write_batch
from rlm_lsp.llm.summaries.store import SummaryStore
from rlm_lsp.llm.summaries.subjects import gets_summaries, subjects_of
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.categories import category_of, is_source
from rlm_lsp.tools.phrasing import join_lines, plural
from rlm_lsp.tools.status.models import why_no_summaries
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.workspace import Workspace

CALLS_AT_ONCE = 4
FAILURES_BEFORE_STOPPING = 3
NOT_OURS = frozenset({"vendored", "generated"})


def summarise(workspace: Workspace, path: str, *, confirmed: bool, as_json: bool) -> int:
    """Returns the exit code. Without `confirmed` it asks, or where nobody can answer only prints the estimate."""
    scope = workspace.resolve_scope(from_current_folder(workspace.root, path))
    if reason := why_no_summaries(workspace):
        raise RlmError(f"Can't write summaries: {reason}")
    client, store = client_of(workspace), workspace.service(SummaryStore)
    batches = _plan(workspace, scope)
    estimate = _estimate(client, batches)
    if not batches:
        show(estimate | {"text": "No summaries are missing.", "written": 0}, as_json)
        return 0
    if not confirmed and not sys.stdin.isatty():
        show(estimate | {"text": f"{estimate['text']}\nNothing was sent. Add --yes to go on.", "written": 0}, as_json)
        return 0
    print(estimate["text"], file=sys.stderr)
    if not confirmed and not _agrees():
        return 1
    problem = _write(client, store, batches[: client.ledger.calls_left()])
    written = len(store.find(subject.digest for batch in batches for subject in batch.shown))
    left = estimate["symbols"] - written
    advice = f"{problem or why_no_summaries(workspace)} Run this again for the other {left:,}.".lstrip()
    text = join_lines(f"Summarised {written:,} of {plural(estimate['symbols'], 'symbol')}.", advice if left else "")
    show(estimate | {"text": text, "written": written}, as_json)
    return 1 if left else 0


def _plan(workspace: Workspace, scope: str) -> list[Batch]:
    """Source comes first, since the daily cap may end the run. Others' code counts only if it is asked for."""
    store, enricher = workspace.service(SummaryStore), workspace.service(Enricher)
    left_out = NOT_OURS - {category_of(scope), category_of(f"{scope}/")}
    paths = [
        path
        for path, file in workspace.catalog().files.items()
        if is_within(path, scope) and gets_summaries(file.language) and category_of(path) not in left_out
    ]
    batches: list[Batch] = []
    planned: set[bytes] = set()
    bar = ProgressBar("Estimating")
    for done, path in enumerate(sorted(paths, key=lambda path: (not is_source(path), path)), 1):
        with contextlib.suppress(RlmError):  # The file has just gone.
            source = enricher.find_layout(workspace.read(path))
            missing = [subject for subject in store.missing(subjects_of(source)) if subject.digest not in planned]
            planned.update(subject.digest for subject in missing)
            batches += batches_of(source, missing)
        bar.show(done, len(paths))
    return batches


def _estimate(client: ModelClient, batches: list[Batch]) -> dict[str, Any]:
    symbols, files = sum(len(batch.shown) for batch in batches), len({batch.path for batch in batches})
    tokens = [batch.estimated_tokens() for batch in batches]
    model, calls_left = client.endpoint.model, client.ledger.calls_left()
    tokens_in, tokens_out = (in_tokens_of(model, sum(pair[side] for pair in tokens)) for side in (0, 1))
    dollars = estimate_dollars(model, tokens_in, tokens_out, len(batches))
    text = join_lines(
        f"To summarise: {plural(symbols, 'symbol')} in {plural(files, 'file')},"
        f" with {plural(len(batches), 'call')} to {model}.",
        f"Estimate: {tokens_in:,} tokens in and {tokens_out:,} out, "
        + ("at a price that is not known." if dollars is None else f"about {format_dollars(dollars)}."),
        f"RLM_DAILY_MODEL_CALLS leaves {plural(calls_left, 'call')} today." if calls_left < len(batches) else "",
    )
    counts = {"symbols": symbols, "files": files, "calls": len(batches)}
    return {"text": text, **counts, "inputTokens": tokens_in, "outputTokens": tokens_out, "estimatedDollars": dollars}


def _agrees() -> bool:
    print("Send their source to the model? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in {"y", "yes"}


def _write(client: ModelClient, store: SummaryStore, batches: list[Batch]) -> str:
    """Returns the last problem. A service that keeps failing ends the run."""
    bar, problem, failures = ProgressBar("Summarising"), "", 0
    threads = ThreadPoolExecutor(CALLS_AT_ONCE)
    try:
        bar.show(0, len(batches))
        jobs = [threads.submit(write_batch, client, store, batch) for batch in batches]
        for done, job in enumerate(as_completed(jobs), 1):
            try:
                job.result()
                failures = 0
            except UnusableReplyError as error:
                problem = str(error)
            except ModelError as error:
                problem, failures = str(error), failures + 1
            if failures == FAILURES_BEFORE_STOPPING:
                break
            bar.show(done, len(batches))
    finally:
        bar.show(1, 1)
        threads.shutdown(wait=False, cancel_futures=True)
        client.close()
        threads.shutdown()
    return problem
