"""Starting up, and following the client's workspace folders."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any

from lsprotocol import types

from rlm_lsp.base.text import decode
from rlm_lsp.server.background import in_background
from rlm_lsp.server.core import Server
from rlm_lsp.server.idle import IdleWork
from rlm_lsp.usage.record import Conversation
from rlm_lsp.workspace.workspace import Workspace


def set_up(server: Server, optional_features: Mapping[str, Callable[[Server], None]]) -> None:
    """Each of `optional_features` is set up unless `initializationOptions.features` turns it off."""

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options = _object(params.initialization_options)
        is_facade = options.get("client") == "mcp"
        conversation_id = str(options.get("conversationId") or server.conversation.id)
        server.conversation = Conversation(conversation_id, "mcp" if is_facade else "editor")
        server.client_name = params.client_info.name if params.client_info else ""
        server.folders.options = options
        server.folders.for_claude_code = is_facade or server.client_name.lower().startswith("claude")
        for name, set_up_feature in optional_features.items():
            if _object(options.get("features")).get(name) is not False:
                set_up_feature(server)
        folders: list[str | None] = [folder.uri for folder in params.workspace_folders or ()]
        for uri in folders or [params.root_uri or params.root_path]:
            server.folders.add(uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            if workspace := server.folders.remove(folder.uri):
                in_background(server.threads, workspace.close)
        for folder in params.event.added:
            server.folders.add(folder.uri)

    def start(workspace: Workspace) -> None:
        in_background(server.threads, _warm_up, workspace)
        if workspace.indexable:
            workspace.indexer.follow_changes()
            workspace.service(IdleWork, server.is_idle)

    server.on_workspace_open.append(start)


def _object(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _warm_up(workspace: Workspace) -> None:
    """Loads what the first outline needs while the client is still starting."""
    workspace.workers.warm_up()
    decode(b" ")
    importlib.import_module("rlm_lsp.tools.map.handler")
