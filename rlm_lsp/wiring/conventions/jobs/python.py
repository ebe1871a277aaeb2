"""Celery, Huey, RQ, Dramatiq and the like, where a task is a function: `print_label.delay(crate.id)`."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.frames import Callback, Frame, Link, Mention, Text
from rlm_lsp.wiring.keys import places_of
from rlm_lsp.wiring.reading import (
    argument,
    calls_around,
    files_spelling,
    head_of,
    links_in_chain,
    option,
    receiver_of,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.stores import is_decorator, uses_of
from rlm_lsp.wiring.tokens import enter, method_of, tokens_of

_PASSES_ARGUMENTS = re.compile(r"delay(?:_on_commit)?|si?|send|message|a?enqueue|defer(?:_async)?|kiq|call_local")
_PACKS_ARGUMENTS = re.compile(
    r"apply(?:_async)?(?:_on_commit)?|signature|subtask|schedule|\w+_with_options|(?:star)?map"
)
_TASK_POSITIONS = {
    **dict.fromkeys(("enqueue", "enqueue_call", "enqueue_job", "async_task", "add_task", "add_job"), 0),
    **dict.fromkeys(("send_task", "signature", "submit", "to_thread", "start_soon", "apply_async"), 0),
    **dict.fromkeys(("enqueue_at", "enqueue_in", "run_in_executor", "Thread", "Process", "Timer"), 1),
}
_TASK_MARK = re.compile(r"(?i)task|actor|job")


class PythonJobs(Reversible):
    families = frozenset({"python"})

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call":
            return
        verb, receiver = call.callee.text, receiver_of(call)
        is_packed = bool(_PACKS_ARGUMENTS.fullmatch(verb))
        tasks = self._held_by(receiver, frame) if receiver and (is_packed or _PASSES_ARGUMENTS.fullmatch(verb)) else []
        given = list(call.arguments)
        if not tasks and verb in _TASK_POSITIONS and not ours_in(self.resolver, call.callee):
            named = argument(call, _TASK_POSITIONS[verb], "func", "f", "target", "function")
            tasks = self._given(named, frame) if named else []
            is_packed = is_packed or verb == "send_task" or bool(option(call, "args", "kwargs"))
            given = given[_TASK_POSITIONS[verb] + 1 :]
        for task in tasks:
            target = self._entered(task, call, given, is_packed, frame)
            yield Link("job", call, target, doubt=among(len(tasks)))

    def _entered(self, task: Callback, call: Node, given: list[Node], is_packed: bool, frame: Frame) -> Frame:
        if is_packed:
            listed = option(call, "args") or next(iter(given), None)
            given = list(listed.children) if listed and listed.kind in ("list", "tuple") else []
        is_bound = any(option(mark, "bind") for mark in task.function.decorators)
        target = enter(self.resolver, task, [call.callee] * is_bound + given, frame)
        if not (keywords := option(call, "kwargs")):
            return target
        values = ((parameter, option(keywords, parameter.name)) for parameter in task.function.parameters)
        bound = ((parameter, tokens_of(self.resolver, value, frame)) for parameter, value in values if value)
        return Frame(target.region, (*target.bindings, *(pair for pair in bound if pair[1])), target.receiver)

    def _held_by(self, receiver: Node, frame: Frame) -> list[Callback]:
        """Options may stand between a task and its verb, as in `task.using(priority=1).enqueue()`."""
        if receiver.kind == "call" and receiver.callee.text in ("using", "configure", "kicker"):
            receiver = list(links_in_chain(receiver))[:3][-1]
        functions = [token for token in tokens_of(self.resolver, receiver, frame) if isinstance(token, Callback)]
        classes = [] if functions else types_of(self.resolver, receiver, frame)
        tasks = (type_ for type_ in classes if any(head_of(base).endswith("Task") for base in type_.bases))
        return functions or [method for type_ in tasks for method in method_of(self.resolver, type_, "run")]

    def _given(self, node: Node, frame: Frame) -> list[Callback]:
        tokens = tokens_of(self.resolver, node, frame)
        named = (task for token in tokens if isinstance(token, Text) for task in self._tasks_named(token.value))
        return [*(token for token in tokens if isinstance(token, Callback)), *map(Callback, named)]

    @memoized
    def _tasks_named(self, text: str) -> list[Declaration]:
        """By the `name` that a decorator gives, or else by the function's dotted path."""
        labels = (place.parent for place in places_of(self.resolver, Text(text)))
        marks = (label.parent for label in labels if label and label.kind == "labeled" and label.text == "name")
        hosts = (mark.parent for mark in marks if mark and is_decorator(mark) and _TASK_MARK.search(head_of(mark)))
        if registered := [host.declaration for host in hosts if host and host.declaration]:
            return registered
        name = text.rpartition(".")[2]
        found = declarations_named(self.resolver, name, filter(is_source, self.resolver.paths_defining(name)))
        return [function for function in found if function.kind == "function" and _is_path_of(text, function)]

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        uses = [use for use in uses_of(self.resolver, function) if not use.call]
        for word in (*uses, *self._strings_naming(function)):
            yield from calls_around(self.resolver, word)
        if function.name == "run":
            yield from self.calls_with_owner(function)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        yield from super().mentions_of(declaration)
        for string in self._strings_naming(declaration):
            holder = string.parent
            if holder and holder.kind in ("pair", "labeled") and holder.parent and option(holder.parent, "task"):
                yield Mention.at("job", string, label="schedule")

    @memoized
    def _strings_naming(self, function: Declaration) -> list[Node]:
        if function.kind != "function" or not function.name or function.parent:
            return []
        names = (option(mark, "name") for mark in function.decorators if _TASK_MARK.search(head_of(mark)))
        own = [name for name in names if name and name.kind == "string"]
        found = [place for name in own for place in places_of(self.resolver, Text(name.text)) if place is not name]
        for file in files_spelling(self.resolver, [function.name], function) if function.decorators else ():
            found += (string for string in file.nodes_of_kind("string") if _is_path_of(string.text, function))
        return found


def _is_path_of(text: str, function: Declaration) -> bool:
    module = function.file.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return f".{module}.{function.name}".endswith(f".{text}")
