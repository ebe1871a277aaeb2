"""The constants and functions that a setting's default is written with."""

import re
from collections.abc import Iterator

from rlm_lsp.analysis.expressions import declared_by, is_constant, is_local
from rlm_lsp.analysis.program import Program
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS

SHORT_DEFINITION_BYTES = 300


def constants_in(program: Program, node: Node, lines: range) -> Iterator[Declaration]:
    """Yields the constants that a default is written with, and a function that gives it."""
    file = node.file
    span = (file.lines.offset(lines.start), file.lines.offset(lines.stop))
    for word in file.words_in(span):
        is_default = "default" in word.text.lower()
        is_wanted = not word.declaration and (is_default or (word.text.isupper() and "_" in word.text))
        for found in declared_by(program, word)[:1] if is_wanted else ():
            if found.kind in FUNCTION_KINDS or not found.value:
                is_constant_too = is_default and not found.parameters and not is_local(found)
            else:
                is_constant_too = is_constant(program, found.value) and found.value.kind != "new"
                is_constant_too &= is_default or not found.value.source.startswith("0x")
            is_own = found.file is file and found.node.line in lines
            if is_constant_too and not is_own and found.node.end - found.node.start < SHORT_DEFINITION_BYTES:
                yield found
    for name in re.findall(r'default\s*=\s*"(?:\w+::)*(\w+)"', file.text(span)):
        yield from (found for found in file.declarations_named(name) if found.kind == "function")
