"""Lowers C#'s declarations. An extension method's `this` parameter is its receiver, and that type is its `owner`."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import Draft, Name, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.csharp.lower_statements import StatementLowering
from rlm_lsp.languages.shared.lower_nominal import first_part, last_part, parts_of_type, words_of
from rlm_lsp.syntax.code.masks.conditionals import without_conditionals
from rlm_lsp.syntax.code.repairs.reading import read


class CSharpLowering(StatementLowering):
    modifier_flags: ClassVar[Mapping[str, DeclarationFlag]] = {
        "static": "static",
        "const": "static",
        "async": "async",
        "override": "override",
        "partial": "partial",
    }

    def parse(self) -> Syntax:
        """Where the arms of an `#if` can't follow one another, only the first is read."""
        root = super().parse()
        if root.has_error and b"#if" in self.source:
            return read(self.language, without_conditionals(self.language, self.source)).root
        return root

    def visit_using_directive(self, syntax: Syntax) -> int:
        """A global using is flagged `exported`."""
        alias, target = syntax.child_by_field_name("name"), last_part(syntax) or syntax
        is_global = child_of_type(syntax, "global") is not None
        is_path = target.type in ("identifier", "qualified_name") and not {"<", ":"} & set(self.text(target))
        path = self.imported_path(words_of(target)) if is_path else self.required_type(target)
        if not child_of_type(syntax, "="):
            return self.import_all(self.flag(path, "exported") if is_global else path)
        flags: list[DeclarationFlag] = ["exported"] if is_global else []
        if is_path:
            return self.declare(syntax, alias, "import", *flags, value=path)
        return self.declare(syntax, alias, "alias", *flags, type=path)

    def visit_namespace_declaration(self, syntax: Syntax) -> int:
        name = syntax.child_by_field_name("name") or syntax.children[0]
        with self.declaring(syntax, ".".join(map(self.text, words_of(name))), "namespace") as draft:
            self.labels(name)
            self.block_of(syntax, [part for part in parts(syntax) if part != name])
        return draft.node

    visit_file_scoped_namespace_declaration = visit_namespace_declaration

    def _modifiers(self, syntax: Syntax) -> tuple[list[DeclarationFlag], list[int]]:
        lists = parts_of_type(syntax, "attribute_list")
        decorators = [self.lower(part) for attributes in lists for part in parts_of_type(attributes, "attribute")]
        words = [self.text(part) for part in parts_of_type(syntax, "modifier")]
        flags, holder = self.flags_for(words), self.scopes[self.scope].declaration
        is_member = holder is not None and holder.kind == "class" and "enum" not in holder.flags
        is_open = {"public", "protected", "internal"} & set(words) or child_of_type(
            syntax, "explicit_interface_specifier"
        )
        return [*flags, "private"] if is_member and not is_open else flags, decorators

    def _type_parameters(self, syntax: Syntax) -> None:
        for variable in parts(child_of_type(syntax, "type_parameter_list")):
            self.declare(variable, variable.child_by_field_name("name"), "type_parameter")
        for clause in parts_of_type(syntax, "type_parameter_constraints_clause"):
            name, *constraints = parts(clause)
            self.name(name, "type")
            bounds = (self.written_type(constraint.child_by_field_name("type")) for constraint in constraints)
            self.bound_by(self.text(name), [bound for bound in bounds if bound != NONE])

    # Types

    def visit_class_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        flags += ["enum"] if syntax.type == "enum_declaration" else []
        kind: DeclarationKind = "interface" if syntax.type == "interface_declaration" else "class"
        with self.declaring(syntax, syntax.child_by_field_name("name"), kind, *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            bases, arguments = parts(child_of_type(syntax, "base_list")), None
            for base in bases:
                if base.type == "argument_list":
                    arguments = base
                elif base.type == "primary_constructor_base_type":
                    draft.bases.append(self.required_type(first_part(base)))
                    arguments = last_part(base)
                elif "enum" not in flags:
                    draft.bases.append(self.required_type(base))
            if parameters := child_of_type(syntax, "parameter_list"):
                with self.declaring(parameters, draft.name, "constructor"):
                    self._parameters(parameters, record=draft if syntax.type == "record_declaration" else None)
                    if arguments:
                        self.add("new", arguments, (self.base_type(arguments), *self.lower_children(arguments)))
            self.optional(syntax.child_by_field_name("body"))
        return draft.node

    visit_struct_declaration = visit_interface_declaration = visit_class_declaration
    visit_record_declaration = visit_enum_declaration = visit_class_declaration

    def visit_delegate_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        with self.declaring(
            syntax, syntax.child_by_field_name("name"), "alias", *flags, decorators=decorators
        ) as draft:
            self._type_parameters(syntax)
            with self.declaring(syntax, None, "function", "abstract") as signature:
                signature.type = self.written_type(syntax.child_by_field_name("type"))
                self._parameters(syntax.child_by_field_name("parameters"))
            draft.type = signature.node
        return draft.node

    def visit_extension_declaration(self, syntax: Syntax) -> int:
        receiver = child_of_type(syntax, "receiver_parameter") or syntax
        with self.declaring(syntax, None, "extension") as draft:
            self._type_parameters(syntax)
            draft.owner = self.written_type(receiver.child_by_field_name("type"))
            self.declare(receiver, receiver.child_by_field_name("name"), "parameter", "receiver", type=draft.owner)
            self.optional(child_of_type(syntax, "extension_body"))
        return draft.node

    # Fields and properties

    def visit_enum_member_declaration(self, syntax: Syntax) -> int:
        name, decorators = syntax.child_by_field_name("name"), self._modifiers(syntax)[1]
        written, value = self.own_type(syntax), self.initializer(syntax)
        return self.declare(syntax, name, "field", "static", "enum", type=written, value=value, decorators=decorators)

    def visit_field_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        variables, declared = child_of_type(syntax, "variable_declaration") or syntax, []
        written = self.written_type(variables.child_by_field_name("type"))
        declarators = parts_of_type(variables, "variable_declarator")
        for declarator in declarators:
            name, value = first_part(declarator), self.initializer(declarator)
            place = syntax if len(declarators) == 1 else declarator
            declared.append(
                self.declare(place, name, "field", *flags, type=written, value=value, decorators=decorators)
            )
        return declared[0] if len(declared) == 1 else self.add("block", syntax, declared)

    visit_event_field_declaration = visit_field_declaration

    def visit_property_declaration(self, syntax: Syntax) -> int:
        """One whose accessors have no body is a field. An indexer is a function named `this`."""
        flags, decorators = self._modifiers(syntax)
        self._explicit_interface(syntax)
        name, value = syntax.child_by_field_name("name"), syntax.child_by_field_name("value")
        accessors = parts_of_type(child_of_type(syntax, "accessor_list"), "accessor_declaration")
        written, is_indexer = self.written_type(syntax.child_by_field_name("type")), name is None
        if not is_indexer and accessors and not any(part.child_by_field_name("body") for part in accessors):
            initial = self.optional(value)
            return self.declare(syntax, name, "field", *flags, type=written, value=initial, decorators=decorators)
        kind: DeclarationKind = "function" if is_indexer else "property"
        with self.declaring(
            syntax, name or child_of_type(syntax, "this"), kind, *flags, decorators=decorators
        ) as draft:
            draft.type = written
            self._parameters(syntax.child_by_field_name("parameters"))
            for accessor in accessors:
                with self.block_scope():
                    self._modifiers(accessor)
                    if self.text(accessor.child_by_field_name("name")) != "get":
                        self.local(accessor.children[0], "value", type=written)
                    self.optional(accessor.child_by_field_name("body"))
            draft.value = self.optional(value)
        return draft.node

    visit_event_declaration = visit_indexer_declaration = visit_property_declaration

    def _explicit_interface(self, syntax: Syntax) -> None:
        self.written_type(first_part(child_of_type(syntax, "explicit_interface_specifier")))

    # Functions

    def visit_method_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        self._explicit_interface(syntax)
        field = syntax.child_by_field_name
        body = field("body") or child_of_type(syntax, "block")
        flags += [] if body else ["abstract"]
        kind: DeclarationKind = "constructor" if syntax.type == "constructor_declaration" else "function"
        with self.declaring(syntax, self._function_name(syntax), kind, *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            draft.type = self.written_type(field("returns") or field("type"))
            self._parameters(field("parameters"), function=draft)
            if call := child_of_type(syntax, "constructor_initializer"):
                built = self.own_type(call) if child_of_type(call, "this") else self.base_type(call)
                self.add("new", call, (built, *self.lower_children(last_part(call))))
            result = self.optional(body)
            draft.value = result if body and body.type != "block" else NONE
        return draft.node

    visit_constructor_declaration = visit_destructor_declaration = visit_method_declaration
    visit_operator_declaration = visit_conversion_operator_declaration = visit_method_declaration
    visit_local_function_statement = visit_lambda_expression = visit_method_declaration
    visit_anonymous_method_expression = visit_method_declaration

    def _function_name(self, syntax: Syntax) -> Name:
        field = syntax.child_by_field_name
        if syntax.type == "destructor_declaration" and (name := field("name")):
            return "~" + self.text(name), name.byte_range
        if (keyword := child_of_type(syntax, "operator")) and (last := field("operator") or field("type")):
            return "operator", (keyword.start_byte, last.end_byte)
        return field("name")

    def _parameters(self, syntax: Syntax | None, function: Draft | None = None, record: Draft | None = None) -> None:
        if syntax and syntax.type == "implicit_parameter":
            self.declare(syntax, syntax, "parameter")
            return
        for parameter in parts_of_type(syntax, "parameter"):
            decorators, name = self._modifiers(parameter)[1], parameter.child_by_field_name("name")
            written, default = self.written_type(parameter.child_by_field_name("type")), self.initializer(parameter)
            flags: list[DeclarationFlag] = ["optional"] if default != NONE else []
            if function and "this" in map(self.text, parts_of_type(parameter, "modifier")):
                flags.append("receiver")
                function.owner = written
            if record:
                self.declare(parameter, name, "field", type=written, decorators=decorators, scope=record.inner)
                flags.append("generated")
            self.declare(parameter, name, "parameter", *flags, type=written, value=default, decorators=decorators)
        if syntax and (name := syntax.child_by_field_name("name")):
            collection = self.required_type(syntax.child_by_field_name("type"))
            element = self.children_of(collection)[-1:] if self.kind_of(collection) in ("list", "generic") else ()
            self.declare(name, name, "parameter", "rest", type=element[0] if element else NONE)
