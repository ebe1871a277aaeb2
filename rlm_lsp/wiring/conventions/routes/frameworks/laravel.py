"""Laravel's `Route` facade, with its groups, resources, names and middleware."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from rlm_lsp.base.inflection import singular
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.conventions.routes.arguments import (
    calls_named,
    chain_before,
    chained,
    name_of,
    option,
    paths_in,
    positional,
    string,
    strings,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import methods_named, target_of, types_of
from rlm_lsp.wiring.conventions.routes.model import Framework, Handler, Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.frames import HOLE
from rlm_lsp.wiring.reading import elements, receiver_of

_RESOURCES = ("resource", "apiResource", "singleton", "apiSingleton")
_REGISTERS = (*map(str.lower, VERBS), "any", "match", *_RESOURCES)
_ACTIONS = (
    ("index", ("GET",), ""),
    ("create", ("GET",), "create"),
    ("store", ("POST",), ""),
    ("show", ("GET",), "{key}"),
    ("edit", ("GET",), "{key}/edit"),
    ("update", ("PUT", "PATCH"), "{key}"),
    ("destroy", ("DELETE",), "{key}"),
)


class _Group(NamedTuple):
    mount: Mount
    controller: Node | None = None
    namespace: str = ""


class Laravel(Framework):
    family = "php"
    words = ("Route", "router")
    marker = rf"(?:\bRoute::|\$router->)(?:{'|'.join(_REGISTERS)}|group|middleware|prefix|controller)\("

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, _REGISTERS):
            given, name = positional(call), call.callee.text
            root = receiver_of([call, *chain_before(call)][-1])
            if not root or root.text.lstrip("$") not in ("Route", "router") or len(given) < 2 + (name == "match"):
                continue
            group = self._group_of(call)
            if name in _RESOURCES:
                yield from self._resource(call, group)
                continue
            verbs = verbs_in(given.pop(0)) if name == "match" else verb_named(name)
            own = self._with_options(group, call)
            action = (option(given[1], "uses") if given[1].kind == "map" else None) or given[1]
            mount = own.mount.then(paths_in(self.resolver, given[0])[0])
            is_named = own.mount.name_prefix != group.mount.name_prefix
            yield Route(verbs, mount, call, self._target(action, own), mount.name_prefix * is_named)

    def _group_of(self, call: Node) -> _Group:
        """What the groups around a statement give it."""
        outer = (it for it in call.ancestors() if it.kind == "call" and it.callee.text == "group")
        if around := next((it for it in outer if it.children[0].end <= call.start), None):
            return self._with_options(self._group_of(around), around)
        # A service provider loads the file, and may give it a prefix.
        name = call.file.path.rpartition("/")[2]
        return _Group(
            Mount("" if name == "web.php" else f"{HOLE}/api" if name == "api.php" and self._has_api_prefix else HOLE)
        )

    @cached_property
    def _has_api_prefix(self) -> bool:
        texts = map(self.resolver.text, ("bootstrap/app.php", "app/Providers/RouteServiceProvider.php"))
        return re.search(r"prefix\(['\"]/?api['\"]\)|\bapi:(?![\s\S]*apiPrefix)", "".join(texts)) is not None

    def _with_options(self, group: _Group, call: Node) -> _Group:
        """Those of an array among a call's arguments, and those that are chained before and after it."""
        calls = (*reversed(list(chain_before(call))), *chained(call))
        options = [(it.callee.text, given) for it in calls for given in it.arguments]
        options += (
            (key, value)
            for key in ("prefix", "as", "middleware", "namespace", "controller")
            if (value := option(call, key))
        )
        mount, controller, namespace = group
        for key, value in options:
            mount = mount.then(
                paths_in(self.resolver, value)[0] if key == "prefix" else "",
                elements(value) if key == "middleware" else (),
                string(value) if key in ("name", "as") else "",
            )
            controller = value if key == "controller" else controller
            namespace += f"\\{string(value)}" if key == "namespace" else ""
        return _Group(mount, controller, namespace)

    def _resource(self, call: Node, group: _Group) -> Iterator[Route]:
        written, controller = positional(call)[:2]
        mount, kind = self._with_options(group, call).mount, call.callee.text
        lists = {it.callee.text: [text for node in it.arguments for text in strings(node)] for it in chained(call)}
        only, excepted = (lists.get(key) or strings(option(call, key)) for key in ("only", "except"))
        folder, _, name = string(written).rpartition("/")
        *parents, last = name.split(".")
        path = "/".join([folder, *(f"{parent}/{{{singular(parent)}}}" for parent in parents), last])
        is_single = kind.lower().endswith("singleton")
        excepted += ["create", "edit"] * kind.startswith("api") + ["index", "create", "store", "destroy"] * is_single
        for action, verbs, piece in _ACTIONS:
            if action not in excepted and (not only or action in only):
                base = last if "shallow" in lists and "{" in piece else path
                own = mount.then(base).then(piece.format(key="" if is_single else f"{{{singular(last)}}}"))
                target = self._action(controller, action, group)
                yield Route(verbs, own, call, target, f"{mount.name_prefix}{name}.{action}")

    def _target(self, action: Node, group: _Group) -> Target:
        if action.kind == "string" and "@" not in action.text and group.controller:
            return self._action(group.controller, action.text, group)
        if action.kind == "string":
            return self._action(action, action.text.partition("@")[2] or "__invoke", group)
        if action.kind == "member":
            return self._action(action.children[0], action.text, group)
        return target_of(self.resolver, action) if action.kind == "define" else self._action(action, "__invoke", group)

    def _action(self, controller: Node, method: str, group: _Group) -> Target:
        name = (
            name_of(elements(controller)[0] if elements(controller) else controller)
            .partition("@")[0]
            .rpartition("\\")[2]
        )
        return Target((f"{name}.{method}",), partial(self._handlers, controller, name, method, group.namespace))

    def _handlers(self, controller: Node, name: str, method: str, namespace: str) -> list[Handler]:
        if controller.kind == "string":
            types = self._classes_named(name, f"{namespace}\\{controller.text.partition('@')[0]}")
        else:
            types = [type_ for node in elements(controller)[:1] for type_ in types_of(self.resolver, node)]
        return [Handler(frame) for type_ in types for frame in methods_named(self.resolver, type_, [method])]

    def _classes_named(self, name: str, qualified: str) -> list[Declaration]:
        found = [
            it
            for it in declarations_named(self.resolver, name, self.resolver.paths_defining(name))
            if it.kind == "class"
        ]
        suffix = re.sub(r"\\+", "/", qualified).removeprefix("/App") + ".php"
        return [type_ for type_ in found if type_.file.path.endswith(suffix)] or found

    def middleware_of(self, route: Route) -> Iterator[tuple[Node, Node]]:
        for node in route.mount.middleware:
            aliased = self._aliases.get(node.text.partition(":")[0], []) if node.kind == "string" else [node]
            yield from ((node, named) for named in aliased)

    @cached_property
    def _aliases(self) -> dict[str, list[Node]]:
        """The middleware and the groups of it that the kernel or the application's builder gives names."""
        paths = [*self.resolver.paths_named("Kernel.php"), *self.resolver.paths_named("app.php")]
        files = self.resolver.files(path for path in paths if is_source(path) and not path.startswith("config/"))
        pairs = (pair.children for file in files for pair in file.nodes_of_kind("pair"))
        return {key.text: [it for it in elements(value) if it.kind == "other"] for key, value in pairs}
