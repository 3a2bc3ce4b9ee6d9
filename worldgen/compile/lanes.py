"""Lanes: several 64-bit words that a kernel works on as one value, with `& | ^ ~ << >>`.

They are LLVM vectors, which become whatever the processor has, from AVX-512 to plain registers.
The right side of an operator may be an integer, which then stands in every lane.
They are built as numba's guide to extending it describes, so every backend can use them.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import create_struct_proxy
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from worldgen.compile.decorators import compiled_as
from worldgen.compile.interpreted.values import UInt64

Lanes = Any
FEW, MANY = 8, 32

_WORD = ir.IntType(64)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Lanes{count}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(_WORD, lanes.count))


class _PlainLanes(np.ndarray[Any, Any]):
    """Lanes when nothing is compiled."""

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **_: Any) -> Any:
        words = [each % 2**64 if isinstance(each, int) else each for each in inputs]
        return ufunc(*(np.asarray(each, np.uint64) for each in words)).view(_PlainLanes)


def _view(words: NDArray[Any], index: int, count: int) -> NDArray[np.uint64]:
    return np.frombuffer(words.data, np.uint64, count, index * words.itemsize)


def _address(context: Any, builder: Any, signature: Any, values: Any, count: int) -> Any:
    """A pointer to the lanes at `array[index]`, those being the first two arguments."""
    array = create_struct_proxy(signature.args[0])(context, builder, value=values[0])
    word = builder.gep(array.data, [values[1]])
    return builder.bitcast(word, ir.VectorType(_WORD, count).as_pointer())


def _loader(count: int) -> Any:
    def _load(_: Any, words: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, signature, values, count), align=8)

        return _LanesType(count)(words, types.int64), emit

    @compiled_as(_load)
    def load(words: NDArray[Any], index: int) -> Lanes:
        """The lanes that start at an index."""
        return _view(words, index, count).copy().view(_PlainLanes)

    return load


load_few, load_many = _loader(FEW), _loader(MANY)


def _store(_: Any, words: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, lanes.count)
        builder.store(values[2], address, align=8)

    return types.void(words, types.int64, lanes), emit


@compiled_as(_store)
def store(words: NDArray[Any], index: int, lanes: Lanes) -> None:
    """Write the lanes, starting at an index."""
    _view(words, index, len(lanes))[:] = lanes


def _union(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.or.v{lanes.count}i64"
        kind = ir.FunctionType(_WORD, [values[0].type])
        return builder.call(builder.module.declare_intrinsic(name, fnty=kind), values)

    return types.uint64(lanes), emit


@compiled_as(_union)
def union(lanes: Lanes) -> int:
    """The word that has every bit that is set in any lane."""
    return UInt64(np.bitwise_or.reduce(np.asarray(lanes)))


def _define_binary(operation: Any, instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        fits = right == left or isinstance(right, types.Integer)
        return left if isinstance(left, _LanesType) and fits else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if isinstance(signature.args[1], types.Integer):
            word = (builder.sext if signature.args[1].signed else builder.zext)(right, _WORD)
            first = builder.insert_element(left.type(None), word, _WORD(0))
            everywhere = ir.VectorType(ir.IntType(32), left.type.count)(None)
            right = builder.shuffle_vector(first, first, everywhere)
        return getattr(builder, instruction)(left, right)

    type_callable(operation)(lambda _: result_type)
    lower_builtin(operation, _LanesType, _LanesType)(emit)
    lower_builtin(operation, _LanesType, types.Integer)(emit)


def _define_invert() -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.not_(values[0])

    def result_type(lanes: Any) -> Any:
        return lanes if isinstance(lanes, _LanesType) else None

    type_callable(operator.invert)(lambda _: result_type)
    lower_builtin(operator.invert, _LanesType)(emit)


_define_binary(operator.and_, "and_")
_define_binary(operator.or_, "or_")
_define_binary(operator.xor, "xor")
_define_binary(operator.lshift, "shl")
_define_binary(operator.rshift, "lshr")
_define_invert()
