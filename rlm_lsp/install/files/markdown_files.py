"""Markdown that tells an agent about the tools: a whole file of ours, or a block in one of the user's."""

import hashlib
import re
from pathlib import Path

from rlm_lsp.install.files.text_file import TextFile

_SIGNATURE = re.compile(r"\n(?:<!--|/\*) From rlm-lsp install \((\w+)\)[^\n]*(?:-->|\*/)\s*\Z")
_START = "<!-- rlm-lsp:start (rlm-lsp update rewrites this block, and uninstall removes it) -->"
_END = "<!-- rlm-lsp:end -->"
_MARKER = re.compile(r"^<!-- rlm-lsp:(start|end)\b[^\n]*-->", re.MULTILINE)


class SignedFile(TextFile):
    """It ends in a checksum of itself, which tells our copy from one that someone edited or wrote."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        signature = _SIGNATURE.search((self.original or "").replace("\r\n", "\n"))
        is_intact = signature is not None and signature[1] == _checksum(signature.string[: signature.start()])
        self.is_foreign = self.original is not None and not is_intact

    def fill(self, body: str) -> None:
        if not self.is_foreign:
            note = "Once you edit this file, update and uninstall leave it alone."
            opening, closing = ("/*", "*/") if self.path.suffix == ".js" else ("<!--", "-->")
            self._text = f"{body}\n{opening} From rlm-lsp install ({_checksum(body)}). {note} {closing}\n"

    def remove(self) -> None:
        if not self.is_foreign:
            self._text = None


class MarkedFile(TextFile):
    """Only what stands between our two markers is ours. `preamble` starts a file that we make."""

    def __init__(self, path: Path, preamble: str = "") -> None:
        super().__init__(path)
        self._preamble, text = preamble, self.original or ""
        markers = list(_MARKER.finditer(text))
        if [marker[1] for marker in markers] not in ([], ["start", "end"]):
            raise self.refusal("its rlm-lsp:start and rlm-lsp:end markers are not one pair")
        self._around = (text[: markers[0].start()], text[markers[1].end() :]) if markers else None

    def fill(self, body: str) -> None:
        text = self.original or f"{self._preamble}\n"
        kept = text.removesuffix("\n")
        before, after = self._around or (f"{kept}\n\n" if kept else "", text[len(kept) :])
        self._text = f"{before}{_START}\n{body.strip()}\n{_END}{after}"

    def remove(self) -> None:
        if self._around:
            before, after = self._around
            text = before.removesuffix("\n\n") + (after if before else after.lstrip("\n"))
            self._text = text if text.strip() != self._preamble or self.path.is_symlink() else None

    def changes(self) -> list[str]:
        return ["the block of advice between its rlm-lsp markers"]


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:8]
