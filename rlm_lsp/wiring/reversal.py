"""A convention whose mentions are found by trying its own links, so that the two directions always agree."""

from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.frames import Frame, Mention
from rlm_lsp.wiring.reading import calls_around, heirs_of
from rlm_lsp.wiring.stores import uses_of


class Reversible(Convention):
    def calls_toward(self, function: Declaration) -> Iterable[Node]:
        """The calls that may be linked to a function. Too many only cost time."""
        return ()

    def functions_toward(self, function: Declaration) -> Iterable[Declaration]:
        """The functions that it may run around."""
        return ()

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        if declaration.kind not in FUNCTION_KINDS:
            return
        for call in dict.fromkeys(self.calls_toward(declaration)):
            links = (link for link in self.links_of_call(call, Frame(call)) if link.target.region is declaration.node)
            yield from (Mention.at(link.kind, call, label=link.label) for link in links)
        for host in dict.fromkeys(self.functions_toward(declaration)):
            around = self.links_around(host, Frame(host.node))
            links = (link for link in around if link.target.region is declaration.node)
            yield from (Mention.at(link.kind, host.node, label=link.label) for link in links)

    def mentions_around(self, node: Node) -> Iterable[Mention]:
        function = node.declaration
        return self.mentions_of(function) if function and not function.name else ()

    def calls_with_owner(self, method: Declaration) -> Iterator[Node]:
        """Those that name a type which has this method."""
        for use in (use for heir in heirs_of(self.resolver, method) for use in uses_of(self.resolver, heir)):
            yield from calls_around(self.resolver, use)
