"""Ruby's rules of lookup."""

import re
from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.base.inflection import camelized
from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.languages.ruby import inference
from rlm_lsp.languages.ruby.methods import is_module, methods_named, passes_calls_on, self_at
from rlm_lsp.languages.ruby.modules import bodies_named, constant_at, constant_in, constant_named, full_name
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.resolve.hierarchy import derives, is_member, lineage
from rlm_lsp.resolve.interface import Language, Lookup
from rlm_lsp.resolve.members import external
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    ExternalResult,
    Instance,
    Module,
    Resolution,
    Value,
    Values,
    candidates_for,
    candidates_in,
    doubted,
    merged,
)

_ROOTS = ("Object", "Kernel", "BasicObject", "Module", "Class", "Comparable", "Enumerable", "Numeric")
"""What is added to these, other classes inherit unsaid."""
_OPEN_CLASSES = re.compile(r"Class|Module|Struct|Object|\w*Delegator")
"""What these make may have any method."""


class Ruby(Language):
    builtins: ClassVar[Mapping[str, str]] = {
        "list": "Array",
        "tuple": "Array",
        "map": "Hash",
        "string": "String",
        "int": "Integer",
        "float": "Float",
        "regex": "Regexp",
        "bool": "TrueClass",
    }

    # Constants and bare names

    def resolve_import(self, node: Node) -> Resolution:
        return (Module(""),)

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        found = constant_named(self.resolver, lookup.name)
        return (Candidate(found),) if found else external(self.resolver, lookup.file, lookup.name)

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        return prelude.top.named(path)

    def sees(self, scope: Scope, node: Node) -> bool:
        """Only a block's own methods, such as a spec's, are found by their place."""
        holder = scope.declaration
        if "type" in node.flags or (holder and holder.kind == "class" and _is_call(node)):
            return False
        return holder is not None or not _is_call(node)

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        node, is_local = lookup.node, declaration.kind in ("variable", "parameter")
        if node and node.kind == "name" and "type" not in node.flags:
            return is_local != _is_call(node)
        return True

    def resolve_global(self, lookup: Lookup) -> Resolution:
        if not (node := lookup.node):
            return ()
        if "type" in node.flags:
            constant = constant_at(self.resolver, node)
            return (Candidate(constant),) if constant else (External(node.text, is_placed=False),)
        receivers, is_in_block = self_at(node)
        answers = [self._method(receiver, lookup) for receiver in receivers if isinstance(receiver, Instance | Class)]
        if found := next((answer for answer in answers if candidates_in(answer)), ()):
            return found
        top_level = self._top_level(lookup.name)
        own = [method for method in top_level if method.file is node.file] or top_level
        if len(own) == 1 and (own[0].file is node.file or not is_in_block):
            return candidates_for(own)
        return merged([doubted(candidates_for(own)), *answers, ANYTHING * is_in_block])

    @memoized
    def _top_level(self, name: str) -> list[Declaration]:
        resolver = self.resolver
        named = (found for found in resolver.definitions_named(name) if not found.symbol.depth)
        declared = declarations_named(resolver, name, (path for path, _ in named if resolver.family_at(path) == "ruby"))
        return [found for found in declared if found.kind in FUNCTION_KINDS and not found.scope.parent]

    # Members

    def parts_of(self, type_: Declaration) -> list[Declaration]:
        return bodies_named(self.resolver, full_name(type_))

    def twins_of(self, declaration: Declaration) -> list[Declaration]:
        first = constant_named(self.resolver, full_name(declaration)) if declaration.name[:1].isupper() else None
        return [first] if first and first.kind == declaration.kind else []

    def inherits_constructors(self, type_: Declaration) -> bool:
        return True

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        namesakes = base_type.members(member.name)
        is_same_side = any(("static" in found.flags) == ("static" in member.flags) for found in namesakes)
        is_constant = member.kind == "field" and member.name[:1].isupper()
        return member.kind != "constructor" and not is_constant and (is_same_side or not namesakes)

    def is_mixin(self, type_: Declaration) -> bool:
        return is_module(type_)

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        node = lookup.node
        if node and "type" in node.flags:
            return self._nested_constant(receiver, lookup) or found
        if isinstance(receiver, ExternalMember | ExternalResult):
            return ANYTHING  # A library may hand out any of our objects.
        if isinstance(receiver, External | ExternalInstance):
            # The constant may be a value, or one of ours that is reached in a way that is not followed.
            name = receiver.path.rpartition(".")[2]
            is_open = name.isupper() or _OPEN_CLASSES.fullmatch(name) or self.resolver.paths_defining(name)
            return (ExternalMember(receiver, lookup.name), *ANYTHING * bool(is_open))
        if not isinstance(receiver, Instance | Class):
            return found
        if node and node.children and node.children[0].kind == "super":
            is_static = any(isinstance(own, Class) for own in self_at(node)[0])
            receiver = Class(receiver.type) if is_static else receiver
        return self._method(receiver, lookup)

    def _nested_constant(self, receiver: Value, lookup: Lookup) -> Resolution:
        """The workspace may declare `Shop::Cart` and leave `Shop` to the autoloader or to a gem."""
        if isinstance(receiver, Class):
            found, path = constant_in(self.resolver, receiver.type, lookup.name), full_name(receiver.type)
        elif isinstance(receiver, External):
            found, path = constant_named(self.resolver, f"{receiver.path}.{lookup.name}"), receiver.path
        else:
            return ()
        return (Candidate(found),) if found else (External(f"{path}.{lookup.name}", is_placed=False),)

    def _method(self, receiver: Instance | Class, lookup: Lookup) -> Resolution:
        resolver, node = self.resolver, lookup.node
        if found := methods_named(resolver, receiver, lookup.name):
            return tuple(found)
        if node and node.kind == "labeled" and (found := methods_named(resolver, receiver, f"{lookup.name}=")):
            return tuple(found)
        if isinstance(receiver, Instance) and receiver.type.file.is_library:
            # A relation passes a call on to its model's class.
            elements = (value for value in inference.elements_of(resolver, (receiver,)) if isinstance(value, Instance))
            models = (Class(value.type) for value in elements if inference.is_record(resolver, value.type))
            if found := [method for model in models for method in methods_named(resolver, model, lookup.name)]:
                return tuple(found)
        bases = lineage(resolver, Instance(receiver.type))
        is_own = node is not None and _is_on_self(node)
        is_foreign = any(not isinstance(base, Instance) or base.type.file.is_library for base in bases)
        is_open = (is_own and is_module(receiver.type)) or passes_calls_on(resolver, receiver)
        if is_open or not (is_own or is_foreign or isinstance(receiver, Class)):
            return ANYTHING
        return (ExternalMember(Instance(receiver.type) if is_own else receiver, lookup.name),)

    # Inference

    def is_narrowed(self, test: Node) -> bool:
        return True

    def special_value(self, node: Node) -> Values | None:
        if node.kind == "call" and node.callee.kind == "name" and (signed_in := self._signed_in(node.callee)):
            return signed_in
        if node.kind == "call" and node.callee.kind in ("name", "member"):
            return inference.call_value(self.resolver, node, self_at(node)[0][:1])
        if node.kind in ("self", "self_type"):
            return self_at(node)[0] or ANYTHING if node.scope.function and not node.scope.function.name else None
        if node.kind == "assign" and node.text == "||=":
            return self.resolver.infer(node.children[0])
        return inference.subscript_value(self.resolver, node) if node.kind == "index" else None

    def _signed_in(self, name: Node) -> Values:
        """Devise makes `current_user` and its like for each model that can sign in."""
        if not name.text.startswith("current_") or candidates_in(self.resolver.resolve(name)):
            return ()
        model = constant_named(self.resolver, camelized(name.text.removeprefix("current_")))
        return (Instance(model),) if model and inference.is_record(self.resolver, model) else ()

    def declared_value(self, candidate: Candidate) -> Values | None:
        declaration = candidate.declaration
        return inference.block_parameter(self.resolver, declaration) if declaration.kind == "parameter" else None

    # Uses

    def is_bare_member(self, node: Node) -> bool:
        return True

    def may_be_ours(self, external: Value, declaration: Declaration) -> bool:
        """A module may be mixed in from elsewhere, as a framework does with helpers."""
        owner = declaration.parent
        if isinstance(external, External):
            return not external.is_placed and declaration.name[:1].isupper()
        if not owner or not isinstance(external, ExternalMember) or "static" in declaration.flags:
            return False
        return owner.kind != "class" or is_module(owner) or owner.name in _ROOTS

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        """A guess must be plausible: `record.save` is no private method, no controller's action, and not `save!`."""
        if node.kind == "labeled":
            return declaration.name == f"{node.text}=" and node.parent is not None and node.parent.kind != "map"
        if node.text != declaration.name:
            return False
        if node.kind == "string":
            is_alone = node.word is not None and len(node.file.words_at(node.word[0])) == 1
            return is_alone and node.parent is not None and node.parent.kind not in ("index", "operation", "arm")
        call, owner = node.call, declaration.parent
        if declaration.kind not in FUNCTION_KINDS or "symbol" in node.flags:
            return True
        if call and call.kind == "call" and not _may_take(declaration, call):
            return False
        if _is_on_self(node):
            return self._may_be_own(declaration, node)
        is_action = owner is not None and owner.name.endswith("Controller") and "static" not in declaration.flags
        if is_action and "controller" not in node.children[0].source.lower():
            return False
        return "private" not in declaration.flags

    def _may_be_own(self, method: Declaration, node: Node) -> bool:
        """A call with no receiver, outside any block, runs a method of a class that is akin to its own."""
        receivers, is_in_block = self_at(node)
        owner = method.parent
        if not owner or not is_member(method) or is_module(owner) or owner.name in _ROOTS:
            return True
        types = [receiver.type for receiver in receivers if isinstance(receiver, Instance | Class)]
        if any(is_module(type_) or derives(self.resolver, owner, type_) for type_ in types):
            return True
        is_open = any(passes_calls_on(self.resolver, Instance(type_)) for type_ in types)
        return is_open or (is_in_block and not owner.name.endswith("Controller"))


def _is_on_self(node: Node) -> bool:
    return node.kind == "name" or (node.kind == "member" and node.children[0].kind in ("self", "self_type", "super"))


def _is_call(node: Node) -> bool:
    """`handler.(1)` and `kind.new` have a variable in the callee's place."""
    call = node.call
    return call is not None and call.kind == "call" and not node.file.source.startswith(b".(", node.end)


def _may_take(method: Declaration, call: Node) -> bool:
    """Labeled arguments may stand for one hash."""
    given = [argument.kind for argument in call.arguments if "trailing" not in argument.flags]
    flags = [
        parameter.flags for parameter in method.parameters if not {"keyword_only", "keyword_rest"} & {*parameter.flags}
    ]
    if "spread" in given:
        return True
    count = sum(kind not in ("labeled", "pair") for kind in given)
    required = sum(not {"optional", "rest"} & {*one} for one in flags)
    return required <= count + (count < len(given)) and (count <= len(flags) or any("rest" in one for one in flags))
