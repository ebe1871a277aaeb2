"""The lines that may mean the symbol and are not edited: strings, templates, comments and derived spellings."""

import re
from collections.abc import Iterator
from typing import get_args

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.rename.family import Family
from rlm_lsp.analysis.rename.names import word_of
from rlm_lsp.analysis.rename.plan import Left, Reason
from rlm_lsp.analysis.rename.words import Words, is_local
from rlm_lsp.base.limits import Limit
from rlm_lsp.base.lines import Span
from rlm_lsp.base.text import shorten, split_lines
from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.resolve.hierarchy import is_member, own_members, owners
from rlm_lsp.resolve.search.references import find_references
from rlm_lsp.resolve.search.verdicts import target_for
from rlm_lsp.syntax.categories import category_of
from rlm_lsp.syntax.formats import family_of, holds_code
from rlm_lsp.wiring import graph
from rlm_lsp.workspace.contents import Trait

MAX_CODE_CHARS = 160
TEXT_FILES = Limit(500, "Only {most} of the {count} files that spell {word} were searched for lines to check.")

_ACCESSOR = re.compile(r"(?:get|set|is|has|scope)_?([A-Za-z]\w*?)(?:Attribute)?")
_START_OF_A_NAME = rb"""["'`:](%s)(?:[$#]?\{|%%s|\$\w|["'] *[+.])"""
_END_OF_A_NAME = rb"""(?:\}|%%s|[+.] *["'])(%s)["'`]"""
_BEFORE_A_REFERENCE = re.compile(r"(?:\S[.#]|::|->|[`:@$]|\{\{ *|\{@\w+ +|@param +(?:\S+ +)?|:param +)$")
_AFTER_A_REFERENCE = re.compile(r"[(`]|\.\w|::| *\}\}")


def left_at(file: File, span: Span, reason: Reason) -> Left:
    line, column = file.lines.position(span[0])
    holder = file.symbol_around(span[0])
    return Left(
        file.path, line, column, reason, _excerpt(file.line_text(line), column), holder.qualified if holder else ""
    )


def leftovers(program: Program, family: Family, words: Words, files: list[File]) -> list[Left]:
    """One for each line, under its most urgent reason."""
    first = next(iter(family.declarations))
    found = [left_at(*left) for left in words.left]
    for member, base in family.library_bases():
        left = left_at(member.file, member.node.word or (member.node.start,) * 2, "library")
        found.append(left._replace(code=f"{left.code} [{base} may use this name]"))
    found += _in_prose(family, words.prose)
    if not is_local(first) and first.kind not in ("parameter", "import"):
        found += _outside_code(program, word_of(first.name), "template")
        found += _derived(program, family)
        found += _put_together(program, family)
        found += _wired(program, family, words)
        found += _unread(program, word_of(first.name), first)
    for file in files:
        found += _around_embedded_code(file, first)
    order = get_args(Reason)
    found.sort(key=lambda left: (order.index(left.reason), left.path, left.line))
    return list({(left.path, left.line): left for left in reversed(found)}.values())[::-1]


