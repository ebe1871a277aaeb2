"""One attempt at an OpenAI-style API, for embeddings and for PageIndex's questions."""

from typing import Any

import httpx2

from rlm_lsp.llm.calls import Billed, Endpoint, Question, ServiceError, UnusableReplyError


class OpenAiApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._model = endpoint.model
        headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        self._http = httpx2.AsyncClient(base_url=endpoint.base_url, headers=headers, timeout=None)

    async def close(self) -> None:
        await self._http.aclose()

    async def embed(self, text: str) -> Billed[list[float]]:
        reply = await self._post("embeddings", {"input": text, "encoding_format": "float"})
        return _billed([float(number) for number in reply["data"][0]["embedding"]], reply)

    async def answer(self, question: Question[str]) -> Billed[str]:
        messages = [{"role": "user", "content": question.prompt}]
        reply = await self._post(
            "chat/completions", {"messages": messages, "max_completion_tokens": question.max_tokens}
        )
        text = reply["choices"][0]["message"]["content"]
        return _billed(text or UnusableReplyError("The model's reply was empty."), reply)

    async def _post(self, route: str, body: dict[str, Any]) -> Any:
        try:
            response = await self._http.post(route, json={"model": self._model} | body)
        except httpx2.TransportError as error:
            raise ServiceError(0, str(error)) from error
        if not response.is_success:
            raise ServiceError(response.status_code, _detail(response), response.headers.get("retry-after", ""))
        return response.json()


def _billed(outcome: Any, reply: Any) -> Billed[Any]:
    usage = reply.get("usage") or {}
    return Billed(outcome, int(usage.get("prompt_tokens", 0)), int(usage.get("completion_tokens", 0)))


def _detail(response: httpx2.Response) -> str:
    try:
        return str(response.json()["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return response.reason_phrase
