"""Events, commands and messages of any dispatcher, joined by their keys."""

from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.resolve.overloads import arguments_of
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.convention import Convention, Named
from rlm_lsp.wiring.frames import Callback, Frame, Link, Mention, Text
from rlm_lsp.wiring.keys import Key, as_key, copies_of, keys_sent, name_of, senders_of, sending_strength
from rlm_lsp.wiring.servers import Server, is_handler_name, keys_selecting, outermost, servers_of
from rlm_lsp.wiring.stores import uses_of, uses_when_given
from rlm_lsp.wiring.tokens import enter


class Messages(Convention):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if (doubt := sending_strength(call)) is None:
            return
        for key in keys_sent(self.resolver, call, frame):
            servers = [server for server in servers_of(self.resolver, key) if not _holds(server, call)]
            for server in servers:
                weakness = doubt + server.doubt + among(len(servers)) * 0.5
                target = self._entered(server, key, call, frame)
                yield Link(server.kind, call, target, "possible", name_of(key), server.wire, weakness)

    def _entered(self, server: Server, key: Key, call: Node, frame: Frame) -> Frame:
        """A handler that switches on its message again must enter only this message's arm."""
        function = server.frame.region.declaration
        if not function or isinstance(key, Text):
            return server.frame
        return enter(self.resolver, Callback(function, server.frame), arguments_of(call)[-1:], frame)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        if declaration.kind != "function":
            return
        handed = [use for use in uses_of(self.resolver, declaration) if not use.call]
        handed += [inner for use in handed for inner in uses_when_given(self.resolver, use)]
        for owner in owners(self.resolver, declaration) if is_handler_name(declaration.name) else ():
            # A listener is registered by its class, as in `Sealed::class => [Counter::class]`.
            handed += (outermost(use.call or use) for use in uses_of(self.resolver, owner))
        for node in (declaration.node, *handed):
            yield from self._senders(node, declaration.node)

    def mentions_around(self, node: Node) -> Iterable[Mention]:
        places = (node, *uses_when_given(self.resolver, node))
        return (mention for place in places for mention in self._senders(place, node))

    def _senders(self, registration: Node, served: Node) -> Iterator[Mention]:
        for key, server in keys_selecting(self.resolver, registration):
            keys = (key, *copies_of(self.resolver, key)) if _holds(server, served) else ()
            senders = (call for sent in keys for call in senders_of(self.resolver, sent))
            yield from (
                Mention.at(server.kind, call, label=name_of(key)) for call in senders if not _holds(server, call)
            )

    def named(self, text: str) -> Iterator[Named]:
        key = Text(text)
        servers = servers_of(self.resolver, key) if as_key(key) else []
        if servers:
            senders = [Mention.at(servers[0].kind, call, label=text) for call in senders_of(self.resolver, key)]
            wires = [Mention.at(server.kind, server.wire, label=text) for server in servers]
            yield Named(text, wires, [server.frame for server in servers], senders)


def _holds(server: Server, node: Node) -> bool:
    region = server.frame.region
    return region.file is node.file and region.start <= node.start < region.end
