"""The best files and symbols of a search, checked against the disk and ready to be written out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.navigate.questions import action_asked_for
from rlm_lsp.navigate.reply.actions import fit_of
from rlm_lsp.navigate.reply.companions import with_companions
from rlm_lsp.navigate.search.leads import Leads
from rlm_lsp.navigate.search.reader import Reader
from rlm_lsp.ranking import RankedFile
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.words import terms_of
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
    deciding_lines: tuple[int, ...] = ()
    """Those that test or create what the question asks about."""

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


def gather_findings(leads: Leads, reader: Reader, program: Program, query: str) -> Findings:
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
    if not (leads.ranking.is_issue or any(found.critique for found in best)):
        files, best = _by_action(program, Findings(files, best), query, leads.ranking.terms)
    if leads.ranking.is_issue and files:
        symbols = {Definition(it.path, it.definition.symbol): it.score for it in best if it.name}
        files = [it for it in with_companions(program, files, symbols) if reader.is_searched(it.path)]
    likely = (file.path for at, file in enumerate(files) if file.probability >= cutoff.file or at < cutoff.fewest_files)
    paths = {*islice(filter(reader.file, likely), LISTED), *(found.path for found in best)}
    return Findings([file for file in files if file.path in paths], best)


def _by_action(
    program: Program, findings: Findings, query: str, terms: Mapping[str, float]
) -> tuple[list[RankedFile], list[Finding]]:
    """Shares the best symbols' probability out again, if the question asks what tests or creates something."""
    asked = action_asked_for(query)
    subject = terms.keys() & terms_of(asked[1]) if asked else set()
    if not (asked and subject and findings.best):
        return findings.files, findings.best
    program.files(found.path for found in findings.best)
    fits = {
        found: fit_of(program, Definition(found.path, found.definition.symbol), asked[0], subject)
        for found in findings.best
    }
    scale = sum(found.score for found in fits) / (sum(found.score * fit.odds for found, fit in fits.items()) or 1)
    best, probabilities = [], {file.path: file.probability for file in findings.files}
    for found, fit in fits.items():
        best.append(replace(found, score=found.score * fit.odds * scale, deciding_lines=fit.lines))
        probabilities[found.path] = probabilities.get(found.path, 0) + best[-1].score - found.score
    files = [replace(file, probability=max(probabilities[file.path], 0)) for file in findings.files]
    return sorted(files, key=lambda file: -file.probability), sorted(best, key=lambda found: -found.score)
