"""The uses of definitions, and what implements them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.statements import code_of
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, TYPE_KINDS
from rlm_lsp.resolve.definitions import declarations_of, definition_around, definition_of
from rlm_lsp.resolve.search import subtypes
from rlm_lsp.resolve.search.references import MAX_REFERENCES, Reference, find_references
from rlm_lsp.resolve.search.verdicts import Certainty as Certainty
from rlm_lsp.resolve.search.verdicts import targets_of
from rlm_lsp.resolve.values import Candidate
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import Symbol

MAX_USES = MAX_REFERENCES
MAX_COMPARED_WITH_BODIES = 20
"""Of more namesakes than this, prototypes are shown too, so that no file need be lowered."""
IMPLEMENTED = Limit(10, "Implementations were looked up for only {most} of the {count} definitions.")

Role = Literal["call", "import", "use"]


class Use(NamedTuple):
    path: str
    line: int
    column: int
    end_column: int
    role: Role
    certainty: Certainty
    via: str
    enclosing: Symbol | None
    code: str
    target: str = ""
    """The id of the definition, unless it may be any of several."""
    link: str = ""
    """The kind of wiring, for a use that does not spell the name."""

    @property
    def is_in_a_test(self) -> bool:
        """One among source code, as under Rust's #[cfg(test)]."""
        return bool(self.enclosing and self.enclosing.is_test)


@dataclass
class Uses:
    found: list[Use] = field(default_factory=list)
    ruled_out: int = 0
    unread: list[str] = field(default_factory=list)
    """Files with the word, left when there were uses enough."""
    unparsed: list[str] = field(default_factory=list)
    """Files with the word that the parser fails on."""
    elsewhere: set[str] = field(default_factory=set)
    """Files with the word that were not wanted."""


def find_uses(
    program: Program,
    name: str,
    definitions: list[Definition],
    is_wanted: Callable[[str], bool] = lambda path: True,
    enough: int = MAX_USES,
) -> Uses:
    """With no definitions, every use of the name is `possible`. Source is read first, and whole up to MAX_USES."""
    found = find_references(program, name, targets_of(program, definitions), is_wanted, enough)
    uses = sorted(set(map(use_of, found.found)), key=lambda use: (use.path, use.line, use.column, use.target))
    return Uses(uses, found.ruled_out, found.unread, found.unparsed, found.elsewhere)


def use_of(reference: Reference) -> Use:
    file, (start, end), node, verdict, target = reference
    line, column = file.lines.position(start)
    place = (file.path, line, column, column + end - start)
    code = code_of(file, line, column)[0]
    return Use(*place, _role(node), *verdict, file.symbol_around(start), code, target.id if target else "")


def _role(node: Node | None) -> Role:
    if not node or node.call:
        return "call" if node else "use"
    path = node
    while path.parent and path.parent.kind in ("member", "import") and not path.declaration:
        path = path.parent
    declared = path.declaration or (path.parent and path.parent.declaration)
    is_alias = declared and declared.kind in ALIAS_KINDS and (declared.value is path or declared.node is path)
    return "import" if is_alias or path.kind == "import" or path in path.scope.wildcards else "use"


def distinct(program: Program, definitions: list[Definition]) -> list[Definition]:
    """Without the prototypes of what has a body among them."""
    ids = {target.id for target in targets_of(program, definitions)}
    return [definition for definition in definitions if definition.id in ids]


def without_prototypes(program: Program, definitions: list[Definition]) -> list[Definition]:
    """Leaves out each one whose body is among them."""

    def is_prototype(definition: Definition) -> bool:
        declared = [found for found in declarations_of(program, definition) if "abstract" in found.flags]
        twins = (twin for found in declared for twin in program.language(found.file).twins_of(found))
        return any("abstract" not in twin.flags and definition_of(twin) in definitions for twin in twins)

    in_c = [definition for definition in definitions if program.family_at(definition.path) == "c"]
    prototypes = set(filter(is_prototype, in_c)) if 1 < len(in_c) <= MAX_COMPARED_WITH_BODIES else set()
    return [definition for definition in definitions if definition not in prototypes]


def source_holders(program: Program, definition: Definition) -> list[str]:
    """The source files that may use it. A constructor is called by its class's name."""
    symbol = definition.symbol
    return list(filter(is_source, program.paths_holding(symbol.owner if symbol.kind == "constructor" else symbol.name)))


def implementations_of(
    program: Program, definitions: list[Definition], is_wanted: Callable[[str], bool] = lambda path: True
) -> list[Definition]:
    """Subtypes and overrides, source first."""
    found: list[Declaration] = []
    for declaration in IMPLEMENTED.take(
        [d for definition in definitions for d in declarations_of(program, definition)]
    ):
        if declaration.kind in TYPE_KINDS | {"alias"}:
            found += subtypes.subtypes_of(program, declaration, is_wanted=is_wanted)
        else:
            found += subtypes.overrides_of(program, Candidate(declaration), is_wanted)
    return sorted(_definitions(found), key=lambda definition: (not is_source(definition.path), definition.path))


def subtypes_of(program: Program, definition: Definition) -> list[Definition]:
    """The direct ones."""
    types = declarations_of(program, definition)
    return _definitions([found for type_ in types for found in subtypes.subtypes_of(program, type_, directly=True)])


def supertypes_of(program: Program, definition: Definition) -> list[Definition]:
    types = declarations_of(program, definition)
    return _definitions([found for type_ in types for found in subtypes.supertypes_of(program, type_)])


def _definitions(declarations: list[Declaration]) -> list[Definition]:
    return list(dict.fromkeys(filter(None, (definition_around(found.node) for found in declarations))))
