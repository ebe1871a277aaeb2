"""Resolves the program again as it would be after the rename, and refuses one that changes what any name means."""

from collections import defaultdict

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.rename.family import Family
from rlm_lsp.analysis.rename.names import word_of
from rlm_lsp.analysis.rename.plan import Edit, RefusalError, edited
from rlm_lsp.analysis.rename.words import Word, edit_of, is_local
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.hierarchy import derives, have_one_signature, is_member, lineage, own_members, owners
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.names import resolve_name
from rlm_lsp.resolve.paths import folder_of
from rlm_lsp.resolve.values import Instance, candidates_in
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

OTHER_FILES = Limit(300, "Only {most} of the {count} other files that spell the new name were checked for a conflict.")

_METHODS_APART = ("java", "kotlin", "rust", "php", "ruby")
"""Here a method and a field can have one name."""
_NO_SHADOWING = ("java", "csharp")


class _Renamed(Program):
    """The program with some files' texts replaced. The index knows neither them nor the new name."""

    def __init__(self, workspace: Workspace, before: Program, sources: list[SourceFile], new_word: str) -> None:
        super().__init__(workspace, before.catalog)
        self._sources, self._new_word = {source.path: source for source in sources}, new_word
        self._files |= zip(self._sources, self._loader.of_sources(self.catalog, sources), strict=True)

    def outline(self, path: str) -> Outline:
        return self._sources[path].outline if path in self._sources else super().outline(path)

    def paths_holding(self, word: str) -> list[str]:
        return self._with_edited(word, super().paths_holding(word))

    def paths_defining(self, name: str) -> list[str]:
        return self._with_edited(name, super().paths_defining(name))

    def _with_edited(self, name: str, paths: list[str]) -> list[str]:
        return sorted({*paths, *self._sources}) if word_of(name) == self._new_word else paths


def check_conflicts(workspace: Workspace, program: Program, family: Family, words: list[Word], new_stem: str) -> None:
    by_file: dict[File, list[Word]] = defaultdict(list)
    for word in words:
        by_file[word.file].append(word)
    _check_visibility(family, list(by_file), new_stem)
    sources, places = [], dict[tuple[str, int], Word]()
    for file, its_words in by_file.items():
        edits, shift = list[Edit](), 0
        for word in sorted(its_words, key=lambda word: word.span):
            edit, inset = edit_of(word, new_stem)
            places[file.path, file.lines.offset(edit.line, edit.column) + shift + inset] = word
            shift += len(edit.new_text.encode()) - (edit.end_column - edit.column)
            edits.append(edit)
        sources.append(workspace.read_buffer(file.path, edited(file.shown.decode(), edits)))
    after = _Renamed(workspace, program, sources, word_of(new_stem))
    try:
        for file in by_file:
            if not (lowered := after.file(file.path)) or (lowered.tables.faults and not file.tables.faults):
                raise RefusalError("keyword", f"With the name {new_stem}, {file.path} would no longer parse.")
        _Check(after, family, places, word_of(new_stem)).run()
    finally:
        after.close()


def _check_visibility(family: Family, files: list[File], new_stem: str) -> None:
    first = next(iter(family.declarations))
    if first.file.language == "go" and first.name[0].isupper() and not new_stem[0].isupper():
        packages = {(folder_of(file.path), file.package): file for file in files}
        packages.pop((folder_of(first.file.path), first.file.package), None)
        for file in packages.values():
            raise RefusalError("invalid name", f"{new_stem} would not be exported, and {file.path} uses it.")


