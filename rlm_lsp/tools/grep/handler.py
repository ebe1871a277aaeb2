"""rlm/grep."""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from typing import Any

from rlm_lsp.base.limits import Limit
from rlm_lsp.protocol import GrepParams, RlmError
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.grep import messages
from rlm_lsp.tools.grep.find import Found, Match, find_lines
from rlm_lsp.tools.grep.pattern import Pattern, as_plain_text, pattern_of
from rlm_lsp.tools.grep.places import places_of
from rlm_lsp.tools.grep.text import SMALLEST_ENTRY, render, render_lines
from rlm_lsp.tools.phrasing import join_lines, page_of_lines, plural
from rlm_lsp.tools.unsearched import env_files_note, named_by_reason, some_of
from rlm_lsp.workspace.source_file import encoding_note

DEFAULT_CHARS = 3000
IN_DATA = Limit(2000, "The data holds {most:,} of the {count:,} matching lines that are left.")
CONTEXT = Limit(50, "The context is cut to {most} lines.")
MOST_OFFSET = 100_000


def handle(call: Call, params: GrepParams) -> Reply:
    pattern, offset = pattern_of(params.pattern), params.offset
    before, after = ((params.context or 0) if side is None else side for side in (params.before, params.after))
    context = max(before, after) if CONTEXT.allows(max(before, after)) else CONTEXT.most
    if offset > MOST_OFFSET:
        raise RlmError(f"The limit for offset is {MOST_OFFSET:,}. Narrow the pattern or the path.")
    places = places_of(call.workspace, params)
    workspace, scope, budget = places.workspace, places.scope, call.budget(DEFAULT_CHARS)
    limit = offset + max(budget // SMALLEST_ENTRY, 0 if params.text_only else IN_DATA.most)

    def find(wanted: Pattern) -> Found:
        return find_lines(
            workspace, wanted, scope, limit, context=context, choose=places.choose, cancelled=call.cancelled
        )

    found, note = find(pattern), pattern.note
    for reading in () if found.files or found.unread or note else _other_readings(params.pattern):
        if (other := find(reading)).files:
            found, note = other, reading.note
            break
    note = join_lines(*places.notes, note)
    if before != after:
        _trim_context(found, min(before, context), min(after, context))
    if not found.files and places.is_plain and (writers := messages.writers_of(workspace, params.pattern, scope)):
        return _writers_reply(call, writers)
    if not found.files:
        text, shown, notes = _nothing_found(found, params), 0, [note, found.unsearched_note]
    elif params.files_only and offset < len(found.files):
        notes, counts = [note, named_by_reason(found.unread)], [f"{it.path} {it.total}" for it in found.files]
        text, shown = page_of_lines(counts, offset, call.budget(DEFAULT_CHARS, notes)), found.total
    elif offset >= found.total:
        raise RlmError(f"offset must be under {found.total:,}, the number of matching lines.")
    else:
        notes = [note, named_by_reason(found.unread), _encoding_note(found)]
        notes += [env_files_note(found.catalog, scope, params.pattern)] if places.is_plain else []
        if not params.text_only:
            IN_DATA.allows(found.total - offset)
        text, shown = render(found, offset, context, call.budget(DEFAULT_CHARS, notes))

    def data() -> dict[str, Any]:
        matches = list(map(_json, itertools.islice(found.matches(offset), max(IN_DATA.most, shown))))
        next_offset = offset + shown if offset + shown < found.total else None
        return {"matches": matches, "total": found.total, "nextOffset": next_offset, "unsearched": found.unread}

    return Reply(text, data, notes=notes)


def _other_readings(given: str) -> Iterator[Pattern]:
    """Yields the pattern as plain text, and with its alternatives written as grep has them."""
    if plain := as_plain_text(given, "No match as a regex; these hold it as plain text."):
        yield plain
    if r"\|" in given.strip("\\|") and not (either := pattern_of(given.replace(r"\|", "|"))).note:
        yield dataclasses.replace(either, note=r"No match for a\|b, so it was read as a|b.")


def _trim_context(found: Found, before: int, after: int) -> None:
    """The scan keeps as many lines on one side of a hit as on the other."""
    for file in found.files:
        wanted = {line for hit in file.lines for line in range(hit - before, hit + after + 1) if line in file.code}
        for line in file.code.keys() - wanted:
            del file.code[line]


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
    if re.search(r"(?<![\\^])\\n", params.pattern):
        advice = " A pattern matches within one line."
    return f"No match in {plural(found.searched_files, 'file')}.{advice}"


def _encoding_note(found: Found) -> str:
    """Only where it shows in the lines."""
    files = [it for it in found.files if it.fallback_encoding and not all(map(str.isascii, it.code.values()))]
    return f"{some_of([it.path for it in files])}: {encoding_note(files[0].fallback_encoding)}" if files else ""
