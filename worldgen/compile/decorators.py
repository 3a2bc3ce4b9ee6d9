"""The ways in which a function becomes machine code. Every package compiles through these."""

from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba

from worldgen.compile import fallback_backend, interpreted
from worldgen.compile.source_hash import OTHER_FILES

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# Add a version only after the tests pass with it on an empty cache.
TESTED_VERSIONS = ("0.62", "0.63", "0.64", "0.65", "0.66", "0.67", "0.68")


def _choose_backend() -> ModuleType:
    if numba.config.DISABLE_JIT:
        return interpreted
    if ".".join(numba.__version__.split(".")[:2]) not in TESTED_VERSIONS:
        return fallback_backend
    from worldgen.compile import fast_backend  # Importing it may fail with any other version.

    return fast_backend


backend = _choose_backend()
IS_COMPILING = backend is not interpreted


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(Function, backend.make_kernel(function))


def depends_on(*files: Path) -> Callable[[Function], Function]:
    """Under `@kernel`: name files that reach its machine code although it does not import them."""

    def note(function: Function) -> Function:
        OTHER_FILES[function] = files
        return function

    return note


def with_methods(named_tuple: Class) -> Class:
    """Let kernels call the methods of a named tuple. No other's field may share their names."""
    for name, method in vars(named_tuple).items():
        if isinstance(method, FunctionType) and not name.startswith("_") and IS_COMPILING:
            fallback_backend.make_method(named_tuple, method)
    return named_tuple


def direct(compiled: Function) -> Function:
    """A kernel that is called very often, and always with the same types: it checks them once."""
    return cast(Function, backend.make_direct(compiled))


def inner(function: Function) -> Function:
    """Let kernels call a function. It cannot allocate, and so pays for no reference counting.

    For that reason it may return an array only to another such function, never to a kernel.
    """
    backend.make_inner(function, inline=False)
    return function


def inline(function: Function) -> Function:
    """Like `inner`, for a few lines in a hot loop that LLVM must merge into their caller."""
    backend.make_inner(function, inline=True)
    return function


def compiled_as(definition: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Replace a function with LLVM instructions, given as to `numba.extending.intrinsic`.

    The function itself says what they do, and runs in their place when nothing is compiled.
    """
    return lambda function: backend.make_intrinsic(function, definition)
