"""What a call requests.

    const post = (path) => fetch(BASE + path, {method: "POST"})
    post(`/crates/${id}/seal`)

The second line is a request for `POST /api/crates/<…>/seal`. A wrapper of ours that is given a path is entered to learn
the base and the method. If that tells nothing, the call is judged by its name and its arguments.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.ir.nodes import Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.overloads import arguments_of
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.conventions.routes import table
from rlm_lsp.wiring.conventions.routes.arguments import (
    chained,
    decorated_by,
    name_of,
    option,
    positional,
    string,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.markup import stated_in_markup
from rlm_lsp.wiring.conventions.routes.model import Route
from rlm_lsp.wiring.conventions.routes.patterns import VERBS, joined, url_of, words_of
from rlm_lsp.wiring.frames import HOLE, Built, Callback, Frame, Text
from rlm_lsp.wiring.keys import places_of
from rlm_lsp.wiring.reading import origin_of, receiver_of
from rlm_lsp.wiring.texts import concatenation, texts_in
from rlm_lsp.wiring.tokens import enter, entry_of, texts_of, tokens_of

MAX_WRAPPERS = 3
NAMING_FUNCTIONS = ("reverse", "reverse_lazy", "url_for", "url_path_for", "route", "generateUrl")

_BY_VERB = re.compile(
    r"(?i)[_$]*(?:http|api|do|send|ajax|use|request|client|authed|fetch)?_?(get|post|put|patch|delete|del|head)_?"
    r"(?:(?:as|from)?_?json|(?:api)?request(?:builder)?|form|file|data|api|for(?:object|entity)|string|stream|blob|raw|multipart)?"
    r"(?:async)?"
)
_REQUESTS = re.compile(
    r"(?i)\w*(?:fetch|request|ajax)(?:er|json|text|blob|api|raw|async|withcontext|message|builder|\w*ajax\w*)?"
    r"|\$(?:fetch|http|api|axios)"
    r"|axios|ky|got|api|http|client|call_?api|api_?call|open|(?:reconnecting)?websocket|eventsource|sendbeacon"
    r"|useswr\w*|urlopen|exchange|websocket_connect|uri|visit|json"
)
_CLIENTS = re.compile(r"(?i)http|api|client|axios|request|fetch|ajax|agent|rest|^(?:\$|jquery|ky|got|xhr)$")
_NOT_CLIENTS = re.compile(r"(?i)router$|cache|redis|storage|headers|params|cookies|^(?:fs|os|window|map|path)$")
_URL_OPTIONS = ("url", "path", "uri", "endpoint")
_NAME_OPTIONS = ("alias", "operationId", "name")
_GETS = re.compile(r"(?i)fetch|websocket|eventsource|useswr|visit")


class Request(NamedTuple):
    method: str
    """Empty if it is not known."""
    urls: tuple[str, ...]
    name: str = ""
    """The route's name, if the URL is made from that."""


class Reached(NamedTuple):
    route: Route
    method: str
    doubt: float


def routes_requested(resolver: Resolver, call: Node, frame: Frame) -> list[Reached]:
    found = [reached for request in requests_of(resolver, call, frame) for reached in _reached(resolver, request)]
    if not found or _is_registration(resolver, call):
        return []
    if resolver.family_at(call.file.path) != "ecmascript" and is_source(call.file.path):
        # What a server requests is more often another service's.
        return [it._replace(doubt=it.doubt + 1.0) for it in found if it.method and it.doubt < 0.5]
    return found


def _is_registration(resolver: Resolver, call: Node) -> bool:
    return any(route.place is call for route in table.routes_in_files(resolver, [call.file.path]))


def _reached(resolver: Resolver, request: Request) -> list[Reached]:
    method = request.method
    if request.name:
        named = table.routes_named(resolver, request.name)
        return [Reached(route, method, 0.1) for route in named if not method or method in (route.methods or VERBS)]
    # A wrapper that adds its base only to some paths gives each with and without it.
    urls = [url for url in request.urls if not any(it != url and it.endswith(url.lstrip(HOLE)) for it in request.urls)]
    matches = [found for url in urls or request.urls if (found := table.matches_of(resolver, url, method))]
    least_doubt = min((found[0].fit.doubt for found in matches), default=0)
    reached = {
        match.route: 0.1 + match.fit.doubt + among(len({it.route.pattern for it in found}))
        for found in matches
        for match in found
        if match.fit.doubt < least_doubt + 0.5
    }
    return [Reached(route, method, doubt) for route, doubt in reached.items()]


