"""rlm/navigate and rlm/assess."""

from typing import Any

from rlm_lsp.navigator import navigate as navigator
from rlm_lsp.protocol import NavigateParams
from rlm_lsp.requests.call import Call, Reply
from rlm_lsp.requests.wire import symbol_json


def navigate(call: Call, params: NavigateParams) -> Reply:
    found = navigator.navigate(call.workspace, params.query, budget=call.budget(), path=params.path)
    answer = found.answer
    sizes = {it.path: len(it.definition.file.text) for it in answer.findings}

    def data() -> dict[str, Any]:
        return {
            "files": [{"path": file.path, "score": round(file.probability, 4)} for file in answer.files],
            "symbols": [
                symbol_json(it.path, it.definition.symbol) | {"score": round(it.score, 4), "reason": it.reason}
                for it in answer.findings
                if it.name
            ],
            "matchesWell": found.matches_well,
        }

    return Reply(answer.text, data, {it.path: sizes[it.path] for it in answer.excerpts}, answer.excerpts)
