"""The one way to call a model. Importing this, or making a client, is cheap: the first call starts the rest."""

import dataclasses
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from rlm_lsp.base.settings import Settings
from rlm_lsp.llm.calls import Billed, Endpoint, ModelError, Question, T
from rlm_lsp.llm.spending import Ledger
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.secret_values.masking import mask_literals

if TYPE_CHECKING:
    from rlm_lsp.llm.call_loop import CallLoop
    from rlm_lsp.workspace.workspace import Workspace

ANTHROPIC_URL = "https://api.anthropic.com"
OPENAI_URL = "https://api.openai.com/v1"

_ANTHROPIC_API = "rlm_lsp.llm.anthropic_api:AnthropicApi"
_OPENAI_API = "rlm_lsp.llm.openai_api:OpenAiApi"


class ModelClient:
    """Each `submit` returns at once. Its future fails only with ModelError, and cancelling it drops the call.

    Secrets are masked here, in whatever is sent.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.ledger = Ledger(settings)
        self.endpoint = Endpoint(
            settings.model,
            settings.anthropic_base_url or ANTHROPIC_URL,
            settings.anthropic_api_key,
            "ANTHROPIC_API_KEY",
            "RLM_MODEL",
        )
        self._lock = threading.Lock()
        self._loop: CallLoop | None = None
        self._closed = False

    def close(self) -> None:
        with self._lock:
            if self._loop and not self._closed:
                self._loop.close()
            self._closed = True
        self.ledger.close()

    def why_unavailable(self, endpoint: Endpoint | None = None) -> str:
        """A sentence, or "" if a question may be asked."""
        endpoint = endpoint or self.endpoint
        if not endpoint.key:
            return f"{endpoint.key_variable} is not set."
        try:
            return (self._loop and self._loop.stopped.get(endpoint)) or self.ledger.cap_reached()
        except RlmError as error:
            return str(error)

    def submit(
        self, question: Question[T], *, purpose: str, seconds: float, endpoint: Endpoint | None = None
    ) -> Future[T]:
        """`seconds` covers everything: importing the SDK, waiting for a turn, retries and their pauses."""
        endpoint = endpoint or self.endpoint
        if not endpoint.key:
            return _failed(self.why_unavailable(endpoint))
        api = _ANTHROPIC_API if endpoint.key_variable == "ANTHROPIC_API_KEY" else _OPENAI_API
        masked = dataclasses.replace(question, prompt=mask_literals(question.prompt))
        return self._submit(endpoint, api, lambda api: api.answer(masked), purpose, seconds)

    def submit_embedding(self, text: str, *, purpose: str, seconds: float) -> Future[list[float]]:
        settings = self.settings
        endpoint = Endpoint(
            settings.embed_model, settings.embed_base_url, settings.openai_api_key, "OPENAI_API_KEY", "RLM_EMBED_MODEL"
        )
        # A server of the user's own may need no key.
        if not endpoint.key and endpoint.base_url.rstrip("/") == OPENAI_URL:
            return _failed(self.why_unavailable(endpoint))
        return self._submit(endpoint, _OPENAI_API, lambda api: api.embed(mask_literals(text)), purpose, seconds)

    def _submit(
        self, endpoint: Endpoint, api: str, attempt: Callable[[Any], Awaitable[Billed[T]]], purpose: str, seconds: float
    ) -> Future[T]:
        from rlm_lsp.llm.call_loop import CallLoop, ModelCall  # asyncio is slow to import.

        with self._lock:
            if self._closed:
                return _failed("The server is shutting down.")
            self._loop = self._loop or CallLoop(self.ledger)
            return self._loop.submit(ModelCall(endpoint, api, attempt, purpose, seconds))


def client_of(workspace: "Workspace") -> ModelClient:
    """The workspace's client, which is closed with it."""
    return workspace.service(_new_client)


def _new_client(workspace: "Workspace") -> ModelClient:
    return ModelClient(workspace.settings)


def _failed(reason: str) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(ModelError(reason))
    return future
