"""The tests most likely to run a change: its own, then by calls and wiring, then by imports, names and words."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from rlm_lsp.analysis.program import Definition, Program, paths_by_name
from rlm_lsp.analysis.uses import Use, find_uses, implementations_of
from rlm_lsp.analysis.wired import wired_uses
from rlm_lsp.base.limits import Limit, collecting
from rlm_lsp.base.text import split_lines
from rlm_lsp.syntax.categories import category_of, is_source
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import CALLABLE_KINDS, TYPE_KINDS, Symbol
from rlm_lsp.tools.changes.affinity import affinities
from rlm_lsp.tools.changes.fixtures import files_run_with, requesters_of
from rlm_lsp.tools.changes.recognition import AROUND_STEM, enclosing_test, is_named_as_tests, is_test_code, outline_of

_STOPPED = "The search for tests stopped early, so others may reach the change."
ASKED = Limit(60, _STOPPED)
BYTES = Limit(8_000_000, _STOPPED)
"""Of the files whose uses are weighed, for all the definitions together."""
LEVELS = 5
ENOUGH_USES = 300
FILES_LISTED = 20
FILES_COMPARED = 60

_STEP = {"resolved": 0.5, "indirect": 0.2, "possible": 0.1}
_THROUGH_OWNER = 0.1
_UNASKED = 0.25
"""A test for which something runs unasked is less likely to look at what that does."""
_UNREACHED = 0.002
_BY_IMPORT, _BY_NAME = 1.3, 2.5
_BY_FOLDER = 4
"""For the tests in a changed file's own folder, or below it, as an application's are."""
_SURE = 0.25
_TELLING = 1.5
"""The affinity that a file needs if nothing else leads to it."""
_SURE_ENOUGH = 20
"""How many times likelier the best file must be than what is still to be asked."""
_INHERITED = re.compile(r"(?i)base|mixin|abstract|common|shared")


class TestFile(NamedTuple):
    path: str
    tests: list[Symbol]
    """Best first. Empty where only the file is known."""
    is_changed: bool = False


class LikelyTests(NamedTuple):
    files: list[TestFile]
    """The likeliest, best first."""
    total: int
    """How many files were found in all."""
    is_cut: bool


def likely_tests(
    program: Program, paths: list[str], changed: list[Definition], added: set[Definition], known_uses: list[Use]
) -> LikelyTests:
    """`paths` are the changed files, `added` are the new among the changed symbols, and `known_uses` dangle."""
    climb = _Climb(program)
    own = {path: dict[Symbol, bool]() for path in paths if is_named_as_tests(program, path) and path[-3:] != ".rs"}
    with collecting(pass_up=False) as cuts:
        climb.note_uses(known_uses, 1.0)
        for definition in changed:
            if test := climb.test_around(definition):
                own.setdefault(definition.path, {})[test] = Definition(definition.path, test) in added
                climb.note_heirs_of_owner(Definition(definition.path, test), 1.0)
            else:
                climb.note(definition, 1.0)
        climb.run()
        related = _by_imports_and_names(program, paths)
    if cuts:
        ASKED.report()
    scores = _scores(program, [it for it in changed if not climb.test_around(it)], climb.tests, related)
    # A class that only inherits its tests shares no words with the change, so it goes just before its base.
    for base, heirs in climb.heirs.items():
        scores |= {
            path: max(scores.get(path, 0), scores.get(base.path, 0) * 1.01) for path, _ in heirs if path != base.path
        }
    least = max(scores.values(), default=0) / 500
    ranked = sorted(own, key=lambda path: (not any(own[path].values()), -scores.get(path, 0)))
    ranked += sorted(
        (path for path in scores if path not in own and scores[path] >= least), key=lambda path: -scores[path]
    )
    files = []
    for path in ranked[:FILES_LISTED]:
        edited, reaching = own.get(path, {}), climb.tests[path]
        tests = [
            *sorted(edited, key=edited.__getitem__, reverse=True),
            *sorted(reaching, key=reaching.__getitem__, reverse=True),
        ]
        files.append(TestFile(path, [test for test in dict.fromkeys(tests) if test], path in own))
    return LikelyTests(files, len(ranked), bool(cuts))


def _scores(
    program: Program,
    changed: list[Definition],
    reached: dict[str, dict[Symbol | None, float]],
    related: dict[str, float],
) -> dict[str, float]:
    # Many tests that reach it are a little better than one.
    scores = {path: (max(tests.values()) + _UNREACHED) * (1 + len(tests)) ** 0.3 for path, tests in reached.items()}
    is_unsure = max(scores.values(), default=0) < _SURE
    for path, factor in related.items():
        scores[path] = scores.get(path, _UNREACHED) * factor
    homes = tuple({path.rpartition("/")[0] + "/" for path, _ in changed})
    scores = {path: score * (_BY_FOLDER if path.startswith(homes) else 1) for path, score in scores.items()}
    compared = sorted(scores, key=lambda path: (-scores[path], path))[:FILES_COMPARED]
    if changed and is_unsure:
        # What is run by a name in a string, or by an operator, is reached by no call.
        compared += _neighbours(program, changed[0], set(compared))[: FILES_COMPARED - len(compared)]
    for path, affinity in affinities(program, changed, compared).items():
        if path in scores or affinity >= _TELLING:
            scores[path] = scores.get(path, _UNREACHED) * math.exp(affinity)
    return scores


def _neighbours(program: Program, definition: Definition, known: set[str]) -> list[str]:
    """Other test files of its language. Those that spell its name come first, and then those nearest to it."""
    path, symbol = definition
    spelling, family = set(program.paths_holding(symbol.name) if symbol.name else ()), program.family_at(path)
    folders = set(path.split("/"))
    tests = (other for other in program.paths if other not in known and is_named_as_tests(program, other))
    return sorted(
        (other for other in tests if program.family_at(other) == family),
        key=lambda other: (other not in spelling, -len(folders.intersection(other.split("/"))), other),
    )


class _Climb:
    """From the changed definitions up through their callers, likeliest first."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.tests: dict[str, dict[Symbol | None, float]] = defaultdict(dict)
        """The weight of each test by its file. None stands for the file as a whole."""
        self._pending: dict[Definition, float] = {}
        self._asked: set[str] = set()
        self._read: set[str] = set()
        self._lines: dict[str, list[str]] = {}
        self.heirs: dict[Definition, list[Definition]] = {}

    def note(self, definition: Definition, weight: float) -> None:
        if not definition.symbol.name:
            self._note_fixture(definition, weight)
        elif test := self.test_around(definition):
            has_heirs = self.note_heirs_of_owner(Definition(definition.path, test), weight)
            self._add(definition.path, test, weight / 2 if has_heirs else weight)
        elif definition.id not in self._asked:
            self._pending[definition] = max(self._pending.get(definition, 0), weight)
            if is_named_as_tests(self._program, definition.path):
                self._add(definition.path, None, weight / 2)

    def note_uses(self, uses: list[Use], weight: float) -> None:
        for use in uses:
            step = weight * _STEP.get(use.certainty, 0)
            if use.enclosing and step and use.role != "import":
                self.note(Definition(use.path, use.enclosing), step if use.role == "call" else step / 2)
            elif step and is_named_as_tests(self._program, use.path):
                self._add(use.path, None, step / 2)

    def note_heirs_of_owner(self, test: Definition, weight: float) -> bool:
        """A test of a mixin or an abstract class runs only where it is inherited. Tells whether it is."""
        owner = next((owner for owner in self._owners(test) if owner.symbol.kind in TYPE_KINDS), None)
        if not owner or (AROUND_STEM.search(owner.symbol.name) and not _INHERITED.search(owner.symbol.signature)):
            return False
        if owner not in self.heirs:
            self.heirs[owner] = implementations_of(self._program, [owner])
        for heir in self.heirs[owner]:
            self._add(heir.path, None, weight)
        return bool(self.heirs[owner])

    def test_around(self, definition: Definition) -> Symbol | None:
        if not is_test_code(definition) or not definition.symbol.name:
            return None
        if definition.path not in self._lines:
            self._lines[definition.path] = split_lines(self._program.text(definition.path))
        return enclosing_test(self._program, definition, self._lines[definition.path])

    def run(self) -> None:
        while self._pending:
            definition = max(self._pending, key=self._pending.__getitem__)
            weight = self._pending.pop(definition)
            best = max((max(tests.values()) for tests in self.tests.values()), default=0)
            if weight * _SURE_ENOUGH < best:
                return
            if weight < 0.5**LEVELS * _THROUGH_OWNER or len(self._asked) >= ASKED.most:
                ASKED.report()
                return
            if definition.id not in self._asked:
                self._asked.add(definition.id)
                self._ask(definition, weight)

    def _ask(self, definition: Definition, weight: float) -> None:
        program, symbol = self._program, definition.symbol
        self.note_uses(self._uses(definition), weight)
        self._note_fixture(definition, weight)
        wired = wired_uses(program, [definition]) if symbol.kind in CALLABLE_KINDS | TYPE_KINDS else []
        self.note_uses(wired, weight)
        if symbol.kind in TYPE_KINDS:
            for heir in implementations_of(program, [definition], is_source):
                self.note(heir, weight)
        # An operator, a closure or a hook is run with no call that names it.
        for owner in self._owners(definition):
            self.note(owner, weight * (0.8 if owner.symbol.kind in CALLABLE_KINDS else _THROUGH_OWNER))

    def _note_fixture(self, definition: Definition, weight: float) -> None:
        for path in files_run_with(self._program, definition):
            self._add(path, None, weight * _UNASKED)
        for requester in requesters_of(self._program, definition):
            if not isinstance(requester, str):
                self.note(requester, weight * _STEP["resolved"])
            elif is_named_as_tests(self._program, requester):
                self._add(requester, None, weight * _STEP["resolved"])

    def _uses(self, definition: Definition) -> list[Use]:
        """Source is searched first, so the tests of a popular name need a search of their own."""
        program, name = self._program, definition.symbol.name
        holders, found = program.paths_holding(name), list[Use]()
        if self._may_read(holders):
            search = find_uses(program, name, [definition], enough=ENOUGH_USES)
            found, holders = search.found, search.unread
        tests = {path for path in holders if category_of(path) == "test"}
        if tests and self._may_read(tests):
            found = found + find_uses(program, name, [definition], tests.__contains__).found
        return found

    def _may_read(self, paths: Collection[str]) -> bool:
        read = self._read.union(paths)
        if is_allowed := BYTES.allows(sum(self._program.catalog.files[path].size for path in read)):
            self._read = read
        return is_allowed

    def _owners(self, definition: Definition) -> list[Definition]:
        path, symbol = definition
        return [
            Definition(path, owner)
            for owner in outline_of(self._program, path).symbols
            if f"{owner.qualified}.{symbol.name}" == symbol.qualified and owner.kind != "impl"
        ]

    def _add(self, path: str, test: Symbol | None, weight: float) -> None:
        self.tests[path][test] = max(self.tests[path].get(test, 0), weight)


def _by_imports_and_names(program: Program, paths: list[str]) -> dict[str, float]:
    found = dict[str, float]()
    sources = [path for path in paths if is_source(path) and holds_code(program.catalog.files[path].language)]
    stems = {_stem(path) for path in ASKED.take(sources)}
    folders = {path.split("/")[-2] for path in sources if "/" in path}
    for path in sorted({holder for stem in stems for holder in program.paths_holding(stem)}):
        if is_named_as_tests(program, path) and stems.intersection(
            re.findall(r"[\w-]+", " ".join(outline_of(program, path).imports))
        ):
            found[path] = _BY_IMPORT
    subjects = stems | folders
    for name, homes in program.catalog.derived(paths_by_name).items():
        if AROUND_STEM.sub("", name.rpartition(".")[0]) in subjects:
            found |= {path: _BY_NAME for path in homes if is_named_as_tests(program, path)}
    return found


def _stem(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in ("__init__", "index", "mod") else stem
