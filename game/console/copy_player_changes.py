"""Copying to one player what changed in another, since a simulation's history leaves them out."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import TypeVar

from game.console.parsing.context import Context
from game.sim.physics.player import Player

T = TypeVar("T")


def copy_changes(before: Player, after: Player, onto: Player) -> None:
    """Give `onto` each value that differs between `before` and `after`. It keeps the others."""
    after = after.copy()
    onto.position = _newer(before.position, after.position, onto.position)
    onto.previous = _newer(before.previous, after.previous, onto.previous)
    onto.velocity = _newer(before.velocity, after.velocity, onto.velocity)
    onto.yaw = _newer(before.yaw, after.yaw, onto.yaw)
    onto.pitch = _newer(before.pitch, after.pitch, onto.pitch)
    onto.flying = _newer(before.flying, after.flying, onto.flying)
    onto.sprinting = _newer(before.sprinting, after.sprinting, onto.sprinting)
    onto.on_ground = _newer(before.on_ground, after.on_ground, onto.on_ground)
    onto.pose = _newer(before.pose, after.pose, onto.pose)
    onto.jump_wait = _newer(before.jump_wait, after.jump_wait, onto.jump_wait)
    onto.hotbar = _newer(before.hotbar, after.hotbar, onto.hotbar)
    onto.selected = _newer(before.selected, after.selected, onto.selected)
    onto.tally = _newer(before.tally, after.tally, onto.tally)


@contextmanager
def all_or_nothing(console: Context) -> Iterator[None]:
    """Like `sim.atomic`, but it also puts back the player, the clock and the selection."""
    sim = console.sim
    player, clock, selection = sim.player.copy(), copy(sim.clock), console.selection
    try:
        with sim.atomic():
            yield
    except BaseException:
        copy_changes(sim.player.copy(), player, onto=sim.player)
        sim.clock, console.selection = clock, selection
        raise


def _newer(before: T, after: T, own: T) -> T:
    return own if after == before else after
