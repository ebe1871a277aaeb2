"""Removes the inline markup of Markdown and reStructuredText, leaving what a reader of the page would see."""

import html
import re

# The patterns below scan ahead from each opening mark, so their input is bounded.
_MAX_LENGTH = 1000

_ANY_MARK = re.compile(r"[`*_\[<\\&~{]")
_LITERAL = re.compile(
    r"""
    \\(?P<escaped>[!-/:-@\[-`{-~ ]|(?<=`\\)\w)
    | (?<!\w):[\w.:+-]+:`(?P<role>[^`]+)`
    | (?<!`)`(?P<reference>[^`]+)`__?(?![\w`])
    | (?<!`)(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)
    """,
    re.VERBOSE,
)
_TARGET = re.compile(r"(?<=\S)\s*<[^<>]+>$")
_DESTINATION = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
_IMAGE = re.compile(r"!\[([^\[\]]*)\]" + _DESTINATION)
_LINK = re.compile(r"(?<!\w)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]" + _DESTINATION)
_AUTOLINK = re.compile(r"<(\w+://[^\s<>]+|[^\s<>@]+@[^\s<>]+)>")
# Only tags that pages really use: `Result<T>` and `add <name>` are titles as they stand.
_TAG = re.compile(
    r"<!--.*?-->|</?(?:a|abbr|b|br|code|del|div|em|font|i|img|ins|kbd|mark|samp|small|span|strong|sub|sup|tt|u)"
    r"(?:\s[^<>]*)?/?>"
)
_ANCHOR = re.compile(r"\{:? ?#[^{}]*\}$")
_EMPHASIS = re.compile(
    r"""
    (\*{1,3}|~~) (?=\S) ([^*~]++) (?<=\S) \1
    # `__init__` is a name far more often than it is bold text.
    | (?<!\w) (?!__[a-z_]+__) (_{1,3}) (?=\S) ((?:[^_]|(?<=[^\W_])_(?=[^\W_]))++) \3 (?!\w)
    """,
    re.VERBOSE,
)
_ENTITY = re.compile(r"&#?\w+;")
_PLACEHOLDER = "\0"


def plain_text(markup: str) -> str:
    """One line, with single spaces."""
    text = " ".join(markup[:_MAX_LENGTH].replace(_PLACEHOLDER, " ").split())
    if not _ANY_MARK.search(text):
        return text
    literals: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        literals.append(_literal_text(match))
        return f"{_PLACEHOLDER}{len(literals) - 1}{_PLACEHOLDER}"

    parts = _without_marks(_LITERAL.sub(set_aside, text)).split(_PLACEHOLDER)
    parts[1::2] = [literals[int(number)] for number in parts[1::2]]
    return " ".join("".join(parts).split())


def _literal_text(match: re.Match[str]) -> str:
    if match["escaped"]:
        return match["escaped"].strip()
    if match["code"]:
        return match["code"].strip()
    label = _TARGET.sub("", match["role"] or match["reference"])
    return label.rpartition(".")[2].lstrip("~") if label.startswith("~") else label.lstrip("!")


def _without_marks(text: str) -> str:
    if "]" in text:
        # Beside words an image is a badge or an icon. Alone, it is a logo that stands for them.
        text = _LINK.sub(r"\1", _IMAGE.sub("", text)).strip() or _LINK.sub(r"\1", _IMAGE.sub(r"\1", text))
    if "<" in text:
        text = _TAG.sub("", _AUTOLINK.sub(r"\1", text))
    if "*" in text or "_" in text or "~" in text:
        for _nesting in range(2):
            text = _EMPHASIS.sub(lambda match: match[2] or match[4], text)
    return _ENTITY.sub(lambda match: html.unescape(match[0]), _ANCHOR.sub("", text))
