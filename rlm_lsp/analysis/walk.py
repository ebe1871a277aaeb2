"""One search forward through frames, cheapest first, steered by a climb from the end."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from rlm_lsp.analysis.calls import Call, Calls, ColdCall, call_of, cold_call_of, first_steps
from rlm_lsp.analysis.climb import Climb
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.regions import definition_of_region, regions_of
from rlm_lsp.ir.nodes import Node
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import TYPE_KINDS
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.wiring.calls import STORED_DETOUR
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.graph import Cold, links_around, links_from, warm
from rlm_lsp.wiring.keys import name_sent_by, names_beside, sending_strength
from rlm_lsp.wiring.sites import awaits_user, is_for_other_method, is_in_other_arm, sites_in

MAX_CHAINS = 3
MAX_DOUBT = 6.0
"""A chain whose steps are more doubtful than this, taken together, is no chain."""
MAX_FRAMES_OF_A_REGION = 10
MAX_BYTES = 4_000_000
"""Of the files that one walk has to read."""
WORTH_A_DETOUR = 1.5
OTHER_ARM_DETOUR = 4.0
OTHER_KEY_DOUBT = 5.0
MAX_DISPATCHERS = 3
"""How many functions may stand between a sender and the call of its listeners."""
LOOSE_FRAMES = 80
"""How many of the nearest are searched for loose ends."""

_NEXT = re.compile(r"\$?next(?:\.ServeHTTP|\.handle)?|\w+\.Next|call_next")


class Edge(NamedTuple):
    caller: Definition
    call: Call


Chain = tuple[Edge, ...]


class LooseEnd(NamedTuple):
    """A call at which a flow may go on where we can't see."""

    caller: Definition
    call: ColdCall


class Path(NamedTuple):
    frame: Frame
    definition: Definition
    before: "Path | None" = None
    step: Link | Call | None = None
    length: int = 0
    cost: float = 0.0
    doubt: float = 0.0
    passed: frozenset[int] = frozenset()
    """Which of the `via` groups it has been through."""

    def chain(self) -> Chain:
        edges, path = [], self
        while path.before and path.step:
            edges.append(Edge(path.before.definition, call_of(path.step) if isinstance(path.step, Link) else path.step))
            path = path.before
        return tuple(reversed(edges))

    def after(self, way: "Path") -> "Path":
        """With a way to its start put in front."""
        return self._replace(before=self.before.after(way)) if self.before else way

    def earlier_regions(self) -> Iterator[Node]:
        path = self.before
        while path:
            yield path.frame.region
            path = path.before

    def sites(self) -> Iterator[Node]:
        """Of its links, the last first."""
        path: Path | None = self
        while path:
            yield from [path.step.site] if isinstance(path.step, Link) else ()
            path = path.before

    def has_passed(self, definition: Definition) -> bool:
        return self.definition == definition or bool(self.before and self.before.has_passed(definition))

    def has_entered(self, frame: Frame) -> bool:
        path: Path | None = self
        while path and path.frame != frame:
            path = path.before
        return path is not None


