"""Keeps what a grammar cannot follow from costing the definitions around it."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from tree_sitter import Node, Parser

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.captures import Captures, Declaration, capture
from rlm_lsp.syntax.code.faults import errors_in, faulty_spans, is_harmless
from rlm_lsp.syntax.code.grammars import grammar_of
from rlm_lsp.syntax.code.masks.blanking import blank, text_end

_MAX_INDENT = 200
_SUSPECT_SHARE = 0.2


def recover(language: str, source: bytes, root: Node, broken: Captures) -> tuple[Captures, list[Span]]:
    """Parses again without the faulty lines and merges both results. Also gives the spans that stay in doubt."""
    errors = [error.byte_range for error in errors_in(root) if not is_harmless(language, error)]
    if not errors:
        return broken, []
    faults = faulty_spans(language, source, root)
    found = _capture_around(language, source, faults, broken)
    if sum(end - start for start, end in faults) > len(source) * _SUSPECT_SHARE:
        # Perhaps an unclosed quote has made the first parse take code for a string.
        other_faults = faulty_spans(language, source, None)
        other = _capture_around(language, source, other_faults, broken)
        if _count_sound(other) > _count_sound(found):
            faults, found = other_faults, other
    if not faults or _count_sound(found) < _count_sound(broken):
        return broken, errors
    if _ranges(found) == _ranges(broken) and all(_fault_at(faults, at) for error in errors for at in error):
        return broken, errors  # The grammar kept the damage small by itself.
    found.wrappers |= {inner: outer for inner, outer in broken.wrappers.items() if _fault_at(faults, outer[0])}
    found.comments |= {span for span in broken.comments if _fault_at(faults, span[0])}
    found.attributes |= {span for span in broken.attributes if _fault_at(faults, span[0])}
    found.imports |= {span for span in broken.imports if _fault_at(faults, span[0])}
    found.locals |= {(start, min(end, at[1])) for start, end in broken.locals if (at := _fault_at(faults, start))}
    return found, faults


def _capture_around(language: str, source: bytes, faults: list[Span], broken: Captures) -> Captures:
    if not faults:
        return broken
    rest = bytearray(source)
    for fault in faults:
        blank(rest, *fault)
    found = capture(language, bytes(rest), Parser(grammar_of(language)).parse(bytes(rest)).root_node)
    _extend_over_faults(found, source, faults)
    _merge_definitions(found, broken, faults)
    return found


def _ranges(found: Captures) -> dict[Span, int]:
    return {name: definition.end for name, definition in found.definitions.items()}


def _fault_at(faults: list[Span], offset: int) -> Span | None:
    index = bisect_right(faults, offset, key=lambda fault: fault[0]) - 1
    return faults[index] if index >= 0 and offset < faults[index][1] else None


def _merge_definitions(found: Captures, broken: Captures, faults: list[Span]) -> None:
    """Adds those of the faulty lines. One that parsed well keeps its whole range, unless it swallowed others."""
    names = sorted(found.definitions)
    for name, first in broken.definitions.items():
        if second := found.definitions.get(name):
            end = second.end
        elif fault := _fault_at(faults, name[0]):
            end = fault[1]
        else:
            continue
        swallowed_none = bisect_left(names, (end,)) >= bisect_left(names, (first.end,))
        if first.is_sound and swallowed_none and (not second or first.end >= end):
            found.definitions[name] = first
        elif not second:
            found.definitions[name] = replace(first, end=min(first.end, end))


def _count_sound(found: Captures) -> int:
    """The functions and types that parsed well. Values are left out: a broken parse makes many of statements."""
    return sum(definition.is_sound and not definition.global_only for definition in found.definitions.values())


def _extend_over_faults(found: Captures, source: bytes, faults: list[Span]) -> None:
    """Where indentation ends a definition, faulty lines at its end are still its own."""
    fault_after = {text_end(source, fault[0]): fault for fault in faults}
    for definition in found.definitions.values():
        while (fault := fault_after.get(definition.end)) and _is_inside(source, definition, fault):
            definition.end = text_end(source, fault[1])


def _is_inside(source: bytes, definition: Declaration, fault: Span) -> bool:
    name_line = source.rfind(b"\n", 0, definition.name[0]) + 1
    is_open = definition.body is not None and not source.endswith(b"}", 0, definition.end)
    return is_open and _indent(source, fault[0]) > _indent(source, name_line)


def _indent(source: bytes, line_start: int) -> int:
    line = source[line_start : line_start + _MAX_INDENT]
    return len(line) - len(line.lstrip(b" \t"))
