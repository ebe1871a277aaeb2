"""Reads each word that spells the name, and decides whether it is edited, left in doubt, or another's."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.rename.family import Family
from rlm_lsp.analysis.rename.names import stem_of, word_of
from rlm_lsp.analysis.rename.plan import Edit, Reason
from rlm_lsp.analysis.rename.strings import named_by_string
from rlm_lsp.base.lines import Span
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS
from rlm_lsp.resolve.hierarchy import is_member
from rlm_lsp.resolve.names import local_declarations
from rlm_lsp.resolve.search.verdicts import Target, target_for
from rlm_lsp.resolve.values import UNKNOWN, candidates_in

_BINDING_MODE = re.compile(rb"(?:\b(?:ref|mut) +)*$")


class Word(NamedTuple):
    file: File
    span: Span
    nodes: list[Node]
    """Those of its nodes that mean the family. A string has none."""


@dataclass
class Words:
    ours: list[Word] = field(default_factory=list)
    left: list[tuple[File, Span, Reason]] = field(default_factory=list)
    prose: list[tuple[File, Span]] = field(default_factory=list)
    """Those in strings and comments."""


def is_local(declaration: Declaration) -> bool:
    """Whether no other file can name it."""
    if declaration.kind == "type_parameter" or declaration.name.startswith("#"):
        return True
    return declaration.kind == "variable" and declaration.scope.function is not None


def read_words(program: Program, family: Family, files: list[File]) -> Words:
    """A use can tie another declaration to the family, which is then read again."""
    while True:
        size, reader = len(family.declarations), _Reader(program, family)
        for file in files:
            for span in _spellings(file, reader.word):
                reader.read(file, span)
        family.add(reader.joined)
        if len(family.declarations) == size:
            return reader.words


def _spellings(file: File, word: str) -> list[Span]:
    """A search of the bytes takes a no-break space for a letter, so the parser's own words are added."""
    parsed = (node.word for node in file.nodes_with_text(word) if node.word)
    return sorted({*file.spellings(word), *(span for span in parsed if file.text(span) == word)})