class _Check:
    def __init__(self, after: Program, family: Family, places: dict[tuple[str, int], Word], word: str) -> None:
        self._after, self._places, self._word = after, places, word
        self._renamed: dict[Declaration, None] = {}
        self._aliases: list[Declaration] = []
        for (path, offset), before in places.items():
            is_declared = any(node.declaration in family for node in before.nodes)
            for found in filter(None, (node.declaration for node in self._nodes_at(path, offset))):
                if found.kind in ALIAS_KINDS:
                    self._aliases.append(found)
                elif is_declared:
                    self._renamed[found] = None
        paths = {path for path, _ in places}
        is_open = not all(is_local(found) or found.kind == "parameter" for found in self._renamed)
        others = [path for path in after.paths_holding(word) if is_open and path not in paths]
        defining = set(after.paths_defining(word))
        others.sort(key=lambda path: path not in defining)
        self._files = after.files([*sorted(paths), *OTHER_FILES.take(others)])
        self._is_alias = any(found.kind == "import" for found in family.declarations)

    def _nodes_at(self, path: str, offset: int) -> list[Node]:
        return file.words_at(offset) if (file := self._after.file(path)) else []

    def _is_new(self, declaration: Declaration) -> bool:
        """Whether its word was edited. That may start with a sigil, and an embedded field has its type's."""
        named = declaration.value if "embedded" in declaration.flags and declaration.value else declaration.node
        return any((declaration.file.path, offset) in self._places for offset in range(*named.word or (0, 0)))

    def run(self) -> None:
        names = {declaration.name for declaration in (*self._renamed, *self._aliases)}
        taken = [d for file in self._files for name in names for d in file.declarations_named(name)]
        taken = [found for found in taken if not self._is_new(found) and found.node.word and found.kind != "extension"]
        for declaration in (*self._renamed, *self._aliases):
            if other := next((found for found in self._rivals(declaration, taken)), None):
                place = "by its library" if other.file.is_library else f"at {other.file.path} L{other.node.line}"
                raise RefusalError("clash", f"The name {other.name} is already taken {place}.")
        for file in self._files if not self._is_alias else ():
            for start, _ in file.spellings(self._word):
                for node in file.words_at(start):
                    self._check_meaning(node, (file.path, start) in self._places)

    def _rivals(self, declaration: Declaration, taken: list[Declaration]) -> list[Declaration]:
        after, name = self._after, declaration.name
        found = [other for other in taken if other.name == name and self._share_a_scope(declaration, other)]
        if is_member(declaration) and declaration.kind != "constructor":
            holders = owners(after, declaration)
            bases = (
                base.type for own in holders for base in lineage(after, Instance(own)) if isinstance(base, Instance)
            )
            found += (other for base in bases for other in own_members(after, base, name))
            members = (other for other in taken if other.name == name and is_member(other))
            found += (m for m in members if any(derives(after, a, b) for a in owners(after, m) for b in holders))
        elif not declaration.scope.function and declaration.kind not in (*ALIAS_KINDS, "parameter", "type_parameter"):
            seen = candidates_in(resolve_name(after, Lookup(name, declaration.file), declaration.scope))
            found += (
                other.declaration for other in seen if other.declaration in taken and not other.declaration.parent
            )
            found += (other for other in taken if other.name == name and _share_a_package(declaration, other))
        return [other for other in found if not self._is_new(other) and not self._can_coexist(declaration, other)]

    def _share_a_scope(self, declaration: Declaration, other: Declaration) -> bool:
        if other.file is not declaration.file or (other.kind == "export") != (declaration.kind == "export"):
            return False
        if other.scope is declaration.scope:
            return owners(self._after, declaration) == owners(self._after, other)
        # A function's body may be a scope of its own, in which a parameter's name still can't be declared again.
        inner, outer = sorted((declaration, other), key=lambda found: -len(list(found.scope.outward())))
        if not outer.scope.function or inner.scope.function is not outer.scope.function:
            return False
        if other.file.language in _NO_SHADOWING:
            return outer.scope in inner.scope.outward() and outer.node.start < inner.node.start
        return outer.kind == "parameter" and inner.scope.parent is outer.scope

    def _can_coexist(self, declaration: Declaration, other: Declaration) -> bool:
        kinds = {declaration.kind, other.kind}
        if declaration.file.language in _METHODS_APART and "function" in kinds and kinds & VARIABLE_KINDS:
            return True
        if "ordered" in declaration.flags and "ordered" in other.flags and declaration.file.language == "rust":
            return "variable" in kinds
        return kinds <= FUNCTION_KINDS and not have_one_signature(self._after, declaration, other)

    def _check_meaning(self, node: Node, is_edited: bool) -> None:
        if node.kind not in ("name", "member", "labeled") or word_of(node.text) != self._word:
            return
        meant = [found.declaration for found in candidates_in(self._after.resolve(node)) if found.is_certain]
        meant = [found for found in meant if word_of(found.name) == self._word]
        ours = [
            found for found in meant if found in self._renamed or (self._is_new(found) and not found.file.is_library)
        ]
        place = f"{node.file.path} L{node.line}"
        if not is_edited and ours:
            raise RefusalError("capture", f"The {node.text} at {place} would come to mean the renamed symbol.")
        if is_edited and meant and not ours and not meant[0].file.is_library:
            other = f"{meant[0].file.path} L{meant[0].node.line}"
            raise RefusalError("capture", f"At {place}, {node.text} would mean the one that is declared at {other}.")


def _share_a_package(declaration: Declaration, other: Declaration) -> bool:
    file = declaration.file
    if declaration.scope.parent or other.scope.parent or other.kind in ALIAS_KINDS or other.owner:
        return False
    if file.language == "c" and other.file.language == "c":
        return not {"static", "private"} & {*declaration.flags, *other.flags} and other.kind == declaration.kind
    is_near = file.language != "go" or folder_of(file.path) == folder_of(other.file.path)
    return bool(file.package) and file.package == other.file.package and is_near
