"""Whatever a reply prints for a symbol finds that symbol again, in every language and format."""

import shutil
from pathlib import Path

import pytest

from rlm_lsp.base.settings import load_settings
from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.drill.find import Extract, drill
from rlm_lsp.workspace.workspace import Workspace

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(scope="module")
def workspace(shared_product):
    root = shared_product.project()
    shutil.copytree(SAMPLES, root, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in shared_product.env.items():
            patch.setenv(name, value)
        with Workspace(root, load_settings()) as workspace:
            yield workspace


def finds(workspace, path, text, wanted):
    try:
        found = drill(workspace, path, text).definitions
    except RlmError:
        return False
    lines = range(wanted.symbol.start_line, wanted.symbol.end_line + 1)
    return any(
        it.file.path == wanted.file.path and it.symbol.start_line <= lines[0] and lines[-1] <= it.symbol.end_line
        for it in found
    )


@pytest.fixture(scope="module")
def definitions(workspace):
    """Those with anything unusual in their names, and the last of each file."""
    sources = [source for source in map(workspace.read, workspace.catalog().files) if source.outline.symbols]
    chosen = [
        Extract(source, symbol)
        for source in sources
        for symbol in source.outline.symbols
        if not all(map(str.isidentifier, symbol.qualified.split("."))) or "." in symbol.name
    ]
    assert len(chosen) > 100
    return chosen + [Extract(source, source.outline.symbols[-1]) for source in sources]


def test_every_name_header_and_id_drills(workspace, definitions):
    lost = [
        (path, text)
        for it in definitions
        for path, text in (
            (it.file.path, it.symbol.name),
            (it.file.path, it.symbol.qualified),
            ("", it.place),
            ("", f"{it.file.path}::{it.symbol.qualified}"),
        )
        if not finds(workspace, path, text, it)
    ]
    assert lost == []


def test_every_qualified_name_is_found_with_no_file(workspace, definitions):
    assert all(drill(workspace, "", it.symbol.qualified).definitions for it in definitions)
