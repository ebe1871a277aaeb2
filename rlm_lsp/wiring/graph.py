"""All the links from a frame, and all the mentions of a declaration."""

import pkgutil
import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import UNKNOWN
from rlm_lsp.wiring import calls, guesses
from rlm_lsp.wiring.convention import Convention, Named
from rlm_lsp.wiring.conventions import CONVENTIONS
from rlm_lsp.wiring.frames import Built, Callback, Frame, Link, Mention, Type
from rlm_lsp.wiring.sites import ERROR_DETOUR, Site, is_reached, sites_in
from rlm_lsp.wiring.tokens import enter, method_of, tokens_anywhere, tokens_of

WRAPPER_DETOUR = 1.0

_ASIDE = re.compile(
    r"(?i)^_*(?:log|debug|warn|fatal|panic|die|abort|shutdown|teardown|on_?error|handle_?(?:error|exception))(?![a-z])"
    r"|(?:error|exception|_log)$"
)

_FUNCTION = re.compile(r"(?i)func(?:tion)?$|fn$|handler$|callback$|^(?:job|task|run)$")


class Cold(NamedTuple):
    """A call whose callee nothing tells us."""

    call: Node
    word: Node
    """What names the function: `run` in both `job.run()` and `job.run.apply(…)`."""
    is_value: bool
    """Whether it is a variable that nothing is known of."""


class Links(NamedTuple):
    known: list[Link]
    cold: list[Cold]


@memoized
def links_from(resolver: Resolver, frame: Frame, is_wired: bool = True) -> Links:
    """In the order of the source. Without `is_wired`, conventions are not asked."""
    found, region = Links([], []), frame.region
    conventions = conventions_for(resolver, region.file) if is_wired else []
    found.known.extend(links_around(resolver, frame) if is_wired else ())
    for site in sites_in(region):
        if not is_reached(resolver, site, frame):
            continue
        links = list(_links_of_site(resolver, site, frame, found.cold))
        if site.node.kind in ("call", "new", "operation"):
            wired = [link for convention in conventions for link in convention.links_of_call(site.node, frame)]
            links = _reconciled(links, wired) if wired else links
        if not links and (maker := calls.maker_of(resolver, site.node, region)):
            made = links_from(resolver, frame.at(maker), is_wired).known
            links = [link._replace(site=site.node, wire=link.wire or link.site, detour=0.0) for link in made]
        detour = site.detour + (calls.handing_detour(resolver, site.closure.node) if site.closure and links else 0)
        found.known.extend(link._replace(detour=link.detour + max(detour, _aside(link))) for link in links)
    return found


def links_around(resolver: Resolver, frame: Frame) -> list[Link]:
    function = frame.region.declaration if frame.region.kind == "define" else None
    conventions = conventions_for(resolver, frame.region.file)
    return [link for it in conventions for link in it.links_around(function, frame)] if function else []


def _reconciled(plain: list[Link], wired: list[Link]) -> list[Link]:
    """What a convention explains needs no guess, and the way through a function of ours is better than a leap."""
    bodies = (link.target.region.declaration for link in plain if link.kind in ("call", "override"))
    is_wrapper = any(body and "abstract" not in body.flags for body in bodies)
    is_explained = any(link.doubt < 1 for link in wired)
    wired = [link._replace(detour=link.detour + WRAPPER_DETOUR * is_wrapper) for link in wired]
    return [
        link._replace(doubt=link.doubt + 1.5) if is_explained and _is_guess(link) else link for link in (*plain, *wired)
    ]


def _is_guess(link: Link) -> bool:
    return link.kind == "name" or (link.kind == "string" and link.doubt >= 1)


def _aside(link: Link) -> float:
    """Logging, errors and shutdown are seldom the way that is meant."""
    function = link.target.region.declaration
    return ERROR_DETOUR if function and _ASIDE.search(function.name) else 0.0


