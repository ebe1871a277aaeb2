"""Links by name alone, for a call whose receiver has no known type.

    self.crates.seal(crate)

Of several methods `seal`, that of `CrateStore` is the likely one, because the receiver is named after it.
"""

import io
import re

from rlm_lsp.base.inflection import camelized, singular, underscored
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import derives, is_member, owners
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import arguments_of, lacks_arguments
from rlm_lsp.resolve.search.verdicts import target_for
from rlm_lsp.resolve.values import UNKNOWN, ExternalMember, ExternalResult, Foreign, candidates_in
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Callback, Frame, Link
from rlm_lsp.wiring.keys import words_of
from rlm_lsp.wiring.reading import lineage_of, origin_of, types_named
from rlm_lsp.wiring.tokens import enter

MAX_GUESSES = 6
"""A call that could be any of more namesakes than this is a cold trail."""
MAX_FILES = 3 * MAX_GUESSES
UNLIKE_DOUBT = 3.5

_BUILT_IN_TYPES = (str, bytes, list, dict, set, io.TextIOWrapper, re.Match, re.Pattern)
_OF_JAVASCRIPT = "push map filter forEach slice concat includes indexOf then catch has set toString length test trim"
BUILT_IN_METHODS = frozenset([*(name for kind in _BUILT_IN_TYPES for name in dir(kind)), *_OF_JAVASCRIPT.split()])
_OF_DATABASES = frozenset({"save", "create", "destroy", "delete", "find", "query", "commit"})


def is_unresolved(resolver: Resolver, word: Node) -> bool:
    """Whether it may mean one of our functions that resolution did not find."""
    resolution = resolver.resolve(word) if word.kind in ("name", "member") else ()
    if any(candidate.is_certain for candidate in candidates_in(resolution)):
        return False
    return any(answer == UNKNOWN or isinstance(answer, Foreign) for answer in resolution)


def is_library_result(resolver: Resolver, word: Node) -> bool:
    """Whether its receiver came from a library. An ORM or a container gives objects of our own classes."""
    answers = resolver.resolve(word) if word.kind == "member" else ()
    if not any(isinstance(it, ExternalMember) and isinstance(it.receiver, ExternalResult) for it in answers):
        return False
    # `threading.Thread(…)` makes the library's own object.
    made = origin_of(resolver, word.children[0])
    return not (
        made.kind == "call" and made.callee.text[:1].isupper() and resolver.family_at(made.file.path) == "python"
    )


@memoized
def namesakes_of(resolver: Resolver, word: Node) -> list[Declaration] | None:
    """The functions that an unresolved word could mean. None if they are too many to read."""
    family = resolver.family_at(word.file.path)
    paths = [
        path for path in resolver.paths_defining(word.text) if is_source(path) and resolver.family_at(path) == family
    ]
    if len(paths) <= MAX_FILES:
        found = _functions_in(resolver, word, paths)
        alike = [function for function in found if likeness(resolver, word, function) > 0]
        return alike if alike and len(found) > MAX_GUESSES else found
    terms = _terms(_receiver_name(word))
    paths = [path for path in paths if terms and terms <= _terms(path)]
    found = _functions_in(resolver, word, paths) if len(paths) <= MAX_GUESSES else []
    alike = [function for function in found if likeness(resolver, word, function) > 0]
    return alike or (None if UNKNOWN in resolver.resolve(word) else [])


def _functions_in(resolver: Resolver, word: Node, paths: list[str]) -> list[Declaration]:
    declared, resolution = declarations_named(resolver, word.text, paths), resolver.resolve(word)
    functions = [found for found in declared if found.kind in FUNCTION_KINDS or _holds_function(found)]
    functions = [it for it in functions if is_member(it) or not it.scope.function or likeness(resolver, word, it) > 0]
    is_from_library = is_library_result(resolver, word)
    found = [
        function
        for function in functions
        if target_for(resolver, function).judge(word, resolution)
        or (is_from_library and is_member(function) and likeness(resolver, word, function) > 0)
    ]
    members = [function for function in found if is_member(function)] if word.kind == "member" else []
    return [function for function in members or found if "abstract" not in function.flags]


def _holds_function(variable: Declaration) -> bool:
    return bool(variable.value and variable.value.declaration and variable.value.declaration.kind == "function")


def _receiver_name(word: Node) -> str:
    receiver = word.children[0] if word.kind == "member" else None
    while receiver and receiver.kind in ("call", "index", "take") and receiver.children:
        receiver = receiver.children[0]
    name = receiver.text.lstrip("@$_#") if receiver and receiver.kind in ("name", "member") else ""
    return "" if name in ("self", "cls", "this") else name


def _terms(name: str) -> set[str]:
    return set(map(singular, words_of(name)))


def likeness(resolver: Resolver, word: Node, function: Declaration) -> int:
    """1 if the receiver is named after the function's owner, -1 if after another type, and else 0."""
    name, holders = _receiver_name(word), owners(resolver, function)
    # Only a request calls an action.
    if any(owner.name.endswith("Controller") for owner in holders) and "controller" not in name.lower():
        return -1
    if not (terms := _terms(name)):
        return 0
    spellings = dict.fromkeys((camelized(underscored(name)), camelized(singular(underscored(name)))))
    named = [type_ for spelling in spellings for type_ in types_named(resolver, spelling, word.file)]
    if any(derives(resolver, a, b) or derives(resolver, b, a) for a in named for b in holders):
        return 1
    titles = [type_.name for owner in holders for type_ in lineage_of(resolver, owner)]
    titles = [title for title in titles if title not in ("", "exports")] or function.file.path.rpartition(".")[0].split(
        "/"
    )[-2:]
    is_alike = any(terms <= _terms(title) for title in titles)
    if "static" in function.flags and name[:1].islower() and "path" not in word.flags and not is_alike:
        return -1
    # `crate` is no `CrateLabel` where there is a `Crate`, but `crates` may well be a `CrateStore`.
    is_another = bool(holders) and any(type_.name == next(iter(spellings)) for type_ in named)
    if is_another:
        return 0 if any(title.endswith(named[0].name) for title in titles) else -1
    return int(is_alike)


def guessed_links(resolver: Resolver, site: Node, frame: Frame, functions: list[Declaration], count: int) -> list[Link]:
    """To some of `count` namesakes."""
    word = site.callee if site.kind == "call" else site
    arguments = arguments_of(site) if site.kind == "call" else []
    is_counted = site.kind == "call" and resolver.family_at(site.file.path) != "ecmascript"
    likenesses = {function: likeness(resolver, word, function) for function in functions}
    alike = sum(value > 0 for value in likenesses.values())
    links, is_common = [], word.text in BUILT_IN_METHODS
    for function, value in likenesses.items():
        held = function.value.declaration if function.value and _holds_function(function) else function
        is_librarys = value <= 0 and (word.text in _OF_DATABASES or (is_common and is_library_result(resolver, word)))
        if held and not is_librarys and not (is_counted and lacks_arguments(held, arguments)):
            doubt = 0.5 + among(alike) if value > 0 else min(0.8 + among(count) * 1.4, 3.2) + UNLIKE_DOUBT * (value < 0)
            doubt += (1.0 if value > 0 else 2.5) * is_common
            links.append(Link("name", site, enter(resolver, Callback(held), arguments, frame), doubt=doubt))
    return links
