"""Puts the project's own dispatcher back into a chain.

    bus.publish(Sealed(crate))    ->    Bus.publish, Bus.drain, Counter.handle

A key leaps from the sender straight to its server. That finds the chain, but the way through the dispatcher is truer.
"""

from collections.abc import Callable

from rlm_lsp.analysis.climb import Climb
from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.regions import definition_of_region, definition_running
from rlm_lsp.analysis.walk import Path, Walk
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.graph import links_from
from rlm_lsp.wiring.keys import sending_strength
from rlm_lsp.wiring.sites import sites_in
from rlm_lsp.wiring.stores import calls_to, doubtful_uses_of

CLIMBED, STRAYS, LONGEST = 10, 40, 8
MAX_NESTING = 4
MAX_DELIVERERS = 3
EXTRA_DOUBT = 4.0
"""The leap vouches for the way, so that may be more doubtful than the leap was."""

_PLAIN = ("call", "override", "name")


def unfolded(program: Program, path: Path, is_over: Callable[[], bool], nesting: int = 0) -> Path:
    if not path.before:
        return path
    before, leap = unfolded(program, path.before, is_over, nesting), path.step
    if not isinstance(leap, Link) or leap.kind in _PLAIN:
        return path._replace(before=before)
    links = links_from(program, path.before.frame, True).known if nesting < MAX_NESTING else []
    call = leap.site if leap.site.kind == "call" else leap.site.parent  # A function may be handed on as an argument.
    inward = [link for link in links if link.site is call and link.kind in _PLAIN]
    if inward and all(link.target.region is not leap.target.region for link in inward):
        climb = Climb(program, [path.definition])
        climb.extend(CLIMBED, is_over)
        walk = Walk(program, [path.definition], (), climb, LONGEST, is_over)
        walk.follow(Path(path.before.frame, path.before.definition), inward)
        found = walk.run([], STRAYS)
        if found and found[0].doubt <= leap.doubt + EXTRA_DOUBT:
            return unfolded(program, found[0], is_over, nesting + 1).after(before)
        before, leap = _sent_on(program, before, leap, inward)
    return _delivered(program, path._replace(before=before, step=leap), leap, MAX_DELIVERERS)


def _sent_on(program: Program, way: Path, leap: Link, inward: list[Link]) -> tuple[Path, Link]:
    """Where a wrapper hands the message to something out of sight, the leap starts there."""
    bodies = [(it, found) for it in inward if (found := it.target.region.declaration) and "abstract" not in found.flags]
    if len(bodies) != 1 or way.has_passed(wrapper := definition_of_region(bodies[0][1].node)):
        return way, leap
    step, function = bodies[0]
    for call in (site.node for site in sites_in(function.node) if site.node.kind == "call" and not site.detour):
        if sending_strength(call) == 0 and any(_is_parameter(given, function) for given in call.arguments):
            deeper = [
                it for it in links_from(program, step.target, True).known if it.site is call and it.kind in _PLAIN
            ]
            return _sent_on(program, Path(step.target, wrapper, way, step), leap._replace(site=call), deeper)
    return way, leap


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
