"""The backend for the versions of numba that we have tested.

This file and `linking.py` hold every use of what numba does not document.
"""

import pickle
from collections.abc import Callable
from typing import Any

from numba import njit, typeof
from numba.core.caching import IndexDataCacheFile

from worldgen.compile.fallback_backend import KERNEL_OPTIONS, cached, make_intrinsic
from worldgen.compile.linking import make_linkable as make_inner
from worldgen.compile.source_hash import stamp_of

__all__ = ["make_direct", "make_inner", "make_intrinsic", "make_kernel"]

# A power cut may leave a file cut short, and an older release one that names a class since moved.
_UNREADABLE = (EOFError, pickle.UnpicklingError, ImportError, AttributeError)


def make_kernel(function: Callable[..., Any]) -> Any:
    """Cache it where numba would, but under our stamp."""
    stamp = stamp_of(function)
    compiled = cached(function) if stamp else None
    if compiled is None or not hasattr(compiled._cache, "_cache_file"):
        return njit(**KERNEL_OPTIONS)(function)
    cache = compiled._cache
    cache._cache_file = _StampedFiles(cache.cache_path, cache._impl.filename_base, stamp)
    return compiled


def make_direct(compiled: Any) -> Callable[..., Any]:
    """Call the machine code itself, and skip numba's search for the version that fits."""
    entry: Callable[..., Any]

    def first(*arguments: Any) -> Any:
        nonlocal entry
        entry = compiled.compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    entry = first
    return lambda *arguments: entry(*arguments)


class _StampedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A kernel's cache files, with the stamp on the machine code as well as on the index.

    Numba writes the index first. A process killed just then leaves a new index beside old code.
    """

    def save(self, key: Any, code: Any) -> None:
        super().save(key, (self._source_stamp, key, code))

    def load(self, key: Any) -> Any:
        try:
            entry = super().load(key)
        except _UNREADABLE:
            return None
        return entry[2] if entry and entry[:2] == (self._source_stamp, key) else None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except _UNREADABLE:
            return {}
