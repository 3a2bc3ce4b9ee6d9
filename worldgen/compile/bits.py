"""Operations on the bits of one word that the processor does better than numba would."""

from typing import Any

from llvmlite import ir
from numba import types

from worldgen.compile.decorators import compiled_as

_WORD_IS_NOT_ZERO = ir.IntType(1)(1)


def _lowest_bit(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], _WORD_IS_NOT_ZERO)

    return types.int64(types.uint64), emit


@compiled_as(_lowest_bit)
def lowest_bit(word: int) -> int:
    """The position of the lowest bit that is set. There must be one."""
    return (word & -word).bit_length() - 1


def _highest_bit(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(values[0].type(63), builder.ctlz(values[0], _WORD_IS_NOT_ZERO))

    return types.int64(types.uint64), emit


@compiled_as(_highest_bit)
def highest_bit(word: int) -> int:
    """The position of the highest bit that is set. There must be one."""
    return (int(word) % 2**64).bit_length() - 1


def _scramble(_: Any, bits: Any, shift: Any, salt: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        folded = builder.xor(values[0], builder.lshr(values[0], values[1]))
        return builder.mul(builder.xor(folded, values[2]), values[3])

    return types.uint32(*[types.uint32] * 4), emit


@compiled_as(_scramble)
def scramble(bits: int, shift: int, salt: int, factor: int) -> int:
    """A step of a 32-bit hash. Numba would widen it to 64, and so halve what a vector holds."""
    return (bits ^ bits >> shift ^ salt) * factor % 2**32
