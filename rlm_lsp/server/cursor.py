"""Requests about the identifier under the cursor: hover, definition, references and implementation."""

import os
from collections.abc import Iterable

from lsprotocol import types

from rlm_lsp.analysis.cursor import local_uses, meant_also_in_libraries, meant_at, word_at
from rlm_lsp.analysis.program import Definition, catalog_at_hand, program_of
from rlm_lsp.analysis.uses import Use, find_uses, implementations_of
from rlm_lsp.server.core import Server
from rlm_lsp.server.documents import read_document
from rlm_lsp.server.positions import Positions
from rlm_lsp.tools.hover import hover_at, render_hover
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

Cursor = tuple[Workspace, SourceFile, int, int]
AtCursor = (
    types.HoverParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.PrepareRenameParams
    | types.RenameParams
    | types.ImplementationParams
    | types.CallHierarchyPrepareParams
    | types.TypeHierarchyPrepareParams
)


def set_up_hover(server: Server) -> None:
    def describe(params: types.HoverParams) -> types.Hover | None:
        cursor = cursor_of(server, params)
        found = hover_at(*cursor) if cursor else None
        if not found:
            return None
        text_document = server.client_capabilities.text_document
        formats = text_document.hover.content_format if text_document and text_document.hover else None
        as_markdown = not formats or types.MarkupKind.Markdown in formats
        kind = types.MarkupKind.Markdown if as_markdown else types.MarkupKind.PlainText
        return types.Hover(types.MarkupContent(kind, render_hover(found, as_markdown)))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        return await server.off_loop(describe, params)


def set_up_definition(server: Server) -> None:
    def find(params: types.DefinitionParams) -> list[types.Location] | None:
        if not (cursor := cursor_of(server, params)):
            return None
        workspace, source, line, column = cursor
        with program_of(workspace, catalog_for(workspace)) as program:
            meant = meant_also_in_libraries(workspace, program, source, line, column)
        found = [Definition(source.path, meant.local)] if meant.local else meant.definitions
        return _Places(server, cursor, params).of_names(found) or None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        return await server.off_loop(find, params)


def set_up_references(server: Server) -> None:
    def find(params: types.ReferenceParams) -> list[types.Location] | None:
        if not (cursor := cursor_of(server, params)):
            return None
        workspace, source, line, column = cursor
        places = _Places(server, cursor, params)
        with program_of(workspace, catalog_for(workspace)) as program:
            meant, file = meant_at(program, source, line, column), program.file_of(source)
            if not file or not (word := word_at(file, line, column)):
                return None
            if meant.local:
                return places.of_uses(local_uses(program, file, meant.local, params.context.include_declaration))
            name = meant.definitions[0].symbol.name if meant.definitions else file.text(word)
            uses = find_uses(program, name, meant.definitions).found
        declarations = places.of_names(meant.definitions) if params.context.include_declaration else []
        return declarations + places.of_uses(use for use in uses if use.certainty != "text")

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        return await server.off_loop(find, params)


def set_up_implementation(server: Server) -> None:
    def find(params: types.ImplementationParams) -> list[types.Location] | None:
        if not (cursor := cursor_of(server, params)):
            return None
        workspace, source, line, column = cursor
        with program_of(workspace, catalog_for(workspace)) as program:
            found = implementations_of(program, meant_at(program, source, line, column).definitions)
        return _Places(server, cursor, params).of_names(found) or None

    @server.feature(types.TEXT_DOCUMENT_IMPLEMENTATION)
    async def implementation(params: types.ImplementationParams) -> list[types.Location] | None:
        return await server.off_loop(find, params)


def cursor_of(server: Server, params: AtCursor) -> Cursor | None:
    found = read_document(server, params.text_document.uri)
    return (*found, *server.positions(found[1]).from_lsp(params.position)) if found else None


def catalog_for(workspace: Workspace) -> Catalog:
    """A file that is opened in no project still has its own names."""
    return workspace.catalog() if workspace.indexable else catalog_at_hand(workspace)


class _Places:
    """Locations in files that an editor can open. The cursor's own may be no file of the workspace."""

    def __init__(self, server: Server, cursor: Cursor, params: AtCursor) -> None:
        self._server, self._workspace = server, cursor[0]
        self._opened: dict[str, tuple[str, Positions] | None] = {
            cursor[1].path: (params.text_document.uri, server.positions(cursor[1]))
        }

    def of_names(self, definitions: Iterable[Definition]) -> list[types.Location]:
        opened = ((self._open(path), symbol) for path, symbol in definitions)
        return [types.Location(it[0], it[1].name_of(symbol)) for it, symbol in opened if it]

    def of_uses(self, uses: Iterable[Use]) -> list[types.Location]:
        opened = ((self._open(use.path), use) for use in uses)
        return [types.Location(it[0], it[1].on_line(use.line, use.column, use.end_column)) for it, use in opened if it]

    def _open(self, path: str) -> tuple[str, Positions] | None:
        if path not in self._opened:
            uri = (self._workspace.root / path).as_uri()
            found = read_document(self._server, uri)
            source = found[1] if found else self._workspace.read(path) if os.path.isabs(path) else None
            self._opened[path] = (uri, self._server.positions(source)) if source else None
        return self._opened[path]
