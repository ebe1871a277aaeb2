"""Lowers the declarations of C and C++.

A prototype and an `extern` variable are "abstract". What is `static` in its file, or in a namespace with no name, is
"private". `int Scale::weigh() {…}` has `Scale` as its owner.
"""

from contextlib import ExitStack

from rlm_lsp.ir.lowering import Draft, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.cpp.lower_declarators import Declarator, unwrapped
from rlm_lsp.languages.cpp.lower_macros import MacroLowering

_RECORDS = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")


class CppLowering(MacroLowering):
    _template: Syntax | None = None
    """The parameters that the next function, class or alias takes."""
    _is_hidden = False

    # Namespaces and templates

    def visit_namespace_definition(self, syntax: Syntax) -> int:
        name, was_hidden = syntax.child_by_field_name("name"), self._is_hidden
        words = [] if not name or child_of_type(syntax, "inline") else [name]
        while words and words[-1].type == "nested_namespace_specifier":
            words[-1:] = parts(words[-1])
        self._is_hidden, first = was_hidden or not name, len(self.rows)
        with ExitStack() as opened:
            for word in words:
                opened.enter_context(self.declaring(syntax, word, "namespace"))
            self.field(syntax, "body")
        self._is_hidden = was_hidden
        return self.add("block", syntax, self.orphans_since(first))

    def visit_using_declaration(self, syntax: Syntax) -> int:
        if not (written := parts(syntax)):
            return self.add("other", syntax)
        value = self.lower(written[-1])
        if child_of_type(syntax, "namespace", "enum"):
            return self.import_all(self.as_type(value))
        return self.declare(syntax, self.text_of(value), "import", value=value)

    def visit_namespace_alias_definition(self, syntax: Syntax) -> int:
        return self.declare(syntax, syntax.child_by_field_name("name"), "import", value=self.lower(parts(syntax)[-1]))

    def visit_nested_namespace_specifier(self, syntax: Syntax) -> int:
        node, pending = NONE, [syntax]
        while pending:
            if (part := pending.pop()).type == "nested_namespace_specifier":
                pending += reversed(parts(part))
            else:
                node = self.as_type(self.named(part, node, syntax.start_byte))
        return node if node != NONE else self.lower(None)

    def visit_template_declaration(self, syntax: Syntax) -> int:
        self._template = syntax.child_by_field_name("parameters")
        found = [self.lower(part) for part in parts(syntax)[1:]]
        self._template = None
        return self.add("block", syntax, found)

    def _template_parameters(self) -> None:
        written, self._template = self._template, None
        for part in parts(written):
            name = unwrapped(part.child_by_field_name("declarator")).name
            if "type_parameter" in part.type:
                name = child_of_type(part, "type_identifier")
            self.optional(part.child_by_field_name("type"))
            self.optional(part.child_by_field_name("default_type") or part.child_by_field_name("default_value"))
            self.declare(part, name or f"#{part.start_byte}", "type_parameter")

    # Types

    def visit_struct_specifier(self, syntax: Syntax, alias: Syntax | None = None) -> int:
        name, body = syntax.child_by_field_name("name"), syntax.child_by_field_name("body")
        if not body:
            return self.flag(self.lower(name), "path")
        holder, name = self.qualifier(name) if name else (NONE, alias)
        flags: list[DeclarationFlag] = ["enum"] if syntax.type == "enum_specifier" else []
        flags += ["exported"] if flags and not child_of_type(syntax, "class", "struct") else []
        with ExitStack() as opened:
            if holder != NONE:
                opened.enter_context(self.declaring(syntax, None, "extension")).owner = holder
            word = name.child_by_field_name("name") if name and name.type == "template_type" else name
            with self.declaring(syntax, word, "class", *flags, *self._linkage(syntax)) as draft:
                self._template_parameters()
                self.optional(name.child_by_field_name("arguments") if name else None)
                bases = parts(child_of_type(syntax, "base_class_clause"))
                draft.bases = [self.as_type(self.lower(base)) for base in bases if base.type != "access_specifier"]
                self.lower_children(body)
        return draft.node

    visit_union_specifier = visit_class_specifier = visit_enum_specifier = visit_struct_specifier

    def visit_enumerator(self, syntax: Syntax) -> int:
        self.optional(syntax.child_by_field_name("value"))
        return self.declare(syntax, syntax.child_by_field_name("name"), "field", "static")

    def visit_type_definition(self, syntax: Syntax) -> int:
        written = syntax.child_by_field_name("type")
        declarators = [unwrapped(part) for part in syntax.children_by_field_name("declarator")]
        is_unnamed = written and written.type in _RECORDS and not written.child_by_field_name("name")
        if written and is_unnamed and declarators and not declarators[0].layers:
            base = self.visit_struct_specifier(written, declarators.pop(0).name)
        else:
            base = self.lower(written)
        aliases = [self.declare(syntax, name, "alias", type=self.wrapped(base, layers)) for name, layers in declarators]
        return self.add("other", syntax, (*aliases, base))

    def visit_alias_declaration(self, syntax: Syntax) -> int:
        with self.declaring(syntax, syntax.child_by_field_name("name"), "alias") as draft:
            self._template_parameters()
            draft.type = self.field(syntax, "type")
        return draft.node

    visit_concept_definition = visit_alias_declaration

    def visit_friend_declaration(self, syntax: Syntax) -> int:
        """A friend is no member."""
        with self.block_scope():
            return self.other(syntax)

    # Functions and variables

    def _holder(self) -> Draft | None:
        holder = self.scopes[self.scope].declaration
        return holder if holder and holder.kind == "class" else None

    def _is_local(self) -> bool:
        return bool(self.open_blocks or self.enclosing("function", "constructor", "macro")) and not self._holder()

    def _linkage(self, syntax: Syntax) -> list[DeclarationFlag]:
        words = {self.text(part) for part in syntax.children if part.type == "storage_class_specifier"}
        if self._holder():
            return ["static"] if "static" in words else []
        return ["private"] if "static" in words or self._is_hidden else ["abstract"] if "extern" in words else []

    def visit_function_definition(self, syntax: Syntax) -> int:
        declarator = unwrapped(syntax.child_by_field_name("declarator"))
        has_type, body = syntax.child_by_field_name("type"), syntax.child_by_field_name("body")
        if self._is_local() and not self.enclosing("macro"):
            with self.block_scope():  # It is a macro that takes a block.
                head = self._as_arguments(declarator.function or syntax.child_by_field_name("declarator"))
                return self.add(
                    "other", syntax, (self.optional(has_type), self.optional(declarator.name), *head, self.lower(body))
                )
        name = self.text(declarator.name)
        if name.isupper() and not has_type and not self._holder() and declarator.function:
            return self._test(syntax, declarator)
        return self._function(syntax, declarator)

    def _test(self, syntax: Syntax, declarator: Declarator) -> int:
        """`TEST_F(Fixture, Name) {…}` is a method of the fixture."""
        words = parts(declarator.function.child_by_field_name("parameters") if declarator.function else None)
        is_named = 1 <= len(words) <= 2 and all(self.text(word).isidentifier() for word in words)
        macro, name = self.flag(self.lower(declarator.name), "macro"), words[-1] if is_named else declarator.name
        with self.block_scope(), self.declaring(syntax, name, "function", decorators=[macro]) as draft:
            if is_named and len(words) == 2 and self.text_of(macro) != "TEST":
                draft.owner = self.name(words[0], "type")
            self.optional(syntax.child_by_field_name("body"))
        return draft.node

    def _function(self, syntax: Syntax, declarator: Declarator, base: int = NONE) -> int:
        body = syntax.child_by_field_name("body") or child_of_type(syntax, "try_statement")
        last = declarator.name
        while last and last.type in ("qualified_identifier", "template_function", "template_method"):
            last = last.child_by_field_name("name")
        holder, has_type = self._holder(), syntax.child_by_field_name("type")
        is_constructor = not has_type and last is not None and last.type == "identifier"
        is_constructor = is_constructor and (holder.name == self.text(last) if holder else last != declarator.name)
        flags = self._linkage(syntax)
        flags += ["abstract"] if syntax.type != "function_definition" and "abstract" not in flags else []
        if not has_type and not is_constructor and not body and last and last.type == "identifier":
            arguments = self._as_arguments(declarator.function)  # As in `DISALLOW_COPY(Cart);`.
            return self.add("call", syntax, (self.name(last), *arguments))
        with self.declaring(syntax, last, "constructor" if is_constructor else "function", *flags) as draft:
            self._template_parameters()
            result = self.base_type(syntax) if base == NONE else base
            draft.owner = self.qualifier(declarator.name)[0] if declarator.name else NONE
            draft.type = self.wrapped(result, declarator.layers[:-1])
            if declarator.function:
                self.signature(declarator.function, draft)
            self.lower_children(child_of_type(syntax, "field_initializer_list"))
            for part in parts(syntax):
                if part.type == "declaration":  # The types of parameters, in the style before C89.
                    self.lower(part)
            self.optional(body)
        return draft.node

    def visit_field_initializer(self, syntax: Syntax) -> int:
        word, *rest = parts(syntax)
        is_plain = word.type == "field_identifier"
        target = self.member(word, self.add("self", (0, 0)), word, "field") if is_plain else self.lower(word)
        values = self.lower_children(rest[-1] if rest else None)
        return self.add(
            "assign", syntax, (target, values[0] if len(values) == 1 else self.add("other", syntax, values))
        )

    def visit_declaration(self, syntax: Syntax) -> int:
        written = syntax.children_by_field_name("declarator")
        declarators = list(map(unwrapped, written))
        if len(declarators) == 1 and self._is_prototype(declarators[0]):
            return self._function(syntax, declarators[0])
        base = self.base_type(syntax)
        found = [
            self._function(syntax, declarator, base)
            if self._is_prototype(declarator)
            else self._variable(syntax, part, base)
            for part, declarator in zip(written, declarators, strict=True)
        ]
        self.optional(child_of_type(syntax, "bitfield_clause"))
        return found[0] if len(found) == 1 else self.add("other", syntax, found or [base])

    visit_field_declaration = visit_declaration

    def _is_prototype(self, declarator: Declarator) -> bool:
        """Within a function of C++, `Lock guard(mutex);` is a variable."""
        if not declarator.function or self.language == "c" or not self._is_local():
            return declarator.function is not None or (
                declarator.name is not None and declarator.name.type == "operator_cast"
            )
        return False

    def _as_arguments(self, declarator: Syntax | None) -> list[int]:
        """What the grammar took for parameters."""
        written = parts(declarator.child_by_field_name("parameters") or declarator) if declarator else []
        return [self._as_value(part) for part in written]

    def _as_value(self, syntax: Syntax) -> int:
        inner = parts(syntax)
        if syntax.type == "type_identifier":
            return self.name(syntax)
        if syntax.type != "parameter_declaration" or not inner:
            return self.lower(syntax)
        if inner[0].type == "qualified_identifier":
            holder, last = self.qualifier(inner[0])
            is_word = not last.child_count
            value = (
                self.member(inner[0], holder, last, "path") if is_word else self.named(last, holder, syntax.start_byte)
            )
        else:
            value = self._as_value(inner[0])
        if len(inner) == 2 and inner[1].type == "abstract_function_declarator":
            return self.add("call", syntax, (value, *self._as_arguments(inner[1])))
        return self.add("other", syntax, (value, *map(self.lower, inner[1:]))) if inner[1:] else value

    def _variable(self, whole: Syntax, syntax: Syntax, base: int) -> int:
        declarator = unwrapped(syntax)
        name, layers = declarator.name, declarator.layers[:-1] if declarator.function else declarator.layers
        given = syntax.child_by_field_name("value") or whole.child_by_field_name("default_value")
        given = given or whole.child_by_field_name("value")
        if declarator.function or (given and given.type == "argument_list"):
            arguments = self._as_arguments(declarator.function) if declarator.function else self.lower_children(given)
            value = self.add("new", whole, (base, *arguments)) if base != NONE else self.add("block", syntax, arguments)
        elif given and given.type == "initializer_list":
            value = self.visit_initializer_list(given, is_array=bool(layers) and layers[-1].type == "array_declarator")
        else:
            value = self.optional(given)
        written = self.wrapped(base, layers)
        if name and name.type == "structured_binding_declarator":
            return self.local(whole, name, written, value)
        flags, owner = self._linkage(whole), NONE
        flags = [flag for flag in flags if flag != "abstract" or value == NONE]
        flags += ["ordered"] if self._is_local() else []
        if name and name.type == "qualified_identifier":
            owner, name = self.qualifier(name)
        kind: DeclarationKind = "field" if self._holder() else "variable"
        draft = self.draft(name, kind, *flags)
        draft.type, draft.value, draft.owner = written, value, owner
        return self.attach(draft, self.add("define", whole, (owner, written, value), name))
