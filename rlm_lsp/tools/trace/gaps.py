"""The reply where there is no chain: how far the start gets, and where the end's callers run out."""

import re
from collections.abc import Iterator

from rlm_lsp.analysis.chains import ChainSearch
from rlm_lsp.analysis.climb import Climb
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.wired import decorators_of
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.words import terms_of
from rlm_lsp.tools.grep.find import category_in, lines_holding
from rlm_lsp.tools.phrasing import name_of, plural
from rlm_lsp.tools.trace.chains import calling_code, heading
from rlm_lsp.workspace.workspace import Workspace

LOOSE_ENDS_SHOWN = 3
REACHED_NAMED = 6
ROOTS_SHOWN = 3
MENTIONS_SHOWN = 2
MENTIONS_READ = 60
CODE_CHARS = 110


class Gap:
    """Its lines, and the same as rows that an editor can link."""

    def __init__(
        self, workspace: Workspace, program: Program, start: Definition, end: Definition, search: ChainSearch
    ) -> None:
        self._workspace, self._program = workspace, program
        self.rows: list[dict[str, object]] = []
        reach = plural(len(search.reached), "function")
        where = (
            f"among the {reach} that it reaches"
            if search.is_complete
            else f"in the nearest {reach}, where the search stops"
        )
        self.verdict = f"No call chain from {start.symbol.qualified} to {end.symbol.qualified} {where}."
        self.lines = [*self._from_start(start, search), *(self._to_end(end, search.climb) if search.climb else ())]

    def _row(self, side: str, path: str, line: int, name: str, code: str) -> None:
        self.rows.append({"side": side, "path": path, "line": line, "name": name, "code": code})

    def _from_start(self, start: Definition, search: ChainSearch) -> Iterator[str]:
        """The loose ends that share words with the other side come first."""
        other_side = {
            term for found in (search.climb.rungs if search.climb else ()) for term in terms_of(found.symbol.name)
        }
        distance = {definition: at for at, definition in enumerate(search.reached)}
        coded = [
            (end, calling_code(self._program, end.caller, end.call.line, end.call.column, CODE_CHARS))
            for end in search.loose_ends
        ]
        coded.sort(key=lambda it: distance[it[0].caller] / 8 - len(other_side.intersection(terms_of(it[1]))))
        if coded:
            yield f"== {name_of(start.symbol)} gets as far as these calls, which lead out of sight"
        for (caller, call), code in sorted(
            coded[:LOOSE_ENDS_SHOWN], key=lambda it: (distance[it[0].caller], it[0].call.line)
        ):
            if not self.rows or self.rows[-1]["name"] != caller.symbol.qualified:
                yield heading(caller)
            yield f"  {call.line}: {code}"
            self._row("start", caller.path, call.line, caller.symbol.qualified, code)
        if not coded and (others := [found for found in search.reached if found != start]):
            more = f" and {len(others) - REACHED_NAMED} more" if len(others) > REACHED_NAMED else ""
            names = ", ".join(name_of(found.symbol) for found in others[:REACHED_NAMED])
            yield f"== {name_of(start.symbol)} reaches {names}{more}"
            for found in others:
                self._row("reached", found.path, found.symbol.name_line, found.symbol.qualified, "")

    def _to_end(self, end: Definition, climb: Climb) -> Iterator[str]:
        roots = set(climb.roots)
        lowest = [root for root in climb.roots if roots.isdisjoint(_way_down(climb, root))]
        tops = lowest or [found for found, rung in climb.rungs.items() if rung.distance == 1]
        if tops:
            more = f" ({ROOTS_SHOWN} of {len(tops)})" if len(tops) > ROOTS_SHOWN else ""
            ending = "its callers run out at" if climb.roots else "it is used by"
            yield f"== above {name_of(end.symbol)}, {ending}{more}"
        for top in tops[:ROOTS_SHOWN]:
            way = [name_of(below.symbol) for below in _way_down(climb, top)]
            yield heading(top) + "".join(f" -> {name}" for name in way)
            self._row("end", top.path, top.symbol.name_line, top.symbol.qualified, " -> ".join(way))
            yield from self._mentions(top) if climb.roots else ()

    def _mentions(self, root: Definition) -> Iterator[str]:
        """Whatever runs it must name it, or its class, or mark it."""
        symbol, catalog = root.symbol, self._program.catalog
        yield from (f"  {shorten(mark, CODE_CHARS)}" for mark in decorators_of(self._program, root)[:MENTIONS_SHOWN])
        is_distinctive = len(self._program.paths_defining(symbol.name)) <= 2 and len(symbol.name) > 3
        word = symbol.name if is_distinctive or not symbol.owner else symbol.owner
        if not word.isidentifier():
            return

        def is_wanted(path: str) -> bool:
            return category_in(catalog, path) not in ("test", "docs", "asset")

        found = lines_holding(self._workspace, word, whole_word=True, limit=MENTIONS_READ, only=is_wanted).matches()
        lines = [
            (path, line, shorten(code.strip(), CODE_CHARS))
            for path, line, code, around in found
            if not (around and around.name_line == line and around.name == word)
            and not re.match(r"\s*(?:import|from|use|using|#|//|\*)", code)
            and (path != root.path or word == symbol.name)
        ]
        for path, line, code in lines[:MENTIONS_SHOWN]:
            yield f"  {path} L{line}: {code}"
            self._row("mention", path, line, word, code)


def _way_down(climb: Climb, top: Definition) -> Iterator[Definition]:
    below = climb.rungs[top].below
    while below:
        yield below
        below = climb.rungs[below].below
