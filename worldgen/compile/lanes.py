"""Lanes: several 64-bit words that a kernel works on as one value, with `& | ^ ~ << >>`.

They are LLVM vectors, which become whatever the processor has, from AVX-512 to plain registers.
The right side of an operator may be an integer, which then stands in every lane.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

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


def _address(context: Any, builder: Any, signature: Any, values: Any, count: int) -> Any:
    """A pointer to the lanes at `array[index]`, those being the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    word = builder.gep(array.data, [values[1]])
    return builder.bitcast(word, ir.VectorType(_WORD, count).as_pointer())


def _loader(count: int) -> Any:
    def load(_: Any, words: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, signature, values, count), align=8)

        return _LanesType(count)(words, types.int64), emit

    return intrinsic(load)


def _store(_: Any, words: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, lanes.count)
        builder.store(values[2], address, align=8)

    return types.void(words, types.int64, lanes), emit


def _union(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.or.v{lanes.count}i64"
        union = get_or_insert_function(
            builder.module, ir.FunctionType(_WORD, [values[0].type]), name
        )
        return builder.call(union, values)

    return types.uint64(lanes), emit


def _lowest_bit(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return types.int64(types.uint64), emit


def _scramble(_: Any, bits: Any, shift: Any, salt: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        folded = builder.xor(values[0], builder.lshr(values[0], values[1]))
        return builder.mul(builder.xor(folded, values[2]), values[3])

    return types.uint32(*[types.uint32] * 4), emit


load_few = _loader(FEW)  # (words, index): the lanes that start there
load_many = _loader(MANY)
store = intrinsic(_store)  # (words, index, lanes)
union = intrinsic(_union)  # (lanes): the word that has every bit set in any lane
lowest_bit = intrinsic(_lowest_bit)  # (word): the position of the lowest bit that is set
# (bits, shift, salt, factor): (bits ^ bits >> shift ^ salt) * factor in 32 bits. Numba would widen
# the arithmetic to 64, and so halve what a vector holds.
scramble = intrinsic(_scramble)


def _define_binary(operation: Any, instruction: str) -> None:
    def result_type(left: Any, right: Any) -> Any:
        fits = right == left or isinstance(right, types.Integer)
        return left if isinstance(left, _LanesType) and fits else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if isinstance(signature.args[1], types.Integer):
            word = context.cast(builder, right, signature.args[1], types.uint64)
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
