"""A grep's reply. Over its budget it gives up lines for the names that hold them, then names for counts."""

import bisect
import itertools
import posixpath
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from rlm_lsp.syntax.categories import Category
from rlm_lsp.syntax.outline import SECTION_SEPARATOR, Symbol
from rlm_lsp.tools.grep.find import Found, Match, category_in
from rlm_lsp.tools.grep.scan import FileHits
from rlm_lsp.tools.phrasing import lines_that_fit, name_of, page_of_lines, plural

_LABELS: dict[Category, str] = {
    "source": "source",
    "test": "tests",
    "example": "examples",
    "docs": "docs",
    "vendored": "vendored code",
    "generated": "generated files",
    "asset": "data, translations and lock files",
}
_FILES_WORTH_NAMING = 4
_TEST_LINES_CHARS = 400
_TEST_NAMES_CHARS = 450
"""What tests may take beside source, as lines or else as names. Past that they are counted."""
SMALLEST_ENTRY = 6
"""In characters, which bounds how many matches a reply can use."""
_SHARE_FOR_LINES = 0.5
"""Of a reply that can't even name every definition."""


def render(found: Found, offset: int, context: int, budget: int) -> tuple[str, int]:
    """The text, and how many matches it gives in full."""
    page = _Page(found, offset, context, budget)
    return page.with_tests_folded() or page.whole_categories() or page.with_names() or page.with_counts()


