"""`rlm-lsp dashboard`."""

import contextlib
import os
import re
import socketserver
from argparse import Namespace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from rlm_lsp.cli.dashboard.figures import gather_dashboard
from rlm_lsp.cli.dashboard.page import render_page
from rlm_lsp.cli.opening import open_workspace
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.workspace import Workspace

# A web page can point a name of its own at 127.0.0.1, but can't choose its Host header. A tunnel may change the port.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve(arguments: Namespace) -> None:
    with open_workspace(arguments) as workspace:
        try:
            server = _Server(arguments.port, workspace)
        except OSError as error:
            raise RlmError(f"Can't use port {arguments.port}: {error.strerror}. Choose another with --port.") from error
        with server, contextlib.suppress(KeyboardInterrupt):
            print(f"Dashboard at http://127.0.0.1:{server.server_address[1]}/ (Ctrl-C stops it)", flush=True)
            server.serve_forever()


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # On Windows this would let two servers share the port.

    def __init__(self, port: int, workspace: Workspace) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.workspace = workspace


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        status, kind, text = self._answer()
        body = text.encode(errors="replace")
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            facts = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
            for name, value in (_HEADERS | facts).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The page refreshes itself, which would fill the terminal."""

    def _answer(self) -> tuple[HTTPStatus, str, str]:
        if not _LOOPBACK_HOST.fullmatch(self.headers.get("Host", "")):
            return HTTPStatus.FORBIDDEN, "text/plain", "Open the dashboard at 127.0.0.1 or localhost."
        path = self.path.partition("?")[0]
        if path == "/style.css":
            return HTTPStatus.OK, "text/css", Path(__file__).with_name("style.css").read_text(encoding="utf-8")
        if path != "/":
            return HTTPStatus.NOT_FOUND, "text/plain", "The dashboard is at /."
        try:
            return HTTPStatus.OK, "text/html", render_page(gather_dashboard(self.server.workspace))
        except RlmError as error:
            return HTTPStatus.INTERNAL_SERVER_ERROR, "text/plain", str(error)
