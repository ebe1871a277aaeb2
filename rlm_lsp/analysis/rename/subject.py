"""From a cursor, a definition or a function's local to the declarations that the user means."""

from typing import NamedTuple

from rlm_lsp.analysis.cursor import word_at
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.rename.names import is_called_by_name, word_of
from rlm_lsp.analysis.rename.plan import RefusalError
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS
from rlm_lsp.resolve.definitions import declarations_of, definition_of
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.resolve.names import local_declarations
from rlm_lsp.resolve.values import Foreign, candidates_in
from rlm_lsp.workspace.source_file import SourceFile


class Subject(NamedTuple):
    declarations: list[Declaration]
    rivals: list[Declaration]
    """Those that have the name which the user gave too. Unless they turn out to be related, that name is ambiguous."""

    @property
    def label(self) -> str:
        first = self.declarations[0]
        if definition := definition_of(first):
            return definition.symbol.qualified
        holder = next((found for found in first.scope.enclosing() if found.name), None)
        return f"{holder.name}.{first.name}" if holder else first.name


class Cursor(NamedTuple):
    subject: Subject
    column: int
    end_column: int
    """Of the word that it is on."""


def subject_of(program: Program, definitions: list[Definition]) -> Subject:
    """Overloads share an id, and are renamed together."""
    own = [found for named in definitions if named.id == definitions[0].id for found in declarations_of(program, named)]
    rivals = [found for named in definitions for found in declarations_of(program, named)[:1] if found not in own]
    if not own:
        raise RefusalError("no symbol", f"{definitions[0].id} is no name that code declares.")
    named = [found for found in own if found.name == definitions[0].symbol.name]
    return _checked(program, named or own, rivals)


def local_subject(program: Program, functions: list[Definition], name: str) -> Subject | None:
    """A parameter or a variable of a function."""
    found = [
        local
        for definition in functions
        for function in declarations_of(program, definition)
        for local in function.file.declarations_named(name) or function.file.declarations_named(name.removeprefix("$"))
        if local.kind not in ALIAS_KINDS and function in local.scope.enclosing()
    ]
    found.sort(key=lambda local: len(list(local.scope.outward())))
    if not found:
        return None
    # The variables of one name in a function's blocks are renamed together.
    own = [local for local in found if local.scope.function is found[0].scope.function]
    holder = found[0].scope.function
    rivals = [local for local in found if not any(outer is holder for outer in local.scope.enclosing())]
    return _checked(program, own, rivals)


def subject_at(program: Program, source: SourceFile, line: int, column: int) -> Cursor:
    file = program.file_of(source)
    word = word_at(file, line, column) if file and 0 < line <= len(source.lines) else None
    if not file or not word or not (nodes := file.words_at(word[0])):
        raise RefusalError("no symbol", f"There is no name at {source.path} L{line}.")
    # In `{size}`, the variable is meant and not the key.
    nodes.sort(key=lambda node: node.kind in ("labeled", "member"))
    found = next(filter(None, (_declarations_at(program, node) for node in nodes)), None)
    if not found:
        if any(isinstance(answer, Foreign) for node in nodes for answer in program.resolve(node)):
            raise RefusalError("library", f"{file.text(word)} is declared outside the project.")
        raise RefusalError("no symbol", f"It is not known what {file.text(word)} means here. Rename its definition.")
    start = file.lines.position(word[0])[1]
    return Cursor(_checked(program, found[:1], []), start, start + word[1] - word[0])


def _declarations_at(program: Program, node: Node) -> list[Declaration]:
    declared = node.declaration
    if declared and declared.kind not in (*ALIAS_KINDS, "extension"):
        return [declared]
    own = [declared] if declared else local_declarations(program.language(node.file), node) * (node.kind == "name")
    if aliases := [found for found in own if is_own_alias(found)]:
        return aliases
    found = (candidate.declaration for candidate in candidates_in(program.resolve(node)) if candidate.is_certain)
    return [declaration for declaration in found if word_of(declaration.name) == word_of(node.text)]


def is_own_alias(declaration: Declaration) -> bool:
    """Whether it is an import that chose its own name, as `import a as b` does."""
    value = declaration.value
    return declaration.kind == "import" and value is not None and value.word != declaration.node.word


def _checked(program: Program, declarations: list[Declaration], rivals: list[Declaration]) -> Subject:
    first = declarations[0]
    if first.file.is_library or first.file.path not in program.paths:
        raise RefusalError("library", f"{first.name} is declared outside the project's own files.")
    if first.kind == "constructor" and (types := [t for t in owners(program, first) if t.name == first.name]):
        return Subject(types, [])
    if first.kind == "constructor" or is_called_by_name(first):
        raise RefusalError("library", f"{first.name} is called by that name by the language or its library.")
    if "embedded" in first.flags:
        raise RefusalError("no symbol", f"The field {first.name} is named after its type. Rename the type.")
    if not first.node.word or not word_of(first.name).replace("$", "_").isidentifier():
        raise RefusalError("no symbol", "Only what is declared under an identifier can be renamed, and no file.")
    return Subject(declarations, rivals)
