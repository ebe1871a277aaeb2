"""Lowers Go's declarations and statements."""

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.go.lower_expressions import ExpressionLowering

_TYPE_KINDS: dict[str, DeclarationKind] = {"struct_type": "class", "interface_type": "interface"}
_WITH_SUCCESS = ("index", "cast", "take")
"""The kinds of expression that can also give whether they succeeded, as in `value, ok := table[key]`."""


class GoLowering(ExpressionLowering):
    # Declarations

    def visit_package_clause(self, syntax: Syntax) -> int:
        name = syntax.named_child(0)
        self.package = self.text(name)
        return self.add("label", syntax, (), name)

    def visit_import_spec(self, syntax: Syntax) -> int:
        """Without a written name, the package's own name is in view, which only its files can tell."""
        path, name = syntax.child_by_field_name("path"), syntax.child_by_field_name("name")
        module = self.add("import", path or syntax, (), self.text(path)[1:-1])
        if name and name.type == "dot":
            return self.import_all(module)
        if name and name.type == "blank_identifier":
            return module
        return self.declare(syntax, name, "import", value=module)

    def visit_function_declaration(self, syntax: Syntax) -> int:
        return self.function(syntax, syntax.child_by_field_name("name"))

    visit_method_declaration = visit_function_declaration

    def visit_type_spec(self, syntax: Syntax) -> int:
        """`type Celsius float64` is a class whose `type` is the underlying one, since it has none of its methods."""
        written = syntax.child_by_field_name("type")
        has_body = written is not None and written.type in _TYPE_KINDS
        kind: DeclarationKind = _TYPE_KINDS[written.type] if written and has_body else "class"
        kind = "alias" if syntax.type == "type_alias" and not has_body else kind
        with self.declaring(syntax, syntax.child_by_field_name("name"), kind) as draft:
            self.type_parameters(syntax)
            if written and has_body:
                self.type_body(written, draft)
            else:
                draft.type = self.lower(written)
        return draft.node

    visit_type_alias = visit_type_spec

    def visit_const_declaration(self, syntax: Syntax) -> int:
        """A constant with no value repeats the type of the one before it."""
        declared, written = [], NONE
        for spec in parts(syntax):
            if spec.child_by_field_name("value"):
                written = self.optional(spec.child_by_field_name("type"))
            declared.append(self._variables(spec, written))
        return self.add("other", syntax, declared)

    def visit_var_spec(self, syntax: Syntax) -> int:
        return self._variables(syntax, self.optional(syntax.child_by_field_name("type")))

    def _variables(self, syntax: Syntax, written: int) -> int:
        names = [name for name in syntax.children_by_field_name("name") if name.is_named]
        values = self._values(syntax.child_by_field_name("value"), len(names))
        flags: list[DeclarationFlag] = ["ordered"] if self.scope else []
        declared = [
            self.declare(
                syntax, None if self.text(name) == "_" else name, "variable", *flags, type=written, value=value
            )
            for name, value in zip(names, values, strict=True)
        ]
        return declared[0] if len(declared) == 1 else self.add("other", syntax, declared)

    def _values(self, syntax: Syntax | None, count: int) -> list[int]:
        values = self.lower_children(syntax) if not syntax or syntax.type == "expression_list" else [self.lower(syntax)]
        if len(values) == 1 and count > 1:
            if self.kind_of(values[0]) not in _WITH_SUCCESS:
                return [self.part(values[0], position) for position in range(count)]
            values.append(self.add("literal", self.span_of(values[0]), (), "bool"))
        return (values + [NONE] * count)[:count]

    def visit_short_var_declaration(self, syntax: Syntax) -> int:
        count = len(parts(syntax.child_by_field_name("left")))
        values = self._values(syntax.child_by_field_name("right"), max(count, 1))
        return self._bind(syntax, values) if count else values[0]

    visit_assignment_statement = visit_receive_statement = visit_short_var_declaration

    def _bind(self, syntax: Syntax, values: list[int]) -> int:
        """`:=` only assigns to a name that its scope already has."""
        operator, bound = self.text(syntax.child_by_field_name("operator")), []
        declares = child_of_type(syntax, ":=")
        for target, given in zip(parts(syntax.child_by_field_name("left")), values, strict=False):
            name, value = self.text(target), self.lower(None) if given == NONE else given
            if name == "_":
                bound.append(self.add("other", target, (value, self.add("label", target, (), target))))
            elif declares and target.type == "identifier" and name not in self.scopes[self.scope].names:
                bound.append(self.declare(syntax, target, "variable", "ordered", value=value))
            else:
                bound.append(
                    self.add("assign", syntax, (self.lower(target), value), operator if operator != "=" else "")
                )
        return bound[0] if len(bound) == 1 else self.add("other", syntax, bound)

    # Statements

    def visit_block(self, syntax: Syntax) -> int:
        return self.scoped_block(syntax)

    def visit_inc_statement(self, syntax: Syntax) -> int:
        operands = (self.only_child(syntax), self.add("literal", syntax, (), "int"))
        return self.add("assign", syntax, operands, syntax.children[-1].type)

    visit_dec_statement = visit_inc_statement

    def visit_send_statement(self, syntax: Syntax) -> int:
        return self.add("operation", syntax, (self.field(syntax, "channel"), self.field(syntax, "value")), "<-")

    def visit_go_statement(self, syntax: Syntax) -> int:
        return self.add("other", syntax, self.lower_children(syntax), syntax.children[0].type)

    visit_defer_statement = visit_go_statement

    def visit_return_statement(self, syntax: Syntax) -> int:
        values = self.lower_children(child_of_type(syntax, "expression_list"))
        return self.add("return", syntax, [self.add("tuple", syntax, values)] if len(values) > 1 else values)

    def visit_break_statement(self, syntax: Syntax) -> int:
        return self.add("jump", syntax, self.lower_children(syntax), syntax.children[0].type)

    visit_continue_statement = visit_goto_statement = visit_break_statement

    def visit_if_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            start = self.optional(syntax.child_by_field_name("initializer"))
            branches = [self.field(syntax, name) for name in ("condition", "consequence")]
            node = self.add("if", syntax, (*branches, self.optional(syntax.child_by_field_name("alternative"))))
            return self._after(start, node)

    def _after(self, start: int, node: int) -> int:
        return node if start == NONE else self.add("block", self.span_of(node), (start, node))

    def visit_for_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            start, header = NONE, parts(syntax)[:-1]
            if clause := child_of_type(syntax, "for_clause"):
                start = self.optional(clause.child_by_field_name("initializer"))
                header = [part for name in ("update", "condition") if (part := clause.child_by_field_name(name))]
            return self._after(start, self.add("loop", syntax, (*map(self.lower, header), self.field(syntax, "body"))))

    def visit_range_clause(self, syntax: Syntax) -> int:
        subject = self.field(syntax, "right")
        count = len(parts(syntax.child_by_field_name("left")))
        values = [self.take("key", subject), *([self.take("each", subject)] if count > 1 else [])]
        return self._bind(syntax, values) if count else values[0]

    def visit_expression_switch_statement(self, syntax: Syntax) -> int:
        with self.block_scope():
            start = self.optional(syntax.child_by_field_name("initializer"))
            subject = self.field(syntax, "value")
            alias = next(iter(parts(syntax.child_by_field_name("alias"))), None)
            cases = [part for part in parts(syntax) if part.type.endswith("_case")]
            arms = [self._arm(case, subject, alias) for case in cases]
            return self._after(start, self.add("switch", syntax, (subject, *arms)))

    visit_type_switch_statement = visit_select_statement = visit_expression_switch_statement

    def _arm(self, syntax: Syntax, subject: int, alias: Syntax | None) -> int:
        """A type switch declares its variable anew in each arm, with that arm's type if it names just one."""
        with self.block_scope():
            types = [self.lower(part) for part in syntax.children_by_field_name("type") if part.is_named]
            tests = [self.add("is", self.span_of(written), (subject, written)) for written in types]
            tests += self.lower_children(syntax.child_by_field_name("value"))
            tests.append(self.optional(syntax.child_by_field_name("communication")))
            narrowed = types[0] if len(types) == 1 else NONE
            variable = (
                self.declare(alias, alias, "variable", "ordered", type=narrowed, value=subject) if alias else NONE
            )
            statements = self.optional(child_of_type(syntax, "statement_list"))
            return self.add("arm", syntax, (*tests, self.add("block", syntax, (variable, statements))))
