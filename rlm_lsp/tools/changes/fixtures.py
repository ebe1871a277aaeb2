"""What pytest runs for a test with no call that names it: fixtures, and the rest of a `conftest.py`."""

import re
from collections.abc import Iterator

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.wired import decorators_of
from rlm_lsp.base.text import split_lines
from rlm_lsp.tools.changes.recognition import is_named_as_tests, is_test_code
from rlm_lsp.workspace.access.paths import is_within

_FIXTURE = re.compile(r"@?[\w.]*fixture\b")


def files_run_with(program: Program, definition: Definition) -> list[str]:
    """The test files for which it runs unasked: as an `autouse` fixture, a hook, or the top level of a conftest."""
    path, symbol = definition
    is_global = _is_conftest(path) and (not symbol.name or symbol.name.startswith("pytest_"))
    if not (is_global or re.search(r"autouse\s*=\s*True", _mark_of(program, definition))):
        return []
    return [other for other in program.paths if _reaches(program, path, other) and is_named_as_tests(program, other)]


def requesters_of(program: Program, definition: Definition) -> Iterator[Definition | str]:
    """The tests and fixtures that ask for a fixture. A path stands for a file that asks for it at its top level."""
    if not (mark := _mark_of(program, definition)):
        return
    given = re.search(r"""\bname\s*=\s*["'](\w+)""", mark)
    name = given[1] if given else definition.symbol.name
    asked = re.compile(rf"""(?:^|[(,])\s*{name}\s*(?:[,):]|$)|fixture\w*\(.*["']{name}["']""")
    others = [found.path for found in program.definitions_named(name) if found.path != definition.path]
    hiding = [path for path in others if _is_nearer(path, definition.path) and not _extends(program, path, name)]
    for path in program.paths_holding(name):
        if _reaches(program, definition.path, path) and not any(_reaches(program, it, path) for it in hiding):
            outline = program.outline(path)
            for number, line in enumerate(split_lines(program.text(path)), 1):
                if name in line and asked.search(line):
                    around = outline.enclosing(number)
                    yield Definition(path, around[-1]) if around else path


def _mark_of(program: Program, definition: Definition) -> str:
    if not (definition.path.endswith(".py") and is_test_code(definition) and definition.symbol.name):
        return ""
    return next(filter(_FIXTURE.match, decorators_of(program, definition)), "")


def _is_conftest(path: str) -> bool:
    return path.rpartition("/")[2] == "conftest.py"


def _reaches(program: Program, home: str, path: str) -> bool:
    """A file of fixtures that is neither a conftest nor a file of tests is a plugin, which serves all."""
    if not path.endswith(".py"):
        return False
    if _is_conftest(home):
        return is_within(path, home.rpartition("/")[0])
    return path == home or not is_named_as_tests(program, home)


def _is_nearer(other: str, home: str) -> bool:
    """Whether a namesake there takes the place of a conftest's fixture."""
    is_below = _is_conftest(home) and is_within(other, home.rpartition("/")[0])
    return is_below and (_is_conftest(other) or other.rpartition("/")[2].startswith("test_"))


def _extends(program: Program, path: str, name: str) -> bool:
    return bool(re.search(rf"def {name}\([^)]*\b{name}\b", program.text(path)))
