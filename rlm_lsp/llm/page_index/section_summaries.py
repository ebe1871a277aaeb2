"""PageIndex's summaries of a document's sections, a call for each, from the innermost outwards.

PageIndex is given our sections, and each one's own text as a page, so the ranges stay ours.
"""

from collections.abc import Sequence
from typing import Any

from rlm_lsp.llm.calls import Endpoint, Question
from rlm_lsp.llm.client import OPENAI_URL, ModelClient
from rlm_lsp.llm.page_index.process import JOB_SECONDS, PageIndexError, PageIndexRunner
from rlm_lsp.llm.questions import ask
from rlm_lsp.llm.summaries.store import SummaryStore
from rlm_lsp.llm.summaries.subjects import Subject, clipped, subjects_of
from rlm_lsp.workspace.source_file import SourceFile

LANGUAGES = frozenset({"markdown", "pdf"})
DEFAULT_OPENAI_MODEL = "gpt-4o-mini"
SHORTEST_SECTION_CHARS = 200
MAX_SECTION_CHARS = 6000
MAX_PROMPT_CHARS = 60_000
CALL_SECONDS = 60


def endpoint_for(client: ModelClient) -> Endpoint:
    """PAGEINDEX_MODEL is spelt as for PageIndex. Without it, an Anthropic key wins over an OpenAI key."""
    settings = client.settings
    model = settings.pageindex_model
    if not model and (settings.anthropic_api_key or not settings.openai_api_key):
        return client.endpoint
    if model.startswith(("anthropic/", "claude-")):
        return client.endpoint._replace(model=model.removeprefix("anthropic/"), model_variable="PAGEINDEX_MODEL")
    model = model.removeprefix("openai/") or DEFAULT_OPENAI_MODEL
    url = settings.openai_base_url or OPENAI_URL
    return Endpoint(model, url, settings.openai_api_key, "OPENAI_API_KEY", "PAGEINDEX_MODEL")


def worth_a_call(source: SourceFile, subject: Subject) -> bool:
    """A short section is described well enough by its first sentence."""
    return len(source.excerpt(subject.symbol.start_line, subject.symbol.end_line)) >= SHORTEST_SECTION_CHARS


def write_sections(
    client: ModelClient, store: SummaryStore, runner: PageIndexRunner, source: SourceFile, subjects: Sequence[Subject]
) -> None:
    endpoint = endpoint_for(client)
    with store.claiming(subjects, JOB_SECONDS) as claimed:
        if not claimed:
            return
        unwritten = {subject.position: subject for subject in claimed}
        with runner.running(_job(store, source, claimed)) as child:
            for message in child.messages():
                if "prompt" in message:
                    question = Question(clipped(message["prompt"], MAX_PROMPT_CHARS), str)
                    child.send(ask(client, question, purpose="pageindex", seconds=CALL_SECONDS, endpoint=endpoint))
                elif store.save({unwritten[message["position"]]: message["summary"]}, "pageindex", endpoint.model):
                    del unwritten[message["position"]]
        if unwritten:
            raise PageIndexError(f"the model's reply was malformed for {len(unwritten)} of {len(claimed)} sections")


def _job(store: SummaryStore, source: SourceFile, wanted: Sequence[Subject]) -> dict[str, Any]:
    """PageIndex leaves alone a node that has a summary, so every section that is not wanted gets one."""
    symbols, subjects = source.outline.symbols, subjects_of(source)
    stored = store.find(subject.digest for subject in subjects)
    known = {subject.position: stored[subject.digest].text for subject in subjects if subject.digest in stored}
    positions = {subject.position for subject in wanted}
    own_ends = [*(following.start_line - 1 for following in symbols[1:]), len(source.lines)]
    texts = []
    ancestors: list[dict[str, Any]] = [{"nodes": []}]
    for position, (symbol, own_end) in enumerate(zip(symbols, own_ends, strict=True)):
        node = {"title": symbol.name, "start_index": position + 1, "end_index": position + 1, "nodes": []}
        if position in positions:
            texts.append(clipped(source.excerpt(symbol.start_line, own_end), MAX_SECTION_CHARS))
        else:
            texts.append("")
            node["summary"] = known.get(position) or symbol.doc or symbol.name
        del ancestors[symbol.depth + 1 :]
        ancestors[-1]["nodes"].append(node)
        ancestors.append(node)
    return {"task": "summaries", "tree": ancestors[0]["nodes"], "texts": texts}
