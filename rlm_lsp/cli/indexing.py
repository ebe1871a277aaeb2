"""`rlm-lsp index`."""

import time
from argparse import Namespace

from rlm_lsp.cli.opening import open_workspace
from rlm_lsp.cli.questions import show
from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.phrasing import join_lines, plural
from rlm_lsp.workspace.index.eviction import evict_others


def index(arguments: Namespace) -> int:
    started = time.monotonic()
    with open_workspace(arguments) as workspace:
        if arguments.summaries is not None:
            from rlm_lsp.cli.summaries import summarise

            return summarise(workspace, arguments.summaries, confirmed=arguments.yes, as_json=arguments.json)
        catalog = workspace.catalog()
        if problem := workspace.store.file.problem or (catalog.pending and workspace.indexer.error):
            raise RlmError(f"The index was not saved: {problem}.")
        seconds, parsed = round(time.monotonic() - started, 2), workspace.store.contents_added
        evict_others(workspace.store.file.path.parent)
        troubled = sum(bool(file.problem) for file in catalog.files.values())
        text = join_lines(
            f"Indexed {plural(len(catalog.files), 'file')} in {seconds} s ({parsed:,} parsed).",
            f"{troubled:,} skipped or partly parsed: see rlm-lsp status." if troubled else "",
            f"{catalog.pending:,} kept changing and are left for next time." if catalog.pending else "",
        )
        show({"text": text, "files": len(catalog.files), "parsed": parsed, "seconds": seconds}, arguments.json)
    return 0
