"""Uses of what is gone: words that meant a lost declaration or a deleted file, and mean nothing now."""

import re
from collections.abc import Iterator

from rlm_lsp.analysis.broken.losses import Loss
from rlm_lsp.analysis.broken.past import Past
from rlm_lsp.analysis.broken.reading import Reading, module_word
from rlm_lsp.analysis.calls import BUILT_IN_METHODS
from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.uses import Certainty, Use, use_of
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS
from rlm_lsp.resolve.hierarchy import lineage, upper_bounds
from rlm_lsp.resolve.names import is_found, local_declarations
from rlm_lsp.resolve.search.references import Reference, searched_word
from rlm_lsp.resolve.search.verdicts import RESOLVED
from rlm_lsp.resolve.values import UNKNOWN, Class, External, Instance, Module, Resolution, candidates_in

_CATCH_ALLS = ("__getattr__", "method_missing", "__call", "__get", "__callStatic")


def use_at(node: Node, certainty: Certainty = "resolved") -> Use:
    word = node.word or (node.start, node.end)
    return use_of(Reference(node.file, word, node, RESOLVED, None))._replace(certainty=certainty)


class Gone:
    def __init__(self, program: Program, past: Past, reading: Reading) -> None:
        self._program, self._past, self._reading = program, past, reading
        self._pasts: dict[str, Past] = {}

    def uses_of(self, loss: Loss) -> Iterator[Use]:
        """`resolved` ones are broken, and `possible` ones may be."""
        program, home = self._program, loss.declarations[0].file
        if loss.is_alias and not self._was_passed_on(loss):
            yield from self._left_without_import(loss)
            return
        holders = [home.path] if loss.is_local else program.paths_holding(searched_word(loss.name))
        paths = {path for path in holders if self._is_kin(path, home)}
        if loss.is_alias:
            paths &= {home.path, *program.paths_holding(module_word(home.path))}
        is_last = not loss.is_local and not program.definitions_named(loss.name) and loss.name not in BUILT_IN_METHODS
        for file in program.files(self._reading.allowed(loss.name, paths, *loss.key[-2:-1], module_word(home.path))):
            for node in _uses_in(file, loss.name):
                if is_found(program.resolve(node)):
                    continue
                if self._meant(node, loss):
                    yield from [use_at(node, certainty)] if (certainty := self._certainty(node, loss)) else []
                elif is_last and loss.key[1:] and node.kind == "member" and self._is_untyped(node):
                    yield use_at(node, "possible")

    def importers_of(self, deleted: File) -> Iterator[Use]:
        program, word = self._program, module_word(deleted.path)
        # A package may be imported by its folder's name.
        words = {word, *deleted.path.split("/")[-2:-1]}
        parts = {part for word in words for part in sorted(re.findall(r"\w+", word), key=len)[-1:]}
        holders = {path for part in parts for path in program.paths_holding(part) if self._is_kin(path, deleted)}
        importing = (path for path in holders if word in program.text(path) or _imports(program, path, words))
        for file in program.files(self._reading.allowed(deleted.path, importing, word)):
            nodes = [node for node in file.nodes_of_kind("import") if any(word in node.text for word in words)]
            nodes += [node for node in file.nodes_with_text(word) if node.kind == "member"]
            for node in nodes:
                if not is_found(now := program.resolve(node)) and self._was_module(node, deleted):
                    yield use_at(node, "possible" if _is_a_librarys(now) else "resolved")

    def _was_module(self, node: Node, deleted: File) -> bool:
        keys = (answer.key for answer in self._before(node) if isinstance(answer, Module))
        return any(deleted.path.startswith(key) or key == deleted.package for key in keys)

    def _is_kin(self, path: str, file: File) -> bool:
        return self._program.family_at(path) == self._past.family_at(file.path)

    def _was_passed_on(self, loss: Loss) -> bool:
        """An import of a library's name is dropped often, and hardly ever taken from there by others."""
        return any(is_found(self._past.resolve(alias.node)) for alias in loss.declarations)

    def _left_without_import(self, loss: Loss) -> Iterator[Use]:
        """Other languages have globals that we don't know of, which may be why the import was dropped."""
        program, home = self._program, loss.declarations[0].file
        if home.language in ("python", "go") and home.path in program.paths and (file := program.file(home.path)):
            names = (node for node in _uses_in(file, loss.name) if node.kind == "name" and not file.top.wildcards)
            yield from (use_at(node) for node in names if program.resolve(node) == (UNKNOWN,))

    def _before(self, node: Node) -> Resolution:
        """What a word of today's text meant while all other files were as before."""
        path = node.file.path
        if path not in self._pasts:
            self._pasts[path] = self._past.without(path)
        return self._pasts[path].resolve(node)

    def _meant(self, node: Node, loss: Loss) -> bool:
        home = loss.declarations[0].file
        if node.file.path == home.path:
            twins = (old for old in _uses_in(home, loss.name) if old.kind == node.kind and old.source == node.source)
            alike = [old for old in twins if _holder(old) == _holder(node) or node.kind == "name"]
            before = tuple(answer for old in alike for answer in self._past.resolve(old))
        else:
            before = self._before(node)
        meant = [candidate.declaration for candidate in candidates_in(before) if candidate.is_certain]
        if not loss.is_alias:
            return any(declaration in loss.declarations for declaration in meant)
        named = {answer for alias in loss.declarations for answer in self._past.resolve(alias.node)}
        return is_found(before) and not named.isdisjoint(before)

    def _certainty(self, node: Node, loss: Loss) -> Certainty | None:
        """For a word that meant what is lost. It is None if something else has taken its place."""
        program, lost = self._program, loss.declarations[0]
        if node.kind == "name":
            imports = local_declarations(program.language(node.file), node)
            if value := next((it.value for it in imports if it.kind in ALIAS_KINDS and it.value), None):
                return self._certainty(value, loss) if value is not node and self._meant(value, loss) else None
        if len(loss.key) == 1 or lost.kind in ALIAS_KINDS:
            return "possible" if _may_be_supplied(program.file(lost.file.path), program.resolve(node)) else "resolved"
        if any(map(_overrides, loss.declarations)):
            return None
        receivers = upper_bounds(program, program.infer(node.children[0])) if node.kind == "member" else ()
        if UNKNOWN in receivers:
            return "possible"
        types = (Instance(receiver.type) for receiver in receivers if isinstance(receiver, Instance | Class))
        holders = [view.type for type_ in types for view in lineage(program, type_) if isinstance(view, Instance)]
        return "possible" if any(it.members(name) for it in holders for name in _CATCH_ALLS) else "resolved"

    def _is_untyped(self, node: Node) -> bool:
        return UNKNOWN in self._program.infer(node.children[0])


