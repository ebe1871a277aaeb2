"""What is known about a prompt, and how much of that the index can supply alone."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from rlm_lsp.syntax.categories import category_of
from rlm_lsp.tools.phrasing import span
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.scan.git import GitError, git_text

if TYPE_CHECKING:
    from rlm_lsp.ranking import RankedUnit, Ranking

BEST_UNITS = 6
UNITS_PER_FILE = 3
BEST_FILES = 4
SHARE_OF_BEST = 0.05
"""A unit or a file that is much less likely than the best one is not worth its line."""
MOST_COMMITS = 3
FILES_WITH_COMMITS = 2
RECENT = "30 days ago"
GIT_SECONDS = 1

_END_OF_OPENING = re.compile(r"\n\n|(?<=\w\w\.)\s")
_INTENTS = {
    "fix": r"fix|bug|broken|crash(es)?|fail(s|ed|ing)?|regression|traceback",
    "refactor": r"refactor|rename|simplify|clean up|extract|deduplicate",
    "test": r"(add|write) (\w+ ){0,2}tests?",
    "feature": r"add|implement|create|introduce",
    "question": r"how|why|where|what|which|explain|describe",
}


@dataclass(frozen=True)
class Place:
    path: str
    stamp: int
    """The file's, from when the range was read."""
    name: str = ""
    """Empty for top-level code, or for the whole file."""
    lines: str = ""
    """Such as L10-20; empty for the whole file."""
    note: str = ""


@dataclass(frozen=True)
class Research:
    places: list[Place]
    """Best first."""
    intent: str = ""
    summary: str = ""
    patterns: list[str] = field(default_factory=list)
    approach: str = ""
    tasks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    by_model: bool = False
    source: str = ""
    """That of the best place, whole, if it is sure."""
    source_line: int = 0
    chain: str = ""
    """The calls that the prompt asks about."""


def research_from_index(catalog: Catalog, ranking: "Ranking", prompt: str) -> Research:
    """The files that the prompt names come first. Nothing else is offered on a weak match."""
    units = _worth_naming(ranking) if ranking.matches_well else []
    if units and units[0].path in ranking.named:
        units = [unit for unit in units if unit.path in ranking.named]
    places = []
    for path in ranking.named[:BEST_FILES]:
        within = [_place(catalog, unit) for unit in units if unit.path == path]
        places += within or [Place(path, catalog.files[path].stamp)]
    places += [_place(catalog, unit) for unit in units if unit.path not in ranking.named[:BEST_FILES]]
    return Research(places, _intent(prompt), warnings=_warnings(catalog, places[0].path)) if places else Research([])


def recent_changes(root: Path, places: list[Place]) -> list[str]:
    """The latest commits to the best files. There are none where git can't tell in time."""
    paths = list(dict.fromkeys(place.path for place in places))[:FILES_WITH_COMMITS]
    if not paths:
        return []
    options = (f"--max-count={MOST_COMMITS}", f"--since={RECENT}", "--no-merges", "--no-follow", "--format=%h %as %s")
    try:
        return list(filter(None, git_text(root, "log", *options, "--", *paths, seconds=GIT_SECONDS).split("\n")))
    except GitError:
        return []


def _worth_naming(ranking: "Ranking") -> list["RankedUnit"]:
    """The best units, and then one for each of the best files that has none yet."""
    chosen: list[RankedUnit] = []
    for unit in ranking.units:
        if len(chosen) == BEST_UNITS or unit.probability < ranking.units[0].probability * SHARE_OF_BEST:
            break
        if sum(other.path == unit.path for other in chosen) < UNITS_PER_FILE:
            chosen.append(unit)
    for file in ranking.files[:BEST_FILES]:
        is_likely = file.probability >= ranking.files[0].probability * SHARE_OF_BEST
        if is_likely and all(unit.path != file.path for unit in chosen):
            chosen.append(next(unit for unit in ranking.units if unit.path == file.path))
    return chosen


def _place(catalog: Catalog, unit: "RankedUnit") -> Place:
    name, doc = (unit.symbol.qualified, unit.symbol.doc) if unit.symbol else ("", "")
    opening = _END_OF_OPENING.split(doc, maxsplit=1)[0]
    return Place(unit.path, catalog.files[unit.path].stamp, name, span(unit.start_line, unit.end_line), opening)


def _intent(prompt: str) -> str:
    """By the first telling word: "how do I add" is a question, and "add a way to explain" is a feature."""
    cues = "|".join(f"(?P<{intent}>{words})" for intent, words in _INTENTS.items())
    first = re.search(rf"\b(?:{cues})\b", prompt.lower())
    return (first and first.lastgroup) or ""


def _warnings(catalog: Catalog, best: str) -> list[str]:
    warnings = []
    if catalog.pending:
        warnings.append(f"{catalog.pending:,} files are not indexed yet, so this may miss the best match.")
    if (category := category_of(best)) in ("generated", "vendored"):
        warnings.append(f"{best} looks {category}, so an edit there may be overwritten.")
    if problem := catalog.files[best].problem:
        warnings.append(f"{best}: {problem}.")
    return warnings
