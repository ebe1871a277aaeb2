"""The time of the edit hook on Django, in fresh processes, against a Python that does nothing.

python -m benchmarks.speed.edit_hook [--root DIR]

It edits a copy. Needs Linux or macOS.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.speed.hooks import RLM_HOOK, children_cpu_seconds
from benchmarks.support.markdown_table import markdown_table
from benchmarks.support.pinned_packages import DJANGO, unpacked
from benchmarks.support.scratch_home import RLM_LSP, ScratchHome

FLOOR = "`python -c pass`"
FUNCTIONS = (
    ("django/utils/text.py", "get_valid_filename"),
    ("django/utils/http.py", "parse_etags"),
    ("django/utils/html.py", "strip_spaces_between_tags"),
    ("django/shortcuts.py", "resolve_url"),
    ("django/core/signing.py", "b62_encode"),
    ("django/forms/models.py", "construct_instance"),
    ("django/db/models/query.py", "prefetch_one_level"),
    ("django/contrib/auth/hashers.py", "identify_hasher"),
    ("django/urls/base.py", "is_valid_path"),
)
EDITS = {
    "An edit that breaks nothing": "# Edited.\ndef {}(",
    "A new required parameter": "def {}(added, ",
    "A function renamed alone": "def {}_anew(",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--root", type=Path, help=f"a copy of Django (default: {DJANGO.version}, downloaded)")
    original = parser.parse_args().root or unpacked(DJANGO)
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(original, Path(scratch, "django").resolve(), ignore=shutil.ignore_patterns(".git"))
        runs = _measure(ScratchHome(Path(scratch)), root)
    floor = statistics.median(cpu for cpu, _, _ in runs[FLOOR])
    rows = []
    for name, measured in runs.items():
        cpu, wall, answered = zip(*measured, strict=True)
        medians = (f"{statistics.median(seconds) * 1000:.0f}" for seconds in (cpu, wall))
        rows.append((name, *medians, f"{statistics.median(cpu) / floor:.1f}", f"{sum(answered)} of {len(answered)}"))
    print(markdown_table(("Case", "CPU ms", "Elapsed ms", "CPU, times the first row", "Answered"), rows))


def _measure(home: ScratchHome, root: Path) -> dict[str, list[tuple[float, float, bool]]]:
    runs = defaultdict(list)

    def run(name: str, command: str = "make", event_name: str = "PostToolUse") -> None:
        event = {"hook_event_name": event_name, "session_id": "s", "cwd": str(root), "tool_input": {"command": command}}
        program = [sys.executable, "-c", "pass"] if name == FLOOR else [RLM_HOOK, "edit"]
        cpu, started = children_cpu_seconds(), time.perf_counter()
        printed = home.run(program, root, json.dumps(event))
        runs[name].append((children_cpu_seconds() - cpu, time.perf_counter() - started, bool(printed)))

    for step in (
        ["init", "-q"],
        ["add", "-A"],
        ["-c", "user.name=x", "-c", "user.email=x@x", "commit", "-qm", "Start"],
    ):
        home.run(["git", *step], root)
    home.run([RLM_LSP, "index"], root)
    for path, function in FUNCTIONS:
        run(FLOOR)
        run("A conversation starts", event_name="SessionStart")
        run("A command that only reads", "grep -rn slugify django | head")
        run("Another command that wrote nothing")
        source = (root / path).read_text(encoding="utf-8")
        for name, edit in EDITS.items():
            (root / path).write_text(source.replace(f"def {function}(", edit.format(function)), encoding="utf-8")
            run(name)
            (root / path).write_text(source, encoding="utf-8")
            run("undoing")
    del runs["undoing"]
    return runs


if __name__ == "__main__":
    main()
