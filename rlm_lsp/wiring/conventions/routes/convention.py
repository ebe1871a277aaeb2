"""Joins requests to handlers, and handlers to their middleware."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.interface import Definition
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.convention import Convention, Named
from rlm_lsp.wiring.conventions.routes import table
from rlm_lsp.wiring.conventions.routes.clients import routes_requested
from rlm_lsp.wiring.conventions.routes.handlers import GUARDING_METHODS, frames_of
from rlm_lsp.wiring.conventions.routes.model import Route
from rlm_lsp.wiring.conventions.routes.patterns import VERBS, url_of
from rlm_lsp.wiring.conventions.routes.users import NAMED_USE, browser_requests_for, users_of
from rlm_lsp.wiring.frames import Frame, Link, Mention, Text
from rlm_lsp.wiring.stores import is_invoked

MIDDLEWARE_DETOUR = 1.0
WRAPPER_DETOUR = 1.0
"""The caller that gave a wrapper its path has a link of its own, which is the one to show."""

PAGE_DOUBT = 4.0
"""A script asks for data, and seldom for a page."""

_PAGE = re.compile(r"(?:\bpages/(?!api/).*|\bpage)\.[jt]sx$")
_REQUEST_LINE = re.compile(rf"(?:(?i:({'|'.join(VERBS)}))\s+)?((?:\w+://|/|[\w-]+/)\S*)(?:\s+HTTP/[\d.]+)?")


class Routes(Convention):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        for route, method, doubt in routes_requested(self.resolver, call, frame):
            given = (token for _, tokens in frame.bindings for token in tokens if isinstance(token, Text))
            detour = WRAPPER_DETOUR * any("/" in text.value for text in given)
            handlers = route.handlers_for(method)
            doubt += among(len({handler.method for handler in handlers}))
            for handler in handlers:
                label = route.label(handler.method or method)
                is_page = _PAGE.search(handler.frame.region.file.path) is not None
                yield Link("route", call, handler.frame, label=label, doubt=doubt + PAGE_DOUBT * is_page, detour=detour)

    def links_around(self, function: Declaration, frame: Frame) -> Iterator[Link]:
        served = table.routes_served_by(self.resolver, function) if function.kind != "class" else []
        for place, named in dict.fromkeys(pair for it in served for pair in it.framework.middleware_of(it.route)):
            for guard in frames_of(self.resolver, named, GUARDING_METHODS):
                # The function that it was given is this handler, and not another route's.
                given = guard.region.declaration.parameters if guard.region.declaration else []
                target = Frame(
                    guard.region, tuple((it, ()) for it in given if is_invoked(self.resolver, it)), guard.receiver
                )
                yield Link("middleware", function.node, target, wire=place, doubt=0.1, detour=MIDDLEWARE_DETOUR)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        for _, route, handler in table.routes_served_by(self.resolver, declaration):
            # With no node, since a registration does not run its handler.
            yield Mention.at("route", route.place, label=route.label(handler.method))._replace(node=None)
        yield from self._browser_requests(declaration)

    def mentions_outside_source(self, declaration: Declaration) -> Iterator[Mention]:
        for route, method in self._routes_of(declaration):
            yield from users_of(self.resolver, route, method)

    def mentions_around(self, node: Node) -> Iterator[Mention]:
        if node.kind == "define" and node.declaration:
            yield from self._browser_requests(node.declaration)

    def _browser_requests(self, declaration: Declaration) -> Iterator[Mention]:
        for route, method in self._routes_of(declaration):
            yield from browser_requests_for(self.resolver, route, method)

    def _routes_of(self, declaration: Declaration) -> list[tuple[Route, str]]:
        served = table.routes_served_by(self.resolver, declaration)
        return list(dict.fromkeys((it.route, it.handler.method) for it in served))

    def named(self, text: str) -> Iterator[Named]:
        request = _REQUEST_LINE.fullmatch(text.strip())
        method = (request[1] or "").upper() if request else ""
        routes: list[Route] = []
        if request and text not in self.resolver.paths and (url := url_of(request[2], is_any_host=True)):
            matches = table.matches_of(self.resolver, url, method, True)
            routes = [it.route for it in matches if it.fit.literals or method or "*>" not in it.route.pattern]
        elif re.fullmatch(r"[\w.:-]+", text) and re.search(r"[_.:-]", text):
            routes = table.routes_named(self.resolver, text) or table.routes_named(
                self.resolver, re.sub(r"_(?:path|url)$", "", text)
            )
        for route in routes:
            label, frames = route.label(method), [handler.frame for handler in route.handlers_for(method)]
            users = list(users_of(self.resolver, route, method))
            yield Named(f"route {label}", [Mention.at("route", route.place, label=label)], frames, users)

    def explains_text(self, definition: Definition, path: str, line: str) -> bool:
        """It does if the name is spelt only within the names of routes that lead elsewhere."""
        word = re.compile(rf"\b{re.escape(definition.symbol.name)}\b")
        names = [found[1] for found in NAMED_USE.finditer(line) if word.search(found[1])]
        if not names or word.search(NAMED_USE.sub("", line)):
            return False
        declarations = declarations_of(self.resolver, definition)
        own = {it.route.name for declared in declarations for it in table.routes_served_by(self.resolver, declared)}
        return all(name not in own and table.routes_named(self.resolver, name) for name in names)
