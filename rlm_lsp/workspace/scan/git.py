"""Running git without running anything that a repository holds or configures."""

import os
import subprocess
import sys
from pathlib import Path

from rlm_lsp.protocol import RlmError

GIT_SECONDS = 60
# Set when we run inside a git hook, where they would point every call at that hook's repository.
_REPOSITORY_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}
# A partial clone would fetch a missing object, through whatever command its remote names.
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_SETTINGS = (
    *("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false"),
    "diff.autoRefreshIndex=true",  # Otherwise a file that was only touched counts as edited.
)
_NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv", "--no-color")
# Git looks into a submodule's files with that submodule's own configuration.
_NOT_INTO_SUBMODULES = "--ignore-submodules=dirty"
_SAFE_OPTIONS = {
    "diff": (*_NO_DIFF_PROGRAMS, _NOT_INTO_SUBMODULES, "--submodule=short"),
    "log": (*_NO_DIFF_PROGRAMS, "--submodule=short"),
    "show": (*_NO_DIFF_PROGRAMS, "--submodule=short"),
    "status": (_NOT_INTO_SUBMODULES,),
}
_COMMANDS_THAT_FILTER = {"diff", "status"}


class GitError(RlmError):
    """Git is absent, took too long or failed, in which case the message is its own."""

    @property
    def found_no_repository(self) -> bool:
        return "not a git repository (or any" in str(self)


def git_bytes(
    folder: Path,
    command: str,
    *arguments: str,
    stdin: bytes = b"",
    seconds: float = GIT_SECONDS,
    statuses: tuple[int, ...] = (0,),
) -> bytes:
    """A command's output. Paths among the arguments are literal, and `statuses` are the exits that mean success."""
    settings = [*_SETTINGS, *(_settings_against_filters(folder) if command in _COMMANDS_THAT_FILTER else ())]
    options = ["--no-optional-locks", "-C", str(folder), *(part for it in settings for part in ("-c", it))]
    if command != "check-ignore":  # Which refuses the option.
        options.append("--literal-pathspecs")
    try:
        done = subprocess.run(
            [_program(folder), *options, command, *_SAFE_OPTIONS.get(command, ()), *arguments],
            env={name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES} | _VARIABLES,
            input=stdin,
            capture_output=True,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git {command} took over {seconds:g} s") from None
    except (OSError, ValueError) as error:
        raise GitError(f"git can't be run: {error}") from error
    if done.returncode not in statuses:
        message = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
        raise GitError(f"git {command} failed: {message or f'exit status {done.returncode}'}")
    return done.stdout


def git_text(
    folder: Path,
    command: str,
    *arguments: str,
    stdin: str = "",
    seconds: float = GIT_SECONDS,
    statuses: tuple[int, ...] = (0,),
) -> str:
    """The same, for output that is paths or names."""
    output = git_bytes(folder, command, *arguments, stdin=os.fsencode(stdin), seconds=seconds, statuses=statuses)
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def work_trees(folder: Path) -> list[Path]:
    """The tops of all the work trees of the folder's repository. There are none where git can't tell."""
    try:
        fields = git_text(folder, "worktree", "list", "--porcelain").split("\n")
    except GitError:
        return []
    return [Path(field.removeprefix("worktree ")).resolve() for field in fields if field.startswith("worktree ")]


def other_work_trees(root: Path) -> list[Path]:
    tops = work_trees(root)
    return [top for top in tops if top != root] if root in tops else []


def is_linked_work_tree(folder: Path) -> bool:
    """Whether `git worktree add` made it. A submodule has a .git file too, which points elsewhere."""
    try:
        return Path(git_text(folder, "rev-parse", "--git-dir").strip()).parent.name == "worktrees"
    except GitError:
        return False


def filtered_paths(folder: Path, paths: list[str]) -> list[str]:
    """Those of the paths that git would pass through a filter, such as LFS or git-crypt, which we never let it run."""
    if not paths or not (filters := _filters(folder)):
        return []
    fields = git_text(folder, "check-attr", "-z", "--stdin", "filter", stdin="\0".join(paths)).split("\0")[:-1]
    return [path for path, name in zip(fields[::3], fields[2::3], strict=True) if f"filter.{name}" in filters]


def _program(folder: Path) -> str:
    """Given a bare name, Windows would look in the current folder first, as would a relative entry in PATH."""
    holds_programs = Path(os.path.expanduser("~")).is_relative_to(folder)
    for entry in map(Path, os.get_exec_path()):
        program = entry / ("git.exe" if sys.platform == "win32" else "git")
        is_trusted = entry.is_absolute() and (holds_programs or not entry.is_relative_to(folder))
        if is_trusted and os.path.isfile(program) and os.access(program, os.X_OK):
            return str(program)
    raise GitError("git is not installed, or not on PATH")


def _filters(folder: Path) -> set[str]:
    keys = git_text(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", statuses=(0, 1))
    return {key.rpartition(".")[0] for key in keys.split("\0") if key}


def _settings_against_filters(folder: Path) -> list[str]:
    """Git passes a work tree's file through its `clean` filter before comparing it."""
    filters = _filters(folder)
    if any("=" in name for name in filters):
        raise GitError("git was not run, since a filter with = in its name can't be switched off")
    return [f"{name}.{setting}" for name in filters for setting in ("clean=", "smudge=", "process=", "required=false")]
