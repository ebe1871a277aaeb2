"""Scores and times traces of labelled flows: python -m benchmarks.flows.run FOLDER [ROWS]

FOLDER has a checkout of each row's repository at its commit, named OWNER-NAME. A row has `from` and `to`. One of the
kind `flow` also has `via`, the functions that the chain must pass in order; one of the kind `none` must get no chain.
Each row is asked of a new server with a copy of an index in which no file is lowered yet, and then once more. It is
then asked as a command, which finds its files lowered, as they are once a server has been idle. The floor is one `rg`
over the repository.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.support.markdown_table import markdown_table
from benchmarks.support.scratch_home import RLM_LSP, ScratchHome

SLOW_SECONDS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", type=Path, nargs="?", default=Path(__file__).with_name("flows.jsonl"))
    arguments = parser.parse_args()
    by_repository: dict[str, list[dict[str, Any]]] = {}
    for row in map(json.loads, arguments.rows.read_text("utf-8").splitlines()):
        if row["kind"] in ("flow", "none"):
            by_repository.setdefault(row["repo"], []).append(row)
    table, everything = [], []
    for repository, rows in by_repository.items():
        results = _measure(arguments.folder.resolve() / repository.replace("/", "-"), rows)
        table.append(_summary(repository, results))
        everything += results
    titles = [
        "",
        "Flows",
        "Right",
        "Another",
        "None found",
        "False chains",
        "Cold, median s",
        "Cold, slowest s",
        "Lowered, median s",
        "Lowered, slowest s",
        "Lowered, over 2 s",
        "Again, s",
        "Lowered, times `rg`",
    ]
    print(markdown_table(titles, [*table, _summary("All", everything)]))


def _measure(root: Path, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        indexed = ScratchHome(Path(scratch))
        indexed.run([RLM_LSP, "index"], root)
        floor = _seconds(
            lambda: subprocess.run(["rg", "-j1", "-c", "\\w+_handler", "."], cwd=root, capture_output=True)
        )
        for row in rows:
            home = ScratchHome(Path(scratch))
            shutil.copytree(indexed.cache_dir, home.cache_dir)
            with home.serve([RLM_LSP, "mcp"], root) as server:
                server.call("rlm_search", query="main")
                first, again = (
                    _seconds(lambda row=row: server.call("rlm_trace", symbol=row["from"], to=row["to"]))
                    for _ in range(2)
                )
            start = time.perf_counter()
            paths = _chains(home, root, row)
            times = {"first": first, "again": again, "lowered": time.perf_counter() - start, "floor": floor}
            results.append({"verdict": _verdict(row, paths), **times})
    return results


def _chains(home: ScratchHome, root: Path, row: dict[str, Any]) -> list[list[str]]:
    """A refusal, as of a start that no outline has, is a miss."""
    try:
        reply = home.run([RLM_LSP, "trace", row["from"], "--to", row["to"], "--json"], root)
    except RuntimeError as refusal:
        print(refusal, file=sys.stderr)
        return []
    return json.loads(reply)["paths"]


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _verdict(row: dict[str, Any], paths: list[list[str]]) -> str:
    if row["kind"] == "none":
        return "false" if paths else "silent"
    if not paths:
        return "missing"
    names = (re.findall(r"[\w$]+[!?=]?", step.partition("::")[2]) for step in paths[0])
    return "right" if all(any(wanted in step for step in names) for wanted in row["via"]) else "other"


def _summary(title: str, results: list[dict[str, Any]]) -> list[str]:
    count = Counter(result["verdict"] for result in results)
    first, lowered = ([result[key] for result in results] for key in ("first", "lowered"))
    return [
        title,
        str(count["right"] + count["other"] + count["missing"]),
        *(str(count[verdict]) for verdict in ("right", "other", "missing")),
        f"{count['false']} of {count['false'] + count['silent']}",
        f"{statistics.median(first):.2f}",
        f"{max(first):.2f}",
        f"{statistics.median(lowered):.2f}",
        f"{max(lowered):.2f}",
        f"{sum(seconds > SLOW_SECONDS for seconds in lowered)} of {len(lowered)}",
        f"{statistics.median(result['again'] for result in results):.2f}",
        f"{statistics.median(result['lowered'] / result['floor'] for result in results):.0f}",
    ]


if __name__ == "__main__":
    main()
