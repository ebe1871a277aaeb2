"""The lines of configuration files and templates that name a setting."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.settings.spelling import paths_with, pattern_of, placeholders_in, segments_of, squashed, words_in
from rlm_lsp.syntax.formats import family_of, holds_code

LONGEST_LINE = 400

_COMMENT = re.compile(r"\s*(?:#|;|//|<!--|--|\{#|\{\{--)")
_MANUAL_PAGE = re.compile(r"\.[1-8]$")
_TOKEN = re.compile(r"(?<![\w/-])(?<!\S#)-{0,2}([A-Za-z_][\w-]*(?:[.:][A-Za-z_][\w-]*)*)")
_STARTS_WITH_KEY = re.compile(r"""[\s#;/-]*["']?([\w.-]+)["']?\s*[:=]""")


class FileLine(NamedTuple):
    path: str
    line: int
    text: str
    is_template: bool
    is_comment: bool
    other_keys: list[str]
    """For `max-age: ${MAX_AGE:5}`, the name that was not asked for."""


def lines_naming(program: Program, key: str) -> Iterator[FileLine]:
    words, wanted = words_in(key), squashed(key)
    # A nested key's line has only the last of its words.
    last = words_in(segments_of(key)[-1]) if segments_of(key)[1:] else words[-2:]
    spelling = re.compile(pattern_of(last))
    for path in paths_with(program, last, words[0]):
        language = program.catalog.files[path].language
        is_template = family_of(language) == "template" or path.endswith(".blade.php")
        if (
            (holds_code(language) and not is_template)
            or family_of(language) in ("document", "style")
            or _MANUAL_PAGE.search(path)
        ):
            continue
        for number, text in enumerate(program.text(path).split("\n"), 1):
            if not spelling.search(text) or len(text) > LONGEST_LINE or _is_prose(text):
                continue
            tokens = [*_TOKEN.findall(text), *placeholders_in(text)]
            own_key = "" if is_template else _key_at(program, path, number, text)
            is_its_key = _is_spelling(own_key, key) or (len(last) > 1 and own_key == segments_of(key)[-1])
            if is_its_key or any(_is_spelling(token, key) and (len(words) > 1 or token.isupper()) for token in tokens):
                is_filled = wanted in map(squashed, placeholders_in(text))
                others = [] if is_template else placeholders_in(text) if is_its_key else [own_key] if is_filled else []
                others = [other for other in others if squashed(other) not in ("", wanted)]
                yield FileLine(path, number, text.strip(), is_template, bool(_COMMENT.match(text)), others)


def _is_prose(line: str) -> bool:
    """Tells whether it is a comment, and not a setting that is commented out."""
    return bool(_COMMENT.match(line)) and "=" not in line and ": " not in line and len(line.split()) > 3


def _key_at(program: Program, path: str, line: int, text: str) -> str:
    keys = [symbol for symbol in program.outline(path).enclosing(line) if symbol.kind == "key"]
    if keys and keys[-1].name_line == line:
        return keys[-1].qualified
    written = _STARTS_WITH_KEY.match(text)
    return ".".join([*(symbol.qualified for symbol in keys[-1:]), written[1]]) if written else ""


def _is_spelling(spelt: str, key: str) -> bool:
    """Either may have sections before it. A variable's name may also have one more word, which is its prefix."""
    segments, wanted = segments_of(spelt), squashed(key)
    if any(squashed("".join(segments[start:])) == wanted for start in range(len(segments))):
        return True
    shorter, longer = sorted((words_in(spelt), words_in(key)), key=len)
    is_variable = (spelt if longer == words_in(spelt) else key).isupper()
    return is_variable and len(shorter) > 1 and longer[1:] == shorter and spelt.isupper() != key.isupper()
