"""The arms of `#if`, in C, C++, C# and Swift, that cannot stand beside each other."""

import re
from dataclasses import dataclass, field

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.masks.blanking import blank, blanked

DIRECTIVE = re.compile(rb"\n[ \t]*+#[ \t]*(\w*)((?:[^\n\\]++|\\.?)*+)", re.S)
COMMENT_OR_STRING = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){1,4}'""", re.S
)
# How an arm ends if another may follow it. Swift has no semicolons to tell by.
_ARM_ENDS = {"c": b";}:", "csharp": b";}:,]", "swift": bytes(range(256))}


@dataclass
class _Conditional:
    arms: list[Span] = field(default_factory=list)
    start: int = 0
    disabled: bool = False


def directive_span(directive: re.Match[bytes]) -> Span:
    """The match begins with the line end before the directive, in a text that has one more line end in front."""
    return directive.start(), directive.end() - 1


def without_conditionals(language: str, source: bytes) -> bytes:
    """Blanks the directives of C# or Swift conditionals, and their unusable arms."""
    code = bytearray(COMMENT_OR_STRING.sub(lambda text: blanked(text[0]), source))
    directives = [each for each in DIRECTIVE.finditer(b"\n" + code) if each[1].startswith((b"if", b"el", b"endif"))]
    masked = bytearray(source)
    for directive in directives:
        blank(code, *directive_span(directive))
        blank(masked, *directive_span(directive))
    for arm in unusable_arms(language, code, directives):
        blank(masked, *arm)
    return bytes(masked)


def unusable_arms(language: str, code: bytearray, directives: list[re.Match[bytes]]) -> list[Span]:
    """`#if 0`, and all arms but one of a conditional whose arms cannot follow one another."""
    unusable: list[Span] = []
    opened: list[_Conditional] = []
    for directive in directives:
        word = directive[1]
        if word.startswith(b"if"):
            opened.append(_Conditional(start=directive_span(directive)[1], disabled=directive[2].strip() == b"0"))
        elif opened and (word.startswith(b"el") or word == b"endif"):
            conditional = opened[-1]
            conditional.arms.append((conditional.start, directive.start()))
            conditional.start = directive_span(directive)[1]
            if word == b"endif":
                arms = opened.pop().arms
                dropped = [arms.pop(0)] if conditional.disabled else []
                if len(arms) > 1 and not all(_is_whole(code[start:end], _ARM_ENDS[language]) for start, end in arms):
                    dropped += arms[1:]
                for arm in dropped:
                    blank(code, *arm)
                unusable += dropped
    return unusable


def _is_whole(arm: bytearray, ends: bytes) -> bool:
    balanced = arm.count(b"{") == arm.count(b"}") and arm.count(b"(") == arm.count(b")")
    return balanced and arm.strip() != b";" and bytes(arm.rstrip()[-1:]) in ends
