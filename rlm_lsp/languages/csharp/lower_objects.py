"""Lowers what makes an object, an array or a tuple in C#, with its initialiser."""

from rlm_lsp.ir.lowering import Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.languages.csharp.lower_expressions import ExpressionLowering
from rlm_lsp.languages.shared.lower_nominal import first_part, last_part, parts_of_type


class ObjectLowering(ExpressionLowering):
    def visit_object_creation_expression(self, syntax: Syntax) -> int:
        """In `new()`, the type is an `other` with the text "expected"."""
        written = syntax.child_by_field_name("type")
        built = self.required_type(written) if written else self.add("other", syntax.children[0], (), "expected")
        arguments = self.lower_children(child_of_type(syntax, "argument_list"))
        if initializer := child_of_type(syntax, "initializer_expression"):
            entries = [
                self._added(entry, built) if entry.type == "lambda_expression" else self._entry(entry)
                for entry in parts(initializer)
            ]
            is_members = all(self.kind_of(entry) == "labeled" for entry in entries)
            arguments += entries if is_members else [self.flag(self._collection(initializer, entries), "field")]
        return self.add("new", syntax, (built, *arguments))

    visit_implicit_object_creation_expression = visit_object_creation_expression

    def _added(self, function: Syntax, built: int) -> int:
        """A lambda in a collection's initialiser takes its type from the collection's `Add`."""
        collection = self.add("cast", function, (self.lower(None), built))
        return self.add("call", function, (self.member(function, collection, "Add"), self.lower(function)))

    def _entries(self, initializer: Syntax) -> list[int]:
        return [self._entry(entry) for entry in parts(initializer)]

    def _entry(self, syntax: Syntax) -> int:
        if syntax.type == "initializer_expression":
            items = self.lower_children(syntax)
            return self.add("pair" if len(items) == 2 else "other", syntax, items)
        if syntax.type != "assignment_expression" or not (left := first_part(syntax)):
            return self.lower(syntax)
        key = NONE if left.type == "identifier" else self.only_child(left)
        right = syntax.children[-1]
        is_nested = right.type == "initializer_expression"
        value = self._collection(right, self._entries(right)) if is_nested else self.lower(right)
        if key != NONE:
            return self.add("pair", syntax, (key, value))
        return self.add("labeled", syntax, (value,), left, ["field"])

    def _collection(self, syntax: Syntax, entries: list[int]) -> int:
        is_keyed = any(self.kind_of(entry) in ("pair", "labeled") for entry in entries)
        return self.add("map" if is_keyed else "list", syntax, entries)

    def visit_with_expression(self, syntax: Syntax) -> int:
        """It is a block that assigns to members of the record, and ends with that record."""
        record, assignments = self.lower(syntax.children[0]), []
        for entry in parts_of_type(syntax, "with_initializer"):
            member = self.member(entry.children[0], record, entry.children[0])
            assignments.append(self.add("assign", entry, (member, self.lower(entry.children[-1]))))
        return self.add("block", syntax, (record, *assignments, record))

    def visit_anonymous_object_creation_expression(self, syntax: Syntax) -> int:
        entries, name = [], None
        for part in parts(syntax):
            if part.next_sibling and part.next_sibling.type == "=":
                name = part
            else:
                entries.append((part, name, self.lower(part)))
                name = None
        with self.declaring(syntax, None, "object") as draft:
            for part, name, value in entries:
                self.declare(part, name or self.text_of(value), "field", value=value)
        return draft.node

    def visit_initializer_expression(self, syntax: Syntax) -> int:
        return self.add("list", syntax, self.lower_children(syntax))

    visit_collection_expression = visit_initializer_expression

    def visit_spread_element(self, syntax: Syntax) -> int:
        return self.add("spread", syntax, self.lower_children(syntax))

    def visit_array_creation_expression(self, syntax: Syntax) -> int:
        written = self.required_type(syntax.child_by_field_name("type"))
        return self.add("cast", syntax, (self.lower(child_of_type(syntax, "initializer_expression")), written))

    visit_stackalloc_expression = visit_default_expression = visit_array_creation_expression

    def visit_implicit_array_creation_expression(self, syntax: Syntax) -> int:
        return self.lower(last_part(syntax))

    def visit_tuple_expression(self, syntax: Syntax) -> int:
        values = []
        for element in parts(syntax):
            values.append(self.lower(element.children[-1] if element.children else element))
            if name := element.child_by_field_name("name"):
                self.label(name)
        return self.add("tuple", syntax, values)
