"""The search for chains of calls and wiring from one definition to another.

It goes forward, cheapest first, where a doubtful step or one that handles an error costs several plain calls. It runs
in rounds. Each round first climbs further from the end, and then prefers the functions that the climb has reached, so
the two meet in the middle. Every step of a chain is found going forward, with what its frame knows.
"""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rlm_lsp.analysis.climb import Climb
from rlm_lsp.analysis.dispatchers import unfolded
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.walk import Chain as Chain
from rlm_lsp.analysis.walk import Edge as Edge
from rlm_lsp.analysis.walk import LooseEnd, Walk
from rlm_lsp.base.limits import Limit, collecting

SECONDS = Limit(20, "The search was stopped after {most} seconds of work. Ask for a part of the flow.")
GOOD_ENOUGH = 2.0
"""A chain that costs no more than this beyond its steps ends the search in the first round. Later rounds ask less."""


class Round(NamedTuple):
    climbed: int
    strays: int
    """How many frames it enters that the climb has not reached."""


ROUNDS = (Round(6, 12), Round(30, 80), Round(120, 400))


@dataclass
class ChainSearch:
    chains: list[Chain] = field(default_factory=list)
    """The best first."""
    reached: list[Definition] = field(default_factory=list)
    """From the start, nearest first."""
    is_complete: bool = True
    loose_ends: list[LooseEnd] = field(default_factory=list)
    """Where there is no chain. Nearest first."""
    climb: Climb | None = None
    cuts: list[str] = field(default_factory=list)
    """The limits that it met, which matter only where there is no chain."""


def find_chains(
    program: Program,
    starts: list[Definition],
    ends: list[Definition],
    longest: int,
    cancelled: threading.Event | None = None,
    via: Sequence[list[Definition]] = (),
    rounds: Sequence[Round] = ROUNDS,
) -> ChainSearch:
    """A chain must pass one definition of each group in `via`."""
    started = time.thread_time()

    def is_over() -> bool:
        return bool(cancelled and cancelled.is_set()) or not SECONDS.allows(int(time.thread_time() - started))

    def is_half_over() -> bool:
        """The climb only steers, so it must leave time for the walk."""
        return is_over() or time.thread_time() - started > SECONDS.most / 2

    with collecting(pass_up=False) as cuts:
        climb = Climb(program, [*ends, *(definition for group in via for definition in group)])
        for number, size in enumerate(rounds):
            climb.extend(size.climbed, is_half_over)
            walk = Walk(program, ends, via, climb, longest, is_over)
            found = walk.run(starts, size.strays)
            if is_over() or (walk.is_complete and (found or climb.is_complete)):
                break
            if found and found[0].cost - found[0].length <= GOOD_ENOUGH * 3**number:
                break
        found[:1] = [unfolded(program, path, is_over) for path in found[:1]] if len(rounds) > 1 else found[:1]
        search = ChainSearch([path.chain() for path in found], list(walk.reached), walk.is_complete, climb=climb)
        search.loose_ends = [] if found else list(walk.loose_ends())
    search.cuts = sorted(cuts, key=lambda cut: "seconds" not in cut)
    return search
