"""Which files an `#include` names, and all that a file includes. Outlines say so, and no file is lowered."""

import json
import posixpath
import re

from rlm_lsp.base.limits import Limit
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above, joined

INCLUDED = Limit(1500, "Only the nearest {most} of the headers that a file includes were followed.")

_INCLUDE = re.compile(r'#\s*include\s*(["<][^">]+[">])')
_SEARCH_FLAG = re.compile(r'(?:^|\s)"?(?:-I|/I(?=[\s".A-Z])|-iquote|-isystem)\s*"?([^\s"]+)')
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".ino")
_SEARCHED_FOLDERS = ("", "include", "includes", "inc", "src", "lib")


def is_header(path: str) -> bool:
    return not path.lower().endswith(_SOURCES)


class Includes:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo

    @memoized
    def closure(self, path: str) -> frozenset[str]:
        """With the file itself."""
        searched, found, seen = self._search_paths().get(path, ()), [path], {path}
        for current in found:
            if not INCLUDED.allows(len(found)):
                break
            fresh = [included for included in self._direct(current, searched) if included not in seen]
            seen.update(fresh)
            found += fresh
        return frozenset(seen)

    @memoized
    def _direct(self, path: str, searched: tuple[str, ...]) -> list[str]:
        written = (found[1] for line in self.resolver.outline(path).imports if (found := _INCLUDE.match(line)))
        return list(dict.fromkeys(found for name in written for found in self._find(folder_of(path), name, searched)))

    def find(self, path: str, written: str) -> list[str]:
        return self._find(folder_of(path), written, self._search_paths().get(path, ()))

    @memoized
    def _find(self, folder: str, written: str, searched: tuple[str, ...]) -> list[str]:
        """With no search path to go by, it is the nearest of the files whose path ends so."""
        name, is_quoted = written[1:-1].replace("\\", "/"), written.startswith('"')
        for start in (folder, *searched) if is_quoted else searched:
            if (path := joined(start, name)) in self.resolver.paths:
                return [path]
        ending = "/" + name.rpartition("../")[2].removeprefix("./")
        found = [path for path in self.resolver.paths_named(posixpath.basename(name)) if f"/{path}".endswith(ending)]
        if not is_quoted:
            usual = [path for path in found if posixpath.basename(f"/{path}".removesuffix(ending)) in _SEARCHED_FOLDERS]
            found = usual or (found if "/" in name or len(found) == 1 else [])
        above = set(folders_above(joined(folder, "_")))
        nearness = {path: len(above.intersection(folders_above(path))) for path in found}
        nearest = max(nearness.values(), default=0)
        return [path for path in found if nearness[path] == nearest]

    def is_built(self, path: str) -> bool:
        """Whether a compile_commands.json lists it."""
        return path in self._search_paths()

    @memoized
    def _search_paths(self) -> dict[str, tuple[str, ...]]:
        """Its paths are those of the machine that wrote it, so each file's own path says where the root was."""
        found: dict[str, tuple[str, ...]] = {}
        for entry in (
            entry for path in self.resolver.paths_named("compile_commands.json") for entry in self._read(path)
        ):
            directory, words = str(entry.get("directory", "")).replace("\\", "/"), entry.get("arguments")
            whole = joined(directory, str(entry.get("file", "")).replace("\\", "/"))
            named = self.resolver.paths_named(posixpath.basename(whole))
            if path := max((path for path in named if f"/{whole}".endswith(f"/{path}")), key=len, default=""):
                root = whole.removesuffix(path)
                command = " ".join(map(str, words)) if isinstance(words, list) else str(entry.get("command", ""))
                folders = (joined(directory, given) + "/" for given in _SEARCH_FLAG.findall(command.replace("\\", "/")))
                found[path] = tuple(given.removeprefix(root).rstrip("/") for given in folders if given.startswith(root))
        return found

    def _read(self, path: str) -> list[dict[str, object]]:
        try:
            entries = json.loads(self.resolver.text(path))
        except (ValueError, RecursionError):
            return []
        return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
