"""Remote calls that name a procedure, not a path: gRPC, tRPC and GraphQL."""

import re
from collections.abc import Iterator
from functools import cached_property

from rlm_lsp.base.inflection import camelized, underscored
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.conventions.routes.arguments import is_lambda, name_of, option
from rlm_lsp.wiring.conventions.routes.handlers import frames_of
from rlm_lsp.wiring.frames import Frame, Link, Mention
from rlm_lsp.wiring.reading import receiver_of
from rlm_lsp.wiring.stores import source_holding, uses_of

HOLDERS = Limit(60, "Only {most} of the files that spell `{name}` were searched for a remote procedure.")

_GENERATED = re.compile(
    r"\.(?:pb|pb\.gw|connect)\.go$|_pb2?(?:_grpc)?\.|_grpc_pb\.|Grpc\.(?:java|cs)$|/gen(?:erated)?/"
)
_RPC = re.compile(r"\bservice\s+(\w+)|\brpc\s+(\w+)\s*\(\s*(?:stream\s+)?(?:[\w.]*\.)?(\w+)")
_OPERATION = re.compile(r"\b(query|mutation|subscription)\b[^{}`]*\{\s*(?:\w+\s*:\s*)?(\w+)")


class _Procedures(Convention):
    """The reverse of a link is found by trying the calls that spell the procedure's name."""

    def name_served_by(self, declaration: Declaration) -> str:
        raise NotImplementedError

    def calls_at(self, word: Node) -> list[Node]:
        return [word.call] if word.call else []

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        name = self.name_served_by(declaration)
        for spelling in _spellings(name) if name else ():
            for file in self.resolver.files(HOLDERS.take(self.resolver.paths_holding(spelling), name=spelling)):
                words = [
                    *file.nodes_with_text(spelling),
                    *(it for it in file.nodes_of_kind("string") if f" {spelling}" in it.text),
                ]
                for call in (call for word in words for call in self.calls_at(word)):
                    links = (it for it in self.links_of_call(call, Frame(call)) if it.target.region is declaration.node)
                    yield from (Mention.at("route", call, label=link.label) for link in links)

    def mentions_around(self, node: Node) -> Iterator[Mention]:
        return self.mentions_of(node.declaration) if node.declaration else iter(())

    def functions_named(self, *names: str) -> list[Declaration]:
        resolver, found = self.resolver, list[Declaration]()
        for name in dict.fromkeys(names):
            paths = [path for path in resolver.paths_defining(name) if is_source(path) and not _GENERATED.search(path)]
            found += declarations_named(resolver, name, HOLDERS.take(paths, name=name))
        return [function for function in found if function.kind == "function" and "abstract" not in function.flags]


class Grpc(_Procedures):
    words = ("grpc", "Grpc", "tonic", "connectrpc", "GRPC")

    @cached_property
    def _rpcs(self) -> dict[str, list[tuple[str, str, str]]]:
        """The service, the name and the request's type of each, by its name in snake case."""
        found, service = dict[str, list[tuple[str, str, str]]](), ""
        for path in (path for path in self.resolver.paths if path.endswith(".proto")):
            for opened, name, request in _RPC.findall(self.resolver.text(path)):
                service = opened or service
                if name:
                    found.setdefault(underscored(name), []).append((service, name, request))
        return found

    def name_served_by(self, declaration: Declaration) -> str:
        return declaration.name if underscored(declaration.name) in self._rpcs else ""

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        stub = receiver_of(call) if self._rpcs else None
        rpcs = self._rpcs.get(underscored(call.callee.text.removesuffix("Async")), []) if stub else []
        if not stub or not rpcs or _GENERATED.search(call.file.path):
            return
        known = ours_in(self.resolver, call.callee)
        if any(not _GENERATED.search(found.declaration.file.path) for found in known):
            return
        holders = (found.declaration for found in ours_in(self.resolver, stub))
        written = " ".join(
            [stub.source, *(node.source for it in holders for node in (it.type, it.value) if node)]
        ).lower()
        if known or re.search("stub|client", written):
            for service, name, request in [it for it in rpcs if it[0].lower() in written.replace("_", "")] or rpcs:
                servers = [it for it in self.functions_named(*_spellings(name)) if self._serves(it, service, request)]
                doubt = 0.2 + among(len(servers))
                yield from (
                    Link("route", call, Frame(it.node), label=f"{service}/{name}", doubt=doubt) for it in servers
                )

    def _serves(self, function: Declaration, service: str, request: str) -> bool:
        """Its class has the generated base, or it takes the request, as in Go, or it is marked."""
        bases = (
            base.source
            for owner in (*owners(self.resolver, function), function.parent)
            if owner
            for base in owner.bases
        )
        types = " ".join(parameter.type.source for parameter in function.parameters if parameter.type)
        takes_request = re.search(rf"\b{request}\b", types) and re.search("Context|ServerUnaryCall|Request<", types)
        is_marked = any(name_of(mark).startswith("Grpc") for mark in function.decorators)
        generated = re.compile(rf"{service}(?:\b|Grpc|Impl|Coroutine|Base|Servicer|Server|Handler|Controller)")
        return bool(is_marked or takes_request or any(map(generated.search, bases)))


