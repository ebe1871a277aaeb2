"""ASP.NET Core's controllers and minimal APIs."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.wiring.conventions.routes.arguments import (
    argument,
    calls_named,
    chained,
    decorators_named,
    is_abstract,
    name_of,
    option,
    paths_in,
    positional,
    string,
    verb_named,
    verbs_in,
)
from rlm_lsp.wiring.conventions.routes.frameworks.spring import Annotated
from rlm_lsp.wiring.conventions.routes.handlers import target_of, types_of
from rlm_lsp.wiring.conventions.routes.model import Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.mounts import RouterFramework
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.frames import HOLE
from rlm_lsp.wiring.reading import receiver_of

_MAPS = (*(f"Map{verb.title()}" for verb in VERBS), "MapMethods", "Map")


class Controllers(Annotated):
    family = "csharp"
    words = ("Mvc", "ApiController", "Controller", "ControllerBase", "HttpGet", "HttpPost", "Route")
    marker = r"class\s+\w+Controller\b|\[Http(?:Get|Post|Put|Patch|Delete)"

    def candidate_paths(self) -> Iterator[str]:
        yield from super().candidate_paths()
        yield from (path for path in self.resolver.paths if path.endswith("Controller.cs"))

    def routes_in(self, file: File) -> Iterator[Route]:
        yield from super().routes_in(file)
        for type_ in (it for it in file.declarations("class") if it.name.endswith("Controller") and it.inner):
            is_routed = is_abstract(type_) or any(map(self.prefixes_of, self.classes_of(type_)))
            for action in type_.inner.of_kind("function") if type_.inner and not is_routed else ():
                is_marked = decorators_named(action, "NonAction") or any(self.mappings_of(action))
                if not is_marked and {"private", "static", "override"}.isdisjoint(action.flags):
                    yield Route((), self.mount_of(type_, action, "", ""), action.node, Target.of(action))

    def classes_of(self, type_: Declaration) -> list[Declaration]:
        return [] if is_abstract(type_) else super().classes_of(type_)

    def prefixes_of(self, type_: Declaration) -> list[str]:
        marks = decorators_named(type_, "Route", "RoutePrefix")
        found = [path for mark in marks for path in paths_in(self.resolver, argument(mark, 0, "template"))]
        # An attribute of ours that provides a template is taken to end in its argument or the controller's name.
        own = (mark for mark in type_.decorators if self._has_base(mark, r"IRouteTemplateProvider|RouteAttribute"))
        return found or [f"{HOLE}/{string(argument(mark, 0), '[controller]')}" for mark in own]

    def mappings_of(self, method: Declaration) -> Iterator[tuple[Node, tuple[str, ...], str]]:
        marks = {mark: self._verbs_of(mark) for mark in method.decorators}
        verbs = tuple(verb for found in marks.values() for verb in found)
        routes = decorators_named(method, "Route")
        for mark in routes:
            yield mark, verbs, paths_in(self.resolver, argument(mark, 0, "template"))[0]
        for mark, own in marks.items():
            path = argument(mark, 0, "template")
            if own and (path or not routes):
                yield mark, own, paths_in(self.resolver, path)[0] if path else self._path_in_attribute(mark)

    def _verbs_of(self, mark: Node) -> tuple[str, ...]:
        name = name_of(mark).removesuffix("Attribute")
        if name.startswith("Http"):
            return verb_named(name.removeprefix("Http"))
        return tuple(verb for verb in VERBS if self._has_base(mark, f"Http{verb.title()}Attribute"))

    def _classes_of_attribute(self, mark: Node) -> list[Declaration]:
        name = name_of(mark)
        is_ours = self.resolver.paths_defining(name) or self.resolver.paths_defining(f"{name}Attribute")
        named = types_of(self.resolver, mark.callee if mark.kind == "call" else mark) if is_ours else []
        return [holder for type_ in named for holder in Annotated.classes_of(self, type_)]

    def _has_base(self, mark: Node, names: str) -> bool:
        return any(re.fullmatch(names, name_of(base)) for it in self._classes_of_attribute(mark) for base in it.bases)

    def _path_in_attribute(self, mark: Node) -> str:
        """What an attribute of ours passes to its base's constructor."""
        nodes = (node for type_ in self._classes_of_attribute(mark) for node in type_.node.walk())
        return next((node.text for node in nodes if node.kind == "string"), "")

    def mount_of(self, type_: Declaration, method: Declaration, prefix: str, path: str) -> Mount:
        is_routed = prefix or path or any(map(self.prefixes_of, self.classes_of(type_)))
        whole = path.lstrip("~") if path.startswith(("/", "~/")) else f"{prefix}/{path}"
        action = method.name.removesuffix("Async")
        conventional = f"{HOLE}/[controller]/{'{action?}' if action == 'Index' else '[action]'}/{{id?}}"
        names = {"controller": type_.name.removesuffix("Controller"), "action": action, "area": HOLE}
        whole = re.sub(
            r"(?i)\[(controller|action|area)\]", lambda it: names[it[1].lower()], whole if is_routed else conventional
        )
        filters = [node for holder in (type_, method) for mark in holder.decorators for node in _filters(mark)]
        return Mount(whole, tuple(filters))

    def name_of(self, mark: Node) -> str:
        return string(option(mark, "Name"))


def _filters(mark: Node) -> list[Node]:
    """An attribute of ours may be a filter itself."""
    if name_of(mark) in ("ServiceFilter", "TypeFilter"):
        return [node for node in mark.walk() if node.kind in ("name", "member") and node.text != name_of(mark)]
    return [mark.callee if mark.kind == "call" else mark]


class MinimalApis(RouterFramework):
    family = "csharp"
    words = _MAPS[:-1]
    grouping = ("MapGroup",)
    origins = "Build"

    def routes_in(self, file: File) -> Iterator[Route]:
        for call in calls_named(file, _MAPS):
            router, given = receiver_of(call), positional(call)
            if not router or len(given) < 2 or not self.is_path(given[0]):
                continue
            verbs = verb_named(call.callee.text.removeprefix("Map")) or (verbs_in(given[1]) if len(given) > 2 else ())
            later = list(chained(call))
            name = next((string(argument(it, 0)) for it in later if it.callee.text == "WithName"), "")
            added = (it for it in later if it.callee.text == "AddEndpointFilter")
            filters = [node for it in added for node in it.arguments or it.children[0].children[1:]]
            for mount in self.mounts_of(router):
                own = mount.then(paths_in(self.resolver, given[0])[0], filters)
                yield Route(verbs, own, call, target_of(self.resolver, given[-1]), name)
