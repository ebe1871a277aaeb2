"""Express, and the routers that are written like it: Koa's, Fastify, Hono, Elysia, restify and hapi."""

import re
from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.conventions.routes.arguments import (
    calls_named,
    chain_before,
    is_lambda,
    name_of,
    option,
    paths_in,
    positional,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import target_of
from rlm_lsp.wiring.conventions.routes.model import Mount, Route
from rlm_lsp.wiring.conventions.routes.mounts import RouterFramework
from rlm_lsp.wiring.reading import elements, receiver_of

_METHODS = ("get", "post", "put", "patch", "delete", "del", "head", "options", "all", "ws")
_LIBRARIES = ("express", "koa", "fastify", "hono", "elysia", "restify", "hapi", "polka")
_ROUTER = r"(?i:\w*(?:router|routes?)|app|server|fastify|express|hono|\w*application|fastifyinstance)"
_REQUEST_PARAMETER = re.compile(r"_?(?:req|request|ctx|c|context)")


class Express(RouterFramework):
    family = "ecmascript"
    words = ("app", "router", "Router", "server", *_LIBRARIES)
    marker = (
        rf"\b{_ROUTER}\s*\.(?:{'|'.join(_METHODS)}|route)\s*[(<]"
        rf"|(?:from |require\()['\"]@?(?:{'|'.join(_LIBRARIES)})[\s\S]*\.(?:{'|'.join(_METHODS)})\(\s*['\"`]/"
    )
    mounting = ("use", "route", "register", "mount", "group")
    grouping = ("route", "basePath", "prefix")
    using = ("use",)
    origins = r"\w*Router|express|[fF]astify|\w*Hono|Koa|Elysia|createServer|polka"
    nested_origins = ("Router",)

    def candidate_paths(self) -> Iterable[str]:
        return super().candidate_paths() if any(map(self.resolver.paths_holding, _LIBRARIES)) else ()

    def may_mount(self, text: str) -> bool:
        return re.search(rf"(?i)\b(?:{'|'.join(_LIBRARIES)}|routes?|router\.use|app\.use\(\s*['\"`])", text) is not None

    def is_group(self, call: Node) -> bool:
        return super().is_group(call) and len(call.arguments) == 1

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, _METHODS):
            router, given = receiver_of(call), positional(call)
            if not router or not given:
                continue
            is_of_route = any(it.callee.text == "route" and len(it.arguments) == 1 for it in chain_before(call))
            path = None if is_of_route else given[0]
            steps = [step for node in given[0 if is_of_route else 1 :] for step in elements(node)]
            handler = option(call, "handler") or next((step for step in reversed(steps) if step.kind != "map"), None)
            if handler and handler.kind not in ("string", "literal") and self._is_router(router, handler):
                middleware = [*(step for step in steps if step is not handler and step.kind != "map"), *_hooks(call)]
                yield from self._routes(call, verb_named(call.callee.text), path, handler, middleware)
        for call in calls_named(file, ["route"]):
            for options in (node for given in call.arguments[:1] for node in elements(given) if node.kind == "map"):
                if (handler := option(options, "handler")) and (path := option(options, "url", "path")):
                    yield from self._routes(call, verbs_in(option(options, "method")), path, handler, _hooks(options))

    def _routes(
        self, call: Node, verbs: tuple[str, ...], path: Node | None, handler: Node, middleware: list[Node]
    ) -> Iterator[Route]:
        router, target = receiver_of(call), target_of(self.resolver, handler)
        for mount in self.mounts_of(router) if router else [Mount()]:
            for text in paths_in(self.resolver, path):
                yield Route(verbs, mount.then(text, middleware), call, target)

    def _is_router(self, router: Node, handler: Node) -> bool:
        """A client's `get` can be given a path and a function too."""
        while (inner := receiver_of(router)) and not re.fullmatch(self.origins, name_of(router)):
            router = inner
        holders = [found.declaration for found in ours_in(self.resolver, router)]
        names = [name_of(node) for node in (router, *(it.type or it.value for it in holders)) if node]
        parameters = handler.declaration.parameters if is_lambda(handler) and handler.declaration else []
        return any(re.fullmatch(f"{_ROUTER}|{self.origins}", name) for name in names) or any(
            _REQUEST_PARAMETER.fullmatch(parameter.name) for parameter in parameters[:1]
        )


def _hooks(holder: Node) -> list[Node]:
    return [hook for name in ("onRequest", "preValidation", "preHandler") for hook in elements(option(holder, name))]
