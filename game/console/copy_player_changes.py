"""Copying to one player what changed in another, since a simulation's history leaves them out."""

from typing import TypeVar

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


def _newer(before: T, after: T, own: T) -> T:
    return own if after == before else after
