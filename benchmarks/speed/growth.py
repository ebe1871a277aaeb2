"""What ten times the input costs, as a ratio of CPU times: python -m benchmarks.speed.growth

A linear cost gives about 10, or less where a fixed cost or a limit weighs in. Each request is timed in this process,
on files that are already indexed and lowered, with nothing remembered from an earlier request.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rlm_lsp.base.settings import load_settings
from rlm_lsp.protocol import REQUESTS
from rlm_lsp.tools.call import Call
from rlm_lsp.tools.dispatch.answer import answer
from rlm_lsp.usage.record import Conversation
from rlm_lsp.workspace.workspace import Workspace

Files = dict[str, str]

RUNS = 3
LIBRARY = {"lib.py": "def hot(x):\n    return x\n\n\nclass Cart:\n    def roll(self):\n        pass\n"}


class Subject(NamedTuple):
    files: Callable[[int], Files]
    method: str
    arguments: dict[str, str]
    committed: Callable[[int], Files] | None = None


def repeated(count: int, text: str) -> str:
    return "".join(text.format(n=n) for n in range(count))


def callers(count: int) -> Files:
    return LIBRARY | {"app.py": "from lib import hot\n" + repeated(count, "\ndef c{n}():\n    return hot({n})\n")}


def assignments(count: int) -> Files:
    body = repeated(count, "    if step == {n}:\n        cart = Cart()\n    cart.roll()\n")
    return LIBRARY | {"app.py": f"from lib import Cart\n\ndef run(step):\n{body}"}


def namesakes(count: int) -> Files:
    """Each has one use that is resolved, and one that could be of any."""
    text = "class C{n}:\n    def roll(self):\n        pass\n\ndef use{n}(any):\n    C{n}().roll()\n    any.roll()\n\n"
    return {"app.py": repeated(count, text)}


def functions(result: int) -> Callable[[int], Files]:
    return lambda count: {
        "app.py": repeated(count, f"def f{{n}}():\n    return {result}\n\n"),
        "test_app.py": "import app\n\n" + repeated(count, "def test_{n}():\n    assert app.f{n}()\n\n"),
    }


SUBJECTS = {
    "Callers in one file": Subject(callers, "rlm/references", {"symbol": "hot"}),
    "Assignments to one variable": Subject(assignments, "rlm/references", {"symbol": "Cart.roll"}),
    "Namesakes": Subject(namesakes, "rlm/references", {"symbol": "roll"}),
    "Edited functions": Subject(functions(2), "rlm/changes", {}, committed=functions(1)),
}


def write(root: Path, files: Files) -> None:
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")


def cpu_seconds(subject: Subject, count: int) -> float:
    """Returns the median of a few runs. One before them fills the index."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = replace(load_settings(), cache_dir=Path(scratch, "cache"), state_dir=Path(scratch, "state"))
        (root := Path(scratch, "project")).mkdir()
        if subject.committed:
            write(root, subject.committed(count))
            git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.test"]
            for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
                subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)
        write(root, subject.files(count))
        params, times = REQUESTS[subject.method].params(text_only=True, **subject.arguments), []
        for _ in range(RUNS + 1):
            with Workspace(root, settings) as workspace:
                workspace.catalog()
                started = time.process_time()
                answer(Call(workspace, Conversation("benchmark", "cli")), subject.method, params)
                times.append(time.process_time() - started)
        return sorted(times[1:])[RUNS // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="the smaller size")
    count = parser.parse_args().count
    print(f"| Input | Cost of {count * 10:,} against {count:,} |\n|---|--:|")
    for name, subject in SUBJECTS.items():
        print(f"| {name} | {cpu_seconds(subject, count * 10) / cpu_seconds(subject, count):.1f} |", flush=True)


if __name__ == "__main__":
    main()
