"""Declares the members that nobody writes: a record's accessors, and what Lombok's annotations ask for.

Each shares the word of the field that it stands for, so `cart.getWheel()` is a use of `wheel`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rlm_lsp.ir.lowering import Draft, Name, Syntax
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.java.lower_expressions import ExpressionLowering

_BUILDERS = {"Builder", "SuperBuilder"}


class Field(NamedTuple):
    word: Syntax
    node: int
    is_final: bool = False
    is_rest: bool = False


class GeneratedLowering(ExpressionLowering):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self.fields: dict[int, list[Field]] = {}
        """By the scope of their class, as the next are."""
        self.compact_constructors: dict[int, Draft] = {}
        self._uses_lombok = b"lombok" in source

    def generate_for_record(self, syntax: Syntax, record: Draft, components: list[Field]) -> None:
        self.fields.setdefault(self.scope, []).extend(components)
        for component in components:
            if not self._has_method(self.text(component.word), 0):
                self._method(component, self.text(component.word), self._draft(component).type)
        if compact := self.compact_constructors.get(self.scope):
            self._parameters_for(components, compact.inner)
        else:
            self._constructor(syntax, record, components)

    def generate_for_lombok(self, syntax: Syntax, holder: Draft) -> None:
        if not self._uses_lombok:
            return
        fields, applied = self.fields.get(self.scope, []), self._annotations(holder)
        own = [field for field in fields if "static" not in self._draft(field).flags]
        for field in fields:
            is_static = "static" in self._draft(field).flags
            self._accessors(field, self._annotations(self._draft(field)) | ({} if is_static else applied))
        if applied.keys() & {"AllArgsConstructor", "Value"}:
            self._constructor(syntax, holder, own)
        if applied.keys() & {"RequiredArgsConstructor", "Data"}:
            self._constructor(syntax, holder, [f for f in own if f.is_final and self._draft(f).value == NONE])
        if "NoArgsConstructor" in applied:
            self._constructor(syntax, holder, [])
        if applied.keys() & _BUILDERS:
            self._builder(syntax, holder, own)

    def _accessors(self, field: Field, applied: dict[str, str]) -> None:
        draft, style = self._draft(field), "".join(applied.get("Accessors", "").split())
        is_flag, is_fluent = self.text_of(draft.type) == "boolean", "fluent=true" in style
        stem = draft.name[2:] if is_flag and draft.name.startswith("is") and draft.name[2:3].isupper() else draft.name
        stem = stem[:1].upper() + stem[1:]
        getter = draft.name if is_fluent else ("is" if is_flag else "get") + stem
        setter = draft.name if is_fluent else "set" + stem
        if applied.keys() & {"Getter", "Data", "Value"} and not self._has_method(getter, 0):
            self._method(field, getter, draft.type)
        if applied.keys() & {"Setter", "Data"} and not field.is_final and not self._has_method(setter, 1):
            result = self.own_type(field.word) if is_fluent or "chain=true" in style else NONE
            self._method(field, setter, result, takes_value=True)
        if "With" in applied:
            self._method(field, "with" + stem, self.own_type(field.word), takes_value=True)

    def _builder(self, syntax: Syntax, holder: Draft, fields: Sequence[Field]) -> None:
        name, place = holder.name + "Builder", (syntax.start_byte, syntax.start_byte)
        self._plain(place, "builder", "function", name, "static")
        self._plain(place, "toBuilder", "function", name)
        written = [self.drafts[number] for number in self.scopes[self.scope].names.get(name, ())]
        if not written:
            with self.declaring(place, name, "class", "generated") as builder:
                written = [builder]
        outer, self.scope = self.scope, written[0].inner
        for field in fields:
            self._method(field, self.text(field.word), self.implied_type(place, name), takes_value=True)
        self._plain(place, "build", "function", holder.name)
        self.scope = outer

    def _plain(
        self, place: tuple[int, int], name: Name, kind: DeclarationKind, result: str, *flags: DeclarationFlag
    ) -> None:
        with self.declaring(place, name, kind, "generated", *flags) as draft:
            draft.type = self.implied_type(place, result)

    def _method(self, field: Field, name: str, result: int, takes_value: bool = False) -> None:
        flags = [flag for flag in self._draft(field).flags if flag == "static"]
        with self.declaring(field.word, (name, field.word.byte_range), "function", "generated", *flags) as draft:
            draft.type = result
            if takes_value:
                self.declare(field.word, None, "parameter", type=self._draft(field).type)

    def _constructor(self, syntax: Syntax, holder: Draft, fields: Sequence[Field]) -> None:
        with self.declaring((syntax.start_byte, syntax.start_byte), holder.name, "constructor", "generated") as draft:
            self._parameters_for(fields, draft.inner)

    def _parameters_for(self, fields: Sequence[Field], scope: int) -> None:
        for field in fields:
            written = self._draft(field).type
            flags: list[DeclarationFlag] = ["generated", "rest"] if field.is_rest else ["generated"]
            written = self.children_of(written)[0] if field.is_rest else written
            self.declare(field.word, field.word, "parameter", *flags, type=written, scope=scope)

    def _draft(self, field: Field) -> Draft:
        draft = self.draft_of(field.node)
        assert draft
        return draft

    def _annotations(self, draft: Draft) -> dict[str, str]:
        """The source of each, by its simple name."""
        found = {}
        for node in draft.decorators:
            name = self.text_of(self.children_of(node)[0] if self.kind_of(node) == "call" else node)
            found[name] = self.source[slice(*self.span_of(node))].decode(errors="replace")
        return found

    def _has_method(self, name: str, arity: int) -> bool:
        namesakes = (self.drafts[number] for number in self.scopes[self.scope].names.get(name, ()))
        return any(draft.kind == "function" and self._arity(draft) == arity for draft in namesakes)

    def _arity(self, method: Draft) -> int:
        declared = (number for numbers in self.scopes[method.inner].names.values() for number in numbers)
        return sum(self.drafts[number].kind == "parameter" for number in declared)
