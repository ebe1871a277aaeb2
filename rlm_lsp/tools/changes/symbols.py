"""Which symbols differ between two versions of some files."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rlm_lsp.analysis.program import Definition
from rlm_lsp.syntax.outline import CALLABLE_KINDS, LABEL_KINDS, TYPE_KINDS, Symbol
from rlm_lsp.workspace.source_file import SourceFile

Kind = Literal["added", "removed", "signature", "body"]
TOP_LEVEL = ""


class Change(NamedTuple):
    kind: Kind
    definition: Definition
    """As it is now, or as it was if it is removed."""
    old: Definition | None = None


class Version(NamedTuple):
    """What a qualified name stands for in one file. Overloads are one."""

    definition: Definition
    heads: list[str]
    lines: list[str]
    """Its own, without those of the symbols inside it, blank lines and indentation."""


Versions = dict[str, Version]


def versions_in(source: SourceFile) -> Versions:
    symbols, owners = source.outline.symbols, [TOP_LEVEL] * (len(source.lines) + 2)
    top = Symbol("", "", "module", 0, 1, 0, len(source.lines), 0, 1, 0, 0, "", "")
    found = {TOP_LEVEL: Version(Definition(source.path, top), [], [])}
    indents, is_notebook = {TOP_LEVEL: 0}, source.language == "notebook"
    is_indented = is_notebook or source.language in ("python", "yaml")
    for symbol in symbols:
        # A notebook's cells are numbered anew whenever one is added.
        if symbol.kind == "impl" or (is_notebook and symbol.kind in LABEL_KINDS):
            continue
        owners[symbol.start_line : symbol.end_line + 1] = [symbol.qualified] * (symbol.end_line + 1 - symbol.start_line)
        version = found.get(symbol.qualified) or Version(Definition(source.path, symbol), [], [])
        found[symbol.qualified] = version._replace(definition=Definition(source.path, symbol))
        version.heads.append(_head(source, symbol))
        indents[symbol.qualified] = symbol.start_column
    for line, owner in zip(source.lines, owners[1:], strict=False):
        if (text := line.strip()) and not (is_notebook and text.startswith("# %% cell ")):
            # Where indentation has a meaning, it counts from the symbol's own.
            depth = len(line) - len(line.lstrip()) - indents[owner] if is_indented else 0
            found[owner].lines.append(" " * depth + text)
    return found


def compare(old: Versions, new: Versions) -> list[Change]:
    changes = [Change("removed", it.definition) for name, it in old.items() if name not in new and name]
    for name, now in new.items():
        if not (before := old.get(name)):
            changes += [Change("added", now.definition)] if name else []
        elif before.heads != now.heads:
            changes.append(Change("signature", now.definition, before.definition))
        elif before.lines != now.lines:
            changes.append(Change("body", now.definition, before.definition))
    return changes


def similarity(old: Versions, new: Versions) -> float:
    """The share of lines that two files have in common."""
    before, now = ({line for it in versions.values() for line in it.lines} for versions in (old, new))
    return len(before & now) / max(len(before), len(now), 1)


def outermost(changes: Iterable[Change]) -> list[Change]:
    """Without the members of what is added or removed whole."""
    found = list(changes)
    whole = {(change.kind, change.definition.id) for change in found if change.kind in ("added", "removed")}
    owners = (change.definition.id.removesuffix("." + change.definition.symbol.name) for change in found)
    return [
        change
        for change, owner in zip(found, owners, strict=True)
        if owner == change.definition.id or (change.kind, owner) not in whole
    ]


def _head(source: SourceFile, symbol: Symbol) -> str:
    """What callers rely on. A signature in an outline is shortened, so the parameters are taken from the text."""
    if symbol.kind not in CALLABLE_KINDS:
        return symbol.signature if symbol.kind in TYPE_KINDS else ""
    text = "".join(source.lines[symbol.name_line - 1 : min(symbol.end_line, symbol.name_line + 60)])
    text, depth = text[max(text.find(symbol.name), 0) :], 0
    for at, char in enumerate(text[:5000]):
        depth += (char == "(") - (char == ")")
        if char == ")" and not depth and "(" in symbol.signature:
            return "".join((symbol.signature + text[:at]).split()).replace(",)", ")").rstrip(",")
    return symbol.signature
