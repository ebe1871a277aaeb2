"""Which files a template's name means, and which names a template's own text includes."""

import posixpath
import re
from collections.abc import Iterator

from rlm_lsp.base.text import split_lines
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.frames import LinkKind, Mention

_ENGINES = (
    "html?|djhtml|j2|jinja2?|njk|twig|blade\\.php|erb|haml|slim|jbuilder|tmpl|tpl|gohtml|ejs|pug|hbs|mustache|ftl"
)
_TEMPLATE = re.compile(rf".*\.(?:{_ENGINES})|(?:.*/)?templates/.*\.(?:txt|xml|md|json|eml)")
_ROOT = re.compile(r"(?:^|/)(?:templates?|views)/$")
_INCLUDE = re.compile(
    r"""(?:\{%-?\s*(?:include|extends|import|from|embed|use)|\{\{-?\s*(?:template|block)|\binclude(?=\()|\brender\b"""
    r"""|@(?:include\w*|extends|each|component))[\s(]*(?:(?:partial|template|layout):\s*|:partial\s*=>\s*)?"""
    r"""["']([\w@./:-]+)["']|<x-([\w.-]+)"""
)
_DEFINE = re.compile(r'\{\{-?\s*define\s+"([^"]+)"')


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.fullmatch(path))


def stem_of(path: str) -> str:
    """`rows` for `crates/_rows.html.erb`."""
    return posixpath.basename(path).partition(".")[0].lstrip("_")


def views_folder(path: str) -> str:
    """Where the names that a template, a Rails controller or a mailer gives are looked for first."""
    found = re.fullmatch(r"(.*?)(?:controllers/(.*)_controller|mailers/(.*))\.rb", path)
    return f"{found[1]}views/{found[2] or found[3]}" if found else posixpath.dirname(path)


@memoized
def _by_stem(resolver: Resolver) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted(filter(is_template, resolver.paths)):
        found.setdefault(stem_of(path), []).append(path)
    return found


@memoized
def templates_named(resolver: Resolver, name: str, user: str) -> list[str]:
    """For `farm/rows.html`, Blade's `farm.rows`, Rails's `farm/rows`, or a name that a Go template defines."""
    name = re.sub(r"^(?:@\w+/|\w+::|\.?/)", "", name)
    has_ending = bool(is_template(f"templates/{name}"))
    wanted = name if has_ending else name.replace(".", "/")
    prefixes = {}
    for path in _by_stem(resolver).get(stem_of(wanted), ()):
        spelt = path if has_ending else posixpath.join(posixpath.dirname(path), stem_of(path))
        if f"/{spelt}".endswith(f"/{wanted}"):
            prefixes[path] = spelt.removesuffix(wanted)
    near = [path for path, prefix in prefixes.items() if prefix.rstrip("/") == views_folder(user)]
    rooted = [
        path for path, prefix in prefixes.items() if _ROOT.search(prefix) or prefix.endswith("views/application/")
    ]
    return near or rooted or (list(prefixes) if has_ending or "/" in wanted else _defining(resolver, name))


def _defining(resolver: Resolver, name: str) -> list[str]:
    paths = templates_spelling(resolver, name)
    return [path for path in paths if name in names_defined(resolver, path)]


def names_defined(resolver: Resolver, path: str) -> list[str]:
    return _DEFINE.findall(resolver.text(path))


def longest_word(name: str) -> str:
    return max(re.findall(r"\w+", name), key=len, default="")


def templates_spelling(resolver: Resolver, name: str) -> list[str]:
    return list(filter(is_template, resolver.paths_spelling(word))) if (word := longest_word(name)) else []


def matches_in(
    resolver: Resolver, path: str, pattern: re.Pattern[str], kind: LinkKind = "template"
) -> Iterator[tuple[re.Match[str], Mention]]:
    for number, line in enumerate(split_lines(resolver.text(path)), 1):
        for match in pattern.finditer(line):
            yield match, Mention(kind, path, number, *match.span(match.lastindex or 0))


@memoized
def includes_of(resolver: Resolver, path: str) -> list[tuple[str, Mention]]:
    """The templates that one includes or extends, each with its line."""
    names = ((match[1] or f"components.{match[2]}", place) for match, place in matches_in(resolver, path, _INCLUDE))
    return [(other, place) for name, place in names for other in templates_named(resolver, name, path) if other != path]


def includers_of(resolver: Resolver, path: str) -> list[Mention]:
    names = (stem_of(path), f"_{stem_of(path)}", *names_defined(resolver, path))
    users = sorted({user for name in names for user in templates_spelling(resolver, name)})
    return [place for user in users for other, place in includes_of(resolver, user) if other == path]
