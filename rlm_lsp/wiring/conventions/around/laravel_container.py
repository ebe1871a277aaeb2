"""Laravel gets from a facade to the class that is bound for it, and from an ability's name to a policy's method."""

from collections.abc import Iterable, Iterator

from rlm_lsp.base.inflection import camelized
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.infer.calls import returned_by
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.frames import Callback, Frame, Link, Text
from rlm_lsp.wiring.keys import places_of
from rlm_lsp.wiring.reading import (
    argument,
    calls_named,
    elements,
    files_spelling,
    frames_of,
    head_of,
    positional,
    receiver_of,
    types_named,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.tokens import method_of, texts_of, tokens_of

_BINDS = ("bind", "singleton", "scoped", "instance", "alias", "bindIf", "singletonIf")
_MAKES = ("app", "resolve", "make")
_AUTHORIZES = ("authorize", "can", "cannot", "cant", "allows", "denies", "check", "inspect")


class Container(Reversible):
    families = frozenset({"php"})
    words = ("Illuminate",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if not (receiver := receiver_of(call)):
            return
        if "path" in call.callee.flags:
            accessors = (
                found
                for type_ in types_of(self.resolver, receiver)
                for found in method_of(self.resolver, type_, "getFacadeAccessor")
            )
            keys = [key for accessor in accessors for key in returned_by(accessor.function)]
        else:
            keys = (
                positional(receiver)[:1]
                if head_of(receiver) in _MAKES and not ours_in(self.resolver, call.callee)
                else []
            )
        types = [type_ for key in keys for type_ in self._bound_to(key)]
        for type_ in types:
            for target in frames_of(self.resolver, type_, call.callee.text, call.arguments, frame):
                yield Link("dependency", call, target, label=head_of(receiver), doubt=0.1 + among(len(types)))

    @memoized
    def _bound_to(self, key: Node) -> list[Declaration]:
        """A name may be bound to an interface, and that to a class."""
        resolver = self.resolver
        places = (place for text in texts_of(resolver, key) for place in places_of(resolver, Text(text)))
        bindings = [place.parent for place in places if place.parent and head_of(place.parent) in _BINDS]
        found = [*types_of(resolver, key), *self._made_by(bindings)]
        for interface in [type_ for type_ in found if type_.kind == "interface"]:
            files = (file for verb in _BINDS for file in files_spelling(resolver, [interface.name, verb]))
            calls = calls_named(dict.fromkeys(files), _BINDS)
            found += self._made_by(call for call in calls if interface in types_of(resolver, argument(call, 0)))
        return [type_ for type_ in dict.fromkeys(found) if type_.kind == "class"] or found[:1]

    def _made_by(self, bindings: Iterable[Node]) -> Iterator[Declaration]:
        for value in (value for call in bindings for value in positional(call)):
            makers = [token.function for token in tokens_of(self.resolver, value) if isinstance(token, Callback)]
            for result in [result for maker in makers for result in returned_by(maker)] or [value]:
                yield from types_of(self.resolver, argument(result, 0) if head_of(result) in _MAKES else result)

    def calls_toward(self, function: Declaration) -> Iterable[Node]:
        if not function.parent or not function.name or function.name.startswith("__"):
            return ()
        facades = (
            type_
            for file in files_spelling(self.resolver, ["getFacadeAccessor"])
            for type_ in file.declarations("class")
        )
        words = ["app", *(facade.name for facade in facades)]
        return calls_named(
            (file for word in words for file in files_spelling(self.resolver, [word, function.name])), [function.name]
        )


class Policies(Reversible):
    families = frozenset({"php"})
    words = ("Policies",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        given = positional(call) if call.kind == "call" and call.callee.text in _AUTHORIZES else []
        models = (
            model
            for subject in given[1:2]
            for first in elements(subject)[:1]
            for model in types_of(self.resolver, first, frame)
        )
        for policy in (
            policy for model in models for policy in types_named(self.resolver, f"{model.name}Policy", call.file)
        ):
            for ability in texts_of(self.resolver, given[0], frame):
                first, _, rest = ability.partition("-")
                for target in frames_of(self.resolver, policy, first + camelized(rest.replace("-", "_"))):
                    yield Link("middleware", call, target, label="policy", doubt=0.1)

    def calls_toward(self, function: Declaration) -> Iterable[Node]:
        if not function.parent or not function.parent.name.endswith("Policy"):
            return ()
        model = function.parent.name.removesuffix("Policy")
        files = (file for verb in _AUTHORIZES for file in files_spelling(self.resolver, [verb, model], function))
        return calls_named(files, _AUTHORIZES)
