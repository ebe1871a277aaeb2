"""Routes that are a file's path: those of Next.js, SvelteKit, Nuxt and Remix."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.wiring.conventions.routes.handlers import frames_of
from rlm_lsp.wiring.conventions.routes.model import Framework, Handler, Mount, Route, Target
from rlm_lsp.wiring.conventions.routes.patterns import VERBS
from rlm_lsp.wiring.frames import Frame

_BY_VERB: dict[str, tuple[str, ...]] = {verb: (verb,) for verb in VERBS}
_LAYOUTS: tuple[tuple[str, str, dict[str, tuple[str, ...]]], ...] = (
    ("next", r"app/(?P<path>(?:.*/)?)route", _BY_VERB),
    ("next", r"app/(?P<path>(?:.*/)?)page", {"default": ("GET",)}),
    ("next", r"pages/(?P<path>api/.*)", {"default": ()}),
    ("next", r"pages/(?P<path>(?!_).*)", {"default": ("GET",), "getServerSideProps": ("GET",)}),
    ("@sveltejs/kit", r"routes/(?P<path>(?:.*/)?)\+server", {**_BY_VERB, "fallback": ()}),
    ("@sveltejs/kit", r"routes/(?P<path>(?:.*/)?)\+page(?:\.server)?", {"load": ("GET",), "actions": ("POST",)}),
    ("nuxt", r"server/(?:routes/|(?=api/))(?P<path>.*?)(?:\.(?P<verb>get|post|put|patch|delete))?", {"default": ()}),
    (
        "@remix-run/[\\w-]+|@react-router/fs-routes",
        r"app/routes/(?P<dotted>.*?)(?:/route)?",
        {"loader": ("GET",), "action": ("POST", "PUT", "PATCH", "DELETE")},
    ),
)
"""The package that a project depends on, the files that are routes, and the methods that each export serves."""


class FileRoutes(Framework):
    family = "ecmascript"
    is_beside_handlers = True

    def candidate_paths(self) -> Iterator[str]:
        return (path for path in self.resolver.paths if self._layout_of(path)) if self._layouts else iter(())

    @cached_property
    def _layouts(self) -> list[tuple[re.Pattern[str], dict[str, tuple[str, ...]]]]:
        found = []
        for manifest in self.resolver.paths_named("package.json"):
            folder, text = re.escape(manifest.removesuffix("package.json")), self.resolver.text(manifest)
            found += [
                (re.compile(rf"{folder}(?:src/)?{files}\.[cm]?[jt]sx?"), exports)
                for package, files, exports in _LAYOUTS
                if re.search(rf'"(?:{package})"\s*:', text)
            ]
        return found

    def _layout_of(self, path: str) -> tuple[re.Match[str], dict[str, tuple[str, ...]]] | None:
        return next(((found, exports) for files, exports in self._layouts if (found := files.fullmatch(path))), None)

    def routes_in(self, file: File) -> Iterator[Route]:
        if not (layout := self._layout_of(file.path)):
            return
        parts, exports = layout[0].groupdict(), layout[1]
        mount = Mount(_dotted_path(parts["dotted"]) if "dotted" in parts else _folder_path(parts["path"]))
        for name, verbs in exports.items():
            for export in file.top.named(name)[:1]:
                methods = (parts["verb"].upper(),) if parts.get("verb") else verbs
                for frame in self._frames(export):
                    declared = frame.region.declaration
                    target = Target((declared.name if declared else "",), partial(list, [Handler(frame)]))
                    yield Route(methods, mount, _place(frame.region, export), target)

    def _frames(self, export: Declaration) -> list[Frame]:
        value = export.value
        if export.kind == "function" or not value:
            return [Frame(export.node)]
        while value.kind == "cast":
            value = value.children[0]
        if value.kind == "map":
            return [frame for entry in value.children for frame in frames_of(self.resolver, entry)]
        frames = frames_of(self.resolver, value)
        is_within = any(export.node in frame.region.ancestors() for frame in frames)
        return [Frame(export.node)] if is_within and export.symbol else frames


def _place(handler: Node, export: Declaration) -> Node:
    return handler if handler.file is export.file else export.node


def _folder_path(path: str) -> str:
    """`(shop)/crates/[id]/index` is `crates/{id}`."""
    path = re.sub(r"\([^/]*\)|@[^/]*|(?:^|/)index$", "", path)
    path = re.sub(r"\[+\.\.\.(\w*)[^\]]*\]+", r"{*\1}", path)
    return re.sub(r"\[(\w+)[^\]]*\]", r"{\1}", re.sub(r"\[\[(\w+)[^\]]*\]\]", r"{\1?}", path))


def _dotted_path(name: str) -> str:
    """`_shop.crates_.$id` is `crates/{id}`."""
    segments = (part.rstrip("_+") for part in re.split(r"[./]", name) if not part.startswith("_"))
    return "/".join(
        "*" if part == "$" else re.sub(r"^(\()?\$(\w+)\)?", lambda it: f"{{{it[2]}{'?' * bool(it[1])}}}", part)
        for part in segments
    )