def _links_of_site(resolver: Resolver, site: Site, frame: Frame, cold: list[Cold]) -> Iterator[Link]:
    node = site.node
    if node.kind == "define" and node.declaration:
        yield Link("callback", node, frame.at(node), doubt=0.3, detour=1.0)
    elif node.kind in ("name", "member"):
        links = list(_links_of_word(resolver, node, frame))
        cold += [Cold(node.parent, node, False)] if node.parent and not links and _is_deferred(resolver, node) else []
        yield from links
    elif node.kind != "operation":
        links = list(calls.links_of_call(resolver, node, frame))
        if holder := calls.held_callee(resolver, node):
            links += calls.links_of_held(resolver, node, holder, frame)
            is_unknown = holder is node.callee and UNKNOWN in resolver.infer(holder)
            cold += [Cold(node, holder, is_unknown)] if not links else []
        if not links and guesses.is_unresolved(resolver, node.callee):
            links += _guesses(resolver, node, frame)
            is_open = UNKNOWN in resolver.resolve(node.callee) or guesses.is_library_result(resolver, node.callee)
            cold += [Cold(node, calls.invoked_word(node), False)] if is_open else []
        yield from links


def _is_deferred(resolver: Resolver, word: Node) -> bool:
    """Whether it is a method of an unknown receiver that is given to be run, as in `pool.submit(farm.harvest)`."""
    call = word.parent
    is_given = call and call.kind == "call" and word.kind == "member" and call.arguments[:1] == (word,)
    return bool(call and is_given and calls.DEFERS.search(call.callee.text) and UNKNOWN in resolver.resolve(word))


def _guesses(resolver: Resolver, call: Node, frame: Frame) -> list[Link]:
    word = call.callee
    if (namesakes := guesses.namesakes_of(resolver, word)) == []:
        return []
    if known := [token for token in tokens_of(resolver, word, frame) if isinstance(token, Callback)]:
        return calls.links_to_values(resolver, call, tuple(known), frame, is_wide=True)
    is_invocation = word.text in ("call", "apply") and resolver.family_at(word.file.path) == "ecmascript"
    if namesakes and len(namesakes) <= guesses.MAX_GUESSES and not is_invocation:
        return guesses.guessed_links(resolver, call, frame, namesakes, len(namesakes))
    return []


def warm(resolver: Resolver, cold: Cold, frame: Frame, wanted: list[Declaration]) -> list[Link]:
    """A call that could not be followed may still be of a wanted function that has or is stored under its name."""
    word = cold.word
    family = resolver.family_at(word.file.path)
    wanted = [function for function in wanted if resolver.family_at(function.file.path) == family]
    if word.kind != "member" or not wanted:
        return []
    holders = tokens_anywhere(resolver, word.children[0], frame)
    types = [it.type if isinstance(it, Built) else it.declaration for it in holders if isinstance(it, Built | Type)]
    methods = [method for type_ in filter(None, types) for method in method_of(resolver, type_, word.text)]
    links = _by_name(calls.links_to_values(resolver, cold.call, tuple(methods), frame, is_wide=True))
    # Of a long registry, the search may have found only some.
    if methods and len(methods) <= guesses.MAX_GUESSES:
        return links
    count = max(len(resolver.paths_defining(word.text)), 2)
    site = word if word in cold.call.arguments else cold.call
    guessed = guesses.guessed_links(resolver, site, frame, wanted, count)
    return [*links, *(link._replace(doubt=link.doubt + guesses.is_library_result(resolver, word)) for link in guessed)]


def _by_name(links: list[Link]) -> list[Link]:
    """A method that is found through what its receiver may hold is still called by its name, and is no callback."""
    return [link._replace(kind="name") if link.kind == "callback" else link for link in links]


