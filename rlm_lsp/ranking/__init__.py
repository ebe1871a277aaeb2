"""Ranks files and the units in them for a word, a question or a whole issue. See README.md in this folder."""

from rlm_lsp.ranking.project import Project, project_at
from rlm_lsp.ranking.ranker import rank, unranked_files
from rlm_lsp.ranking.result import RankedFile, RankedUnit, Ranking

__all__ = ["Project", "RankedFile", "RankedUnit", "Ranking", "project_at", "rank", "unranked_files"]
