"""A page tells its script what to request in a data attribute.

<button data-seal-url="{% url 'seal' crate.id %}">        fetch(button.dataset.sealUrl)
"""

import re

from rlm_lsp.base.inflection import underscored
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.frames import HOLE

PAGES = Limit(200, "Only {most} files were searched for the attribute `{name}`.")
MAX_URLS = 3
"""An attribute with more values than this, such as `data-url`, does not tell which one a script reads."""

_PATH = re.compile(r"""["'](/[^"'\s]*(?:\{\{[^}]*\}\}[^"'\s]*)*)["']""")
_ROUTE_NAME = re.compile(r"""\b(?:url|url_for|path|route)[ (]+["']([\w.:-]+)["']|\b(\w+)_(?:path|url)\b""")


def stated_in_markup(resolver: Resolver, read: Node) -> list[str]:
    """The paths and the routes' names that an expression may have read from an element."""
    if read.kind == "member" and read.children[0].text == "dataset":
        return _values(resolver, underscored(read.text).replace("_", "-"))
    is_read = read.kind == "call" and read.callee.text in ("data", "attr", "getAttribute") and len(read.arguments) == 1
    name = read.arguments[0] if is_read else None
    return _values(resolver, name.text.removeprefix("data-")) if name and name.kind == "string" else []


@memoized
def _values(resolver: Resolver, name: str) -> list[str]:
    holders = set(resolver.paths_spelling("data")).intersection(*map(resolver.paths_spelling, name.split("-")))
    attribute, found = re.compile(rf"\bdata-{re.escape(name)}=(.*?)(?:\s[\w-]+=[\"']|$)", re.MULTILINE), list[str]()
    for path in PAGES.take(sorted(holders), name=f"data-{name}"):
        for value in attribute.findall(resolver.text(path)):
            if spelt := _PATH.search(value):
                found.append(re.sub(r"%[a-z]|\{\{[^}]*\}\}", HOLE, spelt[1]))
            elif named := _ROUTE_NAME.search(value):
                found.append(named[1] or named[2])
    return distinct if len(distinct := list(dict.fromkeys(found))) <= MAX_URLS else []
