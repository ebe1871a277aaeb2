"""Leads as they are on the disk now. A request reads each file once, so its ranges and its source always agree."""

from rlm_lsp.features.drill import Definition
from rlm_lsp.features.selectors import select
from rlm_lsp.navigator.leads import Lead
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace


class Reader:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files: dict[str, SourceFile | None] = {}

    def file(self, path: str) -> SourceFile | None:
        """None if it has gone, or can't be read."""
        if path not in self._files:
            try:
                source = self._workspace.read(path)
                self._files[path] = None if source.refusal else source
            except RlmError:
                self._files[path] = None
        return self._files[path]

    def definition(self, lead: Lead) -> Definition | None:
        """None if it has gone since it was ranked. Top-level code is a symbol with no name."""
        file = self.file(lead.path)
        if file is None:
            return None
        if lead.name:
            symbols = [symbol for symbol in file.outline.symbols if symbol.qualified == lead.name]
        else:
            symbols = select(file, f"L{lead.start_line}-{lead.end_line}") if lead.start_line <= len(file.lines) else []
        nearest = min(symbols, key=lambda symbol: abs(symbol.start_line - lead.start_line), default=None)
        return Definition(file, nearest) if nearest else None
