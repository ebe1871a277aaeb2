"""Which files depend on a file or a folder, and which of a project's main folders use which."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.uses import Use, use_of
from rlm_lsp.base.limits import Limit, collecting
from rlm_lsp.ir.nodes import Node
from rlm_lsp.ir.source import WORD
from rlm_lsp.resolve.search.references import Reference
from rlm_lsp.resolve.search.verdicts import POSSIBLE, RESOLVED, Verdict
from rlm_lsp.resolve.values import Candidate, External, Module
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.syntax.outline import LABEL_KINDS, Outline, Symbol
from rlm_lsp.workspace.access.paths import is_within

BYTES_READ = Limit(20_000_000, "{count:,} more files spell one of its names, and were not read. Narrow with path.")
NAMES = Limit(600, "Only {most} of its {count:,} names were looked for.")
USES_TRIED = 3
"""For each name in each file."""
FILES_SAMPLED = 8
OUTLINES_SAMPLED = 60
LARGEST_SAMPLED = 30_000

_PACKAGE_FILES = ("__init__", "index", "mod", "init", "lib")

_Import = list[Node]
"""An `import` node and the members that are taken from it in turn. `from a import b` has two parts."""


def importers_of(program: Program, target: str, is_wanted: Callable[[str], bool]) -> list[Use]:
    """Returns the imports of a file or a folder from outside it, source first.

    A file that needs no import, as within a Java package, is listed by its first use of one of the target's names.
    """
    inside = {path for path in program.paths if is_within(path, target) and _is_code(program, path)}
    families = set(map(program.family_at, inside))
    stems = {word for path in sorted(inside) for word in _words_for(path)} | set(_words_of(PurePosixPath(target).stem))
    names = {symbol.name for path in inside for symbol in top_level_symbols(program.outline(path))}
    spelt: dict[str, list[str]] = {}
    for word in NAMES.take([*sorted(stems), *sorted(names - stems, key=lambda name: (-len(name), name))]):
        for path in program.paths_holding(word):
            spelt.setdefault(path, []).extend([word] if word in names else [])
    # `from . import x` and `require("..")` spell no name of what they import.
    folders = {path.rpartition("/")[0] for path in inside if PurePosixPath(path).stem in _PACKAGE_FILES}
    if target in inside and folders:
        spelt = {path: [] for path in program.paths if is_within(path, min(folders))} | spelt
    paths = [path for path in spelt if path not in inside and is_wanted(path) and _is_code(program, path)]
    paths = sorted((path for path in paths if program.family_at(path) in families), key=lambda p: (not is_source(p), p))
    found: list[Use] = []
    for file in program.files(_affordable(program, paths)):
        imports = [use for parts in _imports_in(file) if (use := _import_of(program, parts, inside, target))]
        found += {use.line: use for use in imports}.values() or _first_use(program, file, spelt[file.path], inside)
    return found


def folders_used(program: Program, folders: dict[str, list[str]]) -> dict[str, list[str]]:
    """Takes the files of each folder, and returns the folders that each imports, the commonest first.

    Only a few files of each are read, so a rare import may be missed.
    """
    homes = {path: folder for folder, paths in folders.items() for path in paths}
    samples = {folder: _sample(program, paths) for folder, paths in folders.items()}
    used = {}
    with collecting(pass_up=False):
        program.files(path for paths in samples.values() for path in paths)
        for folder, paths in samples.items():
            imports = (parts for file in program.files(paths) for parts in _imports_in(file))
            reached = (_home_of(program, parts, homes) for parts in imports)
            counts = Counter(home for home in reached if home not in (None, folder))
            used[folder] = [str(home) for home, _ in counts.most_common()]
    return used


def top_level_symbols(outline: Outline) -> list[Symbol]:
    """Returns the definitions that lie in nothing but namespaces."""
    found, depth = [], 0
    for symbol in outline.symbols:
        if symbol.depth <= depth:
            depth = symbol.depth + (symbol.kind == "module")
            found += [symbol] if symbol.kind not in LABEL_KINDS | {"module", "impl"} and not symbol.is_test else []
    return found or [symbol for symbol in outline.symbols if symbol.kind == "module"][-1:]


def _is_code(program: Program, path: str) -> bool:
    return holds_code(program.catalog.files[path].language)


def _words_for(path: str) -> list[str]:
    file = PurePosixPath(path)
    by_folder = file.stem.partition(".")[0] in _PACKAGE_FILES or file.suffix == ".go"
    return [*_words_of(file.stem), *(_words_of(file.parent.name) if by_folder else ())]


def _words_of(name: str) -> list[str]:
    """An importer spells all the words of `api-client`, so the longest will do."""
    return sorted((word.decode() for word in WORD.findall(name.encode())), key=len)[-1:]


def _affordable(program: Program, paths: list[str]) -> list[str]:
    room = BYTES_READ.most
    for at, path in enumerate(paths):
        if (room := room - program.size_of(path)) < 0:
            BYTES_READ.report(count=len(paths) - at)
            return paths[:at]
    return paths


def _imports_in(file: File) -> list[_Import]:
    """The names of one statement share the nodes of their common start, so each is followed from its own end."""
    found = []
    for part in (*(alias.value for alias in file.declarations("import", "export")), *file.top.wildcards):
        parts = [part] if part else []
        while parts and parts[0].kind == "member" and parts[0].children:
            parts.insert(0, parts[0].children[0])
        found += [parts] if parts and parts[0].kind == "import" else []
    followed = {parts[0] for parts in found}
    for node in file.nodes_of_kind("import"):
        members = takewhile(lambda above: above.kind == "member", node.ancestors())
        found += [] if node in followed else [[node, *members]]
    return sorted(found, key=lambda parts: parts[-1].start)


def _import_of(program: Program, parts: _Import, inside: set[str], target: str) -> Use | None:
    if part := next((part for part in parts if not inside.isdisjoint(_reached(program, part))), None):
        return _use(part, RESOLVED)._replace(role="import")
    is_unplaced = any(isinstance(answer, External) and not answer.is_placed for answer in program.resolve(parts[0]))
    is_alike = PurePosixPath(target).stem in parts[0].text.replace(".", "/").split("/")[1:]
    return _use(parts[0], POSSIBLE)._replace(role="import") if is_unplaced and is_alike else None


def _home_of(program: Program, parts: _Import, homes: dict[str, str]) -> str | None:
    """The module is asked before the name that is taken from it, which spares reading the module's file."""
    paths = (path for part in (*parts[-2:], *parts[-3::-1]) for path in _reached(program, part))
    return next((homes[path] for path in paths if path in homes), None)


