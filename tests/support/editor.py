"""pytest-lsp's client, with a real editor's capabilities, driven from plain functions."""

import asyncio
import time
from contextlib import ExitStack

from anyio.from_thread import start_blocking_portal
from lsprotocol import types
from pygls.protocol import JsonRPCNotification, JsonRPCResponseMessage, default_converter
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features


def span(lsp_range):
    """A range as `1:0-1:6`."""
    return f"{lsp_range.start.line}:{lsp_range.start.character}-{lsp_range.end.line}:{lsp_range.end.character}"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


def _plain_json_converter():
    converter = default_converter()
    for kind in (JsonRPCResponseMessage, JsonRPCNotification):
        converter.register_structure_hook(kind, lambda message, kind: kind(**message))
    return converter


class Editor:
    def __init__(self, command, roots, env, profile, options, capabilities):
        self.root = roots[0]
        self.stats_notifications = []
        self._config = ClientServerConfig(server_command=command, server_env=env, client_factory=self._make_client)
        self._hello = types.InitializeParams(
            capabilities=capabilities or client_capabilities(profile),
            workspace_folders=[types.WorkspaceFolder(root.as_uri(), root.name) for root in roots],
            initialization_options=options,
        )
        self._version = 0
        self._stack = ExitStack()

    def __enter__(self):
        self._portal = self._stack.enter_context(start_blocking_portal())
        self.client = self._portal.call(self._config.start)
        self._stack.callback(self._portal.call, self.client.stop)
        self._stack.callback(self._portal.call, self.client.shutdown_session)
        self.capabilities = self._portal.call(self.client.initialize_session, self._hello).capabilities
        return self

    def __exit__(self, *_):
        self._stack.close()

    def request(self, method, params=None):
        """Standard requests take and give lsprotocol's types; rlm/* requests, plain JSON."""

        async def send():
            return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), 120)

        return self._portal.call(send)

    def notify(self, method, params):
        self._portal.call(self.client.protocol.notify, method, params)

    def document(self, path):
        return types.TextDocumentIdentifier((self.root / path).as_uri())

    def open(self, path, text=None):
        text = (self.root / path).read_text(encoding="utf-8") if text is None else text
        item = types.TextDocumentItem(self.document(path).uri, "plaintext", self._version, text)
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def change(self, path, text):
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(self._version, self.document(path).uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.notify(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, changes))

    def close(self, path):
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(self.document(path)))

    def symbols(self, path):
        return self.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(self.document(path)))

    def folds(self, path):
        return self.request(types.TEXT_DOCUMENT_FOLDING_RANGE, types.FoldingRangeParams(self.document(path)))

    def workspace_symbols(self, query):
        return self.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams(query))

    def hover(self, path, line, character):
        """The hover's text, or None."""
        params = types.HoverParams(self.document(path), types.Position(line, character))
        hover = self.request(types.TEXT_DOCUMENT_HOVER, params)
        return hover and hover.contents.value

    def _make_client(self):
        client = LanguageClient(converter_factory=_plain_json_converter)
        register_lsp_features(client, DEFAULT_CLIENT_FEATURES)
        client.feature("rlm/statsChanged")(lambda params: self.stats_notifications.append(params))
        return client
