"""Kotlin up to 2.3."""

import re

from tree_sitter import Node

from rlm_lsp.syntax.code.repairs.edits import as_name, drop, put, rewrite

_MODIFIER = (
    rb"(?:abstract|actual|annotation|companion|const|crossinline|data|enum|expect|external|final|infix|inline|inner"
    rb"|internal|lateinit|noinline|open|operator|override|private|protected|public|sealed|suspend|tailrec|value|vararg)"
)
_STRING = rb'"""(?s:.*?)"""|"(?:\\.|\$\{[^{}\n]*\}|[^"\\\n])*+"|\'\\?.\''
_ARGUMENTS = rb"\((?:" + _STRING + rb"|[^()\"]|\((?:" + _STRING + rb"|[^()\"])*+\))*+\)"
_ANNOTATIONS = rb"(?:@[\w.:]+(?:" + _ARGUMENTS + rb")?\s+)*"
_MEMBER = _ANNOTATIONS + rb"(?:" + _MODIFIER + rb" +)*(?:val|var|fun|class|object|interface|init|constructor)\b"


def _last_members(source: bytearray) -> None:
    """The grammar wants a line end or `;` between a member and the closing brace."""
    text = bytes(source)
    has_members: list[bool] = []
    for token in re.finditer(rb"//.*|/\*(?s:.*?)\*/|" + _STRING + rb"|[{};]", text):
        at = token.start()
        if token[0] == b"}":
            last = text[text.rfind(b"\n", 0, at) + 1 : at].strip()[-1:]
            if has_members and has_members.pop() and last not in (b"", b";"):
                if text[at - 1] == ord(" "):
                    source[at - 1] = ord(";")
                elif text.startswith(b"}\n", at):  # With no space to spare, the brace moves to the line end.
                    source[at : at + 2] = b";}"
        elif token[0] == b"{" or (token[0] == b";" and has_members):
            is_member = bool(re.compile(rb"\s*" + _MEMBER).match(text, token.end()))
            has_members.append(is_member if token[0] == b"{" else has_members.pop() or is_member)


def _annotation_arguments(source: bytearray) -> None:
    """`@Name("x")` is read as a bare annotation on the expression `("x")`. No expression ends in a comma."""
    for annotation in re.finditer(rb"(?<![\w@])@(?!file:)[\w.:]+" + _ARGUMENTS + rb"(?=\s+\S)", bytes(source)):
        end = annotation.end()
        if not annotation[0][:-1].rstrip().endswith((b",", b"(")):
            source[end - 1 : end + 1] = b",)"


def detach_annotations(root: Node, source: bytes, repaired: bytes) -> bytes:
    """With no error, `@A public fun b() {}` can read as an annotated infix call of `fun`.

    Where a top-level annotation has gone that way, it becomes the statement `!A`, which the query knows by its text.
    """
    result = bytearray(repaired)
    pending = [node for node in root.children if node.type == "annotated_expression"]
    while pending:
        node = pending.pop()
        if node.type in ("annotated_expression", "infix_expression"):
            pending += node.children
        elif node.type == "annotation":
            start, text = node.start_byte, source[slice(*node.byte_range)]
            result[start : start + len(text)] = b"!" + text[1:]
            end = start + len(text.rstrip())
            if source.startswith(b" ", end):
                result[end] = ord(";")
    return bytes(result)


def _as_annotation(context: bytes) -> bytes:
    """`context(log: Log<T>)` reads as `@ontext(log= Log(T))`."""
    return b"@" + context[1:].translate(bytes.maketrans(b":<>?*", b"=()  "))


ALWAYS = (
    rewrite(rb"(context\([^()\n]+\))(?=\s+(?:" + _MEMBER + rb"|\(\) ->))", _as_annotation),
    # Left open, an annotated `class Name` reads as an infix call on whatever comes next.
    put(
        rb"@[\w.]+(?:" + _ARGUMENTS + rb")?\s+(?:" + _MODIFIER + rb" +)*(?:class|object|interface) +\w+(\n)"
        rb"(?=\s*+\S)(?!\s*+(?:[:{(<]|where\b|" + _ANNOTATIONS + rb"(?:" + _MODIFIER + rb" +)*constructor\b))",
        b";",
    ),
    _annotation_arguments,
)
REPAIRS = (
    _last_members,
    # Soft keywords as names. `suspend (A) -> B` is a type.
    as_name(
        rb"(?<![\w@])(" + _MODIFIER + rb"|dynamic)(?=\(|[ \t]*(?:[.,)\[?!]|[-+*/]?=|::|\+\+|--))(?!\([^()]*\) *->)"
    ),
    as_name(rb"\b(suspend) *\{"),
    as_name(rb"^[ \t]*(in|is|as)(?=[\d_])"),
    as_name(rb"^[ \t]*([gs]et)(?= *[-+|=.\[{]|\((?![\w\s:@<>?.]*\)\s*[{=:]))"),
    # What stands on the next line and still belongs to the declaration above.
    rewrite(
        rb"(?:\bclass +\w+(?:<[^\n{]*>)?|^ *>)(\n)(?=\s*" + _ANNOTATIONS + rb"(?:" + _MODIFIER + rb" +)*constructor\b)",
        lambda _: b" ",
    ),
    drop(rb"\bva[lr] [^\n;{]{0,200}+(;) *(?:" + _MODIFIER + rb" +)?[gs]et\b"),
    drop(rb"^[ \t]*va[lr] [^\n=]*\n[ \t]+(field)(?= *=)"),
    # After two dollar signs, a single one is text.
    rewrite(
        rb'(\$\$+"(?!"")[^"\n]*")',
        lambda text: re.sub(rb"^\$+|(?<!\$)\$(?!\$)", lambda signs: b" " * len(signs[0]), text),
    ),
    drop(rb'(\$\$+)"'),
    as_name(rb'[^\s(,"]("+)"""(?=[,)\s.])'),
    drop(rb"@(all:)(?=\w)"),
    put(rb"^[ \t]*(?:is |!is |in |else\b)[^\n(){}]*?(?<=\s)(if) [^\n]*->", b","),
    drop(rb"^[ \t]*(else ,)"),
    drop(rb"[:<(,] *\w+ (& Any)\b"),
)
