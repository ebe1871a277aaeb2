"""Lowers PHP's namespaces, imports, classes and functions."""

import re

from rlm_lsp.ir.lowering import Draft, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.php.lower_docs import Tag
from rlm_lsp.languages.php.lower_statements import StatementLowering

_MODIFIERS: dict[str, DeclarationFlag] = {"static": "static", "private": "private", "abstract": "abstract"}
_RELATION = re.compile(r"(?:belongsTo|has(?:One|Many)|morph(?:One|Many|To|edByMany))(?:Many|Through)?")


class PhpLowering(StatementLowering):
    # Namespaces and imports

    def visit_program(self, syntax: Syntax) -> int:
        """`namespace Shop;` holds all that follows it, up to the next one."""
        sections: list[list[Syntax]] = [[]]
        for child in parts(syntax):
            if child.type == "namespace_definition":
                sections.append([])
            sections[-1].append(child)
        lowered = list(map(self.lower, sections[0]))
        for header, *statements in sections[1:]:
            name = header.child_by_field_name("name")
            self.namespace, self.imported = self.text(name), {}
            self.package = self.package or self.namespace
            place = (header.start_byte, (statements or [header])[-1].end_byte)
            with self.declaring(place, name, "namespace") as draft:
                for statement in (*parts(header.child_by_field_name("body")), *statements):
                    self.lower(statement)
            lowered.append(draft.node)
        return self.add("block", syntax, lowered)

    def visit_namespace_use_declaration(self, syntax: Syntax) -> int:
        root, declared = self.text(child_of_type(syntax, "namespace_name")), []
        if prefix := child_of_type(syntax, "namespace_name"):
            declared.append(self.add("label", prefix, (), prefix))
        for clause in parts(syntax.child_by_field_name("body") or syntax):
            if not (name := child_of_type(clause, "name", "qualified_name")):
                continue
            is_type = not any(child_of_type(part, "function", "const") for part in (syntax, clause))
            value = self.qualified(name.byte_range, root, is_type=is_type)
            alias = clause.child_by_field_name("alias") or child_of_type(name, "name") or name
            if is_type:
                self.imported[self.text(alias)] = f"{root}\\{self.text(name)}".strip("\\")
            declared.append(self.declare(clause, alias, "import", value=value))
        return self.add("other", syntax, declared)

    # Types

    def visit_class_declaration(self, syntax: Syntax) -> int:
        kind: DeclarationKind = "interface" if syntax.type == "interface_declaration" else "class"
        flags: list[DeclarationFlag] = ["enum"] if syntax.type == "enum_declaration" else []
        name, tags = syntax.child_by_field_name("name"), self.tags_before(syntax)
        with self.declaring(syntax, name, kind, *flags, decorators=self._attributes(syntax)) as draft:
            self._templates(tags)
            self._bases(syntax, draft, tags)
            self._magic_members(tags)
            self.field(syntax, "body")
        return draft.node

    visit_interface_declaration = visit_trait_declaration = visit_class_declaration
    visit_enum_declaration = visit_anonymous_class = visit_class_declaration

    def _templates(self, tags: list[Tag]) -> None:
        for reader in self.readers(tags, "template", "template-covariant", "template-contravariant"):
            name = reader.word()
            bound = reader.type() if reader.skip("of", "as") else NONE
            self.declare(name[1], name, "type_parameter", type=bound)

    def _bases(self, syntax: Syntax, draft: Draft, tags: list[Tag]) -> None:
        """`@extends Box<Cart>` takes the place of the bare `Box`."""
        documented = (reader.type() for reader in self.readers(tags, "extends", "implements", "template-extends"))
        generic = {self.text_of(self.children_of(base)[0]): base for base in documented if self.children_of(base)}
        for clause in ("base_clause", "class_interface_clause"):
            for base in map(self.class_name, parts(child_of_type(syntax, clause))):
                draft.bases.append(generic.get(self.text_of(base), base))
                if clause == "base_clause":
                    self.superclasses[draft.number] = draft.bases[-1]
        draft.bases += (base for reader in self.readers(tags, "mixin") if (base := reader.type()) != NONE)

    def _magic_members(self, tags: list[Tag]) -> None:
        for reader in self.readers(tags, "property", "property-read", "property-write"):
            written, name = reader.type(), reader.word()
            self.declare(name[1], name, "field", type=written)
        for reader in self.readers(tags, "method"):
            reader.skip("static")
            written = reader.type()
            if reader.peek().isidentifier():
                name = reader.word()
                with self.declaring(name[1], name, "function", "abstract") as draft:
                    draft.type = written

    def visit_use_declaration(self, syntax: Syntax) -> int:
        """A trait is a base that is looked in before the parent, and `as` gives a method another name."""
        traits = [self.class_name(part) for part in parts(syntax) if part.type != "use_list"]
        if owner := self.enclosing("class"):
            owner.bases[:0] = traits
        lowered = list(traits)
        for clause in parts(child_of_type(syntax, "use_list")):
            method, *others = (part for part in parts(clause) if part.type != "visibility_modifier")
            if method.type == "name":
                value = self.member(method, self.add("operation", syntax, traits, "or"), method, "symbol")
            else:
                value = self.flag(self.lower(method), "symbol")
            if clause.type == "use_instead_of_clause":
                lowered.append(self.declare(clause, self.text_of(value), "import", value=value))
                lowered += map(self.class_name, others)
            else:
                lowered.append(self.declare(clause, others[0], "import", "exported", value=value) if others else value)
        return self.add("other", syntax, lowered)

    def visit_object_creation_expression(self, syntax: Syntax) -> int:
        anonymous = child_of_type(syntax, "anonymous_class")
        written = self.lower(None) if anonymous else self.class_name(next(iter(parts(syntax)), None))
        arguments = self.lower_children(child_of_type(anonymous or syntax, "arguments"))
        return self.add("new", syntax, (written, *arguments, self.optional(anonymous)))

    def _attributes(self, syntax: Syntax) -> list[int]:
        found = []
        for attribute in (one for group in parts(child_of_type(syntax, "attribute_list")) for one in parts(group)):
            name = self.flag(self.class_name(next(iter(parts(attribute)), None)), "decorator")
            arguments = self.lower_children(attribute.child_by_field_name("parameters"))
            found.append(self.add("call", attribute, (name, *arguments)))
        return found

    def _modifiers(self, syntax: Syntax) -> list[DeclarationFlag]:
        written = (self.text(child).lower() for child in syntax.children if child.type.endswith("_modifier"))
        return [_MODIFIERS[word] for word in written if word in _MODIFIERS]

    # Properties and constants

    def visit_property_declaration(self, syntax: Syntax) -> int:
        decorators, written, declared = self._attributes(syntax), self._declared_type(syntax), []
        for element in (part for part in parts(syntax) if part.type == "property_element"):
            name = child_of_type(element.child_by_field_name("name"), "name")
            value, flags = self.optional(element.child_by_field_name("default_value")), self._modifiers(syntax)
            declared.append(
                self.declare(syntax, name, "field", *flags, type=written, value=value, decorators=decorators)
            )
        return self.add("other", syntax, (*declared, self.optional(child_of_type(syntax, "property_hook_list"))))

    def _declared_type(self, syntax: Syntax) -> int:
        written = self.optional(syntax.child_by_field_name("type"))
        for reader in self.readers(self.tags_before(syntax), "var"):
            written = self.better_type(written, reader.type())
        return written

    def visit_const_declaration(self, syntax: Syntax) -> int:
        declared, flags = self._attributes(syntax), self._modifiers(syntax)
        written = self._declared_type(syntax)
        for element in (parts(part) for part in parts(syntax) if part.type == "const_element"):
            value = self.lower(element[-1] if element[1:] else None)
            declared.append(self.declare(syntax, element[0], "field", "static", *flags, type=written, value=value))
        return self.add("other", syntax, declared)

    def visit_enum_case(self, syntax: Syntax) -> int:
        decorators, value = self._attributes(syntax), self.optional(syntax.child_by_field_name("value"))
        name, own = syntax.child_by_field_name("name"), self.add("self_type", (syntax.start_byte, syntax.start_byte))
        return self.declare(syntax, name, "field", "static", type=own, value=value, decorators=decorators)

    # Functions

    def visit_function_definition(self, syntax: Syntax) -> int:
        name, body = syntax.child_by_field_name("name"), syntax.child_by_field_name("body")
        kind: DeclarationKind = "constructor" if self.text(name) == "__construct" else "function"
        flags, tags = self._modifiers(syntax), self.tags_before(syntax)
        flags += [] if body or "abstract" in flags else ["abstract"]
        captured = self.lower_children(child_of_type(syntax, "anonymous_function_use_clause"))
        with self.declaring(syntax, name, kind, *flags, decorators=self._attributes(syntax)) as draft:
            self.captured.update((self.scope, self.text_of(variable)) for variable in captured)
            self._templates(tags)
            self._parameters(syntax.child_by_field_name("parameters"), tags)
            draft.type = self.optional(syntax.child_by_field_name("return_type"))
            for reader in self.readers(tags, "return"):
                draft.type = self.better_type(draft.type, reader.type())
            for reader in self.readers(tags, "throws"):
                reader.type()
            lowered = self.optional(body)
            draft.value = lowered if syntax.type == "arrow_function" else NONE
        if syntax.type == "method_declaration" and self.children_of(lowered):
            self._relation(syntax, self.children_of(lowered)[-1])
        return draft.node

    visit_method_declaration = visit_anonymous_function = visit_arrow_function = visit_function_definition

    def _relation(self, method: Syntax, last: int) -> None:
        """A model's method that ends in `return $this->hasMany(Page::class)` is read as a property too."""
        call, node = NONE, (self.children_of(last) or [NONE])[0] if self.kind_of(last) == "return" else NONE
        while self.kind_of(node) in ("call", "member"):
            call, node = node if self.kind_of(node) == "call" else call, self.children_of(node)[0]
        callee, *arguments = self.children_of(call) or [NONE]
        if self.kind_of(node) != "self" or not _RELATION.fullmatch(self.text_of(callee)):
            return
        is_named = arguments and self.kind_of(arguments[0]) == "other" and self.text_of(arguments[0]) == "class"
        written, place = self.children_of(arguments[0])[0] if is_named else self.lower(None), self.span_of(call)
        if "Many" in self.text_of(callee):
            module = self.add("import", place, (), "Illuminate\\Database\\Eloquent")
            collection = self.member(place, module, "Collection", "path", "type")
            written = self.add("generic", place, (collection, self.lower(None), written))
        self.declare(method, method.child_by_field_name("name"), "field", "generated", type=written)

    def visit_property_hook(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "function") as draft:
            self._parameters(child_of_type(syntax, "formal_parameters"), [])
            self.field(syntax, "body")
        return draft.node

    def _parameters(self, syntax: Syntax | None, tags: list[Tag]) -> None:
        documented = {}
        for reader in self.readers(tags, "param"):
            written = reader.type()
            documented[reader.word()[0]] = written
        for parameter in parts(syntax):
            variable = parameter.child_by_field_name("name")
            name = child_of_type(child_of_type(variable, "variable_name") or variable, "name")
            decorators = self._attributes(parameter)
            written = self.better_type(self._declared_type(parameter), documented.get(self.text(name), NONE))
            default = self.optional(parameter.child_by_field_name("default_value"))
            flags: list[DeclarationFlag] = ["rest"] if parameter.type == "variadic_parameter" else []
            flags += ["optional"] if default != NONE else []
            self.declare(parameter, name, "parameter", *flags, type=written, value=default, decorators=decorators)
            if parameter.type == "property_promotion_parameter" and (owner := self.enclosing("class")):
                self.declare(parameter, name, "field", *self._modifiers(parameter), type=written, scope=owner.inner)
                self.optional(child_of_type(parameter, "property_hook_list"))
