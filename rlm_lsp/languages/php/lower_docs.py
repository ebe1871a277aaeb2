"""Reads the tags of doc comments, and lowers their types: `@param array<string, Cart> $carts`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Lowering, Syntax
from rlm_lsp.ir.packing import NONE

_TAG = re.compile(rb"(?:^[ \t]*|/\*)\*[ \t]*@(?:phpstan-|psalm-)?([\w-]+)[ \t]*", re.M)
_TOKEN = re.compile(rb"""(?:[ \t]|\r?\n[ \t]*\*(?!/))*(\$?[\w\\\x80-\xff-]+|'[^'\n]*'|"[^"\n]*"|\.\.\.|::|\[]|[^\s])""")
_MAX_NESTING = 12

_LITERALS = {
    **dict.fromkeys(("null", "void", "never"), "null"),
    **dict.fromkeys(("bool", "boolean", "true", "false"), "bool"),
    **dict.fromkeys(("int", "integer", "positive-int", "array-key"), "int"),
    **dict.fromkeys(("float", "double"), "float"),
    **dict.fromkeys(("string", "non-empty-string"), "string"),
}
_ARRAYS = ("array", "list", "iterable", "non-empty-array", "non-empty-list")
_KEYED = re.compile(r"Traversable|Generator|(?:Array)?Iterator|IteratorAggregate|Collection")
"""With one argument, these leave out the type of their keys."""
_OPEN = ("mixed", "object", "callable", "resource", "scalar", "numeric")


class Tag(NamedTuple):
    name: str
    rest: Span
    """What follows the tag's name, up to the next tag."""


class NameLowering(Lowering):
    """Names that may be qualified, in code and in doc comments alike."""

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self.namespace = ""
        self.imported: dict[str, str] = {}
        """The full name for each name that `use` brings in."""

    def qualified(self, span: Span, root: str | None = None, *, is_type: bool = False) -> int:
        """`Shop\\Cart` is the member Cart of the module Shop. `root` is the namespace that a `use` starts from."""
        spelling = self.source[span[0] : span[1]].decode(errors="replace")
        prefix, separator, last = spelling.rpartition("\\")
        word = (span[1] - len(last.encode()), span[1])
        if not separator and root is None:
            node = self.add("name", span, (), (last, word))
        else:
            first, _, rest = prefix.partition("\\")
            if root is not None or not first:
                path = [root or "", prefix]
            elif first == "namespace" or first in self.imported:
                path = [self.imported.get(first, self.namespace), rest]
            else:
                path = [self.namespace, prefix]
            module, written = "\\".join(part.strip("\\") for part in path).strip("\\"), (span[0], word[0] - 1)
            receiver = self.add("import", span, (), (module, written) if prefix else module)
            node = self.member(span, receiver, (last, word), "path")
        return self.flag(node, "type") if is_type else node

    def named_type(self, span: Span, arguments: tuple[int, ...] = ()) -> int:
        spelling = self.source[span[0] : span[1]].decode(errors="replace")
        if spelling in ("self", "static", "$this"):
            return self.add("self_type", span)
        if spelling in _LITERALS:
            return self.add("literal", span, (), _LITERALS[spelling])
        if spelling in _ARRAYS:
            if len(arguments) == 2:
                return self.add("map", span, (self.add("pair", span, arguments),))
            return self.add("list", span, arguments or (self.lower(None),))
        if spelling in _OPEN or "-" in spelling or not re.match(r"\\?[^\W\d]", spelling):
            return self.add("other", span, arguments, spelling if spelling == "class-string" else None)
        name = self.qualified(span, is_type=True)
        if len(arguments) == 1 and _KEYED.fullmatch(self.text_of(name)):
            arguments = (self.lower(None), *arguments)
        return self.add("generic", span, (name, *arguments)) if arguments else name

    def tags_before(self, syntax: Syntax) -> list[Tag]:
        comment = syntax.prev_sibling
        return self.tags_in(comment) if comment and comment.type == "comment" else []

    def tags_in(self, comment: Syntax) -> list[Tag]:
        start, end = comment.byte_range
        found = list(_TAG.finditer(self.source, start, end))
        ends = [*(following.start() for following in found[1:]), end]
        return [Tag(tag[1].decode(), (tag.end(), stop)) for tag, stop in zip(found, ends, strict=False)]

    def readers(self, tags: list[Tag], *names: str) -> Iterator["TagReader"]:
        return (TagReader(self, tag.rest) for tag in tags if tag.name in names)

    def better_type(self, written: int, documented: int) -> int:
        """A declared class stands, unless the comment adds its arguments or says that it is the receiver's own."""
        is_class = self.kind_of(written) in ("name", "member", "self_type")
        adds = self.kind_of(documented) in ("generic", "self_type")
        return written if documented == NONE or (is_class and not adds) else documented


