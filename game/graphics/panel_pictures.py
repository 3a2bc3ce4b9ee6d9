"""Draws what a panel shows, as indexed pixels: an automaton, or a slice of the world."""

from collections.abc import Hashable

import numpy as np

from game.automata.pictures import IndexedPicture, enlarged, fine_scale, palette_of
from game.automata.rule import Colour, parse_colour
from game.sim.blocks import FULL, BlockType, Kind
from game.sim.blocks.flags import FINITE
from game.sim.panels import AutomatonPanel, Panel, SlicePanel
from game.sim.world import World

SKY = (226, 238, 248)  # air, on a slice
GRID = (128, 128, 128)  # the lines between cells, in a file


def picture(panel: Panel, world: World, scale: int | None = None) -> IndexedPicture:
    """A panel's picture. By default a cell is one pixel, or more to show fine detail."""
    if isinstance(panel, SlicePanel):
        return _slice_picture(panel, world, scale or fine_scale(*panel.size))
    assert isinstance(panel, AutomatonPanel)
    return panel.automaton.indexed_picture(panel.palette, scale)


def picture_version(panel: Panel, world: World) -> Hashable:
    """A value that is cheap to get, and changes whenever the picture may have changed."""
    if isinstance(panel, SlicePanel):
        edited = world.edited_chunks()
        chunks = tuple(edited.get(position) for position, *_ in panel.section.box.chunks())
        return panel.section, panel.facing, chunks
    assert isinstance(panel, AutomatonPanel)
    return panel.automaton.version, panel.colours


def with_grid(shown: IndexedPicture) -> IndexedPicture:
    """A picture with a line of pixels round each cell. In the window, a shader draws them."""
    pixels, colours, last = shown.pixels.copy(), shown.palette.copy(), len(shown.palette) - 1
    # A GIF has 256 colours. If all are in use, the last is merged with the one most like it.
    pixels[pixels == last] = abs(colours[:last].astype(int) - colours[last]).sum(axis=1).argmin()
    colours[last] = GRID
    pixels[:: shown.scale] = pixels[:, :: shown.scale] = last
    if shown.scale > 2:  # At 2, a closing line would hide the last cells.
        pixels[-1] = pixels[:, -1] = last
    return IndexedPicture(pixels, colours, shown.scale)


def _slice_picture(panel: SlicePanel, world: World, scale: int) -> IndexedPicture:
    """Draw each block in its colour, and each liquid only up to its level."""
    ids = panel.section.seen(world.read(panel.section.box), panel.facing)
    present, places = np.unique(ids, return_inverse=True)
    own = [_block_colour(world.blocks.type_by_id[each]) for each in present]
    colours = list(dict.fromkeys([SKY, *own]))[:256]
    distances = abs(np.array(own)[:, None] - np.array(colours)).sum(axis=2)
    cells = distances.argmin(axis=1).astype(np.uint8)[places]
    table = world.table
    is_finite, amounts = table.having(FINITE)[ids], table.amount[ids].astype(int)
    depths = np.where(amounts, -(-amounts * scale // np.where(is_finite, FULL, 8)), scale)
    if "y" in panel.section.plane:  # flowing water reaches up to any water above it
        liquids = table.liquid[ids]
        depths[1:][(liquids[1:] == liquids[:-1]) & ~is_finite[1:]] = scale
    heights = np.tile(np.arange(scale, 0, -1), len(cells))[:, None]
    pixels = enlarged(cells, scale) * (heights <= enlarged(depths.astype(np.uint8), scale))
    return IndexedPicture(pixels, palette_of(colours), scale)


def _block_colour(block: BlockType) -> Colour:
    """A block's own colour, darkened if it is so pale that it would pass for air."""
    if block.kind is Kind.AIR:
        return SKY
    red, green, blue = colour = parse_colour(block.color)
    return colour if min(colour) < 200 else (red * 3 // 4, green * 3 // 4, blue * 3 // 4)
