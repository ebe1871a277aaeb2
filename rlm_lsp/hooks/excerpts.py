"""What the prompt hook adds so that the first call is not needed: a sure match's source, or the chain asked for."""

import dataclasses
import threading
from functools import cache, partial

from rlm_lsp.hooks.research import Research
from rlm_lsp.navigate.questions import ends_of_flow
from rlm_lsp.ranking import Project, Ranking, rank
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.workspace import Workspace

SURE_MATCH, SURE_UNIT = 0.8, 0.5
SOURCE_CHARS = 2500
"""A part of a longer definition would not save the call for the rest."""
CHAIN_CHARS, CHAIN_SECONDS = 1500, 1.5


def with_excerpt(
    research: Research, workspace: Workspace, catalog: Catalog, project: Project, ranking: Ranking, prompt: str
) -> Research:
    if not (research.places and ranking.matches_well):
        return research
    if not ranking.is_issue and ends_of_flow(prompt) and (chain := _chain(workspace, catalog, project, prompt)):
        return dataclasses.replace(research, chain=chain)
    best, place = ranking.units[0], research.places[0]
    is_sure = ranking.match >= SURE_MATCH and best.probability >= SURE_UNIT
    if not (is_sure and best.symbol and (best.path, best.symbol.qualified) == (place.path, place.name)):
        return research
    source = "\n".join(workspace.read(best.path).text.split("\n")[best.start_line - 1 : best.end_line])
    is_shown = len(source) <= SOURCE_CHARS and workspace.is_current(catalog, best.path)
    return dataclasses.replace(research, source=source, source_line=best.start_line) if is_shown else research


def _chain(workspace: Workspace, catalog: Catalog, project: Project, prompt: str) -> str:
    # Most prompts ask for no flow, and have no time for the resolver's imports.
    from rlm_lsp.analysis.program import program_of
    from rlm_lsp.navigate.reply.connections import flow

    is_late = threading.Event()
    timer = threading.Timer(CHAIN_SECONDS, is_late.set)
    timer.daemon = True
    timer.start()
    with program_of(workspace, catalog) as program:
        chain = flow(program, prompt, cache(partial(rank, catalog, project=project)), CHAIN_CHARS, is_late)
    timer.cancel()
    return chain
