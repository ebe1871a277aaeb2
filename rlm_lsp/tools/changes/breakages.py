"""Broken uses as lines of a reply, each under what happened to the thing that it names."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rlm_lsp.analysis.broken.model import Breakage
from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.text import shorten
from rlm_lsp.tools.use_lines import NAMES, use_rows


def what_happened(breakage: Breakage) -> str:
    cause, name, path, now, *_ = breakage
    if cause == "signature":
        return f"{name} is now {shorten(now, 120)}" if now else f"{name} takes other arguments"
    if cause == "route":
        return f"the route {name} is gone from {path}"
    if cause == "removed":
        return f"{name} is deleted" if name == path else f"{name} is gone from {path}"
    return f"{name} {'moved to' if cause == 'moved' else 'was renamed to'} {now}"


def breakage_lines(breakages: Sequence[Breakage], detail: int) -> Iterator[str]:
    """`detail` is as for `use_rows`."""
    for breakage in breakages:
        if breakage.broken:
            yield f"== broken: {what_happened(breakage)}"
            yield from _rows(breakage.broken, detail)
    for breakage in breakages:
        if breakage.suspects:
            yield f"== check these: {what_happened(breakage)}"
            yield from _rows(breakage.suspects, detail)


def _rows(uses: Sequence[Use], detail: int) -> Iterator[str]:
    """Lists of references fold their imports away, but here an import is a line to fix."""
    for _, group in groupby(uses, lambda use: use.path):
        in_file = list(group)
        imports = {use.line: use.code for use in in_file if use.role == "import" and not use.enclosing}
        if detail < NAMES or not imports:
            yield from (row.text for row in use_rows(in_file, detail))
            continue
        yield in_file[0].path
        yield from (f"  import L{line}" + f": {shorten(code, detail)}" * bool(detail) for line, code in imports.items())
        yield from [row.text for row in use_rows([use for use in in_file if use.line not in imports], detail)][1:]
