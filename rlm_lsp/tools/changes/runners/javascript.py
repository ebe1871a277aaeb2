"""Jest, Vitest and the other runners of JavaScript. Titles can be computed, so no test is selected by its title."""

import re

from rlm_lsp.analysis.program import Program
from rlm_lsp.tools.changes.recognition import outline_of
from rlm_lsp.tools.changes.runners.command import Command, folders_above, nearest_folder, path_argument

_STARTS = {
    "vitest": ("npx", "vitest", "run"),
    "jest": ("npx", "jest"),
    "mocha": ("npx", "mocha"),
    "playwright": ("npx", "playwright", "test"),
    "node": ("node", "--test"),
    "bun": ("bun", "test"),
}
_BY_IMPORT = {
    "vitest": "vitest",
    "@jest/globals": "jest",
    "@playwright/test": "playwright",
    "node:test": "node",
    "bun:test": "bun",
}
_FOUND_IN_MANIFESTS = ("vitest", "jest", "mocha")
_CONFIG_SUFFIXES = ("js", "ts", "mjs", "mts", "cjs", "cts", "json")
_TEST_SCRIPT = re.compile(r'"test"\s*:\s*"((?:[^"\\]|\\.)*)"')
_SETS_UP_RUNNER = re.compile(r"\w=\S+ | (--config|-c|--require|-r)[ =]|node --")


def javascript_command(program: Program, path: str) -> Command:
    imports = re.findall(r"""["']([^"']+)["']""", " ".join(outline_of(program, path).imports))
    imported = next((_BY_IMPORT[module] for module in imports if module in _BY_IMPORT), "")
    candidates = (imported,) if imported else _FOUND_IN_MANIFESTS
    folder, runner = next(
        ((folder, runner) for folder in folders_above(path) if (runner := _runner_in(program, folder, candidates))),
        (nearest_folder(program, path, "package.json") or "", imported),
    )
    start, script = _STARTS.get(runner, ("npm", "test", "--")), _test_script(program, folder)
    # A script that passes settings to the runner can't be bypassed.
    if runner and runner in script and _SETS_UP_RUNNER.search(script) and not re.search(r"watch|[&|;]", script):
        start = ("npm", "test", "--", *(("--run",) if runner == "vitest" else ()))
    # Without the option, Jest reads a path as a regular expression.
    return Command(folder, start, ((path_argument(path, folder),),), ("--runTestsByPath",) if runner == "jest" else ())


def _runner_in(program: Program, folder: str, candidates: tuple[str, ...]) -> str:
    """A folder's test script says the most, then a runner's own file, and then a dependency."""
    script, manifest = _test_script(program, folder), program.text(folder + "package.json")
    files = program.catalog.files
    found = (
        *(runner for runner in candidates if re.search(rf"\b{runner}\b", script)),
        *(runner for runner in candidates for end in _CONFIG_SUFFIXES if f"{folder}{runner}.config.{end}" in files),
        *(runner for runner in candidates if f'"{runner}"' in manifest and runner != "node"),
    )
    return next(iter(found), "")


def _test_script(program: Program, folder: str) -> str:
    script = _TEST_SCRIPT.search(program.text(folder + "package.json"))
    return script[1] if script else ""
