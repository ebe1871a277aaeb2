"""The background work on files that are mapped or opened: a PDF's layout, then the summaries that are missing."""

import contextlib
import logging

from rlm_lsp.llm.calls import ModelError, UnusableReplyError
from rlm_lsp.llm.client import client_of
from rlm_lsp.llm.file_queue import FileQueue
from rlm_lsp.llm.page_index import section_summaries
from rlm_lsp.llm.page_index.layouts import Layouts, lacks_bookmarks
from rlm_lsp.llm.page_index.process import PageIndexError, PageIndexRunner, is_installed
from rlm_lsp.llm.summaries.batches import batches_of, write_batch
from rlm_lsp.llm.summaries.store import SummaryStore
from rlm_lsp.llm.summaries.subjects import Subject, outermost, subjects_of
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.contents import Contents
from rlm_lsp.workspace.source_file import SourceFile
from rlm_lsp.workspace.workspace import Workspace

# So that one map can't use up the day's calls.
MAX_SYMBOLS_PER_FILE = 200
MAX_SECTIONS_FOR_PAGEINDEX = 30

log = logging.getLogger(__name__)


class Enricher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._client, self._store = client_of(workspace), workspace.service(SummaryStore)
        self._layouts, self._runner = Layouts(workspace.settings.cache_dir), PageIndexRunner()
        self._writes_summaries = workspace.settings.summaries and workspace.settings.use_model
        self.queue = FileQueue(self._enrich)
        self.problem = ""
        self.pageindex_problem = ""
        self._given_up: set[bytes] = set()
        """Digests of symbols and PDFs for which a second try would most likely fail as the first did."""

    def close(self) -> None:
        self.queue.close(self._interrupt)

    def request(self, source: SourceFile) -> None:
        settings = self._workspace.settings
        has_key = settings.anthropic_api_key or (settings.openai_api_key and self._uses_pageindex(source))
        if (source.outline.symbols and self._writes_summaries and has_key) or self._needs_layout(source):
            self.queue.add(source.path)

    def with_layout(self, source: SourceFile) -> SourceFile:
        """The same file, unless PageIndex has found sections in it."""
        return (lacks_bookmarks(source) and self._layouts.applied(source)) or source

    def find_layout(self, source: SourceFile) -> SourceFile:
        """Like `with_layout`, but runs PageIndex if need be, and waits for it."""
        if self._needs_layout(source) and (saved := self._saved_contents(source)):
            try:
                self._layouts.discover(self._runner, source, saved.data)
                if self.with_layout(source) is source:
                    raise PageIndexError("it found no headings, so the sections are pages")
            except (PageIndexError, OSError) as error:
                self._given_up.add(source.digest)
                self._note_pageindex_problem(source, error)
        return self.with_layout(source)

    def _enrich(self, path: str) -> bool:
        try:
            source = self._workspace.read(path)
        except RlmError:
            return False  # It went while it waited.
        try:
            source = self.find_layout(source)
            missing = self._missing(source)
            if not missing or not self._may_send(source):
                return False
            if self._uses_pageindex(source):
                self._write_with_pageindex(source, missing)
            else:
                self._write_in_batches(source, missing)
        except RlmError as error:
            log.info("No summaries for %s: %s", path, error)
            if not isinstance(error, ModelError):  # The client has recorded that.
                self.problem = str(error)
        return True

    def _missing(self, source: SourceFile) -> list[Subject]:
        subjects, limit, endpoint = subjects_of(source), MAX_SYMBOLS_PER_FILE, self._client.endpoint
        if self._uses_pageindex(source):
            subjects = [subject for subject in subjects if section_summaries.worth_a_call(source, subject)]
            limit, endpoint = MAX_SECTIONS_FOR_PAGEINDEX, section_summaries.endpoint_for(self._client)
        if not self._writes_summaries or self._client.why_unavailable(endpoint):
            return []
        return [it for it in self._store.missing(outermost(subjects, limit)) if it.digest not in self._given_up]

    def _write_in_batches(self, source: SourceFile, missing: list[Subject]) -> None:
        for batch in batches_of(source, missing):
            try:
                write_batch(self._client, self._store, batch)
            except UnusableReplyError:
                self._given_up.update(subject.digest for subject in batch.shown)

    def _write_with_pageindex(self, source: SourceFile, missing: list[Subject]) -> None:
        try:
            section_summaries.write_sections(self._client, self._store, self._runner, source, missing)
        except (PageIndexError, UnusableReplyError, OSError) as error:
            self._given_up.update(subject.digest for subject in missing)
            self._note_pageindex_problem(source, error)
        except ModelError as error:
            self._note_pageindex_problem(source, error)

    def _may_send(self, source: SourceFile) -> bool:
        """An unsaved buffer changes with each keystroke, and an ignored file may hold local secrets."""
        return self._saved_contents(source) is not None and source.path in self._workspace.files(source.path)

    def _saved_contents(self, source: SourceFile) -> Contents | None:
        """None unless the disk holds just this text."""
        with contextlib.suppress(RlmError):
            contents = self._workspace.saved_contents(source.path)
            return contents if contents.digest == source.digest else None
        return None

    def _needs_layout(self, source: SourceFile) -> bool:
        is_candidate = lacks_bookmarks(source) and source.digest not in self._given_up and is_installed()
        return is_candidate and self._layouts.applied(source) is None

    def _uses_pageindex(self, source: SourceFile) -> bool:
        return source.language in section_summaries.LANGUAGES and is_installed()

    def _note_pageindex_problem(self, source: SourceFile, error: Exception) -> None:
        self.pageindex_problem = f"{source.path}: {error}"
        log.warning("PageIndex: %s", self.pageindex_problem)

    def _interrupt(self) -> None:
        self._runner.close()
        self._client.close()
