"""Flask with its blueprints, class views, RESTX and RESTful; FastAPI; and others that register routes as they do."""

from collections.abc import Iterator
from functools import partial

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    calls_named,
    decorated_by,
    name_of,
    option,
    paths_in,
    positional,
    string,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import frames_of, methods_named, spellings_in, types_of
from rlm_lsp.wiring.conventions.routes.model import Handler, Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.mounts import UNKNOWN_MOUNT, RouterFramework
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.reading import elements, receiver_of

_DECORATORS = (*(verb.lower() for verb in VERBS), "route", "api_route", "websocket", "websocket_route")
_ADDERS = ("add_url_rule", "add_api_route", "add_route", "add_api_websocket_route", "add_websocket_route")
_OWN_PREFIX_IS_REPLACED = ("register_blueprint", "add_namespace")


class FlaskAndFastApi(RouterFramework):
    family = "python"
    words = (
        "route",
        "router",
        "app",
        "bp",
        "blueprint",
        "APIRouter",
        "Blueprint",
        "add_url_rule",
        "add_resource",
        "api",
    )
    marker = rf"(?m)^\s*@[\w.]+\.(?:{'|'.join(_DECORATORS)})\(|\.(?:{'|'.join(_ADDERS)}|add_resource)\("
    mounting = ("include_router", "register_blueprint", "add_namespace", "add_router", "mount")
    origins = r"\w*(?:Router|Blueprint|Namespace|Api|API|Flask)"
    nested_origins = ("APIRouter", "Blueprint", "Namespace", "Router")
    prefix_options = ("prefix", "url_prefix", "path")

    def mounts_by(self, call: Node, mounted: Node) -> list[Mount]:
        found = super().mounts_by(call, mounted)
        if call.callee.text == "add_namespace" and len(given := positional(call)) > 1:
            found = [mount.then(paths_in(self.resolver, given[1])[0]) for mount in found]
        return [mount.then(middleware=_dependencies(call)) for mount in found]

    def own_mount(self, origin: Node, outer: Mount) -> Mount:
        name, first = origin.callee.text, argument(origin, 0, "name")
        if name.endswith("Api") and first and first.kind in ("name", "member"):
            outer = next((mount for mount in self.mounts_of(first) if mount != UNKNOWN_MOUNT), outer)
        calls = [call for call, _ in self._mountings().get(origin, ()) if call.callee.text in _OWN_PREFIX_IS_REPLACED]
        if not any(argument(call, 1, *self.prefix_options) for call in calls):
            default = string(first) if name == "Namespace" else ""
            outer = outer.then(paths_in(self.resolver, option(origin, *self.prefix_options))[0] or default)
        name_prefix = f"{string(first)}." if name.endswith("Blueprint") else ""
        return outer.then(middleware=_dependencies(origin), name_prefix=name_prefix)

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, _DECORATORS):
            view, path = decorated_by(call), argument(call, 0, "path", "rule")
            if not view or not path or not (router := receiver_of(call)) or name_of(router) in ("mock", "responses"):
                continue
            verbs = verb_named(call.callee.text) or verbs_in(option(call, "methods"))
            if view.kind == "class":
                target = Target((view.name,), partial(self._class_handlers, view))
            else:
                target, verbs = Target.of(view), verbs or ("GET",)
            yield from self._routes(call, router, [path], verbs, target, view.name)
        for call in calls_named(file, (*_ADDERS, "add_resource")):
            given, router = positional(call), receiver_of(call)
            is_resource = call.callee.text == "add_resource"
            named = given[:1] if is_resource else [node for node in given[1:] if node.kind != "string"]
            handler = option(call, "view_func") or next(iter(named), option(call, "endpoint"))
            if router and handler and given:
                target = Target(self._spellings(handler), partial(self._handlers, handler))
                name = string(argument(handler, 0)) or string(argument(call, 1)) or handler.text
                paths = given[1:] if is_resource else given[:1]
                yield from self._routes(call, router, paths, verbs_in(option(call, "methods")), target, name)

    def _routes(
        self, call: Node, router: Node, paths: list[Node], verbs: tuple[str, ...], target: Target, name: str
    ) -> Iterator[Route]:
        name = string(option(call, "endpoint", "name"), name)
        for mount in self.mounts_of(router):
            for path in (text for node in paths for text in paths_in(self.resolver, node)):
                yield Route(verbs, mount.then(path, _dependencies(call)), call, target, mount.name_prefix + name)

    def _made_by(self, view: Node) -> Node:
        """The `View.as_view(…)` that a variable holds."""
        values = (it.declaration.value for it in ours_in(self.resolver, view) if it.declaration.kind == "variable")
        return next(filter(None, values), view)

    def _spellings(self, view: Node) -> tuple[str, ...]:
        return (*spellings_in(view), *spellings_in(self._made_by(view)))

    def _handlers(self, view: Node) -> list[Handler]:
        made = self._made_by(view)
        named = (receiver_of(made) if name_of(made) == "as_view" else None) or made
        by_class = [handler for type_ in types_of(self.resolver, named) for handler in self._class_handlers(type_)]
        return by_class or list(map(Handler, frames_of(self.resolver, view)))

    def _class_handlers(self, view: Declaration) -> list[Handler]:
        found = [Handler(frame, verb) for verb in VERBS for frame in methods_named(self.resolver, view, [verb.lower()])]
        return found or list(map(Handler, methods_named(self.resolver, view, ["dispatch_request"])))


def _dependencies(call: Node) -> list[Node]:
    """Those of `dependencies=[Depends(check)]`."""
    return [given for depends in elements(option(call, "dependencies")) for given in positional(depends)[:1]]
