"""Django sends `post_save` and the like for the model whose record is saved or deleted."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.conventions.records.lifecycle import (
    CREATE,
    DELETE,
    SAVE,
    Changes,
    Hook,
    Lifecycle,
    changes_in,
    verbs,
)
from rlm_lsp.wiring.django import USER_NAMES, meta_model, models_named_by, serializers_in
from rlm_lsp.wiring.frames import Callback, Frame, Link
from rlm_lsp.wiring.reading import (
    argument,
    base_names,
    calls_named,
    elements,
    files_spelling,
    frames_of,
    head_of,
    heirs_of,
    option,
    receiver_of,
)
from rlm_lsp.wiring.stores import is_decorator
from rlm_lsp.wiring.tokens import tokens_of

_SIGNALS = ("pre_save", "post_save", "pre_delete", "post_delete", "m2m_changed")
_USER = re.compile(r"(?:User|get_user_model\(\))\.objects.*|(?:\w+\.)*user", re.DOTALL)
_RELATE = Changes({"relate"})
_BUILD = Changes({"build"})
"""A manager's `create` calls the model's own `save`."""
_ANY_SENDER_DOUBT = 1.0


class Receiver(NamedTuple):
    signal: str
    sender: Node | None
    function: Declaration
    wire: Node


class DjangoSignals(Lifecycle):
    families = frozenset({"python"})
    words = ("django",)
    changes_by_verb = verbs(
        ("save asave", SAVE),
        ("create acreate get_or_create aget_or_create create_user create_superuser", CREATE | _BUILD),
        ("update_or_create aupdate_or_create", SAVE | _BUILD),
        ("delete adelete", DELETE),
        ("add remove set clear", _RELATE),
    )

    def is_model(self, type_: Declaration) -> bool:
        bases = base_names(self.resolver, type_)
        return any(name.endswith(("Model", "AbstractUser", "AbstractBaseUser")) for name in bases)

    def models_changed_by(self, call: Node, frame: Frame) -> tuple[list[Declaration], float]:
        subject = receiver_of(call)
        if not subject:
            return [], 0.0
        if self.changes_by_verb[call.callee.text] == _RELATE:
            senders = (found.sender for found in self._receivers() if found.signal == "m2m_changed")
            related = (sender for sender in senders if sender and sender.source.endswith(f".{subject.text}.through"))
            return [model for sender in related for model in models_named_by(self.resolver, sender)], 0.3
        forms = serializers_in(self.resolver, subject, frame) if call.callee.text == "save" else []
        if saved := [model for form in forms for model in meta_model(self.resolver, form)]:
            return ([] if option(call, "commit") else saved), 0.3
        return self.models_in(subject, call, frame)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        yield from super().links_of_call(call, frame)
        changes, subject = (
            self.changes_by_verb.get(call.callee.text) if call.kind == "call" else None,
            receiver_of(call),
        )
        if changes and subject and _USER.fullmatch(subject.source):
            for signal, _, function, wire in self._receivers_for_stock_user():
                if changes_in(signal) & changes:
                    yield Link("hook", call, Frame(function.node), label=f"User {signal}", wire=wire, doubt=0.4)

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        yield from super().calls_toward(function)
        if any(found.function is function for found in self._receivers_for_stock_user()):
            yield from calls_named(files_spelling(self.resolver, ["User"], function), self.changes_by_verb)

    def _receivers_for_stock_user(self) -> Iterator[Receiver]:
        """Django's own user is no model of ours."""
        for found in self._receivers():
            if (
                found.sender
                and head_of(found.sender) in USER_NAMES
                and not models_named_by(self.resolver, found.sender)
            ):
                yield found

    def hooks_of(self, model: Declaration) -> Iterator[Hook]:
        yield from (Hook("save", _BUILD, target) for target in frames_of(self.resolver, model, "save"))
        for signal, sender, function, wire in self._receivers():
            if not sender or model in models_named_by(self.resolver, sender):
                yield Hook(signal, changes_in(signal), Frame(function.node), wire, 0.1 if sender else _ANY_SENDER_DOUBT)

    def models_hooked_by(self, function: Declaration) -> Iterable[Declaration]:
        if function.name == "save":
            return heirs_of(self.resolver, function)
        senders = (found.sender for found in self._receivers() if found.function is function and found.sender)
        return [model for sender in senders for model in models_named_by(self.resolver, sender)]

    @memoized
    def _receivers(self) -> list[Receiver]:
        files = ((signal, file) for signal in _SIGNALS for file in files_spelling(self.resolver, [signal]))
        words = (word for signal, file in files for word in file.nodes_with_text(signal))
        return [found for word in words for found in self._receivers_at(word)]

    def _receivers_at(self, signal: Node) -> Iterator[Receiver]:
        call = next((holder for holder in signal.ancestors() if holder.kind == "call"), None)
        if call and call.callee.text == "connect" and receiver_of(call) is signal:
            given, sender = argument(call, 0, "receiver"), argument(call, 1, "sender")
        elif call and is_decorator(call) and signal in elements(argument(call, 0, "signal")):
            given, sender = call.parent, option(call, "sender")
        else:
            return
        for token in tokens_of(self.resolver, given) if given else ():
            if isinstance(token, Callback):
                yield Receiver(signal.text, sender, token.function, call)
