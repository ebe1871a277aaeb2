"""The real Claude Code, with an empty environment and a dummy key, talking to a scripted API on loopback."""

import itertools
import json
import os
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

EXECUTABLE = os.environ.get("RLM_TEST_CLAUDE", "")
needs_claude_code = pytest.mark.skipif(
    not EXECUTABLE, reason="RLM_TEST_CLAUDE is not set: .ci/install-claude-code DIR prints its value"
)

_ids = itertools.count()


def use(tool, /, **arguments):
    """A call that the scripted model makes."""
    return {"type": "tool_use", "id": f"toolu_{next(_ids):06}", "name": tool, "input": arguments}


def text_of(value):
    """All the text in a request, a message or a block."""
    if isinstance(value, dict):
        return text_of([value[key] for key in ("system", "messages", "content", "text") if key in value])
    return value if isinstance(value, str) else "\n".join(map(text_of, value))


def tool_results(request):
    blocks = [
        block for message in request["messages"] if isinstance(message["content"], list) for block in message["content"]
    ]
    return {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}


def script(*turns):
    """A model that takes these turns and then ends. A turn is a call, a list of calls, or a function of the request."""

    def model(request):
        taken = sum(message["role"] == "assistant" for message in request["messages"])
        turn = turns[taken] if taken < len(turns) else {"type": "text", "text": "Done."}
        turn = turn(request) if callable(turn) else turn
        return turn if isinstance(turn, list) else [turn]

    return model


@dataclass
class Transcript:
    requests: list
    """What the API was sent."""
    events: list
    """What Claude Code printed."""

    def result(self, call):
        """The text that the model was given for a call."""
        return text_of(self._result_block(call))

    def failed(self, call):
        return bool(self._result_block(call).get("is_error"))

    @property
    def start_up(self):
        return next(event for event in self.events if event.get("subtype") == "init")

    @property
    def refused(self):
        """The ids of the calls that would have needed the user's permission."""
        return {denial["tool_use_id"] for event in self.events for denial in event.get("permission_denials", [])}

    def _result_block(self, call):
        return next(results[call["id"]] for results in map(tool_results, self.requests) if call["id"] in results)


class ClaudeCode:
    """It is the only `claude` on the PATH of what it starts."""

    def __init__(self, product):
        self._product = product
        self.config_dir = product.home / ".claude"
        self._bin, self._temporary = product.scratch / "claude-bin", product.scratch / "claude-tmp"
        self._bin.mkdir()
        self._temporary.mkdir()
        (self._bin / "claude").symlink_to(EXECUTABLE)

    def command(self, root, *arguments, stdin="", **env):
        isolation = {
            "PATH": f"{self._bin}{os.pathsep}{env.pop('PATH', self._product.env['PATH'])}",
            "TMPDIR": str(self._temporary),
            "CLAUDE_CODE_TMPDIR": str(self._temporary),
            "XDG_RUNTIME_DIR": str(self._temporary),
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
        }
        done = self._product.run(root, *arguments, stdin=stdin, command=EXECUTABLE, **isolation | env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def converse(self, root, prompt, model, *options, **env):
        """One non-interactive conversation, in which whatever would ask the user is refused."""
        with _Api(model) as api:
            threading.Thread(target=api.serve_forever, args=(0.05,), daemon=True).start()
            access = {
                "ANTHROPIC_API_KEY": "dummy",
                "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}",
                "RLM_DAILY_MODEL_CALLS": "0",
            }
            arguments = ("-p", "--output-format", "stream-json", "--verbose", *options)
            try:
                printed = self.command(root, *arguments, stdin=prompt, **access | env)
            finally:
                api.shutdown()
        return Transcript(api.requests, [json.loads(line) for line in printed.strip().split("\n")])

    def trust(self, root):
        """What the user's yes in the first dialog leaves behind."""
        file = self._product.home / ".claude.json"
        known = json.loads(file.read_text()) if file.exists() else {}
        known.setdefault("projects", {})[str(root)] = {"hasTrustDialogAccepted": True}
        file.write_text(json.dumps(known))


class _Api(ThreadingHTTPServer):
    def __init__(self, model):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.requests = []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if "count_tokens" in self.path:
            return self._send("application/json", json.dumps({"input_tokens": len(body) // 4}))
        request = json.loads(body)
        self.server.requests.append(request)
        events = _stream(request["model"], self.server.model(request))
        return self._send(
            "text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        )

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _stream(model, blocks):
    usage = {"input_tokens": 1000, "output_tokens": 100}
    message = {"id": f"msg_{next(_ids):06}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}
