"""Components: a file that is its own default export, and the options by which Vue fills a template and `this`."""

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import member_of
from rlm_lsp.resolve.values import ANYTHING, Resolution, Values, candidates_for, candidates_in

_TABLES = ("methods", "computed", "props", "components", "inject")
_FACTORIES = ("setup", "data")


def options_named(resolver: Resolver, lookup: Lookup) -> Resolution:
    file = lookup.file
    if not file.path.endswith(".vue"):
        return ()
    entries = (entry for entry in file.declarations_named(lookup.name) if entry.node.kind == "labeled")
    if found := candidates_for(entry for entry in entries if _option_of(entry.node)):
        return found
    macros = [call for call in file.derived(_prop_macros) if lookup.name != call.callee.text]
    return tuple(
        found for call in macros for found in candidates_in(member_of(resolver, defined_props(resolver, call), lookup))
    )


def _prop_macros(file: File) -> list[Node]:
    return [name.call for name in file.nodes_with_text("defineProps") if name.call]


def defined_props(resolver: Resolver, call: Node) -> Values:
    """The result of `defineProps<Props>()` or `defineProps({…})`."""
    if call.children[0].kind == "generic":
        return resolver.instances_of(call.children[0].children[-1])
    return resolver.infer(call.arguments[0]) if call.arguments else ANYTHING


def _option_of(entry: Node) -> str:
    """Which option an entry belongs to, such as `methods`."""
    holder = entry.parent and entry.parent.parent
    if not holder:
        return ""
    if holder.kind in ("labeled", "call"):
        return (
            holder.text
            if holder.text in _TABLES
            else "props"
            if holder.kind == "call" and holder.callee.text == "defineProps"
            else ""
        )
    function = entry.scope.function
    option = function.node.parent if function and (holder.kind == "return" or holder is function.node) else None
    return option.text if option and option.text in _FACTORIES else ""


def option_value(resolver: Resolver, declared: Declaration) -> Values | None:
    """A prop holds what its `type` says, a computed option its result, and `setup` is given the props."""
    value, function = declared.value, declared.parent
    if declared.kind == "parameter" and function and not declared.type and function.parameters[:1] == [declared]:
        option = function.node.parent
        siblings = option.parent.children if option and option.text == "setup" and option.parent else ()
        return next((resolver.infer(entry) for entry in siblings if entry.text == "props"), None)
    option_name = _option_of(declared.node) if declared.node.kind == "labeled" else ""
    if value and option_name == "props":
        written = next(
            (entry.children[0] for entry in value.children if entry.text == "type" and entry.children), value
        )
        return (
            resolver.infer(written)
            if written.kind == "cast"
            else resolver.instances_of(written)
            if written.kind == "name"
            else ANYTHING
        )
    if value and option_name == "computed":
        return resolver.call(resolver.infer(value))
    return ANYTHING if option_name == "inject" else None
