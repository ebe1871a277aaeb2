"""Django's `path` and `include`, its class-based views, and the routers and viewsets of Django REST framework."""

from collections.abc import Iterator
from functools import cached_property, partial

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.hierarchy import methods
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    calls_named,
    decorators_named,
    listed,
    name_of,
    option,
    paths_in,
    positional,
    string,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import frames_of, methods_named, spellings_in, types_of
from rlm_lsp.wiring.conventions.routes.model import Handler, Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.mounts import RouterFramework
from rlm_lsp.wiring.conventions.routes.patterns import VERBS, path_of_regex
from rlm_lsp.wiring.frames import Frame
from rlm_lsp.wiring.reading import elements, field_value, lineage_of, receiver_of

_PATHS = ("path", "re_path", "url")
_ACTIONS = (
    ("GET", "list", False),
    ("POST", "create", False),
    ("GET", "retrieve", True),
    ("PUT", "update", True),
    ("PATCH", "partial_update", True),
    ("DELETE", "destroy", True),
)
_HOOKS = {
    "list": ("get_queryset", "filter_queryset"),
    "retrieve": ("get_object", "get_queryset"),
    "create": ("perform_create",),
    "update": ("perform_update",),
    "partial_update": ("update", "perform_update"),
    "destroy": ("perform_destroy",),
    "get": ("list", "retrieve", "get_context_data", "get_queryset", "get_object", "get_redirect_url"),
    "post": ("create", "perform_create", "form_valid"),
    "put": ("update", "perform_update"),
    "patch": ("partial_update", "update", "perform_update"),
    "delete": ("destroy", "perform_destroy"),
}
"""What the library's own method calls, where a view does not override it."""
_SAVES = {"create": "create", "post": "create", "update": "update", "partial_update": "update", "put": "update"}
_POLICIES = ("permission_classes", "authentication_classes", "throttle_classes")


