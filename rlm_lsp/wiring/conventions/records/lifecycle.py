"""What the ORMs share: a verb such as `save` causes changes to a model's record, and a hook waits for some changes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar, Literal, NamedTuple

from rlm_lsp.base.inflection import camelized, singular, underscored
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.reading import (
    calls_named,
    files_spelling,
    links_in_chain,
    receiver_of,
    type_around,
    types_named,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible

Change = Literal["create", "update", "delete", "validate", "touch", "build", "load", "relate"]
Changes = frozenset[Change]

CREATE, UPDATE, DELETE = Changes({"create"}), Changes({"update"}), Changes({"delete"})
SAVE = CREATE | UPDATE
GUESS_DOUBT = 0.6
"""For a model that is known only by the name of a variable or an association."""

_CHANGES: dict[str, Changes] = {
    "creat|insert|persist": CREATE,
    "updat|restor": UPDATE,
    "destroy|delet|remov|trash": DELETE,
    "sav": SAVE,
    "validat": Changes({"validate"}),
    "touch": Changes({"touch"}),
    "initialize": Changes({"build"}),
    "find|load|retriev": Changes({"load"}),
    "m2m": Changes({"relate"}),
    "commit": SAVE | DELETE | {"touch"},
}


class Hook(NamedTuple):
    name: str
    changes: Changes
    frame: Frame
    wire: Node | None = None
    doubt: float = 0.1


def changes_in(name: str) -> Changes:
    """Those that a hook such as `after_create` or `PrePersist` waits for."""
    return next((changes for stem, changes in _CHANGES.items() if re.search(stem, name.lower())), Changes())


def verbs(*groups: tuple[str, Changes]) -> dict[str, Changes]:
    return {name: changes for names, changes in groups for name in names.split()}


class Lifecycle(Reversible):
    changes_by_verb: ClassVar[Mapping[str, Changes]]

    def is_model(self, type_: Declaration) -> bool:
        return True

    def hooks_of(self, model: Declaration) -> Iterable[Hook]:
        raise NotImplementedError

    def models_hooked_by(self, function: Declaration) -> Iterable[Declaration]:
        """Too many only cost time."""
        raise NotImplementedError

    def models_changed_by(self, call: Node, frame: Frame) -> tuple[list[Declaration], float]:
        """With the doubt. By default, the record or the query that receives the call tells."""
        return self.models_in(receiver_of(call), call, frame)

    def models_in(self, subject: Node | None, call: Node, frame: Frame) -> tuple[list[Declaration], float]:
        if not subject or subject.kind in ("self", "super", "self_type") or subject.source == "super()":
            return list(filter(self.is_model, type_around(self.resolver, call, frame))), 0.0
        for node in links_in_chain(subject):
            word = node.callee if node.kind == "call" else node
            is_own = node is not subject and (node.kind == "self" or node.text == "self")
            if not is_own and (types := types_of(self.resolver, node, frame)):
                # A record's member is another thing than the record, but a query on its class is not.
                is_meant = node is subject or node.kind == "call" or word.text[:1].isupper() or word.text == "cls"
                return list(filter(self.is_model, types if is_meant else ())), 0.0
            if word.kind in ("name", "member") and (guessed := self._models_called(word)):
                return guessed, GUESS_DOUBT
        return [], 0.0

    def _models_called(self, word: Node) -> list[Declaration]:
        """`@new_crate` and `barn.crates` are taken for a `Crate`."""
        terms = underscored(word.text.lstrip("@$_")).removesuffix("_set").split("_")
        tails = ("_".join(terms[start:]) for start in range(len(terms)))
        names = (camelized(name) for tail in tails for name in (tail, singular(tail)) if name)
        groups = (list(filter(self.is_model, types_named(self.resolver, name, word.file))) for name in names)
        return next(filter(None, groups), [])

    @memoized
    def _hooks(self, model: Declaration) -> list[Hook]:
        return list(self.hooks_of(model))

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        changes = self.changes_by_verb.get(call.callee.text) if call.kind == "call" else None
        if not changes:
            return
        models, doubt = self.models_changed_by(call, frame)
        for model in models:
            for hook in self._hooks(model):
                if hook.changes & changes and hook.frame.region.declaration is not call.scope.function:
                    weakness = doubt + hook.doubt + among(len(models))
                    label = f"{model.name} {hook.name}"
                    yield Link("hook", call, hook.frame, "possible", label, hook.wire, weakness)

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        for model in dict.fromkeys(filter(self.is_model, self.models_hooked_by(function))):
            hooks = [hook for hook in self._hooks(model) if hook.frame.region is function.node]
            names = [
                name for name, changes in self.changes_by_verb.items() if any(hook.changes & changes for hook in hooks)
            ]
            variable = underscored(model.name)
            for word in dict.fromkeys(name.rstrip("!?") for name in names):
                for spelling in (model.name, variable, f"{variable}s"):
                    yield from calls_named(files_spelling(self.resolver, [spelling, word], model), names)
