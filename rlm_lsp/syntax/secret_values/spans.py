"""Where the secrets are in a configuration file's text.

This reads text rather than a parse, so that it also covers comments, broken files and formats that have no reader.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlm_lsp.syntax.secret_values.keys import describes_a_secret, is_secret_group, matched, secret_keys_in, words_of
from rlm_lsp.syntax.secret_values.literals import literal_spans
from rlm_lsp.syntax.secret_values.tokens import token_spans
from rlm_lsp.syntax.secret_values.values import gives_nothing_away, is_secret_value

_REACH = 300
"""How far to look around a key, which keeps the work linear on a file of one line."""
_DEEPEST = 10
_STARTS_LINE = re.compile(r"""[ \t]*(?:(?:[-#;!]|//|export|set|ENV|ARG)[ \t]*)*["']?""")
_ASSIGNS = re.compile(r"""(\\?["'])?\]?[ \t]*([:?+]=|=>|=|:)[ \t]*""")
_FOLLOWS_FLAG = re.compile(r"""["']?(?:,\s*|[ \t]*\n[ \t]*-[ \t]+|[ \t]+)(?!["']?-)(?=\S)""")
_FOLLOWS_WORD = re.compile(r"""[ \t]+(?=(?:"[^"\n]*"|'[^'\n]*'|[^\s{]+);?[ \t]*$)""", re.MULTILINE)
_ELEMENT = re.compile(r"(?:\s[^<>]{0,300})?(?<!/)>\s*(?:<!\[CDATA\[(.{0,9999}?)\]\]>|([^<]*[^<\s]))", re.DOTALL)
_IS_A_NAME = re.compile(r"""(?i:\b(?:\w*name|\w*key|variable)["']?[ \t]*[:=> ][ \t]*["']?)$""")
_VALUE_KEY = r"""(?<![\w/])(?:param-|Parameter)?(?:[vV]alue|default|string(?=>))["']?[ \t]*[:=>][ \t]*"""
_NEXT_VALUE = re.compile(rf"(?:(?!\n\s*-|[}}]|/>|\bname\b[\"']?\s*[:=]).){{0,{_REACH}}}?{_VALUE_KEY}", re.DOTALL)
_EARLIER_VALUE = re.compile(rf"(?:-[ \t]+|[{{]\s*[\"']?|<\w+\s+){_VALUE_KEY}(?=[^\n{{}}<]*\n?[^\n{{}}<-]*$)")

_STRING = r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:[^"\\]|\\(?s:.))*+"|'(?:[^']|'')*+\''''
_QUOTED = re.compile(rf"""(?>{_STRING})(?![^\s,;)\]}}/>"'])|\\"[^"]*\\\"""")
_REST_OF_STRING = {quote: re.compile(rf"(?:[^\\\n{quote}]|\\.)++(?={quote})") for quote in "'\""}
_REFERENCE = re.compile(r"\$?\{\{[^\n]{0,300}?\}\}|\$\{[^{}\n]{0,300}\}")
_DEFAULT = re.compile(r"\$\{[\w.-]+:(?![?$])[-=]?([^{}]+)\}")
_INLINE = re.compile(r"""(?:(?:Bearer|Basic|[Tt]oken) )?[^\s"'`,;&<}\]\\]*""")
_REST_OF_LINE = re.compile(r"(?:[^\n]*\\\n)*[^\n]*")
_YAML_MARKS = re.compile(r"(?:[&!][\w!/-]+(?:[ \t]+|$))*", re.MULTILINE)
_YAML_ENTRY = re.compile(r"""(?:-[ \t]+)?(?:["']?([^\s"':]+)["']?:(?:[ \t]+|$))?""", re.MULTILINE)
_HEREDOC = re.compile(r"<<-?(\w+)\n(.*?)(?:\n[ \t]*\1\b|\Z)", re.DOTALL)
_FLOW_PART = re.compile(rf"""(?:({_STRING}|[^\s,:=\[\]{{}}"']+)([ \t]*[:=])?)|[\[\]{{}}]""")
_KEY_OF_ENTRY = re.compile(r"""[\s{,]["']?(?!value|default)([\w.-]+)["']?[ \t]*[:=][ \t]*["']?$""")
_LINE = re.compile(r"\n([ \t]*)([^\n]*)")

_KUBERNETES_SECRET = re.compile(r"^kind:[ \t]*Secret\b", re.MULTILINE)
_KUBERNETES_DATA = re.compile(r"^(?:data|stringData):", re.MULTILINE)


class Span(NamedTuple):
    start: int
    end: int
    needs_quotes: bool = False


def secret_spans(text: str, dialect: str) -> list[Span]:
    """In order of their starts. They may overlap."""
    spans = [span for start, end in token_spans(text) for span in _unless_harmless(text, start, end)]
    if dialect == "source":
        spans += (Span(start, end) for start, end in literal_spans(text))
    elif dialect != "urls":
        spans += _Finder(text, dialect).spans()
    return sorted(spans, key=lambda span: (span.start, -span.end))


def _unless_harmless(text: str, start: int, end: int, needs_quotes: bool = False) -> Iterator[Span]:
    if default := _DEFAULT.fullmatch(text, start, end):
        start, end, needs_quotes = *default.span(1), False
    if not gives_nothing_away(text[start:end]):
        yield Span(start, end, needs_quotes)


class _Finder:
    def __init__(self, text: str, dialect: str) -> None:
        self._text, self._dialect = text, "lines" if dialect == "make" else dialect
        self._colon_starts_rule = dialect == "make"

    def spans(self) -> Iterator[Span]:
        done = 0
        for start, end in secret_keys_in(self._text):
            for span in self._of_key(start, end) if start >= done else ():
                if self._is_secret(start, end, span):
                    done = max(done, span.end)
                    yield span
        if self._dialect == "yaml":
            yield from self._of_kubernetes_secrets()

    def _is_secret(self, key_start: int, key_end: int, span: Span) -> bool:
        """A list under `secrets` holds their names, but a map holds the secrets themselves."""
        text, key = self._text, self._text[key_start:key_end]
        between = text[max(key_end, span.start - _REACH) : span.start]
        if entry := _KEY_OF_ENTRY.search(between):
            is_vault = words_of(key).endswith(("secrets", "credentials", "creds"))
            key = "secret" if is_vault else f"{key}.{entry[1]}"
        return is_secret_value(key, text[span.start : span.end])

    def _of_key(self, start: int, end: int) -> Iterator[Span]:
        text, key = self._text, self._text[start:end]
        nearby = text[max(start - _REACH, 0) : start]
        before = nearby.rpartition("\n")[2]
        starts_line = bool(_STARTS_LINE.fullmatch(before))
        if before.endswith(("/", "$")) and not starts_line:
            return
        if assigns := _ASSIGNS.match(text, end):
            at, opening = assigns.end(), "" if assigns[1] else before[-1:]
            if before.endswith("${"):
                yield from _unless_harmless(text, start - 2, matched(_REFERENCE, text, start - 2))
            elif opening in ("'", '"') and (rest := _REST_OF_STRING[opening].match(text, at)):
                yield from _unless_harmless(text, *rest.span())
            elif starts_line and self._colon_starts_rule:
                yield from self._value(at, key, fills_line=True) if assigns[2] != ":" else ()
            elif starts_line:
                indent = len(before.rstrip("\"'")) if assigns[2] == ":" or self._dialect == "lines" else None
                yield from self._value(at, key, indent, fills_line=True)
            elif assigns[0] != ":":  # As in the image `auth:1.2`.
                yield from self._value(at, key)
        elif re.search(r"<(\w+:)?$", before[-40:]):
            yield from self._element(end)
        elif _IS_A_NAME.search(before[-40:]):
            yield from self._named_value(start, end, nearby)
        elif key.startswith("--") and (follows := _FOLLOWS_FLAG.match(text, end)):
            yield from self._value(follows.end(), key)
        elif starts_line and self._dialect == "lines" and (follows := _FOLLOWS_WORD.match(text, end)):
            yield from self._value(follows.end(), key, fills_line=True) if "#" not in before else ()

    def _named_value(self, start: int, end: int, nearby: str) -> Iterator[Span]:
        """For `name: DB_PASSWORD` beside `value: ...`, in any syntax."""
        text = self._text
        if text.startswith('">', end) and not text[end + 2 : end + _REACH].lstrip().startswith("<"):
            yield from self._element(end + 1)
            return
        if later := _NEXT_VALUE.match(text, end):
            at = later.end()
        elif earlier := _EARLIER_VALUE.search(nearby):
            at = start - len(nearby) + earlier.end()
        else:
            return
        if text[at - 1] == ">":
            yield from self._element(at - 1)
        else:
            line = text[max(at - _REACH, 0) : at].rpartition("\n")[2]
            is_entry = self._dialect == "yaml" and "{" not in line
            indent = len(line) - len(line.lstrip(" -")) if is_entry else None
            yield from self._value(at, "", indent, fills_line=is_entry)

    def _element(self, at: int) -> Iterator[Span]:
        if found := _ELEMENT.match(self._text, at):
            yield from _unless_harmless(self._text, *found.span(found.lastindex or 0))

    def _value(self, at: int, key: str, indent: int | None = None, fills_line: bool = False) -> Iterator[Span]:
        """`indent` is that of the key, if deeper lines can continue its value."""
        text, is_yaml = self._text, self._dialect == "yaml"
        if is_yaml:
            at = matched(_YAML_MARKS, text, at)
        elif self._dialect == "quoted":
            at = matched(re.compile(r"""\s*(?=["\[{])"""), text, at)
        if quoted := _QUOTED.match(text, at):
            width = 3 if quoted[0][:3] in ('"""', "'''") and len(quoted[0]) > 5 else 2 if text[at] == "\\" else 1
            yield from _unless_harmless(text, at + width, quoted.end() - width)
        elif heredoc := _HEREDOC.match(text, at):
            yield Span(*heredoc.span(2))
        elif text.startswith(("[", "{"), at) and not text.startswith("{{", at) and self._dialect != "lines":
            yield from self._flow(at) if is_secret_group(key) else ()
        elif not fills_line:
            end = max(matched(_REFERENCE, text, at), matched(_INLINE, text, at))
            yield from _unless_harmless(text, at, end, self._dialect == "quoted" and text[at - 1] in ": ")
        else:
            yield from self._bare(at, key, indent)

    def _bare(self, at: int, key: str, indent: int | None) -> Iterator[Span]:
        text, is_yaml = self._text, self._dialect == "yaml"
        line_end = matched(_REST_OF_LINE, text, at)
        value = text[at:line_end]
        if self._dialect != "lines":
            value = re.split(r"(?:^|\s)#" if is_yaml else r"\s#|[,}]", value, maxsplit=1)[0]
        value = value.rstrip()
        if not (is_yaml and re.fullmatch(r"[|>][-+\d]*|\*[\w-]+", value)):
            yield from _unless_harmless(text, at, at + len(value), self._dialect == "quoted")
        if indent is None or self._dialect == "quoted":
            return
        if is_yaml and not value:
            yield from self._children(line_end, indent, is_secret_group(key))
        else:
            yield from (Span(*line.span(2)) for line in self._deeper_lines(line_end, indent))

    def _children(self, at: int, indent: int, is_group: bool, masks_all: bool = False) -> Iterator[Span]:
        """The entries right under a YAML key. Deeper ones are judged by their own keys."""
        depth = None
        for line in self._deeper_lines(at, indent, with_items=True):
            depth = len(line[1]) if depth is None else depth
            if len(line[1]) != depth or line[2].startswith("#"):
                continue
            entry = _YAML_ENTRY.match(self._text, line.start(2))
            if entry and (masks_all or not entry[0] or (is_group and not describes_a_secret(entry[1] or ""))):
                yield from self._value(entry.end(), "", depth + 2 * entry[0].startswith("-"), fills_line=True)

    def _deeper_lines(self, at: int, indent: int, with_items: bool = False) -> Iterator[re.Match[str]]:
        while line := _LINE.match(self._text, at):
            at = line.end()
            if line[2]:
                is_item = with_items and len(line[1]) == indent and line[2].startswith("- ")
                if len(line[1]) <= indent and not is_item:
                    return
                yield line

    def _flow(self, at: int) -> Iterator[Span]:
        """The values right inside brackets or braces."""
        depth, key = 0, ""
        for part in _FLOW_PART.finditer(self._text, at):
            if not part[1]:
                depth += 1 if part[0] in "[{" else -1
                if not 0 < depth < _DEEPEST:
                    return
            elif part[2]:
                key = part[1]
            elif depth == 1 and not describes_a_secret(key):
                is_quoted = part[1][0] in "\"'"
                start, end = part.start(1) + is_quoted, part.end(1) - is_quoted
                yield from _unless_harmless(self._text, start, end, not is_quoted and self._dialect == "quoted")

    def _of_kubernetes_secrets(self) -> Iterator[Span]:
        text = self._text
        start = 0
        for document in text.split("\n---"):
            end = start + len(document)
            if _KUBERNETES_SECRET.search(document):
                for data in _KUBERNETES_DATA.finditer(text, start, end):
                    yield from self._children(matched(_REST_OF_LINE, text, data.end()), 0, True, masks_all=True)
            start = end + len("\n---")
