"""The places in code that spell a setting's key.

`cache.max-age` is spelt whole by `get("cache.max-age")` and by `CACHE_MAX_AGE`. A field `maxAge` spells only its
tail, and counts if what is around it has the rest, as a class `CacheOptions` or a prefix in an annotation does.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.expressions import declared_by, is_local, key_of_entry, keys_around
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.settings.spelling import (
    Words,
    is_key,
    keys_in,
    paths_with,
    pattern_of,
    segments_of,
    speaks_of_settings,
    squashed,
    words_in,
)
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.formats import holds_code

SURE, LIKELY, NAMESAKE = 0.0, 0.4, 2.0
RECEIVER_CHARS = 80

_AFFIXES = re.compile(r"^(?:get|is|default)(?=[A-Z_])|^(?:Get|Is|Default)(?=[A-Z])|^DEFAULT_|_DEFAULT$|(?<=\w)Default$")


class Mention(NamedTuple):
    node: Node
    doubt: float


def mentions_of(program: Program, key: str, *, may_have_prefix: bool = False) -> list[Mention]:
    """With `may_have_prefix`, a name that no code spells loses its first words, as `APP_MAX_AGE` loses `APP`."""
    words, segments = words_in(key), segments_of(key)
    found = _whole_mentions(program, key, words)
    for dropped in range(1, len(segments)):
        tail = words_in(" ".join(segments[dropped:]))
        found += _tail_mentions(program, words[: len(words) - len(tail)], tail, is_section=True)
    for dropped in range(1, len(words) if may_have_prefix and len(segments) == 1 else 0):
        if any(mention.doubt < NAMESAKE for mention in found):
            break
        found += _tail_mentions(program, words[:dropped], words[dropped:], is_section=False)
    best = min((mention.doubt for mention in found), default=0)
    return [Mention(node, doubt - best if may_have_prefix else doubt) for node, doubt in found]


def is_getter_of_setting(program: Program, definition: Definition) -> bool:
    """Tells whether it is a function that takes nothing, and maps or reads a key of its own name."""
    name = squashed(re.sub(r"^(?i:get|is)_?", "", definition.symbol.name))
    functions = [it for it in declarations_of(program, definition) if it.kind in FUNCTION_KINDS and not it.parameters]
    strings = (node for found in functions for node in found.node.walk())
    return any(map(is_mapped, functions)) or any(
        node.kind == "string" and is_key(node.text) and squashed(node.text).endswith(name) for node in strings
    )


def is_mapped(method: Declaration) -> bool:
    """Tells whether it has no body, and it or a type around it is annotated as being about settings."""
    marks = (mark for holder in (method, *method.scope.enclosing()) for mark in holder.decorators)
    return "abstract" in method.flags and any(speaks_of_settings(mark.source.partition("(")[0]) for mark in marks)


def _whole_mentions(program: Program, key: str, words: Words) -> list[Mention]:
    found, spellings = [], _spelling(program, words, "")
    # A front end has namesakes of the settings that it shows.
    families = {program.family_at(node.file.path) for node, spelt in spellings if spelt == key}
    for node, spelt in spellings:
        is_exact, is_at_home = spelt == key.lstrip("-"), speaks_of_settings(context_of(node))
        if node.declaration and is_local(node.declaration):
            doubt = NAMESAKE + (not is_exact)
        elif is_exact and (is_at_home or (len(words) > 1 and (node.kind == "string" or key.isupper()))):
            doubt = SURE
        elif is_at_home:
            is_foreign = families and program.family_at(node.file.path) not in families
            doubt = NAMESAKE if len(words) == len(words_in(spelt)) == 1 else 3 * LIKELY if is_foreign else LIKELY
        else:
            doubt = NAMESAKE + (not is_exact) / 2
        found.append(Mention(node, doubt))
    return found


def _tail_mentions(program: Program, head: Words, tail: Words, is_section: bool) -> list[Mention]:
    section = head[-1].removesuffix("s")
    scored = []
    # One word is too common to look for by itself.
    for node, spelt in _spelling(program, tail, section if len(tail) == 1 and (is_section or head[1:]) else ""):
        if node.declaration and is_local(node.declaration):
            continue
        context = context_of(node)
        is_in_section, is_at_home = section in squashed(context), speaks_of_settings(context)
        is_rare = len(tail) > 1 or len(words_in(spelt)) > 1
        is_under_prefix = not is_section and len(head) == 1 and node.declaration is not None
        if is_in_section and (is_at_home or is_rare):
            scored.append(Mention(node, SURE if is_at_home else LIKELY))
        elif is_at_home and (is_rare or is_under_prefix):
            scored.append(Mention(node, 2 * LIKELY))
        elif is_rare:
            scored.append(Mention(node, NAMESAKE))
    # Each section may have a field of this name, and only one of them is meant.
    is_placed = any(doubt == SURE and node.declaration for node, doubt in scored)
    return [mention for mention in scored if not (is_placed and mention.node.declaration and mention.doubt > LIKELY)]


def context_of(node: Node) -> str:
    """Returns the names around a node that may say which section it is in, and whether it is about settings."""
    file, declared = node.file, node.declaration
    holder = declared or next((found for around in node.ancestors() if (found := around.declaration)), None)
    is_tag = holder is not None and any(mark.start <= node.start < mark.end for mark in holder.decorators)
    if declared or is_tag or key_of_entry(node) or node.kind == "name":
        owners = list(node.scope.enclosing())
        parts = [part for owner in owners for mark in owner.decorators for part in mark.walk()]
        marks = [part.text for part in parts if part.kind == "string" or speaks_of_settings(part.text)]
        bases = [base.source for owner in owners for base in owner.bases]
        names = [owner.name for owner in owners] + [
            found.name for around in node.ancestors() if (found := around.declaration)
        ]
        return " ".join(
            [*file.path.split("/")[-2:], node.text if is_tag else "", *names, *marks, *bases, *keys_around(node)]
        )
    start = max(node.start if node.kind == "member" else (node.parent or node).start, node.end - 2 * RECEIVER_CHARS)
    before = file.text((start, node.word[0] if node.word else node.start))
    return f"{before} {file.path.rpartition('/')[2]}"


@memoized
def _spelling(program: Program, words: Words, beside: str) -> list[tuple[Node, str]]:
    """Returns each node that spells the words, with its spelling. A use of a declaration is left to that."""
    paths = [path for path in paths_with(program, words, beside) if holds_code(program.catalog.files[path].language)]
    wanted, pattern = "".join(words), re.compile(pattern_of(words).encode())
    found: dict[Node, str] = {}
    for file in program.files(paths):
        for node in (node for match in pattern.finditer(file.source) for node in _nodes_at(file, match.start())):
            spelt = next((name for name in _names_of(node) if squashed(name) == wanted), "")
            if spelt and node not in found and _can_start(program, node):
                found[node] = spelt
    return list(found.items())


def _names_of(node: Node) -> Iterator[str]:
    if node.kind == "string":
        for key in keys_in(node.text):
            yield from (key, *(segments_of(key)[-1:] if "/" not in key else ()))
    elif name := (node.declaration.name if node.declaration else node.text).strip("$@=?#"):
        yield from (name, _AFFIXES.sub("", name))


def _can_start(program: Program, node: Node) -> bool:
    if declared := node.declaration:
        if declared.kind in FUNCTION_KINDS:
            if "abstract" in declared.flags:
                # A framework implements an interface that maps settings.
                return not declared.parameters and is_mapped(declared)
            return len(declared.parameters) <= 1 and not {"setter", "generated"} & set(declared.flags)
        return declared.kind in VARIABLE_KINDS and (not is_local(declared) or declared.value is not None)
    return node.kind == "string" or (node.kind in ("name", "member", "labeled") and not declared_by(program, node))


def _nodes_at(file: File, offset: int) -> list[Node]:
    if words := file.words_at(offset):
        return words
    starts, strings = file.derived(_strings)
    at = bisect_right(starts, offset) - 1
    return [strings[at]] if at >= 0 and offset < strings[at].end else []


def _strings(file: File) -> tuple[list[int], list[Node]]:
    strings = sorted(file.nodes_of_kind("string"), key=lambda node: node.start)
    return [node.start for node in strings], strings
