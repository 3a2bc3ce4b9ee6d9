"""The base class of the game's own Entities, and how they are destroyed."""

from typing import Any

from ursina import Entity, destroy


class OwnEntity(Entity):  # type: ignore[misc]
    """An Entity that the game looks after itself.

    Ursina's loop skips it, which keeps frames cheap, and `scene.clear()` leaves it alone.
    """

    def __init__(self, parent: Any, name: str, **attributes: Any) -> None:
        super().__init__(parent=parent, name=name, shader=None, eternal=True, **attributes)
        self.ignore = True
        self.clear_shader()  # Ursina 7 takes None to mean Panda3D's generated shaders.


def destroy_with_children(entity: Any) -> None:
    """Ursina 8's `destroy` leaves the children, and neither version's takes an eternal Entity."""
    if not entity.is_empty():
        for child in entity.children:
            destroy_with_children(child)
        entity.eternal = False
        destroy(entity)
