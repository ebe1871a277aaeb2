"""The links of calls, and of functions that are handed on as values."""

import math
import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.hierarchy import derives, is_member, owners
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import (
    arguments_of,
    constructors_called,
    constructors_of,
    fill,
    functions_called,
)
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.values import Candidate, Class, Function, Instance, candidates_in
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.frames import Built, Callback, Frame, Link, Tokens, Type
from rlm_lsp.wiring.keys import registered_for
from rlm_lsp.wiring.stores import ADDS
from rlm_lsp.wiring.tokens import enter, is_own_receiver, method_of, tokens_anywhere, tokens_of

STORED_DETOUR = 4.5
"""For a function that is only stored or registered here. The chain through whatever runs it is the better one."""
DEFERRED_DETOUR = 2.5
"""For one that is given to a function of ours whose name says that it will be run soon."""


DEFERS = re.compile(r"(?i)job|task|queue|submit|schedule|defer|async$|spawn|later|thread|background")
_HOOK = re.compile(r"use(?!State|Ref|Context|Selector|Translation|Router)[A-Z]|create(?:Mutation|Query)")
_TRIGGERS = re.compile(r"mutate(?:Async)?|refetch|execute|trigger|run|submit|send")
_INVOKERS = frozenset({"call", "apply", "invoke", "Invoke", "run", "accept", "test", "get", "BeginInvoke", "()"})


def among(count: int) -> float:
    """The doubt of a choice among some alternatives."""
    return math.log2(max(count, 1)) / 2


def links_of_call(resolver: Resolver, call: Node, frame: Frame) -> Iterator[Link]:
    """Those that resolution and the frame give, with no search for what a variable holds."""
    callee, arguments = call.callee, arguments_of(call)
    if made := [it for it in constructors_called(resolver, call) if not it.declaration.file.is_library]:
        built = next((value.type for value in resolver.infer(call) if isinstance(value, Instance)), frame.receiver)
        for constructor in (candidate.declaration for candidate in made):
            target = enter(resolver, Callback(constructor, Frame(call, (), built)), arguments, frame)
            yield Link("call", call, target, "resolved", doubt=0)
        return
    for candidate in ours_in(resolver, callee):
        if candidate.declaration.kind in FUNCTION_KINDS:
            yield from links_to_method(resolver, candidate, call, frame)
        elif candidate.declaration.kind in TYPE_KINDS and candidate.is_certain:
            yield Link("call", call, Frame(candidate.declaration.node), "resolved", doubt=0)


def ours_in(resolver: Resolver, node: Node) -> list[Candidate]:
    """What a word refers to in the workspace. Of several signatures, those with a body."""
    found = candidates_in(resolver.resolve(node)) if node.kind in ("name", "member") else []
    found = [candidate for candidate in found if not candidate.declaration.file.is_library]
    bodies = [body for candidate in found for body in _bodies(resolver, candidate)]
    return list(dict.fromkeys(bodies)) or found


def _bodies(resolver: Resolver, candidate: Candidate) -> list[Candidate]:
    declared = candidate.declaration
    if "abstract" not in declared.flags or declared.kind not in FUNCTION_KINDS:
        return [candidate]
    language = resolver.language(declared.file)
    twins = language.twins_of(declared) or [
        d for d in declared.scope.named(declared.name) if not _is_one_of_overloads(d)
    ]
    found = (twin for twin in twins if "abstract" not in twin.flags)
    return [Candidate(twin, candidate.bindings, candidate.receiver, candidate.is_certain) for twin in found] or [
        candidate
    ]


def _is_one_of_overloads(function: Declaration) -> bool:
    """In a type, a namesake with a body is another overload, unless only the last of them all has one."""
    namesakes = function.scope.named(function.name)
    return is_member(function) and any("abstract" not in other.flags for other in namesakes[:-1])


