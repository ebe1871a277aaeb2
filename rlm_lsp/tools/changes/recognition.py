"""Telling tests from their helpers and fixtures, as the runners do."""

import re

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.syntax.categories import category_of
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import CALLABLE_KINDS, Outline, Symbol

AROUND_STEM = re.compile(r"(?i:^tests?_?|[._-]?(tests?|spec)$)|(?<=[a-z])IT$")
GO_TEST = re.compile(r"(?!TestMain$)(Test|Example|Fuzz)(?![a-z])")

_TESTING = re.compile(r"(?i)assert|unittest|pytest|TestCase|django")
_TEST_NAME = re.compile(r"(?i)_?(test|should)")
_TEST_MARK = re.compile(r"@\w*[Tt]est\b|\[(Fact|Theory|Test\w*)\b|#\[[\w:]*test")
_NAMED_BY_TITLE = re.compile(r"(it|test)\b")


def is_test_code(definition: Definition) -> bool:
    return category_of(definition.path) == "test" or definition.symbol.is_test


def outline_of(program: Program, path: str) -> Outline:
    return program.catalog.outline(program.catalog.files[path].content_id)


def is_named_as_tests(program: Program, path: str) -> bool:
    """Whether a file is one that runners look in, and not one of helpers or fixtures."""
    folder, _, name = path.rpartition("/")
    language = program.catalog.files[path].language
    if category_of(path) != "test" or not holds_code(language) or name == "conftest.py":
        return False
    if name == "tests.py" and not _TESTING.search(program.text(path)):
        return False  # A library's module may have that name.
    if language == "go":
        return name.endswith("_test.go")
    return language == "rust" or folder.endswith("__tests__") or bool(AROUND_STEM.search(name.rpartition(".")[0]))


def enclosing_test(program: Program, definition: Definition, lines: list[str]) -> Symbol | None:
    """The test that a symbol is, or is inside. `lines` are those of its file."""
    language = program.catalog.files[definition.path].language
    for symbol in outline_of(program, definition.path).enclosing(definition.symbol.name_line):
        if symbol.kind not in CALLABLE_KINDS:
            continue
        *above, line = lines[symbol.start_line - 1 : symbol.name_line] or [""]
        head = line.encode(errors="replace")[0 if above else symbol.start_column : symbol.name_column]
        lead = "\n".join([*above, head.decode(errors="replace")]).lstrip()
        if language == "python":
            is_collected = bool(symbol.owner) or is_named_as_tests(program, definition.path)
            return symbol if symbol.name.startswith("test") and is_collected and "fixture" not in lead else None
        if language == "go":
            return symbol if GO_TEST.match(symbol.name) and definition.path.endswith("_test.go") else None
        is_named = language != "rust" and symbol.kind == "method" and _TEST_NAME.match(symbol.name)
        if is_named or _TEST_MARK.search(lead) or _NAMED_BY_TITLE.match(lead):
            return symbol
    return None
