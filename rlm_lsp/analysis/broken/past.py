"""A program in which some files are as they were before an edit."""

from collections.abc import Iterable, Mapping

from rlm_lsp.analysis.program import Program, family_of_format
from rlm_lsp.ir.nodes import File
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.workspace.source_file import SourceFile


class Past(Program):
    """Every other file is the very object that the present has, so one node can be resolved in both."""

    def __init__(self, present: Program, sources: Mapping[str, SourceFile], files: Mapping[str, File | None]) -> None:
        super().__init__(present.workspace, present.catalog)
        self._present, self._sources = present, sources
        self._files = {path: files.get(path) for path in sources}
        self._deleted = [path for path in sources if path not in present.paths]
        if self._deleted:
            self.paths = {*present.paths, *self._deleted}

    def without(self, path: str) -> "Past":
        """The same, but with one file as it is now."""
        others = {other: source for other, source in self._sources.items() if other != path}
        return Past(self._present, others, self._files) if path in self._sources else self

    def files(self, paths: Iterable[str]) -> list[File]:
        wanted = dict.fromkeys(paths)
        missing = [path for path in wanted if path not in self._files]
        self._present.files(missing)
        self._files |= {path: self._present.file(path) for path in missing}
        return [file for path in wanted if (file := self._files[path])]

    def text(self, path: str) -> str:
        return self._sources[path].text if path in self._sources else self._present.text(path)

    def outline(self, path: str) -> Outline:
        return self._sources[path].outline if path in self._sources else self._present.outline(path)

    def size_of(self, path: str) -> int:
        return self._sources[path].size if path in self._sources else self._present.size_of(path)

    def paths_named(self, file_name: str) -> list[str]:
        deleted = (path for path in self._deleted if path.rpartition("/")[2] == file_name)
        return sorted([*self._present.paths_named(file_name), *deleted])

    def paths_in(self, folder: str) -> list[str]:
        return sorted([*self._present.paths_in(folder), *(path for path in self._deleted if folder_of(path) == folder)])

    @memoized
    def paths_holding(self, word: str) -> list[str]:
        restored = (
            path for path, source in self._sources.items() if holds_code(source.language) and word in source.text
        )
        return sorted({*self._present.paths_holding(word), *restored})

    @memoized
    def paths_spelling(self, word: str) -> list[str]:
        restored = (path for path, source in self._sources.items() if word in source.text)
        return sorted({*self._present.paths_spelling(word), *restored})

    @memoized
    def paths_defining(self, name: str) -> list[str]:
        restored = (
            path
            for path, source in self._sources.items()
            if any(symbol.name == name for symbol in source.outline.symbols)
        )
        return sorted({*self._present.paths_defining(name), *restored})

    def family_at(self, path: str) -> str:
        source = self._sources.get(path)
        return family_of_format(source.language) if source else self._present.family_at(path)
