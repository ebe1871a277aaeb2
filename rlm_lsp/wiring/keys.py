"""A key joins the code that sends it to the code that serves it.

    bus.emit("crate.sealed", crate)          sends the key "crate.sealed"
    bus.on("crate.sealed", print_label)      serves it, and so does `case "crate.sealed":` or `@OnEvent("crate.sealed")`

A key is a string, a constant or a type. The word index finds the places that spell it, and each is judged by what
stands around it. A key that selects many things is weak.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import Instance
from rlm_lsp.wiring.frames import Built, Callback, Constant, Frame, Text, Token, Tokens, Type
from rlm_lsp.wiring.reading import marks_of, origin_of, positional, types_named
from rlm_lsp.wiring.stores import source_holding, uses_of
from rlm_lsp.wiring.texts import label_of
from rlm_lsp.wiring.tokens import tokens_of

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
_NEVER_SENDING = _set("on get is has from to")
SUBSCRIBING = _set(
    "on once subscribe listen listener connect register bind handle handler hook observe observer watch consume "
    "process define receive route attach command worker runner processor consumer subscriber"
)
MESSAGE = re.compile(
    r"(?i)(?:event|command|cmd|message|msg|job|task|(?<!http)(?<!servlet)request|query|notification|action|signal)s?$"
)
DISCRIMINATOR = re.compile(r"(?i)name|type|kind|event|action|cmd|command|op|method|topic|job|msg|message|task|tag|key")
_KEY = re.compile(r"[\w$@][\w$@:./-]{1,80}|[a-z]+(?: [a-z]+){1,3}")
_HANDLES = re.compile(r"(?i)(?:get_?|named_?)?(?:signal|topic|channel|subject|hook)")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def subscribes(call: Node) -> bool:
    words = words_of(call.callee.text)
    return bool(SUBSCRIBING.intersection(words)) or ("add" in words and bool({"signal", "action", "filter"} & {*words}))


def sending_strength(call: Node) -> float | None:
    """The doubt that a call sends its arguments on to somewhere else. None if its name says that it does not."""
    callee = call.callee
    if callee.kind == "call" and callee.arguments:
        callee = callee.arguments[0]  # As in `async_to_sync(layer.send)(…)`.
    words = words_of(callee.text)
    if call.kind == "new" or not words or SUBSCRIBING.intersection(words[1:]) or words[0] in _NEVER_SENDING:
        return None
    if words[0] == "signal" and {"add", "remove", "stop"}.intersection(words):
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
            is_new = is_sure and (built.frame.region is argument or "mediator" in callee.source.lower())
            found += [Type(built.type)] if built.type and (is_new or is_message(built.type)) else []
            found += _discriminators(resolver, built)
        found += _qualifiers_of(resolver, argument) if is_sure else ()
        if not tokens and argument.kind in ("name", "member", "call"):
            held = (value.type for value in resolver.infer(argument) if isinstance(value, Instance))
            found += (Type(type_) for type_ in held if type_.kind == "class" and MESSAGE.search(type_.name))
    if callee.kind == "member" and (name := name_of_handle(origin_of(resolver, callee.children[0]))):
        found += tokens_of(resolver, name, frame)
    if callee.kind == "member" and not (found and isinstance(found[0], Text)):
        sender = tokens_of(resolver, callee.children[0], frame)
        found += (
            it for it in sender if isinstance(it, Constant) or (isinstance(it, Type) and is_message(it.declaration))
        )
    keys = filter(None, map(as_key, found))
    return list(dict.fromkeys(key for key in keys if is_sure or _is_distinctive(key)))


def _qualifiers_of(resolver: Resolver, argument: Node) -> Tokens:
    """The name of the bean that a field is injected with, as in `@Qualifier("sealing") JobDetail job`."""
    is_injectable = argument.kind in ("name", "member") and resolver.family_at(argument.file.path) == "jvm"
    injected = argument.file.declarations_named(argument.text) if is_injectable else ()
    marks = (mark for declared in injected for mark in marks_of(declared, "Qualifier", "Named"))
    return tuple(token for mark in marks for name in positional(mark) for token in tokens_of(resolver, name))


def name_of_handle(call: Node) -> Node | None:
    """The key in `signal("sealed")`, which gives the same object wherever it is written."""
    given = positional(call)
    return given[0] if len(given) == 1 and _HANDLES.fullmatch(call.callee.text) else None


def handles_at(resolver: Resolver, place: Node) -> list[Node]:
    """The expressions that are the object which a key names here."""
    made = place.parent
    if not made or name_of_handle(made) is not place:
        return []
    variable = made.parent.declaration if made.parent else None
    return uses_of(resolver, variable) if variable and variable.value is made else [made]


def _is_distinctive(key: Key) -> bool:
    """Enough to be a key even for a call such as `add` or `run`."""
    if isinstance(key, Text):
        return len(words_of(key.value)) > 1 and " " not in key.value
    holder = key.declaration.parent
    return is_message(key.declaration) or (holder is not None and is_message(holder))


def _discriminators(resolver: Resolver, built: Built) -> Iterator[Token]:
    made = built.frame.region
    for position, entry in enumerate(made.arguments[:8] if made.kind in ("call", "new") else made.children[:8]):
        label = label_of(entry) or ""
        is_first = not position and made.kind != "list"
        if all(map(DISCRIMINATOR.fullmatch, words_of(label))) if label else is_first:
            for token in tokens_of(resolver, entry.children[-1] if label else entry, built.frame):
                # An envelope is sent for the message in it.
                yield Type(token.type) if isinstance(token, Built) and token.type and is_message(token.type) else token


def is_message(declared: Declaration) -> bool:
    """By its own name, its folder or its bases."""
    names = [
        declared.name.removesuffix("Type").removesuffix("Kind"),
        *(re.split(r"[<(]", base.source)[0] for base in declared.bases),
    ]
    return any(map(MESSAGE.search, names)) or bool(re.search(r"(?i)/(?:events?|jobs?|signals?)\b", declared.file.path))


def copies_of(resolver: Resolver, key: Key) -> list[Type]:
    """The other types that have a message's name."""
    own = key.declaration if isinstance(key, Type) else None
    if not own or not MESSAGE.search(own.name) or len(words_of(own.name)) < 3:
        return []
    return [Type(other) for other in types_named(resolver, own.name, own.file) if other is not own]


