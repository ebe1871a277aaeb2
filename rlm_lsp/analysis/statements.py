"""Code cut down for a reply: a statement on one line with no comment, and the condition that it runs under."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from rlm_lsp.ir.nodes import File
from rlm_lsp.ir.source import STRING_FILLER

MAX_CODE_CHARS = 200
MAX_STATEMENT_CHARS = 400
JOINED_CHARS = 90
JOINED_LINES = 8
ARGUMENT_CHARS = 50
LINES_TO_A_CONDITION = 150

_CALLEE = re.compile(rb"(?:new )?[\w.:]+!?\Z")
_BRANCH = re.compile(rb"[}\s]*(?:if|elif|elsif|else|unless|case|when|catch|except|rescue)\b|.*=> \{\Z")
_ELSE = re.compile(rb"[}\s]*else[\s:{]*\Z")
_UNFINISHED = re.compile(rb"(?:[.=+\\]|&&|\|\|)\Z")
_CONTINUATION = re.compile(rb"\??\.\w|&&|\|\||[?:+] ")
_SAYS_NOTHING = re.compile(rb"(?:[\s{}()\[\];,\"'\x02]|\br[\"'])*|end")
_LOGGING = re.compile(
    r"(?i)(?:[\w.]*?(?:log|logger|logging|console)(?:\(\))?\.(?:log)?|(?:\w+::)?(?=\w+!))"
    r"(?:trace|debug|info|warn|error|exception|print|log)\w*!?\("
)


class Statement(NamedTuple):
    text: str
    line: int
    last_line: int


def code_of(file: File, line: int, column: int) -> tuple[str, int]:
    """A line with no comment, or in a very long one the part around a column, and the last line that was taken.

    A call whose arguments follow on the next lines takes them along, and an argument on its own line names its call.
    """
    start = file.lines.offset(line)
    if file.lines.offset(line + 1) - start > MAX_CODE_CHARS * 2:
        first = start + max(column - MAX_CODE_CHARS // 4, 0)
        shown = file.shown[first : min(first + MAX_CODE_CHARS, file.lines.offset(line + 1))]
        return shown.decode(errors="ignore").strip(), line
    text, last = _without_comment(file, line), line
    while text.endswith(("(", ",")) and len(text) < JOINED_CHARS and last - line < JOINED_LINES:
        code = file.code[start : file.lines.offset(last + 1)]
        if code.count(b"(") <= code.count(b")"):
            break
        last += 1
        text = _joined(text, _without_comment(file, last))
    is_short = len(text) < ARGUMENT_CHARS and text.count("(") == text.count(")") and line > 1
    is_argument = is_short and _code(file, line - 1).endswith((b"(", b","))
    if (is_argument or (text.endswith(",") and " " not in text)) and (callee := _callee_around(file, start)):
        text = f"{callee}(… {text} …)"
    return text[:MAX_CODE_CHARS], last


def statement_at(file: File, line: int) -> Statement:
    """The one that starts on a line. It ends where a block opens, even inside its brackets."""
    text, last, depth = "", line, 0
    has_blocks = file.language != "python"
    while True:
        code = _code(file, last)
        text = _joined(text, _without_comment(file, last)) if code and len(text) <= MAX_STATEMENT_CHARS else text
        depth += sum(map(code.count, b"([{")) - sum(map(code.count, b")]}"))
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
        if not _SAYS_NOTHING.fullmatch(
            file.code[file.lines.offset(line) : file.lines.offset(found.last_line + 1)].strip()
        ):
            logging = _LOGGING.match(found.text)
            yield found._replace(text=f"{logging[0]}…)") if logging else found
        line = found.last_line + 1


def first_step(file: File, line: int) -> Statement | None:
    """In the block that a line opens, the first thing but logging."""
    last, indent = statement_at(file, line).last_line, indent_at(file, line)
    following = statements_in(file, last + 1, last + JOINED_LINES)
    inside = takewhile(lambda it: indent_at(file, it.line) > indent, following)
    return next((it for it in inside if not is_logging(it.text)), None)


def is_logging(code: str) -> bool:
    return _LOGGING.match(code) is not None


def condition_over(file: File, line: int, top: int) -> Statement | None:
    """The innermost branch below the line `top` that holds a line. An `else` comes with its `if`."""
    indent, otherwise = indent_at(file, line), ""
    for above in range(line - 1, max(top, line - LINES_TO_A_CONDITION), -1):
        code = _code(file, above)
        if _SAYS_NOTHING.fullmatch(code) or code.startswith(b")") or indent_at(file, above) >= indent:
            continue
        indent = indent_at(file, above)
        if _ELSE.match(code):
            indent, otherwise = indent + 1, " … else"
        elif _BRANCH.match(code):
            found = statement_at(file, above)
            return found._replace(text=found.text.strip("{} ") + otherwise) if found.last_line < line else None
    return None


def indent_at(file: File, line: int) -> int:
    text = file.source[slice(*file.lines.span(line))]
    return len(text) - len(text.lstrip())


def _code(file: File, line: int) -> bytes:
    return file.code[file.lines.offset(line) : file.lines.offset(line + 1)].strip()


def _joined(text: str, more: str) -> str:
    if more.startswith((")", "]")):
        return text.removesuffix(",") + more
    is_tight = not (text and more) or text.endswith(("(", "[", ".")) or more.startswith(".")
    return text + ("" if is_tight else " ") + more


def _callee_around(file: File, offset: int) -> str:
    """Of the call that has an argument on the line that starts here."""
    words = file.words_in((offset, file.lines.offset(file.lines.line_of(offset) + 1)))
    holder = next((node for node in words[0].ancestors() if node.start < offset), None) if words else None
    if not holder or holder.kind not in ("call", "new") or holder.children[0].end > offset:
        return ""
    end = holder.children[0].end
    callee = _CALLEE.search(file.code[max(end - 60, holder.start) : end])
    return callee[0].decode() if callee else ""


def _without_comment(file: File, line: int) -> str:
    text, start = file.line_text(line), file.lines.offset(line)
    code = file.code[start : file.lines.offset(line + 1)].rstrip()
    rest = file.source[start + len(code) : file.lines.offset(line + 1)].strip()
    return (text.encode()[: len(code)].decode(errors="ignore") if code and rest[:1] in (b"#", b"/") else text).strip()
