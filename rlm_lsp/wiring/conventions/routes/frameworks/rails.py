"""Rails's `config/routes.rb`: resources, namespaces, scopes, concerns, and the names that path helpers use."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rlm_lsp.base.inflection import camelized, singular
from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    calls_named,
    is_lambda,
    option,
    positional,
    string,
    strings,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import methods_named
from rlm_lsp.wiring.conventions.routes.model import Framework, Handler, Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.patterns import joined

_ACTIONS = (
    ("index", ("GET",), "collection", ""),
    ("create", ("POST",), "collection", ""),
    ("new", ("GET",), "new", ""),
    ("edit", ("GET",), "member", "edit"),
    ("show", ("GET",), "member", ""),
    ("update", ("PATCH", "PUT"), "member", ""),
    ("destroy", ("DELETE",), "member", ""),
)
_ROUTES_FILE = re.compile(r"(?:^|/)config/routes(?:/.+)?\.rb$")
MAX_DEPTH = 20


class _Scope(NamedTuple):
    path: str = ""
    module: str = ""
    name: str = ""
    controller: str = ""
    places: tuple[tuple[str, str, str], ...] = ()
    """Within a resource: the path and the name for `member`, `collection` and `new`."""
    is_verb_first: bool = False
    """Whether an action's name comes before the scope's, as in `weigh_crate_path`."""
    outer: "_Scope | None" = None
    """The one that the outermost resource is in, to which a shallow resource goes back."""
    is_shallow: bool = False
    depth: int = 0

    def on(self, place: str) -> "_Scope":
        found = (
            self._replace(path=path, name=name, is_verb_first=True) for it, path, name in self.places if it == place
        )
        return next(found, self)


class Rails(Framework):
    family = "ruby"
    spells_handlers = False

    def candidate_paths(self) -> Iterator[str]:
        return filter(_ROUTES_FILE.search, self.resolver.paths)

    def routes_in(self, file: File) -> Iterator[Route]:
        """A file that `draw` includes is read as part of the main one."""
        return self._within(file.root, _Scope()) if file.path.endswith("config/routes.rb") else iter(())

    def _within(self, body: Node, scope: _Scope) -> Iterator[Route]:
        calls = (
            node for node in body.walk(lambda node: node.kind != "call") if node.kind == "call" and node is not body
        )
        for call in calls if scope.depth < MAX_DEPTH else ():
            yield from self._statement(call, scope._replace(depth=scope.depth + 1))

    def _statement(self, call: Node, scope: _Scope) -> Iterator[Route]:
        verb, first = call.callee.text, string(argument(call, 0))
        bodies, inner = [given for given in call.arguments if is_lambda(given)], scope
        if verb in ("resources", "resource"):
            for name in (text for given in positional(call) for text in strings(given)):
                yield from self._resource(call, name, scope, bodies)
            return
        if verb_named(verb) or verb in ("match", "root"):
            yield from self._single(call, scope.on(string(option(call, "on"))))
        elif verb in ("namespace", "scope"):
            own = first if verb == "namespace" else ""
            inner = scope._replace(
                path=joined(scope.path, string(option(call, "path"), first)),
                module=joined(scope.module, string(option(call, "module"), own)),
                name=_name(scope.name, string(option(call, "as"), own)),
                controller=string(option(call, "controller"), scope.controller),
            )
        elif verb in ("controller", "shallow"):
            inner = scope._replace(controller=first or scope.controller, is_shallow=scope.is_shallow or not first)
        elif verb in ("concern", "concerns"):
            bodies = _concerns(
                call.file, [it for given in call.arguments for it in strings(given)] * (verb != "concern")
            )
        elif verb == "draw" and first:
            drawn = self.resolver.file(f"{call.file.path.rpartition('config/routes')[0]}config/routes/{first}.rb")
            bodies = [drawn.root] if drawn else []
        for body in bodies:
            yield from self._within(body, inner.on(verb))

    def _resource(self, call: Node, name: str, scope: _Scope, bodies: list[Node]) -> Iterator[Route]:
        is_plural, path = call.callee.text == "resources", string(option(call, "path"), name)
        many = string(option(call, "as"), name)
        one, key = singular(many) if is_plural else many, string(option(call, "param"), "id")
        is_shallow = scope.is_shallow or option(call, "shallow") is not None
        home = (scope.outer or scope) if is_shallow and is_plural else scope
        collection = _name(scope.name, f"{many}_index" if is_plural and one == many else many)
        inner = scope._replace(
            path=joined(home.path, path, f":{one}_{key}" * is_plural),
            module=joined(scope.module, string(option(call, "module"))),
            name=_name(home.name, one),
            controller=string(option(call, "controller"), name if is_plural else _plural(name)),
            places=(
                ("member", joined(home.path, path, f":{key}" * is_plural), _name(home.name, one)),
                ("collection", joined(scope.path, path), collection),
                ("new", joined(scope.path, path, "new"), _name("new", scope.name, one)),
            ),
            is_verb_first=False,
            outer=scope.outer or scope,
            is_shallow=is_shallow,
        )
        for body in (*bodies, *_concerns(call.file, strings(option(call, "concerns")))):
            yield from self._within(body, inner)
        only, excepted = option(call, "only"), strings(option(call, "except"))
        for action, verbs, place, piece in _ACTIONS[not is_plural :]:
            if (not only or action in strings(only)) and action not in excepted:
                at = inner.on(place)
                yield from self._routes(call, verbs, joined(at.path, piece), at, action, _name(piece, at.name))

    def _single(self, call: Node, scope: _Scope) -> Iterator[Route]:
        verb = call.callee.text
        pair = next((it for it in call.arguments if it.kind == "pair" and it.children[0].kind == "string"), None)
        written = string(pair.children[0] if pair else argument(call, 0))
        given = pair.children[1] if pair else option(call, "to")
        if verb == "root":
            written, given = "", given or argument(call, 0)
        word = written.strip("/").replace("-", "_")
        word = word if re.fullmatch(r"[\w/]+", word) else ""
        implied = word.rpartition("/") if not scope.controller else ("", "", word)
        controller, _, action = string(given).rpartition("#") if given else implied
        controller = string(option(call, "controller"), controller or scope.controller)
        action = string(option(call, "action"), action)
        own = string(option(call, "as"), "root" if verb == "root" else word.replace("/", "_"))
        name = own and (_name(own, scope.name) if scope.is_verb_first else _name(scope.name, own))
        path = joined(scope.path, string(option(call, "path"), written))
        verbs = ("GET",) if verb == "root" else verb_named(verb) or verbs_in(option(call, "via"))
        yield from self._routes(call, verbs, path, scope._replace(controller=controller), action, name)

    def _routes(
        self, call: Node, verbs: tuple[str, ...], path: str, scope: _Scope, action: str, name: str
    ) -> list[Route]:
        controller = scope.controller[1:] if scope.controller[:1] == "/" else joined(scope.module, scope.controller)
        class_name = camelized(controller.rpartition("/")[2]) + "Controller"
        target = Target((f"{class_name}.{action}",), partial(self._handlers, controller, action))
        forms = _forms(re.sub(r"\(\.[^()]*\)|\.:format", "", path))
        return [Route(verbs, Mount(form), call, target, name) for form in dict.fromkeys(forms)]

    def _handlers(self, controller: str, action: str) -> Iterator[Handler]:
        last = controller.rpartition("/")[2]
        paths = self.resolver.paths_named(f"{last}_controller.rb")
        for file in self.resolver.files(it for it in paths if it.endswith(f"controllers/{controller}_controller.rb")):
            for type_ in file.declarations("class"):
                if type_.name.lower() == f"{last.replace('_', '')}controller":
                    yield from map(Handler, methods_named(self.resolver, type_, [action]))


def _forms(path: str) -> Iterator[str]:
    """With all of its optional parts, as in `/crates(/page/:page)`, and then with one fewer each time."""
    yield re.sub(r"[()]", "", path)
    if (shorter := re.sub(r"\([^()]*\)", "", path, count=1)) != path:
        yield from _forms(shorter)


def _plural(name: str) -> str:
    if name.endswith("s") and not name.endswith(("ss", "us")):
        return name
    return re.sub(r"(?<![aeiou])y$", "ie", re.sub(r"(s|x|[cs]h)$", r"\1e", name)) + "s"


def _name(*words: str) -> str:
    return "_".join(filter(None, words))


def _concerns(file: File, names: list[str]) -> list[Node]:
    named = (call for call in calls_named(file, ["concern"]) if string(argument(call, 0)) in names)
    return [given for call in named for given in call.arguments if is_lambda(given)]