def links_to_method(resolver: Resolver, candidate: Candidate, site: Node, frame: Frame) -> Iterator[Link]:
    """To a function and to the overrides that this receiver can have. `site` is a call, or a property's word."""
    method, word = candidate.declaration, site.callee if site.kind == "call" else site
    arguments = arguments_of(site) if site.kind == "call" else []
    known, is_exact = _receiver_types(resolver, candidate, word, frame)
    base = f"{method.parent.name}.{method.name}" if method.parent and method.parent.name else method.name
    if not candidate.is_certain:
        heirs = _overrides(resolver, Candidate(method, (), _bare_receiver(candidate))) if candidate.is_virtual else []
        for function in (method, *(heir for heir in heirs if _fits(resolver, heir, arguments, frame))):
            doubt = 1.5 + among(len(heirs)) * 0.6 * (function is not method)
            yield Link("name", site, enter(resolver, Callback(function), arguments, frame), doubt=doubt)
        return
    chosen = [found for type_ in known for found in _run_by(resolver, type_, candidate)] if known else []
    closure = frame if method.scope.function else None
    for callback in chosen or [Callback(method, closure)]:
        target = enter(resolver, callback, arguments, frame)
        if callback.function is method:
            yield Link("call", site, target, "resolved", doubt=0)
        else:
            yield Link("override", site, target, "indirect", base, doubt=0.05)
    if is_exact or not candidate.is_virtual:
        return
    others = _overrides(resolver, Candidate(method, (), _bare_receiver(candidate)))
    others = [
        other for other in others if _may_receive(resolver, other, known) and _fits(resolver, other, arguments, frame)
    ]
    for other in (other for other in others if all(other is not found.function for found in chosen)):
        target = enter(resolver, Callback(other), arguments, frame)
        yield Link("override", site, target, "indirect", base, doubt=0.1 + among(len(others)) * 0.6)


def _bare_receiver(candidate: Candidate) -> Instance | None:
    return Instance(candidate.receiver.type) if candidate.receiver else None


@memoized
def _overrides(resolver: Resolver, candidate: Candidate) -> list[Declaration]:
    """Source never runs a test's doubles, for anyone who follows a flow."""
    return [
        found for found in overrides_of(resolver, candidate, is_source) if not (found.symbol and found.symbol.is_test)
    ]


def _receiver_types(
    resolver: Resolver, candidate: Candidate, word: Node, frame: Frame
) -> tuple[list[Declaration], bool]:
    """The types that the receiver is known to have, and whether it can be no subtype of them."""
    if not candidate.receiver:
        return [], False
    if word.kind == "member" and word.children[0].kind == "super":
        return [], True
    if is_own_receiver(resolver, word):
        return [frame.receiver or candidate.receiver.type], False
    receiver = word.children[0]
    is_plain = receiver.kind == "new" or any(receiver.text == name.name for name, _ in frame.bindings)
    built = (
        [it.type for it in tokens_of(resolver, receiver, frame) if isinstance(it, Built) and it.type]
        if is_plain
        else []
    )
    built = [type_ for type_ in built if derives(resolver, type_, candidate.receiver.type)]
    return (built, True) if built else ([candidate.receiver.type], False)


def _run_by(resolver: Resolver, type_: Declaration, candidate: Candidate) -> list[Callback]:
    method = candidate.declaration
    own = [Callback(method, Frame(method.node, (), type_))]
    if candidate.receiver and type_ is candidate.receiver.type:
        return own
    found = method_of(resolver, type_, method.name)
    same = [it for it in found if len(it.function.parameters) == len(method.parameters)] or found
    return own if not same or any(it.function is method for it in same) else same


def _may_receive(resolver: Resolver, override: Declaration, known: list[Declaration]) -> bool:
    holders = owners(resolver, override)
    return not holders or any(t.kind == "interface" or derives(resolver, owner, t) for t in known for owner in holders)


def _fits(resolver: Resolver, override: Declaration, arguments: list[Node], frame: Frame) -> bool:
    """A handler of one type of message is not run for another."""
    for argument, parameter in fill(override, arguments) if frame.bindings else ():
        wanted = resolver.instances_of(parameter.type) if parameter and parameter.type else ()
        given = [
            token.type for token in tokens_of(resolver, argument, frame) if isinstance(token, Built) and token.type
        ]
        classes = [value.type for value in wanted if isinstance(value, Instance) and value.type.kind == "class"]
        if given and classes and not any(derives(resolver, one, other) for one in given for other in classes):
            return any(type_.file.is_library for type_ in classes)
    return True


def held_callee(resolver: Resolver, call: Node) -> Node | None:
    """The expression whose value is called, if that is a variable, a table's entry or a result."""
    callee = call.callee
    if call.kind == "new" or callee.kind in ("self", "super", "import"):
        return None
    if callee.kind not in ("name", "member"):
        return callee
    candidates = ours_in(resolver, callee)
    if any(it.is_certain and it.declaration.kind in VARIABLE_KINDS | {"property", "export"} for it in candidates):
        return callee
    if callee.kind != "member" or any("abstract" not in it.declaration.flags for it in candidates):
        return None
    # A functional interface's one method, or `handler.call(…)`.
    holders = ours_in(resolver, callee.children[0])
    is_variable = any(it.declaration.kind in VARIABLE_KINDS for it in holders)
    is_functional = any(len(it.declaration.scope.of_kind("function")) == 1 for it in candidates)
    return callee.children[0] if is_variable and (is_functional or callee.text in _INVOKERS) else None


