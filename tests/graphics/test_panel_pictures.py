import numpy as np
import pytest

from game import Console, Simulation
from game.automata.rule import RED
from game.graphics.panel_pictures import SKY, picture, picture_version


def console_after(*lines):
    console = Console(Simulation())
    for line in lines:
        console.run(line)
    return console


def colours(console):
    pixels, palette, _ = picture(console.sim.panels["a"], console.sim.world)
    return palette[pixels]


@pytest.mark.parametrize(("steps", "axis", "sign"), [(0, 1, 1), (1, 0, 1), (2, 1, -1), (3, 0, -1)])
def test_the_ants_arrow_points_its_way(steps, axis, sign):
    console = console_after("panel add a ant size=15x15", f"panel step a {steps}")
    along = np.nonzero((colours(console) == RED).all(axis=2))[axis]
    tip, tail = (along.max(), along.min())[::sign]
    assert (along == tip).sum() == 1 < (along == tail).sum()


def test_a_walker_is_a_red_ball():
    console = console_after("panel add a walk size=600x600", "panel step a 100")
    x, y = console.sim.panels["a"].automaton.movers[0, :2]
    ball = np.argwhere((colours(console) == RED).all(axis=2))
    assert ball.mean(axis=0) == pytest.approx([y, x], abs=1)


def test_a_slice_shows_levels_and_amounts():
    blocks = "water", "water[level=5]", "finite_water[amount=16]", "glass", "air"
    console = console_after(
        "panel add a slice size=5x1 corner=0,0,0 facing=south",
        *(f"setblock {x} 0 0 {block} strict" for x, block in enumerate(blocks)),
    )
    is_filled = (colours(console)[:, ::8] != SKY).any(axis=2)
    assert is_filled.sum(axis=0).tolist() == [8, 3, 2, 8, 0]
    assert is_filled[-1, :4].all()


@pytest.mark.parametrize(
    ("rule", "harmless", "changing"),
    [
        ("life", "panel set a rate=3", "panel step a"),
        ("life", "setblock 0 0 0 stone", "panel set a colours=green_on_black"),
        ("slice corner=0,0,0", "setblock 99 0 0 stone", "setblock 1 1 0 stone"),
    ],
)
def test_the_version_changes_with_the_picture(rule, harmless, changing):
    console, versions = console_after(f"panel add a {rule}"), []
    for line in "", harmless, changing:
        console.run(line)
        versions.append(picture_version(console.sim.panels["a"], console.sim.world))
    assert versions[0] == versions[1] != versions[2]
