"""Processes that die, and an index that is damaged."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.editor import wait_until
from tests.support.processes import is_alive, kill, processes_of
from tests.support.product import RLM_LSP, write_files

SERVER, WORKER = "rlm_lsp serve", "worker_main"
FILES = {"a.py": "def steady():\n    return 1\n"}
MANY = {f"m{n}.py": "".join(f"def f_{n}_{k}(): ...\n" for k in range(40)) for n in range(600)}


def test_the_facade_restarts_its_server_in_the_same_conversation(product):
    with product.agent(product.project(FILES)) as agent:
        agent.call("rlm_map", path="a.py")
        [server] = processes_of(product, SERVER)
        kill(server)
        assert "steady" in agent.call("rlm_map", path="a.py")
        assert "map: 2 calls" in agent.call("get_status")


def test_a_killed_worker_is_not_blamed_on_the_next_file(product):
    with product.agent(product.project(FILES)) as agent:
        agent.call("rlm_map", path="a.py")
        for worker in processes_of(product, WORKER):
            kill(worker)
        write_files(agent.root, {"b.py": "def later(): ...\n"})
        assert "def later() # L1-1" in agent.call("rlm_map", path="b.py")


def test_nothing_outlives_a_facade_that_is_killed_while_indexing(product):
    pipe = subprocess.PIPE
    with subprocess.Popen([RLM_LSP, "mcp"], cwd=product.project(MANY), env=product.env, stdin=pipe, stdout=pipe) as mcp:
        wait_until(lambda: processes_of(product, "--background"))
        family = processes_of(product)
        mcp.kill()
    wait_until(lambda: not any(map(is_alive, family)))


def test_another_process_takes_over_from_a_killed_indexer(product):
    root = product.project(MANY)
    with subprocess.Popen([RLM_LSP, "index"], cwd=root, env=product.env) as holder:
        wait_until(lambda: processes_of(product, "--background"))
        psutil.Process(holder.pid).suspend()
        with product.agent(root) as agent:
            assert "f_1_1" in agent.call("rlm_map", path="m1.py")
            holder.kill()
            wait_until(lambda: "600 files, up to date" in agent.call("get_status"))
            assert agent.call("rlm_search", query="f_599_39").startswith("m599.py f_599_39 L40-40")


@pytest.mark.parametrize("kept_bytes", [0, 8192])
def test_a_damaged_index_is_rebuilt_and_the_statistics_stay(product, kept_bytes):
    root = product.project(FILES | dict(list(MANY.items())[:50]))
    product.text(root, "search", "steady")
    [index] = product.cache_dir.rglob("*.sqlite3")
    index.write_bytes(index.read_bytes()[:kept_bytes].ljust(index.stat().st_size, b"x"))
    assert product.text(root, "search", "steady") == "a.py steady L1-2"
    assert product.data(root, "stats")["total"]["calls"] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="inotify's queue is Linux's")
def test_a_change_that_is_lost_in_an_overflow_of_events(product):
    queue_length = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    with product.agent(product.project(FILES | {"x.log": "", "y.log": ""})) as agent:
        wait_until(lambda: "Watcher: on" in agent.call("get_status"))
        agent.call("rlm_search", query="steady")
        [server] = processes_of(product, SERVER)
        server.suspend()
        for n in range(queue_length + 10):
            (agent.root / ("x.log", "y.log")[n % 2]).touch()
        write_files(agent.root, {"a.py": "def steady():\n    unheard()\n"})
        server.resume()
        assert "steady L2" in agent.call("rlm_refs", symbol="unheard")
