"""Lowers Ruby's calls, blocks and parameters."""

from rlm_lsp.ir.lowering import Place, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag
from rlm_lsp.languages.ruby.lower_statements import StatementLowering

_PARAMETER_FLAGS: dict[str, tuple[DeclarationFlag, ...]] = {
    "optional_parameter": ("optional",),
    "splat_parameter": ("rest",),
    "forward_parameter": ("rest",),
    "hash_splat_parameter": ("keyword_rest",),
    "keyword_parameter": ("keyword_only",),
    "block_parameter": ("optional", "keyword_only"),
}
_SENDING = ("send", "public_send", "__send__", "try", "try!")
_NAMING = ("method", "public_method", "respond_to?")
_TYPE_TESTS = ("is_a?", "kind_of?", "instance_of?")


class CallLowering(StatementLowering):
    def visit_call(self, syntax: Syntax) -> int:
        holder, method = syntax.child_by_field_name("receiver"), syntax.child_by_field_name("method")
        name, given = self.text(method), parts(syntax.child_by_field_name("arguments"))
        if name == "class" and holder and holder.type == "self" and not self.is_in_class_itself:
            return self.add("self_type", syntax)
        receiver = self.optional(holder)
        if name == "new" and (holder or self.is_in_class_itself):
            made = receiver if holder else self.own(method or syntax)
            return self.add("new", syntax, (made, *self.arguments(syntax)))
        if method and method.type == "super":
            callee = self._overridden(method)
        elif holder:
            callee = self.member((syntax.start_byte, method.end_byte), receiver, method) if method else receiver
        else:
            callee = self.add("name", method or syntax, (), method)
        arguments = self.arguments(syntax)
        call = self.add("call", syntax, (callee, *arguments))
        if (
            name in (*_SENDING, *_NAMING)
            and given
            and (word := self.word_of(given[0]))
            and given[0].type != "identifier"
        ):
            named = self.member(syntax, receiver if holder else self.own(given[0]), word, "symbol")
            result = self.add("call", syntax, (named, *arguments[1:])) if name in _SENDING else named
            return self.add("block", syntax, (result, call) if name == "respond_to?" else (call, result))
        if name in _TYPE_TESTS and holder and len(arguments) == 1:
            return self.add("is", syntax, (receiver, arguments[0], call))
        return self.add("throw", syntax, (call,)) if name in ("raise", "fail") and not holder else call

    def visit_identifier(self, syntax: Syntax) -> int:
        if self.text(syntax) == "new" and self.is_in_class_itself and not self.is_local("new"):
            return self.add("new", syntax, (self.own(syntax),))
        block = self.scopes[self.scope]
        is_bare = block.declaration and not block.declaration.name and not block.names
        if is_bare and self.text(syntax) in ("it", "_1") and not self.is_local(self.text(syntax)):
            self.declare(syntax, self.text(syntax), "parameter")
        return super().visit_identifier(syntax)

    def visit_super(self, syntax: Syntax) -> int:
        """With no parentheses, it passes all the method's arguments on."""
        return self.add("call", syntax, (self._overridden(syntax), self.add("spread", syntax, (self.lower(None),))))

    def _overridden(self, syntax: Syntax) -> int:
        scope = self.scopes[self.scope]
        while scope.parent != NONE and not (scope.declaration and scope.declaration.name):
            scope = self.scopes[scope.parent]
        base, method = self.add("super", syntax), scope.declaration
        if not method or method.kind not in ("function", "property"):
            return base
        return self.member(syntax, base, (method.name, syntax.byte_range))

    def arguments(self, call: Syntax) -> list[int]:
        lowered = self.lower_children(call.child_by_field_name("arguments"))
        block = call.child_by_field_name("block")
        return [*lowered, self.flag(self.lower(block), "trailing")] if block else lowered

    def visit_block_argument(self, syntax: Syntax) -> int:
        """`&:price` is the block `{ |item| item.price }`."""
        given = next(iter(parts(syntax)), None)
        if not given or given.type != "simple_symbol":
            return self.flag(self.lower(given), "trailing")
        with self.declaring(syntax, None, "function") as draft:
            draft.value = self.call_of(given, self.unwritten_parameter(given), given)
        return self.flag(draft.node, "trailing")

    def unwritten_parameter(self, place: Place, *flags: DeclarationFlag) -> int:
        """Declares a parameter that no word spells, and reads it."""
        self.declare(place, "&", "parameter", *flags)
        return self.add("name", place, (), "&")

    def call_of(self, place: Place, receiver: int, symbol: Syntax) -> int:
        """A call of the method that a symbol names."""
        method = self.member(place, receiver, self.word_of(symbol), "symbol")
        return self.add("call", place, (method,))

    def visit_block(self, syntax: Syntax) -> int:
        body = syntax.child_by_field_name("body")
        with self.declaring(syntax, None, "function") as draft:
            self.parameters(syntax.child_by_field_name("parameters"))
            body = body.child_by_field_name("body") if body and syntax.type == "lambda" else body
            draft.value = self.lower(body)
        return draft.node

    visit_do_block = visit_lambda = visit_block

    def parameters(self, syntax: Syntax | None) -> None:
        for parameter in parts(syntax):
            if parameter.type == "destructured_parameter":
                self.bind(parameter, self.unwritten_parameter(parameter), parameter)
                continue
            name = parameter if parameter.type == "identifier" else parameter.child_by_field_name("name")
            default, flags = (
                self.optional(parameter.child_by_field_name("value")),
                _PARAMETER_FLAGS.get(parameter.type, ()),
            )
            flags += ("optional",) if default != NONE and "optional" not in flags else ()
            self.declare(parameter, name, "parameter", *flags, value=default)