class Trpc(_Procedures):
    families = frozenset({"ecmascript"})
    words = ("initTRPC",)
    _CALLS = re.compile(
        r"use(?:Suspense)?(?:Infinite)?(?:Query|Mutation|Subscription)|query|mutate|subscribe|fetch|\w+Options"
    )
    _OF_CALLER = re.compile(r"(?i)\w*(?:caller|trpc\w*|client|api)\.\w+\.\w+")

    def name_served_by(self, declaration: Declaration) -> str:
        call = declaration.node.parent
        is_procedure = call and call.kind == "call" and call.callee.text in ("query", "mutation", "subscription")
        return call.parent.text if is_procedure and call and call.parent else ""

    def calls_at(self, word: Node) -> list[Node]:
        return list(filter(None, [word.call or (word.parent and word.parent.call)]))

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        is_direct = call.kind == "call" and self._OF_CALLER.fullmatch(call.callee.source)
        named = call.callee if is_direct else receiver_of(call)
        if not named or named.kind != "member" or not (is_direct or self._CALLS.fullmatch(call.callee.text)):
            return
        found, router = self._procedures(named.text), named.children[0].text
        if named.children[0].kind == "member":
            found = [it for it in found if _is_within(it, router.lower().removesuffix("s"))] or found[: len(found) == 1]
        for made in found:
            for target in frames_of(self.resolver, made.arguments[-1]):
                yield Link("route", call, target, label=f"{router}.{named.text}", doubt=0.2 + among(len(found)))

    @memoized
    def _procedures(self, name: str) -> list[Node]:
        """The `.query(…)` and `.mutation(…)` calls that routers hold under a name."""
        resolver = self.resolver
        paths = [path for path in source_holding(resolver, name) if re.search("(?i)procedure", resolver.text(path))]
        holders = (it for file in resolver.files(HOLDERS.take(paths, name=name)) for it in file.nodes_with_text(name))
        values = (holder.children[-1] for holder in holders if holder.kind in ("labeled", "define") and holder.children)
        return [
            it
            for it in values
            if it.kind == "call" and it.arguments and name_of(it) in ("query", "mutation", "subscription")
        ]


class GraphQl(_Procedures):
    words = ("graphql", "gql", "graphene", "strawberry")
    _CALLS = re.compile(r"use\w*(?:Query|Mutation|Subscription)|query|mutate|mutation|request|watchQuery|subscribe")

    def name_served_by(self, declaration: Declaration) -> str:
        holder = declaration.node.parent
        name = declaration.name or (holder.text if holder and holder.kind == "labeled" else "")
        is_served = declaration.kind == "function" and _is_resolver(declaration, "query|mutation|subscription")
        return name.removeprefix("resolve_") if is_served else ""

    def calls_at(self, word: Node) -> list[Node]:
        holder = next((node.declaration for node in word.ancestors() if node.kind == "define"), None)
        uses = uses_of(self.resolver, holder) if word.kind == "string" and holder and holder.kind == "variable" else []
        return [call for use in (word, *uses) for call in use.ancestors() if call.kind == "call"]

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind != "call" or not call.arguments or not self._CALLS.fullmatch(call.callee.text):
            return
        given = option(call, "query", "mutation", "document") or call.arguments[0]
        document = next(filter(None, (found.declaration.value for found in ours_in(self.resolver, given))), given)
        texts = (node.text for node in document.walk() if node.kind == "string")
        if operation := _OPERATION.search(" ".join(texts)):
            kind, field = operation.groups()
            resolvers = [it for it in self._functions(field) if _is_resolver(it, kind)]
            doubt = 0.2 + among(len(resolvers))
            yield from (Link("route", call, Frame(it.node), label=f"{kind} {field}", doubt=doubt) for it in resolvers)

    def _functions(self, field: str) -> list[Declaration]:
        resolver = self.resolver
        paths = [
            path
            for path in source_holding(resolver, field)
            if re.search(r"(?:Query|Mutation|Subscription)\s*[:=]", resolver.text(path))
        ]
        entries = (it for file in resolver.files(HOLDERS.take(paths, name=field)) for it in file.nodes_with_text(field))
        held = [
            it.children[0].declaration
            for it in entries
            if it.kind == "labeled" and it.children and is_lambda(it.children[0])
        ]
        named = self.functions_named(*_spellings(field), f"resolve_{underscored(field)}")
        return list(dict.fromkeys([*named, *filter(None, held)]))


def _spellings(name: str) -> list[str]:
    """As each language's generated code spells it."""
    capital = camelized(name) if "_" in name else name[:1].upper() + name[1:]
    return list(dict.fromkeys([capital, capital[:1].lower() + capital[1:], underscored(name), f"{capital}Async"]))


def _is_within(node: Node, word: str) -> bool:
    return word in node.file.path.lower() or any(word in holder.text.lower() for holder in node.ancestors())


def _is_resolver(function: Declaration, kind: str) -> bool:
    """It is marked `@Mutation`, or is in something that is named `Mutation`, `MutationType` or `mutationResolver`."""
    holders = (it.text for it in function.node.ancestors() if it.kind in ("define", "labeled") and not is_lambda(it))
    names = [*map(name_of, function.decorators), *holders, function.owner.source if function.owner else ""]
    return any(re.fullmatch(rf"(?i)\*?(?:dgs)?(?:{kind})(?:s|type|root|resolvers?|mapping)?", name) for name in names)
