"""The words that refer to definitions, in the files that spell their names, and under their aliases."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, FUNCTION_KINDS
from rlm_lsp.resolve.hierarchy import is_member
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import constructors_called
from rlm_lsp.resolve.search.subtypes import subtypes_of
from rlm_lsp.resolve.search.verdicts import POSSIBLE, RESOLVED, TEXT, Target, Verdict, target_for, verdict_on_own
from rlm_lsp.resolve.values import Candidate, ExternalMember, Resolution, candidates_in
from rlm_lsp.syntax.categories import is_source

MAX_REFERENCES = 2000
MAX_BYTES = 40_000_000
"""Of source, for one question. What is left is listed as unread."""
BATCH_BYTES = 1_200_000
SAMPLE_BYTES = 300_000
"""The batch for tests that can't all be read at once, and of which only some are wanted."""

_NAMES_IN_STRING = re.compile(rb"[\w$.:/#@-]+")
_LOOKUP = re.compile(r"(?i)attr|method|patch|spy|stub|send\(|invoke|call|__all__|action|handler|\[[\"']\w+[\"']\]\(")
_CONSTRUCTING = "()"
"""In place of a name: every call of `this`, `super` or a variable that holds the type."""


class Reference(NamedTuple):
    file: File
    word: Span
    node: Node | None
    """None in a string, and where lowering passed the word over."""
    verdict: Verdict
    target: Target | None
    """None if it may be any of several."""


@dataclass
class References:
    found: list[Reference] = field(default_factory=list)
    ruled_out: int = 0
    unread: list[str] = field(default_factory=list)
    """Files with the word, left when there were uses enough."""
    unparsed: list[str] = field(default_factory=list)
    """Files with the word that the parser fails on."""
    elsewhere: set[str] = field(default_factory=set)
    """Files with the word that were not wanted."""


def find_references(
    resolver: Resolver,
    name: str,
    targets: list[Target],
    is_wanted: Callable[[str], bool] = lambda path: True,
    enough: int = MAX_REFERENCES,
) -> References:
    """With no targets, every use of the name is `possible`. Source is read first, and whole up to MAX_REFERENCES."""
    return _Search(resolver, name, targets, is_wanted, enough).run()


@memoized
def references_in_source(
    resolver: Resolver, declaration: Declaration, within: frozenset[str] | None = None
) -> list[Reference]:
    """Those that are code, outside tests, or in some files alone. It works for a local too."""
    is_local = declaration.scope.function and not is_member(declaration) and declaration.kind not in FUNCTION_KINDS
    if is_local:
        return local_references(resolver, declaration)
    is_wanted = is_source if within is None else within.__contains__
    found = find_references(resolver, declaration.name, [target_for(resolver, declaration)], is_wanted).found
    return [reference for reference in found if reference.node and reference.verdict != TEXT]


def local_references(resolver: Resolver, declaration: Declaration) -> list[Reference]:
    """Those in its own file, which are all that a variable has."""
    file, around = declaration.file, declaration.scope.declaration
    start, end = (around.node.start, around.node.end) if around else (0, len(file.source))
    nodes = [node for node in file.words_in((start, end)) if node.text == declaration.name and node.kind == "name"]
    return [
        Reference(file, node.word, node, RESOLVED, None)
        for node in nodes
        if node.word and any(found.declaration is declaration for found in candidates_in(resolver.resolve(node)))
    ]


def searched_word(name: str) -> str:
    """What the word index has for a name such as `save!` or `@name`."""
    return words[0] if len(words := re.findall(r"[\w$]+", name)) == 1 and name[0] != "#" else name


