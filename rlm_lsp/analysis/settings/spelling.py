"""The spellings of one name. `MAX_AGE`, `--max-age`, `maxAge` and `max.age` all have the words "max" and "age"."""

import re

from rlm_lsp.analysis.program import Program
from rlm_lsp.base.limits import Limit
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.workspace.contents import Trait
from rlm_lsp.workspace.index import fulltext
from rlm_lsp.workspace.index.catalog import Catalog

FILES_READ = Limit(800, "Other spellings of `{name}` were looked for in only {most} files.")

Words = tuple[str, ...]

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_KEY = r"[A-Za-z_][\w-]*(?:(?:[./]|::?)[A-Za-z_][\w-]*)*"
_WHOLE_KEY = re.compile(rf"-{{0,2}}({_KEY})=?")
_PLACEHOLDER = re.compile(r"(?:\$\{\??|#\{@|%env\((?:\w+:)*|\$(?=[A-Z]))([A-Za-z_][\w.-]*)")
_TAG = re.compile(rf'(?:^| )(?!\w*(?i:default|usage|help|desc|valid|doc|comment|binding))\w+:"({_KEY})[,"]')
_FLAG = re.compile(r"(?:-\w[, |]+)?--([\w-]+)(?:[ =][<\[A-Z]\S*|/--[\w-]+)?")
_ABOUT_SETTINGS = re.compile(
    r"conf|cfg|setting|option|opts|propert|props|environ|env(?!elop)|pref(?!ix|etch)|flag|args|default|cli$"
)


def words_in(text: str) -> Words:
    return tuple(word.lower() for word in _WORD.findall(text))


def squashed(text: str) -> str:
    """Returns what all spellings have in common, such as "maxage"."""
    return re.sub(r"[\W_]+", "", text).lower()


def segments_of(key: str) -> list[str]:
    """Returns the sections of a key such as `cache.max-age`, `Cache:MaxAge` or `CACHE__MAX_AGE`, and its own name."""
    return [segment for segment in re.split(r"[.:/]|__", key) if squashed(segment)]


def is_key(text: str) -> bool:
    return _WHOLE_KEY.fullmatch(text) is not None


def keys_in(text: str) -> list[str]:
    """Returns the keys that a string names: all of it, a flag, a `${placeholder:5}` or a struct's tag."""
    whole = _WHOLE_KEY.fullmatch(text) or _FLAG.fullmatch(text)
    return [whole[1]] if whole else [*placeholders_in(text), *_TAG.findall(text)]


def placeholders_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def speaks_of_settings(text: str) -> bool:
    return any(map(_ABOUT_SETTINGS.match, words_in(text)))


def pattern_of(words: Words) -> str:
    return r"(?i)" + r"[-_.:/]{0,2}".join(words)


@memoized
def paths_with(program: Program, words: Words, beside: str = "") -> list[str]:
    """Returns the source and configuration files that have the words in a row, and perhaps another word anywhere."""
    catalog = program.catalog
    wanted = catalog.derived(_searched_contents)
    with catalog.connection() as db:
        contents = fulltext.contents_with_fragments(db, [[*words, *filter(None, [beside])]], True, wanted) & wanted
    paths = sorted(filter(is_source, (path for content in contents for path in catalog.paths_of(content))))
    paths.sort(key=lambda path: not speaks_of_settings(path))
    spelling = re.compile(pattern_of(words))
    return [path for path in FILES_READ.take(paths, name="_".join(words)) if spelling.search(program.text(path))]


def _searched_contents(catalog: Catalog) -> set[int]:
    files = (file for path, file in catalog.files.items() if is_source(path))
    return {file.content_id for file in files if file.content_id and not file.traits & Trait.WORDS_ONLY.value}
