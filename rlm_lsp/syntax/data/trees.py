"""YAML, JSON and TOML, from the syntax trees of their grammars."""

import re
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module

from tree_sitter import Language, Node, Parser

from rlm_lsp.base.lines import Span
from rlm_lsp.syntax.code.masks.blanking import blanked
from rlm_lsp.syntax.data.keys import LABEL_KEYS, MAX_ITEMS, MAX_UNNAMED_ITEMS, Key, assignment, is_bulk, key_outline
from rlm_lsp.syntax.outline import Outline
from rlm_lsp.syntax.parts import Parts

_PAIRS = {"pair", "block_mapping_pair", "flow_pair"}
_MAPPINGS = {"object", "block_mapping", "flow_mapping", "inline_table", "table", "table_array_element"}
_LISTS = {"array", "block_sequence", "flow_sequence"}
_WRAPPERS = {"document", "block_node", "flow_node", "block_sequence_item"}
_QUOTED = re.compile(r"""\"([^"]*)"|'([^']*)'""")

_TEMPLATE_TAG = rb"\{\{(?:[^{}]|\{[^{}]*\})*+\}\}|\{%[^%]*+%\}"
_TEMPLATE_LINE = re.compile(rb"^(?:[ \t]*+(?:%s))++[ \t]*$" % _TEMPLATE_TAG, re.M)
_TEMPLATE_VALUE = re.compile(rb"\{\{[^\n]*?\}\}|\{%[^\n]*?%\}")
_RESERVED_START = re.compile(rb"(?<=[:-] )(?:[@%`]|\*(?![\w.-]))")
_TRAILING_COMMA = re.compile(rb'("(?:[^"\\\n]|\\.)*+"|//.*)|,(?=(?:\s|//.*+|/\*(?s:.*?)\*/)*+[]}])')


def yaml_outline(language: str, text: str) -> Outline:
    if is_bulk(text):
        return Outline()
    tree = _Tree(language, text, ": ")
    documents = [value for node in tree.root.named_children if node.type == "document" and (value := _value(node))]
    if len(documents) > 1:
        top = [tree.document(node, number) for number, node in enumerate(documents, 1)]
    else:
        top = tree.members(documents[0]) if documents else []
    return key_outline(tree.parts, top, (b"#",), tree.problem())


def json_outline(language: str, text: str) -> Outline:
    if is_bulk(text):
        return Outline()
    tree = _Tree(language, text, ": ")
    value = _value(tree.root)
    return key_outline(tree.parts, tree.members(value) if value else [], (b"//",), tree.problem())


def toml_outline(language: str, text: str) -> Outline:
    if is_bulk(text):
        return Outline()
    tree = _Tree(language, text, " = ")
    tables = [tree.table(node) for node in tree.root.named_children if node.type in _MAPPINGS]
    return key_outline(tree.parts, [*tree.members(tree.root), *tables], (b"#",), tree.problem())


def _yaml_without_placeholders(source: bytes) -> bytes:
    """Helm, Jinja and Maven fill these in before the file is YAML. The grammar loses everything after an error."""
    source = _TEMPLATE_LINE.sub(lambda line: blanked(line[0]), source)
    return _RESERVED_START.sub(b"_", _TEMPLATE_VALUE.sub(lambda tag: b"_" * len(tag[0]), source))


def _json_without_trailing_commas(source: bytes) -> bytes:
    return _TRAILING_COMMA.sub(lambda found: found[1] or b" ", source)


_REPAIRS = {"yaml": _yaml_without_placeholders, "json": _json_without_trailing_commas}


@cache
def _grammar(language: str) -> Language:
    return Language(import_module(f"tree_sitter_{language}").language())


