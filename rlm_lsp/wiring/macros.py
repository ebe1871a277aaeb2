"""The calls in a Ruby class's body that declare something, such as `before_save :trim` and `before_action :log_in`."""

import re

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.wiring.frames import Frame
from rlm_lsp.wiring.reading import elements, frames_of, lineage_of, option, positional, types_of
from rlm_lsp.wiring.stores import uses_of


def macros_of(resolver: Resolver, type_: Declaration, names: re.Pattern[str]) -> list[Node]:
    """Its own, its ancestors' and its concerns', the most distant first."""
    holders = reversed(lineage_of(resolver, type_))
    return [
        call
        for holder in holders
        for call in holder.file.derived(_calls_in, holder)
        if names.fullmatch(call.callee.text)
    ]


def _calls_in(file: File, holder: Declaration) -> list[Node]:
    nodes = holder.node.walk(lambda node: not (node.kind == "define" and node.text))
    return [node for node in nodes if node.kind == "call" and node.callee.kind == "name"]


def frames_named_by(resolver: Resolver, macro: Node, type_: Declaration) -> list[Frame]:
    """What its symbols, blocks and objects run for a type."""
    found = []
    conditions = (value for name in ("if", "unless") for value in elements(option(macro, name)))
    for given in (*positional(macro), *conditions):
        if given.kind == "string":
            found += frames_of(resolver, type_, given.text)
        elif block := next((node for node in given.walk() if node.kind == "define"), None):
            found.append(Frame(block, (), type_))
        else:
            name = "validate" if macro.callee.text == "validates_with" else macro.callee.text
            found += (target for other in types_of(resolver, given) for target in frames_of(resolver, other, name))
    return found


def symbols_in(macro: Node, name: str) -> list[str] | None:
    """Those of an option such as `only:`. None if it is not given."""
    return [symbol.text for symbol in elements(value)] if (value := option(macro, name)) else None


def places_declaring(resolver: Resolver, function: Declaration) -> list[Node]:
    """A block itself, or the symbols that name a method."""
    return [use for use in uses_of(resolver, function) if "symbol" in use.flags] if function.name else [function.node]
