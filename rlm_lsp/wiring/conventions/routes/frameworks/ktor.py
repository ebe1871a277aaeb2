"""Ktor's nested `route` blocks, also where they go on in extension functions."""

from collections.abc import Iterator

from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.wiring.conventions.routes.arguments import calls_named, is_lambda, paths_in, verb_named, verbs_in
from rlm_lsp.wiring.conventions.routes.handlers import target_of
from rlm_lsp.wiring.conventions.routes.model import Framework, Mount, Route
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.frames import HOLE
from rlm_lsp.wiring.stores import calls_to


class Ktor(Framework):
    family = "jvm"
    words = ("ktor",)
    marker = r"import io\.ktor\.(?:server\.)?(?:routing|websocket)"
    is_beside_handlers = True

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, (*map(str.lower, VERBS), "webSocket", "sse", "handle")):
            if call.children[0].kind == "name" and call.arguments and is_lambda(handler := call.arguments[-1]):
                for mount in self._mounts_around(call):
                    target = target_of(self.resolver, handler)
                    yield Route(verb_named(call.callee.text), mount.then(self._path(call)), call, target)

    def _path(self, call: Node) -> str:
        given = call.arguments[0]
        return "" if is_lambda(given) or verbs_in(given) else paths_in(self.resolver, given)[0]

    @recursive(in_doubt=())
    def _mounts_around(self, node: Node) -> tuple[Mount, ...]:
        for holder in node.ancestors():
            if holder.kind == "call" and holder.callee.text == "routing":
                return (Mount(),)
            if holder.kind == "call" and holder.callee.text == "route":
                return tuple(mount.then(self._path(holder)) for mount in self._mounts_around(holder))
            if (function := holder.declaration) and function.kind == "function" and function.name:
                found = (mount for call in calls_to(self.resolver, function) for mount in self._mounts_around(call))
                return tuple(dict.fromkeys(found)) or (Mount(HOLE),)
        return (Mount(HOLE),)