def as_key(token: Token) -> Key | None:
    if isinstance(token, Text) and token.value in ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"):
        return None  # A request's method selects no route by itself.
    if isinstance(token, Text):
        return token if _KEY.fullmatch(token.value) else None
    return token if isinstance(token, Constant | Type) and not token.declaration.file.is_library else None


def registered_for(resolver: Resolver, call: Node, frame: Frame, held: Tokens) -> Tokens:
    """Of the functions that `callback(SEALED, …)` may run, those that were not registered beside another constant."""
    sent = _constants_in(resolver, call.arguments[:1], frame)

    def is_for_another(function: Declaration) -> bool:
        calls = (use.parent for use in uses_of(resolver, function) if use.parent and use.parent.kind == "call")
        beside = (key for it in calls for key in _constants_in(resolver, it.arguments, None))
        kin = [key for key in beside if any(key.scope is own.scope for own in sent)]
        return bool(kin) and set(kin).isdisjoint(sent)

    return tuple(it for it in held if not (sent and isinstance(it, Callback) and is_for_another(it.function)))


def name_sent_by(call: Node) -> str:
    is_sent = call.kind == "call" and call.arguments and sending_strength(call) == 0
    return call.arguments[0].text if is_sent and call.arguments[0].kind == "string" else ""


def names_beside(resolver: Resolver, listener: Declaration) -> set[str]:
    """The strings that a function is handed on with, as in `on("sealed", print_label)`. Empty if one is a pattern."""
    handed = (use for use in uses_of(resolver, listener) if not use.call)
    calls = (call for use in handed for call in islice(use.ancestors(), 2) if call.kind == "call")
    names = {given.text for call in calls for given in call.arguments[:1] if given.kind == "string"}
    return names if all(map(_KEY.fullmatch, names)) else set()


def _constants_in(resolver: Resolver, nodes: Iterable[Node], frame: Frame | None) -> list[Declaration]:
    tokens = (token for node in nodes for token in tokens_of(resolver, node, frame))
    return [it.declaration for it in tokens if isinstance(it, Constant) and not it.declaration.name.islower()]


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
def senders_of(resolver: Resolver, key: Key) -> list[Node]:
    """The calls that send a key, as far as one function shows."""
    found: list[Node] = []
    for place in places_of(resolver, key):
        statement = next((node for node in place.ancestors() if node.kind in ("block", "arm", "define")), None)
        variable = statement.declaration if statement else None
        starts = [
            place,
            *handles_at(resolver, place),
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
