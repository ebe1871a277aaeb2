"""From a route to those that request it or link to it: calls in code, and names and URLs in any text."""

import re
from collections.abc import Iterator

from rlm_lsp.base.limits import Limit
from rlm_lsp.base.text import split_lines
from rlm_lsp.ir.nodes import File, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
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


def browser_requests_for(resolver: Resolver, route: Route, method: str) -> Iterator[Mention]:
    """Those in JavaScript source. `method` is the one that a handler of the route serves, or empty for all."""
    for call in _calls_spelling(resolver, route.pattern, _browser_paths_spelling(resolver, _last_word(route.pattern))):
        if _is_request_for(resolver, call, route, method):
            yield Mention.at("route", call, label=route.label(method))


def users_of(resolver: Resolver, route: Route, method: str) -> Iterator[Mention]:
    """The requests in any code, the uses of the route's name, and links and forms."""
    label, requested = route.label(method), set[tuple[str, int]]()
    named = list(uses_of_name(resolver, route.name, label)) if route.name else []
    by_name = [call for use in named for call in _calls_around_line(resolver, use.path, use.line)]
    by_url = _calls_spelling(resolver, route.pattern, _code_spelling(resolver, _last_word(route.pattern)))
    for call in dict.fromkeys([*by_url, *by_name]):
        if _is_request_for(resolver, call, route, method):
            yield Mention.at("route", call, label=label)
        if call in by_name and any(request.name for request in requests_of(resolver, call, Frame(call))):
            requested.add((call.file.path, call.arguments[0].line))
    yield from (
        use for use in named if (use.path, use.line) not in requested and _may_use(resolver, use, route, method)
    )
    for mention, url, verb in _markup_links(resolver, route.pattern):
        if (not method or verb in ("", method)) and any(
            it.route is route for it in table.matches_of(resolver, url, verb)
        ):
            yield mention._replace(label=label)


def _is_request_for(resolver: Resolver, call: Node, route: Route, method: str) -> bool:
    reached = _routes_requested(resolver, call)
    return any(it.route is route and (not method or it.method in ("", method)) for it in reached)


def users_of_pattern(resolver: Resolver, pattern: str, method: str) -> Iterator[Mention]:
    """For a pattern that no route may have any more. What a present route serves as well or better is left out."""

    def is_for_it(url: str, verb: str) -> bool:
        fitted = fit(url, pattern)
        if not fitted or not fitted.literals or fitted.doubt > 0.5 or (verb and method and verb != method):
            return False
        rivals = table.matches_of(resolver, url, verb or method)
        return all(it.fit.score < fitted.score or it.route.pattern == pattern for it in rivals)

    label = f"{method} {shown(pattern)}".lstrip()
    for call in _calls_spelling(resolver, pattern, _code_spelling(resolver, _last_word(pattern))):
        if any(is_for_it(url, it.method) for it in requests_of(resolver, call, Frame(call)) for url in it.urls):
            is_registration = any(it.place is call for it in table.routes_in_files(resolver, [call.file.path]))
            yield from [] if is_registration else [Mention.at("route", call, label=label)]
    links = _markup_links(resolver, pattern)
    yield from (mention._replace(label=label) for mention, url, verb in links if is_for_it(url, verb))


def _may_use(resolver: Resolver, use: Mention, route: Route, method: str) -> bool:
    """Routes with one name differ by method, and a line that says none is taken for a link or a form."""
    methods = (method,) if method else route.methods
    said = re.search(
        r"(?i)\b(get|post|put|patch|delete)\b[\s\"',(]", split_lines(resolver.text(use.path))[use.line - 1]
    )
    return not methods or not said or said[1].upper() in methods


def uses_of_name(resolver: Resolver, name: str, label: str) -> Iterator[Mention]:
    helpers = (
        [path for suffix in ("_path", "_url") for path in _paths_that_may_link(resolver, name + suffix)]
        if name.isidentifier()
        else []
    )
    for path in sorted({*_paths_that_may_link(resolver, name), *helpers}):
        text = resolver.text(path)
        if name.rpartition(".")[2] not in text:
            continue
        is_ruby = path.endswith((".rb", ".erb", ".haml", ".slim", ".jbuilder", ".builder"))
        for found in (_HELPER_USE if is_ruby else NAMED_USE).finditer(text):
            if found[1] == name:
                yield _mention(path, text, found.span(1), label)


