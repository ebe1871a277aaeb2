"""`go test`, cargo, Maven, Gradle and `dotnet test`, which take packages, targets and classes in place of files."""

import re

from rlm_lsp.analysis.program import Program
from rlm_lsp.syntax.outline import TYPE_KINDS
from rlm_lsp.tools.changes.recognition import GO_TEST, outline_of
from rlm_lsp.tools.changes.runners.command import Command, folders_above, nearest_folder

_GRADLE_FILES = ("build.gradle", "build.gradle.kts")
_GO_CONSTRAINT = re.compile(r"^//go:build (.*)", re.MULTILINE)
_GO_PLATFORM = re.compile(r"linux|darwin|windows|unix|\w+bsd|js|wasm|cgo|race|amd64|arm(64)?|386|go1\..*")
_RUST_CONDITION = re.compile(r"#!?\[cfg\((.*)\)\]")


def go_command(program: Program, path: str) -> Command:
    folder = nearest_folder(program, path, "go.mod") or ""
    package = "./" + path.removeprefix(folder).rpartition("/")[0]
    tests = [symbol for symbol in outline_of(program, path).symbols if GO_TEST.match(symbol.name) and not symbol.depth]
    # A suite's methods are run by a function that may be in any file of the package.
    has_suite = any(GO_TEST.match(symbol.name) and symbol.owner for symbol in outline_of(program, path).symbols)
    names = () if has_suite else tuple(test.name for test in tests if test.kind == "function")
    constraint = _GO_CONSTRAINT.search(program.text(path))
    wanted = re.findall(r"[\w.]+", re.sub(r"!(\([^)]*\)|[\w.]+)", "", constraint[1])) if constraint else []
    tags = ",".join(tag for tag in wanted if not _GO_PLATFORM.fullmatch(tag))
    return Command(folder, ("go", "test"), ((package,),), ("-tags", tags) if tags else (), names)


def cargo_command(program: Program, path: str) -> Command:
    folder = nearest_folder(program, path, "Cargo.toml") or ""
    conditions = (condition for condition in _RUST_CONDITION.findall(program.text(path)) if "not(" not in condition)
    features = sorted({name for condition in conditions for name in re.findall(r'\bfeature *= *"([^"]+)"', condition)})
    options = ("--features", ",".join(features)) if features else ()
    return Command(folder, ("cargo", "test"), (_cargo_target(program, folder, path.removeprefix(folder)),), options)


def _cargo_target(program: Program, folder: str, inner: str) -> tuple[str, ...]:
    """Cargo would take a path for a part of a test's name, and run nothing."""
    files, parts = program.catalog.files, inner.removesuffix(".rs").split("/")
    if parts[0] == "tests" and len(parts) > 1:
        is_own_target = len(parts) == 2 or f"{folder}tests/{parts[1]}/main.rs" in files
        is_declared = re.search(r"\[\[test\]\]|autotests", program.text(folder + "Cargo.toml"))
        return ("--test", parts[1]) if is_own_target and not is_declared else ("--tests",)
    if parts[0] != "src":
        return ("--all-targets",)
    if parts[1:2] in (["bin"], ["main"]):
        return ("--bins",)
    if f"{folder}src/lib.rs" not in files:
        return ("--tests",)
    return ("--lib", "--bins") if f"{folder}src/main.rs" in files else ("--lib",)


def jvm_command(program: Program, path: str) -> Command | None:
    """A pattern ends in a star, so that it takes in the classes that are nested in the test's."""
    module = nearest_folder(program, path, "pom.xml", *_GRADLE_FILES)
    if module is None:
        return None
    files, patterns = program.catalog.files, [f"{name}*" for name in _classes(program, path)]
    if module + "pom.xml" in files:
        top = [folder for folder in folders_above(path) if folder + "pom.xml" in files][-1]
        part = ("-pl", module.removeprefix(top)[:-1], "-am", "-Dsurefire.failIfNoSpecifiedTests=false")
        start = ("./mvnw" if top + "mvnw" in files else "mvn", "test", *(part if module != top else ()))
        return Command(top, start, tuple((f"-Dtest={pattern}",) for pattern in patterns))
    wrapper = nearest_folder(program, path, "gradlew")
    top = module if wrapper is None or len(wrapper) > len(module) else wrapper
    project = ("-p", module.removeprefix(top)[:-1]) if module != top else ()
    source_set = re.match(r"src/(\w+Test)/", path.removeprefix(module))
    start = ("./gradlew" if top == wrapper else "gradle", *project, source_set[1] if source_set else "test")
    return Command(top, start, tuple(("--tests", pattern) for pattern in patterns))


def dotnet_command(program: Program, path: str) -> Command:
    homes = {project.rpartition("/")[0] + "/" for project in program.catalog.files if project.endswith(".csproj")}
    folder = next((folder for folder in folders_above(path) if folder in homes), "")
    return Command(folder, ("dotnet", "test"), tuple((f"--filter={name}",) for name in _classes(program, path)))


def _classes(program: Program, path: str) -> list[str]:
    """The outermost classes of a file, which need not be named as the file is."""
    types = [symbol for symbol in outline_of(program, path).symbols if symbol.kind in TYPE_KINDS]
    least = min((symbol.depth for symbol in types), default=0)
    names = [symbol.name for symbol in types if symbol.depth == least]
    return [name for name in names if re.search(r"Test|Spec|IT$", name)] or names or [path.split("/")[-1].split(".")[0]]
