"""Whether a conversation has read enough: the query's best candidates against what it was served and what it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import Literal

from rlm_lsp.navigate.parts import opening_of, unserved_lines
from rlm_lsp.navigate.search.leads import Leads
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.protocol import Advice
from rlm_lsp.ranking import Ranking
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.phrasing import lines_that_fit, span
from rlm_lsp.usage.record import Excerpt

MOST_CANDIDATES = 6
SHARE_OF_BEST = 0.15
"""A symbol is a candidate if it is this much as likely as the best."""
ENOUGH = 2 / 3
"""The share of the candidates' probability that must be covered, the best among it."""

State = Literal["served", "named", "partial", "changed", "unread"]
_REMARKS: dict[State, str] = {"partial": "shown in part", "changed": "its file has changed since it was shown"}
_UNMISTAKABLE_NAME = re.compile(r".+[_A-Z].*[^_]")


@dataclass(frozen=True)
class AssessedSymbol:
    path: str
    symbol: Symbol
    score: float
    state: State
    selector: str
    """What to drill for the part that has not been served."""

    @property
    def is_covered(self) -> bool:
        return self.state in ("served", "named")

    @property
    def label(self) -> str:
        return self.symbol.qualified or f"the top level of {self.path}"


@dataclass(frozen=True)
class Assessment:
    enough: bool
    candidates: list[AssessedSymbol]
    """Best first. Empty if nothing matches."""
    matches_well: bool

    @property
    def doubt(self) -> str:
        return (
            "Nothing matches the query well, so this is only a guess."
            if self.candidates and not self.matches_well
            else ""
        )


def assess(ranking: Ranking, reader: Reader, summary: str, served: Sequence[Excerpt]) -> Assessment:
    best = list(islice(Leads(ranking).beliefs().items(), MOST_CANDIDATES))
    candidates = [
        _candidate(definition, score, summary, served)
        for lead, score in best
        if score >= SHARE_OF_BEST * best[0][1] and (definition := reader.definition(lead))
    ]
    covered = sum(it.score for it in candidates if it.is_covered)
    enough = bool(candidates) and candidates[0].is_covered and covered >= ENOUGH * sum(it.score for it in candidates)
    return Assessment(enough, candidates, ranking.matches_well)


def render_assessment(assessment: Assessment, budget: int) -> str:
    candidates = assessment.candidates
    if not candidates:
        return "Can't tell: nothing here matches the query."
    missing = [it for it in candidates if not it.is_covered]
    verdict = "Enough" if assessment.enough else "Not enough"
    lines = [
        f"{verdict}: {len(candidates) - len(missing)} of the {len(candidates)} likeliest covered.",
        _names("Served", [it for it in candidates if it.state == "served"]),
        _names("Named in your summary", [it for it in candidates if it.state == "named"]),
    ]
    return "\n".join(lines_that_fit(filter(None, lines), budget + 1))


def _candidate(definition: Extract, score: float, summary: str, served: Sequence[Excerpt]) -> AssessedSymbol:
    file, symbol = definition.file, definition.symbol
    part = opening_of(definition)
    unserved, every = unserved_lines(part, served), unserved_lines(part, [])
    state: State = "unread"
    if not unserved:
        state = "served"
    elif unserved == every and any(_was_served_before_a_change(part, excerpt) for excerpt in served):
        state = "changed"
    elif _is_named(definition, summary):
        state = "named"
    elif unserved != every:
        state = "partial"
    by_name = symbol.name and part.symbol == symbol and state != "partial"
    selector = symbol.qualified if by_name or not unserved else span(unserved[0], unserved[-1])
    return AssessedSymbol(file.path, symbol, score, state, selector)


def _was_served_before_a_change(definition: Extract, excerpt: Excerpt) -> bool:
    file, symbol = definition.file, definition.symbol
    is_near = excerpt.start_line <= symbol.end_line and symbol.start_line <= excerpt.end_line
    return excerpt.path == file.path and excerpt.digest != file.digest and is_near


def _is_named(definition: Extract, summary: str) -> bool:
    """A name such as `save` is also a word, so it counts only as code, or with its type or its file."""

    def mentions(name: str, after: str = "") -> bool:
        return bool(name) and re.search(rf"(?<!\w){re.escape(name)}(?!\w){after}", summary) is not None

    symbol, file_name = definition.symbol, PurePosixPath(definition.file.path).name
    if not symbol.name:
        return mentions(file_name)
    owner = symbol.owner
    is_placed = mentions(owner) or mentions(file_name) or mentions(symbol.name, "[(`]")
    return mentions(symbol.name) and (is_placed or bool(_UNMISTAKABLE_NAME.fullmatch(symbol.name)))


def next_steps(assessment: Assessment) -> list[Advice]:
    """Returns a drill for each file that has something unread."""
    if not assessment.candidates:
        return [Advice("To try other words", "rlm/navigate")]
    missing, steps = [candidate for candidate in assessment.candidates if not candidate.is_covered], []
    for path in dict.fromkeys(candidate.path for candidate in missing):
        here = [candidate for candidate in missing if candidate.path == path]
        selectors = [candidate.selector for candidate in here]
        remarks = "; ".join(filter(None, map(_remark, here)))
        why = ("Less likely, and unread" if assessment.enough else "Next") + (f" ({remarks})" if remarks else "")
        steps.append(Advice(why, "rlm/drill", {"path": path, "symbol": selectors if here[1:] else selectors[0]}))
    return steps


def _remark(candidate: AssessedSymbol) -> str:
    if candidate.state in _REMARKS:
        return f"{candidate.label}: {_REMARKS[candidate.state]}"
    return "" if candidate.selector == candidate.label else f"{candidate.selector} is in {candidate.label}"


def _names(title: str, candidates: list[AssessedSymbol]) -> str:
    return f"{title}: {', '.join(it.label for it in candidates)}" if candidates else ""
