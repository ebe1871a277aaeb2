"""The reply for references: counts, then sure uses, then doubtful ones. Tests lose their detail first."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition
from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.categories import category_of, is_source
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit, name_of, plural, span_of
from rlm_lsp.tools.references.find import References, is_aside
from rlm_lsp.tools.references.values import STATEMENT_CHARS, setting_text
from rlm_lsp.tools.use_lines import COUNT, FILES, NAMES, Row, use_rows

DEFAULT_CHARS = 4000
CHARS_PER_USE = 20
UNUSED_DEFINITIONS_SHOWN = 6
FEW_CALLERS = 4
"""So few in tests or fixtures are named, since their count would cost another call."""
# What tests may take unless the user sets the size, since few who ask need more of them.
TEST_CODE_CHARS = 250
_TEST_CHARS = {NAMES: 450, FILES: 250}


class _Detail(NamedTuple):
    source: int
    doubtful: int
    tests: int


_DETAILS = (
    _Detail(110, 110, 110),
    _Detail(110, 110, NAMES),
    _Detail(110, 110, FILES),
    _Detail(110, 110, COUNT),
    _Detail(110, NAMES, COUNT),
    _Detail(60, NAMES, COUNT),
    _Detail(110, FILES, COUNT),
    _Detail(60, FILES, COUNT),
    _Detail(60, COUNT, COUNT),
    _Detail(NAMES, NAMES, COUNT),
    _Detail(NAMES, FILES, COUNT),
    _Detail(NAMES, COUNT, COUNT),
)


def render_references(found: References, budget: int, is_size_set: bool) -> tuple[str, list[str]]:
    """Returns the text, and the notes on the uses that it leaves out."""
    if found.setting:
        in_tests = join_lines(*(row.text for row in use_rows(list(filter(found.is_aside, found.uses.found)), COUNT)))
        text, notes = setting_text(found.name, found.setting, budget - len(in_tests) - 20, is_size_set)
        return join_lines(text, in_tests and f"Outside source: {in_tests}"), notes
    header, uses = join_lines(_header(found), *lines_that_fit(found.origins, budget // 4)), found.uses.found
    tree = _caller_lines(found, budget // 2)
    room = budget - len(header) - len(tree) - 2
    aside = [use for use in uses if found.is_aside(use)]
    has_source = len(aside) < len(uses)
    for detail in _DETAILS:
        # Where a path or the facts leave only tests, they are what is wanted.
        rows = _until_over(_rows(found, detail if has_source else detail._replace(tests=detail.source)), room)
        text = join_lines(*(row.text for row in rows), *uses_not_shown(found, 0))
        is_capped = has_source and not is_size_set and len(text) <= room
        tests = sum(len(row.text) for row in use_rows(aside, detail.tests)) if is_capped else 0
        if len(text) <= room and (tests <= _TEST_CHARS.get(detail.tests, TEST_CODE_CHARS) or detail.tests == COUNT):
            return join_lines(header, text, tree), uses_not_shown(found, 0)
    kept = rows[
        : len(lines_that_fit((row.text for row in rows), room - len(join_lines(*uses_not_shown(found, len(uses))))))
    ]
    while kept and not kept[-1].uses:
        kept.pop()  # A heading with nothing under it.
    notes = uses_not_shown(found, len(uses) - sum(row.uses for row in kept))
    return join_lines(header, *(row.text for row in kept), *notes, tree), notes


def _until_over(rows: Iterator[Row], room: int) -> list[Row]:
    """Once a row has gone past the room, writing the rest would tell nothing more."""
    kept = []
    while room >= 0 and (row := next(rows, None)):
        kept.append(row)
        room -= len(row.text)
    return kept


def _header(found: References) -> str:
    counts, uses = Counter(map(_standing, found.uses.found)), found.uses
    if found.wired:
        return _wired_header(found)
    least = "at least " if uses.unread or found.unkept_lines else ""
    ids = list(dict.fromkeys(it.id for it in found.definitions))
    if not any(use.target for use in uses.found) and not ids:
        defined = "It is no symbol of any outline." if counts["possible"] else "No code defines it."
        return f"{shorten(found.name, 80)}: {least}{plural(len(uses.found), 'use')}, by its text. {defined}"
    parts = (
        [least + plural(counts["resolved"], "use")]
        if counts["resolved"] or not (counts["text"] or counts["wired"])
        else []
    )
    parts += [plural(counts["import"], "import")] if counts["import"] else []
    parts += [f"{counts[kind]:,} {kind}" for kind in ("indirect", "wired", "possible") if counts[kind]]
    parts += [f"{counts['text']:,} in text"] if counts["text"] else []
    parts += [f"{plural(uses.ruled_out, 'namesake')} ruled out"] if uses.ruled_out else []
    defined = _places(found.definitions) if len(ids) == 1 else f"{len(ids):,} times"
    return f"{found.name}: {', '.join(parts)}. Defined: {defined}"


def _standing(use: Use) -> str:
    return "wired" if use.link else "import" if use.role == "import" else use.certainty


def _wired_header(found: References) -> str:
    lines, listed = [], {(use.path, use.line) for use in found.uses.found}
    for named in found.wired[:UNUSED_DEFINITIONS_SHOWN]:
        lines.append(f"{named.label}: {plural(len(named.uses), 'use')}.")
        lines += [
            f"  {use.path} L{use.line}: {shorten(use.code, STATEMENT_CHARS)}"
            for use in named.places[:UNUSED_DEFINITIONS_SHOWN]
            if (use.path, use.line) not in listed
        ]
        lines += [
            f"  runs {name_of(it.symbol)} {it.path} {span_of(it.symbol)}"
            for it in named.handlers[:UNUSED_DEFINITIONS_SHOWN]
        ]
    more = len(found.wired) - UNUSED_DEFINITIONS_SHOWN
    return join_lines(*lines, f"{more:,} more match." if more > 0 else "")


def _length(definition: Definition) -> int:
    """Of several declarations, the longest is the one with the body."""
    return definition.symbol.end_line - definition.symbol.start_line


def _places(declarations: list[Definition]) -> str:
    *others, main = sorted(declarations, key=_length)
    lines = " ".join(f"L{it.symbol.name_line}" for it in others[:UNUSED_DEFINITIONS_SHOWN])
    lines += " …" if others[UNUSED_DEFINITIONS_SHOWN:] else ""
    return f"{main.path} {name_of(main.symbol)} {span_of(main.symbol)}" + (f", and at {lines}" if lines else "")


def _rows(found: References, detail: _Detail) -> Iterator[Row]:
    definitions = {it.id: it for it in sorted(found.definitions, key=_length)}
    groups: dict[tuple[str, str], list[Use]] = {("resolved", it.id): [] for it in found.definitions}
    # Which test double a test goes through tells nothing.
    vias = {it.via for it in found.uses.found if not found.is_aside(it) or is_source(it.via.partition("::")[0])}
    for use in found.uses.found:
        key = use.target if use.certainty == "resolved" else use.via if use.via in vias else ""
        group = ("wired", f"{use.link} {use.via}".strip()) if use.link else (use.certainty, key)
        groups.setdefault(group, []).append(use)
    unused = [definitions[key] for (_, key), uses in groups.items() if not uses] if len(definitions) > 1 else []
    for (certainty, key), uses in groups.items():
        if not uses:
            continue
        if certainty == "resolved" and len(definitions) > 1:
            yield Row(f"== {key} {span_of(definitions[key].symbol)}: {plural(len(uses), 'use')}")
        elif certainty == "wired":
            yield Row(f"== wired by {key}")
        elif certainty == "indirect":
            yield Row(f"== indirect, via {key.rpartition('::')[2]}" if key else "== indirect")
        elif certainty != "resolved" and definitions:
            doubt = (
                "same name, not decided" if found.has_namesakes else "not proved, but nothing else here has the name"
            )
            yield Row(f"== possible ({doubt})" if certainty == "possible" else "== in text")
        width = detail.source if certainty in ("resolved", "indirect", "wired") or not definitions else detail.doubtful
        rows = list(use_rows([use for use in uses if not found.is_aside(use)], width, found.name))
        # A group's id has just named its own file.
        is_repeated = (
            certainty == "resolved" and len(definitions) > 1 and rows and rows[0] == (definitions[key].path, 0)
        )
        yield from rows[1:] if is_repeated else rows
        aside = [use for use in uses if found.is_aside(use)]
        named = aside if _are_few(aside) else [use for use in aside if certainty != "text" and _is_in_no_test(use)]
        named = named if _are_few(named) else []
        is_no_test = certainty != "text" and all(map(_is_in_no_test, named))
        yield from use_rows(named, width if is_no_test else min(max(detail.tests, NAMES), width), found.name)
        yield from use_rows([use for use in aside if use not in named], min(detail.tests, width), found.name)
    if unused:
        shown = "; ".join(f"{it.id} {span_of(it.symbol)}" for it in unused[:UNUSED_DEFINITIONS_SHOWN])
        more = len(unused) - UNUSED_DEFINITIONS_SHOWN
        yield Row(f"== no resolved use: {shown}" + (f"; {more:,} more" if more > 0 else ""))
    yield from _implementation_rows(found, detail)


def _are_few(uses: list[Use]) -> bool:
    return len({(use.path, use.enclosing) for use in uses}) <= FEW_CALLERS


def _is_in_no_test(use: Use) -> bool:
    """A fixture, a seed or an example may run outside the tests, so a count of "tests" would hide it."""
    is_ours = category_of(use.path) not in ("generated", "vendored")
    return is_ours and not use.is_in_a_test and category_of(use.path.rpartition("/")[2]) != "test"


def _implementation_rows(found: References, detail: _Detail) -> Iterator[Row]:
    defined = {it.id for it in found.definitions}
    others = [it for it in found.implementations if it.id not in defined]
    shown = [it for it in others if detail.tests >= NAMES or not is_aside(it)] or others
    by_file: dict[str, dict[str, str]] = {}
    for it in shown:
        names = by_file.setdefault(it.path, {})
        names[it.id] = f"{names.get(it.id, name_of(it.symbol))} L{it.symbol.name_line}"
    if total := len({it.id for it in others}):
        count = f"{'' if found.has_all_implementations else 'at least '}{plural(total, 'implementation')}"
        hidden = total - len({it.id for it in shown})
        yield Row(f"== {count}" + (f", {hidden:,} in tests not shown" if hidden else ""))
        yield from (Row(f"{path} {'; '.join(names.values())}") for path, names in by_file.items())


def _caller_lines(found: References, room: int) -> str:
    lines, files = [], dict[int, str]()
    for level, caller, use, unshown in found.callers:
        files[level] = caller.path
        mark = {"indirect": f" (via {use.via.rpartition('::')[2]})", "possible": " (possible)"}.get(use.certainty, "")
        place = f"{'' if files[level - 1] == caller.path else ' ' + caller.path} L{use.line}{mark}" if level else ""
        lines.append(f"{'  ' * level}{name_of(caller.symbol)}{place}" + (f" (+{unshown} callers)" if unshown else ""))
    kept = lines_that_fit(lines, room - 80)
    more = f"{len(lines) - len(kept):,} more: ask refs of one caller." if len(kept) < len(lines) else ""
    return join_lines("== callers' callers, in source", *kept, more) if lines else ""


def uses_not_shown(found: References, unshown: int) -> list[str]:
    rest = [f"{unshown + found.unkept_lines:,} more uses"] if unshown + found.unkept_lines else []
    rest += [f"{plural(len(found.uses.unread), 'more file')} with the word"] if found.uses.unread else []
    return [f"Not shown: {' and '.join(rest)}. Narrow with path."] if rest else []


def references_notes(found: References) -> list[str]:
    elsewhere = found.files_elsewhere
    return [
        f"The word is also in {plural(elsewhere, 'file')} outside this path." if elsewhere else "",
        f"Docs: {plural(found.documents, 'file')}." if found.documents else "",
        found.note,
    ]
