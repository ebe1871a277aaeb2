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
from rlm_lsp.tools.phrasing import lines_that_fit, name_of, plural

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
    left = _counts_from(found.files, offset)
    category = {path: category_in(found.catalog, path) for path in left}
    code = {file.path: file.code for file in found.files} if context else {}
    matches = list(itertools.islice(found.matches(offset), budget // SMALLEST_ENTRY))

    def reply(shown: int, rest: Iterable[str]) -> str:
        return "\n".join([*_in_full(matches[:shown], code, context), *rest])

    def others(after: int) -> list[str]:
        return list(_by_category(_without(left, after), category, offset + after))

    # Whole categories first: a part of the tests' lines would tell less than their count does.
    sizes = Counter[Category]()
    for path, count in left.items():
        sizes[category[path]] += count
    ends = list(itertools.accumulate(sizes.values()))
    if not offset and list(sizes)[:2] == ["source", "test"] and (source := ends[0]) <= len(matches):
        tests = matches[source : ends[1]]
        is_few = len(tests) == sizes["test"] and _size(_in_full(tests, code, context)) <= _TEST_LINES_CHARS
        names = [f"{len(tests):,} more in tests (for the lines: offset={source}):", *_as_names(tests)]
        is_named = len(tests) == sizes["test"] and _size(names) <= _TEST_NAMES_CHARS
        if not is_few and is_named and len(text := reply(source, [*names, *others(ends[1])])) <= budget:
            return text, source
        ends = ends if is_few else ends[:1]
    for end in reversed(ends):
        if end <= len(matches) and len(text := reply(end, others(end))) <= budget:
            return text, end

    leading, later = ends[0], others(ends[0])
    if not offset and leading <= len(matches):

        def with_names(shown: int) -> str:
            heading = f"{leading - shown:,} more, by definition (for the lines: offset={shown}):"
            return reply(shown, [heading, *_as_names(matches[shown:leading]), *later])

        if shown := _most(lambda count: len(with_names(count)) <= budget, leading - 1):
            return with_names(shown), shown

    def heading(shown: int) -> str:
        return f"{leading - shown:,} more in {_LABELS[next(iter(sizes))]}: offset={offset + shown}"

    room = budget if offset else int(budget * _SHARE_FOR_LINES)
    shown = _most(lambda n: len(reply(n, [heading(n), *later])) <= room, min(leading - 1, len(matches))) or 1
    ending = [heading(shown)] if shown < leading else []
    if not offset:
        rest = {path: count for path, count in _without(left, shown).items() if category[path] == next(iter(sizes))}
        ending += _as_counts(rest, budget - len(reply(shown, [*ending, *later])))
    text = reply(shown, [*ending, *later])
    if len(text) > budget:
        note = f"\n{sum(left.values()) - shown:,} more: offset={offset + shown}" if len(matches) > shown else ""
        text = reply(shown, [])[: budget - len(note)] + note
    return text, shown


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
