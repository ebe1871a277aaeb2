"""rlm/navigate and rlm/assess."""

from typing import Any

from rlm_lsp.analysis.program import program_of
from rlm_lsp.navigate import assess as assessor
from rlm_lsp.navigate import navigate as navigator
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.protocol import Advice, AssessParams, NavigateParams, RlmError
from rlm_lsp.ranking import project_at, rank
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.overview import asks_for_entry_points, entry_points_reply
from rlm_lsp.usage.record import Usage


def navigate(call: Call, params: NavigateParams) -> Reply:
    if asks_for_entry_points(params.query) and (reply := entry_points_reply(call, params.path)):
        return reply
    found = navigator.navigate(
        call.workspace,
        params.query,
        budget=call.budget(),
        path=params.path,
        use_model=params.use_model and call.workspace.settings.use_model,
        session_id=params.session_id,
        explain=params.explain,
        control=navigator.SearchControl(call.cancelled, call.progress),
    )
    answer = found.answer
    sizes = {it.path: len(it.definition.file.text) for it in answer.findings}
    shown = {excerpt.path: sizes[excerpt.path] for excerpt in answer.excerpts}
    advice = [] if answer.findings else [Advice("To see what there is", "rlm/tree")]
    return Reply(answer.text, lambda: _navigation_data(found), shown, answer.excerpts, found.notes, advice)


def assess(call: Call, params: AssessParams) -> Reply:
    if not params.query.strip():
        raise RlmError("Give the query that you are trying to answer.")
    workspace, catalog = call.workspace, call.workspace.catalog()
    ranking = rank(catalog, params.query, project=project_at(workspace.root, workspace.settings.cache_dir))
    served = workspace.service(Usage).excerpts(call.conversation)
    with program_of(workspace, catalog) as program:
        reader = Reader(workspace.read, program)
        found = assessor.assess(ranking, reader, params.context_summary, served)

    def data() -> dict[str, Any]:
        candidates = [
            symbol_json(it.path, it.symbol) | {"score": round(it.score, 4), "state": it.state}
            for it in found.candidates
        ]
        return {"enough": found.enough, "matchesWell": found.matches_well, "candidates": candidates}

    notes, advice = [catalog.progress_note, found.doubt], assessor.next_steps(found)
    return Reply(assessor.render_assessment(found, call.budget(None, notes, advice)), data, notes=notes, advice=advice)


def _navigation_data(found: navigator.Navigation) -> dict[str, Any]:
    symbols = [
        symbol_json(it.path, it.definition.symbol) | {"score": round(it.score, 4), "reason": it.reason}
        for it in found.answer.findings
        if it.name
    ]
    return {
        "files": [{"path": file.path, "score": round(file.probability, 4)} for file in found.answer.files],
        "symbols": symbols,
        "matchesWell": found.matches_well,
        "judge": found.judge,
        "session": found.session,
    }
