"""Active Record runs a model's validations and callbacks, and destroys the records that depend on it."""

import re
from collections.abc import Iterable, Iterator

from rlm_lsp.base.inflection import camelized, singular
from rlm_lsp.ir.nodes import Declaration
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
from rlm_lsp.wiring.macros import frames_named_by, macros_of, places_declaring, symbols_in
from rlm_lsp.wiring.reading import base_names, heirs_of, option, positional, types_named

_CALLBACK = re.compile(r"(?:before|after|around)_\w+|validate|validates_with|validates_each")
_ASSOCIATION = re.compile(r"has_many|has_one|belongs_to")
_VALIDATE = Changes({"validate"})
_CASCADE_DOUBT = 0.6


class ActiveRecord(Lifecycle):
    families = frozenset({"ruby"})
    words = ("ActiveRecord", "ApplicationRecord", "ActiveModel", "Mongoid")
    changes_by_verb = verbs(
        ("save save!", SAVE | _VALIDATE),
        (
            "create create! find_or_create_by find_or_create_by! create_or_find_by create_or_find_by!",
            CREATE | _VALIDATE,
        ),
        ("first_or_create first_or_create!", CREATE | _VALIDATE),
        ("update update! update_attributes update_attributes!", UPDATE | _VALIDATE),
        ("update_attribute toggle!", UPDATE),
        ("destroy destroy! destroy_all destroy_by", DELETE),
        ("valid? invalid? validate!", _VALIDATE),
        ("touch", Changes({"touch"})),
    )

    def is_model(self, type_: Declaration) -> bool:
        is_record = not base_names(self.resolver, type_).isdisjoint(("ApplicationRecord", "Base", "Model", "Document"))
        return "Controller" not in type_.name and (is_record or "models/" in type_.file.path)

    def hooks_of(self, model: Declaration) -> Iterator[Hook]:
        yield from self._own_hooks(model)
        for macro in macros_of(self.resolver, model, _ASSOCIATION):
            if symbols_in(macro, "dependent") in (["destroy"], ["destroy_async"]) and (given := positional(macro)):
                named = option(macro, "class_name")
                name = named.text.rpartition(":")[2] if named else camelized(singular(given[0].text))
                hooks = (
                    hook for other in types_named(self.resolver, name, model.file) for hook in self._own_hooks(other)
                )
                for hook in (hook for hook in hooks if "delete" in hook.changes):
                    yield Hook(f"destroys {given[0].text}", DELETE, hook.frame, macro, _CASCADE_DOUBT)

    def _own_hooks(self, model: Declaration) -> Iterator[Hook]:
        for macro in macros_of(self.resolver, model, _CALLBACK):
            name, moments = macro.callee.text, symbols_in(macro, "on") or []
            changes = Changes(change for moment in moments for change in changes_in(moment)) or changes_in(name)
            yield from (Hook(name, changes, target, macro) for target in frames_named_by(self.resolver, macro, model))

    def models_hooked_by(self, function: Declaration) -> Iterable[Declaration]:
        return heirs_of(self.resolver, function) if places_declaring(self.resolver, function) else ()
