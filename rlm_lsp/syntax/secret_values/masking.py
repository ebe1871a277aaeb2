"""Replacing the secrets in a text. Every line stays, and so does the syntax around a value."""

import re
from typing import Literal

from rlm_lsp.syntax.categories import is_lock_file, is_translation
from rlm_lsp.syntax.formats import family_of

MASK = "(masked)"

Dialect = Literal["yaml", "quoted", "lines", "make", "urls", "source"]
"""`quoted` has its strings in quotes, as JSON does. In `urls`, keys are the names of packages or messages.
`source` is code or prose, which is masked only on its way to a model, a hook's block or an outline."""

_DIALECTS: dict[Dialect, str] = {
    "yaml": "yaml yml",
    "quoted": "json jsonc json5 toml hcl tf",
    "make": "make mk",
    "lines": "ini cfg cnf conf config properties xml plist env envrc service dockerfile containerfile procfile",
}
_DIALECT_OF = {word: dialect for dialect, words in _DIALECTS.items() for word in words.split()}
_WRAPPERS = frozenset({"example", "sample", "template", "tmpl", "tpl", "j2", "jinja", "erb", "dist", "bak", "in"})


def dialect_of(path: str, language: str | None) -> Dialect | None:
    """None for a file that is no configuration, and is read as it is."""
    name, family = path.rpartition("/")[2].lower(), family_of(language)
    if family in ("code", "document"):
        return "urls" if name.endswith(".txt") and "requirements" in path else None
    if is_lock_file(path) or is_translation(path):
        return "urls"
    parts = [part for part in name.split(".") if part not in _WRAPPERS] or [name]
    if dialect := _DIALECT_OF.get(language or "") or _DIALECT_OF.get(parts[-1]):
        return dialect
    is_settings = name.startswith((".", "dockerfile", "env.")) or name.endswith(("config", "rc")) or ".env." in name
    return "lines" if family in ("data", "build") or (is_settings and not family) else None


def mask_secrets(text: str, dialect: Dialect) -> str:
    from rlm_lsp.syntax.secret_values.spans import secret_spans  # Its patterns are slow to compile.

    pieces, done = [], 0
    for start, end, needs_quotes in secret_spans(text, dialect):
        if end > done:
            masked = re.sub(r"[^\s\\](?:[^\n]*[^\s\\])?", MASK, text[max(start, done) : end])
            pieces += [text[done:start], f'"{masked}"' if needs_quotes and start >= done else masked]
            done = end
    return "".join([*pieces, text[done:]])


def mask_literals(text: str) -> str:
    return mask_secrets(text, "source")
