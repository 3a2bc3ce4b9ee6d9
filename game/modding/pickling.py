"""Carries mods along with a pickled simulation, so that a worker process runs the same code.

As with any pickle, a mod that can be imported goes by name. Others, such as those of a notebook or
of `--mod`, go with their code. A world file holds no code at all.
"""

import pickle
import sys
from collections.abc import Callable, Collection
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from game.errors import RefusalError
from game.modding.registry import PRIVATE, REGISTRY, Declaration, Key

_is_packing = ContextVar("is_packing", default=False)
_came_in = WeakKeyDictionary[Declaration, bytes]()  # the pickle that brought each, if one did


class PackedMod(NamedTuple):
    keys: list[Key]
    pickled: bytes
    is_needed: bool


class ModsToSend:
    """Unpickling this declares the mods of the process that pickled it.

    One that is not `needed` is left out if it cannot be sent.
    """

    def __init__(self, needed: Collection[Key]) -> None:
        self._needed = needed

    def __reduce__(self) -> tuple[Callable[..., None], tuple[Any, ...]]:
        if _is_packing.get():  # A mod holds an automaton or a simulation.
            return _unpack, ([],)
        by_module: dict[str, list[Declaration]] = {}
        for one in REGISTRY.declared.values():
            by_module.setdefault(one.module, []).append(one)
        packed = [_packed(mod, self._needed) for mod in by_module.values()]
        return _unpack, (list(filter(None, packed)),)


def _packed(mod: list[Declaration], needed: Collection[Key]) -> PackedMod | None:
    keys = [one.key for one in mod]
    is_needed = any(key in needed for key in keys)
    try:
        return PackedMod(keys, _came_in.get(mod[0]) or _pickled(mod), is_needed)
    except Exception as error:
        if is_needed:
            raise RefusalError(
                f"The mod {mod[0].mod} cannot be sent to another process: {error}"
            ) from error
        return None


def _pickled(mod: list[Declaration]) -> bytes:
    import cloudpickle  # only now, since most programs have no mods

    name = mod[0].module
    if name.startswith(PRIVATE) and name in sys.modules:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    token = _is_packing.set(True)
    try:
        return cloudpickle.dumps(mod)
    finally:
        _is_packing.reset(token)


def _unpack(mods: list[PackedMod]) -> None:
    for mod in mods:
        present = [REGISTRY.declared.get(key) for key in mod.keys]
        # What this process has declared for itself is never replaced.
        if all(one and _came_in.get(one, mod.pickled) == mod.pickled for one in present):
            continue
        try:
            for declaration in pickle.loads(mod.pickled):
                _adopt(declaration, mod.pickled)
        except Exception:
            if mod.is_needed:
                raise


def _adopt(declaration: Declaration, pickled: bytes) -> None:
    own = REGISTRY.declared.get(declaration.key)
    if not own or own in _came_in:
        _came_in[declaration] = pickled
        REGISTRY.add(declaration)
        if declaration.module.startswith(PRIVATE):  # so that `reload` works here too
            REGISTRY.files = {**REGISTRY.files, declaration.module: Path(declaration.file)}
