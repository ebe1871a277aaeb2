"""What a hover says about a symbol: its signature, doc and summary, and what it costs to drill."""

import re
from dataclasses import dataclass

from rlm_lsp.analysis.cursor import meant_also_in_libraries, symbol_named_at
from rlm_lsp.analysis.program import catalog_at_hand, program_of
from rlm_lsp.base.text import estimate_tokens
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.enrichment import enrich
from rlm_lsp.tools.phrasing import span_of
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

# What could start a link, an image, HTML, emphasis, code or an icon anywhere, or a block at the start.
_MARKUP = re.compile(r"[\\`*\[\]<>&~|$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|:(?=//)|(?<=www)\.|@")


@dataclass(frozen=True)
class Hover:
    definition: Extract
    summary: str
    is_guess: bool
    """Whether it was found by its name alone."""
    is_elsewhere: bool


def hover_at(workspace: Workspace, source: SourceFile, line: int, column: int) -> Hover | None:
    if symbol := symbol_named_at(source, line, column):
        return _hover(workspace, source, symbol)
    if found := _hover_on_use(workspace, source, line, column):
        return found
    named_here = [symbol for symbol in source.outline.symbols if symbol.name_line == line]
    return _hover(workspace, source, named_here[0]) if named_here else None


def render_hover(hover: Hover, as_markdown: bool) -> str:
    file, symbol = hover.definition.file, hover.definition.symbol
    drill_tokens, file_tokens = estimate_tokens(len(hover.definition.source)), estimate_tokens(len(file.text))
    place = f"{file.path} {span_of(symbol)}" if hover.is_elsewhere else span_of(symbol)
    place += ", matched by name" if hover.is_guess else ""
    signature = symbol.signature or symbol.name
    paragraphs = [
        symbol.doc,
        f"Summary (model-written): {hover.summary}" if hover.summary else "",
        f"{symbol.qualified} · {place} · about {drill_tokens:,} tokens to drill, {file_tokens:,} for the file",
    ]
    if as_markdown:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`*", signature))))
        signature = f"{fence}{'' if symbol.kind == 'section' else file.language}\n{signature}\n{fence}"
        paragraphs = [_MARKUP.sub(r"\\\g<0>", " ".join(paragraph.split())) for paragraph in paragraphs]
    return "\n\n".join(filter(None, [signature, *paragraphs]))


def _hover(
    workspace: Workspace, source: SourceFile, symbol: Symbol, is_guess: bool = False, is_elsewhere: bool = False
) -> Hover:
    return Hover(Extract(source, symbol), enrich(workspace, source).summaries.get(symbol, ""), is_guess, is_elsewhere)


def _hover_on_use(workspace: Workspace, source: SourceFile, line: int, column: int) -> Hover | None:
    """It never waits for the index. A guess must be the only one: a wrong hover is worse than none."""
    with program_of(workspace, catalog_at_hand(workspace)) as program:
        meant = meant_also_in_libraries(workspace, program, source, line, column)
    if not meant.definitions or (meant.is_guess and len(meant.definitions) > 1):
        return None
    path, symbol = meant.definitions[0]
    home = source if path == source.path else workspace.read(path)
    return _hover(workspace, home, symbol, meant.is_guess, home is not source)
