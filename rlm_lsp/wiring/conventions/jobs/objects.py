"""An application's own job classes, which a queue stores by name and runs by one method.

new ExportTask().schedule(props)                 runs ExportTask.perform
$queue->push($this->emailJob->withParams($to))   runs EmailJob::execute
"""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import lineage, methods, owners, upper_bounds
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import Class, Instance
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Built, Callback, Frame, Link
from rlm_lsp.wiring.keys import sending_strength, words_of
from rlm_lsp.wiring.reading import calls_around, receiver_of
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.servers import is_handler_name
from rlm_lsp.wiring.stores import uses_of
from rlm_lsp.wiring.tokens import is_own_receiver, method_of, tokens_of

_DEFERS = frozenset({"schedule", "enqueue", "queue", "dispatch", "push", "submit", "delay", "later", "defer"})
_JOB = re.compile(r"(?:Job|Task|Worker)$")


class JobObjects(Reversible):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call":
            return
        function, types = call.scope.function, list[Declaration]()
        if function and frame.receiver and _defers(function.name) and sending_strength(call) == 0:
            types.append(frame.receiver)  # The job's own `schedule` hands it to the queue.
        if _defers(call.callee.text):
            receiver = None if is_own_receiver(self.resolver, call.callee) else receiver_of(call)
            types += (type_ for job in (receiver, *call.arguments[:1]) if job for type_ in self._types(job, frame))
        runs = [(type_, run) for type_ in dict.fromkeys(types) for run in self._runs(type_)]
        for type_, run in runs:
            target = run.frame or Frame(run.function.node)
            yield Link("job", call, target, label=type_.name, doubt=0.5 + among(len(runs)))

    def _types(self, job: Node, frame: Frame) -> list[Declaration]:
        built = [it.type for it in tokens_of(self.resolver, job, frame) if isinstance(it, Built) and it.type]
        values = upper_bounds(self.resolver, self.resolver.infer(job))
        found = built or [value.type for value in values if isinstance(value, Instance | Class)]
        # A method that sets the job's parameters returns the job.
        inner = receiver_of(job) if job.kind == "call" and not found else None
        return self._types(inner, frame) if inner else found

    @memoized
    def _runs(self, type_: Declaration) -> list[Callback]:
        types = [view.type for view in lineage(self.resolver, Instance(type_)) if isinstance(view, Instance)]
        if type_.file.is_library or not any(_JOB.search(it.name) for it in types):
            return []
        names = (method.name for it in types for method in methods(self.resolver, it) if is_handler_name(method.name))
        found = (run for name in dict.fromkeys(names) for run in method_of(self.resolver, type_, name))
        return [run for run in found if "abstract" not in run.function.flags][:2]

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        for owner in owners(self.resolver, function) if is_handler_name(function.name) else ():
            uses = uses_of(self.resolver, owner) if self._runs(owner) else []
            yield from (call for use in uses for call in calls_around(self.resolver, use))


def _defers(name: str) -> bool:
    return not _DEFERS.isdisjoint(words_of(name))
