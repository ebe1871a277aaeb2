"""A function's name in a string, as `getattr`, `send` and task queues take it."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import is_member
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.frames import HOLE, Frame, Link, Mention, Text
from rlm_lsp.wiring.keys import keys_sent, places_of, sending_strength
from rlm_lsp.wiring.reading import function_in
from rlm_lsp.wiring.tokens import is_own_receiver, texts_of

MAX_NAMESAKES = 12
MAX_SIBLINGS = 40

_LOOKS_UP = re.compile(
    r"getattr|(?:public_|__)?send(?:__)?|try|method|[gG]et(?:Declared)?Method|MethodByName|call_user_func\w*|import_string"
    r"|methodcaller|attrgetter|Popen|import_module|locate|resolve_name"
)
_PATH = re.compile(r"[\w.:#@\\/]*?([A-Za-z_]\w*[!?]?)")


class Reflection(Convention):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        is_lookup = bool(_LOOKS_UP.fullmatch(call.callee.text)) if call.kind == "call" else False
        if not is_lookup and (call.kind != "call" or sending_strength(call) is None):
            return
        arguments = [
            part for given in call.arguments[:3] for part in (given.children[:6] if given.kind == "list" else (given,))
        ]
        texts = [text for argument in arguments for text in texts_of(self.resolver, argument, frame)]
        texts += (
            [] if is_lookup else [key.value for key in keys_sent(self.resolver, call, frame) if isinstance(key, Text)]
        )
        for text in dict.fromkeys(texts):
            if HOLE in text:
                found = self._siblings(call, text) if is_lookup else []
            else:
                found = self._functions(text) if is_lookup or _is_distinctive(text) else []
            for function in found:
                doubt = among(len(found)) + (0.4 if is_lookup else 1.0)
                yield Link("string", call, Frame(function.node), label=text.replace(HOLE, "*"), doubt=doubt)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        function = function_in(declaration)
        if function.kind == "function" and _is_distinctive(declaration.name):
            for place in places_of(self.resolver, Text(declaration.name)):
                call = next(
                    (node for _, node in zip(range(2), place.ancestors(), strict=False) if node.kind == "call"), None
                )
                if call and any(link.target.region is function.node for link in self.links_of_call(call, Frame(call))):
                    yield Mention.at("string", place)

    @memoized
    def _functions(self, text: str) -> list[Declaration]:
        """Those of its last word. The words before it must be in their paths or owners."""
        if not (path := _PATH.fullmatch(text)):
            return []
        paths = list(filter(is_source, self.resolver.paths_defining(path[1])))
        named = declarations_named(self.resolver, path[1], paths) if len(paths) <= MAX_NAMESAKES else []
        qualifiers = re.findall(r"\w+", text[: path.start(1)])[-1:]
        return [
            function_in(found)
            for found in named
            if function_in(found).kind == "function"
            and set(qualifiers) <= set(re.findall(r"\w+", f"{found.file.path} {found.parent and found.parent.name}"))
        ]

    def _siblings(self, call: Node, text: str) -> list[Declaration]:
        """The methods of the caller's own class that `"visit_" + kind` can name."""
        holder = call.arguments[0] if call.callee.text == "getattr" else call.callee
        is_own = holder.kind == "self" or holder.text in ("self", "cls") or is_own_receiver(self.resolver, call.callee)
        pattern = re.compile(r"\w+".join(map(re.escape, text.split(HOLE))))
        functions = call.file.declarations("function") if is_own and len(text) > 2 else []
        return [found for found in functions if is_member(found) and pattern.fullmatch(found.name)][:MAX_SIBLINGS]


def _is_distinctive(text: str) -> bool:
    """A plain word is too likely to mean something else."""
    return re.search(r"[a-z](?:_[a-z]|[A-Z])|\w[.:#@]\w", text) is not None
