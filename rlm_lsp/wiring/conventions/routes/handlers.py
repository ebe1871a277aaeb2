"""From the expression that a registration gives to the code that runs."""

import re
from collections.abc import Iterable

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.hierarchy import upper_bounds
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.values import Class, Instance
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.conventions.routes.arguments import is_lambda, positional
from rlm_lsp.wiring.conventions.routes.model import Handler, Target
from rlm_lsp.wiring.frames import Callback, Frame
from rlm_lsp.wiring.guesses import is_unresolved, namesakes_of
from rlm_lsp.wiring.reading import heirs_of, receiver_of
from rlm_lsp.wiring.tokens import method_of, tokens_of

SERVING_METHODS = ("ServeHTTP", "__invoke", "__call__")
GUARDING_METHODS = (
    *("canActivate", "intercept", "transform", "use", "handle", "has_permission", "has_object_permission"),
    *("authenticate", "allow_request", "OnActionExecuting", "OnActionExecutionAsync", "OnAuthorization"),
    *("OnAuthorizationAsync", "InvokeAsync", *SERVING_METHODS),
)
MAX_WRAPPERS = 5


def target_of(resolver: Resolver, node: Node) -> Target:
    return Target(spellings_in(node), lambda: map(Handler, frames_of(resolver, node)))


def spellings_in(node: Node) -> tuple[str, ...]:
    parts = [node] if is_lambda(node) else node.walk(lambda part: part.kind != "define")
    return tuple(part.text for part in parts if part.kind in ("name", "member", "define"))


def frames_of(resolver: Resolver, node: Node, methods: Iterable[str] = SERVING_METHODS, depth: int = 0) -> list[Frame]:
    """A function, the one inside a wrapper such as `logged(show)`, a factory of one, or an object's `methods`."""
    if is_lambda(node):
        return [Frame(node)]
    if depth > MAX_WRAPPERS:
        return []
    if node.kind in ("call", "new"):
        return _frames_of_call(resolver, node, methods, depth)
    if node.kind not in ("name", "member"):
        return [frame for child in node.children[:1] for frame in frames_of(resolver, child, methods, depth + 1)]
    found = []
    for candidate in ours_in(resolver, node):
        declared = candidate.declaration
        if declared.kind in FUNCTION_KINDS:
            bodies = overrides_of(resolver, candidate, is_source) if "abstract" in declared.flags else []
            found += [Frame(body.node) for body in bodies or [declared]]
        for holder, value in _values_of(resolver, declared) if declared.kind in VARIABLE_KINDS else ():
            inner = frames_of(resolver, value, methods, depth + 1)
            is_within = any(holder.node in frame.region.ancestors() for frame in inner)
            found += [Frame(holder.node)] if is_within and (holder.symbol or holder.kind == "field") else inner
    found = found or _methods_of(resolver, node, methods)
    found = found or [Frame(it.function.node) for it in tokens_of(resolver, node) if isinstance(it, Callback)]
    if not found and node.kind == "member" and is_unresolved(resolver, node):
        namesakes = namesakes_of(resolver, node) or []
        return [Frame(namesakes[0].node)] if len(namesakes) == 1 else []
    return found


def _values_of(resolver: Resolver, variable: Declaration) -> list[tuple[Declaration, Node]]:
    """Its own, or for an interface's field those that the classes give it."""
    is_abstract = variable.parent and variable.parent.kind == "interface"
    heirs = heirs_of(resolver, variable) if is_abstract else []
    holders = [field for heir in heirs for field in heir.members(variable.name)] or [variable]
    return [(holder, holder.value) for holder in holders if holder.value]


def _frames_of_call(resolver: Resolver, call: Node, methods: Iterable[str], depth: int) -> list[Frame]:
    receiver = receiver_of(call)
    if receiver and call.callee.text == "bind":
        return frames_of(resolver, receiver, methods, depth + 1)
    if served := _methods_of(resolver, call, methods):
        return served
    last_first = positional(call)[::-1]
    for given in sorted(last_first, key=lambda node: not _is_function(resolver, node)):
        wrapped = frames_of(resolver, given, methods, depth + 1) if given.kind != "string" else []
        if wrapped and (len(last_first) == 1 or not all(_wraps_handler(frame.region) for frame in wrapped)):
            return wrapped
    called = frames_of(resolver, call.callee, methods, depth + 1) if call.callee.kind in ("name", "member") else []
    return [frame for frame in called if _may_make_handler(frame.region)]


def _is_function(resolver: Resolver, node: Node) -> bool:
    return is_lambda(node) or any(found.declaration.kind == "function" for found in ours_in(resolver, node))


def _wraps_handler(function: Node) -> bool:
    """As the middleware in `chain(show, logged)` does."""
    parameters = function.declaration.parameters if function.declaration else []
    return any(it.name == "next" and it.type and "Handler" in it.type.source for it in parameters[-1:])


def _may_make_handler(factory: Node) -> bool:
    """As opposed to making a value that a factory is given, such as a database."""
    result = factory.declaration.type if factory.declaration else None
    if result and result.source:
        return re.search(r"(?i)handler|func|middleware|=>", result.source) is not None
    return any(is_lambda(node) for node in factory.walk() if node is not factory)


def _methods_of(resolver: Resolver, node: Node, names: Iterable[str]) -> list[Frame]:
    return [frame for type_ in types_of(resolver, node) for frame in methods_named(resolver, type_, names)]


def methods_named(resolver: Resolver, type_: Declaration, names: Iterable[str]) -> list[Frame]:
    return [method.frame for name in names for method in method_of(resolver, type_, name) if method.frame]


def types_of(resolver: Resolver, node: Node) -> list[Declaration]:
    """Our classes that an expression names, or holds an instance of."""
    named = [found.declaration for found in ours_in(resolver, node) if found.declaration.kind in TYPE_KINDS]
    values = () if named else upper_bounds(resolver, resolver.infer(node))
    held = (value.type for value in values if isinstance(value, Class | Instance))
    return named or [type_ for type_ in held if not type_.file.is_library]
