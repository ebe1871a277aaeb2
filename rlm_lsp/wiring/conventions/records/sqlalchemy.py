"""SQLAlchemy runs a model's listeners once a session has been handed its record."""

from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.conventions.records.lifecycle import DELETE, SAVE, Hook, Lifecycle, changes_in, verbs
from rlm_lsp.wiring.frames import Callback, Frame
from rlm_lsp.wiring.reading import (
    argument,
    calls_named,
    elements,
    files_spelling,
    lineage_of,
    positional,
    receiver_of,
    types_of,
)
from rlm_lsp.wiring.tokens import tokens_of


class SqlAlchemy(Lifecycle):
    families = frozenset({"python"})
    words = ("sqlalchemy",)
    changes_by_verb = verbs(("add add_all merge", SAVE), ("delete", DELETE))

    def models_changed_by(self, call: Node, frame: Frame) -> tuple[list[Declaration], float]:
        session = receiver_of(call)
        is_session = session and any(word in session.source.lower() for word in ("session", "db"))
        records = elements(argument(call, 0)) if is_session and self._listeners() else []
        return self.models_in(records[0], call, frame) if records else ([], 0.0)

    def hooks_of(self, model: Declaration) -> Iterable[Hook]:
        return [hook for owner, hook in self._listeners() if owner in lineage_of(self.resolver, model)]

    def models_hooked_by(self, function: Declaration) -> Iterable[Declaration]:
        return [owner for owner, hook in self._listeners() if hook.frame.region is function.node]

    @memoized
    def _listeners(self) -> list[tuple[Declaration, Hook]]:
        names = ("listen", "listens_for")
        files = dict.fromkeys(file for name in names for file in files_spelling(self.resolver, [name, "sqlalchemy"]))
        return [found for call in calls_named(files, names) for found in self._registered_by(call)]

    def _registered_by(self, call: Node) -> Iterator[tuple[Declaration, Hook]]:
        given = positional(call)
        function = call.parent if call.callee.text == "listens_for" else argument(call, 2)
        for token in tokens_of(self.resolver, function) if function and len(given) > 1 else ():
            if isinstance(token, Callback):
                hook = Hook(given[1].text, changes_in(given[1].text), Frame(token.function.node), call)
                yield from ((model, hook) for model in types_of(self.resolver, given[0]))
