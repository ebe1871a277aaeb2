"""Strings, templates and configuration that still spell the name of what is gone."""

import re
from collections.abc import Iterator

from rlm_lsp.analysis.broken.losses import Loss
from rlm_lsp.analysis.broken.reading import Reading, module_word
from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.statements import MAX_CODE_CHARS
from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.text import split_lines
from rlm_lsp.resolve.search.references import searched_word
from rlm_lsp.syntax.categories import category_of
from rlm_lsp.syntax.formats import family_of, holds_code

_COMPOUND = re.compile(r"[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]")
_IN_TAG = r"(?:\{[{%]|<%)(?:(?!\}\}|%[}>]).){0,200}?"
_READ_CATEGORIES = ("source", "test", "example")


def texts_spelling(program: Program, loss: Loss, reading: Reading) -> Iterator[Use]:
    """A name counts after its type's or its module's. It counts alone only if nothing else has that name."""
    name, home = re.escape(loss.name), loss.declarations[0].file.path
    qualifier = loss.key[-2] if loss.key[1:] else module_word(home)
    namesakes = program.definitions_named(loss.name)
    if loss.is_local or any(qualifier in (found.symbol.owner, module_word(found.path)) for found in namesakes):
        return
    anywhere = [rf"(?<![\w-]){re.escape(qualifier)}(?:\.|::?|[#@]|\\+){name}(?![\w-])"]
    in_templates = []
    if not namesakes and not loss.is_alias:
        anywhere += [rf"""(?<=["'`]){name}(?=["'`])"""] if _is_looked_up(loss) else []
        in_templates += [rf"{_IN_TAG}\.{name}\b"] if loss.key[1:] else []
        in_templates += [rf"{_IN_TAG}\b{name}\b"] if _COMPOUND.search(loss.name) else []
    paths = set(program.paths_spelling(searched_word(loss.name)))
    if len(anywhere) == 1:
        qualified = set(program.paths_spelling(searched_word(qualifier)))
        paths = {path for path in paths if path in qualified or (in_templates and _is_template(program, path))}
    for path in reading.allowed(loss.name, (path for path in paths if _is_read(path))):
        patterns = anywhere + in_templates * _is_template(program, path)
        yield from _matches(program, path, re.compile("|".join(patterns)))


def texts_naming_file(program: Program, deleted: str, reading: Reading) -> Iterator[Use]:
    """As a template is named by the end of its path, and a module by its dotted one."""
    *folders, name = deleted.split("/")
    folders = folders[folders.index("templates") + 1 :] if "templates" in folders else folders
    tail, word = "/".join([*folders[-2:], name]), module_word(deleted)
    if not (words := re.findall(r"\w+", word)) or any(path.endswith(tail) for path in program.paths_named(name)):
        return
    patterns = [rf"(?<![\w.-]){re.escape(tail)}(?![\w.-])"]
    if name.endswith(".py") and folders and word != folders[-1]:
        patterns.append(rf"(?<![\w-]){re.escape(folders[-1])}\.{re.escape(word)}(?![\w-])")
    pattern = re.compile("|".join(patterns))
    paths = set.intersection(
        *(set(program.paths_spelling(it)) for it in (*words, *re.findall(r"\w+", "".join(folders[-1:]))))
    )
    for path in reading.allowed(deleted, filter(_is_read, paths)):
        yield from _matches(program, path, pattern)


def _is_looked_up(loss: Loss) -> bool:
    """A string that is one plain word, or a field's name, is far more often data."""
    return bool(_COMPOUND.search(loss.name)) and loss.declarations[0].kind not in ("field", "variable")


def _is_read(path: str) -> bool:
    """A migration keeps old names on purpose."""
    return category_of(path) in _READ_CATEGORIES and not re.search(r"(?i)(?:^|/)migrat(?:e|ions)/", path)


def _is_template(program: Program, path: str) -> bool:
    language = program.catalog.files[path].language
    return family_of(language) == "template" or path.endswith((".erb", ".blade.php"))


def _matches(program: Program, path: str, pattern: re.Pattern[str]) -> Iterator[Use]:
    """In code, only those within strings that are no prose."""
    if not pattern.search(text := program.text(path)):
        return
    is_code = holds_code(program.catalog.files[path].language) and not _is_template(program, path)
    file = program.file(path) if is_code else None
    for number, line in enumerate(split_lines(text), 1):
        for found in pattern.finditer(line):
            start, end = (len(line[:at].encode(errors="replace")) for at in found.span())
            if not file or _is_in_a_name(file, file.lines.offset(number, end - 1)):
                enclosing = next(reversed(program.outline(path).enclosing(number)), None)
                yield Use(path, number, start, end, "use", "text", "", enclosing, line.strip()[:MAX_CODE_CHARS])
                break


def _is_in_a_name(file: File, offset: int) -> bool:
    string = file.string_around(offset)
    return string is not None and len(file.text(string).split()) <= 2
