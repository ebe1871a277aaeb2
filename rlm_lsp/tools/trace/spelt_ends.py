"""The ends of a chain that no code defines: a route or a message to start from, and a library's function to end at."""

from typing import NamedTuple

from rlm_lsp.analysis.calls import calls_of
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.uses import Use, find_uses
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import CALLABLE_KINDS
from rlm_lsp.tools.grep.find import lines_holding
from rlm_lsp.tools.selectors import dotted, parse_selector, unquoted
from rlm_lsp.workspace.workspace import Workspace

LINES = Limit(200, "Only the first {most} of the {count:,} lines that spell the start were tried.")
CODE_CHARS = 140


class SpeltEnd(NamedTuple):
    function: Definition
    line: str
    """The one that spells it, as a reply shows it."""


def handlers_of(workspace: Workspace, program: Program, given: str) -> list[SpeltEnd]:
    """Where a string in source is this text: the functions that its line hands on, or else the one around it."""
    text, handed, holders = unquoted(given), list[SpeltEnd](), list[SpeltEnd]()
    lines = lines_holding(workspace, text, limit=LINES.most, only=is_source)
    LINES.allows(lines.total)
    for path, line, code, around in lines.matches():
        file = program.catalog.files.get(path)
        if around and file and holds_code(file.language) and any(f"{it}{text}{it}" in code for it in "\"'`"):
            calls = calls_of(program, Definition(path, around)).known
            shown = f"{path} L{line}: {shorten(code.strip(), CODE_CHARS)}"
            # Middleware comes before the handler.
            handed += [SpeltEnd(it.callee, shown) for it in reversed(calls) if it.line == line and it.is_read]
            holders.append(SpeltEnd(Definition(path, around), shown))
    return handed or holders


def callers_of_outside(program: Program, given: str) -> list[SpeltEnd]:
    """The functions that call a name. With a qualifier that some of their lines spell, only those."""
    written = dotted(parse_selector(given).name)
    name = written.rpartition(".")[2]
    uses = find_uses(program, name, [], is_source).found if name.isidentifier() else []
    calls = [it for it in uses if it.role == "call" and _is_in_a_function(it)]
    calls = [it for it in calls if written in it.code.replace("::", ".")] or calls
    return [
        SpeltEnd(Definition(it.path, it.enclosing), f"  {it.line}: {shorten(it.code, CODE_CHARS)}")
        for it in calls
        if it.enclosing
    ]


def _is_in_a_function(use: Use) -> bool:
    return bool(use.enclosing and use.enclosing.kind in CALLABLE_KINDS and not use.is_in_a_test)
