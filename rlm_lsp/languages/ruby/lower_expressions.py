"""Lowers Ruby's variables, literals and assignments.

A bare word is a variable if an assignment or a parameter before it says so, and otherwise a call.
"""

from collections.abc import Mapping
from functools import cache
from typing import ClassVar

from tree_sitter import Query, QueryCursor

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Lowering, Place, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.syntax.code.grammars import grammar_of

_OPERATORS = {"&&": "and", "||": "or", "!": "not"}
_TEXTS = ("string_content", "escape_sequence", "heredoc_content")
_SEQUENCES = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter")


@cache
def _heredoc_query() -> Query:
    return Query(grammar_of("ruby"), "(heredoc_beginning) @start (heredoc_body) @body")


class ExpressionLowering(Lowering):
    names = ""
    transparent = "pattern in superclass interpolation if_guard"
    blocks = "program then else do ensure block_body parenthesized_statements"
    string_contents = "string_content heredoc_content escape_sequence uninterpreted"
    literals: ClassVar[Mapping[str, str]] = {
        "integer": "int",
        "float": "float",
        "true": "bool",
        "false": "bool",
        "nil": "null",
    }

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self.is_in_class_itself = False
        """Whether `self` is a class, as in its body and in its class methods."""
        self._heredocs: dict[int, Syntax] = {}

    def parse(self) -> Syntax:
        """A heredoc's body follows the line that opens it, wherever in the tree that may be."""
        root = super().parse()
        if b"<<" in self.source:
            found = QueryCursor(_heredoc_query()).captures(root)
            starts, bodies = (sorted(found.get(part, ()), key=lambda one: one.start_byte) for part in ("start", "body"))
            self._heredocs = {start.start_byte: body for start, body in zip(starts, bodies, strict=False)}
        return root

    # Variables and constants

    def is_local(self, name: str) -> bool:
        """A block sees the variables around it. A method and a class do not."""
        scope = self.scopes[self.scope]
        while not any(self.drafts[number].kind in ("variable", "parameter") for number in scope.names.get(name, ())):
            if scope.parent == NONE or (scope.declaration and scope.declaration.name):
                return False
            scope = self.scopes[scope.parent]
        return True

    def visit_identifier(self, syntax: Syntax) -> int:
        name = self.name(syntax)
        return name if self.is_local(self.text(syntax)) else self.add("call", syntax, (name,))

    def visit_constant(self, syntax: Syntax) -> int:
        return self.name(syntax, "type")

    def visit_scope_resolution(self, syntax: Syntax) -> int:
        """`::Cart` is a member of the module with no name."""
        holder = syntax.child_by_field_name("scope")
        receiver = self.lower(holder) if holder else self.add("import", (syntax.start_byte, syntax.start_byte))
        return self.member(syntax, receiver, syntax.child_by_field_name("name"), "path", "type")

    def own(self, place: Place) -> int:
        return self.add("self_type" if self.is_in_class_itself else "self", place)

    def visit_self(self, syntax: Syntax) -> int:
        return self.own(syntax)

    def visit_instance_variable(self, syntax: Syntax) -> int:
        """Its word leaves out the `@`, which stays through a rename."""
        text, (start, end) = self.text(syntax), syntax.byte_range
        return self.member(syntax, self.own((start, start)), (text, (start + text.count("@"), end)))

    visit_class_variable = visit_instance_variable

    def visit_global_variable(self, syntax: Syntax) -> int:
        return self.add("other", syntax, (self.add("label", syntax, (), syntax),))

    # Literals

    def word_of(self, syntax: Syntax) -> tuple[str, Span] | None:
        """The name that a symbol or a plain string spells."""
        start, end = syntax.byte_range
        if syntax.type in ("string", "delimited_symbol", "bare_symbol", "bare_string"):
            if [part.type for part in parts(syntax)] != ["string_content"]:
                return None
            start, end = parts(syntax)[0].byte_range
        elif syntax.type not in ("simple_symbol", "hash_key_symbol", "identifier", "setter", "operator", "constant"):
            return None
        start += syntax.type == "simple_symbol"
        return self.source[start:end].decode(errors="replace"), (start, end)

    def visit_simple_symbol(self, syntax: Syntax) -> int:
        word = self.word_of(syntax)
        return self.add("string", syntax, (), word, ("symbol",)) if word else self.visit_string(syntax)

    visit_bare_symbol = visit_delimited_symbol = visit_simple_symbol

    def visit_string(self, syntax: Syntax) -> int:
        pieces = [part for part in parts(syntax) if part.type != "heredoc_end"]
        if all(piece.type in _TEXTS for piece in pieces):
            return self.string(syntax, (pieces[0].start_byte, pieces[-1].end_byte) if pieces else (0, 0))
        lowered = [self.string(part, part.byte_range) if part.type in _TEXTS else self.lower(part) for part in pieces]
        return self.add("template", syntax, lowered)

    visit_bare_string = visit_chained_string = visit_string

    def visit_heredoc_beginning(self, syntax: Syntax) -> int:
        return self.visit_string(self._heredocs.get(syntax.start_byte, syntax))

    def visit_regex(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, self.lower_children(syntax), "regex")

    def visit_array(self, syntax: Syntax) -> int:
        return self.add("list", syntax, self.lower_children(syntax))

    visit_string_array = visit_symbol_array = visit_array

    def visit_right_assignment_list(self, syntax: Syntax) -> int:
        return self.add("tuple", syntax, self.lower_children(syntax))

    def visit_hash(self, syntax: Syntax) -> int:
        return self.add("map", syntax, self.lower_children(syntax))

    def visit_pair(self, syntax: Syntax) -> int:
        key, value = syntax.child_by_field_name("key"), syntax.child_by_field_name("value")
        if not key or key.type not in ("hash_key_symbol", "simple_symbol"):
            return self.add("pair", syntax, (self.lower(key), self.lower(value)))
        if value:
            return self.add("labeled", syntax, (self.lower(value),), self.word_of(key))
        given = self.visit_identifier(key)
        self.flag((self.children_of(given) or [given])[0], "shorthand")
        return self.add("labeled", syntax, (given,), key, ("shorthand",))

    def visit_splat_argument(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, self.lower_children(syntax) or [self.lower(None)])

    visit_hash_splat_argument = visit_forward_argument = visit_splat_argument

    # Operators

    def visit_element_reference(self, syntax: Syntax) -> int:
        return self.add("index", syntax, self.lower_children(syntax))

    def visit_binary(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        return self.add("operation", syntax, self.lower_children(syntax), _OPERATORS.get(operator, operator))

    visit_unary = visit_binary

    # Assignments

    def visit_operator_assignment(self, syntax: Syntax) -> int:
        target, operator = syntax.child_by_field_name("left"), self.text(syntax.child_by_field_name("operator"))
        if target and target.type == "identifier" and not self.is_local(self.text(target)):
            return self.bind(target, self.field(syntax, "right"), syntax)
        if target and target.type in ("instance_variable", "class_variable", "constant") and operator == "||=":
            return self.bind(target, self.field(syntax, "right"), syntax, operator)
        if target and target.type in ("identifier", "call"):
            operation = _OPERATORS.get(operator[:-1], operator[:-1])
            value = self.add("operation", syntax, (self.lower(target), self.field(syntax, "right")), operation)
            if target.type == "identifier":
                return self.add("assign", syntax, (self.name(target), value))
            reader = (self.children_of(self.children_of(value)[0]) or [NONE])[0]
            if self.kind_of(reader) != "member":
                return value
            return self._set(target, self.children_of(reader)[0], value, syntax)
        return self.add("assign", syntax, (self.lower(target), self.field(syntax, "right")), operator)

    def bind(self, target: Syntax | None, value: int, place: Place, operator: str = "") -> int:
        if target is None:
            return value
        if target.type in _SEQUENCES:
            bound = [self.bind(part, self.part(value, at), part) for at, part in enumerate(parts(target))]
            return self.add("other", place, (value, *bound))
        if target.type in ("rest_assignment", "splat_parameter", "hash_splat_parameter"):
            return self.bind(next(iter(parts(target)), None), self.add("other", target, (value,)), target)
        if target.type in ("identifier", "hash_key_symbol"):
            if self.is_local(self.text(target)):
                return self.add("assign", place, (self.name(target), value))
            return self.declare(place, target, "variable", value=value)
        owner = self.enclosing("class")
        if target.type in ("constant", "scope_resolution"):
            self.optional(target.child_by_field_name("scope"))
            name = target.child_by_field_name("name") or target
            return self.declare(place, name, "field", "static", value=value, scope=owner.inner if owner else 0)
        if target.type == "call":
            return self._set(target, self.field(target, "receiver"), value, place)
        assigned = self.lower(target)
        if owner and self.kind_of(assigned) == "member" and self.text(target) not in self.scopes[owner.inner].names:
            self.attach(self.draft(self.text(target), "field", "assigned", scope=owner.inner), assigned)
        return self.add("assign", place, (assigned, value), operator)

    def _set(self, target: Syntax, receiver: int, value: int, place: Place) -> int:
        """`cart.size = 2` runs the method `size=`."""
        name = target.child_by_field_name("method") or target
        return self.add(
            "assign", place, (self.member(target, receiver, (f"{self.text(name)}=", name.byte_range)), value)
        )
