"""Which tsconfig.json rules a file, and its options once `extends` is applied."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rlm_lsp.languages.ecmascript.manifests import from_file, is_within, read_json, strings_in, table, targets_for
from rlm_lsp.languages.ecmascript.packages import Packages, split_specifier
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above, joined

_CONFIG_DIR = "${configDir}"
_USUAL_NAMES = ("tsconfig.json", "jsconfig.json")
_OTHER_NAMES = ("tsconfig.app.json", "tsconfig.base.json", "tsconfig.build.json")


@dataclass(frozen=True)
class Config:
    home: str
    settings: dict[str, tuple[Any, str]]
    """Each option, and `files`, `include` and `exclude`, with the folder of the config that sets it."""

    def paths(self, setting: str) -> list[str]:
        value, folder = self.settings.get(setting, (None, ""))
        return [self._placed(folder, path) for path in strings_in(value)]

    def includes(self, path: str) -> bool:
        if path in self.paths("files"):
            return True
        included = self.paths("include") if self.settings.keys() & {"files", "include"} else [self.home]
        return any(is_within(path, "", glob) for glob in included) and not any(
            is_within(path, "", glob) for glob in self.paths("exclude")
        )

    def aliased(self, specifier: str) -> list[str]:
        """Where `paths` send a specifier."""
        patterns, folder = self.settings.get("paths", (None, ""))
        base = next(iter(self.paths("baseUrl")), folder)
        return [self._placed(base, target) for target in targets_for(patterns, specifier)]

    def sources_of(self, built: str) -> Iterator[str]:
        for output in self.paths("outDir") + self.paths("declarationDir"):
            if built.startswith(output + "/"):
                roots = self.paths("rootDir") or [joined(self.home, "src"), self.home]
                yield from (joined(root, built[len(output) + 1 :]) for root in roots)

    def _placed(self, folder: str, path: str) -> str:
        is_from_home = path.startswith(_CONFIG_DIR)
        return joined(self.home, "." + path.removeprefix(_CONFIG_DIR)) if is_from_home else joined(folder, path)


class Configs:
    def __init__(self, packages: Packages) -> None:
        self.packages, self.resolver, self.memo = packages, packages.resolver, packages.memo

    @memoized
    def for_file(self, path: str) -> list[Config]:
        """The nearest that includes it. If none does, then all that are around it, nearest first."""
        around = [config for folder in folders_above(path) for config in self._in_folder(folder)]
        return next(([config] for config in around if config.includes(path)), around)

    @memoized
    def _in_folder(self, folder: str) -> list[Config]:
        """With those that they reference."""
        usual, others = (
            [path for name in names if (path := joined(folder, name)) in self.resolver.paths]
            for names in (_USUAL_NAMES, _OTHER_NAMES)
        )
        paths = usual or others
        for path in paths:
            for reference in strings_in(read_json(self.resolver, path).get("references")):
                if (found := self._config_at(from_file(path, reference))) and found not in paths:
                    paths.append(found)
        return [Config(folder_of(path), self._settings(path)) for path in paths]

    def _settings(self, path: str) -> dict[str, tuple[Any, str]]:
        """Later configs win, so they are read first, and one that was read already has nothing to add."""
        settings: dict[str, tuple[Any, str]] = {}
        pending, seen = [path], set()
        while pending:
            if (path := pending.pop()) in seen:
                continue
            seen.add(path)
            written = read_json(self.resolver, path)
            own = {key: written[key] for key in ("files", "include", "exclude") if key in written}
            settings = {
                key: (value, folder_of(path)) for key, value in (own | table(written.get("compilerOptions"))).items()
            } | settings
            pending += filter(None, (self._extended(path, base) for base in strings_in(written.get("extends"))))
        return settings

    def _extended(self, path: str, specifier: str) -> str:
        if specifier.startswith("."):
            return self._config_at(from_file(path, specifier))
        name, subpath = split_specifier(specifier)
        if (home := self.packages.home_of(path, name)) is None:
            return ""
        exported = targets_for(self.packages.manifest(home).get("exports"), subpath)
        return self._config_at(joined(home, next(iter(exported), subpath)))

    def _config_at(self, path: str) -> str:
        tries = (path, path + ".json", joined(path, "tsconfig.json"))
        return next((found for found in tries if found in self.resolver.paths), "")
