"""What a model adds to outlines. Nothing here waits for one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace


@dataclass(frozen=True)
class EnrichedFile:
    source: SourceFile
    summaries: Mapping[Symbol, str] = field(default_factory=dict)
    from_pageindex: bool = False


@dataclass(frozen=True)
class EnrichmentStatus:
    lines: list[str]
    data: dict[str, Any]


def enrich(workspace: Workspace, source: SourceFile, *, ask_for_more: bool = False) -> EnrichedFile:
    """What is stored for a file. `ask_for_more` queues what is missing, for a file that is mapped or opened."""
    return EnrichedFile(source)


def stored_summary(workspace: Workspace, path: str, symbol: Symbol) -> str:
    return ""


def enrichment_status(workspace: Workspace) -> EnrichmentStatus:
    return EnrichmentStatus(["enrichment_available: false"], {"enrichmentAvailable": False})
