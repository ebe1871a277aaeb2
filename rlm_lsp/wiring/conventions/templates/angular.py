"""Angular's templates use a component by its selector, a pipe by its name, and their own component's members."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Definition
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among, ours_in
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.conventions.templates.files import longest_word, matches_in, templates_named
from rlm_lsp.wiring.conventions.templates.rendering import renderers_of
from rlm_lsp.wiring.frames import Frame, Link, Mention
from rlm_lsp.wiring.reading import (
    frames_of,
    head_of,
    heirs_of,
    lineage_of,
    marks_of,
    option,
    positional,
    receiver_of,
    type_around,
)

_ATTRIBUTES = r"""(?:[^>"']|"[^"]*"|'[^']*')*"""
_IN_EXPRESSION = r"""(?:\{{\{{[^}}]*?|(?:[\])]|\*\w+)="[^"]*?|@\w+ (?:if )?\(.*?|^\s+(?!<)[^<>="]*?)"""
_MEMBER = _IN_EXPRESSION + r"(?<![\w.$'#\[-])({})(?![\w$'-])"


class Angular(Convention):
    families = frozenset({"ecmascript"})
    words = ("angular",)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        if declaration.kind == "class":
            yield from self._elements(declaration)
        elif declaration.kind in ("function", "field", "property") and declaration.name:
            pattern = re.compile(_MEMBER.format(re.escape(declaration.name)))
            for component in self._components_with(declaration):
                yield from self._in_own_template(component, pattern)
                yield from (place._replace(label="") for place in self._bindings(component, declaration))
                yield from self._elements(component) if declaration.name == "transform" else ()

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        """`this.sealed.emit()` runs the method in a parent's `(sealed)="count()"`."""
        receiver = receiver_of(call)
        fields = ours_in(self.resolver, receiver) if receiver and call.callee.text in ("emit", "next") else []
        for output in (found.declaration for found in fields if _is_bound_from_outside(found.declaration)):
            places = [
                place for owner in type_around(self.resolver, call, frame) for place in self._bindings(owner, output)
            ]
            for place in places:
                handlers = re.findall(r"(?<![\w.$])([\w$]+)\(", place.label)
                for parent in self._owners_of(place.path):
                    for target in (target for name in handlers for target in frames_of(self.resolver, parent, name)):
                        label = f"({output.name}) in {place.path} L{place.line}"
                        yield Link("event", call, target, label=label, doubt=0.2 + among(len(places)) / 2)

    def explains_text(self, definition: Definition, path: str, line: str) -> bool:
        """A bare name in a component's template is that component's member, and those are listed as wired."""
        is_bare = not re.search(rf"\.{re.escape(definition.symbol.name)}\b", line)
        is_member = definition.symbol.kind in ("method", "field", "property") and definition.path.endswith(".ts")
        owners = self._owners_of(path) if is_bare and is_member and path.endswith(".html") else []
        return bool(owners) and all(
            holder.file.path != definition.path for owner in owners for holder in lineage_of(self.resolver, owner)
        )

    def _components_with(self, member: Declaration) -> list[Declaration]:
        is_member = member.parent is not None and member.parent.kind in ("class", "constructor")
        return (
            [
                heir
                for heir in heirs_of(self.resolver, member)
                if _setting(heir, "selector", "name", "templateUrl", "template")
            ]
            if is_member
            else []
        )

    @memoized
    def _owners_of(self, path: str) -> list[Declaration]:
        files = (
            self.resolver.files([path])
            if path.endswith(".ts")
            else [node.file for node in renderers_of(self.resolver, path)]
        )
        return [type_ for file in files for type_ in file.declarations("class") if marks_of(type_, "Component")]

    def _markup_spelling(self, name: str) -> list[str]:
        paths = self.resolver.paths_spelling(longest_word(name)) if longest_word(name) else []
        return [path for path in paths if path.endswith(".html") or (path.endswith(".ts") and is_source(path))]

    @memoized
    def _elements(self, type_: Declaration) -> list[Mention]:
        selector, pipe = _setting(type_, "selector"), _setting(type_, "name")
        forms = {pipe.text: r"(?<!\|)\|\s*({})\b"} if pipe else {}
        for part in selector.text.split(",") if selector else ():
            attribute = re.search(r"\[([\w-]+)", part)
            forms[attribute[1] if attribute else part.strip()] = (
                r"(?<![\w\"'.-])(?<!['\"]\[)({})(?![\w-])" if attribute else r"<({})(?![\w-])"
            )
        patterns = ((name, re.compile(form.format(re.escape(name)))) for name, form in forms.items())
        return [
            place
            for name, pattern in patterns
            for path in self._markup_spelling(name)
            if path != type_.file.path
            for _, place in matches_in(self.resolver, path, pattern)
        ]

    def _in_own_template(self, component: Declaration, pattern: re.Pattern[str]) -> Iterator[Mention]:
        home = component.file
        if url := _setting(component, "templateUrl"):
            for path in templates_named(self.resolver, url.text, home.path):
                yield from (place for _, place in matches_in(self.resolver, path, pattern))
        elif inline := _setting(component, "template"):
            lines = range(home.lines.line_of(inline.start), home.lines.line_of(inline.end) + 1)
            yield from (place for _, place in matches_in(self.resolver, home.path, pattern) if place.line in lines)

    def _bindings(self, component: Declaration, member: Declaration) -> Iterator[Mention]:
        """The attributes that set an input or listen to an output. The label is the attribute's value."""
        selector = _setting(component, "selector")
        if not selector or not _is_bound_from_outside(member):
            return
        element = re.compile(rf"<{re.escape(selector.text)}(?![\w-]){_ATTRIBUTES}")
        attribute = re.compile(rf"""\s[\[(]*({re.escape(member.name)})[\])]*="([^"]*)""")
        for path in dict.fromkeys(place.path for place in self._elements(component)):
            text = self.resolver.text(path)
            for found in (found for tag in element.finditer(text) for found in attribute.finditer(text, *tag.span())):
                line, column = (
                    text.count("\n", 0, found.start(1)) + 1,
                    found.start(1) - text.rfind("\n", 0, found.start(1)) - 1,
                )
                yield Mention("template", path, line, column, column + len(member.name), label=found[2])


def _setting(type_: Declaration, *names: str) -> Node | None:
    settings = (given for mark in marks_of(type_, "Component", "Directive", "Pipe") for given in positional(mark))
    return next(filter(None, (option(given, *names) for given in settings)), None)


def _is_bound_from_outside(member: Declaration) -> bool:
    is_signal = member.value is not None and head_of(member.value) in ("input", "output", "model", "required")
    return is_signal or bool(marks_of(member, "Input", "Output"))
