"""Loading, inspecting and splitting a context."""

from dataclasses import dataclass

from rlm_lsp.base.text import estimate_tokens, with_lf
from rlm_lsp.contexts.sources import GONE, version_of
from rlm_lsp.contexts.splitting import DEFAULT_SIZES, MAX_CHUNKS, Segment, split
from rlm_lsp.contexts.store import MAX_CONTEXT_BYTES, Context, Contexts, despite_damage
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.formats import is_extracted
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.tools.chunks.long_text import held_text
from rlm_lsp.tools.chunks.pages import Page, open_text, page_of
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.workspace.workspace import Workspace

_MAX_NAME = 200
_PREVIEW_CHARS = 500
_CHUNKS_LISTED = 40
_TOO_LARGE = "is over the 100 MB limit for a context. The REPL can grep and peek at a file of any size."


@dataclass(frozen=True)
class ContextView:
    context: Context
    warning: str = ""
    preview: str = ""
    labelled_chunks: tuple[Segment, ...] = ()

    def render(self, max_chars: int) -> str:
        context = self.context
        origin = f" from {context.path}" if context.path else ""
        numbers = f" (0-{context.chunks - 1})" if context.chunks > 1 else ""
        unit = "lines, between symbols" if context.strategy == "symbols" else context.strategy
        lines = [
            f"Context {context.name}{origin}: {plural(context.lines, 'line')}, {context.chars:,} characters "
            f"(an estimated {estimate_tokens(context.chars):,} tokens), "
            f"{plural(context.chunks, 'chunk')}{numbers} of {context.size} {unit}.",
            *filter(None, [self.warning]),
        ]
        room = max_chars - len("\n".join(lines)) - len("\nIt starts:\n…")
        if self.preview and room > 0:
            start = self.preview[:room]
            lines += ["It starts:", start.rstrip() + ("…" if context.chars > len(start) else "")]
        for number, chunk in enumerate(self.labelled_chunks):
            line = f"{number} L{chunk.start_line}-{chunk.end_line} {chunk.label}"
            if (room := room - len(line) - 1) < 0 or number == _CHUNKS_LISTED:
                lines.append(f"… {context.chunks - number} more")
                break
            lines.append(line)
        return "\n".join(lines)


def contexts_of(workspace: Workspace) -> Contexts:
    return workspace.service(_open_contexts)


def load_context(workspace: Workspace, name: str, content: str | None, given_path: str) -> ContextView:
    if not name.strip() or len(name) > _MAX_NAME or not name.isprintable():
        raise RlmError(f"A context's name is one line of 1 to {_MAX_NAME} characters.")
    if (given_path and content) or (not given_path and content is None):
        raise RlmError("Give either path or content. With path, the text never enters the conversation.")
    path = version = ""
    if given_path:
        path = workspace.resolve_file(given_path)
        if (workspace.root / path).stat().st_size > MAX_CONTEXT_BYTES:
            raise RlmError(f"{path} {_TOO_LARGE}", Advice("To read it in parts", "rlm/chunks", {"path": path}))
        version = version_of(workspace.root / path)
        _, file = open_text(workspace, path)
        text = workspace.masked(path, file.read(range(file.chars)))
    elif len(utf8 := (content or "").encode(errors="replace")) > MAX_CONTEXT_BYTES:
        raise RlmError(f"The content {_TOO_LARGE}")
    else:
        text = with_lf(utf8.decode("utf-8-sig"))
    contexts = contexts_of(workspace)
    size = max(DEFAULT_SIZES["lines"], text.count("\n") // MAX_CHUNKS + 2)
    chunks = split(text, "lines", size)

    def store() -> tuple[bool, Context]:
        replaces = any(context.name == name for context in contexts.all())
        return replaces, contexts.store(name, text, path, version, "lines", size, chunks)

    (replaces, context), notice = despite_damage(store)
    return ContextView(context, "It replaces the earlier context of that name." if replaces else notice)


def describe_context(workspace: Workspace, name: str) -> ContextView:
    context = readable_context(workspace, name)
    start = contexts_of(workspace).text(context, end_byte=4 * _PREVIEW_CHARS)
    return ContextView(context, staleness_warning(workspace, context), preview=start[:_PREVIEW_CHARS])


def context_chunk(workspace: Workspace, name: str, number: int, offset: int, max_chars: int) -> tuple[Segment, Page]:
    contexts = contexts_of(workspace)
    context = readable_context(workspace, name)
    chunk = contexts.chunk(context, number)
    text = held_text(contexts.text(context, chunk.start_byte, chunk.end_byte))
    header = f"{name} chunk {number} L{chunk.start_line}-{chunk.end_line}"
    if warning := staleness_warning(workspace, context):
        header = f"{warning}\n{header}"
    return chunk, page_of(header, text, range(text.chars), offset, max_chars, chunk.start_line)


def split_context(workspace: Workspace, name: str, strategy: str, size: int | None) -> ContextView:
    if strategy not in DEFAULT_SIZES:
        raise RlmError(f"strategy must be one of {', '.join(DEFAULT_SIZES)}.")
    size = DEFAULT_SIZES[strategy] if size is None else size
    if not 1 <= size <= MAX_CONTEXT_BYTES:
        raise RlmError(f"size must be from 1 to {MAX_CONTEXT_BYTES}.")
    contexts = contexts_of(workspace)
    context = readable_context(workspace, name)
    text = contexts.text(context)
    outline = _outline(workspace, context, text) if strategy == "symbols" else None
    chunks = split(text, strategy, size, outline)
    context = contexts.set_chunks(context, strategy, size, chunks)
    labelled = tuple(chunks[: _CHUNKS_LISTED + 1]) if outline else ()
    return ContextView(context, staleness_warning(workspace, context), labelled_chunks=labelled)


def readable_context(workspace: Workspace, name: str) -> Context:
    """A copy of a file is under the rules that the file is under now."""
    context = contexts_of(workspace).get(name)
    if context.path:
        workspace.resolve(context.path)
    return context


def staleness_warning(workspace: Workspace, context: Context) -> str:
    if not context.path or (version := version_of(workspace.root / context.path)) == context.version:
        return ""
    return f"Stale: {context.path} {'was deleted' if version == GONE else 'has changed'} since it was loaded."


def _open_contexts(workspace: Workspace) -> Contexts:
    return Contexts(workspace.state_folder)


def _outline(workspace: Workspace, context: Context, text: str) -> Outline:
    """The language is that of the file it came from, else of the extension in its name, else plain text."""
    filename = context.path or context.name
    language = workspace.language_of(filename)
    if is_extracted(language) and context.path and not staleness_warning(workspace, context):
        source = workspace.read(filename)
    else:
        source = workspace.read_buffer(filename if language and not is_extracted(language) else f"{filename}.txt", text)
    if not source.outline.symbols:
        cause = source.refusal or source.outline.problem or "for content, end its name with an extension such as .py"
        raise RlmError(f"No symbols were found in {context.name} ({cause}). Or split it by lines.")
    return source.outline
