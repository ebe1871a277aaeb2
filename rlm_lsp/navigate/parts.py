"""The parts of a definition: its members, which are ranked by themselves, and the lines that were served already.

What was served before its file changed does not count.
"""

from collections.abc import Iterable

from rlm_lsp.syntax.outline import CALLABLE_KINDS, Symbol
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.usage.record import Excerpt

_MEMBER_KINDS = CALLABLE_KINDS | {"section"}


def members_of(definition: Extract) -> list[Symbol]:
    """At any depth. A function has none."""
    symbol, outline = definition.symbol, definition.file.outline
    if not symbol.name or symbol.kind in CALLABLE_KINDS:
        return []
    return [member for member in outline.inside(outline.symbols.index(symbol)) if member.kind in _MEMBER_KINDS]


def opening_of(definition: Extract) -> Extract:
    """Its lines before the first member, or all of them."""
    members, symbol = members_of(definition), definition.symbol
    if not members or members[0].start_line == symbol.start_line:
        return definition
    end_line = members[0].start_line - 1
    end_column = len(definition.file.lines[end_line - 1].encode())
    return Extract(definition.file, symbol._replace(end_line=end_line, end_column=end_column))


def unserved_lines(definition: Extract, served: Iterable[Excerpt]) -> list[int]:
    """The symbol's lines, other than blank ones, that no excerpt holds."""
    file, symbol = definition.file, definition.symbol
    missing = set(range(symbol.start_line, min(symbol.end_line, len(file.lines)) + 1))
    for excerpt in _touching(definition, served):
        missing.difference_update(range(excerpt.start_line, excerpt.end_line + 1))
    return sorted(line for line in missing if file.lines[line - 1].strip())


def is_served(definition: Extract, served: Iterable[Excerpt]) -> bool:
    touching = _touching(definition, served)
    return bool(touching) and not unserved_lines(definition, touching)


def overlaps(definition: Extract, served: Iterable[Excerpt]) -> bool:
    return bool(_touching(definition, served))


def _touching(definition: Extract, served: Iterable[Excerpt]) -> list[Excerpt]:
    file, symbol = definition.file, definition.symbol
    return [
        excerpt
        for excerpt in served
        if (excerpt.path, excerpt.digest) == (file.path, file.digest)
        and excerpt.start_line <= symbol.end_line
        and symbol.start_line <= excerpt.end_line
    ]
