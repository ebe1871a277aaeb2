"""An object that is handed to a library's executor, thread or timer has its one method run."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import owners, upper_bounds
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.values import Candidate, Instance
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.frames import Built, Frame, Link, Mention
from rlm_lsp.wiring.stores import uses_of
from rlm_lsp.wiring.tokens import method_of, tokens_of

_RUNS = re.compile(
    r"(?i)thread|execute|submit|schedule\w*|(?:run|supply)Async|post(?:Delayed)?|invoke(?:Later|All)|start"
)
_METHODS = ("run", "call", "Run")


class Tasks(Convention):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        resolver, callee = self.resolver, call.callee
        if call.kind == "operation" or not _RUNS.fullmatch(callee.text) or ours_in(resolver, callee):
            return
        is_own_start = callee.text.lower() == "start" and callee.kind == "member"
        for task in callee.children[:1] if is_own_start else call.arguments[:1]:
            built = [
                token.type for token in tokens_of(resolver, task, frame) if isinstance(token, Built) and token.type
            ]
            held = (value.type for value in upper_bounds(resolver, resolver.infer(task)) if isinstance(value, Instance))
            types = built or [type_ for type_ in held if not type_.file.is_library]
            found = [
                it.frame
                for type_ in types
                for name in _METHODS
                for it in method_of(resolver, type_, name)
                if it.frame and not it.function.parameters
            ]
            if not built:
                bases = [
                    Candidate(it.region.declaration, (), Instance(it.receiver))
                    for it in found
                    if it.region.declaration and it.receiver
                ]
                found += (Frame(other.node) for base in bases for other in overrides_of(resolver, base, is_source))
            yield from (Link("job", call, target, doubt=0.2 + among(len(found))) for target in found)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        for owner in owners(self.resolver, declaration) if declaration.name in _METHODS else ():
            for made in filter(None, (use.call for use in uses_of(self.resolver, owner))):
                if made.parent and made.parent.kind in ("call", "new") and _RUNS.fullmatch(made.parent.callee.text):
                    yield Mention.at("job", made.parent)
