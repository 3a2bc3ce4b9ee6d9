"""A `Vec3` that keeps its coordinates as Python floats, which are exact enough for any world."""

import operator
from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from typing import Any

from panda3d.core import LVecBase3f
from ursina import Vec3


class ExactVec3(Vec3):  # type: ignore[misc]
    """Indexing, `x`, `y`, `z` and arithmetic are exact. Panda3D's own methods see float32."""

    _exact: list[float]

    def __init__(self, x: float, y: float, z: float) -> None:
        super().__init__(x, y, z)
        # Panda3D takes every attribute that is set on a vector for some of its axes.
        self.__dict__["_exact"] = [float(x), float(y), float(z)]

    def __getitem__(self, axis: int) -> float:
        return self._exact[axis]

    def __setitem__(self, axis: int, value: float) -> None:
        self._exact[axis] = float(value)
        self.set(*self._exact)

    def __iter__(self) -> Iterator[float]:
        return iter(self._exact)

    def __add__(self, other: Sequence[float]) -> "ExactVec3":
        return self._combined(operator.add, other)

    def __sub__(self, other: Sequence[float]) -> "ExactVec3":
        return self._combined(operator.sub, other)

    def __rsub__(self, other: Sequence[float]) -> "ExactVec3":
        return -self + other

    def __mul__(self, other: Sequence[float] | float) -> "ExactVec3":
        return self._combined(operator.mul, other)

    def __truediv__(self, other: Sequence[float] | float) -> "ExactVec3":
        return self._combined(operator.truediv, other)

    __radd__ = __iadd__ = __add__
    __isub__ = __sub__
    __rmul__ = __imul__ = __mul__
    __itruediv__ = __truediv__

    def __neg__(self) -> "ExactVec3":
        return self * -1

    def __round__(self, decimals: int = 4) -> "ExactVec3":
        return ExactVec3(*(round(along, decimals) for along in self))

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, ExactVec3 | tuple | list):
            return self._exact == list(other)
        return isinstance(other, LVecBase3f) and LVecBase3f(*self) == other  # It is rounded too.

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return ExactVec3, tuple(self)

    def __copy__(self) -> "ExactVec3":
        return ExactVec3(*self)

    def __deepcopy__(self, memo: object) -> "ExactVec3":
        return ExactVec3(*self)

    def __repr__(self) -> str:
        return f"Vec3{tuple(self)}"

    __str__ = __repr__

    def _combined(self, operate: Callable[[float, float], float], other: Any) -> "ExactVec3":
        """As in Ursina, a number applies to every axis, and a pair leaves z alone."""
        others: list[Any] = [other] * 3 if isinstance(other, Real) else list(other)
        return ExactVec3(*map(operate, self, others), *self._exact[len(others) :])
