"""Lowers Java's declarations."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.ir.lowering import Draft, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.java.lower_expressions import ANNOTATIONS
from rlm_lsp.languages.java.lower_generated import Field, GeneratedLowering
from rlm_lsp.languages.shared.lower_nominal import add_bounds, last_part, parts_of_type, words_of

_INTERFACES = ("interface_declaration", "annotation_type_declaration")


class JavaLowering(GeneratedLowering):
    modifier_flags: ClassVar[Mapping[str, DeclarationFlag]] = {"static": "static", "private": "private"}

    def visit_package_declaration(self, syntax: Syntax) -> int:
        name = last_part(syntax) or syntax
        self.package = ".".join(map(self.text, words_of(name)))
        return self.add("other", syntax, (*map(self.lower, parts_of_type(syntax, *ANNOTATIONS)), self.labels(name)))

    def visit_import_declaration(self, syntax: Syntax) -> int:
        words = words_of(syntax)
        path = self.imported_path(words)
        if child_of_type(syntax, "asterisk") or not words:
            return self.import_all(path)
        flags: list[DeclarationFlag] = ["static"] if child_of_type(syntax, "static") else []
        return self.declare(syntax, words[-1], "import", *flags, value=path)

    def visit_exports_module_directive(self, syntax: Syntax) -> int:
        return self.labels(syntax)

    visit_opens_module_directive = visit_requires_module_directive = visit_exports_module_directive

    def _modifiers(self, syntax: Syntax) -> tuple[list[DeclarationFlag], list[int]]:
        modifiers = child_of_type(syntax, "modifiers")
        decorators = [self.lower(part) for part in parts_of_type(modifiers, *ANNOTATIONS)]
        flags = self.flags_for(part.type for part in modifiers.children) if modifiers else []
        flags += ["override"] if "Override" in map(self.text_of, decorators) else []
        return flags, decorators

    def visit_class_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        flags += ["enum"] if syntax.type == "enum_declaration" else []
        kind: DeclarationKind = "interface" if syntax.type in _INTERFACES else "class"
        with self.declaring(syntax, syntax.child_by_field_name("name"), kind, *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            for clause in parts_of_type(syntax, "superclass", "super_interfaces", "extends_interfaces"):
                draft.bases += self.lower_children(child_of_type(clause, "type_list") or clause)
            self.optional(syntax.child_by_field_name("permits"))
            components = [self._component(part) for part in parts(syntax.child_by_field_name("parameters"))]
            self.field(syntax, "body")
            if syntax.type == "record_declaration":
                self.generate_for_record(syntax, draft, components)
            self.generate_for_lombok(syntax, draft)
        return draft.node

    visit_interface_declaration = visit_enum_declaration = visit_class_declaration
    visit_record_declaration = visit_annotation_type_declaration = visit_class_declaration

    def _type_parameters(self, syntax: Syntax) -> None:
        for variable in parts(syntax.child_by_field_name("type_parameters")):
            bounds = self.lower_children(child_of_type(variable, "type_bound"))
            name = child_of_type(variable, "type_identifier")
            draft = self.draft(name, "type_parameter")
            add_bounds(draft, bounds)
            self.attach(draft, self.add("define", variable, bounds, name))

    def _component(self, syntax: Syntax) -> Field:
        decorators = self._modifiers(syntax)[1]
        name, written = self._name_and_type(syntax)
        is_rest = syntax.type == "spread_parameter"
        written = self.add("list", syntax, (written,)) if is_rest else written
        node = self.declare(syntax, name, "field", type=written, decorators=decorators)
        return Field(name or syntax, node, is_rest=is_rest)

    def visit_enum_constant(self, syntax: Syntax) -> int:
        decorators = self._modifiers(syntax)[1]
        value = self.instance(syntax, self.own_type(syntax), syntax.child_by_field_name("body"))
        name, written = syntax.child_by_field_name("name"), self.own_type(syntax)
        return self.declare(syntax, name, "field", "static", "enum", type=written, value=value, decorators=decorators)

    def visit_field_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        is_local = syntax.type == "local_variable_declaration"
        flags += ["ordered"] if is_local else ["static"] if syntax.type == "constant_declaration" else []
        kind: DeclarationKind = "variable" if is_local else "field"
        shared, declared = self.written_type(syntax.child_by_field_name("type")), []
        declarators = syntax.children_by_field_name("declarator")
        for declarator in declarators:
            written = shared if shared == NONE else self.array_of(shared, declarator.child_by_field_name("dimensions"))
            name, value = declarator.child_by_field_name("name"), self.optional(declarator.child_by_field_name("value"))
            place = syntax if len(declarators) == 1 else declarator
            declared.append(self.declare(place, name, kind, *flags, type=written, value=value, decorators=decorators))
            if name and not is_local:
                is_final = child_of_type(child_of_type(syntax, "modifiers"), "final") is not None
                self.fields.setdefault(self.scope, []).append(Field(name, declared[-1], is_final=is_final))
        return declared[0] if len(declared) == 1 else self.add("block", syntax, declared)

    visit_constant_declaration = visit_local_variable_declaration = visit_field_declaration

    def visit_method_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(syntax)
        body = syntax.child_by_field_name("body")
        flags += [] if body else ["abstract"]
        kind: DeclarationKind = "constructor" if "constructor" in syntax.type else "function"
        with self.declaring(syntax, syntax.child_by_field_name("name"), kind, *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            draft.type = self.written_type(syntax.child_by_field_name("type"), syntax.child_by_field_name("dimensions"))
            self._parameters(syntax.child_by_field_name("parameters"))
            if syntax.type == "compact_constructor_declaration":
                self.compact_constructors[draft.scope] = draft
            self.optional(child_of_type(syntax, "throws"))
            self.optional(body or syntax.child_by_field_name("value"))
        return draft.node

    visit_constructor_declaration = visit_compact_constructor_declaration = visit_method_declaration
    visit_annotation_type_element_declaration = visit_method_declaration

    def visit_lambda_expression(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "function") as draft:
            self._parameters(syntax.child_by_field_name("parameters"))
            self._lambda_body(draft, syntax.child_by_field_name("body"))
        return draft.node

    def _lambda_body(self, draft: Draft, body: Syntax | None) -> None:
        lowered = self.lower(body)
        draft.value = NONE if body and body.type == "block" else lowered

    def _parameters(self, syntax: Syntax | None) -> None:
        for parameter in [syntax] if syntax and syntax.type == "identifier" else parts(syntax):
            if parameter.type == "identifier":
                self.declare(parameter, parameter, "parameter")
            elif parameter.type in ("formal_parameter", "spread_parameter"):
                decorators = self._modifiers(parameter)[1]
                name, written = self._name_and_type(parameter)
                flags: list[DeclarationFlag] = ["rest"] if parameter.type == "spread_parameter" else []
                self.declare(parameter, name, "parameter", *flags, type=written, decorators=decorators)
            else:
                self.lower(parameter)

    def _name_and_type(self, parameter: Syntax) -> tuple[Syntax | None, int]:
        if declarator := child_of_type(parameter, "variable_declarator"):
            written = next(part for part in parts(parameter) if part.type != "modifiers")
            return declarator.child_by_field_name("name"), self.written_type(written)
        field = parameter.child_by_field_name
        return field("name"), self.written_type(field("type"), field("dimensions"))
