"""A workspace's code at one moment, as the resolver reads it."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rlm_lsp.analysis.files import LoweredFiles
from rlm_lsp.ir.nodes import File as File
from rlm_lsp.languages import front_end_of
from rlm_lsp.languages.loading import language_class, prelude_of
from rlm_lsp.protocol import RlmError
from rlm_lsp.resolve.engine import Engine
from rlm_lsp.resolve.interface import Definition as Definition
from rlm_lsp.resolve.interface import Language
from rlm_lsp.resolve.memo import Memo, memoized
from rlm_lsp.syntax.formats import CODE_LANGUAGES, holds_code
from rlm_lsp.syntax.outline import LABEL_KINDS, Outline, Symbol
from rlm_lsp.syntax.terms import definition_term
from rlm_lsp.workspace.contents import Trait
from rlm_lsp.workspace.index import fulltext
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

KEPT_BYTES = 12_000_000
"""A program that has read more source than this is let go when its request ends."""
KEPT_TEXT_CHARS = 16_000_000
KEPT_OUTLINES = 1000


class Program(Engine):
    def __init__(self, workspace: Workspace, catalog: Catalog) -> None:
        self.catalog = catalog
        self.paths: Collection[str] = catalog.files
        self.root_name = workspace.root.name
        self.memo = Memo()
        self.bytes_read = 0
        self.workspace, self._loader = workspace, workspace.service(LoweredFiles)
        self._files: dict[str, File | None] = {}
        self._languages: dict[type[Language], Language] = {}
        self._outlines: dict[str, Outline] = {}
        self._texts: dict[str, str] = {}
        self._text_chars = 0
        self._by_language: dict[str, Language] = {}

    def close(self) -> None:
        """Its parts refer to each other, so what it holds would otherwise wait for the collector."""
        self.memo.clear()
        self._files.clear()

    def file(self, path: str) -> File | None:
        if path not in self._files:
            self.files([path])
        return self._files[path]

    def files(self, paths: Iterable[str]) -> list[File]:
        wanted = dict.fromkeys(paths)
        if missing := [path for path in wanted if path not in self._files]:
            loaded = self._loader.load(self.catalog, missing)
            self.bytes_read += sum(len(file.source) for file in loaded.values() if file)
            self._files |= loaded
        return [file for path in wanted if (file := self._files[path])]

    def file_of(self, source: SourceFile) -> File | None:
        """Also for a text that is not in the catalog."""
        if source.path in self.paths or not holds_code(source.language):
            return self.file(source.path)
        self._files[source.path] = file = self._loader.of_sources(self.catalog, [source])[0]
        return file

    def older_files(self, sources: Sequence[SourceFile]) -> list[File | None]:
        """Versions that are no part of this program."""
        return self._loader.of_sources(self.catalog, sources)

    def text(self, path: str) -> str:
        if (text := self._texts.get(path)) is not None:
            return text
        try:
            text = self.workspace.text(path) if path in self.paths else ""
        except RlmError:
            return ""
        if self._text_chars > KEPT_TEXT_CHARS:
            self._texts, self._text_chars = {}, 0
        self._texts[path] = text
        self._text_chars += len(text)
        return text

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            indexed = self.catalog.files.get(path)
            if len(self._outlines) >= KEPT_OUTLINES:
                self._outlines.clear()
            self._outlines[path] = self.catalog.outline(indexed.content_id) if indexed else Outline()
        return self._outlines[path]

    @memoized
    def symbols_by_qualified_name(self, path: str) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = {}
        for symbol in self.outline(path).symbols:
            found.setdefault(symbol.qualified, []).append(symbol)
        return found

    def size_of(self, path: str) -> int:
        return indexed.size if (indexed := self.catalog.files.get(path)) else 0

    def paths_named(self, file_name: str) -> list[str]:
        return self.catalog.derived(paths_by_name).get(file_name, [])

    def paths_in(self, folder: str) -> list[str]:
        return self.catalog.derived(_paths_by_folder).get(folder, [])

    @memoized
    def paths_holding(self, word: str) -> list[str]:
        files = ((path, self.catalog.files[path]) for path in self._paths_of(fulltext.contents_with_identifier, word))
        return [path for path, file in files if holds_code(file.language) and not file.traits & Trait.WORDS_ONLY.value]

    def paths_spelling(self, word: str) -> list[str]:
        queries = (fulltext.contents_with_identifier, fulltext.texts_with_word)
        return sorted({path for query in queries for path in self._paths_of(query, word)})

    def _paths_of(self, query: Callable[[sqlite3.Connection, str], set[int]], word: str) -> list[str]:
        with self.catalog.connection() as db:
            contents = query(db, word)
        return sorted(path for content_id in contents for path in self.catalog.paths_of(content_id))

    @memoized
    def paths_defining(self, name: str) -> list[str]:
        if not (name.isidentifier() and name.isascii()):
            return self.catalog.paths_defining(name) if name else []
        with self.catalog.connection() as db:
            _, contents = fulltext.postings(db, definition_term(name))
        return sorted(path for content_id in contents for path in self.catalog.paths_of(content_id))

    @memoized
    def definitions_named(self, name: str) -> list[Definition]:
        return [
            Definition(path, symbol)
            for path in self.paths_defining(name)
            for symbol in self.outline(path).symbols
            if symbol.name == name and symbol.kind not in LABEL_KINDS
        ]

    def family_at(self, path: str) -> str:
        if indexed := self.catalog.files.get(path):
            return family_of_format(indexed.language)
        file = self._files.get(path)
        language = file.language if file else path.strip("<>") if path[:1] == "<" else self.workspace.language_of(path)
        return family_of_format(language)

    def language(self, file: File) -> Language:
        if file.language not in self._by_language:
            kind = language_class(file.language)
            self._by_language[file.language] = self._languages.get(kind) or self._languages.setdefault(kind, kind(self))
        return self._by_language[file.language]

    def prelude(self, file: File) -> File | None:
        return prelude_of(file.language)


def family_of_format(name: str | None) -> str:
    """A component's code is taken for a script, and a notebook's for Python."""
    if name not in CODE_LANGUAGES and holds_code(name):
        name = "python" if name == "notebook" else "javascript"
    return front_end_of(name or "").family


def paths_by_name(catalog: Catalog) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted(catalog.files):
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found


def _paths_by_folder(catalog: Catalog) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted(catalog.files):
        found.setdefault(path.rpartition("/")[0], []).append(path)
    return found


class _LastProgram:
    """Its answers hold for as long as its catalog is the current one, which any change replaces."""

    def __init__(self, workspace: Workspace) -> None:
        self.lock = threading.Lock()
        self.program: Program | None = None

    def close(self) -> None:
        self.program = None


def catalog_at_hand(workspace: Workspace) -> Catalog:
    """Without waiting. Until there is one it is empty, and a file's names are known only within that file."""
    state = workspace.indexer.last_state if workspace.indexable else None
    if state and not state.pending:
        return workspace.quick_catalog(wait_seconds=0)
    return Catalog(workspace.store, {}, pending_files=(), binary_files=(), left_out={}, ignored=())


@contextmanager
def program_of(workspace: Workspace, catalog: Catalog | None = None) -> Iterator[Program]:
    """For one request, in one thread."""
    catalog, last = catalog or workspace.catalog(), workspace.service(_LastProgram)
    with last.lock:
        program, last.program = last.program, None
    if program and program.catalog is not catalog:
        program.close()
        program = None
    program = program or Program(workspace, catalog)
    yield program
    if program.bytes_read <= KEPT_BYTES:
        last.program = program
    else:
        program.close()
