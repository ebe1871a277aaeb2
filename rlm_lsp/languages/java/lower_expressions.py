"""Lowers Java's types, expressions and statements."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.shared.lower_nominal import NominalLowering, first_part, last_part, parts_of_type

ANNOTATIONS = ("annotation", "marker_annotation")
_PATTERNS = ("pattern", "type_pattern", "record_pattern", "record_pattern_component")


class ExpressionLowering(NominalLowering):
    type_names = "type_identifier"
    transparent = "parenthesized_expression expression_statement superclass guard"
    blocks = "program class_body interface_body enum_body enum_body_declarations annotation_type_body"
    comments = "line_comment block_comment"
    string_contents = "string_fragment multiline_string_fragment escape_sequence character_literal"
    literals: ClassVar[Mapping[str, str]] = {
        "true": "bool",
        "false": "bool",
        "null_literal": "null",
        "character_literal": "char",
    }

    visit_block = visit_constructor_body = NominalLowering.scoped_block
    visit_assignment_expression = NominalLowering.assignment
    visit_ternary_expression = NominalLowering.visit_if_statement

    # Types

    def written_type(self, syntax: Syntax | None, dimensions: Syntax | None = None) -> int:
        if not syntax or self.text(syntax) in ("var", "val"):
            return NONE
        return self.array_of(self.lower(syntax), dimensions)

    def array_of(self, element: int, dimensions: Syntax | None) -> int:
        for _ in range(self.text(dimensions).count("[")):
            element = self.add("list", self.span_of(element), (element,))
        return element

    def visit_integral_type(self, syntax: Syntax) -> int:
        return self.implied_type(syntax, self.text(syntax))

    visit_floating_point_type = visit_boolean_type = visit_void_type = visit_integral_type

    def visit_array_type(self, syntax: Syntax) -> int:
        return self.array_of(self.field(syntax, "element"), syntax.child_by_field_name("dimensions"))

    def visit_generic_type(self, syntax: Syntax) -> int:
        named = self.lower(first_part(syntax))
        arguments = self.lower_children(child_of_type(syntax, "type_arguments"))
        return self.add("generic", syntax, (named, *arguments)) if arguments else named

    def visit_scoped_type_identifier(self, syntax: Syntax) -> int:
        return self.member(syntax, self.lower(first_part(syntax)), last_part(syntax), "type")

    def type_named(self, syntax: Syntax | None) -> int:
        """A type in a place where the grammar has a plain identifier, as in an annotation."""
        if syntax and syntax.type in ("scoped_identifier", "field_access"):
            return self.member(syntax, self.type_named(first_part(syntax)), last_part(syntax), "type")
        return self.name(syntax, "type") if syntax and syntax.type == "identifier" else self.lower(syntax)

    visit_scoped_identifier = type_named

    def visit_annotated_type(self, syntax: Syntax) -> int:
        return self.lower_children(syntax)[-1]

    def visit_wildcard(self, syntax: Syntax) -> int:
        bounds = [self.lower(part) for part in parts(syntax) if part.type not in ("super", *ANNOTATIONS)]
        return bounds[0] if bounds else self.add("other", syntax)

    def visit_catch_type(self, syntax: Syntax) -> int:
        types = self.lower_children(syntax)
        return types[0] if len(types) == 1 else self.operation(syntax, "|", *types)

    def visit_annotation(self, syntax: Syntax) -> int:
        name, arguments = self.type_named(syntax.child_by_field_name("name")), syntax.child_by_field_name("arguments")
        return self.annotation(syntax, name, self.lower_children(arguments) if arguments else None)

    visit_marker_annotation = visit_annotation

    def visit_element_value_pair(self, syntax: Syntax) -> int:
        return self.add("labeled", syntax, (self.field(syntax, "value"),), syntax.child_by_field_name("key"), ["field"])

    # Expressions

    def visit_decimal_integer_literal(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "long" if self.text(syntax).endswith(("l", "L")) else "int")

    visit_hex_integer_literal = visit_octal_integer_literal = visit_decimal_integer_literal
    visit_binary_integer_literal = visit_decimal_integer_literal

    def visit_decimal_floating_point_literal(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, (), "single" if self.text(syntax).endswith(("f", "F")) else "float")

    visit_hex_floating_point_literal = visit_decimal_floating_point_literal

    def visit_string_literal(self, syntax: Syntax) -> int:
        quote = 3 if self.source.startswith(b'"""', syntax.start_byte) else 1
        return self.string(syntax, (syntax.start_byte + quote, syntax.end_byte - quote))

    def visit_this(self, syntax: Syntax) -> int:
        return self.add("self", syntax)

    def visit_super(self, syntax: Syntax) -> int:
        return self.add("super", syntax)

    def _receiver(self, syntax: Syntax) -> int:
        """That of a field or a method, which may be written as `Outer.super`."""
        receiver = syntax.child_by_field_name("object")
        keyword = child_of_type(syntax, "super")
        if receiver and keyword and keyword != receiver:
            return self.add("super", keyword, (self.type_named(receiver),))
        return self.lower(receiver)

    def visit_field_access(self, syntax: Syntax) -> int:
        name = syntax.child_by_field_name("field")
        if name and name.type == "this":
            outer = self.type_named(syntax.child_by_field_name("object"))
            return self.add("cast", syntax, (self.lower(None), outer))
        return self.member(syntax, self._receiver(syntax), name)

    def visit_method_invocation(self, syntax: Syntax) -> int:
        """A chain of calls is walked in a loop, since a builder's can be very long."""
        chain = [syntax]
        while (receiver := chain[-1].child_by_field_name("object")) and receiver.type == syntax.type:
            chain.append(receiver)
        result = self._receiver(chain[-1]) if receiver else NONE
        for call in reversed(chain):
            name = call.child_by_field_name("name") or call
            place = (call.start_byte, name.end_byte)
            callee = self.name(name) if result == NONE else self.member(place, result, name)
            if types := self.lower_children(call.child_by_field_name("type_arguments")):
                callee = self.add("generic", place, (callee, *types))
            result = self.add("call", call, (callee, *self.arguments(call)))
        return result

    def arguments(self, syntax: Syntax) -> list[int]:
        return self.lower_children(syntax.child_by_field_name("arguments"))

    def visit_method_reference(self, syntax: Syntax) -> int:
        if not child_of_type(syntax, "new"):
            return self.member(syntax, self.lower(first_part(syntax)), last_part(syntax), "path")
        with self.declaring(syntax, None, "function") as draft:
            self.declare(syntax, None, "parameter", "rest")
            built = self.type_named(first_part(syntax))
            draft.value = self.add("new", syntax, (built, self.add("spread", syntax, (self.lower(None),))))
        return draft.node

    def visit_object_creation_expression(self, syntax: Syntax) -> int:
        written = syntax.child_by_field_name("type")
        outer = first_part(syntax) if syntax.children[0].type != "new" else None
        if outer and written and written.type == "type_identifier":
            built = self.member(written, self.lower(outer), written, "type")
        else:
            self.optional(outer)
            built = self.lower(written)
        return self.instance(syntax, built, child_of_type(syntax, "class_body"))

    def instance(self, syntax: Syntax, built: int, body: Syntax | None) -> int:
        arguments = self.arguments(syntax)
        if body:
            with self.declaring(body, None, "class") as draft:
                draft.bases = [built]
                self.lower(body)
            arguments.append(draft.node)
        return self.add("new", syntax, (built, *arguments))

    def visit_explicit_constructor_invocation(self, syntax: Syntax) -> int:
        self.optional(syntax.child_by_field_name("object"))
        keyword = syntax.child_by_field_name("constructor") or syntax
        built = self.own_type(keyword) if keyword.type == "this" else self.base_type(keyword)
        return self.add("new", syntax, (built, *self.arguments(syntax)))

    def visit_array_creation_expression(self, syntax: Syntax) -> int:
        written, sizes = self.field(syntax, "type"), []
        for dimension in syntax.children_by_field_name("dimensions"):
            if dimension.type == "dimensions":
                written = self.array_of(written, dimension)
            else:
                sizes += self.lower_children(dimension)
                written = self.add("list", syntax, (written,))
        value = syntax.child_by_field_name("value")
        return self.add("cast", syntax, (self.lower(value) if value else self.add("other", syntax, sizes), written))

    def visit_array_initializer(self, syntax: Syntax) -> int:
        return self.add("list", syntax, self.lower_children(syntax))

    visit_element_value_array_initializer = visit_array_initializer

    def visit_array_access(self, syntax: Syntax) -> int:
        return self.add("index", syntax, self.lower_children(syntax))

    def visit_class_literal(self, syntax: Syntax) -> int:
        return self.add("other", syntax, self.lower_children(syntax), "class")

    def visit_cast_expression(self, syntax: Syntax) -> int:
        written = [self.lower(part) for part in syntax.children_by_field_name("type")] or [self.lower(None)]
        target = written[0] if len(written) == 1 else self.operation(syntax, "&", *written)
        return self.add("cast", syntax, (self.field(syntax, "value"), target))

    def visit_unary_expression(self, syntax: Syntax) -> int:
        return self.operation(syntax, self.text(syntax.child_by_field_name("operator")), self.field(syntax, "operand"))

    def visit_update_expression(self, syntax: Syntax) -> int:
        operands = (self.lower(first_part(syntax)), self.add("literal", syntax, (), "int"))
        return self.add("assign", syntax, operands, "+=" if child_of_type(syntax, "++") else "-=")

    def visit_instanceof_expression(self, syntax: Syntax) -> int:
        subject = self.field(syntax, "left")
        if pattern := syntax.child_by_field_name("pattern"):
            return self._pattern(pattern, subject)
        return self._type_test(syntax, subject, self.field(syntax, "right"), syntax.child_by_field_name("name"))

    def _type_test(self, syntax: Syntax, subject: int, written: int, name: Syntax | None) -> int:
        if written == NONE:
            return self.local(syntax, name, value=subject)
        test = self.add("is", syntax, (subject, written))
        return self.operation(syntax, "and", test, self.local(syntax, name, type=written)) if name else test

    def _pattern(self, syntax: Syntax, subject: int) -> int:
        inner = parts(syntax)
        if syntax.type not in _PATTERNS or not inner:
            return self.add("other", syntax)
        if len(inner) == 1:
            return self._pattern(inner[0], subject)
        if syntax.type != "record_pattern":
            return self._type_test(syntax, subject, self.written_type(inner[-2]), inner[-1])
        written = self.type_named(inner[0])
        test, record = self.add("is", syntax, (subject, written)), self.add("cast", syntax, (subject, written))
        components = [self._pattern(part, self.part(record, at)) for at, part in enumerate(parts(inner[-1]))]
        return self.operation(syntax, "and", test, record, *components)

    # Statements

    def visit_for_statement(self, syntax: Syntax) -> int:
        return self.counted_loop(syntax, "init")

    def visit_enhanced_for_statement(self, syntax: Syntax) -> int:
        element = self.take("each", self.field(syntax, "value"))
        with self.block_scope():
            variable = self.visit_resource(syntax, element)
            return self.add("loop", syntax, (variable, self.field(syntax, "body")))

    def visit_resource(self, syntax: Syntax, value: int = NONE) -> int:
        if not (name := syntax.child_by_field_name("name")):
            return self.only_child(syntax)
        self.optional(child_of_type(syntax, "modifiers"))
        written = self.written_type(syntax.child_by_field_name("type"), syntax.child_by_field_name("dimensions"))
        return self.local(name, name, type=written, value=self.field(syntax, "value") if value == NONE else value)

    def visit_try_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            body = self.block_of(syntax, parts_of_type(syntax, "resource_specification", "block"))
        handlers = [self.lower(clause) for clause in parts_of_type(syntax, "catch_clause")]
        return self.add(
            "try", syntax, (body, *handlers, self.optional(first_part(child_of_type(syntax, "finally_clause"))))
        )

    visit_try_with_resources_statement = visit_try_statement

    def visit_catch_clause(self, syntax: Syntax) -> int:
        caught = child_of_type(syntax, "catch_formal_parameter") or syntax
        with self.block_scope():
            written = self.lower(child_of_type(caught, "catch_type"))
            error = self.local(caught, caught.child_by_field_name("name"), type=written)
            return self.add("arm", syntax, (error, self.field(syntax, "body")))

    def visit_switch_expression(self, syntax: Syntax) -> int:
        subject, cases = self.field(syntax, "condition"), parts(syntax.child_by_field_name("body"))
        arms: list[int] = []
        labels: list[Syntax] = []
        with self.block_scope():
            for case in cases:
                labels += parts_of_type(case, "switch_label")
                statements = [part for part in parts(case) if part.type != "switch_label"]
                if statements or case == cases[-1]:
                    arms.append(self._arm(case, labels, statements, subject))
                    labels = []
        falls = any(case.type == "switch_block_statement_group" for case in cases)
        return self.add("switch", syntax, (subject, *arms), flags=["falls_through"] if falls else [])

    def _arm(self, case: Syntax, labels: list[Syntax], statements: list[Syntax], subject: int) -> int:
        tests, guard = [], NONE
        for test in (part for label in labels for part in parts(label)):
            if test.type == "guard":
                guard = self.lower(test)
            else:
                tests.append(self._pattern(test, subject) if test.type in _PATTERNS else self.lower(test))
        body = self.guarded(case, guard, self.block_of(case, statements))
        if any(child_of_type(label, "default") for label in labels):
            return self.add("arm", case, (self.add("block", case, (*tests, body)),))
        return self.add("arm", case, (*tests, body))

    def visit_yield_statement(self, syntax: Syntax) -> int:
        return self.only_child(syntax)