def requests_of(resolver: Resolver, call: Node, frame: Frame, depth: int = 0) -> list[Request]:
    if call.kind not in ("call", "new") or not call.children:
        return []
    name, receiver = call.callee.text, receiver_of(call)
    is_named_so = bool(_BY_VERB.fullmatch(name) or _REQUESTS.fullmatch(name))
    if receiver and not is_named_so and _CLIENTS.search(name_of(receiver)) and (rows := _described(resolver, call)):
        return rows
    if not call.arguments:
        return []
    if not (is_named_so or (depth and call.kind == "call") or any(map(_spells_path, call.arguments[:3]))):
        return []
    if (receiver and _NOT_CLIENTS.search(name_of(receiver))) or decorated_by(call):
        return []
    frame = _with_receiver(call, frame)
    is_by_client = bool(_REQUESTS.fullmatch(name) and name not in ("open", "json")) or bool(
        receiver and _CLIENTS.search(name_of(receiver))
    )
    own = _as_written(resolver, call, frame, is_by_client)
    if not own:
        return []
    inner = list(_through_wrapper(resolver, call, frame, depth)) if own.urls and depth < MAX_WRAPPERS else []
    spelt = {word for url in own.urls for word in words_of(url)}
    if (
        not own.method
        and len(call.arguments) == 1
        and call.arguments[0].kind not in ("map", "name")
        and _GETS.search(name)
    ):
        own = own._replace(method="" if any(request.method for request in inner) else "GET")
    if passed := [it for it in inner if any(not spelt.isdisjoint(words_of(url)) for url in it.urls)]:
        return [request._replace(method=own.method or request.method) for request in passed]
    return [own] if is_named_so or is_by_client else []


def _described(resolver: Resolver, call: Node) -> list[Request]:
    """For a client that is made from a table with rows such as `{method: "put", path: "/crates", alias: "seal"}`."""
    if resolver.family_at(call.file.path) != "ecmascript" or ours_in(resolver, call.callee):
        return []
    entries = (place.parent for place in places_of(resolver, Text(call.callee.text)))
    rows = [entry.parent for entry in entries if entry and entry.parent and entry.text in _NAME_OPTIONS]
    return [
        Request(verb, (url,))
        for row in rows
        if (path := option(row, *_URL_OPTIONS)) and (url := url_of(HOLE + string(path)))
        for verb in verbs_in(option(row, "method"))
    ]


def _spells_path(node: Node) -> bool:
    if node.kind == "map":
        return option(node, *_URL_OPTIONS) is not None
    if node.kind in ("template", "operation", "labeled"):
        return any(map(_spells_path, node.children))
    return node.kind == "string" and "/" in node.text and " " not in node.text


def _with_receiver(call: Node, frame: Frame) -> Frame:
    """A service's base class may build URLs from a field that this class sets."""
    owner = None if frame.receiver else next((it for it in call.scope.enclosing() if it.kind == "class"), None)
    return Frame(frame.region, frame.bindings, owner) if owner else frame


def _as_written(resolver: Resolver, call: Node, frame: Frame, is_by_client: bool) -> Request | None:
    verb = _BY_VERB.fullmatch(call.callee.text)
    method = {"DEL": "DELETE"}.get(verb[1].upper(), verb[1].upper()) if verb else ""
    texts: list[str] = []
    for given in [
        *filter(None, [option(call, *_URL_OPTIONS)]),
        *positional(call)[: 1 if verb and not is_by_client else 3],
    ]:
        if name := _route_named_in(resolver, given):
            return Request(method, (), name) if is_by_client or verb else None
        if (is_by_client or verb) and (
            stated := stated_in_markup(resolver, origin_of(resolver, given, only_local=True))
        ):
            name = next((text for text in stated if "/" not in text), "")
            return Request(method, () if name else tuple(filter(None, map(url_of, stated))), name)
        if given.kind == "define" or (texts and verb):
            break
        tokens = tokens_of(resolver, given, frame)
        objects = tuple(token for token in tokens if isinstance(token, Built))
        own = texts_in(tokens) or [text for key in _URL_OPTIONS for text in texts_in(entry_of(resolver, objects, key))]
        verbs = [text.upper() for text in own if text.upper() in VERBS] or (
            verbs_in(given) if given.kind == "member" else ()
        )
        verbs = verbs or _method_option(resolver, objects)
        method = method or (verbs[0] if len(verbs) == 1 else "")
        if not texts and not (verbs and not objects):
            texts = [*own, *_after_base(resolver, given, frame)] or _wrapped_texts(resolver, given, frame)
            if verb and not texts and given.kind != "name":
                break
    is_write = bool(verb) and method in ("POST", "PATCH")  # No table or cache has such a method.
    if not is_by_client or (resolver.family_at(call.file.path) != "ecmascript" and not is_write):
        texts = [text for text in texts if "/" in text]
    if not texts or (call.callee.text in ("open", "json") and not method):
        return None
    overrides = (verbs_in(option(given, "_method")) for given in call.arguments if given.kind == "map")
    method = next((verb for verbs in overrides for verb in verbs), method)
    method = method or next(iter(_method_within(call) or _chained_verbs(call)), "")
    base = _base_of(resolver, call, frame)
    urls = (url_of(joined(base, text.lstrip("/")) if base and "://" not in text else text) for text in texts)
    return Request(method, tuple(dict.fromkeys(filter(None, urls))))


