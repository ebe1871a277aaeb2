"""From a question or an issue to the code that it is about: rank, search, reply."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from rlm_lsp.analysis.program import program_of
from rlm_lsp.base.limits import collecting
from rlm_lsp.navigate.reply.answer import Answer, Framing, render_answer
from rlm_lsp.navigate.reply.connections import flow, neighbours
from rlm_lsp.navigate.reply.explanation import explanation
from rlm_lsp.navigate.reply.findings import gather_findings
from rlm_lsp.navigate.search.leads import Leads
from rlm_lsp.navigate.search.offline_roles import offline_roles
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.navigate.search.search import Limits, Search
from rlm_lsp.navigate.search.session import Session, SessionReport
from rlm_lsp.navigate.sessions import Sessions, stem_of
from rlm_lsp.protocol import RlmError
from rlm_lsp.ranking import Ranking, project_at, rank, unranked_files
from rlm_lsp.tools.phrasing import lines_that_fit, plural
from rlm_lsp.tools.unsearched import some_of, unsearched_note
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.workspace import Workspace

OFFLINE = "offline"
POOR_MATCH = 0.25
"""Below the ranking's own bar: whoever calls navigate means this workspace, and a false alarm spoils a good answer."""
OFFLINE_VALIDATIONS = 8
MODEL_VALIDATIONS = 12
MODEL_SECONDS = 23
"""From the start of the request. It leaves time to answer offline within 25."""


@dataclass(frozen=True)
class SearchControl:
    """How a caller follows a search, stops it, and bounds what a model does in it."""

    cancelled: threading.Event = field(default_factory=threading.Event)
    progress: Callable[[str, int, int], None] = lambda message, done, total: None
    seconds: float = MODEL_SECONDS
    most_validations: int = MODEL_VALIDATIONS


@dataclass(frozen=True)
class Navigation:
    answer: Answer
    matches_well: bool
    judge: str
    """The model's name, or OFFLINE."""
    session: SessionReport
    notes: Sequence[str]
    """The doubts with which the answer starts."""


@dataclass(frozen=True)
class _Outcome:
    search: Search
    matches_well: bool
    note: str = ""
    """Which roles were used, where a model was wanted."""


