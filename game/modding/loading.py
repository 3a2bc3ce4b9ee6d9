"""Runs the files of mods: for `--mod`, and again for `reload`."""

import linecache
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from game.errors import RefusalError
from game.modding.errors import mistake
from game.modding.registry import PRIVATE, REGISTRY, Declaration
from game.modding.watchdog import PATIENCE, guarded

_helpers: set[str] = set()  # the modules beside a mod that it imported
_sources: dict[str, bytes] = {}  # of the mods that a program imported, as they were then


class _StartOfFile(NamedTuple):
    file: str
    line: int = 1


def load(*paths: str | os.PathLike[str]) -> None:
    """Run mods' files under private names. If one of them fails, none is loaded."""
    files = {_private_name(path): path for path in (Path(each).absolute() for each in paths)}
    with all_or_none():
        _run_all(files)
        REGISTRY.files = {**REGISTRY.files, **files}


def reload() -> list[str]:
    """Run again what `load` ran, and each imported mod that has been edited. Return their names."""
    files = {**REGISTRY.files, **_edited_imports()}
    with all_or_none():
        for name in _helpers:
            sys.modules.pop(name, None)
        _run_all(files, _helpers)
    for name in files.keys() & _sources.keys():
        _sources[name] = files[name].read_bytes()
    return [path.name for path in files.values()]


def declare(declaration: Declaration) -> None:
    """Register it, and note what an imported mod's file holds, so that `reload` sees an edit."""
    REGISTRY.add(declaration)
    if not declaration.module.startswith((PRIVATE, "__")):  # The main program is never run again.
        with suppress(OSError):
            _sources[declaration.module] = Path(declaration.file).read_bytes()


def source_of(module: str) -> bytes:
    """What an imported mod's file held when it was run."""
    return _sources.get(module, b"")


def _edited_imports() -> dict[str, Path]:
    edited = {}
    for one in REGISTRY.declared.values():
        with suppress(OSError, KeyError):
            if one.module not in _helpers and _sources[one.module] != Path(one.file).read_bytes():
                edited[one.module] = Path(one.file)
    return edited


def _private_name(path: Path) -> str:
    return f"{PRIVATE}{zlib.crc32(os.fsencode(path.resolve())):08x}"


@contextmanager
def all_or_none() -> Iterator[None]:
    """A `with` block after whose failure the mods are as they were."""
    declared, sources = REGISTRY.declared, dict(_sources)
    names = {*REGISTRY.files, *_helpers, *_sources}
    modules = {name: module for name, module in sys.modules.items() if name in names}
    # Python would trust its bytecode after an edit of the same length within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    except BaseException:
        REGISTRY.declared = declared
        sys.modules.update(modules)
        _sources.update(sources)
        raise
    finally:
        sys.dont_write_bytecode = before


def _run_all(files: dict[str, Path], others: Iterable[str] = ()) -> None:
    """Run files, in place of all that they and some other modules have declared."""
    outdated = {*files, *others}
    REGISTRY.declared = {
        k: one for k, one in REGISTRY.declared.items() if one.module not in outdated
    }
    for name, path in files.items():
        before = REGISTRY.declared
        _run(name, path)
        for key, old in before.items():
            if old.module in files and (new := REGISTRY.declared[key]) is not old:
                raise mistake(new, f"The {new.kind} {new.name} is declared in {old.mod} too.")


def _run(name: str, path: Path) -> None:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise RefusalError(f"Cannot read the mod {path}: {error.strerror}.") from None
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(path), name.rpartition(".")[0]
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # Being last, a mod called game.py hides nothing.

    def execute() -> None:
        linecache.cache.pop(str(path), None)
        code = compile(source, path, "exec", dont_inherit=True)
        # Errors quote the lines that ran, even after the file has been edited again.
        lines = decode_source(source).splitlines(keepends=True)
        linecache.cache[str(path)] = len(source), None, lines, str(path)
        exec(code, vars(module))

    known = set(sys.modules)
    try:
        guarded(_StartOfFile(str(path)), execute, seconds=2 * PATIENCE)
    finally:
        _helpers.update(new for new in sys.modules.keys() - known if _is_beside(new, path))


def _is_beside(module: str, mod: Path) -> bool:
    """Whether a module is a file in a mod's folder, or in a package there that is not the game."""
    file, top = getattr(sys.modules[module], "__file__", None), module.partition(".")[0]
    if not file or top in ("game", "worldgen"):
        return False
    return Path(file).parent == mod.parent or Path(file).is_relative_to(mod.parent / top)
