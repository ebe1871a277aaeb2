"""Lowered files, which are taken from memory, else from the index, else from a parse."""

import threading
from collections.abc import Iterable, Sequence

from rlm_lsp.analysis.lowerer import Lowerer
from rlm_lsp.ir.nodes import File
from rlm_lsp.ir.packing import unpack
from rlm_lsp.languages.job import as_bytes, version_of
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.formats import code_in, holds_code, is_installed
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

KEPT_BYTES = 5_000_000
"""Of source. Lowered files take about ten times that in memory."""


class LoweredFiles:
    """A workspace's recent files. A content's id never changes its meaning, so nothing here can be stale."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lowerer = Lowerer(workspace.workers)
        self._lock = threading.Lock()
        self._recent: dict[tuple[str, int, int], File] = {}
        self._bytes = 0

    def close(self) -> None:
        self._recent.clear()

    def load(self, catalog: Catalog, paths: Iterable[str]) -> dict[str, File | None]:
        """None for a file that holds no code, is gone, or that the parser fails on."""
        found: dict[str, File | None] = {}
        sources = []
        for path in paths:
            found[path] = file = self._recent.get(key := self._key(catalog, path))
            if file:
                self._keep(key, file)
            elif source := read_code(self._workspace, path):
                sources.append(source)
        found |= zip((source.path for source in sources), self.of_sources(catalog, sources), strict=True)
        return found

    def of_sources(self, catalog: Catalog, sources: Sequence[SourceFile]) -> list[File | None]:
        """Also for texts that the catalog does not hold, such as an ignored file or an old version."""
        codes = [code_in(source.language, source.text) for source in sources]
        versions = [version_of(code.language) if code else b"" for code in codes]
        ids = [self._workspace.store.content_id(source.digest) for source in sources]
        stored = catalog.stored_ir([content_id for content_id in ids if content_id is not None])
        packed = {
            at: found.removeprefix(versions[at])
            for at, content_id in enumerate(ids)
            if (found := stored.get(content_id or 0)) and found.startswith(versions[at])
        }
        missing = [at for at, code in enumerate(codes) if code and at not in packed]
        packed |= zip(missing, self._lowerer.lower([sources[at] for at in missing]), strict=True)
        catalog.store_ir({content_id: versions[at] + packed[at] for at in missing if (content_id := ids[at])})
        files: list[File | None] = []
        for at, (source, code, content_id) in enumerate(zip(sources, codes, ids, strict=True)):
            if not (code and packed[at]):
                files.append(None)
                continue
            shown = None if code.text is source.text else as_bytes(source.text)
            files.append(file := File(source.path, unpack(packed[at]), as_bytes(code.text), source.outline, shown))
            if content_id is not None:
                self._keep((source.path, self._workspace.store.file.generation, content_id), file)
        return files

    def _key(self, catalog: Catalog, path: str) -> tuple[str, int, int]:
        indexed = catalog.files.get(path)
        return path, self._workspace.store.file.generation, (indexed and indexed.content_id) or 0

    def _keep(self, key: tuple[str, int, int], file: File) -> None:
        with self._lock:
            if not self._recent.pop(key, None):
                self._bytes += len(file.source)
            self._recent[key] = file
            while self._bytes > KEPT_BYTES and len(self._recent) > 1:
                self._bytes -= len(self._recent.pop(next(iter(self._recent))).source)


def read_code(workspace: Workspace, path: str) -> SourceFile | None:
    try:
        source = workspace.read(path)
    except RlmError:
        return None  # It was removed or denied after the sweep.
    is_code = holds_code(source.language) and is_installed(source.language or "")
    return source if is_code and not source.refusal and source.path == path else None
