"""From a route to those that request it or link to it: calls in code, and names and URLs in any text."""

import re
from collections.abc import Callable, Iterator

from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import split_lines
from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.conventions.routes import table
from rlm_lsp.wiring.conventions.routes.clients import Reached, requests_of, routes_requested
from rlm_lsp.wiring.conventions.routes.model import Route
from rlm_lsp.wiring.conventions.routes.patterns import fit, shown, url_of, words_of
from rlm_lsp.wiring.frames import HOLE, Frame, Mention

CLIENT_FILES = Limit(80, "Only {most} of the files that spell `{word}` were searched for requests.")

NAMED_USE = re.compile(
    r"(?:\b(?:url_for|url_path_for|reverse|reverse_lazy|resolve_url|redirect|route|to_route|routeIs|generateUrl|generate"
    r"|redirectToRoute|signedRoute|temporarySignedRoute|path|url|RouteUrl|CreatedAtRoute|RedirectToRoute)\(\s*"
    r"(?:viewname=|endpoint=)?|\{%-?\s*url\s+|asp-route=)[\"']([\w.:-]+)[\"']"
)
_HELPER_USE = re.compile(r"\b(\w+)_(?:path|url)\b")
_ATTRIBUTE = re.compile(
    r"""\b(?:th:)?(href|action|formaction|hx-(?:get|post|put|patch|delete)|data-url)=(["'])((?:\{\{.*?\}\}|<%.*?%>|.)*?)\2"""
)
_INTERPOLATION = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|<[%?].*?[%?]>")
_MARKUP = re.compile(
    r"\.(?:html?|erb|haml|slim|twig|php|jinja2?|j2|hbs|ejs|njk|\w*tmpl|gohtml|cshtml|razor|jbuilder|jsp|vue|svelte|[jt]sx)$"
)

IsWanted = Callable[[str], bool]


def users_of(resolver: Resolver, route: Route, method: str, is_wanted: IsWanted) -> Iterator[Mention]:
    """`method` is the one that a handler of the route serves, or empty for all."""
    label, requested = route.label(method), set[tuple[str, int]]()
    named = list(uses_of_name(resolver, route.name, label, is_wanted)) if route.name else []
    by_name = [call for use in named for call in _calls_around_line(resolver, use.path, use.line)]
    for call in dict.fromkeys([*_calls_spelling(resolver, route.pattern, is_wanted), *by_name]):
        reached = _routes_requested(resolver, call)
        if any(it.route is route and (not method or it.method in ("", method)) for it in reached):
            yield Mention.at("route", call, label=label)
        if reached or any(request.name for request in requests_of(resolver, call, Frame(call))):
            requested.update((call.file.path, given.line) for given in call.arguments[:1])
    is_this = {(use.path, use.line) for use in named} - requested
    yield from (use for use in named if (use.path, use.line) in is_this and _may_use(resolver, use, route, method))
    for mention, url, verb in _markup_links(resolver, route.pattern, is_wanted):
        if (not method or verb in ("", method)) and any(
            it.route is route for it in table.matches_of(resolver, url, verb)
        ):
            yield mention._replace(label=label)


def users_of_pattern(resolver: Resolver, pattern: str, method: str) -> Iterator[Mention]:
    """For a pattern that no route may have any more. What a present route serves as well or better is left out."""

    def is_for_it(url: str, verb: str) -> bool:
        fitted = fit(url, pattern)
        if not fitted or not fitted.literals or fitted.doubt > 0.5 or (verb and method and verb != method):
            return False
        rivals = table.matches_of(resolver, url, verb or method)
        return all(it.fit.score < fitted.score or it.route.pattern == pattern for it in rivals)

    label = f"{method} {shown(pattern)}".lstrip()
    for call in _calls_spelling(resolver, pattern, lambda path: True):
        if any(is_for_it(url, it.method) for it in requests_of(resolver, call, Frame(call)) for url in it.urls):
            is_registration = any(it.place is call for it in table.routes_in_files(resolver, [call.file.path]))
            yield from [] if is_registration else [Mention.at("route", call, label=label)]
    links = _markup_links(resolver, pattern, lambda path: True)
    yield from (mention._replace(label=label) for mention, url, verb in links if is_for_it(url, verb))


def _may_use(resolver: Resolver, use: Mention, route: Route, method: str) -> bool:
    """Routes with one name differ by method, and a line that says none is taken for a link or a form."""
    methods = (method,) if method else route.methods
    said = re.search(
        r"(?i)\b(get|post|put|patch|delete)\b[\s\"',(]", split_lines(resolver.text(use.path))[use.line - 1]
    )
    return not methods or not said or said[1].upper() in methods


def uses_of_name(resolver: Resolver, name: str, label: str, is_wanted: IsWanted) -> Iterator[Mention]:
    helpers = (
        [path for suffix in ("_path", "_url") for path in _paths_that_may_link(resolver, name + suffix)]
        if name.isidentifier()
        else []
    )
    for path in filter(is_wanted, sorted({*_paths_that_may_link(resolver, name), *helpers})):
        text = resolver.text(path)
        if name.rpartition(".")[2] not in text:
            continue
        is_ruby = path.endswith((".rb", ".erb", ".haml", ".slim", ".jbuilder", ".builder"))
        for found in (_HELPER_USE if is_ruby else NAMED_USE).finditer(text):
            if found[1] == name:
                yield _mention(path, text, found.span(1), label)


