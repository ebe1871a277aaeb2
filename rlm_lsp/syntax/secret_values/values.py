"""Telling from a value, and the key that it stands under, whether it gives a secret away.

`password: plum` does, since any word can be a password. `auth: oidc` and `max_tokens: 4096` don't: those keys have
other meanings too, so their values must also look like secrets.
"""

import re

from rlm_lsp.syntax.secret_values.keys import HINT, names_only_secrets, words_of

_LONGEST_ORDINARY = 500
_NO_SECRET = re.compile(
    r"(?i:true|false|null|nil|none|yes|no|on|off|read|write|inherit|required|optional|basic|bearer|string|~|\*|)"
    r"|(?:[\^~]|[<>=]=?\s*)\d+(\.[\dx*]+)*\S*|\d+\.\d+(\.\d+)?|workspace:.*|#[\da-fA-F]{6}([\da-fA-F]{2})?"
    # References to where the secret really is.
    r"|(?:Bearer |Basic |[Tt]oken )?"
    r"(?:\$[A-Z_][A-Z_\d]*|[$#]?\{[^{}]*\}|\$?\{\{.*\}\}|\$\([^()]*\)|%(\(\w+\))?s|%env\(.*\)%|<%=.*%>|@[\w.]+@)"
    r"|(?:var|local|data|module|each|random_\w+|aws_\w+)\.[\w.\[\]\"-]+"
    r"|(?:\.{1,2}|~|/(?:run|etc|var|home|opt|usr|tmp|mnt))/[\w./-]+|[\w./:-]+\.(?:pem|key|crt|json|ya?ml|txt|p12|jks)"
    # Placeholders, and the commands of a script.
    r"|<[\w |/-]+>|\[[A-Z]+\]|[*.…]+|(?i:x{3,}|your[-_ ][a-z_ -]+)"
    r"|(?:node|npm|npx|yarn|pnpm|bun|deno|tsx|ts-node|jest|vitest|mocha|python3?|pytest|php|bash|sh|make|openssl) .*"
)
_SCHEME = re.compile(r"(?:Bearer|Basic|[Tt]oken) (?=\S+$)")
_ORDINARY_WORD = re.compile(
    r"(?i:(?:oauth|sha|md|x|ed|base|[hre]s|aes|rsa|utf|s|v|k|u?int|float|auth|saml|ec|argon|pbkdf|i|l)-?\d{1,5}[a-z]{0,2})"
    r"|[A-Za-z][a-z]{0,14}(?:[A-Z][a-z]{2,14})*(?:[A-Z][a-z]|ID)?\d?|[A-Z]{1,15}\d?|\d{1,3}|"
)
_REQUIREMENT_OR_URL = re.compile(r"[\w.-]+(?:\[[\w,-]+\])? ?(?:[<>~!=]=|[<>]) ?\d.*|\w+://[^?]*")


def gives_nothing_away(value: str) -> bool:
    """Whether it is a switch, a version, a placeholder, a command, or a reference to where the secret really is."""
    return len(value) < _LONGEST_ORDINARY and bool(_NO_SECRET.fullmatch(value))


def is_secret_value(key: str, value: str) -> bool:
    """The key must be one that `is_secret_key` accepts."""
    if gives_nothing_away(value) or _is_message(value):
        return False
    if value.isdecimal() and len(value) < 8:
        return words_of(key).endswith(("password", "passwd", "pass", "pwd", "secret"))
    return names_only_secrets(key) or _looks_generated(value)


def _is_message(value: str) -> bool:
    """A label such as "Enter your password" speaks of a secret, and is none."""
    return value[:1].isupper() and " " in value and not _SCHEME.match(value) and bool(HINT.search(value.lower()))


def _looks_generated(value: str) -> bool:
    """Whether it is anything but words, small numbers, and names such as sha256."""
    if len(value) >= _LONGEST_ORDINARY or _SCHEME.match(value):
        return True
    if len(value) < 6 or " " in value or _REQUIREMENT_OR_URL.fullmatch(value):
        return False
    return not all(map(_ORDINARY_WORD.fullmatch, re.split(r"[-_./,$@*{}]", value)))
