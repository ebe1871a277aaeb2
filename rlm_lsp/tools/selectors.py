"""What a user's `symbol` names, in any of the ways in which people and models write one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.documents.inline import plain_text
from rlm_lsp.syntax.formats import language_of
from rlm_lsp.syntax.outline import SECTION_SEPARATOR, Symbol
from rlm_lsp.tools.phrasing import plural
from rlm_lsp.workspace.source_file import SourceFile

LINES_AROUND = 10
"""Shown on each side of a line that lies in no symbol."""
MAX_SELECTOR_CHARS = 1000

_PLACE = re.compile(
    r"(?P<unit>[Llp]|pages? |[Ll]ines? )?(?P<first>\d{1,9})(?:\s*(?:[-–:]|\.\.)\s*[Llp]?(?P<last>\d{1,9}))?"
)
_QUALIFIER_MARK = re.compile(r"::|->|(?<=\w)[#:\\](?=\w)")
_KEYWORD = re.compile(r"^(?:async def|def|class|function|func|fn|struct|interface|enum) +(?=\S+$)")
_QUOTED = re.compile(r"(`+|\*\*(?![/\\])(?!.*[/\\]\*\*$)|[\"'])((?:(?!\1).)+)\1", re.DOTALL)

_LINES = r"(?P<first>\d{1,9})(?:-L?(?P<last>\d{1,9}))?"
_HEADER = re.compile(rf"(?:Also: )?(?P<words>.+?)(?: #)? L{_LINES}(?: p\d+-\d+)?(?: \(.*\))?(?: #.*|:.*)?")
_FILE_AND_LINE = re.compile(rf"(?P<path>.+?)(?::L?|#L){_LINES}(?::.*)?")
_FRAMES = (
    re.compile(rf'File "(?P<path>.+)", line {_LINES}(?:, in .*)?'),  # Python
    re.compile(rf"at .*\((?P<path>[^()]+?):{_LINES}(?::\d+)?\)(?: ~?\[.*\])?"),  # JavaScript and the JVM
    re.compile(rf"at .* in (?P<path>.+):line {_LINES}"),  # .NET
    re.compile(rf"#\d+ (?P<path>.+?)\({_LINES}\): .*"),  # PHP
    re.compile(rf"(?:at |from )?(?P<path>\S+?):{_LINES}(?::.*| \+0x\w+)?"),  # Go, Ruby and Rust
)

_DECLARING = (
    "(?:abstract|async|class|const|def|default|defp|enum|export|final|fn|fun|func|function|interface|internal|let"
    "|override|private|protected|pub|public|static|struct|trait|type|val|var|void)"
)
_NAME = r"(?P<name>[\w$@.][\w$.:#\\>?!-]*?)(?:<.*?>)?"
_CALL = re.compile(rf"(?:(?:{_DECLARING}|new|await)\s(?:[^(]*?[\s*&])??)?{_NAME}\(.*", re.DOTALL)
_DECLARATION = re.compile(rf"(?:{_DECLARING}\s+)*{_NAME}(?:\s*[:;{{])?")
_GO_RECEIVER = re.compile(r"^(?:func\s+)?\((?:\w+\s+)?\*?(\w+)(?:\[.*?\])?\)[\s.]\s*(?=\w)")
_GO_FRAME = re.compile(
    r"(?:created by )?(?P<folders>[\w.~%-]+/)*(?P<name>[\w%-]+\.(?:\(\*?\w+(?:\[.*?\])?\)\.|\w+(?:\[.*?\])?\.)??\w+)"
    r"(?P<marks>(?:\[\.\.\.\])?(?:\.(?:func|gowrap|deferwrap)\d+(?:\.\d+)*|-range\d+)*(?:-fm)?)"
    r"(?P<ending>\((?:0x|[{.)]).*| in goroutine \d+)?"
)
_INNER_SCOPE = re.compile(r"(?<=\w)(?:\.<locals>|(?:::)?<(?:[^<>()]|<[^<>()]*>)*>)(?=(?:::|\.)\w)")
_MEMBER = re.compile(r"\s*[?!]*\.[\w(<]|(?:::|->)\w+\(|::\w")
_CALL_IN_CHAIN = re.compile(r"(?<=\w)\((?:[^()]|\([^()]*\))*\)(?=\.\w)")
_OWN_RECEIVER = re.compile(r"^(?:self\.|this\.|cls\.|Self::|\$this->|@(?=[\w.]+$))")
_PACKAGE_LINE = re.compile(r"^[ \t]*(?:package|namespace|module|library)[ \t]+([\w.\\]+)", re.MULTILINE)

Read = Callable[[str], SourceFile]


class Selector(NamedTuple):
    path: str = ""
    """As it was written."""
    name: str = ""
    line: int | None = None
    last_line: int | None = None
    exact: bool = False
    """An id, whose name is the whole qualified name."""


def parse_selector(text: str, read: Read | None = None) -> Selector:
    """Takes a name in quotes or call syntax, an id, `file:12`, `file#L12`, or a header from one of our replies.

    Anything else is all name. `read` settles whether an ambiguous word is a file; without it, its extension does.
    """
    text = unquoted(text)
    if len(text) > MAX_SELECTOR_CHARS:
        return Selector(name=text)
    if header := _HEADER.fullmatch(text):
        path, name = _path_and_name(header["words"], read)
        source = _opened(path, read) if path else None
        return Selector(path, name if source and named_in(source, name) else _plain_name(name), *_line_range(header))
    place = next(filter(None, (form.fullmatch(text) for form in (*_FRAMES, _FILE_AND_LINE))), None)
    if place and (_has_known_format(place["path"]) or _opened(place["path"], read)):
        return Selector(place["path"], "", *_line_range(place))
    return _in_named_file(text, read) or Selector(name=_plain_name(text))


def _in_named_file(text: str, read: Read | None) -> Selector | None:
    """An id, or a path and a name with `:`, `#` or a space between. Only the disk tells those from a message."""
    for mark in re.finditer(r"(?<=\S)(::|[:# ])(?=.)", text):
        path, rest, is_id = text[: mark.start()], text[mark.end() :].strip(), mark[0] == "::"
        if is_id or _has_known_format(path):
            source, plain = _opened(path, read), Selector(path, _plain_name(rest), exact=is_id)
            for selector in (plain._replace(name=rest), plain):
                if source and chosen(source, selector):
                    return selector
            if is_id and (_has_known_format(path) or "/" in path):
                return plain
    return None


def unquoted(text: str) -> str:
    text = text.strip()
    while quoted := _QUOTED.fullmatch(text):
        text = quoted[2].strip()
    return text


def _plain_name(text: str) -> str:
    text = unquoted(text)
    code = _INNER_SCOPE.sub("", _GO_RECEIVER.sub(r"\1.", _go_function(text)))
    code = _CALL_IN_CHAIN.sub("", code)
    written = _CALL.fullmatch(code) or _DECLARATION.fullmatch(code)
    # What comes before the first bracket may be only a qualifier, which is the name of something else.
    if (
        not written
        or (written["name"].endswith((".", "::", "->")) and re.search(r"\(|<(?!init>)", code))
        or _goes_on(code, written.end("name"))
    ):
        return text
    return _OWN_RECEIVER.sub("", written["name"])


def _go_function(text: str) -> str:
    """Reads a frame of a panic or a profile: `farm/store.(*Shelf).Restock.func1(0xc0)` is `store.Shelf.Restock`."""
    frame = _GO_FRAME.fullmatch(text)
    is_import_path = re.match(r"[\w-]+\.[\w.-]+/", text) and not _has_known_format(text)
    if frame and (is_import_path or frame["marks"] or frame["ending"] or "(" in frame["name"]):
        return re.sub(r"\[.*?\]|[(*)]", "", frame["name"])
    return text


def _goes_on(code: str, name_end: int) -> bool:
    """Tells whether a member follows the brackets that follow a name, as in `load(open(file))[0].save()`."""
    depth = 0
    for at, char in enumerate(code[name_end:], name_end):
        depth += (char in "([") - (char in ")]")
        if not depth and char in ")]" and not code.startswith(("(", "["), at + 1):
            return _MEMBER.match(code, at + 1) is not None
    return False


def _line_range(place: re.Match[str]) -> tuple[int, int | None]:
    return int(place["first"]), int(place["last"]) if place["last"] else None


def _path_and_name(words: str, read: Read | None) -> tuple[str, str]:
    """A header has its path first, last or not at all, and both the path and the name may hold spaces."""

    def splits() -> Iterator[tuple[str, str]]:
        for space in re.finditer(" ", words):
            before, after = unquoted(words[: space.start()]), unquoted(words[space.end() :])
            yield from ((before, after), (after, before))
        yield unquoted(words), ""

    on_disk = (split for split in splits() if _opened(split[0], read))
    by_look = (split for split in splits() if _has_known_format(split[0]) and " " not in split[0])
    return next(on_disk, None) or next(by_look, ("", words))


def _has_known_format(path: str) -> bool:
    return "." in path and language_of(path) is not None


def _opened(path: str, read: Read | None) -> SourceFile | None:
    try:
        return read(path) if read else None
    except RlmError:
        return None


def chosen(source: SourceFile, selector: Selector) -> list[Symbol]:
    """What a selector picks in one file. Lines that are no symbol come as a symbol with no name."""
    symbols, name, line = source.outline.symbols, selector.name, selector.line
    if selector.exact:
        return [it for it in symbols if it.qualified == name] or [it for it in symbols if it.qualified == dotted(name)]
    if line is None:
        return select(source, name)
    if not name:
        return _at_place(source, f"L{line}-{selector.last_line}" if selector.last_line else f"L{line}")
    # A header's lines only choose among namesakes, since the file may have been edited after it was printed.
    found = select(source, name)
    return (
        [it for it in found if it.start_line == line]
        or [it for it in found if it.qualified == name and it.start_line <= line <= it.end_line]
        or [it for it in found if it.qualified == name]
        or found
    )


def select(source: SourceFile, selector: str) -> list[Symbol]:
    """A real name wins over a place, so a function called L1 can still be reached."""
    return (
        named_in(source, selector)
        or _at_place(source, selector)
        or _partly_titled(source.outline.symbols, selector)
        or under_package(source, selector)
    )


def named_in(source: SourceFile, selector: str) -> list[Symbol]:
    return named(source.outline.symbols, selector, source.path)


def under_package(source: SourceFile, selector: str) -> list[Symbol]:
    """The symbols that are named with a package which the file declares, or which its folders spell."""
    name = dotted(selector)
    found = [symbol for symbol in source.outline.symbols if name.endswith("." + symbol.qualified)]
    if not found:
        return []
    homes = " ".join([source.path.replace("-", "_"), *_PACKAGE_LINE.findall(source.text), "crate"])
    words = set(re.findall(r"\w+", homes.casefold()))
    return [it for it in found if words.issuperset(name[: -len(it.qualified) - 1].casefold().split("."))]


def is_place(selector: str) -> bool:
    return _PLACE.fullmatch(selector.strip()) is not None


def dotted(selector: str) -> str:
    """`Class::method()` and the like as `Class.method`."""
    return _QUALIFIER_MARK.sub(".", _KEYWORD.sub("", selector.strip()).removesuffix("()")).strip(".")


def bare_names(selector: str) -> set[str]:
    """What the symbol itself might be called. A key's own name may hold dots."""
    given = selector.strip()
    tails = {given[mark.end() :] for mark in re.finditer(r"\.|(?=\[)", given)}
    return {given, dotted(selector).rpartition(".")[2], *tails, *_titles(selector)[-1:]} - {""}


