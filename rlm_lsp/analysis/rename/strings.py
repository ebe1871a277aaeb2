"""The strings that surely name a Python definition: an entry of `__all__`, and a whole dotted path.

`"farm.tasks.weigh"` is such a path in a task's schedule, a setting or a test's patch, if `farm/tasks.py` has that name.
"""

import re

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.base.lines import Span
from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import member_of
from rlm_lsp.resolve.names import top_level
from rlm_lsp.resolve.values import Resolution, candidates_in

MAX_PATH_CHARS = 300

_DOTTED_PATH = re.compile(r"\w+(?:\.\w+)+[.:]\w+(?:\.\w+)*")


def named_by_string(program: Program, file: File, word: Span) -> list[Declaration]:
    string = file.string_around(word[0])
    if file.language != "python" or not string or string[1] - string[0] > MAX_PATH_CHARS:
        return []
    found: Resolution = ()
    if string == word and _is_in_export_list(file, word):
        found = top_level(program, file.top, Lookup(file.text(word), file))
    elif _DOTTED_PATH.fullmatch(file.text(string)):
        found = _at_path(program, re.split(r"[.:]", file.text((string[0], word[1]))))
    return [candidate.declaration for candidate in candidates_in(found) if candidate.is_certain]


def _is_in_export_list(file: File, word: Span) -> bool:
    strings = (node for node in file.nodes_with_text(file.text(word)) if node.start <= word[0] < node.end)
    around = (node for string in strings if not string.scope.parent for node in string.ancestors())
    return any(node.kind != "block" and file.source.startswith(b"__all__", node.start) for node in around)


def _at_path(program: Program, parts: list[str]) -> Resolution:
    """The module must be in a package, since a path as short as `user.save` may be any key."""
    for count in range(len(parts) - 1, 1, -1):
        module = "/".join(parts[:count])
        named = (*program.paths_named(f"{parts[count - 1]}.py"), *program.paths_named("__init__.py"))
        paths = [path for path in named if f"/{path}".endswith((f"/{module}.py", f"/{module}/__init__.py"))]
        if len(paths) == 1 and (file := program.file(paths[0])):
            found = top_level(program, file.top, Lookup(parts[count], file))
            for name in parts[count + 1 :]:
                found = member_of(program, program.values_of(found), Lookup(name, file))
            return found
    return ()
