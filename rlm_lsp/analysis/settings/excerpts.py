"""The text that a setting's reply shows for a place. It is the source as written, on one line and with no comments."""

import re

from rlm_lsp.analysis.statements import condition_over, indent_at, is_logging, statements_in
from rlm_lsp.base.text import shorten
from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.ir.source import STRING_FILLER

EXCERPT_CHARS = 240
STEPS_CHARS, STEPS_LINES = 150, 6
PROSE_CHARS = 30

_STRING_OR_CODE = re.compile(rb"\x02+|[^\x02\s]+")
_HOLDS_STATEMENTS = ("block", "switch", "arm", "loop", "try")


def excerpt_of(node: Node, whole: Node | None = None, *, is_default: bool = False) -> tuple[str, range]:
    """Returns the largest part of a node's statement that fits, and its lines. A default is cut at its own entry."""
    file, part = node.file, whole or node
    own = lines = range(node.line, node.line + 1)
    for around in (part, *part.ancestors()):
        declared = around.declaration
        is_branch = around.kind == "if" and any(child.kind == "block" for child in around.children)
        has_body = declared and declared.inner and declared.kind not in ("object", "property") and declared.name
        if around is not part and (around.kind in _HOLDS_STATEMENTS or is_branch or has_body or not around.parent):
            break
        wider = _lines_of(around, node, is_whole=around is whole)
        wider = range(min(wider.start, lines.start), max(wider.stop, lines.stop))
        is_entry = around.kind == "pair" or (around.kind == "labeled" and "field" in around.flags)
        is_own = around is whole or (is_default and (lines == own or bool(declared)) and len(wider) < 12)
        if len(wider) > 25 or (len(_joined(file, wider)) > EXCERPT_CHARS and not is_own):
            break
        lines = wider
        if _is_one_of_a_group(around):
            break
        if (is_entry and (is_default or len(lines) > 1)) or (
            whole and around.kind == "map" and around is whole and len(wider) > 1
        ):
            break
    text = _joined(file, lines)
    if len(text) > EXCERPT_CHARS * 3 // 2:
        at = max(text.find(node.file.text(node.word) if node.word else node.text), 0)
        text = shorten(
            ("…" if at > EXCERPT_CHARS else "") + text[at - 80 if at > EXCERPT_CHARS else 0 :], EXCERPT_CHARS * 3 // 2
        )
    return text, lines


def with_first_steps(file: File, text: str, lines: range) -> tuple[str, range]:
    """For a condition, adds the first things that it guards, but for logging."""
    indent, end, room = indent_at(file, lines.start), lines.stop, STEPS_CHARS
    for step in statements_in(file, lines.stop, lines.stop + STEPS_LINES):
        code = _joined(file, range(step.line, step.last_line + 1))
        if indent_at(file, step.line) <= indent or (len(code) > room and end > lines.stop):
            break
        if not is_logging(code):
            is_next = not file.code[file.lines.offset(end) : file.lines.offset(step.line)].strip()
            text += f" {'' if is_next else '… '}{shorten(code, room)}"
            end, room = step.last_line + 1, room - len(code)
    return text, range(lines.start, end)


def with_condition(node: Node, text: str, lines: range) -> tuple[str, range]:
    """Puts the condition that a statement runs under before it. A read gets only one that is about something else."""
    function = node.scope.function
    guard = condition_over(node.file, lines.start, function.node.line) if function else None
    if not guard or len(guard.text) > STEPS_CHARS:
        return text, lines
    if not node.is_assigned and (node.text in guard.text or guard.last_line + 1 < lines.start):
        return text, lines
    return f"{guard.text} … {text}", range(guard.line, lines.stop)


def _is_one_of_a_group(node: Node) -> bool:
    """The others of a group such as Go's `const (…)` are other settings."""
    group, declared = node.parent, node.declaration
    if not (group and declared and declared.value and node.kind == "define") or node.scope.function:
        return False
    return group.kind != "map" and sum(child.kind == "define" for child in group.children) > 1


def _lines_of(part: Node, node: Node, is_whole: bool) -> range:
    """They include a declaration's annotations, and end where a body opens."""
    line_of = part.file.lines.line_of
    marks = part.declaration.decorators if part.declaration else []
    start, end = min([part.start, *(mark.start for mark in marks)]), part.end
    if not is_whole and end - start < 20 * EXCERPT_CHARS:
        bodies = (found for found in part.walk() if found.kind == "block" and found.start > node.start)
        end = min((body.start + 1 for body in bodies if line_of(body.end) - line_of(body.start) > 1), default=end)
    return range(line_of(start), line_of(max(end - 1, start)) + 1)


def _joined(file: File, lines: range) -> str:
    start, end = file.lines.offset(lines.start), file.lines.offset(lines.stop)
    pieces, at = [], start
    for run in _STRING_OR_CODE.finditer(file.code, start, end):
        piece = file.source[run.start() : run.end()].decode(errors="replace")
        is_prose = run[0][0] == STRING_FILLER and piece.count(" ") > 4 and end - start > EXCERPT_CHARS
        pieces += [" " * (run.start() > at), shorten(piece, PROSE_CHARS) if is_prose else piece]
        at = run.end()
    # Most of a component's markup is blank in what was lowered.
    if file.source[start:end] != file.shown[start:end]:
        pieces = [file.shown[start:end].decode(errors="replace")]
    return " ".join("".join(pieces).split()).replace("( ", "(").replace(" )", ")").replace(" \\ ", " ")