class _Search:
    def __init__(
        self, resolver: Resolver, name: str, targets: list[Target], is_wanted: Callable[[str], bool], enough: int
    ) -> None:
        self._resolver, self._name, self._is_wanted, self._enough = resolver, name, is_wanted, enough
        self._targets = targets
        self._by_declaration = {found: target for target in targets for found in target.declarations}
        self._homes = {declaration.file.path for declaration in self._by_declaration}
        self._references = References()
        self._seen: set[tuple[str, str]] = set()
        self._judged: set[tuple[File, Span]] = set()
        self._pending: deque[tuple[str, str]] = deque()
        self._later: deque[tuple[str, str]] = deque()
        self._bytes = self._sure = 0
        self._names = {name}
        """The definitions' own names, as opposed to aliases."""
        self._constructing: set[str] = set()

    def run(self) -> References:
        resolver, found = self._resolver, self._references
        for declaration in self._by_declaration:
            if declaration.kind == "constructor":
                self._queue_constructions(declaration)
            self._names.update([declaration.name, *resolver.language(declaration.file).spellings(declaration)])
            self._queue_importers(declaration)
        for name in sorted(self._names - {""}):
            self._queue(name, resolver.paths_holding(searched_word(name)))
        while batch := self._next_batch():
            batch = [(name, path) for name, path in batch if not self._only_defines(name, path)]
            resolver.files(path for _, path in batch)
            for name, path in batch:
                self._search(name, path)
        found.unread = sorted({path for _, path in (*self._pending, *self._later) if self._is_wanted(path)})
        return found

    def _only_defines(self, name: str, path: str) -> bool:
        """A file that spells the name only to define its own methods need not be lowered."""
        resolver = self._resolver
        if not name.isidentifier() or path not in resolver.paths_defining(name) or path in self._homes:
            return False
        defined = sum(symbol.name == name and symbol.kind == "method" for symbol in resolver.outline(path).symbols)
        # A pattern that starts with a literal is searched for many times faster than one that starts with a boundary.
        return 0 < defined == len(re.findall(rf"{name}(?<!\w{name})\b", resolver.text(path)))

    def _queue(self, name: str, paths: Iterable[str]) -> None:
        for path in paths:
            if (name, path) in self._seen:
                continue
            self._seen.add((name, path))
            if not self._is_wanted(path) and name == self._name:
                self._references.elsewhere.add(path)
            # Source outside the wanted path may give the name an alias that is used inside it.
            if self._is_wanted(path) or (is_source(path) and self._may_rename(name, path)):
                (self._pending if is_source(path) else self._later).append((name, path))

    def _may_rename(self, name: str, path: str) -> bool:
        imports = self._resolver.outline(path).imports
        return any(f"{name} as " in line for line in imports) or any(target.path == path for target in self._targets)

    def _queue_constructions(self, constructor: Declaration) -> None:
        """A constructor is called by the name of its class, or of one that inherits it."""
        resolver = self._resolver
        for owner in self._by_declaration[constructor].owners:
            is_inherited = resolver.language(owner.file).inherits_constructors(owner)
            heirs = subtypes_of(resolver, owner, is_wanted=self._is_wanted) if is_inherited else []
            for name in sorted({owner.name, *(heir.name for heir in heirs)} - {""}):
                self._constructing.add(name)
                self._queue(name, resolver.paths_holding(name))
                self._queue(_CONSTRUCTING, resolver.paths_holding(name))

    def _queue_importers(self, export: Declaration) -> None:
        for word in self._resolver.language(export.file).importing_words(export):
            self._queue(f"/{word}", self._resolver.paths_holding(word))

    def _next_batch(self) -> list[tuple[str, str]]:
        queue = self._pending or (self._later if self._sure < self._enough else self._pending)
        is_sample = queue is self._later and self._enough < MAX_REFERENCES
        is_sample = is_sample and sum(self._resolver.size_of(path) for _, path in queue) > BATCH_BYTES
        if is_sample and self._targets:
            # Other languages can only name it in a string, so they come last.
            families = {target.family for target in self._targets}
            ordered = sorted(queue, key=lambda entry: self._resolver.family_at(entry[1]) not in families)
            queue = self._later = deque(ordered)
        batch, limit = [], self._bytes + (SAMPLE_BYTES if is_sample else BATCH_BYTES)
        while queue and self._bytes < min(limit, MAX_BYTES) and self._sure < MAX_REFERENCES:
            batch.append(queue.popleft())
            self._bytes += self._resolver.size_of(batch[-1][1])
        return batch

    def _search(self, name: str, path: str) -> None:
        if not (file := self._resolver.file(path)):
            self._references.unparsed += [path] if self._is_wanted(path) and name == self._name else []
        elif name.startswith("/") and name[1:] and name not in self._names:
            self._search_imports(file, name[1:])
        elif name == _CONSTRUCTING:
            self._search_constructions(file)
        else:
            for word in file.spellings(searched_word(name)):
                self._judge_word(file, name, word)

    def _search_imports(self, file: File, word: str) -> None:
        """For those that give a default export a name of their own."""
        for alias in file.declarations("import", "export"):
            module = next((node for node in alias.node.walk() if node.kind == "import"), None)
            is_near = module and (word in module.text or module.text.rstrip("/").endswith("."))
            if is_near and self._meant(self._resolver.resolve(alias.node)):
                self._queue_alias(alias)

    def _search_constructions(self, file: File) -> None:
        for call in (*file.nodes_of_kind("call"), *file.nodes_of_kind("new")):
            callee = call.callee
            is_unnamed = callee.kind in ("self", "super", "self_type", "other") or callee.text in ("cls", "new")
            if is_unnamed and (targets := self._meant(tuple(constructors_called(self._resolver, call)))):
                start = callee.start or call.start
                self._add(file, callee.word or (start, max(callee.end, start + 1)), callee, RESOLVED, targets[0])

    def _judge_word(self, file: File, name: str, word: Span) -> None:
        if not (nodes := file.words_at(word[0])):
            self._judge_unlowered(file, name, word)
            return
        nodes = [node for node in nodes if self._is_use(node, name)]
        if not nodes or (file, word) in self._judged:
            return
        if not self._targets:
            self._add(file, word, nodes[0], POSSIBLE, None)
            return
        judged = [(node, *found) for node in nodes for found in self._verdicts(node, name)]
        best = min(judged, key=lambda it: it[2] != RESOLVED, default=None)
        for node, target, verdict in dict.fromkeys(it for it in judged if best and it[0] is best[0]):
            self._add(file, word, node, verdict, target)
        if judged:
            self._judged.add((file, word))
            self._follow_aliases(nodes)
        elif name == self._name and self._is_wanted(file.path) and any(node.kind != "define" for node in nodes):
            self._references.ruled_out += 1

    def _is_use(self, node: Node, name: str) -> bool:
        if node.kind == "label" or (node.text != name and searched_word(node.text) != name and node.kind != "import"):
            return False
        if not (declared := node.declaration) or node.kind == "member":
            return not (declared and self._is_the_definition(node))
        if declared in self._by_declaration and not _is_later_setter(declared):
            self._queue_exports_of(declared)
            return False
        return node.kind != "define" or declared.kind in ALIAS_KINDS or _is_later_setter(declared)

    def _is_the_definition(self, node: Node) -> bool:
        """As the first `self.x = …` is."""
        return node.declaration in self._by_declaration or (not self._targets and node.declaration.symbol is not None)  # type: ignore[union-attr]

    def _judge_unlowered(self, file: File, name: str, word: Span) -> None:
        if file.comment_around(word[0]):
            return
        if string := file.string_around(word[0]):
            if name == self._name and (not self._targets or _names_code(file, string, name)):
                self._add(file, word, None, TEXT, None)
            return
        is_defined_here = file.symbol_named_at(word[0]) is not None
        is_keyword = name in file.keywords and not file.is_faulty(word[0])
        family = self._resolver.family_at(file.path)
        targets = [target for target in self._targets if target.family == family]
        if name in self._names and not is_defined_here and not is_keyword and (targets or not self._targets):
            self._add(file, word, None, POSSIBLE, targets[0] if len(targets) == 1 else None)

    def _meant(self, resolution: Resolution) -> list[Target]:
        declarations = (found.declaration for found in candidates_in(resolution) if found.is_certain)
        return list(dict.fromkeys(filter(None, map(self._by_declaration.get, declarations))))

    def _verdicts(self, node: Node, name: str) -> list[tuple[Target | None, Verdict]]:
        resolver = self._resolver
        resolution = resolver.resolve(node)
        if name in self._constructing and name not in self._names - {self._name}:
            made = tuple(constructors_called(resolver, node.call)) if node.call else ()
            if not node.call or self._meant(made):
                resolution = made or resolution
        if "setter" in (node.declaration.flags if node.declaration else ()):
            return [(target, RESOLVED) for target in self._meant(resolution)]
        if meant := self._meant(resolution):
            return [(target, verdict_on_own(node, resolution)) for target in meant]
        if name not in self._names and (node.kind != "name" or name in self._constructing):
            return []
        verdicts = ((target, verdict) for target in self._targets if (verdict := target.judge(node, resolution)))
        # Where no verdict can be sure, a second namesake settles that it may be any of them.
        can_be_sure = any(isinstance(answer, Candidate | ExternalMember) for answer in resolution)
        judged = list(islice(verdicts, None if can_be_sure else 2))
        sure = [(target, verdict) for target, verdict in judged if verdict != POSSIBLE]
        return [*sure[:1]] or ([(judged[0][0] if len(judged) == 1 else None, POSSIBLE)] if judged else [])

    def _follow_aliases(self, nodes: list[Node]) -> None:
        for node in nodes:
            for alias in (node.declaration, node.parent and node.parent.declaration):
                if alias and alias.kind in ALIAS_KINDS and (alias.value is node or alias.node is node):
                    self._queue_alias(alias)

    def _queue_exports_of(self, declared: Declaration) -> None:
        """`export default function f() {}` names nothing but the definition itself."""
        for export in declared.file.top.of_kind("export"):
            value = export.value
            if value and (value is declared.node or (value.text == declared.name and not value.word)):
                self._queue_alias(export)

    def _queue_alias(self, alias: Declaration) -> None:
        resolver, path = self._resolver, alias.file.path
        if resolver.language(alias.file).importing_words(alias):
            self._queue_importers(alias)
            return
        if not alias.name or alias.name in self._names:
            return
        self._queue(alias.name, [path])
        if alias.scope.function:
            return
        paths = resolver.paths_holding(alias.name)
        if alias.kind == "import" and "exported" not in alias.flags:
            # Few import an import, and those who do name its module.
            *folders, stem = path.rpartition(".")[0].split("/")
            module = folders[-1] if folders and stem in ("__init__", "mod") else stem
            paths = sorted(set(paths) & set(resolver.paths_holding(module)))
        self._queue(alias.name, paths)

    def _add(self, file: File, word: Span, node: Node | None, verdict: Verdict, target: Target | None) -> None:
        if self._is_wanted(file.path):
            self._references.found.append(Reference(file, word, node, verdict, target))
            self._sure += verdict != TEXT


def _is_later_setter(declared: Declaration) -> bool:
    """It adds to a property that is already defined, and must follow it through a rename."""
    return "setter" in declared.flags and declared.scope.named(declared.name)[0] is not declared


def _names_code(file: File, string: Span, name: str) -> bool:
    """Whether a string may be looked up as code. One that is a plain word must stand where names are looked up."""
    line = file.line_text(file.lines.line_of(string[0]))
    if not _NAMES_IN_STRING.fullmatch(file.source, *string) or re.search(r"\b(?:import|from|require)\b", line):
        return False
    if not re.search(rf"(?<![^.:#@]){re.escape(name)}(?![^.:])", file.text(string)):
        return False
    is_word = name.isalpha() and name[1:].islower() and not re.search(rb"\w[.:#@]\w", file.source[slice(*string)])
    return not is_word or _LOOKUP.search(line) is not None