class _Tree:
    def __init__(self, language: str, text: str, separator: str) -> None:
        self.parts, self._separator = Parts(text), separator
        parser, source = Parser(_grammar(language)), self.parts.source
        self.root = parser.parse(source).root_node
        # To YAML, `{{ name }}` is a valid mapping whose key is a mapping.
        if language in _REPAIRS and (self.root.has_error or (language == "yaml" and b" {{" in source)):
            self.root = parser.parse(_REPAIRS[language](source)).root_node

    def problem(self) -> str:
        node = self.root
        if not node.has_error:
            return ""
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return f"not fully parsed at L{self.parts.line(node.end_byte if node == self.root else node.start_byte)}"

    def members(self, node: Node) -> list[Key]:
        if node.type not in _LISTS:
            return [self._pair(*each) for each in _pairs(node)]
        items = _items(node)
        if len(items) > MAX_ITEMS:
            return []
        values = [(position, item, _value(item)) for position, item in enumerate(items)]
        keys = [self._item(position, item, value) for position, item, value in values if value and _has_keys(value)]
        return keys if len(keys) <= MAX_UNNAMED_ITEMS or any(key.name[:1] != "[" for key in keys) else []

    def table(self, node: Node) -> Key:
        key = node.named_children[0]
        name = self._name(key)
        is_item = node.type == "table_array_element"
        signature = f"[[{name}]] {self._label(node)[1]}" if is_item else f"[{name}]"
        return Key(name, _span(node), _span(key), signature, partial(self.members, node))

    def document(self, node: Node, number: int) -> Key:
        """One of a YAML stream's, named as kubectl would if it is a Kubernetes object."""
        fields = self._fields(node)
        name = f"document {number}"
        if "kind" in fields and "metadata" in fields and (label := self._label(fields["metadata"])[1]):
            name = f"{self._name(fields['kind'])}/{label}"
        return Key(name, _span(node), (node.start_byte, node.start_byte), f"--- {name}", partial(self.members, node))

    def _pair(self, pair: Node, key: Node, value: Node | None) -> Key:
        name = self._name(key)
        if value is None:
            return Key(name, _span(pair), _span(key), assignment(name, self._separator, ""))
        if _has_keys(value):
            is_long = value.type in _LISTS and len(items := _items(value)) > MAX_ITEMS
            signature = assignment(name, self._separator, f"[{len(items):,} items]") if is_long else name
            return Key(name, _span(pair), _span(key), signature, partial(self.members, value))
        return Key(name, _span(pair), _span(key), assignment(name, self._separator, self.parts.text(*_span(value))))

    def _item(self, position: int, item: Node, value: Node) -> Key:
        (label_key, label), start = self._label(value), item.start_byte
        name = label or f"[{position}]"

        def members() -> list[Key]:
            """The one that names the item would only repeat it."""
            return [key for key in self.members(value) if key.name != label_key]

        return Key(name, _span(item), (start, start), f"- {name}", members, is_item=True)

    def _fields(self, node: Node) -> dict[str, Node]:
        return {self._name(key): value for _, key, value in _pairs(node) if value}

    def _label(self, node: Node) -> tuple[str | None, str]:
        """The key that names a mapping, and its value."""
        fields = self._fields(node)
        keys = (key for key in LABEL_KEYS if key in fields and fields[key].type not in _MAPPINGS | _LISTS)
        return next(((key, self._name(fields[key])) for key in keys), (None, ""))

    def _name(self, node: Node) -> str:
        if node.type == "dotted_key":
            return _QUOTED.sub(lambda quoted: quoted[1] or quoted[2] or "", self.parts.text(*_span(node)))
        spelling = self.parts.text(*_span(node))
        return spelling[1:-1] if spelling[:1] in ("'", '"') and spelling[-1] == spelling[0] else spelling


def _items(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def _value(node: Node | None) -> Node | None:
    """What a node holds, past YAML's wrappers, anchors and tags."""
    while node is not None and node.type in _WRAPPERS:
        node = next(reversed(_items(node)), None)
    return node


def _pairs(node: Node) -> Iterator[tuple[Node, Node, Node | None]]:
    for pair in node.named_children:
        if pair.type in _PAIRS and (inside := _items(pair)):
            yield pair, inside[0], _value(inside[-1]) if len(inside) > 1 else None


def _has_keys(node: Node) -> bool:
    """A list of plain values is itself a value."""
    if node.type in _LISTS:
        return any((value := _value(item)) and value.type in _MAPPINGS for item in _items(node))
    return node.type in _MAPPINGS and any(_pairs(node))


def _span(node: Node) -> Span:
    """Without the comments at its end, which speak of what follows."""
    last = node
    while inner := next((child for child in reversed(last.children) if not child.is_extra), None):
        if last.type == "block_scalar":
            break
        last = inner
    return node.start_byte, last.end_byte
