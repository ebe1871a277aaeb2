"""A queue or a channel joins the code that puts work in to the code that takes it out."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import VARIABLE_KINDS
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.frames import Frame, Link, Mention
from rlm_lsp.wiring.reading import links_in_chain
from rlm_lsp.wiring.stores import calls_to, uses_of

MAX_CONSUMERS = 12
ACCESSOR_BYTES = 1500
"""A function as short as this that takes from a queue does so for its callers."""

_PUT = re.compile(r"(?i)(?:try|blocking)?_?(?:put|offer|add|push|append|enqueue|send|write|emit|next|post)\w*|<<")
_LINKS_IN = re.compile(r"(?i)\w*(?:insert_(?:tail|head)|add_tail|_push\w*|enqueue|AddNodeTail)")
"""C's lists are filled by functions and macros."""
_QUEUE = re.compile(r"(?i)\bchan\b|queue|deque|channel|\bsender\b|subject|pending|inbox|mailbox|SharedFlow")
_NOT_TAKING = re.compile(
    r"(?i)len(?:gth)?|size|count|is_?empty|clear|close|cap|make|qsize|contains|any|\w*(?:empty|init|insert\w*)"
)
_ACCESSOR = re.compile(
    r"(?i)(?:try)?_?(?:get|take|next|pop|poll|dequeue|receive|recv|read|retrieve|fetch)|queue|enumera|iter"
)


class Queues(Convention):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        for queue in self._written_by(call):
            consumers = [found for found in self._consumers(queue) if found is not call.scope.function]
            label = f"{queue.parent.name}.{queue.name}" if queue.parent and queue.parent.name else queue.name
            for consumer in consumers if len(consumers) <= MAX_CONSUMERS else ():
                yield Link("queue", call, Frame(consumer.node), label=label, doubt=0.5 + among(len(consumers)))

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        node = declaration.node
        words = node.file.words_in((node.start, node.end)) if declaration.kind == "function" else []
        receivers = (word for word in words if word.parent and word.parent.kind in ("take", "member") and not word.call)
        for queue in dict.fromkeys(found for word in receivers for found in self._queues(word)):
            if declaration in self._consumers(queue):
                puts = filter(None, map(_put_through, uses_of(self.resolver, queue)))
                yield from (Mention.at("queue", put, label=queue.name) for put in puts)

    def _written_by(self, call: Node) -> list[Declaration]:
        if call.kind == "operation":
            return self._queues(call.children[0])
        callee = call.callee
        if callee.kind == "name" and _LINKS_IN.fullmatch(callee.text):
            lists = (part for argument in call.arguments[:2] for part in (argument, *argument.children[:1]))
            return [queue for part in lists for queue in self._queues(part, part.source)]
        if callee.kind != "member" or not _PUT.fullmatch(callee.text) or ours_in(self.resolver, callee):
            return []
        holder = callee.children[0]
        local = next((it.declaration for it in ours_in(self.resolver, holder) if it.declaration.scope.function), None)
        # A sender is often cloned or locked into a local first.
        origin = local.value if local and local.kind == "variable" and _QUEUE.search(holder.text) else None
        sources = [holder, *holder.children[: holder.kind == "member"], *links_in_chain(origin)]
        return next(filter(None, map(self._queues, sources)), [])

    def _queues(self, node: Node, written: str = "") -> list[Declaration]:
        """The fields and globals that it names, if their name, their type or their value says that they are queues."""
        held = (found.declaration for found in ours_in(self.resolver, node) if found.declaration.kind in VARIABLE_KINDS)
        shared = (found for found in held if found.kind == "field" or not found.scope.function)
        return [found for found in shared if _QUEUE.search(written + found.file.line_text(found.node.line)[:300])]

    @memoized
    def _consumers(self, queue: Declaration) -> list[Declaration]:
        takers = [use.scope.function for use in uses_of(self.resolver, queue) if _takes(use)]
        found = list(dict.fromkeys(filter(None, takers)))
        for function in found:
            is_accessor = _ACCESSOR.match(function.name) and function.node.end - function.node.start < ACCESSOR_BYTES
            callers = (call.scope.function for call in calls_to(self.resolver, function)) if is_accessor else ()
            found += [caller for caller in dict.fromkeys(callers) if caller and caller not in found][
                : MAX_CONSUMERS + 1 - len(found)
            ]
        return found


def _put_through(use: Node) -> Node | None:
    parent = use.parent
    call = parent.parent if parent and parent.kind == "operation" and parent.text == "&" else parent
    if call and call.kind == "call" and _LINKS_IN.fullmatch(call.callee.text):
        return call
    if parent and parent.kind == "operation" and parent.text == "<-" and parent.children[0] is use:
        return parent
    return parent.call if parent and parent.kind == "member" and _PUT.fullmatch(parent.text) else None


def _takes(use: Node) -> bool:
    parent = use.parent
    if not parent or use.is_assigned or use.kind == "labeled" or _put_through(use):
        return False
    parent = parent.parent if parent.kind == "operation" and parent.text == "&" and parent.parent else parent
    name = parent.text if parent.kind == "member" else parent.callee.text if parent.kind == "call" else ""
    return not _NOT_TAKING.fullmatch(name) and parent.kind not in ("operation", "if")
