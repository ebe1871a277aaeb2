"""Cranes."""

import os
from scales import (
    tare,  # empty weight
    weigh,
)

MAX_LOAD = 40  # In tonnes.
berths = ["north quay", "south quay", "east quay", "west quay", "dry dock", "ferry ramp"]
if os.name == "nt":
    SPOOL = "spool"


# One,
# two,
# three.

@dataclass
class Crane(Machine):
    """Lifts crates
    onto a ship.

    More than the outline needs.
    """

    #: In metres.
    reach: int = 10

    def __init__(self, reach):
        local = reach

    async def lift(
        self,
        crate: Annotated[Crate, Doc("The crate, which must be sealed and labelled.")],
        route: str = "/harbour/north-quay/berth-4",  # a comment
    ) -> bool:
        note = f"weigh {self.weigh(crate)}"  # weigh
        if note:
            for _ in note:
                import json

                @cache
                def check():
                    class Deep:
                        depth = 1
        return weigh(crate) < MAX_LOAD
        # A comment after the last statement.


def load(ship: Ship, crates: list[Crate], crane: Crane, *, shift: Shift = None, dry_run: bool = False) -> list[Crate]:
    r'''Loads a ship.'''
