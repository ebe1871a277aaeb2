"""The thread on which calls run: a few at a time, counted, retried, and never past their deadline."""

import asyncio
import contextlib
import logging
import pkgutil
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Generic

from rlm_lsp.llm.calls import Billed, Endpoint, ModelError, ServiceError, T, UnusableReplyError, one_line
from rlm_lsp.llm.spending import Ledger
from rlm_lsp.protocol import RlmError

MAX_CALLS_AT_ONCE = 8
RETRY_PAUSES = (0.5, 1.5)
CLOSING_SECONDS = 0.5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelCall(Generic[T]):
    endpoint: Endpoint
    api: str
    """The class that speaks to the endpoint, as module:name. It is imported on first use."""
    attempt: Callable[[Any], Awaitable[Billed[T]]]
    purpose: str
    seconds: float


class CallLoop:
    def __init__(self, ledger: Ledger) -> None:
        self.stopped: dict[Endpoint, str] = {}
        """Why an endpoint gets no more calls from this process."""
        self._ledger = ledger
        self._apis: dict[Endpoint, Any] = {}
        self._quiet_until: dict[Endpoint, float] = {}
        self._slots = asyncio.Semaphore(MAX_CALLS_AT_ONCE)
        self._closing = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="model-calls", daemon=True)
        self._thread.start()

    def submit(self, call: ModelCall[T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(self._make(call, time.monotonic() + call.seconds), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        await self._closing.wait()
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        for api in self._apis.values():
            await api.close()

    async def _make(self, call: ModelCall[T], deadline: float) -> T:
        try:
            async with asyncio.timeout_at(deadline), self._slots:
                billed = await self._count_and_send(call, deadline)
            self._ledger.add_tokens(call.purpose, call.endpoint.model, billed.input_tokens, billed.output_tokens)
            if isinstance(billed.outcome, ModelError):
                raise billed.outcome
            return billed.outcome
        except Exception as error:
            raise self._reported(error, call) from error

    async def _count_and_send(self, call: ModelCall[T], deadline: float) -> Billed[T]:
        endpoint = call.endpoint
        if endpoint not in self._apis:
            self._apis[endpoint] = pkgutil.resolve_name(call.api)(endpoint)
        await self._wait_until_welcome(endpoint, deadline)
        self._ledger.count_call(call.purpose, endpoint.model)
        for pause in RETRY_PAUSES:
            try:
                return await self._attempt(call)
            except ServiceError as error:
                if not error.may_pass or time.monotonic() + max(pause, error.retry_after) >= deadline:
                    raise
            await asyncio.sleep(pause)
            await self._wait_until_welcome(endpoint, deadline)
        return await self._attempt(call)

    async def _wait_until_welcome(self, endpoint: Endpoint, deadline: float) -> None:
        now, welcome_at = time.monotonic(), self._quiet_until.get(endpoint, 0)
        if now >= deadline:
            raise TimeoutError
        if welcome_at >= deadline:
            raise ModelError(f"The model's service is rate limiting (429) for another {welcome_at - now:.0f} s.")
        await asyncio.sleep(welcome_at - now)
        if reason := self.stopped.get(endpoint):
            raise ModelError(reason)

    async def _attempt(self, call: ModelCall[T]) -> Billed[T]:
        try:
            return await call.attempt(self._apis[call.endpoint])
        except ServiceError as error:
            self._take_note(error, call.endpoint)
            raise

    def _take_note(self, error: ServiceError, endpoint: Endpoint) -> None:
        """What the service says to one call holds for the others too."""
        if error.retry_after:
            self._quiet_until[endpoint] = time.monotonic() + error.retry_after
        if error.status == 401:
            self.stopped[endpoint] = f"{endpoint.key_variable} was rejected (401). Correct it and restart."
        if error.status == 404:
            self.stopped[endpoint] = (
                f"The model {endpoint.model} was not found (404) and may be retired."
                f" Set {endpoint.model_variable} and restart."
            )

    def _reported(self, error: Exception, call: ModelCall[Any]) -> ModelError:
        reported = self._explained(error, call)
        log.warning("A call for %s failed: %s", call.purpose, reported)
        with contextlib.suppress(RlmError):
            self._ledger.note_error(str(reported))
        return reported

    def _explained(self, error: Exception, call: ModelCall[Any]) -> ModelError:
        key = call.endpoint.key
        detail = one_line(str(error).replace(key, "<key>") if key else str(error), 200).rstrip(".")
        match error:
            case ServiceError() if call.endpoint in self.stopped:
                return ModelError(self.stopped[call.endpoint])
            case ServiceError(status=0):
                return ModelError(f"The model's service can't be reached: {detail}.")
            case ServiceError():
                return ModelError(f"The model's service answered {error.status}: {detail}.")
            case ModelError():
                return error
            case RlmError():
                return ModelError(str(error))
            case TimeoutError():
                return ModelError(f"The model gave no answer within {call.seconds:.0f} s.")
        # Neither SDK nor HTTP client checks that a body is what the API promises, so any error can come of one.
        return UnusableReplyError(f"The model call failed, or its reply was malformed: {detail}.")
