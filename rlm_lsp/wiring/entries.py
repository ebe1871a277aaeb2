"""A method that nothing calls is run by a framework, for whoever makes or names its class.

    WorkRequestBuilder<SweepWorker>()        runs SweepWorker.doWork
    scheduler.trigger(nameof(ISweeper))      runs Sweeper.Execute

No convention has to know the framework. These links are guesses, so they are made only toward the end of a flow.
"""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import owners
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.search.subtypes import subtypes_of
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Frame, Link, Text
from rlm_lsp.wiring.keys import places_of, words_of
from rlm_lsp.wiring.reading import heirs_of, lineage_of, marks_of
from rlm_lsp.wiring.servers import outermost
from rlm_lsp.wiring.stores import uses_of

MAX_HEIRS = 12
MAX_IMPLEMENTERS = 2
MAX_OVERRIDES = 2
DOUBT = 1.2

_ENTRY = re.compile(
    r"_*(?:do_?)?(?i:handle|process|exec|execute|consume|receive|invoke|perform|run|call|work|serve)(?![a-z])"
    r"|do(?:Work|Job|Task|InBackground)|on_?(?i:create$|start|receive|handle|run|message|event)|ServeHTTP"
)
_JOB = re.compile(r"Job|Task|Work")


@memoized
def links_to_entry(resolver: Resolver, method: Declaration) -> list[Link]:
    holders = owners(resolver, method) if method.kind == "function" and _is_entry(method) else ()
    heirs = heirs_of(resolver, method) if holders else []
    return [
        Link(
            "job" if any(_JOB.search(type_.name) for type_ in lineage_of(resolver, heir)) else "hook",
            place,
            Frame(method.node, (), None if heir in holders else heir),
            label=heir.name,
            doubt=DOUBT + among(len(places)) / 2,
            detour=1.0,
        )
        for heir in (heirs if len(heirs) <= MAX_HEIRS else ())
        if heir.name and (places := list(_places_naming(resolver, heir)))
        for place in places
    ]


def _is_entry(method: Declaration) -> bool:
    """By its name, or as one of a listener's few overrides."""
    if "private" in method.flags:
        return False
    overrides = [it for it in method.scope.of_kind("function") if "override" in it.flags or marks_of(it, "Override")]
    return bool(_ENTRY.match(method.name)) or (method in overrides and len(overrides) <= MAX_OVERRIDES)


def _places_naming(resolver: Resolver, type_: Declaration) -> Iterator[Node]:
    """An interface of its own stands for it, as it does where dependencies are injected."""
    own = [
        base
        for base in lineage_of(resolver, type_)[1:]
        if base.kind == "interface" and len(subtypes_of(resolver, base, is_wanted=is_source)) <= MAX_IMPLEMENTERS
    ]
    for named in (type_, *own):
        yield from (use for use in uses_of(resolver, named) if use.scope.function and _is_handed(use))
    spelt = places_of(resolver, Text(type_.name)) if len(words_of(type_.name)) > 1 else []
    yield from (it for it in spelt if it.kind == "string" and it.file is not type_.file and _is_handed(it))


def _is_handed(use: Node) -> bool:
    """Made, or given to a call. A type that is only stated or tested for is not."""
    parent = use.parent
    if use.call or (parent and parent.kind == "member" and parent.text == "new"):
        return True
    holder = outermost(use).parent
    return holder is not None and holder.kind in ("call", "new")
