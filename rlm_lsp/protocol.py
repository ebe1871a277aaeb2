"""One row for each rlm/* request: its parameters, its handler, and the MCP tools and command that ask it.

Schemas, flags and validation all derive from the rows. On the wire, parameter names are in camelCase.
Every character of a tool's description is paid for in each conversation.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from typing import Any, NamedTuple, TypeVar, dataclass_transform

REQUEST_FAILED = -32803
"""The LSP error code that carries an RlmError."""

STATS_CHANGED = "rlm/statsChanged"
MAX_QUERY_CHARS = 100_000
SMALLEST_RESPONSE = 200


class Advice(NamedTuple):
    """A request to make next, such as `Advice("To list its symbols", "rlm/map", {"path": path})`."""

    why: str
    method: str
    arguments: Mapping[str, object] | None = None
    """By the names of the request's fields. Empty ones are left out."""


class RlmError(Exception):
    """A request that can't be met. The message names the cause, and only the advice names a request to try."""

    def __init__(self, message: str, *advice: Advice) -> None:
        super().__init__(message)
        self.advice = advice


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


class Argument(NamedTuple):
    """How a command takes a parameter."""

    usage: str
    """`FILE`, `[FILE]` and `FILE...` are positional, `--depth N` is an option, and `--offline` flips a default."""
    help: str | None = None
    aliases: str = ""
    """An option's other flags, with spaces between them."""


def parameter(
    *, default: Any = MISSING, cli: Argument | None = None, minimum: int | None = None, choices: Sequence[str] = ()
) -> Any:
    return field(default=default, metadata={"cli": cli, "minimum": minimum, "choices": choices})


def is_required(declared: Field[Any]) -> bool:
    return declared.default is MISSING and declared.default_factory is MISSING


# Hooks import this module at every prompt, so no method is generated that nothing calls.
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Params:
    root: str = ""
    """The path or URI of a workspace folder; the first by default."""
    max_chars: int | None = parameter(
        default=None,
        minimum=SMALLEST_RESPONSE,
        cli=Argument("--max-chars N", "the reply's size, up to RLM_MAX_RESPONSE"),
    )
    text_only: bool = False
    cwd: str = ""
    """The folder that an agent is in now. It chooses among the work trees of the root's repository."""
    ignored_arguments: list[str] = field(default_factory=list)
    """Those of a tool call that are no parameters. The reply names them."""
    work_done_token: str | int | None = None


class Tool(NamedTuple):
    name: str
    description: str
    takes: str = ""
    """Its parameters, with ? after the optional ones, where they are not just the request's own."""
    always_load: bool = False
    read_only: bool = True
    erases: bool = False
    """An unknown argument is then refused, since it may have been meant to spare something."""


class Command(NamedTuple):
    name: str
    summary: str
    more: Argument | None = None
    """The further words that it takes, whose meaning is in `cli/readings.py`."""


class Request(NamedTuple):
    method: str
    params: type[Params]
    handler: str
    """Named rather than imported, so that a process loads only the tools it is asked for."""
    tools: Sequence[Tool]
    command: Command | None
    counted: bool
    """Whether a call goes into the statistics."""
    scoped: bool
    """Whether `path` limits a search, so that an ignored folder which it names is indexed on demand."""

    @property
    def own_parameters(self) -> Sequence[Field[Any]]:
        return fields(self.params)[len(fields(Params)) :]


REQUESTS: dict[str, Request] = {}

P = TypeVar("P", bound=Params)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(parameter, field))
def request(
    method: str, handler: str, *tools: Tool, command: Command | None = None, counted: bool = True, scoped: bool = False
) -> Callable[[type[P]], type[P]]:
    """Makes a class a dataclass and a row. The handler takes (call, params) and returns a Reply."""

    def add_row(params: type[P]) -> type[P]:
        if params.__annotations__:
            params = dataclass(frozen=True, kw_only=True, eq=False, repr=False)(params)
        REQUESTS[method] = Request(method, params, f"rlm_lsp.{handler}", tools, command, counted, scoped)
        return params

    return add_row


_SCOPE = Argument("--path PATH", "look only in this file or folder")
_SCOPE_AS_WORD = Argument("PATH", "the same as --path")
_MORE_PATHS = Argument("PATH", "more of them")
_OFFSET = Argument("--offset N", "continue a reply from the offset that it gave")


