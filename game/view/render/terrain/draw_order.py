"""Sets the order of drawing. The nearest land comes first, so hidden pixels are not shaded."""

from panda3d.core import CullBinManager, NodePath

from game.view.engine.gl_flush import add_gl_flush

# Panda3D's own "opaque" bin is 20, its "transparent" one 30 and its "fixed" one 40.
_BINS = [
    ("foliage", CullBinManager.BT_front_to_back, 19),
    ("land", CullBinManager.BT_fixed, 21),
    ("sky", CullBinManager.BT_fixed, 25),
]
_FLUSHED_RINGS = [*range(-1, 8), *range(9, 28, 2)]


def set_up_draw_order(root: NodePath) -> None:
    manager = CullBinManager.get_global_ptr()
    for name, order, sort in _BINS:
        if manager.find_bin(name) < 0:
            manager.add_bin(name, order, sort)
    for ring in _FLUSHED_RINGS:
        add_gl_flush(root, "land", 2 * ring + 1)
    add_gl_flush(root, "sky", 100)
    add_gl_flush(root, "fixed", -1)


def draw_in_ring(land: NodePath, ring: int) -> None:
    """Have opaque land drawn after that of the rings nearer the eye."""
    land.set_bin("land", 2 * ring)
