"""A method of Django or its REST framework calls back into a subclass: `serializer.save()` runs `create`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import methods
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.django import classes_of_view, serializers_in
from rlm_lsp.wiring.frames import Frame, Link, Text
from rlm_lsp.wiring.keys import places_of
from rlm_lsp.wiring.reading import (
    argument,
    base_names,
    calls_around,
    calls_named,
    frames_of,
    heirs_of,
    receiver_of,
    type_around,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.stores import uses_of
from rlm_lsp.wiring.tokens import method_of, texts_of


class Callbacks(NamedTuple):
    base: str
    """The end of a library base's name."""
    own: str
    """A pattern for the methods of the receiver that run."""
    held: str = ""
    """The same for a view's serializer or form."""


_VALIDATES = r"validate(?:_\w+)?|to_internal_value|run_validation"
_SHOWS = r"to_representation|get_(?!fields$|attribute$|value$)\w+"
_CLEANS = r"clean(?:_\w+)?|_post_clean"
_FINDS = "get_object|get_queryset|filter_queryset"
_VIEW = "View|ViewSet|Mixin"
_BY_VERB = {
    "save": [Callbacks("Serializer", "create|update")],
    "is_valid": [Callbacks("Serializer", _VALIDATES), Callbacks("Form|FormSet", _CLEANS)],
    "full_clean": [Callbacks("Form|Model", _CLEANS)],
    "create": [Callbacks(_VIEW, "perform_create", f"{_VALIDATES}|create|save")],
    "update": [Callbacks(_VIEW, f"perform_update|{_FINDS}", f"{_VALIDATES}|update|save")],
    "partial_update": [Callbacks(_VIEW, f"update|perform_update|{_FINDS}", f"{_VALIDATES}|update|save")],
    "destroy": [Callbacks(_VIEW, f"perform_destroy|{_FINDS}")],
    "retrieve": [Callbacks(_VIEW, _FINDS, _SHOWS)],
    "list": [Callbacks(_VIEW, "get_queryset|filter_queryset|paginate_queryset", _SHOWS)],
    "perform_create": [Callbacks(_VIEW, "", "create|save")],
    "perform_update": [Callbacks(_VIEW, "", "update|save")],
    "get_object": [Callbacks(_VIEW, "get_queryset|filter_queryset")],
    "get_serializer": [Callbacks(_VIEW, "get_serializer_class|get_serializer_context")],
    "get": [Callbacks(_VIEW, f"get_context_data|{_FINDS}")],
    "post": [Callbacks(_VIEW, "form_valid|form_invalid|get_form_kwargs", _CLEANS)],
    "form_valid": [Callbacks(_VIEW, "get_success_url", "save")],
}
_INHERITED = {
    "create": r"Create(?:APIView|ModelMixin)|\bModelViewSet",
    "update": r"Update(?:Destroy)?(?:APIView|ModelMixin)|\bModelViewSet",
    "destroy": r"Destroy(?:APIView|ModelMixin)|\bModelViewSet",
    "list": r"(?:List|Retrieve)\w*(?:APIView|ModelMixin)|ModelViewSet",
    "post": r"\b(?:Create|Update|Form)View",
}
"""The actions that a view has from a base of these names."""
_ANY = re.compile("|".join(f"{group.own}|{group.held}" for groups in _BY_VERB.values() for group in groups))


