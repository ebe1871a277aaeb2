"""A channel whose two ends go by different names: `let (tx, rx) = channel()`, or a queue that is handed on.

The sending end is followed back to the call that made it, and that call's value forward to whatever receives from it.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import VARIABLE_KINDS
from rlm_lsp.resolve.infer.calls import returned_by
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import arguments_of, fill, functions_called
from rlm_lsp.resolve.values import candidates_in
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.reading import head_of, receiver_of
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.stores import arguments_for, calls_to, stores_into, uses_of

STEPS = Limit(300, "A channel was followed through only {most} of the places that hold it.")

_SENDS = re.compile(r"(?:try_|blocking_|unbounded_)?send(?:_async|_blocking|_replace|_timeout)?")
_RECEIVES = re.compile(r"(?:try_|blocking_)?(?:recv|next|iter|into_iter|changed|for_each)(?:_\w+)?")
_MAKES = re.compile(r"\w*channel|bounded|unbounded")
_PUTS = re.compile(r"(?:async_)?put(?:_nowait|_async)?|offer|[eE]nqueue")
_GETS = re.compile(r"(?:async_)?get(?:_nowait|_async)?|take|poll|drainTo|(?:Try)?[dD]equeue")
_QUEUE = re.compile(r"(?i)(?:^|_)q$|queue$")
_KEEPS = re.compile(
    r"clone|as_ref|as_mut|unwrap|expect|lock|read|take|(?:re)?subscribe|into\w*|fuse|borrow\w*|to_owned"
)
_WRAPS = ("new", "Some", "Ok", "clone")


class Channels(Reversible):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if not (end := _sent_through(call)):
            return
        takes = (take for made in self._origins(end) for take in self._ends(made) if _receives(take))
        consumers = dict.fromkeys(filter(None, (take.scope.function for take in takes)))
        consumers.pop(call.scope.function, None)  # type: ignore[arg-type]
        for consumer in consumers:
            yield Link("queue", call, Frame(consumer.node), label=end.text, doubt=0.3 + among(len(consumers)))

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        words = function.file.words_in((function.node.start, function.node.end))
        for made in dict.fromkeys(made for word in words if _receives(word) for made in self._origins(word)):
            holders = (end.parent for end in self._ends(made) if end.parent)
            yield from (send for holder in holders if _sent_through(send := holder.call or holder))

    @memoized
    def _origins(self, end: Node) -> list[Node]:
        return [node for node in _closure(end, self._sources) if _makes(node)]

    @memoized
    def _ends(self, made: Node) -> list[Node]:
        return _closure(made, self._destinations)

    def _variables(self, word: Node) -> list[Declaration]:
        found = candidates_in(self.resolver.resolve(word)) if word.kind in ("name", "member", "labeled") else []
        return [candidate.declaration for candidate in found if candidate.declaration.kind in VARIABLE_KINDS]

    def _functions(self, call: Node) -> list[Declaration]:
        called = (function.declaration for function in functions_called(self.resolver, call))
        return [function for function in called if not function.file.is_library]

    def _sources(self, node: Node) -> Iterator[Node]:
        for variable in self._variables(node):
            yield from [variable.value] if variable.value else ()
            yield from (store.value for store in stores_into(self.resolver, variable))
            yield from arguments_for(self.resolver, variable) if variable.kind == "parameter" else ()
        if node.kind == "call" and not _makes(node):
            yield from (result for function in self._functions(node) for result in returned_by(function))
        yield from _carried_by(node)

    def _destinations(self, node: Node) -> Iterator[Node]:
        if not (parent := node.parent):
            return
        holder = parent.call or parent if parent.kind == "member" else parent
        yield from [holder] if node in _carried_by(holder) else ()
        variables = self._variables(parent) if parent.kind == "labeled" else []
        if parent.kind == "assign" and parent.children[-1] is node:
            target = parent.children[0]
            variables = self._variables(target.children[0] if target.kind == "index" else target)
        elif parent.kind in ("call", "new") and node in parent.arguments:
            filled = (pair for function in self._functions(parent) for pair in fill(function, arguments_of(parent)))
            variables = [parameter for given, parameter in filled if parameter and given is node]
        variables += node.file.derived(_variables_by_value).get(node, ())
        yield from (use for variable in variables for use in uses_of(self.resolver, variable))
        if (function := node.scope.function) and node in returned_by(function):
            yield from calls_to(self.resolver, function)


def _closure(start: Node, step: Callable[[Node], Iterable[Node]]) -> list[Node]:
    found = [start]
    for node in found:
        if not STEPS.allows(len(found)):
            break
        found += [other for other in dict.fromkeys(step(node)) if other not in found]
    return found


def _variables_by_value(file: File) -> dict[Node, list[Declaration]]:
    """A pattern's variables are listed under the whole value that it takes apart."""
    found: dict[Node, list[Declaration]] = {}
    for variable in file.declarations("variable", "field"):
        if value := variable.value:
            found.setdefault(value.children[0] if value.kind == "part" else value, []).append(variable)
    return found


def _carried_by(node: Node) -> tuple[Node, ...]:
    """The operands that are still the same channel in its value."""
    if node.kind == "call":
        if (receiver := receiver_of(node)) and "path" not in node.callee.flags:
            return (receiver,) if _KEEPS.fullmatch(node.callee.text) else ()
        return node.arguments[:1] if node.callee.text in _WRAPS else ()
    is_kept = node.kind in ("part", "cast", "index") or (
        node.kind == "take" and node.text in ("await", "unwrap", "deref")
    )
    is_kept = is_kept or (node.kind == "operation" and node.text in ("&", "*"))
    return node.children[:1] if is_kept else node.children if node.kind == "tuple" else ()


def _makes(node: Node) -> bool:
    if node.kind in ("call", "new") and head_of(node).endswith("Queue"):
        return True
    if node.kind != "call" or not _has_channels(node):
        return False
    if node.callee.text == "make":
        return bool(node.arguments) and head_of(node.arguments[0]) == "__chan__"
    return bool(_MAKES.fullmatch(node.callee.text)) and (node.callee.kind == "name" or "path" in node.callee.flags)


def _has_channels(node: Node) -> bool:
    return node.file.path.endswith((".go", ".rs"))


def _sent_through(call: Node) -> Node | None:
    if not _has_channels(call):
        end = receiver_of(call) if call.kind == "call" and _PUTS.fullmatch(call.callee.text) else None
        return end if end and _QUEUE.search(end.text) else None
    if call.kind == "operation":
        return call.children[0] if call.text == "<-" else None
    return receiver_of(call) if call.kind == "call" and _SENDS.fullmatch(call.callee.text) else None


def _receives(end: Node) -> bool:
    parent = end.parent
    if not parent:
        return False
    if not _has_channels(end):
        return bool(parent.call and _GETS.fullmatch(parent.text) and _QUEUE.search(end.text))
    return (
        parent.text in ("each", "key")
        if parent.kind == "take"
        else bool(parent.call and _RECEIVES.fullmatch(parent.text))
    )
