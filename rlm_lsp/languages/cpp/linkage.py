"""Joins a prototype to its body, and an `extern` variable to its definition, as a linker would."""

import re

from rlm_lsp.ir.nodes import Declaration, File
from rlm_lsp.languages.cpp.modules import Includes, is_header
from rlm_lsp.languages.cpp.namespaces import NAMESAKES, Namespaces, declared_in, is_namespace, key_of, within
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import recursive
from rlm_lsp.resolve.unification import bound_to
from rlm_lsp.resolve.values import Candidate, Instance, Resolution, doubted, merged

_LINKED_KINDS = ("function", "constructor", "variable", "field")
_QUALIFIERS = re.compile(r"\w+\s*::|\b(?:const|struct|class|enum|typename)\b|\s+|=.*", re.S)
_CONST_METHOD = re.compile(rb"\)\s*const\b[^()]*$")


def is_prototype(declared: Declaration) -> bool:
    is_static_field = declared.kind == "field" and "static" in declared.flags
    return "abstract" in declared.flags or is_static_field or _may_be_function(declared)


def _may_be_function(variable: Declaration) -> bool:
    """In a header, `handler_fn on_open;` declares a function if `handler_fn` is a function's type."""
    is_bare = variable.kind == "variable" and not variable.value and not variable.parent
    is_plain = is_bare and not {"abstract", "private"}.intersection(variable.flags)
    return is_plain and is_header(variable.file.path)


