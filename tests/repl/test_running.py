import ast
import sys
from pathlib import Path

import pytest

from tests.support.product import write_files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def test_output(run):
    assert run("print('a'); 1 + 1") == "a\n2"
    assert run("x = 1") == "(no output)"
    assert run("'a\\nb'") == "a\nb"
    assert run("calls = []\ncalls.append(1) or len(calls)") == "1"
    assert run("import subprocess, sys\n_ = subprocess.run([sys.executable, '-c', 'print(7)'])") == "7"
    assert run("import os\n_ = os.write(1, b'raw\\n')\nprint('é', file=sys.stderr)") == "raw\né"
    assert run("sys.stdout.close()\nos.close(1)\n'still here'") == "'still here'"


def test_long_output_keeps_both_ends(run):
    text = run("print('start', 'x' * 10**7, 'end')")
    assert len(text) <= 8000 and text.startswith("start") and text.endswith("end") and "9,992," in text


def test_errors_are_short(agent, run):
    run("def down(n):\n    return down(n - 1) if n else 1 / 0")
    assert agent.error("rlm_repl_exec", code="kept = 1\ndown(50)").split("\n") == [
        "Line 2: down(50)",
        "Line 2, in down: return down(n - 1) if n else 1 / 0",
        "ZeroDivisionError: division by zero",
    ]
    assert "Nothing was run" in agent.error("rlm_repl_exec", code="kept = 2\nreturn")
    assert run("kept") == "1"
    assert "at most 300" in agent.error("rlm_repl_exec", code="1", timeout=301)


def test_the_child_has_no_secrets_and_imports_nothing_from_the_project(agent, run):
    write_files(agent.root, dict.fromkeys(("queue.py", "colorsys.py"), "raise SystemExit('imported')"))
    assert "hidden" not in run("import os, colorsys\ndict(os.environ)")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        pytest.param("while True: pass", "Timed out after 0.3 s", marks=posix_only),
        pytest.param("import time\ntime.sleep(99)", "Timed out", marks=posix_only),
        ("exit(3)", "SystemExit: 3"),
        ("input()", "no stdin"),
        ("big = bytearray(2**60)", "out of memory"),
    ],
)
def test_the_interpreter_outlives(agent, run, code, said):
    run("numbers = (n for n in range(5))")
    assert said in agent.error("rlm_repl_exec", code=code, timeout=0.3)
    assert run("next(numbers)") == "0"


@pytest.mark.parametrize(
    ("code", "timeout", "said"),
    [
        ("os._exit(7)", 30, "exited with code 7"),
        pytest.param("import ctypes\nctypes.string_at(0)", 30, "crashed (Segmentation fault", marks=posix_only),
        pytest.param("os.kill(os.getpid(), 9)", 30, "lack of memory", marks=posix_only),
        ("sum(range(10**15))", 0.5, "had to be killed"),
    ],
)
def test_a_dead_interpreter_loses_that_call_alone(agent, run, code, timeout, said):
    run("import os\nkept = 1")
    text = agent.error("rlm_repl_exec", code=f"kept = 2\nadd_buffer('k', 1)\nprint('so far')\n{code}", timeout=timeout)
    assert text.startswith("so far") and said in text
    assert run("kept, get_buffer('k')") == "(1, [])"


def test_peek_and_chunks(agent, run):
    write_files(agent.root, {"d/t.txt": "a\r\nb\x0c\r\né\r\n".encode("utf-16")})
    assert run("peek('d/t.txt', 2, 99)") == "2: b\x0c\n3: é"
    assert run("chunk_indices('d/t.txt', size=2, overlap=1)") == "[(1, 2), (2, 3)]"
    files = [Path(file) for file in ast.literal_eval(run("write_chunks('d/t.txt', size=2, overlap=0)"))]
    assert [file.read_text(encoding="utf-8") for file in files] == ["a\nb\x0c\n", "é\n"]
    assert not files[0].is_relative_to(agent.root)
    assert "less than size" in agent.error("rlm_repl_exec", code="chunk_indices('d/t.txt', size=5)")
    assert "has 3 lines" in agent.error("rlm_repl_exec", code="peek('d/t.txt', 4)")


