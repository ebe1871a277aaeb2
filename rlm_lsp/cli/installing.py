"""`rlm-lsp install`, `update` and `uninstall`."""

import contextlib
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from rlm_lsp.base.settings import load_settings
from rlm_lsp.install import AGENTS, NAME
from rlm_lsp.install.agents import INSTALLATIONS
from rlm_lsp.install.agents.claude import ClaudeCode
from rlm_lsp.install.files.text_file import ChangedMeanwhileError
from rlm_lsp.install.installation import Installation
from rlm_lsp.install.programs import full_path
from rlm_lsp.install.server_installation import ServerInstallation
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.access.claude_settings import user_folder
from rlm_lsp.workspace.access.root import choose_root

ATTEMPTS = 20

Edit = Callable[[Installation], None]


def install(arguments: Namespace) -> int:
    agents = arguments.agent or ["claude"]
    if arguments.print_entry:
        _print_entry(arguments)
        return 0
    if "claude" not in agents and (arguments.statusline or arguments.lsp is not None):
        raise RlmError("--statusline and --lsp are for Claude Code. Add claude to --agent, or leave them out.")

    def add(installation: Installation) -> None:
        installation.add()
        if isinstance(installation, ClaudeCode) and arguments.statusline:
            installation.add_status_line()
        if isinstance(installation, ClaudeCode) and arguments.lsp is not None:
            installation.add_language_server(arguments.lsp)

    run = _Run(arguments)
    run.apply(agents, add, when_unchanged="Already installed and up to date.")
    _warn_if_switched_off(agents, run.project)
    if run.written:
        print("Installed.", *(it.next_steps() for it in run.written), "rlm-lsp status checks the set-up.")
        _warn_of_full_paths(run.written)
    if note := load_settings(run.project).unused_key_note:
        print(note)
    if not arguments.agent:
        _name_other_agents(run.project)
    return run.exit_code


def update(arguments: Namespace) -> int:
    run = _Run(arguments)
    present = [agent for agent in arguments.agent or AGENTS if _may_be_present(INSTALLATIONS[agent](run.project))]
    scope, command = (f"in {run.project}", "install") if run.project else ("for this user", "install --user")
    if missing := next((agent for agent in arguments.agent or () if agent not in present), None):
        title = INSTALLATIONS[missing].title
        raise RlmError(f"{title} has nothing installed {scope}. Run rlm-lsp {command} --agent {missing}.")
    if not present:
        raise RlmError(f"Nothing is installed {scope}. Run rlm-lsp {command}.")
    run.apply(present, lambda installation: installation.add(), when_unchanged="Already up to date.")
    if run.written:
        print(f"Updated. Start {' and '.join(it.title for it in run.written)} afresh to load it.")
        _warn_of_full_paths(run.written)
    return run.exit_code


def uninstall(arguments: Namespace) -> int:
    run, agents = _Run(arguments), arguments.agent or AGENTS
    others = (kind(run.project) for agent, kind in INSTALLATIONS.items() if agent not in agents)
    advised = (it.advice_path() for it in others if isinstance(it, ServerInstallation) and _may_be_present(it))
    still_needed = {path.resolve() for path in advised if path}

    def remove(installation: Installation) -> None:
        if isinstance(installation, ServerInstallation):
            installation.shared_advice = still_needed
        installation.remove()

    run.apply(agents, remove, when_unchanged="Nothing of rlm-lsp's is installed here.")
    if run.written:
        print("Uninstalled. The index, statistics and REPL state are kept.")
    return run.exit_code


class _Run:
    """An agent with a file that can't be used is left as it is, and the others go ahead."""

    def __init__(self, arguments: Namespace) -> None:
        self.project = None if arguments.user else _project(arguments, "add --user for all your projects")
        self.written: list[Installation] = []
        self.exit_code = 0
        self._dry_run = arguments.dry_run
        self._reported: set[Path] = set()

    def apply(self, agents: Iterable[str], edit: Edit, when_unchanged: str) -> None:
        for agent in dict.fromkeys(agents):
            try:
                self._report(self._edited(INSTALLATIONS[agent], edit))
            except RlmError as error:
                print(f"rlm-lsp: {error}", file=sys.stderr)
                self.exit_code = 1
        if not self._reported and not self.exit_code:
            print(when_unchanged)

    def _edited(self, kind: type[Installation], edit: Edit) -> Installation:
        for _ in range(ATTEMPTS - 1):
            with contextlib.suppress(ChangedMeanwhileError):
                return self._attempt(kind(self.project), edit)
        return self._attempt(kind(self.project), edit)

    def _attempt(self, installation: Installation, edit: Edit) -> Installation:
        if self._dry_run:
            edit(installation)
        else:
            with installation.locked():
                edit(installation)
                installation.save()
        return installation

    def _report(self, installation: Installation) -> None:
        changed = [file for file in installation.changed_files() if file.path not in self._reported]
        for file in changed:
            verb = "create" if file.original is None else "remove" if file.text is None else "update"
            print(f"Would {verb}" if self._dry_run else f"{verb.capitalize()}d", self._shown(file.path))
            for change in file.changes() if self._dry_run else ():
                print(f"  {change}")
            self._reported.add(file.path)
        for file in installation.foreign_files():
            print(f"Kept {self._shown(file.path)}, which was edited or is another tool's")
        if changed and not self._dry_run:
            self.written.append(installation)

    def _shown(self, path: Path) -> Path:
        return path.relative_to(Path.cwd()) if self.project == Path.cwd() else path


def _project(arguments: Namespace, otherwise: str) -> Path:
    root = choose_root(arguments.root, load_settings())
    if not root.indexable or root.path == Path.home().resolve() or root.path / ".claude" == user_folder().resolve():
        raise RlmError(f"{root.path} is not a project. Run this inside one, or {otherwise}.")
    return root.path


def _may_be_present(installation: Installation) -> bool:
    try:
        return installation.is_present()
    except RlmError:
        return True


def _print_entry(arguments: Namespace) -> None:
    """A desktop app has neither the shell's PATH nor a current project."""
    entry = {"command": full_path(NAME), "args": ["mcp", "--root", str(_project(arguments, "pass --root"))]}
    print(json.dumps({"mcpServers": {NAME: entry}}, indent=2, ensure_ascii=False))


def _name_other_agents(project: Path | None) -> None:
    kinds = [kind for kind in INSTALLATIONS.values() if kind is not ClaudeCode and kind(None).is_on_this_machine()]
    if unserved := [kind for kind in kinds if not (_may_be_present(kind(project)) or _may_be_present(kind(None)))]:
        command = f"rlm-lsp install{'' if project else ' --user'} --agent {' '.join(kind.agent for kind in unserved)}"
        print(f"Also found: {', '.join(kind.title for kind in unserved)}. To set up, run {command}")


def _warn_if_switched_off(agents: Iterable[str], project: Path | None) -> None:
    for agent in dict.fromkeys(agents):
        with contextlib.suppress(RlmError):  # The status names a file that can't be read.
            for problem in INSTALLATIONS[agent](project).switched_off():
                print(f"Problem: {problem}")


def _warn_of_full_paths(installations: list[Installation]) -> None:
    if any(it.project and any(map(os.path.isabs, it.programs())) for it in installations):
        print(
            "The commands are written with full paths, which suit this machine alone. Before you commit them, "
            "put rlm-lsp on PATH (uv tool install, or pipx) and run rlm-lsp update."
        )
