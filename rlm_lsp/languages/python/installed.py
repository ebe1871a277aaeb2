"""Finds a module in the project's virtual environment."""

import os
from collections.abc import Iterator
from pathlib import Path

from rlm_lsp.ir.nodes import Node
from rlm_lsp.languages.python.modules import Modules
from rlm_lsp.resolve.paths import folder_of, folders_above, joined
from rlm_lsp.resolve.shelf import Shelf
from rlm_lsp.resolve.values import Module, Resolution

_SITE_PACKAGES = ("lib/python*/site-packages", "Lib/site-packages")


def find(shelf: Shelf, node: Node, module: str) -> Resolution:
    modules, first = Modules(shelf), module.partition(".")[0]
    for home in _homes(shelf, modules, node.file.path, first) if node.kind == "import" else ():
        key = joined(home, module.replace(".", "/"))
        if modules.path_of(key) or shelf.paths_in(key):
            return (Module(key),)
    return ()


def _homes(shelf: Shelf, modules: Modules, importer: str, package: str) -> Iterator[str]:
    """The `site-packages` folders in which a package can be read."""
    for folder in folders_above(importer) if not os.path.isabs(importer) else ():
        found = (site for pattern in _SITE_PACKAGES for site in shelf.folders_matching(folder, f"*/{pattern}"))
        yield from filter(None, map(shelf.open_library, found))
    for root in shelf.extra_roots:
        sites = [site for pattern in _SITE_PACKAGES for site in root.glob(pattern)] or [root]
        yield from filter(None, (shelf.open_library(site.as_posix()) for site in sites))
    if (active := os.environ.get("VIRTUAL_ENV")) and modules.is_required(package):
        for site in (site for pattern in _SITE_PACKAGES for site in Path(active).glob(pattern)):
            opened = (shelf.open_cached(site, name) for name in (package, f"{package}.py"))
            yield from map(folder_of, filter(None, opened))
