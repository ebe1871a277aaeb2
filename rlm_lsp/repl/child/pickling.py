"""Pickles one variable so that its functions come back attached to the REPL's live globals."""

import contextlib
import importlib
import io
import pickle
import sys
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

MAX_PICKLE_BYTES = 250_000_000
THIS_PYTHON = sys.implementation.cache_tag

_FUNCTION_ATTRIBUTES = ("__name__", "__qualname__", "__doc__", "__defaults__", "__kwdefaults__", "__dict__")


class Pickled(NamedTuple):
    data: bytes
    python: str
    """Empty if any version of Python can load it."""


def pickled(value: object) -> Pickled:
    stream = _BoundedStream()
    pickler = _Pickler(stream, protocol=5)
    pickler.dump(value)
    return Pickled(stream.getvalue(), THIS_PYTHON if pickler.saw_code else "")


class _BoundedStream(io.BytesIO):
    def write(self, data: Any, /) -> int:
        if self.tell() + memoryview(data).nbytes > MAX_PICKLE_BYTES:
            raise pickle.PicklingError(f"over the limit of {MAX_PICKLE_BYTES // 10**6} MB")
        return super().write(data)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    saw_code = False

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):
            self.saw_code = True
        elif isinstance(value, FunctionType) and value.__globals__ is vars(sys.modules["__main__"]):
            attributes = {name: getattr(value, name) for name in _FUNCTION_ATTRIBUTES}
            # The contents of the closure come second, because they may refer to the function.
            return new_function, (value.__code__,), (attributes, _cell_contents(value)), None, None, fill_function
        elif isinstance(value, ModuleType) and sys.modules.get(value.__name__) is value:
            return import_module, (value.__name__, _submodules(value.__name__))
        elif isinstance(value, io.TextIOWrapper):
            # cloudpickle would copy the whole file.
            raise pickle.PicklingError("it is a file")
        return super().reducer_override(value)


def _cell_contents(function: FunctionType) -> dict[int, object]:
    contents = {}
    for index, cell in enumerate(function.__closure__ or ()):
        with contextlib.suppress(ValueError):
            contents[index] = cell.cell_contents
    return contents


def _submodules(package: str) -> list[str]:
    """`import xml.dom` binds only `xml`."""
    return [name for name in list(sys.modules) if name.startswith(package + ".") and "._" not in name]


# Saved pickles name the three functions below: they can't be moved or renamed.


def new_function(code: CodeType) -> FunctionType:
    return FunctionType(code, vars(sys.modules["__main__"]), closure=tuple(CellType() for _ in code.co_freevars))


def fill_function(function: FunctionType, state: tuple[dict[str, object], dict[int, object]]) -> None:
    attributes, contents = state
    for name, value in attributes.items():
        setattr(function, name, value)
    for index, cell in enumerate(function.__closure__ or ()):
        if index in contents:
            cell.cell_contents = contents[index]


def import_module(name: str, submodules: list[str]) -> ModuleType:
    module = importlib.import_module(name)
    for submodule in submodules:
        with contextlib.suppress(ImportError):
            importlib.import_module(submodule)
    return module
