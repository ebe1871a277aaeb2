"""A model service on loopback: Anthropic's Messages API, and OpenAI's chat and embeddings.

    with LoopbackApi() as api:
        api.script(Failure(529), "an answer")       # The next replies, in order.
        api.respond = lambda request: {"score": 1}  # All others. None gives the default reply.
        product.agent(root, **api.env)

A reply is text, a dict (sent as JSON text), or one of the classes below. A request that the real service would
reject is rejected, and fails the test when the `with` block ends.
"""

import contextlib
import json
import re
import threading
import zlib
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.api_rules import MESSAGES, THINK_UNASKED, rejection

KEY = "dummy-anthropic-key"
OPENAI_KEY = "dummy-openai-key"
THINKING_TOKENS = 3000

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass
class Failure:
    status: int
    retry_after: int | None = None
    message: str = ""


@dataclass
class Stall:
    """No reply until `api.release()`, and then `reply`."""

    reply: object = None


@dataclass
class Stopped:
    """Text that ends for another reason than the end of the turn."""

    text: str
    reason: str = "max_tokens"


@dataclass
class Raw:
    """A body sent as it is. With a larger `length`, the connection closes before the body's end."""

    body: bytes
    length: int | None = None


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def system(self):
        return _text(self.body.get("system", ""))

    @property
    def prompt(self):
        return "\n".join(_text(message["content"]) for message in self.body.get("messages", []))

    @property
    def schema(self):
        return self.body.get("output_config", {}).get("format", {}).get("schema")

    @property
    def symbols(self):
        """The names by id, in a request for summaries."""
        return {int(id): name for id, name in re.findall(r'^<symbol id="(\d+)" name="(.*?)"', self.prompt, re.M)}


class LoopbackApi:
    def __init__(self):
        self.requests = []
        self.respond = lambda request: None
        self.most_at_once = 0
        self._at_once = 0
        self._invalid = []
        self._script = deque()
        self._released = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url, "RLM_USE_MODEL": "true"}
        self.openai_env = {
            "OPENAI_API_KEY": OPENAI_KEY,
            "RLM_USE_MODEL": "true",
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "RLM_EMBED_BASE_URL": f"{self.url}/v1",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()
        assert not self._invalid, f"The real service would have rejected: {self._invalid}"

    def script(self, *replies):
        self._script.extend(replies)

    def release(self):
        """Ends the stalls so far."""
        released, self._released = self._released, threading.Event()
        released.set()

    def reset(self):
        """For tests that share a server."""
        self._script.clear()
        self.respond = lambda request: None
        self.release()
        self.requests.clear()
        self.most_at_once = 0

    def reply_to(self, request):
        with self._lock:
            released = self._released
            self.requests.append(request)
            if rejected := rejection(request, KEY if request.path == MESSAGES else OPENAI_KEY):
                self._invalid += [rejected[1]] * (rejected[0] == 400)
                return Failure(rejected[0], message=rejected[1])
            reply = self._script.popleft() if self._script else None
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            reply = self.respond(request) if reply is None else reply
            if isinstance(reply, Stall):
                released.wait()
                reply = reply.reply
            return default_reply(request) if reply is None else reply
        finally:
            with self._lock:
                self._at_once -= 1


def default_reply(request):
    """`Summary of NAME.` for each symbol; else the emptiest value of the schema, `An answer.`, or a bag of words."""
    if request.path.endswith("/embeddings"):
        words = [zlib.crc32(word.encode()) % 256 for word in re.findall(r"\w+", str(request.body["input"]).lower())]
        return [float(words.count(place)) for place in range(256)]
    if request.schema and request.symbols:
        return {"summaries": [{"id": id, "summary": f"Summary of {name}."} for id, name in request.symbols.items()]}
    return _emptiest(request.schema, request.schema) if request.schema else "An answer."


def _emptiest(schema, root):
    if "$ref" in schema:
        return _emptiest(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return _emptiest(schema["anyOf"][0], root)
    if schema["type"] == "object":
        return {name: _emptiest(part, root) for name, part in schema["properties"].items()}
    return {"array": [], "string": "", "integer": 0, "number": 0, "boolean": False, "null": None}[schema["type"]]


def _text(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def _success(request, reply):
    tokens_in = len(request.system + request.prompt + str(request.body.get("input", ""))) // 4
    if request.path.endswith("/embeddings"):
        data = [{"object": "embedding", "index": 0, "embedding": reply}]
        return {"object": "list", "data": data, "usage": {"prompt_tokens": tokens_in, "total_tokens": tokens_in}}
    if not isinstance(reply, Stopped):
        reply = Stopped(reply if isinstance(reply, str) else json.dumps(reply), "end_turn")
    if request.path == MESSAGES:
        content, tokens_out = [{"type": "text", "text": reply.text}], len(reply.text) // 4
        if request.body["model"] in THINK_UNASKED and request.body.get("thinking") != {"type": "disabled"}:
            content.insert(0, {"type": "thinking", "thinking": "", "signature": "loopback"})
            tokens_out += THINKING_TOKENS
            if request.body["max_tokens"] <= THINKING_TOKENS:
                content, tokens_out, reply = content[:1], request.body["max_tokens"], Stopped("")
        return {
            "id": "msg_loopback",
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": reply.reason,
            "stop_sequence": None,
            "usage": {"input_tokens": tokens_in, "output_tokens": tokens_out},
        }
    message = {"role": "assistant", "content": reply.text}
    finish = "stop" if reply.reason == "end_turn" else "length"
    return {
        "id": "chatcmpl-loopback",
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": tokens_in, "completion_tokens": len(reply.text) // 4},
    }


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        # A client that gives up may hang up at any point.
        with contextlib.suppress(ConnectionError):
            length = int(self.headers["content-length"])
            if len(body := self.rfile.read(length)) == length:
                headers = {name.lower(): value for name, value in self.headers.items()}
                self._serve(Request(self.path.partition("?")[0], headers, json.loads(body)))

    def log_message(self, *_):
        pass

    def _serve(self, request):
        reply = self.server.api.reply_to(request)
        if isinstance(reply, Failure):
            kind = ERROR_TYPES[reply.status]
            error = {"type": "error", "error": {"type": kind, "message": reply.message or kind}}
            self._send(reply.status, json.dumps(error).encode(), retry_after=reply.retry_after)
        elif isinstance(reply, Raw):
            self._send(200, reply.body, reply.length)
        else:
            self._send(200, json.dumps(_success(request, reply) | {"model": request.body["model"]}).encode())

    def _send(self, status, body, length=None, retry_after=None):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(length or len(body)))
        if retry_after is not None:
            self.send_header("retry-after", str(retry_after))
        self.end_headers()
        self.wfile.write(body)
