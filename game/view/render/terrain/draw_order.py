"""The order in which the scene is drawn. Nearest first spares the shaders all that is hidden."""

from panda3d.core import CullBinManager, NodePath

from game.view.engine.gl_flush import add_handover

# Panda3D's own "opaque" bin is 20, its "transparent" one 30 and its "fixed" one 40.
_BINS = [
    ("foliage", CullBinManager.BT_front_to_back, 19),
    ("land", CullBinManager.BT_fixed, 21),
    ("sky", CullBinManager.BT_fixed, 25),
]
_HANDED_OVER_RINGS = [*range(-1, 8), *range(9, 28, 2)]


def set_up_order(root: NodePath) -> None:
    manager = CullBinManager.get_global_ptr()
    for name, order, sort in _BINS:
        if manager.find_bin(name) < 0:
            manager.add_bin(name, order, sort)
    for ring in _HANDED_OVER_RINGS:
        add_handover(root, "land", 2 * ring + 1)
    add_handover(root, "sky", 100)
    add_handover(root, "fixed", -1)


def draw_in_ring(land: NodePath, ring: int) -> None:
    """Have opaque land drawn after that of the rings nearer the eye."""
    land.set_bin("land", 2 * ring)
