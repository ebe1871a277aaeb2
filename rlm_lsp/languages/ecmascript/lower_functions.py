"""Lowers functions, their parameters, and the patterns that take values apart."""

from collections.abc import Sequence
from typing import NamedTuple

from rlm_lsp.ir.lowering import MAX_DEPTH, Lowering, Name, Place, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, DeclarationFlag, DeclarationKind

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_MODIFIERS: dict[str, DeclarationFlag] = {
    "async": "async",
    "static": "static",
    "static get": "static",
    "set": "setter",
    "override_modifier": "override",
    "?": "optional",
}
_PROMOTERS = ("accessibility_modifier", "override_modifier", "readonly")


class Binder(NamedTuple):
    """How the names in a pattern are declared."""

    kind: DeclarationKind = "variable"
    flags: tuple[DeclarationFlag, ...] = ()
    scope: int | None = None


class FunctionLowering(Lowering):
    def key(self, syntax: Syntax | None) -> Name:
        """The name of a property, which may be quoted. A computed one is lowered, and has none."""
        if syntax is None or syntax.type == "number":
            return self.text(syntax)
        if syntax.type == "string":
            content = (syntax.start_byte + 1, syntax.end_byte - 1)
            return self.text(syntax)[1:-1], content if content[0] < content[1] else (0, 0)
        if syntax.type == "computed_property_name":
            self.lower(syntax)
            return None
        return syntax

    def modifiers(self, syntax: Syntax) -> list[DeclarationFlag]:
        flags = [_MODIFIERS[child.type] for child in syntax.children if child.type in _MODIFIERS]
        return [*flags, "private"] if self.text(child_of_type(syntax, "accessibility_modifier")) == "private" else flags

    def decorators(self, syntax: Syntax) -> list[int]:
        return [self.lower(decorator) for decorator in syntax.children_by_field_name("decorator")]

    def visit_decorator(self, syntax: Syntax) -> int:
        node = self.only_child(syntax)
        self.flag(self.children_of(node)[0] if self.kind_of(node) == "call" else node, "decorator")
        return node

    def function(
        self,
        syntax: Syntax,
        name: Name = None,
        *flags: DeclarationFlag,
        kind: DeclarationKind = "function",
        place: Place | None = None,
        decorators: Sequence[int] = (),
    ) -> int:
        """Any function, method, signature or function type."""
        body = syntax.child_by_field_name("body")
        flags += (*self.modifiers(syntax), *(() if body else ("abstract",)))
        flags += ("own_this",) if body and syntax.type != "arrow_function" else ()
        with self.declaring(place or syntax, name, kind, *flags, decorators=decorators) as draft:
            self.type_parameters(syntax)
            if single := syntax.child_by_field_name("parameter"):
                self.declare(single, single, "parameter")
            for parameter in parts(syntax.child_by_field_name("parameters")):
                self._parameter(parameter, draft.scope if kind == "constructor" else None, is_signature=not body)
            draft.type = self.optional(syntax.child_by_field_name("return_type") or syntax.child_by_field_name("type"))
            if body and body.type == "statement_block":
                self.block(body)
            elif body:
                draft.value = self.lower(body)
        return draft.node

    def visit_function_expression(self, syntax: Syntax) -> int:
        """Its name is in view only within it."""
        if not (name := syntax.child_by_field_name("name")):
            return self.function(syntax)
        with self.block_scope():
            return self.function(syntax, name)

    visit_generator_function = visit_arrow_function = visit_function_type = visit_function_expression

    def type_parameters(self, syntax: Syntax) -> None:
        for variable in parts(syntax.child_by_field_name("type_parameters")):
            bound, default = (self.optional(variable.child_by_field_name(name)) for name in ("constraint", "value"))
            self.declare(variable, variable.child_by_field_name("name"), "type_parameter", type=bound, value=default)

    def _parameter(self, syntax: Syntax, class_scope: int | None, *, is_signature: bool) -> None:
        """In a signature, `...pair: [A, B]` is two parameters."""
        decorators = self.decorators(syntax)
        is_defaulted = syntax.type == "assignment_pattern"
        pattern = syntax.child_by_field_name("left" if is_defaulted else "pattern") or syntax
        written = self.optional(syntax.child_by_field_name("type"))
        default = self.optional(syntax.child_by_field_name("right" if is_defaulted else "value"))
        flags: list[DeclarationFlag] = ["optional"] if default != NONE or syntax.type == "optional_parameter" else []
        if (
            pattern.type == "rest_pattern"
            and self.kind_of(written) == "tuple"
            and is_signature
            and "..." not in self.text(syntax.child_by_field_name("type"))
        ):
            for element in self.children_of(written):
                self.declare(self.span_of(element), None, "parameter", type=element)
            self.add("label", pattern, (written,), pattern.named_child(0))
            return
        if pattern.type == "rest_pattern" and parts(pattern):
            pattern, flags = parts(pattern)[0], ["rest"]
            is_array = self.kind_of(written) == "list"
            written = (
                written if written == NONE else self.children_of(written)[0] if is_array else self.take("each", written)
            )
        flags += ["receiver"] if pattern.type == "this" else []
        name: Name = pattern if pattern.type == "identifier" else "this" if pattern.type == "this" else None
        node = self.declare(syntax, name, "parameter", *flags, type=written, value=default, decorators=decorators)
        if name is None:
            self.bind(pattern, node, Binder())
        elif class_scope is not None and child_of_type(syntax, *_PROMOTERS):
            self.declare(syntax, name, "field", *self.modifiers(syntax), type=written, value=node, scope=class_scope)

    def bind(self, target: Syntax | None, value: int, binder: Binder | None, place: Place | None = None) -> int:
        """Declares each name of a pattern, or with no binder, assigns to it."""
        if target is None:
            return value
        if self._depth >= MAX_DEPTH:
            return self.lower(target)
        self._depth += 1
        node = self._bind_pattern(target, value, binder, place or target)
        self._depth -= 1
        return node

    def _bind_pattern(self, target: Syntax, value: int, binder: Binder | None, place: Place) -> int:
        match target.type:
            case "object_pattern":
                return self.add("other", place, [self._bind_entry(entry, value, binder) for entry in parts(target)])
            case "array_pattern":
                position, bound = 0, []
                for child in target.children:
                    position += child.type == ","
                    if child.is_named and not child.is_extra:
                        element = value if child.type == "rest_pattern" else self.part(value, position)
                        bound.append(self.bind(child, element, binder))
                return self.add("other", place, bound)
            case "assignment_pattern" | "object_assignment_pattern":
                either = self.add("operation", target, (value, self.field(target, "right")), "or")
                return self.bind(target.child_by_field_name("left"), either, binder, place)
            case "rest_pattern":
                return self.bind(next(iter(parts(target)), None), value, binder and binder._replace(kind="variable"))
            case "identifier" | "shorthand_property_identifier_pattern" if binder:
                shorthand: tuple[DeclarationFlag, ...] = () if target.type == "identifier" else ("shorthand",)
                return self.variable(place, target, binder._replace(flags=binder.flags + shorthand), value)
        return self.add("assign", place, (self.lower(target), value))

    def _bind_entry(self, entry: Syntax, whole: int, binder: Binder | None) -> int:
        if entry.type == "rest_pattern":
            return self.bind(entry, whole, binder)
        if entry.type == "pair_pattern":
            name = self.key(entry.child_by_field_name("key"))
            value = self.member(entry, whole, name) if name else self.add("index", entry, (whole, self.lower(None)))
            return self.bind(entry.child_by_field_name("value"), value, binder, entry)
        word = entry.child_by_field_name("left") or entry
        return self.bind(entry, self.member(word, whole, word, "shorthand"), binder)

    def variable(self, place: Place, name: Syntax, binder: Binder, value: int, written: int = NONE) -> int:
        """A second `var` of one name only assigns to the first."""
        earlier = self.scopes[self.scope if binder.scope is None else binder.scope].names.get(self.text(name), ())
        if binder.scope and any(self.drafts[number].kind in ("variable", "parameter") for number in earlier):
            return self.name(name) if value == NONE else self.add("assign", place, (self.name(name), value))
        return self.declare(place, name, binder.kind, *binder.flags, type=written, value=value, scope=binder.scope)

    def var_scope(self) -> int:
        holder = self.enclosing(*FUNCTION_KINDS, "namespace")  # type: ignore[arg-type]
        return holder.inner if holder else 0
