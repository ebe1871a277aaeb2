"""What references add for a setting or another value: what it starts as, and where it takes effect."""

import re
from collections.abc import Callable, Iterator

from rlm_lsp.analysis.cursor import definitions_on_line
from rlm_lsp.analysis.expressions import stored_parameter_line
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.settings.find import FAR, NEAR, Place, Setting, find_setting
from rlm_lsp.analysis.settings.mentions import is_getter_of_setting
from rlm_lsp.analysis.settings.spelling import is_key
from rlm_lsp.analysis.statements import is_logging, statement_at
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, LABEL_KINDS, TYPE_KINDS, VALUE_KINDS
from rlm_lsp.tools.phrasing import join_lines, name_of, plural

STATEMENT_CHARS = 160
LINE_CHARS = 460
BRIEF_CHARS = 1350
"""Places that are not near the setting are shown only while the reply is shorter than this."""
SHORT_CHARS, ONCE_DERIVED = 1000, 2.4
SPELLINGS_SHOWN = 4
DEFINITIONS = Limit(4, "It has {count} definitions, so their defaults are not shown. Qualify it, or give an id.")
DEFAULTS = Limit(3, "Only {most} of the {count} constants that may be its default are shown.")

_DEFAULT = re.compile(r"\w*(?i:default)\w+|[A-Z][A-Z\d]*_[A-Z\d_]+")
_HEADINGS = {
    "default": "== its default, and where it is set",
    "copy": "== copied",
    "effect": "== where it takes effect",
    "override": "== overridden in a subclass",
}


def origins_of(program: Program, definitions: list[Definition], shown: set[tuple[str, int]]) -> list[str]:
    """Returns the lines that define a value and its defaults, but for those that are `shown` as its uses."""
    values = [definition for definition in definitions if definition.symbol.kind in VALUE_KINDS]
    own = values if values and DEFINITIONS.allows(len(definitions)) else []
    defaults = DEFAULTS.take([found for found in dict.fromkeys(_defaults(program, own)) if found not in definitions])
    origins = []
    for value in (*own, *defaults):
        file, line = program.file(value.path), stored_parameter_line(program, value) or value.symbol.name_line
        code = statement_at(file, line).text if file and (value.path, line) not in shown else ""
        if "=" in code or "`" in code:  # A Go field's tag may hold its default.
            path = "" if len(definitions) == 1 and value.path == definitions[0].path else f"{value.path} "
            origins.append(f"  {path}L{line}: {shorten(code, STATEMENT_CHARS)}")
    return origins


def setting_named(
    program: Program, given: str, definitions: list[Definition], depth: int, is_wanted: Callable[[str], bool]
) -> Setting | None:
    """Returns None for a function or a type, and for a name that leads nowhere."""
    if depth < 2:
        return None
    named = [found for found in definitions if found.symbol.name in given and found.symbol.kind not in LABEL_KINDS]
    in_source = [found for found in named if is_source(found.path)]
    values = [found for found in in_source if found.symbol.kind in VALUE_KINDS or is_getter_of_setting(program, found)]
    if not values and any(found.symbol.kind in CALLABLE_KINDS | TYPE_KINDS for found in in_source or named):
        return None
    is_id = bool(values) and (
        "::" in given or any(found.symbol.qualified.endswith(given) for found in values if "." in given)
    )
    setting = find_setting(
        program, given if is_key(given) and not is_id else "", values if is_id or len(values) == 1 else [], depth
    )
    setting.places = [place for place in setting.places if place.role == "default" or is_wanted(place.use.path)]
    return setting if any(place.use.certainty != "text" for place in setting.places) else None