def _excerpt(line: str, column: int) -> str:
    start = max(column - MAX_CODE_CHARS // 2, 0) if len(line) > MAX_CODE_CHARS else 0
    return "…" * bool(start) + shorten(line[start : start + 2 * MAX_CODE_CHARS].strip(), MAX_CODE_CHARS)


def _is_plain(word: str) -> bool:
    """Whether it could be an ordinary word of a sentence."""
    return word.isalpha() and word.islower()


def _looks_like_code(line: str, start: int, end: int) -> bool:
    before = line[max(start - 40, 0) : start]
    return bool(_BEFORE_A_REFERENCE.search(before) or _AFTER_A_REFERENCE.match(line, end))


def _in_prose(family: Family, places: list[tuple[File, Span]]) -> Iterator[Left]:
    first = next(iter(family.declarations))
    word, is_private = word_of(first.name), is_local(first) or first.kind in ("parameter", "import")
    for file, (start, end) in places:
        if is_private and not any(_is_within_reach(found, file, start) for found in family.declarations):
            continue
        line_start, line_end = file.lines.span(file.lines.line_of(start))
        before, after = file.text((max(line_start, start - 80), start)), file.text((end, min(line_end, end + 80)))
        string = file.string_around(start)
        is_name = bool(string) and not re.search(rb"\s", file.source[slice(*(string or (0, 0)))])
        is_code = _looks_like_code(before + word + after, len(before), len(before) + len(word))
        if is_name and re.search(r"\b(?:import|from|require|include)\b[ (]*[\"'<]\S*$", before):
            continue
        is_field = before.endswith("{") and bool(string)
        if is_name or is_field or (not string and file.words_at(start)):
            yield left_at(file, (start, end), "string")
        elif is_code or is_private or not _is_plain(word):
            is_run = string and (before.lstrip().startswith((">>>", "...")) or re.search(r"\{[{%]", before))
            yield left_at(file, (start, end), "string" if is_run else "comment")


def _is_within_reach(local: Declaration, file: File, offset: int) -> bool:
    """Whether a place is in the local's function, or in the comment above that."""
    holder = next(local.scope.enclosing(), None)
    if file is not local.file or not holder:
        return file is local.file
    return offset < holder.node.end and not file.code[offset : holder.node.start].strip(b" \t\n\x02")


def _outside_code(program: Program, word: str, reason: Reason) -> Iterator[Left]:
    """In templates, configuration and documents."""
    files = program.catalog.files
    paths = [path for path in program.paths_spelling(word) if not holds_code(files[path].language)]
    pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
    for path in TEXT_FILES.take([path for path in paths if category_of(path) != "asset"], word=word):
        is_prose = family_of(files[path].language) in ("document", "style") or category_of(path) == "docs"
        if is_prose and reason == "derived":
            continue
        for number, line in enumerate(split_lines(program.text(path)), 1):
            matches = pattern.finditer(line) if word in line else ()
            is_sure = not is_prose or not _is_plain(word)
            if match := next((m for m in matches if is_sure or _looks_like_code(line, *m.span())), None):
                holders = program.outline(path).enclosing(number)
                column, code = len(line[: match.start()].encode(errors="replace")), _excerpt(line, match.start())
                holder = holders[-1].qualified if holders else ""
                yield Left(path, number, column, "document" if is_prose else reason, code, holder)


def _around_embedded_code(file: File, first: Declaration) -> Iterator[Left]:
    """In the markup of a page or a component, whose scripts were read as code."""
    if file.shown is not file.source and (file is first.file or not (is_local(first) or first.kind == "parameter")):
        for match in re.finditer(rb"(?<![\w-])%s(?![\w-])" % re.escape(word_of(first.name).encode()), file.shown):
            if file.source[slice(*match.span())] != match[0]:
                yield left_at(file, match.span(), "template")


def _derived(program: Program, family: Family) -> Iterator[Left]:
    """`updatedAt` may stand for `getUpdatedAt`, and the other way round."""
    first = next(iter(family.declarations))
    word = word_of(first.name)
    for declaration in family.declarations:
        file, span = declaration.file, declaration.node.word
        sharing = (node.declaration for node in file.words_at(span[0])) if span else ()
        generated = [other for other in sharing if other and other.name and word_of(other.name) != word]
        has_spellings = program.language(file).spellings(declaration)
        for other in (*generated, *[declaration] * bool(has_spellings)):
            for use in find_references(program, other.name, [target_for(program, other)]).found:
                if use.node and use.file.text(use.word) in (*has_spellings, *(found.name for found in generated)):
                    yield left_at(use.file, use.word, "derived")
    if not is_member(first):
        return
    if first.kind == "field":
        names = [f"{verb}{word[0].upper()}{word[1:]}" for verb in ("get", "set", "is")]
        accessors = (m for owner in owners(program, first) for name in names for m in own_members(program, owner, name))
        yield from (
            left_at(m.file, m.node.word, "kept") for m in accessors if m.node.word and "generated" not in m.flags
        )
    elif (match := _ACCESSOR.fullmatch(word)) and not _is_plain(word):
        stem = match[1][0].lower() + match[1][1:]
        yield from _outside_code(program, stem, "derived")
        for file in program.files(TEXT_FILES.take(program.paths_holding(stem), word=stem) * (not _is_plain(stem))):
            quoted = (node for node in file.nodes_with_text(stem) if node.kind == "string")
            yield from (left_at(file, (node.start, node.end), "derived") for node in quoted)


def _put_together(program: Program, family: Family) -> Iterator[Left]:
    """Strings from which a function's name may be built, as `visit_loop` is from `f"visit_{kind}"`."""
    functions = [found for found in family.declarations if found.kind == "function"]
    name = word_of(functions[0].name) if functions else ""
    parts = [(name[: cut.end()], _START_OF_A_NAME) for cut in re.finditer(r"(?<=[^\W_])_|[a-z](?=[A-Z])", name)]
    parts += ((name[cut.start() :], _END_OF_A_NAME) for cut in re.finditer(r"(?<=[^\W_])_", name))
    for part, template in parts:
        pattern = re.compile(template % re.escape(part.encode()))
        paths = [found.file.path for found in functions] + (program.paths_holding(part) if "_" in part else [])
        for file in program.files(TEXT_FILES.take(paths, word=part)):
            matches = (match for match in pattern.finditer(file.source) if file.string_around(match.start(1)))
            yield from (left_at(file, match.span(1), "derived") for match in matches)


def _wired(program: Program, family: Family, words: Words) -> Iterator[Left]:
    """What a convention ties to the name within a longer word, as in `price__gte` or `findByPrice`."""
    letters = _letters(word_of(next(iter(family.declarations)).name))
    seen = {(word.file.path, word.file.lines.line_of(word.span[0])) for word in words.ours}
    for declaration in (found for found in family.declarations if found.kind in ("field", "property")):
        for mention in graph.all_mentions_of(program, declaration):
            if not (node := mention.node) or letters not in _letters(node.file.line_text(mention.line)):
                continue
            start = node.file.lines.offset(mention.line, mention.column)
            spelt = node.file.text((start, start + mention.end_column - mention.column))
            if spelt != declaration.name or (mention.path, mention.line) not in seen:
                yield left_at(node.file, (start, start), "derived")


def _letters(text: str) -> str:
    return text.lower().replace("_", "")


def _unread(program: Program, word: str, first: Declaration) -> Iterator[Left]:
    """Code that is minified, too large, or too much for the parser."""
    spelling, family = set(program.paths_spelling(word)), program.family_at(first.file.path)
    for path, file in program.catalog.files.items():
        if not holds_code(file.language) or program.family_at(path) != family:
            continue
        if file.content_id is None:
            yield Left(path, 1, 0, "unread", file.problem)
        elif path in spelling and file.traits & Trait.WORDS_ONLY.value:
            yield Left(path, 1, 0, "unread", "minified or generated")
        elif path in spelling and not program.file(path):
            text = program.text(path)
            yield Left(path, text.count("\n", 0, max(text.find(word), 0)) + 1, 0, "unread", "not read as code")
