"""What a drill says of a name that it did not find: the names near it, or what to try."""

from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.outline import LABEL_KINDS
from rlm_lsp.tools.search.find import find_symbols
from rlm_lsp.tools.selectors import dotted
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.source_file import SourceFile

NEAR_NAMES = 5
NEARLY_THE_SAME = 85


def not_in_file(source: SourceFile, selector: str) -> RlmError:
    from rapidfuzz import fuzz, process, utils

    symbols = source.outline.symbols
    problem = f" ({source.outline.problem})" if source.outline.problem else ""
    missing = f"No {shorten(selector, 80)!r} in {source.path}{problem}."
    if not symbols:
        return RlmError(f"{missing} It has no outline: ask for lines, such as L1-40.")
    names = [symbol.qualified if "." in dotted(selector) else symbol.name for symbol in symbols]
    near = process.extract(
        dotted(selector), names, scorer=fuzz.WRatio, processor=utils.default_process, limit=NEAR_NAMES, score_cutoff=55
    )
    if not near:
        return RlmError(missing, _listing(source.path), Advice("To look everywhere", "rlm/drill", {"symbol": selector}))
    return RlmError(f"{missing} Near: {', '.join(dict.fromkeys(symbols[index].qualified for _, _, index in near))}")


def not_anywhere(catalog: Catalog, scope: str, selector: str) -> RlmError:
    from rapidfuzz.fuzz import ratio

    if selector in catalog.files:
        return RlmError(f"{selector} is a file: give it as the path, with a symbol or lines.", _listing(selector))
    missing = f"No {shorten(selector, 80)!r} in {scope or 'the workspace'}."
    queries = dict.fromkeys((selector, dotted(selector).rpartition(".")[2]))
    hits = [hit for query in queries for hit in find_symbols(catalog, query, scope, NEAR_NAMES * 6, brief=True).hits]
    # The sort is stable, so the search's own order decides among names that are about as near.
    hits.sort(key=lambda hit: (hit.symbol.kind in LABEL_KINDS, ratio(selector, hit.symbol.qualified) < NEARLY_THE_SAME))
    homes: dict[str, str] = {}
    for hit in hits:
        homes.setdefault(hit.symbol.qualified, hit.path)
    near = [f"{name} ({path})" for name, path in homes.items()][:NEAR_NAMES]
    if near:
        return RlmError(f"{missing} Near: {', '.join(near)}")
    return RlmError(missing, Advice("To search the text", "rlm/grep"))


def _listing(path: str) -> Advice:
    return Advice("To list its symbols", "rlm/map", {"path": path})
