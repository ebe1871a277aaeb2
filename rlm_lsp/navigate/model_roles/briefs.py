"""What each role is told, beside its instructions in prompts/."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from rlm_lsp.base.text import shorten
from rlm_lsp.navigate.reply.passages import passage
from rlm_lsp.navigate.search.leads import Lead
from rlm_lsp.navigate.search.roles import ExplorerView, OrchestratorView, Skeleton
from rlm_lsp.navigate.search.session import Session
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.map.skeleton import render_skeleton
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.workspace.source_file import SourceFile

SummariesOf = Callable[[SourceFile], Mapping[Symbol, str]]

QUERY_CHARS = 6000
SOURCE_CHARS = 6000
SKELETON_CHARS = 3000
_LEADS_PER_FILE = 6
_OTHER_LEADS = 15
_SESSION_ENTRIES = 40


def explorer_brief(summaries_of: SummariesOf, session: Session, view: ExplorerView) -> str:
    files = [_tagged("file", _skeleton(summaries_of, it, view.beliefs)) for it in view.skeletons]
    others = _lead_lines(view.elsewhere[:_OTHER_LEADS], view.beliefs)
    return join_lines(_situation(session), *files, _tagged("other_files", others))


def validator_brief(session: Session, definition: Extract, terms: Mapping[str, float]) -> str:
    source = passage(definition, terms, SOURCE_CHARS)
    return join_lines(_situation(session), _tagged("source", source.text if source else ""))


def orchestrator_brief(session: Session, view: OrchestratorView) -> str:
    unread = islice((lead for lead in view.beliefs if not session.rules_out(lead)), _LEADS_PER_FILE)
    this_round = _tagged("this_round", _lead_lines(view.evaluated, view.beliefs))
    return join_lines(_situation(session), this_round, _tagged("unread", _lead_lines(unread, view.beliefs)))


def _situation(session: Session) -> str:
    visited = [
        f"visited {node_id}: {'valid' if verdict.valid else 'not valid'} ({verdict.confidence:.1f}), {verdict.critique}"
        for node_id, (_, verdict, _) in session.visits.items()
    ]
    blacklisted = [f"blacklisted {node_id}" for node_id in sorted(session.blacklist)]
    gathered = [f"gathered {node_id}" for node_id in session.context]
    entries = [entry for kind in (visited, blacklisted, gathered) for entry in kind[-_SESSION_ENTRIES:]]
    state = join_lines(f"depth {session.depth}", *entries)
    return join_lines(_tagged("query", shorten(session.query, QUERY_CHARS)), _tagged("session", state))


def _skeleton(summaries_of: SummariesOf, skeleton: Skeleton, beliefs: Mapping[Lead, float]) -> str:
    stored = summaries_of(skeleton.file)
    path, outline = skeleton.file.path, skeleton.file.outline
    text = render_skeleton(path, ["outline"], outline, stored, SKELETON_CHARS, 0) if outline.symbols else path
    # A long outline loses its summaries, so the likeliest symbols repeat theirs.
    summaries = {symbol.qualified: summary for symbol, summary in stored.items()}
    likeliest = [
        f"{_lead_lines([lead], beliefs)} {summaries.get(lead.name, '')}".rstrip()
        for lead in skeleton.leads[:_LEADS_PER_FILE]
    ]
    return join_lines(text, "Likeliest:" if likeliest else "", *likeliest)


def _lead_lines(leads: Iterable[Lead], beliefs: Mapping[Lead, float]) -> str:
    return "\n".join(f"{lead.id} {beliefs[lead]:.1%} ({lead.reason})" for lead in leads)


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>"
