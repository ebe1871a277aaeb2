"""The functions that templates can call, under the names that they are registered with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.frames import Callback
from rlm_lsp.wiring.reading import files_spelling, frames_of, option, positional, type_around
from rlm_lsp.wiring.stores import is_decorator
from rlm_lsp.wiring.tokens import tokens_of

_FILTER = r"(?:\||\{{%-?\s*(?:filter|apply))\s*({})\b"
_TAG = r"\{{%-?\s*({})\b"
_FUNCTION = r"(?:\{{[{{%]|<%|^\s*[=-])(?:(?![%}}][>}}]).)*?(?<![\w.$@:/\"'-])({})(?![\w:\"'-])"
_DIRECTIVE = r"@({})\b"

_REGISTRARS: list[tuple[str, tuple[str, ...], str]] = [
    ("Library", ("filter",), _FILTER),
    ("Library", ("tag", "simple_tag", "inclusion_tag", "simple_block_tag"), _TAG),
    *((word, (word,), _FILTER) for word in ("template_filter", "app_template_filter", "add_template_filter")),
    *((word, (word,), _FILTER) for word in ("TwigFilter", "AsTwigFilter", "addFilter")),
    *((word, (word,), _FUNCTION) for word in ("template_global", "app_template_global", "add_template_global")),
    *((word, (word,), _FUNCTION) for word in ("TwigFunction", "AsTwigFunction", "registerHelper", "addGlobal")),
    ("Blade", ("directive", "if"), _DIRECTIVE),
]
"""A word that the file spells, the calls or decorators that register, and how a template then spells the name."""
_TABLES = [
    *((word, "filters", _FILTER) for word in ("jinja_env", "jinja2", "Jinja2Templates")),
    *((word, "globals", _FUNCTION) for word in ("jinja_env", "jinja2", "Jinja2Templates")),
    ("FuncMap", "FuncMap", _FUNCTION),
]


class Helper(NamedTuple):
    name: str
    function: Declaration
    form: str

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.form.format(re.escape(self.name)))


@memoized
def helpers_of_workspace(resolver: Resolver) -> list[Helper]:
    found = list(_of_rails(resolver))
    for word, registrars, form in _REGISTRARS:
        for node in (
            node
            for file in files_spelling(resolver, [word])
            for name in registrars
            for node in file.nodes_with_text(name)
        ):
            found += _registered_by(resolver, node.call or node, form)
    for word, table, form in _TABLES:
        for node in (node for file in files_spelling(resolver, [word, table]) for node in file.nodes_with_text(table)):
            for name, value in _entries_of(node):
                found += (Helper(name, function, form) for function in _functions(resolver, value))
    return list(dict.fromkeys(found))


def _functions(resolver: Resolver, node: Node) -> list[Declaration]:
    return [token.function for token in tokens_of(resolver, node) if isinstance(token, Callback)]


def _registered_by(resolver: Resolver, call: Node, form: str) -> Iterator[Helper]:
    given = positional(call)
    values = [call.parent] if is_decorator(call) and call.parent else given[:2]
    strings = [value for value in given[:2] if value.kind == "string" and "." not in value.text]
    name = option(call, "name") or next(iter(strings), None)
    for function in (function for value in values for function in _functions(resolver, value)):
        if name or function.name:
            yield Helper(name.text if name else function.name, function, form)


def _entries_of(table: Node) -> Iterator[tuple[str, Node]]:
    """Of `filters["kilos"] = f`, `filters.update(kilos=f)` and `FuncMap{"kilos": f}`."""
    if not (parent := table.parent):
        return
    if parent.kind == "index" and parent.is_assigned and parent.parent:
        yield parent.children[-1].text, parent.parent.children[-1]
    elif holder := table.call or parent.call:
        for entry in holder.walk(lambda node: node.kind == "map"):
            if entry.kind in ("pair", "labeled") and entry.children:
                yield entry.text or entry.children[0].text, entry.children[-1]


def _of_rails(resolver: Resolver) -> Iterator[Helper]:
    for file in resolver.files(
        path for path in resolver.paths if path.endswith("_helper.rb") and "app/helpers/" in path
    ):
        yield from (Helper(method.name, method, _FUNCTION) for method in file.declarations("function") if method.name)
    for word in (
        word for file in files_spelling(resolver, ["helper_method"]) for word in file.nodes_with_text("helper_method")
    ):
        for symbol in positional(word.call) if word.call else ():
            targets = (
                target for type_ in type_around(resolver, word) for target in frames_of(resolver, type_, symbol.text)
            )
            yield from (
                Helper(symbol.text, method, _FUNCTION) for target in targets if (method := target.region.declaration)
            )
