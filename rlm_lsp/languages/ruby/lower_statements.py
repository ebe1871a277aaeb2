"""Lowers Ruby's control flow and patterns."""

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.ruby.lower_expressions import ExpressionLowering

_HANDLERS = ("rescue", "else", "ensure")


class StatementLowering(ExpressionLowering):
    def visit_if(self, syntax: Syntax) -> int:
        children, clause = list[int](), syntax
        while True:
            condition = self.field(clause, "condition")
            if clause.type.startswith("unless"):
                condition = self.add("operation", self.span_of(condition), (condition,), "not")
            body = clause.child_by_field_name("consequence") or clause.child_by_field_name("body")
            children += [condition, self.lower(body)]
            following = clause.child_by_field_name("alternative")
            if not following or following.type != "elsif":
                return self.add("if", syntax, (*children, self.optional(following)))
            clause = following

    visit_unless = visit_if_modifier = visit_unless_modifier = visit_conditional = visit_if

    def visit_while(self, syntax: Syntax) -> int:
        condition = self.field(syntax, "condition")
        if syntax.type.startswith("until"):
            condition = self.add("operation", self.span_of(condition), (condition,), "not")
        return self.add("loop", syntax, (condition, self.field(syntax, "body")))

    visit_until = visit_while_modifier = visit_until_modifier = visit_while

    def visit_for(self, syntax: Syntax) -> int:
        element = self.take("each", self.field(syntax, "value"))
        target = self.bind(syntax.child_by_field_name("pattern"), element, self.span_of(element))
        return self.add("loop", syntax, (target, self.field(syntax, "body")))

    def visit_case(self, syntax: Syntax) -> int:
        subject, arms = self.field(syntax, "value"), []
        for clause in (part for part in parts(syntax) if part.type in ("when", "in_clause", "else")):
            tests = [self._pattern(pattern, subject) for pattern in clause.children_by_field_name("pattern")]
            guard = self.optional(clause.child_by_field_name("guard"))
            body = self.lower(clause) if clause.type == "else" else self.field(clause, "body")
            arms.append(
                self.add("arm", clause, (*tests, body if guard == NONE else self.add("if", clause, (guard, body))))
            )
        return self.add("switch", syntax, (subject, *arms))

    visit_case_match = visit_case

    def visit_match_pattern(self, syntax: Syntax) -> int:
        subject, pattern = self.field(syntax, "value"), syntax.child_by_field_name("pattern")
        return self.add("other", syntax, (subject, self._pattern(pattern, subject) if pattern else NONE))

    visit_test_pattern = visit_match_pattern

    def _pattern(self, syntax: Syntax, subject: int) -> int:
        inner = parts(syntax)
        if syntax.type in ("identifier", "splat_parameter", "hash_splat_parameter"):
            return self.bind(syntax, subject, syntax)
        if syntax.type == "keyword_pattern":
            self.add("label", inner[0], (), inner[0])
            return self._pattern(inner[1], subject) if inner[1:] else self.bind(inner[0], subject, syntax)
        if syntax.type.endswith("_pattern") and syntax.type != "variable_reference_pattern":
            return self.add("other", syntax, [self._pattern(part, self.lower(None)) for part in inner])
        test = self.lower(syntax)
        is_class = self.kind_of(test) in ("name", "member") and self.text_of(test)[:1].isupper()
        return self.add("is", syntax, (subject, test)) if is_class and not self.text_of(test).isupper() else test

    def visit_body_statement(self, syntax: Syntax) -> int:
        if not child_of_type(syntax, "rescue", "ensure"):
            return self.block(syntax)
        first = len(self.rows)
        for child in (part for part in parts(syntax) if part.type not in _HANDLERS):
            self.lower(child)
        self.optional(child_of_type(syntax, "else"))
        rescues = [part for part in parts(syntax) if part.type == "rescue"]
        end = rescues[0].start_byte if rescues else syntax.end_byte
        body = self.add("block", (syntax.start_byte, end), self.orphans_since(first))
        return self.add(
            "try", syntax, (body, *map(self._rescue, rescues), self.optional(child_of_type(syntax, "ensure")))
        )

    visit_begin = visit_body_statement

    def _rescue(self, syntax: Syntax) -> int:
        types = self.lower_children(syntax.child_by_field_name("exceptions")) or [self.lower(None)]
        written = self.add("operation", syntax, types, "|") if types[1:] else types[0]
        error = self.add("cast", syntax, (self.lower(None), written))
        for variable in parts(syntax.child_by_field_name("variable")):
            error = self.bind(variable, error, variable)
        return self.add("arm", syntax, (error, self.field(syntax, "body")))

    def visit_rescue_modifier(self, syntax: Syntax) -> int:
        return self.add(
            "try", syntax, (self.field(syntax, "body"), self.add("arm", syntax, (self.field(syntax, "handler"),)))
        )

    def visit_return(self, syntax: Syntax) -> int:
        values = self.lower_children(child_of_type(syntax, "argument_list"))
        values = [self.add("tuple", syntax, values)] if values[1:] else values
        return self.add("return" if syntax.type == "return" else "jump", syntax, values)

    visit_break = visit_next = visit_redo = visit_retry = visit_return

    def visit_yield(self, syntax: Syntax) -> int:
        """It calls the method's block, and makes no generator."""
        return self.add("other", syntax, self.lower_children(child_of_type(syntax, "argument_list")), "yield")
