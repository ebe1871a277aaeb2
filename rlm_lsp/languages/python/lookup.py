"""Python's rules of lookup, its `typing` forms, and pytest's fixtures."""

import builtins
import io
import re
import sys
from collections.abc import Mapping, Sequence, Set
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import Protocol
from rlm_lsp.languages.python.base_words import base_words
from rlm_lsp.languages.python.modules import Modules
from rlm_lsp.resolve.generics import bounded
from rlm_lsp.resolve.hierarchy import ancestors, is_member
from rlm_lsp.resolve.infer.protocols import take
from rlm_lsp.resolve.infer.types import class_of
from rlm_lsp.resolve.interface import Language, Lookup, Resolver
from rlm_lsp.resolve.members import builtin, member_of
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.names import is_found, receiver_at, top_level
from rlm_lsp.resolve.paths import folder_of, folders_above, joined
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    ExternalResult,
    Function,
    Instance,
    Module,
    Resolution,
    SelfType,
    Signature,
    Tuple,
    Value,
    Values,
    candidates_in,
    merged,
    union,
)

_STUBBED_MODULES = ("typing", "typing_extensions", "collections", "builtins", "contextlib", "contextvars", "queue")
_STUBBED_NAMES = "copy.copy copy.deepcopy dataclasses.replace functools.partial itertools.chain asyncio.Queue"
_SAME_STUB = {
    "list": "List MutableSequence deque Deque",
    "set": "Set frozenset FrozenSet AbstractSet MutableSet",
    "dict": "Dict defaultdict DefaultDict OrderedDict ChainMap",
    "Iterator": "Generator AsyncIterator AsyncGenerator AsyncIterable",
    "IO": "TextIO BinaryIO",
    "ContextManager": "AbstractContextManager AsyncContextManager AbstractAsyncContextManager",
}
_STUB_NAMES = {alias: stub for stub, aliases in _SAME_STUB.items() for alias in aliases.split()}
_FIRST_ARGUMENT = ("Annotated", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly", "Mapped", "InitVar")
_SPECIAL_CALLS = ("cast", "type", "NewType", "get_object_or_404")
_EMPTY_BASES = ("object", "Generic", "Protocol", "ABC")
_BUILT_IN_TYPES = (str, bytes, list, dict, set, io.TextIOWrapper, re.Match, re.Pattern)
_BUILT_IN_METHODS = frozenset(name for kind in _BUILT_IN_TYPES for name in dir(kind))


class Python(Language):
    builtins: ClassVar[Mapping[str, str]] = {"string": "str", "map": "dict"}
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {
        "each": ("__next__", "__iter__", "__aiter__"),
        "index": ("__getitem__",),
        "enter": ("__enter__", "__aenter__"),
        "call": ("__call__",),
    }

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._modules = Modules(resolver)

    def may_derive(self, path: str, names: Set[str]) -> bool:
        words = self._base_words(path)
        # `base_words` may split a name that is not ASCII at a combining mark.
        return words is None or any(name in words or not name.isascii() for name in (*names, "default"))

    @memoized
    def _base_words(self, path: str) -> set[str] | None:
        return base_words(self.resolver.text(path))

    def resolve_import(self, node: Node) -> Resolution:
        return self._modules.named(folder_of(node.file.path), node.text)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        path, submodule = self._modules.path_of(module.key), self._modules.at(joined(module.key, lookup.name))
        # In a package's `__init__`, `from . import x` can only be the submodule.
        if submodule and path == lookup.file.path:
            return submodule
        file = self.resolver.file(path) if path else None
        found = top_level(self.resolver, file.top, lookup) if file else ()
        return found if is_found(found) else submodule or found

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        module, _, name = path.rpartition(".")
        is_stubbed = not module or module.partition(".")[0] in _STUBBED_MODULES or path in _STUBBED_NAMES.split()
        return prelude.top.named(_STUB_NAMES.get(name, name)) if is_stubbed else []

    def sees(self, scope: Scope, node: Node) -> bool:
        """A class's names are in view in its own body, and in its methods' defaults and annotations."""
        if not (holder := scope.declaration) or holder.kind != "class":
            return True
        inner = next(node.scope.enclosing())
        body = inner.node.children[-1] if inner.node.children else inner.node
        return inner is holder or (inner.scope is scope and inner.kind != "class" and node.start < body.start)

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        node = lookup.node
        if not node or node.kind != "name" or declaration.file is not node.file:
            return True
        if declaration.kind in ("variable", "import") and (function := declaration.parent):
            return function.kind == "class" or node.start >= function.node.children[-1].start
        # A class's body runs from the top, and a name that it has not bound yet is the module's.
        is_in_class = declaration.parent and declaration.parent.kind == "class" and declaration.kind != "type_parameter"
        return not is_in_class or ("assigned" not in declaration.flags and declaration.node.number < node.number)

    def resolve_global(self, lookup: Lookup) -> Resolution:
        return (External(lookup.name),) if hasattr(builtins, lookup.name) else ()

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        if lookup.name == "objects" and isinstance(receiver, Class) and self._is_django_model(receiver.type):
            records = builtin(self.resolver, lookup.file, "QuerySet", (Instance(receiver.type),))
            return merged([found, records]) if candidates_in(found) else records
        if not isinstance(receiver, Instance | Class) or candidates_in(found):
            return found
        if lookup.name == "__class__":
            return class_of((receiver,))
        if receiver.type.file.is_library:
            # A model's own manager adds methods to its query sets.
            return ANYTHING if receiver.type.name in ("object", "QuerySet") else found
        # A mixin uses what the classes beside it have, and `__getattr__` may give anything.
        foreign = (base for base in ancestors(self.resolver, receiver.type) if not _is_ours(base))
        names = (base.type.name if isinstance(base, Instance) else getattr(base, "path", "") for base in foreign)
        is_open = all(name.rpartition(".")[2] in _EMPTY_BASES for name in names) or receiver.type.members("__getattr__")
        return merged([found, ANYTHING]) if is_open and found else found

    def _is_django_model(self, type_: Declaration) -> bool:
        paths = (base.path for base in ancestors(self.resolver, type_) if isinstance(base, ExternalInstance))
        return any(path.startswith("django.") for path in paths)

    def inherits_constructors(self, type_: Declaration) -> bool:
        return True

    def is_structural(self, type_: Declaration) -> bool:
        return any(_subject(base).text == "Protocol" for base in type_.bases)

    def is_narrowed(self, test: Node) -> bool:
        return True

    def after_assignment(self, declared: Values, assigned: Values) -> Values:
        """An empty collection keeps the elements' written type."""
        is_collection = any(isinstance(value, Instance) and value.type.file.is_library for value in assigned)
        kinds = {value.type for value in assigned if isinstance(value, Instance)}
        kept = tuple(value for value in declared if isinstance(value, Instance) and value.bindings and is_collection)
        if not (kept and any(kind.type_parameters for kind in kinds)):
            return assigned
        # Nothing enforces an annotation, so the elements that were put in count too.
        filled = (it for it in assigned if isinstance(it, Instance) and any(map(_holds_ours, it.bindings)))
        return (*kept, *(value for value in filled if value not in kept))

    @recursive([])
    def type_variables(self, type_: Declaration) -> list[Declaration]:
        """Before Python 3.12 they are those that the bases name, and `Generic[…]` gives their order."""
        if type_.type_parameters:
            return type_.type_parameters
        written = [base for base in type_.bases if _subject(base).text in ("Generic", "Protocol")] or type_.bases
        keys = [key for base in filter(None, (*written, type_.value)) if base.kind == "index" for key in base.arguments]
        names = (node for key in keys for node in key.walk() if node.kind in ("name", "member"))
        found = (candidate.declaration for name in names for candidate in candidates_in(self.resolver.resolve(name)))
        return list(dict.fromkeys(variable for variable in found if variable.kind == "type_parameter"))

    def special_type(self, node: Node) -> Values | None:
        resolver, subject = self.resolver, _subject(node)
        if node.kind == "literal":
            return ()
        if node.kind == "string":
            return ANYTHING
        if subject.kind not in ("name", "member") or subject.text not in _SPECIAL_TYPES or self._is_defined(subject):
            return None
        written = node.arguments if node.kind == "index" else ()
        if subject.text in ("Optional", "Union"):
            return union(map(resolver.instances_of, written))
        if subject.text in _FIRST_ARGUMENT:
            return resolver.instances_of(written[0]) if written else ()
        return self._special_form(node, subject.text, written)

    def _special_form(self, node: Node, name: str, written: Sequence[Node]) -> Values:
        resolver = self.resolver
        arguments = [bounded(resolver.instances_of(argument) or ANYTHING) for argument in written]
        match name:
            case "Self":
                return (SelfType(receiver_at(resolver, node.scope)),)
            case "type" | "Type" if written:
                return class_of(arguments[0])
            case "Callable" if len(written) == 2:
                parameters = written[0].children if written[0].kind == "list" else ()
                return (Signature(tuple(resolver.instances_of(one) or ANYTHING for one in parameters), arguments[1]),)
            case "tuple" | "Tuple":
                is_fixed = written and written[-1].source != "..."
                return (Tuple(tuple(arguments)),) if is_fixed else builtin(resolver, node.file, "tuple", *arguments[:1])
            case "Literal":
                return union(map(resolver.infer, written))
        return () if name in ("NoReturn", "Never", "TypeAlias") else ANYTHING

    def _is_defined(self, name: Node) -> bool:
        return any(_is_ours(found) for found in self.resolver.resolve(name))

    def special_value(self, node: Node) -> Values | None:
        if node.kind != "call" or node.callee.text not in _SPECIAL_CALLS or self._is_defined(node.callee):
            return None
        arguments, name = node.arguments, node.callee.text
        if name == "get_object_or_404":
            models = self.resolver.infer(arguments[0]) if arguments else ()
            return tuple(Instance(model.type) for model in models if isinstance(model, Class)) or None
        if name == "type":
            return class_of(self.resolver.infer(arguments[0])) if len(arguments) == 1 else ANYTHING
        if len(arguments) != 2:
            return None
        return self.resolver.instances_of(arguments[0]) if name == "cast" else self.resolver.infer(arguments[1])

    def declared_value(self, candidate: Candidate) -> Values | None:
        declaration = candidate.declaration
        if declaration.kind == "parameter" and not declaration.type:
            return self._from_fixture(declaration)
        if declaration.kind == "function" and (wrapper := self._made_by_decorator(declaration)):
            return (*wrapper, Function(declaration, candidate.bindings))
        if declaration.kind == "function" and "abstract" not in declaration.flags and not declaration.type:
            # The body after some `@overload` signatures says less than they do.
            return () if any("abstract" in twin.flags for twin in declaration.scope.named(declaration.name)) else None
        if declaration.kind == "field" and isinstance(candidate.receiver, Instance | Class):
            return self._through_descriptor(candidate)
        return None

    @recursive(())
    def _made_by_decorator(self, function: Declaration) -> Values:
        """The object of ours that its outermost decorator is declared to give in its place."""
        decorators = self.resolver.infer(function.decorators[0]) if function.decorators else ()
        typed = tuple(
            it for it in decorators if isinstance(it, Class) or (isinstance(it, Function) and it.declaration.type)
        )
        return tuple(filter(_is_ours, self.resolver.call(typed))) if typed else ()

    @recursive(None)
    def _through_descriptor(self, field: Candidate) -> Values | None:
        holder, resolver = field.declaration.parent, self.resolver
        if holder and any(_subject(base).text.endswith("Enum") for base in holder.bases):
            return (Instance(holder),)
        value = field.declaration.value
        if not value or value.kind != "call" or "assigned" in field.declaration.flags or field.declaration.type:
            return None
        made = tuple(found for found in resolver.infer(value) if isinstance(found, Instance))
        getters = candidates_in(member_of(resolver, made, Lookup("__get__", value.file))) if made else []
        return resolver.call(resolver.values_of(tuple(getters))) if getters else None

    @recursive(None)
    def _from_fixture(self, parameter: Declaration) -> Values | None:
        for fixture in self.bound_by_name(parameter):
            result = self.resolver.call((Function(fixture),))
            yields = any(node.scope.function is fixture for node in fixture.file.nodes_of_kind("yield"))
            return take(self.resolver, fixture.file, "each", result) if yields else result
        return None

    def bound_by_name(self, parameter: Declaration) -> list[Declaration]:
        test, resolver = parameter.parent, self.resolver
        if not test or not (test.name.startswith("test") or _is_fixture(test)):
            return []
        conftests = (joined(folder, "conftest.py") for folder in folders_above(test.file.path))
        for scope in (
            *test.scope.outward(),
            *(file.top for file in resolver.files(filter(resolver.size_of, conftests))),
        ):
            for fixture in (found for found in scope.named(parameter.name) if _is_fixture(found) and found is not test):
                return [fixture]
        return []

    def may_be_ours(self, external: Value, declaration: Declaration) -> bool:
        """A framework also serves a module's constants through an object of its own, as Django does its settings."""
        if not is_member(declaration) and not declaration.name.isupper():
            return False
        if isinstance(external, ExternalMember):
            is_result = isinstance(external.receiver, ExternalResult | ExternalMember)
            is_open = isinstance(external.receiver, ExternalInstance) and _may_hold_ours(external.receiver.path)
            return (is_result or is_open) and external.name not in _BUILT_IN_METHODS
        if not isinstance(external, External) or external.path.count(".") < 2:
            return False
        is_standard = external.path.partition(".")[0] in sys.stdlib_module_names
        return not is_standard and declaration.name not in _BUILT_IN_METHODS


_SPECIAL_TYPES = frozenset(
    {"Optional", "Union", "Any", "Self", "type", "Type", "Callable", "tuple", "Tuple", "Literal", "NoReturn", "Never"}
    | {"TypeAlias", *_FIRST_ARGUMENT}
)


def _subject(node: Node) -> Node:
    """`Generic` in `Generic[T]`, and `fixture` in `fixture(scope=…)`."""
    return node.children[0] if node.kind in ("index", "call") else node


def _is_ours(answer: Candidate | Value) -> bool:
    if isinstance(answer, Candidate):
        return answer.is_certain and not answer.declaration.file.is_library
    return isinstance(answer, Instance) and not answer.type.file.is_library


def _is_fixture(function: Declaration) -> bool:
    return any(_subject(decorator).text == "fixture" for decorator in function.decorators)


def _may_hold_ours(path: str) -> bool:
    """A proxy or a mock stands for another object."""
    return bool(re.search(r"Proxy|Mock|Lazy|Namespace", path))


def _holds_ours(binding: tuple[Declaration | None, Values]) -> bool:
    return any(isinstance(value, Instance) and not value.type.file.is_library for value in binding[1])
