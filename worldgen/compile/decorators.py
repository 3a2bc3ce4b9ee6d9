"""The ways in which a function becomes machine code. Every package compiles through these."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit, typeof

from worldgen.compile.linking import make_linkable

Function = TypeVar("Function", bound=Callable[..., Any])

_OWN_IMPORT = re.compile(rb"^from ((?:game|worldgen)[\w.]*) import ", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = njit(cache=True, nogil=True, error_model="numpy")(function)
    # Numba watches only the kernel's own file, so it would miss an edit to a callee or a constant.
    source = Path(function.__code__.co_filename)
    root = source.parents[function.__module__.count(".")]
    compiled._cache._cache_file._source_stamp = _stamp(source, root)
    return cast(Function, compiled)


def direct(compiled: Function) -> Function:
    """A kernel that is called very often, and always with the same types: it checks them once."""
    entry: Callable[..., Any]

    def first(*arguments: Any) -> Any:
        nonlocal entry
        entry = cast(Any, compiled).compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    entry = first
    return cast(Function, lambda *arguments: entry(*arguments))


def inner(function: Function) -> Function:
    """Let kernels call a function. It cannot allocate, and so pays for no reference counting.

    For that reason it may return an array only to another such function, never to a kernel.
    """
    make_linkable(function, inline=False)
    return function


def inline(function: Function) -> Function:
    """Like `inner`, for a few lines in a hot loop that LLVM must merge into their caller."""
    make_linkable(function, inline=True)
    return function


@cache
def _stamp(source: Path, root: Path) -> str:
    """A hash of a file and of every module of ours that it imports names from, however remotely."""
    files = [source]
    for file in files:
        files += [path for path in _read(file, root)[1] if path not in files]
    return hashlib.sha256(b"".join(_read(file, root)[0] for file in files)).hexdigest()


@cache
def _read(file: Path, root: Path) -> tuple[bytes, list[Path]]:
    """A module's text, and the files that it imports from."""
    text = file.read_bytes()
    stems = [root.joinpath(*name.decode().split(".")) for name in _OWN_IMPORT.findall(text)]
    paths = [stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py") for stem in stems]
    return text, [path for path in dict.fromkeys(paths) if path.exists()]
