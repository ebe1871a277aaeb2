"""Lowers Rust's items. An `impl` block is an extension, and a variant is a field that has a scope of its own."""

from contextlib import AbstractContextManager

from rlm_lsp.ir.lowering import Draft, Syntax, child_of_type, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.rust.lower_macros import MacroLowering
from rlm_lsp.syntax.code.masks.rust_macros import without_item_macros
from rlm_lsp.syntax.code.repairs.reading import read

_ASSOCIATED_ARGUMENTS = {"Iterator": "Item", "IntoIterator": "Item", "Stream": "Item", "Future": "Output"}
"""The prelude declares these traits with their associated type as a parameter."""


class RustLowering(MacroLowering):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._attributes: list[int] = []

    def parse(self) -> Syntax:
        return read(self.language, without_item_macros(self.source)).root

    def statements(self, syntax: Syntax) -> list[int]:
        found = []
        for part in parts(syntax):
            node = self.lower(part)
            self._attributes = [*self._attributes, node] if part.type == "attribute_item" else []
            found += [node] if part.type not in ("attribute_item", "empty_statement") else []
        return found

    def visit_declaration_list(self, syntax: Syntax) -> int:
        self._attributes = []
        return self.add("block", syntax, self.statements(syntax))

    visit_source_file = visit_field_declaration_list = visit_enum_variant_list = visit_declaration_list

    def visit_block(self, syntax: Syntax) -> int:
        with self.block_scope():
            return self.visit_declaration_list(syntax)

    def _take_attributes(self) -> list[int]:
        taken, self._attributes = self._attributes, []
        return taken

    def _visibility(self, syntax: Syntax) -> DeclarationFlag:
        holder = self.scopes[self.scope].declaration
        is_implied = holder and (holder.kind in ("interface", "field") or holder.bases or "enum" in holder.flags)
        return "exported" if is_implied or child_of_type(syntax, "visibility_modifier") else "private"

    def _item(self, syntax: Syntax, kind: DeclarationKind, *flags: DeclarationFlag) -> AbstractContextManager[Draft]:
        name, attributes = syntax.child_by_field_name("name"), self._take_attributes()
        return self.declaring(syntax, name, kind, self._visibility(syntax), *flags, decorators=attributes)

    # Functions and values

    def visit_function_item(self, syntax: Syntax) -> int:
        body, holder = syntax.child_by_field_name("body"), self.scopes[self.scope].declaration
        parameters = syntax.child_by_field_name("parameters")
        flags: list[DeclarationFlag] = [] if body else ["abstract"]
        flags += ["async"] if child_of_type(child_of_type(syntax, "function_modifiers"), "async") else []
        flags += ["override"] if holder and holder.kind == "extension" and holder.bases else []
        with self._item(syntax, "function", *flags) as draft:
            self._generics(syntax)
            for part in parts(parameters):
                if part.type == "attribute_item":
                    self._attributes.append(self.lower(part))
                else:
                    self.parameter(part, self._take_attributes())
            is_member = holder and holder.kind in ("extension", "interface")
            draft.flags += ["static"] if is_member and "self" not in self.scopes[self.scope].names else []
            written = syntax.child_by_field_name("return_type")
            draft.type = self.lower(written) if written or not body else self.add("literal", (0, 0), (), "null")
            draft.value = self.optional(body)
        return draft.node

    visit_function_signature_item = visit_function_item

    def _generics(self, syntax: Syntax) -> None:
        """The bounds in a `where` clause join those of the parameter."""
        for part in parts(syntax.child_by_field_name("type_parameters")):
            name = part.child_by_field_name("name")
            if part.type not in ("type_parameter", "const_parameter"):
                self.lower(part)
                continue
            self.optional(part.child_by_field_name("default_type") or part.child_by_field_name("value"))
            bound = self.optional(part.child_by_field_name("bounds") or part.child_by_field_name("type"))
            self.declare(part, name, "type_parameter", type=bound)
        for predicate in parts(child_of_type(syntax, "where_clause")):
            left, bound = self.field(predicate, "left"), self.field(predicate, "bounds")
            if self.kind_of(left) == "name" and (variable := self._variable_named(self.text_of(left))):
                variable.bases.append(bound)

    def _variable_named(self, name: str) -> Draft | None:
        for scope in (self.scope, max(self.scopes[self.scope].parent, 0)):
            for number in self.scopes[scope].names.get(name, ()):
                if self.drafts[number].kind == "type_parameter":
                    return self.drafts[number]
        return None

    def visit_const_item(self, syntax: Syntax) -> int:
        holder, attributes = self.scopes[self.scope].declaration, self._take_attributes()
        is_member = holder is not None and holder.kind in ("class", "interface", "extension", "field")
        flags: list[DeclarationFlag] = ["static"] if is_member and syntax.type != "field_declaration" else []
        written, value = (self.optional(syntax.child_by_field_name(name)) for name in ("type", "value"))
        name = syntax.child_by_field_name("name")
        kind: DeclarationKind = "field" if is_member else "variable"
        flags.append(self._visibility(syntax))
        return self.declare(syntax, name, kind, *flags, type=written, value=value, decorators=attributes)

    visit_static_item = visit_field_declaration = visit_const_item

    def visit_macro_definition(self, syntax: Syntax) -> int:
        with self._item(syntax, "macro") as draft:
            for rule in parts(syntax)[1:]:
                self.lower(rule)
        return draft.node

    # Types

    def visit_struct_item(self, syntax: Syntax) -> int:
        body = syntax.child_by_field_name("body")
        flags: list[DeclarationFlag] = ["enum"] if syntax.type == "enum_item" else []
        with self._item(syntax, "class" if body else "object", *flags) as draft:
            self._generics(syntax)
            self._fields(body, "field")
        return draft.node

    visit_union_item = visit_enum_item = visit_struct_item

    def visit_enum_variant(self, syntax: Syntax) -> int:
        """A tuple variant is called like a function, so its fields are parameters."""
        with self._item(syntax, "field", "static") as draft:
            draft.type = self.add("self_type", (syntax.start_byte, syntax.start_byte))
            self._fields(syntax.child_by_field_name("body"), "parameter")
            self.optional(syntax.child_by_field_name("value"))
        return draft.node

    def _fields(self, body: Syntax | None, positional: DeclarationKind) -> None:
        if not body or body.type != "ordered_field_declaration_list":
            self.optional(body)
            return
        for position, written in enumerate(body.children_by_field_name("type")):
            self.declare(written, str(position), positional, type=self.lower(written))

    def visit_trait_item(self, syntax: Syntax) -> int:
        with self._item(syntax, "interface") as draft:
            self._generics(syntax)
            draft.bases = self.types(parts(syntax.child_by_field_name("bounds")))
            self.field(syntax, "body")
        return draft.node

    def visit_type_item(self, syntax: Syntax) -> int:
        """A trait's associated type stands for its bounds."""
        with self._item(syntax, "alias") as draft:
            self._generics(syntax)
            draft.type = self.optional(syntax.child_by_field_name("type") or syntax.child_by_field_name("bounds"))
        return draft.node

    visit_associated_type = visit_type_item

    def visit_impl_item(self, syntax: Syntax) -> int:
        with self.declaring(syntax, None, "extension", decorators=self._take_attributes()) as draft:
            self._generics(syntax)
            trait = self.optional(syntax.child_by_field_name("trait"))
            draft.owner, draft.bases = self.field(syntax, "type"), [trait] if trait != NONE else []
            self.optional(syntax.child_by_field_name("body"))
            if aliases := self.scopes[self.scope].names.get(_ASSOCIATED_ARGUMENTS.get(self.text_of(trait), "-")):
                draft.bases = [self.add("generic", self.span_of(trait), (trait, self.drafts[aliases[0]].type))]
        return draft.node

    # Modules

    def visit_mod_item(self, syntax: Syntax) -> int:
        body = syntax.child_by_field_name("body")
        flags: list[DeclarationFlag] = [] if body else ["abstract"]
        with self._item(syntax, "namespace", *flags) as draft:
            self.scopes[self.scope].parent = NONE  # A module sees nothing of the one around it.
            self.optional(body)
        return draft.node

    def visit_extern_crate_declaration(self, syntax: Syntax) -> int:
        name, alias = syntax.child_by_field_name("name"), syntax.child_by_field_name("alias")
        is_own = self.text(name) == "self"
        crates = self.add("import", syntax, (), "crate" if is_own else "::")
        return self.declare(
            syntax, alias or name, "import", value=crates if is_own else self.member(syntax, crates, name)
        )

    def visit_use_declaration(self, syntax: Syntax) -> int:
        first, visibility = len(self.rows), self._visibility(syntax)
        pending = [(tree, NONE) for tree in syntax.children_by_field_name("argument")]
        while pending:
            tree, holder = pending.pop()
            if tree.type == "use_list":
                pending += ((part, holder) for part in reversed(parts(tree)))
            elif tree.type == "scoped_use_list":
                holder = self._use_path(tree.child_by_field_name("path"), holder, is_holder=True)
                pending += ((part, holder) for part in tree.children_by_field_name("list"))
            elif tree.type == "use_wildcard":
                if (holder := self._use_path(next(iter(parts(tree)), None), holder, is_holder=True)) != NONE:
                    self.import_all(self.flag(holder, "exported"))
            else:
                self._use(tree, holder, visibility)
        return self.add("other", syntax, self.orphans_since(first))

    def _use(self, tree: Syntax, holder: int, visibility: DeclarationFlag) -> None:
        alias = tree.child_by_field_name("alias")
        path = tree.child_by_field_name("path") if alias else tree
        value = self._use_path(path, holder, is_holder=False)
        word = alias or tree.child_by_field_name("name") or tree
        self.declare(tree, self.text_of(value) if word.type == "self" else word, "import", visibility, value=value)

    def _use_path(self, path: Syntax | None, holder: int, *, is_holder: bool) -> int:
        if holder == NONE:
            return NONE if not path else self.type_path(path) if is_holder or path.type == "self" else self.lower(path)
        words = []
        while path:
            words.append(path.child_by_field_name("name") or path)
            path = path.child_by_field_name("path")
        for word in reversed(words):
            if word.type == "super":
                holder = self.add("import", word, (holder,), "super")
            elif word.type != "self":
                holder = self.member(word, holder, word, "path")
                holder = self.flag(holder, "type") if is_holder or word != words[0] else holder
        return holder
