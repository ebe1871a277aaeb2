"""Finds a crate in `vendor`, or in Cargo's registry at the version that Cargo.lock has."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.paths import folder_of, joined
from rlm_lsp.resolve.shelf import Shelf
from rlm_lsp.resolve.values import Module, Resolution

_LOCKED = re.compile(r'(?m)^name = "([\w-]+)"\s+version = "([\w.+-]+)"')


def find(shelf: Shelf, node: Node, crate: str) -> Resolution:
    libraries = (joined(home, "src/lib.rs") for home in _homes(shelf, crate)) if crate.isidentifier() else ()
    return next(((Module(library),) for library in libraries if library in shelf.paths), ())


def _homes(shelf: Shelf, crate: str) -> Iterator[str]:
    registries = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo", "registry", "src")
    for lock in shelf.paths_named("Cargo.lock"):
        locked = [entry for entry in _LOCKED.findall(shelf.text(lock)) if entry[0].replace("-", "_") == crate]
        for name, version in reversed(locked):
            cached = (shelf.open_cached(registry, f"{name}-{version}") for registry in sorted(registries.glob("*")))
            yield from filter(None, (shelf.open_library(joined(folder_of(lock), f"vendor/{name}")), *cached))
