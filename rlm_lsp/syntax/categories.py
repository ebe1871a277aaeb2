"""What a file is for, judged by its path."""

import re
from functools import lru_cache
from typing import Literal

from rlm_lsp.syntax.formats import family_of, is_extracted

Category = Literal["source", "test", "docs", "example", "vendored", "generated", "asset"]
"""An asset is text that nobody reads as source: a lock file, a translation, a drawing or a table of data."""

SMALL_ASSET_BYTES = 2000
BIG_DATA_BYTES = 256 * 1024
_MINIFIED_BYTES = 10_000
_MINIFIED_LINE = 500

# Earlier rows win: a test inside a vendored package is vendored.
_FOLDERS: tuple[tuple[Category, str], ...] = (
    ("vendored", r"_?vendor(ed)?|third[-_]?party|3rd[-_]?party|_?extern(als?)?|node_modules|site-packages"),
    ("generated", r"_*generated_*|dist|.*\.egg-info"),
    (
        "test",
        r"_*tests?_*|specs?|e2e|test[-_]?(data|suite|cases)|(self|unit)tests?|__mocks__|_*fixtures_*|.*[-_.]tests",
    ),
    ("test", r".*\.test|(.*[-_.])?(unit|integration|functional|acceptance|android)[-_]?tests?|regress|fuzz(ing|ers)?"),
    ("example", r"examples?|samples?|demos?|tutorials?|bench(es|marks?)?|.*[-_](examples|benchmarks)|docs?[-_]src"),
    ("docs", r"docs?|documentation"),
)
_NAMES: tuple[tuple[Category, str], ...] = (
    ("vendored", r"(?i:(jquery|.*-\d+\.\d+\.\d+)[\w.-]*\.js)"),
    ("generated", r"(?i:.*([.-]min\.(m?js|css)|\.bundle(\.\w+)?\.js|_pb2(_grpc)?\.pyi?|\.pb\.\w+))"),
    ("generated", r"(?i:.*[._](generated|gen|designer)\.\w+|gradlew(\.bat)?|mvnw(\.cmd)?)"),
    ("docs", r"(?i:.*\.(md|mdx|markdown|rst|txt|pdf)|readme|changelog|changes|news|licen[cs]e|copying|authors)"),
    (
        "test",
        r"(?i:(test_.*|tests|conftest|.*[-_.](tests?|spec|unittest))\.\w+)|\w+(Tests?|Spec)\.(java|kt|scala|cs|swift|php)",
    ),
)
_FOLDER_PATTERNS = [(category, re.compile(pattern, re.IGNORECASE)) for category, pattern in _FOLDERS]
_NAME_PATTERNS = [(category, re.compile(pattern)) for category, pattern in _NAMES]
# Below these, folders spell a package name such as com/example/demo.
_PACKAGE_ROOT = re.compile(r"(?:^|/)(?:java|kotlin|scala)/(?:com|org|net|io)(?:/.*)?$")
# A Python package's own `test` module is what it offers to its users' tests; only names tell its real tests apart.
_TEST_SUPPORT = re.compile(r"^((?:src/)?(?!src/)\w+/)test/(?=\w+\.py$)")

_LOCK_SUFFIXES = (
    *(".lock", ".lockfile", "-lock.json", ".lock.json", "-lock.yaml", ".lock.hcl", "shrinkwrap.json"),
    *("go.sum", "go.work.sum", "Package.resolved"),
)
_DATA_SUFFIXES = (".svg", ".map", ".csv", ".tsv", ".jsonl", ".ndjson", ".geojson", ".log", ".snap", ".har", ".eps")
_TRANSLATION_SUFFIXES = (".po", ".pot", ".xlf", ".xliff", ".arb", ".strings", ".stringsdict", ".xcstrings")
_MESSAGE_SUFFIXES = (".json", ".yaml", ".yml", ".properties", ".xml", ".resx", ".toml", ".ini", ".ftl")
_LOCALE = r"[a-z]{2}(?:[-_][a-z]{2,4}){0,2}"
_TRANSLATED = re.compile(
    rf"(?:^|/)(?:_?locales?|i18n|l10n|intl|translations?|langs?|languages|messages)/(?:.*[/._-])?{_LOCALE}[/.]"
    rf"|(?:messages|labels|strings|bundle)(?:_{_LOCALE})?\.properties$|/values[^/]*/strings\.xml$|\.{_LOCALE}\.resx$"
)
_IN_ENGLISH = re.compile(r"(?:^|[/._-])en(?:[-_]us)?[/.]|\.pot$|/values/|(?:messages|labels|strings|bundle)\.prop")


@lru_cache(maxsize=20_000)
def category_of(path: str) -> Category:
    """The category of a path that is relative to the workspace and joined by "/"."""
    if _is_asset(path):
        return "asset"
    folder, _, name = (_TEST_SUPPORT.sub(r"\1", path) if "/test/" in path else path).rpartition("/")
    inherited = _folder_category(folder)
    if inherited not in ("source", "docs"):
        return inherited
    return next((category for category, pattern in _NAME_PATTERNS if pattern.fullmatch(name)), inherited)


@lru_cache(maxsize=16384)
def is_source(path: str) -> bool:
    return category_of(path) == "source"


def is_lock_file(path: str) -> bool:
    return path.endswith(_LOCK_SUFFIXES)


def is_translation(path: str) -> bool:
    path = path.lower()
    return path.endswith(_TRANSLATION_SUFFIXES) or (path.endswith(_MESSAGE_SUFFIXES) and bool(_TRANSLATED.search(path)))


def is_kept_as_words(path: str, language: str | None, data: bytes) -> bool:
    """Whether an outline and terms would cost more than they are worth. Its words still lead a grep to it."""
    if is_extracted(language):
        return False
    if is_translation(path):
        return len(data) > BIG_DATA_BYTES or not _IN_ENGLISH.search(path.lower())
    if _is_asset(path):
        return len(data) > SMALL_ASSET_BYTES
    family = family_of(language)
    if len(data) > BIG_DATA_BYTES and family in (None, "data"):
        return True
    may_be_minified = len(data) > _MINIFIED_BYTES and (family in (None, "data", "style") or language == "javascript")
    return may_be_minified and len(data) > _MINIFIED_LINE * data.count(b"\n")


def _is_asset(path: str) -> bool:
    return path.lower().endswith(_DATA_SUFFIXES) or is_lock_file(path) or is_translation(path)


@lru_cache(maxsize=16384)
def _folder_category(folder: str) -> Category:
    names = _PACKAGE_ROOT.sub("", folder).split("/")
    return next((category for category, pattern in _FOLDER_PATTERNS if any(map(pattern.fullmatch, names))), "source")
