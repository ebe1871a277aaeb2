"""The only shell that an agent in the trial has. It logs each call, and counts what the agent reads.

python run.py prepare FOLDER RUN               check out each task's commit for a run, and print the agent's brief
python run.py ask FOLDER RUN TASK COMMAND      run a command in the task's repository
python run.py answer FOLDER RUN TASK TEXT      record the answer, and what the agent has edited
python run.py report FOLDER                    print the calls, characters and cost of all runs

FOLDER holds `tasks.json` or else the one beside this file is used, and in `repositories/` a clone of each task's
repository. A RUN is named BRIEF-NUMBER-SIDE, such as `thrifty-2-rlm`. BRIEF is `usual` or `thrifty`, and only the side
`rlm` may run rlm-lsp.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BRIEFS = {"usual": "Work as you usually do.", "thrifty": "Read as little as you can, in as few calls as you can."}
SIDES = ("rg", "rlm")
MAX_CHARS = 30_000
"""Coding agents cut a command's output at about this."""
CALL_CHARS = 7000
"""What one more turn of a conversation costs, in characters of reply."""


def prepare(folder: Path, run: str) -> None:
    brief, _, side = run.split("-")
    tasks = _tasks(folder)
    for task in tasks.values():
        root = _root(folder, run, task)
        if not root.exists():
            clone = folder / "repositories" / task["repository"].replace("/", "-")
            subprocess.run(
                ["git", "worktree", "add", "--quiet", "--detach", root, task["commit"]], cwd=clone, check=True
            )
        if side == "rlm":
            subprocess.run(["rlm-lsp", "index"], cwd=root, check=True, stdout=subprocess.DEVNULL)
    listed = "\n".join(f"- {task['id']} ({task['repository']}): {task['task']}" for task in tasks.values())
    guide = (HERE / "guide.md").read_text("utf-8") if side == "rlm" else ""
    shell = f"{sys.executable} {Path(__file__).resolve()}"
    words = {"shell": shell, "folder": folder, "run": run, "manner": BRIEFS[brief], "guide": guide, "tasks": listed}
    print((HERE / "brief.md").read_text("utf-8").format(**words))


def ask(folder: Path, run: str, task: str, command: str) -> None:
    if not run.endswith("-rlm") and "rlm-lsp" in command:
        raise SystemExit("This side has no rlm-lsp.")
    output = _output(["bash", "-c", command], _root(folder, run, _tasks(folder)[task]))[:MAX_CHARS]
    _log(folder, run, {"task": task, "command": command, "output": output})
    print(output, end="")


def answer(folder: Path, run: str, task: str, text: str) -> None:
    edits = _output(["git", "diff"], _root(folder, run, _tasks(folder)[task]))
    _log(folder, run, {"task": task, "answer": text, "edits": edits})


def report(folder: Path) -> None:
    print(
        "| Brief | Run | Calls, `rg` | Calls, rlm-lsp | Characters, `rg` | Characters, rlm-lsp | Cost, against `rg`'s |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")
    for brief in BRIEFS:
        numbers = sorted({log.stem.split("-")[1] for log in folder.glob(f"{brief}-*-rlm.jsonl")})
        for title, chosen in [*((number, [number]) for number in numbers), ("all", numbers)]:
            read = [
                [size for number in chosen for size in _sizes(folder, f"{brief}-{number}-{side}")] for side in SIDES
            ]
            costs = [sum(sizes) + CALL_CHARS * len(sizes) for sizes in read]
            figures = (f"{figure(sizes):,}" for figure in (len, sum) for sizes in read)
            print("|", " | ".join([brief, title, *figures, f"{costs[1] / max(costs[0], 1):.2f}"]), "|")


def _tasks(folder: Path) -> dict[str, dict[str, Any]]:
    file = next(path for path in (folder / "tasks.json", HERE / "tasks.json") if path.exists())
    return {task["id"]: task for task in json.loads(file.read_text("utf-8"))}


def _root(folder: Path, run: str, task: dict[str, Any]) -> Path:
    """Questions share a checkout. Each run makes its changes in one of its own."""
    owner = f"{run}-{task['id']}" if task["kind"] == "change" else task["commit"][:12]
    return folder / "checkouts" / owner / task["repository"].rpartition("/")[2]


def _output(command: list[str], root: Path) -> str:
    done = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.decode(errors="replace")


def _sizes(folder: Path, run: str) -> list[int]:
    entries = map(json.loads, (folder / f"{run}.jsonl").read_text("utf-8").splitlines())
    return [len(entry["output"]) for entry in entries if "output" in entry]


def _log(folder: Path, run: str, entry: dict[str, str]) -> None:
    with (folder / f"{run}.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps(entry) + "\n")


if __name__ == "__main__":
    actions = {"prepare": prepare, "ask": ask, "answer": answer, "report": report}
    actions[sys.argv[1]](Path(sys.argv[2]).resolve(), *sys.argv[3:])
