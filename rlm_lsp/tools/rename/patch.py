"""A plan's edits as a patch for `git apply`, made from the files' raw bytes.

Each file is one hunk that holds all of it. So the patch applies only to the very bytes that the plan was made from,
and a use that was written in the meantime can't be left behind.
"""

import contextlib
import hashlib
import io
import os
import time
from itertools import accumulate, groupby
from pathlib import Path

from rlm_lsp.analysis.rename.plan import Edit, RefusalError
from rlm_lsp.base.drafts import replacing
from rlm_lsp.base.user_data import workspace_folder
from rlm_lsp.protocol import RlmError
from rlm_lsp.workspace.contents import Contents, text_of
from rlm_lsp.workspace.workspace import Workspace

KEPT_SECONDS = 24 * 60 * 60
KEPT_PATCHES = 20

_NO_LINE_END = b"\n\\ No newline at end of file\n"


def write_patch(workspace: Workspace, edits: list[Edit]) -> Path:
    parts = []
    for path, its_edits in groupby(edits, lambda edit: edit.path):
        contents = workspace.saved_contents(workspace.resolve(path))
        parts.append(_diff(path, contents.data, _edited_bytes(path, contents, list(its_edits))))
    patch = b"".join(parts)
    folder = workspace_folder(workspace.settings.cache_dir, workspace.root).absolute() / "patches"
    target = folder / f"rename-{hashlib.sha256(patch).hexdigest()[:10]}.patch"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(target) as draft:
            draft.write_bytes(patch)
    except OSError as error:
        raise RlmError(f"Can't write the patch to {folder}: {error.strerror}.") from error
    _remove_old(folder)
    return target


def _edited_bytes(path: str, contents: Contents, edits: list[Edit]) -> bytes:
    """Only the names are encoded. Every other byte is copied."""
    data, encoding = contents.data, text_of(contents).encoding
    try:
        text = data.decode(encoding, "surrogateescape")
        lines = text.split("\n" if text.find("\n", 0, -1) >= 0 or "\r" not in text else "\r")
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        pieces, read, copied = [], 0, 0
        for edit in edits:
            line = lines[edit.line - 1] if edit.line <= len(lines) else ""
            mark = edit.line == 1 and line.startswith("\ufeff")
            start = starts[min(edit.line, len(lines)) - 1] + mark
            start += len(line[mark:].encode(errors="replace")[: edit.column].decode(errors="ignore"))
            offset = copied + len(text[read:start].encode(encoding, "surrogateescape"))
            if not data.startswith(old := edit.old_text.encode(encoding), offset):
                raise RefusalError(
                    "unwritable", f"{path} L{edit.line} is not as it was read. It may just have changed."
                )
            pieces += [data[copied:offset], edit.new_text.encode(encoding)]
            read, copied = start + len(edit.old_text), offset + len(old)
    except UnicodeError:
        raise RefusalError("unwritable", f"{path} is in {encoding}, in which the edit can't be written.") from None
    return b"".join([*pieces, data[copied:]])


def _diff(path: str, old: bytes, new: bytes) -> bytes:
    """With no `diff --git` line, paths count from where git is run, so the root may be a repository's subfolder."""
    old_lines, new_lines = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    rows = [b"--- %s\n+++ %s\n" % (_quoted(f"a/{path}"), _quoted(f"b/{path}"))]
    rows.append(b"@@ -1,%d +1,%d @@\n" % (len(old_lines), len(new_lines)))
    # git holds a hunk to the end of the file only if it ends with a change, so the last line is always written anew.
    paired = len(old_lines) - 1 if len(old_lines) == len(new_lines) else 0
    for before, after in zip(old_lines[:paired], new_lines, strict=False):
        rows += [b" " + before] if before == after else [b"-" + before, b"+" + after]
    for sign, lines in ((b"-", old_lines[paired:]), (b"+", new_lines[paired:])):
        rows += (sign + line + (b"" if line.endswith(b"\n") else _NO_LINE_END) for line in lines)
    return b"".join(rows)


def _quoted(path: str) -> bytes:
    plain = (
        b"%c" % byte if 32 <= byte < 127 and byte not in b'"\\' else b"\\%03o" % byte for byte in os.fsencode(path)
    )
    escaped = b"".join(plain)
    return b'"%s"' % escaped if b"\\" in escaped or b" " in escaped else escaped


def _remove_old(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Another process may be removing them too.
        patches = sorted(((patch.stat().st_mtime, patch) for patch in folder.glob("*.patch")), reverse=True)
        for rank, (written, patch) in enumerate(patches):
            if rank >= KEPT_PATCHES or time.time() - written > KEPT_SECONDS:
                patch.unlink()
