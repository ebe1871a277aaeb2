"""rlm/status, rlm/stats and rlm/progress."""

from typing import Any

from rlm_lsp.features.enrichment import enrichment_status
from rlm_lsp.features.phrasing import join_lines
from rlm_lsp.features.progress_events import progress_line
from rlm_lsp.features.stats import gather_stats, render_breakdown, render_stats
from rlm_lsp.features.status import gather_status, render_status
from rlm_lsp.features.usage import Usage
from rlm_lsp.protocol import Params, ProgressParams, RlmError
from rlm_lsp.requests.call import Call, Reply
from rlm_lsp.requests.wire import to_json


def status(call: Call, params: Params) -> Reply:
    health, enrichment = gather_status(call.workspace), enrichment_status(call.workspace)
    usage_text, usage_data = _usage(call)
    text = join_lines(render_status(health), *enrichment.lines, usage_text)
    return Reply(text, lambda: to_json(health) | enrichment.data | usage_data)


def stats(call: Call, params: Params) -> Reply:
    figures = gather_stats(call.workspace, call.conversation)
    return Reply(render_stats(figures), lambda: figures)


def progress(call: Call, params: ProgressParams) -> Reply:
    line = progress_line(params.event, params.details)
    call.workspace.service(Usage).record_event(call.conversation, params.event)
    return Reply(line)


def _usage(call: Call) -> tuple[str, dict[str, Any]]:
    try:
        current = gather_stats(call.workspace, call.conversation).current
        events = call.workspace.service(Usage).events(call.conversation)
    except RlmError as error:
        return f"Problem: {error}", {}
    tokens = render_breakdown("This conversation", current.total, current.by_tool) if current.total.calls else ""
    activity = ", ".join(f"{event} {count:,}" for event, count in events.items())
    text = join_lines(tokens or "Tokens: none served yet", f"Sub-agent activity: {activity}" if activity else "")
    return text, {"tokens": current, "activity": events}