class DjangoBases(Reversible):
    families = frozenset({"python"})
    words = ("django", "rest_framework")

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call":
            return
        verb, receiver = call.callee.text, receiver_of(call)
        if verb == "call_command":
            yield from self._commands(call, frame)
        elif verb.endswith(("Serializer", "serializer")) and self._is_shown(call):
            for type_ in serializers_in(self.resolver, call, frame):
                yield from self._links(call, type_, _SHOWS, "data")
        elif (
            receiver and verb in _BY_VERB and not any(found.is_certain for found in ours_in(self.resolver, call.callee))
        ):
            is_own = receiver.source == "self" or receiver.source.startswith("super(")
            if not is_own and _BY_VERB[verb][0].base == _VIEW:
                return
            find = type_around if is_own else serializers_in
            for type_ in find(self.resolver, receiver, frame):
                yield from self._callbacks(call, type_, verb)

    def links_around(self, function: Declaration, frame: Frame) -> Iterator[Link]:
        """A generic view has its actions with no method written, so the class itself leads to what they run."""
        bases = " ".join(base_names(self.resolver, function)) if function.kind == "class" else ""
        for verb in (verb for verb, base in _INHERITED.items() if re.search(base, bases)):
            if not method_of(self.resolver, function, verb):
                yield from self._callbacks(function.node, function, verb)

    def functions_toward(self, function: Declaration) -> Iterator[Declaration]:
        if self._is_callback(function):
            for heir in heirs_of(self.resolver, function):
                yield heir
                yield from (view for use in uses_of(self.resolver, heir) for view in type_around(self.resolver, use))

    def _is_callback(self, method: Declaration) -> bool:
        if not method.parent or method.parent.kind != "class" or not _ANY.fullmatch(method.name):
            return False
        bases = base_names(self.resolver, method.parent)
        return any(re.search(f"(?:Serializer|Form|FormSet|Model|{_VIEW})$", base) for base in bases)

    def _callbacks(self, call: Node, type_: Declaration, verb: str) -> Iterator[Link]:
        for base, own, held in _BY_VERB[verb]:
            if any(re.search(f"(?:{base})$", name) for name in base_names(self.resolver, type_)):
                yield from self._links(call, type_, own, verb)
                for kind in ("serializer", "form") if held else ():
                    for other in classes_of_view(self.resolver, type_, kind):
                        yield from self._links(call, other, held, verb, detour=1.5)

    def _links(self, call: Node, type_: Declaration, pattern: str, verb: str, detour: float = 0) -> Iterator[Link]:
        names = {method.name: None for method in methods(self.resolver, type_) if re.fullmatch(pattern, method.name)}
        for target in (target for name in names for target in frames_of(self.resolver, type_, name)):
            if target.region.declaration is not call.scope.function:
                yield Link("hook", call, target, label=f"{type_.name}.{verb}", doubt=0.2, detour=detour)

    def _is_shown(self, made: Node) -> bool:
        """Whether a new serializer's `data` is read."""
        variable = made.parent.declaration if made.parent else None
        holders = uses_of(self.resolver, variable) if variable and variable.scope.function else [made]
        return any(
            holder.parent and holder.parent.text == "data" and holder.parent.kind == "member" for holder in holders
        )

    def _commands(self, call: Node, frame: Frame) -> Iterator[Link]:
        given = argument(call, 0, "command_name")
        names = texts_of(self.resolver, given, frame) if given else []
        paths = [path for name in names for path in self.resolver.paths_named(f"{name}.py") if "/commands/" in path]
        for command in (found for file in self.resolver.files(paths) for found in file.top.named("Command")):
            for target in frames_of(self.resolver, command, "handle"):
                yield Link("job", call, target, doubt=0.1 + among(len(paths)))

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        resolver, name = self.resolver, function.name
        if name == "handle" and "/commands/" in function.file.path:
            places = places_of(resolver, Text(function.file.path.rpartition("/")[2].removesuffix(".py")))
            yield from (call for place in places for call in calls_around(resolver, place))
        if self._is_callback(function):
            heirs = heirs_of(resolver, function)
            uses = [use for heir in heirs for use in uses_of(resolver, heir)]
            yield from (use.call for use in uses if use.call)
            for view in dict.fromkeys([*heirs, *(holder for use in uses for holder in use.scope.enclosing())]):
                calls = calls_named([view.file], [*_BY_VERB, "get_serializer"])
                yield from (call for call in calls if view.node.start <= call.start < view.node.end)