@request(
    "rlm/navigate",
    "navigate.handler:navigate",
    Tool(
        "rlm_navigate",
        "When you know no name: give a question or a whole issue, tracebacks and all; get the ranked files and "
        "symbols, with the source of the best. path limits the search.",
        takes="query path? session_id?",
        always_load=True,
    ),
    command=Command("navigate", "find the code that answers a question or an issue", _SCOPE_AS_WORD),
    scoped=True,
)
class NavigateParams(Params):
    query: str = parameter(cli=Argument("QUERY", "a word, a question or a whole issue; - reads it from stdin"))
    path: str = parameter(default="", cli=_SCOPE)
    session_id: str = ""
    use_model: bool = parameter(default=True, cli=Argument("--offline", "call no model, even with a key"))
    explain: bool = parameter(default=False, cli=Argument("--explain", "show the search tree and the ranking signals"))


@request(
    "rlm/grep",
    "tools.grep.handler:handle",
    Tool(
        "rlm_grep",
        "Regex search of all text, smart case; each hit under the function or key that holds it. "
        "path: file, folder or glob. context: lines around.",
        takes="pattern path? context? offset?",
        always_load=True,
    ),
    command=Command(
        "grep",
        "search the text, and show each hit under the definition that holds it",
        Argument("PATH", "files, folders or globs"),
    ),
)
class GrepParams(Params):
    pattern: str = parameter(cli=Argument("[PATTERN]", "a regular expression, with smart case"))
    path: str = parameter(default="", cli=Argument("--path PATH", "look only in this file, folder or glob"))
    paths: list[str] = field(default_factory=list)
    """Several, in place of `path`."""
    globs: str | list[str] = parameter(
        default="", cli=Argument("--glob GLOB", "only files that match, or with ! those that don't", "-g --include")
    )
    context: int | None = parameter(default=None, minimum=0, cli=Argument("--context N", "lines around each hit", "-C"))
    before: int | None = parameter(
        default=None, minimum=0, cli=Argument("--before-context N", "lines before each hit", "-B")
    )
    after: int | None = parameter(
        default=None, minimum=0, cli=Argument("--after-context N", "lines after each hit", "-A")
    )
    files_only: bool = parameter(
        default=False, cli=Argument("--count", "only the files, with their counts", "-c -l --files-with-matches")
    )
    offset: int = parameter(default=0, minimum=0, cli=_OFFSET)


@request(
    "rlm/references",
    "tools.references.handler:handle",
    Tool(
        "rlm_refs",
        "Uses of a symbol, file or log message, each under its caller; doubtful ones are marked. "
        "A URL gives its handler and clients. depth 2 adds callers' callers, or for a setting "
        "(variable, flag, key) its default and effects. path limits where to look.",
        takes="symbol path? depth? max_chars?",
        always_load=True,
    ),
    command=Command(
        "refs",
        "list the uses of a symbol, a URL, a file or a setting",
        Argument("SYMBOL|PATH", "more symbols, or where to look"),
    ),
    scoped=True,
)
class ReferencesParams(Params):
    symbol: str = parameter(cli=Argument("SYMBOL", "name, path::Class.method, URL, file, setting or log message"))
    path: str = parameter(default="", cli=_SCOPE)
    depth: int | None = parameter(
        default=None,
        minimum=1,
        cli=Argument("--depth N", "levels of callers; 2 shows a setting's default and effects", "-d"),
    )


@request(
    "rlm/trace",
    "tools.trace.handler:handle",
    Tool(
        "rlm_trace",
        "The calling lines from symbol (or a URL) to `to` (may be a library's function), across routes, events "
        "and jobs. Can miss custom wiring. via: a step to pass. Without `to`: what symbol calls, to depth (2).",
        always_load=True,
    ),
    command=Command(
        "trace",
        "follow the calls from a symbol, or from one symbol to another",
        Argument("SYMBOL", "the last is --to, and any before it --via"),
    ),
)
class TraceParams(Params):
    symbol: str = parameter(cli=Argument("SYMBOL", "name, path::Class.method, or a URL such as 'POST /orders'"))
    to: str = parameter(default="", cli=Argument("--to SYMBOL", "show the chains of calls that reach this"))
    via: str | list[str] = parameter(default="", cli=Argument("--via SYMBOL", "only chains that pass this"))
    depth: int | None = parameter(default=None, minimum=1, cli=Argument("--depth N", "levels of calls to follow", "-d"))


