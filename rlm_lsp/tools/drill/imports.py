"""The imports of the files that a drill shows, which an edit may have to add to."""

from rlm_lsp.analysis.program import catalog_at_hand, program_of
from rlm_lsp.analysis.statements import lines_of_imports
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.phrasing import span
from rlm_lsp.tools.selectors import select
from rlm_lsp.workspace.workspace import Workspace


def with_imports(workspace: Workspace, definitions: list[Extract]) -> list[Extract]:
    """Puts each file's imports before its first definition."""
    found, seen = list[Extract](), set[str]()
    with program_of(workspace, catalog_at_hand(workspace)) as program:
        for definition in definitions:
            source = definition.file
            if source.path not in seen and (file := program.file_of(source)):
                ranges = (select(source, span(first, last)) for first, last in lines_of_imports(file))
                found += (Extract(source, symbol) for symbols in ranges for symbol in symbols)
            seen.add(source.path)
            found.append(definition)
    return found
