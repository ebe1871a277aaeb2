"""The files that a grep searches: those in any of its paths that pass its globs."""

from dataclasses import dataclass, field

from rlm_lsp.protocol import GrepParams, RlmError
from rlm_lsp.tools.grep.globs import Glob, glob_of
from rlm_lsp.tools.unsearched import some_of
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.workspace import Workspace


@dataclass
class Places:
    workspace: Workspace
    scope: str
    """The resolved file or folder that holds them all."""
    glob: Glob | None
    paths: list[str]
    """Several as they were given, or none."""
    filters: list[str]
    notes: list[str] = field(default_factory=list)
    """Set by `choose`."""

    @property
    def is_plain(self) -> bool:
        return not (self.glob or self.paths or self.filters)

    def choose(self, paths: list[str]) -> list[str]:
        root, self.notes = self.workspace.root, []
        if self.glob:
            paths = self.glob.choose(root, self.scope, paths)
            self.notes.append(self.glob.note)
        if self.paths:
            held = {given: self._held_by(given, paths) for given in self.paths}
            paths = list(dict.fromkeys(path for some in held.values() for path in some))
            if empty := [given for given, some in held.items() if not some]:
                self.notes.append(f"No file was searched in {some_of(empty)}. If it is ignored, give it alone.")
        if wanted := [it for it in self.filters if not it.startswith("!")]:
            paths = list(dict.fromkeys(path for it in wanted for path in self._passing(it, paths)))
        for unwanted in (it for it in self.filters if it.startswith("!")):
            paths = self._passing(unwanted, paths)
        return paths

    def _held_by(self, given: str, paths: list[str]) -> list[str]:
        glob = glob_of(self.workspace.root, given)
        try:
            scope = self.workspace.resolve_scope(glob.folder if glob else given)
        except RlmError:
            return []
        within = [path for path in paths if is_within(path, scope)]
        return glob.choose(self.workspace.root, scope, within) if glob else within

    def _passing(self, given: str, paths: list[str]) -> list[str]:
        return Glob("", given).choose(self.workspace.root, "", paths)


def places_of(workspace: Workspace, params: GrepParams) -> Places:
    filters = list(filter(None, [params.globs] if isinstance(params.globs, str) else params.globs))
    for given in filters:
        glob_of(workspace.root, given)  # It refuses a malformed one.
    if params.paths:
        return Places(workspace, "", None, [*filter(None, [params.path]), *params.paths], filters)
    glob = glob_of(workspace.root, params.path)
    folder = glob.folder if glob else params.path
    covering = workspace.covering(folder)
    return Places(covering, covering.resolve_scope(folder), glob, [], filters)
