"""How powders, finite liquids and gases move."""

import numpy as np
import pytest

from game import Simulation
from game.sim.coords import BOTTOM, EDGE, TOP
from game.sim.materials.dirty_cells import MOST_VISITS
from tests.sim.materials.scenes import (
    LIQUIDS,
    amounts,
    cells_of,
    inert,
    run,
    tank,
    volume,
    wake_all,
)

# Powders


def test_a_grain_falls_one_cell_a_tick_and_then_costs_nothing():
    sim = Simulation("flat")
    sim.set((0, 40, 0), "sand")
    sim.tick(12)
    assert sim.get((0, 28, 0)) == "sand"
    sim.settle()
    assert sim.get((0, 0, 0)) == "sand"
    visits = sim.state.visits
    sim.tick(50)
    assert sim.state.is_idle and sim.state.visits == visits


def test_a_stack_falls_as_one_when_its_support_goes():
    sim = Simulation()
    sim.set((0, 20, 0), "stone")
    sim.fill((0, 21, 0), (0, 70, 0), "sand", update=False)
    sim.set((0, 20, 0), "air")
    sim.tick(3)
    assert sim.count("sand", (0, 18, 0), (0, 67, 0)) == 50


def test_a_pile_is_nowhere_steeper_than_one_in_one():
    sim = Simulation("flat")
    sim.fill((-2, 3, -2), (2, 22, 2), "gravel")
    sim.settle()
    heights = amounts(sim, "gravel", (-15, 0, -15), (15, 22, 15)).sum(axis=1)
    assert heights.sum() == 500
    assert max(abs(np.diff(heights, axis=axis)).max() for axis in (0, 1)) == 1


def test_a_grain_does_not_slip_through_the_seam_of_two_walls():
    sim = Simulation()
    for at in [(0, -1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)]:
        sim.set(at, "glass")
    sim.set((0, 0, 0), "sand")
    sim.settle()
    assert sim.get((0, 0, 0)) == "sand"


@pytest.mark.parametrize("how", ["set", "fill"])
def test_digging_diagonally_below_a_grain_wakes_it(how):
    sim = Simulation("flat")
    sim.set((31, 0, 31), "sand", update=False)
    run(sim, "setblock 32 -1 31 air" if how == "set" else "fill 32 -1 31 32 -1 31 air")
    sim.settle()
    assert sim.get((32, -1, 31)) == "sand"


def test_what_is_written_without_block_updates_rests_until_disturbed():
    sim = Simulation()
    sim.fill((0, 5, 0), (3, 5, 3), "sand", update=False)
    sim.set((9, 5, 0), "oil", update=False)
    sim.set((0, 4, 0), "air", update=False)
    sim.set((20, 0, 0), "stone")
    assert sim.settled
    sim.set((0, 6, 0), "stone")
    sim.settle()
    assert sim.count("sand", (0, 5, 0), (3, 5, 3)) == 0


def test_sand_sinks_through_a_lake_of_sources_and_lifts_no_spring():
    sim = Simulation("flat")
    sim.fill((-4, -4, -4), (4, -1, 4), "water")
    sim.fill((0, 3, 0), (1, 3, 1), "sand")
    sim.settle()
    assert sim.count("sand", (-4, -4, -4), (4, -4, 4)) == 4
    assert sim.count("water[level=0]", (-4, -4, -4), (4, -1, 4)) == 9 * 9 * 4 - 4
    assert sim.count("water", (-20, 0, -20), (20, 5, 20)) == 0


def test_a_grain_that_falls_away_lets_source_water_out():
    sim = Simulation()
    tank(sim, (0, -3, 0), (1, 0, 0))
    sim.fill((0, -3, 0), (0, -1, 0), "glass")
    sim.set((1, 0, 0), "sand", update=False)
    sim.set((0, 0, 0), "water")
    sim.settle()
    assert [sim.get((1, y, 0)).name for y in (-3, -2, 0)] == ["sand", "water", "water"]


@pytest.mark.parametrize("block", ["sand", "oil"])
def test_nothing_is_lost_at_the_bottom_or_the_edge_of_the_world(block):
    sim, box = Simulation(), ((EDGE - 90, BOTTOM, -EDGE), (EDGE, BOTTOM + 9, -EDGE + 90))
    sim.fill((EDGE - 1, BOTTOM + 2, -EDGE), (EDGE, BOTTOM + 7, -EDGE + 1), block)
    before = volume(sim, block, *box)
    sim.settle()
    assert volume(sim, block, *box) == before


