"""Rust's rules of lookup. Types, values, macros and fields each have names of their own."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import ClassVar

from rlm_lsp.ir.nodes import Declaration, File, Node, Scope
from rlm_lsp.ir.vocabulary import TYPE_KINDS, Protocol
from rlm_lsp.languages.rust import impls, inference
from rlm_lsp.languages.rust.lower_expressions import PATTERN
from rlm_lsp.languages.rust.modules import STANDARD_CRATES, Modules, module_around, module_of
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.hierarchy import is_member, upper_bounds
from rlm_lsp.resolve.interface import Language, Lookup, Resolver
from rlm_lsp.resolve.members import follow_aliases, member_of
from rlm_lsp.resolve.memo import memoized, recursive
from rlm_lsp.resolve.names import is_found, top_level
from rlm_lsp.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Candidate,
    Class,
    External,
    ExternalInstance,
    ExternalMember,
    Foreign,
    Instance,
    Module,
    Resolution,
    SelfType,
    TypeVariable,
    Unknown,
    Value,
    Values,
    candidates_for,
    candidates_in,
    doubted,
    merged,
    union,
)

_ALWAYS_IN_VIEW = """bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize AsMut Clone Copy
    Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Ord PartialEq
    PartialOrd Send Sized Sync ToOwned ToString TryFrom TryInto Unpin"""
_STANDARD_NAMES = frozenset(_ALWAYS_IN_VIEW.split())
_STUBBED_CRATES = (*STANDARD_CRATES, "anyhow", "eyre", "once_cell", "parking_lot", "tokio", "futures", "indexmap")
_CRATES = Module("::")
_CALLS_ARGUMENT = re.compile(r"\.\s*\$\w+\s*\(|::\s*\$|\bfn\s+\$")
_TYPE_NAMES = TYPE_KINDS | {"alias", "namespace", "type_parameter"}


class Rust(Language):
    builtins: ClassVar[Mapping[str, str]] = {"string": "std.String", "list": "std.Vec", "Iter": "std.__Iter"}
    protocols: ClassVar[Mapping[Protocol, Sequence[str]]] = {"deref": ("deref",), "index": ("index",)}

    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._modules = Modules(resolver)

    # Modules

    def resolve_import(self, node: Node) -> Resolution:
        here = module_around(node.scope)
        match node.text:
            case "crate":
                return tuple(map(module_of, self._modules.roots(here)))
            case "super":
                starts = self._scopes(self.resolver.infer(node.children[0])) if node.children else [here]
                return tuple(module_of(parent) for start in starts for parent in self._modules.parents(start))
        return (module_of(here) if node.text == "self" else _CRATES,)

    def _scopes(self, values: Values) -> list[Scope]:
        return [scope for value in values if isinstance(value, Module) and (scope := self._modules.scope_of(value))]

    def module_member(self, module: Module, lookup: Lookup) -> Resolution:
        if module == _CRATES:
            return self.resolve_global(lookup._replace(role="type"))
        if not (scope := self._modules.scope_of(module)):
            return ANYTHING
        found = top_level(self.resolver, scope, lookup) or _written_in_macro(scope.file, lookup)
        if lookup.node and not is_found(found) and (lookup.role == "any" or "macro" in lookup.node.flags):
            return self._macros(lookup) or found
        return found

    def library_stub(self, path: str, prelude: File) -> list[Declaration]:
        is_stubbed = path.partition(".")[0] in _STUBBED_CRATES
        return [found for found in super().library_stub(path, prelude) if is_stubbed and found.kind != "import"]

    # Names

    def admits(self, declaration: Declaration, lookup: Lookup) -> bool:
        node, kind = lookup.node, declaration.kind
        if kind == "import":
            whole = declaration.node.parent or declaration.node
            return not (
                node and node.kind == "name" and node.file is whole.file and whole.start <= node.start < whole.end
            )
        if lookup.role == "any" or (node and "doubtful" in node.flags):
            return True
        if node and ("macro" in node.flags) != (kind == "macro"):
            return False
        if node and (node.kind == "labeled" or (node.kind == "member" and "path" not in node.flags)):
            is_method = lookup.role == "call" and "field" not in node.flags
            return kind == ("function" if is_method else "field") and "static" not in declaration.flags
        if lookup.role == "type":
            return kind in _TYPE_NAMES or inference.is_variant(declaration)
        if node and kind == "field":
            return "static" in declaration.flags or self.is_bare_member(node)
        return kind not in ("namespace", "interface") or bool(node and self.is_bare_member(node))

    def resolve_global(self, lookup: Lookup) -> Resolution:
        name, node = lookup.name, lookup.node
        if node and "macro" in node.flags:
            return self._macros(lookup) or (External(name),)
        if written := _written_in_macro(lookup.file, lookup):
            return written
        if name in _STANDARD_NAMES:
            return (External(name),)
        if lookup.role in ("type", "any") and (crate := self._modules.crate(lookup.file.path, name)):
            return (crate,)
        if node and any(ancestor.kind == "call" and "decorator" in ancestor.callee.flags for ancestor in _near(node)):
            return (External(name, is_placed=False),)
        if node and lookup.role in ("type", "any") and (name.islower() or lookup.role == "any"):
            # `extern crate` at the root is in view everywhere, and before the 2018 edition a `use` starts there.
            roots = self._modules.roots(module_around(node.scope))
            return merged(self._at_root(root, lookup._replace(node=None)) for root in roots) or self._macros(lookup)
        return ()

    @recursive(())
    def _at_root(self, root: Scope, lookup: Lookup) -> Resolution:
        return top_level(self.resolver, root, lookup) if root.named(lookup.name) else ()

    def refine_name(self, lookup: Lookup, found: Resolution) -> Resolution:
        found = follow_aliases(self.resolver, found, lookup)  # The prelude imports `Some` and `Ok`.
        node, candidates = lookup.node, candidates_in(found)
        if not candidates and not is_found(found):
            # A library's glob import may hold any name, so that it proves nothing.
            return found if len(found) == 1 and not self._is_from_glob(lookup) else self._unplaced(lookup, found)
        if not node or len(found) == 1 == sum(self.admits(one.declaration, lookup) for one in candidates):
            return found
        here = module_around(node.scope)
        kept = [one for one in candidates if self.admits(one.declaration, lookup)]
        kept = [one for one in kept if self._is_visible(one.declaration, here)] or kept
        rest = (answer for answer in found if not isinstance(answer, Candidate))
        return (*kept, *rest) or self.resolve_global(lookup) or ANYTHING

    def _is_from_glob(self, lookup: Lookup) -> bool:
        scopes = list(lookup.node.scope.outward()) if lookup.node else []
        return not any(scope.named(lookup.name) for scope in scopes) and any(scope.wildcards for scope in scopes)

    def _unplaced(self, lookup: Lookup, found: Resolution) -> Resolution:
        """What only a glob import accounts for may also have been written by a macro."""
        if not self._is_from_glob(lookup):
            return found
        return self.resolve_global(lookup) or merged([found, ANYTHING if lookup.role != "type" else ()])

    def _is_visible(self, declaration: Declaration, here: Scope) -> bool:
        if "private" not in declaration.flags or declaration.kind == "macro" or declaration.file.is_library:
            return True
        return self._modules.is_within(here, module_around(declaration.scope))

    def _macros(self, lookup: Lookup) -> Resolution:
        """A macro is in view by the order of the text, in any module. The nearest is taken to be meant."""
        named = self._macros_named(lookup.name)
        if own := [macro for macro in named if macro.file is lookup.file]:
            return candidates_for(own)
        if lookup.file.is_library or len(named) < 2:
            return candidates_for(named)
        roots = set(self._modules.roots(lookup.file.top))
        near = [macro for macro in named if roots.intersection(self._modules.roots(macro.file.top))]
        return candidates_for(near) if len(near) == 1 else doubted(candidates_for(near or named))

    @memoized
    def _macros_named(self, name: str) -> list[Declaration]:
        named = (found for found in self.resolver.definitions_named(name) if found.path.endswith(".rs"))
        macros = (found for found in named if found.symbol.kind == "macro")
        return [declared for macro in macros for declared in declarations_of(self.resolver, macro)]

    # Members

    def parts_of(self, type_: Declaration) -> list[Declaration]:
        return list(impls.blocks_for(self.resolver, type_)) if type_.kind in TYPE_KINDS else []

    def _without_generic_bounds(self, value: Value) -> Values:
        """A bound such as that of `T: Add<T>` would lead back to its variable without end."""
        bounds = upper_bounds(self.resolver, (value,)) if isinstance(value, TypeVariable | SelfType) else ()
        plain = tuple(bound for bound in bounds if not (isinstance(bound, ExternalInstance) and bound.arguments))
        return (value,) if len(plain) == len(bounds) else plain

    def refine_member(self, receiver: Value, lookup: Lookup, found: Resolution) -> Resolution:
        candidates = candidates_in(found)
        if isinstance(receiver, Instance) and (fields := self._variant_fields(receiver, lookup)):
            return fields
        if isinstance(receiver, Instance | Class) and len(candidates) > 1:
            return impls.preferred(self.resolver, receiver, candidates, lookup.node)
        if isinstance(receiver, ExternalInstance) and receiver.arguments:
            # A library's generic type may dereference to its argument.
            wrapped = inference.wrapped_by((receiver,))
            targets = union(map(self._without_generic_bounds, wrapped or receiver.arguments[0]))
            behind = candidates_in(member_of(self.resolver, targets, lookup))
            found = tuple(behind) if behind and wrapped else merged([doubted(behind), found])
        is_open = isinstance(receiver, Instance | Class | Foreign | TypeVariable | Unknown)
        if is_found(found) or not lookup.node or not is_open:
            return found
        if lookup.role != "call" and "path" not in lookup.node.flags:
            return found
        if isinstance(receiver, TypeVariable) and receiver.declaration.scope in lookup.node.scope.outward():
            # Within its own item, a type parameter has only what its bounds give.
            found = tuple(answer for answer in found if answer != UNKNOWN) or found
        if is_found(added := impls.through_traits(self.resolver, receiver, lookup)):
            return added
        return self._universal(receiver, lookup) or merged([added, found or self._from_elsewhere(receiver, lookup)])

    def may_be_ours(self, external: Value, declaration: Declaration) -> bool:
        """A library's type has what our `impl` blocks give it, whoever declares the trait."""
        receiver = external.receiver if isinstance(external, ExternalMember) else None
        written = declaration.parent.owner if declaration.parent else None
        if isinstance(receiver, ExternalInstance) and written:
            return impls.head_of(written).text == receiver.path.rpartition(".")[2]
        return super().may_be_ours(external, declaration)

    def _variant_fields(self, receiver: Instance, lookup: Lookup) -> Resolution:
        node = lookup.node
        if not node or "enum" not in receiver.type.flags:
            return ()
        whole = node.parent if node.kind == "labeled" else node.children[0] if node.children else None
        if not whole or not (whole.kind == "new" or (whole.kind == "cast" and whole.text == PATTERN)):
            return ()
        variants = inference.variants_named(self.resolver, whole.children[whole.kind == "cast"])
        return tuple(Candidate(field, receiver.bindings) for one in variants for field in one.members(lookup.name))

    def _universal(self, receiver: Value, lookup: Lookup) -> Resolution:
        """The methods that a derive or a blanket `impl` of the standard library gives, such as `clone`."""
        prelude = self.resolver.prelude(lookup.file)
        if not prelude or not isinstance(receiver, Instance | Class | TypeVariable | SelfType | ExternalInstance):
            return ()
        own = Instance(receiver.type, receiver.bindings) if isinstance(receiver, Class) else receiver
        methods = prelude.top.named("__Any")[0].members(lookup.name)
        return tuple(Candidate(method, ((None, (own,)),)) for method in methods)

    def _from_elsewhere(self, receiver: Value, lookup: Lookup) -> Resolution:
        """A macro or a library's trait has given it."""
        is_method = lookup.role == "call" and isinstance(receiver, Instance | Class)
        return (ExternalMember(receiver, lookup.name),) if is_method else ()

    def has_overloads(self, declaration: Declaration) -> bool:
        """`impl From<A>` and `impl From<B>` each have a `from`."""
        bases = declaration.parent.bases if "override" in declaration.flags and declaration.parent else []
        return bool(bases) and (bases[0].kind == "generic" or len(declaration.parameters) == 1)

    def can_override(self, member: Declaration, base_type: Declaration) -> bool:
        block = member.parent
        named = self.resolver.instances_of(block.bases[0]) if block and block.owner and block.bases else ()
        return any(isinstance(trait, Instance) and trait.type is base_type for trait in named)

    # Inference

    def special_type(self, node: Node) -> Values | None:
        return inference.special_type(self.resolver, node)

    def special_value(self, node: Node) -> Values | None:
        return inference.special_value(self.resolver, node)

    def declared_value(self, candidate: Candidate) -> Values | None:
        declared = candidate.declaration
        if declared.kind == "namespace" and declared.inner:
            is_inline = "abstract" not in declared.flags
            return (
                (module_of(declared.inner),)
                if is_inline
                else tuple(map(Module, self._modules.files_of(declared))) or ANYTHING
            )
        if inference.is_variant(declared):
            return inference.variant_value(candidate)
        return (
            inference.collected(self.resolver, declared.type, declared.value) if declared.kind == "variable" else None
        )

    def after_assignment(self, declared: Values, assigned: Values) -> Values:
        return declared

    # Uses

    def may_mean(self, declaration: Declaration, node: Node) -> bool:
        if "doubtful" in node.flags:
            return not (declaration.kind == "function" and is_member(declaration) and self._is_mere_key(node))
        if node.kind == "member" and "path" not in node.flags and not is_member(declaration):
            return declaration.kind == "field"
        is_dotted_call = node.kind == "member" and "path" not in node.flags and "field" not in node.flags and node.call
        if is_dotted_call and node.call and len(node.call.arguments) != len(declaration.parameters):
            return False
        is_in_macro = (function := node.scope.function) is not None and function.kind == "macro"
        return is_in_macro or self._is_visible(declaration, module_around(node.scope))

    def _is_mere_key(self, node: Node) -> bool:
        """As `day` is in `parsed!(day: 3)`, if that macro is ours and calls no method that it is given."""
        call = next((above for above in node.ancestors() if above.kind == "call"), None)
        if not call or node.kind != "name" or node.file.source[node.end : node.end + 2] != b": ":
            return False
        macros = [found.declaration for found in candidates_in(self.resolver.resolve(call.callee))]
        return bool(macros) and not any(_CALLS_ARGUMENT.search(macro.node.source) for macro in macros)

    def is_bare_member(self, node: Node) -> bool:
        """A macro may make anything of a lone name."""
        parent = node.parent
        return node.kind == "name" and parent is not None and parent.kind == "call" and "macro" in parent.callee.flags


def _written_in_macro(file: File, lookup: Lookup) -> Resolution:
    """A type that a macro's body spells out, if the macro is also called in that file."""
    types = (found for found in file.declarations_named(lookup.name) if found.kind in TYPE_KINDS)
    macros = {found: macro for found in types if (macro := found.scope.function) and macro.kind == "macro"}
    return candidates_for(found for found, macro in macros.items() if len(file.nodes_with_text(macro.name)) > 1)


def _near(node: Node) -> list[Node]:
    return list(islice(node.ancestors(), 3))
