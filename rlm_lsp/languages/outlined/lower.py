"""Lowers a language by its table of node types. Each definition of the outline becomes a declaration."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Lowering, Syntax, parts
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import MEMBER_HOLDERS, DeclarationFlag, DeclarationKind
from rlm_lsp.languages.outlined.grammars import GRAMMARS, Binder, Grammar
from rlm_lsp.syntax.code.outliner import code_outline
from rlm_lsp.syntax.outline import CALLABLE_KINDS, LABEL_KINDS, VALUE_KINDS, Symbol

_KINDS: dict[str, DeclarationKind] = {
    **dict.fromkeys(CALLABLE_KINDS, "function"),
    **dict.fromkeys(VALUE_KINDS, "variable"),
    "constructor": "constructor",
    "macro": "macro",
    "interface": "interface",
    "impl": "extension",
}
_NAME_LISTS = ("pattern", "variable_list", "tuple_pattern")
_LOCAL_PARENTS = ("variable_declaration", "declaration_command")
"""In Lua and Bash, an assignment declares a local only within one of these."""


class _Entry(NamedTuple):
    word: Span
    span: Span
    symbol: Symbol


class OutlineLowering(Lowering):
    names = ""

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._grammar = grammar = GRAMMARS.get(language, Grammar())
        self.comments, self.string_contents = grammar.comments, grammar.string_contents  # type: ignore[misc]
        self._types = {role: {*types.split()} for role, types in grammar._asdict().items() if isinstance(types, str)}
        lines = list(accumulate(map(len, BytesIO(source)), initial=0))
        entries = [
            _Entry(
                (lines[s.name_line - 1] + s.name_column, lines[s.name_line - 1] + s.name_end_column),
                (lines[s.start_line - 1] + s.start_column, lines[s.end_line - 1] + s.end_column),
                s,
            )
            for s in code_outline(language, source.decode(errors="replace")).symbols
            if s.kind not in LABEL_KINDS
        ]
        self._values = {entry.word[1]: entry for entry in entries if entry.symbol.kind in VALUE_KINDS}
        self._holders = sorted(entry for entry in entries if entry.symbol.kind not in VALUE_KINDS)
        self._opened: set[int] = set()
        """Where the names of the definitions that have been declared end."""

    # Definitions

    def _holder_of(self, syntax: Syntax) -> _Entry | None:
        """The definition, not yet declared, that has its name in this syntax and covers all of it."""
        at = bisect_left(self._holders, syntax.start_byte, key=lambda entry: entry.word[0])
        for entry in self._holders[at : at + 2]:
            is_covering = entry.span[0] <= syntax.start_byte and entry.word[1] <= syntax.end_byte <= entry.span[1]
            if is_covering and entry.word[1] not in self._opened and syntax.parent:
                return entry
        return None

    def _define(self, entry: _Entry, pieces: Sequence[Syntax]) -> int:
        symbol, name = entry.symbol, (entry.symbol.name, entry.word)
        self._opened.add(entry.word[1])
        kind = (
            "object" if symbol.signature.startswith(("object ", "case object ")) else _KINDS.get(symbol.kind, "class")
        )
        owner = self.add("name", entry.word, (), name) if kind == "extension" else self._detached_owner(entry)
        with self.declaring(entry.span, None if kind == "extension" else name, kind, scope=self._scope(owner)) as draft:
            draft.owner = owner
            self._sequence(pieces)
        return draft.node

    def _detached_owner(self, entry: _Entry) -> int:
        """The table of `function M.run()`, which is no body around it."""
        start, owner = entry.word[0], entry.symbol.owner
        is_qualified = self.source[start - 1 : start] in (b".", b":", b"[") or start == entry.span[0]
        return self.add("other", entry.word, (), owner) if owner and is_qualified and self.language == "lua" else NONE

    def _scope(self, owner: int) -> int:
        """A bare name never means a member that is declared outside its owner."""
        if owner == NONE:
            return self.scope
        with self.block_scope():
            return self.scope

    def _variable(self, name: Syntax, kind: DeclarationKind, written: int = NONE, value: int = NONE) -> int:
        holder, entry = self.scopes[self.scope].declaration, self._values.get(name.end_byte)
        kind = "field" if kind == "variable" and holder and holder.kind in MEMBER_HOLDERS else kind
        owner = self._detached_owner(entry) if entry else NONE
        flags: list[DeclarationFlag] = (
            ["ordered"] if kind == "variable" and not entry and self.language == "lua" else []
        )
        node = self.declare(name, name, kind, *flags, type=written, value=value, scope=self._scope(owner))
        self.drafts[-1].owner = owner
        return node

    # The tree

    def other(self, syntax: Syntax) -> int:
        if entry := self._holder_of(syntax):
            return self._define(entry, [syntax])
        if syntax.type in self._types["lambdas"]:
            with self.declaring(syntax, None, "function") as draft:
                self._construct(syntax)
            return draft.node
        holder = self.scopes[self.scope].declaration
        if syntax.type in self._types["scopes"] and not (holder and holder.kind in MEMBER_HOLDERS):
            with self.block_scope():
                return self._construct(syntax)
        return self._construct(syntax)

    def _construct(self, syntax: Syntax) -> int:
        kind, types = syntax.type, self._types
        children = [child for child in parts(syntax) if child.type not in types["modifiers"]]
        self._sequence([child for child in parts(syntax) if child.type in types["modifiers"]])
        is_named_argument = kind in types["assignments"] and syntax.parent and syntax.parent.type == "arguments"
        if (kind in types["labeled"] or is_named_argument) and children[1:]:
            label = next(iter(parts(children[0])), children[0])
            return self.add("labeled", syntax, (self._one(syntax, self._sequence(children[1:])),), label)
        if kind in types["strings"] and all(child.type in types["string_contents"] for child in children):
            return self.string(syntax, (syntax.start_byte + 1, syntax.end_byte - 1))
        if not children or kind in types["names"]:
            return self._word(syntax)
        if (binder := self._grammar.binders.get(kind)) and (bound := self._bind(syntax, binder)) != NONE:
            return bound
        if kind in types["members"] and children[1:] and (name := self._last_word(children[-1])):
            return self._member(syntax, self._one(syntax, self._sequence(children[:-1])), name)
        if kind in types["calls"] or kind in types["constructions"]:
            return self._call(syntax, children)
        return self._wrapper(syntax, children)

    def _wrapper(self, syntax: Syntax, children: list[Syntax]) -> int:
        kind, types, lowered = syntax.type, self._types, self._sequence(children)
        if kind in types["assignments"] and len(lowered) == 2:
            return self.add("assign", syntax, lowered)
        if kind in types["bases"] and (holder := self.scopes[self.scope].declaration):
            holder.bases += [base for base in lowered if self.kind_of(base) in ("name", "member")]
        result = syntax.child_by_field_name(self._grammar.result) if self._grammar.result else None
        if result in children and len(lowered) == len(children) and (holder := self.scopes[self.scope].declaration):
            holder.type = lowered[children.index(result)] if holder.kind == "function" else holder.type
        is_same = kind in types["transparent"] or children[-1].type in types["suffixes"]
        is_same = is_same or children[0].byte_range == syntax.byte_range
        return lowered[0] if is_same and len(lowered) == 1 else self.add("other", syntax, lowered)

    def _one(self, syntax: Syntax, lowered: list[int]) -> int:
        return lowered[0] if len(lowered) == 1 else self.add("other", syntax, lowered)

    def _sequence(self, siblings: Sequence[Syntax]) -> list[int]:
        """A definition may cover several siblings, as a signature and its body. A suffix joins what is before it."""
        lowered: list[int] = []
        at = 0
        while at < len(siblings):
            syntax, end = siblings[at], at + 1
            if entry := self._holder_of(syntax):
                while end < len(siblings) and siblings[end].end_byte <= entry.span[1]:
                    end += 1
                lowered.append(self._define(entry, siblings[at:end]))
            elif lowered and syntax.type in self._types["suffixes"]:
                lowered.append(self._suffixed(lowered.pop(), syntax))
            else:
                lowered.append(self.lower(syntax))
            at = end
        return lowered

    def _suffixed(self, receiver: int, suffix: Syntax) -> int:
        place = (self.span_of(receiver)[0], suffix.end_byte)
        if suffix.type in self._types["argument_lists"]:
            return self.add("call", place, (receiver, *self._arguments([suffix])))
        for child in parts(suffix):
            if child.type in self._types["names"] and self.source[suffix.start_byte] != ord("["):
                receiver = self.member((place[0], child.end_byte), receiver, child)
            elif child.type in self._types["suffixes"] or child.type in self._types["argument_lists"]:
                receiver = self._suffixed(receiver, child)
            else:
                receiver = self.add("other", place, (receiver, self.lower(child)))
        return receiver

    def _word(self, syntax: Syntax) -> int:
        text, (start, end) = self.text(syntax), syntax.byte_range
        if end in self._opened:
            return self.add("other", syntax)
        if self._repeats_definition(syntax):
            return self.add("label", syntax, (), syntax)
        if end in self._values:
            return self._variable(syntax, "variable")
        if text in self._types["own_names"]:
            return self.add("self", syntax)
        if text == "super" and self._types["own_names"]:
            return self.add("super", syntax)
        if syntax.type not in self._types["names"] or not syntax.is_named:
            return self.add("other", syntax)
        if syntax.type == "alias" and "." in text:
            # Either the whole of `Shop.Cart` or its end may be the name of a module.
            last = text.rpartition(".")[2]
            self.add("name", syntax, (), (last, (end - len(last.encode()), end)))
        if (
            self.source[start - 1 : start] == b"."
            and self.source[start - 2 : start] != b".."
            and self.language != "bash"
        ):
            return self.member(syntax, self.lower(None), syntax)  # Its receiver is implied, as in Swift's `.red`.
        return self.name(syntax)

    def _repeats_definition(self, name: Syntax) -> bool:
        """In Haskell and Elixir, each clause of a function repeats its name."""
        holder, parent = self.enclosing(), name.parent
        if self.language not in ("haskell", "elixir") or not (holder and parent and holder.name == self.text(name)):
            return False
        before = self.source[max(name.start_byte - 12, 0) : name.start_byte]
        return parent.type in ("function", "bind") or re.search(rb"\bdef\w* \Z", before) is not None

    def _last_word(self, syntax: Syntax) -> Syntax | None:
        while syntax.type not in self._types["names"] and syntax.type.endswith("suffix") and parts(syntax):
            syntax = parts(syntax)[-1]
        return syntax if syntax.type in self._types["names"] else None

    def _member(self, syntax: Syntax, receiver: int, name: Syntax) -> int:
        if name.end_byte in self._opened or name.end_byte in self._values:
            return self.add("other", syntax, (receiver, self._word(name)))
        return self.member(syntax, receiver, name)

    def _call(self, syntax: Syntax, children: list[Syntax]) -> int:
        callee = self.lower(children[0])
        if self.kind_of(callee) == "other" and children[0].end_byte in self._opened:
            # What looks like a call is the head of a definition, as in Elixir.
            names = (name for given in children[1:] for name in parts(given))
            declared = [self._variable(n, "parameter") if n.type == "identifier" else self.lower(n) for n in names]
            return self.add("other", syntax, declared)
        kind = "new" if syntax.type in self._types["constructions"] else "call"
        return self.add(kind, syntax, (callee, *self._arguments(children[1:])))  # type: ignore[arg-type]

    def _arguments(self, given: list[Syntax]) -> list[int]:
        if not any(part.type in self._types["argument_lists"] for part in given):
            return self._sequence(given)
        lists = (parts(part) if part.type in self._types["argument_lists"] else [part] for part in given)
        return [argument for listed in lists for argument in self._arguments(listed)]

    def _bind(self, syntax: Syntax, binder: Binder) -> int:
        """NONE if it declares nothing after all."""
        found = [name for part in _find(syntax, binder.name) for name in self._names_in(part)]
        names = [name for name in found if name.end_byte not in self._opened]
        if syntax.type in ("assignment_statement", "variable_assignment"):
            is_local = syntax.parent is not None and syntax.parent.type in _LOCAL_PARENTS
            names = names if is_local or all(name.end_byte in self._values for name in names) else []
        if not names:
            return NONE
        first, types, values = len(self.rows), _find(syntax, binder.type)[:1], _find(syntax, binder.value)
        written = self.optional(types[0] if types else None)
        given = self._sequence(parts(values[0]) if values and values[0].type == "expression_list" else values)
        is_plain = len(names) == len(given) == 1 and len(found) == 1
        value = given[0] if is_plain else NONE
        for name in names:
            self._variable(name, binder.kind, written, value)
        self._opened.update(name.end_byte for name in names)
        self._sequence([part for part in parts(syntax) if part not in types and part not in values])
        return self.add("other", syntax, self.orphans_since(first))

    def _names_in(self, syntax: Syntax) -> list[Syntax]:
        if syntax.type in self._types["names"]:
            return [syntax]
        return [name for part in parts(syntax) for name in self._names_in(part)] if syntax.type in _NAME_LISTS else []


def _find(syntax: Syntax, where: str) -> list[Syntax]:
    by_field = syntax.children_by_field_name(where) if where else []
    return [part for part in by_field if part.is_named] or [
        part for part in parts(syntax) if part.type in where.split()
    ]
