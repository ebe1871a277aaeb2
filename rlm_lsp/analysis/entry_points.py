"""What starts a program: the commands that manifests declare, main functions, and files that a convention runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.analysis.program import Program
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.outline import CALLABLE_KINDS, Symbol

MOST_READ = 30
"""Of each kind, nearest the root first. Whoever lists entry points says that they are the main ones."""

# For each manifest: the part that declares commands, and the lines of it that do.
_DECLARED = {
    "pyproject.toml": (r"^\[(?:project|tool\.poetry)\.(?:gui-)?scripts\]\n(?:[^\[\n].*\n|\n)*", r"^[\w\"'].*=.*"),
    "setup.cfg": (r"^(?:console|gui)_scripts *=.*\n(?:[ \t].*\n)*", r"[\w.-]+ *= *[\w.]+:[\w.]+"),
    "setup.py": (r"(?:console|gui)_scripts[^\]]*\]", r"[\w.-]+ *= *[\w.]+:[\w.]+"),
    "package.json": (r'"(?:bin|main|start)"\s*:\s*(?:\{[^}]*\}|".*")', r'"[^"\n]+"\s*:\s*".*"'),
    "Procfile": (r"(?s).+", r"^\w+:.*"),
    "Dockerfile": (r"(?s)^FROM(?!.*^FROM).*", r"^(?:ENTRYPOINT|CMD)\b.*"),
}
_BY_CONVENTION = {
    "__main__.py": "run by python -m",
    "manage.py": "management commands",
    "wsgi.py": "WSGI application",
    "asgi.py": "ASGI application",
    "config.ru": "Rack application",
    "artisan": "console commands",
    "index.php": "web requests",
    "Program.cs": "program",
    "main.ts": "script",
    "main.tsx": "script",
    "main.js": "script",
    "main.jsx": "script",
    "main.swift": "program",
}
_CONVENTIONAL_FOLDERS = {"php": ("", "public", "web", "www")} | dict.fromkeys(("ts", "tsx", "js", "jsx"), ("", "src"))
_MAIN_GUARD = re.compile(r"^if __name__ == .__main__.:", re.MULTILINE)
_PYTHON_TARGET = re.compile(r"([\w.]+):([\w.]+)")
_TOOLING = re.compile(
    r"(?:^|/)(?:\.\w+|scripts?|tools?|migrations|\w*templates?|dev|fuzz\w*|regress|build\.rs)(?:/|$)|Benchmark"
)


class EntryPoint(NamedTuple):
    path: str
    line: int
    what: str
    symbol: Symbol | None = None


def entry_points(program: Program) -> list[EntryPoint]:
    """Returns those in source, one for each place. The project's own tooling comes last."""
    found: dict[tuple[str, int], EntryPoint] = {}
    for entry in (*_declared(program), *_main_functions(program), *_by_convention(program)):
        found.setdefault((entry.path, entry.line), entry)
    covered = {entry.path for entry in found.values()}
    scripts = [entry for entry in _guarded_scripts(program) if entry.path not in covered]

    def rank(entry: EntryPoint) -> tuple[bool, bool, bool, int]:
        return bool(_TOOLING.search(entry.path)), entry in scripts, entry.symbol is None, entry.path.count("/")

    return sorted([*found.values(), *scripts], key=rank)


def _nearest(paths: list[str]) -> list[str]:
    return sorted(filter(is_source, paths), key=lambda path: (path.count("/"), path))[:MOST_READ]


def _declared(program: Program) -> Iterator[EntryPoint]:
    for name, (section, command) in _DECLARED.items():
        for path in _nearest(program.paths_named(name)):
            text, declaration = program.text(path) + "\n", re.compile(command, re.MULTILINE)
            for part in re.finditer(section, text, re.MULTILINE):
                for found in declaration.finditer(text, *part.span()):
                    entry = EntryPoint(path, text.count("\n", 0, found.start()) + 1, " ".join(found[0].split()))
                    if _starts_the_project(entry):
                        yield _function_named_by(program, entry) or entry


def _starts_the_project(entry: EntryPoint) -> bool:
    """Every npm package has a main file, and images that lie deep are mostly for tests and services."""
    deepest = 0 if entry.what.startswith('"main"') else 2 if entry.path.endswith("Dockerfile") else None
    return deepest is None or entry.path.count("/") <= deepest


def _function_named_by(program: Program, entry: EntryPoint) -> EntryPoint | None:
    """Follows `farm = "farm.cli:run"` to the function."""
    target = _PYTHON_TARGET.search(entry.what) if entry.path.endswith((".toml", ".cfg", ".py")) else None
    if not target:
        return None
    module = "/" + target[1].replace(".", "/")
    for path, symbol in program.definitions_named(target[2].rpartition(".")[2]):
        if f"/{path}".endswith((f"{module}.py", f"{module}/__init__.py")) and symbol.qualified == target[2]:
            command = entry.what.partition("=")[0].strip(" \"'")
            return EntryPoint(path, symbol.start_line, f"the command {command}, in {entry.path}", symbol)
    return None


def _main_functions(program: Program) -> Iterator[EntryPoint]:
    for name in ("main", "Main"):
        for path in _nearest(program.paths_defining(name)):
            for symbol in program.outline(path).symbols if not path.endswith((".py", ".sh")) else ():
                is_run = symbol.kind == "function" or "static" in symbol.signature
                if symbol.name == name and symbol.kind in CALLABLE_KINDS and is_run and not symbol.is_test:
                    yield EntryPoint(path, symbol.start_line, "", symbol)


def _by_convention(program: Program) -> Iterator[EntryPoint]:
    for name, what in _BY_CONVENTION.items():
        for path in _nearest(program.paths_named(name)):
            has_main = any(symbol.name in ("main", "Main") for symbol in program.outline(path).symbols)
            folders = _CONVENTIONAL_FOLDERS.get(name.rpartition(".")[2])
            is_in_place = folders is None or f"/{path}".split("/")[-2] in folders
            if is_in_place and not (has_main and not name.endswith(".py")):
                yield EntryPoint(path, 1, what)


def _guarded_scripts(program: Program) -> Iterator[EntryPoint]:

    for path in _nearest(program.paths_holding("__main__")):
        if guard := _MAIN_GUARD.search(text := program.text(path)):
            yield EntryPoint(path, text.count("\n", 0, guard.start()) + 1, "runs as a script")