class Django(RouterFramework):
    family = "python"
    words = ("urlpatterns", "websocket_urlpatterns", "DefaultRouter", "SimpleRouter", "routers", "re_path")
    marker = r"\b(?:path|re_path|url|register)\("
    mounting = _PATHS
    origins = r"\w*Router|path|re_path|url"

    def mounting_paths(self) -> list[str]:
        return [
            path for path in self.resolver.paths_holding("urlpatterns") if self.resolver.family_at(path) == "python"
        ]

    def mounted_by(self, call: Node) -> list[Node]:
        return [given for given in positional(call)[1:2] if _is_inclusion(given)]

    def mounts_by(self, call: Node, mounted: Node) -> list[Mount]:
        included = elements(argument(mounted, 0))
        apps = (
            name.value
            for node in self.sources_of(mounted)
            for name in node.file.top.named("app_name")
            if node.file is not call.file
        )
        namespace = string(option(mounted, "namespace")) or string(next(apps, None))
        if not namespace and len(included) > 1 and included[-1].kind == "string":
            namespace = included[-1].text
        return [mount.then(name_prefix=f"{namespace}:" if namespace else "") for mount in self._mounts_of_path(call)]

    def sources_of(self, node: Node) -> list[Node]:
        if node.kind != "call" or node.callee.text != "include" or not (given := argument(node, 0)):
            return super().sources_of(node)
        module = given.children[0] if given.kind == "tuple" and given.children else given
        if module.kind != "string":
            return [
                module,
                *(it for source in super().sources_of(module) for it in [source] if source.file is not node.file),
            ]
        folders = module.text.replace(".", "/")
        suffixes = (f"/{folders}.py", f"/{folders}/__init__.py")
        paths = [path for path in self.mounting_paths() if f"/{path}".endswith(suffixes)]
        return [
            found.node
            for file in self.resolver.files(sorted(paths, key=len)[:1])
            for found in file.top.named("urlpatterns")
        ]

    def _mounts_of_path(self, call: Node) -> list[Mount]:
        written = paths_in(self.resolver, argument(call, 0, "route"))[0]
        path = written if call.callee.text == "path" else path_of_regex(written)
        if call in self._open:
            return []
        self._open.add(call)
        outers = self.mounts_given(call) or [Mount()]
        self._open.discard(call)
        return [outer.then(path) for outer in outers]

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, _PATHS):
            view = argument(call, 1, "view")
            if view and call.callee.kind == "name" and not _is_inclusion(view):
                name, target = string(option(call, "name")), Target(spellings_in(view), partial(self._handlers, view))
                for mount in self._mounts_of_path(call):
                    yield Route((), mount, call, target, name and mount.name_prefix + name)
        for call in calls_named(file, ["register"]):
            router, prefix, view = receiver_of(call), argument(call, 0, "prefix"), argument(call, 1, "viewset")
            if router and prefix and view and prefix.kind == "string":
                for mount in self.mounts_of(router):
                    for viewset in types_of(self.resolver, view):
                        yield from self._viewset_routes(call, mount.then(path_of_regex(prefix.text)), viewset)

    def _viewset_routes(self, call: Node, mount: Mount, viewset: Declaration) -> Iterator[Route]:
        resolver = self.resolver
        queryset = field_value(resolver, viewset, "queryset")
        model = next((node.text.lower() for node in queryset.walk() if node.kind == "name"), "") if queryset else ""
        base = mount.name_prefix + string(argument(call, 2, "basename", "base_name"), model)
        detail = mount.then(f"<{string(field_value(resolver, viewset, 'lookup_field'), 'pk')}>")
        for verb, action, is_detail in _ACTIONS:
            target = Target((viewset.name,), partial(self._action_handlers, viewset, action))
            yield Route(
                (verb,), detail if is_detail else mount, call, target, f"{base}-{'detail' if is_detail else 'list'}"
            )
        classes = lineage_of(resolver, viewset)
        for function in (function for type_ in classes for function in methods(resolver, type_)):
            for mark in decorators_named(function, "action"):
                flag, name = option(mark, "detail"), function.name
                outer = detail if flag and flag.source == "True" else mount
                path = path_of_regex(string(option(mark, "url_path"), name))
                guards = [guard for policy in _POLICIES for guard in elements(option(mark, policy))]
                target = Target((name, viewset.name), partial(self._action_handlers, viewset, name))
                route_name = f"{base}-{string(option(mark, 'url_name'), name.replace('_', '-'))}"
                verbs = verbs_in(option(mark, "methods")) or ("GET",)
                yield Route(verbs, outer.then(path, guards), call, target, route_name)

    def _action_handlers(self, view: Declaration, action: str, verb: str = "") -> list[Handler]:
        resolver = self.resolver
        frames = methods_named(resolver, view, [action])
        if not frames:
            serializer = field_value(resolver, view, "serializer_class") if action in _SAVES else None
            frames = methods_named(resolver, view, _HOOKS.get(action, ()))
            for type_ in types_of(resolver, serializer) if serializer else ():
                frames += methods_named(resolver, type_, [_SAVES[action]])
        return [Handler(frame, verb) for frame in frames or ([] if verb else [Frame(view.node, (), view)])]

    def _handlers(self, view: Node) -> list[Handler]:
        made = next(
            (node for node in view.walk() if node.kind == "call" and node.callee.text in ("as_view", "as_asgi")), None
        )
        if not made or not (named := receiver_of(made)):
            return list(map(Handler, frames_of(self.resolver, view)))
        found = []
        for type_ in types_of(self.resolver, named):
            for verb in VERBS:
                action = string(option(made, verb.lower())) if positional(made) else verb.lower()
                found += self._action_handlers(type_, action, verb) if action else []
            others = methods_named(self.resolver, type_, ("dispatch", "connect", "receive", "receive_json"))
            found = found or list(map(Handler, others or [Frame(type_.node, (), type_)]))
        return found

    def middleware_of(self, route: Route) -> Iterator[tuple[Node, Node]]:
        yield from super().middleware_of(route)
        for view in {handler.frame.receiver for handler in route.handlers}:
            for policy in _POLICIES if view and not route.mount.middleware else ():
                named = listed(self.resolver, field_value(self.resolver, view, policy)) if view else []
                yield from ((node, node) for node in named)

    @cached_property
    def _open(self) -> set[Node]:
        """The inclusions that are being followed, since a module may include itself."""
        return set()


def _is_inclusion(view: Node) -> bool:
    return name_of(view) in ("include", "urls") or view.kind in ("tuple", "list")
