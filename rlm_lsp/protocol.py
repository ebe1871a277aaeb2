"""Names and parameter types of the rlm/* requests. On the wire, field names are in camelCase."""

from dataclasses import dataclass, field
from typing import Any

REQUEST_FAILED = -32803
"""The LSP error code that carries an RlmError."""

STATS_CHANGED = "rlm/statsChanged"
MAX_QUERY_CHARS = 100_000


class RlmError(Exception):
    """A request that can't be met. The message names the cause and what to try."""


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


@dataclass(frozen=True, kw_only=True)
class Params:
    root: str = ""
    """The path or URI of a workspace folder; the first by default."""
    max_chars: int | None = None
    text_only: bool = False
    work_done_token: str | int | None = None


@dataclass(frozen=True, kw_only=True)
class TreeParams(Params):
    path: str = ""
    max_depth: int | None = None
    offset: int = 0


@dataclass(frozen=True, kw_only=True)
class MapParams(Params):
    path: str
    offset: int = 0


@dataclass(frozen=True, kw_only=True)
class DrillParams(Params):
    path: str = ""
    symbol: str | list[str] = ""
    section: str = ""
    """Another name for `symbol`."""
    offset: int = 0


@dataclass(frozen=True, kw_only=True)
class SearchParams(Params):
    query: str
    path: str = ""


@dataclass(frozen=True, kw_only=True)
class ReferencesParams(Params):
    symbol: str
    path: str = ""


@dataclass(frozen=True, kw_only=True)
class NavigateParams(Params):
    query: str
    path: str = ""
    session_id: str = ""
    use_model: bool = True
    explain: bool = False


@dataclass(frozen=True, kw_only=True)
class AssessParams(Params):
    query: str
    context_summary: str = ""


@dataclass(frozen=True, kw_only=True)
class ChunksParams(Params):
    path: str


@dataclass(frozen=True, kw_only=True)
class ChunkParams(Params):
    path: str
    chunk: int
    offset: int = 0


@dataclass(frozen=True, kw_only=True)
class ReplExecParams(Params):
    code: str
    timeout: float | None = None


@dataclass(frozen=True, kw_only=True)
class ReplExportParams(Params):
    offset: int = 0


@dataclass(frozen=True, kw_only=True)
class LoadContextParams(Params):
    name: str
    content: str | None = None
    path: str = ""


@dataclass(frozen=True, kw_only=True)
class InspectContextParams(Params):
    name: str
    chunk: int | None = None
    offset: int = 0


@dataclass(frozen=True, kw_only=True)
class ChunkContextParams(Params):
    name: str
    strategy: str = "lines"
    size: int | None = None


@dataclass(frozen=True, kw_only=True)
class SubQueryParams(Params):
    query: str
    context_name: str
    chunk_indices: list[int] | None = None


@dataclass(frozen=True, kw_only=True)
class ProgressParams(Params):
    event: str
    details: dict[str, Any] = field(default_factory=dict)


REQUESTS: dict[str, type[Params]] = {
    "rlm/status": Params,
    "rlm/stats": Params,
    "rlm/tree": TreeParams,
    "rlm/map": MapParams,
    "rlm/drill": DrillParams,
    "rlm/search": SearchParams,
    "rlm/references": ReferencesParams,
    "rlm/navigate": NavigateParams,
    "rlm/assess": AssessParams,
    "rlm/chunks": ChunksParams,
    "rlm/chunk": ChunkParams,
    "rlm/repl/init": Params,
    "rlm/repl/exec": ReplExecParams,
    "rlm/repl/status": Params,
    "rlm/repl/reset": Params,
    "rlm/repl/export": ReplExportParams,
    "rlm/context/load": LoadContextParams,
    "rlm/context/inspect": InspectContextParams,
    "rlm/context/chunk": ChunkContextParams,
    "rlm/context/query": SubQueryParams,
    "rlm/progress": ProgressParams,
}
