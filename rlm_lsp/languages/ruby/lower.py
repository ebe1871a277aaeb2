"""Lowers Ruby's classes and methods, and the calls that define methods, such as `attr_reader` and `has_many`.

A module is a class too. A class method is `static`, and is declared beside the instance methods.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rlm_lsp.base.inflection import camelized, singular
from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Draft, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, DeclarationKind
from rlm_lsp.languages.ruby.lower_calls import CallLowering

_ATTRIBUTE = re.compile(r"(?:thread_)?([cm]?)attr(?:_(reader|writer|accessor))?|(class)_attribute")
_CALLBACK = re.compile(
    r"(?:(?:skip|prepend|append)_)?(?:before|after|around)_\w+|validate|helper_method"
    r"|private|protected|public|private_class_method|module_function"
)
_VISIBILITIES = ("private", "protected", "public", "module_function")
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
_CLASS_MAKERS = ("Struct.new", "Class.new", "Module.new", "Data.define")
_SPEC_GROUPS = ("describe", "context", "sub_test_case", "refine")
_SYMBOLS = ("simple_symbol", "delimited_symbol", "string")


def _is_class_body(macro: str, block: Syntax) -> bool:
    """Whether a block in a class's body adds to that class. One that defines methods does, unless it is a spec's."""
    has_methods = any(part.type == "method" for part in parts(block.child_by_field_name("body")))
    return macro in ("included", "class_methods", "prepended") or (has_methods and macro not in _SPEC_GROUPS)


class RubyLowering(CallLowering):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._method_flags: tuple[DeclarationFlag, ...] = ()
        """What `private`, `module_function` and `class << self` say of the methods that follow."""

    @contextmanager
    def _within(self, is_class_itself: bool, *flags: DeclarationFlag) -> Iterator[None]:
        outer = self.is_in_class_itself, self._method_flags
        self.is_in_class_itself, self._method_flags = is_class_itself, flags
        yield
        self.is_in_class_itself, self._method_flags = outer

    def _open_class(self) -> Draft | None:
        """The class whose body is being lowered, outside its methods and blocks."""
        holder = self.scopes[self.scope].declaration
        return holder if holder and holder.kind == "class" else None

    # Classes

    def visit_class(self, syntax: Syntax) -> int:
        written = syntax.child_by_field_name("name")
        self.optional(written.child_by_field_name("scope") if written else None)
        name = (written and written.child_by_field_name("name")) or written
        flags: list[DeclarationFlag] = ["partial", "abstract"] if syntax.type == "module" else ["partial"]
        base = self.optional(syntax.child_by_field_name("superclass"))
        with self.declaring(syntax, name, "class", *flags) as draft, self._within(True):
            draft.bases = [base] if base != NONE else []
            self.optional(syntax.child_by_field_name("body"))
        return draft.node

    visit_module = visit_class

    def visit_singleton_class(self, syntax: Syntax) -> int:
        holder = self.field(syntax, "value")
        if self.kind_of(holder) != "self_type" or not self._open_class():
            with self.declaring(syntax, None, "function") as draft, self._within(False):
                self.optional(syntax.child_by_field_name("body"))
            return self.add("other", syntax, (holder, draft.node))
        with self._within(True, "static"):
            return self.add("other", syntax, (holder, self.optional(syntax.child_by_field_name("body"))))

    def visit_assignment(self, syntax: Syntax) -> int:
        target, value = syntax.child_by_field_name("left"), syntax.child_by_field_name("right")
        if target and value and target.type == "constant":
            if self.text(value) == "type_member":
                return self.declare(syntax, target, "type_parameter")
            maker = ".".join(self.text(value.child_by_field_name(name)) for name in ("receiver", "method"))
            if maker in _CLASS_MAKERS:
                return self._made_class(syntax, target, value, maker)
        return self.bind(target, self.lower(value), syntax)

    def _made_class(self, syntax: Syntax, name: Syntax, call: Syntax, maker: str) -> int:
        """`Point = Struct.new(:x, :y) do … end`."""
        given, block = parts(call.child_by_field_name("arguments")), call.child_by_field_name("block")
        bases = [self.field(call, "receiver"), *(self.lower(part) for part in given if part.type not in _SYMBOLS)]
        flags: list[DeclarationFlag] = ["abstract"] if maker == "Module.new" else []
        with self.declaring(syntax, name, "class", *flags) as draft, self._within(True):
            draft.bases = bases[1:2] if maker == "Class.new" else [] if flags else bases[:1]
            for word in filter(None, (self.word_of(part) for part in given if part.type in _SYMBOLS)):
                self._attribute(word, "accessor", ())
            self.optional(block.child_by_field_name("body") if block else None)
        return draft.node

    # Methods

    def visit_method(self, syntax: Syntax) -> int:
        name, holder = syntax.child_by_field_name("name"), syntax.child_by_field_name("object")
        word, owner = self.word_of(name) if name else None, self.enclosing("class")
        if not holder:
            return self._method(syntax, word, self._method_flags, syntax)
        self.lower(holder)
        if owner and self.text(holder) in ("self", owner.name):
            return self._method(syntax, word, ("static",), syntax)
        # It is another object's method, and so no member of the class around it.
        with self.declaring(syntax, None, "function") as draft:
            self._method(syntax, word, (), syntax)
        return draft.node

    visit_singleton_method = visit_method

    def _method(
        self, place: Syntax, word: tuple[str, Span] | None, flags: tuple[DeclarationFlag, ...], code: Syntax | None
    ) -> int:
        """`code` has the parameters and the body."""
        kind: DeclarationKind = (
            "constructor" if word and word[0] == "initialize" and "static" not in flags else "function"
        )
        if word and word[0].endswith("=") and word[0][:-1].isidentifier():
            kind = "property"
        with self.declaring(place, word, kind, *flags) as draft, self._within("static" in flags):
            if code:
                self.parameters(code.child_by_field_name("parameters"))
                body = code.child_by_field_name("body")
                draft.value = self.lower(body.child_by_field_name("body") if body and code.type == "lambda" else body)
            else:
                self.unwritten_parameter(place, "rest")
        return draft.node

    def visit_alias(self, syntax: Syntax) -> int:
        return self._alias(syntax, *parts(syntax)) if len(parts(syntax)) == 2 else self.other(syntax)

    def _alias(self, place: Syntax, new: Syntax, old: Syntax) -> int:
        flags = self._method_flags
        with self.declaring(place, self.word_of(new), "function", *flags) as draft, self._within("static" in flags):
            self.unwritten_parameter(place, "rest")
            draft.value = self.call_of(old, self.own(old), old)
        return draft.node

    def visit_identifier(self, syntax: Syntax) -> int:
        if (word := self.text(syntax)) in _VISIBILITIES and self._open_class():
            added: dict[str, DeclarationFlag] = {"private": "private", "module_function": "exported"}
            kept: tuple[DeclarationFlag, ...] = ("static",) if "static" in self._method_flags else ()
            self._method_flags = (*kept, added[word]) if word in added else kept
        return super().visit_identifier(syntax)

    # Calls that define

    def visit_call(self, syntax: Syntax) -> int:
        if syntax.child_by_field_name("receiver"):
            return super().visit_call(syntax)
        method, block = syntax.child_by_field_name("method"), syntax.child_by_field_name("block")
        name, owner, given = self.text(method), self._open_class(), parts(syntax.child_by_field_name("arguments"))
        words = [word for part in given if part.type in _SYMBOLS and (word := self.word_of(part))]
        flags, first = self._method_flags, len(self.rows)
        if words and block and (name in ("let", "let!", "subject") or (owner and name == "define_method")):
            self._method(syntax, words[0], flags, block)
        elif not owner:
            return super().visit_call(syntax)
        elif block and not block.child_by_field_name("parameters") and _is_class_body(name, block):
            self.lower_children(syntax.child_by_field_name("arguments"))
            with self._within(True, *(["static"] if name == "class_methods" else [])):  # type: ignore[arg-type]
                self.optional(block.child_by_field_name("body"))
        elif name == "scope" and words and len(given) == 2 and given[1].type == "lambda":
            self._method(syntax, words[0], ("static", "generated"), given[1])
        elif name == "alias_method" and len(words) == len(given) == 2:
            self._alias(syntax, *given)
        else:
            call = super().visit_call(syntax)
            self._apply_macro(owner, name, words, given, call)
            return call
        self.add("call", syntax, (self.add("name", method or syntax, (), method), self.add("spread", syntax)))
        return self.add("other", syntax, self.orphans_since(first), name)

    def _apply_macro(
        self, owner: Draft, name: str, words: list[tuple[str, Span]], given: list[Syntax], call: int
    ) -> None:
        flags = self._method_flags
        options = {
            self.text(pair.child_by_field_name("key")).strip(":"): value
            for pair in given
            if pair.type == "pair" and (value := pair.child_by_field_name("value"))
        }
        if name in ("include", "prepend") and "static" not in flags and self.kind_of(call) == "call":
            owner.bases[:0] = [part for part in self.children_of(call)[1:] if self.kind_of(part) in ("name", "member")]
        elif attribute := _ATTRIBUTE.fullmatch(name):
            is_shared = attribute[1] or attribute[3]
            for word in words:
                self._attribute(
                    word, attribute[2] or ("accessor" if is_shared else "reader"), ("exported",) if is_shared else flags
                )
        elif name in _ASSOCIATIONS and words:
            self._association(words[0], name.endswith("many"), options)
        elif name == "delegate" and "to" in options:
            for word in words:
                self._delegate(word, options["to"], options.get("prefix"))
        elif name == "def_delegators" and words:
            for word in words[1:]:
                self._delegate(word, given[0], None)
        elif name in ("module_function", "public"):
            for number in (number for word in words for number in self.scopes[owner.inner].names.get(word[0], ())):
                method = self.drafts[number]
                method.flags = [flag for flag in method.flags if flag != "private"]
                method.flags += ["exported"] if name == "module_function" else []
        self._callbacks(name, words, options)

    def _callbacks(self, macro: str, words: list[tuple[str, Span]], options: dict[str, Syntax]) -> None:
        """In `before_save :trim, if: :long?`, each symbol is a method as well."""
        conditions = (options[key] for key in ("if", "unless", "with") if key in options)
        named = [self.word_of(condition) for condition in conditions if condition.type == "simple_symbol"]
        named += words if _CALLBACK.fullmatch(macro) else []
        with self._within("static" in self._method_flags or macro == "private_class_method"):
            for word in filter(None, named):
                self.member(word[1], self.own(word[1]), word, "symbol")

    def _attribute(self, word: tuple[str, Span], access: str, flags: tuple[DeclarationFlag, ...]) -> None:
        """The reader, the writer and the variable share the symbol's word."""
        name, span = word
        if f"@{name}" not in self.scopes[self.scope].names:
            self.declare(span, (f"@{name}", span), "field", "generated")
        with self._within("static" in flags):
            if access != "writer":
                with self.declaring(span, word, "function", "generated", *flags) as draft:
                    draft.value = self.member(span, self.own(span), f"@{name}")
            if access != "reader":
                with self.declaring(span, (f"{name}=", span), "property", "generated", *flags):
                    value = self.unwritten_parameter(span)
                    self.add("assign", span, (self.member(span, self.own(span), f"@{name}"), value))

    def _association(self, word: tuple[str, Span], is_many: bool, options: dict[str, Syntax]) -> None:
        name, span = word
        written = next((self.word_of(options[key]) for key in ("class_name", "source") if key in options), None) or word
        path = written[0] if "class_name" in options else camelized(singular(written[0]) if is_many else written[0])
        with self.declaring(span, word, "function", "generated") as draft:
            first, *rest = path.removeprefix("::").split("::")
            target = self.add("name", span, (), first, ("type",))
            for part in rest:
                target = self.member(span, target, part, "path", "type")
            target = self.add("other", span, (target,)) if "polymorphic" in options else target
            draft.type = self.add("list", span, (target,)) if is_many else target
        with self.declaring(span, (f"{name}=", span), "property", "generated"):
            self.unwritten_parameter(span)

    def _delegate(self, word: tuple[str, Span], target: Syntax, prefix: Syntax | None) -> None:
        """It holds the target's method, so that a call of it is a use of that."""
        holder, flags = self.word_of(target) if target.type in _SYMBOLS else None, self._method_flags
        with self._within("static" in flags):
            receiver = self.member(target, self.own(target), holder, "symbol") if holder else self.lower(None)
        if holder and not holder[0].startswith("@"):
            receiver = self.add("call", target, (receiver,))
        start = (holder or word)[0] if self.text(prefix) == "true" else self.text(prefix).strip(":'\"")
        name = f"{start}_{word[0]}" if prefix and start != "false" else word[0]
        value = self.member(word[1], receiver, word, "symbol")
        self.declare(word[1], (name, word[1]), "field", "shorthand", *flags, value=value)
