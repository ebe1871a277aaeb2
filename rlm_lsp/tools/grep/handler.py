"""rlm/grep."""

import itertools
import os
import re
from collections.abc import Callable
from typing import Any

from rlm_lsp.base.limits import Limit
from rlm_lsp.protocol import GrepParams, RlmError
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.grep.find import Found, find_lines
from rlm_lsp.tools.grep.pattern import Pattern, as_plain_text, pattern_of
from rlm_lsp.tools.grep.text import SMALLEST_ENTRY, render
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.tools.unsearched import env_files_note, named_by_reason, some_of
from rlm_lsp.workspace.access.secrets import expand_braces
from rlm_lsp.workspace.source_file import encoding_note
from rlm_lsp.workspace.workspace import Workspace

DEFAULT_CHARS = 3000
IN_DATA = Limit(2000, "The data holds {most:,} of the {count:,} matching lines that are left.")
CONTEXT = Limit(50, "The context is cut to {most} lines.")
MOST_OFFSET = 100_000


def handle(call: Call, params: GrepParams) -> Reply:
    pattern, offset, context = pattern_of(params.pattern), params.offset, params.context or 0
    context = context if CONTEXT.allows(context) else CONTEXT.most
    if offset > MOST_OFFSET:
        raise RlmError(f"The limit for offset is {MOST_OFFSET:,}. Narrow the pattern or the path.")
    folder, is_chosen = _split_glob(call.workspace, params.path)
    workspace, budget = call.workspace.covering(folder), call.budget(DEFAULT_CHARS)
    scope = workspace.resolve_scope(folder)
    limit = offset + max(budget // SMALLEST_ENTRY, 0 if params.text_only else IN_DATA.most)

    def find(wanted: Pattern) -> Found:
        return find_lines(workspace, wanted, scope, limit, context=context, only=is_chosen, cancelled=call.cancelled)

    found, note = find(pattern), pattern.note
    plain = as_plain_text(params.pattern, "No match as a regex; these hold it as plain text.")
    if not (found.files or found.unread or note) and plain and (literal := find(plain)).files:
        found, note = literal, plain.note
    if not found.files:
        text, shown, notes = _nothing_found(found, params), 0, [note, found.unsearched_note]
    elif offset >= found.total:
        raise RlmError(f"offset must be under {found.total:,}, the number of matching lines.")
    else:
        notes = [note, named_by_reason(found.unread), _encoding_note(found)]
        notes += [] if is_chosen else [env_files_note(found.catalog, scope, params.pattern)]
        if not params.text_only:
            IN_DATA.allows(found.total - offset)
        text, shown = render(found, offset, context, call.budget(DEFAULT_CHARS, notes))

    def data() -> dict[str, Any]:
        matches = [
            {"path": path, "line": line, "code": code.strip(), "enclosing": symbol.qualified if symbol else ""}
            for path, line, code, symbol in itertools.islice(found.matches(offset), max(IN_DATA.most, shown))
        ]
        next_offset = offset + shown if offset + shown < found.total else None
        return {"matches": matches, "total": found.total, "nextOffset": next_offset, "unsearched": found.unread}

    return Reply(text, data, notes=notes)


def _split_glob(workspace: Workspace, given: str) -> tuple[str, Callable[[str], bool] | None]:
    """The folder before the first wildcard, and a test for the rest. As in rg, `*.py` matches at any depth."""
    if not re.search(r"[*?\[{]|^!", given) or os.path.lexists(workspace.root / given):
        return given, None
    from pathspec import GitIgnoreSpec

    glob, is_negated = given.replace("\\", "/").removeprefix("!").removeprefix("./"), given.startswith("!")
    parts = glob.split("/")
    fixed = 0
    # A folder can be named [id], as those of some web frameworks are.
    while fixed < len(parts) - 1 and not is_negated and (workspace.root / "/".join(parts[: fixed + 1])).is_dir():
        fixed += 1
    folder = "/".join(parts[:fixed])
    rules = [("/" if folder else "") + it for it in expand_braces("/".join(parts[fixed:]))]
    try:
        spec = GitIgnoreSpec.from_lines(rules)
    except (ValueError, re.error) as error:
        raise RlmError(f"{given} is not a file, a folder or a usable glob: {error}") from error
    scope = workspace.resolve(folder)
    return folder, lambda path: spec.match_file(path[len(scope) :].lstrip("/")) != is_negated


def _nothing_found(found: Found, params: GrepParams) -> str:
    if not found.searched_files:
        return f"No text file is in {params.path}." if params.path else "There is no text file to search."
    advice = ""
    if r"\|" in params.pattern:
        advice = r" For alternatives write a|b, not a\|b."
    elif re.search(r"(?<![\\^])\\n", params.pattern):
        advice = " A pattern matches within one line."
    return f"No match in {plural(found.searched_files, 'file')}.{advice}"


def _encoding_note(found: Found) -> str:
    """Only where it shows in the lines."""
    files = [it for it in found.files if it.fallback_encoding and not all(map(str.isascii, it.code.values()))]
    return f"{some_of([it.path for it in files])}: {encoding_note(files[0].fallback_encoding)}" if files else ""
