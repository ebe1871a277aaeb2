"""Lowers the expressions and statements of C and C++.

In `struct ops pump = {start, .stop = halt}`, each entry is `labeled`. The label of the first is its position, "0".
"""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import Lowering, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE

_OPERATORS = {"&&": "and", "||": "or", "!": "not"}
_CASTS = frozenset(
    f"{kind}_cast" for kind in ("static", "dynamic", "reinterpret", "const", "bit", "qobject", "down", "checked")
)


class ExpressionLowering(Lowering):
    type_names = "type_identifier namespace_identifier"
    transparent = "parenthesized_expression expression_statement else_clause init_statement extension_expression"
    blocks = "translation_unit declaration_list field_declaration_list comma_expression labeled_statement"
    literals: ClassVar[Mapping[str, str]] = {
        "char_literal": "char",
        "true": "bool",
        "false": "bool",
        "null": "null",
    }

    open_blocks = 0
    tags: set[int]
    """Where the names start whose `struct` was masked."""

    def visit_identifier(self, syntax: Syntax) -> int:
        return self.name(syntax, "type", "path") if syntax.start_byte in self.tags else self.name(syntax)

    visit_field_identifier = visit_operator_name = visit_destructor_name = visit_identifier

    def visit_statement_identifier(self, syntax: Syntax) -> int:
        return self.add("label", syntax, (), syntax)

    def visit_this(self, syntax: Syntax) -> int:
        return self.add("self", syntax)

    def visit_number_literal(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "double" if "." in self.text(syntax) else "int")

    def visit_string_literal(self, syntax: Syntax) -> int:
        pieces = [piece for piece in syntax.named_children if piece.type != "raw_string_delimiter"]
        return self.string(syntax, (pieces[0].start_byte, pieces[-1].end_byte) if pieces else (0, 0))

    visit_raw_string_literal = visit_string_literal

    def visit_concatenated_string(self, syntax: Syntax) -> int:
        return self.add("template", syntax, self.lower_children(syntax))

    # Names with qualifiers and template arguments

    def visit_qualified_identifier(self, syntax: Syntax) -> int:
        holder, last = self.qualifier(syntax)
        return self.named(last, holder, syntax.start_byte)

    def qualifier(self, syntax: Syntax) -> tuple[int, Syntax]:
        """`a::b::c` gives the node of `a::b`, and the syntax of `c`."""
        holder, start = NONE, syntax.start_byte
        while syntax.type == "qualified_identifier" and (rest := syntax.child_by_field_name("name")):
            scope = syntax.child_by_field_name("scope")
            holder = self.as_type(self.named(scope, holder, start)) if scope else self.add("import", syntax, (), "::")
            syntax = rest
        return holder, syntax

    def named(self, syntax: Syntax, holder: int, start: int, *, is_path: bool = True) -> int:
        if holder == NONE:
            return self.other(syntax) if syntax.type == "qualified_identifier" else self.lower(syntax)
        syntax = parts(syntax)[0] if syntax.type == "dependent_name" and parts(syntax) else syntax
        is_template = syntax.type.startswith("template_")
        word = (syntax.child_by_field_name("name") if is_template else None) or syntax
        if word.child_count and word.type not in ("operator_name", "destructor_name"):
            return self.add("other", syntax, (holder, self.lower(syntax)))
        node = self.member((start, word.end_byte), holder, word)
        node = self.flag(node, "path") if is_path else node
        node = self.flag(node, "type") if word.type == "type_identifier" else node
        arguments = self.lower_children(syntax.child_by_field_name("arguments")) if is_template else []
        return self.add("generic", (start, syntax.end_byte), (node, *arguments)) if is_template else node

    def as_type(self, node: int) -> int:
        self.flag(self.children_of(node)[0] if self.kind_of(node) == "generic" else node, "type")
        return node

    def visit_template_type(self, syntax: Syntax) -> int:
        name = self.field(syntax, "name")
        return self.add("generic", syntax, (name, *self.lower_children(syntax.child_by_field_name("arguments"))))

    visit_template_function = visit_template_method = visit_template_type

    def visit_field_expression(self, syntax: Syntax) -> int:
        receiver, word = self.field(syntax, "argument"), syntax.child_by_field_name("field")
        if not word or word.type == "qualified_identifier":
            self.optional(word)
            return self.add("other", syntax, (receiver,))
        return self.named(word, receiver, syntax.start_byte, is_path=False)

    # Operators and calls

    def visit_call_expression(self, syntax: Syntax) -> int:
        callee = self.field(syntax, "function")
        arguments = self.lower_children(syntax.child_by_field_name("arguments"))
        written = self.children_of(callee) if self.kind_of(callee) == "generic" else ()
        if len(written) == 2 and len(arguments) == 1 and self.text_of(written[0]) in _CASTS:
            return self.add("cast", syntax, (arguments[0], callee, written[1]))
        return self.add("call", syntax, (callee, *arguments))

    def visit_new_expression(self, syntax: Syntax) -> int:
        self.optional(syntax.child_by_field_name("placement"))
        self.optional(syntax.child_by_field_name("declarator"))
        made = self.field(syntax, "type")
        return self.add("new", syntax, (made, *self.lower_children(syntax.child_by_field_name("arguments"))))

    def visit_cast_expression(self, syntax: Syntax) -> int:
        written = self.field(syntax, "type")
        return self.add("cast", syntax, (self.field(syntax, "value"), written))

    visit_compound_literal_expression = visit_cast_expression

    def visit_pointer_expression(self, syntax: Syntax) -> int:
        operand = self.field(syntax, "argument")
        if syntax.children[0].type == "&":
            return operand
        is_callee = syntax.parent and syntax.parent.parent and syntax.parent.parent.type == "call_expression"
        return operand if is_callee or self.language == "c" else self.add("take", syntax, (operand,), "deref")

    def visit_subscript_expression(self, syntax: Syntax) -> int:
        receiver, *keys = parts(syntax)
        keys = parts(keys[0]) if keys and keys[0].type == "subscript_argument_list" else keys
        return self.add("index", syntax, (self.lower(receiver), *map(self.lower, keys)))

    def visit_binary_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        return self.add("operation", syntax, self.lower_children(syntax), _OPERATORS.get(operator, operator))

    visit_unary_expression = visit_update_expression = visit_binary_expression

    def visit_assignment_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        operands = (self.field(syntax, "left"), self.field(syntax, "right"))
        return self.add("assign", syntax, operands, "" if operator == "=" else operator)

    def visit_offsetof_expression(self, syntax: Syntax) -> int:
        whole = self.add("cast", syntax, (self.lower(None), self.field(syntax, "type")))
        return self.add("other", syntax, (self.member(syntax, whole, syntax.child_by_field_name("member")),))

    def visit_co_await_expression(self, syntax: Syntax) -> int:
        return self.take("await", self.only_child(syntax))

    def visit_initializer_list(self, syntax: Syntax, *, is_array: bool = False) -> int:
        entries = []
        for position, part in enumerate(parts(syntax)):
            if part.type == "number_literal":
                continue  # Tables of numbers can be huge, and name nothing.
            entry = self.lower(part)
            is_labeled = is_array or part.type == "initializer_pair"
            entries.append(entry if is_labeled else self.add("labeled", part, (entry,), str(position), ("field",)))
        is_list = is_array and not any(self.kind_of(entry) == "pair" for entry in entries)
        return self.add("list" if is_list else "map", syntax, entries)

    def visit_initializer_pair(self, syntax: Syntax) -> int:
        node = self.field(syntax, "value")
        for depth, designator in enumerate(reversed(syntax.children_by_field_name("designator"))):
            node = self.add("map", syntax, (node,)) if depth else node
            if designator.type.startswith("subscript"):
                node = self.add("pair", syntax, (self.only_child(designator), node))
            elif designator.is_named:
                node = self.add("labeled", syntax, (node,), next(iter(parts(designator)), designator), ("field",))
        return node

    # Statements

    def visit_compound_statement(self, syntax: Syntax) -> int:
        self.open_blocks += 1
        block = self.scoped_block(syntax)
        self.open_blocks -= 1
        return block

    def visit_condition_clause(self, syntax: Syntax) -> int:
        children = self.lower_children(syntax)
        return children[0] if len(children) == 1 else self.add("block", syntax, children)

    def visit_if_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            branch = (self.field(syntax, "condition"), self.field(syntax, "consequence"))
            return self.add("if", syntax, (*branch, self.optional(syntax.child_by_field_name("alternative"))))

    visit_conditional_expression = visit_if_statement

    def visit_for_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            children = self.lower_children(syntax)
            return self.add("loop", syntax, children[::-1] if syntax.type == "do_statement" else children)

    visit_while_statement = visit_do_statement = visit_for_statement

    def visit_switch_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            subject, body = self.field(syntax, "condition"), syntax.child_by_field_name("body")
            return self.add("switch", syntax, (subject, *self._arms(parts(body))), flags=("falls_through",))

    def _arms(self, cases: list[Syntax]) -> list[int]:
        """A case with no statements shares the arm of the next."""
        arms, tests, start = [], list[int](), None
        for case in cases:
            if case.type != "case_statement":
                arms.append(self.lower(case))
                continue
            value, start = case.child_by_field_name("value"), start or case.start_byte
            tests += [self.lower(value)] if value else []
            if (statements := parts(case)[bool(value) :]) or case == cases[-1]:
                body = self.add("block", case, list(map(self.lower, statements)))
                arms.append(self.add("arm", (start, case.end_byte), (*tests, body)))
                tests, start = [], None
        return arms

    def visit_return_statement(self, syntax: Syntax) -> int:
        return self.add("return", syntax, self.lower_children(syntax))

    visit_co_return_statement = visit_return_statement

    def visit_throw_statement(self, syntax: Syntax) -> int:
        return self.add("throw", syntax, self.lower_children(syntax))

    def visit_break_statement(self, syntax: Syntax) -> int:
        return self.add("jump", syntax, self.lower_children(syntax))

    visit_continue_statement = visit_goto_statement = visit_break_statement

    def visit_try_statement(self, syntax: Syntax) -> int:
        self.optional(child_of_type(syntax, "field_initializer_list"))
        body = self.field(syntax, "body")
        return self.add(
            "try", syntax, (body, *(self.lower(part) for part in parts(syntax) if part.type == "catch_clause"))
        )
