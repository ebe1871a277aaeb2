"""Uses that go by wiring, and texts that only a convention gives a meaning to: URLs, keys, templates and columns."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.regions import definition_of_region, definition_running
from rlm_lsp.analysis.statements import MAX_CODE_CHARS, code_of
from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import split_lines
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.wiring import graph
from rlm_lsp.wiring.conventions.templates.files import is_template as is_template
from rlm_lsp.wiring.conventions.templates.rendering import all_renderers_of
from rlm_lsp.wiring.frames import Mention

DEFINITIONS = Limit(8, "Wiring was looked up for only {most} of the {count} definitions.")


class Wired(NamedTuple):
    """What a text means by a convention."""

    label: str
    places: list[Use]
    """Where it is defined or registered."""
    handlers: list[Definition]
    uses: list[Use]


def wired_uses(
    program: Program, definitions: list[Definition], is_wanted: Callable[[str], bool] = lambda path: True
) -> list[Use]:
    found = []
    for definition in DEFINITIONS.take(definitions):
        mentions = (
            mention for it in declarations_of(program, definition) for mention in graph.all_mentions_of(program, it)
        )
        found += uses_at(program, (mention for mention in mentions if is_wanted(mention.path)), definition.id)
    return found


def wired_by_text(program: Program, text: str) -> list[Wired]:
    return [
        Wired(
            named.label,
            uses_at(program, named.places),
            list(dict.fromkeys(definition_of_region(frame.region) for frame in named.frames)),
            uses_at(program, named.mentions),
        )
        for named in graph.named(program, text)
    ]


def renderers_of(program: Program, path: str) -> list[Definition]:
    """The definitions that render a template, or one that includes it. Empty for any other file."""
    nodes = all_renderers_of(program, path) if is_template(path) else []
    return list(dict.fromkeys(map(definition_running, nodes)))


def means_something_else(program: Program, definitions: list[Definition], path: str, line: str) -> bool:
    """Whether a convention knows that a line which spells their name is about none of them."""
    conventions = graph.conventions_for(program)
    return bool(definitions) and all(
        any(it.explains_text(found, path, line) for it in conventions) for found in definitions
    )


def decorators_of(program: Program, definition: Definition) -> list[str]:
    """As they are written."""
    marks = (mark.source for found in declarations_of(program, definition) for mark in found.decorators)
    return [" ".join((mark if mark.startswith(("@", "#", "[")) else f"@{mark}").split()) for mark in marks]


def uses_at(program: Program, mentions: Iterable[Mention], target: str = "") -> list[Use]:
    found: dict[tuple[str, int], Use] = {}
    lines: dict[str, list[str]] = {}
    for kind, path, line, column, end_column, certainty, label, node in mentions:
        enclosing: Symbol | None
        if node:
            code = code_of(node.file, line, column)[0]
            enclosing = node.file.symbol_around(node.file.lines.offset(line, column))
        else:
            text = lines.get(path) or lines.setdefault(path, split_lines(program.text(path)))
            code = text[line - 1].strip()[:MAX_CODE_CHARS] if line <= len(text) else ""
            enclosing = next(reversed(program.outline(path).enclosing(line)), None)
        use = Use(path, line, column, end_column, "call", certainty, label, enclosing, code, target, kind)
        found.setdefault((path, line), use)
    return sorted(found.values(), key=lambda use: (use.path, use.line))
