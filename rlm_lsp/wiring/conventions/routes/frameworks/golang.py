"""Go's net/http, and gin, echo, chi, gorilla/mux, fiber and httprouter."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.conventions.routes.arguments import (
    calls_named,
    chain_before,
    chained,
    is_lambda,
    name_of,
    paths_in,
    positional,
    string,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import target_of
from rlm_lsp.wiring.conventions.routes.model import Mount, Route
from rlm_lsp.wiring.conventions.routes.mounts import UNKNOWN_MOUNT, RouterFramework
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.reading import receiver_of

_HANDLES = ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Any", "All", "Add", "Match")
_REGISTERS = (*VERBS, *map(str.title, VERBS), *_HANDLES)
_OWN_REGISTER = re.compile(r"[rR](?:egister|oute)")


class GoRouters(RouterFramework):
    family = "go"
    words = ("http", "gin", "echo", "chi", "mux", "fiber", "httprouter")
    marker = (
        rf"\.(?:{'|'.join(_REGISTERS)})\(\s*(?:[\w.]+\s*[,+]\s*|\"\w+\",\s*)?[\"`](?:[A-Z]+ +)?(?:/|\",)"
        r"|\.(?:Handler?Func|GET|POST)\(|[rR](?:egister|oute)\w*\(\s*(?:http\.Method\w+|\"[A-Z]+\"),\s*\"/"
    )
    mounting = ("Mount", "Route", "Group", "Handle", "Handler")
    grouping = ("Group", "PathPrefix", "Path", "Route")
    using = ("Use", "With")
    origins = r"New\w*|Default"

    def may_mount(self, text: str) -> bool:
        return re.search(r"\b(?:http|gin|echo|chi|mux|fiber)\b", text) is not None

    def mounted_by(self, call: Node) -> list[Node]:
        given = positional(call)[-1:]
        if call.callee.text in ("Handle", "Handler"):
            return [node for node in given if name_of(node) == "StripPrefix"]
        return [node for node in given if call.callee.text != "Group" or is_lambda(node) or len(call.arguments) == 1]

    def mounts_by(self, call: Node, mounted: Node) -> list[Mount]:
        if name_of(mounted) == "StripPrefix":
            return [Mount(path) for path in paths_in(self.resolver, next(iter(mounted.arguments), None))]
        return super().mounts_by(call, mounted)

    def routes_in(self, file: File) -> Iterator[Route]:
        is_echo = b"labstack/echo" in file.code or any(
            "labstack/echo" in node.text for node in file.nodes_of_kind("import")
        )
        yield from self._registered_by_own_function(file)
        for call in calls_named(file, _REGISTERS):
            router, given, name = receiver_of(call), positional(call), call.callee.text
            verbs = verb_named(name)
            if not verbs and len(given) > 2 and (verbs := verbs_in(given[0])):
                del given[0]
            is_of_path = len(given) == 1 and any(it.callee.text in ("Path", "PathPrefix") for it in chain_before(call))
            if not router or not (is_of_path or (len(given) > 1 and self.is_path(given[0]))):
                continue
            steps = given if is_of_path else given[1:]
            handler = steps[0] if is_echo else steps[-1]
            if self._is_value(handler) or name_of(handler) == "StripPrefix":
                continue
            neighbours = [*chained(call), *chain_before(call)]
            verbs += tuple(
                verb
                for it in neighbours
                if it.callee.text == "Methods"
                for node in it.arguments
                for verb in verbs_in(node)
            )
            route_name = next(
                (string(it.arguments[0]) for it in neighbours if it.callee.text == "Name" and it.arguments), ""
            )
            middleware = [*(step for step in steps if step is not handler), *_wrappers(handler)]
            for text in paths_in(self.resolver, None if is_of_path else given[0]):
                verb, _, path = text.rpartition(" ")
                if "/" not in path and path and name not in VERBS:
                    continue
                is_subtree = name in ("Handle", "HandleFunc") and len(path) > 1 and path.endswith("/")
                is_subtree |= is_of_path and name_of(router) == "PathPrefix"
                for mount in [Mount()] if router.text == "http" else self.mounts_of(router):
                    own = mount.then(path + "{rest...}" * is_subtree, middleware)
                    yield Route(
                        verb_named(verb.strip()) or verbs, own, call, target_of(self.resolver, handler), route_name
                    )

    def _registered_by_own_function(self, file: File) -> Iterator[Route]:
        """As in `register(http.MethodPost, "/crates", create)`."""
        for call in (call for call in file.nodes_of_kind("call") if _OWN_REGISTER.search(call.callee.text)):
            given = positional(call)
            if len(given) == 3 and string(given[1]).startswith("/") and (verbs := verbs_in(given[0])):
                yield Route(verbs, UNKNOWN_MOUNT.then(string(given[1])), call, target_of(self.resolver, given[2]))

    def _is_value(self, node: Node) -> bool:
        """As a client's `Post` is given, where a router's has a handler."""
        is_local = node.kind == "name" and any(
            it.declaration.kind == "parameter" and not re.search(r"(?i)handler|func", it.declaration.node.source)
            for it in ours_in(self.resolver, node)
        )
        return is_local or node.kind in ("string", "literal", "map", "list")


def _wrappers(handler: Node) -> Iterator[Node]:
    """`authorized` and `logged` in `authorized(logged(show))`."""
    if handler.kind == "call" and (
        inner := [node for node in positional(handler) if node.kind in ("call", "name", "member", "define")]
    ):
        yield handler.callee
        yield from _wrappers(inner[0])
