"""Lowers a workspace's source into the index, so that a first question finds it there."""

from collections.abc import Callable

from rlm_lsp.analysis.files import read_code
from rlm_lsp.analysis.lowerer import Lowerer
from rlm_lsp.analysis.program import catalog_at_hand
from rlm_lsp.languages import FRONT_ENDS
from rlm_lsp.languages.job import version_of
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.workspace.contents import Trait
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.parsing.workers import WorkerPool
from rlm_lsp.workspace.workspace import Workspace

MAX_BYTES = 12_000_000
"""Of source. A question needs only a small part of a workspace with more, so none of that is lowered ahead."""
STEP_BYTES = 60_000


def lower_ahead(workspace: Workspace, workers: WorkerPool, wait_for_turn: Callable[[], bool]) -> None:
    """Calls `wait_for_turn` before each small step, and stops when that gives False."""
    catalog, lowerer, store = catalog_at_hand(workspace), Lowerer(workers), workspace.store
    for step in _steps(catalog):
        # An index that is kept in memory should stay small.
        if not wait_for_turn() or store.file.problem:
            return
        read = (read_code(workspace, path) for path in step if not _is_lowered(catalog, path))
        sources = [source for source in read if source and source.language in FRONT_ENDS]
        lowered = {}
        for source, packed in zip(sources, lowerer.lower(sources), strict=True):
            if content_id := store.content_id(source.digest):
                lowered[content_id] = version_of(source.language or "") + packed
        catalog.store_ir(lowered)


def _steps(catalog: Catalog) -> list[list[str]]:
    steps: list[list[str]] = []
    total, size = 0, STEP_BYTES
    for path, file in catalog.files.items():
        if file.language in FRONT_ENDS and file.content_id and not file.traits & Trait.WORDS_ONLY and is_source(path):
            if size >= STEP_BYTES:
                steps.append([])
                size = 0
            steps[-1].append(path)
            total, size = total + file.size, size + file.size
            if total > MAX_BYTES:
                return []
    return steps


def _is_lowered(catalog: Catalog, path: str) -> bool:
    file = catalog.files[path]
    return any(ir.startswith(version_of(file.language)) for ir in catalog.stored_ir([file.content_id or 0]).values())
