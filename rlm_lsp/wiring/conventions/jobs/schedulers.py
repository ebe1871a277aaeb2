"""Hangfire takes a job as an expression, `Enqueue<Printer>(printer => printer.Print(id))`, and Quartz as a type."""

from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.overloads import arguments_of
from rlm_lsp.wiring.calls import links_of_call
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.reading import (
    calls_around,
    calls_named,
    files_spelling,
    frames_of,
    positional,
    type_arguments,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible

_ENQUEUES = ("Enqueue", "Schedule", "AddOrUpdate", "ContinueJobWith", "ContinueWith")
_RUNS = ("Execute", "execute", "executeInternal")


class Hangfire(Reversible):
    families = frozenset({"csharp"})
    words = ("Hangfire",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        lambdas = (given.declaration for given in call.arguments) if call.callee.text in _ENQUEUES else ()
        for job in (function.value for function in lambdas if function and function.value):
            if job.kind != "call":
                continue
            types = [type_ for given in type_arguments(call) for type_ in types_of(self.resolver, given)]
            targets = [
                run
                for type_ in types
                for run in frames_of(self.resolver, type_, job.callee.text, arguments_of(job), frame)
            ]

            targets += (link.target for link in links_of_call(self.resolver, job, frame))
            yield from (Link("job", call, target, doubt=0) for target in dict.fromkeys(targets))

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        files = (file for verb in _ENQUEUES for file in files_spelling(self.resolver, [verb, function.name], function))
        for job in calls_named(files, [function.name]):
            yield from calls_around(self.resolver, job)


class Quartz(Reversible):
    families = frozenset({"csharp", "jvm"})
    words = ("Quartz", "quartz")

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind == "call" and call.callee.text in (
            "newJob",
            "ofType",
            "Create",
            "OfType",
            "AddJob",
            "ScheduleJob",
        ):
            is_job = call.callee.text != "Create" or call.callee.source.startswith("JobBuilder")
            named = (*type_arguments(call), *positional(call)[:1]) if is_job else ()
            for type_ in (type_ for given in named for type_ in types_of(self.resolver, given, frame)):
                for name in _RUNS:
                    yield from (
                        Link("job", call, target, doubt=0.2) for target in frames_of(self.resolver, type_, name)
                    )

    def calls_toward(self, function: Declaration) -> Iterable[Node]:
        return self.calls_with_owner(function) if function.name in _RUNS else ()
