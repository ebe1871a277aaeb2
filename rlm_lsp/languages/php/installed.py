"""Finds a class in `vendor`, by the PSR-4 map that Composer writes there."""

import re

from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.paths import folder_of, joined
from rlm_lsp.resolve.shelf import Shelf
from rlm_lsp.resolve.values import Resolution, candidates_for

_PREFIX = re.compile(r"'([\w\\]+)' => array\((.*)\)")
_FOLDER = re.compile(r"\$vendorDir \. '/([^']+)'")


def find(shelf: Shelf, node: Node, dotted: str) -> Resolution:
    parts = re.split(r"[.\\]", dotted.strip("\\"))
    vendors = (shelf.open_library(joined(folder_of(path), "vendor")) for path in shelf.paths_named("composer.json"))
    for vendor in filter(None, vendors):
        for written, folders in _PREFIX.findall(shelf.text(f"{vendor}/composer/autoload_psr4.php")):
            prefix = re.findall(r"\w+", written)
            rest = "/".join(parts[len(prefix) :]) if parts[: len(prefix)] == prefix else ""
            paths = (joined(vendor, f"{folder}/{rest}.php") for folder in _FOLDER.findall(folders) if rest)
            for file in shelf.files(path for path in paths if path in shelf.paths):
                return candidates_for(d for d in file.declarations("class", "interface") if d.name == parts[-1])
    return ()
