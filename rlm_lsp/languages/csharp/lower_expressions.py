"""Lowers C#'s types and expressions."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import NodeFlag
from rlm_lsp.languages.shared.lower_nominal import NominalLowering, first_part, last_part


class ExpressionLowering(NominalLowering):
    transparent = (
        "parenthesized_expression expression_statement arrow_expression_clause collection_element expression_element "
        "checked_expression ref_expression when_clause catch_filter_clause finally_clause global_statement"
    )
    blocks = "compilation_unit declaration_list enum_member_declaration_list extension_body preproc_if preproc_else"
    comments = "comment documentation_comment"
    string_contents = (
        "string_literal_content string_content raw_string_content escape_sequence character_literal_content "
        "interpolation_format_clause preproc_arg"
    )
    literals: ClassVar[Mapping[str, str]] = {
        "boolean_literal": "bool",
        "null_literal": "null",
        "character_literal": "char",
    }

    visit_conditional_expression = NominalLowering.visit_if_statement

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._accessed: list[int] = []
        """What stands before each open `?.`."""

    def _spelling(self, name: Syntax | tuple[str, Span] | str) -> tuple[str, Span]:
        text, word = super()._spelling(name)
        return (text[1:], (word[0] + 1, word[1])) if isinstance(name, Syntax) and text[:1] == "@" else (text, word)

    # Types

    def written_type(self, syntax: Syntax | None) -> int:
        """NONE for `var`."""
        if not syntax or syntax.type == "implicit_type":
            return NONE
        field = syntax.child_by_field_name
        match syntax.type:
            case "identifier" | "generic_name":
                return self._simple_name(syntax, NONE, syntax, "type")
            case "qualified_name" | "member_access_expression":
                qualifier = self.required_type(field("qualifier") or field("expression"))
                return self._simple_name(syntax, qualifier, field("name"), "type")
            case "nullable_type" | "ref_type" | "scoped_type" | "pointer_type":
                return self.written_type(field("type"))
            case "array_type":
                element = self.required_type(field("type"))
                self.lower_children(field("rank"))
                return self.add("list", syntax, (element,))
            case "tuple_type":
                return self._tuple_type(syntax)
        return self.lower(syntax)

    def required_type(self, syntax: Syntax | None) -> int:
        written = self.written_type(syntax)
        return self.lower(None) if written == NONE else written

    visit_qualified_name = visit_nullable_type = visit_array_type = visit_tuple_type = required_type

    def _tuple_type(self, syntax: Syntax) -> int:
        """One whose elements have names is a class with those fields."""
        elements = parts(syntax)
        types = [self.required_type(element.child_by_field_name("type")) for element in elements]
        names = [element.child_by_field_name("name") for element in elements]
        if not any(names):
            return self.add("tuple", syntax, types)
        with self.declaring(syntax, None, "class") as draft:
            for position, (element, name, written) in enumerate(zip(elements, names, types, strict=True), 1):
                self.declare(element, name or f"Item{position}", "field", type=written)
        return draft.node

    def visit_predefined_type(self, syntax: Syntax) -> int:
        return self.implied_type(syntax, self.text(syntax))

    def visit_alias_qualified_name(self, syntax: Syntax) -> int:
        alias = syntax.child_by_field_name("alias") or syntax
        root = self.add("import", alias) if self.text(alias) == "global" else self.name(alias, "type")
        return self._simple_name(syntax, root, syntax.child_by_field_name("name"), "type")

    def _simple_name(self, place: Syntax, receiver: int, name: Syntax | None, *flags: NodeFlag) -> int:
        """A name or a member, with its type arguments if it has any."""
        arguments = child_of_type(name, "type_argument_list")
        word = first_part(name) if arguments else name
        named = self.add("name" if receiver == NONE else "member", place, (receiver,), word, flags)
        if not arguments:
            return named
        types = [self.required_type(argument) for argument in parts(arguments)]
        return self.add("generic", place, (named, *(types or [self.lower(None) for _ in arguments.children[1:]])))

    def visit_attribute(self, syntax: Syntax) -> int:
        name, arguments = self.required_type(syntax.child_by_field_name("name")), last_part(syntax)
        if self.kind_of(name) == "generic":
            self.flag(self.children_of(name)[0], "decorator")
        has_arguments = arguments is not None and arguments.type == "attribute_argument_list"
        return self.annotation(syntax, name, self.lower_children(arguments) if has_arguments else None)

    # Names and calls

    def visit_generic_name(self, syntax: Syntax) -> int:
        return self._simple_name(syntax, NONE, syntax)

    def visit_this(self, syntax: Syntax) -> int:
        return self.add("self", syntax)

    def visit_base(self, syntax: Syntax) -> int:
        return self.add("super", syntax)

    def visit_member_access_expression(self, syntax: Syntax) -> int:
        return self._simple_name(syntax, self.field(syntax, "expression"), syntax.child_by_field_name("name"))

    def visit_conditional_access_expression(self, syntax: Syntax) -> int:
        self._accessed.append(self.field(syntax, "condition"))
        result = self.lower(last_part(syntax))
        self._accessed.pop()
        return result

    def visit_member_binding_expression(self, syntax: Syntax) -> int:
        receiver = self._accessed[-1] if self._accessed else self.lower(None)
        return self._simple_name(syntax, receiver, syntax.child_by_field_name("name"))

    def visit_element_binding_expression(self, syntax: Syntax) -> int:
        receiver = self._accessed[-1] if self._accessed else self.lower(None)
        return self.add("index", syntax, (receiver, *self.lower_children(syntax)))

    def visit_element_access_expression(self, syntax: Syntax) -> int:
        receiver = self.field(syntax, "expression")
        return self.add("index", syntax, (receiver, *self.lower_children(syntax.child_by_field_name("subscript"))))

    def visit_invocation_expression(self, syntax: Syntax) -> int:
        function, arguments = syntax.child_by_field_name("function"), syntax.child_by_field_name("arguments")
        if function and function.type == "identifier" and self.text(function) == "nameof":
            return self.add("other", syntax, self.lower_children(arguments), "nameof")
        return self.add("call", syntax, (self.lower(function), *self.lower_children(arguments)))

    def visit_argument(self, syntax: Syntax) -> int:
        name = syntax.child_by_field_name("name")
        value = self.lower(syntax.children[-1])
        flags: list[NodeFlag] = ["field"] if child_of_type(syntax, "=") else []
        return self.add("labeled", syntax, (value,), name, flags) if name else value

    visit_attribute_argument = visit_argument

    # Literals and operators

    def visit_integer_literal(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "long" if self.text(syntax).endswith(("l", "L")) else "int")

    def visit_real_literal(self, syntax: Syntax) -> int:
        return self.add(
            "literal", syntax, (), {"f": "single", "m": "decimal"}.get(self.text(syntax)[-1:].lower(), "float")
        )

    def visit_string_literal(self, syntax: Syntax) -> int:
        pieces = [part for part in parts(syntax) if part.type.endswith(("content", "sequence"))]
        return self.string(syntax, (pieces[0].start_byte, pieces[-1].end_byte) if pieces else (0, 0))

    visit_verbatim_string_literal = visit_raw_string_literal = visit_string_literal

    def visit_interpolated_string_expression(self, syntax: Syntax) -> int:
        pieces: list[int] = []
        for part in parts(syntax):
            if part.type == "interpolation":
                holes = [inner for inner in parts(part) if inner.type not in _AROUND_INTERPOLATION]
                pieces += map(self.lower, holes)
            elif part.type in ("string_content", "escape_sequence"):
                pieces.append(self.string(part, part.byte_range))
        return self.add("template", syntax, pieces)

    def visit_typeof_expression(self, syntax: Syntax) -> int:
        return self.add("other", syntax, (self.required_type(syntax.child_by_field_name("type")),), "class")

    def visit_sizeof_expression(self, syntax: Syntax) -> int:
        return self.add("other", syntax, (self.required_type(syntax.child_by_field_name("type")),))

    def visit_cast_expression(self, syntax: Syntax) -> int:
        written = self.required_type(syntax.child_by_field_name("type"))
        return self.add("cast", syntax, (self.field(syntax, "value"), written))

    def visit_as_expression(self, syntax: Syntax) -> int:
        operands = (self.field(syntax, "left"), self.required_type(syntax.child_by_field_name("right")))
        return self.add("cast" if syntax.type == "as_expression" else "is", syntax, operands)

    visit_is_expression = visit_as_expression

    def visit_await_expression(self, syntax: Syntax) -> int:
        return self.add("take", syntax, (self.lower(syntax.children[-1]),), "await")

    def visit_prefix_unary_expression(self, syntax: Syntax) -> int:
        return self._unary(syntax, syntax.children[0].type, self.lower(syntax.children[-1]))

    def visit_postfix_unary_expression(self, syntax: Syntax) -> int:
        operator, operand = syntax.children[-1].type, self.lower(syntax.children[0])
        return operand if operator == "!" else self._unary(syntax, operator, operand)

    def _unary(self, syntax: Syntax, operator: str, operand: int) -> int:
        if operator in ("++", "--"):
            return self.add("assign", syntax, (operand, self.add("literal", syntax, (), "int")), operator[0] + "=")
        return self.operation(syntax, operator, operand)

    # Queries

    def visit_query_expression(self, syntax: Syntax) -> int:
        """Its value is a list of what it selects."""
        with self.block_scope():
            first, selected = len(self.rows), NONE
            for clause in parts(syntax):
                selected = self._query_clause(clause, selected)
            result = self.add("list", syntax, (selected,))
            return self.add("block", syntax, (*(n for n in self.orphans_since(first) if n != result), result))

    def _query_clause(self, clause: Syntax, selected: int) -> int:
        name, written = clause.child_by_field_name("name"), clause.child_by_field_name("type")
        inner = [part for part in parts(clause) if part not in (name, written)]
        if clause.type == "identifier":
            return self.local(clause, clause, value=selected)
        if clause.type == "select_clause":
            return self.only_child(clause)
        if name and inner:
            value = self.lower(inner.pop(0))
            value = value if clause.type == "let_clause" else self.take("each", value)
            self.local(clause, name, type=self.written_type(written), value=value)
        for part in inner:
            if part.type == "join_into_clause":
                self.local(part, last_part(part), value=self.lower(None))
            else:
                self.lower(part)
        return self.lower(None)


_AROUND_INTERPOLATION = ("interpolation_brace", "interpolation_format_clause")