def _links_of_word(resolver: Resolver, word: Node, frame: Frame) -> Iterator[Link]:
    """A property that is read or set, or a function that is handed on."""
    is_argument = word.parent is not None and word.parent.kind in ("call", "new")
    if word.kind == "member" and not resolver.paths_defining(word.text):
        is_given = is_argument and _FUNCTION.search(word.text)
        held = (it for it in tokens_of(resolver, word, frame) if isinstance(it, Callback)) if is_given else ()
        detour = calls.handing_detour(resolver, word) if is_given else 0.0
        yield from (Link("callback", word, enter(resolver, it), detour=detour) for it in held)
        return
    candidates = calls.ours_in(resolver, word)
    accessors = [found for found in candidates if found.declaration.kind == "property"]
    for accessor in [
        found for found in accessors if ("setter" in found.declaration.flags) == word.is_assigned
    ] or accessors:
        yield from calls.links_to_method(resolver, accessor, word, frame)
    if accessors or word.is_assigned or not _is_handed_on(word):
        return
    detour = calls.handing_detour(resolver, word)
    for candidate in candidates:
        declared = candidate.declaration
        if declared.kind in FUNCTION_KINDS:
            links = calls.links_to_method(resolver, candidate, word, frame)
            yield from (
                link._replace(kind="callback", certainty="possible", doubt=link.doubt + 0.2, detour=detour)
                for link in links
            )
        elif declared.kind == "parameter" or (declared.value and declared.value.kind == "define"):
            held = (token for token in tokens_of(resolver, word, frame) if isinstance(token, Callback))
            yield from (Link("callback", word, enter(resolver, it), doubt=0.2, detour=detour) for it in held)
        elif not declared.scope.function and declared.value and declared.value.kind == "call" and is_argument:
            # As in `const seal = guarded.action(async () => {…})`.
            wrapped = (it for it in declared.value.arguments[-1:] if it.kind == "define")
            yield from (Link("callback", word, Frame(it), detour=detour) for it in wrapped)
    if not candidates and is_argument and word.kind == "member" and UNKNOWN in resolver.resolve(word):
        namesakes = [found for found in guesses.namesakes_of(resolver, word) or () if found.kind == "function"]
        links = iter(
            guesses.guessed_links(resolver, word, frame, namesakes, 2 * len(namesakes)) if len(namesakes) < 3 else ()
        )
        yield from (link._replace(detour=detour) for link in links)


def _is_handed_on(word: Node) -> bool:
    """As opposed to being tested, or asked for an attribute."""
    parent = word.parent
    if not parent or parent.kind == "member":
        return parent is not None and parent.call is not None
    is_test = parent.kind in ("if", "is") and parent.children[0] is word
    return not is_test and not (parent.kind == "operation" and parent.text in ("==", "!=", "not"))


def conventions_for(resolver: Resolver, file: File | None = None) -> list[Convention]:
    """Those that apply to a file's language, or with no file, all that the workspace may use."""
    return _conventions(resolver, resolver.family_at(file.path) if file else "")


@memoized
def _conventions(resolver: Resolver, family: str) -> list[Convention]:
    kinds = [pkgutil.resolve_name(f"{__package__}.conventions.{name}") for name in CONVENTIONS]
    suited = (kind for kind in kinds if not family or not kind.families or family in kind.families)
    return [
        _instance(resolver, kind) for kind in suited if not kind.words or any(map(resolver.paths_holding, kind.words))
    ]


@memoized
def _instance(resolver: Resolver, kind: type[Convention]) -> Convention:
    return kind(resolver)


@memoized
def mentions_of(resolver: Resolver, declaration: Declaration) -> list[Mention]:
    conventions = conventions_for(resolver, declaration.file)
    return list(dict.fromkeys(mention for convention in conventions for mention in convention.mentions_of(declaration)))


def all_mentions_of(resolver: Resolver, declaration: Declaration) -> list[Mention]:
    """With those that only references need."""
    conventions = conventions_for(resolver, declaration.file)
    outside = (mention for convention in conventions for mention in convention.mentions_outside_source(declaration))
    return [*mentions_of(resolver, declaration), *outside]


@memoized
def mentions_around(resolver: Resolver, node: Node) -> list[Mention]:
    conventions = conventions_for(resolver, node.file)
    return list(dict.fromkeys(mention for convention in conventions for mention in convention.mentions_around(node)))


def named(resolver: Resolver, text: str) -> list[Named]:
    return [found for convention in conventions_for(resolver) for found in convention.named(text)]