class _Page:
    """Each public method is one form of the reply, and gives None if that form does not fit."""

    def __init__(self, found: Found, offset: int, context: int, budget: int) -> None:
        self._offset, self._context, self._budget = offset, context, budget
        self._left = _counts_from(found.files, offset)
        self._category = {path: category_in(found.catalog, path) for path in self._left}
        self._code = {file.path: file.code for file in found.files} if context else {}
        self._matches = list(itertools.islice(found.matches(offset), budget // SMALLEST_ENTRY))
        self._sizes = Counter[Category]()
        for path, count in self._left.items():
            self._sizes[self._category[path]] += count
        self._ends = list(itertools.accumulate(self._sizes.values()))

    def with_tests_folded(self) -> tuple[str, int] | None:
        if self._offset or list(self._sizes)[:2] != ["source", "test"] or self._ends[0] > len(self._matches):
            return None
        source, end = self._ends[:2]
        tests = self._matches[source:end]
        if _size(_in_full(tests, self._code, self._context)) <= _TEST_LINES_CHARS:
            return None
        names = [f"{len(tests):,} more in tests (for the lines: offset={source}):", *_as_names(tests)]
        is_named = end <= len(self._matches) and _size(names) <= _TEST_NAMES_CHARS
        text = self._reply(source, [*names, *self._others(end)] if is_named else self._others(source))
        return (text, source) if len(text) <= self._budget else None

    def whole_categories(self) -> tuple[str, int] | None:
        """A part of a category's lines would tell less than its count does."""
        for end in reversed(self._ends):
            if end <= len(self._matches) and len(text := self._reply(end, self._others(end))) <= self._budget:
                return text, end
        return None

    def with_names(self) -> tuple[str, int] | None:
        leading, later = self._ends[0], self._others(self._ends[0])
        if self._offset or leading > len(self._matches):
            return None

        def reply(shown: int) -> str:
            heading = f"{leading - shown:,} more, by definition (for the lines: offset={shown}):"
            return self._reply(shown, [heading, *_as_names(self._matches[shown:leading]), *later])

        shown = _most(lambda count: len(reply(count)) <= self._budget, leading - 1)
        return (reply(shown), shown) if shown else None

    def with_counts(self) -> tuple[str, int]:
        offset, budget, reply, first = self._offset, self._budget, self._reply, next(iter(self._sizes))
        leading, later, kept = self._ends[0], self._others(self._ends[0]), len(self._matches)

        def heading(shown: int) -> str:
            return f"{leading - shown:,} more in {_LABELS[first]}: offset={offset + shown}"

        room = budget if offset else int(budget * _SHARE_FOR_LINES)
        shown = _most(lambda n: len(reply(n, [heading(n), *later])) <= room, min(leading - 1, kept)) or 1
        ending = [heading(shown)] if shown < leading else []
        if not offset:
            rest = {path: count for path, count in _without(self._left, shown).items() if self._category[path] == first}
            ending += _as_counts(rest, budget - len(reply(shown, [*ending, *later])))
        text = reply(shown, [*ending, *later])
        if len(text) > budget:
            note = f"\n{self._ends[-1] - shown:,} more: offset={offset + shown}" if kept > shown else ""
            text = reply(shown, [])[: budget - len(note)] + note
        return text, shown

    def _reply(self, shown: int, rest: Iterable[str]) -> str:
        return "\n".join([*_in_full(self._matches[:shown], self._code, self._context), *rest])

    def _others(self, after: int) -> list[str]:
        return list(_by_category(_without(self._left, after), self._category, self._offset + after))


def render_lines(matches: list[Match], budget: int) -> str:
    """For a few matches that were found in another way."""
    return page_of_lines(list(_in_full(matches, {}, 0)), 0, budget)


def _size(lines: Iterable[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def _most(fits: Callable[[int], bool], most: int) -> int:
    """The largest count from 1 that fits, or 0."""
    return bisect.bisect_left(range(1, most + 1), True, key=lambda count: not fits(count))


def _counts_from(files: list[FileHits], offset: int) -> dict[str, int]:
    return _without({file.path: file.total for file in files}, offset)


def _without(counts: dict[str, int], first: int) -> dict[str, int]:
    rest = {}
    for path, count in counts.items():
        if count > first:
            rest[path] = count - first
        first = max(first - count, 0)
    return rest


def _in_full(matches: list[Match], code: dict[str, dict[int, str]], context: int) -> Iterator[str]:
    for path, in_file in itertools.groupby(matches, lambda match: match.path):
        yield path
        hits = list(in_file)
        numbers, last = {hit.line for hit in hits}, 0
        for symbol, group in itertools.groupby(hits, _holder):
            lines = {hit.line: hit.code.strip() for hit in group}
            if context:
                lines = _with_context(lines, code[path], context, last, numbers)
            last = max(lines)
            if symbol and not context and (own := lines.pop(symbol.start_line, None)):
                name = "" if symbol.qualified in own else f"{_name(symbol)} "
                yield f"  {name}L{symbol.start_line}{f'-{symbol.end_line}' * _is_long(symbol)}: {own}"
            elif symbol:
                yield f"  {_name(symbol)}" + (f" L{symbol.start_line}-{symbol.end_line}" if _is_long(symbol) else "")
            indent = "    " if symbol else "  "
            yield from (f"{indent}{n}{':' if n in numbers else '-'} {text}".rstrip() for n, text in lines.items())


def _holder(match: Match) -> Symbol | None:
    """A one-line definition at the top of a file is its own heading, and a component's is the file's name."""
    symbol = match.enclosing
    is_evident = symbol and (symbol.kind == "component" or (not _is_long(symbol) and symbol.qualified in match.code))
    return None if is_evident else symbol


def _is_long(symbol: Symbol) -> bool:
    return symbol.end_line > symbol.start_line


def _name(symbol: Symbol) -> str:
    return SECTION_SEPARATOR.join(name_of(symbol).split(SECTION_SEPARATOR)[-2:])


def _with_context(
    hits: Iterable[int], code: dict[int, str], context: int, after: int, every_hit: set[int]
) -> dict[int, str]:
    """Context stops at a hit under another heading."""
    own = set(hits)
    stop = min((number for number in every_hit if number > max(own)), default=max(own) + context + 1)
    near = {number for hit in own for number in range(hit - context, hit + context + 1)}
    numbers = sorted(it for it in near if after < it < stop and it in code and (code[it] or it in own))
    return dict(zip(numbers, textwrap.dedent("\n".join(code[it] for it in numbers)).split("\n"), strict=True))


def _as_names(matches: list[Match]) -> Iterator[str]:
    for path, in_file in itertools.groupby(matches, lambda match: match.path):
        entries = [
            f"{_name(symbol) if symbol else ''} {','.join(str(hit.line) for hit in hits)}".lstrip()
            for symbol, hits in itertools.groupby(in_file, _holder)
        ]
        yield f"{path}: {'; '.join(entries)}"


def _as_counts(counts: dict[str, int], room: int) -> list[str]:
    """By file if that fits, else by the deepest folders that do."""
    by_folder: dict[str, list[str]] = {}
    for path, count in counts.items():
        folder, slash, name = path.rpartition("/")
        by_folder.setdefault(folder + slash, []).append(f"{name} {count}")
    lines = [f"  {folder}{' ' if folder and len(it) > 1 else ''}{', '.join(it)}" for folder, it in by_folder.items()]
    for depth in range(max((path.count("/") for path in counts), default=0), -1, -1):
        if len(lines_that_fit(lines, room)) == len(lines):
            return lines
        lines = ["  " + ", ".join(f"{place} {count}" for place, count in _rolled_up(counts, depth).most_common())]
    return []


def _rolled_up(counts: dict[str, int], depth: int) -> Counter[str]:
    places = Counter[str]()
    for path, count in counts.items():
        *folders, _ = path.split("/")
        places["/".join(folders[:depth]) + "/" if folders and depth else path] += count
    return places


def _by_category(counts: dict[str, int], category: dict[str, Category], offset: int) -> Iterator[str]:
    for kind, group in itertools.groupby(counts, category.__getitem__):
        paths = list(group)
        total, folder = sum(map(counts.__getitem__, paths)), posixpath.commonpath(paths)
        if len(paths) == 1 or (len(paths) > _FILES_WORTH_NAMING and _holds_only(folder, kind, category)):
            where = f'path="{folder}"'
        elif len(paths) <= _FILES_WORTH_NAMING:
            where = ", ".join(paths)
        else:
            where = f"{plural(len(paths), 'file')}, offset={offset}"
        yield f"{total:,} more in {_LABELS[kind]}: {where}"
        offset += total


def _holds_only(folder: str, kind: Category, category: dict[str, Category]) -> bool:
    """Whether a grep of the folder would start with this category."""
    inside = (other for path, other in category.items() if path.startswith(folder + "/"))
    return bool(folder) and next(inside) == kind
