"""Findings as budgeted text: the ranked list, then the lines that matter in the best symbol, or in the best few."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from rlm_lsp.base.text import shorten
from rlm_lsp.navigate.parts import is_served, overlaps
from rlm_lsp.navigate.reply.findings import Finding, Findings
from rlm_lsp.navigate.reply.listing import RankedList, listings
from rlm_lsp.navigate.reply.passages import Passage, best_line, passage, whole_passage
from rlm_lsp.ranking import RankedFile
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit
from rlm_lsp.usage.record import Excerpt

PART_CHARS = 650
"""What is shown of a best symbol that is too big to show whole."""
WHOLE_CHARS, WHOLE_CHARS_IF_CERTAIN = 900, 3000
"""The biggest that is shown whole: a sure answer would only bring a call for the rest, and a doubtful one is waste."""
RIVALS, SHARE_OF_RIVAL = 2, 0.25
"""So many symbols that are this much as likely as the best get their best line, by which the reader can choose."""
CONTENDERS, SHARE_OF_CONTENDER, CONTENDER_CHARS = 3, 0.4, 450
"""If so many symbols are this much as likely as the best, each is shown within this size, and none at length."""
SYMBOLS_AFTER_FLOW, FILE_AFTER_FLOW = 3, 0.05
"""How many symbols follow a flow, and how likely another file must be."""
SHOWN = "shown earlier"
_REMARK_CHARS = 110
_AFTER_FLOW = "\n\nBest matches:\n"
_SHORTEST_LIST = 150


@dataclass(frozen=True)
class Answer:
    text: str
    files: list[RankedFile] = field(default_factory=list)
    """Those that the text names, best first."""
    findings: list[Finding] = field(default_factory=list)
    excerpts: list[Excerpt] = field(default_factory=list)
    """The lines whose source the text holds."""


@dataclass(frozen=True)
class Framing:
    warnings: Sequence[str]
    """Said first, whatever the budget."""
    flow: str
    """The calls that the query asks for, or "". They come before the list, and take the place of source."""
    footer: str
    """Said after the list, if there is room and more source to be had."""
    neighbours: Callable[[Finding], str]
    """What to say after a symbol's source, if there is room."""
    appendix: Sequence[str]
    matches_well: bool
    is_issue: bool
    terms: Mapping[str, float]
    served: Sequence[Excerpt]
    """What the session has shown before."""


def render_answer(findings: Findings, framing: Framing, budget: int) -> Answer:
    said = (shorten(warning.strip(), budget // 2) for warning in framing.warnings if warning)
    warnings, appendix = "\n".join(lines_that_fit(said, budget * 3 // 4)), "\n".join(framing.appendix)
    if not findings.best:
        return Answer(warnings)
    room = budget - len(warnings) - len(appendix) - 3
    if framing.flow and len(framing.flow) < room - _SHORTEST_LIST:
        best = findings.best[:SYMBOLS_AFTER_FLOW]
        files = [
            it for it in findings.files if it.probability >= FILE_AFTER_FLOW or it.path in {at.path for at in best}
        ]
        shorter = listings(Findings(files, best), {})
        listing = _first_within(shorter, room - len(framing.flow) - len(_AFTER_FLOW))
        text = join_lines(warnings, framing.flow + _AFTER_FLOW + listing.text, appendix)
        return Answer(shorten(text, budget), listing.files, listing.findings)
    fresh = [found for found in findings.best if not overlaps(found.definition, framing.served)]
    contenders = _contenders(fresh) if framing.matches_well and not framing.is_issue else []
    leading = contenders or _leading(fresh)
    least = passage(leading[0].definition, framing.terms, min(room // 3 - 2, PART_CHARS)) if leading else None
    reserved = len(least.text) + 2 if least else 0
    listing = _first_within(listings(findings, _remarks(findings.best, leading, framing)), room - reserved)
    room -= len(listing.text)
    has_more = framing.matches_well and len(fresh) > len(leading)
    footer = framing.footer if has_more and len(framing.footer) <= (room - reserved) // 2 else ""
    listed = [found for found in leading if found in listing.findings]
    passages = (_brief_passages if contenders else _passages)(listed, framing, room - len(footer) - 1)
    only_repeats_header = passages and passages[0].text.startswith(listing.text)
    head = join_lines(warnings, "" if only_repeats_header else listing.text, footer)
    text = "\n\n".join(filter(None, [head, *(it.text for it in passages), appendix]))
    excerpts = [excerpt for it in passages for excerpt in it.excerpts]
    return Answer(shorten(text, budget), listing.files, listing.findings, excerpts)


def _first_within(longest_first: Iterable[RankedList], room: int) -> RankedList:
    """Or else the last."""
    for listing in longest_first:
        if len(listing.text) <= room:
            break
    return listing


def _leading(findings: list[Finding]) -> list[Finding]:
    """Those whose source is shown: the best symbol, and before it any top-level code that ranks first."""
    return list(dict.fromkeys([*findings[:1], *[found for found in findings if found.name][:1]]))


def _contenders(findings: list[Finding]) -> list[Finding]:
    """Returns the best few if they are close, and else nothing. A type that holds one of them would only repeat it."""
    close: list[Finding] = []
    for found in takewhile(lambda found: found.score >= SHARE_OF_CONTENDER * findings[0].score, findings):
        is_holder = any(other.path == found.path and other.name.startswith(f"{found.name}.") for other in close)
        close += [] if is_holder or found.repeats(close) else [found]
    return close[:CONTENDERS] if close[1:] else []


def _brief_passages(contenders: list[Finding], framing: Framing, room: int) -> list[Passage]:
    passages = []
    for found in contenders:
        # Two have the room of three.
        allowance = min(CONTENDER_CHARS * CONTENDERS // len(contenders), room - 2)
        if shown := passage(found.definition, framing.terms, allowance, found.deciding_lines):
            passages.append(shown)
            room -= len(shown.text) + 2
    return passages


def _remarks(best: list[Finding], leading: list[Finding], framing: Framing) -> dict[Finding, str]:
    remarks = {found: f" # {shorten(found.critique, _REMARK_CHARS)}" for found in best if found.critique}
    rivals = [found for found in best[: RIVALS + 1] if found.score >= SHARE_OF_RIVAL * best[0].score]
    for found in rivals if framing.matches_well else ():
        is_new = found not in leading and found not in remarks and not found.repeats(leading)
        if is_new and (line := best_line(found.definition, framing.terms, _REMARK_CHARS)):
            remarks[found] = f"\n    {line}"
    return remarks | {found: f" # {SHOWN}" for found in best if is_served(found.definition, framing.served)}


def _passages(leading: list[Finding], framing: Framing, room: int) -> list[Passage]:
    passages = []
    for found in leading:
        share = (room if found is leading[-1] else room // 2) - 2
        whole = whole_passage(found.definition)
        certainty = found.score if framing.matches_well else 0
        fits = len(whole.text) <= min(share, WHOLE_CHARS + certainty * (WHOLE_CHARS_IF_CERTAIN - WHOLE_CHARS))
        if (
            shown := whole
            if fits
            else passage(found.definition, framing.terms, min(share, PART_CHARS), found.deciding_lines)
        ):
            with_neighbours = join_lines(shown.text, framing.neighbours(found) if framing.matches_well else "")
            passages.append(Passage(with_neighbours, shown.excerpts) if len(with_neighbours) <= share else shown)
            room -= len(passages[-1].text) + 2
    return passages
