"""One file as it is now. Its text and its outline come from the same bytes."""

import threading
from dataclasses import dataclass
from functools import cached_property

from rlm_lsp.base.text import split_lines
from rlm_lsp.syntax.formats import is_extracted
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.workspace.contents import Contents, Trait, text_of
from rlm_lsp.workspace.index.store import Store
from rlm_lsp.workspace.index.updates import parse_all
from rlm_lsp.workspace.parsing.jobs import unpack_outline
from rlm_lsp.workspace.parsing.workers import WorkerPool

KEPT_FILES = 64
KEPT_CHARS = 2_000_000


@dataclass(frozen=True)
class SourceFile:
    path: str
    language: str | None
    size: int
    digest: bytes
    text: str
    """With LF line ends, and the secrets of configuration masked. For a PDF or a notebook, its extracted text."""
    outline: Outline
    refusal: str = ""
    """Why there is no text: the file is binary or too large, or a PDF that can't be read."""
    is_masked: bool = False
    fallback_encoding: str = ""
    """How it was read, if it is not Unicode and declares no encoding."""

    @property
    def encoding_note(self) -> str:
        """What a reply that shows this text must say, else ""."""
        return encoding_note(self.fallback_encoding) if self.fallback_encoding else ""

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def excerpt(self, start_line: int, end_line: int) -> str:
        return "\n".join(self.lines[start_line - 1 : end_line])


def encoding_note(encoding: str) -> str:
    return f"Not Unicode: read as {encoding}. If that is wrong, set RLM_ENCODING."


class SourceFiles:
    """Finds the outline of some bytes among recent files, else in the index, else by parsing them."""

    def __init__(self, store: Store, workers: WorkerPool) -> None:
        self._store, self._workers = store, workers
        self._lock = threading.Lock()
        self._recent: dict[str, SourceFile] = {}
        self._chars = 0

    def get(self, path: str, contents: Contents, verbatim: bool = False) -> SourceFile:
        if contents.refusal:
            return SourceFile(path, contents.language, contents.size, b"", "", Outline(), contents.refusal)
        contents = contents.changed(contents.dialect, is_words_only=False)
        if verbatim and contents.dialect and Trait.MASKED in text_of(contents).traits:
            return self._load(path, contents.changed(None, is_words_only=False))
        source = self._recent.get(path)
        if source is None or source.digest != contents.digest:
            source = self._load(path, contents)
        with self._lock:
            if earlier := self._recent.pop(path, None):
                self._chars -= len(earlier.text)
            while len(self._recent) >= KEPT_FILES or self._chars > KEPT_CHARS:
                self._chars -= len(self._recent.pop(next(iter(self._recent))).text)
            self._recent[path] = source
            self._chars += len(source.text)
        return source

    def text(self, path: str, contents: Contents) -> str:
        is_plain = not contents.refusal and not is_extracted(contents.language)
        return text_of(contents).text if is_plain else self.get(path, contents).text

    def _load(self, path: str, contents: Contents) -> SourceFile:
        facts = (path, contents.language, contents.size, contents.digest)
        outline, extracted = self._parse(contents) if contents.language else (Outline(), "")
        if is_extracted(contents.language):
            return SourceFile(*facts, extracted, outline, "" if extracted else outline.problem)
        text, encoding, traits = text_of(contents)
        fallback = encoding if Trait.FALLBACK_ENCODING in traits else ""
        return SourceFile(*facts, text, outline, is_masked=Trait.MASKED in traits, fallback_encoding=fallback)

    def _parse(self, contents: Contents) -> tuple[Outline, str]:
        if indexed := self._store.parse_if_at_hand(contents.digest):
            return indexed
        parsed = parse_all([(contents, "outline")], self._workers)[contents.digest]
        return unpack_outline(parsed.outline), parsed.extracted_text
