"""What the lowerings of Java, Kotlin and C# have in common."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from rlm_lsp.ir.lowering import Draft, Lowering, Name, Place, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag

_OPERATORS = {"&&": "and", "||": "or", "!": "not", "===": "==", "!==": "!=", "?:": "??"}


class NominalLowering(Lowering):
    modifier_flags: ClassVar[Mapping[str, DeclarationFlag]] = {}

    def flags_for(self, modifiers: Iterable[str]) -> list[DeclarationFlag]:
        return [self.modifier_flags[word] for word in modifiers if word in self.modifier_flags]

    def implied_type(self, place: Place, name: str) -> int:
        """A type that no word names here, such as that of an enum's constant."""
        return self.add("name", place, (), name, ("type",))

    def own_type(self, syntax: Syntax) -> int:
        place = (syntax.start_byte, syntax.start_byte)
        holder = self.enclosing("class", "object", "interface")
        return self.implied_type(place, holder.name) if holder and holder.name else self.lower(None)

    def base_type(self, place: Place) -> int:
        """The first base of the enclosing type, for the call of its constructor."""
        holder = self.enclosing("class", "object")
        if not holder or not holder.bases:
            return self.lower(None)
        return self._copy_of(holder.bases[0], place)

    def _copy_of(self, written: int, place: Place) -> int:
        match self.kind_of(written):
            case "generic":
                return self._copy_of(self.children_of(written)[0], place)
            case "member":
                return self.member(place, self.children_of(written)[0], self.text_of(written), "type")
        return self.implied_type(place, self.text_of(written))

    def imported_path(self, words: Sequence[Syntax]) -> int:
        """In `a.b.C`, the first word is an `import`, so that no name in view can hide it."""
        if not words:
            return self.lower(None)
        path = self.add("import", words[0], (), words[0])
        for word in words[1:]:
            path = self.member((words[0].start_byte, word.end_byte), path, word, "path")
        return path

    def label(self, word: Syntax) -> int:
        return self.add("label", word, (), word)

    def labels(self, syntax: Syntax) -> int:
        return self.add("other", syntax, [self.label(word) for word in words_of(syntax)])

    def operation(self, place: Place, operator: str, *operands: int) -> int:
        return self.add("operation", place, operands, _OPERATORS.get(operator, operator))

    def local(self, place: Place, name: Name, *, type: int = NONE, value: int = NONE) -> int:
        return self.declare(place, name, "variable", "ordered", type=type, value=value)

    def guarded(self, place: Place, guard: int, body: int) -> int:
        return body if guard == NONE else self.add("if", place, (guard, body))

    def annotation(self, place: Place, name: int, arguments: Sequence[int] | None) -> int:
        self.flag(name, "decorator")
        return name if arguments is None else self.add("call", place, (name, *arguments))

    def bound_by(self, name: str, bounds: Sequence[int]) -> None:
        """Adds the bounds of a `where` clause to a type parameter of the open declaration."""
        for number in self.scopes[self.scope].names.get(name, ())[:1]:
            add_bounds(self.drafts[number], bounds)

    def assignment(self, syntax: Syntax) -> int:
        operator = self.text(syntax.child_by_field_name("operator"))
        sides = (self.field(syntax, "left"), self.field(syntax, "right"))
        return self.add("assign", syntax, sides, None if operator == "=" else operator)

    def visit_binary_expression(self, syntax: Syntax) -> int:
        """A long sum is walked in a loop, since its tree is as deep as it is long."""
        chain = [syntax]
        while (left := chain[-1].child_by_field_name("left")) and left.type == syntax.type:
            chain.append(left)
        result = self.lower(left)
        for link in reversed(chain):
            operator = self.text(link.child_by_field_name("operator"))
            result = self.operation(link, operator, result, self.field(link, "right"))
        return result

    def visit_if_statement(self, syntax: Syntax) -> int:
        children: list[int] = []
        clause: Syntax | None = syntax
        while clause and clause.type == syntax.type:
            children += [self.field(clause, "condition"), self.field(clause, "consequence")]
            clause = clause.child_by_field_name("alternative")
        return self.add("if", syntax, (*children, self.optional(clause)))

    def visit_return_statement(self, syntax: Syntax) -> int:
        return self.add("return", syntax, self.lower_children(syntax))

    def visit_throw_statement(self, syntax: Syntax) -> int:
        return self.add("throw", syntax, self.lower_children(syntax))

    visit_throw_expression = visit_throw_statement

    def visit_break_statement(self, syntax: Syntax) -> int:
        return self.add("jump", syntax, [self.label(word) for word in parts(syntax)])

    visit_continue_statement = visit_break_statement

    def visit_labeled_statement(self, syntax: Syntax) -> int:
        name, *statements = parts(syntax)
        return self.add("block", syntax, (self.label(name), *map(self.lower, statements)))

    def visit_while_statement(self, syntax: Syntax) -> int:
        return self.add("loop", syntax, (self.field(syntax, "condition"), self.field(syntax, "body")))

    def visit_do_statement(self, syntax: Syntax) -> int:
        return self.add("loop", syntax, (self.block_of(syntax, parts(syntax)),))

    def block_of(self, place: Place, statements: Iterable[Syntax]) -> int:
        first = len(self.rows)
        for statement in statements:
            self.lower(statement)
        return self.add("block", place, self.orphans_since(first))

    def counted_loop(self, syntax: Syntax, initializer_field: str) -> int:
        with self.block_scope():
            start = self.block_of(syntax, named_fields(syntax, initializer_field))
            condition = self.optional(syntax.child_by_field_name("condition"))
            body = self.block_of(syntax, [*named_fields(syntax, "body"), *named_fields(syntax, "update")])
            return self.add("block", syntax, (start, self.add("loop", syntax, (condition, body))))


def add_bounds(variable: Draft, bounds: Sequence[int]) -> None:
    for bound in bounds:
        if variable.type == NONE:
            variable.type = bound
        else:
            variable.bases.append(bound)


def named_fields(syntax: Syntax, name: str) -> list[Syntax]:
    return [child for child in syntax.children_by_field_name(name) if child.is_named]


def parts_of_type(syntax: Syntax | None, *types: str) -> list[Syntax]:
    return [part for part in parts(syntax) if part.type in types]


def first_part(syntax: Syntax | None) -> Syntax | None:
    return next(iter(parts(syntax)), None)


def last_part(syntax: Syntax | None) -> Syntax | None:
    return next(reversed(parts(syntax)), None)


def words_of(dotted: Syntax | None) -> list[Syntax]:
    """The identifiers in a qualified name, from left to right."""
    words, pending = [], [dotted] if dotted else []
    while pending:
        if (part := pending.pop()).type == "identifier":
            words.append(part)
        else:
            pending += reversed(parts(part))
    return words
