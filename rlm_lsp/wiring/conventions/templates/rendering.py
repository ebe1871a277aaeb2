"""The code that renders a template, and the tags, filters and helpers that rendering it runs."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.wiring.convention import Convention, Named
from rlm_lsp.wiring.conventions.templates.files import (
    includers_of,
    includes_of,
    is_template,
    longest_word,
    matches_in,
    names_defined,
    stem_of,
    templates_named,
    templates_spelling,
    views_folder,
)
from rlm_lsp.wiring.conventions.templates.helpers import helpers_of_workspace
from rlm_lsp.wiring.frames import HOLE, Frame, Link, Mention
from rlm_lsp.wiring.reading import FILES, field_value, head_of, option, positional, type_around
from rlm_lsp.wiring.tokens import texts_of

INCLUDES = Limit(60, "Only {most} of the templates that include each other were followed.")
DETOUR = 1.0

_RENDERS = re.compile(r"(?i)render\w*|view|markdown|\w*Template\w*|HTML|ModelAndView|layout|partial")
_VIEW_METHODS = ("get", "get_context_data")


class Templates(Convention):
    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        if call.kind == "operation" or not _RENDERS.fullmatch(call.callee.text):
            return
        given = (*positional(call)[:3], option(call, "template_name", "name", "partial", "template", "action", "view"))
        names = (name for value in given if value for name in texts_of(self.resolver, value, frame) if HOLE not in name)
        paths = [
            path for name in names if " " not in name for path in templates_named(self.resolver, name, call.file.path)
        ]
        yield from self._links(call, paths)

    def links_around(self, function: Declaration, frame: Frame) -> Iterator[Link]:
        """A Rails action renders the view of its own name, and a Django view its `template_name`."""
        home = function.file.path
        names = [function.name] if function.name and home.endswith(("_controller.rb", "_mailer.rb")) else []
        for view in type_around(self.resolver, function.node, frame) if function.name in _VIEW_METHODS else ():
            names += [value.text] if (value := field_value(self.resolver, view, "template_name")) else []
        yield from self._links(
            function.node, [path for name in names for path in templates_named(self.resolver, name, home)]
        )

    def _links(self, site: Node, paths: list[str]) -> Iterator[Link]:
        for path in _closure(paths, lambda path: (other for other, _ in includes_of(self.resolver, path))):
            text = self.resolver.text(path)
            for helper in helpers_of_workspace(self.resolver):
                if helper.name in text and (found := next(matches_in(self.resolver, path, helper.pattern), None)):
                    label = f"{path} L{found[1].line}"
                    yield Link("template", site, Frame(helper.function.node), label=label, doubt=0.3, detour=DETOUR)

    def mentions_of(self, declaration: Declaration) -> Iterator[Mention]:
        if declaration.kind != "function":
            return
        for helper in (found for found in helpers_of_workspace(self.resolver) if found.function is declaration):
            for path in templates_spelling(self.resolver, helper.name):
                yield from (place for _, place in matches_in(self.resolver, path, helper.pattern))

    def named(self, text: str) -> Iterator[Named]:
        paths = (
            [text] if text in self.resolver.paths else templates_named(self.resolver, text, "") if "." in text else []
        )
        for path in filter(is_template, paths):
            renderers = [Mention.at("template", node) for node in renderers_of(self.resolver, path)]
            yield Named(path, [], [], [*renderers, *includers_of(self.resolver, path)])


def renderers_of(resolver: Resolver, path: str) -> list[Node]:
    """The strings in code that name a template, and the action that renders it by having its name."""
    names = (stem_of(path), f"_{stem_of(path)}", *names_defined(resolver, path))
    holders = sorted({holder for name in names for holder in resolver.paths_holding(longest_word(name))})
    quoted = re.compile(rf"""[:"'`/.](?:{"|".join(map(re.escape, names))})\b""")
    found = []
    for file in resolver.files(
        FILES.take((holder for holder in holders if quoted.search(resolver.text(holder))), word=names[0])
    ):
        strings = (string for string in file.nodes_of_kind("string") if any(name in string.text for name in names))
        found += [
            string
            for string in strings
            if _names_template(string) and path in templates_named(resolver, string.text, file.path)
        ]
    actions = (
        holder
        for holder in holders
        if holder.endswith(".rb") and path.startswith(f"{views_folder(holder)}/{names[0]}.")
    )
    return [
        *found,
        *(
            action.node
            for file in resolver.files(actions)
            for action in file.declarations_named(names[0])
            if action.kind == "function"
        ),
    ]


def all_renderers_of(resolver: Resolver, path: str) -> list[Node]:
    """Also those of the templates that include it."""
    paths = _closure([path], lambda path: (place.path for place in includers_of(resolver, path)))
    return [node for other in paths for node in renderers_of(resolver, other)]


def _names_template(string: Node) -> bool:
    """Without a file's ending, only its place can tell."""
    if is_template(f"templates/{string.text}"):
        return True
    holder = next((node for node in islice(string.ancestors(), 2) if node.kind in ("call", "new")), None)
    label = string.parent.text if string.parent and string.parent.kind == "labeled" else "view"
    return holder is not None and bool(
        _RENDERS.fullmatch(head_of(holder)) and (label == "action" or _RENDERS.fullmatch(label))
    )


def _closure(paths: list[str], step: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(dict.fromkeys(paths))
    for path in found:
        if INCLUDES.allows(len(found)):
            found += [other for other in dict.fromkeys(step(path)) if other not in found]
    return found
