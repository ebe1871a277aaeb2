"""Lowers classes, interfaces, enums and written types."""

from collections.abc import Sequence

from rlm_lsp.ir.lowering import Name, Place, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationKind
from rlm_lsp.languages.ecmascript.lower_functions import FUNCTIONS, FunctionLowering

CALL, CONSTRUCT, INDEX = "__call__", "__new__", "__index__"
"""The names of the signatures that have none."""
_BUILTIN_TYPES = {"string": "string", "number": "float", "boolean": "bool", "void": "null", "never": "null"}


class TypeLowering(FunctionLowering):
    type_names = "type_identifier"

    def visit_class_declaration(
        self, syntax: Syntax, decorators: Sequence[int] = (), name: Name = None, place: Place | None = None
    ) -> int:
        name, decorators = name or syntax.child_by_field_name("name"), [*decorators, *self.decorators(syntax)]
        with self.declaring(place or syntax, name, "class", decorators=decorators) as draft:
            self.type_parameters(syntax)
            for clause in parts(child_of_type(syntax, "class_heritage")):
                if clause.type == "implements_clause":
                    draft.bases += self.lower_children(clause)
                else:
                    base = self.field(clause, "value") if clause.type == "extends_clause" else self.lower(clause)
                    draft.bases.append(
                        self.with_type_arguments(clause, base) if clause.type == "extends_clause" else base
                    )
            self._members(syntax.child_by_field_name("body"))
        return draft.node

    visit_abstract_class_declaration = visit_class_declaration

    def visit_class(self, syntax: Syntax) -> int:
        with self.block_scope():
            return self.visit_class_declaration(syntax)

    def visit_interface_declaration(self, syntax: Syntax) -> int:
        with self.declaring(syntax, syntax.child_by_field_name("name"), "interface", "partial") as draft:
            self.type_parameters(syntax)
            draft.bases = self.lower_children(child_of_type(syntax, "extends_type_clause"))
            self._members(syntax.child_by_field_name("body"))
        return draft.node

    def visit_object_type(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "interface") as draft:
            self._members(syntax)
        return draft.node

    def visit_type_alias_declaration(self, syntax: Syntax) -> int:
        with self.declaring(syntax, syntax.child_by_field_name("name"), "alias") as draft:
            self.type_parameters(syntax)
            draft.type = self.field(syntax, "value")
        return draft.node

    def visit_enum_declaration(self, syntax: Syntax) -> int:
        with self.declaring(syntax, syntax.child_by_field_name("name"), "class", "enum") as draft:
            for entry in parts(syntax.child_by_field_name("body")):
                name = self.key(entry.child_by_field_name("name") or entry)
                self.declare(entry, name, "field", "static", value=self.optional(entry.child_by_field_name("value")))
        return draft.node

    def _members(self, body: Syntax | None) -> None:
        decorators: list[int] = []
        for member in parts(body):
            if member.type == "decorator":
                decorators.append(self.lower(member))
                continue
            decorators += self.decorators(member)
            match member.type:
                case "method_definition" | "method_signature" | "abstract_method_signature":
                    self._method(member, decorators)
                case "field_definition" | "public_field_definition" | "property_signature":
                    self._field(member, decorators)
                case "call_signature" | "construct_signature":
                    self.function(member, CALL if member.type == "call_signature" else CONSTRUCT)
                case _:
                    self.lower(member)
            decorators = []

    def _method(self, syntax: Syntax, decorators: list[int]) -> None:
        name = syntax.child_by_field_name("name")
        kind: DeclarationKind = "constructor" if self.text(name) == "constructor" else "function"
        kind = "property" if child_of_type(syntax, "get", "set", "static get") else kind
        self.function(syntax, self.key(name), kind=kind, decorators=decorators)

    def _field(self, syntax: Syntax, decorators: list[int]) -> None:
        name = self.key(syntax.child_by_field_name("name") or syntax.child_by_field_name("property"))
        written, value = syntax.child_by_field_name("type"), syntax.child_by_field_name("value")
        flags = self.modifiers(syntax)
        if value and value.type in FUNCTIONS and not written and not value.child_by_field_name("name"):
            self.function(value, name, *flags, place=syntax, decorators=decorators)
        else:
            type_ = self.optional(written)
            self.declare(syntax, name, "field", *flags, type=type_, value=self.optional(value), decorators=decorators)

    def visit_index_signature(self, syntax: Syntax) -> int:
        holder = self.scope
        with self.block_scope():
            if mapped := child_of_type(syntax, "mapped_type_clause"):
                keys = self.field(mapped, "type")
                self.declare(mapped, mapped.child_by_field_name("name"), "type_parameter", type=keys)
                self.optional(mapped.child_by_field_name("alias"))
            elif key := syntax.child_by_field_name("name"):
                self.declare(key, key, "variable", type=self.field(syntax, "index_type"))
            return self.declare(syntax, INDEX, "field", type=self.field(syntax, "type"), scope=holder)

    def visit_constructor_type(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "interface") as draft:
            self.function(syntax, CONSTRUCT)
        return draft.node

    def with_type_arguments(self, syntax: Syntax, node: int) -> int:
        if not (arguments := syntax.child_by_field_name("type_arguments")):
            return node
        return self.add("generic", (self.span_of(node)[0], arguments.end_byte), (node, *self.lower_children(arguments)))

    def visit_generic_type(self, syntax: Syntax) -> int:
        return self.with_type_arguments(syntax, self.lower(syntax.named_child(0)))

    visit_instantiation_expression = visit_generic_type

    def visit_nested_type_identifier(self, syntax: Syntax) -> int:
        module = self.flag(self.field(syntax, "module"), "path")
        return self.member(syntax, module, syntax.child_by_field_name("name"), "type")

    def visit_predefined_type(self, syntax: Syntax) -> int:
        builtin = _BUILTIN_TYPES.get(self.text(syntax))
        return self.add("literal", syntax, (), builtin) if builtin else self.add("other", syntax)

    def visit_this_type(self, syntax: Syntax) -> int:
        return self.add("self_type", syntax)

    def visit_array_type(self, syntax: Syntax) -> int:
        return self.add("list", syntax, (self.only_child(syntax),))

    def visit_tuple_type(self, syntax: Syntax) -> int:
        elements = [
            self.lower(part.child_by_field_name("type") or part)
            if part.type.endswith("_parameter")
            else self.lower(part)
            for part in parts(syntax)
        ]
        return self.add("tuple", syntax, elements)

    def visit_union_type(self, syntax: Syntax) -> int:
        """The grammar nests a union by its length, so it is flattened with no recursion."""
        operands, pending = [], [syntax]
        while pending:
            if (part := pending.pop()).type == syntax.type:
                pending += reversed(parts(part))
            else:
                operands.append(self.lower(part))
        return self.add("operation", syntax, operands, "|" if syntax.type == "union_type" else "&")

    visit_intersection_type = visit_union_type

    def visit_conditional_type(self, syntax: Syntax) -> int:
        with self.block_scope():
            self.add("other", syntax, (self.field(syntax, "left"), self.field(syntax, "right")))
            branches = (self.field(syntax, "consequence"), self.field(syntax, "alternative"))
        return self.add("operation", syntax, branches, "|")

    def visit_infer_type(self, syntax: Syntax) -> int:
        name, *bound = parts(syntax)
        scope = self.scope
        while scope and self.scopes[scope].declaration:
            scope = self.scopes[scope].parent
        written = self.lower(bound[0]) if bound else NONE
        return self.add("other", syntax, [self.declare(syntax, name, "type_parameter", type=written, scope=scope)])

    def visit_type_query(self, syntax: Syntax) -> int:
        return self.add("type_of", syntax, (self.only_child(syntax),))

    def visit_lookup_type(self, syntax: Syntax) -> int:
        return self.add("index", syntax, self.lower_children(syntax), flags=("type",))

    def visit_template_literal_type(self, syntax: Syntax) -> int:
        return self.add("literal", syntax, self.lower_children(syntax), "string")

    def visit_type_predicate(self, syntax: Syntax) -> int:
        return self.add("is", syntax, (self.field(syntax, "name"), self.field(syntax, "type")))
