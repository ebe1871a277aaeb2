"""Where a value goes: into the variables, parameters, fields and getters that carry it, and on to their uses."""

from collections import deque
from dataclasses import dataclass, field

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.statements import is_logging
from rlm_lsp.analysis.uses import Use, use_of
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.definitions import declarations_of, definition_of
from rlm_lsp.resolve.overloads import filled_by, functions_called
from rlm_lsp.resolve.search.references import local_references, references_in_source
from rlm_lsp.resolve.values import candidates_in
from rlm_lsp.syntax.categories import is_source

READS = Limit(12, "The value was not followed into `{name}`, which has over {most} uses.")
HOLDERS = Limit(40, "The value was not followed into `{name}`, which over {most} files spell.")
GETTER_LINES = 4

_BOUNDS = ("min", "max", "Min", "Max")


@dataclass
class ValueFlow:
    uses: list[Use] = field(default_factory=list)
    """Those of the carriers, nearest first."""
    passing: set[Use] = field(default_factory=set)
    """The uses, of the value or of a carrier, that do nothing but pass it on."""
    is_complete: bool = True


def follow_value(program: Program, uses: list[Use], setters: list[Definition], most: int) -> ValueFlow:
    """`setters` are methods of the value's name, as a builder has, and may store it under another."""
    lines, opened = {(use.path, use.line) for use in uses}, set[Declaration]()
    given = [use for setter in setters for use in _given_to(program, setter)]
    flow = ValueFlow([use for use in given if (use.path, use.line) not in lines])
    pending = deque([*uses, *flow.uses])
    lines.update((use.path, use.line) for use in flow.uses)
    while pending and len(flow.uses) < most:
        use = pending.popleft()
        if use.role == "import" or not (node := _node_at(program, use)):
            continue
        carriers, decides = _carriers(program, node)
        reads = [read for carrier in carriers if carrier not in opened for read in _reads(program, carrier, use)]
        opened.update(carriers if reads else ())
        if opened.intersection(carriers) and not decides:
            flow.passing.add(use)
        for read in (*reads, *_checks_before(program, node)):
            if (read.path, read.line) not in lines:
                lines.add((read.path, read.line))
                flow.uses.append(read)
                pending += [read] if read in reads else []
    flow.is_complete = not pending
    return flow


def stored_parameter_line(program: Program, attribute: Definition) -> int:
    """For `self.limit = limit`, that of the parameter, if it has a default. Else 0."""
    given = (_stored_parameter(program, found.node) for found in declarations_of(program, attribute))
    return next((parameter.node.line for parameter in given if parameter and parameter.value), 0)


def _node_at(program: Program, use: Use) -> Node | None:
    if not (file := program.file(use.path)) or use.column == use.end_column:
        return None
    offset = file.lines.offset(use.line, use.column)
    strings = (node for node in file.nodes_of_kind("string") if node.start <= offset < node.end)
    return next(iter(file.words_at(offset)), None) or next(strings, None)


def _stored_parameter(program: Program, target: Node) -> Declaration | None:
    """The parameter that is all that a name is assigned."""
    value = target.parent.children[1] if target.is_assigned and target.parent else None
    meant = _declared(program, value) if value and value.kind == "name" else []
    return next((found for found in meant if found.kind == "parameter"), None)


def _given_to(program: Program, setter: Definition) -> list[Use]:
    """The uses of its only parameter."""
    given = [method.parameters[0] for method in declarations_of(program, setter) if len(method.parameters) == 1]
    return [use_of(found) for parameter in given for found in local_references(program, parameter)]


def _reads(program: Program, carrier: Declaration, since: Use) -> list[Use]:
    is_local = not definition_of(carrier)
    holders = [] if is_local else list(filter(is_source, program.paths_holding(carrier.name)))
    if not HOLDERS.allows(len(holders), name=carrier.name):
        return []
    found = [it for it in references_in_source(program, carrier) if it.node and not _is_written(it.node)]
    uses = [use for use in map(use_of, found) if use.role != "import" and not use.is_in_a_test]
    uses = [use for use in uses if use.certainty != "possible"] or uses
    uses = [use for use in uses if not is_local or use.enclosing != since.enclosing or use.line > since.line]
    reads = [use for use in uses if not is_logging(use.code)]
    return reads if READS.allows(len(reads), name=carrier.name) else []


def _checks_before(program: Program, target: Node) -> list[Use]:
    """The conditions on a parameter that a setter stores."""
    given = _stored_parameter(program, target)
    earlier = (found for found in local_references(program, given) if found.word[0] < target.start) if given else ()
    return [use_of(found) for found in earlier if found.node and is_condition(found.node)]


def is_condition(node: Node) -> bool:
    """Whether it is part of what a branch, a switch or a loop decides by."""
    for parent in node.ancestors():
        position = parent.children.index(node) if parent.kind in ("if", "switch", "loop") else -1
        is_test = position % 2 == 0 and position < len(parent.children) - 1
        if is_test or parent.kind in ("block", "define", "arm"):
            return is_test
        node = parent
    return False


def _is_written(node: Node) -> bool:
    return node.is_assigned or node.kind == "labeled"


def _carriers(program: Program, node: Node) -> tuple[list[Declaration], bool]:
    """What takes the value of a node, and whether the value decides anything on its way there."""
    is_key, decides = node.kind == "string", is_condition(node)
    if _is_written(node):
        return [], False
    for parent in node.ancestors():
        is_argument = parent.kind in ("call", "new") and parent.children[0] is not node
        # A string is the key that a helper looks the value up by, and not the value.
        if is_argument and not is_key:
            value = node.children[0] if node.kind == "labeled" else node
            filled = (pair for function in functions_called(program, parent) for pair in filled_by(function, parent))
            if ours := [p for given, p in filled if given is value and p and not p.file.is_library]:
                return ours, decides
            # A library call is taken to give back its only argument in another form, as `ofMillis(limit)` does.
            if len(parent.arguments) > 1 and parent.callee.text not in _BOUNDS:
                return [], decides
        if (found := _receivers(program, parent)) is not None:
            return found, decides
        decides |= parent.kind in ("operation", "if") and len(parent.children) > 1
        node = parent
    return [], decides


def _receivers(program: Program, statement: Node) -> list[Declaration] | None:
    """What a statement or an entry gives its value to. None if the value goes on outward."""
    declared = statement.declaration
    if statement.kind == "labeled":
        return [found for found in _declared(program, statement) if found.kind in VARIABLE_KINDS] or None
    if statement.kind == "assign":
        return _declared(program, statement.children[0])
    if declared and declared.kind in VARIABLE_KINDS:
        return [] if declared.name == "err" else [declared]
    if statement.kind == "return" or (declared and declared.kind in FUNCTION_KINDS):
        getter = declared or statement.scope.function
        symbol = getter.symbol if getter and not getter.parameters else None
        return [getter] if getter and symbol and symbol.end_line - symbol.name_line < GETTER_LINES else []
    is_result = (function := statement.scope.function) and function.value is statement
    return [] if statement.kind in ("block", "throw", "loop") and not is_result else None


def _declared(program: Program, node: Node) -> list[Declaration]:
    found = candidates_in(program.resolve(node)) if node.kind in ("name", "member", "labeled") else []
    return [candidate.declaration for candidate in found if not candidate.declaration.file.is_library]