def named(symbols: Sequence[Symbol], selector: str, path: str) -> list[Symbol]:
    sections = [symbol for symbol in symbols if symbol.kind == "section"]
    if len(sections) == len(symbols):
        return _titled(sections, selector)
    given, name, module = selector.strip(), dotted(selector), _module(path)
    return (
        [it for it in symbols if it.name == given or _ends_with(it.qualified, given) or _ends_with(it.qualified, name)]
        or [it for it in symbols if _ends_with(f"{module}.{it.qualified}", name)]
        or [it for it in symbols if _ends_with(f"{module.rpartition('.')[0]}.{it.qualified}", name)]
        or (_titled(sections, selector) if sections else [])
    )


def _ends_with(qualified: str, name: str) -> bool:
    return qualified == name or qualified.endswith("." + name)


def _module(path: str) -> str:
    return path.rpartition(".")[0].replace("/", ".")


def _titles(selector: str) -> list[str]:
    return [plain_text(title.strip().lstrip("#")).casefold() for title in re.split(r"(?<![-=])>", selector)]


def _titled(sections: Sequence[Symbol], selector: str) -> list[Symbol]:
    whole = {" ".join(selector.split()).casefold(), plain_text(selector).casefold()}
    if found := [section for section in sections if {section.name.casefold(), section.qualified.casefold()} & whole]:
        return found
    *parents, title = _titles(selector)

    def lies_under_parents(section: Symbol) -> bool:
        ancestors = iter(section.qualified.casefold().split(SECTION_SEPARATOR)[:-1])
        return all(parent in ancestors for parent in parents)

    return [section for section in sections if section.name.casefold() == title and lies_under_parents(section)]


