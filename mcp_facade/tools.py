"""The MCP tools, as the rows of the protocol declare them."""

from dataclasses import Field, dataclass, fields
from types import UnionType
from typing import Any, get_args, get_origin

from rlm_lsp.protocol import REQUESTS, Request, RlmError, Tool, camel_case, is_required

# Some clients keep only the first 250 characters, so the choice of tool comes first.
INSTRUCTIONS = (
    "Find code without reading files. A flow, across routes, events and jobs: rlm_trace. "
    "Callers, a URL's handler, a setting (depth 2): rlm_refs. Text: rlm_grep. No name to go on: rlm_navigate. "
    "Source: rlm_drill (no path needed). Outline: rlm_map. "
    "Ask for several things at once: parallel calls, or a list of names to drill. A near guess at a name works. "
    "Replies are current and say what they left out. Drilled text is verbatim: edit from it, or Read just that range. "
    "To rename: rlm_rename. After editing, rlm_changes lists broken uses and tests. "
    "For huge logs or data: rlm_load_context, rlm_chunk_context, then delegate the chunks and synthesise."
)

_ADDED_BY_CLIENTS = ("wait_for_previous",)
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}


@dataclass(frozen=True)
class OfferedTool:
    request: Request
    declared: Tool

    @property
    def read_only(self) -> bool:
        return self.declared.read_only

    @property
    def parameters(self) -> list[str]:
        """By name, which ends in ? if it is optional."""
        own = self.request.own_parameters
        return self.declared.takes.split() or [it.name if is_required(it) else f"{it.name}?" for it in own]

    @property
    def required(self) -> list[str]:
        return [name for name in self.parameters if not name.endswith("?")]

    @property
    def schema(self) -> dict[str, Any]:
        by_name = {it.name: it for it in fields(self.request.params)}
        names = [name.removesuffix("?") for name in self.parameters]
        schema = {"type": "object", "properties": {name: _parameter_schema(by_name[name]) for name in names}}
        return schema | ({"required": self.required} if self.required else {})

    def request_params(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Takes any parameter of the request, advertised or not. The rest are ignored, unless one may be misnamed."""
        own = self.request.own_parameters
        known = {camel_case(name) for name in (*(it.name for it in own), "max_chars", "cwd")}
        given = {key: value for key, value in arguments.items() if value is not None and key not in _ADDED_BY_CLIENTS}
        params = {camel_case(key): value for key, value in given.items() if camel_case(key) in known}
        unknown = [key[:80] for key in given if camel_case(key) not in known]
        required = self.required if unknown else [it.name for it in own if is_required(it)]
        missing = [name for name in required if camel_case(name) not in params]
        if missing or (unknown and self.declared.erases):
            problem = f"{missing[0]} is required" if missing else f"There is no parameter {unknown[0]!r}"
            raise RlmError(f"{problem}. Call {self.declared.name}({', '.join(self.parameters)}).")
        return params | {"ignoredArguments": unknown}


def _parameter_schema(declared: Field[Any]) -> dict[str, Any]:
    choices = declared.metadata.get("choices")
    return _type_schema(declared.type) | ({"enum": list(choices)} if choices else {})


def _type_schema(kind: Any) -> dict[str, Any]:
    if isinstance(kind, UnionType):  # Several clients refuse anyOf, so only the first choice is advertised.
        return _type_schema(get_args(kind)[0])
    if get_origin(kind) is list:
        return {"type": "array", "items": _type_schema(get_args(kind)[0])}
    return {"type": _JSON_TYPES[get_origin(kind) or kind]}


TOOLS = {tool.name: OfferedTool(request, tool) for request in REQUESTS.values() for tool in request.tools}
