"""Blocks as text: a character for each cell, as `show` prints them and tick tests draw them."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from game.sim.coords import Box

if TYPE_CHECKING:
    from game.sim.simulation import Simulation
    from game.sim.world import World

LEGEND = {
    ".": "air",
    "#": "stone",
    "W": "water[level=0]",
    **{str(level): f"water[level={level}]" for level in range(1, 8)},
    "|": "water[level=8]",
    "L": "lava[level=0]",
    **{letter: f"lava[level={level}]" for level, letter in enumerate("abcdefg", 1)},
    "!": "lava[level=8]",
    "S": "sponge",
    "$": "wet_sponge",
    "O": "obsidian",
    "C": "cobblestone",
    "G": "glass",
    "K": "kelp",
    ",": "seagrass",
    ":": "sand",
    "=": "grass_block",
    "%": "dirt",
}
_SPARE = "ABDEFHIJMNPQRTUVXYZhijklmnopqrstuvwxyz890&*+@<>()"
_MORE_SPARE = range(0x100, 0x2B0)  # accented letters, for builds of very many blocks
_UNNAMED = "\ufffd"

States = NDArray[Any]  # state strings as [x, y, z]


def states_in(world: "World", box: Box) -> States:
    return np.array(world.blocks.states, object)[world.read(box)]


def symbols_for(states: Iterable[str], legend: Mapping[str, str] = LEGEND) -> dict[str, str]:
    """A character for each state: the legend's, else its initial if free, else a spare one."""
    wanted = sorted(set(states))
    symbols = {state: symbol for symbol, state in legend.items() if state in wanted}
    taken = set(legend)
    for state in wanted:
        if state not in symbols:
            choices = chain(state[0], state[0].upper(), _SPARE, map(chr, _MORE_SPARE))
            symbols[state] = next((one for one in choices if one not in taken), _UNNAMED)
            taken.add(symbols[state])
    return symbols


def views(box: Box, states: States, side: bool) -> list[tuple[str, States]]:
    """A box as captioned grids of [row, column]: from the south, or in layers from the top down."""
    if side:
        return [(f"z = {box.low.z}, from the south", states[:, ::-1, 0].T)]
    heights = reversed(range(box.shape[1]))
    return [(f"y = {box.low.y + y}", states[:, y, :].T) for y in heights]


def key_to(symbols: Mapping[str, str]) -> str:
    return "   ".join(f"{symbol} {state}" for state, symbol in symbols.items())


def draw(sim: "Simulation", box: Box) -> str:
    """A box as text layers with north at the top, or from the side if it is a single wall."""
    states = states_in(sim.world, box)
    symbols = symbols_for(states.flat)
    _, height, depth = box.shape
    lines = [f"{box.low} to {box.high}"]
    for caption, grid in views(box, states, side=depth == 1 < height):
        lines += [caption, *("".join(symbols[state] for state in row) for row in grid)]
    return "\n".join([*lines, key_to(symbols)])
