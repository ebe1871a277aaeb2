"""Which runner takes each test file, and one command for each runner."""

from collections.abc import Callable

from rlm_lsp.analysis.program import Program
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.tools.changes.runners.command import Command, folders_above, nearest_folder, path_argument
from rlm_lsp.tools.changes.runners.compiled import cargo_command, dotnet_command, go_command, jvm_command
from rlm_lsp.tools.changes.runners.javascript import javascript_command
from rlm_lsp.tools.changes.runners.python import python_command, python_names

LONGEST_NAMES = 200
"""With more characters of names than this, a command runs whole packages."""
_JOINED_OPTIONS = {"-Dtest=": ",", "--filter=": "|"}
"""These options count only once, so their values are joined."""


def _ruby_command(program: Program, path: str) -> Command | None:
    folder = nearest_folder(program, path, "Gemfile") or ""
    targets = ((path_argument(path, folder),),)
    if path.endswith("_spec.rb"):
        return Command(folder, ("bundle", "exec", "rspec"), targets)
    return Command(folder, ("bin/rails", "test"), targets) if f"{folder}bin/rails" in program.catalog.files else None


def _php_command(program: Program, path: str) -> Command:
    folder = nearest_folder(program, path, "composer.json") or ""
    runner = "pest" if "pestphp/pest" in program.text(folder + "composer.json") else "phpunit"
    return Command(folder, (f"vendor/bin/{runner}",), ((path_argument(path, folder),),))


_RUNNERS: dict[str | None, Callable[[Program, str], Command | None]] = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), javascript_command),
    "go": go_command,
    "rust": cargo_command,
    **dict.fromkeys(("java", "kotlin"), jvm_command),
    "csharp": dotnet_command,
    "ruby": _ruby_command,
    "php": _php_command,
}


def command_for(program: Program, path: str, repositories: list[str]) -> Command | None:
    """`repositories` are the folders of the workspace's repositories."""
    language = program.catalog.files[path].language
    if language == "python":
        top = next((folder for folder in folders_above(path) if folder[:-1] in repositories), "")
        return python_command(program, path, top)
    runner = _RUNNERS.get(language)
    return runner(program, path) if runner else None


def merged(commands: list[Command]) -> list[Command]:
    """One command for each runner and folder, in the order of their first files."""
    groups: dict[object, list[Command]] = {}
    for command in commands:
        groups.setdefault((command.folder, command.start, command.options), []).append(command)
    return [_as_one(group) for group in groups.values()]


def _as_one(commands: list[Command]) -> Command:
    targets = tuple(dict.fromkeys(target for command in commands for target in command.targets))
    if ("--lib", "--bins") in targets:  # Cargo refuses a flag that is given twice.
        targets = tuple(target for target in targets if target not in (("--lib",), ("--bins",)))
    for option, separator in _JOINED_OPTIONS.items():
        if targets[0][0].startswith(option):
            targets = ((option + separator.join(value.removeprefix(option) for (value,) in targets),),)
    names = tuple(dict.fromkeys(name for command in commands for name in command.names))
    is_named = all(command.names for command in commands) and len("|".join(names)) <= LONGEST_NAMES
    return commands[0]._replace(targets=targets, names=names if is_named else ())


def names_of_tests(program: Program, path: str, tests: list[Symbol]) -> dict[Symbol, str]:
    """The tests as their runner spells them, without those whose names are unsure."""
    language = program.catalog.files[path].language
    if language == "python":
        return python_names(program, path, tests)
    if language in ("java", "kotlin"):
        separator = "." if nearest_folder(program, path, "pom.xml") is None else "#"
        classes = {test: test.qualified.removesuffix(f".{test.name}").replace(".", "$") for test in tests}
        return {test: classes[test] + separator + test.name for test in tests}
    if language == "rust":
        return {test: test.qualified.replace(".", "::") for test in tests}
    return {test: test.qualified if language == "csharp" else test.name for test in tests}
