"""Lowers Rust's patterns, and the closures and the control flow that bind names by them."""

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.rust.lower_expressions import PATTERN, ExpressionLowering

_WRAPPING_PATTERNS = ("mut_pattern", "ref_pattern", "reference_pattern")


class PatternLowering(ExpressionLowering):
    def visit_closure_expression(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "function") as draft:
            written = syntax.child_by_field_name("parameters")
            for part in written.children if written else ():
                if (part.is_named and not part.is_extra) or part.type == "_":
                    self.parameter(part)
            draft.type = self.optional(syntax.child_by_field_name("return_type"))
            draft.value = self.field(syntax, "body")
        return draft.node

    def parameter(self, syntax: Syntax, decorators: list[int] | None = None) -> None:
        is_typed = syntax.type == "parameter"
        pattern = syntax.child_by_field_name("pattern") if is_typed else syntax
        written = self.optional(syntax.child_by_field_name("type")) if is_typed else NONE
        word = _bare(pattern)
        if syntax.type == "self_parameter" or (word and word.type == "self"):
            self.declare(syntax, "self", "parameter", "receiver", type=written)
        elif word and word.type == "identifier":
            self.declare(syntax, word, "parameter", "ordered", type=written, decorators=decorators or ())
        else:
            self.pattern(pattern, self.declare(syntax, None, "parameter", type=written))

    # Control flow

    def visit_return_expression(self, syntax: Syntax) -> int:
        return self.add("return", syntax, self.lower_children(syntax))

    def visit_break_expression(self, syntax: Syntax) -> int:
        return self.add("jump", syntax, self.lower_children(syntax))

    visit_continue_expression = visit_break_expression

    def visit_if_expression(self, syntax: Syntax) -> int:
        with self.block_scope():
            branch = (self.field(syntax, "condition"), self.field(syntax, "consequence"))
        return self.add("if", syntax, (*branch, self.optional(syntax.child_by_field_name("alternative"))))

    def visit_let_condition(self, syntax: Syntax) -> int:
        value = self.field(syntax, "value")
        return self.add("block", syntax, (value, self.pattern(syntax.child_by_field_name("pattern"), value)))

    def visit_let_chain(self, syntax: Syntax) -> int:
        return self.add("operation", syntax, self.lower_children(syntax), "and")

    def visit_while_expression(self, syntax: Syntax) -> int:
        with self.block_scope():
            return self.add("loop", syntax, self.lower_children(syntax))

    visit_loop_expression = visit_while_expression

    def visit_for_expression(self, syntax: Syntax) -> int:
        element = self.take("each", self.field(syntax, "value"))
        with self.block_scope():
            bound = self.pattern(syntax.child_by_field_name("pattern"), element)
            return self.add("loop", syntax, (element, bound, self.field(syntax, "body")))

    def visit_match_expression(self, syntax: Syntax) -> int:
        value = self.field(syntax, "value")
        subject = self.add("block", self.span_of(value), (value,))
        arms = [self._arm(arm, value) for arm in parts(syntax.child_by_field_name("body")) if arm.type == "match_arm"]
        return self.add("switch", syntax, (subject, *arms))

    def _arm(self, syntax: Syntax, subject: int) -> int:
        with self.block_scope():
            written = syntax.child_by_field_name("pattern")
            pattern = written.children[0] if written and written.children else None
            tests = [self.pattern(choice, subject) for choice in _choices(pattern)]
            guard = self.optional(written.child_by_field_name("condition") if written else None)
            body = self.field(syntax, "value")
            return self.add("arm", syntax, (*tests, body if guard == NONE else self.add("if", syntax, (guard, body))))

    def visit_let_declaration(self, syntax: Syntax) -> int:
        written, value, otherwise = (
            self.optional(syntax.child_by_field_name(name)) for name in ("type", "value", "alternative")
        )
        pattern = syntax.child_by_field_name("pattern")
        if (word := _bare(pattern)) and word.type == "identifier" and otherwise == NONE:
            return self.declare(syntax, word, "variable", "ordered", type=written, value=value)
        value = self.lower(None) if value == NONE else value
        value = value if written == NONE else self.add("cast", syntax, (value, written))
        test = self.add("other", syntax, (value, self.pattern(pattern, value)))
        return test if otherwise == NONE else self.add("if", syntax, (test, self.add("block", syntax), otherwise))

    # Patterns

    def pattern(self, syntax: Syntax | None, subject: int) -> int:
        """By convention, a name that starts with a capital is a constant or a variant, and any other is a binding."""
        if not (syntax := _bare(syntax)) or syntax.type in ("_", "remaining_field_pattern"):
            return NONE
        inner = parts(syntax)
        match syntax.type:
            case "identifier" if not self.text(syntax)[:1].isupper():
                return self.declare(syntax, syntax, "variable", "ordered", value=subject)
            case "or_pattern" | "captured_pattern":
                bound = [self.pattern(part, subject) for part in inner]
                return self.add("operation", syntax, bound, "or" if syntax.type == "or_pattern" else "and")
            case "slice_pattern":
                each = self.take("each", subject)
                bound = [self.pattern(part, subject if ".." in self.text(part)[-2:] else each) for part in inner]
                return self.add("other", syntax, (each, *bound))
            case "tuple_pattern":
                is_tuple = len(inner) != 1 or child_of_type(syntax, ",")
                return (
                    self.add("other", syntax, self._parts(syntax, subject))
                    if is_tuple
                    else self.pattern(inner[0], subject)
                )
            case "tuple_struct_pattern" | "struct_pattern":
                written = self.type_path(inner[0])
                test = self.add("is", syntax, (subject, written))
                seen = self.add("cast", syntax, (subject, written), PATTERN)
                is_named = syntax.type == "struct_pattern"
                bound = (
                    [self._field_pattern(part, seen) for part in inner[1:]] if is_named else self._parts(syntax, seen)
                )
                return self.add("operation", syntax, (test, seen, *bound), "and")
        return self.lower(syntax)

    def _parts(self, syntax: Syntax, whole: int) -> list[int]:
        """After `..`, positions are unknown."""
        written = [part for part in syntax.children[1:] if (part.is_named and not part.is_extra) or part.type == "_"]
        bound, is_counted = list[int](), True
        for position, part in enumerate(written):
            is_counted = is_counted and part.type != "remaining_field_pattern"
            if part.is_named:
                value = self.part(whole, position) if is_counted else self.lower(None)
                bound += (self.pattern(part, value), value)
        return bound

    def _field_pattern(self, syntax: Syntax, whole: int) -> int:
        if not (name := syntax.child_by_field_name("name")):
            return NONE
        if pattern := syntax.child_by_field_name("pattern"):
            member = self.member(name, whole, name)
            return self.add("other", syntax, (member, self.pattern(pattern, member)))
        return self.declare(syntax, name, "variable", "ordered", value=self.member(name, whole, name, "shorthand"))


def _bare(pattern: Syntax | None) -> Syntax | None:
    while pattern and pattern.type in _WRAPPING_PATTERNS:
        pattern = pattern.children[-1]
    return pattern


def _choices(pattern: Syntax | None) -> list[Syntax]:
    found, pending = [], [pattern] if pattern else []
    while pending:
        if (choice := pending.pop()).type == "or_pattern":
            pending += reversed(parts(choice))
        else:
            found.append(choice)
    return found
