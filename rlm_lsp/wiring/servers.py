"""The code that serves a key: a listener, a table's entry, an arm, or a handler of its type."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS
from rlm_lsp.resolve.hierarchy import ancestors, methods
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import Instance
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.frames import Built, Callback, Constant, Frame, LinkKind, Text, Tokens, Type
from rlm_lsp.wiring.keys import (
    DISCRIMINATOR,
    MESSAGE,
    SUBSCRIBING,
    Key,
    as_key,
    copies_of,
    handles_at,
    is_message,
    name_of_handle,
    places_of,
    sending_strength,
    subscribes,
    words_of,
)
from rlm_lsp.wiring.reading import origin_of
from rlm_lsp.wiring.stores import arguments_for, is_decorator, uses_of
from rlm_lsp.wiring.tokens import contents_of, method_of, tokens_of

_BUILT_IN_EVENTS = re.compile(
    "error|close|end|data|open|finish|connect|disconnect|timeout|click|change|submit|load|exit"
)
"""Any stream or element has these, so they join little."""
_HANDLER = re.compile(
    r"(?i)_*(?:handle|on|process|execute|exec|consume|receive|listen|invoke|perform|run|call|apply|work)"
)
_INHERITED = ["run", "handle", "perform", "Handle", "HandleAsync", "Consume", "Execute"]
_CARRIES = ("labeled", "list", "tuple", "cast", "other", "generic", "type_of", "spread")


class Server(NamedTuple):
    kind: LinkKind
    frame: Frame
    wire: Node
    doubt: float


@memoized
def servers_of(resolver: Resolver, key: Key) -> list[Server]:
    found = _own_servers(resolver, key)
    if isinstance(key, Text) and any(server.kind == "event" for server in found):
        found = [server for server in found if server.kind != "message"]  # Such an arm tests another kind of name.
    if isinstance(key, Type):
        # Each service of a system may declare its own copy of a message.
        for copy in copies_of(resolver, key) if not found else ():
            found += _own_servers(resolver, copy)
        inherited = (base.type for base in ancestors(resolver, key.declaration) if isinstance(base, Instance))
        for base in (Type(type_) for type_ in inherited if MESSAGE.search(type_.name) and not type_.file.is_library):
            handlers = _own_servers(resolver, base)
            found += (server._replace(doubt=server.doubt + 1) for server in handlers if server.frame.region.declaration)
    if isinstance(key, Text) and _BUILT_IN_EVENTS.fullmatch(key.value):
        found = [server._replace(doubt=server.doubt + 3.5) for server in found]
    return list({server.frame: server for server in reversed(found)}.values())[::-1]


def _own_servers(resolver: Resolver, key: Key) -> list[Server]:
    return [server for place in places_of(resolver, key) for server in _servers_at(resolver, key, place)]


def outermost(node: Node) -> Node:
    """The whole expression that stands for a key, such as `[Sealed.class]` or `Kind.SEALED.name`."""
    while (parent := node.parent) and (
        (parent.kind in _CARRIES and len(parent.children) < 6 and parent.text not in ("go", "defer"))
        or (parent.kind == "member" and parent.text in ("class", "java", "name", "value", "Name"))
    ):
        if any(child.declaration and child.declaration.kind == "function" for child in parent.children):
            break
        node = parent
    return node


def _servers_at(resolver: Resolver, key: Key, place: Node) -> Iterator[Server]:
    if branch := branch_selected_by(place):
        subject = branch[1]
        if not isinstance(key, Text) or DISCRIMINATOR.search(subject.text if subject.text else subject.source[-30:]):
            doubt = 1.0 if isinstance(key, Text | Constant) else 0.6 if is_message(key.declaration) else 1.8
            yield Server("message", Frame(branch[0]), place, doubt)
        return
    for handle in handles_at(resolver, place):
        if handle.parent and handle.parent.kind == "member":
            yield from _beside(resolver, key, handle, handle, handle.parent)
    node = outermost(place)
    if not (parent := node.parent):
        return
    declared = parent.declaration
    if declared and declared.kind == "parameter" and declared.type is node:
        yield from _by_parameter(resolver, declared, place)
    elif declared and declared.kind in TYPE_KINDS and node in declared.bases and node is not place:
        yield from _running(resolver, (Type(declared),), "message", place, 0.8, key)  # As in `Handler<Sealed>`.
    elif parent.kind == "pair" and parent.children[0] is node:
        yield from _running(resolver, tokens_of(resolver, parent.children[-1]), "table", place, 0.5, key)
    elif parent.kind in ("call", "new", "map", "list", "tuple", "member"):
        yield from _beside(resolver, key, place, node, parent)


def _beside(resolver: Resolver, key: Key, place: Node, node: Node, holder: Node) -> Iterator[Server]:
    """A decorator's function, or a function that stands in the same call or record as the key."""
    call = holder.call if holder.kind == "member" else holder if holder.kind in ("call", "new") else None
    if call and is_decorator(call) and call.parent and holder.kind != "member":
        # `@task(queue=SLOW)` says where the function runs, and is no name for it.
        is_option = (
            node.kind == "labeled" and not DISCRIMINATOR.search(node.text) and "task" in call.callee.text.lower()
        )
        if is_option:
            return
        yield from _running(resolver, tokens_of(resolver, call.parent), "event", place, 0.2, key)
        return
    if holder.kind == "member" and (holder.call or is_decorator(holder)):
        decorated = (holder.call or holder).parent if is_decorator(holder.call or holder) else None
        if decorated and SUBSCRIBING.intersection(words_of(holder.text)) and not (call and call.arguments):
            yield from _running(resolver, tokens_of(resolver, decorated), "event", place, 0.2, key)
    is_subscribing = bool(call and subscribes(call))
    if call and not is_subscribing and (holder.kind == "member" or sending_strength(call) == 0):
        return
    # A receiver is the key only if the call names no other, as in `signal.connect(f)` but not `app.on("x", f)`.
    if call and holder.kind == "member" and any(argument.kind == "string" for argument in call.arguments[:1]):
        return
    others = [other for other in (call.arguments if call else holder.children) if other is not node][:12]
    others += (given for other in others[:] if is_subscribing for given in _passed_as(resolver, other))
    tokens = tuple(token for other in others for token in tokens_of(resolver, other))
    if call and call.callee.text.lower() == "subscribe" and not any(isinstance(it, Callback) for it in tokens):
        yield from (Server("event", Frame(reader), place, 0.3) for reader in _readers_of(resolver, call))
    wanted = tuple(token for token in tokens if isinstance(token, Callback) or is_subscribing)
    yield from _running(resolver, wanted, "event" if call else "table", place, 0.2 if is_subscribing else 1.0, key)


