"""What a framework's module gives: the routes that a file registers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.wiring.conventions.routes.patterns import joined, pattern_of, shown
from rlm_lsp.wiring.frames import Frame


class Mount(NamedTuple):
    """What a router, a group or a controller adds to each of its routes."""

    prefix: str = ""
    middleware: tuple[Node, ...] = ()
    name_prefix: str = ""

    def then(self, prefix: str = "", middleware: Iterable[Node] = (), name_prefix: str = "") -> "Mount":
        return Mount(joined(self.prefix, prefix), (*self.middleware, *middleware), self.name_prefix + name_prefix)


class Handler(NamedTuple):
    frame: Frame
    method: str = ""
    """The one HTTP method that it serves, where a class has a function for each."""


class Target(NamedTuple):
    """A route's handlers. They are resolved only when needed, since that reads their files."""

    spellings: tuple[str, ...]
    """The handler's name, its class's, or both as `Class.method`. A lambda's is empty."""
    find: Callable[[], Iterable[Handler]]

    @classmethod
    def of(cls, function: Declaration, receiver: Declaration | None = None) -> "Target":
        return cls((function.name,), lambda: [Handler(Frame(function.node, (), receiver))])


@dataclass(frozen=True, eq=False)
class Route:
    methods: tuple[str, ...]
    """Empty for any."""
    mount: Mount
    """With the route's own path and middleware added."""
    place: Node
    target: Target
    name: str = ""

    @cached_property
    def pattern(self) -> str:
        return pattern_of(self.mount.prefix)

    @cached_property
    def handlers(self) -> list[Handler]:
        return list(dict.fromkeys(self.target.find()))

    def handlers_for(self, method: str) -> list[Handler]:
        return [handler for handler in self.handlers if not method or handler.method in ("", method)]

    def label(self, method: str = "") -> str:
        return f"{method or '|'.join(self.methods)} {shown(self.pattern)}".lstrip()


class Framework:
    family: ClassVar[str]
    words: ClassVar[tuple[str, ...]]
    """Each file that registers a route spells one of these."""
    marker: ClassVar[str] = ""
    """A regular expression that such a file matches, so that no other is lowered."""
    is_beside_handlers: ClassVar[bool] = False
    """Whether a route is always written in its handler's file."""
    spells_handlers: ClassVar[bool] = True
    """Whether a file that registers a handler spells its name or its class's."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo

    def candidate_paths(self) -> Iterable[str]:
        return (path for word in self.words for path in self.resolver.paths_holding(word))

    def routes_in(self, file: File) -> Iterable[Route]:
        raise NotImplementedError

    def middleware_of(self, route: Route) -> Iterable[tuple[Node, Node]]:
        """Each place that names a middleware, with the expression for it."""
        return ((node, node) for node in route.mount.middleware)