def _uses_in(file: File, name: str) -> list[Node]:
    """An assignment is among them unless it declares the name anew."""
    words = (node for node in file.nodes_with_text(name) if node.word and "doubtful" not in node.flags)
    return [node for node in words if node.kind in ("name", "labeled") or (node.kind == "member" and node.children)]


def _holder(node: Node) -> str:
    symbol = node.file.symbol_around(node.start)
    return symbol.qualified if symbol else ""


def _imports(program: Program, path: str, words: set[str]) -> bool:
    return any(word in line for line in program.outline(path).imports for word in words)


def _is_a_librarys(resolution: Resolution) -> bool:
    return any(isinstance(answer, External) and answer.is_placed for answer in resolution)


def _may_be_supplied(home: File | None, resolution: Resolution) -> bool:
    """Whether its old file may still give the name, from a library by a wildcard or through a function."""
    has_wildcard = bool(home and home.top.wildcards) and any(isinstance(answer, External) for answer in resolution)
    return has_wildcard or bool(home and home.top.named("__getattr__"))


def _overrides(member: Declaration) -> bool:
    """Whether it only stood in front of a library's member."""
    marks = (mark.source.lower() for mark in member.decorators)
    if "override" in member.flags or any("override" in mark for mark in marks):
        return True
    namesakes = (node for node in member.node.walk() if node.kind == "member" and node.text == member.name)
    return any(node.children and node.children[0].kind == "super" for node in namesakes)