@pytest.mark.parametrize("block", ["sand", *LIQUIDS[:2]])
def test_a_cube_dropped_on_a_chunk_corner_leans_no_way(block):
    side, drifts, spreads = 32 if block == "sand" else 16, [], []
    for seed in range(8):
        sim = inert(seed, "flat")
        sim.fill((-side // 2, 4, -side // 2), (side // 2 - 1, side + 3, side // 2 - 1), block)
        sim.tick(250 if block == "sand" else 80)
        weights, at = amounts(sim, block, (-64, 0, -64), (63, 40, 63)), np.arange(-64, 64) + 0.5
        along = np.array([weights.sum(axis=(1, 2)), weights.sum(axis=(0, 1))]) / weights.sum()
        drifts.append(along @ at)
        spreads.append(along @ at**2)
    assert abs(np.mean(drifts, axis=0)).max() < 0.02
    along_x, along_z = np.mean(spreads, axis=0)
    assert along_x == pytest.approx(along_z, rel=0.005)


def test_what_a_tick_cannot_visit_is_carried_over():
    sim = Simulation()
    sim.fill((0, 100, 0), (99, 139, 99), "sand")
    sim.tick()
    assert MOST_VISITS - 32 <= sim.state.visits <= MOST_VISITS
    assert sim.count("sand", (0, 139, 0), (99, 139, 99)) == 100 * 100
    twin = sim.copy()
    twin.tick()
    assert twin.count("sand", (0, 99, 0), (99, 138, 99)) == 100 * 100 * 40


# Finite liquids


@pytest.mark.parametrize("liquid", LIQUIDS)
def test_a_thousand_units_level_in_a_basin_and_later_ticks_visit_none(liquid):
    sim = Simulation()
    tank(sim, (0, 0, 0), (6, 20, 6))
    sim.fill((0, 0, 0), (0, 14, 0), liquid)
    sim.set((0, 15, 0), f"{liquid}[amount=40]")
    sim.settle(500)
    floor = amounts(sim, liquid, (0, 0, 0), (6, 0, 6))
    assert set(floor.flat) == {20, 21} and floor.sum() == 1000
    assert sim.state.is_idle


@pytest.mark.parametrize("width, height", [(1, 32), (32, 3)])
def test_a_u_tube_levels(width, height):
    sim = Simulation()
    box = tank(sim, (0, 0, 0), (width + 3, 40, 0))
    sim.fill((width, 1, 0), (width + 2, 40, 0), "glass")
    sim.fill((0, 0, 0), (width - 1, height - 1, 0), "finite_water")
    sim.settle(600)
    columns = amounts(sim, "finite_water", *box).sum(axis=(1, 2))
    arms = [*columns[:width], columns[-1]]
    assert max(arms) - min(arms) <= 1 and columns.sum() == 64 * width * height


@pytest.mark.parametrize("in_floor", [False, True])
def test_a_tank_drains_slower_through_a_small_opening(in_floor):
    def drained(side):
        sim = Simulation("flat")
        y = 9 * in_floor
        box = tank(sim, (0, y, 0), (7, y + 7, 7))
        sim.fill(*box, "finite_water")
        if in_floor:
            sim.fill((2, y - 1, 2), (1 + side, y - 1, 1 + side), "air")
        else:
            sim.fill((8, 0, 2), (8, side - 1, 1 + side), "air")
        sim.tick(60)
        return 512 - volume(sim, "finite_water", *box) / 64

    small, medium, large = map(drained, (1, 2, 4))
    assert 10 < small < medium / 1.8 < large / 1.8**2


def test_a_sheet_drains_all_round_through_a_hole():
    sim = Simulation()
    tank(sim, (-15, -3, -15), (15, 1, 15))
    sim.fill((-15, -1, -15), (15, -1, 15), "glass")
    sheet = (-15, 0, -15), (15, 0, 15)
    sim.fill(*sheet, "finite_water[amount=4]")
    sim.set((3, -1, -2), "air")
    sim.settle(3000)
    assert volume(sim, "finite_water", *sheet) == 0
    rested = cells_of(sim, (-15, -3, -15), (15, 0, 15))
    wake_all(sim, (-15, -3, -15), (15, 0, 15))
    sim.settle()
    assert cells_of(sim, (-15, -3, -15), (15, 0, 15)) == rested


def test_liquids_settle_by_density_even_from_side_by_side():
    sim = Simulation()
    box = tank(sim, (0, 0, 0), (7, 7, 0))
    order = ["acid", "finite_water", "whiskey", "oil"]
    for x, liquid in zip((4, 0, 6, 2), order):
        sim.fill((x, 0, 0), (x + 1, 7, 0), liquid)
    sim.settle(2000)
    assert [sim.get((x, y, 0)).name for x in range(8) for y in range(8)] == [
        *np.repeat(order, 2)
    ] * 8
    assert [volume(sim, liquid, *box) for liquid in order] == [16 * 64] * 4


@pytest.mark.parametrize(
    "line, blocks",
    [
        ("setblock 2 0 2 stone", 1),
        ("fill 1 0 1 3 1 3 stone", 18),
        ("fill 1 0 1 3 6 3 stone", 27),
        ("fill 1 5 1 2 5 2 sand", 4),
        ("setblock 2 1 2 sand", 1),
        ("clone 20 0 0 21 0 0 1 0 1", 2),
    ],
)
def test_a_block_placed_or_dropped_pushes_liquid_aside(line, blocks):
    sim = Simulation()
    box = tank(sim, (0, 0, 0), (4, 9, 4))
    sim.fill((20, 0, 0), (21, 0, 0), "stone")
    sim.fill((0, 0, 0), (4, 2, 4), "finite_water")
    sim.settle()
    run(sim, line)
    assert volume(sim, "finite_water", *box) == 75 * 64
    sim.settle()
    assert volume(sim, "finite_water", *box) == 75 * 64
    assert volume(sim, "finite_water", (0, 3, 0), (4, 9, 4)) == blocks * 64


def test_liquid_is_pushed_up_through_another_and_lost_only_where_there_is_no_room():
    sim = Simulation()
    box = tank(sim, (0, 0, 0), (0, 4, 0))
    run(sim, "fill 0 0 0 0 1 0 acid", "fill 0 2 0 0 3 0 oil", "setblock 0 0 0 glass", "tick settle")
    assert [sim.get((0, y, 0)).name for y in range(5)] == ["glass", "acid", "acid", "oil", "oil"]
    sim.set((0, 1, 0), "glass")
    sim.settle()
    assert volume(sim, "acid", *box) == volume(sim, "acid", (-9, -9, -9), (9, 9, 9)) == 64


def test_air_and_the_same_liquid_replace_liquid():
    sim = Simulation()
    box = tank(sim, (0, 0, 0), (2, 3, 0))
    run(sim, "fill 0 0 0 2 0 0 oil", "setblock 0 0 0 air", "setblock 1 0 0 oil[amount=6]")
    assert volume(sim, "oil", *box) == 70


def test_a_sponge_takes_finite_water_as_it_arrives_and_no_other_liquid():
    sim = Simulation()
    box = tank(sim, (-7, 0, -7), (7, 3, 7))
    run(sim, "fill -7 0 -7 7 0 7 finite_water[amount=9]", "setblock 0 0 0 sponge")
    assert sim.get((0, 0, 0)) == "wet_sponge"
    assert volume(sim, "finite_water", *box) == 9 * (225 - 1 - 65)
    for liquid, after in (("oil", "sponge"), ("finite_water", "wet_sponge")):
        sim = Simulation("flat")
        run(sim, "setblock 0 0 0 sponge", f"setblock 0 5 0 {liquid}", "tick settle")
        assert sim.get((0, 0, 0)) == after


# Gases


def test_steam_rises_wanders_and_fades():
    sim = Simulation()
    sim.fill((0, 0, 0), (3, 0, 3), "steam")
    sim.tick(30)
    assert sim.count("steam", (-30, 3, -30), (30, 30, 30)) > sim.count(
        "steam", (0, 0, 0), (3, 30, 3)
    )
    sim.settle(3000)
    assert sim.count("steam", (-99, 0, -99), (99, TOP, 99)) == 0


def test_a_gas_that_does_not_fade_rests_under_the_roof_of_the_world():
    sim = Simulation()
    run(sim, "material add fog gas", "fill 0 300 0 2 303 2 fog", "tick settle 2000")
    assert sim.count("fog", (-50, TOP, -50), (50, TOP, 50)) == 36


def fog_in_a_tube(length):
    """Seven fog from x = 1 on, in a sealed tube that runs from x = 0."""
    sim = Simulation("flat")
    tank(sim, (0, 1, 0), (length - 1, 1, 0))
    run(sim, "material add fog gas", "fill 1 1 0 7 1 0 fog")
    return sim


@pytest.mark.parametrize("liquid", ["water", "lava"])
def test_a_gas_with_nowhere_to_go_holds_liquid_back(liquid):
    sim = fog_in_a_tube(8)
    run(sim, f"setblock 0 1 0 {liquid}", "tick settle")
    assert sim.count("fog", (1, 1, 0), (7, 1, 0)) == 7


@pytest.mark.parametrize("length, wet", [(9, 2), (12, 5), (15, 8), (30, 8)])
def test_water_pushes_a_gas_along_as_far_as_there_is_room(length, wet):
    sim = fog_in_a_tube(length)
    run(sim, "setblock 0 1 0 water", "tick settle")
    assert sim.count("water", (0, 1, 0), (length - 1, 1, 0)) == wet
    assert sim.count("fog", (wet, 1, 0), (length - 1, 1, 0)) == 7


def test_water_that_was_held_back_flows_on_when_the_gas_has_gone():
    sim = fog_in_a_tube(8)
    run(sim, "setblock 0 1 0 water", "tick settle", "rule add fog -> air chance 0.1", "tick settle")
    assert sim.count("water", (0, 1, 0), (7, 1, 0)) == 8


def test_a_gas_under_falling_water_bubbles_up_through_it():
    sim = Simulation("flat")
    tank(sim, (0, 1, 0), (0, 3, 0))
    run(sim, "material add fog gas", "setblock 0 1 0 fog", "setblock 0 2 0 water", "tick settle")
    assert [sim.get((0, y, 0)).name for y in (1, 2, 3)] == ["water", "water", "fog"]
