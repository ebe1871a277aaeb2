"""Where a router is mounted, for the frameworks in which a router is a value.

    crates = APIRouter(prefix="/crates")
    app.include_router(crates, prefix="/api")

The first call is the router's *origin*, and the second a *mounting call*. Each mounting call is followed back to the
origins that it may be given. A route's prefix is then found by following its receiver back, through groups and
parameters, to an origin.
"""

import re
from collections.abc import Iterator
from typing import ClassVar

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.infer.calls import returned_by
from rlm_lsp.resolve.infer.declarations import assignments_to
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.values import Module, candidates_in
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.conventions.routes.arguments import calls_named, option, paths_in, positional
from rlm_lsp.wiring.conventions.routes.model import Framework, Mount
from rlm_lsp.wiring.frames import HOLE, Built
from rlm_lsp.wiring.reading import elements, receiver_of
from rlm_lsp.wiring.stores import arguments_for
from rlm_lsp.wiring.tokens import texts_of, tokens_of

MOUNTS = Limit(8, "A router is mounted in over {most} places, and only those were followed.")
UNKNOWN_MOUNT = Mount(HOLE)

_COLLECTS = ("append", "extend", "push", "insert")


class RouterFramework(Framework):
    mounting: ClassVar[tuple[str, ...]] = ()
    """The methods that take a router, or a function that is given one, as in `app.use("/api", router)`."""
    grouping: ClassVar[tuple[str, ...]] = ()
    """The methods that give a router with a longer prefix, as in `app.Group("/api")`."""
    using: ClassVar[tuple[str, ...]] = ()
    """The methods that add middleware to a router."""
    origins: ClassVar[str] = ""
    """A regular expression for the functions and classes that make a router."""
    nested_origins: ClassVar[tuple[str, ...]] = ()
    """Those of them whose router serves nothing until it is mounted."""
    prefix_options: ClassVar[tuple[str, ...]] = ("prefix",)

    def own_mount(self, origin: Node, outer: Mount) -> Mount:
        """Adds what a router was made with."""
        return outer.then(paths_in(self.resolver, option(origin, *self.prefix_options))[0])

    def mounted_by(self, call: Node) -> list[Node]:
        return [given for given in positional(call) if given.kind not in ("string", "template", "map")]

    def mounts_by(self, call: Node, mounted: Node) -> list[Mount]:
        """What a mounting call gives to one of its arguments."""
        given, receiver = positional(call), receiver_of(call)
        before = given[: given.index(mounted)] if mounted in given else []
        path = option(call, *self.prefix_options) or (before[0] if before and self.is_path(before[0]) else None)
        middleware = [node for node in before if node is not path]
        if mounted not in given and len(given) > 1:
            path = option(next(row for row in mounted.ancestors() if row.kind == "map"), given[0].text) or given[0]
        outers = self.mounts_of(receiver) if receiver else [Mount()]
        return [outer.then(prefix, middleware) for outer in outers for prefix in paths_in(self.resolver, path)]

    def is_group(self, call: Node) -> bool:
        return call.callee.text in self.grouping

    def is_path(self, node: Node) -> bool:
        first = next(iter(elements(node)), node)
        is_named_so = first.kind in ("name", "member") and re.search(r"(?i)(?:prefix|path|url|base)$", first.text)
        is_text = first.kind in ("string", "template") or (first.kind == "operation" and first.text == "+")
        return bool(is_text or is_named_so or (first.kind != "define" and texts_of(self.resolver, first)))

    @recursive(in_doubt=())
    def mounts_of(self, router: Node) -> tuple[Mount, ...]:
        """For an expression that holds a router."""
        if router.kind in ("call", "new"):
            found = self._mounts_of_result(router)
        elif router.kind in ("name", "member"):
            held = (candidate.declaration for candidate in ours_in(self.resolver, router))
            found = [mount for holder in held for mount in self._mounts_of_holder(holder, router)]
        else:
            found = [mount for child in router.children[:1] for mount in self.mounts_of(child)]
        return tuple(MOUNTS.take(list(dict.fromkeys(found)))) or (UNKNOWN_MOUNT,)

    def mounts_given(self, node: Node) -> list[Mount]:
        """From the mounting calls that are given an origin, or a function."""
        return [mount for call, mounted in self._mountings().get(node, ()) for mount in self.mounts_by(call, mounted)]

    def _mounts_of_result(self, call: Node) -> list[Mount]:
        name, receiver, given = call.callee.text, receiver_of(call), positional(call)
        functions = [it.declaration for it in ours_in(self.resolver, call.callee) if it.declaration.kind == "function"]
        results = [result for function in functions for result in returned_by(function)]
        if results and not self._mountings().get(call) and name not in self.grouping:
            return [mount for result in results for mount in self.mounts_of(result)]
        if not receiver or call.kind == "new" or re.fullmatch(self.origins, name):
            outers = self.mounts_given(call) or [UNKNOWN_MOUNT if name in self.nested_origins else Mount()]
            return [self.own_mount(call, outer) for outer in outers]
        path = given[0] if given and self.is_group(call) and self.is_path(given[0]) else None
        is_using = name in self.using and bool(given) and not self.is_path(given[0])
        middleware = [node for node in given if node is not path] if is_using or self.is_group(call) else []
        prefixes = paths_in(self.resolver, path)
        return [outer.then(prefix, middleware) for outer in self.mounts_of(receiver) for prefix in prefixes]

    def _mounts_of_holder(self, holder: Declaration, use: Node) -> list[Mount]:
        if holder.kind == "parameter" and holder.parent:
            found = self.mounts_given(holder.parent.node)
            sources = [] if found else [it for it in arguments_for(self.resolver, holder) if is_source(it.file.path)]
        else:
            found, sources = [], self._values_of(holder)[:1]
        found += (mount for source in sources for mount in self.mounts_of(source))
        used = list(self._used_before(holder, use))
        return [mount.then(middleware=used) for mount in found or self.mounts_given(holder.node) or [UNKNOWN_MOUNT]]

    def _used_before(self, holder: Declaration, use: Node) -> Iterator[Node]:
        """The middleware of statements such as `router.use(audit)`."""
        for call in use.file.derived(calls_named, self.using):
            receiver, given = receiver_of(call), positional(call)
            if receiver and given and call.end <= use.start and receiver.text == use.text:
                is_same = any(found.declaration is holder for found in ours_in(self.resolver, receiver))
                yield from given if is_same and not self.is_path(given[0]) else ()

    def _values_of(self, holder: Declaration) -> list[Node]:
        assigned = (target.parent for target in assignments_to(self.resolver, holder))
        return [*filter(None, [holder.value]), *(statement.children[-1] for statement in assigned if statement)]

    @memoized
    def _mountings(self) -> dict[Node, list[tuple[Node, Node]]]:
        """For each origin and function, the mounting calls that it reaches, with the argument that it is in."""
        resolver, found = self.resolver, dict[Node, list[tuple[Node, Node]]]()
        for file in resolver.files(self.mounting_paths()):
            for call in calls_named(file, self.mounting):
                for mounted in (row for given in self.mounted_by(call) for row in self._in_rows(given)):
                    reached, pending = {mounted}, [mounted]
                    while pending:
                        found.setdefault(node := pending.pop(), []).append((call, mounted))
                        sources = [source for source in self.sources_of(node) if source not in reached]
                        reached.update(sources)
                        pending += sources
        return found

    def _in_rows(self, mounted: Node) -> list[Node]:
        """What `row.router` is in each row of a table that a loop mounts, or else the argument itself."""
        rows = tokens_of(self.resolver, mounted.children[0]) if mounted.kind == "member" else ()
        maps = [row.frame.region for row in rows if isinstance(row, Built) and row.frame.region.kind == "map"]
        return [cell for row in maps if (cell := option(row, mounted.text))] or [mounted]

    def mounting_paths(self) -> list[str]:
        resolver, marker = self.resolver, re.compile(rf"\b(?:{'|'.join(self.mounting)})\(")
        paths = sorted({path for word in self.mounting for path in resolver.paths_holding(word)})
        ours = (path for path in paths if resolver.family_at(path) == self.family and is_source(path))
        return [path for path in ours if marker.search(text := resolver.text(path)) and self.may_mount(text)]

    def may_mount(self, text: str) -> bool:
        return True

    def sources_of(self, node: Node) -> list[Node]:
        """One step back from an expression that holds routers."""
        if node.kind in ("name", "member", "import"):
            return self._sources_of_word(node)
        if node.kind in ("call", "new"):
            receiver, name = receiver_of(node), node.callee.text
            if re.fullmatch(self.origins, name) and not (name == "new" and ours_in(self.resolver, node.callee)):
                return []
            ours = [it.declaration for it in ours_in(self.resolver, node.callee) if it.declaration.kind == "function"]
            if ours:
                return [result for function in ours for result in returned_by(function)]
            is_chain = receiver and (receiver.kind in ("call", "new") or name in (*self.mounting, *self.grouping))
            given = [] if is_chain else [argument for argument in positional(node) if argument.kind != "string"]
            return [*([receiver] if receiver else []), *given]
        if node.kind == "define" and (declared := node.declaration):
            return [*self._values_of(declared), *_collected(declared)] if declared.kind in VARIABLE_KINDS else []
        return list(node.children)

    def _sources_of_word(self, word: Node) -> list[Node]:
        resolution = self.resolver.resolve(word)
        if modules := [value for value in resolution if isinstance(value, Module)]:
            language = self.resolver.language(word.file)
            lookups = [Lookup(name, word.file) for name in ("default", "export=", "urlpatterns")]
            resolution = tuple(
                it for module in modules for name in lookups for it in language.module_member(module, name)
            )
        held = [it.declaration for it in candidates_in(resolution) if not it.declaration.file.is_library]
        found = [it.node for it in held if it.kind in (FUNCTION_KINDS | VARIABLE_KINDS) - {"parameter"}]
        found += (it.value for it in held if it.kind == "export" and it.value)
        found += (value for it in held if it.kind == "field" for value in self._values_of(it))
        return found or (list(word.children) if word.kind == "member" else self._values_of(held[0]) if held else [])


def _collected(variable: Declaration) -> Iterator[Node]:
    """What is added to a list after it is made."""
    holder = variable.scope.function
    span = (holder.node.start, holder.node.end) if holder else (0, variable.file.root.end)
    for word in variable.file.nodes_with_text(variable.name):
        parent = word.parent
        if parent and parent.call and parent.text in _COLLECTS and span[0] <= word.start < span[1]:
            yield from parent.call.arguments
