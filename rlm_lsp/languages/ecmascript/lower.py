"""Lowers the statements, imports and exports of JavaScript and TypeScript."""

from rlm_lsp.ir.lowering import Name, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.ecmascript.lower_assignments import AssignmentLowering
from rlm_lsp.languages.ecmascript.lower_functions import FUNCTIONS, Binder

_MAX_NAMESPACE_WORDS = 16
_CLASSES = ("class_declaration", "abstract_class_declaration")


class EcmaScriptLowering(AssignmentLowering):
    # Declarations

    def visit_function_declaration(self, syntax: Syntax) -> int:
        return self.named_function(syntax, syntax.child_by_field_name("name"), syntax)

    visit_generator_function_declaration = visit_function_signature = visit_function_declaration

    def visit_lexical_declaration(self, syntax: Syntax) -> int:
        keyword = syntax.children[0].type
        binder = Binder(scope=self.var_scope() if keyword == "var" else None)
        declared = [self._declarator(part, binder, keyword) for part in parts(syntax)]
        return declared[0] if len(declared) == 1 else self.add("other", syntax, declared)

    visit_variable_declaration = visit_using_declaration = visit_lexical_declaration

    def _declarator(self, syntax: Syntax, binder: Binder, keyword: str) -> int:
        name, given = syntax.child_by_field_name("name"), syntax.child_by_field_name("value")
        if not name:
            return self.other(syntax)
        written = self.optional(syntax.child_by_field_name("type"))
        is_fixed = keyword == "const" or (keyword == "var" and binder.scope == self.scope == 0)
        if (
            is_fixed
            and given
            and written == NONE
            and name.type == "identifier"
            and not given.child_by_field_name("name")
        ):
            if given.type in FUNCTIONS:
                return self.named_function(given, name, syntax)
            if given.type == "class":
                return self.visit_class_declaration(given, name=name, place=syntax)
        value = self.optional(given)
        source = self.children_of(value)[0] if self.kind_of(value) == "member" else value
        if self.kind_of(source) == "import" and written == NONE:
            binder = binder._replace(kind="import")
        if name.type == "identifier":
            return self.variable(syntax, name, binder, value, written)
        value = self.lower(None) if value == NONE else value
        return self.bind(name, value if written == NONE else self.add("cast", syntax, (value, written)), binder, syntax)

    def visit_internal_module(self, syntax: Syntax) -> int:
        """`declare module "x"` is a namespace whose name keeps its quotes."""
        name, words = syntax.child_by_field_name("name"), list[Name]()
        while name and name.type in ("nested_identifier", "member_expression"):
            words.insert(0, name.child_by_field_name("property"))
            name = name.child_by_field_name("object")
        first = f'"{self.text(name)[1:-1]}"' if name and name.type == "string" else name
        return self._namespace(syntax, [first, *words][:_MAX_NAMESPACE_WORDS], syntax.child_by_field_name("body"))

    visit_module = visit_internal_module

    def _namespace(self, syntax: Syntax, words: list[Name], body: Syntax | None) -> int:
        with self.declaring(syntax, words[0], "namespace", "partial") as draft:
            if words[1:]:
                self._namespace(syntax, words[1:], body)
            elif body:
                self.block(body)
        return draft.node

    def visit_ambient_declaration(self, syntax: Syntax) -> int:
        if body := child_of_type(syntax, "statement_block"):
            return self._namespace(syntax, ["global"], body)
        return self.only_child(syntax)

    # Imports and exports

    def visit_import_statement(self, syntax: Syntax) -> int:
        if required := child_of_type(syntax, "import_require_clause"):
            module = self.module(required, required.child_by_field_name("source"))
            return self.declare(syntax, required.named_child(0), "import", value=module)
        source, declared = syntax.child_by_field_name("source"), []
        for clause in parts(child_of_type(syntax, "import_clause")):
            module = self.module(source or syntax, source)
            if clause.type == "named_imports":
                declared += [self._specifier(part, module, is_export=False) for part in parts(clause)]
            elif clause.type == "namespace_import":
                declared.append(self.declare(clause, clause.named_child(0), "import", value=module))
            else:
                default = self.member(clause, module, "default")
                declared.append(self.declare(clause, clause, "import", value=default))
        return self.add("other", syntax, declared or [self.module(source or syntax, source)])

    def visit_import_alias(self, syntax: Syntax) -> int:
        return self.declare(syntax, parts(syntax)[0], "import", value=self.lower(parts(syntax)[-1]))

    def _specifier(self, syntax: Syntax, module: int, *, is_export: bool) -> int:
        word = syntax.child_by_field_name("name") or syntax
        name, alias = self.key(word), self.key(syntax.child_by_field_name("alias"))
        value = self.name(word) if module == NONE else self.member(word, module, name)
        return self.declare(syntax, alias or name, "export" if is_export else "import", value=value)

    def visit_export_statement(self, syntax: Syntax) -> int:
        source, clause = syntax.child_by_field_name("source"), child_of_type(syntax, "export_clause")
        if clause:
            module = self.module(source, source) if source else NONE
            return self.add("other", syntax, [self._specifier(part, module, is_export=True) for part in parts(clause)])
        if source and (namespace := child_of_type(syntax, "namespace_export")):
            return self.declare(syntax, self.key(namespace.children[-1]), "export", value=self.module(source, source))
        if source:
            return self.module(source, source, "exported")
        if child_of_type(syntax, "="):
            return self.export_whole(syntax.byte_range, self.only_child(syntax))
        default = child_of_type(syntax, "default")
        if default and (value := syntax.child_by_field_name("value")):
            return self._default_value(syntax, default, value)
        if not (declaration := syntax.child_by_field_name("declaration")):
            return self.other(syntax)
        decorators, first = self.decorators(syntax), len(self.drafts)
        node = (
            self.visit_class_declaration(declaration, decorators)
            if declaration.type in _CLASSES
            else self.lower(declaration)
        )
        if default and (draft := self.draft_of(node)):
            self.declare(default, "default", "export", value=self.add("name", default, (), draft.name))
            return node
        for draft in self.drafts[first:]:
            if draft.scope == self.scope and draft.name:
                draft.flags.append("exported")
        return node

    def _default_value(self, syntax: Syntax, keyword: Syntax, value: Syntax) -> int:
        if value.type in FUNCTIONS:
            return self.function(value, keyword, "exported", place=syntax)
        if value.type == "class":
            node = self.visit_class_declaration(value, self.decorators(syntax), keyword, syntax)
            self.drafts[self.scopes[self.scope].names["default"][-1]].flags.append("exported")
            return node
        lowered = self.lower(value)
        kind = "export" if self.kind_of(lowered) in ("name", "member") else "variable"
        return self.declare(syntax, "default", kind, "exported", value=lowered)  # type: ignore[arg-type]

    # Statements

    def visit_statement_block(self, syntax: Syntax) -> int:
        return self.scoped_block(syntax)

    def visit_return_statement(self, syntax: Syntax) -> int:
        return self.add("return", syntax, self.lower_children(syntax))

    def visit_throw_statement(self, syntax: Syntax) -> int:
        return self.add("throw", syntax, self.lower_children(syntax))

    def visit_break_statement(self, syntax: Syntax) -> int:
        return self.add("jump", syntax, self.lower_children(syntax), syntax.children[0].type)

    visit_continue_statement = visit_break_statement

    def visit_for_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            start, condition, step = (
                self.optional(syntax.child_by_field_name(name)) for name in ("initializer", "condition", "increment")
            )
            loop = self.add("loop", syntax, (step, condition, self.field(syntax, "body")))
            return self.add("block", syntax, (start, loop))

    def visit_while_statement(self, syntax: Syntax) -> int:
        return self.add("loop", syntax, (self.field(syntax, "condition"), self.field(syntax, "body")))

    def visit_do_statement(self, syntax: Syntax) -> int:
        body = self.add("block", syntax, (self.field(syntax, "body"), self.field(syntax, "condition")))
        return self.add("loop", syntax, (body,))

    def visit_for_in_statement(self, syntax: Syntax) -> int:
        subject, keyword = self.field(syntax, "right"), self.text(syntax.child_by_field_name("kind"))
        if child_of_type(syntax, "in"):
            element = self.add("literal", self.span_of(subject), (subject,), "string")
        else:
            element = self.take("each", subject)
            element = self.take("await", element) if child_of_type(syntax, "await") else element
        binder = Binder(scope=self.var_scope() if keyword == "var" else None) if keyword else None
        with self.block_scope():
            target = self.bind(syntax.child_by_field_name("left"), element, binder)
            return self.add("loop", syntax, (target, self.field(syntax, "body")))

    def visit_switch_statement(self, syntax: Syntax) -> int:
        """Cases with no statements between them are one arm."""
        subject, arms, tests, is_default = self.field(syntax, "value"), [], [], False
        cases = parts(syntax.child_by_field_name("body"))
        with self.block_scope():
            for case in cases:
                test, statements = case.child_by_field_name("value"), case.children_by_field_name("body")
                tests.append(self.optional(test))
                is_default |= test is None
                if statements or case is cases[-1]:
                    body = self.add("block", case, [self.lower(statement) for statement in statements])
                    arms.append(self.add("arm", case, (*(() if is_default else tests), body)))
                    tests, is_default = [], False
        return self.add("switch", syntax, (subject, *arms), flags=("falls_through",))

    def visit_try_statement(self, syntax: Syntax) -> int:
        body, handler = self.field(syntax, "body"), self.optional(syntax.child_by_field_name("handler"))
        finalizer = syntax.child_by_field_name("finalizer")
        return self.add("try", syntax, (body, handler, self.field(finalizer, "body") if finalizer else NONE))

    def visit_catch_clause(self, syntax: Syntax) -> int:
        with self.block_scope():
            caught = syntax.child_by_field_name("parameter")
            error = self.bind(caught, self.lower(None), Binder()) if caught else NONE
            self.optional(syntax.child_by_field_name("type"))
            return self.add("arm", syntax, (error, self.field(syntax, "body")))
