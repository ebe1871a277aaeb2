"""What a function does with things: which it tests, and which it creates.

if key not in self.cache:       a test, with the words "key" and "cache"
    self.cache[key] = Page()    a creation, with the words "Page" and "cache"
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.definitions import declarations_of

_MAKES = re.compile(r"(?i)_*(?:create|new|make|build|generate|issue|insert)")
_CHECKS = re.compile(r"(?i)_*(?:assert|check|ensure|require|validate|verify|authenticate|authori[sz]e|compare)")


class Action(NamedTuple):
    line: int
    words: str
    refuses: bool = False
    """Whether it is a test that can end in an error."""


def tests_in(program: Program, function: Definition) -> list[Action]:
    """Returns its conditions, and its calls of checks. A variable brings the words of what it was assigned."""
    nodes = list(_nodes_of(program, function))
    given: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        if node.kind == "assign":
            given[node.children[0].text].append(node.children[1])
        elif (declared := node.declaration) and declared.value:
            given[declared.name].append(declared.value)
    found = []
    for node in nodes:
        if node.kind == "call" and _CHECKS.match(node.callee.text):
            found.append(Action(node.callee.line, _words(node), refuses=True))
        elif node.kind in ("if", "switch", "try"):
            tests = node.children[:-1:2] if node.kind == "if" else node.children[:1]
            refuses = any(part.kind == "throw" for part in node.walk())
            for test in tests if node.kind != "try" or refuses else ():
                sources = [value for part in test.walk() if part.kind == "name" for value in given[part.text]]
                found.append(Action(test.line, " ".join(map(_words, (test, *sources))), refuses))
    return found


def creations_in(program: Program, function: Definition) -> list[Action]:
    """Returns its calls of constructors and factories, each with the name of what takes the result."""
    found = []
    for call in (node for node in _nodes_of(program, function) if node.kind in ("call", "new")):
        name, holder = call.callee.text, call.parent
        is_class = call.callee.kind == "name" and name[:1].isupper() and call.file.language not in ("go", "csharp")
        if call.kind == "new" or is_class or _MAKES.match(name):
            target = _words(holder.children[0]) if holder and holder.kind == "assign" else ""
            variable = holder.declaration.name if holder and holder.declaration else ""
            found.append(Action(call.callee.line, f"{_words(call.callee)} {target} {variable}"))
    return found


def _nodes_of(program: Program, function: Definition) -> Iterator[Node]:
    return (node for declared in declarations_of(program, function) for node in declared.node.walk())


def _words(node: Node) -> str:
    return " ".join(part.text for part in node.walk() if part.kind in ("name", "member"))