def _readers_of(resolver: Resolver, subscription: Node) -> Iterator[Node]:
    """After `news := bus.Subscribe(SEALED)`, the loops and the spawned functions that are given `news`."""
    holders = (node.declaration for node in islice(subscription.ancestors(), 3))
    variable = next((it for it in holders if it and it.kind == "variable" and it.scope.function), None)
    for use in uses_of(resolver, variable) if variable else ():
        around = takewhile(lambda node: node.start > subscription.start, use.ancestors())
        yield from list(around)[-1:]


def _passed_as(resolver: Resolver, listener: Node) -> list[Node]:
    """What the callers of `onSealed(listener)` give it, where that function only adds the key."""
    held = (it.declaration for it in ours_in(resolver, listener)) if listener.kind == "name" else ()
    parameters = (it for it in held if it.kind == "parameter" and it.parent and _only_subscribes(it.parent))
    return [given for parameter in parameters for given in arguments_for(resolver, parameter)]


def _only_subscribes(function: Declaration) -> bool:
    return bool(SUBSCRIBING.intersection(words_of(function.name)))


def _by_parameter(resolver: Resolver, parameter: Declaration, place: Node) -> Iterator[Server]:
    function = parameter.parent
    if not function or function.kind != "function" or "abstract" in function.flags or len(function.parameters) > 3:
        return
    is_marked = any(SUBSCRIBING.intersection(words_of(_decorator_name(it))) for it in function.decorators)
    is_named_so = _HANDLER.match(function.name) and "private" not in function.flags
    call = function.node.parent
    is_subscribed = call and call.kind == "call" and SUBSCRIBING.intersection(words_of(call.callee.text))
    if is_marked or is_subscribed or (is_named_so and MESSAGE.search(place.text)):
        yield Server("event", Frame(function.node), place, 0.2)
    elif is_named_so and function.parameters[0] is parameter and not uses_of(resolver, function):
        yield Server("message", Frame(function.node), place, 0.6)


