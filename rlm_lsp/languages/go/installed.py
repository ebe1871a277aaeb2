"""Finds a package in `vendor`, or in the module cache at the version that go.mod requires."""

import os
import re
from pathlib import Path

from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.paths import folders_above, joined
from rlm_lsp.resolve.shelf import Shelf
from rlm_lsp.resolve.values import Module, Resolution

_REQUIRED = re.compile(r"(?m)^\s*(?:require\s+)?(\S+\.\S+)\s+(v\d\S*)")


def find(shelf: Shelf, node: Node, import_path: str) -> Resolution:
    if node.kind == "member":
        return ()
    # A library's own imports are found at the versions that the project's manifests have chosen.
    near = [joined(folder, "go.mod") for folder in folders_above(node.file.path) if not os.path.isabs(folder)]
    for manifest in dict.fromkeys(filter(shelf.size_of, (*near, *shelf.paths_named("go.mod")))):
        if vendored := shelf.open_library(joined(manifest.removesuffix("go.mod"), f"vendor/{import_path}")):
            return (Module(vendored),)
        required = sorted(_REQUIRED.findall(shelf.text(manifest)), key=lambda entry: -len(entry[0]))
        for name, version in (entry for entry in required if f"{import_path}/".startswith(f"{entry[0]}/")):
            escaped = re.sub(r"[A-Z]", lambda capital: "!" + capital[0].lower(), f"{name}@{version}")
            if home := shelf.open_cached(_module_cache(), escaped):
                return (Module(joined(home, "." + import_path[len(name) :])),)
    return ()


def _module_cache() -> Path:
    first = os.environ.get("GOPATH", "").partition(os.pathsep)[0]
    return Path(os.environ.get("GOMODCACHE") or Path(first or Path.home() / "go", "pkg", "mod"))
