"""Narrows a union by its tag, and any value by a function whose result is a type predicate.

    if (shape.kind !== "circle") return
    shape.radius                            only the types whose `kind` can be "circle" are left

A guard holds over a span of the source. That is sound only for what is never assigned, so nothing else is narrowed.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.resolve.flow import exits
from rlm_lsp.resolve.hierarchy import is_subtype
from rlm_lsp.resolve.infer.declarations import assigned_names, assignments_to
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.values import Function, Instance, Value, Values, candidates_in


class Guard(NamedTuple):
    span: Span
    holds: bool
    subject: Node
    test: Node
    """The member that is the tag, or the call of a predicate."""
    tags: tuple[Node, ...] = ()


def guards_over(resolver: Resolver, node: Node) -> list[Guard]:
    file = node.file
    if not (by_span := file.derived(_guards).get(node.text)) or _is_assigned(resolver, node):
        return []
    around = (guard for outer in (node, *node.ancestors()) for guard in by_span.get(outer, ()))
    found = [
        guard for guard in around if guard.span[0] <= node.start < guard.span[1] and guard.subject.source == node.source
    ]
    return [
        guard for guard in found if node.kind != "name" or resolver.resolve(guard.subject) == resolver.resolve(node)
    ]


def _is_assigned(resolver: Resolver, node: Node) -> bool:
    if node.text not in node.file.derived(assigned_names):
        return False
    return node.kind != "name" or any(
        assignments_to(resolver, named.declaration) for named in candidates_in(resolver.resolve(node))
    )


def narrowed(resolver: Resolver, values: Values, guards: list[Guard]) -> Values:
    for guard in guards:
        if guard.tags:
            values = tuple(value for value in values if _may_pass(resolver, value, guard)) or values
        elif guard.holds and (asserted := _asserted(resolver, guard.test)):
            values = (
                tuple(value for value in values if any(is_subtype(resolver, value, type_) for type_ in asserted))
                or asserted
            )
    return values


def _asserted(resolver: Resolver, call: Node) -> Values:
    match resolver.infer(call.callee):
        case (Function(function),) if function.type and function.type.kind == "is" and function.parameters:
            subject, written = function.type.children
            found = resolver.instances_of(written) if subject.text == function.parameters[0].name else ()
            return found if all(isinstance(value, Instance) for value in found) else ()
    return ()


def _may_pass(resolver: Resolver, value: Value, guard: Guard) -> bool:
    if not isinstance(value, Instance):
        return True
    members = candidates_in(inherited_member(resolver, value, Lookup(guard.test.text, guard.test.file)))
    if len(members) != 1 or not (written := members[0].declaration.type):
        return True
    own = {_constant(resolver, option) for option in (written.children if written.text == "|" else (written,))}
    tested = {_constant(resolver, tag) for tag in guard.tags}
    if None in own or None in tested or len({type(tag) for tag in own | tested}) > 1:
        return True
    return bool(own & tested if guard.holds else own - tested)


def _constant(resolver: Resolver, node: Node) -> object:
    """A string, a boolean or an enum's member."""
    if node.kind == "string" or node.source in ("true", "false"):
        return node.text if node.kind == "string" else node.source == "true"
    found = [named.declaration for named in candidates_in(resolver.resolve(node))] if node.kind == "member" else []
    return found[0] if len(found) == 1 and found[0].parent and "enum" in found[0].parent.flags else None


def _guards(file: File) -> dict[str, dict[Node, list[Guard]]]:
    """By the last word of their subject, and then by the node that holds their span."""
    found: dict[str, dict[Node, list[Guard]]] = {}
    for holder, guard in _written_guards(file):
        if guard.subject.kind in ("name", "member"):
            found.setdefault(guard.subject.text, {}).setdefault(holder, []).append(guard)
    return found


def _written_guards(file: File) -> Iterator[tuple[Node, Guard]]:
    for test in (*file.nodes_with_text("=="), *file.nodes_with_text("!=")):
        if test.kind == "operation" and (tag := test.children[0]).kind == "member":
            for holder, span, holds in _decided_by(test, test.text == "=="):
                yield holder, Guard(span, holds, tag.children[0], tag, test.children[1:])
    for call in file.nodes_of_kind("call"):
        for holder, span, holds in _decided_by(call, True) if call.arguments else ():
            yield holder, Guard(span, holds, call.arguments[0], call)
    for switch in file.nodes_of_kind("switch"):
        tag, *arms = switch.children
        for before, arm in zip([None, *arms], arms if tag.kind == "member" else (), strict=False):
            if len(arm.children) > 1 and (not before or exits(before)):
                yield arm, Guard((arm.start, arm.end), True, tag.children[0], tag, arm.children[:-1])


def _decided_by(test: Node, meaning: bool) -> Iterator[tuple[Node, Span, bool]]:
    """The spans in which a test's outcome is known. `meaning` is what its being true says of the guard."""
    known = {True: meaning, False: not meaning}
    while (parent := test.parent) and known:
        if parent.kind == "if" and parent.children[0] is test:
            for outcome, branch in zip((True, False), parent.children[1:], strict=False):
                if outcome in known:
                    yield branch, (branch.start, branch.end), known[outcome]
            block = parent.parent
            if False in known and exits(parent.children[1]) and block and block.kind == "block":
                yield block, (parent.end, block.end), known[False]
        if parent.kind != "operation" or parent.text not in ("not", "and", "or"):
            return
        if parent.text == "not":
            known = {not outcome: holds for outcome, holds in known.items()}
        else:
            known = {outcome: holds for outcome, holds in known.items() if outcome == (parent.text == "and")}
            yield from ((parent, (test.end, parent.end), holds) for holds in known.values())
        test = parent