def _decorator_name(decorator: Node) -> str:
    return (decorator.callee if decorator.kind in ("call", "new") else decorator).text


def _running(
    resolver: Resolver, tokens: Tokens, kind: LinkKind, wire: Node, doubt: float, key: Key
) -> Iterator[Server]:
    """A function itself, or the handling methods of an object or a type."""
    for token in (*tokens, *(it for it in contents_of(resolver, tokens) if it not in tokens)):
        type_ = token.declaration if isinstance(token, Type) else token.type if isinstance(token, Built) else None
        handlers = handlers_in(resolver, type_) if type_ and type_.kind in TYPE_KINDS else []
        if isinstance(key, Type) and len(handlers) > 1:
            handlers = [
                it
                for it in handlers
                if any(p.type and key.declaration.name in p.type.source for p in it.function.parameters)
            ]
        for callback in [token] if isinstance(token, Callback) else handlers:
            yield Server(kind, (callback.frame or Frame(wire)).at(callback.function.node), wire, doubt)


def is_handler_name(name: str) -> bool:
    return bool(_HANDLER.fullmatch(re.sub(r"(?i)_?async$|_+$", "", name)))


def handlers_in(resolver: Resolver, type_: Declaration) -> list[Callback]:
    """The methods by which a job, a listener or a command is run."""
    names = [method.name for method in methods(resolver, type_) if "private" not in method.flags]
    exact = list(filter(is_handler_name, names))
    chosen = exact or [name for name in names if _HANDLER.match(name)][:3] or _INHERITED
    found = (callback for name in dict.fromkeys(chosen) for callback in method_of(resolver, type_, name))
    return [callback for callback in found if callback.function.kind in FUNCTION_KINDS]


def branch_selected_by(place: Node) -> tuple[Node, Node] | None:
    """The arm or the `if` body that runs where something equals a key or has its type, and that something."""
    node, subject = place, None
    for parent in place.ancestors():
        if parent.kind == "arm" and parent.parent and parent.parent.kind == "switch":
            return (parent, subject or parent.parent.children[0]) if node is not parent.children[-1] else None
        if parent.kind == "if":
            position = parent.children.index(node)
            is_condition = subject and position % 2 == 0 and position + 1 < len(parent.children)
            return (parent.children[position + 1], subject) if subject and is_condition else None
        if parent.kind == "is" or (parent.kind == "operation" and parent.text == "=="):
            subject = next((other for other in parent.children if other is not node), None)
        elif (
            parent.kind in ("block", "return", "assign")
            or (parent.kind == "operation" and parent.text in ("not", "!="))
            or (parent.declaration and parent.declaration.kind in FUNCTION_KINDS)
        ):
            return None
        node = parent
    return None


def keys_selecting(resolver: Resolver, node: Node) -> list[tuple[Key, Server]]:
    """The keys that may decide that some code runs: those of the arms, registrations and functions around it."""
    written: list[Node] = []
    for holder in (node, *node.ancestors()):
        parent, function = holder.parent, holder.declaration
        if holder.kind == "arm":
            written += (part for test in holder.children[:-1] for part in test.walk())
        elif parent and parent.kind == "if" and (position := parent.children.index(holder)) % 2:
            written += (part for part in parent.children[position - 1].walk() if branch_selected_by(part))
        elif parent and (holder is node or function) and parent.kind in ("call", "new", "pair", "labeled"):
            written += (
                part for other in parent.children if other is not holder for part in (other, *other.children[:1])
            )
        if function and function.kind in FUNCTION_KINDS and function.name:
            marks = [*function.decorators, *(function.parent.decorators if function.parent else ())]
            written += (part for mark in marks for part in mark.walk() if part is not mark)
            written += filter(None, (parameter.type for parameter in function.parameters[:2]))
            break
    written[:0] = filter(None, (name_of_handle(origin_of(resolver, part)) for part in written[:40]))
    places = [part for part in written[:40] if part.kind in ("name", "member", "string") and not part.call]
    keys = ((as_key(token), place) for place in places for token in tokens_of(resolver, place))
    return [(key, server) for key, place in dict.fromkeys(keys) if key for server in _servers_at(resolver, key, place)]
