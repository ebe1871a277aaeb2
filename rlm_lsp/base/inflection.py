"""The spellings by which Rails and its autoloader get from one name to another."""

import re

_ENDINGS = (("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("uses", "us"), ("s", ""))


def camelized(name: str) -> str:
    return "".join(part.capitalize() for part in name.split("_"))


def underscored(name: str) -> str:
    """`HTMLPage` is `html_page`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def singular(name: str) -> str:
    """Of a regular plural."""
    return next((name.removesuffix(plural) + ending for plural, ending in _ENDINGS if name.endswith(plural)), name)
