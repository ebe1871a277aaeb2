"""Lowers the arguments of macros and attributes, which the grammar leaves as tokens.

`assert_eq!(cart.price(), 3)` is parsed again as the tuple `(cart.price(), 3)`. Arguments that are no valid Rust as a
whole are cut at their punctuation, and each piece is tried alone. What is still left becomes doubtful words.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from tree_sitter import Parser, Range

from rlm_lsp.ir.lowering import MAX_DEPTH, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.rust.lower_patterns import PatternLowering
from rlm_lsp.syntax.code.grammars import grammar_of

MAX_NESTED_PARSES = 8
"""Tokens that lie deeper in macros are words only, so that no byte is parsed more often than this."""

_END = b"\n;>()};"
"""Follows the source, to complete an expression, or the `match` that stands for `matches!`."""
_SEPARATORS = frozenset({",", ";", "=>", ":"})
_TREES = ("token_tree", "token_repetition")
_PLACEHOLDER = re.compile(rb"\{\{|\{([A-Za-z_]\w*)(?::[^{}]*)?\}")
_FORMATS = re.compile(
    r"format|print|write|panic|assert|todo|unimplemented|unreachable|bail|ensure|anyhow|err|warn|info|debug|trace|log"
)
_EXITS = frozenset({"panic", "todo", "unimplemented", "unreachable", "bail"})
_CONDITIONS = frozenset({"cfg", "allow", "warn", "deny", "forbid", "expect", "doc", "repr", "inline", "feature"})
"""Their words refer to no code."""


class MacroLowering(PatternLowering):
    _nested = 0

    @cached_property
    def _buffer(self) -> bytearray:
        return bytearray(self.source.replace(b"static ref ", b"static     ") + _END)

    @cached_property
    def _parser(self) -> Parser:
        return Parser(grammar_of("rust"))

    def visit_macro_invocation(self, syntax: Syntax) -> int:
        callee, tokens = self.flag(self.field(syntax, "macro"), "macro"), child_of_type(syntax, "token_tree")
        name = self.text_of(callee)
        if not tokens:
            return self.add("call", syntax, (callee,))
        if name.endswith("matches") and (test := self._as_match(syntax, tokens)):
            return self.add("call", syntax, (callee, self.lower(test)))
        arguments = [self._words(tokens)] if name == "cfg" else self.arguments(tokens)
        if _FORMATS.search(name):
            arguments = [self._formatted(node) if self.kind_of(node) == "string" else node for node in arguments]
        if name == "vec":
            arguments = [self.add("list", tokens, arguments)]
        call = self.add("call", syntax, (callee, *arguments))
        return self.add("throw", syntax, (call,)) if name in _EXITS else call

    def visit_attribute_item(self, syntax: Syntax) -> int:
        if not (written := parts(attribute := child_of_type(syntax, "attribute"))) or not attribute:
            return self.add("other", syntax)
        callee = self.flag(self.flag(self.lower(written[0]), "macro"), "decorator")
        if self.text_of(callee) in _CONDITIONS:
            return self.add("call", syntax, (callee, *map(self._words, written[1:])))
        tokens = attribute.child_by_field_name("arguments")
        arguments = self.arguments(tokens) if tokens else list(map(self.lower, written[1:]))
        return self.add("call", syntax, (callee, *arguments)) if written[1:] else callee

    visit_inner_attribute_item = visit_attribute_item

    def visit_macro_rule(self, syntax: Syntax) -> int:
        body = syntax.child_by_field_name("right")
        with self.block_scope():
            left = self._words(syntax.child_by_field_name("left"))
            return self.add("block", syntax, (left, *(self.arguments(body) if body else ())))

    def statements(self, syntax: Syntax) -> list[int]:
        """The items and statements of a block, in the current scope."""
        return self.lower_children(syntax)

    def arguments(self, tokens: Syntax) -> list[int]:
        if self._depth >= MAX_DEPTH:
            self.faults.append(tokens.byte_range)
            return []
        self._nested, self._depth = self._nested + 1, self._depth + 1
        whole = self._expression(tokens, tokens) if tokens.type == "token_tree" else None
        if not whole:
            inner = [token for token in tokens.children[1:-1] if not token.is_extra]
            pieces = groupby(inner, key=lambda token: token.type in _SEPARATORS)
            found = [self._piece(list(piece)) for is_separator, piece in pieces if not is_separator]
        elif whole.type == "block":
            found = self.statements(whole)
        else:
            found = [self._argument(part) for part in parts(whole)]
        self._nested, self._depth = self._nested - 1, self._depth - 1
        return found

    def _argument(self, syntax: Syntax) -> int:
        label = syntax.child_by_field_name("left") if syntax.type == "assignment_expression" else None
        if label and label.type == "identifier":
            return self.add("labeled", syntax, (self.field(syntax, "right"),), label)
        return self.lower(syntax)

    def _piece(self, tokens: list[Syntax]) -> int:
        if len(tokens) == 1 and tokens[0].type.endswith("literal"):
            return self.lower(tokens[0])
        is_key = self.source[tokens[-1].end_byte : tokens[-1].end_byte + 1] == b":"
        is_tried = not is_key and (len(tokens) > 1 or tokens[0].type not in _TREES)
        if is_tried and (parsed := self._expression(tokens[0], tokens[-1])):
            return self._argument(parsed)
        return self.add("other", (tokens[0].start_byte, tokens[-1].end_byte), self._tokens(tokens))

    def _tokens(self, tokens: Sequence[Syntax]) -> list[int]:
        found: list[int] = []
        last, before = NONE, ""
        for token in tokens:
            if token.type in _TREES:
                with self.block_scope():
                    last = self.add("other", token, self.arguments(token))
            elif token.type == "identifier" and before in (".", "::"):
                receiver = last if last != NONE else self.lower(None)
                last = self.flag(
                    self.member(token, receiver, token, "doubtful"), "path" if before == "::" else "doubtful"
                )
            elif token.type == "identifier" and before in ("struct", "enum"):
                with self.declaring(token, token, "class") as draft:
                    last = NONE
                found.append(draft.node)
            elif token.type == "identifier":
                last = self.visit_identifier(token, "doubtful")
            elif token.is_named:
                last = self.lower(token)
            elif token.type not in (".", "::"):
                last = NONE
            found.append(last)
            before = token.type
        return list(dict.fromkeys(found))

    def _words(self, syntax: Syntax | None) -> int:
        """As labels and strings."""
        found, pending = [], parts(syntax)[::-1]
        while pending:
            token = pending.pop()
            if token.type == "string_literal":
                found.append(self.lower(token))
            elif token.child_count:
                pending += parts(token)[::-1]
            else:
                found.append(self.add("label", token, (), token))
        return self.add("other", syntax or (0, 0), found)

    def _formatted(self, string: int) -> int:
        """`"{count} left"` uses the variable `count`."""
        start, end = self.span_of(string)
        words = [found.span(1) for found in _PLACEHOLDER.finditer(self.source, start, end) if found[1]]
        names = [self.add("name", word, (), (self.source[slice(*word)].decode(), word)) for word in words]
        return self.add("template", (start, end), (string, *names)) if names else string

    def _expression(self, first: Syntax, last: Syntax, ending: bytes = b"\n;") -> Syntax | None:
        if self._nested > MAX_NESTED_PARSES:
            return None
        end = len(self.source) + _END.index(ending)
        after = (last.end_point[0] + 1, 0)
        self._parser.included_ranges = [
            Range(first.start_point, last.end_point, first.start_byte, last.end_byte),
            Range(after, (after[0] + 1, 0), end, end + len(ending)),
        ]
        root = self._parser.parse(self._buffer).root_node
        found = [part for part in parts(root) if part.type != "empty_statement"]
        if root.has_error or len(found) != 1 or found[0].type != "expression_statement":
            return None
        return parts(found[0])[0]

    def _as_match(self, syntax: Syntax, tokens: Syntax) -> Syntax | None:
        """Reads `matches!(value, pattern)` as `match value { pattern => () }`."""
        if not (comma := child_of_type(tokens, ",")):
            return None
        buffer, (start, end), opened = self._buffer, syntax.byte_range, tokens.start_byte + 1
        kept = buffer[start:end]
        buffer[start:opened] = b"match".ljust(opened - start)
        buffer[comma.start_byte], buffer[end - 1] = b"{="
        if (final := tokens.children[-2]).type == "," and final != comma:
            buffer[final.start_byte] = ord(" ")
        found = self._expression(syntax, syntax, b">()};")
        buffer[start:end] = kept
        return found
