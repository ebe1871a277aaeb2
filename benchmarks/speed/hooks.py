"""The CPU time of the hooks, each in a fresh process, against a Python that only imports json.

python -m benchmarks.speed.hooks [--root DIR]

Needs Linux or macOS.
"""

import argparse
import json
import resource
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.support.markdown_table import markdown_table
from benchmarks.support.pinned_packages import DJANGO, unpacked
from benchmarks.support.scratch_home import RLM_LSP, ScratchHome

RLM_HOOK = str(Path(RLM_LSP).with_name("rlm-hook"))
FLOOR = "`python -c 'import json'`"
QUESTIONS = (
    "Why does Paginator.validate_number raise EmptyPage for page zero?",
    "Where is the CSRF token compared with the cookie?",
    "Add an option to the file upload handler that limits the number of files",
    "bulk_create does not set primary keys when ignore_conflicts is on",
    "How does the URL resolver reverse a namespaced view?",
    "Fix the password reset token so that it expires after a change of email",
    "What decides the order in which migrations are applied?",
    "How are static files given hashed names in the manifest?",
    "The admin changelist search fails on a quoted phrase",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--root", type=Path, help=f"a copy of Django (default: {DJANGO.version}, downloaded)")
    root = (parser.parse_args().root or unpacked(DJANGO)).resolve()
    seconds, sizes = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        home = ScratchHome(Path(scratch))
        home.run([RLM_LSP, "index"], root)
        for question in QUESTIONS:
            for name, (command, event) in _cases(question).items():
                before = children_cpu_seconds()
                printed = home.run(command, root, json.dumps({"cwd": str(root)} | event))
                seconds[name].append(children_cpu_seconds() - before)
                if printed:
                    sizes[name].append(len(json.loads(printed)["hookSpecificOutput"]["additionalContext"]))
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    rows = [
        (
            name,
            f"{median * 1000:.0f}",
            f"{median / medians[FLOOR]:.1f}",
            f"{len(sizes[name])} of {len(QUESTIONS)}",
            f"{statistics.median(sizes[name] or [0]):.0f}",
        )
        for name, median in medians.items()
    ]
    print(markdown_table(("Case", "CPU ms", "Times the first row", "Answered", "Characters added"), rows))


def _cases(question: str) -> dict[str, tuple[list[str], dict[str, object]]]:
    prompt, read = [RLM_HOOK, "prompt"], [RLM_HOOK, "read"]
    return {
        FLOOR: ([sys.executable, "-c", "import json"], {}),
        "A prompt that is skipped": (prompt, {"prompt": "fix that too"}),
        "A small Read": (read, {"tool_input": {"file_path": "django/shortcuts.py"}}),
        "A large Read": (read, {"tool_input": {"file_path": "django/db/models/query.py"}}),
        "Offline research": (prompt, {"prompt": question}),
        "The same, from the cache": (prompt, {"prompt": question}),
    }


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
