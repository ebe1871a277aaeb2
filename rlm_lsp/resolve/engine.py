"""Ties the resolver's parts together. They ask each other through these methods, each of which is memoized."""

from abc import ABC

from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.infer import expectations
from rlm_lsp.resolve.infer.calls import call_result
from rlm_lsp.resolve.infer.declarations import value_of
from rlm_lsp.resolve.infer.expressions import infer_expression
from rlm_lsp.resolve.infer.types import instances_of
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import follow_aliases, member_of
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.names import is_found, resolve_name
from rlm_lsp.resolve.overloads import choose
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    ExternalInstance,
    ExternalMember,
    Resolution,
    Values,
    doubted,
    merged,
    union,
)


class Engine(Resolver, ABC):
    @recursive(ANYTHING)
    def resolve(self, node: Node) -> Resolution:
        found = self._resolve(node)
        if len(found) > 1 and (call := node.call):
            found = choose(self, found, call)
        return merged([doubted(found), ANYTHING]) if "doubtful" in node.flags else found

    def _resolve(self, node: Node) -> Resolution:
        match node.kind:
            case "name":
                return resolve_name(self, Lookup.of(node), node.scope)
            case "member" if node.children:
                return self._member(node.children[0], Lookup.of(node))
            case "import":
                return self.language(node.file).resolve_import(node) or ANYTHING
            case "labeled":
                return expectations.resolve_label(self, node)
            case "label":
                return ()
        if declared := node.declaration:
            return follow_aliases(self, (Candidate(declared),), Lookup(declared.name, node.file))
        return ANYTHING

    def _member(self, receiver: Node, lookup: Lookup) -> Resolution:
        receivers = self.infer(receiver) or ANYTHING
        if receiver.kind != "super":
            return member_of(self, receivers, lookup)
        # Of several bases, the first that has the member answers. A library's own member can't be one of ours.
        answers = [
            (ExternalMember(ExternalInstance("super"), lookup.name),)
            if isinstance(base, ExternalInstance)
            else member_of(self, (base,), lookup)
            for base in receivers
        ]
        return next(filter(is_found, answers), None) or merged(answers)

    @recursive(ANYTHING)
    def infer(self, node: Node) -> Values:
        return infer_expression(self, node)

    @recursive(ANYTHING)
    def instances_of(self, written_type: Node) -> Values:
        return instances_of(self, written_type)

    @recursive(())
    def expected(self, node: Node) -> Values:
        return expectations.expected(self, node)

    def values_of(self, resolution: Resolution) -> Values:
        return union([value_of(self, it) if isinstance(it, Candidate) else (it,) for it in resolution])

    @recursive(ANYTHING)
    def call(self, callees: Values, call: Node | None = None) -> Values:
        return call_result(self, callees or ANYTHING, call)
