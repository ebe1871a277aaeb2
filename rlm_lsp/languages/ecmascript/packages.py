"""The workspace's own packages, and what each package.json depends on."""

import re
from collections.abc import Iterator
from typing import Any

from rlm_lsp.languages.ecmascript.manifests import is_within, read_json, strings_in, table
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folder_of, folders_above, joined

_PACKAGE_NAME = re.compile(r"(?:@[\w.-]+/)?\w[\w.:-]*")
_PNPM_PACKAGES = re.compile(r"^packages:(.*(?:\n[\s#-].*)*)", re.M)
_YAML_ITEM = re.compile(r"#.*|(?:- |[\[,])\s*['\"]?([^\s'\",\]]+)")
_LINK = re.compile(r"(?:file|link|portal):(.*)|workspace:(\.\.?/.*)")
_ALIAS = re.compile(r"(?:workspace|npm):(@?[^@]+)@.*")


def split_specifier(specifier: str) -> tuple[str, str]:
    """`@shop/kit/units` is the subpath `./units` of `@shop/kit`."""
    found = _PACKAGE_NAME.match(specifier)
    return (found[0], "." + specifier[found.end() :]) if found else ("", "")


class Packages:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo

    def manifest(self, home: str) -> dict[str, Any]:
        return read_json(self.resolver, joined(home, "package.json"))

    def homes_above(self, path: str) -> list[str]:
        """The packages that a file is in, innermost first."""
        return [folder for folder in folders_above(path) if self.manifest(folder)]

    def version_wanted(self, path: str, name: str) -> tuple[str, str] | None:
        """The nearest package that depends on a name, and the version that it asks for."""
        for home in self.homes_above(path):
            for key, versions in self.manifest(home).items():
                if key.lower().endswith("dependencies") and name in table(versions):
                    return home, str(versions[name])
        return None

    def home_of(self, path: str, name: str) -> str | None:
        """The folder of ours that a package's name means in a file."""
        own = next((home for home in self.homes_above(path) if self.manifest(home).get("name") == name), None)
        if not (wanted := self.version_wanted(path, name)):
            return own if own is not None else self._nearest(path, self.homes_named(name))
        asker, version = wanted
        if link := _LINK.fullmatch(version):
            return joined(asker, link[1] or link[2] or ".")
        homes = self.homes_named(alias[1] if (alias := _ALIAS.fullmatch(version)) else name)
        if version.startswith("workspace:"):
            return self._nearest(path, [home for home in homes if self._is_member(home, path)] or homes)
        # An example that asks for the published version of the package around it is taken to mean that package.
        return self._nearest(path, [home for home in homes if home == own or self._is_member(home, path)])

    def homes_named(self, name: str) -> list[str]:
        return self._homes().get(name, [])

    @memoized
    def _homes(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for home in map(folder_of, sorted(self.resolver.paths_named("package.json"))):
            if isinstance(name := self.manifest(home).get("name"), str):
                found.setdefault(name, []).append(home)
        return found

    def _nearest(self, path: str, homes: list[str]) -> str | None:
        near = (
            home
            for folder in folders_above(path)
            for home in homes
            if not folder or f"{home}/".startswith(f"{folder}/")
        )
        return next(near, None)

    def _is_member(self, home: str, path: str) -> bool:
        """Whether a workspace around the file has the package in it."""
        for root in folders_above(path):
            patterns = self._member_patterns(root)
            matching = [
                pattern
                for pattern in patterns
                if is_within(home + "/package.json", root, pattern.lstrip("!") + "/package.json")
            ]
            if patterns and (home == root or (matching and not any(pattern[0] == "!" for pattern in matching))):
                return True
        return False

    @memoized
    def _member_patterns(self, root: str) -> list[str]:
        return list(filter(None, self._written_patterns(root)))

    def _written_patterns(self, root: str) -> Iterator[str]:
        yield from strings_in(self.manifest(root).get("workspaces"))
        yield from strings_in(read_json(self.resolver, joined(root, "lerna.json")).get("packages"))
        if listed := _PNPM_PACKAGES.search(self.resolver.text(joined(root, "pnpm-workspace.yaml"))):
            yield from _YAML_ITEM.findall(listed[1])
