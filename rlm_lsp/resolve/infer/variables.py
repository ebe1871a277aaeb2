"""What a variable holds at one read, by the assignments and the type tests that reach it."""

from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import VARIABLE_KINDS
from rlm_lsp.resolve.flow import ANY_ASSIGNMENT, Reaching, State, use_def_map
from rlm_lsp.resolve.hierarchy import is_subtype, upper_bounds
from rlm_lsp.resolve.infer.declarations import assigned_names, initial_value, written_type
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.names import local_declarations
from rlm_lsp.resolve.values import ANYTHING, UNKNOWN, Candidate, ExternalInstance, Instance, Values, union


class _Place(NamedTuple):
    """A variable, or a path such as `self.cart.wheel` within one function."""

    variable: Declaration | None
    path: tuple[str, ...]
    home: Declaration | None


def read(resolver: Resolver, node: Node) -> Values:
    """The value of a name or a member."""
    state = _states(resolver, node.file, node.text).get(node) if _may_vary(node) else None
    if not state:
        return resolver.values_of(resolver.resolve(node))
    return union(_reached(resolver, node, reaching) for reaching in state) or ANYTHING


def _may_vary(node: Node) -> bool:
    file = node.file
    if node.text in file.derived(_tested_names):
        return True
    if node.kind != "name":
        return False
    return node.text in file.derived(assigned_names) or node.text in file.derived(_redeclared_names)


def _reached(resolver: Resolver, node: Node, reaching: Reaching) -> Values:
    found = _assigned(resolver, node, reaching.assignment)
    for test, holds in reaching.tests:
        found = _narrowed(resolver, found or ANYTHING * holds, resolver.instances_of(test.children[1]), holds)
    return found


def _assigned(resolver: Resolver, node: Node, assignment: Node | None) -> Values:
    if assignment and (declared := assignment.declaration) and assignment.kind == "define":
        is_plain = declared.kind in VARIABLE_KINDS and not written_type(resolver, declared)
        special = resolver.language(node.file).declared_value(Candidate(declared)) if is_plain else None
        return special or initial_value(resolver, declared) if is_plain else resolver.values_of((Candidate(declared),))
    language = resolver.language(node.file)
    variables = local_declarations(language, node) if assignment and node.kind == "name" else []
    if not assignment or not assignment.parent or not variables or variables[0].kind == "field":
        return resolver.values_of(resolver.resolve(node))
    given, declared_type = resolver.infer(assignment.parent.children[1]), written_type(resolver, variables[0])
    if not declared_type or declared_type == ANYTHING:
        return given
    is_known = given and all(isinstance(value, Instance | ExternalInstance) for value in given)
    return language.after_assignment(declared_type, given) if is_known else declared_type


def _narrowed(resolver: Resolver, values: Values, tested: Values, holds: bool) -> Values:
    def passes(value: object) -> bool:
        return any(is_subtype(resolver, value, type_) for type_ in tested)  # type: ignore[arg-type]

    if not holds:
        return tuple(value for value in values if not passes(value))
    bounds = upper_bounds(resolver, values)
    kept = tuple(filter(passes, bounds))
    lacking = tuple(type_ for type_ in tested if not any(is_subtype(resolver, value, type_) for value in kept))
    is_related = kept or any(is_subtype(resolver, type_, value) for type_ in tested for value in bounds)
    # A value may be both of two unrelated types, if one is an interface or a mixin.
    both = bounds if not is_related and len(bounds) == 1 else ()
    also = tuple(it for it in both if isinstance(it, Instance) and (it.bindings or not it.type.file.is_library))
    return union([kept, lacking, also]) if UNKNOWN not in tested else union([values, tested])


@recursive({})
def _states(resolver: Resolver, file: File, name: str) -> dict[Node, State]:
    """For all the variables and paths of a file that end in this name."""
    language = resolver.language(file)
    mentions: dict[_Place, list[Node]] = {}
    for node in file.nodes_with_text(name):
        if node.kind in ("name", "member") and (place := _place_of(resolver, node)):
            mentions.setdefault(place, []).append(node)
    tests: dict[Node, list[Node]] = {}
    for test in filter(language.is_narrowed, file.derived(_tested_names).get(name, ())):
        tests.setdefault(test.children[0], []).append(test)
    written = set(file.derived(assigned_names).get(name, ()))
    states: dict[Node, State] = {}
    for place, nodes in mentions.items():
        variable = place.variable if len(place.path) == 1 else None
        assignments = [node for node in nodes if node in written]
        own_tests = [test for node in nodes for test in tests.get(node, ())]
        declared = [] if not variable else [variable] if _is_alone(variable) else variable.scope.named(name)
        reads = [node for node in nodes if node not in written]
        if reads and (own_tests or (variable and len(declared) + len(assignments) > 1)):
            holding = (found for found in declared if language.admits(found, Lookup(name, file, "value")))
            assignments += (found.node for found in holding if "assigned" not in found.flags)
            states |= use_def_map(reads, assignments, own_tests, place.home, () if variable else ANY_ASSIGNMENT)
    return states


def _is_alone(variable: Declaration) -> bool:
    return "ordered" in variable.scope.named(variable.name)[-1].flags


def _place_of(resolver: Resolver, node: Node) -> _Place | None:
    path, head = [node.text], node
    while head.kind == "member" and head.children:
        head = head.children[0]
        path.append(head.text)
    if head.kind not in ("name", "self"):
        return None
    declared = local_declarations(resolver.language(node.file), head) if head.kind == "name" else []
    if declared and head is node and not any(found.kind == "field" for found in declared):
        is_variable = any(found.kind in VARIABLE_KINDS for found in declared)
        return _Place(declared[0], tuple(path), declared[0].scope.function) if is_variable else None
    return _Place(declared[0] if declared and head is not node else None, tuple(path), node.scope.function)


def _tested_names(file: File) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for test in file.nodes_of_kind("is"):
        if len(test.children) > 1 and test.children[0].kind in ("name", "member"):
            found.setdefault(test.children[0].text, []).append(test)
    return found


def _redeclared_names(file: File) -> set[str]:
    return {name for scope in file.tables.scopes for name, numbers in scope[2].items() if len(numbers) > 1}
