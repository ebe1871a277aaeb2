"""Everything that an edit broke, from the older versions of the files that it changed."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from rlm_lsp.analysis.broken.calls import unfit_calls
from rlm_lsp.analysis.broken.gone import Gone
from rlm_lsp.analysis.broken.losses import Loss, losses_of, new_signatures
from rlm_lsp.analysis.broken.model import Breakage
from rlm_lsp.analysis.broken.past import Past
from rlm_lsp.analysis.broken.reading import BYTES, Reading
from rlm_lsp.analysis.broken.routes import lost_routes
from rlm_lsp.analysis.broken.texts import texts_naming_file, texts_spelling
from rlm_lsp.analysis.program import Program, family_of_format
from rlm_lsp.analysis.uses import Use
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import File
from rlm_lsp.resolve.definitions import definition_around
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import holds_code
from rlm_lsp.workspace.source_file import SourceFile

NAMES = Limit(300, "Only {most} of the {count:,} names that are gone were checked for uses.")


def find_broken(
    program: Program, olds: Sequence[SourceFile], edited: Collection[str], most_bytes: int = BYTES.most
) -> list[Breakage]:
    """`olds` are the older versions of edited and deleted files. What has moved is looked for in the `edited` paths.

    The caller leaves out a file that no longer parses, since what that seems to lack may be there.
    """
    sources = {source.path: source for source in olds if not source.refusal}
    code = [source for source in sources.values() if holds_code(source.language)]
    files = dict(zip((source.path for source in code), program.older_files(code), strict=True))
    past, reading = Past(program, sources, files), Reading(program, most_bytes)
    gone, deleted = Gone(program, past, reading), [path for path in sources if path not in program.paths]
    deleted = [path for path in deleted if not (program.workspace.root / path).exists()]
    program.files(path for path in files if path in program.paths)
    pairs = [(old, program.file(path) if path in program.paths else None) for path, old in files.items() if old]
    pairs = [(old, new) for old, new in pairs if new or old.path in deleted]
    pairs.sort(key=lambda pair: not is_source(pair[0].path))
    found = []
    for path in deleted:
        importers = gone.importers_of(old) if (old := files.get(path)) else ()
        found.append(
            _with_uses(Breakage("removed", path, path), [*importers, *texts_naming_file(program, path, reading)])
        )
    stranded = {use.path for breakage in found for use in breakage.broken}
    losses = sorted((loss for old, new in pairs for loss in losses_of(old, new)), key=lambda loss: loss.is_alias)
    for loss in NAMES.take(losses):
        breakage = _described(program, loss, edited)
        uses = [*gone.uses_of(loss), *texts_spelling(program, loss, reading)]
        if breakage.cause == "moved":
            uses = _lines_to_fix([use for use in uses if use.path not in stranded or breakage.path not in deleted])
        found.append(_with_uses(breakage, uses))
    found += (breakage for old, new in pairs if new for breakage in _signatures(program, old, new, reading))
    found += (_with_uses(breakage, uses) for breakage, uses in lost_routes(program, past, pairs, edited))
    return _without_repeats(found)


def _described(program: Program, loss: Loss, edited: Collection[str]) -> Breakage:
    path, name = loss.declarations[0].file.path, ".".join(loss.key[-2:])
    if loss.new_name:
        return Breakage("renamed", name, path, loss.new_name)
    owner = definition.symbol.owner if (definition := definition_around(loss.declarations[0].node)) else ""
    family = family_of_format(loss.declarations[0].file.language)
    homes = {
        found.path
        for found in program.definitions_named(loss.name)
        if found.path != path
        and program.family_at(found.path) == family
        and (loss.is_alias or (found.path in edited and found.symbol.owner == owner))
    }
    return Breakage("moved", name, path, homes.pop()) if len(homes) == 1 else Breakage("removed", name, path)


def _lines_to_fix(uses: list[Use]) -> list[Use]:
    """After a move, a file that imports the name needs only its import changed."""
    importers = {use.path for use in uses if use.role == "import"}
    return [use for use in uses if use.role == "import" or use.certainty == "text" or use.path not in importers]


def _signatures(program: Program, old: File, new: File, reading: Reading) -> Iterator[Breakage]:
    for change in new_signatures(old, new):
        definition = definition_around(change.now[0].node)
        signature = definition.symbol.signature if definition else ""
        breakage = Breakage("signature", ".".join(change.key[-2:]), new.path, signature)
        yield _with_uses(breakage, unfit_calls(program, change, reading))


def _with_uses(breakage: Breakage, uses: Iterable[Use]) -> Breakage:
    target = breakage.path if breakage.name == breakage.path else f"{breakage.path}::{breakage.name}"
    ordered = sorted(uses, key=lambda use: (not is_source(use.path), use.path, use.line, use.column))
    ordered = [use._replace(target=target) for use in ordered]
    return breakage._replace(
        broken=tuple(use for use in ordered if use.certainty == "resolved"),
        suspects=tuple(use for use in ordered if use.certainty != "resolved"),
    )


def _without_repeats(found: list[Breakage]) -> list[Breakage]:
    """A word is listed under the first thing that explains it. What has broken uses comes first."""
    seen: set[tuple[str, int, int]] = set()

    def fresh(uses: tuple[Use, ...]) -> tuple[Use, ...]:
        by_place = {(use.path, use.line, use.column if use.certainty == "resolved" else -1): use for use in uses}
        kept = tuple(use for place, use in by_place.items() if place not in seen)
        seen.update(by_place)
        return kept

    distinct = [it._replace(broken=fresh(it.broken), suspects=fresh(it.suspects)) for it in found]
    return sorted((it for it in distinct if it.broken or it.suspects), key=lambda breakage: not breakage.broken)
