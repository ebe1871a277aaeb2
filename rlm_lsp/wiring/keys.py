"""A key joins the code that sends it to the code that serves it.

    bus.emit("crate.sealed", crate)          sends the key "crate.sealed"
    bus.on("crate.sealed", print_label)      serves it, and so does `case "crate.sealed":` or `@OnEvent("crate.sealed")`

A key is a string, a constant or a type. The word index finds the places that spell it, and each is judged by what
stands around it. A key that selects many things is weak.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS
from rlm_lsp.resolve.hierarchy import ancestors, methods
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import Instance
from rlm_lsp.wiring.frames import HOLE, Built, Callback, Constant, Frame, LinkKind, Text, Token, Tokens, Type
from rlm_lsp.wiring.stores import is_decorator, source_holding, uses_of
from rlm_lsp.wiring.tokens import contents_of, method_of, tokens_of

FILES = Limit(120, "The key `{key}` is spelt in over {most} files, so what it selects was not looked for.")

Key = Text | Constant | Type


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SENDING = _set(
    "emit publish send dispatch fire trigger notify broadcast enqueue queue push post schedule submit raise signal "
    "event invoke call run exec execute do apply tell ask request perform produce launch start offer put add next "
    "commit announce deliver write delay process handle"
)
_WEAK_VERBS = _set("add put push write next run call do start apply post process")
_SUBSCRIBING = _set(
    "on once subscribe listen listener connect register bind handle handler hook observe observer watch consume "
    "process define receive route attach command worker"
)
_BUILT_IN_EVENTS = _set("error close end data open finish connect disconnect timeout click change submit load exit")
"""Any stream or element has these, so they join little."""
_HANDLER = re.compile(
    r"(?i)_*(?:handle|on|process|execute|exec|consume|receive|listen|invoke|perform|run|call|apply|work)"
)
_MESSAGE = re.compile(r"(?i)(?:event|command|cmd|message|msg|job|task|request|query|notification|action|signal)s?$")
_DISCRIMINATOR = re.compile(r"(?i)name|type|kind|event|action|cmd|command|op|method|topic|job|msg|message|task|tag|key")
_CARRIES = ("labeled", "list", "tuple", "cast", "other", "generic", "type_of", "spread")


class Server(NamedTuple):
    kind: LinkKind
    frame: Frame
    wire: Node
    doubt: float


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def sending_strength(call: Node) -> float | None:
    """The doubt that a call sends its arguments on to somewhere else. None if its name says that it does not."""
    callee = call.callee
    if callee.kind == "call" and callee.arguments:
        callee = callee.arguments[0]  # As in `async_to_sync(layer.send)(…)`.
    words = words_of(callee.text)
    if (
        call.kind == "new"
        or not words
        or _SUBSCRIBING.intersection(words[1:])
        or words[0] in ("on", "get", "is", "has")
    ):
        return None
    verbs = _SENDING.intersection(words)
    if not verbs or (verbs == {"event"} and words[-1] != "event"):  # As in `matchesEventType`.
        return None
    receiver = callee.children[0].text if callee.kind == "member" else ""
    is_to_a_bus = re.search(r"(?i)queue|bus|event|job|task|chan|socket|worker|broker|dispatch", receiver + callee.text)
    return 0.0 if verbs - _WEAK_VERBS or is_to_a_bus else 1.5


def keys_sent(resolver: Resolver, call: Node, frame: Frame) -> list[Key]:
    """Its arguments, what those were built with, and a receiver that is a constant, as a signal is."""
    callee, found = call.callee, list[Token]()
    is_sure = sending_strength(call) == 0
    for argument in call.arguments[:3]:
        tokens = tokens_of(resolver, argument, frame)
        # A plain word after the first argument is more likely data.
        found += (
            it for it in tokens if argument is call.arguments[0] or not isinstance(it, Text) or _is_distinctive(it)
        )
        for built in (token for token in tokens if isinstance(token, Built)):
            is_new = is_sure and built.frame.region is argument
            found += [Type(built.type)] if built.type and (is_new or _is_message(built.type)) else []
            found += _discriminators(resolver, built)
        if not tokens and argument.kind in ("name", "member", "call"):
            held = (value.type for value in resolver.infer(argument) if isinstance(value, Instance))
            found += (Type(type_) for type_ in held if type_.kind == "class" and _MESSAGE.search(type_.name))
    if callee.kind == "member" and not (found and isinstance(found[0], Text)):
        sender = tokens_of(resolver, callee.children[0], frame)
        found += (
            it for it in sender if isinstance(it, Constant) or (isinstance(it, Type) and _is_message(it.declaration))
        )
    keys = filter(None, map(_as_key, found))
    return list(dict.fromkeys(key for key in keys if is_sure or _is_distinctive(key)))


def _is_distinctive(key: Key) -> bool:
    """Enough to be a key even for a call such as `add` or `run`."""
    if isinstance(key, Text):
        return len(words_of(key.value)) > 1
    holder = key.declaration.parent
    return _is_message(key.declaration) or (holder is not None and _is_message(holder))


def _discriminators(resolver: Resolver, built: Built) -> Iterator[Token]:
    made = built.frame.region
    for position, entry in enumerate(made.arguments[:8] if made.kind in ("call", "new") else made.children[:8]):
        label = entry.text if entry.kind == "labeled" else entry.children[0].text if entry.kind == "pair" else ""
        if _DISCRIMINATOR.fullmatch(label) or (not label and not position and made.kind != "list"):
            yield from tokens_of(resolver, entry.children[-1] if label else entry, built.frame)


def _is_message(declared: Declaration) -> bool:
    """By its own name, its folder or its bases."""
    names = [
        declared.name.removesuffix("Type").removesuffix("Kind"),
        *(base.source.partition("<")[0] for base in declared.bases),
    ]
    return any(map(_MESSAGE.search, names)) or bool(re.search(r"(?i)/(?:events?|jobs?|signals?)\b", declared.file.path))


def _as_key(token: Token) -> Key | None:
    if isinstance(token, Text) and token.value in ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"):
        return None  # A request's method selects no route by itself.
    if isinstance(token, Text):
        return token if re.fullmatch(r"[\w$@][\w$@:./-]{1,80}", token.value) and HOLE not in token.value else None
    return token if isinstance(token, Constant | Type) and not token.declaration.file.is_library else None


def name_of(key: Key) -> str:
    return key.value if isinstance(key, Text) else key.declaration.name


@memoized
def places_of(resolver: Resolver, key: Key) -> list[Node]:
    """The nodes in source that are this key."""
    if not isinstance(key, Text):
        return uses_of(resolver, key.declaration)
    holders = [set(source_holding(resolver, word)) for word in re.findall(r"[A-Za-z_]\w+", key.value)[:4]]
    paths = sorted(set.intersection(*holders)) if holders else []
    paths = (
        [path for path in paths if _spells(resolver.text(path), key.value)] if len(paths) < 8 * FILES.most else paths
    )
    files = resolver.files(paths if FILES.allows(len(paths), key=key.value) else [])
    strings = [node for file in files for node in file.nodes_with_text(key.value) if node.kind == "string"]
    constants = [
        found for node in strings if node.parent and (found := node.parent.declaration) and found.value is node
    ]
    named = (use for constant in constants if not constant.scope.function for use in uses_of(resolver, constant))
    return [*strings, *named]


def _spells(text: str, value: str) -> bool:
    return any(f"{quote}{value}{quote}" in text for quote in "\"'`") or f":{value}" in text


@memoized
def servers_of(resolver: Resolver, key: Key) -> list[Server]:
    found = [server for node in places_of(resolver, key) for server in _servers_at(resolver, key, node)]
    if isinstance(key, Text) and any(server.kind == "event" for server in found):
        found = [server for server in found if server.kind != "message"]  # Such an arm tests another kind of name.
    if isinstance(key, Type):
        inherited = (base.type for base in ancestors(resolver, key.declaration) if isinstance(base, Instance))
        for base in (Type(type_) for type_ in inherited if _MESSAGE.search(type_.name) and not type_.file.is_library):
            handlers = (server for node in places_of(resolver, base) for server in _servers_at(resolver, base, node))
            found += (server._replace(doubt=server.doubt + 1) for server in handlers if server.frame.region.declaration)
    if isinstance(key, Text) and key.value in _BUILT_IN_EVENTS:
        found = [server._replace(doubt=server.doubt + 3.5) for server in found]
    return list({server.frame: server for server in reversed(found)}.values())[::-1]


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
        if not isinstance(key, Text) or _DISCRIMINATOR.search(subject.text if subject.text else subject.source[-30:]):
            doubt = 1.0 if isinstance(key, Text | Constant) else 0.6 if _is_message(key.declaration) else 1.8
            yield Server("message", Frame(branch[0]), place, doubt)
        return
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
        yield from _running(resolver, tokens_of(resolver, call.parent), "event", place, 0.2, key)
        return
    if holder.kind == "member" and (holder.call or is_decorator(holder)):
        decorated = (holder.call or holder).parent if is_decorator(holder.call or holder) else None
        if decorated and _SUBSCRIBING.intersection(words_of(holder.text)) and not (call and call.arguments):
            yield from _running(resolver, tokens_of(resolver, decorated), "event", place, 0.2, key)
    is_subscribing = bool(call and _SUBSCRIBING.intersection(words_of(call.callee.text)))
    if call and not is_subscribing and (holder.kind == "member" or sending_strength(call) == 0):
        return
    # A receiver is the key only if the call names no other, as in `signal.connect(f)` but not `app.on("x", f)`.
    if call and holder.kind == "member" and any(argument.kind == "string" for argument in call.arguments[:1]):
        return
    others = [other for other in (call.arguments if call else holder.children) if other is not node][:12]
    tokens = tuple(token for other in others for token in tokens_of(resolver, other))
    wanted = tuple(token for token in tokens if isinstance(token, Callback) or is_subscribing)
    yield from _running(resolver, wanted, "event" if call else "table", place, 0.2 if is_subscribing else 1.0, key)


def _by_parameter(resolver: Resolver, parameter: Declaration, place: Node) -> Iterator[Server]:
    function = parameter.parent
    if not function or function.kind != "function" or "abstract" in function.flags or len(function.parameters) > 3:
        return
    is_marked = any(_SUBSCRIBING.intersection(words_of(_decorator_name(it))) for it in function.decorators)
    is_named_so = _HANDLER.match(function.name) and "private" not in function.flags
    call = function.node.parent
    is_subscribed = call and call.kind == "call" and _SUBSCRIBING.intersection(words_of(call.callee.text))
    if is_marked or is_subscribed or (is_named_so and _MESSAGE.search(place.text)):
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
            receiver = callback.frame.receiver if callback.frame else None
            yield Server(kind, Frame(callback.function.node, (), receiver), wire, doubt)


def is_handler_name(name: str) -> bool:
    return bool(_HANDLER.fullmatch(re.sub(r"(?i)_?async$|_+$", "", name)))


def handlers_in(resolver: Resolver, type_: Declaration) -> list[Callback]:
    """The methods by which a job, a listener or a command is run."""
    names = [method.name for method in methods(resolver, type_) if "private" not in method.flags]
    exact = list(filter(is_handler_name, names))
    chosen = exact or [name for name in names if _HANDLER.match(name)][:3] or ["run", "handle", "perform"]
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
    places = [part for part in written[:40] if part.kind in ("name", "member", "string") and not part.call]
    keys = ((_as_key(token), place) for place in places for token in tokens_of(resolver, place))
    return [(key, server) for key, place in dict.fromkeys(keys) if key for server in _servers_at(resolver, key, place)]


@memoized
def senders_of(resolver: Resolver, key: Key) -> list[Node]:
    """The calls that send a key, as far as one function shows."""
    found: list[Node] = []
    for place in places_of(resolver, key):
        statement = next((node for node in place.ancestors() if node.kind in ("block", "arm", "define")), None)
        variable = statement.declaration if statement else None
        starts = [
            place,
            *(
                uses_of(resolver, variable)
                if variable and variable.kind == "variable" and variable.scope.function
                else ()
            ),
        ]
        for start in starts:
            around = (node for _, node in zip(range(5), start.ancestors(), strict=False) if node.kind == "call")
            found += (call for call in around if sending_strength(call) is not None)
    return [call for call in dict.fromkeys(found) if key in keys_sent(resolver, call, Frame(call))]
