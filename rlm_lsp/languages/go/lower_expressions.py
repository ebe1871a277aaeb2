"""Lowers Go's expressions and written types. A pointer is lowered as what it points to."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import MAX_DEPTH, Draft, Lowering, Name, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag

_OPERATORS = {"&&": "and", "||": "or", "!": "not"}


class ExpressionLowering(Lowering):
    names = "identifier package_identifier"
    transparent = (
        "parenthesized_expression parenthesized_type pointer_type negated_type expression_statement literal_element"
    )
    blocks = "source_file statement_list"
    string_contents = "interpreted_string_literal_content raw_string_literal_content escape_sequence rune_literal"
    literals: ClassVar[Mapping[str, str]] = {
        "int_literal": "int",
        "iota": "int",
        "float_literal": "float",
        "imaginary_literal": "float",
        "rune_literal": "int",
        "true": "bool",
        "false": "bool",
        "nil": "null",
    }

    # Types

    def visit_type_identifier(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "null") if self.text(syntax) == "nil" else self.name(syntax, "type")

    def visit_qualified_type(self, syntax: Syntax) -> int:
        return self.member(syntax, self.field(syntax, "package"), syntax.child_by_field_name("name"), "type")

    def visit_generic_type(self, syntax: Syntax) -> int:
        return self._with_type_arguments(syntax, self.field(syntax, "type"))

    def _with_type_arguments(self, syntax: Syntax, node: int) -> int:
        arguments = syntax.child_by_field_name("type_arguments")
        return self.add("generic", syntax, (node, *self.lower_children(arguments))) if arguments else node

    def visit_type_instantiation_expression(self, syntax: Syntax) -> int:
        return self.add("generic", syntax, self.lower_children(syntax))

    def visit_type_elem(self, syntax: Syntax) -> int:
        options = self.lower_children(syntax)
        return options[0] if len(options) == 1 else self.add("operation", syntax, options, "|")

    visit_type_constraint = visit_type_elem

    def visit_slice_type(self, syntax: Syntax) -> int:
        self.optional(syntax.child_by_field_name("length"))
        return self.add("list", syntax, (self.field(syntax, "element"),))

    visit_array_type = visit_implicit_length_array_type = visit_slice_type

    def visit_map_type(self, syntax: Syntax) -> int:
        return self.add(
            "map", syntax, [self.add("pair", syntax, (self.field(syntax, "key"), self.field(syntax, "value")))]
        )

    def visit_channel_type(self, syntax: Syntax) -> int:
        """The prelude declares it under a name that no program can spell."""
        return self.add(
            "generic", syntax, (self.add("name", syntax, (), "__chan__", ("type",)), self.field(syntax, "value"))
        )

    def visit_struct_type(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "class" if syntax.type == "struct_type" else "interface") as draft:
            self.type_body(syntax, draft)
        return draft.node

    visit_interface_type = visit_struct_type

    def type_body(self, syntax: Syntax, draft: Draft) -> None:
        """An embedded type is a base. In a struct it is also a field, which is named after it."""
        if syntax.type == "interface_type":
            for element in parts(syntax):
                if element.type == "method_elem":
                    self.function(element, element.child_by_field_name("name"))
                else:
                    draft.bases.append(self.lower(element))
            return
        for field in parts(syntax.named_child(0)):
            written = self.field(field, "type")
            tag = self.optional(field.child_by_field_name("tag"))
            tags = [] if tag == NONE else [tag]
            names = field.children_by_field_name("name")
            for name in names:
                self.declare(field, name, "field", type=written, decorators=tags)
            if not names:
                draft.bases.append(written)
                named = self.children_of(written)[0] if self.kind_of(written) == "generic" else written
                embedded = self.draft(self.text_of(named), "field", "embedded")
                embedded.type, embedded.value = written, named
                self.attach(embedded, self.add("define", field, (written,), self.text_of(named)))

    # Functions

    def function(self, syntax: Syntax, name: Name = None) -> int:
        body = syntax.child_by_field_name("body")
        flags: list[DeclarationFlag] = [] if body else ["abstract"]
        with self.declaring(syntax, name, "function", *flags) as draft:
            self.type_parameters(syntax)
            for receiver in parts(syntax.child_by_field_name("receiver"))[:1]:
                self._receiver(receiver, draft)
            # A parameter may be named as a package is, so none is in view before all the types are.
            parameters = self._parameters(syntax.child_by_field_name("parameters"))
            result = syntax.child_by_field_name("result")
            results = self._parameters(result) if result and result.type == "parameter_list" else []
            types = [written for _, _, written in results] or [
                self.optional(None if result and result.type == "parameter_list" else result)
            ]
            draft.type = types[0] if len(types) == 1 else self.add("tuple", result or syntax, types)
            for place, word, written in parameters:
                rest: list[DeclarationFlag] = ["rest"] if place.type.startswith("variadic") else []
                self.declare(place, word, "parameter", "ordered", *rest, type=written)
            for place, word, written in results:
                if word:
                    self.declare(place, word, "variable", "ordered", type=written)
            if body:
                self.block(body)
        return draft.node

    def visit_func_literal(self, syntax: Syntax) -> int:
        return self.function(syntax)

    visit_function_type = visit_func_literal

    def _parameters(self, syntax: Syntax | None) -> list[tuple[Syntax, Syntax | None, int]]:
        found: list[tuple[Syntax, Syntax | None, int]] = []
        for group in parts(syntax):
            written, names = self.field(group, "type"), group.children_by_field_name("name")
            found += [(group, name, written) for name in names] or [(group, None, written)]
        return found

    def _receiver(self, syntax: Syntax, method: Draft) -> None:
        """In `func (s *Stack[T])`, T declares a name for the type's own parameter."""
        written = syntax.child_by_field_name("type")
        while written and written.type in ("pointer_type", "parenthesized_type"):
            written = written.named_child(0)
        if written and written.type == "generic_type":
            variables = parts(written.child_by_field_name("type_arguments"))
            declared = [self.declare(variable, variable, "type_parameter") for variable in variables]
            method.owner = self.add("generic", written, (self.field(written, "type"), *declared))
        else:
            method.owner = self.lower(written)
        self.declare(syntax, syntax.child_by_field_name("name"), "parameter", "receiver", "ordered", type=method.owner)

    def type_parameters(self, syntax: Syntax) -> None:
        for group, name, bound in self._parameters(syntax.child_by_field_name("type_parameters")):
            self.declare(group, name, "type_parameter", type=bound)

    # Expressions

    def visit_selector_expression(self, syntax: Syntax) -> int:
        return self.member(syntax, self.field(syntax, "operand"), syntax.child_by_field_name("field"))

    def visit_call_expression(self, syntax: Syntax) -> int:
        callee = self._with_type_arguments(syntax, self.field(syntax, "function"))
        return self.add("call", syntax, (callee, *self.lower_children(syntax.child_by_field_name("arguments"))))

    def visit_variadic_argument(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, (self.only_child(syntax),))

    def visit_index_expression(self, syntax: Syntax) -> int:
        return self.add("index", syntax, (self.field(syntax, "operand"), self.field(syntax, "index")))

    def visit_slice_expression(self, syntax: Syntax) -> int:
        return self.add("index", syntax, self.lower_children(syntax), "slice")

    def visit_type_assertion_expression(self, syntax: Syntax) -> int:
        return self.add("cast", syntax, (self.field(syntax, "operand"), self.field(syntax, "type")))

    def visit_type_conversion_expression(self, syntax: Syntax) -> int:
        """The grammar can't tell `Set[T](x)` from a generic function's call, so both are calls."""
        written, operand = self.field(syntax, "type"), self.field(syntax, "operand")
        if self.kind_of(written) == "generic":
            return self.add("call", syntax, (written, operand))
        return self.add("cast", syntax, (operand, written))

    def visit_unary_expression(self, syntax: Syntax) -> int:
        operator, operand = self.text(syntax.child_by_field_name("operator")), self.field(syntax, "operand")
        if operator in ("&", "*"):
            return operand
        if operator == "<-":
            return self.add("take", syntax, (operand,), "each")
        return self.add("operation", syntax, (operand,), _OPERATORS.get(operator, operator))

    def visit_binary_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        operands = (self.field(syntax, "left"), self.field(syntax, "right"))
        return self.add("operation", syntax, operands, _OPERATORS.get(operator, operator))

    def visit_interpreted_string_literal(self, syntax: Syntax) -> int:
        return self.string(syntax, (syntax.start_byte + 1, syntax.end_byte - 1))

    visit_raw_string_literal = visit_interpreted_string_literal

    def visit_label_name(self, syntax: Syntax) -> int:
        return self.add("label", syntax, (), syntax)

    def visit_composite_literal(self, syntax: Syntax) -> int:
        return self._literal(syntax, self.field(syntax, "type"), syntax.child_by_field_name("body"))

    def _literal(self, place: Syntax, written: int, body: Syntax | None) -> int:
        """A slice or a map is a `list` or a `map` that is cast to its type. Anything else is a `new`."""
        kind = self.kind_of(written)
        entries = [self._entry(entry, written) for entry in parts(body)]
        if kind in ("list", "map"):
            return self.add(
                "cast", place, (self.add("list" if kind == "list" else "map", body or place, entries), written)
            )
        return self.add("new", place, (written, *entries))

    def _entry(self, syntax: Syntax, written: int) -> int:
        kind, inner = self.kind_of(written), parts(syntax)
        key_type, value_type = self.children_of(self.children_of(written)[0]) if kind == "map" else (NONE, NONE)
        value_type = self.children_of(written)[0] if kind == "list" else value_type
        if syntax.type != "keyed_element" or len(inner) != 2:
            return self._element(syntax, value_type, written)
        word = inner[0].named_child(0)
        if word and word.type == "identifier" and kind not in ("list", "map"):
            return self.add("labeled", syntax, (self._element(inner[1], NONE, written),), word, ("field",))
        key, value = self._element(inner[0], key_type, written), self._element(inner[1], value_type, written)
        return value if kind == "list" else self.add("pair", syntax, (key, value))

    def _element(self, syntax: Syntax, written: int, container: int) -> int:
        """An inner literal leaves out its type, which is that of the container's elements."""
        body = syntax.named_child(0) if syntax.named_child_count else None
        if not body or body.type != "literal_value" or self._depth >= MAX_DEPTH:
            return self.lower(syntax)
        if written == NONE:
            instance = self.add("cast", body, (self.lower(None), container))
            written = self.add("type_of", body, (self.take("index", instance),))
        self._depth += 1
        node = self._literal(body, written, body)
        self._depth -= 1
        return node
