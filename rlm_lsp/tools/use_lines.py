"""Uses as lines of a reply: by file, then under the definition that holds them."""

import re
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
WIDTH_FOR_LAST_ARGUMENT = 100

_LAST_ARGUMENT = re.compile(r", [^,()]{1,24}\)[;: {]*$")


class Row(NamedTuple):
    text: str
    uses: int = 0
    """How many it stands for."""


def use_rows(uses: Sequence[Use], detail: int, word: str = "") -> Iterator[Row]:
    """`detail` is the width of a line's code, or NAMES, FILES or COUNT. Long code is cut around `word`."""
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
        yield from _file_rows(path, its, detail, word) if detail >= NAMES else [count]


def use_json(use: Use) -> dict[str, Any]:
    place = {"path": use.path, "line": use.line, "column": use.column, "role": use.role}
    found = place | {"enclosing": use.enclosing.qualified if use.enclosing else None, "code": use.code}
    extras = {"via": use.via, "definition": use.target, "link": use.link}
    return found | {"certainty": use.certainty} | {key: value for key, value in extras.items() if value}


def _file_rows(path: str, uses: list[Use], width: int, word: str) -> Iterator[Row]:
    imports = [use for use in uses if use.role == "import" and not use.enclosing]
    by_symbol: dict[str, list[Use]] = {}
    for use in uses:
        if use.role != "import" or use.enclosing:
            by_symbol.setdefault(name_of(use.enclosing) if use.enclosing else "(top level)", []).append(use)
    yield Row(path + (f" (import {_line_numbers(imports)})" if imports and not by_symbol else ""), len(imports))
    if not width and by_symbol:
        holders = list(by_symbol.items())
        for start in range(0, len(holders), NAMES_PER_ROW):
            some = holders[start : start + NAMES_PER_ROW]
            names = (f"{name} {_line_numbers(its)}" for name, its in some)
            yield Row("  " + "; ".join(names), sum(len(its) for _, its in some))
        return
    alike: dict[str, list[str]] = {}
    for name, its in by_symbol.items():
        if len({use.code for use in its}) == 1:
            alike.setdefault(its[0].code, []).append(name)
    shared = {name: names for names in alike.values() if len(names) >= ALIKE_SHARING_A_ROW for name in names}
    for name, its in by_symbol.items():
        if sharing := shared.get(name):
            if name == sharing[0]:
                places = "; ".join(f"{other} {_line_numbers(by_symbol[other])}" for other in sharing)
                yield Row(f"  {places}: {_cut(its[0], width, word)}", sum(len(by_symbol[other]) for other in sharing))
            continue
        by_code: dict[str, list[Use]] = {}
        for use in its:
            by_code.setdefault(use.code, []).append(use)
        for at, same in enumerate(by_code.values()):
            yield Row(f"  {' ' if at else name} {_line_numbers(same)}: {_cut(same[0], width, word)}", len(same))


def _cut(use: Use, width: int, word: str) -> str:
    """A call that is too long keeps its last argument, which is often the flag that tells it from the other calls."""
    code, word = use.code, word or use.target.rpartition("::")[2].rpartition(".")[2]
    last = _LAST_ARGUMENT.search(code) if len(code) > width >= WIDTH_FOR_LAST_ARGUMENT else None
    return _around(code[: last.start()], width, word) + last[0] if last else _around(code, width, word)


def _around(code: str, width: int, word: str) -> str:
    """Code that is too long keeps its start and the part from the name on."""
    found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", code) if word and len(code) > width else None
    if not found or found.end() <= width * 3 // 4:
        return shorten(code, width)
    head = width // 4
    start = min(found.start() - width // 6, len(code) - (width - head - 2))
    start = code.rfind(" ", max(start - 8, head), start) + 1 or start
    return shorten(f"{code[:head].rstrip()}… {code[start:]}" if start > head else code, width)


def _line_numbers(uses: list[Use]) -> str:
    distinct = list(dict.fromkeys(use.line for use in uses))
    more = f" +{len(distinct) - LINES_PER_SYMBOL}" if len(distinct) > LINES_PER_SYMBOL else ""
    return " ".join(f"L{line}" for line in distinct[:LINES_PER_SYMBOL]) + more
