"""Puts into a chunk the plants and trees that `surface` chose."""

from worldgen.compile import inner
from worldgen.hills.columns import MARGIN, Columns
from worldgen.hills.palette import BlockId
from worldgen.hills.trees import REACH, SHAPES, TALLEST
from worldgen.terrain import CHUNK, Cells


@inner
def grow_plants(columns: Columns, bottom: int, cells: Cells) -> None:
    """Add grass, flowers, seagrass and kelp."""
    for x in range(CHUNK):
        for z in range(CHUNK):
            column = columns[x + MARGIN, z + MARGIN]
            root = column["height"] + 1 - bottom
            tip = root + column["stalk"] - 1
            for y in range(max(root, 0), min(tip + 1, CHUNK)):
                # Only kelp is more than one block high.
                cells[x, y, z] = column["plant"] if y == tip else BlockId.KELP_PLANT.value


@inner
def grow_trees(columns: Columns, bottom: int, cells: Cells) -> None:
    """Add every tree that reaches into the chunk, in an order that all chunks agree on."""
    for x in range(-REACH, CHUNK + REACH):
        for z in range(-REACH, CHUNK + REACH):
            column = columns[x + MARGIN, z + MARGIN]
            if column["tree"]:
                root = column["height"] + 1 - bottom
                _stamp(cells, SHAPES[column["tree"]], x - REACH, root, z - REACH)


@inner
def _stamp(cells: Cells, shape: Cells, left: int, low: int, near: int) -> None:
    """Copy a tree into a chunk. Its trunk replaces anything; its leaves only air and plants."""
    side = 2 * REACH + 1
    for x in range(max(left, 0), min(left + side, CHUNK)):
        for y in range(max(low, 0), min(low + TALLEST, CHUNK)):
            for z in range(max(near, 0), min(near + side, CHUNK)):
                block, there = shape[x - left, y - low, z - near], cells[x, y, z]
                trunk = x - left == REACH and z - near == REACH
                soft = there == BlockId.AIR or BlockId.SHORT_GRASS <= there <= BlockId.CORNFLOWER
                if block and (trunk or soft):
                    cells[x, y, z] = block
