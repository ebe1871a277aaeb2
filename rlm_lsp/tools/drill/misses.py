"""What a drill says of a name that it did not find: the names near it, or what to try."""

from rlm_lsp.analysis.program import Program
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.tools.near_names import LISTED, near_names
from rlm_lsp.tools.selectors import dotted
from rlm_lsp.workspace.source_file import SourceFile


def not_in_file(source: SourceFile, selector: str) -> RlmError:
    from rapidfuzz import fuzz, process, utils

    symbols = source.outline.symbols
    problem = f" ({source.outline.problem})" if source.outline.problem else ""
    missing = f"No {shorten(selector, 80)!r} in {source.path}{problem}."
    if not symbols:
        return RlmError(f"{missing} It has no outline: ask for lines, such as L1-40.")
    names = [symbol.qualified if "." in dotted(selector) else symbol.name for symbol in symbols]
    near = process.extract(
        dotted(selector), names, scorer=fuzz.WRatio, processor=utils.default_process, limit=LISTED, score_cutoff=55
    )
    if not near:
        return RlmError(missing, _listing(source.path), Advice("To look everywhere", "rlm/drill", {"symbol": selector}))
    return RlmError(f"{missing} Near: {', '.join(dict.fromkeys(symbols[index].qualified for _, _, index in near))}")


def not_anywhere(program: Program, scope: str, selector: str) -> RlmError:
    if selector in program.paths:
        return RlmError(f"{selector} is a file: give it as the path, with a symbol or lines.", _listing(selector))
    missing = f"No {shorten(selector, 80)!r} in {scope or 'the workspace'}."
    homes: dict[str, str] = {}
    for path, symbol in near_names(program, selector, scope):
        homes.setdefault(symbol.qualified, path)
    if near := [f"{name} ({path})" for name, path in homes.items()][:LISTED]:
        return RlmError(f"{missing} Near: {', '.join(near)}")
    return RlmError(missing, Advice("To search the text", "rlm/grep"))


def _listing(path: str) -> Advice:
    return Advice("To list its symbols", "rlm/map", {"path": path})
