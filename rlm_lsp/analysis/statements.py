"""Code cut down for a reply: a statement on one line with no comment, and the condition that it runs under."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from rlm_lsp.base.text import shorten
from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.ir.source import STRING_FILLER

MAX_CODE_CHARS = 200
MAX_STATEMENT_CHARS = 400
JOINED_CHARS = 110
JOINED_LINES = 8
ARGUMENT_CHARS = 50
IMPORTS_GAP, IMPORT_LINES = 4, 100
WIDEST_NODE = 64
"""A node with more children is a table, which is not searched for bodies."""

_CALLEE = re.compile(rb"(?:new )?[\w.:]+!?\Z")
_HOLDS_STATEMENTS = ("block", "if", "switch", "arm", "loop", "try")
_UNFINISHED = re.compile(rb"(?:[.=+\\]|&&|\|\|)\Z")
_CONTINUATION = re.compile(rb"\??\.\w|&&|\|\||[?:+] ")
_SAYS_NOTHING = re.compile(rb"(?:[\s{}()\[\];,\"'\x02]|\br[\"'])*|end")
_LOGGING = re.compile(
    r"(?i)(?:[\w.$>@\\-]*?(?:logr?|logger|logging|console)(?:\(\))?(?:\??\.|->|::)(?:log)?|(?:\w+::)?(?=\w+!))"
    r"(?:trace|debug|info|warn|error|exception|print|log)\w*!?(?:\(| (?=[\"'…]))"
)


class Statement(NamedTuple):
    text: str
    line: int
    last_line: int


def code_of(file: File, line: int, column: int) -> tuple[str, int]:
    """Returns the statement around a place, on one line and with no comment, and the last line that was taken.

    It ends where a body opens. Of a long statement it is the largest part around the place that fits.
    """
    start = file.lines.offset(line)
    if file.lines.offset(line + 1) - start > MAX_CODE_CHARS * 2:
        first = start + max(column - MAX_CODE_CHARS // 4, 0)
        shown = file.shown[first : min(first + MAX_CODE_CHARS, file.lines.offset(line + 1))]
        return shown.decode(errors="ignore").strip(), line
    words = file.words_at(start + column) or file.words_in(file.lines.span(line))
    first = last = line
    text, holder = _without_comment(file, line), None
    for part in _parts_of_statement(words[0]) if words else ():
        top, bottom = min(file.lines.line_of(part.start), first), last
        if line - top > JOINED_LINES:
            holder = part
            break
        if part.end > file.lines.offset(last + 1):
            bottom = max(_last_line_of_head(part, start + column, line + JOINED_LINES), last)
        if (top, bottom) == (first, last):
            continue
        joined = _on_one_line(file, top, bottom)
        if top < first and len(joined) > JOINED_CHARS:
            holder = part
            break
        first, last, text = top, bottom, joined
    if holder and len(text) < ARGUMENT_CHARS:
        text = _within(holder, text, file.lines.offset(first))
    return shorten(text, MAX_STATEMENT_CHARS), last


def _parts_of_statement(node: Node) -> Iterator[Node]:
    """Yields a node and those around it, up to its statement, or to the condition of a branch or a loop."""
    yield node
    for part in node.ancestors():
        is_choice = part.kind == "if" and all(child.kind != "block" for child in part.children[:2])
        if not part.parent or _is_definition(part) or (part.kind in _HOLDS_STATEMENTS and not is_choice):
            return
        yield part


def _is_definition(node: Node) -> bool:
    """Tells whether it is a named function or type."""
    declared = node.declaration if node.kind == "define" else None
    return bool(declared and declared.name and declared.inner and declared.kind != "object")


def _last_line_of_head(part: Node, offset: int, most: int) -> int:
    """Returns the line on which a node ends, or on which the first long body after an offset opens."""
    file = part.file
    end = offset + 1 if _is_definition(part) else min(part.end, file.lines.offset(most + 1))

    def is_worth_entering(node: Node) -> bool:
        return node.start < end and node.end > offset and len(node.children) <= WIDEST_NODE

    for node in part.walk(is_worth_entering) if is_worth_entering(part) else ():
        is_body = node.kind in ("block", "arm") or _is_definition(node)
        if is_body and offset < node.start < end and file.code.find(b"\n", node.start, node.end + 1) >= 0:
            is_braced = file.code[node.start : node.start + 1] == b"{"
            end = node.start + 1 if is_braced else offset + len(file.code[offset : node.start].rstrip())
    return file.lines.line_of(offset + max(len(file.code[offset:end].rstrip()) - 1, 0))


def _on_one_line(file: File, first: int, last: int) -> str:
    lines = (line for line in range(first, last + 1) if _code(file, line))
    return reduce(_joined, (_without_comment(file, line)[:MAX_STATEMENT_CHARS] for line in lines), "")


def _within(holder: Node, text: str, offset: int) -> str:
    """Says what a short part of a long statement belongs to: the call that it is an argument of, or the first line."""
    file = holder.file
    if holder.kind in ("call", "new") and (end := holder.children[0].end) <= offset:
        callee = _CALLEE.search(file.code[max(end - 60, holder.start) : end])
        return f"{callee[0].decode()}(… {text} …)" if callee else text
    line = file.lines.line_of(holder.start)
    is_short = file.lines.offset(line + 1) - file.lines.offset(line) <= MAX_CODE_CHARS
    opening = _without_comment(file, line) if is_short else ""
    return f"{shorten(opening, ARGUMENT_CHARS)} … {text}" if opening.strip("([{") else text


def statement_at(file: File, line: int) -> Statement:
    """The one that starts on a line. It ends where a block opens, even inside its brackets."""
    text, last, depth = "", line, 0
    has_blocks = file.language != "python"
    while True:
        code = _code(file, last)
        text = _joined(text, _without_comment(file, last)) if code and len(text) <= MAX_STATEMENT_CHARS else text
        depth += _open_brackets(file, last, last)
        is_in_string = file.code[file.lines.offset(last + 1) - 1 : file.lines.offset(last + 1)] == bytes(
            [STRING_FILLER]
        )
        goes_on = depth > 0 or _UNFINISHED.search(code) or _CONTINUATION.match(_code(file, last + 1))
        opens_block = has_blocks and code.endswith(b"{")
        if file.lines.offset(last + 1) >= len(file.code) or not (is_in_string or (goes_on and not opens_block)):
            return Statement(text, line, last)
        last += 1


def statements_in(file: File, first_line: int, last_line: int) -> Iterator[Statement]:
    """Without docstrings and lone brackets, and with no arguments for logging."""
    line = first_line
    while line <= last_line:
        found = statement_at(file, line) if _code(file, line) else Statement("", line, line)
        code = file.code[file.lines.offset(line) : file.lines.offset(found.last_line + 1)].strip()
        is_entry = code.endswith(b",") and STRING_FILLER in code
        if is_entry or not _SAYS_NOTHING.fullmatch(code):
            logging = _LOGGING.match(found.text)
            yield found._replace(text=f"{logging[0]}…{')' * logging[0].endswith('(')}") if logging else found
        line = found.last_line + 1


def lines_of_imports(file: File) -> list[tuple[int, int]]:
    """Returns the first and last line of each run of imports that is in no function."""
    runs: list[tuple[int, int]] = []
    imports = (node for node in file.nodes_of_kind("import") if not node.scope.function)
    parts = (part for node in imports for part in _parts_of_statement(node))
    for line in sorted({file.lines.line_of(part.start) for part in parts}):
        # The line that names the module may be the first of a list, its last, or one inside Go's group.
        first = last = line - 1 if line > 1 and _code(file, line - 1).endswith(b"(") else line
        while first > 1 and _open_brackets(file, first, last) < 0:
            first -= 1
        while last < first + IMPORT_LINES and _open_brackets(file, first, last) > 0:
            last += 1
        if runs and first <= runs[-1][1] + IMPORTS_GAP:
            first, last = runs[-1][0], max(runs.pop()[1], last)
        runs.append((first, last))
    return runs


def _open_brackets(file: File, first: int, last: int) -> int:
    code = file.code[file.lines.offset(first) : file.lines.offset(last + 1)]
    return sum(map(code.count, b"([{")) - sum(map(code.count, b")]}"))


def is_logging(code: str) -> bool:
    return _LOGGING.match(code) is not None


def condition_over(file: File, line: int, top: int) -> Statement | None:
    """Returns the innermost branch below the line `top` that holds a line. An `else` comes with its `if`."""
    words = file.words_in(file.lines.span(line))
    inner = words[0] if words else None
    while inner and (branch := inner.parent) and file.lines.line_of(branch.start) > top:
        children = branch.children if branch.kind in ("if", "arm") else ()
        at = children.index(inner) if inner in children else -1
        if branch.kind == "arm" and at == len(children) - 1:
            end = max((test.end for test in children[:-1]), default=branch.start + 1)
            return _heading(file, branch.start, end, line, "")
        if branch.kind == "if" and at > 0 and (at % 2 or at == len(children) - 1):
            condition = children[at - 1 if at % 2 else at - 2]
            before = file.code[max(condition.start - MAX_CODE_CHARS, branch.start) : condition.start]
            keyword = condition.start - (len(before) - len(before.rstrip(b"( \t\n")) + bool(before))
            return _heading(file, max(keyword, branch.start), condition.end, line, "" if at % 2 else " … else")
        inner = branch
    return None


def _heading(file: File, start: int, end: int, line: int, ending: str) -> Statement | None:
    """It is None for a branch that `line` itself shows."""
    first, last = file.lines.line_of(start), file.lines.line_of(max(end - 1, start))
    if last >= line:
        return None
    return Statement(_on_one_line(file, first, min(last, first + JOINED_LINES)).strip("{} ") + ending, first, last)


def indent_at(file: File, line: int) -> int:
    text = file.source[slice(*file.lines.span(line))]
    return len(text) - len(text.lstrip())


def _code(file: File, line: int) -> bytes:
    return file.code[file.lines.offset(line) : file.lines.offset(line + 1)].strip()


def _joined(text: str, more: str) -> str:
    if more.startswith((")", "]")):
        return text.removesuffix(",") + more
    text = text.removesuffix(",") if more.startswith("}") else text
    is_tight = not (text and more) or text.endswith(("(", "[", ".")) or re.match(r"\??\.\w", more)
    return text + ("" if is_tight else " ") + more


def _without_comment(file: File, line: int) -> str:
    text, start = file.line_text(line), file.lines.offset(line)
    code = file.code[start : file.lines.offset(line + 1)].rstrip()
    rest = file.source[start + len(code) : file.lines.offset(line + 1)].strip()
    return (text.encode()[: len(code)].decode(errors="ignore") if code and rest[:1] in (b"#", b"/") else text).strip()
