"""Outlines source code: nests what a language's query found, and gives each definition its name, range and doc."""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import Literal

from rlm_lsp.base.lines import LineTable, Span
from rlm_lsp.syntax.code.captures import Captures, Declaration
from rlm_lsp.syntax.code.doc_text import doc_text
from rlm_lsp.syntax.code.masks.blanking import text_end
from rlm_lsp.syntax.code.names import owner_name, plain_name
from rlm_lsp.syntax.code.parsing import parse_for_outline
from rlm_lsp.syntax.code.routes import decorator_route, table_routes
from rlm_lsp.syntax.code.signatures import header_signature, one_line, value_signature, whole_signature
from rlm_lsp.syntax.code.trivia import Trivia
from rlm_lsp.syntax.formats import CODE_LANGUAGES
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Fold, Kind, Outline, Symbol

_MAX_IMPORT = 1000
_MAX_PLACES = 3
# How much source a signature is made from.
_MAX_BEFORE_NAME = 2000
_MAX_AFTER_VALUE = 200
_MAX_AFTER_NAME = 100_000

_METHOD_HOLDERS = TYPE_KINDS | {"impl"} | VALUE_KINDS
_LEAF_KINDS = VALUE_KINDS | {"type"}
_RUST_TEST = re.compile(rb"#\[(?:(?:\w+::)*(?:test|rstest|test_case|bench)\b|cfg\((?:all\((?:[^()]*, *)?)?test[,)])")
_TEST_SIGNATURE = re.compile(r"(?:describe|context|suite|it|test)\b[.( ]")


def code_outline(language: str, text: str) -> Outline:
    language, source, root, found, spans = parse_for_outline(language, text)
    found.definitions |= {route.name: route for route in table_routes(language, source, root)}
    builder = _Builder(language, source, found)
    unparsed = builder.line_ranges(spans)
    return Outline(
        symbols=tuple(builder.symbols()),
        folds=tuple(sorted(builder.folds(), key=lambda fold: fold.start_line)),
        imports=tuple(builder.imports()),
        problem=_problem(unparsed),
        unparsed=tuple(unparsed),
    )


def _problem(unparsed: list[tuple[int, int]]) -> str:
    places = [f"L{first}" if first == last else f"L{first}-{last}" for first, last in unparsed[:_MAX_PLACES]]
    more = f" and {len(unparsed) - _MAX_PLACES} more" if len(unparsed) > _MAX_PLACES else ""
    return f"not fully parsed at {', '.join(places)}{more}" if places else ""


