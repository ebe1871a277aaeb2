"""rlm/changes."""

from itertools import chain
from typing import Any

from rlm_lsp.analysis.broken.model import Breakage
from rlm_lsp.analysis.program import Program, program_of
from rlm_lsp.analysis.uses import Use
from rlm_lsp.protocol import ChangesParams
from rlm_lsp.tools.call import Call, Reply
from rlm_lsp.tools.changes.breakages import what_happened
from rlm_lsp.tools.changes.find import Changes, find_changes
from rlm_lsp.tools.changes.runners.choice import command_for, merged, names_of_tests
from rlm_lsp.tools.changes.runners.command import Command
from rlm_lsp.tools.changes.tests import TestFile
from rlm_lsp.tools.changes.text import DEFAULT_CHARS, notes_on, notes_within_text, render_changes
from rlm_lsp.tools.dispatch.wire import symbol_json
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.tools.use_lines import use_json

FILES_RUN = 5
"""How many test files the commands take besides the change's own."""


def handle(call: Call, params: ChangesParams) -> Reply:
    base = params.base.strip()
    with program_of(call.workspace) as program:
        found = find_changes(call.workspace, program, base, params.path)
        notes = [note for note in (*notes_on(found), program.catalog.progress_note) if note]
        files = found.tests.files
        chosen = files[: FILES_RUN + sum(file.is_changed for file in files)]
        repositories = [comparison.folder for comparison in found.comparisons]
        by_path = {file.path: command_for(program, file.path, repositories) for file in chosen}
        tests = [test for file in files for test in _tests_json(program, file)]
    budget = call.budget(DEFAULT_CHARS, notes)
    while len(by_path) > 1 and len(join_lines(*_runs(by_path))) > budget // 3:
        by_path.popitem()
    differences, outermost = found.differences, found.comparisons[0]

    def data() -> dict[str, Any]:
        return {
            "base": outermost.old,
            "changed": [
                symbol_json(*change.definition) | {"change": change.kind}
                for change in differences.changed
                if change.definition.symbol.name
            ],
            "moved": [{"from": file.old, "to": file.new} for file in differences.moved],
            "conflicts": [file.path for file in differences.files if file.state == "conflicted"],
            "broken": [_broken_json(breakage, use) for breakage in found.breakages for use in breakage.broken],
            "suspects": [_broken_json(breakage, use) for breakage in found.breakages for use in breakage.suspects],
            "callers": _callers_json(found),
            "renderers": [
                symbol_json(*view) | {"template": template}
                for template, views in found.renderers.items()
                for view in views
            ],
            "otherFiles": [{"path": file.path, "change": file.label} for file in differences.other_files],
            "tests": tests,
            "commands": [
                {"folder": command.folder[:-1] or ".", "arguments": list(chain.from_iterable(command.rows))}
                | {"text": command.text.replace(" \\\n", " ")}
                for command in _commands(by_path)
            ],
        }

    text = render_changes(found, base, _runs(by_path), len(by_path), budget)
    return Reply(text, data, notes=[*notes_within_text(found), *notes])


def _broken_json(breakage: Breakage, use: Use) -> dict[str, Any]:
    return use_json(use) | {"cause": breakage.cause, "reason": what_happened(breakage)}


def _callers_json(found: Changes) -> list[dict[str, Any]]:
    """The broken uses in code are callers too."""
    broken = [
        use_json(use) | {"change": "signature" if breakage.cause == "signature" else "removed"}
        for breakage in found.breakages
        for use in (*breakage.broken, *breakage.suspects)
        if use.certainty != "text" and breakage.cause != "route"
    ]
    return broken + [
        use_json(use._replace(target=change.definition.id)) | {"change": change.kind}
        for change, uses in found.callers.items()
        for use in uses
    ]


def _commands(by_path: dict[str, Command | None]) -> list[Command]:
    return merged([command for command in by_path.values() if command])


def _runs(by_path: dict[str, Command | None]) -> list[str]:
    unrun = [f"# {path}" for path, command in by_path.items() if not command]
    return [command.text for command in _commands(by_path)] + unrun


def _tests_json(program: Program, file: TestFile) -> list[dict[str, Any]]:
    names = names_of_tests(program, file.path, file.tests)
    named = [{"path": file.path, "name": name, "line": test.name_line} for test, name in names.items()]
    return named or [{"path": file.path}]
