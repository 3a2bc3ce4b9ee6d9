"""Carries mods along with a pickled simulation, so that a worker process runs the same code.

A worker keeps a mod that it has declared itself if that is the same code, since a task may set the
mod's globals. A program's main process never gives up its own. A world file holds no code at all.
"""

import hashlib
import multiprocessing
import os
import pickle
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from game.errors import RefusalError
from game.modding.loading import source_of
from game.modding.registry import PRIVATE, REGISTRY, Declaration, Declared, Key

_is_packing = ContextVar("is_packing", default=False)
_TOKEN = os.urandom(8)  # With its id, this tells a process from any other.


class PackedMod(NamedTuple):
    keys: list[Key]
    pickled: bytes  # its declarations, with their code and the globals that it uses
    fingerprint: str
    maker: tuple[bytes, int]  # the process that declared it


_came_in = WeakKeyDictionary[Declaration, PackedMod]()


class ModsToSend:
    """Unpickling this declares the mods of the process that pickled it, and gives those needed.

    One that is not `needed` is left out if it cannot be sent.
    """

    def __init__(self, needed: Collection[Key]) -> None:
        self._needed = list(needed)

    def __reduce__(self) -> tuple[Callable[..., Declared], tuple[Any, ...]]:
        if _is_packing.get():  # A mod holds an automaton or a simulation.
            return _unpack, ([], [])
        return _unpack, (pack_all(self._needed, lambda refusal: None), self._needed)


def pack_all(needed: Collection[Key], tell: Callable[[RefusalError], None]) -> list[PackedMod]:
    """Every mod that can be sent. `tell` hears of the others, unless they are needed."""
    by_module: dict[str, list[Declaration]] = {}
    for one in REGISTRY.declared.values():
        by_module.setdefault(one.module, []).append(one)
    packed = []
    for mod in by_module.values():
        keys = [one.key for one in mod]
        try:
            came = _came_in.get(mod[0])
            packed.append(came or PackedMod(keys, _pickled(mod), _fingerprint(mod), _process()))
        except Exception as error:
            why = f"The mod {mod[0].mod} cannot be sent to another process: {error}"
            if any(key in needed for key in keys):
                raise RefusalError(why) from error
            tell(RefusalError(why))
    return packed


def install(mod: PackedMod) -> None:
    """Declare a mod in place of whatever has its names."""
    for declaration in pickle.loads(mod.pickled):
        _came_in[declaration] = mod
        REGISTRY.add(declaration)
        if declaration.module.startswith(PRIVATE):  # so that `reload` works here too
            REGISTRY.files = {**REGISTRY.files, declaration.module: Path(declaration.file)}


def check_not_overruled(sent: Declared) -> None:
    """Refuse to run a simulation whose code has been replaced by that of another one's pickle."""
    for key, own in sent.items():
        if (now := REGISTRY.declared.get(key, own)) is not own and now in _came_in:
            raise RefusalError(
                f"Another version of the {own.kind} {own.name} has been sent to this process since "
                "this simulation was. To compare values, use a property or a parameter."
            )


def _unpack(mods: list[PackedMod], needed: list[Key]) -> Declared:
    for mod in mods:
        try:
            if _is_wanted(mod):
                install(mod)
        except Exception:
            if any(key in needed for key in mod.keys):
                raise
    return {key: one for key, one in REGISTRY.declared.items() if key in needed and _is_worker()}


def _is_wanted(mod: PackedMod) -> bool:
    present = [one for key in mod.keys if (one := REGISTRY.declared.get(key))]
    own = [one for one in present if one not in _came_in]
    if not own:
        return len(present) < len(mod.keys) or any(_came_in[one] != mod for one in present)
    if not _is_worker() or mod.maker == _process():
        return False
    return own[0].module.startswith(PRIVATE) or _fingerprint(own) != mod.fingerprint


def _is_worker() -> bool:
    return multiprocessing.parent_process() is not None


def _process() -> tuple[bytes, int]:
    return _TOKEN, os.getpid()


def _pickled(mod: list[Declaration]) -> bytes:
    """With its code if that can be done, and otherwise by its name, as a plain pickle goes."""
    import cloudpickle  # only now, since most programs have no mods

    name, token = mod[0].module, _is_packing.set(True)
    try:
        if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module := sys.modules[name])
            try:
                return cloudpickle.dumps(mod)
            except Exception:
                if name.startswith(PRIVATE):  # No other process can import it by that name.
                    raise
            finally:
                cloudpickle.unregister_pickle_by_value(module)
        return cloudpickle.dumps(mod)
    finally:
        _is_packing.reset(token)


def _fingerprint(mod: list[Declaration]) -> str:
    """What a mod's file and functions are, leaving aside its globals."""
    parts: list[object] = [source_of(mod[0].module)]
    for one in mod:
        for function in (one.code, *vars(type(one.code)).values()):
            if code := getattr(function, "__code__", None):
                cells = [cell.cell_contents for cell in function.__closure__ or ()]
                parts += [*_instructions(code), function.__defaults__, *map(_value, cells)]
        parts += [one.key, one.texture, _value(one.details)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _instructions(code: CodeType) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        yield from _instructions(constant) if isinstance(constant, CodeType) else [_value(constant)]


def _value(thing: object) -> str:
    """Its `repr`, without what differs between processes that have the same program."""
    text = repr(sorted(map(repr, thing)) if isinstance(thing, frozenset) else thing)
    return re.sub(r" at 0x\w+|__mp_main__|__main__", "", text)
