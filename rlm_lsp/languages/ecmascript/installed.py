"""Finds a package in `node_modules`, with its source before its declarations."""

from rlm_lsp.ir.nodes import Node
from rlm_lsp.languages.ecmascript.modules import Modules
from rlm_lsp.languages.ecmascript.packages import split_specifier
from rlm_lsp.resolve.paths import folders_above, joined
from rlm_lsp.resolve.shelf import Shelf
from rlm_lsp.resolve.values import Module, Resolution


def find(shelf: Shelf, node: Node, specifier: str) -> Resolution:
    name, subpath = split_specifier(node.text)
    if node.kind != "import" or not name:
        return ()
    packages = (name, "@types/" + name.removeprefix("@").replace("/", "__"))
    folders = (joined(folder, f"node_modules/{it}") for it in packages for folder in folders_above(node.file.path))
    for home in filter(None, map(shelf.open_library, folders)):
        if files := Modules(shelf).files_in_package(home, subpath):
            return (Module(min(files, key=lambda path: (".d." in path, ".min." in path))),)
    return ()
