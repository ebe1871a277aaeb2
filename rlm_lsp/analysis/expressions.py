"""Small questions about an expression: what it names, whether it is constant, and which entry it is in."""

import re

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.hierarchy import is_member
from rlm_lsp.resolve.values import candidates_in

_LOOKS_UP = re.compile(r"(?i)get|fetch|env|config|setting")


def declared_by(program: Program, node: Node) -> list[Declaration]:
    """Returns the project's own declarations that a word refers to."""
    found = candidates_in(program.resolve(node)) if node.kind in ("name", "member", "labeled") else []
    return [candidate.declaration for candidate in found if not candidate.declaration.file.is_library]


def is_local(declaration: Declaration) -> bool:
    return bool(declaration.scope.function) and not is_member(declaration) and declaration.kind not in FUNCTION_KINDS


def is_constant(program: Program, value: Node) -> bool:
    """Tells whether it is made of literals and constants alone, as `5 * time.Minute` is."""
    if value.kind in ("name", "member"):
        found = declared_by(program, value)
        return not any(map(is_local, found)) and (
            value.text.isupper()
            or "default" in value.text.lower()
            or (value.kind == "member" and not found and value.text[:1].isupper())
        )
    if value.kind in ("call", "new"):
        receiver = value.callee.children[:1] if value.callee.kind == "member" else ()
        parts = value.arguments or [part for part in receiver if part.kind not in ("name", "member")]
        if _LOOKS_UP.search(value.callee.text):
            return False
        return "default" in value.callee.text.lower() or (
            bool(parts) and all(is_constant(program, part) for part in parts)
        )
    if value.kind in ("operation", "list", "tuple", "cast", "labeled", "block"):
        return all(is_constant(program, part) for part in value.children[: 1 if value.kind == "cast" else 8])
    return value.kind in ("literal", "string") and value.text != "null"


def key_of_entry(node: Node) -> Node | None:
    """Returns the entry of a map whose key this is."""
    if node.kind == "labeled":
        return node
    return node.parent if node.parent and node.parent.kind == "pair" and node.parent.children[0] is node else None


def keys_around(node: Node) -> list[str]:
    """Returns the keys of the entries that it is or is in, outermost first."""
    entries = (entry for entry in (node, *node.ancestors()) if entry.kind in ("labeled", "pair"))
    return [key for entry in entries if (key := entry.text or entry.children[0].text)][::-1]


def stored_parameter(program: Program, target: Node) -> Declaration | None:
    """Returns the parameter that is all that a name is assigned."""
    value = target.parent.children[1] if target.is_assigned and target.parent else None
    meant = declared_by(program, value) if value and value.kind == "name" else []
    return next((found for found in meant if found.kind == "parameter"), None)


def stored_parameter_line(program: Program, attribute: Definition) -> int:
    """For `self.limit = limit`, returns that of the parameter, if it has a default. Else it returns 0."""
    given = (stored_parameter(program, found.node) for found in declarations_of(program, attribute))
    return next((parameter.node.line for parameter in given if parameter and parameter.value), 0)
