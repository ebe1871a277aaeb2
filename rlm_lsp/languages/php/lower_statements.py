"""Lowers PHP's control flow."""

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.php.lower_expressions import ExpressionLowering


class StatementLowering(ExpressionLowering):
    def visit_expression_statement(self, syntax: Syntax) -> int:
        return self.only_child(syntax)

    def visit_return_statement(self, syntax: Syntax) -> int:
        return self.add("return", syntax, self.lower_children(syntax))

    def visit_break_statement(self, syntax: Syntax) -> int:
        return self.add("jump", syntax)

    visit_continue_statement = visit_break_statement

    def visit_goto_statement(self, syntax: Syntax) -> int:
        return self.add("other", syntax, [self.add("label", name, (), name) for name in parts(syntax)])

    visit_named_label_statement = visit_goto_statement

    def visit_global_declaration(self, syntax: Syntax) -> int:
        self.captured.update((self.scope, self.text(name)[1:]) for name in parts(syntax))
        return self.other(syntax)

    def visit_static_variable_declaration(self, syntax: Syntax) -> int:
        """It may hold what an earlier call left in it."""
        value = self.add("other", syntax, (self.optional(syntax.child_by_field_name("value")),))
        return self.bind(syntax.child_by_field_name("name"), value, syntax)

    def visit_if_statement(self, syntax: Syntax) -> int:
        children = []
        for clause in (syntax, *syntax.children_by_field_name("alternative")):
            fields = ("body",) if clause.type == "else_clause" else ("condition", "body")
            children += [self.field(clause, name) for name in fields]
        return self.add("if", syntax, children)

    def visit_while_statement(self, syntax: Syntax) -> int:
        return self.add("loop", syntax, self.lower_children(syntax))

    visit_do_statement = visit_for_statement = visit_while_statement

    def visit_foreach_statement(self, syntax: Syntax) -> int:
        if len(children := parts(syntax)) < 2:
            return self.other(syntax)
        whole, target, header = self.lower(children[0]), children[1], []
        if target.type == "pair":
            key, target = parts(target)[0], parts(target)[-1]
            header.append(self.bind(key, self.take("key", whole), key))
        header.append(self.bind(target, self.take("each", whole), target))
        return self.add("loop", syntax, (*header, *map(self.lower, children[2:])))

    def visit_switch_statement(self, syntax: Syntax) -> int:
        subject, arms = self.field(syntax, "condition"), []
        for case in parts(syntax.child_by_field_name("body")):
            lowered, count = self.lower_children(case), int(case.type == "case_statement")
            arms.append(self.add("arm", case, (*lowered[:count], self.add("block", case, lowered[count:]))))
        return self.add("switch", syntax, (subject, *arms), flags=("falls_through",))

    def visit_match_expression(self, syntax: Syntax) -> int:
        subject, arms = self.field(syntax, "condition"), []
        for arm in parts(syntax.child_by_field_name("body")):
            tests = self.lower_children(arm.child_by_field_name("conditional_expressions"))
            arms.append(self.add("arm", arm, (*tests, self.field(arm, "return_expression"))))
        return self.add("switch", syntax, (subject, *arms))

    def visit_try_statement(self, syntax: Syntax) -> int:
        body, handlers = self.field(syntax, "body"), []
        for clause in (part for part in parts(syntax) if part.type == "catch_clause"):
            error = self.add("cast", clause, (self.lower(None), self.field(clause, "type")))
            name = clause.child_by_field_name("name")
            test = self.bind(name, error, name) if name else error
            handlers.append(self.add("arm", clause, (test, self.field(clause, "body"))))
        final = child_of_type(syntax, "finally_clause")
        return self.add("try", syntax, (body, *handlers, self.field(final, "body") if final else NONE))
