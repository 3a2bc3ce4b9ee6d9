"""The backend for `NUMBA_DISABLE_JIT=1`: kernels run as Python, so a debugger can step through.

Run as they are, they would give other results, since numpy's numbers overflow where numba's widen.
So each runs its own code, but sees its arguments and globals as the stand-ins of `values`.
"""

from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from worldgen.compile.interpreted.values import Cast, for_kernel, for_python

# The function that was written, for each one that kernels may call.
_originals: dict[Callable[..., Any], Callable[..., Any]] = {}


def make_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def run(*arguments: Any, **named: Any) -> Any:
        named = {name: for_kernel(value) for name, value in named.items()}
        with np.errstate(all="ignore"):
            return for_python(_interpreted(function)(*for_kernel(arguments), **named))

    _originals[run] = function
    return run


def make_direct(compiled: Any) -> Any:
    return compiled


def make_inner(function: Callable[..., Any], inline: bool) -> None:
    _originals[function] = function


def make_intrinsic(function: Callable[..., Any], _: Callable[..., Any]) -> Any:
    return function


@cache
def _interpreted(function: Any) -> Callable[..., Any]:
    names = _Globals(function.__globals__)
    return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)


class _Globals(dict[str, Any]):
    """A module's names as a kernel sees them. Each is fixed at first use, as numba fixes it."""

    def __init__(self, real: dict[str, Any]) -> None:
        super().__init__({name: value for name, value in real.items() if name.startswith("__")})
        self._real = real

    def __missing__(self, name: str) -> Any:
        self[name] = _stand_in(self._real[name])
        return self[name]


class _Module:
    """A module as a kernel sees it."""

    def __init__(self, real: ModuleType) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, _stand_in(getattr(self._real, name)))
        return getattr(self, name)


def _stand_in(value: Any) -> Any:
    if isinstance(value, ModuleType):
        return _Module(value)
    if isinstance(value, FunctionType) and value in _originals:
        return _interpreted(_originals[value])
    if isinstance(value, type) and issubclass(value, np.generic):
        return Cast(value)
    if callable(value) and getattr(value, "__module__", "numpy") == "numpy":
        return lambda *arguments, **named: for_kernel(value(*arguments, **named))
    return for_kernel(value)
