"""rlm/grep."""

import itertools
import re
from functools import partial
from typing import Any

from rlm_lsp.base.limits import Limit
from rlm_lsp.protocol import GrepParams, RlmError
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.grep import messages
from rlm_lsp.tools.grep.find import Found, Match, find_lines
from rlm_lsp.tools.grep.globs import glob_of
from rlm_lsp.tools.grep.pattern import Pattern, as_plain_text, pattern_of
from rlm_lsp.tools.grep.text import SMALLEST_ENTRY, render, render_lines
from rlm_lsp.tools.phrasing import join_lines, plural
from rlm_lsp.tools.unsearched import env_files_note, named_by_reason, some_of
from rlm_lsp.workspace.source_file import encoding_note

DEFAULT_CHARS = 3000
IN_DATA = Limit(2000, "The data holds {most:,} of the {count:,} matching lines that are left.")
CONTEXT = Limit(50, "The context is cut to {most} lines.")
MOST_OFFSET = 100_000


def handle(call: Call, params: GrepParams) -> Reply:
    pattern, offset, context = pattern_of(params.pattern), params.offset, params.context or 0
    context = context if CONTEXT.allows(context) else CONTEXT.most
    if offset > MOST_OFFSET:
        raise RlmError(f"The limit for offset is {MOST_OFFSET:,}. Narrow the pattern or the path.")
    glob = glob_of(call.workspace.root, params.path)
    folder = glob.folder if glob else params.path
    workspace, budget = call.workspace.covering(folder), call.budget(DEFAULT_CHARS)
    scope = workspace.resolve_scope(folder)
    limit = offset + max(budget // SMALLEST_ENTRY, 0 if params.text_only else IN_DATA.most)
    choose = partial(glob.choose, workspace.root, scope) if glob else list

    def find(wanted: Pattern) -> Found:
        return find_lines(workspace, wanted, scope, limit, context=context, choose=choose, cancelled=call.cancelled)

    found, note = find(pattern), pattern.note
    plain = as_plain_text(params.pattern, "No match as a regex; these hold it as plain text.")
    if not (found.files or found.unread or note) and plain and (literal := find(plain)).files:
        found, note = literal, plain.note
    note = join_lines(glob.note if glob else "", note)
    if not (found.files or glob) and (writers := messages.writers_of(workspace, params.pattern, scope)):
        return _writers_reply(call, writers)
    if not found.files:
        text, shown, notes = _nothing_found(found, params), 0, [note, found.unsearched_note]
    elif offset >= found.total:
        raise RlmError(f"offset must be under {found.total:,}, the number of matching lines.")
    else:
        notes = [note, named_by_reason(found.unread), _encoding_note(found)]
        notes += [] if glob else [env_files_note(found.catalog, scope, params.pattern)]
        if not params.text_only:
            IN_DATA.allows(found.total - offset)
        text, shown = render(found, offset, context, call.budget(DEFAULT_CHARS, notes))

    def data() -> dict[str, Any]:
        matches = list(map(_json, itertools.islice(found.matches(offset), max(IN_DATA.most, shown))))
        next_offset = offset + shown if offset + shown < found.total else None
        return {"matches": matches, "total": found.total, "nextOffset": next_offset, "unsearched": found.unread}

    return Reply(text, data, notes=notes)


def _json(match: Match) -> dict[str, Any]:
    path, line, code, symbol = match
    return {"path": path, "line": line, "code": code.strip(), "enclosing": symbol.qualified if symbol else ""}


def _writers_reply(call: Call, writers: list[Match]) -> Reply:
    text = join_lines(messages.NOTE, render_lines(writers, call.budget(DEFAULT_CHARS) - len(messages.NOTE) - 1))
    data = {"matches": list(map(_json, writers)), "total": len(writers), "nextOffset": None, "unsearched": {}}
    return Reply(text, lambda: data, notes=[messages.NOTE])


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
