"""BullMQ and Bull, where a queue's name joins `queue.add("label", data)` to a worker or a NestJS processor."""

from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import methods
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.frames import Built, Callback, Constant, Frame, Link, Text, Tokens
from rlm_lsp.wiring.keys import name_of, places_of
from rlm_lsp.wiring.reading import (
    calls_around,
    calls_named,
    files_spelling,
    head_of,
    marks_of,
    option,
    positional,
    receiver_of,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.stores import uses_of
from rlm_lsp.wiring.tokens import entry_of, tokens_anywhere, tokens_of

_ADDS = ("add", "addBulk", "upsertJobScheduler")

Names = frozenset[Text | Constant]


class Worker(NamedTuple):
    queues: Names
    jobs: Names
    """Empty if it takes them all."""
    function: Declaration
    wire: Node


class Bull(Reversible):
    families = frozenset({"ecmascript"})
    words = ("bullmq", "bull")

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        receiver = receiver_of(call)
        if not receiver or call.callee.text not in _ADDS or not (queues := self._queues(receiver, frame)):
            return
        given = positional(call)[:1]
        if call.callee.text == "addBulk":
            given = [name for value in given for node in value.walk() if (name := option(node, "name"))]
        jobs = _names(tuple(token for value in given for token in tokens_of(self.resolver, value, frame)))
        workers = [worker for worker in self._workers() if worker.queues & queues]
        workers = [worker for worker in workers if not (worker.jobs and jobs) or worker.jobs & jobs]
        for worker in workers:
            # The job stands for its name, so that a switch on `job.name` enters one arm.
            bindings = tuple((parameter, tuple(jobs)) for parameter in worker.function.parameters[:1] if jobs)
            target, label = Frame(worker.function.node, bindings), min(map(name_of, jobs or queues))
            yield Link("job", call, target, label=label, wire=worker.wire, doubt=among(len(workers)))

    def _queues(self, holder: Node, frame: Frame | None = None) -> Names:
        declared = [found.declaration for found in ours_in(self.resolver, holder)]
        declared += [given for field in declared if field.value and (given := field.value.declaration)]
        if marks := [mark for found in declared for mark in marks_of(found, "InjectQueue")]:
            return frozenset(name for mark in marks for name in self._first_name(mark))
        tokens = tokens_of(self.resolver, holder, frame)
        if not any(isinstance(token, Built) for token in tokens) and "queue" in holder.source.lower():
            tokens = tokens_anywhere(self.resolver, holder, frame)
        made = (token.frame for token in tokens if isinstance(token, Built) and not token.type)
        queues = (home for home in made if head_of(home.region).endswith(("Queue", "Bull")))
        return frozenset(name for home in queues for name in self._first_name(home.region, home))

    def _first_name(self, call: Node, frame: Frame | None = None) -> Names:
        tokens = tuple(token for given in positional(call)[:1] for token in tokens_of(self.resolver, given, frame))
        return _names((*tokens, *entry_of(self.resolver, tokens, "name")))

    @memoized
    def _workers(self) -> list[Worker]:
        resolver, found = self.resolver, list[Worker]()
        for file in files_spelling(resolver, ["Processor"]):
            marked = ((type_, mark) for type_ in file.declarations("class") for mark in marks_of(type_, "Processor"))
            for type_, mark in marked:
                for method in methods(resolver, type_):
                    own = marks_of(method, "Process")
                    if own or method.name == "process":
                        jobs = self._first_name(own[0]) if own else frozenset()
                        found.append(Worker(self._first_name(mark), jobs, method, own[0] if own else mark))
        for call in calls_named(files_spelling(resolver, ["Worker", "bullmq"]), ["Worker"]):
            found += (Worker(self._first_name(call), frozenset(), run, call) for run in self._functions(call))
        paths = [path for word in ("queue", "Queue") for path in files_spelling(resolver, ["process", word])]
        for call in calls_named(dict.fromkeys(paths), ["process"]):
            if (receiver := receiver_of(call)) and (functions := self._functions(call)):
                jobs = self._first_name(call) - {Text("*")} if len(call.arguments) > 1 else frozenset()
                found += (Worker(self._queues(receiver), jobs, run, call) for run in functions)
        return found

    def _functions(self, call: Node) -> list[Declaration]:
        tokens = (token for given in positional(call) for token in tokens_of(self.resolver, given))
        return [token.function for token in tokens if isinstance(token, Callback)]

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        queues = (queue for worker in self._workers() if worker.function is function for queue in worker.queues)
        for place in (place for queue in queues for place in places_of(self.resolver, queue)):
            holder = next((node.declaration for node in place.ancestors() if node.declaration), None)
            uses = uses_of(self.resolver, holder) if holder and holder.kind in ("variable", "field") else []
            yield from (call for use in uses for call in calls_around(self.resolver, use))
            yield from calls_named([place.file], _ADDS)


def _names(tokens: Tokens) -> Names:
    return frozenset(token for token in tokens if isinstance(token, Text | Constant))