@request(
    "rlm/drill",
    "tools.drill.handler:handle",
    Tool(
        "rlm_drill",
        "Exact source of a name, Class.method, line (L120) or range (L10-40); give a list to get several. "
        "Without path it is found anywhere, installed libraries too. brief: statements alone, to read and not edit. "
        "imports: add the file's. Prefer methods to whole classes.",
        takes="path? symbol brief? imports? offset?",
        always_load=True,
    ),
    Tool("rlm_doc_drill", "One section with its subsections, by title or 'Parent > Child'.", "path section offset?"),
    command=Command("drill", "print the source of symbols or sections"),
)
class DrillParams(Params):
    path: str = parameter(default="", cli=Argument("[FILE]", "a file or folder (default: wherever it is defined)"))
    symbol: str | list[str] = parameter(
        default="", cli=Argument("SYMBOL...", "name, Class.method, a title, L120 or L10-40")
    )
    section: str = ""
    """Another name for `symbol`."""
    brief: bool = parameter(default=False, cli=Argument("--brief", "a line for each statement, with no comments"))
    numbers: bool = parameter(default=False, cli=Argument("--numbers", "put each line's number before it", "-n"))
    imports: bool = parameter(default=False, cli=Argument("--imports", "also print the imports of each file"))
    offset: int = parameter(default=0, minimum=0, cli=_OFFSET)


@request(
    "rlm/map",
    "tools.map.handler:handle",
    Tool(
        "rlm_map",
        "Outline a file (signatures, line ranges, doc lines), or a folder (main definitions).",
        always_load=True,
    ),
    Tool("rlm_doc_map", "Section tree of a document, such as Markdown or PDF."),
    command=Command("map", "outline a file, or list the main definitions in a folder", _MORE_PATHS),
)
class MapParams(Params):
    path: str = parameter(cli=Argument("PATH", "a file or a folder"))
    offset: int = parameter(default=0, minimum=0, cli=_OFFSET)


@request(
    "rlm/search",
    "tools.search.handler:handle",
    Tool("rlm_search", "Find symbols and doc sections by name or part of one.", always_load=True),
    command=Command("search", "find symbols and sections by name", _SCOPE_AS_WORD),
    scoped=True,
)
class SearchParams(Params):
    query: str = parameter(cli=Argument("QUERY", "a name, or part of one"))
    path: str = parameter(default="", cli=_SCOPE)


@request(
    "rlm/changes",
    "tools.changes.handler:handle",
    Tool("rlm_changes", "What edits since a git ref (HEAD) or in A..B broke, their callers, and the tests to run."),
    command=Command(
        "changes",
        "list what your edits broke, their callers and the tests to run",
        Argument("REF|PATH", "the same as --base and --path"),
    ),
)
class ChangesParams(Params):
    base: str = parameter(default="", cli=Argument("--base REF", "a commit, branch or range (default: HEAD)"))
    path: str = parameter(default="", cli=_SCOPE)


@request(
    "rlm/rename",
    "tools.rename.handler:handle",
    Tool(
        "rlm_rename",
        "Rename a symbol, or function.parameter, with its uses and overrides. "
        "Gives a patch to git apply, and the lines left to check.",
        takes="symbol to",
    ),
    command=Command("rename", "make a patch that renames a symbol, and list what is left to check"),
)
class RenameParams(Params):
    symbol: str = parameter(default="", cli=Argument("SYMBOL", "name, path::Class.method or function.parameter"))
    to: str = parameter(cli=Argument("NEW_NAME", "the new name"))
    path: str = ""
    """With `line` and `column`, a cursor in place of `symbol`."""
    line: int | None = parameter(default=None, minimum=1)
    column: int = parameter(default=0, minimum=0)


@request("rlm/cursor", "tools.cursor:handle", counted=False)
class CursorParams(Params):
    path: str
    line: int = parameter(minimum=1)
    column: int = parameter(default=0, minimum=0)


@request(
    "rlm/tree",
    "tools.tree:handle",
    Tool("rlm_tree", "Folders and files; for the root, the entry points too."),
    command=Command("tree", "list folders with counts, and files with size and language", _MORE_PATHS),
    scoped=True,
)
class TreeParams(Params):
    path: str = parameter(default="", cli=Argument("[PATH]", "a folder (default: the root)"))
    max_depth: int | None = parameter(
        default=None, cli=Argument("--max-depth N", "levels below PATH (default: 4)", "--depth -d -L")
    )
    offset: int = parameter(default=0, minimum=0, cli=_OFFSET)


