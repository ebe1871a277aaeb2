"""code-server on loopback with the packaged extension, and Chromium to drive it."""

import contextlib
import json
import re
import secrets
import subprocess
from urllib.parse import quote, urlencode

import psutil
import pytest
from playwright.sync_api import sync_playwright

from tests.editors.programs import EDITORS, find_program
from tests.editors.workbench import LIMIT_SECONDS, Workbench
from tests.support.editor import wait_until
from tests.support.product import write_files

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
OFFLINE = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
CHROMIUM_FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def packaged_extension():
    version = json.loads((EDITORS / "vscode" / "package.json").read_text())["version"]
    vsix = EDITORS / "vscode" / f"rlm-lsp-{version}.vsix"
    if not vsix.exists():
        pytest.skip("the extension is not packaged: run `npm ci && npm run package` in editors/vscode")
    return vsix


class CodeServer:
    def __init__(self, scratch, env, settings=SETTINGS):
        program, self._chromium, vsix = find_program("code-server"), find_program("chromium"), packaged_extension()
        self._scratch, self._password = scratch, secrets.token_hex()
        # conda-forge's launcher needs the Node beside it, and splits its arguments at spaces: so paths are relative.
        path = f"{program.rpartition('/')[0]}:{env['PATH']}"
        # With VSCODE_CLI set, extensions get this environment and not a login shell's.
        self._env = env | {"PATH": path, "VSCODE_CLI": "1", "EXTENSIONS_GALLERY": "{}", "PASSWORD": self._password}
        self._command = [program, "--user-data-dir", "user", "--extensions-dir", "extensions"]
        write_files(scratch, {"user/User/settings.json": json.dumps(settings), "rlm.vsix": vsix.read_bytes()})

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            assert self._run("--install-extension", "rlm.vsix").wait(LIMIT_SECONDS) == 0, self._log()
            stack.callback(_stop_with_children, self._run("--bind-addr", "127.0.0.1:0", *OFFLINE))
            self._url = wait_until(lambda: re.search(r"listening on (http://\S+)/", self._log()), LIMIT_SECONDS)[1]
            playwright = stack.enter_context(sync_playwright())
            self._browser = playwright.chromium.launch(executable_path=self._chromium, args=CHROMIUM_FLAGS)
            stack.callback(self._browser.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @contextlib.contextmanager
    def window(self, path, width=1280, height=800):
        """A window on a folder or a .code-workspace file, not yet trusted."""
        with self._browser.new_context(viewport={"width": width, "height": height}) as context:
            context.grant_permissions(["clipboard-read", "clipboard-write"])
            context.set_default_timeout(LIMIT_SECONDS * 1000)
            context.request.post(f"{self._url}/login", form={"password": self._password})
            page = context.new_page()
            query = urlencode({"folder" if path.is_dir() else "workspace": path}, quote_via=quote)
            page.goto(f"{self._url}/?{query}")
            yield Workbench(page)

    def _run(self, *arguments):
        with (self._scratch / "log").open("ab") as log:
            command = [*self._command, *arguments]
            return psutil.Popen(command, cwd=self._scratch, env=self._env, stdout=log, stderr=subprocess.STDOUT)

    def _log(self):
        return (self._scratch / "log").read_text()


def _stop_with_children(parent):
    for process in [parent, *parent.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    parent.wait()
