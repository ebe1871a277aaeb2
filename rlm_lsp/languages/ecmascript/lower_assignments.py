"""Lowers the assignments that declare something: CommonJS exports, prototypes, and properties given to objects."""

import re

from rlm_lsp.ir.lowering import Draft, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.ecmascript.lower_expressions import ExpressionLowering
from rlm_lsp.languages.ecmascript.lower_functions import FUNCTIONS

WHOLE_MODULE = "export="
"""The name of the export that `module.exports = x` and `export = x` declare."""
GLOBAL_OBJECTS = ("window", "globalThis", "global", "self")

_COMPONENT_FORMATS = ("vue", "svelte", "astro")
_PROTOTYPE = re.compile(rb"(?<![\w$.])([\w$]++)\.prototype\b")
_SETS_THIS = re.compile(rb"\bthis\.[\w$]++\s*+=[^=]")


class AssignmentLowering(ExpressionLowering):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._with_prototypes = set(_PROTOTYPE.findall(source)) if b".prototype" in source else set()
        self._set_on_this: list[tuple[Draft, int, int]] = []

    def visit_program(self, syntax: Syntax) -> int:
        """`this.x = 1` declares a field, unless the class declares one anywhere else."""
        node = self.block(syntax)
        undeclared = [
            (owner, target, value)
            for owner, target, value in self._set_on_this
            if self.text_of(target) not in self.scopes[owner.inner].names
        ]
        for owner, target, value in undeclared:
            self._declare_at(target, value, "field", "assigned", scope=owner.inner)
        if self.format_name in _COMPONENT_FORMATS:
            self.declare((0, 0), None, "variable", "whole_file")
        return node

    def named_function(self, syntax: Syntax, name: Syntax | None, place: Syntax) -> int:
        """A function that serves as a constructor is lowered as a class, with the function as its constructor."""
        word = self.text(name)
        is_constructor = syntax.type != "arrow_function" and (
            word.encode() in self._with_prototypes
            or (word[:1].isupper() and _SETS_THIS.search(self.source, *syntax.byte_range))
        )
        if not is_constructor or self.language != "javascript":
            return self.function(syntax, name, place=place)
        with self.declaring(place, name, "class", "partial") as draft:
            self.function(syntax, "constructor", kind="constructor")
        return draft.node

    def visit_assignment_expression(self, syntax: Syntax) -> int:
        left, right = syntax.child_by_field_name("left"), syntax.child_by_field_name("right")
        if not left or not right or left.type not in ("member_expression", "subscript_expression"):
            return self.bind(left, self.lower(right), None, syntax)
        target = self.lower(left)
        if self.kind_of(target) != "member":
            return self.add("assign", syntax, (target, self.lower(right)))
        receiver, name = self.children_of(target)[0], self.text_of(target)
        if name == "prototype" and right.type == "object" and (owner := self._class_named(receiver)):
            return self.add(
                "assign",
                syntax,
                (target, self.add("other", right, [self.entry(entry, owner) for entry in parts(right)])),
            )
        owner = self._class_named(self.children_of(receiver)[0]) if self._is_prototype(receiver) else None
        value = self.lower(right)
        self._declare_assigned(target, value, owner, right.type in FUNCTIONS)
        return self.add("assign", syntax, (target, value))

    def _declare_assigned(self, target: int, value: int, owner: Draft | None, is_function: bool) -> None:
        receiver = self.children_of(target)[0]
        if self._is_exports(target):
            self.export_whole(self.span_of(target), value, target)
        elif self._is_exports(receiver) or self._names_exports(receiver):
            is_alias = self.kind_of(value) in ("name", "member", "import")
            if self.kind_of(value) != "operation" or self.text_of(value) != "void":
                self._declare_at(target, value, "export" if is_alias else "field", "exported", scope=0)
        elif owner:
            self._declare_at(target, value, "field", scope=owner.inner)
        elif self.kind_of(receiver) == "self":
            if self.language == "javascript" and (holder := self.enclosing("class")):
                self._set_on_this.append((holder, target, value))
        elif self.kind_of(receiver) == "name" and self.text_of(receiver) in GLOBAL_OBJECTS:
            self._declare_at(target, value, "field", "static", scope=0)
        elif is_function or not self.enclosing():
            with self.block_scope():
                self._declare_at(target, value, "field", "assigned", scope=self.scope).owner = receiver

    def export_whole(self, place: tuple[int, int], value: int, target: int = NONE) -> int:
        """An object's entries that only name something are exports of their own."""
        for entry in self.children_of(value) if self.kind_of(value) == "map" else ():
            if self.kind_of(entry) == "labeled" and self.kind_of(named := self.children_of(entry)[0]) in (
                "name",
                "import",
            ):
                self.declare(self.span_of(entry), self.text_of(entry), "export", value=named, scope=0)
        if (function := self.draft_of(value)) and not function.name and function.kind == "function" and target != NONE:
            # The outline knows a nameless function by the word `exports`.
            draft = self.draft(WHOLE_MODULE, "field", "exported", scope=0)
            draft.value = value
            return self.attach(draft, target)
        return self.declare(place, WHOLE_MODULE, "export", value=value, scope=0)

    def _declare_at(self, target: int, value: int, kind: DeclarationKind, *flags: DeclarationFlag, scope: int) -> Draft:
        draft = self.draft(self.text_of(target), kind, *flags, scope=scope)
        draft.value = value
        self.attach(draft, target)
        return draft

    def _is_exports(self, node: int) -> bool:
        if self.text_of(node) != "exports":
            return False
        return self.kind_of(node) == "name" or self.text_of(next(iter(self.children_of(node)), NONE)) == "module"

    def _names_exports(self, node: int) -> bool:
        """As `Crates` does after `const Crates = module.exports`."""
        variable = self._draft_named(node)
        return bool(
            variable and variable.kind == "variable" and variable.value != NONE and self._is_exports(variable.value)
        )

    def _is_prototype(self, node: int) -> bool:
        return self.kind_of(node) == "member" and self.text_of(node) == "prototype"

    def _class_named(self, node: int) -> Draft | None:
        found = self._draft_named(node)
        return found if found and found.kind == "class" else None

    def _draft_named(self, node: int) -> Draft | None:
        scope, name = self.scope if self.kind_of(node) == "name" else NONE, self.text_of(node)
        while scope != NONE and name not in self.scopes[scope].names:
            scope = self.scopes[scope].parent
        return self.drafts[self.scopes[scope].names[name][0]] if scope != NONE else None
