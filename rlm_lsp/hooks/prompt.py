"""The prompt hook: research from the cache, the index or a model, less what the conversation already holds."""

import dataclasses
import logging
from typing import NamedTuple

from rlm_lsp.hooks.block import has_notes_of, identities_in, identity, render_block
from rlm_lsp.hooks.job import Job, Result
from rlm_lsp.hooks.modes import choose_mode
from rlm_lsp.hooks.research import Research, recent_changes, research_from_index
from rlm_lsp.hooks.research_cache import ResearchCache
from rlm_lsp.hooks.transcript import recent_blocks
from rlm_lsp.protocol import MAX_QUERY_CHARS
from rlm_lsp.workspace.workspace import Workspace

_NOTHING = Research([])

log = logging.getLogger(__name__)


class _Found(NamedTuple):
    research: Research | None
    """None with no index to search."""
    cache: str


def respond(job: Job) -> Result:
    if not job.root.indexable:
        return Result("no index")
    prompt = job.event["prompt"].strip()[: min(job.settings.max_length, MAX_QUERY_CHARS)]
    with Workspace(job.root.path, job.settings, wait_seconds=0, for_claude_code=True) as workspace:
        research, cache = _find(job, workspace, prompt)
    if not (research and research.places):
        return Result("weak match" if research else "no index", details={"cache": cache})
    details = {"cache": cache, "path": research.places[0].path}
    if not (fresh := _without_repeats(job, research)):
        return Result("repeated", details=details)
    block = render_block(fresh, recent_changes(job.root.path, fresh.places), job.settings.max_response)
    return Result("injected" if block else "left alone", block, details=details)


def _find(job: Job, workspace: Workspace, prompt: str) -> _Found:
    mode, problem = choose_mode(job.settings, workspace.root)
    if problem:
        log.warning("%s", problem)
    cache, embedding = ResearchCache(workspace, mode), []
    if research := cache.get(prompt):
        return _Found(research, "hit")
    if job.settings.semantic_cache and job.settings.cache_ttl:
        from rlm_lsp.hooks.model_research import embedding_of  # The default mode has no time for its imports.

        embedding = embedding_of(job, workspace, prompt)
        if research := cache.get_similar(embedding):
            return _Found(research, "similar")
    research, is_final = _research(job, workspace, mode, prompt)
    if research and research.places and is_final:
        cache.put(prompt, research, embedding)
    return _Found(research, "miss")


def _research(job: Job, workspace: Workspace, mode: str, prompt: str) -> tuple[Research | None, bool]:
    """Also says whether asking again would give the same, which is not so after a model's failure or in mid-index."""
    offline, is_whole = _search_index(workspace, prompt)
    # Exploring pays most where words alone match nothing, and the child needs no index.
    needs = {"fast": offline and offline.places, "agentic-sdk": offline, "agentic": True}
    if not needs.get(mode):
        return offline, is_whole
    from rlm_lsp.hooks.model_research import research_with_model

    informed = research_with_model(job, workspace, mode, prompt, offline or _NOTHING)
    return informed or offline, informed is not None


def _search_index(workspace: Workspace, prompt: str) -> tuple[Research | None, bool]:
    if not workspace.store.file.path.exists():
        return None, False
    catalog = workspace.catalog()
    if catalog.pending > len(catalog.files):
        return None, False
    from rlm_lsp.hooks.excerpts import with_excerpt  # A cached answer needs none of these.
    from rlm_lsp.ranking import project_at, rank

    project = project_at(workspace.root, workspace.settings.cache_dir)
    ranking = rank(catalog, prompt, project=project)
    research = with_excerpt(research_from_index(catalog, ranking, prompt), workspace, catalog, project, ranking, prompt)
    # A chain crosses files that the cache does not watch.
    return research, not (catalog.pending or research.chain)


def _without_repeats(job: Job, research: Research) -> Research | None:
    blocks = recent_blocks(job.event.get("transcript_path") or "", job.settings.context_window)
    named = set().union(*map(identities_in, blocks))
    unnamed = [place for place in research.places if identity(place) not in named]
    if research.by_model:
        # Its notes may be new where its places are not.
        return research if unnamed or not any(has_notes_of(research, block) for block in blocks) else None
    # Without the best place, the lesser ones would mislead.
    return dataclasses.replace(research, places=unnamed) if research.places[0] in unnamed else None
