"""Leads as they are on the disk now. A request reads each file once, so its ranges and its source always agree."""

from collections.abc import Callable

from rlm_lsp.analysis.calls import calls_of
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.navigate.search.leads import Lead, only_lead
from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.drill.find import Extract
from rlm_lsp.tools.selectors import dotted, named, select
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.source_file import SourceFile


class Reader:
    def __init__(self, read: Callable[[str], SourceFile], program: Program, scope: str = "") -> None:
        self._read, self._program, self._scope = read, program, scope
        self._files: dict[str, SourceFile | None] = {}

    def is_searched(self, path: str) -> bool:
        """Only indexed files are, so nothing ignored, secret or denied is read, whoever names it."""
        return path in self._program.catalog.files and is_within(path, self._scope)

    def file(self, path: str) -> SourceFile | None:
        """None if it has gone, or can't be read."""
        if path not in self._files:
            try:
                source = self._read(path)
                self._files[path] = None if source.refusal else source
            except RlmError:
                self._files[path] = None
        return self._files[path]

    def definition(self, lead: Lead) -> Extract | None:
        """None if it has gone since it was ranked. Top-level code is a symbol with no name."""
        file = self.file(lead.path)
        if file is None:
            return None
        if lead.name:
            symbols = [symbol for symbol in file.outline.symbols if symbol.qualified == lead.name]
        else:
            symbols = select(file, f"L{lead.start_line}-{lead.end_line}") if lead.start_line <= len(file.lines) else []
        nearest = min(symbols, key=lambda symbol: abs(symbol.start_line - lead.start_line), default=None)
        return Extract(file, nearest) if nearest else None

    def lead(self, node_id: str) -> Lead | None:
        """The symbol that `path::name` stands for, if there is just one."""
        path, _, name = node_id.partition("::")
        file = self.file(path) if self.is_searched(path) else None
        symbols = named(file.outline.symbols, name, path) if file else []
        exact = [symbol for symbol in symbols if symbol.qualified == name]
        return only_lead((path, symbol) for symbol in exact or symbols)

    def callee(self, caller: Extract, given: str) -> Lead | None:
        """What the caller's use of a name resolves to, or else the one definition that it may mean."""
        name = dotted(given).rpartition(".")[2]
        calls = [
            call
            for call in calls_of(self._program, Definition(caller.file.path, caller.symbol)).known
            if name in (call.callee.symbol.name, call.callee.symbol.kind == "constructor" and call.callee.symbol.owner)
            and self.is_searched(call.callee.path)
        ]
        resolved = [call for call in calls if call.certainty == "resolved"]
        return only_lead(call.callee for call in resolved or calls)
