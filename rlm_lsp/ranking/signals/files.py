"""What makes a file likely to be the one wanted."""

import math

from rlm_lsp.ranking.candidates import ShortlistedFile
from rlm_lsp.ranking.corpus import module_name
from rlm_lsp.ranking.evidence import Evidence
from rlm_lsp.ranking.query_terms import overlap
from rlm_lsp.ranking.signals import Signals
from rlm_lsp.syntax.outline import CALLABLE_KINDS

FILE_SIGNALS = Signals[ShortlistedFile]()
signal = FILE_SIGNALS.add

_DECLARATION_SUFFIXES = (".d.ts", ".d.mts", ".d.cts", ".pyi")


@signal(relative=True)
def file_text(evidence: Evidence, file: ShortlistedFile) -> float:
    return file.bm25


@signal(relative=True)
def file_title(evidence: Evidence, file: ShortlistedFile) -> float:
    return evidence.by_title[file.path]


@signal(relative=True)
def file_prose(evidence: Evidence, file: ShortlistedFile) -> float:
    """The words of the report without its code, which mostly shows how to reach the fault."""
    return evidence.by_prose[file.path]


@signal(relative=True)
def file_variants(evidence: Evidence, file: ShortlistedFile) -> float:
    return file.by_variants


@signal(relative=True)
def title_covered(evidence: Evidence, file: ShortlistedFile) -> float:
    return overlap(evidence.wanted.title, [*file.spread, *file.folder_terms, *file.module_terms])


@signal(relative=True)
def file_names(evidence: Evidence, file: ShortlistedFile) -> float:
    """Many of its definitions have the query's terms in their names."""
    counts, damping = file.contents.name_counts, 1 + len(file.contents.units) / 30
    weights = evidence.wanted.for_files
    return sum(weight * counts[term] / (counts[term] + damping) for term, weight in weights.items() if term in counts)


@signal(relative=True)
def best_unit(evidence: Evidence, file: ShortlistedFile) -> float:
    return max(candidate.bm25 for candidate in file.candidates)


@signal("path matches", relative=True)
def path_title(evidence: Evidence, file: ShortlistedFile) -> float:
    """Title words in the path, even shortened or within a longer word."""
    terms = file.folder_terms + file.module_terms
    return sum(weight for word, weight in evidence.wanted.title.items() if any(_alike(word, term) for term in terms))


@signal("path matches", relative=True)
def module_variants(evidence: Evidence, file: ShortlistedFile) -> float:
    return overlap(evidence.wanted.variants, file.module_terms)


@signal()
def path_covered(evidence: Evidence, file: ShortlistedFile) -> float:
    """The share of the path that the query says. A path with other words in it is about something narrower."""
    terms = {*file.folder_terms, *file.module_terms}
    return len(terms & evidence.query.terms.keys()) / max(len(terms), 1)


@signal("path named")
def module_named(evidence: Evidence, file: ShortlistedFile) -> float:
    return 1 / math.sqrt(len(evidence.named_paths)) if file.path in evidence.named_paths else 0


@signal("path named")
def file_named(evidence: Evidence, file: ShortlistedFile) -> float:
    return file.path in evidence.named_files


@signal("in the traceback")
def file_traced(evidence: Evidence, file: ShortlistedFile) -> float:
    return next((1 / depth for depth, frame in enumerate(evidence.frames, 1) if frame.path == file.path), 0)


@signal()
def holds_identifiers(evidence: Evidence, file: ShortlistedFile) -> float:
    """It is one of few source files that use an identifier from the report."""
    return overlap(evidence.wanted.rare_identifiers, file.spread)


@signal(relative=True)
def imported_by_shortlist(evidence: Evidence, file: ShortlistedFile) -> float:
    name = module_name(file.path)
    return math.sqrt(sum(name in other.contents.imported_words for other in evidence.files if other is not file))


@signal(relative=True)
def imported_by_leaders(evidence: Evidence, file: ShortlistedFile) -> float:
    name = module_name(file.path)
    others = ((place, other) for place, other in enumerate(evidence.leading_files, 1) if other is not file)
    return sum(1 / math.sqrt(place) for place, other in others if name in other.contents.imported_words)


@signal("changed by commits on the same subject", relative=True)
def commit_subjects(evidence: Evidence, file: ShortlistedFile) -> float:
    return evidence.project.history.bm25(file.path, evidence.wanted.for_history)


@signal(relative=True)
def folder_leads(evidence: Evidence, file: ShortlistedFile) -> float:
    """The first stage's best files lie in its folder."""
    folder = file.path.rpartition("/")[0]
    leaders = enumerate(evidence.leading_files, 1)
    return sum(1 / place for place, other in leaders if other.path.rpartition("/")[0] == folder)


@signal(prior=True)
def file_size(evidence: Evidence, file: ShortlistedFile) -> float:
    return math.log((evidence.corpus.lengths[file.content] + 20) / (evidence.corpus.mean_length + 20)) / 4


@signal(prior=True)
def no_functions(evidence: Evidence, file: ShortlistedFile) -> float:
    is_code = evidence.corpus.family_of(file.path) == "code"
    return is_code and not any(unit.kind in CALLABLE_KINDS for unit in file.contents.units)


@signal(prior=True)
def folders_unasked(evidence: Evidence, file: ShortlistedFile) -> float:
    """It lies in a special corner, such as a plug-in or one backend, that the query never mentions."""
    unasked = {*file.folder_terms} - evidence.query.terms.keys()
    return math.fsum(map(evidence.corpus.idf, unasked)) / 6


@signal(prior=True)
def sidelined(evidence: Evidence, file: ShortlistedFile) -> float:
    """A document may well answer a question. Tests, examples and copies only echo the source."""
    if not file.sidelined:
        return 0
    return 1 if file.category == "docs" else 2


@signal(prior=True)
def category_asked_for(evidence: Evidence, file: ShortlistedFile) -> float:
    return file.category in evidence.query.categories


@signal(prior=True)
def declarations_only(evidence: Evidence, file: ShortlistedFile) -> float:
    return file.path.endswith(_DECLARATION_SUFFIXES)


@signal(prior=True)
def not_code(evidence: Evidence, file: ShortlistedFile) -> float:
    """A template, a style sheet, configuration or the like, of a family that the query does not speak of."""
    return file.category != "docs" and evidence.corpus.family_of(file.path) not in evidence.query.families


def _alike(word: str, term: str) -> bool:
    if min(len(word), len(term)) < 3:
        return word == term
    return word.startswith(term) or term.startswith(word) or (len(word) > 3 and word in term)
