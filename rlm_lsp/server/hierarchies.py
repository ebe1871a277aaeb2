"""The call hierarchy and the type hierarchy."""

from collections.abc import Callable
from typing import Any, TypeVar

from lsprotocol import types

from rlm_lsp.analysis.calls import calls_of
from rlm_lsp.analysis.cursor import meant_at
from rlm_lsp.analysis.program import Definition, Program, program_of
from rlm_lsp.analysis.uses import find_uses, subtypes_of, supertypes_of
from rlm_lsp.analysis.wired import wired_uses
from rlm_lsp.server.core import Server
from rlm_lsp.server.cursor import AtCursor, catalog_for, cursor_of
from rlm_lsp.server.documents import read_document
from rlm_lsp.server.symbol_kinds import symbol_kind
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS, Symbol
from rlm_lsp.workspace.workspace import Workspace

Item = TypeVar("Item", types.CallHierarchyItem, types.TypeHierarchyItem)
Place = tuple[int, int, int]
"""A line, and the columns on it."""
Related = dict[Definition, list[Place]]

_TOP_OF_FILE = Symbol("(top level)", "", "module", 0, 1, 0, 1, 0, 1, 0, 0, "", "")


def set_up_calls(server: Server) -> None:
    def callers(program: Program, callee: Definition) -> Related:
        found: Related = {}
        for use in (*find_uses(program, callee.symbol.name, [callee]).found, *wired_uses(program, [callee])):
            if use.role != "import" and use.certainty != "text":
                caller = Definition(use.path, use.enclosing or _TOP_OF_FILE)
                found.setdefault(caller, []).append((use.line, use.column, use.end_column))
        return found

    def callees(program: Program, caller: Definition) -> Related:
        found: Related = {}
        for call in calls_of(program, caller).known:
            found.setdefault(call.callee, []).append((call.line, call.column, call.end_column))
        return found

    def incoming(item: types.CallHierarchyItem) -> list[types.CallHierarchyIncomingCall]:
        found = _related(server, item, callers)
        return [types.CallHierarchyIncomingCall(it, _ranges(server, it.uri, places)) for it, places in found]

    def outgoing(item: types.CallHierarchyItem) -> list[types.CallHierarchyOutgoingCall]:
        found = _related(server, item, callees)
        return [types.CallHierarchyOutgoingCall(it, _ranges(server, item.uri, places)) for it, places in found]

    kinds = CALLABLE_KINDS | TYPE_KINDS | {"macro", "component"}
    _serve(
        server,
        types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY,
        lambda it: _prepare(server, it, types.CallHierarchyItem, kinds),
    )
    _serve(server, types.CALL_HIERARCHY_INCOMING_CALLS, lambda params: incoming(params.item))
    _serve(server, types.CALL_HIERARCHY_OUTGOING_CALLS, lambda params: outgoing(params.item))


def set_up_types(server: Server) -> None:
    def relatives(item: types.TypeHierarchyItem, find: Callable[[Program, Definition], list[Definition]]) -> list[Any]:
        def of_type(program: Program, definition: Definition) -> Related:
            return {relative: [] for relative in find(program, definition)}

        return [relative for relative, _ in _related(server, item, of_type)]

    _serve(
        server,
        types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY,
        lambda it: _prepare(server, it, types.TypeHierarchyItem, TYPE_KINDS),
    )
    _serve(server, types.TYPE_HIERARCHY_SUPERTYPES, lambda params: relatives(params.item, supertypes_of))
    _serve(server, types.TYPE_HIERARCHY_SUBTYPES, lambda params: relatives(params.item, subtypes_of))


def _serve(server: Server, method: str, work: Callable[[Any], Any]) -> None:
    @server.feature(method)
    async def handle(params: Any) -> Any:
        return await server.off_loop(work, params)


def _prepare(server: Server, params: AtCursor, make: type[Item], kinds: frozenset[str]) -> list[Item] | None:
    if not (cursor := cursor_of(server, params)):
        return None
    workspace, source, line, column = cursor
    with program_of(workspace, catalog_for(workspace)) as program:
        found = {it.id: it for it in meant_at(program, source, line, column).definitions if it.symbol.kind in kinds}
    return [item for it in found.values() if (item := _item(server, workspace, it, make))] or None


def _related(
    server: Server, item: Item, find: Callable[[Program, Definition], Related]
) -> list[tuple[Item, list[Place]]]:
    """An item is found again by its name, since its file may have been edited after it was sent."""
    document = read_document(server, item.uri)
    symbols = (
        [it for it in document[1].outline.symbols if it.qualified == item.data and it.kind != "impl"]
        if document
        else []
    )
    if not document or not symbols:
        return []
    workspace, source = document
    symbol = min(symbols, key=lambda it: abs(it.name_line - 1 - item.selection_range.start.line))
    with program_of(workspace, catalog_for(workspace)) as program:
        related = find(program, Definition(source.path, symbol))
    return [(found, places) for it, places in related.items() if (found := _item(server, workspace, it, type(item)))]


def _item(server: Server, workspace: Workspace, definition: Definition, make: type[Item]) -> Item | None:
    uri, symbol = (workspace.root / definition.path).as_uri(), definition.symbol
    if not (document := read_document(server, uri)):
        return None
    positions = server.positions(document[1])
    return make(
        name=symbol.qualified or symbol.name,
        kind=symbol_kind(symbol.kind),
        uri=uri,
        range=positions.whole(symbol),
        selection_range=positions.name_of(symbol),
        detail=definition.path,
        data=symbol.qualified,
    )


def _ranges(server: Server, uri: str, places: list[Place]) -> list[types.Range]:
    document = read_document(server, uri)
    return [server.positions(document[1]).on_line(*place) for place in places] if document else []
