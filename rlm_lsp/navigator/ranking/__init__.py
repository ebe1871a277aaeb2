"""Ranks files and the units in them for a word, a question or a whole issue. See docs/ranking.md."""

from rlm_lsp.navigator.ranking.ranker import rank
from rlm_lsp.navigator.ranking.result import RankedFile, RankedUnit, Ranking

__all__ = ["RankedFile", "RankedUnit", "Ranking", "rank"]
