"""Symfony and Laravel name a listener's method in a string: `[CrateSealed::class => 'noteSealing']`."""

from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Built, Constant, Frame, Link, Text, Type
from rlm_lsp.wiring.keys import Key, name_of, places_of
from rlm_lsp.wiring.reading import (
    argument,
    calls_around,
    elements,
    files_spelling,
    frames_of,
    marks_of,
    positional,
    receiver_of,
    type_around,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.tokens import tokens_of

_LISTS_EVENTS = ("getSubscribedEvents", "subscribe")


class Subscribers(Reversible):
    families = frozenset({"php"})
    words = (*_LISTS_EVENTS, "AsEventListener")

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call" or call.callee.text not in ("dispatch", "event"):
            return
        given = [*positional(call)[:2], *filter(None, [receiver_of(call)] if "path" in call.callee.flags else [])]
        keys = {key for value in given for key in self._keys(value, frame)}
        found = [(key, target, wire) for key in keys for target, wire in self._listeners().get(key, ())]
        for key, target, wire in sorted(found, key=lambda listener: (listener[2].file.path, listener[2].start)):
            yield Link("event", call, target, label=name_of(key), wire=wire, doubt=0.2 + among(len(found)) / 2)

    def _keys(self, node: Node, frame: Frame | None = None) -> list[Key]:
        tokens = tokens_of(self.resolver, node, frame)
        named = [token for token in tokens if isinstance(token, Text | Constant)]
        is_object = not named or any(isinstance(token, Built) for token in tokens)
        return [*named, *map(Type, types_of(self.resolver, node, frame) if is_object else ())]

    @memoized
    def _listeners(self) -> dict[Key, list[tuple[Frame, Node]]]:
        found: dict[Key, list[tuple[Frame, Node]]] = {}
        for event, type_, name in (*self._listed(), *self._marked()):
            for key in self._keys(event):
                found.setdefault(key, []).extend((target, event) for target in frames_of(self.resolver, type_, name))
        return found

    def _listed(self) -> Iterator[tuple[Node, Declaration, str]]:
        files = ((name, file) for name in _LISTS_EVENTS for file in files_spelling(self.resolver, [name]))
        for function in (found for name, file in files for found in file.declarations_named(name)):
            for pair in (node for node in function.node.walk() if node.kind == "pair"):
                names = [name.text for name in elements(pair.children[-1]) if name.kind == "string"]
                yield from (
                    (pair.children[0], type_, name) for type_ in type_around(self.resolver, pair) for name in names
                )

    def _marked(self) -> Iterator[tuple[Node, Declaration, str]]:
        for file in files_spelling(self.resolver, ["AsEventListener"]):
            for type_ in file.declarations("class"):
                for mark in marks_of(type_, "AsEventListener"):
                    if event := argument(mark, 0, "event"):
                        method = argument(mark, 1, "method")
                        yield event, type_, method.text if method else "__invoke"

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        for key, listeners in self._listeners().items():
            if any(target.region is function.node for target, _ in listeners):
                yield from (
                    call for place in places_of(self.resolver, key) for call in calls_around(self.resolver, place)
                )
