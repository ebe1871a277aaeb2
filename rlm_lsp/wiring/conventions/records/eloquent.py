"""Eloquent tells a model's observers, and the closures that `booted` registers, of each change."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import methods
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.conventions.records.lifecycle import (
    CREATE,
    DELETE,
    SAVE,
    UPDATE,
    Hook,
    Lifecycle,
    changes_in,
    verbs,
)
from rlm_lsp.wiring.frames import Callback, Frame, Type
from rlm_lsp.wiring.reading import (
    base_names,
    calls_named,
    elements,
    field_value,
    files_spelling,
    frames_of,
    heirs_of,
    lineage_of,
    marks_of,
    positional,
    receiver_of,
    type_around,
    types_of,
)
from rlm_lsp.wiring.servers import servers_of
from rlm_lsp.wiring.stores import uses_of
from rlm_lsp.wiring.tokens import tokens_of

_EVENTS = [
    stem + ending for stem in ("creat", "updat", "sav", "delet", "restor", "forceDelet") for ending in ("ing", "ed")
]


class Eloquent(Lifecycle):
    families = frozenset({"php"})
    words = ("Eloquent",)
    changes_by_verb = verbs(
        ("save push updateOrCreate", SAVE),
        ("create forceCreate createMany firstOrCreate createOrFirst", CREATE),
        ("update touch increment decrement restore", UPDATE),
        ("delete destroy forceDelete", DELETE),
    )

    def is_model(self, type_: Declaration) -> bool:
        return any(
            re.search(r"Model$|^(?:Authenticatable|User|Pivot)$", name) for name in base_names(self.resolver, type_)
        )

    def hooks_of(self, model: Declaration) -> Iterator[Hook]:
        resolver, lineage = self.resolver, lineage_of(self.resolver, model)
        for observer, wire in ((found, wire) for owner, found, wire in self._observers() if owner in lineage):
            for name in (method.name for method in methods(resolver, observer) if method.name in _EVENTS):
                yield from (
                    Hook(name, changes_in(name), target, wire) for target in frames_of(resolver, observer, name)
                )
        providers = files_spelling(resolver, [model.name, "boot"], model)
        for call in calls_named(dict.fromkeys([*(holder.file for holder in lineage), *providers]), _EVENTS):
            if "path" in call.callee.flags and any(owner in lineage for owner in self._receiving(call)):
                name = call.callee.text
                for token in (token for given in call.arguments for token in tokens_of(resolver, given)):
                    if isinstance(token, Callback):
                        yield Hook(name, changes_in(name), Frame(token.function.node, (), model), call)
        events = field_value(resolver, model, "dispatchesEvents")
        for pair in (entry for entry in (events.children if events else ()) if entry.kind == "pair"):
            name = pair.children[0].text
            for event in types_of(resolver, pair.children[-1]):
                yield from (
                    Hook(name, changes_in(name), server.frame, pair) for server in servers_of(resolver, Type(event))
                )

    def _receiving(self, call: Node) -> list[Declaration]:
        receiver = receiver_of(call)
        is_own = receiver is not None and receiver.kind == "self_type"
        return type_around(self.resolver, call) if is_own else types_of(self.resolver, receiver)

    @memoized
    def _observers(self) -> list[tuple[Declaration, Declaration, Node]]:
        """Each is a model, its observer and the place that joins them."""
        resolver = self.resolver
        calls = calls_named(files_spelling(resolver, ["observe"]), ["observe"])
        joined = [(model, given) for call in calls for model in self._receiving(call) for given in positional(call)]
        for model in (
            type_ for file in files_spelling(resolver, ["ObservedBy"]) for type_ in file.declarations("class")
        ):
            joined += ((model, given) for mark in marks_of(model, "ObservedBy") for given in positional(mark))
        for field in (
            found for file in files_spelling(resolver, ["observers"]) for found in file.declarations_named("observers")
        ):
            pairs = (entry.children for entry in (field.value.children if field.value else ()) if entry.kind == "pair")
            joined += ((model, pair[-1]) for pair in pairs for model in types_of(resolver, pair[0]))
        named = ((model, element) for model, given in joined for element in elements(given))
        return [(model, observer, element) for model, element in named for observer in types_of(resolver, element)]

    def models_hooked_by(self, function: Declaration) -> Iterator[Declaration]:
        resolver, call = self.resolver, function.node.parent
        if function.name in _EVENTS:
            heirs = heirs_of(resolver, function)
            yield from (model for model, observer, _ in self._observers() if observer in heirs)
        elif call and call.kind == "call" and call.callee.text in _EVENTS:
            yield from (*self._receiving(call), *heirs_of(resolver, function))
        elif function.name == "handle":
            events = (event for parameter in function.parameters[:1] for event in types_of(resolver, parameter.type))
            yield from (
                model for event in events for use in uses_of(resolver, event) for model in type_around(resolver, use)
            )
