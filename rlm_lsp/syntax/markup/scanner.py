"""Finds the scripts, styles and expressions in markup. It builds no tree, so tags need not balance."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rlm_lsp.base.lines import Span

_NEXT = rb"<!--(?s:.*?)(?:-->|\Z)|<(?P<tag>[A-Za-z][\w:.-]*+)"
_NEXT_IN = {
    "vue": re.compile(_NEXT + rb"|\{\{(?P<mustache>(?s:.{0,5000}?))\}\}"),
    "svelte": re.compile(_NEXT + rb"|(?P<brace>\{)"),
    "html": re.compile(_NEXT),
}
_NEXT_IN["astro"] = _NEXT_IN["svelte"]
_FRONT_MATTER = re.compile(rb"\s*---[ \t]*\n(?P<body>(?s:.*?))^---", re.M)
_ATTRIBUTE = re.compile(rb"""[\s/]*+(?:(?P<end>>|\Z)|(?P<name>[^\s=>{/]*+)\s*+(?P<equals>=\s*+)?)""")
_VALUE = re.compile(rb""""(?P<double>[^"]*+)"?|'(?P<single>[^']*+)'?|(?P<bare>[^\s>]*+)""")
_TEXT_UNTIL = {quote: re.compile(rb"[^{%s]*+" % quote) for quote in (b'"', b"'")}
# Where an expression holds markup, an apostrophe after a letter is prose.
_IN_BRACES = re.compile(
    rb"""[{}]|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\(?s:.))*+`|/\*(?s:.*?)\*/|(?<=\s)//.*+|\\."""
)
_MAX_EXPRESSION = 20_000
_SCRIPT_TYPE = re.compile(rb"module|(?:text|application)/(?:javascript|ecmascript|babel|jsx|typescript)|", re.I)

_VUE_DIRECTIVE = re.compile(rb"[:@.]|v-(?!slot\b)")
_VUE_ALIASES = re.compile(rb"(?s:.*?)\s(?:in|of)\s")
_SVELTE_SHORTHAND = re.compile(rb"(?:use|transition|in|out|animate)(:)[\w.$]+|(?:bind|class|style)(:)[\w$]+$")
_SVELTE_KEYWORD = re.compile(rb"\s*(?:\.\.\.|:else\s+if\b|[#@](\w+))?")
_SVELTE_BINDINGS = re.compile(rb"\s(?:as(?!\s+const\b)|then|catch)\b(?s:.*?)(?:\s\((?P<key>(?s:.*))\))?\s*\Z")


class Element(NamedTuple):
    """A script, a style, or an Astro file's front matter."""

    tag: str
    span: Span
    body: Span
    attributes: dict[bytes, bytes]


@dataclass
class Markup:
    scripts: list[Element] = field(default_factory=list)
    """Only those that hold JavaScript or TypeScript."""
    styles: list[Element] = field(default_factory=list)
    expressions: list[Span] = field(default_factory=list)
    component_tags: list[Span] = field(default_factory=list)


def scan(dialect: str, source: bytes) -> Markup:
    return _Scanner(dialect, source).scan()


class _Scanner:
    def __init__(self, dialect: str, source: bytes) -> None:
        self._dialect, self._source, self._found = dialect, source, Markup()
        self._has_braces = dialect in ("svelte", "astro")

    def scan(self) -> Markup:
        position = 0
        if self._dialect == "astro" and (front := _FRONT_MATTER.match(self._source)):
            self._found.scripts.append(Element("script", front.span(), front.span("body"), {}))
            position = front.end()
        while found := _NEXT_IN[self._dialect].search(self._source, position):
            position = found.end()
            if found.lastgroup == "tag":
                position = self._element(found)
            elif found.lastgroup == "brace":
                position = self._braces(found.start())
            elif found.lastgroup == "mustache":
                self._found.expressions.append(found.span("mustache"))
        return self._found

    def _element(self, opening: re.Match[bytes]) -> int:
        tag = opening["tag"].lower() if self._dialect == "html" else opening["tag"]
        if tag[:1].isupper() or (b"." in tag and self._has_braces) or (b"-" in tag and self._dialect == "vue"):
            self._found.component_tags.append(opening.span("tag"))
        attributes, position = self._attributes(opening.end())
        if tag not in (b"script", b"style") or self._source.endswith(b"/>", 0, position):
            return position
        closing = re.compile(rb"</%s\s*>|\Z" % tag, re.I).search(self._source, position)
        assert closing
        element = Element(tag.decode(), (opening.start(), closing.end()), (position, closing.start()), attributes)
        if tag == b"style":
            self._found.styles.append(element)
        elif _SCRIPT_TYPE.fullmatch(attributes.get(b"type", b"")) and self._source[slice(*element.body)].strip():
            self._found.scripts.append(element)
        return closing.end()

    def _attributes(self, position: int) -> tuple[dict[bytes, bytes], int]:
        attributes = {}
        while (found := _ATTRIBUTE.match(self._source, position)) and found["end"] is None:
            name, position = found["name"], found.end()
            short = _SVELTE_SHORTHAND.match(self._source, *found.span("name")) if self._dialect == "svelte" else None
            if short and (short[1] or not found["equals"]):
                self._found.expressions.append((short.end(1 if short[1] else 2), short.end()))
            if self._source.startswith(b"{", position):
                position = self._braces(position) if self._has_braces else position + 1
            elif found["equals"]:
                value, position = self._value(position)
                attributes[name.lower()] = self._source[slice(*value)]
                self._directive(name, value)
        return attributes, found.end() if found else position

    def _value(self, start: int) -> tuple[Span, int]:
        quote = self._source[start : start + 1]
        if self._dialect == "svelte" and quote in _TEXT_UNTIL:
            position = start + 1
            while text := _TEXT_UNTIL[quote].match(self._source, position):
                if not self._source.startswith(b"{", text.end()):
                    return (start + 1, text.end()), min(text.end() + 1, len(self._source))
                position = self._braces(text.end())
        value = _VALUE.match(self._source, start)
        assert value and value.lastgroup
        return value.span(value.lastgroup), value.end()

    def _directive(self, name: bytes, value: Span) -> None:
        if self._dialect == "vue" and _VUE_DIRECTIVE.match(name):
            aliases = _VUE_ALIASES.match(self._source, *value) if name == b"v-for" else None
            self._found.expressions.append((aliases.end(), value[1]) if aliases else value)
        elif self._dialect == "html" and name.lower().startswith(b"on") and b"(" in self._source[slice(*value)]:
            self._found.expressions.append(value)

    def _braces(self, start: int) -> int:
        """Notes the expression that opens here, and returns the position after it."""
        depth = 0
        for token in _IN_BRACES.finditer(self._source, start, start + _MAX_EXPRESSION):
            depth += (token[0] == b"{") - (token[0] == b"}")
            if not depth:
                self._expression(start + 1, token.start())
                return token.end()
        return start + 1

    def _expression(self, start: int, end: int) -> None:
        """Without Svelte's keywords, and without the names that its blocks bind."""
        keyword = _SVELTE_KEYWORD.match(self._source, start, end)
        assert keyword
        if self._source.startswith((b":", b"/"), keyword.end()):
            return
        bindings = _SVELTE_BINDINGS.search(self._source, start, end) if keyword[1] in (b"each", b"await") else None
        self._found.expressions.append((keyword.end(), bindings.start() if bindings else end))
        if bindings and bindings["key"]:
            self._found.expressions.append(bindings.span("key"))
