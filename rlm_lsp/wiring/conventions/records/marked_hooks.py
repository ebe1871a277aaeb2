"""Hooks that a name marks: `@PrePersist` in JPA and Doctrine, `@BeforeInsert` in TypeORM, `AfterCreate` in GORM."""

import re
from collections.abc import Iterator
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import methods
from rlm_lsp.resolve.infer.calls import returned_by
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.conventions.records.lifecycle import (
    CREATE,
    DELETE,
    SAVE,
    UPDATE,
    Changes,
    Hook,
    Lifecycle,
    changes_in,
    verbs,
)
from rlm_lsp.wiring.frames import Frame
from rlm_lsp.wiring.reading import (
    elements,
    files_spelling,
    frames_of,
    head_of,
    heirs_of,
    lineage_of,
    links_in_chain,
    marks_of,
    positional,
    receiver_of,
    type_arguments,
    types_of,
)
from rlm_lsp.wiring.stores import uses_of

_HOOK = re.compile(r"(?:Pre|Post|Before|After)(?:Persist|Insert|Create|Update|Save|Remove|Delete|Destroy|Load|Find)")
_STORE = re.compile(r"(?i)repo|manager|dao|session|(?:\b|_)em\b|entity")


class MarkedHooks(Lifecycle):
    families = frozenset({"jvm", "php", "ecmascript"})
    words: ClassVar[tuple[str, ...]] = ("persistence", "Doctrine", "typeorm", "sequelize")
    changes_by_verb = verbs(
        ("save saveAll saveAndFlush saveOrUpdate merge persist upsert", SAVE),
        ("insert create createWithCtx findOrCreate", CREATE),
        ("update", UPDATE),
        ("delete deleteAll remove destroy", DELETE),
    )

    def models_changed_by(self, call: Node, frame: Frame) -> tuple[list[Declaration], float]:
        subject = receiver_of(call)
        if not subject or not _STORE.search(subject.source):
            return self.models_in(subject, call, frame) if subject else ([], 0.0)
        if kept := self._kept_by(subject):
            return kept if call.callee.text != "create" else [], 0.0
        given = positional(call)[:1] if call.callee.text != "create" else []
        return self.models_in(given[0], call, frame) if given else ([], 0.0)

    def _kept_by(self, repository: Node) -> list[Declaration]:
        """The model of `getRepository(Crate)`, or of a `Repository<Crate>`."""
        held = [found.declaration for found in ours_in(self.resolver, repository)]
        for written in (repository, *(node for it in held for node in (it.value, it.type) if node)):
            if written.children and head_of(written).endswith("Repository"):
                for model in (*type_arguments(written), *positional(written))[:1]:
                    return types_of(self.resolver, model)
        return []

    @memoized
    def _subscribers(self) -> list[tuple[Declaration, Declaration]]:
        """TypeORM's, each with the model that its `listenTo` returns."""
        files = files_spelling(self.resolver, ["listenTo", "EventSubscriber"])
        return [
            (method.parent, model)
            for method in (found for file in files for found in file.declarations_named("listenTo"))
            for result in returned_by(method)
            for model in types_of(self.resolver, result)
            if method.parent
        ]

    def hook_names(self, method: Declaration) -> list[str]:
        own = [method.name[:1].upper() + method.name[1:]] if method.parent in dict(self._subscribers()) else []
        return [name for name in (*own, *map(head_of, method.decorators)) if _HOOK.fullmatch(name)]

    def hooks_of(self, model: Declaration) -> Iterator[Hook]:
        marks = (mark for holder in lineage_of(self.resolver, model) for mark in marks_of(holder, "EntityListeners"))
        named = (element for mark in marks for given in positional(mark) for element in elements(given))
        subscribers = (subscriber for subscriber, heard in self._subscribers() if heard is model)
        for holder in (
            model,
            *subscribers,
            *(listener for element in named for listener in types_of(self.resolver, element)),
        ):
            for method in methods(self.resolver, holder):
                for name in self.hook_names(method):
                    targets = frames_of(self.resolver, holder, method.name)
                    yield from (Hook(name, changes_in(name), target) for target in targets)

    def models_hooked_by(self, function: Declaration) -> Iterator[Declaration]:
        for heir in heirs_of(self.resolver, function) if self.hook_names(function) else ():
            yield heir
            yield from (model for subscriber, model in self._subscribers() if subscriber is heir)
            for use in uses_of(self.resolver, heir):
                marked = (
                    node.parent
                    for node in use.ancestors()
                    if node.kind == "call" and head_of(node) == "EntityListeners"
                )
                yield from (host.declaration for host in marked if host and host.declaration)


class Gorm(MarkedHooks):
    families = frozenset({"go"})
    words = ("gorm",)
    changes_by_verb = verbs(
        ("Save", SAVE),
        ("Create CreateInBatches FirstOrCreate", CREATE),
        ("Update Updates", UPDATE),
        ("Delete", DELETE),
        ("First Last Take Find", Changes({"load"})),
    )

    def hook_names(self, method: Declaration) -> list[str]:
        return [method.name] if _HOOK.fullmatch(method.name) else []

    def hooks_of(self, model: Declaration) -> Iterator[Hook]:
        names = (
            moment + verb for moment in ("Before", "After") for verb in ("Save", "Create", "Update", "Delete", "Find")
        )
        return (
            Hook(name, changes_in(name), target) for name in names for target in frames_of(self.resolver, model, name)
        )

    def models_changed_by(self, call: Node, frame: Frame) -> tuple[list[Declaration], float]:
        chosen = (
            node for node in links_in_chain(receiver_of(call)) if node.kind == "call" and head_of(node) == "Model"
        )
        for given in (given for holder in (*chosen, call) for given in positional(holder)[:1]):
            record = given.children[0] if given.kind == "operation" and given.text == "&" else given
            if found := types_of(self.resolver, record, frame):
                return found, 0.0
        return [], 0.0
