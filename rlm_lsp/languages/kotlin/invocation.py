"""Calls of what is no function: a class, a variable that holds a lambda, or an object with `operator fun invoke`."""

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import VARIABLE_KINDS
from rlm_lsp.languages.shared.nominal import suitable
from rlm_lsp.resolve.hierarchy import lineage, own_members
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.overloads import constructors_of, takes
from rlm_lsp.resolve.values import (
    Candidate,
    Class,
    ExternalInstance,
    Function,
    Instance,
    Resolution,
    Signature,
    Value,
    candidates_in,
    merged,
)
from rlm_lsp.syntax.outline import CALLABLE_KINDS


def companions_of(type_: Declaration) -> list[Instance]:
    objects = type_.inner.of_kind("object") if type_.inner else []
    return [Instance(found) for found in objects if "companion" in found.flags]


def has_receiver_type(variable: Declaration) -> bool:
    """Whether it holds a function such as `Cart.() -> Unit`, which is called like an extension."""
    signature = variable.type and variable.type.declaration
    return variable.kind in VARIABLE_KINDS and bool(signature and signature.owner)


def is_callable(resolver: Resolver, variable: Declaration, callee: Node | None) -> bool:
    """In `val option by option()`, and wherever its type can't be called, a variable hides no function."""
    place = variable.node
    is_own_value = callee and callee.file is place.file and place.start <= callee.start < place.end
    if variable.file.language == "java" or is_own_value:
        return False
    values = resolver.values_of((Candidate(variable),))
    if any(_has_invoke(resolver, view) for value in values for view in lineage(resolver, value)):
        return True
    if all(isinstance(value, Instance | ExternalInstance) for value in values):
        return False
    namesakes = resolver.definitions_named(variable.name) if variable.kind in ("field", "property") else []
    return not any(symbol.kind in CALLABLE_KINDS for _, symbol in namesakes)


def _has_invoke(resolver: Resolver, value: Value) -> bool:
    if isinstance(value, Instance):
        return bool(own_members(resolver, value.type, "invoke"))
    return isinstance(value, Function | Signature)


def with_invoke(resolver: Resolver, lookup: Lookup, found: Resolution) -> Resolution:
    """Adds the `invoke` that a call runs, and chooses between a class and the functions that have its name."""
    if not (call := lookup.node and lookup.node.call) or call.kind != "call":
        return found
    others = [candidate for candidate in candidates_in(found) if candidate.declaration.kind != "function"]
    if not others:
        return found
    functions = [candidate for candidate in suitable(found, lookup) if candidate.declaration.kind == "function"]
    classes = [candidate for candidate in others if candidate.declaration.kind == "class"]
    if built := [candidate for candidate in classes if _can_construct(resolver, candidate.declaration, call)]:
        return (*built, *functions)
    if functions:
        return tuple(functions)
    invoke = Lookup("invoke", lookup.file)
    targets = (value for value in resolver.values_of(tuple(others)) if isinstance(value, Instance | Class))
    return merged([found, *(candidates_in(inherited_member(resolver, target, invoke)) for target in targets)])


def _can_construct(resolver: Resolver, type_: Declaration, call: Node) -> bool:
    constructors = [found.declaration for found in candidates_in(constructors_of(resolver, Class(type_)))]
    in_view = [found for found in constructors if "private" not in found.flags or found.file is call.file]
    return any(takes(found, call.arguments) for found in in_view) if constructors else not call.arguments


def words_calling(resolver: Resolver, invoke: Declaration) -> list[str]:
    """The name of its type, and those of the variables that are declared with that type or built from it."""
    holder = invoke.parent
    holder = holder.parent if holder and "companion" in holder.flags else holder
    if not (name := invoke.owner.text if invoke.owner else holder.name if holder else ""):
        return []
    words = {name}
    for file in resolver.files(path for path in resolver.paths_holding(name) if resolver.family_at(path) == "jvm"):
        for mention in file.nodes_with_text(name):
            declared = next((node.declaration for node in mention.ancestors() if node.declaration), None)
            if declared and declared.name and declared.kind in (*VARIABLE_KINDS, "property"):
                words.add(declared.name)
    return sorted(words)
