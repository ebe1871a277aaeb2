"""Symfony's `#[Route]` attributes."""

from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.wiring.conventions.routes.arguments import argument, decorators_named, option, paths_in, string, verbs_in
from rlm_lsp.wiring.conventions.routes.model import Framework, Mount, Route, Target


class Symfony(Framework):
    family = "php"
    words = ("Route",)
    marker = r"#\[(?:[\w\\]*\\)?Route\("
    is_beside_handlers = True

    def routes_in(self, file: File) -> Iterator[Route]:
        for method in file.declarations("function"):
            outer = decorators_named(method.parent, "Route") if method.parent else []
            own = decorators_named(method, "Route")
            if not own and method.name == "__invoke":
                outer, own = [], outer
            mount = Mount(self._path(outer[0]), name_prefix=string(option(outer[0], "name"))) if outer else Mount()
            yield from (self._route(mark, mount, method) for mark in own)

    def _route(self, mark: Node, mount: Mount, method: Declaration) -> Route:
        name, verbs = string(argument(mark, 1, "name")), verbs_in(option(mark, "methods"))
        return Route(verbs, mount.then(self._path(mark)), mark, Target.of(method), name and mount.name_prefix + name)

    def _path(self, mark: Node) -> str:
        return paths_in(self.resolver, argument(mark, 0, "path"))[0]
