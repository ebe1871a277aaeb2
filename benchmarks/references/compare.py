"""Scores references against a type-aware language server, on seeded names of one repository.

python -m benchmarks.references.compare ROOT LANGUAGE --answers FILE -- SERVER COMMAND

The server is asked once, and FILE keeps its answers. Lines that it can't resolve are not scored.
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from tree_sitter import Parser, Query, QueryCursor

from benchmarks.references.oracle import Place, definitions_of
from benchmarks.support.markdown_table import markdown_table
from rlm_lsp.analysis.program import Definition, Program, program_of
from rlm_lsp.analysis.uses import MAX_USES
from rlm_lsp.base.settings import load_settings
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.code.grammars import grammar_of
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.references.find import find_references
from rlm_lsp.workspace.workspace import Workspace

KINDS = ("function", "method", "class", "interface", "struct")
SPELLINGS = range(4, 151)
"""How often a name may stand in the code to be drawn."""

Line = tuple[str, int]
Truth = dict[str, dict[str, list[Line]]]
"""For each definition's id, the lines of its `uses` and of its `namesakes`."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=lambda text: Path(text).resolve())
    parser.add_argument("language")
    parser.add_argument("server", nargs="*")
    parser.add_argument("--answers", type=Path, required=True)
    parser.add_argument("--names", type=int, default=90, help="two thirds of them are defined more than once")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", action="store_true", help="print some lines of each kind of fault")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        settings = replace(load_settings(), cache_dir=Path(scratch), state_dir=Path(scratch))
        with Workspace(arguments.root, settings) as workspace, program_of(workspace) as program:
            if not arguments.answers.exists():
                arguments.answers.write_text(json.dumps(_truth(program, arguments)), "utf-8")
            counts = _score(workspace, program, json.loads(arguments.answers.read_text("utf-8")), arguments.faults)
    shares = [("listed", "uses"), ("right", "uses"), ("right", "resolved"), ("apart", "namesakes")]
    row = [arguments.root.name, f"{counts['uses']:,}", f"{counts['namesakes']:,}"]
    row += [f"{counts[part] / max(counts[whole], 1):.1%}" for part, whole in shares]
    print(markdown_table(["", "Uses", "Namesakes", "Listed", "Resolved", "Resolved and right", "Kept apart"], [row]))


def _truth(program: Program, arguments: argparse.Namespace) -> Truth:
    chance, spellings = random.Random(arguments.seed), _identifiers(program, arguments.root, arguments.language)
    names = sorted(name for name, places in spellings.items() if len(places) in SPELLINGS and _targets(program, name))
    shared = [name for name in names if len({it.id for it in program.definitions_named(name)}) > 1]
    drawn = chance.sample(shared, min(len(shared), arguments.names * 2 // 3))
    alone = sorted(set(names) - set(shared))
    drawn += chance.sample(alone, min(len(alone), arguments.names - len(drawn)))
    declared = {(path, it.name_line, it.name_column) for name in drawn for path, it in program.definitions_named(name)}
    places = [place for name in drawn for place in spellings[name] if place not in declared]
    answers, truth = definitions_of(arguments.root, arguments.language, arguments.server, places), {}
    for name in drawn:
        meant: dict[Line, set[str]] = defaultdict(set)
        for place in spellings[name]:
            for answer in answers.get(place, ()):
                meant[place[:2]] |= _ids_at(program, name, answer, place[0])
        if used := sorted({it.id for it in _targets(program, name)} & set().union(*meant.values())):
            target = chance.choice(used)
            truth[target] = {
                "uses": [line for line, ids in meant.items() if target in ids],
                "namesakes": [line for line, ids in meant.items() if ids and target not in ids],
            }
    return truth


def _identifiers(program: Program, root: Path, language: str) -> dict[str, list[Place]]:
    """From the grammar alone. Lines beyond ASCII are left out, so that columns need no converting."""
    grammar, found = grammar_of(language), defaultdict(list)
    kinds = (
        "identifier",
        "type_identifier",
        "field_identifier",
        "property_identifier",
        "shorthand_property_identifier",
    )
    query = Query(grammar, "".join(f"({kind}) @name" for kind in kinds if grammar.id_for_node_kind(kind, True)))
    for path in sorted(path for path, file in program.catalog.files.items() if file.language == language):
        lines = (source := (root / path).read_bytes()).split(b"\n")
        for node in QueryCursor(query).captures(Parser(grammar).parse(source).root_node).get("name", ()):
            if lines[node.start_point.row].isascii() and node.text:
                found[node.text.decode()].append((path, node.start_point.row + 1, node.start_point.column))
    return found


def _targets(program: Program, name: str) -> list[Definition]:
    found = () if name.startswith("__") else program.definitions_named(name)
    return [it for it in found if it.symbol.kind in KINDS and is_source(it.path)]


def _ids_at(program: Program, name: str, answer: Place, asked_in: str) -> set[str]:
    """Empty where the server only got as far as the import, and "other" for a local or an outsider."""
    path, line, column = answer
    own = [it for it in program.definitions_named(name) if it.path == path and _starts_by(it.symbol, line, column)]
    file = program.file(path) if path == asked_in and not own else None
    if file and re.search(r"\bimport\b|^\s*\w+,$", file.line_text(line)):
        return set()
    return {it.id.replace(f"{name}.{name}", name) for it in own} or {"other"}


def _starts_by(symbol: Symbol, line: int, column: int) -> bool:
    """Servers point at a definition's name, or before it. A parameter of the same name comes after."""
    return (symbol.start_line, symbol.start_column) <= (line, column) <= (symbol.name_line, symbol.name_column)


def _score(workspace: Workspace, program: Program, truth: Truth, shows_faults: bool) -> Counter[str]:
    counts = Counter[str]()
    for target, row in truth.items():
        listed: dict[str, set[Line]] = defaultdict(set)
        for use in find_references(workspace, program, target, "", 1, MAX_USES).uses.found:
            listed[use.certainty].add((use.path, use.line))
        uses, namesakes = ({(path, line) for path, line in row[key]} for key in ("uses", "namesakes"))
        faults = {
            "dropped": uses.difference(*listed.values()),
            "unresolved": uses - listed["resolved"],
            "wrong": namesakes & listed["resolved"],
            "shown": namesakes & (listed["resolved"] | listed["possible"]),
        }
        right = len(uses & listed["resolved"])
        counts.update(uses=len(uses), namesakes=len(namesakes), right=right, resolved=right + len(faults["wrong"]))
        counts.update(listed=len(uses - faults["dropped"]), apart=len(namesakes - faults["shown"]))
        for kind, lines in faults.items() if shows_faults else ():
            for path, line in sorted(lines)[:: len(lines) // 2 + 1]:
                code = workspace.read(path).lines[line - 1].strip()[:110]
                print(kind, len(lines), target.rpartition("::")[2], f"{path}:{line}", code)
    return counts


if __name__ == "__main__":
    main()