class _Builder:
    def __init__(self, language: str, source: bytes, found: Captures) -> None:
        self._language = CODE_LANGUAGES[language]
        self._language_name = language
        self._source = source
        self._found = found
        self._trivia = Trivia(source, found)
        self._lines = LineTable(source)

    def line_ranges(self, spans: list[Span]) -> list[tuple[int, int]]:
        """The first and last lines of spans in source order, with neighbours joined."""
        ranges: list[tuple[int, int]] = []
        for start, end in spans:
            last = self._lines.line_of(max(text_end(self._source, end) - 1, 0))
            first = min(self._lines.line_of(start), last)
            if ranges and first <= ranges[-1][1] + 1:
                first = ranges.pop()[0]
            ranges.append((first, last))
        return ranges

    def symbols(self) -> list[Symbol]:
        symbols: list[Symbol] = []
        defined: set[str] = set()
        # The open ranges, each with its innermost symbol and whether what it holds is local.
        stack: list[tuple[int, int, Symbol | None, bool]] = [(-1, len(self._source) + 1, None, False)]
        for start, end, definition in self._in_order():
            # Names declared together share one range, and neither holds the other.
            while stack[-1][1] < end or (stack[-1][1] == end and stack[-1][0] == start):
                stack.pop()
            _, _, parent, is_local = stack[-1]
            if definition is None:
                stack.append((-1, end, parent, True))
            elif not (is_local and definition.global_only) and not (definition.route and _is_test(parent)):
                symbol = self._symbol(definition, start, end, parent, is_local)
                if definition.first_only and symbol.qualified in defined:
                    continue
                defined.add(symbol.qualified)
                if symbols and _is_repeat(symbol, symbols[-1]):
                    symbols.pop()
                symbols.append(symbol)
                stack.append((start, end, symbol, symbol.kind in CALLABLE_KINDS))
        return symbols

    def imports(self) -> list[str]:
        return [one_line(self._trivia.code(*span))[:_MAX_IMPORT] for span in sorted(self._found.imports)]

    def folds(self) -> list[Fold]:
        blocks: list[Span] = []
        for start, end in sorted(self._found.imports):
            end = self._trivia.code_end(end)
            if blocks and not self._trivia.code(blocks[-1][1], start).strip("; \t\n"):
                start = blocks.pop()[0]
            blocks.append((start, end))
        return self._folds("imports", blocks, min_lines=2) + self._folds(
            "comment", self._trivia.comment_blocks, min_lines=3
        )

    def _folds(self, kind: Literal["imports", "comment"], spans: list[Span], min_lines: int) -> list[Fold]:
        long = [(start, end) for start, end in spans if self._source.count(b"\n", start, end) + 1 >= min_lines]
        return [Fold(kind, self._lines.line_of(start), self._lines.line_of(end)) for start, end in long]

    def _joined_clauses(self) -> list[Declaration]:
        if not any(each.is_clause for each in self._found.definitions.values()):
            return list(self._found.definitions.values())
        joined: list[Declaration] = []
        for _, each in sorted(self._found.definitions.items()):
            first = joined[-1] if each.is_clause and joined else None
            if first and first.is_clause and self._source[slice(*first.name)] == self._source[slice(*each.name)]:
                joined[-1] = replace(first, end=each.end, body=first.body or (first.end, each.end))
            else:
                joined.append(each)
        return joined

    def _in_order(self) -> list[tuple[int, int, Declaration | None]]:
        """The definitions and local scopes, each before those inside it."""
        wrappers = self._found.wrappers
        entries: list[tuple[int, int, int, Span, Declaration | None]] = []
        for definition in self._joined_clauses():
            name, span = definition.name, (definition.start, definition.end)
            while span in wrappers:
                span = wrappers[span]
            end = max(self._trivia.code_end(span[1]), name[1])
            # Of names that share a range, the one that can have members comes last and gets them.
            entries.append((span[0], -end, 1 if definition.kind in _LEAF_KINDS else 2, name, definition))
        for start, end in self._found.locals:
            entries.append((start, -self._trivia.code_end(end), 0, (start, end), None))
        entries.sort()
        return [(start, -end, definition) for start, end, _, _, definition in entries]

    def _symbol(self, definition: Declaration, start: int, end: int, parent: Symbol | None, is_local: bool) -> Symbol:
        source, line_starts = self._source, self._lines.starts
        name_start, name_end = definition.name
        spelling = source[name_start:name_end].decode(errors="replace")
        language = self._language_name
        qualified = name = (
            spelling if spelling.isidentifier() else definition.title or plain_name(language, definition.kind, spelling)
        )
        if definition.owners:
            owners = (owner_name(source[slice(*owner)].decode(errors="replace")) for owner in definition.owners)
            qualified = ".".join([*owners, name])
        if parent:
            holder = parent.qualified.rpartition(".")[0] if definition.is_promoted else parent.qualified
            qualified = f"{holder}.{qualified}"
        kind = definition.kind if definition.route else self._kind(definition, name, None if is_local else parent)
        signature = definition.route or self._signature(definition, kind, start, spelling)
        start, comment = self._trivia.lead(start)
        route, is_test = definition.route, parent is not None and parent.is_test
        if attributes := self._trivia.attributes_in(start, name_start):
            route = " ".join(filter(None, (decorator_route(source, each) for each in attributes)))
            is_test |= language == "rust" and any(_RUST_TEST.match(source, *each) for each in attributes)
        doc = definition.doc or comment or (self._trivia.trailing_comment(end) if definition.body is None else None)
        start_line = bisect_right(line_starts, start)
        name_line = bisect_right(line_starts, name_start, start_line)
        end_line = bisect_right(line_starts, end, name_line)
        name_line_start = line_starts[name_line - 1]
        return Symbol(
            name,
            qualified,
            kind,
            parent.depth + 1 if parent else 0,
            start_line,
            start - line_starts[start_line - 1],
            end_line,
            end - line_starts[end_line - 1],
            name_line,
            name_start - name_line_start,
            min(name_end, line_starts[name_line] - 1) - name_line_start,
            signature,
            doc_text(source, *doc) if doc else "",
            route,
            is_test,
        )

    def _kind(self, definition: Declaration, name: str, holder: Symbol | None) -> Kind:
        kind = definition.kind
        is_member = bool(definition.owners) or (holder is not None and holder.kind in _METHOD_HOLDERS)
        if kind == "method" or (kind == "function" and is_member):
            return "constructor" if name == self._language.constructor else "method"
        if kind == "constructor" and not is_member:
            return "function"
        if kind in ("variable", "field"):
            if name.isupper() and len(name) > 2:
                return "constant"
            return "field" if is_member else kind
        return kind

    def _signature(self, definition: Declaration, kind: Kind, start: int, name: str) -> str:
        code, body = self._trivia.code, definition.body
        name_start, name_end = definition.name
        if body and body[1] <= name_start:
            return one_line(f"{code(start, body[0])} {{…}} {name}")
        is_header = body is not None or kind in CALLABLE_KINDS
        end = body[0] if body else definition.end
        if end - start < _MAX_AFTER_VALUE and (whole := whole_signature(code(start, max(end, name_end)), is_header)):
            return whole
        # Of many names declared together, the last may be far from the start.
        before = code(start, name_start) if name_start - start < _MAX_BEFORE_NAME else "… "
        if is_header:
            after = code(name_end, min(end, name_end + _MAX_AFTER_NAME))
            return header_signature(before, name, after, self._language.type_first)
        cut = min(end, name_end + _MAX_AFTER_VALUE)
        return value_signature(before, name, code(name_end, cut), is_cut=cut < end)


def _is_test(symbol: Symbol | None) -> bool:
    """The routes that a test sets up are no part of the program."""
    if symbol is None:
        return False
    name = symbol.name.lower()
    return symbol.is_test or name.startswith(("test", "benchmark")) or bool(_TEST_SIGNATURE.match(symbol.signature))


def _is_repeat(symbol: Symbol, previous: Symbol) -> bool:
    """As in `typedef struct point {...} point;`, which is one symbol."""
    return symbol.name == previous.name and all(
        getattr(symbol, field) == getattr(previous, field) for field in ("kind", "depth", "start_line", "start_column")
    )
