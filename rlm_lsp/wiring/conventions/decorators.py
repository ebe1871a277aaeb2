"""A decorator of ours runs around the function that it is put on."""

from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.frames import Frame, Link

DETOUR = 1.5


class Decorators(Convention):
    def links_around(self, function: Declaration, frame: Frame) -> Iterator[Link]:
        for decorator in function.decorators:
            word = decorator.callee if decorator.kind == "call" else decorator
            for found in ours_in(self.resolver, word):
                # The wrapper calls its parameter, which is this function and no other that bears the decorator.
                layers = [found.declaration, *_closures(found.declaration)]
                bindings = tuple((layer.parameters[0], ()) for layer in layers if layer.parameters)
                for wrapper in layers[1:][-1:] if found.declaration.kind == "function" else ():
                    target = Frame(wrapper.node, bindings)
                    yield Link("middleware", word, target, "resolved", word.text, doubt=0.1, detour=DETOUR)


def _closures(function: Declaration) -> list[Declaration]:
    """The functions that are nested in it, each in the one before."""
    inner = function.inner.of_kind("function") if function.inner else []
    return [inner[-1], *_closures(inner[-1])] if inner else []
