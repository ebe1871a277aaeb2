"""Uses as lines of a reply: by file, then under the definition that holds them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.text import shorten
from rlm_lsp.syntax.categories import category_of
from rlm_lsp.tools.phrasing import name_of

NAMES, FILES, COUNT = 0, -1, -2
"""Details below any width of code: callers' names, files with counts, and one count."""
LINES_PER_SYMBOL = 8
NAMES_PER_ROW = 6
FOLDERS_NAMED = 3
ALIKE_SHARING_A_ROW = 3


class Row(NamedTuple):
    text: str
    uses: int = 0
    """How many it stands for."""


def use_rows(uses: Sequence[Use], detail: int) -> Iterator[Row]:
    """`detail` is the width of a line's code, or NAMES, FILES or COUNT."""
    by_file: dict[str, list[Use]] = {}
    for use in uses:
        by_file.setdefault(use.path, []).append(use)
    if detail == COUNT and len(by_file) > 1:
        tops = list(dict.fromkeys(path.partition("/")[0] for path in by_file))
        where = ", ".join(tops[:FOLDERS_NAMED]) + (", …" if len(tops) > FOLDERS_NAMED else "")
        are_tests = all(category_of(it.path) == "test" or it.is_in_a_test for it in uses)
        yield Row(f"{len(uses):,} in {'tests, in ' * are_tests}{len(by_file):,} files under {where}", len(uses))
        return
    for path, its in by_file.items():
        are_inline_tests = category_of(path) != "test" and all(it.is_in_a_test for it in its)
        count = Row(f"{path} ({len(its)}{' in tests' * are_inline_tests})", len(its))
        yield from _file_rows(path, its, detail) if detail >= NAMES else [count]


def use_json(use: Use) -> dict[str, Any]:
    place = {"path": use.path, "line": use.line, "column": use.column, "role": use.role}
    found = place | {"enclosing": use.enclosing.qualified if use.enclosing else None, "code": use.code}
    extras = {"via": use.via, "definition": use.target, "link": use.link}
    return found | {"certainty": use.certainty} | {key: value for key, value in extras.items() if value}


def _file_rows(path: str, uses: list[Use], width: int) -> Iterator[Row]:
    imports = [use for use in uses if use.role == "import" and not use.enclosing]
    by_symbol: dict[str, list[Use]] = {}
    for use in uses:
        if use.role != "import" or use.enclosing:
            by_symbol.setdefault(name_of(use.enclosing) if use.enclosing else "(top level)", []).append(use)
    yield Row(path + (f" (import {_line_numbers(imports)})" if imports and not by_symbol else ""), len(imports))
    if not width and by_symbol:
        for start in range(0, len(by_symbol), NAMES_PER_ROW):
            some = list(by_symbol.items())[start : start + NAMES_PER_ROW]
            names = (f"{name} {_line_numbers(its)}" for name, its in some)
            yield Row("  " + "; ".join(names), sum(len(its) for _, its in some))
        return
    alike: dict[str, list[str]] = {}
    for name, its in by_symbol.items():
        if len({use.code for use in its}) == 1:
            alike.setdefault(its[0].code, []).append(name)
    for name, its in by_symbol.items():
        if name in (sharing := alike.get(its[0].code, [])) and len(sharing) >= ALIKE_SHARING_A_ROW:
            if name == sharing[0]:
                places = "; ".join(f"{it} {_line_numbers(by_symbol[it])}" for it in sharing)
                yield Row(f"  {places}: {shorten(its[0].code, width)}", sum(len(by_symbol[it]) for it in sharing))
            continue
        by_code: dict[str, list[Use]] = {}
        for use in its:
            by_code.setdefault(use.code, []).append(use)
        for at, (code, same) in enumerate(by_code.items()):
            yield Row(f"  {' ' if at else name} {_line_numbers(same)}: {shorten(code, width)}", len(same))


def _line_numbers(uses: list[Use]) -> str:
    distinct = list(dict.fromkeys(use.line for use in uses))
    more = f" +{len(distinct) - LINES_PER_SYMBOL}" if len(distinct) > LINES_PER_SYMBOL else ""
    return " ".join(f"L{line}" for line in distinct[:LINES_PER_SYMBOL]) + more