@request(
    "rlm/assess",
    "navigate.handler:assess",
    Tool(
        "rlm_assess",
        "Have you read enough for the query? Names relevant symbols not yet seen.",
        takes="query context_summary",
    ),
)
class AssessParams(Params):
    query: str
    context_summary: str = ""


@request(
    "rlm/chunks", "tools.chunks.handler:chunks", Tool("rlm_chunks", "How a text file of any size splits into chunks.")
)
class ChunksParams(Params):
    path: str


@request("rlm/chunk", "tools.chunks.handler:chunk", Tool("rlm_chunk", "One chunk of a file, from 0."))
class ChunkParams(Params):
    path: str
    chunk: int
    offset: int = parameter(default=0, minimum=0)


@request(
    "rlm/repl/init", "repl.handler:init", Tool("rlm_repl_init", "Start or resume the Python REPL.", read_only=False)
)
class ReplInitParams(Params):
    pass


@request(
    "rlm/repl/exec",
    "repl.handler:execute",
    Tool(
        "rlm_repl_exec",
        "Run Python with lasting variables; timeout in seconds. Helpers: peek(path,start,end), "
        "grep(pattern,path), chunk_indices, write_chunks, add_buffer(key,text), outline, drill, search, refs, "
        "trace, changes, navigate, context(name), llm_query, llm_query_batch.",
        read_only=False,
    ),
)
class ReplExecParams(Params):
    code: str
    timeout: float | None = None


@request(
    "rlm/repl/status", "repl.handler:status", Tool("rlm_repl_status", "REPL variables, buffers and what is stale.")
)
class ReplStatusParams(Params):
    pass


@request(
    "rlm/repl/reset",
    "repl.handler:reset",
    Tool("rlm_repl_reset", "Clear the REPL's state.", read_only=False, erases=True),
)
class ReplResetParams(Params):
    pass


@request("rlm/repl/export", "repl.handler:export", Tool("rlm_repl_export", "The REPL's buffers."))
class ReplExportParams(Params):
    offset: int = parameter(default=0, minimum=0)


@request(
    "rlm/context/load",
    "contexts.handler:load",
    Tool(
        "rlm_load_context",
        "Keep large text outside the conversation under a name. Prefer path to content.",
        read_only=False,
    ),
)
class LoadContextParams(Params):
    name: str
    content: str | None = None
    path: str = ""


@request(
    "rlm/context/inspect",
    "contexts.handler:inspect",
    Tool("rlm_inspect_context", "A context's size and preview, or one chunk."),
)
class InspectContextParams(Params):
    name: str
    chunk: int | None = None
    offset: int = parameter(default=0, minimum=0)


@request(
    "rlm/context/chunk",
    "contexts.handler:chunk",
    Tool("rlm_chunk_context", "Split a context into chunks.", read_only=False),
)
class ChunkContextParams(Params):
    name: str
    strategy: str = parameter(default="lines", choices=("lines", "chars", "paragraphs", "symbols"))
    size: int | None = None


@request(
    "rlm/context/query",
    "contexts.handler:query",
    Tool(
        "rlm_sub_query_batch",
        "Ask Haiku one question of each chunk of a context. Needs an API key and costs money.",
        read_only=False,
    ),
)
class SubQueryParams(Params):
    query: str
    context_name: str
    chunk_indices: list[int] | None = None


@request(
    "rlm/progress",
    "tools.progress:handle",
    Tool(
        "rlm_progress",
        "Report a step of a delegated analysis. details: file, agent, query, summary, chunk, total_chunks, count.",
    ),
)
class ProgressParams(Params):
    event: str = parameter(
        choices=(
            *("chunking_start", "chunking_complete", "chunk_dispatch", "chunk_complete"),
            *("synthesis_start", "synthesis_complete", "answer_found", "queries_suggested"),
        )
    )
    details: dict[str, Any] = field(default_factory=dict)


@request(
    "rlm/status",
    "tools.status.handler:handle",
    Tool("get_status", "Index progress, skipped files, model availability and token figures."),
    counted=False,
)
class StatusParams(Params):
    """Its command also checks the installation, so that is declared with the other commands for upkeep."""


@request(
    "rlm/stats",
    "tools.stats:handle",
    command=Command("stats", "show tokens served and avoided, by tool and by conversation"),
    counted=False,
)
class StatsParams(Params):
    pass
