"""The annotated controllers of Spring and Micronaut, and the resources of JAX-RS."""

import re
from collections.abc import Iterator
from functools import partial

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.hierarchy import lineage, methods
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.values import Candidate, Instance
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    decorators_named,
    is_abstract,
    name_of,
    option,
    paths_in,
    positional,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.handlers import methods_named
from rlm_lsp.wiring.conventions.routes.model import Framework, Handler, Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.frames import HOLE, Frame


class Annotated(Framework):
    """A class's annotation gives a prefix to those of its methods, and of the methods that it inherits."""

    is_beside_handlers = True

    def prefixes_of(self, type_: Declaration) -> list[str]:
        """Empty if the class has no annotation of its own."""
        raise NotImplementedError

    def mappings_of(self, method: Declaration) -> Iterator[tuple[Node, tuple[str, ...], str]]:
        """Each annotation with its HTTP methods and its path."""
        raise NotImplementedError

    def routes_in(self, file: File) -> Iterator[Route]:
        for type_ in file.declarations("class", "interface"):
            if decorators_named(type_, "FeignClient", "HttpExchange", "RegisterRestClient", "Client"):
                continue
            classes = self.classes_of(type_)
            prefixes = next(filter(None, map(self.prefixes_of, classes)), [])
            if not prefixes and is_abstract(type_):
                continue
            for method in (method for holder in classes for method in methods(self.resolver, holder)):
                for mark, verbs, path in self.mappings_of(method) if method.decorators else ():
                    target = Target((method.name,), partial(self._handlers, type_, method))
                    for prefix in prefixes or [""]:
                        yield Route(verbs, self.mount_of(type_, method, prefix, path), mark, target, self.name_of(mark))

    def classes_of(self, type_: Declaration) -> list[Declaration]:
        values = lineage(self.resolver, Instance(type_)) if type_.bases else ()
        bases = (value.type for value in values if isinstance(value, Instance) and not value.type.file.is_library)
        return list(dict.fromkeys([type_, *bases]))

    def mount_of(self, type_: Declaration, method: Declaration, prefix: str, path: str) -> Mount:
        """A servlet's context and an application's own path are set elsewhere."""
        return Mount(HOLE).then(prefix).then(path)

    def name_of(self, mark: Node) -> str:
        return ""

    def _handlers(self, type_: Declaration, method: Declaration) -> list[Handler]:
        if method.parent is not type_:
            frames = methods_named(self.resolver, type_, [method.name])
            counts = [len(it.region.declaration.parameters) if it.region.declaration else 0 for it in frames]
            return [Handler(it) for it, count in zip(frames, counts, strict=True) if count == len(method.parameters)]
        is_abstract = "abstract" in method.flags
        bodies = overrides_of(self.resolver, Candidate(method, (), Instance(type_)), is_source) if is_abstract else []
        return [Handler(Frame(body.node)) for body in bodies or ([] if is_abstract else [method])]

    def paths_of(self, mark: Node, *names: str) -> list[str]:
        given: list[Node | None] = [*positional(mark)] or [option(mark, "value", "path", *names)]
        return [re.sub(r"\$\{[^}]*\}", HOLE, path) for node in given for path in paths_in(self.resolver, node)]


class Spring(Annotated):
    family = "jvm"
    words = ("RestController", "Controller", "RequestMapping", "GetMapping", "PostMapping")
    marker = r"@(?:\w*Controller|\w+Mapping)\b"

    def prefixes_of(self, type_: Declaration) -> list[str]:
        is_micronaut = b"io.micronaut" in type_.file.code
        marks = decorators_named(type_, "Controller" if is_micronaut else "RequestMapping")
        return [path for mark in marks for path in self.paths_of(mark)]

    def mappings_of(self, method: Declaration) -> Iterator[tuple[Node, tuple[str, ...], str]]:
        for mark in method.decorators:
            name = name_of(mark)
            verbs = () if name.isupper() else verb_named(name.removesuffix("Mapping"))
            if verbs or name == "RequestMapping":
                yield from ((mark, verbs or verbs_in(option(mark, "method")), it) for it in self.paths_of(mark, "uri"))


class JaxRs(Annotated):
    family = "jvm"
    words = ("ws", "ServerEndpoint")
    marker = r"@(?:Path|ServerEndpoint)\("

    def prefixes_of(self, type_: Declaration) -> list[str]:
        return [path for mark in decorators_named(type_, "Path", "ServerEndpoint") for path in self.paths_of(mark)]

    def mappings_of(self, method: Declaration) -> Iterator[tuple[Node, tuple[str, ...], str]]:
        own = decorators_named(method, "Path")
        for mark in decorators_named(method, *VERBS, "OnOpen", "OnMessage"):
            for path in paths_in(self.resolver, argument(own[0], 0, "value")) if own else [""]:
                yield own[0] if own else mark, verb_named(name_of(mark)), path
