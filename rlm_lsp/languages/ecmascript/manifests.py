"""Reads tsconfig.json and package.json as data. A file that is missing or broken says nothing."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, joined

_NOT_JSON = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])', re.S)


@memoized
def read_json(resolver: Resolver, path: str) -> dict[str, Any]:
    text = resolver.text(path)
    try:
        # Twice, since a comment can stand between a trailing comma and its bracket.
        return table(json.loads(_NOT_JSON.sub(r"\1", _NOT_JSON.sub(r"\1", text)))) if text else {}
    except (ValueError, RecursionError):
        return {}


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> Iterator[str]:
    """All within a value, such as the targets under every condition of an export."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def targets_for(patterns: object, specifier: str) -> list[str]:
    """What `paths`, `exports` or `imports` map a specifier to. An exact key wins, and then the longest start."""
    entries = table(patterns)
    if specifier in entries:
        return list(strings_in(entries[specifier]))
    for key in sorted(entries, key=lambda key: (key.find("*"), len(key)), reverse=True):
        start, star, end = key.partition("*")
        if star and len(specifier) >= len(key) - 1 and specifier.startswith(start) and specifier.endswith(end):
            middle = specifier[len(start) : len(specifier) - len(end)]
            return [target.replace("*", middle) for target in strings_in(entries[key])]
    return []


def is_within(path: str, home: str, pattern: str) -> bool:
    """Whether a path is, or lies under, what a glob names. The glob counts from the folder `home`."""
    glob = re.escape(joined(home, pattern))
    expression = glob.replace(r"\*\*/", "\0").replace(r"\*\*", r"\*")
    expression = re.sub(r"(?:\\\*)+", "[^/]*", expression).replace(r"\?", "[^/]")
    return not glob or bool(re.match(re.sub("\0+", "(?:.*/)?", expression) + "(?:/|$)", path))


def from_file(path: str, relative: str) -> str:
    return joined(folder_of(path), relative)