class Walk:
    def __init__(
        self,
        program: Program,
        ends: list[Definition],
        via: Sequence[list[Definition]],
        climb: Climb,
        longest: int,
        is_over: Callable[[], bool],
    ) -> None:
        self._program, self._ends, self._via, self._climb = program, ends, via, climb
        self._longest, self._is_over, self._allowance = longest, is_over, program.bytes_read + MAX_BYTES
        self._end_ids = {end.id for end in ends}
        self._distances = {definition.id: rung.distance for definition, rung in climb.rungs.items()}
        self._stray_distance = min(max(self._distances.values(), default=0), 3) + 1.5
        self._hints = set(terms_of(" ".join(end.symbol.qualified for end in ends)))
        self._queue: list[tuple[float, int, Path]] = []
        self._order = count()
        self.reached: dict[Definition, Frame] = {}
        self.cold: list[tuple[Definition, Cold]] = []
        self.is_complete = True

    def run(self, starts: list[Definition], strays: int) -> list[Path]:
        for start in starts:
            self._start_at(start)
        found: list[Path] = []
        visits, frames = Counter[object](), Counter[object]()
        while self._queue and len(found) < MAX_CHAINS:
            estimate, _, path = heapq.heappop(self._queue)
            if found and estimate > found[0].cost + WORTH_A_DETOUR:
                break
            if path.step and self._is_end(path.definition) and len(path.passed) == len(self._via):
                found.append(path)
                continue
            key = path.frame, path.passed
            is_near = path.definition.id in self._distances or not path.step
            visits[key] += 1
            frames[path.frame.region] += visits[key] == 1
            if visits[key] > (2 if is_near else 1) or frames[path.frame.region] > MAX_FRAMES_OF_A_REGION:
                continue
            is_new = not is_near and path.definition not in self.reached
            if (is_new and (strays := strays - 1) < 0) or path.length >= self._longest or self._is_spent:
                self.is_complete = False
                continue
            self._expand(path)
        return sorted(found, key=lambda path: path.cost)

    @property
    def _is_spent(self) -> bool:
        return self._program.bytes_read > self._allowance or self._is_over()

    def _start_at(self, start: Definition) -> None:
        for region in regions_of(self._program, start):
            self._push(path := Path(Frame(region), start, passed=self._groups_of(start)))
            self.follow(path, list(self._links_to_guarded(region)))
            is_idle = not links_from(self._program, path.frame, True).known
            is_type = start.symbol.kind in TYPE_KINDS | {"component"}
            for call in first_steps(self._program, start, Calls([], [])) if is_idle or is_type else ():
                for inner in regions_of(self._program, call.callee):
                    self._push(
                        Path(
                            Frame(inner),
                            call.callee,
                            path,
                            call,
                            1,
                            1.0,
                            0.0,
                            path.passed | self._groups_of(call.callee),
                        )
                    )

    def _links_to_guarded(self, start: Node) -> Iterator[Link]:
        """A flow that starts in a middleware goes on, at its `next()`, in the handlers that it stands before."""
        calls = (site.node for site in sites_in(start) if site.node.kind == "call")
        if not (onward := next((call for call in calls if _NEXT.fullmatch(call.callee.source)), None)):
            return
        guards = (start, *start.ancestors())
        for region in (it for rung in self._climb.rungs for it in regions_of(self._program, rung)):
            for link in links_around(self._program, Frame(region)):
                if link.kind == "middleware" and link.target.region in guards:
                    yield link._replace(site=onward, target=Frame(region))

    def _is_end(self, definition: Definition) -> bool:
        """A class is reached by any of its methods, and a function by a handler that is written in it."""
        symbol = definition.symbol
        is_unnamed = symbol.name_column == symbol.name_end_column
        return definition.id in self._end_ids or any(
            (is_unnamed or end.symbol.kind in TYPE_KINDS) and definition.id.startswith(f"{end.id}.")
            for end in self._ends
        )

    def _groups_of(self, definition: Definition) -> frozenset[int]:
        return frozenset(at for at, group in enumerate(self._via) if any(it.id == definition.id for it in group))

    def _expand(self, path: Path) -> None:
        links, cold = links_from(self._program, path.frame, True)
        if path.definition not in self.reached:
            self.reached[path.definition] = path.frame
            self.cold += ((path.definition, call) for call in cold)
        explained = {link.site for link in links if link.kind in ("job", "hook") and link.doubt < 1}
        wanted = ((it, self._climb.functions.get(it.word.text, [])) for it in cold if it.call not in explained)
        warmed = [link for call, functions in wanted for link in warm(self._program, call, path.frame, functions)]
        self.follow(path, [*links, *warmed, *self._climb.entries.get(path.definition, ())])

    def follow(self, path: Path, links: list[Link]) -> None:
        is_sent = isinstance(path.step, Link) and path.step.kind == "queue"
        if isinstance(path.step, Link) and path.step.kind == "route":
            links = [link for link in links if not is_for_other_method(link.site, path.step.label)]
        best: dict[Frame, Link] = {}
        for link in sorted(links, key=lambda link: link.doubt + link.detour):
            best.setdefault(link.target, link)
        for link in best.values():
            callee = definition_of_region(link.target.region)
            is_visible = (
                is_source(callee.path) or callee.path == path.definition.path or not is_source(path.definition.path)
            )
            # What is only registered runs later. The further that is from the start, the less it is this flow's doing.
            is_registered = link.kind == "callback" and link.site.kind != "call" and link.detour >= STORED_DETOUR
            doubt = path.doubt + link.doubt + (is_registered or awaits_user(link.site)) * (1.0 + path.length)
            doubt += OTHER_KEY_DOUBT * (callee.id in self._distances and self._is_for_another_key(path, link))
            is_loop = path.has_entered(link.target) and not self._is_end(callee)
            if (is_visible or self._is_end(callee)) and not is_loop and doubt <= MAX_DOUBT:
                # Of many overrides, one that shares a word with the end is likelier meant.
                shared = len(self._hints.intersection(terms_of(callee.symbol.owner))) if link.doubt else 0
                cost = path.cost + 1 + link.doubt + link.detour - 0.01 * shared
                cost += OTHER_ARM_DETOUR * is_in_other_arm(link.site, path.earlier_regions(), is_sent)
                passed = path.passed | self._groups_of(callee) if self._via else path.passed
                self._push(Path(link.target, callee, path, link, path.length + 1, cost, doubt, passed))

    def _is_for_another_key(self, path: Path, link: Link) -> bool:
        """Whether a dispatcher that was just given a name would run a function that is registered under another."""
        listener = link.target.region.declaration
        if link.kind not in ("callback", "table") or link.doubt < 1 or link.site.kind != "call" or not listener:
            return False
        sent = next(filter(None, map(name_sent_by, islice(path.sites(), MAX_DISPATCHERS))), None)
        names = names_beside(self._program, listener) if sent else ()
        return bool(names) and sent not in names

    def _push(self, path: Path) -> None:
        distance = min(
            self._distances.get(path.definition.id, self._stray_distance),
            self._stray_distance - 1 * (path.definition.id in self._distances),
        )
        distance = 0 if self._is_end(path.definition) else distance
        heapq.heappush(self._queue, (path.cost + distance, next(self._order), path))

    def loose_ends(self) -> Iterator[LooseEnd]:
        """Calls that could not be followed, and those that send something which nothing here was seen to take."""
        yield from (LooseEnd(caller, cold_call_of(cold)) for caller, cold in self.cold if cold.is_value)
        for caller, frame in list(self.reached.items())[:LOOSE_FRAMES]:
            followed = {link.site for link in links_from(self._program, frame, True).known}
            for call in (site.node for site in sites_in(frame.region) if site.node.kind == "call"):
                if call not in followed and sending_strength(call) == 0:
                    yield LooseEnd(caller, cold_call_of(Cold(call, call.callee, False)))
