"""A user's pattern: whether it is a regular expression, its case, and the text that every match must hold."""

import re
import warnings
from dataclasses import dataclass
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.grep import dialect

LONGEST_PATTERN = 5000
_LONGEST_MATCH = 100_000
"""A repeat is compiled by copying, so nested counts would fill the memory."""
_MOST_ALTERNATIVES = 32
_MOST_FRAGMENTS = 3
_SHORTEST_FRAGMENT = 3

_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_WORD_EDGES = (_parser.AT_BOUNDARY, _parser.AT_BEGINNING, _parser.AT_END)
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_GAP = "\0"


@dataclass(frozen=True)
class Pattern:
    expression: str
    """For the `regex` module."""
    rust_expression: str
    ignores_case: bool
    """Whether any part of it does. The expressions mark the parts that don't."""
    fragments: tuple[tuple[str, ...], ...]
    """A match holds every fragment of one of these alternatives; see `contents_with_fragments`. Empty if unknown."""
    is_simple: bool = True
    """Whether it has no repeat that could backtrack for long."""
    note: str = ""


def exact(text: str, whole_word: bool = False, ignores_case: bool = False, note: str = "") -> Pattern:
    expression = _SPECIAL.sub(r"\\\g<0>", text)
    if whole_word:
        start, end = (r"\b" if re.match(r"\w", edge) else "" for edge in (text[:1], text[-1:]))
        expression = start + expression + end
    return Pattern(expression, expression, ignores_case, _fragments(_parser.parse(expression)), note=note)


def as_plain_text(given: str, note: str) -> Pattern | None:
    """None if it means the same either way."""
    return exact(given, ignores_case=given == given.lower(), note=note) if _SPECIAL.search(given) else None


def pattern_of(given: str) -> Pattern:
    """In rg's smart case: a pattern matches either case if it has literal text, and that has no capital."""
    if not given:
        raise RlmError("Give a pattern: a regular expression, or plain text.")
    if len(given) > LONGEST_PATTERN:
        raise RlmError(f"The limit for a pattern is {LONGEST_PATTERN:,} characters.")
    if "\n" in given:
        raise RlmError("A pattern matches within one line. Search for one of the lines, with context.")
    tokens = dialect.tokens_of(given)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parser.parse(dialect.for_python_parser(tokens))
    except (re.error, OverflowError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep").partition(",")[0]
        return exact(given, ignores_case=given == given.lower(), note=f"Not a regex ({cause}); searched as plain text.")
    if tree.getwidth()[0] > _LONGEST_MATCH:
        raise RlmError(f"The limit for what a pattern repeats is {_LONGEST_MATCH:,} characters.")
    literals = list(dialect.literals(tokens))
    ignores_case = bool(literals) and not any(map(str.isupper, literals))
    if not ignores_case and any(map(dialect.turns_case_off, tokens)):
        tokens, ignores_case = ["(?-i)", *tokens], True
    is_simple = not any(token in ("*", "+") or re.match(r"\{\d*,", token) for token in tokens)
    return Pattern(dialect.for_regex_module(tokens), "".join(tokens), ignores_case, _fragments(tree), is_simple)


def _fragments(tree: Any) -> tuple[tuple[str, ...], ...]:
    alternatives = set()
    for spelling in _spellings(tree):
        found = {it[1] for it in re.finditer(r"(?=((?: |(?<!\w))\w+ ?))", spelling)}
        usable = [it for it in found if len(it) >= _SHORTEST_FRAGMENT and it.strip(" _") and f" {it}" not in found]
        if not usable:
            return ()
        alternatives.add(tuple(sorted(usable, key=lambda it: (-len(it), it))[:_MOST_FRAGMENTS]))
    return tuple(sorted(alternatives))


def _spellings(tree: Any) -> list[str]:
    """The ways to match, in ASCII word characters, with a space where a word must end and _GAP for the unknown."""
    spellings = [""]
    for operation, argument in tree:
        parts = [_GAP]
        if operation is _parser.LITERAL and argument < 128:
            parts = [re.sub(r"\W", " ", chr(argument))]
        elif operation is _parser.AT and argument in _WORD_EDGES and not tree.state.flags & re.ASCII:
            parts = [" "]
        elif operation is _parser.SUBPATTERN and not argument[1] & re.ASCII:
            parts = _spellings(argument[3])
        elif operation is _parser.BRANCH:
            parts = [spelling for branch in argument[1] for spelling in _spellings(branch)]
        elif operation in _REPEATS and argument[0] > 0:
            parts = [spelling + _GAP for spelling in _spellings(argument[2])]
        if len(spellings) * len(parts) > _MOST_ALTERNATIVES:
            parts = [_GAP]
        spellings = [spelling + part for spelling in spellings for part in parts]
    return spellings
