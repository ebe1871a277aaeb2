"""Lowers Kotlin's types, expressions and statements."""

import re
from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir import packing
from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.kotlin.lower_postfix import PostfixLowering
from rlm_lsp.languages.shared.lower_nominal import NominalLowering, first_part, last_part, named_fields, parts_of_type

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
VARIABLES = ("variable_declaration", "multi_variable_declaration")

_CONSTANTS = {"true": "bool", "false": "bool", "null": "null"}
_SHORT_INTERPOLATION = re.compile(rb"\\.|\$([A-Za-z_\x80-\xff][\w\x80-\xff]*)")


class ExpressionLowering(PostfixLowering):
    transparent = "parenthesized_expression parenthesized_type property_delegate"
    blocks = "source_file class_body enum_class_body"
    comments = "line_comment block_comment"
    string_contents = "string_content escape_sequence character_literal"
    literals: ClassVar[Mapping[str, str]] = {"character_literal": "char"}

    visit_block = NominalLowering.scoped_block
    visit_assignment = NominalLowering.assignment

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self.interpolated: list[tuple[int, int]] = []
        """The words of `"$name"`, which the grammar takes for text."""

    def prose(self, root: Syntax) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        comments, pieces = super().prose(root)
        strings, words = [], sorted(self.interpolated, reverse=True)
        for start, end in sorted(pieces):
            while words and words[-1][0] < end:
                word = words.pop()
                strings.append((start, word[0]))
                start = max(start, word[1])
            strings.append((start, end))
        return list(comments), [(start, end) for start, end in strings if start < end]

    # Types

    def type_in(self, syntax: Syntax | None) -> int:
        return self.optional(child_of_type(syntax, *TYPES))

    def visit_user_type(self, syntax: Syntax) -> int:
        written = NONE
        for part in parts(syntax):
            place = (syntax.start_byte, part.end_byte)
            if part.type == "type_arguments":
                written = self.add("generic", place, (written, *self.lower_children(part)))
            elif part.type == "identifier":
                written = self.name(part, "type") if written == NONE else self.member(place, written, part, "type")
            else:
                self.lower(part)
        return written if written != NONE else self.lower(None)

    def visit_nullable_type(self, syntax: Syntax) -> int:
        return self.lower(child_of_type(syntax, *TYPES))

    visit_non_nullable_type = visit_type_projection = visit_nullable_type

    def visit_function_type(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "function", "abstract") as draft:
            for part in parts(syntax):
                if part.type == "function_type_parameters":
                    draft.owner, draft.type = draft.type, NONE
                    for parameter in parts(part):
                        is_named = parameter.type == "parameter"
                        written = self.type_in(parameter) if is_named else self.lower(parameter)
                        self.declare(parameter, first_part(parameter) if is_named else None, "parameter", type=written)
                elif part.type in TYPES:
                    draft.type = self.lower(part)
        return draft.node

    def visit_annotation(self, syntax: Syntax) -> int:
        found = []
        for part in parts_of_type(syntax, "user_type", "constructor_invocation"):
            arguments = child_of_type(part, "value_arguments")
            name = self.lower(first_part(part) if arguments else part)
            found.append(self.annotation(syntax, name, self.lower_children(arguments) if arguments else None))
        return found[0] if len(found) == 1 else self.add("other", syntax, found)

    visit_file_annotation = visit_annotation

    # Expressions

    def visit_identifier(self, syntax: Syntax) -> int:
        text = self.text(syntax)
        if text in _CONSTANTS:
            return self.add("literal", syntax, (), _CONSTANTS[text])
        return self.add("jump", syntax) if text in ("break", "continue") else self.name(syntax)

    def visit_number_literal(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "long" if self.text(syntax).endswith("L") else "int")

    def visit_float_literal(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "single" if self.text(syntax).endswith(("f", "F")) else "float")

    def visit_string_literal(self, syntax: Syntax) -> int:
        quote = 1 if syntax.type == "string_literal" else 3
        start, end = syntax.start_byte + quote, syntax.end_byte - quote
        pieces: list[int] = []
        for hole in parts_of_type(syntax, "interpolation"):
            pieces += [*self._pieces(start, hole.start_byte), self.only_child(hole)]
            start = hole.end_byte
        pieces += self._pieces(start, end)
        if len(pieces) == 1 and self.kind_of(pieces[0]) == "string":
            return self.stretched(pieces[0], syntax)
        return self.add("template", syntax, pieces) if pieces else self.string(syntax, (start, start))

    visit_multiline_string_literal = visit_string_literal

    def stretched(self, node: int, syntax: Syntax) -> int:
        self.rows[node][packing.START], self.rows[node][packing.END] = syntax.byte_range
        return node

    def _pieces(self, start: int, end: int) -> list[int]:
        pieces = []
        for hole in _SHORT_INTERPOLATION.finditer(self.source, start, end):
            if hole[1]:
                pieces += [self.string((start, hole.start()), (start, hole.start()))] if start < hole.start() else []
                word, start = hole.span(1), hole.end()
                self.interpolated.append(word)
                name = hole[1].decode(errors="replace")
                pieces.append(self.add("self", word) if name == "this" else self.add("name", word, (), (name, word)))
        return [*pieces, self.string((start, end), (start, end))] if start < end else pieces

    def visit_this_expression(self, syntax: Syntax) -> int:
        """The text of `this@Outer` is its label."""
        label = child_of_type(syntax, "identifier")
        return self.add("self", syntax, [self.label(label)] if label else (), self.text(label))

    def visit_super_expression(self, syntax: Syntax) -> int:
        return self.add("super", syntax, (self.type_in(syntax),))

    def visit_callable_reference(self, syntax: Syntax) -> int:
        receiver, name = self.type_in(syntax), child_of_type(syntax, "identifier")
        if not name or self.text(name) == "class":
            return self.add("other", syntax, (receiver,), "class")
        return self.name(name, "path") if receiver == NONE else self.member(syntax, receiver, name, "path")

    def visit_value_argument(self, syntax: Syntax) -> int:
        value = self.lower(last_part(syntax))
        return self.add("labeled", syntax, (value,), first_part(syntax)) if child_of_type(syntax, "=") else value

    def visit_spread_expression(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, self.lower_children(syntax))

    def visit_collection_literal(self, syntax: Syntax) -> int:
        return self.add("list", syntax, self.lower_children(syntax))

    def visit_infix_expression(self, syntax: Syntax) -> int:
        if len(inner := parts(syntax)) != 3:
            return self.other(syntax)
        callee = self.member((syntax.start_byte, inner[1].end_byte), self.lower(inner[0]), inner[1])
        return self.add("call", syntax, (callee, self.lower(inner[2])))

    def visit_unary_expression(self, syntax: Syntax) -> int:
        if syntax.children[-1].type == "!!":
            return self._chain(syntax)
        operator, operand = self.text(syntax.child_by_field_name("operator")), self.field(syntax, "argument")
        if operator in ("++", "--"):
            return self.add("assign", syntax, (operand, self.add("literal", syntax, (), "int")), operator[0] + "=")
        return self.operation(syntax, operator, operand)

    def visit_range_expression(self, syntax: Syntax) -> int:
        return self.operation(syntax, "..", *self.lower_children(syntax))

    def visit_in_expression(self, syntax: Syntax) -> int:
        return self.operation(syntax, "in", *self.lower_children(syntax))

    def visit_as_expression(self, syntax: Syntax) -> int:
        """As a statement, a cast narrows its operand from there on."""
        operands = (self.field(syntax, "left"), self.field(syntax, "right"))
        if not (syntax.parent and syntax.parent.type == "block" and child_of_type(syntax, "as")):
            return self.add("cast", syntax, operands)
        assertion = self.asserted(syntax.byte_range, self.add("is", syntax, operands))
        return self.add("block", syntax, (assertion, self.add("cast", syntax, operands)))

    def visit_is_expression(self, syntax: Syntax) -> int:
        return self._type_test(syntax, self.field(syntax, "left"))

    def _type_test(self, syntax: Syntax, subject: int) -> int:
        test = self.add("is", syntax, (subject, self.lower(last_part(syntax))))
        return self.operation(syntax, "not", test) if child_of_type(syntax, "!is") else test

    def visit_annotated_expression(self, syntax: Syntax) -> int:
        return self.add("block", syntax, self.lower_children(syntax))

    def visit_labeled_expression(self, syntax: Syntax) -> int:
        if self.text(first_part(syntax)) in ("break@", "continue@"):
            return self.add("jump", syntax, (self.labels(syntax),))
        return self.lower(last_part(syntax))

    # Control flow

    def visit_return_expression(self, syntax: Syntax) -> int:
        """A plain `return` in a lambda leaves the function around it, so its value is not the lambda's."""
        label = syntax.child_by_field_name("label")
        values = [self.lower(part) for part in parts(syntax) if part != label]
        if label:
            self.label(label)
        elif (function := self.enclosing("function", "property")) and not function.name:
            return self.add("throw", syntax, (self.add("other", syntax, values, "return"),))
        return self.add("return", syntax, values)

    def visit_if_expression(self, syntax: Syntax) -> int:
        children = self.lower_children(syntax)
        return self.add("if", syntax, children if len(children) > 1 else (*children, self.lower(None)))

    def visit_when_expression(self, syntax: Syntax) -> int:
        header, entries = child_of_type(syntax, "when_subject"), parts_of_type(syntax, "when_entry")
        if not header:
            children = []
            for entry in entries:
                if tests := [self.lower(test) for test in named_fields(entry, "condition")]:
                    children.append(tests[0] if len(tests) == 1 else self.operation(entry, "or", *tests))
                children.append(self.lower(last_part(entry)))
            return self.add("if" if len(children) > 1 else "block", syntax, children)
        with self.block_scope():
            subject, declared = self.lower(last_part(header)), NONE
            if variable := child_of_type(header, "variable_declaration"):
                declared = self.bind(variable, subject)
                subject = self.add("name", variable, (), self.text(first_part(variable)))
            switch = self.add("switch", syntax, (subject, *(self._arm(entry, subject) for entry in entries)))
            return switch if declared == NONE else self.add("block", syntax, (declared, switch))

    def _arm(self, entry: Syntax, subject: int) -> int:
        conditions = named_fields(entry, "condition")
        tests = [
            self._type_test(test, subject) if test.type == "type_test" else self.lower(test) for test in conditions
        ]
        # A guard was given to the grammar as a further condition.
        is_guarded = len(tests) > 1 and b"if" in self.source[conditions[-2].end_byte : conditions[-1].start_byte]
        guard = tests.pop() if is_guarded else NONE
        return self.add("arm", entry, (*tests, self.guarded(entry, guard, self.lower(last_part(entry)))))

    def bind(self, variable: Syntax, value: int) -> int:
        if variable.type == "multi_variable_declaration":
            bound = [self.bind(part, self.part(value, at)) for at, part in enumerate(parts(variable))]
            return self.add("block", variable, bound)
        return self.local(variable, child_of_type(variable, "identifier"), type=self.type_in(variable), value=value)

    def visit_for_statement(self, syntax: Syntax) -> int:
        inner = [part for part in parts(syntax) if part.type not in ("label", "annotation")]
        if len(inner) < 2 or inner[0].type not in VARIABLES:
            return self.other(syntax)
        element = self.take("each", self.lower(inner[1]))
        with self.block_scope():
            return self.add("loop", syntax, (self.bind(inner[0], element), self.block_of(syntax, inner[2:])))

    def visit_while_statement(self, syntax: Syntax) -> int:
        condition = syntax.child_by_field_name("condition")
        body = [part for part in parts(syntax) if part != condition]
        return self.add("loop", syntax, (self.lower(condition), self.block_of(syntax, body)))

    def visit_do_while_statement(self, syntax: Syntax) -> int:
        """The condition sees what the body declares."""
        statements = [inner for part in parts(syntax) for inner in (parts(part) if part.type == "block" else [part])]
        with self.block_scope():
            return self.add("loop", syntax, (self.block_of(syntax, statements),))

    def visit_try_expression(self, syntax: Syntax) -> int:
        return self.add("try", syntax, self.lower_children(syntax))

    def visit_catch_block(self, syntax: Syntax) -> int:
        with self.block_scope():
            return self.add("arm", syntax, (self.bind(syntax, NONE), self.lower(child_of_type(syntax, "block"))))

    def visit_finally_block(self, syntax: Syntax) -> int:
        return self.only_child(syntax)
