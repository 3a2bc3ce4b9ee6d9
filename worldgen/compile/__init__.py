"""Turns functions into machine code. Only this package imports numba.

`decorators` picks one of three backends: `fast_backend` for the versions of numba that we have
tested, `fallback_backend` for any other, and `interpreted` when `NUMBA_DISABLE_JIT=1` is set.
"""

from worldgen.compile.decorators import (
    IS_COMPILING,
    depends_on,
    direct,
    inline,
    inner,
    kernel,
    with_methods,
)

__all__ = ["IS_COMPILING", "depends_on", "direct", "inline", "inner", "kernel", "with_methods"]
