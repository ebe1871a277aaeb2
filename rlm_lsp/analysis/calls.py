"""What a definition calls, or leads to by wiring."""

from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.regions import definition_of_region, regions_of
from rlm_lsp.analysis.uses import Certainty, implementations_of
from rlm_lsp.ir.nodes import Node
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from rlm_lsp.wiring.frames import Frame, Link, LinkKind, Mention
from rlm_lsp.wiring.graph import Cold, links_from
from rlm_lsp.wiring.guesses import BUILT_IN_METHODS as BUILT_IN_METHODS

DOUBTFUL = 1.0
"""A wired step with more doubt than this is marked as possible."""


class Wire(NamedTuple):
    """The line that joins a sender to what runs for it."""

    path: str
    line: int
    column: int


class Call(NamedTuple):
    callee: Definition
    line: int
    column: int
    end_column: int
    certainty: Certainty
    link: LinkKind
    label: str = ""
    """The base method's qualified name, the key, the route or the queue."""
    is_read: bool = False
    """Whether it is written with no parentheses, as a property is."""
    wire: Wire | None = None
    is_doubtful: bool = False


class ColdCall(NamedTuple):
    """A call of a value that nothing tells us about."""

    name: str
    line: int
    column: int
    is_value: bool
    """A variable's, as opposed to a member's that has too many namesakes."""


class Calls(NamedTuple):
    known: list[Call]
    cold: list[ColdCall]


def calls_of(program: Program, caller: Definition, is_wired: bool = True) -> Calls:
    """In source order. What a nested definition calls is its own."""
    found = [links_from(program, Frame(region), is_wired) for region in regions_of(program, caller)]
    links = [link for links in found for link in links.known]
    calls = (
        call_of(link) for link in links if link.kind == "call" or definition_of_region(link.target.region) != caller
    )
    distinct = {(call.callee, call.line, call.column): call for call in reversed(list(calls))}
    return Calls(list(distinct.values())[::-1], [cold_call_of(cold) for links in found for cold in links.cold])


def call_of(link: Link) -> Call:
    callee, site = definition_of_region(link.target.region), Mention.at(link.kind, link.site)
    is_read = link.site.kind in ("name", "member", "define")
    wire = _wire_of(link.wire) if link.wire else None
    is_doubtful = link.certainty == "possible" and link.doubt > DOUBTFUL
    place = (site.line, site.column, site.end_column)
    return Call(callee, *place, link.certainty, link.kind, link.label, is_read, wire, is_doubtful)


def _wire_of(node: Node) -> Wire:
    return Wire(node.file.path, *node.file.lines.position((node.word or (node.start,))[0]))


def cold_call_of(cold: Cold) -> ColdCall:
    place = Mention.at("call", cold.call)
    return ColdCall(cold.call.callee.text or "a value", place.line, place.column, cold.is_value)


def steps_from(program: Program, definition: Definition, is_start: bool = False) -> Calls:
    calls = calls_of(program, definition)
    return Calls([*calls.known, *first_steps(program, definition, calls)], calls.cold) if is_start else calls


def first_steps(program: Program, start: Definition, calls: Calls) -> list[Call]:
    """A class leads to its methods, and a method that calls nothing to its overrides."""
    symbol = start.symbol
    if symbol.kind in TYPE_KINDS | {"component"}:
        inside = (it for it in program.outline(start.path).symbols if it.qualified == f"{symbol.qualified}.{it.name}")
        return [
            Call(Definition(start.path, own), own.name_line, own.name_column, own.name_end_column, "resolved", "call")
            for own in inside
            if own.kind in CALLABLE_KINDS
        ]
    place = (symbol.name_line, symbol.name_column, symbol.name_end_column)
    overrides = [] if calls.known else implementations_of(program, [start], is_source)
    return [Call(override, *place, "indirect", "override", symbol.qualified) for override in overrides]
