"""What a module offers to its importers, and what scripts and `declare global` offer to every file."""

import re

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.languages.ecmascript.lower_assignments import GLOBAL_OBJECTS, WHOLE_MODULE
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import follow_aliases, member_of
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.names import is_found
from rlm_lsp.resolve.values import ANYTHING, Candidate, Module, Resolution, Value, candidates_for, merged

COMPONENT_SUFFIXES = (".vue", ".svelte", ".astro")

_MODULE_SYNTAX = re.compile(r"^[ \t]*(?:import\b(?!\()|export\b|module\.exports\b|exports\.)", re.M)
_AMBIENT_BLOCK = re.compile(r"\bdeclare\s+(?:global|module)\b")
_ADDS_GLOBALS = re.compile(rf"\bdeclare\s+global\b|\b(?:{'|'.join(GLOBAL_OBJECTS)})\.[\w$]+\s*=[^=]")


@recursive(())
def exported(resolver: Resolver, file: File, lookup: Lookup) -> Resolution:
    """`lookup` has no node, so that all who import a name share the answer."""
    if lookup.name == "default" and (component := file.whole):
        return candidates_for([component])
    language = resolver.language(file)
    declared = [found for found in file.top.named(lookup.name) if language.admits(found, lookup)]
    declared = [found for found in declared if found.kind == "export" or "exported" in found.flags] or (
        declared if file.path.endswith(".d.ts") else []
    )
    if declared:
        return follow_aliases(resolver, candidates_for(declared), lookup)
    if whole := whole_module(resolver, file):
        holders = resolver.values_of(whole)
        if lookup.name != "default":
            return member_of(resolver, holders, lookup)
        return whole
    if lookup.name == "default":
        return (Module(file.path),)
    passed_on = merged(
        _member(resolver, source, lookup) for star in file.derived(_stars) for source in resolver.resolve(star)
    )
    return tuple(answer for answer in passed_on if is_found((answer,))) or passed_on


def _member(resolver: Resolver, source: Candidate | Value, lookup: Lookup) -> Resolution:
    if isinstance(source, Module):
        return exported(resolver, file, lookup) if (file := resolver.file(source.key)) else ANYTHING
    return member_of(resolver, resolver.values_of((source,)), lookup)


def _stars(file: File) -> list[Node]:
    return [node for node in file.nodes_of_kind("import") if "exported" in node.flags]


def whole_module(resolver: Resolver, file: File) -> Resolution:
    """What `module.exports` is set to."""
    return follow_aliases(
        resolver, candidates_for(map(_defined_by, file.top.named(WHOLE_MODULE))), Lookup(WHOLE_MODULE, file)
    )


def _defined_by(export: Declaration) -> Declaration:
    """The function in `module.exports = function weigh() {}`."""
    defined = export.value.declaration if export.value and export.value.kind == "define" else None
    return defined if defined and defined.name else export


@memoized
def globals_named(resolver: Resolver, name: str) -> list[Declaration]:
    paths = [path for path in resolver.paths_defining(name) if _may_add_globals(resolver, path)]
    found: list[Declaration] = []
    for file in resolver.files(paths):
        is_script = _is_script(resolver, file.path)
        found += (
            declared
            for declared in file.top.named(name)
            if "static" in declared.flags or (is_script and declared.kind != "import")
        )
        found += (declared for block in file.declarations_named("global") for declared in block.members(name))
    return found


@memoized
def _may_add_globals(resolver: Resolver, path: str) -> bool:
    if resolver.family_at(path) != "ecmascript":
        return False
    return _is_script(resolver, path) or bool(_ADDS_GLOBALS.search(resolver.text(path)))


@memoized
def _is_script(resolver: Resolver, path: str) -> bool:
    return not path.endswith((".mjs", ".mts", ".cjs", ".cts", *COMPONENT_SUFFIXES)) and not _MODULE_SYNTAX.search(
        resolver.text(path)
    )


@memoized
def augmentations(resolver: Resolver, name: str) -> list[Declaration]:
    """The interfaces of a name within `declare module "x"` blocks."""
    files = resolver.files(path for path in resolver.paths_defining(name) if _is_ambient(resolver, path))
    declared = (found for file in files for found in file.declarations_named(name) if found.kind == "interface")
    return [found for found in declared if found.parent and found.parent.name.startswith('"')]


@memoized
def ambient_members(resolver: Resolver, name: str) -> list[Declaration]:
    """What `declare module` and `declare global` add under a name to interfaces, which may be a library's."""
    paths = [path for path in resolver.paths_defining(name) if _is_ambient(resolver, path)]
    found = (member for file in resolver.files(paths) for member in file.declarations_named(name))
    return [
        member
        for member in found
        if (holder := member.parent) and holder.kind == "interface" and holder.name and _is_outside(resolver, holder)
    ]


def _is_outside(resolver: Resolver, interface: Declaration) -> bool:
    blocks = (holder.name for holder in interface.scope.enclosing())
    return _is_script(resolver, interface.file.path) or any(name == "global" or name.startswith('"') for name in blocks)


@memoized
def _is_ambient(resolver: Resolver, path: str) -> bool:
    if not path.endswith((".ts", ".tsx", ".mts", ".cts")):
        return False
    return _is_script(resolver, path) or bool(_AMBIENT_BLOCK.search(resolver.text(path)))


@memoized
def described_modules(resolver: Resolver, specifier: str) -> list[Declaration]:
    """A script's `declare module "x"` blocks, which describe a library that has no types of its own."""
    paths = (path for path in resolver.paths_defining(specifier) if path.endswith(".d.ts"))
    return [
        block for file in resolver.files(paths) if not _has_exports(file) for block in file.top.named(f'"{specifier}"')
    ]


def _has_exports(file: File) -> bool:
    return any(found.kind in ("import", "export") or "exported" in found.flags for found in file.top.declarations)
