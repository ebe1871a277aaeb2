"""The best files and symbols of a search, checked against the disk and ready to be written out."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.navigate.reply.companions import with_companions
from rlm_lsp.navigate.search.leads import Leads
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.ranking import RankedFile
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.tools.drill.find import Extract

LISTED = 10
"""The most files, and the most symbols, that a reply names."""


class _Cutoff(NamedTuple):
    """What is less likely than this is not worth its line, so a clear answer has a short list."""

    file: float
    symbol: float
    fewest_files: int


_FOR_QUESTION = _Cutoff(file=0.005, symbol=0.015, fewest_files=1)
_FOR_ISSUE = _Cutoff(file=0.01, symbol=0.002, fewest_files=5)  # A fix often changes more than the likeliest place.


@dataclass(frozen=True, eq=False)
class Finding:
    definition: Extract
    score: float
    reason: str
    critique: str
    """What a model that read it had to say, or ""."""

    @property
    def path(self) -> str:
        return self.definition.file.path

    @property
    def name(self) -> str:
        """Empty for top-level code."""
        return self.definition.symbol.qualified

    def repeats(self, others: Iterable["Finding"]) -> bool:
        return any(it.name == self.name and it.definition.source == self.definition.source for it in others)


@dataclass(frozen=True)
class Findings:
    files: list[RankedFile]
    """Best first: the best files, and those of the best symbols."""
    best: list[Finding]
    """Best first: the best symbols, and any top-level code that ranks among them."""


def gather_findings(leads: Leads, reader: Reader, program: Program) -> Findings:
    cutoff = _FOR_ISSUE if leads.ranking.is_issue else _FOR_QUESTION
    best: list[Finding] = []
    for lead, belief in leads.beliefs().items():
        named = sum(bool(each.name) for each in best)
        if named == LISTED or len(best) == 2 * LISTED or (named and belief < cutoff.symbol):
            break
        if definition := reader.definition(lead):
            critique = lead.verdict.critique if lead.verdict and lead.verdict.is_firm else ""
            found = Finding(definition, belief, critique or lead.reason, critique)
            # Copies in source may each need the same edit. Those in examples and the like would only crowd the list.
            if is_source(found.path) or not found.repeats(best):
                best.append(found)
    files = leads.files()
    if leads.ranking.is_issue and files:
        symbols = {Definition(it.path, it.definition.symbol): it.score for it in best if it.name}
        files = [it for it in with_companions(program, files, symbols) if reader.is_searched(it.path)]
    likely = (file.path for at, file in enumerate(files) if file.probability >= cutoff.file or at < cutoff.fewest_files)
    paths = {*islice(filter(reader.file, likely), LISTED), *(found.path for found in best)}
    return Findings([file for file in files if file.path in paths], best)
