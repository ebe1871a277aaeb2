"""What a place in a file, or a name that outlines leave out, refers to."""

from typing import NamedTuple

from rlm_lsp.analysis.libraries import library_definitions_at
from rlm_lsp.analysis.program import Definition, File, Program
from rlm_lsp.analysis.uses import Use, use_of
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.lines import Span
from rlm_lsp.ir.nodes import Node
from rlm_lsp.ir.source import WORD
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, TYPE_KINDS
from rlm_lsp.resolve.definitions import declarations_of, definition_of, symbol_for
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.search.references import Reference, local_references
from rlm_lsp.resolve.search.verdicts import RESOLVED, Target
from rlm_lsp.resolve.values import Instance, Resolution, candidates_in, merged
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

GUESSES = Limit(20, "Only {most} of the {count} definitions of this name were compared with the use.")
FILES_ASKED_FOR_ALIAS = Limit(20, "Only {most} of {count} files were read for an import that gives this name.")
FILES_ASKED_FOR_ATTRIBUTES = Limit(40, "Attributes of this name were not looked for, since over {most} files hold it.")

MAX_UNLISTED_FILES = 12
"""A name that more files spell is seldom one that was too deep for an outline."""


class Meant(NamedTuple):
    """What a cursor is on."""

    definitions: list[Definition]
    is_guess: bool = False
    """Whether they only have the same name."""
    local: Symbol | None = None
    """A variable or a parameter of the same file, which is no definition of the workspace."""


def symbol_named_at(source: SourceFile, line: int, column: int) -> Symbol | None:
    """The definition whose own name is under the cursor. Columns count bytes."""
    on_line = (symbol for symbol in source.outline.symbols if symbol.name_line == line)
    return next((symbol for symbol in on_line if symbol.name_column <= column <= symbol.name_end_column), None)


def word_at(file: File, line: int, column: int) -> Span | None:
    """None within a comment or a string."""
    offset = file.lines.offset(line, column)
    if nodes := file.words_at(offset) or file.words_at(offset - 1):
        return nodes[0].word
    words = WORD.finditer(file.code, *file.lines.span(line))
    return next((word.span() for word in words if word.start() <= offset <= word.end()), None)


def meant_at(program: Program, source: SourceFile, line: int, column: int) -> Meant:
    if (own := symbol_named_at(source, line, column)) and own.kind not in ("impl", "component"):
        return Meant([Definition(source.path, own)])
    file = program.file_of(source)
    if not file or not (word := word_at(file, line, column)):
        return Meant([])
    nodes = file.words_at(word[0])
    resolution = merged(map(program.resolve, nodes))
    if found := _definitions(resolution):
        return Meant(found, is_guess=not any(candidate.is_certain for candidate in candidates_in(resolution)))
    if own_file := [found.declaration for found in candidates_in(resolution) if found.declaration.file is file]:
        return Meant([], local=symbol_for(own_file[0]))
    namesakes = [found for found in program.definitions_named(file.text(word)) if found.symbol.kind != "impl"]
    namesakes.sort(key=lambda found: (found.path != source.path, not is_source(found.path)))
    return Meant([found for found in GUESSES.take(namesakes) if _may_mean(program, nodes, found)], True)


def meant_also_in_libraries(
    workspace: Workspace, program: Program, source: SourceFile, line: int, column: int
) -> Meant:
    meant, file = meant_at(program, source, line, column), program.file_of(source)
    if (
        meant.local
        or (meant.definitions and not meant.is_guess)
        or not file
        or not (word := word_at(file, line, column))
    ):
        return meant
    installed = library_definitions_at(workspace, program, source.path, word[0])
    return Meant(installed) if installed else meant


def _may_mean(program: Program, nodes: list[Node], definition: Definition) -> bool:
    return not nodes or any(Target(program, [definition]).judge(node, program.resolve(node)) for node in nodes)


def local_uses(program: Program, file: File, local: Symbol, with_declaration: bool) -> list[Use]:
    """Those of a variable or a parameter, which are all in one file."""
    word, found = file.name_span(local), list[Reference]()
    for declaration in file.declarations_of(local)[:1]:
        found += [Reference(file, word, declaration.node, RESOLVED, None)] if with_declaration else []
        found += local_references(program, declaration)
    return list(map(use_of, found))


def members_named(program: Program, name: str) -> list[Definition]:
    """`Owner.member`, where the owner inherits the member, or only assigns it through `self`."""
    *_, owner, member = ["", "", *name.split(".")]
    types = (d for found in program.definitions_named(owner) for d in declarations_of(program, found)) if owner else ()
    members = (inherited_member(program, Instance(t), Lookup(member, t.file)) for t in types if t.kind in TYPE_KINDS)
    return list({found.id: found for found in reversed(_definitions(merged(members)))}.values())


def attributes_named(program: Program, known: list[Definition]) -> list[Definition]:
    """The namesakes of these that outlines leave out, because they are only assigned through `self`."""
    name = known[0].symbol.name
    paths = list(filter(is_source, program.paths_holding(name)))
    files = program.files(paths if FILES_ASKED_FOR_ATTRIBUTES.allows(len(paths)) else [])
    assigned = [found for file in files for found in file.declarations_named(name) if "assigned" in found.flags]
    by_id = {found.id: found for found in filter(None, map(definition_of, reversed(assigned)))}
    return [found for found in by_id.values() if all(found.id != other.id for other in known)]


def imported_as(program: Program, alias: str) -> list[Definition]:
    """What a name stands for that only an import gives."""
    files = program.files(FILES_ASKED_FOR_ALIAS.take(program.paths_holding(alias) if alias.isidentifier() else []))
    imports = (found for file in files for found in file.declarations_named(alias) if found.kind in ALIAS_KINDS)
    return _definitions(merged(program.resolve(found.node) for found in imports))


def definitions_on_line(program: Program, file: File, line: int) -> list[Definition]:
    """What the words of a line refer to."""
    nodes = [node for node in file.words_in(file.lines.span(line)) if node.kind in ("name", "member")]
    return _definitions(merged(map(program.resolve, nodes)))


def has_overloads(program: Program, definition: Definition) -> bool:
    """Whether it is a function of its own, as opposed to one more signature of its namesake."""
    declarations = declarations_of(program, definition)
    return any(program.language(d.file).has_overloads(d) and "abstract" not in d.flags for d in declarations)


def _definitions(resolution: Resolution) -> list[Definition]:
    found = (definition_of(candidate.declaration) for candidate in candidates_in(resolution))
    return list(dict.fromkeys(filter(None, found)))


def unlisted_functions(program: Program, name: str) -> list[Definition]:
    """Those that no outline has, such as an entry of an object that a function returns."""
    paths = list(filter(is_source, program.paths_holding(name))) if name.isidentifier() else []
    declared = (
        found
        for file in program.files(paths if len(paths) <= MAX_UNLISTED_FILES else ())
        for found in file.declarations_named(name)
    )
    return [
        Definition(found.file.path, _reaching(symbol_for(found, "function"), found.value))
        for found in declared
        if found.kind == "field" and found.value and found.value.kind == "define"
    ]


def _reaching(symbol: Symbol, value: Node) -> Symbol:
    line, column = value.file.lines.position(value.end)
    return symbol._replace(end_line=line, end_column=column)
