"""Lowers Kotlin's declarations. An extension's receiver is its `owner`."""

from collections.abc import Mapping
from typing import ClassVar

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Draft, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import MEMBER_HOLDERS, DeclarationFlag, DeclarationKind
from rlm_lsp.languages.kotlin.lower_expressions import TYPES, VARIABLES, ExpressionLowering
from rlm_lsp.languages.shared.lower_nominal import first_part, last_part, parts_of_type, words_of


class KotlinLowering(ExpressionLowering):
    modifier_flags: ClassVar[Mapping[str, DeclarationFlag]] = {
        "private": "private",
        "override": "override",
        "enum": "enum",
        "vararg": "rest",
        "expect": "partial",
        "actual": "partial",
    }

    def _spelling(self, name: Syntax | tuple[str, Span] | str) -> tuple[str, Span]:
        text, word = super()._spelling(name)
        if isinstance(name, Syntax) and len(text) > 2 and text[0] == "`":
            return text[1:-1], (word[0] + 1, word[1] - 1)
        return text, word

    def visit_package_header(self, syntax: Syntax) -> int:
        self.package = ".".join(self.text(word).strip("`") for word in words_of(syntax))
        return self.labels(syntax)

    def visit_import(self, syntax: Syntax) -> int:
        words = words_of(first_part(syntax))
        path = self.imported_path(words)
        if child_of_type(syntax, "*") or not words:
            return self.import_all(path)
        return self.declare(syntax, words_of(syntax)[-1], "import", value=path)

    def _modifiers(self, modifiers: Syntax | None) -> tuple[list[DeclarationFlag], list[int]]:
        decorators = [self.lower(part) for part in parts_of_type(modifiers, "annotation")]
        return self.flags_for(self._modifier_words(modifiers)), decorators

    def _modifier_words(self, modifiers: Syntax | None) -> list[str]:
        return [self.text(part) for part in parts(modifiers) if part.type != "annotation"]

    def _type_parameters(self, syntax: Syntax) -> None:
        for variable in parts(child_of_type(syntax, "type_parameters")):
            self.declare(variable, child_of_type(variable, "identifier"), "type_parameter", type=self.type_in(variable))
        for constraint in parts(child_of_type(syntax, "type_constraints")):
            if name := child_of_type(constraint, "identifier"):
                self.name(name, "type")
                self.bound_by(self.text(name), [self.lower(last_part(constraint))])

    # Types

    def visit_type_alias(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(child_of_type(syntax, "modifiers"))
        with self.declaring(
            syntax, syntax.child_by_field_name("type"), "alias", *flags, decorators=decorators
        ) as draft:
            self._type_parameters(syntax)
            draft.type = self.type_in(syntax)
        return draft.node

    def visit_class_declaration(self, syntax: Syntax) -> int:
        modifiers, is_companion = child_of_type(syntax, "modifiers"), syntax.type == "companion_object"
        flags, decorators = self._modifiers(modifiers)
        flags += ["companion"] if is_companion else []
        is_nested = self._holder() is not None and syntax.type != "object_literal"
        flags += ["static"] if is_nested and "inner" not in self._modifier_words(modifiers) else []
        kind: DeclarationKind = "object" if syntax.type != "class_declaration" else "class"
        kind = "interface" if child_of_type(syntax, "interface") else kind
        name = syntax.child_by_field_name("name") or ("Companion" if is_companion else None)
        with self.declaring(syntax, name, kind, *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            self._header(syntax, draft)
            self.optional(child_of_type(syntax, "class_body", "enum_class_body"))
        return draft.node

    visit_object_declaration = visit_companion_object = visit_object_literal = visit_class_declaration

    def _header(self, syntax: Syntax, holder: Draft) -> None:
        """The primary constructor has the word of no name. The calls of the bases' constructors are its body."""
        primary = child_of_type(syntax, "primary_constructor")
        if not primary:
            self._bases(syntax, holder)
            return
        flags, decorators = self._modifiers(child_of_type(primary, "modifiers"))
        properties = []
        with self.declaring(primary, "constructor", "constructor", *flags, decorators=decorators):
            for parameter in parts(child_of_type(primary, "class_parameters")):
                properties += self._class_parameter(parameter, holder)
            self._bases(syntax, holder)
        if "data" in self._modifier_words(child_of_type(syntax, "modifiers")):
            with self.declaring((primary.end_byte, primary.end_byte), "copy", "function", "generated") as copy:
                copy.type = self.add("self_type", (primary.end_byte, primary.end_byte))
                for name, written in properties:
                    self.declare(name, name, "parameter", "generated", "optional", type=written)

    def _class_parameter(self, syntax: Syntax, holder: Draft) -> list[tuple[Syntax, int]]:
        """The name and type of the property that it declares, if any."""
        flags, decorators = self._modifiers(child_of_type(syntax, "modifiers"))
        name, written, default = child_of_type(syntax, "identifier"), self.type_in(syntax), self._initializer(syntax)
        own: list[DeclarationFlag] = ["ordered", *(flag for flag in flags if flag == "rest")]
        own += ["optional"] if default != NONE else []
        if not name or not child_of_type(syntax, "val", "var"):
            self.declare(syntax, name, "parameter", *own, type=written, value=default, decorators=decorators)
            return []
        held = self.add("list", syntax, (written,)) if "rest" in flags else written
        flags = [flag for flag in flags if flag != "rest"]
        self.declare(syntax, name, "field", *flags, type=held, value=default, decorators=decorators, scope=holder.inner)
        self.declare(syntax, name, "parameter", "generated", *own, type=written, value=default)
        return [(name, written)]

    def _bases(self, syntax: Syntax, holder: Draft) -> None:
        for specifier in parts(child_of_type(syntax, "delegation_specifiers")):
            base = last_part(specifier) or specifier
            holder.bases.append(written := self.lower(base if base.type in TYPES else first_part(base)))
            if base.type == "constructor_invocation":
                self.add("new", base, (written, *self.lower_children(last_part(base))))
            elif base.type == "explicit_delegation":
                self.lower(last_part(base))

    def visit_enum_entry(self, syntax: Syntax) -> int:
        decorators = self._modifiers(child_of_type(syntax, "modifiers"))[1]
        written = self.own_type(syntax)
        value = self.add(
            "new", syntax, (self.own_type(syntax), *self.lower_children(child_of_type(syntax, "value_arguments")))
        )
        if body := child_of_type(syntax, "class_body"):
            with self.declaring(body, None, "object") as draft:
                draft.bases = [written]
                self.lower(body)
            value = self.add("block", syntax, (value, draft.node))
        name = child_of_type(syntax, "identifier")
        return self.declare(syntax, name, "field", "static", "enum", type=written, value=value, decorators=decorators)

    def _holder(self) -> Draft | None:
        draft = self.scopes[self.scope].declaration
        return draft if draft and draft.kind in MEMBER_HOLDERS else None

    # Functions

    def visit_function_declaration(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(child_of_type(syntax, "modifiers"))
        body = child_of_type(syntax, "function_body")
        flags += [] if body else ["abstract"]
        name = syntax.child_by_field_name("name")
        with self.declaring(syntax, name, "function", *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            for part in parts(syntax):
                if part.type == "function_value_parameters":
                    draft.owner, draft.type = draft.type, NONE
                    self._parameters(part)
                elif part.type in TYPES:
                    draft.type = self.lower(part)
            draft.value = self._body(body)
        return draft.node

    visit_anonymous_function = visit_function_declaration

    def _body(self, body: Syntax | None) -> int:
        """The expression that is its result, if it is written as one."""
        lowered = self.optional(last_part(body))
        return lowered if child_of_type(body, "=") else NONE

    def _parameters(self, syntax: Syntax | None) -> None:
        inner = parts(syntax)
        for at, parameter in enumerate(inner):
            if parameter.type != "parameter":
                continue
            before = inner[at - 1] if at and inner[at - 1].type == "parameter_modifiers" else None
            after = next(
                (p for p in inner[at + 1 : at + 2] if p.type not in ("parameter", "parameter_modifiers")), None
            )
            flags, decorators = self._modifiers(before)
            flags += ["optional", "ordered"] if after else ["ordered"]
            written, default = self.type_in(parameter), self.optional(after)
            name = first_part(parameter)
            self.declare(parameter, name, "parameter", *flags, type=written, value=default, decorators=decorators)

    def visit_secondary_constructor(self, syntax: Syntax) -> int:
        flags, decorators = self._modifiers(child_of_type(syntax, "modifiers"))
        word = child_of_type(syntax, "constructor")
        with self.declaring(syntax, word, "constructor", *flags, decorators=decorators) as draft:
            self._parameters(child_of_type(syntax, "function_value_parameters"))
            if call := child_of_type(syntax, "constructor_delegation_call"):
                built = self.own_type(call) if child_of_type(call, "this") else self.base_type(call)
                self.add("new", call, (built, *self.lower_children(last_part(call))))
            self.optional(child_of_type(syntax, "block"))
        return draft.node

    def visit_lambda_literal(self, syntax: Syntax) -> int:
        """One with no arrow has a parameter `it`, which is in view only if its type turns out to take an argument."""
        parameters = child_of_type(syntax, "lambda_parameters")
        with self.declaring(syntax, None, "function") as draft:
            if not child_of_type(syntax, "->"):
                self.declare((syntax.start_byte, syntax.start_byte), "it", "parameter", "optional", "generated")
            for at, parameter in enumerate(parts(parameters)):
                if parameter.type == "multi_variable_declaration":
                    self.declare(parameter, f"({at})", "parameter")
                    self.bind(parameter, self.add("name", parameter, (), f"({at})"))
                else:
                    self.declare(parameter, first_part(parameter), "parameter", type=self.type_in(parameter))
            with self.block_scope():
                draft.value = self.block_of(syntax, [part for part in parts(syntax) if part != parameters])
        return draft.node

    # Properties

    def _initializer(self, syntax: Syntax) -> int:
        sign = child_of_type(syntax, "=")
        return self.optional(next((p for p in parts(syntax) if sign and p.start_byte >= sign.end_byte), None))

    def _value(self, syntax: Syntax) -> int:
        """That of a delegated property is what its delegate's `getValue` returns."""
        if not (delegate := child_of_type(syntax, "property_delegate")):
            return self._initializer(syntax)
        getter = self.member(delegate, self.lower(delegate), "getValue")
        return self.add("call", delegate, (getter, self.lower(None), self.lower(None)))

    def visit_property_declaration(self, syntax: Syntax) -> int:
        if not (variable := child_of_type(syntax, *VARIABLES)):
            return self.other(syntax)
        flags, decorators = self._modifiers(child_of_type(syntax, "modifiers"))
        if variable.type == "multi_variable_declaration":
            return self.bind(variable, self.lower(last_part(syntax)))
        name, accessors = child_of_type(variable, "identifier"), parts_of_type(syntax, "getter", "setter")
        if not child_of_type(syntax, *TYPES) and not any(child_of_type(part, "function_body") for part in accessors):
            kind: DeclarationKind = "field" if self._holder() else "variable"
            flags += ["ordered"] if self.scope and kind == "variable" else []
            written, value = self.type_in(variable), self._value(syntax)
            return self.declare(syntax, name, kind, *flags, type=written, value=value, decorators=decorators)
        with self.declaring(syntax, name, "property", *flags, decorators=decorators) as draft:
            self._type_parameters(syntax)
            draft.owner, draft.type, draft.value = self.type_in(syntax), self.type_in(variable), self._value(syntax)
            for accessor in accessors:
                self._accessor(accessor, draft)
        return draft.node

    def _accessor(self, syntax: Syntax, property_: Draft) -> None:
        self._modifiers(child_of_type(syntax, "modifiers"))
        with self.block_scope():
            for name in ("field", child_of_type(syntax, "identifier")):
                if name:
                    self.local(syntax.children[0], name, type=property_.type, value=property_.value)
            self.type_in(syntax)
            result = self._body(child_of_type(syntax, "function_body"))
        if syntax.type == "getter" and result != NONE:
            property_.value = result
