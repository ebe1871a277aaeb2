"""The sections that PageIndex finds in the layout of a PDF without bookmarks. This needs no model."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from rlm_lsp.base.drafts import replacing
from rlm_lsp.llm.calls import one_line
from rlm_lsp.llm.page_index.process import PageIndexRunner
from rlm_lsp.syntax.documents.sections import MAX_TITLE, Heading, sections
from rlm_lsp.workspace.source_file import SourceFile

CACHE_FORMAT = 1


def lacks_bookmarks(source: SourceFile) -> bool:
    pages, symbols = source.outline.page_starts, source.outline.symbols
    return 0 < len(pages) == len(symbols) and all(it.name == f"Page {n}" for n, it in enumerate(symbols, 1))


class Layouts:
    """A cache of headings by the PDF's content. It holds titles and pages, so it outlives changes to our parser."""

    def __init__(self, cache_dir: Path) -> None:
        self._folder = cache_dir / f"pageindex-{CACHE_FORMAT}"
        self._latest: tuple[SourceFile, SourceFile] | None = None

    def applied(self, source: SourceFile) -> SourceFile | None:
        """The file with PageIndex's sections, if it found any. None if it has yet to look."""
        if (latest := self._latest) and latest[0] is source:
            return latest[1]
        try:
            found = json.loads(self._file(source).read_bytes())
            outline = dataclasses.replace(source.outline, symbols=sections(_placed(found, source), source.lines))
        except (OSError, ValueError, LookupError, TypeError):
            return None
        result = dataclasses.replace(source, outline=outline) if outline.symbols else source
        self._latest = (source, result)
        return result

    def discover(self, runner: PageIndexRunner, source: SourceFile, pdf: bytes) -> None:
        with runner.running({"task": "headings"}, pdf) as child:
            [message] = child.messages()
        self._folder.mkdir(parents=True, exist_ok=True)
        with replacing(self._file(source)) as draft:
            draft.write_text(json.dumps(message["headings"]), encoding="ascii")

    def _file(self, source: SourceFile) -> Path:
        return self._folder / f"{source.digest.hex()}.json"


def _placed(found: list[dict[str, Any]], source: SourceFile) -> list[Heading]:
    """PageIndex gives only pages. A section starts at its title in our text, else as early on its page as it can."""
    from rlm_lsp.syntax.documents.pdf import title_lines  # Loads PDFium.

    bounds = [*(start - 1 for start in source.outline.page_starts), len(source.lines)]
    headings: list[Heading] = []
    for node in sorted(found, key=lambda node: node["page"]):
        title, page = one_line(node["title"], MAX_TITLE), range(bounds[node["page"] - 1], bounds[node["page"]])
        rest = range(min(max(page.start, headings[-1].body_line if headings else 0), page[-1]), page.stop)
        lines = title_lines(title, source.lines, rest) or title_lines(title, source.lines, page) or rest[:0]
        headings.append(Heading(node["level"], title, lines.start, lines.start, lines.stop))
    headings.sort(key=lambda heading: heading.first_line)
    # The document's title heads the text before the first section. Anywhere else it would swallow sections.
    return [it._replace(level=it.level or 1) for it in headings if it.level or it is headings[0]]
