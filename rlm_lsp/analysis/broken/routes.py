"""Requests, links and templates whose route is gone."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from rlm_lsp.analysis.broken.model import Breakage
from rlm_lsp.analysis.broken.past import Past
from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.routes import clients_of, list_routes
from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import File
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.conventions.routes.table import routes_named

ROUTES = Limit(40, "Clients were looked for only for {most} of the {count} routes that are gone.")

_MOUNTS = re.compile(r"(?i)include|prefix|mount|register|\.use\(|group|app_name")
_MAY_REGISTER = re.compile(r"(?i)/|url|path|route|name|mapping|controller|resource|scope|get|post|put|patch|delete")


def lost_routes(
    program: Program, past: Past, pairs: Sequence[tuple[File, File | None]], edited: Collection[str]
) -> Iterator[tuple[Breakage, list[Use]]]:
    """`pairs` are the older and newer versions of files. Routes are read only if a line that may make one is gone."""
    lines = [line for old, new in pairs if is_source(old.path) for line in _lost_lines(old, new)]
    is_mount = any(map(_MOUNTS.search, lines))
    if not (is_mount or any(map(_MAY_REGISTER.search, lines)) or any(not new for _, new in pairs)):
        return
    # A new prefix changes the routes of other files too.
    paths = None if is_mount else {*edited, *(old.path for old, _ in pairs)}
    if not (before := list_routes(past, paths)):
        return
    now = list_routes(program, paths)
    served, names = {(route.method, route.pattern) for route in now}, {route.name for route in now}
    by_name = {route.name: route for route in before if route.name and route.name not in names}
    for name, route in ROUTES.take(by_name.items()):
        if not routes_named(program, name):
            clients = [use._replace(certainty="resolved") for use in clients_of(program, name=name)]
            yield Breakage("route", name, route.path), clients
    by_pattern = {key: it for it in before if (key := (it.method, it.pattern)) not in served}
    for (method, pattern), route in ROUTES.take(by_pattern.items()):
        if not any(it.pattern == pattern and not (it.method and method) for it in now):
            # A test that was edited with the route may be there to show that it is gone.
            clients = [
                use._replace(certainty="possible" if use.path in edited and not is_source(use.path) else "resolved")
                for use in clients_of(program, pattern, method)
            ]
            yield Breakage("route", f"{method} {pattern}".lstrip(), route.path), clients


def _lost_lines(old: File, new: File | None) -> list[str]:
    """Those with a string that the newer version has less often. A sentence is no route."""
    strings = old.nodes_of_kind("string")
    lost = Counter(node.text for node in strings) - Counter(
        it.text for it in (new.nodes_of_kind("string") if new else ())
    )
    return [old.line_text(node.line) for node in strings if node.text in lost and len(node.text.split()) <= 2]
