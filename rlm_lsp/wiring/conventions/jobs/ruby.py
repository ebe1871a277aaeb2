"""Active Job, Sidekiq, Resque and Action Mailer, where a call on a class runs a method of its instance."""

import re
from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.reading import (
    calls_named,
    files_spelling,
    frames_of,
    head_of,
    option,
    positional,
    receiver_of,
    type_around,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible

_PERFORMS = re.compile(r"perform_(?:later|now|async|sync|inline|in|at|bulk)|push_bulk")
_ENQUEUES = re.compile(r"enqueue(?:_(?:in|at|to))?|perform_all_later|push(?:_bulk)?")
_SETS_OPTIONS = ("set", "with", "delay", "delay_for", "delay_until")


class RubyJobs(Reversible):
    families = frozenset({"ruby"})

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call":
            return
        verb, receiver, given = call.callee.text, receiver_of(call), list(call.arguments)
        is_delayed = receiver is not None and receiver.kind == "call" and head_of(receiver).startswith("delay")
        while receiver and receiver.kind == "call" and head_of(receiver) in _SETS_OPTIONS:
            receiver = receiver_of(receiver)
        if _PERFORMS.fullmatch(verb) and (receiver or verb != "push_bulk") and not option(call, "class"):
            is_own = not receiver or receiver.source in ("self", "self.class")
            types = type_around(self.resolver, call, frame) if is_own else types_of(self.resolver, receiver, frame)
            verb, given = "perform", given[verb.endswith(("_in", "_at")) :]
        elif _ENQUEUES.fullmatch(verb) and receiver and re.match(r"Resque|Sidekiq|Delayed|ActiveJob", receiver.source):
            jobs = (word for job in call.arguments for word in job.walk() if word.text[:1].isupper())
            types = [type_ for word in jobs if word.kind != "string" for type_ in types_of(self.resolver, word, frame)]
            verb, given = "perform", positional(call)[1:]
        elif receiver and (is_delayed or receiver.text.endswith("Mailer") or _is_delivered(call)):
            types = types_of(self.resolver, receiver, frame)
        else:
            return
        targets = [target for type_ in types for target in frames_of(self.resolver, type_, verb, given, frame)]
        yield from (Link("job", call, target, doubt=among(len(targets))) for target in targets)

    def calls_toward(self, function: Declaration) -> Iterable[Node]:
        if function.name == "perform":
            own = (node for node in function.file.nodes_of_kind("call") if _PERFORMS.fullmatch(node.callee.text))
            return [*self.calls_with_owner(function), *own]
        if not function.name or not owners(self.resolver, function):
            return ()
        verbs = (
            "delay",
            "deliver",
            "deliver_later",
            "deliver_now",
            *(owner.name for owner in owners(self.resolver, function) if "Mailer" in owner.name),
        )
        name = function.name.rstrip("!?=")
        files = (file for verb in verbs for file in files_spelling(self.resolver, [verb, name], function))
        return calls_named(files, [function.name])


def _is_delivered(call: Node) -> bool:
    return call.parent is not None and call.parent.kind == "member" and call.parent.text.startswith("deliver")
