"""Finds the method that a call runs. A class and its instances have methods of their own."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.languages.ruby.modules import constant_in
from rlm_lsp.resolve.hierarchy import lineage, parts
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.values import UNKNOWN, Candidate, Class, ExternalInstance, Instance, Values


def is_module(type_: Declaration) -> bool:
    return "abstract" in type_.flags


def methods_named(resolver: Resolver, receiver: Instance | Class, name: str) -> list[Candidate]:
    """Those of the first class or module that has the name. An instance variable is gathered from all of them."""
    found: list[Candidate] = []
    own = dict(receiver.bindings).get(None) or (Instance(receiver.type),)
    bindings = (*(pair for pair in receiver.bindings if pair[0]), (None, own))
    # A prepended module passes the call on with `super`, so the class's own method is meant too.
    prepended = [] if isinstance(receiver, Class) else _prepended(resolver, receiver.type)
    for holder, wants_static in _lookup_order(resolver, receiver.type, isinstance(receiver, Class)):
        for member in (member for part in parts(resolver, holder) for member in part.members(name)):
            is_suited = ("static" in member.flags) == wants_static or "exported" in member.flags or name[0] == "@"
            if is_suited and member.kind != "class":
                found.append(Candidate(member, bindings, receiver))
        if found and name[0] != "@" and holder not in prepended:
            break
    return found


def passes_calls_on(resolver: Resolver, receiver: Instance | Class) -> bool:
    """Whether it may answer to any method: by `method_missing`, as a delegator, or through an unknown base."""
    bases = lineage(resolver, Instance(receiver.type))
    is_delegator = any(isinstance(base, ExternalInstance) and "Delegat" in base.path for base in bases)
    return is_delegator or UNKNOWN in bases or bool(methods_named(resolver, receiver, "method_missing"))


@recursive(())
def _prepended(resolver: Resolver, type_: Declaration) -> tuple[Declaration, ...]:
    """For a class and its ancestors."""
    holders = _ancestry(resolver, (Instance(type_),))
    return tuple(mixin for holder in holders for mixin in _ancestry(resolver, _mixins(resolver, holder, "prepend")))


@recursive(())
def _lookup_order(resolver: Resolver, type_: Declaration, is_static: bool) -> tuple[tuple[Declaration, bool], ...]:
    """Each class or module, and whether its class methods are wanted."""
    order: list[tuple[Declaration, bool]] = []
    for holder in _ancestry(resolver, (Instance(type_),)):
        if not is_static:
            order += ((mixin, False) for mixin in _ancestry(resolver, _mixins(resolver, holder, "prepend")))
        order.append((holder, is_static))
        if is_static:
            order += ((mixin, False) for mixin in _ancestry(resolver, _mixins(resolver, holder, "extend")))
            # A module's `included` hook extends the class with these, by a convention that Rails made a rule.
            if is_module(holder) and (mixin := constant_in(resolver, holder, "ClassMethods")):
                order.append((mixin, False))
    return tuple(order)


def _ancestry(resolver: Resolver, values: Values) -> Iterator[Declaration]:
    return (base.type for value in values for base in lineage(resolver, value) if isinstance(base, Instance))


def _mixins(resolver: Resolver, type_: Declaration, verb: str) -> Values:
    written = [node for part in parts(resolver, type_) for node in part.file.derived(_mixed_in, verb).get(part, ())]
    written += (mixin for call in _calls_on(resolver, type_, verb) for mixin in call.arguments)
    classes = (value for node in written for value in resolver.infer(node) if isinstance(value, Class))
    return tuple(Instance(value.type) for value in classes)[::-1]


def _calls_on(resolver: Resolver, type_: Declaration, verb: str) -> Iterator[Node]:
    """Those such as `Cart.prepend(Logging)`, anywhere."""
    for file in resolver.files(_paths_calling(resolver, verb).get(type_.name, ())):
        for node in file.nodes_with_text(verb):
            if node.kind == "member" and node.call and node.children[0].text == type_.name:
                classes = (value for value in resolver.infer(node.children[0]) if isinstance(value, Class))
                yield from (node.call for value in classes if value.type in parts(resolver, type_))


@memoized
def _paths_calling(resolver: Resolver, verb: str) -> dict[str, list[str]]:
    """By the constant that stands before the call."""
    found: dict[str, list[str]] = {}
    for path in (path for path in resolver.paths_holding(verb) if resolver.family_at(path) == "ruby"):
        for name in set(re.findall(rf"\b([A-Z]\w*)\.(?:send[( ]:)?{verb}\b", resolver.text(path))):
            found.setdefault(name, []).append(path)
    return found


def _mixed_in(file: File, verb: str) -> dict[Declaration | None, list[Node]]:
    """The arguments of `extend` or `prepend` in each class's body. `include` in `class << self` extends too."""
    found: dict[Declaration | None, list[Node]] = {}
    for node in (*file.nodes_with_text(verb), *(file.nodes_with_text("include") if verb == "extend" else ())):
        if node.kind == "name" and node.call and (holder := node.scope.declaration):
            mixins = (mixin for mixin in node.call.arguments if node.text == verb or mixin not in holder.bases)
            found.setdefault(holder, []).extend(mixins)
    return found


def _is_evaluated(block: Declaration) -> bool:
    call = block.node.parent
    return call is not None and call.kind == "call" and call.callee.text.endswith(("_eval", "_exec"))


def self_at(node: Node) -> tuple[Values, bool]:
    """What `self` is at a node, and whether a block around it may be run on another object."""
    method, is_in_block = None, False
    for holder in node.scope.enclosing():
        if holder.kind == "class":
            instance = Instance(holder)
            itself = Class(holder, ((None, (instance,)),))
            if method:
                return (itself if "static" in method.flags else instance,), is_in_block
            return ((itself, instance) if is_in_block else (itself,)), is_in_block
        if not holder.name and (method or _is_evaluated(holder)):
            break  # It runs on an object, or is defined for a class, that is not known.
        method, is_in_block = method or (holder if holder.name else None), is_in_block or not holder.name
    return (), True
