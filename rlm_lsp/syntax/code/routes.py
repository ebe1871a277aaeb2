"""Finds the URLs that a web framework binds to handlers: in decorators and annotations, and in route tables."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.captures import Declaration
from rlm_lsp.syntax.code.signatures import one_line, split_list

_MAX_WHOLE = 60
_MAX_ROUTE = 120
_MAX_CALL = 2000
_VERBS = "get|post|put|patch|delete|head|options"
_CAPITALISED = "Get|Post|Put|Patch|Delete|Head|Options"

# `@patch("os.path")` and `@Delete("DELETE FROM …")` are no routes.
_DECORATOR = re.compile(
    rf"""(?:\A[@#\[]+|,\s*)(?:\w+(?:\.|::|\\))*(?:
        (?:{_VERBS}|websocket|ws)\(\s*(?:path\s*=\s*)?[rf]?["'](?:["']|/|\^)
      | (?<=\.)(?:get|post|put|delete)\((?:path\s*=\s*)?[\w.]+\s*[,)+]
      | (?:(?:api_|websocket_)?route|Route|Path|Controller|RoutePrefix|ServerEndpoint)\(\s*[^\s)]
      | (?:{_CAPITALISED}|All|Sse)\((?:\)|\s*\[?["'`][^\s"'`]*["'`])
      | (?:(?:{_CAPITALISED}|Request|Message)Mapping|(?:Get|Post|Put|Patch|Delete|Http)Exchange)\b
      | (?:Http(?:{_CAPITALISED})|{_VERBS.upper()})\b
    )""".encode(),
    re.VERBOSE,
)
_TELLING_ARGUMENT = re.compile(r"(?:methods?|path|value|uri)\s*[=:]")

_PATH = rb"""[( ]\s*(?P<path>r?(?P<quote>["'`])(?P<text>%s[^\n"'`]*)(?P=quote))"""
_URL_PATH = _PATH % rb"(?:[A-Z]+ )?[/*]"
_CALLS = {
    "python": rb"(?P<verb>re_path|path|url|Route|Mount|add_url_rule|_route)" + _PATH % b"" + rb"\s*,",
    "ruby": rb"(?P<verb>" + _VERBS.encode() + rb"|match)" + _PATH % b"",
    "php": rb"(?P<verb>" + _VERBS.encode() + rb"|any|[rR]esource)" + _PATH % b"",
    "swift": rb"\.(?P<verb>" + _VERBS.encode() + rb")" + _PATH % b"",
    "go": rb"\.(?P<verb>" + f"{_VERBS.upper()}|{_CAPITALISED}|Any|Handle|HandleFunc|Mount".encode() + b")" + _URL_PATH,
    "csharp": rb"\.Map(?P<verb>" + _CAPITALISED.encode() + rb")" + _PATH % b"",
    "rust": rb"\.(?P<verb>route|nest)" + _URL_PATH,
    "kotlin": rb"(?P<verb>" + _VERBS.encode() + rb"|route|webSocket)" + _URL_PATH,
} | dict.fromkeys(("javascript", "typescript", "tsx", "java"), rb"\.(?P<verb>" + _VERBS.encode() + b"|all)" + _URL_PATH)
_PYTHON_HINTS = (b"urlpatterns", b"django.urls", b"Route(", b"add_url_rule(", b"_route(")
_ROUTER = re.compile(rb"(?i)(?:app|routes?|router|server|fastify|mux|group|\br)(?:\.|::|->)\Z")
_CLIENT = re.compile(rb"(?i)(?:client|https?|axios|request|agent|\$|jquery|\bcy|mock\w*)(?:\(\w*\))?\s*(?:\.|::|->)\Z")
_PLAIN_RECEIVER = re.compile(rb"[\w$.:>-]*")
_HANDLER = re.compile(r"arrow_function|function_expression|anonymous_function$|func_literal|lambda|closure|block$")


def decorator_route(source: bytes, attribute: Span) -> str:
    """The decorator on one line if it names a route. A long one keeps only its path and methods."""
    text = source[slice(*attribute)]
    if not _DECORATOR.search(text):
        return ""
    line = one_line(text.decode(errors="replace"))
    head, _, rest = line.partition("(")
    inside, _, tail = rest.rpartition(")")
    if len(line) > _MAX_WHOLE and len(arguments := split_list(inside, ",")) > 1:
        kept = [arguments[0], *filter(_TELLING_ARGUMENT.match, arguments[1:])]
        line = f"{head}({', '.join(kept)}{', …' if len(kept) < len(arguments) else ''}){tail}"
    return _cut(line)


def table_routes(language: str, source: bytes, root: Node) -> Iterator[Declaration]:
    """A declaration for each call such as `app.get("/x", handler)`, named by its method and path."""
    if language not in _CALLS or (language == "python" and not any(hint in source for hint in _PYTHON_HINTS)):
        return
    for hit in re.finditer(_CALLS[language], source):
        if (found := _call_of(root, hit)) and (route := _route(language, source, hit, *found)):
            yield route


def _call_of(root: Node, hit: re.Match[bytes]) -> tuple[Node, Node] | None:
    """The name that is called, and the call with any block that trails it."""
    callee = root.descendant_for_byte_range(*hit.span("verb"))
    call = root.descendant_for_byte_range(hit.start("verb"), hit.end("path"))
    if not (callee and call and re.search("call|invocation", call.type) and callee.end_byte == hit.end("verb")):
        return None
    parent = call.parent
    if parent and parent.type == "call_expression" and parent.children[-1].type == "annotated_lambda":
        call = parent
    return callee, call


def _route(language: str, source: bytes, hit: re.Match[bytes], callee: Node, call: Node) -> Declaration | None:
    verb, path = hit["verb"].decode(), hit["text"].decode(errors="replace")
    handler = _inline_handler(call)
    before = source[max(callee.start_byte - 40, 0) : callee.start_byte]
    has_more = source[hit.end("path") : call.end_byte].lstrip().startswith((b",", b"=>"))
    is_whole_name = callee.text == hit["verb"]
    if language == "python":
        is_route = (is_whole_name and not before.endswith(b".")) or (callee.text or b"").startswith(b"add_")
    elif language == "ruby":
        is_routed = re.search(rb"=>\s*['\"]\w[\w/]*#|\bto:", source[hit.end() : call.end_byte])
        is_route = is_whole_name and not before.endswith(b".") and bool(handler or is_routed)
    elif _CLIENT.search(before) or not (is_whole_name or language == "csharp"):
        is_route = False
    elif language in ("go", "csharp", "rust"):
        is_route = has_more and (verb != "Get" or language != "go" or bool(handler or _ROUTER.search(before)))
    elif language in ("php", "swift"):
        is_route = bool(_ROUTER.search(before) and (has_more or handler))
    else:
        is_route = bool(handler or (has_more and _ROUTER.search(before)))
    if not is_route:
        return None
    # A link of a chain starts at its own name, or each would hold those before it.
    is_plain = _PLAIN_RECEIVER.fullmatch(source, call.start_byte, callee.start_byte)
    start = call.start_byte if is_plain else callee.start_byte
    name = f"{verb.upper()} {path}" if verb.lower() in _VERBS.split("|") else path or "/"
    text = source[start : min(handler.start_byte if handler else call.end_byte, start + _MAX_CALL)]
    line = one_line(text.decode(errors="replace"))
    if handler:
        line += " …)" if line.endswith(",") else ""
    elif "include([" in line:  # The routes inside have their own lines.
        line = line.partition("include([")[0] + "include([…]))"
    return Declaration(
        "function" if handler else "field",
        start,
        call.end_byte,
        hit.span("path"),
        handler.byte_range if handler else None,
        global_only=language == "python",
        title=one_line(name),
        route=_cut(line),
    )


def _inline_handler(call: Node) -> Node | None:
    """The function that a call ends with."""
    node = call
    for _ in range(3):
        if not node.named_child_count:
            break
        node = node.named_children[-1]
        if _HANDLER.search(node.type):
            return node
        if not re.search("argument|call_suffix", node.type):
            break
    return None


def _cut(line: str) -> str:
    return line if len(line) <= _MAX_ROUTE else line[: _MAX_ROUTE - 1] + "…"
