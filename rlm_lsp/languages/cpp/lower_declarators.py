"""Lowers declarators, in which a name lies within its type, as `start` does in `int (*start[2])(void)`."""

from typing import NamedTuple

from rlm_lsp.ir.lowering import Draft, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag
from rlm_lsp.languages.cpp.lower_expressions import ExpressionLowering

_NEUTRAL = ("init_declarator", "attributed_declarator", "parenthesized_declarator")
_OPTIONAL = "optional_parameter_declaration"


class Declarator(NamedTuple):
    name: Syntax | None
    layers: list[Syntax]
    """The pointers, arrays and functions around the name, outermost first."""

    @property
    def function(self) -> Syntax | None:
        """Its function declarator, if the name is a function's."""
        return self.layers[-1] if self.layers and self.layers[-1].type.endswith("function_declarator") else None


def unwrapped(syntax: Syntax | None) -> Declarator:
    layers = []
    while syntax and syntax.type.endswith("_declarator") and syntax.type != "structured_binding_declarator":
        layers += [] if syntax.type.endswith(_NEUTRAL) else [syntax]
        inner = syntax.child_by_field_name("declarator")
        is_unfielded = syntax.type.endswith((*_NEUTRAL, "reference_declarator", "variadic_declarator"))
        candidates = [part for part in parts(syntax) if not part.type.startswith(("attribute", "ms_"))]
        syntax = inner or (candidates[0] if is_unfielded and candidates else None)
    return Declarator(syntax if syntax and not syntax.is_missing else None, layers)


class DeclaratorLowering(ExpressionLowering):
    def visit_primitive_type(self, syntax: Syntax) -> int:
        return self.name(syntax, "type")

    def visit_sized_type_specifier(self, syntax: Syntax) -> int:
        return self.add("name", syntax, (), "double" if "double" in self.text(syntax) else "int", ("type",))

    def visit_decltype(self, syntax: Syntax) -> int:
        return self.add("type_of", syntax, self.lower_children(syntax))

    def visit_dependent_type(self, syntax: Syntax) -> int:
        return self.only_child(syntax)

    def visit_type_descriptor(self, syntax: Syntax) -> int:
        return self.wrapped(self.field(syntax, "type"), unwrapped(syntax.child_by_field_name("declarator")).layers)

    def base_type(self, syntax: Syntax) -> int:
        """NONE for `auto`."""
        written = syntax.child_by_field_name("type")
        return NONE if not written or written.type == "placeholder_type_specifier" else self.lower(written)

    def wrapped(self, base: int, layers: list[Syntax]) -> int:
        for layer in layers:
            if layer.type.endswith("array_declarator"):
                self.optional(layer.child_by_field_name("size"))
                base = self.add("list", layer, (base,))
            elif layer.type.endswith("function_declarator"):
                with self.declaring(layer, None, "function", "abstract") as draft:
                    draft.type = base
                    self.signature(layer, draft)
                base = draft.node
        return base

    def signature(self, declarator: Syntax, draft: Draft) -> None:
        written = declarator.child_by_field_name("parameters")
        for part in written.children if written else ():
            if part.type == "...":
                self.declare(part, None, "parameter", "rest")
            elif part.type == "identifier":
                self.declare(part, part, "parameter")
            elif part.type.endswith("parameter_declaration") and self.text(part) != "void":
                self.parameter(part)
            elif part.type == "variadic_parameter":
                self.declare(part, None, "parameter", "rest")
        if result := child_of_type(declarator, "trailing_return_type"):
            draft.type = self.only_child(result)
        draft.flags += ["override"] if child_of_type(declarator, "virtual_specifier") else []

    def parameter(self, syntax: Syntax) -> int:
        declarator = unwrapped(syntax.child_by_field_name("declarator"))
        written = self.wrapped(self.base_type(syntax), declarator.layers)
        flags: list[DeclarationFlag] = ["optional"] if syntax.type == _OPTIONAL else []
        flags += ["rest"] if syntax.type.startswith("variadic") else []
        default = self.optional(syntax.child_by_field_name("default_value"))
        return self.declare(syntax, declarator.name, "parameter", "ordered", *flags, type=written, value=default)

    def visit_lambda_expression(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "function") as draft:
            self.lower_children(syntax.child_by_field_name("captures"))
            if declarator := syntax.child_by_field_name("declarator"):
                self.signature(declarator, draft)
            self.field(syntax, "body")
        return draft.node

    def visit_lambda_capture_initializer(self, syntax: Syntax) -> int:
        value = self.field(syntax, "right")
        return self.declare(syntax, syntax.child_by_field_name("left"), "variable", "ordered", value=value)

    def visit_catch_clause(self, syntax: Syntax) -> int:
        with self.block_scope():
            caught = list(map(self.parameter, parts(syntax.child_by_field_name("parameters"))))
            return self.add("arm", syntax, (*caught, self.field(syntax, "body")))

    def visit_for_range_loop(self, syntax: Syntax) -> int:
        with self.block_scope():
            first = self.optional(syntax.child_by_field_name("initializer"))
            written, name = self.base_type(syntax), unwrapped(syntax.child_by_field_name("declarator")).name
            bound = self.local(syntax, name, written, self.take("each", self.field(syntax, "right")))
            return self.add("loop", syntax, (first, bound, self.field(syntax, "body")))

    def local(self, place: Syntax, name: Syntax | None, written: int, value: int) -> int:
        if not name or name.type != "structured_binding_declarator":
            return self.declare(name or place, name, "variable", "ordered", type=written, value=value)
        value = self.lower(None) if value == NONE else value
        words = enumerate(parts(name))
        bound = [self.declare(word, word, "variable", "ordered", value=self.part(value, at)) for at, word in words]
        return self.add("other", name, bound)
