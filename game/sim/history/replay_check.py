"""Notices a mod that does something else in a replay than it did the first time."""

from collections.abc import Iterator
from contextlib import contextmanager

from game.modding.errors import ModError
from game.modding.registry import REGISTRY
from game.sim.mods.memory import Trail

_ADVICE = (
    "It keeps state of its own, such as a global or an attribute of self, or it uses the clock or "
    "Python's random. Use world.data, world.time and world.random, and then reload."
)


class ReplayError(ModError):
    """The history cannot be trusted past a mod's work."""

    freezes_time = False


def check_same(replayed: Trail, played: Trail) -> None:
    keys = [key for key in replayed | played if replayed.get(key) != played.get(key)]
    if keys:
        declared = filter(None, map(REGISTRY.declared.get, keys))
        named = " or ".join(f"the {one.kind} {one.name} of {one.mod}" for one in declared)
        raise ReplayError(f"In a replay, {named} did not do what it had done before. {_ADVICE}")


@contextmanager
def replaying() -> Iterator[None]:
    """A `with` block that repeats what has once gone well."""
    try:
        yield
    except ReplayError:
        raise
    except ModError as error:
        raise ReplayError(
            f"In a replay, a mod failed where it had not before. {_ADVICE}\n{error}"
        ) from error
