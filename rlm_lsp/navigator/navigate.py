"""From a question or an issue to the code that it is about."""

from dataclasses import dataclass

from rlm_lsp.navigator.findings import gather_findings
from rlm_lsp.navigator.leads import Leads
from rlm_lsp.navigator.ranking import rank
from rlm_lsp.navigator.ranking.query import Query
from rlm_lsp.navigator.reader import Reader
from rlm_lsp.navigator.reply import Answer, Framing, render_answer
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.workspace import Workspace


@dataclass(frozen=True)
class Navigation:
    answer: Answer
    matches_well: bool


def navigate(workspace: Workspace, query: str, *, budget: int, path: str = "", use_model: bool = False) -> Navigation:
    if not query.strip():
        raise RlmError("Give a query: a word, a question or a whole issue.")
    scope = workspace.resolve_scope(path)
    catalog = workspace.catalog()
    ranking = rank(catalog, query, scope)
    findings = gather_findings(Leads(ranking), Reader(workspace))
    warnings = [catalog.progress_note]
    if not findings.best:
        warnings.append("Nothing matches. Try other words, or look around with rlm_tree.")
    elif not ranking.matches_well:
        warnings.append("Nothing matches well; these are the nearest.")
    terms = dict.fromkeys(Query(query).terms, 1.0)
    framing = Framing(list(filter(None, warnings)), "", ranking.matches_well, terms, [])
    return Navigation(render_answer(findings, framing, budget), ranking.matches_well)
