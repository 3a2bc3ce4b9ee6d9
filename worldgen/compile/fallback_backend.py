"""The backend for a numba that we have not tested. It uses only what numba documents.

The results are the same as with `fast_backend`, but compiling and running take longer.
"""

import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from numba import config, njit, types
from numba.extending import intrinsic, overload_method, register_jitable
from platformdirs import user_cache_path

from worldgen.compile.source_hash import stamp_of

KERNEL_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}

_config_lock = threading.Lock()


def make_kernel(function: Callable[..., Any]) -> Any:
    """Cache it in a folder named by its stamp, or not at all if numba will not use that folder."""
    if stamp := stamp_of(function):
        compiled = _cached_in_folder(function, stamp)
        if compiled is not None and stamp in Path(compiled.stats.cache_path).parts:
            return compiled
    return njit(**KERNEL_OPTIONS)(function)


def make_direct(compiled: Any) -> Any:
    return compiled


def make_inner(function: Callable[..., Any], inline: bool) -> None:
    register_jitable(error_model="numpy", forceinline=inline)(function)


def make_method(named_tuple: type, method: Callable[..., Any]) -> None:
    @wraps(method)  # Numba wants the two to have one signature.
    def choose(receiver: Any, *_: Any, **__: Any) -> Any:
        return method if receiver.instance_class is named_tuple else None

    options = {"error_model": "numpy", "forceinline": True}
    overload_method(types.BaseNamedTuple, method.__name__, jit_options=options)(choose)


def make_intrinsic(_: Callable[..., Any], definition: Callable[..., Any]) -> Any:
    return intrinsic(definition)


def cached(function: Callable[..., Any]) -> Any:
    """A kernel with numba's own disk cache, or None if there is nowhere to write one."""
    try:
        return njit(cache=True, **KERNEL_OPTIONS)(function)
    except RuntimeError:
        return None


def _cached_in_folder(function: Callable[..., Any], name: str) -> Any:
    with _config_lock:
        usual = config.CACHE_DIR
        config.CACHE_DIR = str(Path(usual or user_cache_path("tidecell", appauthor=False), name))
        try:
            return cached(function)
        finally:
            config.CACHE_DIR = usual
