"""What the status says about models: whether they can be used, the queue, today's cost and the last error."""

from typing import Any

from rlm_lsp.llm.client import ModelClient, client_of
from rlm_lsp.llm.enricher import Enricher
from rlm_lsp.llm.page_index.process import is_installed
from rlm_lsp.llm.page_index.section_summaries import endpoint_for
from rlm_lsp.llm.prices import format_dollars
from rlm_lsp.llm.spending import Spending
from rlm_lsp.llm.summaries.store import SummaryStore
from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.workspace.workspace import Workspace

SUMMARIES_OFF = "RLM_SUMMARIES is false."


def why_no_summaries(workspace: Workspace) -> str:
    """A sentence, or "" if summaries can be written now for a user who asks."""
    if not workspace.settings.summaries:
        return SUMMARIES_OFF
    return client_of(workspace).why_unavailable() or workspace.service(SummaryStore).why_unreadable()


def model_status(workspace: Workspace) -> tuple[list[str], dict[str, Any]]:
    """As lines and as data."""
    client, enricher = client_of(workspace), workspace.service(Enricher)
    reason, queued = workspace.settings.unused_key_note or why_no_summaries(workspace), len(enricher.queue)
    today, last_error = _todays_record(client)
    lines = [
        f"enrichment_available: {'false' if reason else 'true'}",
        f"No new summaries: {reason}" if reason else f"Model: {client.endpoint.model}",
        f"Enrichment queue: {plural(queued, 'file')}" if queued or not reason else "",
        _spending_line(today, workspace.settings.daily_model_calls) if today or not reason else "",
        f"Last model error: {last_error}" if last_error else "",
        f"Last enrichment problem: {enricher.problem}" if enricher.problem else "",
        _pageindex_line(client) if is_installed() else "",
        f"Last PageIndex problem: {enricher.pageindex_problem}" if enricher.pageindex_problem else "",
    ]
    data = {
        "enrichmentAvailable": not reason,
        "enrichment": {
            "model": client.endpoint.model,
            "unavailableReason": reason,
            "queuedFiles": queued,
            "callsToday": sum(row.calls for row in today),
            "dailyCap": workspace.settings.daily_model_calls,
            "estimatedDollarsToday": sum(row.dollars or 0 for row in today),
            "lastError": last_error,
            "problem": enricher.problem,
            "pageindexInstalled": is_installed(),
            "pageindexProblem": enricher.pageindex_problem,
        },
    }
    return [line for line in lines if line], data


def _todays_record(client: ModelClient) -> tuple[list[Spending], str]:
    try:
        return client.ledger.recent(days=1), client.ledger.last_error_today()
    except RlmError as error:
        return [], str(error)


def _spending_line(today: list[Spending], cap: int) -> str:
    line = f"Model calls today: {sum(row.calls for row in today):,} of {cap:,}"
    if not today:
        return line
    tokens = sum(row.input_tokens + row.output_tokens for row in today)
    unpriced = sorted({row.model for row in today if row.dollars is None})
    cost = f"about {format_dollars(sum(row.dollars or 0 for row in today))}"
    return f"{line}, {tokens:,} tokens, {cost}" + (f" plus {', '.join(unpriced)} (no price known)" if unpriced else "")


def _pageindex_line(client: ModelClient) -> str:
    endpoint = endpoint_for(client)
    if client.settings.unused_key_note:
        return "PageIndex: PDF sections only."
    if reason := client.why_unavailable(endpoint) if client.settings.summaries else SUMMARIES_OFF:
        return f"PageIndex: PDF sections only. {reason}"
    return f"PageIndex: PDF sections, and summaries by {endpoint.model}"
