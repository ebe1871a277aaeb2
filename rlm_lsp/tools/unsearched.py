"""What a "nothing found" must admit to: the places that were not searched and could matter."""

import re
from collections import defaultdict
from collections.abc import Mapping

from rlm_lsp.syntax.formats import family_of
from rlm_lsp.tools.phrasing import join_lines, plural
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.contents import BINARY, TOO_LARGE, Trait
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.scan.listing import LINK, SECRETS

NAMED_FOR_EACH_REASON = 3
_NAMED_FAMILIES = ("code", "schema", "document")
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]{2,}")
IGNORED = "ignored; give one as path"


def unsearched_note(catalog: Catalog, scope: str = "") -> str:
    """For a search of names or of the index. It includes the progress of an unfinished index, and is often ""."""
    unread = {
        path: f"{file.problem}; grep reads it" if file.problem == TOO_LARGE else file.problem
        for path, file in catalog.files.items()
        if file.problem and family_of(file.language) in _NAMED_FAMILIES and "fully parsed" not in file.problem
    }
    return join_lines(_note(catalog, scope, {**unread, **catalog.left_out}), catalog.progress_note)


def unsearched_text_note(catalog: Catalog, scope: str, unread: Mapping[str, str]) -> str:
    """For a search of every file's text. `unread` are the files that it failed on, with the reason."""
    return join_lines(_note(catalog, scope, {**unread, **catalog.left_out}), masked_note(catalog, scope))


def masked_note(catalog: Catalog, scope: str) -> str:
    """It is the same for every pattern, so that it confirms no guess at a secret."""
    count = sum(is_within(path, scope) for path in catalog.derived(_masked_files))
    return f"Secret values are masked in {plural(count, 'file')}, and were not searched." if count else ""


def env_files_note(catalog: Catalog, scope: str, name: str) -> str:
    """For a search that found something. If the name could be an environment variable's, those files may set it."""
    if not _VARIABLE.fullmatch(name):
        return ""
    secret = (path for path, why in catalog.left_out.items() if why == SECRETS and is_within(path, scope))
    return named_by_reason({path: SECRETS for path in secret if ".env" in path.rpartition("/")[2]})


def named_by_reason(reasons: Mapping[str, str]) -> str:
    paths = defaultdict(list)
    for path, reason in sorted(reasons.items(), key=lambda item: _interest(item[0])):
        paths[reason].append(path)
    return f"Not searched: {'; '.join(f'{some_of(them)} ({why})' for why, them in paths.items())}." if paths else ""


def some_of(paths: list[str]) -> str:
    more = len(paths) - NAMED_FOR_EACH_REASON
    return ", ".join(paths[:NAMED_FOR_EACH_REASON]) + (f" and {more:,} more" if more > 0 else "")


def _masked_files(catalog: Catalog) -> list[str]:
    return [path for path, file in catalog.files.items() if file.traits & Trait.MASKED.value]


def _note(catalog: Catalog, scope: str, reasons: dict[str, str]) -> str:
    reasons = dict.fromkeys(catalog.ignored, IGNORED) | reasons
    # A link's target is searched under its own name.
    return named_by_reason({p: why for p, why in reasons.items() if is_within(p, scope) and why not in (BINARY, LINK)})


def _interest(path: str) -> tuple[bool, int, bool, str]:
    """Folders first, and those near the top, which hold the most."""
    is_tooling = path.startswith(".") and not path.startswith(".venv")
    return not path.endswith("/"), path.count("/"), is_tooling, path