class _Reader:
    def __init__(self, program: Program, family: Family) -> None:
        self._program, self._family = program, family
        self._first = first = next(iter(family.declarations))
        self._stem, self.word = stem_of(first.name), word_of(first.name)
        self._target = Target(program, target_for(program, first).definitions, list(family.declarations))
        self.words, self.joined = Words(), list[Declaration]()

    def read(self, file: File, span: Span) -> None:
        nodes = [node for node in file.words_at(span[0]) if node.kind != "label"]
        if not nodes or all(node.kind in ("string", "import") for node in nodes):
            self._read_unlowered(file, span)
            return
        judged = {node: self._judge(node) for node in nodes if self._is_spelt(node)}
        reasons = [verdict for verdict in judged.values() if isinstance(verdict, str)]
        if "shared" not in reasons and (ours := [node for node, verdict in judged.items() if verdict is True]):
            self.words.ours.append(Word(file, (span[0], span[0] + len(self._stem.encode())), ours))
        elif reasons:
            self.words.left.append((file, span, reasons[0]))

    def _is_spelt(self, node: Node) -> bool:
        name = node.declaration.name if node.declaration else node.text
        return node.kind != "string" and stem_of(name) == self._stem

    def _read_unlowered(self, file: File, span: Span) -> None:
        if file.comment_around(span[0]) or file.string_around(span[0]):
            if any(found in self._family for found in named_by_string(self._program, file, span)):
                self.words.ours.append(Word(file, span, []))
            else:
                self.words.prose.append((file, span))
        elif not file.words_at(span[0]) and self._could_be_seen(file, span):
            is_keyword = self.word in file.keywords and not file.is_faulty(span[0])
            if not is_keyword and not file.symbol_named_at(span[0]):
                self.words.left.append((file, span, "possible"))
        elif any(node.kind == "string" for node in file.words_at(span[0])):
            self.words.prose.append((file, span))

    def _could_be_seen(self, file: File, span: Span) -> bool:
        first = self._first
        if (is_local(first) or first.kind == "parameter") and (holder := next(first.scope.enclosing(), None)):
            return file is first.file and holder.node.start <= span[0] < holder.node.end
        return self._program.family_at(file.path) == self._target.family

    def _judge(self, node: Node) -> Reason | bool:
        """True if it is to be edited, and False if it means something else."""
        program, family, declared = self._program, self._family, node.declaration
        if declared in family:
            # An object's entry, or an assignment to a member, may also fill a member of a type.
            filled = self._certain(node) if node.kind in ("labeled", "member") else []
            self.joined += (found for found in filled if stem_of(found.name) == self._stem)
            return True
        if self._first.kind == "import":
            return node.kind == "name" and self._first in local_declarations(program.language(node.file), node)
        if node.kind == "define" and declared and declared.kind not in (*ALIAS_KINDS, "extension"):
            return False
        if _keeps_its_own_name(program, node):
            return False
        meant = self._certain(node)
        others = [found for found in meant if found not in family and stem_of(found.name) == self._stem]
        if any(found in family for found in meant):
            return self._judge_ours(node, others)
        if self._first.kind == "parameter":
            return "possible" if self._may_be_argument(node) else False
        if is_local(self._first) and not is_member(self._first):
            return False
        verdict = self._target.judge(node, program.resolve(node))
        if not verdict or verdict.certainty == "possible":
            return "possible" if verdict else False
        if verdict.certainty == "resolved":
            return "kept"
        if any("embedded" in found.flags for found in others):
            return True
        self.joined += filter(is_member, others)
        return "possible"

    def _certain(self, node: Node) -> list[Declaration]:
        return [found.declaration for found in candidates_in(self._program.resolve(node)) if found.is_certain]

    def _judge_ours(self, node: Node, others: list[Declaration]) -> Reason | bool:
        """For a word that surely means one of the family, and perhaps others too."""
        program = self._program
        if any(program.language(other.file).has_overloads(other) for other in others):
            return "shared"
        if node.kind == "member" and not _is_imported(node) and not node.declaration:
            return "shared" if others else True
        self.joined += (other for other in others if not other.file.is_library)
        return True

    def _may_be_argument(self, node: Node) -> bool:
        """Whether it labels an argument of an unresolved call that may be to the parameter's function."""
        call = node.parent
        if node.kind != "labeled" or not call or call.kind not in ("call", "new"):
            return False
        functions = [found.parent for found in self._family.declarations if found.parent]
        names = {(f.parent if f.kind == "constructor" and f.parent else f).name for f in functions}
        if any(argument.text in names for argument in call.arguments if argument.kind in ("name", "member")):
            return True  # As in partial(function, name=1).
        resolution = self._program.resolve(node)
        is_open = not resolution or UNKNOWN in resolution or not self._certain(node)
        is_constructed = any(function.kind == "constructor" for function in functions) and call.callee.text == "cls"
        return is_open and (call.callee.text in names or is_constructed)


def _is_imported(node: Node) -> bool:
    declared = node.parent.declaration if node.parent else None
    return declared is not None and declared.kind in ALIAS_KINDS


def _keeps_its_own_name(program: Program, node: Node) -> bool:
    """`import load from "./cart"` chose its name, which need not be that of the default export."""
    own = [node.declaration] if node.declaration else []
    own = own or (local_declarations(program.language(node.file), node) if node.kind == "name" else [])
    return any(
        found.kind == "import" and found.value and found.value.word and found.value.text not in (found.name, "default")
        for found in own
        if found.value and found.value.kind != "import"
    )


def edit_of(word: Word, new_stem: str) -> tuple[Edit, int]:
    """With how far into its new text the new name stands. A shorthand is spelt out if only one half is ours."""
    file, (start, end), ours = word
    nodes, old = file.words_at(start), file.text(word.span)
    has_key = any(node.kind in ("labeled", "member") for node in ours)
    has_variable = any(node.kind in ("name", "define") for node in ours)
    is_pair = any(n.kind in ("labeled", "member") for n in nodes) and any(n.kind in ("name", "define") for n in nodes)
    if has_key == has_variable or not is_pair or not any("shorthand" in node.flags for node in nodes):
        return Edit.at(file, word.span, new_stem), 0
    mode = _BINDING_MODE.search(file.source, max(start - 16, 0), start) if file.language == "rust" else None
    span = (mode.start() if mode else start, end + (file.language == "ruby" and file.source[end : end + 1] == b":"))
    key, variable = (new_stem, old) if has_key else (old, new_stem)
    text = f"{key}: {file.text((span[0], start))}{variable}"
    return Edit.at(file, span, text), 0 if has_key else len(text.encode()) - len(new_stem.encode())