def navigate(
    workspace: Workspace,
    query: str,
    *,
    budget: int,
    path: str = "",
    use_model: bool = False,
    session_id: str = "",
    explain: bool = False,
    control: SearchControl | None = None,
) -> Navigation:
    """With a `session_id`, an empty query or path stands for the session's own."""
    control = control or SearchControl()
    deadline = time.monotonic() + control.seconds
    session, query, scope = _open_session(workspace, session_id, query, path)
    catalog, project = workspace.catalog(), project_at(workspace.root, workspace.settings.cache_dir)
    with collecting(pass_up=False) as query_cuts:
        ranking = rank(catalog, query, scope, project)
    with session.lock, program_of(workspace, catalog) as program:
        reader = Reader(workspace.read, program, scope)

        def search_by(judge: str) -> Search:
            session.turn_to(query, scope, judge)
            return Search(session, Leads(ranking), reader)

        if use_model and workspace.settings.anthropic_api_key and ranking.units:
            outcome = _search_with_model(workspace, search_by, deadline, control)
        else:
            outcome = _search_offline(search_by, control)
        # Whoever goes on with a session has seen the chain, and wants source.
        may_ask_for_flow = ranking.units and not (ranking.is_issue or session_id)
        rank_part = cache(partial(rank, catalog, path=scope, project=project))
        chain = flow(program, query, rank_part, budget // 2, control.cancelled) if may_ask_for_flow else ""
        if control.cancelled.is_set():
            raise RlmError("The search was cancelled.")
        search = outcome.search
        with collecting(pass_up=False):  # The call graph only adds weight here, and the reply claims nothing of it.
            findings = gather_findings(search.leads, reader, program, query)
        framing = Framing(
            warnings=[*_doubts(catalog, scope, ranking, outcome.matches_well), outcome.note, *query_cuts],
            flow=chain,
            footer=f"More source: session_id={stem_of(session)}",
            neighbours=lambda found: neighbours(program, found, ranking.terms),
            appendix=lines_that_fit(explanation(search), budget // 2) if explain and findings.best else [],
            matches_well=outcome.matches_well,
            is_issue=ranking.is_issue,
            terms=ranking.terms,
            served=session.served,
        )
        answer = render_answer(findings, framing, budget)
        session.served += answer.excerpts
        return Navigation(answer, outcome.matches_well, session.judge, session.report(search.leads), framing.warnings)


def _open_session(workspace: Workspace, session_id: str, query: str, path: str) -> tuple[Session, str, str]:
    """The session, with the query and the scope to search."""
    sessions = workspace.service(Sessions)
    earlier = sessions.resume(session_id) if session_id else None
    query = query.strip() or (earlier.query if earlier else "")
    if not query:
        raise RlmError("Give a query: a word, a question or a whole issue.")
    scope = workspace.resolve_scope(path or (earlier.scope if earlier else ""))
    return earlier or sessions.start(query, scope), query, scope


def _search_offline(search_by: Callable[[str], Search], control: SearchControl, note: str = "") -> _Outcome:
    """It has no deadline, so that its result never depends on the machine."""
    search = search_by(OFFLINE)
    ranking = search.leads.ranking
    limits = Limits(OFFLINE_VALIDATIONS, cancelled=control.cancelled)
    search.run(offline_roles(ranking.terms), limits, control.progress)
    return _Outcome(search, ranking.match >= POOR_MATCH, note)


def _search_with_model(
    workspace: Workspace, search_by: Callable[[str], Search], deadline: float, control: SearchControl
) -> _Outcome:
    # Imported here because the prompt hook navigates offline, in a new process for every prompt.
    from rlm_lsp.llm.client import client_of
    from rlm_lsp.navigate.model_roles.consultation import Consultation
    from rlm_lsp.navigate.model_roles.roles import model_roles
    from rlm_lsp.tools.enrichment import enrich

    client, model = client_of(workspace), workspace.settings.model
    if reason := client.why_unavailable():
        return _search_offline(search_by, control, f"Searched offline. {reason}")
    search, consultation = search_by(model), Consultation(client, deadline, control.cancelled)
    ranking = search.leads.ranking
    limits = Limits(control.most_validations, deadline, control.cancelled)
    roles = model_roles(lambda file: enrich(workspace, file).summaries, consultation, ranking.terms)
    search.run(roles, limits, control.progress)
    verdicts = [visit.verdict for visit in search.session.visits.values()]
    if not verdicts:
        return _search_offline(search_by, control, f"Searched offline. {consultation.failure or 'Time ran out.'}")
    # Only a search that ran its course can overrule the ranking's word that the query fits.
    matches_well = any(it.valid for it in verdicts) or (ranking.match >= POOR_MATCH and bool(consultation.failure))
    return _Outcome(search, matches_well, f"{model} read {plural(len(verdicts), 'symbol')}. {consultation.failure}")


def _doubts(catalog: Catalog, scope: str, ranking: Ranking, matches_well: bool) -> list[str]:
    if not (catalog.files or catalog.pending):
        return ["No code or documents are indexed here."]
    unranked = [path for path in unranked_files(catalog) if is_within(path, scope)] if not ranking.units else []
    named = [path for path in ranking.named if path in unranked_files(catalog)]
    skipped = f"Not ranked: {some_of(named or unranked)}, which grep does read." if named or unranked else ""
    if not ranking.units:
        return ["Nothing matches. Try other words.", skipped, unsearched_note(catalog, scope)]
    if not matches_well:
        return ["Nothing matches well; these are only the nearest.", skipped, unsearched_note(catalog, scope)]
    return [catalog.progress_note, skipped]
