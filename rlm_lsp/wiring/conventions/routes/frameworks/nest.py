"""NestJS's controllers, with their guards, interceptors and pipes."""

import re
from collections.abc import Iterator
from functools import cached_property

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    decorators_named,
    name_of,
    paths_in,
    positional,
    verb_named,
)
from rlm_lsp.wiring.conventions.routes.model import Framework, Mount, Route, Target
from rlm_lsp.wiring.frames import HOLE

_METHODS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Sse")


class Nest(Framework):
    family = "ecmascript"
    words = ("Controller", "JsonController", "RestController")
    marker = r"@(?:Json|Rest)?Controller\("
    is_beside_handlers = True

    def routes_in(self, file: File) -> Iterator[Route]:
        for method in file.declarations("function"):
            owner = method.parent
            for controller in decorators_named(owner, *self.words) if owner and method.decorators else ():
                guards = [*_guards(owner), *_guards(method)] if owner else []
                for mark in decorators_named(method, *_METHODS):
                    for prefix in paths_in(self.resolver, argument(controller, 0, "path")):
                        for path in paths_in(self.resolver, argument(mark, 0)):
                            mount = Mount(self._global_prefix).then(prefix).then(path, guards)
                            yield Route(verb_named(name_of(mark)), mount, mark, Target.of(method))

    @cached_property
    def _global_prefix(self) -> str:
        """A module can add to it, and versioning too, so the start of a route stays open."""
        texts = map(self.resolver.text, filter(is_source, self.resolver.paths_holding("setGlobalPrefix")))
        found = re.search(r"setGlobalPrefix\(\s*['\"`]([\w/-]+)['\"`]", "".join(texts))
        is_versioned = any(map(self.resolver.paths_holding, ("enableVersioning", "RouterModule")))
        return found[1] if found and not is_versioned else HOLE


def _guards(holder: Declaration) -> list[Node]:
    marks = decorators_named(holder, "UseGuards", "UseInterceptors", "UsePipes", "UseBefore")
    return [given for mark in marks for given in positional(mark)]
