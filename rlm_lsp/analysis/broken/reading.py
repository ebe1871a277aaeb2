"""Which files a search for broken uses reads, within one allowance for the whole search."""

from collections.abc import Iterable

from rlm_lsp.analysis.program import Program
from rlm_lsp.base.limits import Limit
from rlm_lsp.syntax.categories import is_source

BYTES = Limit(12_000_000, "Not every use of {name} was checked, since too many files spell the name.")


class Reading:
    def __init__(self, program: Program, most_bytes: int = BYTES.most) -> None:
        self._program, self._left = program, most_bytes
        self._read: set[str] = set()

    def allowed(self, name: str, paths: Iterable[str], *hints: str) -> list[str]:
        """One name gets half of what is left. Files that also spell a hint, such as a member's type, come first."""
        program, allowed, left = self._program, [], self._left // 2
        near = {path for hint in hints if hint for path in program.paths_holding(hint)}
        for path in sorted(paths, key=lambda path: (path not in near, not is_source(path), path)):
            size = 0 if path in self._read else program.size_of(path)
            if size > left:
                BYTES.report(name=name)
                continue
            left, self._left = left - size, self._left - size
            allowed.append(path)
        self._read.update(allowed)
        return allowed


def module_word(path: str) -> str:
    """The word by which a file is imported."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in ("__init__", "index", "mod") else stem
