"""What a definition calls."""

import io
import re
from typing import Literal, NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.definitions import definition_around, definition_of
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import constructors_called
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.search.verdicts import Certainty, Target
from rlm_lsp.resolve.values import UNKNOWN, Function, candidates_in
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS

_BUILT_IN_TYPES = (str, bytes, list, dict, set, io.TextIOWrapper, re.Match, re.Pattern)
_OF_JAVASCRIPT = "push map filter forEach slice concat includes indexOf then catch has set toString length test trim"
BUILT_IN_METHODS = frozenset([*(name for kind in _BUILT_IN_TYPES for name in dir(kind)), *_OF_JAVASCRIPT.split()])

MAX_GUESSES = 6
COMMON_NAME_FILES = 100
WORDS = Limit(20_000, "Only the first {most:,} names of a very long function were read.")

How = Literal["call", "override", "passed", "table", "queue", "name"]


class Call(NamedTuple):
    callee: Definition
    line: int
    column: int
    end_column: int
    certainty: Certainty
    how: How
    via: str = ""
    is_read: bool = False


class ColdCall(NamedTuple):
    name: str
    line: int
    column: int
    is_value: bool


class Calls(NamedTuple):
    known: list[Call]
    cold: list[ColdCall]


@memoized
def calls_of(program: Program, caller: Definition) -> Calls:  # noqa: C901
    """In source order. What a nested definition calls is its own."""
    found = Calls([], [])
    file = program.file(caller.path)

    def add(callee: Declaration, node: Node, certainty: Certainty, how: How, via: str = "") -> None:
        if file and node.word and (definition := definition_of(callee) or definition_around(callee.node)):
            line, column = file.lines.position(node.word[0])
            found.known.append(
                Call(definition, line, column, column + len(node.text), certainty, how, via, not node.call)
            )

    for node in WORDS.take(file.words_in(file.whole_span(caller.symbol))) if file else ():
        if node.kind not in ("name", "member") or node.file.symbol_around(node.start) != caller.symbol:
            continue
        made = constructors_called(program, node.call) if node.call else []
        resolution = program.resolve(node)
        for candidate in made or candidates_in(resolution):
            callee = candidate.declaration
            if callee.kind in VARIABLE_KINDS and node.call:
                for value in program.infer(node):
                    if isinstance(value, Function):
                        add(value.declaration, node, "resolved", "call")
            elif callee.kind in FUNCTION_KINDS or node.call:
                is_run = bool(node.call) or callee.kind == "property"
                add(callee, node, "resolved" if is_run else "possible", "call" if is_run else "passed")
                base = definition_of(callee)
                for other in overrides_of(program, candidate, is_source) if candidate.is_virtual and base else ():
                    add(other, node, "indirect", "override", base.symbol.qualified if base else "")
        if node.call and UNKNOWN in resolution and len(program.paths_defining(node.text)) < COMMON_NAME_FILES:
            named = [d for d in program.definitions_named(node.text) if d.symbol.kind in CALLABLE_KINDS | TYPE_KINDS]
            for guess in named if len(named) <= MAX_GUESSES else ():
                for declaration in Target(program, [guess]).declarations[:1]:
                    add(declaration, node, "possible", "name")
    return found
