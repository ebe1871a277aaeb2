"""Asking a model and waiting for the answers. These block, so they belong in a handler's thread."""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from rlm_lsp.llm.calls import Endpoint, ModelError, Question, T
from rlm_lsp.llm.client import ModelClient

POLL_SECONDS = 0.05
# A call that times out by itself gives the better reason, so it gets a moment to do so.
GRACE_SECONDS = 0.1

OnAnswer = Callable[[int, int], None]
"""Takes the index of the question that just ended, and how many have ended."""


def ask(
    client: ModelClient,
    question: Question[T],
    *,
    purpose: str,
    seconds: float,
    cancelled: threading.Event | None = None,
    endpoint: Endpoint | None = None,
) -> T:
    """Raises ModelError if there is no answer within `seconds`."""
    return answer_to(client.submit(question, purpose=purpose, seconds=seconds, endpoint=endpoint), seconds, cancelled)


def ask_each(
    client: ModelClient,
    questions: Sequence[Question[T]],
    *,
    purpose: str,
    seconds: float,
    cancelled: threading.Event | None = None,
    on_answer: OnAnswer | None = None,
) -> list[T | ModelError]:
    """Asks several at a time, within `seconds` in all. In the place of each question is its answer or its failure."""
    calls = [client.submit(question, purpose=purpose, seconds=seconds) for question in questions]
    return outcomes_of(calls, seconds, cancelled, on_answer)


def embed(client: ModelClient, text: str, *, purpose: str, seconds: float) -> list[float]:
    """Raises ModelError if there is no vector within `seconds`."""
    return answer_to(client.submit_embedding(text, purpose=purpose, seconds=seconds), seconds)


def answer_to(call: Future[T], seconds: float, cancelled: threading.Event | None = None) -> T:
    [outcome] = outcomes_of([call], seconds, cancelled)
    if isinstance(outcome, ModelError):
        raise outcome
    return outcome


def outcomes_of(
    calls: Sequence[Future[T]],
    seconds: float,
    cancelled: threading.Event | None = None,
    on_answer: OnAnswer | None = None,
) -> list[T | ModelError]:
    """Keeps its own deadline, because the calls can't keep theirs while their thread imports the SDK."""
    deadline = time.monotonic() + seconds + GRACE_SECONDS
    cancelled = cancelled or threading.Event()
    indexes = {call: index for index, call in enumerate(calls)}
    ended: queue.SimpleQueue[Future[T]] = queue.SimpleQueue()
    for call in calls:
        call.add_done_callback(ended.put)
    try:
        while indexes and time.monotonic() < deadline and not cancelled.is_set():
            try:
                index = indexes.pop(ended.get(timeout=POLL_SECONDS))
            except queue.Empty:
                continue
            if on_answer:
                on_answer(index, len(calls) - len(indexes))
    finally:
        # Last first, so that no waiting call takes the turn of one that was just cancelled.
        for call in reversed(calls):
            call.cancel()
    is_late = time.monotonic() >= deadline
    reason = f"The model gave no answer within {seconds:.0f} s." if is_late else "The call was cancelled."
    return [ModelError(reason) if call.cancelled() else _outcome(call) for call in calls]


def _outcome(call: Future[T]) -> T | ModelError:
    try:
        return call.result()
    except ModelError as error:
        return error
