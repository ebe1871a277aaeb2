"""Finds what a full name such as `Shop\\Cart` declares, from the outlines and composer.json."""

import json
import posixpath

from rlm_lsp.ir.nodes import Declaration, File
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.interface import Definition, Resolver
from rlm_lsp.resolve.memo import memoized


@memoized
def _by_namespace(resolver: Resolver, name: str) -> dict[str, list[Definition]]:
    found: dict[str, list[Definition]] = {}
    for definition in resolver.definitions_named(name):
        path, symbol = definition
        if symbol.kind in ("module", "method", "field") or resolver.family_at(path) != "php":
            continue
        outline = resolver.outline(path)
        modules = [one for one in outline.symbols if one.kind == "module" and one.start_line <= symbol.start_line]
        found.setdefault(modules[-1].name.replace(".", "\\").lower() if modules else "", []).append(definition)
    return found


def declared_as(resolver: Resolver, namespace: str, name: str, near: File) -> list[Declaration]:
    """Of several copies, the one in the asking file is meant, or else the one that would be autoloaded."""
    named = _by_namespace(resolver, name).get(namespace.lower(), [])
    if len(named) > 1:
        loaded = autoloaded_paths(resolver, f"{namespace}\\{name}")
        own = [definition for definition in named if definition.path == near.path]
        named = own or [definition for definition in named if definition.path in loaded] or named
    declared = (found for definition in named for found in declarations_of(resolver, definition))
    return [found for found in declared if not (found.parent and found.parent.kind in ("class", "interface"))]


def autoloaded_paths(resolver: Resolver, full_name: str) -> list[str]:
    """Where PSR-4 looks for a class. It is empty if the class is in none of the workspace's namespaces."""
    return [
        posixpath.normpath(posixpath.join(folder, full_name.removeprefix(prefix).replace("\\", "/") + ".php"))
        for prefix, folder in _roots(resolver)
        if full_name.startswith(prefix)
    ]


@memoized
def _roots(resolver: Resolver) -> list[tuple[str, str]]:
    roots = []
    for path in resolver.paths_named("composer.json"):
        try:
            manifest = json.loads(resolver.text(path))
            for section in ("autoload", "autoload-dev"):
                for prefix, folders in manifest.get(section, {}).get("psr-4", {}).items():
                    listed = [folders] if isinstance(folders, str) else folders
                    roots += [(prefix, posixpath.join(posixpath.dirname(path), folder)) for folder in listed]
        except (ValueError, TypeError, AttributeError, RecursionError):
            continue  # Names are still found without it.
    return roots
