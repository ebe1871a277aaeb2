"""Runs a language's query over a tree and reduces its matches to byte offsets.

rlm_lsp/syntax/README.md lists the capture names that the query files share.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import get_args

from tree_sitter import Node, QueryCursor

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code import c_declarators
from rlm_lsp.syntax.code.grammars import query_of
from rlm_lsp.syntax.code.reshaping import Match, reshape
from rlm_lsp.syntax.outline import VALUE_KINDS, Kind

_KINDS = frozenset(get_args(Kind))
# A query's cost grows with the square of the depth, so it goes no deeper than this.
_MAX_DEPTH = 120
_REWRITERS = {"c": c_declarators.resolve, "cpp": c_declarators.resolve}

# Most nodes are deep in expressions. Where patterns can find the start of whatever else is wanted down there,
# the query visits only the top of the tree and those places, which takes about a third of the time.
_SHALLOW_DEPTH = 4
_DEEP_STARTS = {
    "python": (
        re.compile(rb"\n[ \t]++(?=[dcat@])((?:def|class|async|type)[ \t\\]|@.)"),
        re.compile(rb"(import\W)"),
        re.compile(rb"(#).*"),
    ),
}


@dataclass(slots=True)
class Declaration:
    kind: Kind
    start: int
    end: int
    name: Span
    body: Span | None
    doc: Span | None = None
    owners: Sequence[Span] = ()
    global_only: bool = False
    """Whether it is left out when it stands inside a function."""
    is_clause: bool = False
    """Whether it forms one symbol with its neighbours of the same name."""
    is_sound: bool = True
    """Whether the grammar followed all of it."""
    pattern: int = 0
    is_promoted: bool = False
    """Whether it is a constructor's parameter that declares a field of the class."""
    first_only: bool = False
    """Whether it is left out when the name has been defined before, being an assignment."""
    title: str = ""
    """Its name, where that is not the text at `name`."""
    route: str = ""


@dataclass(slots=True)
class Captures:
    definitions: dict[Span, Declaration] = field(default_factory=dict)
    """By the span of the name."""
    wrappers: dict[Span, Span] = field(default_factory=dict)
    """From a node to the one that widens its range, such as its `export` or `template`."""
    comments: set[Span] = field(default_factory=set)
    attributes: set[Span] = field(default_factory=set)
    imports: set[Span] = field(default_factory=set)
    locals: set[Span] = field(default_factory=set)
    """Anonymous functions and blocks."""


def capture(language: str, source: bytes, root: Node) -> Captures:
    found = Captures()
    cursor = QueryCursor(query_of(language))
    deep_starts = None if root.has_error else _DEEP_STARTS.get(language)
    cursor.set_max_start_depth(_SHALLOW_DEPTH if deep_starts else _MAX_DEPTH)
    matches = cursor.matches(root)
    if rewrite := _REWRITERS.get(language):
        matches = [(pattern, rewrite(match)) for pattern, match in matches]
    _add_matches(found, matches)
    if deep_starts:
        _add_deep(found, cursor, root, chain.from_iterable(pattern.finditer(source) for pattern in deep_starts))
    return found


def _add_deep(found: Captures, cursor: QueryCursor, root: Node, hits: Iterable[re.Match[bytes]]) -> None:
    seen = {definition.start for definition in found.definitions.values()}
    seen.update(start for start, _ in chain(found.comments, found.attributes, found.imports))
    cursor.set_max_start_depth(0)
    for hit in hits:
        # A hit reaches past its keyword, so the smallest node around it is the statement.
        if hit.start(1) not in seen and (node := root.descendant_for_byte_range(*hit.span(1))):
            if node.type == "comment":
                found.comments.add(node.byte_range)
            elif node.start_byte not in seen:
                _add_matches(found, cursor.matches(node))


def _add_matches(found: Captures, matches: list[tuple[int, Match]]) -> None:
    spans = {"comment": found.comments, "attribute": found.attributes, "import": found.imports, "local": found.locals}
    for pattern, match in matches:
        if "pattern" in match or "member" in match:
            for each in reshape(match):
                _add_definition(found.definitions, pattern, each)
        elif "name" in match:
            _add_definition(found.definitions, pattern, match)
        elif "wrapper" in match:
            inner, outer = match["wrapped"][0].byte_range, match["wrapper"][0].byte_range
            if inner != outer:
                found.wrappers[inner] = outer
        else:
            for name, nodes in match.items():
                if name in spans:
                    spans[name].add(nodes[0].byte_range)


def _span(nodes: list[Node]) -> Span:
    return nodes[0].byte_range if len(nodes) == 1 else (nodes[0].start_byte, nodes[-1].end_byte)


def _add_definition(definitions: dict[Span, Declaration], pattern: int, match: Match) -> None:
    """Where several patterns match one name, the first in the query file wins."""
    name = _span(match["name"])
    if name[0] == name[1] or (name in definitions and definitions[name].pattern <= pattern):
        return
    (kind,) = _KINDS.intersection(match)
    node = match[kind][-1]
    start, end = _span(match[kind])
    body = node.child_by_field_name("body")
    if "body" in match and not (body and body.start_byte < match["body"][0].start_byte):
        body = match["body"][0]
    definitions[name] = Declaration(
        kind,
        start,
        end,
        name,
        body.byte_range if body else None,
        match["doc"][0].byte_range if "doc" in match else None,
        [owner.byte_range for owner in match["owner"]] if "owner" in match else (),
        "global" in match or (kind in VALUE_KINDS and "promoted" not in match and "returned" not in match),
        "clause" in match,
        not node.has_error,
        pattern,
        "promoted" in match,
        "first" in match,
    )
