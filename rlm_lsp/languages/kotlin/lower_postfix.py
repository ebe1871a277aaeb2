"""Lowers Kotlin's members, calls and subscripts, which the grammar often hangs on the wrong operand.

It reads `!a.b()` as `(!a).b()`, `f(x) { }` as a call of a call, and at times `f<T>(x)` as two comparisons. So a chain
of suffixes is taken off its head, and is given to the last operand if that head is an operation.
"""

from typing import NamedTuple

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.languages.shared.lower_nominal import NominalLowering, first_part, last_part, words_of

_SUFFIXED = ("call_expression", "navigation_expression", "index_expression")
_ASSERTIONS = ("require", "check", "assertTrue")
_OPERATIONS = ("binary_expression", "infix_expression", "range_expression", "in_expression", "spread_expression")


class _Suffix(NamedTuple):
    syntax: Syntax
    kind: str
    parts: list[Syntax]


class PostfixLowering(NominalLowering):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._moved: dict[int, list[_Suffix]] = {}
        """The suffixes that belong to each operand, by its id."""

    def lower(self, syntax: Syntax | None) -> int:
        return self._chain(syntax) if syntax and syntax.id in self._moved else super().lower(syntax)

    def visit_binary_expression(self, syntax: Syntax) -> int:
        if self._generic_call(syntax):
            return self._chain(syntax)
        left = syntax.child_by_field_name("left")
        if self.text(syntax.child_by_field_name("operator")) == "+" and not (left and self._generic_call(left)):
            return super().visit_binary_expression(syntax)
        operator = self.text(syntax.child_by_field_name("operator"))
        return self.operation(syntax, operator, self.lower(left), self.field(syntax, "right"))

    def _chain(self, syntax: Syntax) -> int:
        later = self._moved.pop(syntax.id, [])
        head, suffixes = self._split(syntax)
        is_prefixed = head.type == "unary_expression" and not head.children[0].is_named
        if (is_prefixed or head.type in _OPERATIONS) and (operand := last_part(head)):
            self._moved[operand.id] = suffixes + later
            return self.lower(head)
        result = self.lower(head) if head != syntax or later else self.other(syntax)
        for suffix in _with_trailing_lambdas(suffixes + later):
            result = self._apply(result, head.start_byte, suffix)
        return result

    visit_call_expression = visit_navigation_expression = visit_index_expression = _chain

    def _split(self, syntax: Syntax) -> tuple[Syntax, list[_Suffix]]:
        suffixes: list[_Suffix] = []
        while inner := parts(syntax):
            if syntax.type in _SUFFIXED or (syntax.type == "unary_expression" and syntax.children[-1].type == "!!"):
                suffixes.append(_Suffix(syntax, syntax.type, inner[1:]))
                syntax = inner[0]
            elif misread := self._generic_call(syntax):
                syntax = misread[0]
                suffixes += reversed(misread[1])
            else:
                break
        return syntax, suffixes[::-1]

    def _generic_call(self, syntax: Syntax) -> tuple[Syntax, list[_Suffix]] | None:
        """The callee and the suffixes of `f<T>(x)`, if the grammar took it for comparisons."""
        left, right = syntax.child_by_field_name("left"), syntax.child_by_field_name("right")
        if syntax.type != "binary_expression" or not left or not right or not child_of_type(syntax, ">"):
            return None
        callee, written = first_part(left), last_part(left)
        if not (callee and written and child_of_type(left, "<") and callee.end_byte + 1 == written.start_byte):
            return None
        argument, following = self._split(right)
        if argument.type not in ("parenthesized_expression", "lambda_literal"):
            return None
        return callee, [
            _Suffix(written, "type", [written]),
            _Suffix(argument, "call_expression", [argument]),
            *following,
        ]

    def _apply(self, receiver: int, start: int, suffix: _Suffix) -> int:
        place = (start, suffix.syntax.end_byte)
        match suffix.kind:
            case "call_expression":
                return self._call(receiver, place, suffix.parts)
            case "index_expression":
                return self.add("index", place, (receiver, *map(self.lower, suffix.parts)))
            case "type":
                return self.add("generic", place, (receiver, self._type_from(suffix.syntax)))
            case "navigation_expression" if suffix.parts:
                if not child_of_type(suffix.syntax, "::"):
                    return self.member(place, receiver, suffix.parts[-1])
                if self.text(suffix.parts[-1]) == "class":
                    return self.add("other", place, (receiver,), "class")
                return self.member(place, receiver, suffix.parts[-1], "path")
        return receiver

    def _type_from(self, expression: Syntax) -> int:
        first, *others = words_of(expression) or [expression]
        written = self.name(first, "type")
        for word in others:
            written = self.member((first.start_byte, word.end_byte), written, word, "type")
        return written

    def _call(self, callee: int, place: tuple[int, int], suffixes: list[Syntax]) -> int:
        arguments = []
        for suffix in suffixes:
            if suffix.type == "type_arguments":
                callee = self.add("generic", (place[0], suffix.end_byte), (callee, *self.lower_children(suffix)))
            elif suffix.type in ("annotated_lambda", "lambda_literal"):
                function = suffix if suffix.type == "lambda_literal" else last_part(suffix)
                arguments.append(self.flag(self.lower(function), "trailing"))
            else:
                arguments += self.lower_children(suffix)
        if self.text_of(callee) in _ASSERTIONS and arguments and self.kind_of(arguments[0]) in ("is", "operation"):
            assertion = self.asserted(place, arguments[0])
            return self.add("block", place, (assertion, self.add("call", place, (callee, *arguments))))
        return self.add("call", place, (callee, *arguments))

    def asserted(self, place: tuple[int, int], condition: int) -> int:
        return self.add("if", place, (condition, self.add("block", place), self.add("throw", place)))


def _with_trailing_lambdas(suffixes: list[_Suffix]) -> list[_Suffix]:
    joined: list[_Suffix] = []
    for suffix in suffixes:
        is_lambda = [part.type for part in suffix.parts] == ["annotated_lambda"]
        last = joined[-1] if joined and joined[-1].kind == "call_expression" and joined[-1].parts else None
        if is_lambda and last and last.parts[-1].type not in ("annotated_lambda", "lambda_literal"):
            joined[-1] = suffix._replace(parts=last.parts + suffix.parts)
        else:
            joined.append(suffix)
    return joined
