"""A line of JSON for each run of a hook that had work to do. No prompt and no file content is kept."""

import contextlib
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_type_hints

from rlm_lsp.base.settings import Settings

VERSION = 1
MAX_BYTES = 1_000_000
"""A full file becomes the one older file, so the two never hold much over twice this."""

Outcome = Literal[
    "injected", "weak match", "no index", "repeated",
    "hinted", "shortened", "outlined", "left alone",
    "reported",
    "failed", "timed out",
]  # fmt: skip

log = logging.getLogger(__name__)


class Metric(NamedTuple):
    time: float
    root: str
    hook: str
    mode: str
    outcome: str
    milliseconds: int
    chars: int
    """How much was added to the conversation."""
    cache: str = ""
    """For a prompt: hit, similar or miss."""
    path: str = ""
    """The file that was read, or the first that was cited or edited."""
    size: int = 0
    """The bytes in the file that was read."""


def record(settings: Settings, metric: Metric) -> None:
    file = settings.metrics_file
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            if file.stat().st_size > MAX_BYTES:
                file.replace(_older(file))
        # One appending write, so that the lines of hooks that run together don't mix.
        with file.open("ab", buffering=0) as stream:
            stream.write(json.dumps({"version": VERSION, **metric._asdict()}).encode() + b"\n")
    except OSError as error:
        log.warning("Can't record metrics in %s: %s", file, error)


def read_metrics(settings: Settings, root: Path) -> list[Metric]:
    """Oldest first, without lines that are torn or of another version."""
    types = get_type_hints(Metric) | {"time": int | float}
    return [
        Metric(**{name: row[name] for name in types})
        for file in (_older(settings.metrics_file), settings.metrics_file)
        for row in _rows(file)
        if (row.get("version"), row.get("root")) == (VERSION, str(root))
        and all(isinstance(row.get(name), kind) for name, kind in types.items())
    ]


def _rows(file: Path) -> Iterator[dict[str, Any]]:
    with contextlib.suppress(OSError), file.open("rb") as stream:
        for line in stream:
            with contextlib.suppress(ValueError):
                if isinstance(row := json.loads(line), dict):
                    yield row


def _older(file: Path) -> Path:
    return file.with_name(f"{file.name}.1")
