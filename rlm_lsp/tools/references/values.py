"""What references add for a setting or another value: what it starts as, and where it goes from its uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rlm_lsp.analysis.cursor import definitions_on_line
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.statements import first_step, statement_at
from rlm_lsp.analysis.uses import Use
from rlm_lsp.analysis.value_flow import ValueFlow, follow_value, stored_parameter_line
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit
from rlm_lsp.tools.use_lines import NAMES, use_rows

STATEMENT_CHARS = 160
DEFINITIONS = Limit(4, "It has {count} definitions, so their defaults are not shown. Qualify it, or give an id.")
DEFAULTS = Limit(3, "Only {most} of the {count} constants that may be its default are shown.")
USES_FOLLOWED = Limit(40, "The value was followed from only the first {most} of its {count} uses. Narrow with path.")
LINES_PER_DEPTH = Limit(30, "The value's flow was cut short. Each level of depth follows {most} more lines.")

_DEFAULT = re.compile(r"\w*(?i:default)\w+|[A-Z][A-Z\d]*_[A-Z\d_]+")


@dataclass
class ValueStory:
    origins: list[str] = field(default_factory=list)
    """The lines that define it and its defaults."""
    flow: ValueFlow = field(default_factory=ValueFlow)
    statements: dict[Use, str] = field(default_factory=dict)

    def in_full(self, use: Use) -> Use:
        return use._replace(code=self.statements.get(use, use.code))


def story_of(program: Program, definitions: list[Definition], uses: list[Use], depth: int) -> ValueStory:
    """Empty for a function or a type. `uses` are those in source."""
    story, values = ValueStory(), [it for it in definitions if it.symbol.kind in VALUE_KINDS]
    if not values and any(it.symbol.kind in CALLABLE_KINDS | TYPE_KINDS for it in definitions):
        return story
    own = values if values and DEFINITIONS.allows(len(definitions)) else []
    lines = [(it.path, it.symbol.name_line) for it in own]
    shown = {(it.path, it.line) for it in uses}
    if depth > 1:
        uses = USES_FOLLOWED.take(uses)
        setters = [it for it in definitions if it.symbol.kind == "method"]
        story.flow = follow_value(program, uses, setters, LINES_PER_DEPTH.most * (depth - 1))
        if not story.flow.is_complete:
            LINES_PER_DEPTH.report()
        lines += sorted({(use.path, use.line) for use in uses})
        shown.update((it.path, it.line) for it in story.flow.uses if it not in story.flow.passing)
        for use in (*uses, *story.flow.uses):
            if use not in story.flow.passing and (file := program.file(use.path)):
                own_text, step = statement_at(file, use.line).text, first_step(file, use.line)
                added = f" {step.text}" if step and (use.path, step.line) not in shown else ""
                story.statements[use] = max(own_text + added, use.code, key=len)
    defaults = DEFAULTS.take([it for it in dict.fromkeys(_defaults(program, lines)) if it not in definitions])
    for it in (*own, *defaults):
        file, line = program.file(it.path), it.symbol.name_line
        line = stored_parameter_line(program, it) or line
        code = statement_at(file, line).text if file and (it.path, line) not in shown else ""
        if "=" in code or "`" in code:  # A Go field's tag may hold its default.
            path = "" if len(definitions) == 1 and it.path == definitions[0].path else f"{it.path} "
            story.origins.append(f"  {path}L{line}: {shorten(code, STATEMENT_CHARS)}")
    return story


def flow_text(story: ValueStory, room: int) -> str:
    """The lines that only pass the value on are named, and those where it takes effect are shown."""
    flow = story.flow
    uses = sorted(flow.uses, key=lambda it: (it.path, it.line))
    shown = {(it.path, it.enclosing) for it in uses if it not in flow.passing}
    ends = [story.in_full(it) for it in uses if (it.path, it.enclosing) in shown]
    passing = [it for it in uses if (it.path, it.enclosing) not in shown]
    lines = ["== where its value is checked or ends up", *(row.text for row in use_rows(ends, STATEMENT_CHARS))]
    lines += ["== passed on by", *(row.text for row in use_rows(passing, NAMES))] if passing else []
    kept = lines_that_fit(lines, room - 80)
    more = "" if kept == lines else f"{len(lines) - len(kept):,} more lines need a longer reply."
    return join_lines(*kept, more) if ends else ""


def _defaults(program: Program, lines: list[tuple[str, int]]) -> Iterator[Definition]:
    """The constants that these lines name."""
    for path, line in lines:
        if file := program.file(path):
            named = (found for found in definitions_on_line(program, file, line) if found.symbol.kind in VALUE_KINDS)
            yield from (found for found in named if _DEFAULT.fullmatch(found.symbol.name))