def _reached(program: Program, part: Node) -> Iterator[str]:
    for answer in program.resolve(part):
        if isinstance(answer, Candidate) and answer.declaration.kind == "namespace":
            # `mod mail;` is declared in one file and stands for another.
            yield from (value.key for value in program.values_of((answer,)) if isinstance(value, Module))
        elif isinstance(answer, Candidate) and answer.is_certain:
            yield answer.declaration.file.path
        elif isinstance(answer, Module):
            yield from _files_of(program, answer.key, PurePosixPath(part.file.path).suffix)


def _files_of(program: Program, key: str, suffix: str) -> Iterable[str]:
    """A module's key is a file, a file without its ending, a package's folder, or a name that stands for no file."""
    if suffix == ".go":
        return (path for path in program.paths_in(key) if path.endswith(suffix))
    paths = (key, key + suffix, f"{key}/__init__{suffix}".lstrip("/"))
    return (path for path in paths if path in program.paths)


def _first_use(program: Program, file: File, names: Sequence[str], inside: set[str]) -> list[Use]:
    nodes = (node for name in names for node in [n for n in file.nodes_with_text(name) if n.word][:USES_TRIED])
    for node in sorted(nodes, key=lambda node: node.start):
        answers = program.resolve(node) if node.kind in ("name", "member") else ()
        if any(isinstance(a, Candidate) and a.is_certain and a.declaration.file.path in inside for a in answers):
            return [_use(node, RESOLVED)]
    return []


def _use(node: Node, verdict: Verdict) -> Use:
    return use_of(Reference(node.file, node.word or (node.start, node.start), node, verdict, None))


def _sample(program: Program, paths: list[str]) -> list[str]:
    """Returns the few files that show the most distinct imports between them."""
    small = [path for path in paths if program.size_of(path) <= LARGEST_SAMPLED] or paths[:1]
    spread = small[:: len(small) // OUTLINES_SAMPLED + 1]
    imports = {path: set(program.outline(path).imports) for path in spread}
    chosen, seen = list[str](), set[str]()
    while imports and len(chosen) < FILES_SAMPLED:
        chosen.append(max(imports, key=lambda path: len(imports[path] - seen)))
        seen |= imports.pop(chosen[-1])
    return chosen
