"""C#'s rules of lookup."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import TYPE_KINDS, Protocol
from rlm_lsp.languages.csharp.extension_methods import ExtensionMethods
from rlm_lsp.languages.csharp.modules import namespaces_around
from rlm_lsp.languages.shared.extensions import with_extensions
from rlm_lsp.languages.shared.nominal import NAMED_TYPES, is_qualifier, stub_name
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.hierarchy import parts
from rlm_lsp.resolve.infer.expressions import MAX_ELEMENTS
from rlm_lsp.resolve.infer.protocols import part_of
from rlm_lsp.resolve.interface import Lookup
from rlm_lsp.resolve.members import builtin, follow_aliases, inherited_member
from rlm_lsp.resolve.names import from_wildcards, is_found, resolve_name
from rlm_lsp.resolve.values import (
    ANYTHING,
    Candidate,
    Class,
    External,
    Function,
    Instance,
    Module,
    Resolution,
    Tuple,
    Value,
    Values,
    candidates_for,
    candidates_in,
    doubted,
    merged,
    union,
)

_KEYWORD_TYPES = {
    "string": "String",
    "object": "Object",
    "bool": "Boolean",
    "char": "Char",
    "byte": "Byte",
    "sbyte": "SByte",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "float": "Single",
    "double": "Double",
    "decimal": "Decimal",
    "void": "Void",
}


class CSharp(ExtensionMethods):
    builtins: ClassVar[Mapping[str, str]] = {
        "string": "String",
        "list": "ArrayOf",
        "future": "Task",
        "bool": "Boolean",
        "char": "Char",
        "int": "Int32",
        "long": "Int64",
        "single": "Single",
        "float": "Double",
        "decimal": "Decimal",
    }
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {"index": ("this",)}
    standard_roots = ("System.", "Microsoft.", "Moq.", "FluentValidation.")
    widenings: ClassVar[Mapping[str, str]] = {
        "String": "IEnumerable",
        "Char": "Int32 Int64",
        "Int32": "Int64 Single Double Decimal Byte Int16 UInt32 UInt64",
        "Int64": "Single Double Decimal",
        "Single": "Double",
        **dict.fromkeys(("Boolean", "Double", "Decimal"), ""),
    }

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        """`Task` alone is wanted as a future, which has a result."""
        found = super().library_stub(path, prelude)
        return [stub for stub in found if stub.type_parameters] if path == "Task" else found

    # Names

    def sees(self, scope: Scope, node: Node) -> bool:
        holder = scope.declaration
        return not holder or holder.kind not in TYPE_KINDS

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        role, node = lookup.role, lookup.node
        if declaration.kind in ("import", "namespace"):
            return declaration.kind == "import"
        if declaration.kind in NAMED_TYPES:
            return role != "call" and (not node or len(declaration.type_parameters) == _arity(node))
        if role == "type":
            return False
        if node and (arity := _arity(node)):
            return len(declaration.type_parameters) == arity or (
                declaration.file.is_library and declaration.kind == "function"
            )
        if role == "call" and declaration.kind == "function":
            return not node or _can_infer(declaration)
        return role != "call" or self._may_be_delegate(declaration)

    def _may_be_delegate(self, variable: Declaration) -> bool:
        values = self.resolver.instances_of(variable.type) if variable.type else ANYTHING
        return not all(isinstance(value, Instance) for value in values)

    def in_scope(self, scope: Scope, lookup: Lookup) -> Resolution:
        if lookup.name in _KEYWORD_TYPES and lookup.node and not lookup.node.word:
            return self.stub(_KEYWORD_TYPES[lookup.name], lookup.file) or (External(f"System.{lookup.name}"),)
        holder = scope.declaration
        if holder and holder.kind in TYPE_KINDS:
            found = super().in_scope(scope, lookup)
            is_own = any(candidate.declaration.parent is holder for candidate in candidates_in(found))
            return found if is_own else self._primary_parameters(holder, lookup) or found
        if lookup.file.is_library or (scope.parent and not (holder and holder.kind == "namespace")):
            return ()
        count = holder.name.count(".") + 1 if holder else 1
        found_in = (self.namespace_member(namespace, lookup) for namespace in namespaces_around(scope)[:count])
        return next(filter(None, found_in), ())

    def _primary_parameters(self, holder: Declaration, lookup: Lookup) -> Resolution:
        constructors = (c for part in parts(self.resolver, holder) for c in part.members(part.name) if not c.node.word)
        named = (parameter for constructor in constructors for parameter in constructor.members(lookup.name))
        return candidates_for(p for p in named if "generated" not in p.flags and self.admits(p, lookup))

    def resolve_global(self, lookup: Lookup) -> Resolution:
        """A type of ours that no using brings into view may still be meant, through a using that a build adds."""
        if lookup.file.is_library:
            return (External(lookup.name),)
        project = self.project_of(lookup.file.path)
        found = [self.namespace_member(namespace, lookup) for namespace in self.project_usings(project)]
        found += (self._global_using(file, lookup) for file in self.files_with_global_usings(project))
        if is_found(imported := merged(found)):
            return tuple(answer for answer in imported if is_found((answer,)))
        namesakes = [definition for named in self.types_named(lookup.name).values() for definition in named]
        if project and namesakes:
            linked = merged(self._global_using(file, lookup) for file in self.files_with_global_usings(None))
            return (*doubted(candidates_in(linked)), External(lookup.name))
        declared = (found for definition in namesakes for found in declarations_of(self.resolver, definition))
        return (*doubted(candidates_for(d for d in declared if self.admits(d, lookup))), External(lookup.name))

    def _global_using(self, file: File, lookup: Lookup) -> Resolution:
        aliases = (found for found in file.top.named(lookup.name) if "exported" in found.flags)
        found = follow_aliases(self.resolver, candidates_for(aliases), lookup)
        return found or from_wildcards(self.resolver, file.top, lookup, exported_only=True)

    def refine_name(self, lookup: Lookup, found: Resolution) -> Resolution:
        if not (node := lookup.node):
            return found
        if "decorator" in node.flags and lookup.name == node.text:
            longer = resolve_name(self.resolver, lookup._replace(name=f"{lookup.name}Attribute"), node.scope)
            return longer if is_found(longer) else found
        # Wildcards were searched without the node, and so without its type arguments.
        fitting = tuple(a for a in found if not isinstance(a, Candidate) or self.admits(a.declaration, lookup))
        if not fitting:
            stubs = [
                stub
                for stub in candidates_in(self.stub(lookup.name, lookup.file))
                if self.admits(stub.declaration, lookup)
            ]
            return tuple(stubs) or (External(lookup.name),)
        return self._type_for_its_property(node, fitting) or fitting

    def _type_for_its_property(self, node: Node, found: Resolution) -> Resolution:
        """With a property `Color Color`, the word in `Color.Red` is the type."""
        member = node.parent
        variable = next((c.declaration for c in candidates_in(found) if c.declaration.kind != "function"), None)
        if not (member and member.kind == "member" and variable and variable.type and variable.type.text == node.text):
            return ()
        types = self.resolver.resolve(variable.type)
        if not candidates_in(types):
            return types if variable.node in node.ancestors() else ()
        lookup = Lookup.of(member)
        classes = (Class(found.declaration) for found in candidates_in(types) if found.declaration.kind in TYPE_KINDS)
        members = [
            m.declaration for type_ in classes for m in candidates_in(inherited_member(self.resolver, type_, lookup))
        ]
        return types if members and all("static" in m.flags or m.kind in NAMED_TYPES for m in members) else ()

    # Members

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        if isinstance(receiver, Function) and lookup.name == "Invoke":
            return (receiver,)
        if isinstance(receiver, Tuple) and re.fullmatch(r"Item[1-9]", lookup.name):
            return part_of(self.resolver, lookup.file, (receiver,), int(lookup.name[-1]) - 1)
        if isinstance(receiver, External) and candidates_in(found):
            found = tuple(a for a in found if not isinstance(a, Candidate) or self.admits(a.declaration, lookup))
            return found or (External(f"{receiver.path}.{lookup.name}"),)
        is_type = isinstance(receiver, Module | Class) or (isinstance(receiver, External) and "." not in receiver.path)
        if lookup.node and lookup.role in ("call", "value") and not is_type:
            found = with_extensions(self.resolver, receiver, lookup, found, self.extensions_in_view(lookup))
        return self.unless_inherited(receiver, lookup, found)

    def twins_of(self, declaration: Declaration) -> list[Declaration]:
        return [part for part in self.parts_of(declaration) if part is not declaration]

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        return super().can_override(member, base_type) and (base_type.kind == "interface" or "override" in member.flags)

    def accepts(self, parameter: Value, argument: Value) -> bool | None:
        """A type of ours may declare a conversion."""
        if any(isinstance(value, Instance) and value.type.members("operator") for value in (parameter, argument)):
            return True
        if isinstance(argument, Function) and isinstance(parameter, Instance) and stub_name(parameter) != "Object":
            return False
        return super().accepts(parameter, argument)

    # Inference

    def declared_value(self, candidate: Candidate) -> Values | None:
        variable = candidate.declaration
        if variable.kind == "variable" and not variable.type and not variable.value:
            return self.resolver.expected(variable.node) or ANYTHING
        return None

    def special_type(self, node: Node) -> Values | None:
        if node.kind == "generic" and node.children[0].text == "Expression" and len(node.children) == 2:
            return self.resolver.instances_of(node.children[1])  # A lambda is given for it.
        return ANYTHING if node.kind == "name" and node.text == "dynamic" else None

    def special_value(self, node: Node) -> Values | None:
        match node.kind, node.text:
            case "other", "nameof":
                return builtin(self.resolver, node.file, "string")
            case "other", "class":
                return builtin(self.resolver, node.file, "Type")
            case "generic", _ if is_qualifier(node.children[0]):
                return self._library_generic(node)
            case "operation", "??":
                return union(map(self.resolver.infer, node.children))
            case "operation", "and" | "or":
                return builtin(self.resolver, node.file, "bool")
            case "list", _ if node.children and not node.flags and not node.source.startswith("["):
                # Nothing is added to an array or a query later.
                return builtin(
                    self.resolver, node.file, "list", union(map(self.resolver.infer, node.children[:MAX_ELEMENTS]))
                )
        return None

    def _library_generic(self, node: Node) -> Values | None:
        """The static members of `Builder<Cart>` may hand out carts."""
        types = self.resolver.infer(node.children[0])
        return (
            self.resolver.instances_of(node) if types and all(isinstance(type_, External) for type_ in types) else None
        )

    # Uses

    def spellings(self, declaration: Declaration) -> list[str]:
        type_ = declaration.parent if declaration.kind == "constructor" else declaration
        stem = type_.name.removesuffix("Attribute") if type_ and type_.kind == "class" else ""
        return [stem] if stem and stem != declaration.name else []


def _can_infer(method: Declaration) -> bool:
    """Whether its parameters mention all of its type parameters."""
    variables = {variable.name for variable in method.type_parameters}
    for parameter in method.inner.of_kind("parameter") if variables and method.inner else ():
        variables -= {word.text for word in method.file.words_in((parameter.node.start, parameter.node.end))}
    return not variables or method.file.is_library


def _arity(node: Node) -> int:
    parent = node.parent
    return len(parent.children) - 1 if parent and parent.kind == "generic" and parent.children[0] is node else 0
