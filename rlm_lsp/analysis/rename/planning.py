"""Makes the plan of a rename.

1. `subject.py` finds the declarations that the user means, and `names.py` checks the new name.
2. `family.py` adds those that must keep the same name, and `words.py` reads every word that spells it.
3. `conflicts.py` resolves the edited program, and `leftovers.py` lists the lines that a person should look at.
"""

import re
from collections.abc import Iterator

from rlm_lsp.analysis.program import File, Program
from rlm_lsp.analysis.rename.conflicts import check_conflicts
from rlm_lsp.analysis.rename.family import Family
from rlm_lsp.analysis.rename.leftovers import left_at, leftovers
from rlm_lsp.analysis.rename.names import checked_stem, stem_of, word_of
from rlm_lsp.analysis.rename.plan import Move, Plan, RefusalError
from rlm_lsp.analysis.rename.subject import Subject
from rlm_lsp.analysis.rename.words import edit_of, is_local, read_words
from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.ir.vocabulary import ALIAS_KINDS
from rlm_lsp.resolve.definitions import definition_of
from rlm_lsp.resolve.hierarchy import is_member
from rlm_lsp.resolve.search.references import MAX_BYTES
from rlm_lsp.syntax.formats import is_extracted
from rlm_lsp.workspace.workspace import Workspace

RIVALS_NAMED = 8


def plan_rename(workspace: Workspace, program: Program, subject: Subject, new_name: str) -> Plan:
    first = subject.declarations[0]
    new_stem = checked_stem(first, new_name)
    files = _files_to_read(program, first)
    family = Family(program, files)
    family.add(subject.declarations)
    words = read_words(program, family, files)
    _check_rivals(subject, family)
    left = leftovers(program, family, words, files)
    notebooks = {file for file in files if is_extracted(workspace.language_of(file.path))}
    if unwritable := next((found for found in family.declarations if found.file in notebooks), None):
        raise RefusalError("unwritable", f"It is declared in {unwritable.file.path}, and notebooks are not edited.")
    left[:0] = (left_at(word.file, word.span, "unread") for word in words.ours if word.file in notebooks)
    ours = [word for word in words.ours if word.file not in notebooks]
    check_conflicts(workspace, program, family, ours, new_stem)
    return Plan(
        subject.label,
        stem_of(first.name),
        new_stem,
        sorted(edit_of(word, new_stem)[0] for word in ours),
        left,
        _related(subject, family),
        list(dict.fromkeys(move for found in family.declarations for move in _moves(found, new_stem))),
    )


def require_whole_index(program: Program) -> None:
    if program.catalog.pending:
        raise RefusalError("unread", f"Uses could be missed until the index is whole. {program.catalog.progress_note}")


def _files_to_read(program: Program, first: Declaration) -> list[File]:
    if is_local(first) or first.kind == "import":
        return [first.file]
    require_whole_index(program)
    paths = program.paths_holding(word_of(first.name))
    if sum(map(program.size_of, paths)) > MAX_BYTES:
        raise RefusalError("unread", f"Over {MAX_BYTES // 1_000_000} MB of source spell {first.name}.")
    return program.files([first.file.path, *paths])


def _check_rivals(subject: Subject, family: Family) -> None:
    if rivals := [found for found in subject.rivals if found not in family]:
        ids = list(dict.fromkeys(_id_of(found) for found in (subject.declarations[0], *rivals)))
        more = f" and {len(ids) - RIVALS_NAMED} more" if len(ids) > RIVALS_NAMED else ""
        raise RefusalError("ambiguous", f"Give one of {', '.join(ids[:RIVALS_NAMED])}{more}.")


def _id_of(declaration: Declaration) -> str:
    if definition := definition_of(declaration):
        return definition.id
    return f"{_id_of(declaration.parent)}.{declaration.name}" if declaration.parent else declaration.name


def _related(subject: Subject, family: Family) -> list[str]:
    members = (found for found in family.declarations if is_member(found) and found.kind != "constructor")
    ids = (definition.id for definition in map(definition_of, members) if definition)
    return sorted({found for found in ids if "~" not in found} - {_id_of(subject.declarations[0])})


def _moves(declaration: Declaration, new_stem: str) -> Iterator[Move]:
    """For a file that is named after a definition at its top, in any of the usual cases."""
    parent, path = declaration.parent, declaration.file.path
    if declaration.scope.function or declaration.owner or declaration.kind in ALIAS_KINDS:
        return
    if parent and parent.kind != "namespace" and (declaration.file.language, declaration.kind) != ("ruby", "class"):
        return
    folder, slash, file_name = path.rpartition("/")
    stem, dot, extension = file_name.partition(".")
    for separator in ("", "_", "-"):
        if stem == _joined(declaration.name, separator) and (to := _joined(new_stem, separator)) != stem:
            is_loaded_by_name = declaration.file.language in ("java", "php") and declaration.kind != "function"
            yield Move(path, f"{folder}{slash}{to}{dot}{extension}", is_loaded_by_name)
            break


def _joined(name: str, separator: str) -> str:
    """`CartItem` is `cart_item` with an underscore, and itself with no separator."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|_", separator, name).lower() if separator else name