def _partly_titled(symbols: Sequence[Symbol], selector: str) -> list[Symbol]:
    """Whole words of just one title, as when its numbering is left out."""
    words = re.compile(rf"(?<!\w){re.escape(selector.strip())}(?!\w)", re.IGNORECASE)
    found = [symbol for symbol in symbols if symbol.kind == "section" and words.search(symbol.name)]
    return found if len(found) == 1 else []


def _at_place(source: SourceFile, selector: str) -> list[Symbol]:
    place = _PLACE.fullmatch(selector.strip())
    if not place:
        return []
    first, last = int(place["first"]), int(place["last"] or place["first"])
    starts = source.outline.page_starts
    is_pages = bool(starts) and (place["unit"] or "p").startswith("p")
    count = len(starts if is_pages else source.lines)
    if not 1 <= first <= min(last, count):
        raise RlmError(
            f"{selector} is not in {source.path}, which has {plural(count, 'page' if is_pages else 'line')}."
        )
    if is_pages:
        return [_lines(source, starts[first - 1], starts[last] - 1 if last < count else len(source.lines))]
    if place["last"]:
        return [_lines(source, first, last)]
    enclosing = source.outline.enclosing(first)
    starting_here = [symbol for symbol in enclosing if symbol.start_line == first]
    return starting_here[:1] or enclosing[-1:] or [_lines(source, first - LINES_AROUND, first + LINES_AROUND)]


def _lines(source: SourceFile, first: int, last: int) -> Symbol:
    """A stretch of a file, as a symbol with no name."""
    first, last = max(first, 1), min(last, len(source.lines))
    return Symbol("", "", "module", 0, first, 0, last, len(source.lines[last - 1].encode()), first, 0, 0, "", "")
