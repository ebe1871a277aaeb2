"""pytest and Django's runner."""

from rlm_lsp.analysis.program import Program
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.changes.recognition import is_named_as_tests, outline_of
from rlm_lsp.tools.changes.runners.command import Command, folders_above, nearest_folder, path_argument

_PYTEST_SECTIONS = {"pyproject.toml": "[tool.pytest", "setup.cfg": "[tool:pytest]", "tox.ini": "[pytest]"}
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")
_DJANGO_SCRIPTS = {"manage.py": ("test",), "runtests.py": ()}
_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt")


def python_command(program: Program, path: str, top: str) -> Command:
    """Python needs no manifest, so with none the tests run in `top`, the folder of their repository."""
    if script := _django_script(program, path):
        folder, name = script
        return Command(folder, ("python", name, *_DJANGO_SCRIPTS[name]), ((_module(path, folder),),))
    configured = _pytest_folder(program, path)
    folder = (_project_folder(program, path) or top) if configured is None else configured
    target = path_argument(path, folder)
    if "[" in target:  # pytest would take it for the start of a test's parameters.
        target = target.partition("[")[0].rpartition("/")[0] or "."
    return Command(folder, ("python", "-m", "pytest"), ((target,),))


def python_names(program: Program, path: str, tests: list[Symbol]) -> dict[Symbol, str]:
    """Without the tests of a class that may not be collected, such as a mixin."""
    outline, script, names = outline_of(program, path), _django_script(program, path), {}
    for test in tests if is_named_as_tests(program, path) else ():
        owners = outline.enclosing(test.name_line)[: test.depth]
        if all("TestCase" in owner.signature or (not script and owner.name.startswith("Test")) for owner in owners):
            for_pytest = f"{path}::{test.qualified.replace('.', '::')}"
            names[test] = f"{_module(path, script[0])}.{test.qualified}" if script else for_pytest
    return names


def _project_folder(program: Program, path: str) -> str | None:
    """A `manage.py` marks a project too, unless it is just a module of a package."""
    files = program.catalog.files
    for folder in folders_above(path):
        has_script = folder + "manage.py" in files and folder + "__init__.py" not in files
        if has_script or any(folder + name in files for name in _PROJECT_FILES):
            return folder
    return None


def _pytest_folder(program: Program, path: str) -> str | None:
    for folder in folders_above(path):
        if any(folder + name in program.catalog.files for name in _PYTEST_FILES) or any(
            section in program.text(folder + name) for name, section in _PYTEST_SECTIONS.items()
        ):
            return folder
    return None


def _django_script(program: Program, path: str) -> tuple[str, str] | None:
    """The folder and name of the script that runs a file, unless the file is for pytest."""
    folder, outline = nearest_folder(program, path, *_DJANGO_SCRIPTS), outline_of(program, path)
    if (
        folder is None
        or _pytest_folder(program, path) is not None
        or nearest_folder(program, path, "conftest.py") is not None
        or any("pytest" in statement for statement in outline.imports)
        # Django's runner finds only the tests of classes that inherit from TestCase.
        or any(
            symbol.name.lower().startswith("test") and (symbol.kind == "function" or "(" not in symbol.signature)
            for symbol in outline.symbols
            if not symbol.depth and symbol.kind in ("function", "class")
        )
    ):
        return None
    return folder, next(name for name in _DJANGO_SCRIPTS if folder + name in program.catalog.files)


def _module(path: str, folder: str) -> str:
    return path.removeprefix(folder).removesuffix(".py").replace("/", ".")
