"""Lowers Rust's expressions and written types. A reference is the same as what it refers to."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import Lowering, Syntax, child_of_type, parts
from rlm_lsp.ir.vocabulary import NodeFlag

PATTERN = "pattern"
"""The text of a `cast` that sees a value as the struct or the variant that a pattern names."""
QUALIFIED = "as"
"""The text of an `other` node for `<T as Trait>`."""

_OPERATORS = {"&&": "and", "||": "or"}
_NO_TYPES = ("lifetime", "removed_trait_bound", "use_bounds", "for_lifetimes")


class ExpressionLowering(Lowering):
    transparent = "expression_statement else_clause unsafe_block const_block async_block try_block bracketed_type"
    comments = "line_comment block_comment"
    string_contents = "string_content"
    literals: ClassVar[Mapping[str, str]] = {
        "integer_literal": "int",
        "float_literal": "float",
        "boolean_literal": "bool",
        "char_literal": "char",
        "negative_literal": "int",
        "unit_expression": "null",
        "unit_type": "null",
        "never_type": "null",
    }

    # Paths and types

    def visit_identifier(self, syntax: Syntax, *flags: NodeFlag) -> int:
        match self.text(syntax):
            case "Self":
                return self.add("self_type", syntax)
            case "_":
                return self.add("other", syntax)
        return self.name(syntax, *flags)

    def visit_type_identifier(self, syntax: Syntax) -> int:
        return self.visit_identifier(syntax, "type")

    visit_primitive_type = visit_type_identifier

    def visit_self(self, syntax: Syntax) -> int:
        return self.add("self", syntax)

    def visit_crate(self, syntax: Syntax) -> int:
        return self.add("import", syntax, (), syntax.type)

    visit_super = visit_crate

    def visit_metavariable(self, syntax: Syntax) -> int:
        if self.text(syntax) == "$crate":
            return self.add("import", syntax, (), "crate")
        return self.add("label", syntax, (), syntax)

    def visit_lifetime(self, syntax: Syntax) -> int:
        return self.add("label", syntax, (), syntax)

    visit_label = visit_lifetime

    def visit_scoped_identifier(self, syntax: Syntax) -> int:
        written, name = syntax.child_by_field_name("path"), syntax.child_by_field_name("name")
        holder = self.type_path(written) if written else self.add("import", syntax, (), "::")
        if name and name.type == "super":
            return self.add("import", syntax, (holder,), "super")
        return self.member(syntax, holder, name, "path")

    def visit_scoped_type_identifier(self, syntax: Syntax) -> int:
        return self.flag(self.visit_scoped_identifier(syntax), "type")

    def type_path(self, syntax: Syntax | None) -> int:
        """A path that must name a type, a variant or a module."""
        node = self.visit_crate(syntax) if syntax and syntax.type == "self" else self.lower(syntax)
        named = self.children_of(node)[0] if self.kind_of(node) == "generic" else node
        if self.kind_of(named) in ("name", "member"):
            self.flag(named, "type")
        return node

    def visit_qualified_type(self, syntax: Syntax) -> int:
        return self.add("other", syntax, self.lower_children(syntax), QUALIFIED)

    def visit_generic_type(self, syntax: Syntax) -> int:
        written = parts(syntax.child_by_field_name("type_arguments"))
        return self.add("generic", syntax, (self.lower(parts(syntax)[0]), *self.types(written)))

    visit_generic_type_with_turbofish = visit_generic_function = visit_generic_pattern = visit_generic_type

    def types(self, written: list[Syntax]) -> list[int]:
        lowered = [(part.type, self.lower(part)) for part in written]
        return [node for kind, node in lowered if kind not in _NO_TYPES]

    def visit_type_binding(self, syntax: Syntax) -> int:
        """`Iterator<Item = T>` is read as `Iterator<T>`, which is how the prelude declares it."""
        return self.field(syntax, "type")

    def visit_reference_type(self, syntax: Syntax) -> int:
        self.optional(child_of_type(syntax, "lifetime"))
        return self.lower(parts(syntax)[-1])

    visit_pointer_type = visit_dynamic_type = visit_abstract_type = visit_reference_type
    visit_higher_ranked_trait_bound = visit_reference_expression = visit_reference_type

    def visit_bounded_type(self, syntax: Syntax) -> int:
        bounds = self.types(parts(syntax))
        return bounds[0] if len(bounds) == 1 else self.add("operation", syntax, bounds, "|")

    visit_trait_bounds = visit_bounded_type

    def visit_array_type(self, syntax: Syntax) -> int:
        self.optional(syntax.child_by_field_name("length"))
        return self.add("list", syntax, (self.field(syntax, "element"),))

    def visit_function_type(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "function", "abstract") as draft:
            self.optional(syntax.child_by_field_name("trait"))
            for part in parts(syntax.child_by_field_name("parameters")):
                written = part.child_by_field_name("type") if part.type == "parameter" else part
                self.declare(part, None, "parameter", type=self.lower(written))
            draft.type = self.optional(syntax.child_by_field_name("return_type"))
        return draft.node

    # Expressions

    def visit_string_literal(self, syntax: Syntax) -> int:
        pieces = syntax.named_children
        return self.string(syntax, (pieces[0].start_byte, pieces[-1].end_byte) if pieces else (0, 0))

    visit_raw_string_literal = visit_string_literal

    def visit_parenthesized_expression(self, syntax: Syntax) -> int:
        """`(self.check)()` calls a field, where `self.check()` calls a method."""
        inner = self.only_child(syntax)
        return self.flag(inner, "field") if self.kind_of(inner) == "member" else inner

    def visit_field_expression(self, syntax: Syntax) -> int:
        return self.member(syntax, self.field(syntax, "value"), syntax.child_by_field_name("field"))

    def visit_call_expression(self, syntax: Syntax) -> int:
        callee = self.field(syntax, "function")
        return self.add("call", syntax, (callee, *self.operands(syntax.child_by_field_name("arguments"))))

    def operands(self, syntax: Syntax | None) -> list[int]:
        return [self.lower(part) for part in parts(syntax) if part.type != "attribute_item"]

    def visit_tuple_expression(self, syntax: Syntax) -> int:
        return self.add("tuple", syntax, self.operands(syntax))

    def visit_tuple_type(self, syntax: Syntax) -> int:
        return self.visit_tuple_expression(syntax) if child_of_type(syntax, ",") else self.only_child(syntax)

    def visit_array_expression(self, syntax: Syntax) -> int:
        elements = self.operands(syntax)
        return self.add("list", syntax, elements[:1] if syntax.child_by_field_name("length") else elements)

    def visit_index_expression(self, syntax: Syntax) -> int:
        is_slice = parts(syntax)[-1].type == "range_expression"
        return self.add("index", syntax, self.lower_children(syntax), "slice" if is_slice else "")

    def visit_range_expression(self, syntax: Syntax) -> int:
        return self.add("operation", syntax, self.lower_children(syntax), "..")

    def visit_binary_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        return self.add("operation", syntax, self.lower_children(syntax), _OPERATORS.get(operator, operator))

    def visit_unary_expression(self, syntax: Syntax) -> int:
        operator, operand = syntax.children[0].type, self.only_child(syntax)
        if operator == "*":
            return operand
        return self.add("operation", syntax, (operand,), "not" if operator == "!" else operator)

    def visit_assignment_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        return self.add("assign", syntax, (self.field(syntax, "left"), self.field(syntax, "right")), operator)

    visit_compound_assignment_expr = visit_assignment_expression

    def visit_type_cast_expression(self, syntax: Syntax) -> int:
        return self.add("cast", syntax, (self.field(syntax, "value"), self.field(syntax, "type")))

    def visit_try_expression(self, syntax: Syntax) -> int:
        return self.add("take", syntax, (self.only_child(syntax),), "unwrap")

    def visit_await_expression(self, syntax: Syntax) -> int:
        return self.add("take", syntax, (self.only_child(syntax),), "await")

    def visit_struct_expression(self, syntax: Syntax) -> int:
        made = self.type_path(syntax.child_by_field_name("name"))
        return self.add("new", syntax, (made, *self.operands(syntax.child_by_field_name("body"))))

    def visit_field_initializer(self, syntax: Syntax) -> int:
        value = self.field(syntax, "value")
        return self.add("labeled", syntax, (value,), syntax.child_by_field_name("field"), ("field",))

    def visit_shorthand_field_initializer(self, syntax: Syntax) -> int:
        word = parts(syntax)[-1]
        return self.add("labeled", syntax, (self.name(word, "shorthand"),), word, ("field", "shorthand"))

    def visit_base_field_initializer(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, (self.only_child(syntax),))
