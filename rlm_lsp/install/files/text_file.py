"""A file that is read once and replaced in one step, in the encoding and line ends that it had."""

import contextlib
import json
import shutil
from pathlib import Path

from rlm_lsp.base.drafts import replacing
from rlm_lsp.protocol import RlmError


class ChangedMeanwhileError(RlmError):
    """Another program wrote the file after we read it, so our edit must be made afresh."""


class TextFile:
    """`text` is what the file should hold, and None if it should not exist."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = self._read()
        data = self._data or b""
        self._encoding = json.detect_encoding(data)
        try:
            # Bytes that are not UTF-8 are written back as they came.
            text = data.decode(self._encoding, "surrogateescape")
        except UnicodeError as error:
            raise self.refusal("it is not text") from error
        self._newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
        self.original = None if self._data is None else text.replace(self._newline, "\n")
        self._text = self.original

    @property
    def text(self) -> str | None:
        return self._text

    @property
    def is_changed(self) -> bool:
        return self.text != self.original

    def changes(self) -> list[str]:
        """What a dry run shows."""
        return []

    def refusal(self, cause: str) -> RlmError:
        return RlmError(f"Can't use {self.path}: {cause}. Nothing was changed; mend the file and run this again.")

    def save(self) -> None:
        # Through a link, so that settings kept with the user's dotfiles stay linked.
        target = self.path.resolve()
        try:
            if (text := self.text) is None:
                self._check_unchanged()
                target.unlink()
            else:
                self._replace(target, text)
        except OSError as error:
            raise RlmError(f"Can't write {self.path}: {error.strerror}. Mend that and run this again.") from error

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise RlmError(f"Can't read {self.path}: {error.strerror}. Nothing was changed.") from error

    def _check_unchanged(self) -> None:
        if self._read() != self._data:
            raise ChangedMeanwhileError(f"Another program keeps changing {self.path}. Close it and run this again.")

    def _replace(self, target: Path, text: str) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target, 0o600 if target.exists() or target.name == ".claude.json" else 0o666) as draft:
            draft.write_text(text, encoding=self._encoding, errors="surrogateescape", newline=self._newline)
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            self._check_unchanged()
