"""A request's parameters, from JSON. A refusal costs an agent a call, so whatever has one plain meaning is taken."""

import ast
import contextlib
import dataclasses
import json
import math
import os
import types
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin
from urllib.parse import urlsplit

from rlm_lsp.protocol import MAX_QUERY_CHARS, DrillParams, Params, Request, RlmError, camel_case, is_required
from rlm_lsp.tools.selectors import parse_selector, unquoted

_TYPE_NAMES: dict[object, str] = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_SELECTORS = ("symbol", "section", "to")
_NOTHING = ("", "null", "none")


class InvalidParamsError(RlmError):
    def __init__(self, parameter: str, problem: str) -> None:
        """The parameter is kept apart, since each kind of client has its own name for it."""
        super().__init__(f"{camel_case(parameter)} {problem}")
        self.parameter, self.problem = parameter, problem


def parse_params(request: Request, given: object) -> Params:
    if not isinstance(given, Mapping | None):
        raise InvalidParamsError("params", "must be an object.")
    values = {}
    for field in dataclasses.fields(request.params):
        value = (given or {}).get(camel_case(field.name))
        kinds = get_args(field.type) if isinstance(field.type, types.UnionType) else (field.type,)
        is_blank = str not in kinds and isinstance(value, str) and value.strip().lower() in _NOTHING
        if value is not None and not is_blank:
            values[field.name] = _within_limits(field, _converted(field.name, kinds, value))
        elif is_required(field):
            raise InvalidParamsError(field.name, "is required.")
    return request.params(**values)


def _converted(name: str, kinds: tuple[Any, ...], value: object) -> Any:
    if name in _SELECTORS and isinstance(value, str) and value.lstrip().startswith(('["', "['", "[\n", '[ "')):
        value = listed if _is_a(listed := _literal(value), list[str]) else value
    for reading in _readings(name, value):
        if any(_is_a(reading, kind) for kind in kinds):
            return reading
    expected = filter(None, (_TYPE_NAMES.get(get_origin(kind) or kind) for kind in kinds))
    raise InvalidParamsError(name, f"must be {' or '.join(expected)}, not {repr(value)[:60]}.")


def _readings(name: str, value: object) -> Iterator[object]:
    """The value, then what else it can stand for. The first of the right type is taken."""
    yield value
    if isinstance(value, str):
        yield (value := _literal(value))
    if isinstance(value, float) and value.is_integer():
        yield (value := int(value))
    if type(value) is int:
        if name != "path":
            yield str(value)
        yield [value]
    if isinstance(value, list | tuple):
        if len(value) == 1 and isinstance(value[0], str):
            yield value[0]
        yield [_literal(item) if isinstance(item, str) else item for item in value]


def _literal(text: str) -> object:
    """The value that a text spells in JSON or Python, else the text."""
    for parse in (json.loads, ast.literal_eval) if len(text) <= MAX_QUERY_CHARS else ():
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(text.strip())
    return text


def _is_a(value: object, kind: Any) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_is_a(item, get_args(kind)[0]) for item in value)
    if kind is float:
        return type(value) is int or (type(value) is float and not math.isnan(value))
    return type(value) is (get_origin(kind) or kind)


def _within_limits(field: dataclasses.Field[Any], value: Any) -> Any:
    if (minimum := field.metadata.get("minimum")) is not None and value < minimum:
        raise InvalidParamsError(field.name, f"must be {minimum} or more.")
    if field.name == "query" and len(value) > MAX_QUERY_CHARS:
        raise RlmError(f"The query has {len(value):,} characters, over the limit of {MAX_QUERY_CHARS:,}. Shorten it.")
    return list(map(_encodable, value)) if isinstance(value, list) else _encodable(value)


def _encodable(value: Any) -> Any:
    """JSON can carry half of a surrogate pair, which no encoder or database accepts."""
    return value.encode(errors="replace").decode() if isinstance(value, str) and not value.isascii() else value


def with_plain_path(root: Path, params: Params) -> Params:
    """Takes `/` for the root, and a path out of its quotes, its URI or the line number after it."""
    given = getattr(params, "path", "")
    if not given or (given != "/" and os.path.lexists(root / given)):
        return params
    changes: dict[str, Any] = {"path": _plain_path(root, given)}
    place = parse_selector(changes["path"])
    if place.path and os.path.lexists(root / (path := _plain_path(root, place.path))):
        if not isinstance(params, DrillParams) or params.section or (params.symbol and isinstance(params.symbol, str)):
            changes = {"path": path}
        else:  # It says what to drill, alone or as the first word of a command line.
            changes = {"path": "", "symbol": [changes["path"].replace(place.path, path, 1), *params.symbol]}
    return dataclasses.replace(params, **changes)


def _plain_path(root: Path, given: str) -> str:
    path = unquoted(given)
    if given.strip() == f"**{path}**" and not os.path.lexists(root / path):
        return given  # `**test**` is a glob, unless it is a real path in bold.
    if path.startswith("file:///"):
        from urllib.request import url2pathname  # Slow to import.

        return url2pathname(urlsplit(path).path)
    if path == "/":
        return ""
    for mark in "/@":
        if path.startswith(mark) and not os.path.lexists(root / path) and os.path.lexists(root / path[1:]):
            return path[1:]
    return path


def place_named(params: Params) -> str:
    """The path that a request gives, as a parameter or within its symbol, else ""."""
    symbols = getattr(params, "symbol", "")
    first = symbols if isinstance(symbols, str) else next(iter(symbols), "")
    return unquoted(getattr(params, "path", "")) or (parse_selector(first).path if first else "")
