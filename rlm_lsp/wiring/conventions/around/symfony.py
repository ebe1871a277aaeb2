"""Doctrine tells its listeners of every flush, and Symfony's validator runs the class of each constraint."""

from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.reading import (
    calls_named,
    files_spelling,
    frames_of,
    head_of,
    lineage_of,
    positional,
    types_named,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible

_EVENTS_BY_VERB = {
    "flush": ("preFlush", "onFlush", "postFlush", "postPersist", "preUpdate", "postUpdate", "postRemove"),
    "persist": ("prePersist",),
    "remove": ("preRemove",),
}


class DoctrineListeners(Reversible):
    families = frozenset({"php"})
    words = ("Doctrine",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        events = _EVENTS_BY_VERB.get(call.callee.text, ()) if call.kind == "call" else ()
        if events and not ours_in(self.resolver, call.callee):
            found = [listener for event in events for listener in self._listeners(event)]
            yield from (
                Link("hook", call, Frame(it.node), label=it.name, doubt=0.6 + among(len(found))) for it in found
            )

    @memoized
    def _listeners(self, event: str) -> list[Declaration]:
        """A listener takes the event's arguments, which an entity's own callback seldom does."""
        named = (found for file in files_spelling(self.resolver, [event]) for found in file.declarations_named(event))
        return [
            it for it in named if it.kind == "function" and any("EventArgs" in p.node.source for p in it.parameters)
        ]

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        for verb in (verb for verb, events in _EVENTS_BY_VERB.items() if function.name in events):
            yield from calls_named(files_spelling(self.resolver, [verb], function), [verb])


class Constraints(Reversible):
    families = frozenset({"php"})
    words = ("ConstraintValidator",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call" or call.callee.text != "validate" or ours_in(self.resolver, call.callee):
            return
        types = (type_ for given in positional(call)[:1] for type_ in types_of(self.resolver, given, frame))
        for holder in (holder for type_ in types for holder in lineage_of(self.resolver, type_)):
            fields = holder.inner.of_kind("field") if holder.inner else []
            for mark in (mark for marked in (holder, *fields) for mark in marked.decorators):
                name = head_of(mark).rpartition("\\")[2]
                for validator in types_named(self.resolver, f"{name}Validator", call.file):
                    targets = frames_of(self.resolver, validator, "validate")
                    yield from (Link("hook", call, target, label=name, wire=mark, doubt=0.2) for target in targets)

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        if function.name == "validate" and function.parent and function.parent.name.endswith("Validator"):
            yield from calls_named(files_spelling(self.resolver, ["ValidatorInterface"], function), ["validate"])