def test_grep_follows_the_rules_of_the_workspace(agent, run, shared_product):
    hidden = ["g/.env", "g/ignored.txt", "g/node_modules/x.js"]
    write_files(agent.root, dict.fromkeys(hidden, "needle") | {".gitignore": "ignored.txt", "g/a.py": "\nneedle\n"})
    write_files(agent.root, {"g/blob": b"\0\0\0needle"})
    write_files(shared_product.scratch, {"outside.txt": "needle"})
    if sys.platform != "win32":
        (agent.root / "g/link.txt").symlink_to(shared_product.scratch / "outside.txt")
    assert run("grep('ne+dle')") == "['g/a.py:2:needle']"
    assert "secrets" in agent.error("rlm_repl_exec", code="grep('needle', 'g/.env')")
    assert "outside" in agent.error("rlm_repl_exec", code="peek('../outside.txt')")


def test_the_limits_of_grep(agent, run):
    write_files(
        agent.root, {"many.txt": "hit\n" * 3, "long.txt": "x" * 6_000_000 + "HIT" + "y" * 999, "a.txt": "a" * 60}
    )
    assert run("len(grep('hit', 'many.txt', 3))") == "3"
    assert "stopped at 2" in run("len(grep('hit', 'many.txt', 2))")
    assert (
        run("import re\n[hit] = grep(re.compile('hit', re.I), 'long.txt')\nlen(hit) < 400, 'xHITy' in hit")
        == "(True, True)"
    )
    assert "Bad pattern" in agent.error("rlm_repl_exec", code="grep('(')")
    assert "took over 2 s" in agent.error("rlm_repl_exec", code="grep('(a|aa)+(?<!a)', 'a.txt')")


def test_the_workspace_as_data(agent, run):
    write_files(agent.root, {"shop/till.py": "def ring_up():\n    return 1\n\n\ndef close():\n    ring_up()\n"})
    assert run("[(s['name'], s['startLine']) for s in outline('shop/till.py')]") == "[('ring_up', 1), ('close', 5)]"
    assert run("drill('ring_up')[0]['source']") == "def ring_up():\n    return 1"
    assert run("search('ring_up')[0]['path']") == "'shop/till.py'"
    assert run("[(use['line'], use['enclosing']) for use in refs('ring_up')]") == "[(6, 'close')]"
    assert run("navigate('ring up a sale at the till')['files'][0]['path']") == "'shop/till.py'"
    assert "so this is about ring_up" in agent.call("rlm_repl_exec", code="drill('shop/till.py', 'ringup')")
    assert "harvest" in agent.error("rlm_repl_exec", code="drill('shop/till.py', 'harvest')")
    assert "hides the helper" in run("refs = refs('ring_up')")
    assert run("del refs\nlen(refs('ring_up'))") == "1"


def test_buffers(agent, run):
    run("add_buffer('a', 'one')\nadd_buffer('b', 2)\nadd_buffer('gone', 3)")
    assert run("add_buffer('a', 'three')\nclear_buffer('gone')\nget_buffer('a')") == "['one', 'three']"
    assert agent.call("rlm_repl_export") == "Buffers\n## a\none\nthree\n\n## b\n2"
    run("add_buffer('b', 'x' * 9000 + 'end')")
    offset = int(agent.call("rlm_repl_export").rpartition("offset=")[2].rstrip("]"))
    assert agent.call("rlm_repl_export", offset=offset).endswith("xend")


@pytest.mark.parametrize(
    "code",
    [
        "sys.stdout = sys.stderr = io.StringIO()",
        "sys.stdout.close(); sys.stderr.close()",
        "sys.stdout.detach(); del sys.stderr",
        "os.close(1); os.close(2)",
    ],
)
def test_later_calls_print_whatever_one_did_to_the_streams(run, code):
    run(f"import io, os, sys\n{code}")
    assert run("print('out é'); print('err', file=sys.stderr)") == "out é\nerr"


def test_helpers_and_contexts_mask_secrets(agent, run):
    (agent.root / "app.yaml").write_text("db:\n  password: hunter2-Xy9\n  port: 5432\n")
    agent.call("rlm_load_context", name="settings", path="app.yaml")
    assert run("grep('password'), grep('hunter2'), grep('hunter2', 'app.yaml')") == (
        "(['app.yaml:2:  password: (masked)'], [], [])"
    )
    assert run("peek('app.yaml', 2)") == "2:   password: (masked)\n3:   port: 5432"
    assert "password: (masked)" in run("context('settings')")
