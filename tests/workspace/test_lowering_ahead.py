"""Lowering source before any question needs it, and sharing lowering among workers."""

import os
import time

import pytest

from rlm_lsp.analysis import ahead
from rlm_lsp.analysis.lowerer import Lowerer
from rlm_lsp.analysis.program import program_of
from rlm_lsp.base.settings import Settings
from rlm_lsp.server.idle import IdleWork
from rlm_lsp.workspace.parsing.workers import WorkerPool
from rlm_lsp.workspace.workspace import Workspace

FILES = {"a.py": "def first(): pass\n", "b.go": "package b\n", "tests/test_a.py": "def test(): pass\n", "a.md": "# A\n"}


@pytest.fixture
def workspace(product):
    settings = Settings(product.cache_dir, product.state_dir, product.home / "log", product.home / "metrics")
    with Workspace(product.project(FILES), settings) as workspace:
        workspace.catalog()
        yield workspace


def lowered(workspace):
    catalog = workspace.catalog()
    return sorted(path for path, file in catalog.files.items() if catalog.stored_ir([file.content_id]))


def test_an_idle_server_lowers_the_source_and_questions_use_it(workspace, monkeypatch):
    workspace.service(IdleWork, lambda: True)
    deadline = time.monotonic() + 60
    while not lowered(workspace):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert lowered(workspace) == ["a.py", "b.go"]
    monkeypatch.setattr(workspace.workers, "run", None)
    with program_of(workspace) as program:
        assert program.file("a.py").top.named("first")


def test_a_busy_server_lowers_nothing_and_can_close(workspace):
    IdleWork(workspace, lambda: False).close()
    assert not lowered(workspace)


def test_each_step_waits_for_its_turn_and_none_is_done_twice(workspace, monkeypatch):
    monkeypatch.setattr(ahead, "STEP_BYTES", 1)
    ahead.lower_ahead(workspace, workspace.workers, iter([True, False]).__next__)
    assert len(lowered(workspace)) == 1
    ahead.lower_ahead(workspace, workspace.workers, lambda: True)
    monkeypatch.setattr(Lowerer, "lower", lambda _, sources: pytest.fail("lowered twice") if sources else [])
    ahead.lower_ahead(workspace, workspace.workers, lambda: True)


def test_a_large_workspace_is_not_lowered_ahead(workspace, monkeypatch):
    monkeypatch.setattr(ahead, "MAX_BYTES", 20)
    ahead.lower_ahead(workspace, workspace.workers, lambda: True)
    assert not lowered(workspace)


def test_shared_work_keeps_its_order_and_its_workers():
    pool = WorkerPool(keep=1)
    try:
        results = pool.share([[(abs, -number), (os.getpid,)] for number in range(20)], lanes=3)
    finally:
        pool.close()
    assert [number for number, _ in results] == list(range(20))
    assert len({process for _, process in results}) <= 3
