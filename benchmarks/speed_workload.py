"""What to parse and what to ask, drawn from the repository itself with a fixed seed."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.scratch_home import ScratchHome
from rlm_lsp.settings import Settings
from rlm_lsp.syntax.languages import CODE_LANGUAGES
from rlm_lsp.syntax.roles import role_of
from rlm_lsp.workspace.catalog import Catalog
from rlm_lsp.workspace.workspace import Workspace

SAMPLE_SIZE = 21
SEED = 0


@dataclass(frozen=True)
class Target:
    path: str
    name: str
    question: str
    """The first line of its documentation, or else its name."""


@dataclass(frozen=True)
class Workload:
    code: dict[str, list[str]]
    """By language, one path for each distinct content that the index parsed."""
    documents: int
    targets: list[Target]


def workload_of(root: Path, indexed_home: ScratchHome) -> Workload:
    state = indexed_home.state_dir
    with Workspace(root, Settings(indexed_home.cache_dir, state, state / "log", state / "metrics")) as workspace:
        catalog = workspace.catalog()
        distinct = {file.content_id: path for path, file in sorted(catalog.files.items())}
        parsed = [path for content_id, path in distinct.items() if content_id is not None]
        code_paths = [path for path in parsed if catalog.files[path].language in CODE_LANGUAGES]
        code = defaultdict(list)
        for path in code_paths:
            code[catalog.files[path].language].append(path)
        return Workload(dict(code), len(parsed) - len(code_paths), _sample_targets(catalog, code_paths))


def _sample_targets(catalog: Catalog, paths: list[str]) -> list[Target]:
    definitions = [
        (path, symbol)
        for path in paths
        if role_of(path) == "source"
        for symbol in catalog.outline(catalog.files[path].content_id).symbols
        if symbol.depth == 0 and symbol.kind in ("function", "class")
    ]
    if not definitions:
        raise SystemExit("The repository has no top-level function or class to ask about.")
    pool = [(path, symbol) for path, symbol in definitions if symbol.doc] or definitions
    sample = random.Random(SEED).sample(pool, min(SAMPLE_SIZE, len(pool)))
    return [Target(path, symbol.name, symbol.doc.partition("\n")[0] or symbol.name) for path, symbol in sample]
