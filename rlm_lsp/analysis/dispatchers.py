"""Puts the project's own dispatcher back into a chain.

    bus.publish(Sealed(crate))    ->    Bus.publish, Bus.drain, Counter.handle

A key leaps from the sender straight to its server. That finds the chain, but the way through the dispatcher is truer.
"""

import threading

from rlm_lsp.analysis.climb import Climb
from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.regions import definition_of_region, definition_running
from rlm_lsp.analysis.walk import Path, Walk
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.graph import links_from
from rlm_lsp.wiring.stores import calls_to, doubtful_uses_of

CLIMBED, STRAYS, LONGEST = 10, 40, 8
MAX_NESTING = 4
MAX_DELIVERERS = 3
EXTRA_DOUBT = 4.0
"""The leap vouches for the way, so that may be more doubtful than the leap was."""

_PLAIN = ("call", "override", "name")


def unfolded(program: Program, path: Path, cancelled: threading.Event | None, nesting: int = 0) -> Path:
    if not path.before:
        return path
    before, leap = unfolded(program, path.before, cancelled, nesting), path.step
    if not isinstance(leap, Link) or leap.kind in _PLAIN:
        return path._replace(before=before)
    links = links_from(program, path.before.frame, True).known if nesting < MAX_NESTING else []
    if inward := [link for link in links if link.site is leap.site and link.kind in _PLAIN]:
        climb = Climb(program, [path.definition])
        climb.extend(CLIMBED)
        walk = Walk(program, [path.definition], (), climb, LONGEST, cancelled)
        walk.follow(Path(path.before.frame, path.before.definition), inward)
        found = walk.run([], STRAYS)
        if found and found[0].doubt <= leap.doubt + EXTRA_DOUBT:
            return unfolded(program, found[0], cancelled, nesting + 1).after(before)
    return _delivered(program, path._replace(before=before), leap, MAX_DELIVERERS)


def _delivered(program: Program, path: Path, leap: Link, most: int) -> Path:
    """A server that is given its message by one function alone is reached through that."""
    region = leap.target.region
    server = region.declaration or region.scope.function
    if not (most and leap.kind == "message" and server and server.parameters and path.before):
        return path
    calls = calls_to(program, server) or [use.call for use in doubtful_uses_of(program, server) if use.call]
    calls = [call for call in calls if call.arguments and call.scope.function is not server]
    callers = {definition_running(call) for call in calls}
    if len(callers) != 1 or not (home := calls[0].scope.function) or path.before.has_passed(caller := callers.pop()):
        return path
    links = links_from(program, Frame(home.node), True).known
    onward = (it for it in links if it.kind in _PLAIN and definition_of_region(it.target.region) == path.definition)
    if not (step := next(onward, None)):
        return path
    earlier = leap._replace(target=Frame(home.node))
    way = Path(earlier.target, caller, path.before, earlier)
    is_passed_on = any(_is_parameter(given, home) for given in step.site.arguments)
    return path._replace(before=_delivered(program, way, earlier, (most - 1) * is_passed_on), step=step)


def _is_parameter(given: Node, function: Declaration) -> bool:
    names = {parameter.name for parameter in function.parameters}
    return any(word.kind == "name" and word.text in names for word in given.walk())
