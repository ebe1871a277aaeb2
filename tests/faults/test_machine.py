"""A machine that is short of something: disk, rights, watches or memory."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.editor import wait_until
from tests.support.product import write_files

FILES = {f"pkg{n}/m.py": f"def function_{n}():\n    return {n}\n" for n in range(60)}
GIGABYTE = 1 << 30

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limits are set with Linux tools")


def in_namespace(product, *options, set_up=":"):
    """Runs the product in a user namespace of its own, where a limit touches nothing else."""
    product.wrapper = ["unshare", "--user", *options, "sh", "-c", f'{set_up} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*product.wrapper, "true"], env=product.env).returncode:
        pytest.skip("user namespaces are not available")


def without_special_rights(product):
    if os.geteuid() == 0:
        in_namespace(product)


def assert_answers_are_right(agent):
    assert agent.call("rlm_search", query="function_59").startswith("pkg59/m.py function_59 L1-2")
    write_files(agent.root, {"pkg7/deep/new.py": "def newcomer():\n    function_59()\n"})
    assert "newcomer L2" in agent.call("rlm_refs", symbol="function_59")


@pytest.mark.parametrize("size", ["4k", "200k"])
def test_a_full_disk(product, size):
    in_namespace(product, "--map-root-user", "--mount", set_up=f'mount -t tmpfs -o size={size} none "$HOME"')
    with product.agent(product.project(FILES)) as agent:
        assert_answers_are_right(agent)
        assert "the index is kept in memory" in agent.call("get_status")


def test_a_read_only_cache_and_state_folder(product):
    without_special_rights(product)
    root = product.project(FILES)
    product.home.chmod(0o555)
    with product.agent(root) as agent:
        assert_answers_are_right(agent)
        status = agent.call("get_status")
    assert "the index is kept in memory" in status
    assert "usage.sqlite3" in status
    assert "The index was not saved" in product.run(root, "index").stderr


def test_an_index_that_became_read_only(product):
    without_special_rights(product)
    root = product.project(FILES)
    product.text(root, "index")
    for path in product.cache_dir.rglob("*"):
        path.chmod(0o555)
    with product.agent(root) as agent:
        assert_answers_are_right(agent)


def test_an_unreadable_file_and_folder(product):
    without_special_rights(product)
    root = product.project(FILES)
    (root / "pkg1/m.py").chmod(0)
    (root / "pkg2").chmod(0)
    with product.agent(root) as agent:
        assert_answers_are_right(agent)
        assert "Can't read pkg1/m.py: Permission denied" in agent.error("rlm_map", path="pkg1/m.py")
        status = agent.call("get_status")
        assert "pkg1/m.py" in status
        assert "pkg2/" in status
        (root / "pkg1/m.py").chmod(0o644)
        (root / "pkg2").chmod(0o755)
        assert agent.call("rlm_search", query="function_1").startswith("pkg1/m.py")
        assert agent.call("rlm_search", query="function_2").startswith("pkg2/m.py")


@pytest.mark.parametrize("limit", ["max_inotify_watches", "max_inotify_instances"])
def test_the_inotify_limit(product, limit):
    allowed = 10 if limit == "max_inotify_watches" else 0
    in_namespace(product, "--map-root-user", set_up=f"echo {allowed} > /proc/sys/user/{limit}")
    with product.agent(product.project(FILES)) as agent:
        wait_until(lambda: "limit reached" in agent.call("get_status"))
        assert_answers_are_right(agent)


def test_ignored_folders_take_no_watches(product):
    in_namespace(product, "--map-root-user", set_up="echo 70 > /proc/sys/user/max_inotify_watches")
    ignored = {f"pkg1/{folder}/d{n}/x.js": "" for folder in ("node_modules", "build") for n in range(100)}
    with product.agent(product.project(FILES | ignored | {".gitignore": "build/\n"})) as agent:
        wait_until(lambda: "Watcher: on" in agent.call("get_status"))
        assert_answers_are_right(agent)
        assert "Watcher: on" in agent.call("get_status")


@pytest.fixture(scope="module")
def capped_agent(shared_product):
    shared_product.wrapper = ["prlimit", f"--data={GIGABYTE // 2}"]
    root = shared_product.project(FILES | {"dense.js": "var a=1;" * 600_000})
    for name in ("huge.py", "huge.pdf", "huge.log"):
        with open(root / name, "wb") as sparse:
            sparse.write(b"first line\n" * 20_000)
            sparse.truncate(2 * GIGABYTE)
    with shared_product.agent(root) as agent:
        yield agent


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("rlm_map", {"path": "huge.py"}, "5 MB"),
        ("rlm_drill", {"path": "huge.py", "symbol": "x"}, "5 MB"),
        ("rlm_map", {"path": "dense.js"}, "dense.js (1 line"),
        ("rlm_doc_map", {"path": "huge.pdf"}, "100 MB"),
        ("rlm_load_context", {"name": "log", "path": "huge.log"}, "100 MB"),
        ("rlm_navigate", {"query": "word " * 20_001}, "100,000"),
        ("rlm_repl_exec", {"code": "1", "timeout": 301}, "300"),
        ("rlm_repl_exec", {"code": "big = bytearray(2**31)"}, "MemoryError"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_under_a_memory_cap(capped_agent, tool, arguments, said):
    assert said in capped_agent.attempt(tool, **arguments)[1]
    assert "function_3" in capped_agent.call("rlm_map", path="pkg3/m.py")
