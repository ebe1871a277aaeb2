"""The ends of a chain: definitions, or else a route or a message to start from, and a library's function to end at."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rlm_lsp.analysis.calls import calls_of
from rlm_lsp.analysis.cursor import has_overloads
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.regions import handler_at
from rlm_lsp.analysis.uses import Use, distinct, find_uses
from rlm_lsp.analysis.wired import wired_by_text
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS
from rlm_lsp.tools.definitions import definitions_named, near_definitions
from rlm_lsp.tools.grep.find import lines_holding
from rlm_lsp.tools.selectors import MAX_SELECTOR_CHARS, dotted, parse_selector, unquoted
from rlm_lsp.workspace.workspace import Workspace

LINES = Limit(200, "Only the first {most} of the {count:,} lines that spell the start were tried.")
CODE_CHARS = 140


class Spelling(NamedTuple):
    """A line that spells what was given."""

    path: str
    line: int
    code: str
    is_a_call: bool = False
    """A call lies in the function that it stands for, so a reply shows it under that function."""

    @property
    def text(self) -> str:
        code = shorten(self.code, CODE_CHARS)
        return f"  {self.line}: {code}" if self.is_a_call else f"{self.path} L{self.line}: {code}"


class End(NamedTuple):
    definitions: list[Definition]
    lines: dict[Definition, Spelling]
    """For those that only spell what was given, the line that does."""

    def text_for(self, definition: Definition) -> str:
        return self.lines[definition].text if definition in self.lines else ""


class SpeltEnd(NamedTuple):
    function: Definition
    line: Spelling


def start_named(workspace: Workspace, program: Program, given: str) -> End:
    return _end(workspace, program, given, lambda: _handlers_of(workspace, program, given))


def end_named(workspace: Workspace, program: Program, given: str) -> End:
    return _end(workspace, program, given, lambda: _callers_of_outside(program, given))


def _end(workspace: Workspace, program: Program, given: str, spelt: Callable[[], list[SpeltEnd]]) -> End:
    place = re.fullmatch(r"(.+?):L?(\d{1,9})", given.strip())
    if place and place[1] in program.paths and (handler := handler_at(program, place[1], int(place[2]))):
        return End([handler], {})
    found = definitions_named(workspace, program, given) if given.strip() else []
    if found := [definition for definition in found if definition.path in program.paths]:
        # A test's title may repeat the name of a message that the source sends.
        if all(not is_source(it.path) and it.symbol.name == unquoted(given) for it in found) and (ends := spelt()):
            return _spelt_end(ends)
        return End(_one_for_each_body(program, found), {})
    is_text = unquoted(given) and len(given) <= MAX_SELECTOR_CHARS
    wired = wired_by_text(program, unquoted(given)) if is_text else []
    if handlers := [handler for named in wired for handler in named.handlers]:
        places = ((named.handlers, place) for named in wired for place in named.places[:1])
        lines = {
            handler: Spelling(place.path, place.line, place.code) for served, place in places for handler in served
        }
        return End(list(dict.fromkeys(handlers)), lines)
    near = near_definitions(program, given)
    if ends := spelt() if is_text and not near else []:
        return _spelt_end(ends)
    if url := re.fullmatch(r"(?:[A-Z]+ )?((?:https?:/)?/\S*)", unquoted(given)):
        word = max(re.findall(r"[A-Za-z_-]+", url[1]), key=len, default="")
        advice = [Advice("To find where it is spelt", "rlm/grep", {"pattern": word})]
        raise RlmError(f"No route or definition in this workspace fits {shorten(given, 80)!r}.{near}", *advice)
    advice = [] if near else [Advice("To find it", "rlm/search")]
    raise RlmError(f"No function or class {shorten(given, 80)!r} is defined in this workspace.{near}", *advice)


def _spelt_end(ends: list[SpeltEnd]) -> End:
    return End(list(dict.fromkeys(end.function for end in ends)), dict(reversed(ends)))


def _one_for_each_body(program: Program, found: list[Definition]) -> list[Definition]:
    """Tests count only where no source has the name, and values where nothing else has."""
    found = [definition for definition in found if is_source(definition.path)] or found
    found = [definition for definition in found if definition.symbol.kind in CALLABLE_KINDS | TYPE_KINDS] or found
    if len(found) > 1:
        found = distinct(program, found)
        return list({it if has_overloads(program, it) else it.id: it for it in found}.values())
    return found


def _handlers_of(workspace: Workspace, program: Program, given: str) -> list[SpeltEnd]:
    """Where a string in source is this text: the functions that its line hands on, or else the one around it."""
    text, handed, holders = unquoted(given), list[SpeltEnd](), list[SpeltEnd]()
    lines = lines_holding(workspace, text, limit=LINES.most, only=is_source)
    LINES.allows(lines.total)
    for path, line, code, around in lines.matches():
        file = program.catalog.files.get(path)
        if around and file and holds_code(file.language) and any(f"{it}{text}{it}" in code for it in "\"'`"):
            calls = calls_of(program, Definition(path, around)).known
            shown = Spelling(path, line, code.strip())
            # Middleware comes before the handler.
            handed += [SpeltEnd(it.callee, shown) for it in reversed(calls) if it.line == line and it.is_read]
            holders.append(SpeltEnd(Definition(path, around), shown))
    return handed or holders


def _callers_of_outside(program: Program, given: str) -> list[SpeltEnd]:
    """The functions that call a name. With a qualifier that some of their lines spell, only those."""
    written = dotted(parse_selector(given).name)
    name = written.rpartition(".")[2]
    uses = find_uses(program, name, [], is_source).found if name.isidentifier() else []
    calls = [it for it in uses if it.role == "call" and _is_in_a_function(it)]
    calls = [it for it in calls if written in it.code.replace("::", ".")] or calls
    return [
        SpeltEnd(Definition(it.path, it.enclosing), Spelling(it.path, it.line, it.code, is_a_call=True))
        for it in calls
        if it.enclosing
    ]


def _is_in_a_function(use: Use) -> bool:
    return bool(use.enclosing and use.enclosing.kind in CALLABLE_KINDS and not use.is_in_a_test)
