"""Turns functions into machine code. Only this package imports numba.

`decorators` picks one of three backends: `internals` for the versions of numba that we have tested,
`public` for any other, and `interpreted` when `NUMBA_DISABLE_JIT=1` is set.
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
