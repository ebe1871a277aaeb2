"""Climbs from the end of a flow to whatever may lead to it. The search for a chain is steered by what it finds."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.regions import definition_running, regions_of
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, FUNCTION_KINDS, TYPE_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.hierarchy import is_member, owners
from rlm_lsp.resolve.values import candidates_in
from rlm_lsp.wiring.entries import links_to_entry
from rlm_lsp.wiring.frames import Link
from rlm_lsp.wiring.graph import mentions_around, mentions_of
from rlm_lsp.wiring.guesses import MAX_GUESSES, likeness
from rlm_lsp.wiring.reading import function_in
from rlm_lsp.wiring.stores import doubtful_uses_of, uses_of, uses_when_given

MAX_BYTES = 2_500_000
"""Of the files that one round of climbing has to read."""
_CALL_OPERATORS = ("invoke", "__call__", "__invoke", "operator()")


class Rung(NamedTuple):
    distance: int
    below: Definition | None
    """What it leads to, one step nearer the end."""
    line: int = 0
    """Where it does so."""


class Climb:
    def __init__(self, program: Program, ends: list[Definition]) -> None:
        self._program = program
        self.rungs = dict.fromkeys(ends, Rung(0, None))
        self.roots: list[Definition] = []
        """Where the callers run out, nearest first."""
        self.functions: dict[str, list[Declaration]] = {}
        """Those of the rungs, by name."""
        self.entries: dict[Definition, list[Link]] = {}
        """The links to roots that a framework runs, by the definition that they leave."""
        self._pending = deque(ends)
        self._climbed = 0
        for end in ends:
            self._note_functions(end)

    @property
    def is_complete(self) -> bool:
        return not self._pending

    def extend(self, most: int, is_over: Callable[[], bool]) -> None:
        """Until `most` definitions have been climbed from."""
        allowance = self._program.bytes_read + MAX_BYTES
        while self._pending and self._climbed < most and self._program.bytes_read <= allowance and not is_over():
            definition = self._pending.popleft()
            self._climbed += 1
            above = [(definition_running(node), node) for node in self._above(definition)]
            if not any(caller != definition and _runs(node) for caller, node in above):
                self.roots.append(definition)
                above += self._naming(definition)
            above += ((definition_running(node), node) for node in self._guessed(definition))
            for caller, node in above:
                if caller not in self.rungs and not caller.symbol.is_test:
                    self.rungs[caller] = Rung(self.rungs[definition].distance + 1, definition, node.line)
                    self._pending.append(caller)
                    self._note_functions(caller)

    def _naming(self, root: Definition) -> Iterator[tuple[Definition, Node]]:
        for method in filter(None, (region.declaration for region in regions_of(self._program, root))):
            for link in links_to_entry(self._program, method):
                self.entries.setdefault(caller := definition_running(link.site), []).append(link)
                yield caller, link.site

    def _guessed(self, definition: Definition) -> Iterator[Node]:
        """The calls that may be of it by their name."""
        for function in filter(None, map(_declared, regions_of(self._program, definition))):
            calls = [use for use in doubtful_uses_of(self._program, function) if use.call]
            least = 0 if len(calls) <= MAX_GUESSES else 1
            yield from (use for use in calls if likeness(self._program, use, function) >= least)

    def _note_functions(self, definition: Definition) -> None:
        for region in regions_of(self._program, definition):
            function = _declared(region)
            is_function = function and function_in(function).kind in FUNCTION_KINDS
            if function and is_function and (is_member(function) or not function.scope.function):
                self.functions.setdefault(function.name, []).append(function)

    def _above(self, definition: Definition) -> Iterator[Node]:
        program = self._program
        for region in regions_of(program, definition):
            declared = _declared(region)
            if not declared or not declared.name:
                yield from filter(None, (mention.node for mention in mentions_around(program, region)))
                yield from [region.parent] if region.parent and definition_running(region) != definition else []
                continue
            if declared.kind in TYPE_KINDS and self.rungs[definition].distance:
                continue
            yield from filter(None, (mention.node for mention in mentions_of(program, declared)))
            yield from self._calls_of_objects(declared) if declared.name in _CALL_OPERATORS else ()
            for use in (use for use in uses_of(program, declared) if not _is_import(use)):
                yield use
                if not use.call and (key := _key_under(use)):
                    self.functions.setdefault(key, []).append(function_in(declared))
                yield from self._readers(use) if not use.call else ()
                is_selected = any(holder.kind == "arm" for holder in use.ancestors())
                yield from filter(None, (it.node for it in mentions_around(program, use))) if is_selected else ()

    def _calls_of_objects(self, operator: Declaration) -> Iterator[Node]:
        """Those of the variables whose stated type is its class."""
        for use in (use for owner in owners(self._program, operator) for use in uses_of(self._program, owner)):
            if (variable := use.parent and use.parent.declaration) and variable.kind in VARIABLE_KINDS:
                yield from (word for word in uses_of(self._program, variable) if word.call)

    def _readers(self, value: Node) -> Iterator[Node]:
        """The calls through a field that a function is stored in, here or by a setter that it is given to."""
        for place in (value, *uses_when_given(self._program, value)):
            yield from self._calls_through(place)

    def _calls_through(self, value: Node) -> Iterator[Node]:
        holder = value.parent
        target = holder.children[0] if holder and holder.kind == "assign" else holder
        if target and target is not value and target.kind in ("labeled", "member"):
            for field in (found.declaration for found in candidates_in(self._program.resolve(target))):
                if field.kind in VARIABLE_KINDS:
                    yield from (use for use in uses_of(self._program, field) if use.call or _is_copied(use))


def _declared(region: Node) -> Declaration | None:
    """In `Crate.seal = function () {…}` the name is the left side's."""
    statement = region.parent
    is_given = statement and statement.kind == "assign" and statement.children[0] is not region
    return (statement and is_given and statement.children[0].declaration) or region.declaration


def _is_copied(use: Node) -> bool:
    """A callback is often read into a local first, so that it is called outside a lock."""
    holder = use.parent
    return holder is not None and holder.kind in ("assign", "define") and holder.children[-1] is use


def _runs(use: Node) -> bool:
    """As opposed to only handing it on."""
    parent = use.parent
    return bool(use.call or use.kind in ("call", "new") or (parent and parent.kind == "member" and parent.call))


def _key_under(value: Node) -> str:
    """The name of the entry or the member that it is stored as."""
    holder = value.parent
    target = holder.children[0] if holder and holder.kind == "assign" else holder
    return (
        target.text
        if target and target is not value and target.kind in ("labeled", "member") and not target.call
        else ""
    )


def _is_import(use: Node) -> bool:
    declared = use.declaration or (use.parent and use.parent.declaration)
    return bool(declared and declared.kind in ALIAS_KINDS)
