"""Finds the built-in behaviours, and says which behaviour each block of a world has."""

import pkgutil
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim import behaviours
from game.sim.behaviours.contract import BEHAVIOURS, NO_BEHAVIOUR, Behaviour, Handler, Hook
from game.sim.blocks import Blocks
from game.sim.blocks.flags import ON_PLACE, ON_REMOVE, ON_SHAPE_UPDATE, ON_UPDATE

_FLAGS = {
    Hook.PLACE: ON_PLACE,
    Hook.UPDATE: ON_UPDATE,
    Hook.SHAPE_UPDATE: ON_SHAPE_UPDATE,
    Hook.REMOVE: ON_REMOVE,
}


def _load_built_in() -> tuple[Behaviour, ...]:
    """Import every file of this package, so that a new one needs no mention anywhere else."""
    for module in pkgutil.iter_modules(behaviours.__path__, f"{behaviours.__name__}."):
        import_module(module.name)
    return tuple(one for one in BEHAVIOURS if all(map(_is_built_in, one.handlers.values())))


def _is_built_in(handler: Handler) -> bool:
    return handler.__module__.startswith(f"{behaviours.__name__}.")


BUILT_IN = _load_built_in()
FILES = sorted(Path(__file__).parent.glob("*.py"))


class BlockBehaviours(NamedTuple):
    """Columns with a row for each block id."""

    behaviours: tuple[Behaviour | None, ...]
    keys: NDArray[np.uint16]
    flags: NDArray[np.int64]  # for the hooks that it has

    def handler(self, block: int, hook: int) -> Handler | None:
        behaviour = self.behaviours[block]
        return behaviour.handlers.get(Hook(hook)) if behaviour else None


def behaviours_of(blocks: Blocks) -> BlockBehaviours:
    return _behaviours_of(blocks, tuple(BEHAVIOURS))


@lru_cache(8)
def _behaviours_of(blocks: Blocks, known: tuple[Behaviour, ...]) -> BlockBehaviours:
    types = [block for block in blocks.types.values() if not block.key]
    by_name = {block.name: one for one in known for block in filter(one.fits, types)}
    by_id = tuple(by_name.get(state.name) for state in blocks.states)
    keys = [one.key if one else NO_BEHAVIOUR for one in by_id]
    flags = [sum(_FLAGS.get(hook, 0) for hook in one.handlers) if one else 0 for one in by_id]
    for number, block in enumerate(blocks.type_by_id):
        if block.key:  # A mod's block always hears of its removal, since its data goes with it.
            hooks = {Hook.REMOVE, *(hook for hook in Hook if hook.method in block.hooks)}
            keys[number], flags[number] = block.key, sum(_FLAGS.get(hook, 0) for hook in hooks)
    return BlockBehaviours(by_id, np.array(keys, np.uint16), np.array(flags, np.int64))
