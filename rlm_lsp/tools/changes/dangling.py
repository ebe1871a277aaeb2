"""Uses that a removal or a move has left with nothing to refer to."""

import re
from collections.abc import Iterator

from rlm_lsp.base.limits import Limit
from rlm_lsp.semantics.files import CodeFile
from rlm_lsp.semantics.program import Located, Program
from rlm_lsp.semantics.uses import Use, find_uses
from rlm_lsp.semantics.values import UNKNOWN, Class, Declared, Instance, Module, OutsideName
from rlm_lsp.semantics.verdicts import BUILT_IN_METHODS, Certainty
from rlm_lsp.syntax.facts.chains import receiver_end
from rlm_lsp.syntax.facts.records import Span

USES = Limit(400, "Not all the uses of {name} were checked, since there are so many.")


def dangling_uses(program: Program, removed: Located, family: str) -> Iterator[Use]:
    """`resolved` here means that the use can only have meant what was removed."""
    search = find_uses(program, removed.symbol.name, [], enough=USES.most)
    if search.unread:
        USES.report(name=removed.symbol.name)
    for use in search.found:
        file = program.file(use.path)
        if file and file.rules.family == family and use.certainty != "text":
            span = file.offset(use.line, use.column), file.offset(use.line, use.end_column)
            if certainty := _certainty(program, removed, file, span):
                yield use._replace(certainty=certainty, target=removed.id)


def _certainty(program: Program, removed: Located, file: CodeFile, span: Span) -> Certainty | None:
    meanings, symbol = program.names.meanings(file, span, False), removed.symbol
    if not meanings or any(isinstance(it, Declared | Module) for it in meanings) or span[0] in file.facts.keys:
        return None
    has_namesakes = bool(program.symbols_named(symbol.name))
    before = receiver_end(file, span[0], file.rules.has_arrows)
    receivers = program.expressions.ending(file, before, 0, False) if before else ()
    if symbol.owner:
        own = receivers if before else program.expressions.own_at(file, span[0]) if file.rules.has_implicit_self else ()
        lineages = (program.hierarchy.lineage(Instance(it.body)) for it in own if isinstance(it, Instance | Class))
        if any(isinstance(it, Instance) and it.body.name == symbol.owner for lineage in lineages for it in lineage):
            return "resolved"
        return (
            "possible" if UNKNOWN in receivers and not has_namesakes and symbol.name not in BUILT_IN_METHODS else None
        )
    if any(isinstance(it, Module) for it in receivers):
        return "resolved"
    words = {*removed.path.rpartition(".")[0].split("/"), *file.facts.package.split(".")}
    for name in (it for it in meanings if isinstance(it, OutsideName)):
        is_beside = file.path == removed.path or (file.rules.is_closed or file.rules.has_implicit_self)
        if is_beside if name.is_global else words.issuperset(name.path.replace("/", ".").split(".")[:-1]):
            return "resolved"
    if UNKNOWN not in meanings:
        return None
    if before:
        return None if has_namesakes else "possible"
    modules = (re.split(r"[./]", module) for module, name in file.facts.imported.values() if name == symbol.name)
    return "resolved" if not has_namesakes or any(words & set(it) - {""} for it in modules) else "possible"