@memoized
def _paths_that_may_link(resolver: Resolver, word: str) -> list[str]:
    return [*resolver.paths_holding(word), *filter(_MARKUP.search, resolver.paths_spelling(word))]


def _mention(path: str, text: str, span: tuple[int, int], label: str = "") -> Mention:
    column = span[0] - text.rfind("\n", 0, span[0]) - 1
    return Mention("route", path, text.count("\n", 0, span[0]) + 1, column, column + span[1] - span[0], label=label)


@memoized
def _routes_requested(resolver: Resolver, call: Node) -> list[Reached]:
    return routes_requested(resolver, call, Frame(call))


@memoized
def _paths_spelling(resolver: Resolver, pattern: str) -> list[str]:
    """The files with the pattern's last word as a URL has it. Those that also spell its other words come first."""
    words = words_of(pattern)
    if not words:
        return []
    written = re.findall(rf"(?i)\b{re.escape(words[-1])}\b", pattern)
    paths = {path for word in {words[-1], *written} for path in _paths_that_may_link(resolver, word)}
    in_url = _in_url(words[-1])
    texts = {path: text.lower() for path in sorted(paths) if in_url.search(text := resolver.text(path))}
    missing = {path: sum(word.removesuffix("s") not in text for word in words) for path, text in texts.items()}
    return sorted((path for path in texts if missing[path] <= len(words) // 2), key=missing.__getitem__)


def _in_url(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)[/\"'`}}-]{re.escape(word)}(?=[/\"'`?$.{{#-])")


def _calls_spelling(resolver: Resolver, pattern: str, is_wanted: IsWanted) -> Iterator[Node]:
    word = "".join(words_of(pattern)[-1:])
    paths = [path for path in _paths_spelling(resolver, pattern) if is_wanted(path)]
    code = (
        {
            path
            for spelling in {word, *re.findall(rf"(?i){re.escape(word)}", pattern)}
            for path in resolver.paths_holding(spelling)
        }
        if paths
        else set()
    )
    # A server's own code spells these words mostly as keys, so it must have a slash beside one.
    paths = [
        path
        for path in paths
        if path in code
        and (
            resolver.family_at(path) == "ecmascript"
            or re.search(rf"(?i)/{re.escape(word)}|{re.escape(word)}/", resolver.text(path))
        )
    ]
    for file in resolver.files(CLIENT_FILES.take(paths, word=word)):
        spelling = (node for node in file.nodes_of_kind("string") if word in node.text.lower())
        regions = dict.fromkeys(
            _region_using(file, node) for node in spelling if _in_url(word).search(f'"{node.text}"')
        )
        yield from dict.fromkeys(node for region in regions for node in region.walk() if node.kind in ("call", "new"))


def _region_using(file: File, text: Node) -> Node:
    """The outermost call that a string is in, or else the code that sees the variable that it is put in."""
    outermost = None
    for holder in text.ancestors():
        if holder.kind in ("call", "new"):
            outermost = holder
        elif holder.kind in ("block", "define", "assign", "return"):
            is_kept = holder.kind != "block" and not (outermost and len(outermost.arguments) > 1)
            function = text.scope.function
            is_local = holder.kind == "define" or (holder.kind == "assign" and holder.children[0].kind == "name")
            if outermost and not (is_kept and is_local):
                return outermost
            return function.node if function and is_local else file.root
    return outermost or file.root


def _calls_around_line(resolver: Resolver, path: str, line: int) -> list[Node]:
    file = resolver.file(path) if resolver.family_at(path) in ("python", "php", "ecmascript") else None
    inner = [word.call for word in file.words_in(file.lines.span(line)) if word.call] if file else []
    return [call.parent for call in inner if call.parent and call.parent.kind == "call"]


def _markup_links(resolver: Resolver, pattern: str, is_wanted: IsWanted) -> Iterator[tuple[Mention, str, str]]:
    """The links and forms that spell a pattern's word, each with its URL and its method."""
    for path in (path for path in _paths_spelling(resolver, pattern) if _MARKUP.search(path) and is_wanted(path)):
        text = resolver.text(path)
        for found in _ATTRIBUTE.finditer(text):
            if words_of(pattern)[-1] in found[3].lower() and (url := url_of(_INTERPOLATION.sub(HOLE, found[3]))):
                tag = text[text.rfind("<form", 0, found.start()) : text.find(">", found.end())]
                is_posted = found[1] == "action" and re.search(r"(?i)method=[\"']?post", tag)
                verb = "GET" if found[1] == "href" else found[1][3:].upper() if found[1][:3] == "hx-" else ""
                yield _mention(path, text, found.span(3)), url, "POST" if is_posted else verb
