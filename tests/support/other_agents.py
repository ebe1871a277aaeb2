"""The real Codex, Gemini CLI and opencode, with an empty environment and a dummy key, and a scripted model on loopback.

The same server is their proxy for every other address, and refuses all that it is asked to forward.
"""

import json
import os
import shutil
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.product import write_files

FOLDER = Path(os.environ.get("RLM_TEST_AGENTS", ""))
needs_other_agents = pytest.mark.skipif(
    "RLM_TEST_AGENTS" not in os.environ, reason="RLM_TEST_AGENTS is not set to the DIR of .ci/install-agents DIR"
)
PROMPT = "Show me the function."


@dataclass
class Conversation:
    first_request: str
    """As JSON."""
    offered: set
    """The names of our tools in it."""
    results: list
    """What the model was given for each call that it made, as JSON."""
    last_request: str


def converse(agent, product, root, *calls, may_edit=False):
    """The model makes these calls, each a tool's name and its arguments, one in each turn, and then ends."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.wire, server.calls, server.requests = agent.wire, calls, []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        url, temporary = f"http://127.0.0.1:{server.server_port}", product.scratch / "tmp"
        temporary.mkdir(exist_ok=True)
        command, arguments, env = agent.command(product, root, url, may_edit)
        env |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), url)
        env |= dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1")
        env |= dict.fromkeys(("TMPDIR", "XDG_RUNTIME_DIR"), str(temporary))
        try:
            done = product.run(root, *arguments, command=str(command), **env)
        finally:
            server.shutdown()
    assert server.requests, done.stdout + done.stderr
    first, last = server.requests[0], server.requests[-1]
    results = [json.dumps(result) for result in agent.wire.results(last)]
    return Conversation(json.dumps(first), set(agent.wire.our_tools(first)), results, json.dumps(last))


class _Responses:
    """OpenAI's Responses API."""

    @staticmethod
    def our_tools(request):
        """By our name for each, the fields that call it."""
        found = {}
        for tool in request["tools"]:
            if tool["type"] == "namespace" and "rlm" in tool["name"]:
                found |= {it["name"]: {"namespace": tool["name"], "name": it["name"]} for it in tool["tools"]}
            elif tool.get("name", "").startswith("rlm-lsp_"):
                found[tool["name"].removeprefix("rlm-lsp_")] = {"name": tool["name"]}
        return found

    @staticmethod
    def results(request):
        return [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]

    def events(self, request, calls):
        items = [
            {"type": "function_call", "call_id": f"call_{tool}", "arguments": json.dumps(arguments)}
            | self.our_tools(request).get(tool, {"name": tool})
            for tool, arguments in calls
        ] or [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}]
        response = {"id": "resp_1", "created_at": 0, "model": request["model"]}
        yield {"type": "response.created", "response": response}
        for index, item in enumerate(items):
            item |= {"id": f"item_{len(request['input'])}_{index}", "status": "completed"}
            for stage in ("added", "done"):
                yield {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        yield {"type": "response.completed", "response": response | {"usage": usage}}


class _GenerateContent:
    """Google's Gemini API."""

    prefix = "mcp_rlm-lsp_"

    def our_tools(self, request):
        names = (it["name"] for tool in request["tools"] for it in tool.get("functionDeclarations", []))
        return [name.removeprefix(self.prefix) for name in names if name.startswith(self.prefix)]

    @staticmethod
    def results(request):
        parts = (part for content in request["contents"] for part in content["parts"])
        return [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]

    def events(self, request, calls):
        # Gemini CLI adds this parameter to every tool, and sends it on to the server.
        added = {"wait_for_previous": True}
        named = ((self.prefix * tool.startswith("rlm_") + tool, given) for tool, given in calls)
        parts = [{"functionCall": {"name": name, "args": given | added}} for name, given in named]
        content = {"role": "model", "parts": parts or [{"text": "Done."}]}
        yield {"candidates": [{"content": content, "finishReason": "STOP"}]}


class Codex:
    name, wire = "codex", _Responses()

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def command(self, product, root, url, may_edit):
        config = product.home / ".codex/config.toml"
        trust = f'\n[projects.{json.dumps(str(root))}]\ntrust_level = "trusted"\n'
        write_files(product.home, {config: (config.read_text() if config.exists() else "") + trust})
        options = [
            'model_provider="loopback"',
            f'model_providers.loopback={{name="loopback", base_url="{url}/v1", wire_api="responses"}}',
            "analytics.enabled=false",
            "features.plugins=false",
        ]
        arguments = ["exec", "--skip-git-repo-check", "-m", "scripted", *(f"--config={it}" for it in options), PROMPT]
        # A user trusts each hook by hand. The only ones here are those that the test has just installed.
        arguments[1:1] = ["--sandbox=workspace-write", "--dangerously-bypass-hook-trust"] * may_edit
        return next(FOLDER.glob("node_modules/@openai/codex-*/vendor/*/bin/codex")), arguments, {}


class Gemini:
    name, wire = "gemini", _GenerateContent()

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def command(self, product, root, url, may_edit):
        file = product.home / ".gemini/settings.json"
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write_files(
            product.home, {file: json.dumps((json.loads(file.read_text()) if file.exists() else {}) | settings)}
        )
        env = {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        arguments = ["-m", "gemini-2.5-pro", *["--approval-mode=yolo"] * may_edit, "-p", PROMPT]
        return shutil.which("node"), [FOLDER / "node_modules/.bin/gemini", *arguments], env


class Opencode:
    name, wire = "opencode", _Responses()

    def shell(self, command):
        return "bash", {"command": command, "description": "Edit"}

    def command(self, product, root, url, may_edit):
        provider = {"npm": "@ai-sdk/openai", "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}}
        config = {"provider": {"loopback": provider | {"models": {"scripted": {}}}}}
        switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        env = {f"OPENCODE_DISABLE_{it}": "true" for it in switches} | {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}
        env["npm_config_fetch_retries"] = "0"  # It tries to fetch a package for plugins, which ours does not need.
        executable = min(FOLDER.glob("node_modules/opencode-*-*/bin/opencode"))
        return (
            executable,
            ["run", *["--pure"] * (not may_edit), "--title", "test", "-m", "loopback/scripted", PROMPT],
            env,
        )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if not self.path.startswith("/"):
            return self.send_error(403)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server, calls = self.server, ()
        if request.get("tools"):
            calls = server.calls[len(server.requests) :][:1]
            server.requests.append(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        return self.wfile.write(
            "".join(f"data: {json.dumps(it)}\n\n" for it in server.wire.events(request, calls)).encode()
        )

    def log_message(self, *_):
        pass