def setting_text(name: str, setting: Setting, budget: int, is_size_set: bool) -> tuple[str, list[str]]:
    """Returns the text, and a note on the places that it leaves out."""
    others = [spelling for spelling in setting.spellings if spelling != name][:SPELLINGS_SHOWN]
    header = shorten(name, 80) + (f", also as {shorten(', '.join(others), 160)}" if others else "")
    shown: list[Place] = []
    left_out = 0
    for place in sorted(setting.places, key=_rank):
        alike = sum((other.role == "default") == (place.role == "default") for other in shown)
        is_spare = place.distance >= FAR and alike >= 2 - (place.role == "default") and not is_size_set
        if any(_holds(other, place) for other in shown) or (is_spare and not _is_next_step(place, shown)):
            continue
        longer = [*(other for other in shown if not _holds(place, other)), place]
        room = budget - 80 if is_size_set else min(budget - 80, _room(place, alike))
        if len(header) + len(_sections(longer)) <= (min(room, SHORT_CHARS) if is_spare else room):
            shown = longer
        else:
            left_out += not is_spare
    notes = [f"Not shown: {plural(left_out, 'place')} further from it."] if left_out else []
    return join_lines(header, _sections(shown), *notes), notes


def _rank(place: Place) -> float:
    return place.distance + {"default": -0.5, "effect": 0, "passing": 0.7, "copy": 0.7, "override": 0}[place.role]


def _is_next_step(place: Place, shown: list[Place]) -> bool:
    """Tells whether it is a function's first sure use of something made from the setting, such as a pool."""
    use = place.use
    is_new = all((other.use.path, other.use.enclosing) != (use.path, use.enclosing) for other in shown)
    is_sure = use.certainty == "resolved" and not is_logging(use.code)
    return place.role == "effect" and place.distance < ONCE_DERIVED and is_new and is_sure


def _room(place: Place, alike: int) -> int:
    """Returns how long the reply may be with this place, when its section has so many already."""
    if place.role == "default":
        return 3 * BRIEF_CHARS if alike < 3 and place.distance < NEAR else BRIEF_CHARS * 2 // 3
    return 3 * BRIEF_CHARS if _rank(place) < NEAR * 0.8 or alike < 3 else BRIEF_CHARS


def _holds(outer: Place, inner: Place) -> bool:
    if outer.use.path != inner.use.path or inner.use.line not in outer.lines:
        return False
    # A test that only leads to the default is part of it.
    if outer.role == "default" and inner.role == "effect" and outer.lines.start == inner.lines.start:
        return inner.lines.stop <= outer.lines.stop or inner.use.code in outer.use.code
    return inner.use.code in outer.use.code


def _sections(places: list[Place]) -> str:
    lines = []
    deciders = {(place.use.path, place.use.enclosing) for place in places if place.role in ("effect", "passing")}

    def section_of(place: Place) -> str:
        """A copy stays with the lines of its function that use it."""
        holder = place.use.enclosing
        is_beside_effect = holder and holder.kind in CALLABLE_KINDS and (place.use.path, holder) in deciders
        return "effect" if place.role == "passing" or (place.role == "copy" and is_beside_effect) else place.role

    for role, heading in _HEADINGS.items():
        by_file: dict[str, list[Place]] = {}
        for place in places:
            if section_of(place) == role:
                by_file.setdefault(place.use.path, []).append(place)
        lines += [heading] if by_file else []
        for path, of_file in by_file.items():
            lines += [path, *_rows(sorted(of_file, key=lambda place: place.use.line))]
    return join_lines(*lines)


def _rows(places: list[Place]) -> Iterator[str]:
    holder = ""
    for use in (place.use for place in places):
        name = name_of(use.enclosing) if use.enclosing and use.enclosing.kind not in VALUE_KINDS else ""
        mark = " (possible)" if use.certainty == "possible" else ""
        label = f"{name} " if name and name != holder else "  " if name else ""
        yield f"  {label}L{use.line}{mark}: {shorten(use.code, LINE_CHARS)}"
        holder = name


def _defaults(program: Program, values: list[Definition]) -> Iterator[Definition]:
    """Yields the constants that their lines name."""
    for value in values:
        if file := program.file(value.path):
            named = definitions_on_line(program, file, value.symbol.name_line)
            yield from (
                found for found in named if found.symbol.kind in VALUE_KINDS and _DEFAULT.fullmatch(found.symbol.name)
            )
