"""How much a test file talks about a change, by the words that they share.

An edit to `CodeGenerator.visit_With` is reached by every test that compiles a template. The one to run is the file with
`test_with` in it. A word counts for more the fewer of the files have it.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rlm_lsp.analysis.program import Definition, Program

MAX_DEFINITIONS = 12

_FEW, _SMALL_TYPE = 5, 15
_TITLE = re.compile(r"(?i)^should|test|\s")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_EMPTY_PARTS = frozenset({"test", "init", "spec", "index"})

Counts = Mapping[str, Counter[str]]
"""For each file, how often it has each word."""


def affinities(program: Program, changed: Sequence[Definition], paths: Sequence[str]) -> dict[str, float]:
    """For each test file, the logarithm of the factor by which its words make it likelier. It is 0 for none."""
    words = {path: Counter(re.findall(r"\w+", program.text(path))) for path in paths}
    in_text = {path: _parts_among(words[path]) for path in paths}
    in_titles = {path: Counter(_parts(_titles(program, path))) for path in paths}
    in_file_names = {path: Counter(_parts(_stem(path))) for path in paths}
    best = dict.fromkeys(paths, 0.0)
    for path, symbol in changed[:MAX_DEFINITIONS]:
        siblings = [other.name for other in program.outline(path).symbols if other.owner == symbol.owner]
        own, shared = set(_parts(symbol.name)), Counter(part for name in siblings for part in set(_parts(name)))
        owners = set(_parts(symbol.qualified)) - own
        # What many siblings have, such as `visit`, says nothing of this one. Nor does the name of a very large class.
        own = {part for part in own if shared[part] <= max(_FEW, len(siblings) // 5)} or own
        smallness = min(1.0, _SMALL_TYPE / max(len(siblings), 1))
        scores = dict.fromkeys(paths, 0.0)
        for weight, counts, terms in (
            (3.0, in_titles, own),
            (1.5, in_text, own),
            (1.5, words, {symbol.name}),
            (2.0 * smallness, words, {symbol.owner}),
            (1.5 * smallness, in_titles, owners),
            (2.0, in_file_names, own | owners | set(_parts(_stem(path)))),
        ):
            for holder, score in _matches(counts, terms):
                scores[holder] += weight * score
        best = {holder: max(score, scores[holder]) for holder, score in best.items()}
    return best


def _matches(counts: Counts, terms: set[str]) -> Iterable[tuple[str, float]]:
    for term in terms - _EMPTY_PARTS:
        holders = {path: found[term] for path, found in counts.items() if found[term]}
        for path, count in holders.items():
            rarity = math.log((len(counts) + 1) / len(holders), len(counts) + 1)
            yield path, rarity * count / (count + 1)


def _titles(program: Program, path: str) -> str:
    """The names of its tests, without those of its helpers."""
    names = [symbol.name for symbol in program.outline(path).symbols]
    return " ".join(list(filter(_TITLE.search, names)) or names)


def _parts(text: str) -> list[str]:
    return [part.lower().removesuffix("s") for part in _PART.findall(text)]


def _parts_among(words: Counter[str]) -> Counter[str]:
    counts = Counter[str]()
    for word, count in words.items():
        for part in _parts(word):
            counts[part] += count
    return counts


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