class Linker:
    def __init__(self, resolver: Resolver, includes: Includes, namespaces: Namespaces) -> None:
        self.resolver, self.memo = resolver, resolver.memo
        self._includes, self._namespaces = includes, namespaces

    def linked(self, found: Resolution, user: File) -> Resolution:
        """With each prototype's body in its place."""
        return merged(self._linked(one, user) if isinstance(one, Candidate) else (one,) for one in found)

    def _linked(self, candidate: Candidate, user: File) -> Resolution:
        declared = candidate.declaration
        is_elsewhere = "abstract" in declared.flags or _may_be_function(declared)
        if not is_elsewhere or declared.file.is_library or not (bodies := self.bodies_of(declared)):
            return (candidate,)
        if len({body.file for body in bodies}) > 1:
            bodies = self._of_one_program(bodies, user)
        found = []
        for body in bodies:
            bindings, receiver = candidate.bindings, candidate.receiver
            if receiver and body.type_parameters:
                bindings += bound_to(self.resolver, body, Instance(receiver.type, receiver.bindings)).bindings[:-1]
            found.append(Candidate(body, bindings, receiver, candidate.is_certain))
        return tuple(found) if len({body.file for body in bodies}) == 1 else doubted(found)

    def _of_one_program(self, bodies: tuple[Declaration, ...], user: File) -> tuple[Declaration, ...]:
        if own := tuple(body for body in bodies if body.file is user):
            return own
        if user.top.named("main"):
            bodies = tuple(body for body in bodies if not body.file.top.named("main")) or bodies
        is_built = self._includes.is_built
        return (tuple(body for body in bodies if is_built(body.file.path)) if is_built(user.path) else ()) or bodies

    def twins_of(self, declared: Declaration) -> list[Declaration]:
        if declared.file.is_library or not declared.name:
            return []
        if declared.kind in ("class", "alias"):
            return self._same_types(declared) if is_namespace(declared.scope) else []
        if is_prototype(declared) and len({body.file for body in self.bodies_of(declared)}) != 1:
            return list(self.bodies_of(declared))
        bodies = self.bodies_of(declared) if is_prototype(declared) else (declared,)
        prototypes = (found for found in self._namesakes(declared) if is_prototype(found))
        return [*bodies, *(found for found in prototypes if set(bodies).intersection(self.bodies_of(found)))]

    def _same_types(self, declared: Declaration) -> list[Declaration]:
        """The two names of `typedef struct cart cart;`, and what another arm of an `#if` defines in its place."""
        name, path, closure = declared.name, declared.file.path, self._includes.closure
        listed = self._namespaces.definitions(name, path)
        paths = dict.fromkeys(
            found.path for found in listed if found.symbol.kind in ("struct", "class", "enum", "type")
        )
        near = [
            other
            for other in NAMESAKES.take(list(paths), name=name)
            if other == path or other in closure(path) or path in closure(other)
        ]
        files = self.resolver.files([path, *near])
        named = [found for file in files for found in file.derived(declared_in, name).get(key_of(declared.scope), ())]
        named = [found for found in named if found.kind == "class" or (found.type and found.type.text == name)]
        # Two programs may each complete one header's opaque type.
        is_shared = len({found.file for found in named if found.kind == "class" and not is_header(found.file.path)}) > 1
        return named if declared in named and not is_shared else []

    @recursive(())
    def bodies_of(self, prototype: Declaration) -> tuple[Declaration, ...]:
        """Of several, those in the files that include the prototype."""
        found = [body for body in self._namesakes(prototype) if not is_prototype(body)]
        if prototype.file.language != "c" and prototype.kind in ("function", "constructor"):
            found = _with_signature(found, prototype)
        found = [body for body in found if "private" in prototype.flags or "private" not in body.flags or body.owner]
        if own := [body for body in found if body.file is prototype.file]:
            return tuple(own)
        if "private" in prototype.flags and not is_header(prototype.file.path):
            return ()
        found = [body for body in found if ("private" in body.flags) == ("private" in prototype.flags) or body.owner]
        if len({body.file for body in found}) > 1:
            found = [body for body in found if prototype.file.path in self._includes.closure(body.file.path)] or found
        return tuple(found)

    def _namesakes(self, declared: Declaration) -> list[Declaration]:
        """Those with its kind and its owner, in any file."""
        is_local = declared.scope.function and "abstract" not in declared.flags
        if declared.kind not in _LINKED_KINDS or (is_local and not declared.parent):
            return []
        name, holder = declared.name, self._holder(declared)
        owner = holder.name if isinstance(holder, Declaration) else holder.rpartition(".")[2]
        if "private" in declared.flags and not declared.owner and not is_header(declared.file.path):
            paths = []
        elif self._namespaces.is_common(name):
            paths = self._near(declared, holder)
        else:
            listed = self._namespaces.definitions(name)
            paths = [
                path
                for path, symbol in listed
                if symbol.owner == owner or (not symbol.owner and isinstance(holder, str))
            ]
        files = self.resolver.files(NAMESAKES.take(list(dict.fromkeys([declared.file.path, *paths])), name=name))
        kinds: set[str] = {"variable", "field"} if declared.kind in ("variable", "field") else {declared.kind}
        kinds |= {"function"} if _may_be_function(declared) else set()
        named = (
            found
            for file in files
            for found in file.declarations_named(name)
            if found.kind in kinds or (declared.kind == "function" and _may_be_function(found))
        )
        shared = (found for found in named if not found.scope.function or "abstract" in found.flags or found.parent)
        return [found for found in shared if not found.decorators and self._holder(found) == holder]

    def _near(self, declared: Declaration, holder: Declaration | str) -> list[str]:
        """For a name that very many define: the files that it includes, and those that name its class or its file."""
        path, name = declared.file.path, declared.name
        if not is_prototype(declared):
            included = self._namespaces.definitions(name, path)
            return [holder.file.path] if isinstance(holder, Declaration) else [found.path for found in included]
        word = holder.name if isinstance(holder, Declaration) else re.split(r"\W", path.rpartition("/")[2])[0]
        naming = set(self.resolver.paths_holding(word))
        return [found for found in self.resolver.paths_defining(name) if found in naming]

    def _holder(self, declared: Declaration) -> Declaration | str:
        """Its class, or the key of its namespace."""
        if found := owners(self.resolver, declared):
            return found[0]
        if (parent := declared.parent) and not is_namespace(declared.scope):
            return parent
        written = declared.owner.source.replace("::", ".").strip(".") if declared.owner else ""
        return within(key_of(declared.scope), written) if written else key_of(declared.scope)


def _with_signature(bodies: list[Declaration], prototype: Declaration) -> list[Declaration]:
    bodies = [body for body in bodies if len(body.parameters) == len(prototype.parameters)]
    if same := [body for body in bodies if _spelling(body) == _spelling(prototype)]:
        return same
    # The types may be spelt in other words, but a body that another prototype spells exactly is that one's.
    taken = {_spelling(other) for other in prototype.scope.named(prototype.name) if other is not prototype}
    return [body for body in bodies if _spelling(body) not in taken]


def _spelling(function: Declaration) -> tuple[str | bool, ...]:
    """The types of its parameters, and whether it is `const`."""
    file, types = function.file, []
    for node in (parameter.node for parameter in function.parameters):
        start, end = node.word or (node.end, node.end)
        types.append(_QUALIFIERS.sub("", (file.code[node.start : start] + file.code[end : node.end]).decode("latin-1")))
    head = file.code[(function.node.word or (0, 0))[1] : function.node.end].partition(b"{")[0]
    return (*types, bool(_CONST_METHOD.search(head)))
