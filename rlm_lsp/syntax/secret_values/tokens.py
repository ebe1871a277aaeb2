"""Secrets that show by their own shape, under any key or none: services' tokens, private keys and passwords in URLs."""

import re
from collections.abc import Iterator

# The prefixes are those that each service documents. An outline may have cut a token short, and ends it with "…".
_TOKEN = re.compile(
    r"(?:sk-(?:ant|proj|svcacct|or)-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-"
    r"|AIza|GOCSPX-|ya29\.|pypi-AgE|shp(?:at|ss)_|do[opr]_v1_|dckr_pat_|hvs\.|SG\.|AGE-SECRET-KEY-1)"
    r"(?:[\w-]{20,}+(?:\.[\w-]{20,}+)?|[\w-]{6,}+(?=…))"
    r"|(?:sk-|npm_|hf_|gsk_)(?:[A-Za-z\d]{30,}+|[A-Za-z\d]{12,}+(?=…))"
    r"|(?:AKIA|ASIA)[A-Z\d]{16}\b"
    r"|eyJ(?<![\w-]eyJ)[\w-]{10,}+(?:\.eyJ[\w-]++(?:\.[\w-]++)?|(?=…))"
    r"|hooks\.slack\.com/services/(T[\w/]{10,})"
)
_BETWEEN_KEY_LINES = r"""(?:\\[nr]|[\s"',]|\s\+){0,99}"""
_PRIVATE_KEY = re.compile(
    rf"PRIVATE KEY(?: BLOCK)?-----{_BETWEEN_KEY_LINES}"
    rf"([A-Za-z\d+/=]{{16,}}+(?:{_BETWEEN_KEY_LINES}[A-Za-z\d+/=]{{16,}}+)*+(?:(?:\\n|\s+)[A-Za-z\d+/=]++(?=\\n|\s+-))?)"
)
_IN_URL = re.compile(
    r"""://(?:[^\s/:@"']{0,100}:(?!\d+/)([^\s"'<>,]{1,300})@(?=[\w\[${…])|([\w-]{16,300})@"""
    r"""|[^\s/:@"']{0,100}:(?!\d+[/…])([^\s"'<>,/@]{1,300})(?=…))"""
    r"""|:thin:\w+/([^\s@"']{1,300})@|:([^\s:"']{1,300})@(?:tcp|unix)\("""
)


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    for found in _TOKEN.finditer(text):
        is_whole_word = not text[found.start() - 1 : found.start()].isalnum()
        if is_whole_word and re.search(r"[A-Z\d]", found[0][4:]):  # Lower case alone is a name or a placeholder.
            yield found.span(found.lastindex or 0)
    for found in _PRIVATE_KEY.finditer(text):
        yield found.span(1)
    for found in _IN_URL.finditer(text) if "@" in text or "…" in text else ():
        yield found.span(found.lastindex or 0)