def maker_of(resolver: Resolver, call: Node, region: Node) -> Node | None:
    """For `saving.mutate()`, the hook's call in `const saving = useMutation(…)`, where that is outside a region."""
    callee = call.callee if call.kind == "call" else None
    handle = callee.children[0] if callee and callee.kind == "member" and _TRIGGERS.fullmatch(callee.text) else callee
    held = ours_in(resolver, handle) if handle and handle.kind == "name" else []
    value = next((it.declaration.value for it in held if it.declaration.kind == "variable"), None)
    while value and value.kind in ("member", "part") and value.children:
        value = value.children[0]
    if not value or value.kind != "call" or not _HOOK.match(value.callee.text):
        return None
    is_within = value.file is region.file and region.start <= value.start < region.end
    return None if is_within or value.start <= region.start < value.end else value


def invoked_word(call: Node) -> Node:
    callee = call.callee
    is_indirect = callee.kind == "member" and callee.text in ("call", "apply") and callee.children[0].kind == "member"
    return callee.children[0] if is_indirect else callee


def links_to_values(resolver: Resolver, call: Node, tokens: Tokens, frame: Frame, is_wide: bool) -> list[Link]:
    """To the functions among what a callee may hold."""
    callbacks = [token for token in tokens if isinstance(token, Callback)]
    for type_ in (
        token.declaration for token in tokens if isinstance(token, Type) and token.declaration.kind == "class"
    ):
        made = candidates_in(constructors_of(resolver, Class(type_)))
        callbacks += (Callback(found.declaration, Frame(call, (), type_)) for found in made)
    bodies = [(body.declaration, it.frame) for it in callbacks for body in _bodies(resolver, Candidate(it.function))]
    is_sure = len(bodies) == 1 and not is_wide and not frame.bindings
    holder = held_callee(resolver, call)
    is_table = holder is not None and (holder.kind == "index" or holder.kind == "call")
    return [
        Link(
            "call" if is_sure else "table" if is_table else "callback",
            call,
            enter(resolver, Callback(function, home), arguments_of(call), frame),
            "resolved" if is_sure else "possible",
            doubt=among(len(bodies)) * 0.8 + 0.3 * is_wide,
        )
        for function, home in dict.fromkeys(bodies)
        if not function.file.is_library
    ]


def links_of_held(resolver: Resolver, call: Node, holder: Node, frame: Frame) -> list[Link]:
    """The frame's own functions if it has any, and else whatever is stored there."""
    near = tokens_of(resolver, holder, frame)
    is_field = any(it.declaration.kind == "field" for it in ours_in(resolver, holder)) or holder.kind == "index"
    if any(isinstance(token, Callback) for token in near) and not is_field:
        return links_to_values(resolver, call, near, frame, is_wide=False)
    held = tokens_anywhere(resolver, holder, frame)
    inferred = (Callback(value.declaration) for value in resolver.infer(holder) if isinstance(value, Function))
    held = held or tuple(callback for callback in inferred if "abstract" not in callback.function.flags)
    return links_to_values(resolver, call, registered_for(resolver, call, frame, held), frame, is_wide=held != near)


def handing_detour(resolver: Resolver, value: Node) -> float:
    """How far a function's value is from being run, by where it is put."""
    holder = value.parent
    while holder and holder.kind in ("labeled", "cast", "operation", "if", "other", "take", "map", "pair", "list"):
        holder = holder.parent
    if holder and holder.kind == "member" and holder.call:
        return 0.5  # As in `task.delay(…)` and `handler.bind(this)`.
    if not holder or holder.kind not in ("call", "new"):
        return 1.0 if holder and holder.kind in ("return", "define", "block") else STORED_DETOUR
    if holder.children[0] is value:
        return 0.0
    is_ours = any(not function.declaration.file.is_library for function in functions_called(resolver, holder))
    if is_ours and DEFERS.search(holder.callee.text):
        return DEFERRED_DETOUR
    is_keyed = holder.callee.text.lower() in ("on", "once") or (
        holder.arguments and holder.arguments[0].kind == "string"
    )
    return STORED_DETOUR if is_ours or is_keyed or ADDS.match(holder.callee.text) else 0.0
