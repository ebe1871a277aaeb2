"""Names that an ORM derives from one of ours: Eloquent's scopes and accessors, and Spring Data's query methods."""

import re
from collections.abc import Iterable, Iterator

from rlm_lsp.base.inflection import underscored
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.frames import Frame, Link, Mention
from rlm_lsp.wiring.reading import (
    calls_named,
    files_spelling,
    heirs_of,
    lineage_of,
    links_in_chain,
    receiver_of,
    type_arguments,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.stores import uses_of


class EloquentScopes(Reversible):
    """`Crate::ripe()` runs `scopeRipe`, and `$crate->net_weight` runs `getNetWeightAttribute` or `netWeight`."""

    families = frozenset({"php"})
    words = ("Eloquent",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        word, receiver = call.callee.text if call.kind == "call" else "", receiver_of(call)
        name = f"scope{word[:1].upper()}{word[1:]}"
        paths = list(filter(is_source, self.resolver.paths_defining(name))) if receiver and word else []
        if receiver and paths and not any(found.is_certain for found in ours_in(self.resolver, call.callee)):
            scopes = [
                found for found in declarations_named(self.resolver, name, paths) if self._may_have(receiver, found)
            ]
            yield from (Link("query", call, Frame(scope.node), doubt=0.1 + among(len(scopes))) for scope in scopes)

    def _may_have(self, receiver: Node, method: Declaration) -> bool:
        for part in links_in_chain(receiver):
            types = types_of(self.resolver, part)
            if types and (part is receiver or part.kind == "call" or part.text[:1].isupper()):
                holders = owners(self.resolver, method)
                return any(holder in lineage_of(self.resolver, type_) for type_ in types for holder in holders)
        return True

    def calls_toward(self, function: Declaration) -> Iterable[Node]:
        scope = re.fullmatch(r"scope([A-Z])(\w*)", function.name)
        names = [scope[1].lower() + scope[2]] if scope else []
        return calls_named(files_spelling(self.resolver, names, function), names) if names else ()

    def mentions_outside_source(self, declaration: Declaration) -> Iterator[Mention]:
        accessor = re.fullmatch(r"([gs])et(\w+)Attribute", declaration.name)
        is_cast = (
            declaration.kind == "function" and declaration.type is not None and declaration.type.text == "Attribute"
        )
        if not accessor and not is_cast:
            return
        name = underscored(accessor[2] if accessor else declaration.name)
        for word in (
            word for file in files_spelling(self.resolver, [name], declaration) for word in file.nodes_with_text(name)
        ):
            is_suited = not accessor or word.is_assigned == (accessor[1] == "s")
            if word.kind == "member" and not word.call and is_suited and self._may_have(word.children[0], declaration):
                yield Mention.at("query", word)


class SpringData(Convention):
    """`findByRemarkContaining` in a repository of `Crate` queries its field `remark`, and so may a `@Query`."""

    families = frozenset({"jvm"})
    words = ("springframework",)

    def mentions_outside_source(self, declaration: Declaration) -> Iterator[Mention]:
        if declaration.kind not in ("field", "property") or not (name := declaration.name):
            return
        before = "By|And|Or|_"
        after = (
            r"$|_|Id|And|Or|Is|In|Not|Like|Between|Less|Greater|Before|After|Contain|Start|End|Equals|True|False"
            "|Null|Ignor|Asc|Desc"
        )
        derived = re.compile(rf"(?:{before}){re.escape(name[0].upper() + name[1:])}(?:{after})")
        in_query = re.compile(rf"\w\.{re.escape(name)}\b")
        for use in (use for entity in heirs_of(self.resolver, declaration) for use in uses_of(self.resolver, entity)):
            base = use.parent
            repository = base.parent.declaration if base and base.parent and use in type_arguments(base)[:1] else None
            for method in (
                repository.inner.of_kind("function")
                if repository and repository.inner and repository.kind == "interface"
                else ()
            ):
                queries = [mark for mark in method.decorators if "Query" in mark.source[:20]]
                yield from (Mention.at("query", mark) for mark in queries if in_query.search(mark.source))
                yield from [Mention.at("query", method.node)] if not queries and derived.search(method.name) else ()
