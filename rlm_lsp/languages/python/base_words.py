"""The words by which a Python text may name a base, found without parsing it."""

import re

_NAME = r"[\w\x80-\U0010ffff]+"
_HEADER = re.compile(rf"class[\s\\]+{_NAME}[\s\\]*(?=[(\[])(\([\w\s.,=*\[\]]*\)\s*:)?")
_TYPE_ALIAS = re.compile(rf"type[ \t\\]+{_NAME}[ \t]*[=\[]")
_AS = re.compile(r"as(?<!\was)\b")
_WORD = re.compile(r"\w+")


def base_words(text: str) -> set[str] | None:
    """Those in a class's header or before `as`, and more from prose. None if the text is not plain enough to tell."""
    headers = _HEADER.findall(text)
    if not all(headers) or _TYPE_ALIAS.search(text):
        return None
    words = set(_WORD.findall(" ".join(headers)))
    for found in _AS.finditer(text):
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if not before.strip():
            return None
        words.update(_WORD.findall(before)[-1:])
    return words
