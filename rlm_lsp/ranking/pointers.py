"""The files of a corpus that a query points at by path, by module name or in a stack trace."""

import re
from typing import NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.ranking.corpus import Corpus, module_name, module_parts
from rlm_lsp.ranking.query import Query

_PLACES = Limit(200, "Only the query's first {most} paths and dotted names were looked up.")
_FRAMES = Limit(100, "Only {most} of the query's {count} stack frames were looked up.")
_MOST_NAMESAKES = 3

_PATH = r"(?<![\w./\\@-])(?P<path>[\w./\\@-]{1,300}\.[A-Za-z]{1,6})"
_FUNCTION = r"(?P<function>[\w$.<>]{1,200})"

# Each style with whether it prints the innermost frame last. The first that matches a line reads it.
_STYLES = (
    (re.compile(rf'File "(?P<path>[^"]{{1,300}})", line (?P<line>\d{{1,7}})(?:, in {_FUNCTION})?'), True),  # Python
    (re.compile(rf"{_PATH}(?::(?P<line>\d{{1,7}}):?)?(?: in |→ ){_FUNCTION}"), True),  # pytest, IPython
    (re.compile(rf"\bat (?:async |new )?{_FUNCTION} ?\((?:\w+:/*)?{_PATH}:(?P<line>\d{{1,7}})"), False),  # JVM, JS
    (re.compile(rf"{_PATH}:(?P<line>\d{{1,7}}):in [`'](?:[\w: ]{{1,200}}[# ])?{_FUNCTION}"), False),  # Ruby
    (re.compile(rf"{_PATH}(?::line |:|#L|\()(?P<line>\d{{1,7}})"), False),  # Go, Rust, C#, PHP, compilers, links
)


class Frame(NamedTuple):
    parts: tuple[str, ...]
    """The folders and the name of its file."""
    line: int
    """0 if not given."""
    function: str
    """The bare name, or "" if not given."""


class TracedPlace(NamedTuple):
    path: str
    line: int
    function: str


def named_files(corpus: Corpus, query: Query) -> list[str]:
    """The files whose whole name is in the query's prose, with any folders that it gives."""
    found: list[str] = []
    names = {given: given.rpartition("/")[2] for given in _PLACES.take(query.file_names)}
    wanted = set(names.values())
    unranked = [path for path in corpus.unranked if path.rpartition("/")[2] in wanted] if wanted else []
    for given, name in names.items():
        paths = {*corpus.paths_by_module.get(module_name(name), ()), *corpus.paths_by_module.get(name, ()), *unranked}
        meant = sorted(path for path in paths if f"/{path}".endswith(f"/{given}") or given.endswith(f"/{path}"))
        sources = [path for path in meant if corpus.category_of(path) == "source"]
        if given in meant:
            found.append(given)
        elif len(sources or meant) <= _MOST_NAMESAKES:
            found += sources or meant
    return list(dict.fromkeys(found))


def named_paths(corpus: Corpus, query: Query) -> set[str]:
    """Those named as paths or modules, even in code. A bare name counts only with its folder or extension."""
    found: set[str] = set()
    for parts in _PLACES.take(query.places):
        for end, name in enumerate(parts, 1):
            endings = tuple(f".{extension}" for extension in parts[end : end + 1])
            shared = {
                path: _shared_tail(module_parts(path), parts[:end]) + path.endswith(endings)
                for path in corpus.paths_by_module.get(name, ())
            }
            found.update(_closest(shared, at_least=2))
    return found


def traced_places(corpus: Corpus, query: Query) -> list[TracedPlace]:
    """The frames that lie in this workspace, innermost first."""
    found = []
    for frame in _FRAMES.take(dict.fromkeys(frames_in(query.lines))):
        paths = corpus.paths_by_module.get(module_name("/".join(frame.parts)), ())
        shared = {path: _shared_tail(path.split("/"), list(frame.parts)) for path in paths}
        # Another project's file may have the same name, so a folder must agree too where both have one.
        agreeing = {path: n for path, n in shared.items() if n >= min(2, len(frame.parts), path.count("/") + 1)}
        if len(closest := _closest(agreeing, at_least=1)) <= 2:
            found += [TracedPlace(path, frame.line, frame.function) for path in closest]
    return found


def frames_in(lines: list[str]) -> list[Frame]:
    """Innermost first."""
    frames: list[Frame] = []
    votes_to_reverse = 0
    for line in lines:
        for style, innermost_last in _STYLES:
            if found := style.search(line):
                function = (found.groupdict().get("function") or "").rpartition(".")[2]
                frames.append(Frame(tuple(re.split(r"[/\\]+", found["path"])), int(found["line"] or 0), function))
                votes_to_reverse += 1 if innermost_last else -1
                break
    return frames[::-1] if votes_to_reverse > 0 else frames


def _shared_tail(first: list[str], second: list[str]) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return next((at for at, (one, other) in enumerate(pairs) if one != other), min(len(first), len(second)))


def _closest(shared: dict[str, int], at_least: int) -> list[str]:
    best = max([at_least, *shared.values()])
    return [path for path, length in shared.items() if length == best]