def _route_named_in(resolver: Resolver, url: Node) -> str:
    """The name in `reverse("crate")`, also where a local holds that, or a query is added to it."""
    held = [found.declaration for found in ours_in(resolver, url)] if url.kind == "name" else []
    made = next((it.value for it in held if it.value and it.scope.function), url)
    made = made.children[0] if made.kind in ("template", "operation") and made.children else made
    is_named = made.kind == "call" and made.callee.text in NAMING_FUNCTIONS and made.arguments
    return string(made.arguments[0]) if is_named else ""


def _method_option(resolver: Resolver, objects: tuple[Built, ...]) -> list[str]:
    for holder in objects:
        fields = option(holder.frame.region, "data", "body")
        override = option(fields, "_method") if fields and fields.kind == "map" else None
        if written := override or option(holder.frame.region, "method", "type"):
            texts = (text.upper() for text in texts_of(resolver, written, holder.frame))
            return [text for text in texts if text in VERBS] or list(verbs_in(written))
    return [text.upper() for text in texts_in(entry_of(resolver, objects, "method")) if text.upper() in VERBS]


def _method_within(call: Node) -> tuple[str, ...]:
    """Generated clients pass their options through helpers, as in `fetch(path, json({method: "PUT"}))`."""
    holders = [call, *(given for given in call.arguments if given.kind == "call")]
    return tuple(verb for holder in holders for verb in verbs_in(option(holder, "method")))


def _chained_verbs(call: Node) -> list[str]:
    """As in `client.post().uri("/crates")` and `request("/crates").post()`."""
    receiver = receiver_of(call)
    neighbours = [*([receiver] if receiver and receiver.kind == "call" else []), *chained(call)]
    return [verb for other in neighbours if (verb := name_of(other).upper()) in VERBS]


def _after_base(resolver: Resolver, url: Node, frame: Frame) -> list[str]:
    """A base that is no path, such as a setting's placeholder, is as good as unknown."""
    base, *rest = _parts(url)
    bases = texts_of(resolver, base, frame) if rest and base.kind != "string" else []
    if not bases or any("/" in text for text in bases):
        return []
    return [HOLE + text for text in texts_in(concatenation(rest, lambda part: tokens_of(resolver, part, frame)))]


def _parts(text: Node) -> list[Node]:
    is_joined = text.children and (text.kind == "template" or (text.kind == "operation" and text.text == "+"))
    return [part for child in text.children for part in _parts(child)] if is_joined else [text]


def _wrapped_texts(resolver: Resolver, node: Node, frame: Frame) -> list[str]:
    """From within `encodeURI(path)`, or a builder that can't be evaluated."""
    made = [it.frame.region for it in tokens_of(resolver, node, frame) if isinstance(it, Built)] or [
        origin_of(resolver, node, only_local=True)
    ]
    given = (argument for call in made for argument in positional(call)[:2])
    return [
        text if "://" in text else HOLE + text for it in given for text in texts_of(resolver, it, frame) if "/" in text
    ]


def _base_of(resolver: Resolver, call: Node, frame: Frame) -> str:
    """What a client was made with, as in `axios.create({baseURL})`. HOLE if it may have a base that we can't see."""
    client = receiver_of(call) or call.callee
    for holder in (found.declaration for found in ours_in(resolver, client)):
        made = holder.value
        if made and (base := option(made, "baseURL", "baseUrl", "prefixUrl", "base_url")):
            return next(iter(texts_of(resolver, base)), HOLE)
    is_browser_code = resolver.family_at(call.file.path) == "ecmascript" and is_source(call.file.path)
    is_bare = name_of(client) in ("fetch", "$", "jQuery", "window") and not ours_in(resolver, client)
    return HOLE if is_browser_code and not is_bare else ""


def _through_wrapper(resolver: Resolver, call: Node, frame: Frame, depth: int) -> Iterator[Request]:
    if not ours_in(resolver, call.callee):
        return
    for wrapper in [token for token in tokens_of(resolver, call.callee, frame) if isinstance(token, Callback)][:2]:
        entered = enter(resolver, wrapper, arguments_of(call), frame)
        if entered.bindings and wrapper.function.kind in FUNCTION_KINDS:
            names = {parameter.name for parameter, _ in entered.bindings}
            for inner in (node for node in entered.region.walk() if node.kind in ("call", "new") and node.children):
                is_request = _BY_VERB.fullmatch(inner.callee.text) or _REQUESTS.fullmatch(inner.callee.text)
                if is_request or any(given.text in names for given in inner.arguments):
                    yield from requests_of(resolver, inner, entered, depth + 1)
