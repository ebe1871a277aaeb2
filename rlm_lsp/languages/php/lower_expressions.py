"""Lowers PHP's expressions. A variable's name is spelt without its `$`, and its first assignment declares it."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import Place, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.php.lower_docs import NameLowering

_NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
_OPERATORS = {"&&": "and", "||": "or", "??": "or", "===": "==", "!==": "!=", "<>": "!=", ".": "+", "!": "not"}
_TEXTS = ("string_content", "escape_sequence", "nowdoc_string")


class ExpressionLowering(NameLowering):
    names = ""
    transparent = (
        "parenthesized_expression by_ref optional_type named_type clone_expression error_suppression_expression"
    )
    blocks = "compound_statement colon_block declaration_list enum_declaration_list"
    string_contents = "string_content nowdoc_string escape_sequence text"
    literals: ClassVar[Mapping[str, str]] = {"integer": "int", "float": "float", "boolean": "bool", "null": "null"}

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self.captured: set[tuple[int, str]] = set()
        """Each scope with the names that its `use` or `global` takes from outside."""
        self.superclasses: dict[int, int] = {}
        """The node after `extends`, by the number of the class."""

    # Names and types

    def visit_name(self, syntax: Syntax) -> int:
        return self.qualified(syntax.byte_range)

    visit_qualified_name = visit_relative_name = visit_name

    def visit_variable_name(self, syntax: Syntax) -> int:
        if self.text(syntax) == "$this":
            return self.add("self", syntax)
        return self.add("name", syntax, (), child_of_type(syntax, "name"))

    def class_name(self, syntax: Syntax | None) -> int:
        """What stands before `::` or after `new`, which may also be an expression."""
        if not syntax or syntax.type not in _NAMES:
            return self.lower(syntax)
        if self.text(syntax) == "parent":
            owner = self.enclosing("class")
            return self.add("super", syntax, (self.superclasses.get(owner.number, NONE) if owner else NONE,))
        return self.named_type(syntax.byte_range)

    def visit_named_type(self, syntax: Syntax) -> int:
        return self.named_type(syntax.byte_range)

    visit_primitive_type = visit_bottom_type = visit_named_type

    def visit_union_type(self, syntax: Syntax) -> int:
        members = self.lower_children(syntax)
        return members[0] if len(members) == 1 else self.add("operation", syntax, members, "|")

    visit_intersection_type = visit_disjunctive_normal_form_type = visit_type_list = visit_union_type

    # Members and calls

    def visit_member_access_expression(self, syntax: Syntax) -> int:
        name, scope = syntax.child_by_field_name("name"), syntax.child_by_field_name("scope")
        receiver = self.class_name(scope) if scope else self.field(syntax, "object")
        if name and syntax.type == "scoped_property_access_expression" and name.type == "variable_name":
            name = child_of_type(name, "name")
        if not name or name.type != "name":
            return self.add("index", syntax, (receiver, self.lower(name)), "member")
        member = self.member((syntax.start_byte, name.end_byte), receiver, name)
        return self.flag(member, "path") if scope else member

    visit_nullsafe_member_access_expression = visit_member_access_expression
    visit_scoped_property_access_expression = visit_member_access_expression

    def visit_class_constant_access_expression(self, syntax: Syntax) -> int:
        holder, name = parts(syntax)[0], parts(syntax)[-1]
        if self.text(name) == "class":
            return self.add("other", syntax, (self.class_name(holder),), "class")
        return self.member(syntax, self.class_name(holder), name, "path")

    def visit_member_call_expression(self, syntax: Syntax) -> int:
        return self._call(syntax, self.visit_member_access_expression(syntax))

    visit_nullsafe_member_call_expression = visit_scoped_call_expression = visit_member_call_expression

    def visit_function_call_expression(self, syntax: Syntax) -> int:
        call = self._call(syntax, self.field(syntax, "function"))
        callee, *arguments = self.children_of(call) or [NONE]
        if self.text_of(callee) == "define" and len(arguments) > 1 and self.kind_of(arguments[0]) == "string":
            start, end = self.span_of(arguments[0])
            name = (self.text_of(arguments[0]), (start + 1, end - 1))
            return self.add("other", syntax, (call, self.declare(syntax, name, "field", value=arguments[1], scope=0)))
        if self.text_of(callee) == "assert" and arguments:
            return self.add("if", syntax, (arguments[0], call, self.add("throw", syntax)))
        return call

    def _call(self, syntax: Syntax, callee: int) -> int:
        given = syntax.child_by_field_name("arguments")
        if child_of_type(given, "variadic_placeholder"):
            return self.flag(callee, "symbol")
        return self.add("call", syntax, (callee, *self.lower_children(given)))

    def visit_argument(self, syntax: Syntax) -> int:
        value, name = self.lower(parts(syntax)[-1] if parts(syntax) else None), syntax.child_by_field_name("name")
        return self.add("labeled", syntax, (value,), name) if name else value

    def visit_variadic_unpacking(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, self.lower_children(syntax))

    def visit_subscript_expression(self, syntax: Syntax) -> int:
        return self.add("index", syntax, self.lower_children(syntax))

    # Literals

    def visit_array_creation_expression(self, syntax: Syntax) -> int:
        elements = self.lower_children(syntax)
        kinds = list(map(self.kind_of, elements))
        if len(kinds) == 2 and kinds[1] == "string" and (method := self._callable(syntax, *elements)) != NONE:
            return method
        return self.add("map" if "pair" in kinds else "list", syntax, elements)

    def _callable(self, syntax: Syntax, holder: int, name: int) -> int:
        """`[$this, 'label']` is the method. After anything but `$this` or a class, it may just be a list."""
        kind, text, (start, end) = self.kind_of(holder), self.text_of(name), self.span_of(name)
        if not text.isidentifier() or kind not in ("self", "other", "name", "member", "new"):
            return NONE
        is_class = kind == "other" and self.text_of(holder) == "class"
        if kind == "name" and self.text_of(holder) == "__CLASS__":
            holder, is_class = self.add("self_type", self.span_of(holder), (holder,)), True
        method = self.member(syntax, holder, (text, (start + 1, end - 1)), "symbol")
        if is_class or kind == "self":
            return method
        return self.add("list", syntax, (holder, name))

    def visit_array_element_initializer(self, syntax: Syntax) -> int:
        return self.add("pair", syntax, self.lower_children(syntax)) if parts(syntax)[1:] else self.only_child(syntax)

    def visit_string(self, syntax: Syntax) -> int:
        pieces = parts(syntax)
        if all(piece.type in _TEXTS for piece in pieces):
            return self.string(syntax, (pieces[0].start_byte, pieces[-1].end_byte) if pieces else (0, 0))
        lowered = [self.string(part, part.byte_range) if part.type in _TEXTS else self.lower(part) for part in pieces]
        return self.add("template", syntax, lowered)

    visit_encapsed_string = visit_heredoc_body = visit_nowdoc_body = visit_string

    def visit_heredoc(self, syntax: Syntax) -> int:
        return self.field(syntax, "value")

    visit_nowdoc = visit_heredoc

    # Operators

    def visit_binary_expression(self, syntax: Syntax) -> int:
        operator, left = self.text(syntax.child_by_field_name("operator")).lower(), self.field(syntax, "left")
        if operator == "instanceof":
            return self.add("is", syntax, (left, self.class_name(syntax.child_by_field_name("right"))))
        return self.add("operation", syntax, (left, self.field(syntax, "right")), _OPERATORS.get(operator, operator))

    def visit_unary_op_expression(self, syntax: Syntax) -> int:
        operator = syntax.children[0].type
        return self.add("operation", syntax, self.lower_children(syntax), _OPERATORS.get(operator, operator))

    def visit_conditional_expression(self, syntax: Syntax) -> int:
        operands = self.lower_children(syntax)
        return self.add("if", syntax, operands) if len(operands) == 3 else self.add("operation", syntax, operands, "or")

    def visit_cast_expression(self, syntax: Syntax) -> int:
        value, written = self.field(syntax, "value"), syntax.child_by_field_name("type")
        if not written or self.text(written) in ("array", "object"):
            return self.add("other", syntax, (value,))
        return self.add("cast", syntax, (value, self.named_type(written.byte_range)))

    def visit_throw_expression(self, syntax: Syntax) -> int:
        return self.add("throw", syntax, self.lower_children(syntax))

    def visit_yield_expression(self, syntax: Syntax) -> int:
        values = self.lower_children(syntax)
        if values and self.kind_of(values[0]) == "pair":
            return self.add("yield", syntax, (self.children_of(values[0])[-1], values[0]))
        is_delegated = self.text(syntax.children[0]).lower() != "yield" or child_of_type(syntax, "from")
        return self.add("yield", syntax, [self.take("each", value) for value in values] if is_delegated else values)

    # Assignments

    def visit_assignment_expression(self, syntax: Syntax) -> int:
        return self.bind(syntax.child_by_field_name("left"), self.field(syntax, "right"), syntax)

    visit_reference_assignment_expression = visit_assignment_expression

    def visit_augmented_assignment_expression(self, syntax: Syntax) -> int:
        operator, target = self.text(syntax.child_by_field_name("operator")), syntax.child_by_field_name("left")
        value = self.field(syntax, "right")
        if operator == "??=" and target and target.type == "variable_name":
            return self.bind(target, self.add("operation", syntax, (self.lower(target), value), "or"), syntax)
        return self.add("assign", syntax, (self.lower(target), value), operator)

    def bind(self, target: Syntax | None, value: int, place: Place) -> int:
        if target and target.type == "by_ref":
            target = parts(target)[0]
        if target and target.type == "list_literal":
            return self.add("other", place, (value, *self._destructure(target, value)))
        if target and target.type == "variable_name" and (name := child_of_type(target, "name")):
            value = self._as_documented(target, value)
            if not self.is_declared(self.text(name)):
                return self.declare(place, name, "variable", value=value)
        return self.add("assign", place, (self.lower(target), value))

    def is_declared(self, name: str) -> bool:
        declared = (self.drafts[number].kind for number in self.scopes[self.scope].names.get(name, ()))
        return (self.scope, name) in self.captured or any(kind in ("variable", "parameter") for kind in declared)

    def _destructure(self, targets: Syntax, whole: int) -> list[int]:
        bound, position = [], 0
        for child in targets.children:
            position += child.type == ","
            if child.is_named and not child.is_extra:
                is_key = child.next_sibling and child.next_sibling.type == "=>"
                bound.append(self.lower(child) if is_key else self.bind(child, self.part(whole, position), child))
        return bound

    def _as_documented(self, target: Syntax, value: int) -> int:
        """`/** @var Cart $cart */` before an assignment or a loop, or first in the loop, says what it gives."""
        statement = target.parent
        if statement and statement.type in ("assignment_expression", "pair"):
            statement = statement.parent
        if not statement or statement.type not in ("expression_statement", "foreach_statement"):
            return value
        tags = self.tags_before(statement)
        if first := next(iter(getattr(statement.child_by_field_name("body"), "named_children", ())), None):
            tags += self.tags_in(first) if first.type == "comment" else []
        name = self.text(target).encode()
        for tag in tags:
            words = self.source[slice(*tag.rest)].replace(b"*/", b" ").split()
            is_unnamed = statement.type == "expression_statement" and not any(word[:1] == b"$" for word in words)
            for reader in self.readers([tag], "var") if name in words or is_unnamed else ():
                reader.skip(name.decode())
                if (written := reader.type()) != NONE:
                    return self.add("cast", self.span_of(value), (value, written))
        return value
