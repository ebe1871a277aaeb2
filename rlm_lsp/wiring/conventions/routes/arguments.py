"""Reads the arguments of registrations and annotations."""

from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.wiring import reading
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.frames import HOLE, Built
from rlm_lsp.wiring.reading import elements, receiver_of
from rlm_lsp.wiring.tokens import texts_of, tokens_of


def calls_named(file: File, names: Iterable[str]) -> list[Node]:
    """In the order of the source."""
    words = (word for name in names for word in file.nodes_with_text(name) if word.kind in ("name", "member"))
    return [word.call for word in sorted(words, key=lambda word: word.number) if word.call]


def name_of(node: Node) -> str:
    """The last word of a callee, a decorator or a class's name."""
    while node.children and node.kind in ("call", "new", "generic", "other"):
        node = node.children[0]
    return node.text


def positional(call: Node) -> list[Node]:
    given = call.arguments if call.kind in ("call", "new") else ()
    return [argument for argument in given if argument.kind not in ("labeled", "pair")]


def option(holder: Node, *names: str) -> Node | None:
    """A call's named argument, or an entry of a map, which may be among a call's arguments."""
    maps = [] if holder.kind == "map" else [given for given in holder.children if given.kind == "map"]
    return next(filter(None, (reading.option(it, *names) for it in (holder, *maps))), None)


def argument(call: Node, position: int, *names: str) -> Node | None:
    given = [node for node in positional(call) if node.kind != "map"]
    return option(call, *names) or (given[position] if position < len(given) else None)


def strings(node: Node | None) -> list[str]:
    return [element.text for element in elements(node) if element.kind == "string"]


def string(node: Node | None, default: str = "") -> str:
    return next(iter(strings(node)), default)


def paths_in(resolver: Resolver, node: Node | None) -> list[str]:
    """The texts of a path or of a list of them. One that is absent is empty, and one that is unknown is HOLE."""
    found = [text for element in elements(node) for text in texts_of(resolver, element) or [_pieced(element)]]
    return found or [""]


def _pieced(node: Node) -> str:
    """As in `[base, "/api"].concat()` and `settings.url("/api")`."""
    return "/".join([HOLE, *(part.text for part in node.walk() if part.kind == "string" and part.text[:1] == "/")])


def verbs_in(node: Node | None) -> tuple[str, ...]:
    """From `["GET"]`, `RequestMethod.GET`, `http.MethodGet` and the like."""
    words = (part.text.upper().removeprefix("METHOD") for part in (node.walk() if node else ()))
    return tuple(dict.fromkeys(verb for word in words for verb in word.split("|") if verb in VERBS))


def verb_named(name: str) -> tuple[str, ...]:
    verb = "DELETE" if name == "del" else name.upper()
    return (verb,) if verb in VERBS else ()


def chained(call: Node) -> Iterator[Node]:
    """The calls that are made on a call's result, each on the one before."""
    while call.parent and call.parent.kind == "member" and call.parent.call:
        yield (call := call.parent.call)


def chain_before(call: Node) -> Iterator[Node]:
    """The calls whose result a call is made on, nearest first."""
    while (receiver := receiver_of(call)) and receiver.kind in ("call", "new"):
        yield (call := receiver)


def decorated_by(node: Node) -> Declaration | None:
    declared = node.parent.declaration if node.parent else None
    return declared if declared and node in declared.decorators else None


def decorators_named(declaration: Declaration, *names: str) -> list[Node]:
    return [mark for mark in declaration.decorators if name_of(mark).removesuffix("Attribute") in names]


def is_abstract(type_: Declaration) -> bool:
    return type_.kind == "interface" or "abstract" in type_.file.line_text(type_.node.line).split()


def is_lambda(node: Node) -> bool:
    return node.kind == "define" and node.declaration is not None and node.declaration.kind == "function"


def listed(resolver: Resolver, node: Node | None) -> list[Node]:
    """Like `elements`, but also through a variable that holds the list."""
    held = [token.frame.region for token in tokens_of(resolver, node) if isinstance(token, Built)] if node else []
    return [element for region in held if region.kind in ("list", "tuple") for element in elements(region)] or elements(
        node
    )
