"""Which global names a piece of code uses. Bytecode tells, with Python's own rules of scope."""

import ast
import dis
import inspect
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType, MethodType
from typing import NamedTuple

_LOADS = frozenset({"LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"})
_STORES = frozenset({"STORE_NAME", "STORE_GLOBAL"})


class Names(NamedTuple):
    loaded: frozenset[str]
    stored: frozenset[str]


def names_in(node: ast.stmt | ast.expr) -> Names:
    """What running it loads and stores. The body of a function that it defines does not run."""
    statement = node if isinstance(node, ast.stmt) else ast.copy_location(ast.Expr(node), node)
    code = compile(ast.Module([statement], []), "<flow>", "exec", dont_inherit=True)
    defines = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) or (
        isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    )
    if not defines:
        return Names(_all_loaded(code), _operands(code, _STORES))
    class_bodies = [inner for inner in _inner(code) if not inner.co_flags & inspect.CO_OPTIMIZED]
    loaded = _operands(code, _LOADS).union(*(_operands(body, _LOADS) for body in class_bodies))
    return Names(loaded, _operands(code, _STORES))


def reachable(names: Iterable[str], namespace: Mapping[str, object]) -> set[str]:
    """These variables, and those used by the REPL's functions and methods among them."""
    found: set[str] = set()
    pending = list(names)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            for function in _functions_of(namespace.get(name)):
                if function.__globals__ is namespace:
                    pending += _all_loaded(function.__code__)
    return found


def _functions_of(value: object) -> Iterator[FunctionType]:
    value = value.__self__ if type(value) is MethodType else value
    classes = value.__mro__ if isinstance(value, type) else type(value).__mro__
    members = [member for owner in classes if owner.__module__ == "__main__" for member in vars(owner).values()]
    for member in [value, *members]:
        wrapped = inspect.getattr_static(member, "__wrapped__", None) if callable(member) else None
        if isinstance(member, staticmethod | classmethod):
            wrapped = member.__func__
        elif isinstance(member, property):
            wrapped = member.fget
        yield from (function for function in (member, wrapped) if isinstance(function, FunctionType))


@lru_cache(maxsize=1024)
def _all_loaded(code: CodeType) -> frozenset[str]:
    return _operands(code, _LOADS).union(*map(_all_loaded, _inner(code)))


def _inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _operands(code: CodeType, operations: frozenset[str]) -> frozenset[str]:
    return frozenset(step.argval for step in dis.get_instructions(code) if step.opname in operations)
