"""The definitions that a request means: by a user's `symbol`, or by a cursor."""

import re
from typing import NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.semantics.files import CodeFile
from rlm_lsp.semantics.lookup.overloads import ANY_SITE
from rlm_lsp.semantics.program import Located, Program
from rlm_lsp.semantics.values import Body, Declared, Instance
from rlm_lsp.semantics.verdicts import Target
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.facts.records import Span
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.selectors import bare_names, chosen, dotted, named, parse_selector, under_package
from rlm_lsp.workspace.index.name_list import name_rank
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

MAX_GUESSED = 20
PACKAGES_TRIED = Limit(50, "The qualifier was compared with the packages of only {most} of {count} namesakes.")
FILES_ASKED_FOR_ALIAS = Limit(20, "Only {most} of {count} files were read for an import that gives this name.")
FILES_ASKED_FOR_ATTRIBUTES = Limit(40, "Attributes of this name were not looked for, since over {most} files hold it.")
NEAR_NAMES = 5

_WORD = re.compile(rb"#?[\w$\x80-\xff]+")


class Meant(NamedTuple):
    """What a cursor is on."""

    definitions: list[Located]
    is_guess: bool = False
    """Whether they only have the same name."""
    local: Symbol | None = None
    """A variable or a parameter of the same file, which is no definition of the workspace."""


def definitions_named(workspace: Workspace, program: Program, given: str) -> list[Located]:
    """Source first. Empty if nothing has the name, but an id or a place must name something."""
    selector = parse_selector(given, workspace.read)
    if selector.path:
        source = workspace.read(selector.path)
        symbols = chosen(source, selector) or chosen(source, selector._replace(exact=False))
        found = [Located(source.path, it) for it in symbols if it.name and it.kind != "impl"]
        found = found or [it for it in members_named(program, dotted(selector.name)) if it.path == source.path]
        if not found:
            listing = Advice("To list those of the file", "rlm/map", {"path": source.path})
            raise RlmError(f"No definition {shorten(given, 80)!r}.", listing)
        return found
    namesakes = [it for name in bare_names(selector.name) for it in program.symbols_named(name)]
    namesakes = [it for it in namesakes if it.symbol.kind != "impl"]
    found = [it for it in namesakes if named([it.symbol], selector.name, it.path)]
    found = found or members_named(program, dotted(selector.name))
    for it in () if found else PACKAGES_TRIED.take(namesakes):
        found += [it] if it.symbol in under_package(workspace.read(it.path), selector.name) else []
    found = found or _imported_as(program, selector.name)
    found = [it for it in found if it.symbol.start_line == selector.line] or found
    # A constructor that bears its class's name is meant only by `Name.Name`.
    constructors = [it for it in found if it.symbol.kind == "constructor" and it.symbol.owner == it.symbol.name]
    is_repeated = len(words := dotted(selector.name).split(".")) > 1 and words[-1] == words[-2]
    found = (constructors if is_repeated else [it for it in found if it not in constructors]) or found
    return sorted(found, key=lambda it: (not is_source(it.path), name_rank(it.symbol), it.path))


def attributes_named(program: Program, known: list[Located]) -> list[Located]:
    """The namesakes of these that outlines leave out, because they are only assigned through `self`."""
    name = known[0].symbol.name
    paths = [it for it in program.paths_holding(name) if is_source(it)]
    files = filter(None, map(program.file, paths if FILES_ASKED_FOR_ATTRIBUTES.allows(len(paths)) else []))
    bindings = (Declared(file, it) for file in files for it in file.bindings(name) if it.kind == "attribute")
    found = {it.id: it for it in reversed(list(filter(None, map(program.located, bindings))))}
    return [it for it in found.values() if all(it.id != other.id for other in known)]


def near_definitions(program: Program, given: str) -> str:
    """For a qualified name that names nothing: the definitions of its last part."""
    namesakes = program.symbols_named(dotted(parse_selector(given).name).rpartition(".")[2])
    ids = dict.fromkeys(it.id for it in sorted(namesakes, key=lambda it: not is_source(it.path)))
    return f" Near: {', '.join(list(ids)[:NEAR_NAMES])}" if ids else ""


def symbol_named_at(source: SourceFile, line: int, column: int) -> Symbol | None:
    """The definition whose own name is under the cursor. Columns count bytes."""
    on_line = (symbol for symbol in source.outline.symbols if symbol.name_line == line)
    return next((symbol for symbol in on_line if symbol.name_column <= column <= symbol.name_end_column), None)


def word_at(file: CodeFile, line: int, column: int) -> Span | None:
    """None within a comment or a string."""
    offset = file.offset(line, column)
    words = _WORD.finditer(file.code, file.offset(line, 0), file.offset(line + 1, 0))
    return next((word.span() for word in words if word.start() <= offset <= word.end()), None)


def meant_at(program: Program, source: SourceFile, line: int, column: int) -> Meant:
    if (own := symbol_named_at(source, line, column)) and own.kind not in ("impl", "component"):
        return Meant([Located(source.path, own)])
    file = program.file_of(source)
    if not file or not (span := word_at(file, line, column)):
        return Meant([])
    meanings = program.names.meanings(file, span, False)
    declared = [it for it in meanings if isinstance(it, Declared)]
    if found := [located for it in declared if (located := program.located(it))]:
        return Meant(list(dict.fromkeys(found)))
    if declared and declared[0].file is file:
        name, (line, column) = declared[0].binding.name, file.position(declared[0].binding.start)
        end = column + len(name.encode())
        return Meant([], local=Symbol(name, name, "variable", 0, line, column, line, end, line, column, end, name, ""))
    namesakes = [it for it in program.symbols_named(file.text(span)) if it.symbol.kind != "impl"]
    namesakes.sort(key=lambda it: (it.path != source.path, not is_source(it.path)))
    return Meant([it for it in namesakes[:MAX_GUESSED] if Target(program, [it]).may_be(file, span, meanings)], True)


def _imported_as(program: Program, alias: str) -> list[Located]:
    """What a name stands for that only an import gives."""
    paths = program.paths_holding(alias) if alias.isidentifier() else []
    files = filter(None, map(program.file, FILES_ASKED_FOR_ALIAS.take(paths)))
    imports = ((file, it) for file in files for it in file.bindings(alias) if it.kind in ("import", "export"))
    meanings = (it for file, binding in imports for it in program.names.followed(file, binding))
    return list(filter(None, dict.fromkeys(program.located(it) for it in meanings if isinstance(it, Declared))))


def members_named(program: Program, name: str) -> list[Located]:
    """`Owner.member`, where the owner inherits the member, or only assigns it through `self`."""
    *_, owner, member = ["", "", *name.split(".")]
    owners = [it for located in program.symbols_named(owner) if (it := program.declared(located))] if owner else []
    bodies = [Body(it.file, it.binding.inner) for it in owners if it.binding.inner > 0]
    members = (it for body in bodies for it in program.members.inherited(Instance(body), member, ANY_SITE))
    located = [program.located(it) for it in members if isinstance(it, Declared)]
    return list({it.id: it for it in reversed(located) if it}.values())
