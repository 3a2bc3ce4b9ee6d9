"""Draws what a panel shows, as indexed pixels: an automaton, or a slice of the world."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.automata import Automaton, Rule
from game.automata.families.ant import Ants
from game.automata.families.walk import Walk
from game.automata.rule import RED, Colour, parse_colour
from game.sim.blocks import FULL, BlockType, Kind
from game.sim.blocks.flags import FINITE
from game.sim.panels import AutomatonPanel, Panel, SlicePanel
from game.sim.world import World

Pixels = NDArray[np.uint8]

SKY = (226, 238, 248)  # air, on a slice
GRID = (128, 128, 128)  # the lines between cells, in a file
_FINE_SIDE = 720  # A picture is enlarged up to this many pixels to show fine detail.
_MOST_SCALE = 8


class IndexedPicture(NamedTuple):
    pixels: Pixels  # [row, column], row 0 on top: indices into the palette
    palette: Pixels  # [256, 3]
    scale: int  # pixels along each side of a cell


def picture(panel: Panel, world: World, scale: int | None = None) -> IndexedPicture:
    """A panel's picture. By default a cell is one pixel, or more to show fine detail."""
    if isinstance(panel, SlicePanel):
        return _slice_picture(panel, world, scale or _fine_scale(*panel.size))
    assert isinstance(panel, AutomatonPanel)
    return automaton_picture(panel.automaton, panel.palette, scale)


def picture_version(panel: Panel, world: World) -> Hashable:
    """A value that is cheap to get, and changes whenever the picture may have changed."""
    if isinstance(panel, SlicePanel):
        edited = world.edited_chunks()
        chunks = tuple(edited.get(position) for position, *_ in panel.section.box.chunks())
        return panel.section, panel.facing, chunks
    assert isinstance(panel, AutomatonPanel)
    return panel.automaton.version, panel.colours


def automaton_picture(
    automaton: Automaton[Rule],
    colours: Sequence[Colour],
    scale: int | None = None,
) -> IndexedPicture:
    """The picture of an automaton's cells, with its ants or walkers."""
    cells = automaton.cells
    if not isinstance(automaton, Ants | Walk):
        return IndexedPicture(_enlarged(cells, scale or 1), _palette(colours), scale or 1)
    scale = scale or _fine_scale(automaton.width, automaton.height)
    pixels, movers = _enlarged(cells, scale).copy(), automaton.movers
    radius = max(scale, min(pixels.shape) // 80, 2) if len(movers) < 100 else max(scale // 2, 1)
    if isinstance(automaton, Walk):
        _mark(pixels, movers[:, :2] * scale, _ball(radius), len(colours))
    else:
        for heading in range(4):
            centres = (movers[movers[:, 2] == heading, :2] + 0.5) * scale
            _mark(pixels, centres, np.rot90(_arrow(radius * 3 // 2 + 1), -heading), len(colours))
    return IndexedPicture(pixels, _palette([*colours, RED]), scale)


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
    pixels = _enlarged(cells, scale) * (heights <= _enlarged(depths.astype(np.uint8), scale))
    return IndexedPicture(pixels, _palette(colours), scale)


def _block_colour(block: BlockType) -> Colour:
    """A block's own colour, darkened if it is so pale that it would pass for air."""
    if block.kind is Kind.AIR:
        return SKY
    red, green, blue = colour = parse_colour(block.color)
    return colour if min(colour) < 200 else (red * 3 // 4, green * 3 // 4, blue * 3 // 4)


def _fine_scale(width: int, height: int) -> int:
    return min(max(_FINE_SIDE // max(width, height), 1), _MOST_SCALE)


def _enlarged(cells: Pixels, scale: int) -> Pixels:
    return cells if scale == 1 else cells.repeat(scale, axis=1).repeat(scale, axis=0)


def _palette(colours: Sequence[Colour]) -> Pixels:
    palette = np.zeros((256, 3), np.uint8)
    palette[: len(colours)] = colours
    return palette


def _ball(radius: int) -> NDArray[np.bool_]:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return x * x + y * y <= radius * radius + radius // 2


def _arrow(radius: int) -> NDArray[np.bool_]:
    """An arrow that points up."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.where(y <= 0, abs(x) <= y + radius, abs(x) <= radius // 3)


def _mark(
    pixels: Pixels, centres: NDArray[np.float64], shape: NDArray[np.bool_], index: int
) -> None:
    """Draw a square shape at each (x, y)."""
    offsets = np.argwhere(shape) - len(shape) // 2
    points = (centres[:, None, ::-1].astype(int) + offsets).reshape(-1, 2)
    rows, columns = points[((points >= 0) & (points < pixels.shape)).all(axis=1)].T
    pixels[rows, columns] = index
