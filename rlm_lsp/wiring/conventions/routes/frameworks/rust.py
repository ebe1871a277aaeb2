"""The routers of axum and actix-web, and the route attributes of actix-web, Rocket and utoipa."""

from collections.abc import Iterator

from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    calls_named,
    chain_before,
    chained,
    decorated_by,
    option,
    paths_in,
    positional,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import target_of
from rlm_lsp.wiring.conventions.routes.model import Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.mounts import UNKNOWN_MOUNT, RouterFramework
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.reading import head_of, receiver_of
from rlm_lsp.wiring.stores import uses_of

_ATTRIBUTES = (*map(str.lower, VERBS), "route")
_LAYERS = ("layer", "route_layer", "wrap")


class RustRouters(RouterFramework):
    family = "rust"
    words = ("axum", "actix_web", "rocket", "utoipa", "Router", "get", "post")
    marker = rf"#\[(?:\w+::)?(?:{'|'.join(_ATTRIBUTES)})\(|utoipa::path\(|\.route\(|\bresource\("
    mounting = ("mount", "nest", "merge", "service", "configure")
    origins = r"new|scope|resource|build|custom"

    def may_mount(self, text: str) -> bool:
        return any(word in text for word in ("axum", "actix", "rocket", "Router", "ServiceConfig"))

    def mounted_by(self, call: Node) -> list[Node]:
        return positional(call)[-1:]

    def is_path(self, node: Node) -> bool:
        """Whatever comes before a router or a handler is its path."""
        return node.parent is not None and node is not node.parent.children[-1]

    def own_mount(self, origin: Node, outer: Mount) -> Mount:
        path = argument(origin, 0) if origin.callee.text in ("scope", "resource") else None
        layers = [given for call in chained(origin) if call.callee.text in _LAYERS for given in call.arguments]
        return outer.then(paths_in(self.resolver, path)[0], layers)

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, (*_ATTRIBUTES, "to", "path")):
            given, router, name = positional(call), receiver_of(call), call.callee.text
            if name == "path":
                yield from self._documented(call)
            elif handler := decorated_by(call):
                verbs = verb_named(name) or verbs_in(option(call, "method"))
                for mount in self.mounts_given(handler.node) or [UNKNOWN_MOUNT]:
                    path = paths_in(self.resolver, argument(call, 0, "uri", "path"))[0]
                    yield Route(verbs, mount.then(path), call, Target.of(handler))
            elif router and given and name == "route":
                path = paths_in(self.resolver, given[0])[0] if len(given) > 1 else ""
                for verbs, function in _method_routers(given[-1]):
                    target = target_of(self.resolver, function)
                    yield from (Route(verbs, mount.then(path), call, target) for mount in self.mounts_of(router))
            elif router and given and name == "to" and any(it.callee.text == "resource" for it in chain_before(call)):
                yield from (Route((), it, call, target_of(self.resolver, given[0])) for it in self.mounts_of(router))

    def _documented(self, mark: Node) -> Iterator[Route]:
        """`#[utoipa::path(get, path = "/crates")]` is the route itself where `routes!` mounts its handler."""
        handler, path = decorated_by(mark), option(mark, "path")
        holders = (use.parent for use in uses_of(self.resolver, handler)) if handler and path else ()
        if handler and any(holder and head_of(holder) == "routes" for holder in holders):
            verbs = tuple(verb for given in positional(mark) for verb in verb_named(given.text))
            yield Route(verbs, UNKNOWN_MOUNT.then(paths_in(self.resolver, path)[0]), mark, Target.of(handler))


def _method_routers(node: Node) -> Iterator[tuple[tuple[str, ...], Node]]:
    """The handlers of `get(show).post(create)` and of `web::get().to(show)`."""
    calls = [node, *chain_before(node)] if node.kind == "call" else []
    for call in (call for call in calls if call.arguments):
        name = call.callee.text
        if verb_named(name) or name in ("any", "to"):
            before = (verb for it in calls if not it.arguments for verb in verb_named(it.callee.text))
            yield verb_named(name) or tuple(before), call.arguments[0]
