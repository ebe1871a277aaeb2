"""Lowers C#'s statements and patterns."""

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.csharp.lower_objects import ObjectLowering
from rlm_lsp.languages.shared.lower_nominal import first_part, last_part, parts_of_type, words_of

_DESIGNATIONS = ("parenthesized_variable_designation", "tuple_pattern")


class StatementLowering(ObjectLowering):
    visit_block = visit_using_statement = visit_fixed_statement = ObjectLowering.scoped_block
    visit_lock_statement = visit_local_declaration_statement = ObjectLowering.block

    # Variables

    def visit_variable_declaration(self, syntax: Syntax) -> int:
        written, declared = self.written_type(syntax.child_by_field_name("type")), []
        for declarator in parts_of_type(syntax, "variable_declarator"):
            value, name = self.initializer(declarator), first_part(declarator) or declarator
            is_single = name.type == "identifier"
            declared.append(
                self.local(declarator, name, type=written, value=value) if is_single else self._bind(name, value)
            )
        return declared[0] if len(declared) == 1 else self.add("block", syntax, declared)

    def initializer(self, syntax: Syntax) -> int:
        sign = child_of_type(syntax, "=")
        value = sign.next_sibling if sign else None
        while value and value.is_extra:
            value = value.next_sibling
        return self.optional(value)

    def visit_declaration_expression(self, syntax: Syntax) -> int:
        """As an argument, `out var x` has neither a type nor a value, and takes its parameter's type."""
        return self._bind(syntax, NONE)

    def visit_assignment_expression(self, syntax: Syntax) -> int:
        left = syntax.child_by_field_name("left")
        if left and left.type in ("declaration_expression", "tuple_expression"):
            return self._bind(left, self.field(syntax, "right"))
        return self.assignment(syntax)

    def _bind(self, target: Syntax, value: int, written: int = NONE, declares: bool = False) -> int:
        if target.type in ("declaration_expression", "declaration_pattern"):
            written = self.written_type(target.child_by_field_name("type"))
            return self._bind(target.children[-1], value, written, declares=True)
        if target.type == "argument":
            return self._bind(target.children[-1], value)
        if target.type in ("tuple_expression", *_DESIGNATIONS):
            value, declares = self.lower(None) if value == NONE else value, target.type in _DESIGNATIONS
            bound = [self._bind(part, self.part(value, at), NONE, declares) for at, part in enumerate(parts(target))]
            return self.add("block", target, bound)
        if declares:
            return self.local(target, target if target.type == "identifier" else None, type=written, value=value)
        return self.add("assign", target, (self.lower(target), value))

    # Patterns

    def visit_is_pattern_expression(self, syntax: Syntax) -> int:
        subject = self.field(syntax, "expression")
        test = self._pattern(syntax.child_by_field_name("pattern") or syntax.children[-1], subject)
        return test if self.kind_of(test) in ("is", "operation") else self.operation(syntax, "==", subject, test)

    def _pattern(self, syntax: Syntax, subject: int) -> int:
        inner, written = parts(syntax), syntax.child_by_field_name("type")
        match syntax.type:
            case "and_pattern" | "or_pattern" | "negated_pattern":
                operator = "not" if syntax.type == "negated_pattern" else syntax.type.removesuffix("_pattern")
                return self.operation(syntax, operator, *(self._pattern(part, subject) for part in inner))
            case "parenthesized_pattern" | "slice_pattern" if inner:
                return self._pattern(inner[0], subject)
            case "constant_pattern":
                return self.only_child(syntax)
            case "type_pattern":
                return self.add("is", syntax, (subject, self.required_type(written)))
            case "declaration_pattern" | "recursive_pattern" | "var_pattern":
                return self._object_pattern(syntax, written, subject)
            case "list_pattern":
                element = self.take("each", subject)
                tests = [self._list_part(part, subject, element) for part in inner]
                return self.operation(syntax, "and", element, *tests)
        return self.lower(syntax)

    def _list_part(self, syntax: Syntax, whole: int, element: int) -> int:
        if syntax.type == "identifier":
            return self.local(syntax, syntax, value=whole)
        return self._pattern(syntax, whole if syntax.type == "slice_pattern" else element)

    def _object_pattern(self, syntax: Syntax, written: Syntax | None, subject: int) -> int:
        tests = []
        if (tested := self.written_type(written)) != NONE:
            tests.append(self.add("is", syntax, (subject, tested)))
            tests.append(subject := self.add("cast", syntax, (subject, tested)))
        for clause in (part for part in parts(syntax) if part != written):
            if clause.type.endswith("_pattern_clause"):
                tests += [self._subpattern(part, subject, at) for at, part in enumerate(parts(clause))]
            else:
                tests.append(self._bind(clause, subject, tested, declares=True))
        return self.operation(syntax, "and", *tests)

    def _subpattern(self, syntax: Syntax, whole: int, position: int) -> int:
        if len(inner := parts(syntax)) != 2:
            return self._pattern(inner[0], self.part(whole, position)) if inner else self.lower(syntax)
        for word in words_of(inner[0]):
            whole = self.member(word, whole, word)
        return self.operation(syntax, "and", whole, self._pattern(inner[1], whole))

    # Control flow

    def visit_switch_statement(self, syntax: Syntax) -> int:
        subject, arms = self.field(syntax, "value"), []
        sections: list[Syntax] = []
        with self.block_scope():
            for section in parts(syntax.child_by_field_name("body")):
                sections.append(section)
                if section.children and section.children[-1].type != ":":
                    arms.append(self._section(sections, subject))
                    sections = []
        return self.add("switch", syntax, (subject, *arms))

    def _section(self, sections: list[Syntax], subject: int) -> int:
        """Several labels with one body."""
        tests, guards, statements = [], [], []
        for section in sections:
            colon = child_of_type(section, ":")
            for part in parts(section):
                if not colon or part.start_byte >= colon.end_byte:
                    statements.append(part)
                elif part.type == "when_clause":
                    guards.append(self.lower(part))
                else:
                    tests.append(self._pattern(part, subject))
        place = (sections[0].start_byte, sections[-1].end_byte)
        guard = guards[0] if len(guards) == len(sections) == 1 else NONE
        body = self.guarded(place, guard, self.block_of(place, statements))
        if any(child_of_type(section, "default") for section in sections):
            return self.add("arm", place, (self.add("block", place, (*tests, body)),))
        return self.add("arm", place, (*tests, body))

    def visit_switch_expression(self, syntax: Syntax) -> int:
        subject, arms = self.lower(syntax.children[0]), []
        for arm in parts_of_type(syntax, "switch_expression_arm"):
            with self.block_scope():
                pattern = arm.children[0]
                test = NONE if pattern.type == "discard" else self._pattern(pattern, subject)
                guard = self.optional(child_of_type(arm, "when_clause"))
                arms.append(self.add("arm", arm, (test, self.guarded(arm, guard, self.lower(arm.children[-1])))))
        return self.add("switch", syntax, (subject, *arms))

    def visit_for_statement(self, syntax: Syntax) -> int:
        return self.counted_loop(syntax, "initializer")

    def visit_foreach_statement(self, syntax: Syntax) -> int:
        element, written = self.take("each", self.field(syntax, "right")), syntax.child_by_field_name("type")
        with self.block_scope():
            target = syntax.child_by_field_name("left") or syntax.children[0]
            bound = self._bind(target, element, self.written_type(written), declares=written is not None)
            return self.add("loop", syntax, (bound, self.field(syntax, "body")))

    def visit_try_statement(self, syntax: Syntax) -> int:
        return self.add("try", syntax, self.lower_children(syntax))

    def visit_catch_clause(self, syntax: Syntax) -> int:
        with self.block_scope():
            error = NONE
            if caught := child_of_type(syntax, "catch_declaration"):
                written = self.written_type(caught.child_by_field_name("type"))
                error = self.local(caught, caught.child_by_field_name("name"), type=written)
            guard = self.optional(child_of_type(syntax, "catch_filter_clause"))
            return self.add("arm", syntax, (error, self.guarded(syntax, guard, self.field(syntax, "body"))))

    def visit_yield_statement(self, syntax: Syntax) -> int:
        return self.add("return" if child_of_type(syntax, "break") else "yield", syntax, self.lower_children(syntax))

    def visit_goto_statement(self, syntax: Syntax) -> int:
        if child_of_type(syntax, "case"):
            return self.add("jump", syntax, (self.lower(last_part(syntax)),))
        return self.visit_break_statement(syntax)
