r"""A pattern in rg's syntax, respelt for each engine that reads it.

`\<[[:upper:]]` stays as it is for Rust's engine. For the `regex` module it is `\b(?=\w)[A-Z]`, and Python's parser,
which only looks for literal text, is given `\b[\w]`.
"""

import re
from collections.abc import Iterable, Iterator

_ESCAPE = r"\\[pPxuU]\{[^}]*\}|\\[pP][A-Za-z]|\\x[\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\."
_POSIX = r"\[:\^?\w+:\]"
_FLAT_SET = rf"\[\^?+\]?+(?:{_POSIX}|\\.|[^\]])*+\]"
_SET = rf"\[\^?+\]?+(?:{_POSIX}|\\.|[^\[\]])*+\]"
for _level in range(3):
    _SET = rf"\[\^?+\]?+(?:{_POSIX}|\\.|[^\[\]]|{_SET})*+\]"
_FLAGS = re.compile(r"\(\?(?=[a-zA-Z-])([aimsuxRU]*)(?:-([imsuxRU]+))?([:)])")
_TOKEN = re.compile(
    rf"\\b\{{(?:start|end)(?:-half)?\}}|{_ESCAPE}|{_SET}|{_FLAT_SET}|\{{\d+,?\d*\}}|\{{,\d+\}}"
    r"|\(\?[aimsuxRU-]+[:)]|\(\?P?<\w+>|\(\?P=\w+|\(\?(?:<?[=!]|[:>])|.",
    re.DOTALL,
)
_IN_SET = re.compile(rf"{_POSIX}|{_ESCAPE}|\[\^?\]?|&&|--|~~|.", re.DOTALL)
_CODE_POINT = re.compile(r"\\[xuU]\{?([\da-fA-F]{1,8})\}?")

# Each line is a text of its own. A bare brace would start a fuzzy match in `regex`.
_FOR_BOTH = {"{": r"\{", "}": r"\}", r"\A": "^", r"\z": "$", r"\Z": "$", r"\b{start}": r"\<", r"\b{end}": r"\>"}
_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", r"\b{start-half}": r"(?<!\w)", r"\b{end-half}": r"(?!\w)"}
_ASCII_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t\x20",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": r"\x21-\x7e",
    "lower": "a-z",
    "print": r"\x20-\x7e",
    "punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
    "space": r"\t-\r\x20",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}


def tokens_of(pattern: str) -> list[str]:
    """Splits it into escapes, sets, counts, the openings of groups, and single characters."""
    tokens = (_FOR_BOTH.get(token, token) for token in _TOKEN.findall(pattern))
    return ["{0" + token[1:] if token.startswith("{,") else token for token in tokens]


def literals(tokens: Iterable[str]) -> Iterator[str]:
    """Yields the characters that stand for themselves, by which rg settles smart case."""
    for token in tokens:
        if _is_set(token):
            yield from filter(None, map(_literal_in_set, _IN_SET.findall(token)))
        elif token not in tuple(".^$*+?()|") and (literal := _literal(token)):
            yield literal


def turns_case_off(token: str) -> bool:
    return bool((flags := _FLAGS.fullmatch(token)) and "i" in flags[1])


def for_regex_module(tokens: Iterable[str]) -> str:
    """Returns it for version 1 of `regex`, which has operations on sets."""
    return "".join(
        _set_for_regex_module(token) if _is_set(token) else _EDGES.get(token) or _for_python(token)
        for token in _with_scoped_flags(tokens)
    )


def for_python_parser(tokens: Iterable[str]) -> str:
    """Returns a pattern of the same shape and literal text, with a stand-in for what `re` lacks."""

    def respelt(token: str) -> str:
        if token in _EDGES:
            return "(?=)" if token.endswith("half}") else r"\b"
        is_rich_set = _is_set(token) and re.search(r"(?<=.)\[|&&|--|~~|\\[pP]|\\[xuU]\{", token)
        return r"[\w]" if is_rich_set or token.startswith((r"\p", r"\P")) else _for_python(token)

    return "".join(map(respelt, _with_scoped_flags(tokens)))


def _is_set(token: str) -> bool:
    return token.startswith("[") and len(token) > 1


def _literal(token: str) -> str:
    if code := _CODE_POINT.fullmatch(token):
        return chr(min(int(code[1], 16), 0x10FFFF))
    is_escaped = len(token) == 2 and token[0] == "\\" and token not in _EDGES
    if is_escaped and (token[1] in "aftnrv" or not token[1].isalnum()):
        return "\\"  # Whichever it is, it has no case.
    return token if len(token) == 1 else ""


def _literal_in_set(part: str) -> str:
    return "" if part in ("[", "]") else "]" if part in ("[]", "[^]") else _literal(part)


def _for_python(token: str) -> str:
    if code := _CODE_POINT.fullmatch(token):
        return rf"\U{code[1]:0>8}"
    if flags := _FLAGS.fullmatch(token):
        # Greed, dots and line ends don't change which lines match.
        on = re.sub("[^aiux]", "", flags[1]) + "a" * ("u" in (flags[2] or ""))
        off = re.sub("[^ix]", "", flags[2] or "")
        return f"(?{on}{'-' if off else ''}{off}:"
    return re.sub(r"^\(\?<(?=\w)", "(?P<", token)


def _set_for_regex_module(token: str) -> str:
    is_nested = re.fullmatch(_SET, token) is not None

    def respelt(part: re.Match[str]) -> str:
        if members := re.fullmatch(_POSIX, part[0]) and _ASCII_CLASSES.get(part[0].strip("[]:^")):
            return f"[{'^' if '^' in part[0] else ''}{members}]"
        is_literal_bracket = part.start() > 0 and part[0].startswith("[") and not is_nested
        return "\\" + part[0] if part[0] == "|" or is_literal_bracket else _for_python(part[0])

    return _IN_SET.sub(respelt, token)


def _with_scoped_flags(tokens: Iterable[str]) -> Iterator[str]:
    """A flag lasts to the end of its group, so `a(?i)b|c` becomes `a(?i:b)|(?i:c)`."""
    in_force: list[dict[str, bool]] = [{}]
    for token in tokens:
        if (flags := _FLAGS.fullmatch(token)) and token.endswith(")"):
            yield _closing(in_force[-1])
            in_force[-1] |= dict.fromkeys(flags[1], True) | dict.fromkeys(flags[2] or "", False)
            yield _opening(in_force[-1])
        elif token == "|":
            yield from (_closing(in_force[-1]), token, _opening(in_force[-1]))
        elif token == ")" and len(in_force) > 1:
            yield from (_closing(in_force.pop()), token)
        else:
            in_force += [{}] if token.startswith("(") else []
            yield token
    yield _closing(in_force[0])


def _opening(flags: dict[str, bool]) -> str:
    on, off = ("".join(flag for flag, is_on in flags.items() if is_on == wanted) for wanted in (True, False))
    return f"(?{on}{'-' if off else ''}{off}:" if flags else ""


def _closing(flags: dict[str, bool]) -> str:
    """In verbose mode, a line end closes any comment first."""
    return "\n)" if flags.get("x") else ")" if flags else ""
