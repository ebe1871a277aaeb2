"""Scores references against the calls that record_calls.rb saw, for every method of a Ruby project's source that ran.

python -m benchmarks.references.recorded ROOT CALLS

A use is a line that spells a method's name and ran it. A namesake is a line that spells the name and ran only other
methods. A test suite does not take every path, so a line that counts as a namesake may be a true use in another run.
"""

import argparse
import json
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.support.markdown_table import markdown_table
from rlm_lsp.analysis.program import Definition, Program, program_of
from rlm_lsp.analysis.uses import find_uses
from rlm_lsp.base.settings import load_settings
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.workspace.workspace import Workspace

Line = tuple[str, int]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("calls", type=Path)
    parser.add_argument(
        "--misses", action="store_true", help="print each use that is not listed or is wrongly resolved"
    )
    arguments = parser.parse_args()
    root, counts = arguments.root.resolve(), Counter[str]()
    with tempfile.TemporaryDirectory() as cache:
        settings = replace(load_settings(root), cache_dir=Path(cache))
        with (
            Workspace(root, settings) as workspace,
            program_of(workspace, workspace.catalog(wait_seconds=900)) as program,
        ):
            for name, callers in _callers(program, arguments.calls).items():
                # `attr_accessor` gives a reader and a writer one entry in the outline.
                for definition in {
                    *program.definitions_named(name.removesuffix("=")),
                    *program.definitions_named(name),
                }:
                    _score(program, name, definition, callers, counts, arguments.misses)
    shares = [
        ("Uses listed", counts["listed"], counts["uses"]),
        ("Uses resolved, or reached through a base", counts["sure"], counts["uses"]),
        ("Uses resolved", counts["resolved"], counts["uses"]),
        ("Resolved lines that ran the method", counts["resolved"], counts["resolved"] + counts["wrong"]),
        ("Namesakes kept apart", counts["namesakes"] - counts["shown"], counts["namesakes"]),
    ]
    rows = [(title, f"{part / max(whole, 1):.1%}", f"{part} of {whole}") for title, part, whole in shares]
    print(markdown_table((root.name, "Share", "Lines"), rows))


def _callers(program: Program, calls: Path) -> dict[str, dict[Line, set[Line]]]:
    """For each name, the lines that call it by that name, by the place of the method that ran."""
    found: dict[str, dict[Line, set[Line]]] = defaultdict(lambda: defaultdict(set))
    for path, line, name, *place in json.loads(calls.read_text("utf-8")):
        if not (file := program.file(path)) or not re.fullmatch(r"\w+[?!=]?", name):
            continue
        ending = r"\s*[-+|&*]*=(?![=~>])" if name.endswith("=") else r"(?![\w?!])"
        spelling = rf"(?<![\w@$])(?<!def ){re.escape(name.removesuffix('='))}{ending}".encode()
        if re.search(spelling, file.code[slice(*file.lines.span(line))]) and [path, line] != place:
            found[name][tuple(place)].add((path, line))
    return found


def _score(
    program: Program,
    name: str,
    definition: Definition,
    callers: dict[Line, set[Line]],
    counts: Counter[str],
    prints_misses: bool,
) -> None:
    path, symbol = definition
    if not is_source(path) or not (uses := callers.get((path, symbol.name_line))):
        return
    namesakes = set().union(*callers.values()) - uses
    found: dict[str, set[Line]] = defaultdict(set)
    for use in find_uses(program, symbol.name, [definition]).found:
        found[use.certainty].add((use.path, use.line))
    missing, wrong = uses - set().union(*found.values()), namesakes & found["resolved"]
    counts.update(
        uses=len(uses),
        listed=len(uses - missing),
        sure=len(uses & (found["resolved"] | found["indirect"])),
        resolved=len(uses & found["resolved"]),
        namesakes=len(namesakes),
        wrong=len(wrong),
        shown=len(namesakes & (found["resolved"] | found["possible"])),
    )
    for verdict, lines in (("missing", missing), ("wrong", wrong)) if prints_misses else ():
        for caller, line in sorted(lines):
            print(f"{verdict} {name} of {definition.id} at {caller}:{line}")


if __name__ == "__main__":
    main()