class TagReader:
    """Reads one tag from left to right."""

    def __init__(self, lowering: NameLowering, span: Span) -> None:
        self._lowering, (self._at, self._end) = lowering, span

    def peek(self) -> str:
        token = _TOKEN.match(self._lowering.source, self._at, self._end)
        return token[1].decode(errors="replace") if token else ""

    def next(self) -> Span:
        token = _TOKEN.match(self._lowering.source, self._at, self._end)
        self._at = token.end() if token else self._end
        return token.span(1) if token else (self._end, self._end)

    def skip(self, *texts: str) -> bool:
        return self.peek() in texts and bool(self.next())

    def word(self) -> tuple[str, Span]:
        """A name, without the `$` of a variable."""
        self.skip("&")
        self.skip("...")
        text, (start, end) = self.peek(), self.next()
        return (text[1:], (start + 1, end)) if text.startswith("$") else (text, (start, end))

    def type(self, depth: int = 0) -> int:
        """NONE if the tag gives none."""
        first = self.peek()
        if depth > _MAX_NESTING or first in ("", "*", "...", "&") or (first.startswith("$") and first != "$this"):
            return NONE
        start, members = self._at, [self._single(depth)]
        while self.peek() == "|" or self._lowering.source.startswith(b"&", self._at):
            self.next()
            members.append(self._single(depth))
        return self._lowering.add("operation", (start, self._at), members, "|") if members[1:] else members[0]

    def _single(self, depth: int) -> int:
        lowering = self._lowering
        self.skip("?")
        head, span = self.peek(), self.next()
        follows = lowering.source[self._at : self._at + 1]
        if head == "(":
            node = self._until(")", depth)
        elif follows == b"<" and self.next():
            node = lowering.named_type(span, self._list(">", depth))
        elif follows == b"{" and self.next():
            node = self._shape(span, depth)
        elif follows == b"(" and head.lstrip("\\") in ("callable", "Closure") and self.next():
            node = self._signature(span, depth)
        elif self.skip("::"):
            node = lowering.add("other", (span[0], self.next()[1]), (lowering.named_type(span),))
        else:
            node = lowering.named_type(span)
        for _ in range(_MAX_NESTING):
            if not self.skip("[]"):
                break
            node = lowering.add("list", (span[0], self._at), (node,))
        return node

    def _until(self, closing: str, depth: int) -> int:
        """A type in parentheses. A conditional one is unknown."""
        start, inner = self._at, self._list(closing, depth)
        return inner[0] if len(inner) == 1 else self._lowering.add("other", (start, self._at), inner)

    def _list(self, closing: str, depth: int) -> tuple[int, ...]:
        found = []
        while self.peek() and not self.skip(closing):
            if self.skip(",", ":", "=", "?") or ((written := self.type(depth + 1)) == NONE and self.next()):
                continue
            found.append(written)
        return tuple(found)

    def _shape(self, span: Span, depth: int) -> int:
        """`array{cart: Cart}` holds any of its entries' types."""
        entries = []
        while self.peek() and not self.skip("}"):
            start = self._at
            self.next()
            self.skip("?")
            if not self.skip(":"):
                self._at = start
            if (written := self.type(depth + 1)) != NONE:
                entries.append(written)
            else:
                self.next()
            self.skip(",")
        lowering = self._lowering
        return lowering.add("list", span, (lowering.add("operation", span, (*entries, lowering.lower(None)), "|"),))

    def _signature(self, span: Span, depth: int) -> int:
        lowering = self._lowering
        with lowering.declaring(span, None, "function", "abstract") as draft:
            for written in self._list(")", depth):
                lowering.declare(span, None, "parameter", type=written)
            draft.type = self.type(depth + 1) if self.skip(":") else lowering.lower(None)
        return draft.node
