"""A file cut into units, the things that are ranked. Every line belongs to one unit."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rlm_lsp.syntax.outline import CALLABLE_KINDS, LABEL_KINDS, VALUE_KINDS, Outline, Symbol
from rlm_lsp.syntax.words import terms_of, words_of

_LONGEST_WHOLE_FUNCTION = 500
"""In lines. A longer function is a wrapper around a module, so what it holds are units of their own."""
_LONGEST_WHOLE_KEY = 25
"""Settings are understood by those beside them."""


@lru_cache(maxsize=8192)
def _name_terms(name: str) -> list[str]:
    """Distinct, and with the term for the whole name last."""
    return list(dict.fromkeys(terms_of(name)))


class Unit:
    def __init__(self, symbol: Symbol | None, spans: list[range], file_lines: list[str]) -> None:
        self.symbol = symbol
        self.spans = spans
        """The indexes of its own lines."""
        self.text = " ".join([" ".join(file_lines[span.start : span.stop]) for span in spans])
        """Its terms, with any number of spaces between them."""
        self.kind = symbol.kind if symbol else "file"
        self.name = symbol.name if symbol else ""
        self.owner = symbol.owner if symbol and symbol.kind not in LABEL_KINDS else ""
        """The bare name of the type that it is a member of, or ""."""
        self.name_terms = _name_terms(self.name)
        self.owner_terms = _name_terms(self.owner)

    def holds(self, line: int) -> bool:
        return any(line - 1 in span for span in self.spans)


@dataclass(frozen=True)
class FileLines:
    lines: list[str]
    """The terms of each line."""
    units: list[Unit]
    """In source order, after the module-level code if there is any."""
    imports: tuple[str, ...]

    @cached_property
    def imported_words(self) -> set[str]:
        return set(words_of(" ".join(self.imports)))

    @cached_property
    def name_counts(self) -> Counter[str]:
        return Counter(term for unit in self.units for term in unit.name_terms)


def split_into_units(outline: Outline, lines: list[str]) -> FileLines:
    spans: dict[Symbol | None, list[range]] = {None: []}
    enclosing: list[Symbol] = []
    cursor = 0

    def give_lines(up_to: int) -> None:
        nonlocal cursor
        if cursor < (up_to := min(up_to, len(lines))):
            spans[enclosing[-1] if enclosing else None].append(range(cursor, up_to))
            cursor = up_to

    for symbol in outline.symbols:
        while enclosing and enclosing[-1].depth >= symbol.depth:
            give_lines(enclosing[-1].end_line)
            enclosing.pop()
        if not enclosing or _stands_alone(symbol, enclosing[-1]):
            give_lines(symbol.start_line - 1)
            spans[symbol] = []
            enclosing.append(symbol)
    while enclosing:
        give_lines(enclosing[-1].end_line)
        enclosing.pop()
    give_lines(len(lines))
    units = [Unit(symbol, own, lines) for symbol, own in spans.items()]
    return FileLines(lines, units if units[0].text.strip() or len(units) == 1 else units[1:], outline.imports)


def _stands_alone(symbol: Symbol, parent: Symbol) -> bool:
    if symbol.kind in VALUE_KINDS:
        return parent.kind in ("module", "component")
    if parent.kind == "key":
        return parent.end_line - parent.start_line > _LONGEST_WHOLE_KEY
    return parent.kind not in CALLABLE_KINDS or parent.end_line - parent.start_line > _LONGEST_WHOLE_FUNCTION
