"""An automaton in which snow falls and settles. Try `panel add p snow flakes=0.05`."""

import numpy as np

from game import mods

SKY, FLAKE, SETTLED = range(3)


@mods.automaton("snow", states={"sky": "#1c2a4a", "flake": "#ffffff", "settled": "#a8c4e8"})
def snow(cells, random, flakes=0.02):
    is_held = np.ones(cells.shape, bool)  # The bottom row rests on the ground.
    is_held[:-1] = cells[1:] == SETTLED
    is_snow = cells != SKY
    new = np.where(is_snow & is_held, SETTLED, SKY)
    new[1:][(is_snow & ~is_held)[:-1]] = FLAKE
    new[0][(new[0] == SKY) & (random.random(cells.shape[1]) < flakes)] = FLAKE
    return new
