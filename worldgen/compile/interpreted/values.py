"""Stand-ins for numpy's numbers, arrays and records that behave as they do in a compiled kernel.

There, arithmetic is done in 64 bits whatever an array holds, a cast or a store keeps the low bits,
and the fields of a record are attributes.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

_ALL_BITS = 2**64 - 1
_element: Any = np.ndarray.__getitem__  # This is quicker than `super()`, and is called very often.


class UInt64(int):
    """A `np.uint64`, whose arithmetic wraps round. Every other integer becomes a plain `int`."""

    def __invert__(self) -> "UInt64":
        return UInt64(int(self) ^ _ALL_BITS)

    def __neg__(self) -> "UInt64":
        return UInt64(-int(self) & _ALL_BITS)


class Float32(float):
    """A `np.float32`, whose arithmetic is rounded to 32 bits only if both sides are such."""

    def __neg__(self) -> "Float32":
        return Float32(-float(self))


def _wrapping(operation: Callable[[int, int], Any]) -> Callable[[int, int], Any]:
    def method(left: int, right: int) -> Any:
        result = operation(left, right)
        return result if result is NotImplemented else UInt64(result & _ALL_BITS)

    return method


def _rounding(operation: Callable[[float, float], float]) -> Callable[[float, float], float]:
    def method(left: float, right: float) -> float:
        result = operation(left, right)
        return Float32(np.float32(result)) if isinstance(right, Float32) else result

    return method


for _name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(UInt64, _method, _wrapping(getattr(int, _method)))
for _method in ("__lshift__", "__rshift__"):  # A shift has the type of its left side.
    setattr(UInt64, _method, _wrapping(getattr(int, _method)))
for _method in ("__add__", "__sub__", "__mul__", "__truediv__"):
    setattr(Float32, _method, _rounding(getattr(float, _method)))


class Cast:
    """A type such as `np.uint8`. Its `dtype` lets numpy take it for the real one."""

    def __init__(self, real: Any) -> None:
        self.dtype = np.dtype(real)

    def __call__(self, value: Any) -> Any:
        return for_kernel(self.dtype.type(_fitted(value, self.dtype)))


class Array(np.ndarray[Any, Any]):
    """A view of an array whose elements are stand-ins."""

    def __getitem__(self, index: Any) -> Any:
        return for_kernel(_element(self, index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, _fitted(value, self.dtype))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


class Record:
    """One element of a structured array."""

    _real: np.void

    def __init__(self, real: np.void) -> None:
        vars(self)["_real"] = real

    def __getattr__(self, field: str) -> Any:
        if field not in (self._real.dtype.names or ()):
            raise AttributeError(field)
        return self[field]

    def __getitem__(self, field: str) -> Any:
        return for_kernel(self._real[field])

    def __setitem__(self, field: str, value: Any) -> None:
        self._real[field] = _fitted(value, self._real.dtype[field])

    __setattr__ = __setitem__

    def __repr__(self) -> str:
        return repr(self._real)


_STAND_INS: dict[type, Callable[[Any], Any]] = {
    **{np.dtype(code).type: int for code in np.typecodes["AllInteger"]},
    **{np.dtype(code).type: UInt64 for code in "LQ" if np.dtype(code).itemsize == 8},
    np.bool_: bool,
    np.float32: Float32,
    np.float64: float,
    np.void: Record,
    np.ndarray: lambda array: array.view(Array),
}


def for_kernel(value: Any) -> Any:
    """The stand-in for a value."""
    if convert := _STAND_INS.get(type(value)):
        return convert(value)
    return _each(for_kernel, value) if isinstance(value, tuple) else value


def for_python(value: Any) -> Any:
    """A kernel's result as numba would return it."""
    if isinstance(value, Array):
        return value.view(np.ndarray)
    if isinstance(value, Record):
        return value._real
    if isinstance(value, UInt64 | Float32):
        return value.real
    return _each(for_python, value) if isinstance(value, tuple) else value


def _each(convert: Callable[[Any], Any], items: tuple[Any, ...]) -> tuple[Any, ...]:
    """A tuple of the same class, with each item converted."""
    return getattr(items, "_make", tuple)(map(convert, items))


def _fitted(value: Any, dtype: np.dtype[Any]) -> Any:
    """A value that numpy will store in a type: for an integer, only the bits that fit."""
    if dtype.kind not in "iu" or not isinstance(value, (int, float)):
        return for_python(value)
    span = 1 << 8 * dtype.itemsize
    lowest = -span // 2 if dtype.kind == "i" else 0
    return (int(value) - lowest) % span + lowest
