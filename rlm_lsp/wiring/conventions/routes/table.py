"""Finds routes: those of a URL, a handler or a name, or all of them. Only the files that may hold them are lowered."""

import pkgutil
import re
from collections.abc import Iterable
from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.conventions.routes.arguments import is_abstract, name_of
from rlm_lsp.wiring.conventions.routes.frameworks import FRAMEWORKS
from rlm_lsp.wiring.conventions.routes.model import Framework, Handler, Route
from rlm_lsp.wiring.conventions.routes.patterns import Fit, fit, segments_of, words_of

READ_WHOLE_CHARS = 200_000
"""A framework's files are all read if they are no longer than this together, and else only those that spell a URL."""
MAX_DOUBT = 1.3
MAX_TIES = 4
"""A URL that fits more patterns than this equally well says too little to be followed."""


class Match(NamedTuple):
    route: Route
    fit: Fit


class Served(NamedTuple):
    framework: Framework
    route: Route
    handler: Handler


@memoized
def _frameworks(resolver: Resolver) -> list[Framework]:
    return [pkgutil.resolve_name(f"{__package__}.frameworks.{name}")(resolver) for name in FRAMEWORKS]


@memoized
def _texts(framework: Framework) -> dict[str, str]:
    """The files that may register routes, by path, in lower case."""
    resolver, marker = framework.resolver, re.compile(framework.marker)
    paths = sorted(set(framework.candidate_paths()))
    ours = (path for path in paths if resolver.family_at(path) == framework.family and is_source(path))
    return {path: text.lower() for path in ours if marker.search(text := resolver.text(path))}


@memoized
def _routes_at(framework: Framework, path: str) -> list[Route]:
    file = framework.resolver.file(path)
    return list(framework.routes_in(file)) if file else []


def _routes_in(framework: Framework, paths: Iterable[str]) -> list[Route]:
    return [route for file in framework.resolver.files(list(paths)) for route in _routes_at(framework, file.path)]


def all_routes(resolver: Resolver) -> list[Route]:
    return [route for framework in _frameworks(resolver) for route in _routes_in(framework, _texts(framework))]


def routes_in_files(resolver: Resolver, paths: Iterable[str]) -> list[Route]:
    wanted = set(paths)
    return [route for it in _frameworks(resolver) for route in _routes_in(it, sorted(wanted & _texts(it).keys()))]


@memoized
def _paths_spelling(framework: Framework, word: str) -> frozenset[str]:
    return frozenset(path for path, text in _texts(framework).items() if word in text or word in path.lower())


def _routes_near(framework: Framework, words: Iterable[str]) -> list[Route]:
    texts = _texts(framework)
    if not words or len(texts) < 8 or sum(map(len, texts.values())) <= READ_WHOLE_CHARS:
        return _routes_in(framework, texts)
    holders = sorted(filter(None, (_paths_spelling(framework, word.removesuffix("s")) for word in words)), key=len)
    rare = [paths for paths in holders if len(paths) <= len(texts) / 2] or holders[:1]
    return _routes_in(framework, sorted(frozenset[str]().union(*rare)))


@memoized
def matches_of(resolver: Resolver, url: str, method: str, is_given: bool = False) -> list[Match]:
    """The routes that fit best. A URL that a user gives may also fit a pattern that has nothing but parameters."""
    words, found = set(words_of(url)), []
    if not (words or is_given or url == "/"):
        return []
    for route in (route for framework in _frameworks(resolver) for route in _routes_near(framework, words)):
        own = words_of(route.pattern)
        if (own and words.isdisjoint(own)) or (method and route.methods and method not in route.methods):
            continue
        fitted = fit(url, route.pattern)
        is_root = not segments_of(url) and route.pattern == "/"
        if fitted and fitted.doubt <= MAX_DOUBT and (fitted.literals or is_given or is_root):
            found.append(Match(route, fitted))
    for score in sorted({match.fit.score for match in found}, reverse=True):
        best = [match for match in found if match.fit.score == score and _allows(match.route, method)]
        if best:
            return best if is_given or len({match.route.pattern for match in best}) <= MAX_TIES else []
    return []


def _allows(route: Route, method: str) -> bool:
    return not route.handlers or bool(route.handlers_for(method))


@memoized
def routes_named(resolver: Resolver, name: str) -> list[Route]:
    words = re.findall(r"[a-z\d]+", name.lower())
    near = (route for framework in _frameworks(resolver) for route in _routes_near(framework, words))
    return [route for route in near if route.name == name] if words else []


@memoized
def routes_served_by(resolver: Resolver, declaration: Declaration) -> list[Served]:
    """For a function, a variable that holds one, or a class of handlers."""
    home, name = declaration.file.path, declaration.name or _label_of(declaration.node)
    owner = declaration.parent.name if declaration.parent and declaration.parent.kind == "class" else ""
    spellings, found = {declaration.name, name, *([owner, f"{owner}.{name}"] if owner else [])}, list[Served]()
    for framework in (it for it in _frameworks(resolver) if it.family == resolver.family_at(home)):
        paths = set(_texts(framework))
        if framework.is_beside_handlers or not name:
            paths &= {home, *_paths_of_relatives(resolver, declaration)} if paths else set()
        elif framework.spells_handlers:
            word = owner if owner and framework.family in ("python", "php") else name
            paths &= {home, *resolver.paths_holding(word)} if paths else set()
        for route in _routes_in(framework, sorted(paths)):
            if not spellings.isdisjoint(route.target.spellings) or (
                declaration.kind == "class" and any(it.startswith(f"{name}.") for it in route.target.spellings)
            ):
                found += (Served(framework, route, it) for it in route.handlers if _is_of(it, declaration))
    return found


def _paths_of_relatives(resolver: Resolver, method: Declaration) -> list[str]:
    """A controller may inherit an annotated method, or implement an annotated interface."""
    owner = method.parent
    if not owner or owner.kind != "class" or resolver.family_at(owner.file.path) not in ("jvm", "csharp"):
        return []
    heirs = resolver.paths_holding(owner.name) if method.decorators and is_abstract(owner) else []
    return [*heirs, *(path for base in owner.bases for path in resolver.paths_defining(name_of(base)))]


def _label_of(function: Node) -> str:
    """The key under which an object holds a function."""
    return function.parent.text if function.parent and function.parent.kind == "labeled" else ""


def _is_of(handler: Handler, declaration: Declaration) -> bool:
    region = handler.frame.region
    return region is declaration.node or region is declaration.value or handler.frame.receiver is declaration
