import contextlib

import pytest

from tests.editors import sample
from tests.support.product import write_files


@pytest.fixture(scope="module", autouse=True)
def _committed(shared_product, agent):
    write_files(agent.root, {name: sample.FILES[name] for name in ("shop.py", "test_shop.py")})
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        shared_product.git(agent.root, *command)


@contextlib.contextmanager
def shop_changed(root):
    write_files(root, {"shop.py": sample.SHOP.replace("(table, row)", "(table, row, when)")})
    try:
        yield
    finally:
        write_files(root, {"shop.py": sample.SHOP})


def test_refs_go_on_to_callers_callers(run):
    lines = "sorted(use['line'] for use in refs('insert_row', 'shop.py'{}))"
    assert run(lines.format("")) == "[refs: The word is also in 1 file outside this path.]\n[8]"
    assert run(lines.format(", depth=2")).endswith("\n[8, 16]")


def test_trace_goes_stale_with_its_files(agent, run):
    path = run("found = trace('handle_order', 'insert_row')\nfound['paths']")
    assert path == "[['shop.py::handle_order', 'shop.py::SqlOrders.keep', 'shop.py::insert_row']]"
    assert run("trace('SqlOrders.keep')['calls'][0]['callee']") == "'shop.py::insert_row'"
    with shop_changed(agent.root):
        assert "Stale (shop.py changed): found" in agent.call("rlm_repl_status")


def test_changes(agent, run):
    with shop_changed(agent.root):
        run("found = changes()")
        assert run("[(it['name'], it['change']) for it in found['changed']]") == "[('insert_row', 'signature')]"
        assert run("found['tests'][0]['path']") == "'test_shop.py'"
