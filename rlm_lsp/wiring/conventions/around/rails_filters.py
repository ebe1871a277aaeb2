"""Rails runs `before_action` and the like around a controller's or a mailer's actions, and a job's `perform`."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.macros import frames_named_by, macros_of, places_declaring, symbols_in
from rlm_lsp.wiring.reading import heirs_of, positional
from rlm_lsp.wiring.reversal import Reversible

DETOUR = 1.0

_FILTER = re.compile(r"(?:skip_|prepend_|append_)?(?:before|after|around)_(?:action|filter|perform)")


class RailsFilters(Reversible):
    families = frozenset({"ruby"})

    def links_around(self, function: Declaration, frame: Frame) -> Iterator[Link]:
        for type_ in [frame.receiver] if frame.receiver else owners(self.resolver, function):
            macros = macros_of(self.resolver, type_, _FILTER)
            filters = {given.text for macro in macros for given in positional(macro)}
            if not macros or not _is_public(function) or function.name in filters or _is_shared_base(function):
                continue
            found: dict[Frame, Node] = {}
            for macro in (macro for macro in macros if _applies(macro, function.name)):
                for target in frames_named_by(self.resolver, macro, type_):
                    if macro.callee.text.startswith("skip_"):
                        found.pop(target, None)
                    else:
                        found[target] = macro
            for target, macro in found.items():
                yield Link("middleware", function.node, target, "resolved", "", macro, 0.1, DETOUR)

    def functions_toward(self, function: Declaration) -> Iterator[Declaration]:
        for place in places_declaring(self.resolver, function):
            holder = next((found for found in place.scope.enclosing() if found.kind == "class"), None)
            if holder and holder.inner and macros_of(self.resolver, holder, _FILTER):
                for heir in heirs_of(self.resolver, holder):
                    yield from heir.inner.of_kind("function") if heir.inner else ()


def _applies(macro: Node, action: str) -> bool:
    only, others = symbols_in(macro, "only"), symbols_in(macro, "except") or []
    is_suited = action == "perform" or not macro.callee.text.endswith("perform")
    return is_suited and action not in others and (only is None or action in only)


def _is_shared_base(method: Declaration) -> bool:
    """Its public methods are helpers, to which no route leads."""
    return bool(method.parent and re.match(r"Application|Base", method.parent.name))


def _is_public(method: Declaration) -> bool:
    sections = (start for start in method.file.derived(_hidden_sections) if start < method.node.start)
    is_hidden = any(method.parent and method.parent.node.start < start for start in sections)
    return not is_hidden and not {"private", "static", "generated"}.intersection(method.flags)


def _hidden_sections(file: File) -> list[int]:
    words = (word for name in ("private", "protected") for word in file.nodes_with_text(name))
    return [word.start for word in words if word.kind == "name" and not (word.call and word.call.arguments)]
