"""Where the secrets are in source or prose, such as the string in `SECRET_KEY = "plum-4471"`.

This reads text rather than a parse, so that it also covers an excerpt, a signature, and a string that was cut short.
"""

import re
from collections.abc import Iterator

from rlm_lsp.syntax.secret_values.keys import HINT, secret_keys_in, words_of
from rlm_lsp.syntax.secret_values.values import is_secret_value

_STRING = (
    r"""(?:\(\s*|[\w.]{0,30}(?:Secret\w*|String::from|byte)\()?[rbuRBUL@]{0,2}"""
    r"""(?:(?P<triple>\"\"\"|''')(?P<long>(?s:.){1,9999}?)(?P=triple)"""
    r"""|(?P<quote>["'`])(?![\s,)+])(?P<short>(?:(?!(?P=quote))[^\\\n]|\\.){1,9999}+))"""
)
_TYPE = r"(?:[ \t]*:[ \t]*[\w.&][\w.<>\[\]|&'? ]{0,40}?|[ \t]+string|\[\d*\]|[ \t]*\{ ?get;[\w; ]{0,20}\})?"
_ASSIGNED = re.compile(
    rf"""(?:["']?[\])]?{_TYPE}[ \t]*(?:[:|?]?=|[=!]==?|=>|\|\||\?\?|\bor\b)\s*|["']?:[ \t]*){_STRING}"""
)
_NEXT_ARGUMENT = re.compile(rf"""["'],\s*(?:default ?= ?)?{_STRING}""")
_SPACED_OR_PASSED = re.compile(rf"[ \t]*{_STRING}")
_BARE = re.compile(r"""=(?P<short>[^\s"'`$%(){}\[\]<>;,&\\=][^\s"'`(){}\[\];,&\\]*+)(?![(\[{])""")

_TAKES_NAME_AND_VALUE = re.compile(
    r"""(?i:env\w*|environ\.get|env\.(?:get|str)|setdefault|define|fetch|config|property|header|\bput|\bset)\(\s*["']$"""
)
_SETTER = re.compile(r"(?:\w*\.)*(?:[sS]et|[wW]ith)[A-Z_]")
_SHELL_VARIABLE = re.compile(r"(?:^|\n|export |-e )[ \t]*$")
_CONTEXT = 40


def literal_spans(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for start, end in secret_keys_in(text):
        if start >= done and (found := _value_of(text, start, end)):
            group = "short" if found["short"] else "long"
            key, value = text[start:end], found[group]
            if is_secret_value(key, value) and not _is_a_name(key, value):
                done = found.end(group)
                yield found.span(group)


def _value_of(text: str, start: int, end: int) -> re.Match[str] | None:
    key, before = text[start:end], text[max(start - _CONTEXT, 0) : start]
    if before.endswith("/"):
        return None
    if assigned := _ASSIGNED.match(text, end):
        return assigned
    if _TAKES_NAME_AND_VALUE.search(before):
        return _NEXT_ARGUMENT.match(text, end)
    if before.endswith("define ") or _SETTER.match(key):
        return _SPACED_OR_PASSED.match(text, end)
    is_in_connection_string = before.endswith((";", "?", "&")) or key.startswith("--")
    if is_in_connection_string or (key.isupper() and _SHELL_VARIABLE.search(before)):
        return _BARE.match(text, end)
    return None


def _is_a_name(key: str, value: str) -> bool:
    """Code holds the names of secrets too, as in `API_KEY = "x-api-key"` and `password = "DB_PASSWORD"`."""
    if not re.fullmatch(r"[A-Za-z_.:-]+", value) or not HINT.search(value.lower()):
        return False
    is_variable = value.isupper() and "_" in value
    return is_variable or set(words_of(value).split()) <= {"x", *words_of(key).split()}
