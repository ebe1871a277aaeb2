"""Telling from its name whether a setting or a variable may hold a secret."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

HINT = re.compile(r"pass|pwd|secret|token|key|cred|auth|salt")
"""Every secret key holds one of these, in lower case."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_ANYWHERE = re.compile(
    r"\w*(passwords?|passwd|passphrase|secrets?)|credentials?|(auth|api|access|refresh|bot)?token"
    r"|(api|access|secret|private|license|master)keys?|(api|access|private) keys?"
)
_SECRET_AT_THE_END = re.compile(r"(db|key|store|bind|root|require|ssh|smtp)?(pass|pwd)|creds|tokens|salt")
_HOLDS_A_SECRET_ITSELF = re.compile(r"(master)?auth|authorization|.* key")
_OTHER_KEYS = re.compile(
    r"(.* )?(primary|foreign|sort|partition|hash|range|cache|restore|public|publishable|routing|idempotency|lookup"
    r"|index|unique|group|message|translation|label|topology|project|row|hot|short|map|id|name|tag|object) key"
)
# A key that ends with one of these describes a secret, or says where it is.
_ABOUT_A_SECRET = re.compile(
    r"(file|path|dir|location|url|uri|endpoint|host|port|name|username|user|email|id|ref|arn|env|var|type|kind|class"
    r"|format|mode|method|provider|source|store|manager|helper|service|strategy|policy|encoder|hasher|validator"
    r"|algorithm|alg|version|header|prefix|param|parameter|field|column|attribute|label|title|description|message"
    r"|placeholder|hint|subject|template|pattern|regex|length|size|count|limit|min|max|ttl|age|timeout|lifetime"
    r"|expiry|expiration|expire|validity|duration|interval|second|minute|hour|day|m|enabled|disabled|required"
    r"|issuer|audience|scope|driver|table|image|external|reset|namespace|region|role|in|usage|command)s?"
)
# Unlike a token or an auth, these have no other meaning.
_ONLY_SECRETS = re.compile(
    r".*(passwords?|passwd|passphrase|secret\b|secretkey|(api|access|private|license|master) ?keys?\b).*"
    r"|.*(pass|pwd|masterauth|(encryption|signing|jwt|hmac) key|(auth|api|access|refresh|bot|bearer|admin) ?token)"
)
_KEY_PART = re.compile(r"[\w.-]{0,100}")


def secret_keys_in(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each word that `is_secret_key` accepts."""
    end = 0
    # Unlike str.lower, this keeps every position.
    for hint in HINT.finditer(text.encode(errors="replace").lower().decode()):
        if (at := hint.start()) >= end:
            start = at - matched(_KEY_PART, text[max(at - 100, 0) : at][::-1], 0)
            end = matched(_KEY_PART, text, at)
            if is_secret_key(text[start:end]):
                yield start, end


@lru_cache(maxsize=4096)
def is_secret_key(key: str) -> bool:
    words = words_of(key)
    return is_secret_group(key) or (
        bool(_HOLDS_A_SECRET_ITSELF.fullmatch(words) or words.endswith((" auth", " authorization")))
        and not _OTHER_KEYS.fullmatch(words)
    )


def is_secret_group(key: str) -> bool:
    """Whether the values of a list or map under this key are secrets too, which those under `auth` are not."""
    words = words_of(key).split()
    if not words or describes_a_secret(key):
        return False
    phrases = [*words, *map(" ".join, pairwise(words))]
    return any(map(_SECRET_ANYWHERE.fullmatch, phrases)) or bool(_SECRET_AT_THE_END.fullmatch(words[-1]))


def describes_a_secret(key: str) -> bool:
    return bool(_ABOUT_A_SECRET.fullmatch(words_of(key).rpartition(" ")[2]))


def names_only_secrets(key: str) -> bool:
    """Whether even a plain word under this key is a secret."""
    return bool(_ONLY_SECRETS.fullmatch(words_of(key)))


def matched(pattern: re.Pattern[str], text: str, at: int) -> int:
    """Where a match at this position ends, or the position itself."""
    found = pattern.match(text, at)
    return found.end() if found else at


def words_of(key: str) -> str:
    return " ".join(_WORD.findall(".".join(key.split(".")[-2:]))).lower()
