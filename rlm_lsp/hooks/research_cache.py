"""Research kept for the same prompt, or a similar one: a JSON file for each, in the cache folder."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rlm_lsp import __version__
from rlm_lsp.base.drafts import replacing
from rlm_lsp.base.user_data import workspace_folder
from rlm_lsp.hooks.research import Place, Research
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.scan.stamps import UNSETTLED, stamp_at
from rlm_lsp.workspace.workspace import Workspace

MOST_ENTRIES = 200

log = logging.getLogger(__name__)


class _Entry(NamedTuple):
    research: Research
    embedding: list[float]


class ResearchCache:
    def __init__(self, workspace: Workspace, mode: str) -> None:
        self._workspace, self._settings, self._mode = workspace, workspace.settings, mode
        self._folder = workspace_folder(self._settings.cache_dir, workspace.root) / "research"
        self._made_by = [__version__, mode, self._settings.model, self._settings.embed_model]

    def get(self, prompt: str) -> Research | None:
        entry = self._load(self._file_for(prompt))
        return entry.research if entry else None

    def get_similar(self, embedding: list[float]) -> Research | None:
        scored = [(_cosine(embedding, entry.embedding), entry.research) for entry in self._entries()]
        similarity, research = max(scored, key=lambda pair: pair[0], default=(-1, None))
        return research if similarity >= self._settings.semantic_threshold else None

    def put(self, prompt: str, research: Research, embedding: list[float]) -> None:
        if not self._settings.cache_ttl:
            return
        entry = {"made_by": self._made_by, "research": dataclasses.asdict(research), "embedding": embedding}
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._file_for(prompt)) as draft:
                draft.write_text(json.dumps(entry), encoding="ascii")
            newest_first = sorted(self._folder.iterdir(), key=lambda file: -file.stat().st_mtime)
            for file in {*newest_first[MOST_ENTRIES:], *filter(self._has_expired, newest_first)}:
                file.unlink(missing_ok=True)
        except OSError as error:
            log.warning("Can't keep the research cache in %s: %s", self._folder, error)

    def _file_for(self, prompt: str) -> Path:
        key = json.dumps([prompt, str(self._workspace.root), self._mode])
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def _entries(self) -> Iterator[_Entry]:
        return filter(None, map(self._load, self._folder.glob("*.json")))

    def _load(self, file: Path) -> _Entry | None:
        """None for an entry that is missing, damaged, too old, or cites a file that has changed or is now denied."""
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError, RlmError):
            entry = json.loads(file.read_bytes())
            places = [Place(**place) for place in entry["research"]["places"]]
            if self._has_expired(file) or not all(map(self._is_current, places)):
                file.unlink()
            elif entry["made_by"] == self._made_by:
                return _Entry(Research(**entry["research"] | {"places": places}), entry["embedding"])
        return None

    def _has_expired(self, file: Path) -> bool:
        return abs(time.time() - file.stat().st_mtime) >= self._settings.cache_ttl

    def _is_current(self, place: Place) -> bool:
        file = self._workspace.root / self._workspace.resolve(place.path)
        return UNSETTLED != place.stamp == stamp_at(str(file), time.time_ns())


def _cosine(one: list[float], other: list[float]) -> float:
    lengths = math.hypot(*one) * math.hypot(*other)
    if len(one) != len(other) or not lengths:
        return -1
    return sum(a * b for a, b in zip(one, other, strict=True)) / lengths
