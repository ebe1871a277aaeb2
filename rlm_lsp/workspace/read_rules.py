"""The files that the user's Claude Code settings deny to Read. They stay out of all that we tell Claude Code."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.stamps import UNSETTLED, stamp_at

IsDenied = Callable[[str], bool]

_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}


class ReadRules:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._project = Path(os.environ.get("CLAUDE_PROJECT_DIR") or root).resolve()
        user = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        managed = Path(_MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code"))
        projects = dict.fromkeys((self._project, root))
        self._files = {
            managed / "managed-settings.json": managed,
            user / "settings.json": user,
            **{top / ".claude" / name: top for top in projects for name in ("settings.json", "settings.local.json")},
        }
        self._stamps: list[int] = []
        self._is_denied: IsDenied | None = None

    def current(self) -> IsDenied | None:
        """A test for paths from the root, or None with no rules. The same object until a settings file changes."""
        now = time.time_ns()
        stamps = [stamp_at(os.path.realpath(file), now) for file in self._files]
        if stamps != self._stamps or UNSETTLED in stamps:
            patterns = [self._absolute(rule, base) for file, base in self._files.items() for rule in _read_rules(file)]
            self._is_denied, self._stamps = self._matcher(patterns) if patterns else None, stamps
        return self._is_denied

    def _absolute(self, rule: str, settings_base: Path) -> tuple[Path, str]:
        """The folder that a rule starts from, and its gitignore pattern from there."""
        if rule.startswith("//"):
            return Path(self._root.anchor), rule[1:]
        if rule.startswith("~/"):
            return Path.home().resolve(), rule[1:]
        if rule.startswith("/"):
            return settings_base.resolve(), rule
        return self._project, rule.removeprefix("./")

    def _matcher(self, patterns: list[tuple[Path, str]]) -> IsDenied:
        from pathspec import GitIgnoreSpec  # Most users have no such rules.

        specs = [
            (os.path.join(base, "").replace(os.sep, "/"), GitIgnoreSpec.from_lines(p for b, p in patterns if b == base))
            for base in {base for base, _ in patterns}
        ]
        root = os.path.join(self._root, "").replace(os.sep, "/")
        answers: dict[str, bool] = {}

        def is_denied(path: str) -> bool:
            if path not in answers:
                absolute = root + path
                answers[path] = any(
                    absolute.startswith(base) and spec.match_file(absolute[len(base) :]) for base, spec in specs
                )
            return answers[path]

        return is_denied


def _read_rules(file: Path) -> Iterator[str]:
    try:
        denied = json.loads(file.read_bytes() or b"{}").get("permissions", {}).get("deny", [])
    except (FileNotFoundError, NotADirectoryError):
        return
    except (OSError, ValueError, AttributeError) as error:
        raise RlmError(f"Can't read the deny rules in {file} ({error}), so no file is shown. Mend it.") from error
    for rule in map(str, denied):
        if rule == "Read":
            yield "//**"
        elif rule.startswith("Read(") and rule.endswith(")"):
            yield rule[len("Read(") : -1].strip()
