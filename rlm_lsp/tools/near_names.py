"""The definitions that a guessed name may stand for.

`Shepherd.watch` is near `Shepherd.start_watch_task`, and clearly means it if no other member has that word.
"""

import re

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.base.limits import collecting
from rlm_lsp.syntax.outline import LABEL_KINDS
from rlm_lsp.tools.search.find import find_symbols
from rlm_lsp.tools.search.name_scan import is_secondary
from rlm_lsp.tools.selectors import dotted
from rlm_lsp.workspace.access.paths import is_within

LISTED = 5
SEARCHED = 30
OWNERS_READ = 20
NEAR = 60
NEARLY_THE_SAME = 85
SHORTEST_WITH_A_SLIP = 6

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def near_names(program: Program, given: str, scope: str = "") -> list[Definition]:
    """Returns the nearest first. The members of an owner that the name gives come before all others."""
    from rapidfuzz.fuzz import ratio

    qualifier, _, name = dotted(given).rpartition(".")
    owner, words = qualifier.rpartition(".")[2], _words(name)

    def nearness(member: Definition) -> float:
        shared = len(set(words) & set(_words(member.symbol.name))) / max(len(words), 1)
        return 2 * NEAR * shared + ratio(name.lower(), member.symbol.name.lower())

    members = [
        Definition(path, symbol)
        for path in [path for path in program.paths_defining(owner) if is_within(path, scope)][:OWNERS_READ]
        for symbol in program.outline(path).symbols
        if symbol.owner == owner
    ]
    with collecting(pass_up=False):
        queries = dict.fromkeys((given, name, " ".join(words)))
        results = [find_symbols(program.catalog, query, scope, SEARCHED, brief=True) for query in queries if query]
    others = [Definition(hit.path, hit.symbol) for result in results for hit in result.hits]
    # The sort is stable, so the search's own order decides among names that are about as near.
    others.sort(key=lambda hit: (hit.symbol.kind in LABEL_KINDS, ratio(given, hit.symbol.qualified) < NEARLY_THE_SAME))
    members = sorted((member for member in members if nearness(member) >= NEAR), key=nearness, reverse=True)
    return list(dict.fromkeys([*members, *others]))


def clearly_meant(given: str, near: list[Definition]) -> list[Definition]:
    """Returns the definitions of the one name that differs only in style, by one slip, or by more words in a member."""
    from rapidfuzz.distance import OSA

    qualifier, _, name = dotted(given).rpartition(".")
    owner, words = qualifier.rpartition(".")[2], _words(name)
    plain = "".join(words)
    near = [match for match in near if match.symbol.kind not in LABEL_KINDS and owner in ("", match.symbol.owner)]
    near = [match for match in near if not is_secondary(match.path)] or near

    def is_a_slip(other: list[str]) -> bool:
        """Another first letter or number makes another name, as in `get_size` and `set_size`."""
        spelt = "".join(other)
        is_alike = spelt[:1] == plain[:1] and re.findall(r"\d", spelt) == re.findall(r"\d", plain)
        return len(plain) >= SHORTEST_WITH_A_SLIP and is_alike and OSA.distance(plain, spelt) == 1

    tests = (lambda other: "".join(other) == plain, is_a_slip, lambda other: owner and set(words) <= set(other))
    for test in tests if words and name.isascii() else ():
        if found := [match for match in near if test(_words(match.symbol.name))]:
            return found if len({match.symbol.name for match in found}) == 1 else []
    return []


def listed(near: list[Definition]) -> str:
    ids = list(dict.fromkeys(match.id for match in near))
    return f" Near: {', '.join(ids[:LISTED])}" if ids else ""


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
