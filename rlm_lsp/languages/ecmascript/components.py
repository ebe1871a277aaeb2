"""A Vue component's options, which its template names bare and its methods reach through `this`."""

from rlm_lsp.ir.nodes import Declaration, File, Node

_TABLES = ("methods", "computed", "props", "components", "inject")
_FACTORIES = ("setup", "data")


def options_named(file: File, name: str) -> list[Declaration]:
    declared = file.declarations_named(name) if file.path.endswith(".vue") else []
    return [entry for entry in declared if entry.node.kind == "labeled" and _is_option(entry.node)]


def _is_option(entry: Node) -> bool:
    holder = entry.parent and entry.parent.parent
    if holder and holder.kind == "labeled":
        return holder.text in _TABLES
    function = entry.scope.function
    is_returned = function and holder and (holder.kind == "return" or holder is function.node)
    return bool(is_returned and function and function.node.parent and function.node.parent.text in _FACTORIES)
