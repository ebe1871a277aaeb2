"""What a model adds to outlines. Nothing here waits for one, and with none in use no client is even imported."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rlm_lsp.llm.summaries.store import SummaryStore
from rlm_lsp.llm.summaries.subjects import digest_of, subjects_of
from rlm_lsp.protocol import RlmError
from rlm_lsp.syntax.outline import Symbol
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from rlm_lsp.llm.enricher import Enricher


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
    settings, store = workspace.settings, workspace.service(SummaryStore)
    is_pdf = source.language == "pdf"
    laid_out = _enricher(workspace).with_layout(source) if is_pdf else source
    subjects = subjects_of(laid_out) if settings.summaries and store.exists() else []
    found = store.find(subject.digest for subject in subjects)
    if ask_for_more and (is_pdf or settings.use_model):
        _enricher(workspace).request(source)
    summaries = {subject.symbol: found[subject.digest].text for subject in subjects if subject.digest in found}
    from_pageindex = laid_out is not source or any(summary.method == "pageindex" for summary in found.values())
    return EnrichedFile(laid_out, summaries, from_pageindex)


def stored_summary(workspace: Workspace, path: str, symbol: Symbol) -> str:
    store = workspace.service(SummaryStore)
    # The name is looked up first, since that spares reading the file for most symbols.
    if not workspace.settings.summaries or not store.has_name(symbol.name):
        return ""
    try:
        digest = digest_of(workspace.read(path), symbol)
    except RlmError:
        return ""
    summary = store.find([digest]).get(digest) if digest else None
    return summary.text if summary else ""


def enrichment_status(workspace: Workspace) -> EnrichmentStatus:
    from rlm_lsp.tools.status.models import model_status

    return EnrichmentStatus(*model_status(workspace))


def _enricher(workspace: Workspace) -> "Enricher":
    from rlm_lsp.llm.enricher import Enricher

    return workspace.service(Enricher)
