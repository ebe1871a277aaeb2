"""Finds the file that an import names, by the rules of TypeScript and Node. A module's key is its file."""

import re
from collections.abc import Iterator

from rlm_lsp.languages.ecmascript.manifests import from_file, strings_in, table, targets_for
from rlm_lsp.languages.ecmascript.packages import Packages, split_specifier
from rlm_lsp.languages.ecmascript.tsconfig import Configs
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.paths import folders_above, joined
from rlm_lsp.resolve.values import External, Module

_SUFFIXES = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".d.ts",
    ".mts",
    ".mjs",
    ".cts",
    ".cjs",
    ".vue",
    ".svelte",
    ".astro",
    ".json",
)
_SOURCES = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_BUILT_SUFFIX = re.compile(r"(?:\.d)?(\.[cm]?[jt]sx?)$")
_BUILT_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)(?:/(?:esm|cjs|types|es|src))*/")
# Bundlers' usual aliases, which live in code that we don't run.
_ALIASES = (("$lib", "src/lib"), ("@", "src"), ("~", "src"), ("@", ""), ("~", ""), ("~", "app"), ("@", "app"))
_NODE_MODULES = """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
    dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring
    readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib"""
_RUNTIME_MODULES = frozenset(_NODE_MODULES.split())
_AUTOMATIC_IMPORTERS = ("nuxt", "unplugin-auto-import", "nitropack", "wxt")
_IMPORT_OF_FOLDER = re.compile(r"""\b(?:import|const|let|var) +(\w+)[^\n;]{0,200}?(?:from |require\()['"][./]+['"]""")
_SCHEMES = ("node:", "bun:", "npm:", "jsr:", "http:", "https:", "cloudflare:", "astro:")


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self.memo = resolver, resolver.memo
        self._packages = Packages(resolver)
        self._configs = Configs(self._packages)

    @memoized
    def find(self, path: str, specifier: str) -> Module | External:
        specifier = specifier.partition("?")[0]
        if found := next(filter(None, map(self._file, self._candidates(path, specifier))), None):
            return Module(found)
        return External(specifier.removeprefix("node:"), self._is_library(path, specifier))

    def files_in_package(self, home: str, subpath: str) -> list[str]:
        """Those that an installed package offers for a subpath, the likeliest source first."""
        entries = (joined(home, entry) for entry in (*self._entries(home, subpath), subpath))
        return list(filter(None, map(self._file, entries)))

    def words_for(self, path: str) -> list[str]:
        """Words of which an import of a file spells one: its name, its folder's for an index, or its package's."""
        *folders, file_name = path.split("/")
        names = [file_name.partition(".")[0]]
        if names == ["index"]:
            # An index is also imported as "." or "..", which spell nothing, so the names given to it are looked up.
            home = path.removesuffix(file_name)
            inside = (
                self.resolver.text(other)
                for other in self.resolver.paths
                if other.startswith(home) and other.endswith(_SUFFIXES)
            )
            names += [*folders[-1:], *{name for text in inside for name in _IMPORT_OF_FOLDER.findall(text)}]
        for home in self._packages.homes_above(path)[:1]:
            if any(
                self._file(source) == path
                for entry in self._entries(home, ".")
                for source in self._sources_of(home, entry)
            ):
                names.append(str(self._packages.manifest(home).get("name", "")))
        return [max(words, key=len) for name in names if (words := re.findall(r"[^\W\d]\w*", name))]

    @memoized
    def imports_automatically(self, path: str) -> bool:
        """Whether a build tool may supply the import of a name that a file leaves unbound."""
        return any(self._packages.version_wanted(path, tool) for tool in _AUTOMATIC_IMPORTERS)

    def _is_library(self, path: str, specifier: str) -> bool:
        name, _ = split_specifier(specifier)
        if not name or self._packages.home_of(path, name) is not None:
            return False
        if name in _RUNTIME_MODULES or name.startswith(_SCHEMES):
            return True
        wanted = self._packages.version_wanted(path, name) or self._packages.version_wanted(path, f"@types/{name}")
        return wanted is not None and not wanted[1].startswith("workspace:")

    def _candidates(self, path: str, specifier: str) -> Iterator[str]:
        configs = self._configs.for_file(path)
        if specifier.startswith("."):
            yield (target := from_file(path, specifier))
            for roots in (config.paths("rootDirs") for config in configs):
                inner = (target[len(root) :].lstrip("/") for root in roots if not root or target.startswith(root + "/"))
                yield from (joined(root, rest) for rest in inner for root in roots)
            return
        for config in configs:
            yield from config.aliased(specifier)
            yield from (joined(base, specifier) for base in config.paths("baseUrl"))
        for home in self._packages.homes_above(path)[:1] if specifier.startswith("#") else ():
            for target in targets_for(self._packages.manifest(home).get("imports"), specifier):
                yield from self._sources_of(home, target) if target.startswith(".") else self._in_package(path, target)
        yield from self._in_package(path, specifier)
        for alias, target in _ALIASES:
            if specifier == alias or specifier.startswith(alias + "/"):
                yield from (joined(joined(home, target), "." + specifier[len(alias) :]) for home in folders_above(path))

    def _in_package(self, path: str, specifier: str) -> Iterator[str]:
        name, subpath = split_specifier(specifier)
        if name and (home := self._packages.home_of(path, name)) is not None:
            for entry in [*self._entries(home, subpath), "dist/" + subpath, subpath]:
                yield from self._sources_of(home, entry)

    def _entries(self, home: str, subpath: str) -> list[str]:
        manifest = self._packages.manifest(home)
        exports = manifest.get("exports")
        entries = targets_for(
            exports if any(key.startswith(".") for key in table(exports)) else {".": exports}, subpath
        )
        mains = [manifest.get(key) for key in ("source", "svelte", "module", "main", "types")]
        return [*entries, *strings_in(mains)] if subpath == "." else entries

    def _sources_of(self, home: str, entry: str) -> Iterator[str]:
        """A manifest names built files, so each is first looked for among the sources."""
        built = joined(home, entry)
        for config in self._configs.for_file(joined(home, "package.json")):
            yield from config.sources_of(built)
        yield built
        yield from (joined(home, _BUILT_FOLDER.sub(sources, entry)) for sources in ("src/", "src/lib/"))

    def _file(self, path: str) -> str:
        entries = (joined(path, entry) for entry in self._entries(path, "."))
        return (
            self._with_suffix(path)
            or next(filter(None, map(self._with_suffix, entries)), "")
            or self._with_suffix(joined(path, "index"))
        )

    def _with_suffix(self, path: str) -> str:
        built = _BUILT_SUFFIX.search(path)
        stem, sources = (path[: built.start()], _SOURCES.get(built[1], ())) if built else (path, ())
        tries = [*(stem + suffix for suffix in sources), path, *(stem + suffix for suffix in _SUFFIXES)]
        return next((found for found in tries if found in self.resolver.paths), "")
