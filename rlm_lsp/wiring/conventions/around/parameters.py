"""A handler's parameter may be filled by code of ours, which then runs before the handler's body."""

import re
from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.frames import Built, Callback, Frame, Link, Type
from rlm_lsp.wiring.reading import argument, base_names, frames_of, head_of, heirs_of, positional, types_of
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.stores import uses_of
from rlm_lsp.wiring.tokens import enter, tokens_of

DETOUR = 1.0
"""A chain through the handler's own body is likelier meant."""


class Parameters(Reversible):
    def fillers(self, parameter: Declaration) -> Iterable[Frame]:
        raise NotImplementedError

    def words_toward(self, function: Declaration) -> Iterable[Node]:
        """The words by which a parameter may ask for a function."""
        raise NotImplementedError

    def uses_of_owner(self, method: Declaration) -> list[Node]:
        return [use for heir in heirs_of(self.resolver, method) for use in uses_of(self.resolver, heir)]

    def links_around(self, function: Declaration, frame: Frame) -> Iterator[Link]:
        for parameter in function.parameters:
            for target in self.fillers(parameter):
                yield Link("dependency", parameter.node, target, "resolved", doubt=0.1, detour=DETOUR)

    def functions_toward(self, function: Declaration) -> Iterator[Declaration]:
        for word in self.words_toward(function):
            holder = next(filter(None, (node.declaration for node in word.ancestors())), None)
            if holder and holder.kind == "parameter" and holder.parent:
                yield holder.parent
            elif holder and holder.kind in ("variable", "alias") and not holder.scope.function:
                yield from filter(None, (use.scope.function for use in uses_of(self.resolver, holder)))


class FastApi(Parameters):
    """`farmer = Depends(current_farmer)`, or the same within `Annotated`, or an alias of either."""

    families = frozenset({"python"})
    words = ("Depends", "Security")

    def fillers(self, parameter: Declaration) -> Iterator[Frame]:
        for marker in (found for node in (parameter.type, parameter.value) if node for found in self._markers(node)):
            annotated = marker.parent.children[1:2] if marker.parent and marker.parent.kind == "index" else ()
            given = argument(marker, 0, "dependency") or next(iter(annotated), parameter.type)
            for token in tokens_of(self.resolver, given) if given else ():
                if isinstance(token, Callback):
                    yield enter(self.resolver, token)
                elif isinstance(token, Type):
                    yield from frames_of(self.resolver, token.declaration, "__init__")
                elif isinstance(token, Built) and token.type:
                    yield from frames_of(self.resolver, token.type, "__call__")

    def _markers(self, written: Node) -> list[Node]:
        aliases = (found.declaration for found in ours_in(self.resolver, written))
        meant = (alias.value or alias.type for alias in aliases if alias.kind in ("variable", "alias"))
        nodes = (node for whole in (written, *meant) if whole for node in whole.walk())
        return [node for node in nodes if node.kind == "call" and head_of(node) in self.words]

    def words_toward(self, function: Declaration) -> Iterable[Node]:
        if function.name in ("__init__", "__call__"):
            return self.uses_of_owner(function)
        return uses_of(self.resolver, function.scope.function or function)


class FormRequests(Parameters):
    """Laravel authorizes and validates a request whose class a controller's method asks for."""

    families = frozenset({"php"})
    words = ("FormRequest",)
    _STEPS = ("prepareForValidation", "authorize", "rules", "withValidator", "after", "passedValidation")

    def fillers(self, parameter: Declaration) -> Iterator[Frame]:
        host, written = parameter.parent, parameter.type
        if (
            written
            and "Request" in written.text
            and host
            and "private" not in host.flags
            and "Controller" in host.file.path
        ):
            for type_ in types_of(self.resolver, written):
                steps = self._STEPS if "FormRequest" in base_names(self.resolver, type_) else ()
                yield from (target for name in steps for target in frames_of(self.resolver, type_, name))

    def words_toward(self, function: Declaration) -> Iterable[Node]:
        return self.uses_of_owner(function) if function.name in self._STEPS else ()


class Extractors(Parameters):
    """Rocket, axum and actix make a handler's parameter from the request, by the trait that its type implements."""

    families = frozenset({"rust"})
    words = ("FromRequest", "FromRequestParts", "FromData", "FromParam")
    _MAKERS = ("from_request", "from_request_parts", "from_data", "from_param")
    _ROUTE = re.compile(r"get|post|put|patch|delete|head|options|route|on|any|to")

    def fillers(self, parameter: Declaration) -> list[Frame]:
        words = (word for word in parameter.type.walk() if word.word) if parameter.type else ()
        types = (
            type_
            for word in words
            if self.resolver.paths_defining(word.text)
            for type_ in types_of(self.resolver, word)
        )
        found = [target for type_ in types for name in self._MAKERS for target in frames_of(self.resolver, type_, name)]
        return found if found and parameter.parent and self._is_handler(parameter.parent) else []

    def _is_handler(self, function: Declaration) -> bool:
        """A helper that is passed the value makes nothing."""
        if any(self._ROUTE.fullmatch(head_of(mark)) for mark in function.decorators):
            return True
        calls = (use.parent for use in uses_of(self.resolver, function) if not use.call)
        return any(call and call.kind == "call" and self._ROUTE.fullmatch(head_of(call)) for call in calls)

    def words_toward(self, function: Declaration) -> Iterable[Node]:
        return self.uses_of_owner(function) if function.name in self._MAKERS else ()


class NestParameters(Parameters):
    """The pipe in `@Param("id", CratePipe)`, and the function behind a `createParamDecorator`."""

    families = frozenset({"ecmascript"})
    words = ("nestjs",)

    def fillers(self, parameter: Declaration) -> Iterator[Frame]:
        for mark in (mark for mark in parameter.decorators if mark.kind == "call"):
            pipes = (type_ for given in positional(mark) for type_ in types_of(self.resolver, given))
            yield from (target for pipe in pipes for target in frames_of(self.resolver, pipe, "transform"))
            for made in (found.declaration.value for found in ours_in(self.resolver, mark.callee)):
                given = positional(made) if made and head_of(made) == "createParamDecorator" else []
                tokens = (token for value in given for token in tokens_of(self.resolver, value))
                yield from (Frame(token.function.node) for token in tokens if isinstance(token, Callback))

    def words_toward(self, function: Declaration) -> Iterable[Node]:
        return self.uses_of_owner(function) if function.name == "transform" else ()
