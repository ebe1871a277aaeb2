"""Uses that a removal or a move has left with nothing to refer to."""

from collections.abc import Iterator

from rlm_lsp.analysis.calls import BUILT_IN_METHODS
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.uses import Certainty, Use, use_of
from rlm_lsp.ir.nodes import Node
from rlm_lsp.resolve.hierarchy import lineage, upper_bounds
from rlm_lsp.resolve.names import receiver_at
from rlm_lsp.resolve.search.references import find_references
from rlm_lsp.resolve.values import UNKNOWN, Class, External, Instance, Module, candidates_in

MAX_USES = 400


def dangling_uses(program: Program, removed: Definition, family: str) -> Iterator[Use]:
    """`resolved` here means that the use can only have meant what was removed."""
    for reference in find_references(program, removed.symbol.name, [], enough=MAX_USES).found:
        node = reference.node
        if node and program.family_at(node.file.path) == family and (certainty := _certainty(program, removed, node)):
            yield use_of(reference)._replace(certainty=certainty, target=removed.id)


def _certainty(program: Program, removed: Definition, node: Node) -> Certainty | None:
    resolution, symbol = program.resolve(node), removed.symbol
    is_resolved = any(found.is_certain for found in candidates_in(resolution))
    if is_resolved or any(isinstance(answer, Module) for answer in resolution) or node.kind == "labeled":
        return None
    has_namesakes = bool(program.definitions_named(symbol.name))
    receivers = upper_bounds(program, program.infer(node.children[0])) if node.kind == "member" else ()
    if symbol.owner:
        is_bare = node.kind == "name" and program.language(node.file).is_bare_member(node)
        own = receiver_at(program, node.scope) if is_bare else receivers
        views = (view for it in own if isinstance(it, Instance | Class) for view in lineage(program, Instance(it.type)))
        if any(isinstance(view, Instance) and view.type.name == symbol.owner for view in views):
            return "resolved"
        is_likely = UNKNOWN in receivers and not has_namesakes and symbol.name not in BUILT_IN_METHODS
        return "possible" if is_likely else None
    if any(isinstance(receiver, Module) for receiver in receivers):
        return "resolved"
    words = {*removed.path.rpartition(".")[0].split("/"), *node.file.package.split(".")}
    paths = (answer.path.replace("/", ".").split(".")[:-1] for answer in resolution if isinstance(answer, External))
    if any(words.issuperset(filter(None, path)) for path in paths):
        return "resolved"
    if UNKNOWN not in resolution or (node.kind == "member" and has_namesakes):
        return None
    return "possible" if node.kind == "member" else "resolved"
