"""Writing a file so that a reader sees either all of the old content or all of the new."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """Gives an empty file beside the target, which takes the target's place if the block ends without an error."""
    draft = target.with_name(f"{target.name}.rlm-lsp-{uuid.uuid4().hex[:8]}")
    draft.touch(mode, exist_ok=False)
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
