"""Strings that are put together from parts, with a hole for each part that is not known."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, product

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.wiring.frames import HOLE, Text, Tokens

MAX_TEXTS = 8
MAX_PARTS = 16
MAX_CHARS = 300
APPENDS = ("+=", ".=")

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[\d.]*[a-zA-Z]|\{\d*(?::[^{}]*)?\}")
_FORMATS = ("format", "Format", "Sprintf", "sprintf", "formatted")
_JOINS = ("urljoin", "Join", "JoinPath", "Combine", "join")
_KEEPS_TEXT = re.compile(r"(?i)to_?string|to_owned|into|as_str|to_sym|to_s|[lr]?strip|trim\w*|freeze|replace\w*")

Evaluate = Callable[[Node], Tokens]


def texts_in(tokens: Tokens) -> list[str]:
    return [token.value for token in tokens if isinstance(token, Text)]


def concatenation(parts: Sequence[Node], evaluate: Evaluate, separator: str = "") -> Tokens:
    if len(parts) > MAX_PARTS:
        return ()
    return _known(map(separator.join, product(*(texts_in(evaluate(part)) or [HOLE] for part in parts))))


def appended(before: Tokens, given: Tokens) -> Tokens:
    """What `+=` makes of each text that a variable may hold, the longest first."""
    return _known(map("".join, product(reversed(texts_in(before)), texts_in(given) or [HOLE])))


def appended_to(variable: Declaration) -> list[Node]:
    """A local's targets in statements such as `url += action`."""
    function = variable.scope.function if variable.kind == "variable" else None
    return variable.file.derived(_appended, variable.name).get(function, []) if function else []


def _appended(file: File, name: str) -> dict[Declaration | None, list[Node]]:
    found: dict[Declaration | None, list[Node]] = {}
    for word in file.nodes_with_text(name):
        if word.is_assigned and word.parent and word.parent.text in APPENDS:
            found.setdefault(word.scope.function, []).append(word)
    return found


def is_run(statement: Node, variable: Declaration, is_given: Mapping[Declaration, bool]) -> bool | None:
    """Whether an append runs, as `if (id) url += id` does when the caller gave an `id`. None if that is not known."""
    branches = [
        node
        for node in statement.ancestors()
        if node.kind in ("if", "arm", "loop") and node.start > variable.node.start
    ]
    if not branches:
        return True
    names = {word.text for word in statement.children[-1].walk()} & {
        word.text for word in branches[0].children[0].walk()
    }
    tested = [
        given
        for parameter, given in is_given.items()
        if parameter.name in names and parameter.parent is variable.scope.function
    ]
    return all(tested) if tested and len(branches) == 1 and branches[0].kind == "if" else None


def formatted(template: Node, arguments: Sequence[Node], evaluate: Evaluate) -> Tokens:
    """As `%` and `format` fill a template."""
    found = []
    for text in texts_in(evaluate(template)):
        given = (next(iter(texts_in(evaluate(argument))), HOLE) for argument in arguments)
        found.append(_PLACEHOLDER.sub(lambda _, given=given: next(given, HOLE), text))  # type: ignore[misc]
    return _known(found)


def text_of_call(call: Node, evaluate: Evaluate) -> Tokens:
    """Of a library's function that formats, joins or converts strings."""
    callee, arguments = call.callee, call.arguments
    receiver = callee.children[0] if callee.kind == "member" else None
    if callee.text in _FORMATS:
        if receiver and texts_in(evaluate(receiver)):
            return formatted(receiver, arguments, evaluate)
        return formatted(arguments[0], arguments[1:], evaluate) if arguments else ()
    if callee.text in _JOINS and len(arguments) > 1:
        return concatenation(arguments, evaluate, "/")
    if callee.text == "URL" and call.kind == "new" and arguments:
        paths = texts_in(evaluate(arguments[0]))
        return _known(path if "://" in path or not arguments[1:] else HOLE + path for path in paths)
    if callee.text == "concat" and receiver:
        return concatenation((receiver, *arguments), evaluate)
    return _known(texts_in(evaluate(receiver))) if receiver and _KEEPS_TEXT.fullmatch(callee.text) else ()


def _known(texts: Iterable[str]) -> Tokens:
    kept = (re.sub(f"{HOLE}+", HOLE, text) for text in islice(texts, MAX_TEXTS))
    return tuple(Text(text) for text in dict.fromkeys(kept) if text != HOLE and len(text) <= MAX_CHARS)


def label_of(entry: Node) -> str | None:
    """The name that an argument or a map's entry is given under."""
    return entry.text if entry.kind == "labeled" else entry.children[0].text if entry.kind == "pair" else None
