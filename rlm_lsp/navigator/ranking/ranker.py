"""From a query to a `Ranking`."""

from rlm_lsp.navigator.ranking.candidates import Candidate, File
from rlm_lsp.navigator.ranking.corpus import Corpus
from rlm_lsp.navigator.ranking.evidence import Evidence
from rlm_lsp.navigator.ranking.model import Scored, match_probability, score
from rlm_lsp.navigator.ranking.query import Query
from rlm_lsp.navigator.ranking.reasons import reason
from rlm_lsp.navigator.ranking.result import RankedFile, RankedUnit, Ranking
from rlm_lsp.navigator.ranking.wanted import overlap
from rlm_lsp.workspace.catalog import Catalog

_LINES_AROUND_MATCH = 10


def rank(catalog: Catalog, query: str, path: str = "") -> Ranking:
    """The best few dozen files and about 250 units. `path`, as `Workspace.resolve` gives it, limits the search."""
    evidence = Evidence(catalog.derived(Corpus), Query(query), scope=path)
    if not evidence.files:
        return Ranking()
    files, units = score(evidence)
    best_files = sorted(files, key=lambda file: -files[file].probability)
    best_units = sorted(units, key=lambda candidate: -units[candidate].probability)
    return Ranking(
        files=tuple(_ranked_file(evidence, file, files[file]) for file in best_files),
        units=tuple(_ranked_unit(evidence, candidate, units[candidate]) for candidate in best_units),
        match=match_probability(evidence, best_units[0]),
        terms=evidence.wanted.for_units,
    )


def _ranked_file(evidence: Evidence, file: File, scored: Scored) -> RankedFile:
    terms = (term for candidate in file.candidates for term in candidate.matched)
    return RankedFile(file.path, scored.probability, reason(evidence, scored.contributions, terms), _counted(scored))


def _ranked_unit(evidence: Evidence, candidate: Candidate, scored: Scored) -> RankedUnit:
    symbol = candidate.unit.symbol
    start, end = (symbol.start_line, symbol.end_line) if symbol else _best_stretch(evidence, candidate)
    why = reason(evidence, scored.contributions, candidate.matched)
    return RankedUnit(candidate.file.path, symbol, start, end, scored.probability, why, _counted(scored))


def _best_stretch(evidence: Evidence, candidate: Candidate) -> tuple[int, int]:
    """The lines around the best matching line of module-level code, stopping at any definition."""
    lines, weights = candidate.file.contents.lines, evidence.wanted.for_units
    own = [(at, span) for span in candidate.unit.spans for at in span if lines[at].strip()]
    at, span = max(own, key=lambda line: overlap(weights, lines[line[0]].split()), default=(0, range(1)))
    near = [other for other, _ in own if other in span and abs(other - at) <= _LINES_AROUND_MATCH] or [at]
    return near[0] + 1, near[-1] + 1


def _counted(scored: Scored) -> dict[str, float]:
    return {name: value for name, value in scored.contributions.items() if value}
