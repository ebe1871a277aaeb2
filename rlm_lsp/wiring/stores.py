"""The expressions that are put into a field, a global or a parameter, wherever in the source that happens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.base.inflection import underscored
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import is_member, lineage, overrides, owners
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import arguments_of, fill, functions_called
from rlm_lsp.resolve.search.references import Reference, references_in_source
from rlm_lsp.resolve.values import Instance, candidates_in
from rlm_lsp.syntax.categories import is_source

HOLDERS = Limit(
    150, "`{name}` is spelt in over {most} files, so what is stored in it or passed to it was not followed."
)
COMMON_MEMBER = Limit(25, "Wiring of a member that over {most} files spell was sought only where its type is named.")

ADDS = re.compile(
    r"(?i)(?:try|compute)?_?(?:append|push|add|set(?!Time|Inter|Immed)|put|insert|unshift|extend|update|offer|emplace)|<<"
)


class Store(NamedTuple):
    value: Node
    is_element: bool = False
    key: Node | None = None
    call: Node | None = None
    """The call that gave the container to the function which fills it."""
    name: str = ""
    """The key, where it is written as a member."""


@memoized
def uses_of(resolver: Resolver, declaration: Declaration) -> list[Node]:
    """The words in source that refer to it. Doubtful ones count only if nothing else in source has the name."""
    rivals = set(filter(is_source, resolver.paths_defining(_spelling(declaration)))) - {declaration.file.path}
    twins = resolver.language(declaration.file).twins_of(declaration) if rivals else ()
    is_unique = rivals <= {twin.file.path for twin in twins}
    found = _references(resolver, declaration)
    return [it.node for it in found if it.node and (is_unique or it.verdict.certainty != "possible")]


def doubtful_uses_of(resolver: Resolver, declaration: Declaration) -> list[Node]:
    return [it.node for it in _references(resolver, declaration) if it.node and it.verdict.certainty == "possible"]


def _spelling(declaration: Declaration) -> str:
    return declaration.parent.name if declaration.kind == "constructor" and declaration.parent else declaration.name


@memoized
def _references(resolver: Resolver, declaration: Declaration) -> list[Reference]:
    name = _spelling(declaration)
    if not name or declaration.file.is_library:
        return []
    is_shared = not declaration.scope.function or is_member(declaration)
    paths = _likely_users(resolver, declaration, name) if is_shared else None
    is_common = is_shared and len(source_holding(resolver, name, declaration)) > HOLDERS.most
    if paths is not None and not HOLDERS.allows(len(paths), name=name):
        return []
    return references_in_source(resolver, declaration, paths if is_member(declaration) or is_common else None)


def _likely_users(resolver: Resolver, declaration: Declaration, name: str) -> frozenset[str]:
    """A member with a common name is looked for only where its type, or a base of that, is spelt too."""
    paths = frozenset(source_holding(resolver, name, declaration))
    holders = owners(resolver, declaration) if len(paths) > COMMON_MEMBER.most else ()
    types = [view for owner in holders for view in lineage(resolver, Instance(owner)) if isinstance(view, Instance)]
    words = [view.type.name for view in types if view.type.name and not view.type.file.is_library]
    if len(paths) > HOLDERS.most:
        # A module's function is reached through the module, and an object is often named after its class.
        folder, _, stem = declaration.file.path.rpartition(".")[0].rpartition("/")
        words += [*map(underscored, words), stem if stem != "index" else folder.rpartition("/")[2]]
    if not words:
        return paths
    COMMON_MEMBER.report()
    return paths & {declaration.file.path}.union(*map(resolver.paths_holding, words))


def source_holding(resolver: Resolver, word: str, beside: Declaration | None = None) -> list[str]:
    """The source files that spell a word. `beside` keeps those of one family of languages."""
    paths = [path for path in resolver.paths_holding(word) if is_source(path)]
    family = resolver.family_at(beside.file.path) if beside else ""
    return [path for path in paths if not family or resolver.family_at(path) == family]


@memoized
def stores_into(resolver: Resolver, holder: Declaration) -> list[Store]:
    """Without its initial value."""
    targets = [*uses_of(resolver, holder), *([holder.node] if holder.node.is_assigned else [])]
    lent = (store for use in targets for store in _through_parameter(resolver, use))
    return [*filter(None, map(_store_at, targets)), *map(Store, _by_position(resolver, holder)), *lent]


def _through_parameter(resolver: Resolver, use: Node) -> Iterator[Store]:
    """What a function of ours adds to a container that it is given."""
    added = filter(None, map(_store_at, uses_when_given(resolver, use)))
    return (store._replace(call=use.parent) for store in added if store.is_element)


def uses_when_given(resolver: Resolver, argument: Node) -> Iterator[Node]:
    """Those of the parameter that it fills in a function of ours."""
    call = argument.parent
    if not call or call.kind != "call" or call.children[0] is argument:
        return
    for function in (it.declaration for it in functions_called(resolver, call) if not it.declaration.file.is_library):
        for given, parameter in fill(function, arguments_of(call)):
            yield from uses_of(resolver, parameter) if parameter and given is argument else ()


def _store_at(node: Node) -> Store | None:
    parent = node.parent
    if node.kind == "labeled" and node.children:
        return Store(node.children[0])
    if not parent or parent.children[0] is not node:
        return None
    if parent.kind == "assign" or (parent.kind == "operation" and parent.text == "<<"):
        return Store(parent.children[-1], is_element=parent.text == "<<")
    if parent.kind == "index" and parent.parent:
        key = parent.children[1] if len(parent.children) > 1 else None
        inner = _store_at(parent)
        return Store(inner.value, True, key) if inner else None
    if parent.kind == "member" and parent.is_assigned and parent.parent:
        return Store(parent.parent.children[-1], True, name=parent.text)
    if parent.kind == "member" and (call := parent.call):
        arguments = arguments_of(call)
        if call.parent and call.parent.kind == "member" and (inner := _store_at(call)):
            return inner._replace(key=arguments[0] if arguments else None)  # As in `get(key).append(value)`.
        if arguments and ADDS.match(parent.text):
            return Store(arguments[-1], True, arguments[0] if len(arguments) > 1 else None)
    return None


def _by_position(resolver: Resolver, field: Declaration) -> list[Node]:
    """From the initialisers that give a record's fields in order, with no names."""
    record = field.parent
    if field.kind != "field" or not record or not record.inner or record.inner.of_kind("constructor"):
        return []
    return _initialisers(resolver, record).get(field, [])


