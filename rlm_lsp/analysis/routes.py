"""The HTTP routes of a workspace, and their clients."""

from collections.abc import Iterable
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.regions import definition_of_region
from rlm_lsp.analysis.uses import Use
from rlm_lsp.analysis.wired import uses_at
from rlm_lsp.wiring.conventions.routes import table, users
from rlm_lsp.wiring.conventions.routes.patterns import shown
from rlm_lsp.wiring.frames import Mention


class ServedRoute(NamedTuple):
    method: str
    """Empty for any."""
    pattern: str
    """As in `/api/crates/<id>/seal`, whatever the framework."""
    name: str
    handler: Definition | None
    """None if it is a library's, or is missing."""
    path: str
    line: int
    """Where it is registered."""


def list_routes(program: Program, paths: Iterable[str] | None = None) -> list[ServedRoute]:
    """One for each method and handler. `paths` keeps those that are registered in some files."""
    found = []
    for route in table.all_routes(program) if paths is None else table.routes_in_files(program, paths):
        handlers: list[tuple[str, Definition | None]]
        handlers = [(it.method, definition_of_region(it.frame.region)) for it in route.handlers]
        place = Mention.at("route", route.place)
        for own, handler in handlers or [("", None)]:
            found += [
                ServedRoute(method, shown(route.pattern), route.name, handler, place.path, place.line)
                for method in ((own,) if own else route.methods or ("",))
            ]
    return list(dict.fromkeys(found))


def clients_of(program: Program, pattern: str = "", method: str = "", name: str = "") -> list[Use]:
    """The requests and links for a pattern, and the uses of a route's name. The route need not exist any more.

    A request that another route serves as well is left out.
    """
    by_pattern = users.users_of_pattern(program, pattern, method) if pattern else ()
    by_name = users.uses_of_name(program, name, name) if name else ()
    return uses_at(program, [*by_pattern, *by_name])
