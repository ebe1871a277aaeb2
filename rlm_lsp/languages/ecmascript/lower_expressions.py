"""Lowers expressions, object literals and JSX."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar

from rlm_lsp.ir.lowering import Draft, Name, Place, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import NodeFlag
from rlm_lsp.languages.ecmascript.lower_types import TypeLowering

_OPERATORS = {"&&": "and", "||": "or", "??": "or", "!": "not", "===": "==", "!==": "!="}
_PRIMITIVES = {"string": "string", "number": "float", "boolean": "bool"}
_WITH_OWN_THIS = ("method_definition", "function_expression", "generator_function")


class ExpressionLowering(TypeLowering):
    names = "identifier shorthand_property_identifier_pattern"
    transparent = """parenthesized_expression expression_statement non_null_expression computed_property_name
        else_clause template_substitution jsx_expression type_annotation opting_type_annotation
        omitting_type_annotation adding_type_annotation type_predicate_annotation parenthesized_type readonly_type
        optional_type literal_type constraint default_type"""
    blocks = "program sequence_expression"
    comments = "comment html_comment hash_bang_line"
    string_contents = "string_fragment escape_sequence regex_pattern regex_flags jsx_text"
    literals: ClassVar[Mapping[str, str]] = {
        "number": "float",
        "true": "bool",
        "false": "bool",
        "null": "null",
        "undefined": "null",
        "regex": "regex",
    }

    def visit_this(self, syntax: Syntax) -> int:
        return self.add("self", syntax)

    def visit_super(self, syntax: Syntax) -> int:
        return self.add("super", syntax)

    def visit_statement_identifier(self, syntax: Syntax) -> int:
        return self.add("label", syntax, (), syntax)

    def visit_member_expression(self, syntax: Syntax) -> int:
        return self.member(syntax, self.field(syntax, "object"), syntax.child_by_field_name("property"))

    visit_nested_identifier = visit_member_expression

    def visit_subscript_expression(self, syntax: Syntax) -> int:
        receiver, key = self.field(syntax, "object"), syntax.child_by_field_name("index")
        if key and key.type == "string" and self.text(key)[1:-1].isidentifier():
            return self.member(syntax, receiver, self.key(key))
        return self.add("index", syntax, (receiver, self.lower(key)))

    def module(self, place: Place, source: Syntax | None, *flags: NodeFlag) -> int:
        return self.add("import", place, (), self.text(source)[1:-1], flags)

    def visit_call_expression(self, syntax: Syntax) -> int:
        function, given = syntax.child_by_field_name("function"), syntax.child_by_field_name("arguments")
        written = parts(given) if given and given.type == "arguments" else [given] if given else []
        is_bare = function and function.type in ("import", "identifier")
        if is_bare and self.text(function) in ("import", "require") and written and written[0].type == "string":
            return self.module(syntax, written[0])
        if len(written) == 1 and function and self.text(function) == "Object.create":
            return self._heir(syntax, function, written[0])
        # The grammar reads `await f<T>()` as a call of `await f`, and likewise `!f<T>()`.
        prefixes = []
        while function and function.type in ("await_expression", "unary_expression") and parts(function):
            prefixes.append(function.children[0].type)
            function = parts(function)[-1]
        callee = self.with_type_arguments(syntax, self.lower(function))
        place = (function.start_byte, syntax.end_byte) if function else syntax
        node = self.add("call", place, (callee, *map(self.lower, written)))
        for prefix in reversed(prefixes):
            operator = _OPERATORS.get(prefix, prefix)
            node = self.take("await", node) if prefix == "await" else self.add("operation", syntax, (node,), operator)
        return node

    def visit_new_expression(self, syntax: Syntax) -> int:
        callee = self.with_type_arguments(syntax, self.field(syntax, "constructor"))
        return self.add("new", syntax, (callee, *self.lower_children(syntax.child_by_field_name("arguments"))))

    def visit_spread_element(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, (self.only_child(syntax),))

    def visit_string(self, syntax: Syntax) -> int:
        return self.string(syntax, (syntax.start_byte + 1, syntax.end_byte - 1))

    def visit_template_string(self, syntax: Syntax) -> int:
        if not child_of_type(syntax, "template_substitution"):
            return self.visit_string(syntax)
        pieces = [
            self.lower(piece) if piece.type == "template_substitution" else self.string(piece, piece.byte_range)
            for piece in parts(syntax)
        ]
        return self.add("template", syntax, pieces)

    def visit_array(self, syntax: Syntax) -> int:
        return self.add("list", syntax, self.lower_children(syntax))

    def visit_binary_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        operands = (self.field(syntax, "left"), self.field(syntax, "right"))
        if operator == "instanceof":
            return self.add("is", syntax, operands)
        operator = _OPERATORS.get(operator, operator)
        if operator in ("==", "!=") and (test := self._type_test(syntax, *operands)) != NONE:
            return test if operator == "==" else self.add("operation", syntax, (test,), "not")
        return self.add("operation", syntax, operands, operator)

    def _type_test(self, syntax: Syntax, left: int, right: int) -> int:
        """`typeof x === "string"` is an `is`."""
        kinds, primitive = (self.kind_of(left), self.kind_of(right)), _PRIMITIVES.get(self.text_of(right))
        if kinds != ("operation", "string") or self.text_of(left) != "typeof" or not primitive:
            return NONE
        written = self.add("literal", self.span_of(right), (left, right), primitive)
        return self.add("is", syntax, (self.children_of(left)[0], written))

    def visit_unary_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        return self.add("operation", syntax, (self.field(syntax, "argument"),), _OPERATORS.get(operator, operator))

    def visit_update_expression(self, syntax: Syntax) -> int:
        operands = (self.field(syntax, "argument"), self.add("literal", syntax, (), "float"))
        return self.add("assign", syntax, operands, self.text(syntax.child_by_field_name("operator")))

    def visit_augmented_assignment_expression(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        target, value = self.field(syntax, "left"), self.field(syntax, "right")
        if operator not in ("||=", "??=", "&&="):
            return self.add("assign", syntax, (target, value), operator)
        return self.add(
            "operation", syntax, (target, self.add("assign", syntax, (target, value))), _OPERATORS[operator[:2]]
        )

    def visit_ternary_expression(self, syntax: Syntax) -> int:
        branches = [self.field(syntax, name) for name in ("condition", "consequence")]
        return self.add("if", syntax, (*branches, self.optional(syntax.child_by_field_name("alternative"))))

    visit_if_statement = visit_ternary_expression

    def visit_as_expression(self, syntax: Syntax) -> int:
        operands = self.lower_children(syntax) or [self.lower(None)]
        if len(operands) == 1:
            return operands[0]
        return self.add("cast", syntax, operands[:2], "satisfies" if syntax.type == "satisfies_expression" else "")

    visit_satisfies_expression = visit_as_expression

    def visit_type_assertion(self, syntax: Syntax) -> int:
        written = self.only_child(parts(syntax)[0])
        return self.add("cast", syntax, (self.lower(parts(syntax)[-1]), written))

    def visit_await_expression(self, syntax: Syntax) -> int:
        operand = self.only_child(syntax)
        return operand if self.kind_of(operand) == "import" else self.take("await", operand)

    def visit_yield_expression(self, syntax: Syntax) -> int:
        values = self.lower_children(syntax)
        return self.add(
            "yield", syntax, [self.take("each", value) for value in values] if child_of_type(syntax, "*") else values
        )

    # Object literals

    @contextmanager
    def within(self, scope: int) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        yield
        self.scope = outer

    def visit_object(self, syntax: Syntax) -> int:
        return self._object(syntax, parts(syntax))

    def _object(self, place: Place, entries: Sequence[Syntax]) -> int:
        """Only its methods are lowered in its scope, since `this` elsewhere is not the object."""
        holder = self._new_object()
        return self.attach(holder, self.add("map", place, [self.entry(entry, holder) for entry in entries]))

    def _new_object(self) -> Draft:
        holder = self.draft(None, "object")
        with self.block_scope(holder):
            return holder

    def _heir(self, place: Syntax, function: Syntax, base: Syntax) -> int:
        """`Object.create(base)` is the object `{...base}`, which can be given members of its own."""
        holder = self._new_object()
        return self.attach(
            holder, self.add("map", place, (self.lower(function), self.add("spread", base, (self.lower(base),))))
        )

    def entry(self, syntax: Syntax, holder: Draft) -> int:
        match syntax.type:
            case "shorthand_property_identifier":
                return self._labeled(syntax, holder, syntax, self.name(syntax, "shorthand"), "shorthand")
            case "method_definition":
                name = self.key(syntax.child_by_field_name("name"))
                with self.within(holder.inner):
                    value = self.function(syntax)
                if child_of_type(syntax, "get", "set"):
                    is_getter = child_of_type(syntax, "get")
                    value = self.add("call" if is_getter else "other", syntax, (value,))
                return self._labeled(syntax, holder, name, value)
            case "pair":
                key, given = syntax.child_by_field_name("key"), syntax.child_by_field_name("value")
                computed = self.lower(key) if key and key.type == "computed_property_name" else NONE
                with self.within(holder.inner if given and given.type in _WITH_OWN_THIS else self.scope):
                    value = self.lower(given)
                if computed != NONE:
                    return self.add("pair", syntax, (computed, value))
                return self._labeled(syntax, holder, self.key(key), value)
            case "jsx_attribute":
                word, *written = parts(syntax)
                value = self.lower(written[0]) if written else self.add("literal", syntax, (), "bool")
                return self._labeled(syntax, holder, word, value)
        return self.lower(syntax)

    def _labeled(self, place: Place, holder: Draft, name: Name, value: int, *flags: NodeFlag) -> int:
        draft = self.draft(name, "field", scope=holder.inner)
        draft.value = value
        draft.flags += ["shorthand"] if "shorthand" in flags else []
        return self.attach(draft, self.add("labeled", place, (value,), name, ("field", *flags)))

    # JSX

    def visit_jsx_element(self, syntax: Syntax) -> int:
        """`<Card title="a">{b}</Card>` is the call `Card({title: "a"}, b)`."""
        opening = syntax.child_by_field_name("open_tag") or syntax
        tag = opening.child_by_field_name("name")
        callee = self.with_type_arguments(opening, self._tag(tag))
        properties = self._object(opening, opening.children_by_field_name("attribute"))
        inner = parts(syntax)[1:] if opening is not syntax else []
        children = [self.lower(child) for child in inner if child.type not in ("jsx_text", "jsx_closing_element")]
        call = self.add("call", syntax, (callee, properties, *children), flags=("element",))
        if tag and (closing := syntax.child_by_field_name("close_tag")):
            self._tag(closing.child_by_field_name("name"))
        return call

    visit_jsx_self_closing_element = visit_jsx_element

    def _tag(self, syntax: Syntax | None) -> int:
        if syntax and syntax.type != "member_expression" and self.text(syntax)[:1].islower():
            return self.add("label", syntax, (), syntax)
        return self.lower(syntax)
