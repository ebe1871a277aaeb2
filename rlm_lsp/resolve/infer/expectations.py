"""The type that an expression's place asks for. It types a lambda's parameters and an object literal's keys."""

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.infer.calls import expected_argument
from rlm_lsp.resolve.infer.protocols import take
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import inputs_of, member_of
from rlm_lsp.resolve.overloads import filled_by, functions_called
from rlm_lsp.resolve.unification import signature_of
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    Class,
    ExternalInstance,
    ExternalResult,
    Foreign,
    Instance,
    Resolution,
    Values,
    candidates_in,
    merged,
    union,
)


def expected(resolver: Resolver, node: Node) -> Values:
    if not (parent := node.parent):
        return ()
    is_first = parent.children[0] is node
    match parent.kind:
        case "new" if node.kind in ("list", "map") and "field" in node.flags:
            return resolver.infer(parent)  # The elements that the new collection starts with.
        case "call" | "new" if not is_first:
            return expected_argument(resolver, parent, node)
        case "labeled":
            return _expected_entry(resolver, parent, node)
        case "define" if declared := parent.declaration:
            return _expected_value(resolver, declared, node)
        case "assign" if not is_first and parent.children[0].kind in ("name", "member"):
            targets = [it for it in candidates_in(resolver.resolve(parent.children[0])) if it.declaration.type]
            return resolver.values_of(tuple(targets))
        case "return" if function := parent.scope.function:
            return _expected_result(resolver, function)
        case "cast" if is_first and len(parent.children) > 1:
            return resolver.instances_of(parent.children[1])
        case "list" | "pair":
            holder = parent if parent.kind == "list" else parent.parent
            whole = resolver.expected(holder) if holder and (parent.kind == "list" or not is_first) else ()
            return tuple(value for value in take(resolver, node.file, "index", whole) if value != UNKNOWN)
        case "if" | "block" | "arm" | "switch" | "operation" | "take" | "spread":
            is_result = parent.kind not in ("block", "arm") or parent.children[-1] is node
            return resolver.expected(parent) if is_result else ()
    return ()


def _expected_entry(resolver: Resolver, label: Node, value: Node) -> Values:
    holder = label.parent
    is_argument = holder and holder.kind in ("call", "new") and "field" not in label.flags
    if holder and is_argument and (found := expected_argument(resolver, holder, value)):
        return found
    given = [it for it in candidates_in(resolver.resolve(label)) if it.declaration is not label.declaration]
    if not given and holder and holder.kind == "map":
        return tuple(it for it in take(resolver, label.file, "index", resolver.expected(holder)) if it != UNKNOWN)
    return resolver.values_of(tuple(given))


def _expected_value(resolver: Resolver, declared: Declaration, node: Node) -> Values:
    if declared.value is not node:
        return ()
    if declared.kind in FUNCTION_KINDS:
        return _expected_result(resolver, declared)
    return resolver.instances_of(declared.type) if declared.type else ()


def _expected_result(resolver: Resolver, function: Declaration) -> Values:
    if function.type:
        found = resolver.instances_of(function.type)
    else:
        signatures = (signature_of(resolver, value) for value in resolver.expected(function.node))
        found = union(signature.result for signature in signatures if signature)
    return take(resolver, function.file, "await", found) if "async" in function.flags else found


def lambda_parameter(resolver: Resolver, parameter: Declaration, function: Declaration) -> Values:
    """Empty if the function's place says nothing."""
    position, found = function.parameters.index(parameter), list[Values]()
    for value in resolver.expected(function.node):
        if signature := signature_of(resolver, value):
            found += signature.parameters[position : position + 1]
        elif isinstance(value, ExternalResult | ExternalInstance):
            found.append((ExternalResult(inputs_of(resolver, (value,))),))
        elif value == UNKNOWN:
            found.append(ANYTHING)
    return union(found)


def resolve_label(resolver: Resolver, label: Node) -> Resolution:
    """The parameter that a named argument fills, or the member that an entry sets."""
    holder, lookup = label.parent, Lookup(label.text, label.file, "value", label)
    own = (Candidate(label.declaration),) if label.declaration else ()
    if not holder or holder.kind not in ("call", "new"):
        wanted = tuple(value for value in (resolver.expected(holder) if holder else ()) if isinstance(value, Instance))
        return merged([candidates_in(member_of(resolver, wanted, lookup)) if wanted else (), own]) or ANYTHING
    if "field" not in label.flags and label.children and (functions := functions_called(resolver, holder)):
        filled = (it for function in functions for it in filled_by(function, holder) if it[0] is label.children[0])
        named = [Candidate(parameter) for _, parameter in filled if parameter and parameter.name == label.text]
        if named:
            return tuple(named)
    callees = resolver.infer(holder.children[0]) if holder.kind == "call" else ()
    if holder.kind == "new" or any(isinstance(callee, Class) for callee in callees):
        return member_of(resolver, resolver.infer(holder), lookup)
    return tuple(callee for callee in callees if isinstance(callee, Foreign) or callee == UNKNOWN)
