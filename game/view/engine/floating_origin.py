"""Lets Entities stand at exact block coordinates, however far those are from zero.

Panda3D keeps positions as float32, which at 29,000,000 can only count in twos. So Panda3D is only
told how far a child of a `FloatingOrigin` is from a point near the camera, called the *shift*, and
the full position is kept beside it in Python floats.

Ursina rounds a position as soon as it is given, which may be before the Entity has its parent. So
importing this module wraps the properties `position`, `x`, `y`, `z` and `parent` of `Entity`
itself. An Entity that is under no `FloatingOrigin` reads and moves as it always did.
"""

from numbers import Real
from typing import Any, NamedTuple

from ursina import Entity, Text, Vec3

from game.view.engine.exact_vector import ExactVec3
from game.view.engine.game_entity import OwnEntity

Coordinates = tuple[float, ...]

ZERO = (0.0, 0.0, 0.0)
FAR = 2048  # blocks; nearer than this, float32 is good to a 4000th of a block

_POSITION, _PARENT = Entity.position, Entity.parent  # Ursina's own properties


class _Placement(NamedTuple):
    """Where an Entity was last put."""

    exact: Coordinates
    offset: Coordinates  # what was taken off that for Panda3D
    rounded: Coordinates  # what Panda3D made of the rest


class FloatingOrigin(OwnEntity):
    """An Entity whose children are at block coordinates."""

    def move_origin(self, origin: Coordinates) -> None:
        """Make these block coordinates the zero of Ursina's scene. No child moves in the world."""
        if origin != _shift(self):
            _set_shift(self, origin, self.children)


def pass_shift_down(group: Any) -> None:
    """Keep children exact that are near the camera while their parent is far away.

    That parent's node moves to the shift, and its children are measured from there. This is only
    possible for a plain group: an Entity with nothing to draw or hit, not turned and not scaled.
    """
    shift: Coordinates = ZERO
    if _is_plain_group(group) and _is_in_blocks(group):
        away = tuple(zero - at for zero, at in zip(_shift(group.parent), _exact_position(group)))
        shift = away if max(map(abs, away)) > FAR else ZERO
    if shift != _shift(group):
        _set_shift(group, shift, [group, *group.children])


def _is_plain_group(entity: Any) -> bool:
    has_body = entity.model or entity.collider or isinstance(entity, Text)
    return not has_body and entity.get_hpr() == ZERO and entity.get_scale() == (1, 1, 1)


def _shift(entity: Any) -> Coordinates:
    return getattr(entity, "_origin_shift", ZERO)


def _set_shift(entity: Any, shift: Coordinates, affected: list[Any]) -> None:
    positions = [_exact_position(one) for one in affected]
    entity._origin_shift = shift
    for one, position in zip(affected, positions):
        _place(one, position)


def _offset(entity: Any) -> Coordinates:
    outer, own = _shift(entity.parent), _shift(entity)
    if own is ZERO or isinstance(entity, FloatingOrigin):
        return outer
    return tuple(a - b for a, b in zip(outer, own))


def _is_in_blocks(entity: Any) -> bool:
    while isinstance(entity := entity.parent, Entity):
        if isinstance(entity, FloatingOrigin):
            return True
    return False


def _exact_position(entity: Any) -> Coordinates:
    """Where an Entity was put. If Panda3D has moved it along an axis since, that counts instead."""
    now, offset = _POSITION.fget(entity), _offset(entity)
    last = getattr(entity, "_placement", None)
    if last is None or last.offset != offset:
        return now[0] + offset[0], now[1] + offset[1], now[2] + offset[2]
    return tuple(
        last.exact[axis] if now[axis] == last.rounded[axis] else now[axis] + offset[axis]
        for axis in range(3)
    )


def _place(entity: Any, position: Coordinates) -> None:
    (x, y, z), offset = map(float, position), _offset(entity)
    near = Vec3(x - offset[0], y - offset[1], z - offset[2])
    _POSITION.fset(entity, near)
    entity._placement = _Placement((x, y, z), offset, (near[0], near[1], near[2]))


def _get_position(entity: Any) -> Any:
    return ExactVec3(*_exact_position(entity)) if _is_in_blocks(entity) else _POSITION.fget(entity)


def _set_position(entity: Any, value: Any) -> None:
    """As in Ursina, a number applies to every axis, and a pair leaves z alone."""
    given = (value,) * 3 if isinstance(value, Real) else tuple(value)
    _place(entity, given if len(given) == 3 else (*given[:2], _exact_position(entity)[2]))


def _set_parent(entity: Any, parent: Any) -> None:
    position = _exact_position(entity)
    _PARENT.fset(entity, parent)
    if _offset(entity) != ZERO or hasattr(entity, "_placement"):
        _place(entity, position)


def _coordinate(axis: int, ursinas: Any) -> property:
    def get(entity: Any) -> float:
        return _exact_position(entity)[axis] if _is_in_blocks(entity) else ursinas.fget(entity)

    def put(entity: Any, value: float) -> None:
        position = _exact_position(entity)
        _place(entity, (*position[:axis], value, *position[axis + 1 :]))

    return property(get, put)


Entity.position = property(_get_position, _set_position)
Entity.parent = property(_PARENT.fget, _set_parent)
Entity.x, Entity.y, Entity.z = map(_coordinate, range(3), (Entity.x, Entity.y, Entity.z))