@memoized
def _initialisers(resolver: Resolver, record: Declaration) -> dict[Declaration, list[Node]]:
    fields = record.inner.of_kind("field") if record.inner else []
    found: dict[Declaration, list[Node]] = {}
    uses = uses_of(resolver, record)
    holders = (node.parent.declaration for node in (record.node, *uses) if node.parent)
    aliased = (use for it in holders if it and it.kind == "alias" for use in uses_of(resolver, it))
    for initial in dict.fromkeys(filter(None, map(_initial_at, (*uses, *aliased)))):
        for node in initial.walk():
            if node.kind == "labeled" and not node.word:
                for meant in candidates_in(resolver.resolve(node)):
                    found.setdefault(meant.declaration, []).extend(node.children[:1])
            elif node.kind in ("new", "call") and node.arguments and _makes(resolver, node, record):
                for field, given in zip(
                    fields, node.arguments if node.arguments[0].kind != "labeled" else (), strict=False
                ):
                    found.setdefault(field, []).append(given)
            elif node.kind == "call" and node.callee.text.isupper():
                # A macro may fill a row in any order, but only a function's field is ever called.
                functions = [given for given in node.arguments if _names_function(resolver, given)]
                for field in fields:
                    found.setdefault(field, []).extend(functions)
    return found


def _names_function(resolver: Resolver, word: Node) -> bool:
    named = candidates_in(resolver.resolve(word)) if word.kind == "name" else []
    return any(it.declaration.kind == "function" for it in named)


def _initial_at(use: Node) -> Node | None:
    """The call that makes a record, or the value of a variable whose stated type it is."""
    variable = next((node.declaration for node in use.ancestors() if node.kind == "define"), None)
    return use.call or (
        variable.value if variable and variable.type and variable.kind in ("variable", "field") else None
    )


def _makes(resolver: Resolver, made: Node, record: Declaration) -> bool:
    is_named = made.callee.text == record.name
    return is_named and any(isinstance(value, Instance) and value.type is record for value in resolver.infer(made))


@memoized
def calls_to(resolver: Resolver, function: Declaration) -> list[Node]:
    """The `call` and `new` nodes in source that may run it."""
    return [use.call for use in uses_of(resolver, function) if use.call]


@memoized
def arguments_for(resolver: Resolver, parameter: Declaration) -> list[Node]:
    """What callers pass. A decorator is passed the `define` node of what it decorates."""
    function = parameter.parent
    if not function:
        return []
    calls = calls_to(resolver, function)
    found = [given for call in calls for given, filled in fill(function, arguments_of(call)) if filled is parameter]
    if function.parameters[:1] == [parameter]:
        factory = function.scope.function
        applied = [*uses_of(resolver, function), *(calls_to(resolver, factory) if factory else ())]
        found += (node.parent for node in applied if node.parent and is_decorator(node))
    return found


def passed_to_base(type_: Declaration, parameter: Declaration) -> list[Node]:
    """What a class's `super(…)` gives to a parameter of its base's constructor."""
    constructor = parameter.parent
    if not constructor or constructor.kind != "constructor" or not constructor.parent or not type_.inner:
        return []
    if all(constructor.parent.name not in base.source for base in type_.bases):
        return []
    nodes = (node for own in type_.inner.of_kind("constructor") for node in own.node.walk() if node.kind == "super")
    calls = (node.call or (node.parent and node.parent.text == constructor.name and node.parent.call) for node in nodes)
    return [
        given
        for call in calls
        if call
        for given, filled in fill(constructor, arguments_of(call))
        if filled is parameter
    ]


def is_decorator(node: Node) -> bool:
    declared = node.parent.declaration if node.parent else None
    return declared is not None and node in declared.decorators


def redeclarations(resolver: Resolver, field: Declaration) -> list[Declaration]:
    """The fields of subtypes that take its place."""
    paths = source_holding(resolver, field.name, field)
    namesakes = declarations_named(resolver, field.name, paths if len(paths) <= HOLDERS.most else [])
    return [other for other in namesakes if is_member(other) and overrides(resolver, other, field)]


def is_invoked(resolver: Resolver, parameter: Declaration) -> bool:
    """Whether its own function calls it."""
    function = parameter.parent
    words = parameter.file.words_in((function.node.start, function.node.end)) if function else []
    named = (word for word in words if word.text == parameter.name and word.kind == "name" and word.call)
    return any(found.declaration is parameter for word in named for found in candidates_in(resolver.resolve(word)))
