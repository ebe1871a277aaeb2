"""Finding the definitions and sections that a user names, in one file or anywhere."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from rlm_lsp.analysis.libraries import defined_in_libraries
from rlm_lsp.analysis.program import program_of
from rlm_lsp.analysis.uses import without_prototypes
from rlm_lsp.base.limits import Limit, collecting
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import LABEL_KINDS, TYPE_KINDS, VALUE_KINDS, Symbol
from rlm_lsp.syntax.secret_values.masking import MASK
from rlm_lsp.tools.definitions import find_anywhere, in_outlines
from rlm_lsp.tools.drill.misses import not_anywhere, not_in_file
from rlm_lsp.tools.enrichment import enrich
from rlm_lsp.tools.map.skeleton import advice_on_refusal, explain_refusal, pages_of
from rlm_lsp.tools.phrasing import join_lines, span
from rlm_lsp.tools.search.name_scan import is_secondary
from rlm_lsp.tools.selectors import (
    MAX_SELECTOR_CHARS,
    Selector,
    chosen,
    dotted,
    is_place,
    named_in,
    parse_selector,
    select,
)
from rlm_lsp.tools.unsearched import unsearched_note
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

MAX_SELECTORS = 100
FILES = Limit(40, "Only {most} of the {count} files that define {name} were read; qualify it or give a path.")
LESSER_NAMESAKES_CHARS = 600
SECONDARY_NAMESAKES_CHARS = 150
LESSER_NAMESAKES_LISTED = 5
MINIFIED_LINE_CHARS = 1000

_SPACED_NAMES = re.compile(r"(?:\w+[._]\S+ +)+\w+[._]\S+")


@dataclass(frozen=True)
class Extract:
    file: SourceFile
    symbol: Symbol
    is_numbered: bool = False

    @property
    def place(self) -> str:
        """Such as `shop.py Cart.add L7-9`."""
        symbol, outline = self.symbol, self.file.outline
        pages = "p{}-{}".format(*pages_of(symbol, outline)) if outline.page_starts else ""
        return " ".join(
            filter(None, (self.file.path, symbol.qualified, span(symbol.start_line, symbol.end_line), pages))
        )

    def caveats(self) -> Iterator[str]:
        """Why the text may not be what the file holds, or its ends may be wrong."""
        symbol, outline = self.symbol, self.file.outline
        if symbol.name and outline.unparsed:
            before = max((it.end_line for it in outline.symbols if it.end_line < symbol.start_line), default=0)
            starts = (it.start_line for it in outline.symbols if it.start_line > symbol.end_line)
            after = min(starts, default=len(self.file.lines) + 1)
            if near := [span(first, last) for first, last in outline.unparsed if first < after and last > before]:
                yield f"{self.file.path} {near[0]} is not fully parsed, so this range may be wrong."
        if self.file.is_masked and MASK in self.source:
            yield "Secrets are masked unless the file is given as the path."
        if self.file.encoding_note and not self.source.isascii():
            yield self.file.encoding_note

    @property
    def source(self) -> str:
        """Whole lines, except in minified code, where one line holds many definitions."""
        symbol = self.symbol
        lines = self.file.lines[symbol.start_line - 1 : symbol.end_line]
        if symbol.kind != "section" and lines and max(len(lines[0]), len(lines[-1])) > MINIFIED_LINE_CHARS:
            lines[-1] = lines[-1].encode()[: symbol.end_column].decode(errors="ignore")
            lines[0] = lines[0].encode()[symbol.start_column :].decode(errors="ignore")
        return "\n".join(lines)

    @property
    def text(self) -> str:
        """The source as a reply shows it."""
        if not self.is_numbered:
            return self.source
        return "\n".join(f"{at}:{line}" for at, line in enumerate(self.source.split("\n"), self.symbol.start_line))


@dataclass(frozen=True)
class Drill:
    definitions: list[Extract]
    notes: list[str]
    """Doubts about ranges, names that were not found, files that were not opened, and how far the index is."""
    advice: Sequence[Advice] = ()


def _missed(miss: RlmError, *notes: str) -> Drill:
    return Drill([], [str(miss), *notes], miss.advice)


def drill(workspace: Workspace, path: str, selectors: str | Sequence[str]) -> Drill:
    """`path` is a file, a folder or "" for the whole workspace. Raises if none of the selectors names anything."""
    texts, scope = _checked(selectors), workspace.resolve(path)
    home = None if os.path.isdir(workspace.root / scope) else _opened(workspace, scope)
    covering = workspace if home else workspace.covering(scope)
    catalog = cache(covering.catalog)

    def look_up(text: str) -> Drill:
        if home and (verbatim := named_in(home, text)):
            return _found_in(home, verbatim, text)
        selector = parse_selector(text, workspace.read)
        if source := _opened(workspace, selector.path) if selector.path else home:
            in_file = _drill_file(source, selector, text)
            return in_file if in_file.definitions else _elsewhere(workspace, source, selector) or in_file
        return _drill_anywhere(covering, catalog(), scope, selector, text)

    def look_up_each(text: str) -> list[Drill]:
        try:
            whole = look_up(text)
        except RlmError as error:
            if len(texts) == 1:
                raise
            return [_missed(error)]
        names = text.split() if _SPACED_NAMES.fullmatch(text) else re.split(r"[,|\n]", text)
        if whole.definitions or len(names) == 1:
            return [whole]
        parts = [look_up(name) for name in names if name.strip()]
        return parts if parts and all(part.definitions for part in parts) else [whole]

    found = [part for text in texts for part in look_up_each(text)]
    found = _within_their_class(found, texts) if len(found) == len(texts) > 1 else found
    definitions = _outermost([it for part in found for it in part.definitions])
    notes = [note for it in definitions for note in it.caveats()] + [note for part in found for note in part.notes]
    notes = list(dict.fromkeys(filter(None, notes)))
    advice = [step for part in found for step in part.advice]
    if not definitions:
        raise RlmError(join_lines(*notes), *advice)
    return Drill(definitions, notes, advice)


def _checked(selectors: str | Sequence[str]) -> list[str]:
    wanted = [selector for selector in ([selectors] if isinstance(selectors, str) else selectors) if selector.strip()]
    if not wanted:
        raise RlmError("Give a symbol: a name such as Class.method, a section's title, or a line such as L120.")
    if len(wanted) > MAX_SELECTORS or max(map(len, wanted)) > MAX_SELECTOR_CHARS:
        raise RlmError(f"The limit is {MAX_SELECTORS} symbols of {MAX_SELECTOR_CHARS:,} characters. Ask for fewer.")
    return wanted


def _opened(workspace: Workspace, path: str) -> SourceFile:
    """A file that is asked for by name keeps its secrets unmasked."""
    source = enrich(workspace, workspace.read(path, verbatim=True)).source
    if source.refusal:
        raise RlmError(explain_refusal(source), *advice_on_refusal(source))
    return source


def _drill_file(source: SourceFile, selector: Selector, text: str) -> Drill:
    symbols = chosen(source, selector)
    if not symbols and not selector.path and selector.name != text.strip():
        symbols = select(source, text)
    return _found_in(source, symbols, selector.name) if symbols else _missed(not_in_file(source, selector.name))


def _elsewhere(workspace: Workspace, source: SourceFile, selector: Selector) -> Drill | None:
    """Finds a name that the given file lacks, if it is a slip for one there, or just one other file has it."""
    catalog = workspace.catalog(wait_seconds=0) if workspace.indexable and holds_code(source.language) else None
    if not catalog or catalog.pending or source.outline.problem or source.path not in catalog.files:
        return None
    with collecting(pass_up=False) as remarks:
        found = _drill_anywhere(workspace, catalog, "", Selector(name=selector.name), selector.name)
    paths = {match.file.path for match in found.definitions if match.symbol.kind not in LABEL_KINDS}
    if len(paths) != 1 or found.notes[:-1]:
        return None
    moved = "" if source.path in paths else f"No {shorten(selector.name, 80)!r} in {source.path}."
    return Drill(found.definitions, [moved, *remarks])


def _found_in(source: SourceFile, symbols: list[Symbol], name: str) -> Drill:
    ordered = sorted(symbols, key=lambda symbol: (symbol.qualified != dotted(name), symbol.kind in VALUE_KINDS))
    return Drill([Extract(source, symbol) for symbol in ordered], [])


def _drill_anywhere(workspace: Workspace, catalog: Catalog, scope: str, selector: Selector, text: str) -> Drill:
    with program_of(workspace, catalog) as program:
        # A real name may only look like syntax.
        if selector.name != text.strip() and in_outlines(program, text, scope, with_labels=True):
            selector = Selector(name=text)
        name = selector.name
        found = without_prototypes(program, find_anywhere(workspace, program, selector, scope, with_labels=True))
        found = found or ([] if scope else defined_in_libraries(workspace, program, dotted(name)))
        if not found and is_place(name):
            return Drill([], [f"{name} needs the path of a file."])
        if not found:
            return _missed(not_anywhere(program, scope, name), unsearched_note(catalog, scope))
    paths = FILES.take(dict.fromkeys(path for path, _ in found), name=name)
    sources = {path: workspace.read(path) for path in paths}
    unchanged = {path for path in paths if sources[path].outline.symbols == program.outline(path).symbols}
    namesakes = [
        Extract(sources[path], current)
        for path, symbol in found
        if path in sources
        for current in _as_read(sources[path], unchanged, symbol)
    ]
    shown, lesser = _set_lesser_aside(_outermost(namesakes), name)
    notes = [f"Also: {it.place}" for it in lesser[:LESSER_NAMESAKES_LISTED]]
    advice = []
    if len(lesser) > LESSER_NAMESAKES_LISTED:
        notes.append(f"And {len(lesser) - LESSER_NAMESAKES_LISTED:,} more.")
        advice.append(Advice("To list them", "rlm/search", {"query": name, "path": scope}))
    return Drill(shown, [*notes, catalog.progress_note], advice)


def _as_read(source: SourceFile, unchanged: set[str], symbol: Symbol) -> list[Symbol]:
    """A range and its text must come from the same bytes, and the file may have changed since it was indexed."""
    if source.path in unchanged:
        return [symbol]
    return [current for current in source.outline.symbols if current.qualified == symbol.qualified]


def _within_their_class(found: list[Drill], texts: list[str]) -> list[Drill]:
    """Of `Cart add remove`, the class only says whose methods are meant, wherever it stands among them."""
    types = [match for part in found for match in part.definitions if match.symbol.kind in TYPE_KINDS | {"impl"}]
    scopes: set[str] = set()
    narrowed = []
    for part, text in zip(found, texts, strict=True):
        members = [
            (holder, Extract(holder.file, symbol))
            for holder in types
            for symbol in named_in(holder.file, f"{holder.symbol.name}.{dotted(text)}")
            if symbol.name != holder.symbol.name
        ]
        scopes.update(holder.place for holder, _ in members)
        narrowed.append(Drill([member for _, member in members], []) if members else part)
    return [part for part in narrowed if scopes.isdisjoint(match.place for match in part.definitions)]


def _set_lesser_aside(namesakes: list[Extract], selector: str) -> tuple[list[Extract], list[Extract]]:
    """Test doubles, built copies and methods of that name are rarely what was meant: long ones are only named."""

    typescript = {
        _stem(it) for it in namesakes if it.file.language in ("typescript", "tsx") and not is_secondary(it.file.path)
    }

    def rank(definition: Extract) -> tuple[bool, bool, bool]:
        file, symbol = definition.file, definition.symbol
        is_compiled = file.language == "javascript" and _stem(definition) in typescript
        is_member = symbol.qualified != dotted(selector) and symbol.kind != "function"
        return is_secondary(file.path) or is_compiled, symbol.kind in VALUE_KINDS, is_member

    best = min(map(rank, namesakes), default=None)
    shown, lesser = [it for it in namesakes if rank(it) == best], [it for it in namesakes if rank(it) != best]
    for is_copy, most in ((False, LESSER_NAMESAKES_CHARS), (True, SECONDARY_NAMESAKES_CHARS)):
        alike = [it for it in lesser if (rank(it)[0] and not rank(shown[0])[0]) == is_copy]
        if sum(len(it.place) + len(it.source) for it in alike) <= most:
            shown, lesser = shown + alike, [it for it in lesser if it not in alike]
    return shown, lesser


def _stem(definition: Extract) -> str:
    return PurePosixPath(definition.file.path).stem


def _outermost(definitions: list[Extract]) -> list[Extract]:
    """Drops repeats, and a constructor or the like whose text is within a definition of the same name."""
    kept: dict[tuple[str, Symbol], Extract] = {}
    containers = {(it.file.path, it.symbol.qualified, it.symbol.name): it.symbol for it in definitions}
    for definition in definitions:
        path, symbol = definition.file.path, definition.symbol
        outer = containers.get((path, symbol.qualified.rpartition(".")[0], symbol.name))
        if not (outer and outer != symbol and outer.start_line <= symbol.start_line <= outer.end_line):
            kept[path, symbol] = definition
    return list(kept.values())
