"""Turns functions into machine code. Only this package imports numba."""

from worldgen.compile.decorators import direct, inline, inner, kernel

__all__ = ["direct", "inline", "inner", "kernel"]