@memoized
def _paths_that_may_link(resolver: Resolver, word: str) -> list[str]:
    return sorted({*resolver.paths_holding(word), *filter(_MARKUP.search, resolver.paths_spelling(word))})


def _mention(path: str, text: str, span: tuple[int, int], label: str = "") -> Mention:
    column = span[0] - text.rfind("\n", 0, span[0]) - 1
    return Mention("route", path, text.count("\n", 0, span[0]) + 1, column, column + span[1] - span[0], label=label)


@memoized
def _routes_requested(resolver: Resolver, call: Node) -> list[Reached]:
    return routes_requested(resolver, call, Frame(call))


def _last_word(pattern: str) -> str:
    """As it is written."""
    word = "".join(words_of(pattern)[-1:])
    return next(iter(re.findall(rf"(?i)\b{re.escape(word)}\b", pattern)), word)


@memoized
def _text(resolver: Resolver, path: str) -> str:
    return resolver.text(path).lower()


def _holding(resolver: Resolver, word: str) -> list[str]:
    """Some servers ignore the case of a path, and their clients may use either."""
    spellings = {word, word.lower(), word[0].lower() + word[1:]} if word else ()
    return sorted({path for spelling in spellings for path in resolver.paths_holding(spelling)})


@memoized
def _browser_paths_spelling(resolver: Resolver, word: str) -> list[str]:
    return [path for path in _holding(resolver, word) if resolver.family_at(path) == "ecmascript" and is_source(path)]


def _code_spelling(resolver: Resolver, word: str) -> list[str]:
    """A server's own code spells such words mostly as keys, so it must have a slash beside one."""
    forms = (f"/{word.lower()}", f"{word.lower()}/")
    return [
        path
        for path in _holding(resolver, word)
        if resolver.family_at(path) == "ecmascript" or any(form in _text(resolver, path) for form in forms)
    ]


def _calls_spelling(resolver: Resolver, pattern: str, paths: list[str]) -> Iterator[Node]:
    """Those near the pattern's last word, in the files that spell most of its words."""
    words, word = words_of(pattern), _last_word(pattern).lower()
    in_url = re.compile(rf"{re.escape(word)}(?<=[/\"'`}}-]{re.escape(word)})(?=[/\"'`?$.{{#-])")
    texts = {path: text for path in paths if in_url.search(text := _text(resolver, path))}
    missing = {path: sum(other.removesuffix("s") not in text for other in words) for path, text in texts.items()}
    likely = sorted((path for path in texts if missing[path] <= len(words) // 2), key=missing.__getitem__)
    for file in resolver.files(CLIENT_FILES.take(likely, word=word)):
        spelling = (node for node in file.nodes_of_kind("string") if in_url.search(f'"{node.text.lower()}"'))
        regions = dict.fromkeys(_region_using(file, node) for node in spelling)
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


def _markup_links(resolver: Resolver, pattern: str) -> Iterator[tuple[Mention, str, str]]:
    """The links and forms that spell a pattern's word, each with its URL and its method."""
    word = _last_word(pattern)
    for path in filter(_MARKUP.search, _paths_that_may_link(resolver, word) if word else ()):
        text = resolver.text(path)
        for found in _ATTRIBUTE.finditer(text):
            if word.lower() in found[3].lower() and (url := url_of(_INTERPOLATION.sub(HOLE, found[3]))):
                tag = text[text.rfind("<form", 0, found.start()) : text.find(">", found.end())]
                is_posted = found[1] == "action" and re.search(r"(?i)method=[\"']?post", tag)
                verb = "GET" if found[1] == "href" else found[1][3:].upper() if found[1][:3] == "hx-" else ""
                yield _mention(path, text, found.span(3)), url, "POST" if is_posted else verb
